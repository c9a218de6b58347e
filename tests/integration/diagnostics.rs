//! Diagnostics follow the editor and the disk.

use serde_json::json;

use crate::client::{Client, uri};
use crate::project::{DRAFT, Project, SMALL, VOICE};

fn broken() -> Project {
    let project = Project::new(SMALL);
    project.edit(DRAFT, "voice.md", "vioce.md");
    project
}

fn started() -> (Project, Client) {
    let project = Project::new(SMALL);
    let mut client = Client::start(&project);
    client.open(DRAFT);
    client.expect(DRAFT, &[]);
    (project, client)
}

#[test]
fn a_typo_shows_with_its_range_and_version_and_clears_when_undone() {
    let (project, mut client) = started();
    client.replace(DRAFT, (5, 25), (5, 26), "");
    client.expect(DRAFT, &["broken-path"]);
    let range =
        json!({ "start": { "line": 5, "character": 11 }, "end": { "line": 5, "character": 31 } });
    assert_eq!(client.diagnostics[&project.path(DRAFT)][0]["range"], range);
    assert_eq!(client.heard.last().unwrap()["params"]["version"], 2);
    client.replace(DRAFT, (5, 25), (5, 25), "o");
    client.expect(DRAFT, &[]);
}

#[test]
fn an_unsaved_heading_reaches_the_closed_file_that_cites_it() {
    let project = Project::new(SMALL);
    let mut client = Client::start(&project);
    client.open(VOICE);
    client.replace(VOICE, (1, 3), (1, 7), "Mood");
    client.expect(DRAFT, &["missing-section"]);
    client.close(VOICE);
    client.expect(DRAFT, &[]);
}

#[test]
fn the_server_watches_the_disk_itself() {
    let (project, mut client) = started();
    project.remove(VOICE);
    client.expect(DRAFT, &["broken-path"]);
    project.write("shared/other.md", "## Mood");
    project.rename("shared/other.md", VOICE);
    client.expect(DRAFT, &["missing-section"]);
    project.rename("shared", "moved");
    client.expect(DRAFT, &["broken-path"]);
    project.rename("moved", "shared");
    project.write(VOICE, "## Tone");
    client.expect(DRAFT, &[]);
}

#[test]
fn a_workspace_that_appears_is_checked_and_one_that_goes_is_cleared() {
    let project = Project::new("//- README.md\n[gone](gone.md)");
    let mut client = Client::start(&project);
    client.open("README.md");
    assert_eq!(client.ask("hover", "README.md", 0, 9), json!(null));
    assert!(
        client.diagnostics.is_empty(),
        "it is silent where there is no workspace"
    );
    project.write("a/b/CLAUDE.md", "");
    project.write("a/b/01-x/CONTEXT.md", "## Inputs\n[gone](gone.md)");
    client.expect("a/b/01-x/CONTEXT.md", &["broken-path"]);
    project.remove("a");
    client.expect("a/b/01-x/CONTEXT.md", &[]);
}

#[test]
fn a_change_outside_a_workspace_reaches_it() {
    let project = Project::new(
        "//- a/CLAUDE.md\n//- a/CONTEXT.md\n[x](../docs/x.md#one)\n//- docs/x.md\n# Two",
    );
    let mut client = Client::start(&project);
    client.expect("a/CONTEXT.md", &["missing-section"]);
    project.write("docs/x.md", "# One");
    client.expect("a/CONTEXT.md", &[]);
}

#[test]
fn settings_are_reloaded_and_their_mistakes_shown() {
    let project = broken();
    let mut client = Client::start(&project);
    client.expect(DRAFT, &["broken-path"]);
    project.write("icm.toml", "[rules]\nbroken-paht = 'off'");
    client.expect("icm.toml", &["invalid-setting"]);
    project.edit("icm.toml", "paht", "path");
    client.expect(DRAFT, &[]);
    client.expect("icm.toml", &[]);
    project.write("shared/Bad Name.md", "x");
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "icm": { "pedantic": true } } }),
    );
    client.expect("shared/Bad Name.md", &["unused-reference", "naming"]);
}

