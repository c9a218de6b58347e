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
fn a_fix_is_in_the_journal_only_if_it_was_applied() {
    for is_applied in [true, false] {
        let project = Project::new(SMALL);
        let right = project.read(DRAFT);
        let wrong = right.replace("voice.md", "voise.md");
        if is_applied {
            project.write(DRAFT, &wrong);
        }
        let mut client = Client::start(&project);
        client.open_with(DRAFT, &wrong);
        let actions = client.ask("codeAction", DRAFT, 5, 15);
        if is_applied {
            write_edit(&actions[0]["edit"]);
        }
        // Either way, the buffer now gets the text that the fix would give it.
        client.close(DRAFT);
        client.open_with(DRAFT, &right);
        client.ask("codeAction", DRAFT, 0, 0);
        assert_eq!(project.run("undo").code == 0, is_applied);
    }
}

#[test]
fn a_change_that_is_half_undone_is_told_of_and_repaired() {
    let project = Project::new(SMALL);
    let before = project.read(DRAFT);
    let mut client = plugin(&project, true);
    client.answers.insert(
        "window/showMessageRequest",
        json!({ "title": "Undo the Rest" }),
    );
    rename_research(&mut client);
    project.write(DRAFT, &before);
    client.wait("the repair", |client| {
        let is_undo = |message: &Value| {
            message["method"] == "icm/didWrite" && message["params"]["canUndo"] == false
        };
        client.heard.iter().any(is_undo)
    });
    assert!(project.path("stages/01-research").exists());
    assert_eq!(project.rules("check"), [""; 0]);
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
        assert!(
            project
                .path(&format!(
                    "stages/02-offer/output/.icm-records/{run}-offer.md.record"
                ))
                .exists()
        );
    }
}
