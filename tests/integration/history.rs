//! The versions of an output: listing them, bringing one back, and who each is by.

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{PARTIES, Project};

const OFFER: &str = "stages/02-offer/output/ames-offer.md";

fn run(project: &Project, line: &str) -> String {
    let ran = project.run(line);
    assert_eq!(ran.code, 0, "{line}: {}", ran.stderr);
    ran.stdout
}

fn refusal(project: &Project, line: &str) -> String {
    let ran = project.run(line);
    assert_eq!(ran.code, 2, "{line}: {}", ran.stdout);
    ran.stderr
}

fn bytes(project: &Project) -> Vec<u8> {
    std::fs::read(project.path(OFFER)).unwrap()
}

fn authors(project: &Project, output: &str) -> Vec<String> {
    let report = project.json(&format!("history {output}"));
    let versions = report["versions"].as_array().unwrap().iter();
    versions
        .map(|version| version["by"].as_str().unwrap().to_owned())
        .collect()
}

/// A project in which the offer has had these texts, each when its stage was marked done.
fn with_versions(texts: &[&[u8]]) -> Project {
    let project = Project::new(PARTIES);
    for text in texts {
        project.write(OFFER, text);
        run(&project, "done 2 --run ames");
    }
    project
}

fn execute(client: &mut Client, command: &str, argument: Value) -> Value {
    let params = json!({ "command": command, "arguments": [argument] });
    client.request("workspace/executeCommand", params)
}

/// Returns once the server has taken in all that was sent.
fn settle(client: &mut Client) {
    execute(client, "icm.stages", json!({}));
}

fn save(client: &mut Client, project: &Project, name: &str, text: &str) {
    project.write(name, text);
    let document = json!({ "uri": client.uri(name) });
    client.notify("textDocument/didSave", json!({ "textDocument": document }));
    settle(client);
}

fn editing(text: &str) -> (Project, Client) {
    let project = Project::new(PARTIES);
    project.write(OFFER, text);
    let mut client = Client::start(&project);
    client.open(OFFER);
    settle(&mut client);
    (project, client)
}

#[test]
fn done_and_approve_keep_a_version_and_guess_no_author() {
    let project = with_versions(&[b"One.\n"]);
    project.write(OFFER, "One.\nTwo.\n");
    run(&project, "approve 2 --run ames --dry-run");
    assert!(run(&project, &format!("history {OFFER}")).contains("It has changed since."));
    run(&project, "approve 2 --run ames");
    project.write(OFFER, "Three.\n");
    run(&project, "done 2 --run ames --rerun");
    assert_eq!(authors(&project, OFFER), ["unknown", "unknown", "agent"]);
    let printed = run(&project, &format!("history {OFFER}"));
    for summary in [
        "1 line added: Two.",
        "1 line added, 2 removed: Three. (current)",
    ] {
        assert!(printed.contains(summary), "{printed}");
    }
    assert_eq!(project.read(".icm/history/.gitignore"), "*\n");
}

#[test]
fn the_bytes_come_back_exactly_and_no_number_shifts() {
    let texts: [&[u8]; 5] = [
        b"Caf\xc3\xa9\n",
        b"Caf\xc3\xa9\r\n\r\n",
        b"\xef\xbb\xbfCaf\xc3\xa9\n",
        b"\xff\xfeC\0a\0f\0\xe9\0",
        b"Caf\xe9 \x81\n",
    ];
    let project = with_versions(&texts);
    project.write(OFFER, "Not kept yet.");
    for _ in 0..2 {
        for (text, number) in texts.iter().zip(1..) {
            run(&project, &format!("restore {OFFER} {number}"));
            assert_eq!(bytes(&project), *text);
        }
    }
    assert_eq!(authors(&project, OFFER).len(), 6);
    run(&project, "undo");
    assert_eq!(bytes(&project), texts[3]);
    run(&project, &format!("restore {OFFER} 6"));
    assert_eq!(project.read(OFFER), "Not kept yet.");
}

#[test]
fn a_dry_run_shows_the_change_and_keeps_nothing() {
    let project = with_versions(&[b"Old.\n"]);
    project.write(OFFER, "New.\n");
    let diff = run(&project, &format!("restore {OFFER} 1 --dry-run"));
    assert!(diff.ends_with("-New.\n+Old.\n"), "{diff}");
    assert_eq!(project.read(OFFER), "New.\n");
    assert_eq!(authors(&project, OFFER).len(), 1);
}

#[test]
fn a_deleted_output_comes_back_with_its_folder() {
    let text = b"\xff\xfeH\0i\0";
    let project = with_versions(&[text]);
    project.remove("stages/02-offer/output");
    assert!(run(&project, &format!("history {OFFER}")).contains("moved or deleted"));
    run(&project, &format!("restore {OFFER} 1"));
    assert_eq!(bytes(&project), text);
    run(&project, "undo");
    assert!(!project.path("stages/02-offer/output").exists());
}

