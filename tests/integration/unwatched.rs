//! Keeping up with the disk when the server's own watcher gets no events, as on a network drive.

use serde_json::{Value, json};

use crate::client::{Client, capable, uri, write_edit};
use crate::project::{DRAFT, Project, SMALL, VOICE};

const RESEARCH: &str = "stages/01-research/CONTEXT.md";
const MOVED_DRAFT: &str = "stages/03-draft/CONTEXT.md";

/// The draft has one fault, which shows where the server takes it to be.
fn unwatched(workspace: Value) -> (Project, Client) {
    let project = Project::new(SMALL);
    project.edit(DRAFT, "Tone", "Gone");
    let params =
        json!({ "rootUri": uri(&project.root), "capabilities": { "workspace": workspace } });
    let mut client = Client::launch(&project.root, capable(params), &[("ICM_WATCH", "off")]);
    client.expect(DRAFT, &["missing-section"]);
    (project, client)
}

#[test]
fn add_stage_leaves_no_false_error() {
    let (project, mut client) = unwatched(json!({}));
    client.writes_edits = true;
    let argument = json!({ "uri": client.uri(RESEARCH), "name": "plan", "rewire": true });
    let command = json!({ "command": "icm.addStage", "arguments": [argument] });
    assert_eq!(
        client.request("workspace/executeCommand", command)["applied"],
        true
    );
    client.expect(MOVED_DRAFT, &["missing-section"]);
    client.expect(DRAFT, &[]);
    let alarms = client
        .diagnostics
        .values()
        .flatten()
        .filter(|found| found["severity"] != 4);
    assert_eq!(alarms.count(), 1, "{:#?}", client.diagnostics);
    assert_eq!(project.rules("check"), ["missing-section"]);
}

#[test]
fn a_rename_that_the_editor_applied_is_seen_at_its_next_message() {
    let (_project, mut client) = unwatched(json!({}));
    let mut params = client.place(DRAFT, 5, 26);
    params["newName"] = json!("../../kit/tone.md");
    write_edit(&client.request("textDocument/rename", params));
    assert_eq!(
        client.ask("definition", DRAFT, 5, 20)[0]["uri"],
        json!(client.uri("kit/tone.md"))
    );
}

#[test]
fn the_clients_file_events_are_asked_for_and_followed() {
    let (project, mut client) =
        unwatched(json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } }));
    client.wait("a registration", |client| {
        let registers = |message: &Value| {
            message["params"]["registrations"][0]["method"] == "workspace/didChangeWatchedFiles"
        };
        client.heard.iter().any(registers)
    });
    let tell = |client: &mut Client, name, kind| {
        let changes = json!([{ "uri": client.uri(name), "type": kind }]);
        client.notify(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": changes }),
        );
    };
    project.edit(VOICE, "Tone", "Gone");
    tell(&mut client, VOICE, 2);
    client.expect(DRAFT, &[]);

    // Only the file is named, and not the folders that came with it.
    project.write("more/new/CLAUDE.md", "# Map");
    project.write("more/new/CONTEXT.md", "[x](gone.md)");
    tell(&mut client, "more/new/CONTEXT.md", 1);
    client.expect("more/new/CONTEXT.md", &["broken-path"]);
}
