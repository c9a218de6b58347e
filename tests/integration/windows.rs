//! What Windows does differently: URIs, backslashes, letter case, long paths and files in use.

use std::collections::BTreeSet;

use serde_json::json;

use crate::client::{Client, uri};
use crate::project::{Project, SMALL};

/// A URI as VS Code writes it: the drive in lower case, and the punctuation escaped.
fn as_vscode_spells(project: &Project, name: &str) -> String {
    let plain = uri(&project.path(name)).to_string().replace('&', "%26");
    match plain["file:///".len()..].split_once(':') {
        Some((drive, rest)) => format!("file:///{}%3A{rest}", drive.to_lowercase()),
        None => plain,
    }
}

/// Every URI that has had diagnostics.
fn published_uris(client: &Client) -> BTreeSet<&str> {
    let published = client
        .heard
        .iter()
        .filter(|message| message["method"] == "textDocument/publishDiagnostics");
    published
        .filter_map(|message| message["params"]["uri"].as_str())
        .collect()
}

#[test]
fn a_file_has_one_uri_before_while_and_after_it_is_open() {
    let project =
        Project::new("//- Q&A/CLAUDE.md\n//- Q&A/CONTEXT.md\n[x](gone.md) [y](CLAUDE.md)");
    let [root, router, map] =
        ["Q&A", "Q&A/CONTEXT.md", "Q&A/CLAUDE.md"].map(|name| as_vscode_spells(&project, name));
    let mut client = Client::with(&project.root, json!({ "rootUri": root }));
    client.expect("Q&A/CONTEXT.md", &["broken-path"]);
    let document =
        json!({ "uri": router, "languageId": "markdown", "version": 1, "text": "[y](CLAUDE.md)" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    client.expect("Q&A/CONTEXT.md", &[]);
    let target = client.ask("definition", "Q&A/CONTEXT.md", 0, 6).to_string();
    assert!(target.contains(&map), "{target}");
    client.notify("textDocument/didClose", json!({ "textDocument": document }));
    client.expect("Q&A/CONTEXT.md", &["broken-path"]);
    assert_eq!(published_uris(&client), BTreeSet::from([&*router]));
}

#[test]
fn a_stage_or_a_room_may_be_typed_with_a_backslash_after_it() {
    let project = Project::new(SMALL);
    let rooms = Project::new(
        "//- CLAUDE.md\n| Task | Go To |\n|-|-|\n| Write | `rooms/essays/CONTEXT.md` |\n//- rooms/essays/CONTEXT.md\n# Essays",
    );
    for (project, name) in [(&project, "02-draft"), (&rooms, "essays")] {
        let [plain, slashed] = ["", "\\"].map(|end| project.run(&format!("context {name}{end}")));
        assert_eq!(slashed.stdout, plain.stdout, "{}", slashed.stderr);
        assert!(plain.stdout.contains(&format!("{name}/CONTEXT.md")));
    }
}

#[cfg(windows)]
mod only {
    use std::io::Read;
    use std::os::windows::{fs::OpenOptionsExt, process::CommandExt};
    use std::process::{Command, Stdio};

    use super::*;
    use crate::project::{BINARY, DRAFT, VOICE};

    /// The exit code and the errors of a command line that is passed on letter for letter, as a shell does.
    fn run_raw(project: &Project, line: &str) -> (Option<i32>, String) {
        let mut command = Command::new(BINARY);
        let output = command
            .raw_arg(line)
            .current_dir(&project.root)
            .output()
            .unwrap();
        (
            output.status.code(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }

    #[test]
    fn a_quoted_folder_may_end_in_a_backslash() {
        let project = Project::new("");
        for line in [
            r#"init --template blog-post ".\My Blog\""#,
            r#"mv "My Blog\shared\voice.md" "My Blog\our style\""#,
            r#"check --strict ".\My Blog\""#,
        ] {
            let (code, errors) = run_raw(&project, line);
            assert_eq!(code, Some(0), "{line}: {errors}");
        }
        assert!(project.path("My Blog/our style/voice.md").is_file());
        let (code, errors) = run_raw(&project, r#"check ".\My Blog\" --strict"#);
        assert!(
            code == Some(2) && errors.contains(r"leave out the `\`"),
            "{errors}"
        );
    }

    #[test]
    fn every_spelling_of_a_path_gives_the_same_findings() {
        let project = Project::new(SMALL);
        project.edit(DRAFT, "voice.md", "vioce.md");
        let whole = project.path("stages/02-draft").display().to_string();
        let expected = project.json("check stages/02-draft")["findings"].clone();
        assert_eq!(expected[0]["path"], DRAFT);
        for spelling in [
            r".\stages\02-draft\".to_owned(),
            r"STAGES\02-Draft\context.md".to_owned(),
            whole.to_lowercase(),
            whole.replace('\\', "/"),
            format!(r"\\?\{whole}"),
        ] {
            let found = project.json(&format!("check {spelling}"));
            assert_eq!(found["findings"], expected, "{spelling}");
        }
        let [exact, other] = [DRAFT, r"Stages\02-draft\context.md"]
            .map(|file| project.json(&format!("why {file}:6")));
        assert_eq!(exact, other);
    }

    #[test]
    fn a_move_may_change_the_letter_case_alone() {
        let project = Project::new(SMALL);
        let ran = project.run(r"mv shared\voice.md shared\Voice.md");
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        assert!(project.read(DRAFT).contains("`../../shared/Voice.md`"));
        assert_eq!(project.rules("check"), [""; 0]);
    }

    #[test]
    fn a_name_that_looks_like_a_drive_is_a_missing_file() {
        let project = Project::new(SMALL);
        project.edit(DRAFT, "shared/voice.md", "shared/q:voice.md");
        assert_eq!(project.rules("check"), ["broken-path"]);
    }

    #[test]
    fn a_file_in_use_stops_a_change_whole_and_says_what_to_do() {
        const OTHERS_MAY_READ: u32 = 1;
        // The first would be moved, the second rewritten.
        for held in [VOICE, DRAFT] {
            let project = Project::new(SMALL);
            let before = [VOICE, DRAFT].map(|name| project.read(name));
            let mut options = std::fs::OpenOptions::new();
            let word = options
                .read(true)
                .share_mode(OTHERS_MAY_READ)
                .open(project.path(held))
                .unwrap();
            let ran = project.run("mv shared/voice.md shared/tone.md");
            assert!(
                ran.code == 2
                    && ran.stderr.contains(held)
                    && ran.stderr.contains("in use; close it"),
                "{}",
                ran.stderr
            );
            assert_eq!([VOICE, DRAFT].map(|name| project.read(name)), before);
            drop(word);
            assert_eq!(project.run("mv shared/voice.md shared/tone.md").code, 0);
        }
    }

    #[test]
    fn a_folder_that_a_terminal_stands_in_is_not_renamed() {
        let project = Project::new(SMALL);
        let before = project.read("CONTEXT.md");
        let mut terminal = Command::new("cmd")
            .current_dir(project.path("stages/02-draft"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        // It holds the folder by the time that it has printed anything.
        terminal
            .stdout
            .as_mut()
            .unwrap()
            .read_exact(&mut [0])
            .unwrap();
        let ran = project.run("stage rename draft write");
        terminal.kill().unwrap();
        terminal.wait().unwrap();
        assert!(
            ran.code == 2 && ran.stderr.contains("leave that folder"),
            "{}",
            ran.stderr
        );
        assert_eq!(project.read("CONTEXT.md"), before);
        assert_eq!(project.rules("check"), [""; 0]);
    }

    #[test]
    fn a_running_server_holds_no_folder() {
        let project = Project::new(SMALL);
        let mut client = Client::start(&project);
        client.open(DRAFT);
        client.expect(DRAFT, &[]);
        project.rename("stages/01-research", "stages/01-study");
        project.rename("shared", "common");
        client.expect(DRAFT, &["broken-path", "broken-path"]);
    }

    #[test]
    fn a_file_opened_in_another_letter_case_is_the_same_file() {
        let project = Project::new(SMALL);
        let mut client = Client::start(&project);
        client.open(DRAFT);
        client.open_with(&VOICE.to_uppercase(), "# Voice\n");
        client.expect(DRAFT, &["missing-section"]);
    }

    #[test]
    fn a_path_of_over_260_characters_is_like_any_other() {
        let project = Project::new(SMALL);
        let stage = format!("stages/03-{}", "long".repeat(55));
        let contract = format!("{stage}/CONTEXT.md");
        project.write(
            &contract,
            project.read(DRAFT).replace("voice.md", "vioce.md"),
        );
        let found = project.json(&format!("check {contract}"));
        assert_eq!(found["findings"][0]["path"], contract, "{found}");

        let mut client = Client::start(&project);
        client.open_with(&contract, &project.read(DRAFT).replace("Tone", "Mood"));
        client.expect(&contract, &["missing-section"]);
        client.open_with(VOICE, "# Voice\n## Mood\n");
        client.expect(&contract, &[]);
    }
}
