//! Using only what the client offers, and taking its settings in each of the ways that it may give them.

use serde_json::{Value, json};

use crate::client::{Client, uri};
use crate::project::{DRAFT, Project, SMALL};

/// A client that offers these capabilities and no other, with a typo in the open draft.
fn offering(capabilities: Value) -> (Project, Client) {
    let project = Project::new(SMALL);
    project.edit(DRAFT, "notes.md", "notse.md");
    let params = json!({ "rootUri": uri(&project.root), "capabilities": capabilities });
    let mut client = Client::launch(&project.root, params, &[]);
    client.open(DRAFT);
    (project, client)
}

fn add_stage(client: &mut Client) -> Value {
    let command = json!({ "command": "icm.addStage", "arguments": [{ "uri": client.uri(DRAFT) }] });
    let id = client.send("workspace/executeCommand", command);
    client.reply(id)
}

fn shows_lenses(client: &mut Client) -> bool {
    !client.ask("codeLens", DRAFT, 0, 0).is_null()
}

fn send_settings(client: &mut Client, settings: Value) {
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": settings }),
    );
}

#[test]
fn a_client_that_offers_nothing_gets_the_plainest_answers() {
    let (_project, mut client) = offering(json!({}));
    assert_eq!(client.offered["renameProvider"], true);
    assert_eq!(client.offered["codeActionProvider"], true);

    let hover = &client.ask("hover", DRAFT, 5, 20)["contents"];
    let text = hover["value"].as_str().unwrap();
    assert_eq!(hover["kind"], "plaintext");
    assert!(
        text.starts_with("shared/voice.md") && !text.contains(['*', '`']),
        "{text}"
    );

    let inputs = &client.ask("documentSymbol", DRAFT, 0, 0)[1];
    assert_eq!(
        [&inputs["name"], &inputs["containerName"]],
        ["Inputs", "Stage 02: Draft"]
    );
    assert_eq!(inputs["location"]["range"]["start"]["line"], 1);

    assert_eq!(client.ask("codeAction", DRAFT, 4, 20), json!([]));
    let refusal = add_stage(&mut client)["error"]["message"].to_string();
    assert!(refusal.contains("use the `icm-lsp` command"), "{refusal}");
    let requests = client
        .heard
        .iter()
        .filter(|message| message.get("id").is_some());
    assert_eq!(requests.collect::<Vec<_>>(), [&Value::Null; 0]);
}

#[test]
fn without_literals_a_fix_is_a_command_that_applies_it() {
    let workspace = json!({ "applyEdit": true, "workspaceEdit": { "documentChanges": true } });
    let (project, mut client) = offering(json!({ "workspace": workspace }));
    let actions = client.ask("codeAction", DRAFT, 4, 20);
    for action in actions.as_array().unwrap() {
        assert!(action["command"].is_string(), "{action}");
    }
    client.writes_edits = true;
    client.request("workspace/executeCommand", actions[0].clone());
    assert!(project.read(DRAFT).contains("output/notes.md"));
}

#[test]
fn a_client_that_renames_but_cannot_create_is_never_asked_to() {
    let workspace =
        json!({ "applyEdit": true, "workspaceEdit": { "resourceOperations": ["rename"] } });
    let (_project, mut client) = offering(json!({ "workspace": workspace }));
    assert!(add_stage(&mut client).get("error").is_some());
    assert!(!client.has_heard("workspace/applyEdit"));
    let mut params = client.place(DRAFT, 5, 26);
    params["newName"] = json!("tone.md");
    let edit = client.request("textDocument/rename", params);
    assert_eq!(edit["documentChanges"][1]["kind"], "rename");
}

#[test]
fn another_servers_settings_leave_ours_alone() {
    let (_project, mut client) = offering(json!({}));
    send_settings(&mut client, json!({ "codeLens": false }));
    for other in [
        json!({ "python": { "path": "x" } }),
        json!({ "icm": null }),
        json!(null),
    ] {
        send_settings(&mut client, other);
        assert!(!shows_lenses(&mut client));
    }
    send_settings(
        &mut client,
        json!({ "python": {}, "icm": { "codeLens": true } }),
    );
    assert!(shows_lenses(&mut client));
}

#[test]
fn settings_are_pulled_at_the_start_and_on_each_change() {
    let project = Project::new(SMALL);
    project.write("shared/Bad Name.md", "x");
    let workspace =
        json!({ "configuration": true, "didChangeConfiguration": { "dynamicRegistration": true } });
    let params = json!({
        "rootUri": uri(&project.root),
        "initializationOptions": { "codeLens": false },
        "capabilities": { "workspace": workspace },
    });
    let mut client = Client::with(&project.root, params);
    client.settings = json!({ "pedantic": true });
    client.expect("shared/Bad Name.md", &["unused-reference", "naming"]);
    assert!(
        !shows_lenses(&mut client),
        "what was given at the start stays"
    );
    client.wait("a registration", |client| {
        client.has_heard("client/registerCapability")
    });

    client.settings = json!({ "hints": false });
    send_settings(&mut client, json!(null));
    client.expect("shared/Bad Name.md", &[]);
}

#[test]
fn a_request_on_another_thread_is_answered_from_the_text_it_was_asked_on() {
    let project = Project::new(SMALL);
    let mut client = Client::start(&project);
    client.open(DRAFT);
    let hover = client.send("textDocument/hover", client.place(DRAFT, 5, 20));
    let hints = client.send("textDocument/inlayHint", client.place(DRAFT, 5, 0));
    client.replace(DRAFT, (0, 0), (0, 0), "\n");
    let hover = &client.reply(hover)["result"];
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(text.starts_with("`shared/voice.md`"), "{text}");
    assert_eq!(hover["range"]["start"]["line"], 5);
    let label = client.reply(hints)["result"][0]["label"].to_string();
    assert!(label.contains("tokens"), "{label}");
    let now = client.ask("hover", DRAFT, 6, 20);
    assert_eq!(now["contents"]["value"], text);
}

#[test]
fn what_needs_a_count_of_tokens_follows_the_first_diagnostics() {
    let project = Project::new(SMALL);
    project.write("icm.toml", "[budgets]\nstage = 10");
    let mut client = Client::with(&project.root, json!({ "capabilities": {} }));
    client.open(DRAFT);
    client.expect(DRAFT, &["stage-budget"]);
}