#[test]
fn a_large_output_is_neither_kept_nor_written_over() {
    let project = with_versions(&[b"Small.\n"]);
    project.write(OFFER, vec![b'a'; 50 << 20]);
    let report = project.json(&format!("history {OFFER}"));
    let notes = json!(["It is larger than 2 MB, so it is not kept."]);
    assert_eq!(report["notes"], notes);
    assert!(refusal(&project, &format!("restore {OFFER} 1")).contains("move it away first"));
    assert_eq!(bytes(&project).len(), 50 << 20);
}

#[test]
fn what_has_no_such_version_is_refused_with_the_reason() {
    let project = with_versions(&[b"One.\n", b"Two.\n", b"Three.\n", b"Four.\n"]);
    project.remove(&format!(".icm/history/{OFFER}/1"));
    project.write(&format!(".icm/history/{OFFER}/2"), "{");
    let notes = "stages/01-notes/output/bell-notes.md";
    for (line, reason) in [
        (format!("restore {OFFER} 0"), "its latest is 4"),
        (format!("restore {OFFER} 1"), "was dropped"),
        (format!("restore {OFFER} 2"), "is damaged"),
        (format!("restore {notes} 1"), "has no earlier versions"),
        ("history house.md".to_owned(), "is not an output"),
        (
            "history stages/02-offer/output".to_owned(),
            "is not an output",
        ),
        ("history hous.md".to_owned(), "did you mean `house.md`"),
    ] {
        let said = refusal(&project, &line);
        assert!(said.contains(reason), "{line}: {said}");
    }
    assert!(run(&project, &format!("history {OFFER}")).contains("Version 2 is damaged"));
    assert!(run(&project, &format!("history {notes}")).contains("No version is kept yet"));
}

#[test]
fn a_store_that_cannot_be_written_stops_no_record() {
    let project = Project::new(PARTIES);
    project.write(".icm/history", "A file is in the way.");
    let printed = run(&project, "done 2 --run ames");
    assert!(printed.starts_with("Marked") && printed.contains("could not keep a version"));
}

#[test]
fn versions_follow_a_renamed_stage_a_moved_output_and_their_undo() {
    let project = with_versions(&[b"One.\n", b"Two.\n"]);
    let (renamed, moved) = (OFFER.replace("02-offer", "02-quote"), "archive/offer.md");
    run(&project, "stage rename 2 quote");
    assert_eq!(authors(&project, &renamed).len(), 2);
    run(&project, &format!("mv {renamed} {moved}"));
    assert_eq!(authors(&project, moved).len(), 2);
    run(&project, "undo");
    run(&project, "undo");
    run(&project, &format!("restore {OFFER} 1"));
    assert_eq!(project.read(OFFER), "One.\n");
}

#[test]
fn versions_follow_a_move_in_the_editors_file_tree() {
    let (project, mut client) = editing("One.\n");
    save(&mut client, &project, OFFER, "One.\n");
    let moved = OFFER.replace("ames", "cole");
    project.rename(OFFER, &moved);
    let files = json!([{ "oldUri": client.uri(OFFER), "newUri": client.uri(&moved) }]);
    client.notify("workspace/didRenameFiles", json!({ "files": files }));
    settle(&mut client);
    assert_eq!(authors(&project, &moved), ["unknown"]);
}

#[test]
fn versions_go_back_with_a_move_that_the_editor_takes_back() {
    let project = with_versions(&[b"One.\n"]);
    project.write("icm.toml", "exlude = []");
    let options = json!({ "initializationOptions": { "serverWrites": true } });
    let mut client = Client::with(&project.root, options);
    let moved = OFFER.replace("ames", "cole");
    project.rename(OFFER, &moved);
    let files = json!([{ "oldUri": client.uri(OFFER), "newUri": client.uri(&moved) }]);
    client.notify("workspace/didRenameFiles", json!({ "files": files }));
    // The client reads nothing meanwhile, so the server's refusal is still unanswered.
    let has_followed = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        project.path(&format!(".icm/history/{moved}")).exists()
    };
    assert!((0..3000).any(has_followed));
    project.rename(&moved, OFFER);
    client.request("workspace/willRenameFiles", json!({ "files": [] }));
    project.remove("icm.toml");
    assert_eq!(authors(&project, OFFER).len(), 1);
}

