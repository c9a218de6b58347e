//! Changes that are asked for in an editor: who writes them, and what the journal knows of them.

use serde_json::{Value, json};

use crate::client::{Client, uri, write_edit};
use crate::project::{DRAFT, PARTIES, Project, SMALL};

fn plugin(project: &Project, proceed: bool) -> Client {
    let params =
        json!({ "rootUri": uri(&project.root), "initializationOptions": { "serverWrites": true } });
    let mut client = Client::with(&project.root, params);
    client
        .answers
        .insert("icm/willWrite", json!({ "proceed": proceed }));
    client
}

fn execute(client: &mut Client, command: &str, argument: Value) -> Value {
    client.request(
        "workspace/executeCommand",
        json!({ "command": command, "arguments": [argument] }),
    )
}

fn rename_research(client: &mut Client) -> Value {
    let argument = json!({ "uri": client.uri("stages/01-research"), "name": "facts" });
    execute(client, "icm.renameStage", argument)
}

#[test]
fn the_server_writes_for_a_plugin_and_undoes_it() {
    let project = Project::new(SMALL);
    let before = project.read(DRAFT);
    let mut client = plugin(&project, true);
    assert_eq!(rename_research(&mut client)["applied"], true);
    assert!(project.read(DRAFT).contains("01-facts"));
    client.wait("the notice", |client| client.has_heard("icm/didWrite"));
    assert!(!client.has_heard("workspace/applyEdit"));

    execute(&mut client, "icm.undo", json!({}));
    assert_eq!(project.read(DRAFT), before);
    assert!(project.path("stages/01-research").exists());
}

#[test]
fn nothing_is_written_when_the_person_declines() {
    let project = Project::new(SMALL);
    assert_eq!(
        rename_research(&mut plugin(&project, false))["applied"],
        false
    );
    assert!(project.path("stages/01-research").exists());
    assert!(!project.path(".icm").exists());
}

#[test]
fn a_preview_comes_with_the_question_and_again_if_the_change_has_come_to_differ() {
    let project = Project::new(SMALL);
    let mut client = plugin(&project, true);
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "previewChanges": true } }),
    );
    // The first preview is of the buffer, which lacks this.
    client.open(DRAFT);
    project.edit(DRAFT, "## Process", "## Process\nSee `../01-research/`.");
    assert_eq!(rename_research(&mut client)["applied"], true);
    let heard = client.heard.iter();
    let diffs = heard.filter_map(|message| message["params"]["diff"].as_str());
    let previews = Vec::from_iter(diffs.map(|diff| diff.contains("+See `../01-facts/`.")));
    assert_eq!(previews, [false, true]);
}

#[test]
fn a_buffer_that_is_behind_its_file_is_not_written_over_it() {
    let project = Project::new(SMALL);
    let mut client = plugin(&project, true);
    client.open(DRAFT);
    project.edit(DRAFT, "## Process", "## Process\n1. The agent's step.");
    rename_research(&mut client);
    let draft = project.read(DRAFT);
    assert!(draft.contains("The agent's step.") && draft.contains("01-facts"));
}

#[test]
fn an_edit_that_any_editor_applied_can_be_undone_on_the_command_line() {
    let project = Project::new(SMALL);
    let before = project.read(DRAFT);
    let mut client = Client::start(&project);
    client.writes_edits = true;
    rename_research(&mut client);
    assert_eq!(project.run("undo").code, 0);
    assert_eq!(project.read(DRAFT), before);
}

#[test]
fn a_fix_that_was_offered_is_not_in_the_journal_when_the_person_types_the_same() {
    let project = Project::new(SMALL);
    let right = project.read(DRAFT);
    project.edit(DRAFT, "voice.md", "voise.md");
    let mut client = Client::start(&project);
    client.open(DRAFT);
    assert!(client.ask("codeAction", DRAFT, 5, 15)[0]["edit"].is_object());
    project.write(DRAFT, &right);
    client.close(DRAFT);
    client.open(DRAFT);
    client.ask("codeAction", DRAFT, 0, 0);
    assert!(!project.path(".icm").exists());
}

