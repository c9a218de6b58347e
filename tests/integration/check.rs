//! `check`: its findings, formats, exit codes, settings and fixes.

use std::path::Path;

use icm_core::text::Encoding;
use serde_json::json;

use crate::project::{CHECKOUT, DRAFT, Project, SMALL, run_in};

#[test]
fn every_dialect_is_clean_and_the_faults_are_found() {
    for fixture in ["tables", "bullets", "labels", "portuguese", "hub", "loose"] {
        let ran = run_in(
            Path::new(CHECKOUT),
            &format!("check --hints fixtures/{fixture}"),
            "",
        );
        assert!(
            ran.code == 0 && ran.stdout.ends_with("no problems.\n"),
            "{fixture}: {}",
            ran.stdout
        );
    }
    let ran = run_in(Path::new(CHECKOUT), "check fixtures/faults", "");
    assert_eq!(ran.code, 1);
    insta::assert_snapshot!(ran.stdout);
}

#[test]
fn json_counts_characters_from_one() {
    let project = Project::new("//- CLAUDE.md\n//- CONTEXT.md\n😀 [x](gone.md)");
    let message = "no file `gone.md` in this workspace; correct the path, or create the file";
    let finding = json!({ "rule": "broken-path", "severity": "error", "path": "CONTEXT.md", "line": 1, "column": 7, "end_line": 1, "end_column": 14, "message": message });
    let report = project.json("check");
    assert_eq!(
        (&report["version"], &report["findings"]),
        (&json!(1), &json!([finding]))
    );
}