#[test]
fn an_editor_lists_what_a_terminal_does_and_restores_without_a_plugin() {
    let project = with_versions(&[b"One.\r\n", b"Two.\n"]);
    let mut client = Client::start(&project);
    let uri = client.uri(OFFER);
    let mut reports = [
        execute(&mut client, "icm.history", json!({ "uri": uri })),
        project.json(&format!("history {OFFER}")),
    ];
    for report in &mut reports {
        for version in report["versions"].as_array_mut().unwrap() {
            version["age"].take();
        }
    }
    assert_eq!(reports[0], reports[1]);
    execute(
        &mut client,
        "icm.restore",
        json!({ "uri": uri, "number": 1 }),
    );
    assert_eq!(project.read(OFFER), "One.\r\n");
}

#[test]
fn what_is_typed_and_saved_is_the_persons() {
    let (project, mut client) = editing("Found.\n");
    client.replace(OFFER, (1, 0), (1, 0), "Mine.\n");
    settle(&mut client);
    save(&mut client, &project, OFFER, "Found.\nMine.\n");
    // This time the save is on the disk before the server hears of the typing.
    project.write(OFFER, "Found.\nMine.\nMore.\n");
    client.replace(OFFER, (2, 0), (2, 0), "More.\n");
    let document = json!({ "uri": client.uri(OFFER) });
    client.notify("textDocument/didSave", json!({ "textDocument": document }));
    settle(&mut client);
    assert_eq!(authors(&project, OFFER), ["unknown", "person", "person"]);

    client.open("house.md");
    save(&mut client, &project, "house.md", "# House\n");
    assert!(!project.path(".icm/history/house.md").exists());
}

#[test]
fn a_reloaded_text_is_not_the_persons_for_being_saved() {
    let (project, mut client) = editing("Found.\n");
    project.write(OFFER, "Found.\nAnother's.\n");
    project.set_time(
        OFFER,
        std::time::SystemTime::now() - crate::project::PATIENCE,
    );
    client.replace(OFFER, (1, 0), (1, 0), "Another's.\n");
    settle(&mut client);
    save(&mut client, &project, OFFER, "Found.\nAnother's.\n");
    assert_eq!(authors(&project, OFFER), ["unknown", "unknown"]);
}

#[test]
fn a_text_that_typing_was_given_up_for_is_not_the_persons() {
    let (project, mut client) = editing("Found.\n");
    client.replace(OFFER, (1, 0), (1, 0), "Mine.\n");
    settle(&mut client);
    project.write(OFFER, "Found.\nAnother's.\n");
    let uri = client.uri(OFFER);
    let changes = json!({ "changes": [{ "uri": uri, "type": 2 }] });
    client.notify("workspace/didChangeWatchedFiles", changes);
    settle(&mut client);
    client.replace(OFFER, (1, 0), (2, 0), "Another's.\n");
    settle(&mut client);
    execute(&mut client, "icm.approve", json!({ "uri": uri }));
    assert_eq!(authors(&project, OFFER), ["unknown", "unknown"]);
}

#[test]
fn an_agent_that_is_a_client_is_no_person() {
    let (project, mut client) = editing("Found.\n");
    project.write(OFFER, "Written.\n");
    let document = json!({ "uri": client.uri(OFFER), "version": 1 });
    let change = json!({ "textDocument": document, "contentChanges": [{ "text": "Written.\n" }] });
    client.notify("textDocument/didChange", change);
    client.notify("textDocument/didSave", json!({ "textDocument": document }));
    settle(&mut client);
    assert_eq!(authors(&project, OFFER), ["unknown", "unknown"]);
}

#[test]
fn typing_that_is_saved_for_a_restore_is_the_persons_however_late_the_save_is_told() {
    let (project, mut client) = editing("Found.\n");
    save(&mut client, &project, OFFER, "Found.\n");
    client.replace(OFFER, (1, 0), (1, 0), "Mine.\n");
    settle(&mut client);
    project.write(OFFER, "Found.\nMine.\n");
    let uri = client.uri(OFFER);
    execute(
        &mut client,
        "icm.restore",
        json!({ "uri": uri, "number": 1 }),
    );
    save(&mut client, &project, OFFER, &project.read(OFFER));
    assert_eq!(project.read(OFFER), "Found.\n");
    assert_eq!(authors(&project, OFFER), ["unknown", "person"]);
}

#[test]
fn a_restored_text_that_is_kept_again_keeps_its_author() {
    let project = Project::new(PARTIES);
    for text in ["One.\n", "Two.\n"] {
        project.write(OFFER, text);
        run(&project, "done 2 --run ames --rerun");
    }
    run(&project, &format!("restore {OFFER} 1"));
    run(&project, "approve 2 --run ames");
    assert_eq!(authors(&project, OFFER), ["agent"; 3]);
    let printed = run(&project, &format!("history {OFFER}"));
    assert!(
        printed.ends_with("the same as version 1 (approved) (current)\n"),
        "{printed}"
    );
    assert_eq!(printed.matches("(current)").count(), 1);
}
