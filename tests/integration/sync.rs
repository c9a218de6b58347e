//! `sync`: which files it writes, and which it must never.

use std::fs;

use crate::project::Project;

const COPILOT: &str = ".github/copilot-instructions.md";
const CURSOR: &str = ".cursor/rules/identity.mdc";
const WORKSPACE: &str = "
//- IDENTITY.md
Read [the voice](shared/voice.md), then `CONTEXT.md`.
//- CONTEXT.md
//- shared/voice.md";

fn codes<const N: usize>(project: &Project, lines: [&str; N]) -> [i32; N] {
    lines.map(|line| project.run(line).code)
}

#[test]
fn the_setting_chooses_the_files_and_a_move_keeps_them_in_step() {
    let project = Project::new(WORKSPACE);
    project.write(
        "icm.toml",
        format!("sync.files = ['GEMINI.md', '{CURSOR}']"),
    );
    let lines = ["sync --check", "sync", "mv shared kit", "sync --check"];
    assert_eq!(codes(&project, lines), [1, 0, 0, 0]);
    assert!(!project.path("CLAUDE.md").exists() && !project.path(".github").exists());
    assert!(project.read("GEMINI.md").contains("(kit/voice.md)"));
    let rule = project.read(CURSOR);
    assert!(
        rule.contains("alwaysApply: true\n---\n<!-- Generated")
            && rule.contains("[the voice](../../kit/voice.md), then `CONTEXT.md`"),
        "{rule}"
    );
    assert_eq!(project.rules("check"), [""; 0]);
}

#[test]
fn a_copy_that_the_setting_drops_is_left_alone_and_reported_once_it_differs() {
    let project = Project::new(WORKSPACE);
    project.run("sync");
    let before = project.read(".cursorrules");
    let files = format!("sync.files = ['CLAUDE.md', '.windsurfrules', '{COPILOT}']");
    project.write("icm.toml", files);
    assert_eq!(project.rules("check"), [""; 0]);
    project.edit("IDENTITY.md", "Read", "Follow");
    assert_eq!(codes(&project, ["sync --force", "sync --check"]), [0, 0]);
    assert_eq!(project.read(".cursorrules"), before);
    assert_eq!(project.rules("check"), ["stale-adapter"]);
    assert!(project.run("check").stdout.contains("delete it, or add it"));
}

#[test]
fn a_copy_from_the_first_release_is_no_hand_edit() {
    let released = "<!-- Generated from IDENTITY.md by `icm-lsp sync`. Edit that file, not this one. Checksum \
        9344d0a5de06b3ed -->\n\nRead [the voice](shared/voice.md), then `CONTEXT.md`.\n";
    let project = Project::new(WORKSPACE);
    project.run("sync");
    project.write(COPILOT, released);
    assert_eq!(
        codes(&project, ["sync --check", "sync", "check --strict"]),
        [1, 0, 0]
    );
    assert!(project.read(COPILOT).contains("(../shared/voice.md)"));

    project.write(COPILOT, released);
    project.edit("IDENTITY.md", "Read", "Follow");
    assert_eq!(codes(&project, ["sync --check", "sync"]), [1, 0]);
    assert!(project.read(COPILOT).contains("Follow"));
}

#[test]
fn a_hard_link_to_the_source_is_never_written() {
    let project = Project::new(WORKSPACE);
    let before = project.read("IDENTITY.md");
    fs::hard_link(project.path("IDENTITY.md"), project.path("CLAUDE.md")).unwrap();
    assert_eq!(codes(&project, ["sync --force", "sync --check"]), [0, 0]);
    assert_eq!(project.read("IDENTITY.md"), before);
    assert_eq!(project.read("CLAUDE.md"), before);
    assert!(project.read(".cursorrules").ends_with(&before));
}

#[cfg(unix)]
#[test]
fn a_source_that_is_a_link_to_an_adapters_name_is_never_written() {
    let project = Project::new(WORKSPACE);
    let before = project.read("IDENTITY.md");
    project.rename("IDENTITY.md", "CLAUDE.md");
    std::os::unix::fs::symlink("CLAUDE.md", project.path("IDENTITY.md")).unwrap();
    assert_eq!(codes(&project, ["sync --force", "sync --check"]), [0, 0]);
    assert_eq!(project.read("CLAUDE.md"), before);
    assert_eq!(codes(&project, ["mv shared kit", "sync --check"]), [0, 0]);
    assert!(project.read(COPILOT).contains("(../kit/voice.md)"));
}