#[test]
fn exit_codes_say_clean_faulty_or_could_not_check() {
    let project = Project::new(SMALL);
    project.edit(DRAFT, "output/notes.md", "output/facts.md");
    let codes = [
        "check",
        "check --strict",
        "check --strict CONTEXT.md",
        "check nowhere",
        "check --format xml",
    ]
    .map(|line| project.run(line).code);
    assert_eq!(codes, [0, 1, 0, 2, 2]);
    let ran = Project::new("//- CLAUDE.md\n[x](gone.md)\n//- docs/01-intro/page.md").run("check");
    assert!(
        ran.code == 2
            && ran.stderr.contains("found no ICM workspace")
            && ran.stderr.contains("CONTEXT.md"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_folder_that_is_asked_for_is_checked_although_git_ignores_it() {
    let project = Project::new(
        "//- .gitignore\n*\n//- mine/CLAUDE.md\n//- mine/01-a/CONTEXT.md\n[x](gone.md)",
    );
    assert_eq!(project.rules("check mine"), ["broken-path"]);
}

#[test]
fn workspaces_are_found_without_a_map_and_in_hidden_folders() {
    let fault = "/CONTEXT.md\n[x](gone.md)";
    let project = Project::new(&format!(
        "//- .flow/stages/01-a{fault}\n//- .flow/stages/02-b{fault}\n//- lone/01-a{fault}\n//- hub/AGENTS.md\n//- hub/room{fault}"
    ));
    assert!(
        project
            .run("check")
            .stdout
            .ends_with("(2 workspaces, 2 stages): 3 errors.\n")
    );
}

#[cfg(unix)]
#[test]
fn a_name_or_a_cell_stays_text_in_every_format() {
    let project = Project::new(
        "//- a,b:\u{1b}[31m%/CLAUDE.md\n//- a,b:\u{1b}[31m%/CONTEXT.md\n\u{1b}[2J [x](./a%0A::error%20100%25\u{7}.md)",
    );
    for format in ["pretty", "concise", "github", "json", "sarif"] {
        let out = project.run(&format!("check --format {format}")).stdout;
        assert!(
            out.contains("broken-path")
                && !out.contains(['\u{1b}', '\u{7}'])
                && !out.contains("\n::error"),
            "{out}"
        );
    }
    assert!(
        project
            .run("check --format github")
            .stdout
            .starts_with("::error file=a%2Cb%3A[31m%25/CONTEXT.md,line=1,col=10,")
    );
    let sarif: serde_json::Value =
        serde_json::from_str(&project.run("check --format sarif").stdout).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2Cb%3A%1B%5B31m%25/CONTEXT.md"
    );
}

#[test]
fn settings_change_levels_budgets_folders_and_what_is_checked() {
    let project = Project::new(SMALL);
    project.edit(DRAFT, "../01-research/output/", "../01-research/made/");
    project.write("stages/01-research/made/.gitkeep", "");
    project.write("old/CONTEXT.md", "[x](gone.md)");
    assert_eq!(project.rules("check"), ["broken-path", "broken-path"]);
    project.write(
        "icm.toml",
        "exclude = ['old/']\noutput-folders = ['made']\n[rules]\nstage-budget = 'warning'\n[budgets]\nstage = 100",
    );
    assert_eq!(project.rules("check"), ["stage-budget"]);
    project.write("icm.toml", "\n[budgets]\nstgae = 1");
    let ran = project.run("check");
    assert_eq!(
        (ran.code, ran.stderr.as_str()),
        (
            2,
            "error: icm.toml:3: unknown setting `stgae`; did you mean `stage`?\n"
        )
    );
}

#[test]
fn fix_mends_only_what_is_certain_and_then_has_nothing_to_do() {
    let project = Project::new(SMALL);
    let text = "\u{feff}## Process\r\n## Outputs\r\n## Inputs\r\n- `../shared/voice.md`  \r\n- ../../Shared/voice.md\r\n- `../../shared/vioce.md`\r\n- `../../../twin.md`";
    for name in ["twin.md", "stages/twin.md"] {
        project.write(name, "");
    }
    project.write(DRAFT, text);
    let diff = project.run("check --diff");
    assert!(
        diff.code == 1
            && diff.stdout.contains("+- `../../shared/voice.md`  \r\n")
            && project.read(DRAFT) == text,
        "{}",
        diff.stdout
    );
    assert_eq!(project.run("check --fix").code, 1);
    assert_eq!(
        project.read(DRAFT),
        text.replace("`../shared", "`../../shared")
            .replace("Shared", "shared")
    );
    assert_eq!(project.run("check --diff").stdout, "");
}

#[test]
fn files_as_people_save_them_give_the_same_findings() {
    let project = Project::new(SMALL);
    project.edit(
        DRAFT,
        "\"Tone\" |",
        "\"Mood\" |\n| Terms | `../../shared/terms.md` | All |",
    );
    let clean = project.read(DRAFT);
    let messages = || {
        project.json("check")["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| finding["message"].clone())
            .collect::<Vec<_>>()
    };
    let expected = messages();
    assert_eq!(expected.len(), 2);
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}---\nsee: '[x](gone.md)'\n---\n{clean}"),
        clean.replace("## Inputs", "\nInputs\n------"),
        clean.replace("## Inputs", "## 📥 **2. INPUTS** ##"),
        clean
            .replace("\n| ", "\n")
            .replace(" |\n", "\n")
            .replace("|---|---|---|", "---|---|---"),
        clean.replace(' ', "\u{a0}"),
        clean.replace("\"Mood\"", "“Mood”"),
        clean.replace("| Voice |", "| | | |\n\n||"),
    ];
    let curly = clean.replace("\"Mood\"", "“Mood”");
    let encoded = [
        Encoding::Legacy(encoding_rs::WINDOWS_1252),
        Encoding::Utf16 { big_endian: true },
    ]
    .map(|encoding| encoding.encode(&curly).unwrap());
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        project.write(DRAFT, &bytes);
        assert_eq!(messages(), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn the_hook_speaks_only_when_the_written_files_workspace_has_faults() {
    let project = Project::new(SMALL);
    let hook = |name: &str| {
        run_in(
            &project.root,
            "hook",
            &json!({ "cwd": project.root, "tool_input": { "file_path": project.path(name) } })
                .to_string(),
        )
    };
    assert_eq!(hook(DRAFT).code, 0);
    project.edit(DRAFT, "voice.md", "vioce.md");
    assert!(
        hook(DRAFT).code == 2
            && hook(DRAFT)
                .stderr
                .contains("did you mean `../../shared/voice.md`?")
    );
    assert_eq!(
        [
            hook("../elsewhere.md").code,
            hook("stages/01-research/output/notes.md").code
        ],
        [0, 0]
    );
}
