//! `icm-lsp why`, and what `check` says of what it did not read or show.

use serde_json::json;

use crate::project::{DRAFT, Project, SMALL};

fn with_input(row: &str) -> Project {
    let project = Project::new(SMALL);
    project.edit(DRAFT, "## Process", &format!("{row}\n## Process"));
    project
}

#[test]
fn why_gives_the_role_the_base_and_the_words() {
    let project = with_input("| Extras | `shared/extras.md` (if present) | |");
    assert_eq!(
        project.run(&format!("why {DRAFT}:7")).stdout,
        r#"shared/extras.md  stages/02-draft/CONTEXT.md:7:13
  read as   an input that may be absent
  because   under "Inputs"; in the column "File"; "if present" says that it may be absent
  leads to  `shared/extras.md`, which does not exist
  followed  from the workspace's folder
  outcome   not reported, because "if present" says that it may be absent
"#
    );
    let why = project.json(&format!("why {DRAFT}"));
    let fields = ["role", "need", "state", "target", "base", "outcome"];
    let last_input = fields.map(|field| why["paths"][2][field].clone());
    assert_eq!(
        json!(last_input),
        json!([
            "input",
            "optional",
            "missing",
            "shared/extras.md",
            ".",
            "silent"
        ])
    );
    assert_eq!(
        why["parts"][0],
        json!({ "kind": "inputs", "text": "Inputs", "line": 2 })
    );
}

#[test]
fn why_owns_up_to_a_comment_that_silences_an_error() {
    let project = with_input("| Extras | `shared/extras.md` | <!-- icm-ignore --> |");
    let path = &project.json(&format!("why {DRAFT}:7:13"))["paths"][0];
    assert_eq!(path["outcome"], "silent");
    assert!(
        path["reason"]
            .as_str()
            .unwrap()
            .contains("`icm-ignore` comment")
    );
}

#[test]
fn why_has_the_findings_of_check_in_a_workspace_of_many_files_too() {
    let project = Project::new(SMALL);
    project.write("shared/voice.md", "See [the examples](examples.md).");
    for number in 0..30 {
        project.write(&format!("notes/{number}.md"), "A note.");
    }
    let why = project.json("why shared/voice.md:1");
    assert_eq!(why["paths"][0]["findings"][0]["rule"], "broken-link");
}

#[test]
fn bad_input_says_what_to_do() {
    let project = with_input("| User | (conversation) | |");
    for (place, message) in [
        (
            format!("{DRAFT}:1"),
            "has no path; the nearest path is on line 5",
        ),
        (format!("{DRAFT}:7"), "describes an input without a path"),
        (format!("{DRAFT}:0"), "lines; give a line from 1 to"),
        ("stages".to_owned(), "is not a markdown file"),
        ("CONTXT.md".to_owned(), "did you mean `CONTEXT.md`?"),
    ] {
        let ran = project.run(&format!("why {place}"));
        assert!(
            ran.code == 2 && ran.stderr.contains(message),
            "{place}: {}",
            ran.stderr
        );
    }
    project.write("icm.toml", "[words]\ninput = ['Pantry']");
    let ran = project.run("check");
    assert!(
        ran.code == 2
            && ran
                .stderr
                .contains("unknown setting `input`; did you mean `inputs`?")
    );
}

#[test]
fn check_counts_what_it_could_not_read_and_did_not_show() {
    let project = with_input("| Log | `../../shared/decisions/` | |");
    let ran = project.run("check");
    let lines: Vec<&str> = ran
        .stdout
        .lines()
        .map(|line| line.split(';').next().unwrap())
        .collect();
    assert_eq!(
        lines,
        [
            "1 contract had no Inputs that icm-lsp could find",
            "1 hint not shown",
            "Checked 5 paths in 4 files (1 workspace, 2 stages): no errors or warnings.",
        ]
    );
    assert_eq!(project.json("check")["summary"]["hints_not_shown"], 1);
    assert_eq!(project.rules("check --hints"), ["broken-path"]);
}
