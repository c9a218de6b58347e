//! The journal: undoing, refusing to, and keeping two changes apart.

use std::fs;
use std::time::{Duration, SystemTime};

use crate::project::{DRAFT, Project, SMALL, VOICE, run_in};

fn journal_files(project: &Project) -> Vec<std::path::PathBuf> {
    icm_core::edit::Entries::of(&icm_core::disk::System, &project.root).files()
}

#[test]
fn changes_are_undone_from_the_latest_back_with_their_file_times() {
    let project = Project::new(SMALL);
    let written = |name| {
        fs::metadata(project.path(name))
            .unwrap()
            .modified()
            .unwrap()
    };
    let (draft, time) = (project.read(DRAFT), written(DRAFT));
    project.run("stage add outline --after 1");
    project.run("mv shared/voice.md brand/voice.md");
    assert_eq!(
        project.run("undo --list").stdout,
        "Move `shared/voice.md` to `brand/voice.md`\nAdd the stage `02-outline`\n"
    );
    assert!(
        project
            .run("undo --dry-run")
            .stdout
            .contains("+| Voice | `../../shared/voice.md`")
    );
    assert!(project.path("brand").exists());
    for _ in 0..2 {
        assert_eq!(run_in(&project.path("stages"), "undo", "").code, 0);
    }
    assert_eq!((project.read(DRAFT), written(DRAFT)), (draft, time));
    assert!(!project.path("brand").exists() && !project.path("stages/02-outline").exists());
    assert_eq!(project.run("undo").code, 2);
    assert_eq!(project.read(".icm/undo/.gitignore"), "*\n");
}

#[test]
fn an_undo_that_would_lose_later_work_is_refused_and_names_the_file() {
    for (file, why) in [
        ("CONTEXT.md", "has changed"),
        ("stages/02-outline/output/outline.md", "has been added"),
    ] {
        let project = Project::new(SMALL);
        project.run("mv shared/voice.md shared/sound.md");
        project.run("stage add outline --after 1");
        project.write(file, "Mine.");
        let ran = project.run("undo");
        assert_eq!(ran.code, 2);
        assert!(
            ran.stderr.contains(&format!("`{file}` {why} since")),
            "{}",
            ran.stderr
        );
        assert_eq!(project.read(file), "Mine.");
        assert!(project.path("stages/03-draft").exists());
        project.run("undo --forget");
        assert!(project.run("undo --list").stdout.starts_with("Move"));
    }
}

#[test]
fn a_workspace_outside_any_repository_is_undone_from_above_it() {
    let project = Project::new("//- notes.md");
    fs::remove_dir(project.path(".git")).unwrap();
    project.run("init blog --template blog-post");
    assert!(!project.path(".icm").exists());
    assert_eq!(project.run("undo").code, 0);
    assert!(!project.path("blog/CLAUDE.md").exists() && !project.path("blog/stages").exists());
}

#[test]
fn the_journal_is_bounded() {
    let project = Project::new(SMALL);
    for name in ["a", "b"].into_iter().cycle().take(53) {
        assert_eq!(project.run(&format!("stage rename 1 {name}")).code, 0);
    }
    assert_eq!(journal_files(&project).len(), 50);
}

#[test]
fn a_journal_that_is_damaged_or_leads_outside_is_named_and_not_followed() {
    let project = Project::new(SMALL);
    project.run("stage rename 1 facts");
    let entry = journal_files(&project).remove(0);
    let text = fs::read_to_string(&entry).unwrap();
    for (broken, why) in [
        ("<<<<<<< HEAD".to_owned(), "is damaged"),
        (
            text.replace("\"stages/01-research\"", "\"../elsewhere\""),
            "outside the project",
        ),
    ] {
        fs::write(&entry, broken).unwrap();
        let ran = project.run("undo");
        assert!(ran.code == 2 && ran.stderr.contains(why), "{}", ran.stderr);
        assert!(project.path("stages/01-facts").exists());
    }
}

#[test]
fn two_commands_at_once_lose_no_edit() {
    for _ in 0..8 {
        let project = &Project::new(SMALL);
        let codes = std::thread::scope(|scope| {
            ["stage rename 1 facts", "mv shared/voice.md shared/sound.md"]
                .map(|line| scope.spawn(move || project.run(line).code))
                .map(|one| one.join().unwrap())
        });
        assert_eq!(codes, [0, 0]);
        assert!(
            project.read(DRAFT).contains("01-facts") && project.read(DRAFT).contains("sound.md")
        );
    }
}

#[test]
fn a_hard_link_stays_one_file_and_bad_input_creates_nothing() {
    let project = Project::new(SMALL);
    assert_eq!(project.run(&format!("mv {VOICE} shared/aux.md")).code, 2);
    assert!(!project.path(".icm").exists());
    fs::hard_link(project.path("CONTEXT.md"), project.path("ROUTES.txt")).unwrap();
    project.run("stage rename 1 a");
    assert!(project.read("ROUTES.txt").contains("stages/01-a/"));
    assert_eq!(project.read("ROUTES.txt"), project.read("CONTEXT.md"));
}

#[test]
fn an_undo_names_a_later_file_that_uses_the_new_name() {
    let project = Project::new(SMALL);
    project.run("stage rename 1 facts");
    project.write("shared/tips.md", "[Facts](../stages/01-facts/CONTEXT.md)");
    project.set_time(
        "shared/tips.md",
        SystemTime::now() + Duration::from_secs(60),
    );
    let ran = project.run("undo");
    assert!(
        ran.code == 0 && ran.stderr.contains("`shared/tips.md`"),
        "{}",
        ran.stderr
    );
}

#[test]
fn check_and_status_tell_of_a_change_that_was_cut_off() {
    let project = Project::new(SMALL);
    project.run("stage rename 1 facts");
    assert_eq!(project.run("status").stderr, "");
    let entry = journal_files(&project).remove(0);
    fs::write(entry.with_extension("progress"), "1").unwrap();
    for command in ["check", "status"] {
        assert!(project.run(command).stderr.contains("undo --finish"));
    }
}

#[test]
fn a_persons_own_icm_folder_stays_as_it_is() {
    let project = Project::new(SMALL);
    project.write(".icm/.gitignore", "cache/\n");
    assert_eq!(project.run("stage rename 1 facts").code, 0);
    assert_eq!(project.read(".icm/.gitignore"), "cache/\n");
    let mut names: Vec<_> = fs::read_dir(project.path(".icm"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    names.sort();
    assert_eq!(names, [".gitignore", "undo"]);
}