#[test]
fn a_fix_that_creates_a_file_is_in_the_journal_only_if_it_was_taken() {
    for is_taken in [true, false] {
        let project = Project::new(SMALL);
        project.edit(DRAFT, "voice.md", "glossary.md");
        let mut client = Client::start(&project);
        client.writes_edits = true;
        client.open(DRAFT);
        let actions = client.ask("codeAction", DRAFT, 5, 15);
        let mut commands = actions
            .as_array()
            .unwrap()
            .iter()
            .map(|one| &one["command"]);
        let fix = commands.find(|one| one["command"] == "icm.applyAction");
        let argument = fix.unwrap()["arguments"][0].clone();
        if is_taken {
            let changed = execute(&mut client, "icm.applyAction", argument);
            assert_eq!(changed["open"], json!(client.uri("shared/glossary.md")));
        } else {
            project.write("shared/glossary.md", "");
            client.ask("codeAction", DRAFT, 0, 0);
        }
        assert_eq!(project.run("undo").code == 0, is_taken);
        assert_eq!(project.path("shared/glossary.md").exists(), !is_taken);
    }
}

fn moving(client: &Client, from: &str, to: &str) -> Value {
    json!({ "files": [{ "oldUri": client.uri(from), "newUri": client.uri(to) }] })
}

#[test]
fn a_move_that_any_editor_says_it_made_can_be_undone_on_the_command_line() {
    let project = Project::new(SMALL);
    let before = project.read(DRAFT);
    let mut client = Client::start(&project);
    let files = moving(&client, "shared", "common");
    write_edit(&client.request("workspace/willRenameFiles", files.clone()));
    project.rename("shared", "common");
    client.notify("workspace/didRenameFiles", files);
    client.ask("documentSymbol", DRAFT, 0, 0);
    assert_eq!(project.run("undo").code, 0);
    assert_eq!(project.read(DRAFT), before);
}

#[test]
fn a_move_back_in_the_file_tree_fixes_the_paths_that_were_written_since() {
    let project = Project::new(SMALL);
    let mut client = plugin(&project, true);
    let files = moving(&client, "shared", "common");
    client.request("workspace/willRenameFiles", files.clone());
    project.rename("shared", "common");
    client.notify("workspace/didRenameFiles", files);
    client.wait("the notice", |client| client.has_heard("icm/didWrite"));
    let step = "## Process\n1. Read `../../common/voice.md` again.";
    project.edit(DRAFT, "## Process", step);

    client.heard.clear();
    project.rename("common", "shared");
    client.notify(
        "workspace/didRenameFiles",
        moving(&client, "common", "shared"),
    );
    client.wait("the notice", |client| client.has_heard("icm/didWrite"));
    assert!(project.read(DRAFT).contains("shared/voice.md` again"));
    assert_eq!(project.rules("check"), [""; 0]);
    assert_eq!(project.run("undo --list").stdout.lines().count(), 2);
}

#[test]
fn a_move_in_the_file_tree_is_followed_as_mv_would_make_it() {
    let moves = [
        ("stages", "steps"),
        ("stages/02-draft", "stages/02-write"),
        ("stages/02-draft", "draft"),
        ("shared/voice.md", "stages/02-draft/voice.md"),
    ];
    for (from, to) in moves {
        let [dragged, by_command] = [SMALL; 2].map(Project::new);
        let before = dragged.read(DRAFT);
        assert_eq!(by_command.run(&format!("mv {from} {to} --force")).code, 0);
        let mut client = plugin(&dragged, true);
        dragged.rename(from, to);
        client.notify("workspace/didRenameFiles", moving(&client, from, to));
        client.wait("the notice", |client| client.has_heard("icm/didWrite"));
        for file in ["CONTEXT.md", &DRAFT.replace(from, to)] {
            assert_eq!(dragged.read(file), by_command.read(file), "{from} to {to}");
        }
        assert_eq!(dragged.run("undo").code, 0);
        assert_eq!(dragged.read(DRAFT), before);
    }
}

#[test]
fn what_git_ignored_stays_ignored_after_a_move_in_the_file_tree() {
    for replaces_a_file in [false, true] {
        let project = Project::new(SMALL);
        project.write(".gitignore", "/bank.md\n");
        project.write("bank.md", "An account.");
        if replaces_a_file {
            project.write("shared/bank.md", "A form.");
        }
        let mut client = plugin(&project, true);
        let files = moving(&client, "bank.md", "shared/bank.md");
        let edit = client.request("workspace/willRenameFiles", files.clone());
        assert_eq!(edit, Value::Null);
        project.rename("bank.md", "shared/bank.md");
        client.notify("workspace/didRenameFiles", files);
        client.wait("the notice", |client| client.has_heard("icm/didWrite"));
        assert!(project.read("shared/.gitignore").contains("/bank.md"));
    }
}