#[test]
fn the_workspace_is_found_from_the_open_file_wherever_the_root_is() {
    let (project, beside) = (broken(), Project::new(""));
    let roots = [
        json!(null),
        json!(uri(&project.path("stages/01-research"))),
        json!(uri(&beside.root)),
        json!(uri(project.root.ancestors().last().unwrap())),
    ];
    for root in roots {
        let mut client = Client::with(&project.root, json!({ "rootUri": root }));
        client.open(DRAFT);
        client.expect(DRAFT, &["broken-path"]);
    }
}

#[test]
fn roots_come_and_go_at_run_time() {
    let project = broken();
    let mut client = Client::with(&project.root, json!({ "rootUri": null }));
    let folders = json!([{ "uri": uri(&project.root), "name": "blog" }]);
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": folders, "removed": [] } }),
    );
    client.expect(DRAFT, &["broken-path"]);
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": [], "removed": folders } }),
    );
    client.expect(DRAFT, &[]);
}

#[test]
fn long_indexing_reports_progress() {
    let project = Project::new(
        &(0..100)
            .map(|n| format!("\n//- w{n}/CLAUDE.md\n//- w{n}/CONTEXT.md"))
            .collect::<String>(),
    );
    let mut client = Client::with(
        &project.root,
        json!({ "rootUri": uri(&project.root), "capabilities": { "window": { "workDoneProgress": true } } }),
    );
    client.wait("the end of the progress", |client| {
        client
            .heard
            .iter()
            .any(|message| message["params"]["value"]["kind"] == "end")
    });
    assert!(client.has_heard("window/workDoneProgress/create"));
}

#[test]
fn a_file_that_is_not_saved_yet_is_checked() {
    let (_project, mut client) = started();
    client.open_with(
        "stages/03-new/CONTEXT.md",
        "## Process\n## Outputs\n## Inputs\n- `./gone.md`",
    );
    client.expect("stages/03-new/CONTEXT.md", &["broken-path"]);
    client.close("stages/03-new/CONTEXT.md");
    client.expect("stages/03-new/CONTEXT.md", &[]);
}

#[test]
fn wide_text_and_odd_separators_leave_ranges_exact() {
    let project =
        Project::new("//- CLAUDE.md\n//- CONTEXT.md\na\u{c}b\u{2028}c\n語😀 [x](gone.md)");
    for (encoding, character) in [("utf-16", 8), ("utf-8", 12)] {
        let params = json!({ "rootUri": uri(&project.root), "capabilities": { "general": { "positionEncodings": [encoding] } } });
        let mut client = Client::with(&project.root, params);
        client.expect("CONTEXT.md", &["broken-path"]);
        assert_eq!(
            client.diagnostics[&project.path("CONTEXT.md")][0]["range"]["start"],
            json!({ "line": 1, "character": character })
        );
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_one_document_under_the_clients_own_name() {
    use std::os::unix::fs::symlink;
    let project = Project::new("//- AGENTS.md\n[x](gone.md)\n//- CONTEXT.md");
    symlink("AGENTS.md", project.path("CLAUDE.md")).unwrap();
    assert_eq!(project.rules("check"), ["broken-path"]);
    let alias = project.root.with_file_name("alias");
    symlink(&project.root, &alias).unwrap();
    let mut client = Client::with(&alias, json!({ "rootUri": uri(&alias) }));
    client.expect("AGENTS.md", &["broken-path"]);
    client.open("CLAUDE.md");
    client.expect("CLAUDE.md", &["broken-path"]);
    client.expect("AGENTS.md", &[]);
}

#[test]
fn the_slow_rules_of_a_large_workspace_follow_and_offer_their_fixes() {
    let project = Project::new(SMALL);
    for number in 0..300 {
        project.write(&format!("notes/{number}.md"), "");
    }
    let mut client = Client::start(&project);
    client.open(DRAFT);
    client.replace(DRAFT, (0, 0), (0, 0), "{{?VIDEO}}\n");
    client.expect(DRAFT, &["unbalanced-conditional"]);
    let actions = client.ask("codeAction", DRAFT, 0, 2);
    assert_eq!(actions[0]["title"], "Close it after its section");
    client.replace(DRAFT, (0, 0), (1, 0), "");
    client.expect(DRAFT, &[]);
}
