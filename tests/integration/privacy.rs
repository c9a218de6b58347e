//! What git ignored before a change, it ignores afterwards; and a journal that came with a clone is not followed.
#![cfg(unix)]

use std::process::{Command, Output};

use crate::project::{Project, SMALL};

const SECRET: &str = "Sesame";

/// Runs a program in a project, with a home folder of its own beside it.
fn run(project: &Project, program: &str, line: &str) -> Output {
    let home = project.path(".git/home");
    Command::new(program)
        .args(line.split(' '))
        .current_dir(&project.root)
        .env("HOME", &home)
        .env("XDG_CONFIG_HOME", &home)
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env_remove("GIT_CONFIG_GLOBAL")
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .output()
        .unwrap()
}

fn git(project: &Project, line: &str) -> String {
    let output = run(project, "git", line);
    assert!(output.status.code() <= Some(1), "git {line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn icm(project: &Project, line: &str) -> Output {
    run(project, env!("CARGO_BIN_EXE_icm-lsp"), line)
}

fn repository(files: &str) -> Project {
    let project = Project::new(files);
    git(&project, "init --quiet");
    project
}

/// Makes a change, and returns the files with the secret that git would then take.
#[track_caller]
fn published_by(project: &Project, line: &str) -> String {
    let ran = icm(project, line);
    assert!(ran.status.success(), "{line}: {ran:?}");
    git(project, &format!("grep --untracked -il {SECRET}"))
}

fn with_identity() -> Project {
    let project = repository(SMALL);
    project.remove("CLAUDE.md");
    project.write(
        "IDENTITY.md",
        format!("# Me\n{SECRET}. See `shared/voice.md`.\n"),
    );
    project
}

#[test]
fn the_copies_of_an_ignored_identity_are_ignored_whatever_ignores_it() {
    for (file, rule) in [
        (".gitignore", "IDENTITY.md"),
        (".gitignore", "identity.md\n!.cursorrules\n"),
        (".git/info/exclude", "/IDENTITY.md\n"),
        (".git/home/git/ignore", "IDENTITY.*\n"),
    ] {
        let project = with_identity();
        git(&project, "config core.ignorecase true");
        project.write(file, rule);
        assert_eq!(published_by(&project, "sync"), "", "{file}: {rule}");
        assert!(
            project
                .read(".github/copilot-instructions.md")
                .contains(SECRET)
        );
        assert!(icm(&project, "sync --check").status.success());
        assert!(icm(&project, "undo").status.success());
        assert_eq!(project.read(file), rule);
    }
}

#[test]
fn a_copy_that_git_tracks_gets_no_private_text() {
    let project = with_identity();
    project.edit("IDENTITY.md", SECRET, "Plain");
    icm(&project, "sync");
    git(&project, "add CLAUDE.md");
    project.write(".gitignore", "IDENTITY.md\n");
    project.edit("IDENTITY.md", "Plain", SECRET);
    let refused = String::from_utf8(icm(&project, "sync").stderr).unwrap();
    assert!(refused.contains("git rm --cached CLAUDE.md"), "{refused}");
    assert_eq!(
        published_by(&project, "mv shared/voice.md shared/sound.md"),
        ""
    );
    assert!(project.read(".cursorrules").contains(SECRET));
}

#[test]
fn text_that_leaves_an_ignored_map_stays_ignored() {
    let long = format!("{SECRET} and more words. ").repeat(100);
    for line in [
        "adopt",
        "mv CLAUDE.md#Rates shared/rates.md",
        "stage remove 2",
    ] {
        let project = repository(SMALL);
        project.write(".gitignore", "CLAUDE.md\n");
        project.write(
            "CLAUDE.md",
            format!("# Map\n| Task | Go To |\n|---|---|\n| One | `stages/01-research/` |\n| {SECRET} | `stages/02-draft/` |\n\n## Rates\n{long}\n"),
        );
        assert_eq!(published_by(&project, line), "", "{line}");
    }
}

#[test]
fn ignored_outputs_stay_ignored_wherever_their_stage_goes_and_nothing_else_is_hidden() {
    for rules in [
        "stages/01-research/output/*.md\n!README.md",
        "stages/01-research/output/*\n!README.md",
        "stages/01-research/output/sesame.md",
    ] {
        for line in [
            "stage remove 1",
            "stage rename 1 facts",
            "mv stages/01-research/output/sesame.md kept.md",
        ] {
            let project = repository(SMALL);
            project.write(".gitignore", rules.replace("sesame", "[s]esame"));
            project.write("stages/01-research/output/sesame.md", SECRET);
            project.write("stages/01-research/output/README.md", "Public");
            assert_eq!(published_by(&project, line), "", "{rules}: {line}");
            assert_ne!(
                git(&project, "grep --untracked -l Public"),
                "",
                "{rules}: {line}"
            );
        }
    }
}

#[test]
fn a_journal_that_git_tracks_is_passed_over() {
    for (init, index) in [
        ("", "--index-version 2"),
        ("", "--index-version 4"),
        ("", "--split-index"),
        (" --object-format=sha256", "--index-version 3"),
    ] {
        let project = Project::new(SMALL);
        git(&project, &format!("init --quiet{init}"));
        icm(&project, "stage rename 1 facts");
        icm(&project, "stage rename 1 calls");
        git(&project, "add --all --force");
        git(&project, &format!("update-index {index}"));
        icm(&project, "stage rename 2 write");
        assert!(icm(&project, "undo").status.success(), "{index}");
        assert!(!icm(&project, "undo").status.success(), "{index}");
        assert!(
            project.path("stages/01-calls").exists() && project.path("stages/02-draft").exists()
        );
    }
}