#[test]
fn a_move_in_the_file_tree_that_mv_would_refuse_is_to_be_taken_back() {
    for is_taken_back in [true, false] {
        let project = Project::new(SMALL);
        project.write("icm.toml", "exlude = []");
        let mut client = plugin(&project, !is_taken_back);
        project.rename("shared", "common");
        let files = moving(&client, "shared", "common");
        client.notify("workspace/didRenameFiles", files.clone());
        // This waits until the move is dealt with.
        client.request("workspace/willRenameFiles", files);
        let mut heard = client.heard.iter();
        let asked = &heard.find(|one| one["method"] == "icm/willWrite").unwrap()["params"];
        assert!(asked["refusal"].as_str().unwrap().contains("`exlude`"));
        assert_eq!(asked["editorMoves"][0]["to"], json!(client.uri("common")));
        if !is_taken_back {
            client.wait("a warning", |client| client.has_heard("window/showMessage"));
        }
    }
}

#[test]
fn a_view_says_that_the_settings_are_bad_and_no_figure_goes_by_the_defaults() {
    let project = Project::new(SMALL);
    project.write("icm.toml", "token-scale = 2\nmpa = 3");
    let mut client = plugin(&project, true);
    let place = json!({ "uri": client.uri(DRAFT) });
    let view = execute(&mut client, "icm.stages", place.clone());
    assert!(
        view["workspaces"][0]["problems"][0]
            .to_string()
            .contains("icm.toml")
    );
    assert_eq!(execute(&mut client, "icm.here", place), Value::Null);
    assert_eq!(client.ask("codeLens", DRAFT, 0, 0), Value::Null);
}

#[test]
fn an_undo_that_would_be_refused_asks_for_nothing_to_be_saved() {
    for (is_changed_on_disk, is_typed_in) in [(true, true), (true, false), (false, true)] {
        let project = Project::new(SMALL);
        let mut client = plugin(&project, true);
        rename_research(&mut client);
        client.open(DRAFT);
        if is_typed_in {
            client.replace(DRAFT, (0, 0), (0, 0), "Mine.\n");
        }
        if is_changed_on_disk {
            project.edit(DRAFT, "## Process", "## Process\n1. The agent's step.");
        }
        client.heard.clear();
        let undo = json!({ "command": "icm.undo", "arguments": [{}] });
        let id = client.send("workspace/executeCommand", undo);
        let refusal = client.reply(id)["error"]["message"].to_string();
        assert!(refusal.contains(DRAFT), "{refusal}");
        assert!(!client.has_heard("icm/willWrite"));
    }
}

#[test]
fn an_undo_takes_back_the_rest_of_what_the_editor_took_back_in_one_file() {
    let project = Project::new(SMALL);
    let before = project.read(DRAFT);
    let mut client = plugin(&project, true);
    rename_research(&mut client);
    client.open_with(DRAFT, &before);
    execute(&mut client, "icm.undo", json!({}));
    assert_eq!(project.read(DRAFT), before);
    assert!(project.path("stages/01-research").exists());
}

#[test]
fn an_output_that_is_renamed_in_the_file_tree_takes_its_records_there_and_back() {
    let project = Project::new(PARTIES);
    project.run("done 2");
    let mut client = plugin(&project, true);
    let [old, new] = ["ames", "amis"].map(|run| format!("stages/02-offer/output/{run}-offer.md"));
    for (from, to, run) in [(&old, &new, "amis"), (&new, &old, "ames")] {
        let files = json!({ "files": [{ "oldUri": client.uri(from), "newUri": client.uri(to) }] });
        // An editor does not ask before its own undo.
        if *from == old {
            client.request("workspace/willRenameFiles", files.clone());
        }
        project.rename(from, to);
        client.heard.clear();
        client.notify("workspace/didRenameFiles", files);
        client.wait("the notice", |client| client.has_heard("icm/didWrite"));
        let status = project.json(&format!("status --run {run}"));
        assert_eq!(status["stages"][1]["recorded"], true);
    }
}
