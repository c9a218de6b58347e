use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Author::{Agent, Person, Unknown};
use super::Cause::{AgentChanged, AgentWrote, PersonSaved};
use super::*;
use crate::disk::System;
use crate::disk::faulty::{Call, Faulty};
use crate::edit::{self, Plan};
use crate::index::Index;
use crate::testing::Fixture;
use crate::workspace::Workspace;
use crate::{limits, path};

const DRAFT: &str = "stages/01-draft/output/draft.md";
const SHELF: &str = ".icm/history/stages/01-draft/output/draft.md";

struct Desk {
    fixture: Fixture,
    workspace: Workspace,
    draft: PathBuf,
}

impl Desk {
    fn new() -> Self {
        let fixture = Fixture::new(&format!(
            "//- stages/01-draft/CONTEXT.md\n## Outputs\n- `output/draft.md`\n//- {DRAFT}\nFirst."
        ));
        Self {
            workspace: fixture.workspace(),
            draft: path::join(&fixture.root, DRAFT),
            fixture,
        }
    }

    fn history(&self) -> History<'_> {
        History::of(&self.workspace)
    }

    /// The workspace on a disk that refuses some calls.
    fn refusing(&self, mut refuses: impl FnMut(Call, &Path) -> bool + Send + 'static) -> Workspace {
        let disk = Faulty::asking(move |call, path| match refuses(call, path) {
            true => Err(ErrorKind::PermissionDenied.into()),
            false => Ok(()),
        });
        Workspace::at(&Index::on(disk), &self.fixture.root, None).unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        path::join(&self.fixture.root, name)
    }

    fn save(&self, text: impl AsRef<[u8]>, cause: Cause) -> bool {
        fs::write(&self.draft, text).unwrap();
        self.history().keep(&self.draft, cause).unwrap()
    }

    fn versions_of(&self, name: &str) -> Vec<Version<'_>> {
        Shelf::of(&System, &self.path(name)).map_or(Vec::new(), |shelf| shelf.versions())
    }

    fn texts_of(&self, name: &str) -> Vec<String> {
        let versions = self.versions_of(name);
        versions.iter().filter_map(Version::text).collect()
    }

    fn authors(&self) -> Vec<(u32, Author)> {
        let versions = self.versions_of(DRAFT);
        versions.iter().map(|one| (one.number, one.by())).collect()
    }

    fn dropped_by(&self, text: &str) -> Vec<String> {
        lines_dropped(&self.fixture.workspace(), &self.draft, text)
    }

    fn sweep(&self) -> Vec<PathBuf> {
        let outputs = crate::runs::all_outputs(&self.fixture.workspace());
        self.history().keep_changed(&outputs).unwrap()
    }

    fn rename(&self, moves: &[(&str, &str)]) {
        let mut plan = Plan::default();
        (plan.moves).extend(moves.iter().map(|(a, b)| (self.path(a), self.path(b))));
        self.fixture.apply(&plan);
    }
}

#[test]
fn a_text_is_kept_once_and_by_whoever_was_seen_to_make_it() {
    let desk = Desk::new();
    assert!(desk.save("A", Cause::Unknown));
    assert!(!desk.save("A", AgentWrote));
    assert!(!desk.save("A", PersonSaved));
    assert!(desk.save("B", PersonSaved));
    assert!(!desk.save("B", Cause::Unknown));
    assert!(!desk.save("B", AgentChanged));
    assert!(desk.save("B\r\n", Cause::Unknown));
    assert_eq!(desk.authors(), [(1, Agent), (2, Person), (3, Unknown)]);
    assert_eq!(desk.fixture.read(".icm/history/.gitignore"), "*\n");
}

#[test]
fn the_stored_format_stays_readable() {
    let desk = Desk::new();
    fs::create_dir_all(desk.path(SHELF)).unwrap();
    let header = r#"{"version":1,"by":"person","whole":false,"time":86400,"bytes":3}"#;
    fs::write(desk.path(SHELF).join("7"), format!("{header}\nHi\n")).unwrap();
    assert_eq!(desk.authors(), [(7, Person)]);
    assert_eq!(desk.texts_of(DRAFT), ["Hi\n"]);
    let time = desk.versions_of(DRAFT)[0].time();
    assert_eq!(time, SystemTime::UNIX_EPOCH + Duration::from_secs(86400));
}

#[test]
fn what_is_large_or_no_text_is_not_kept() {
    let desk = Desk::new();
    assert!(!desk.save(vec![b'a'; limits::FILE_BYTES as usize + 1], AgentWrote));
    assert_eq!(text_to_keep(&System, &desk.draft), Err(Unkept::TooLarge));
    assert!(!desk.save(b"PK\0\0", AgentWrote));
    assert!(!desk.path(".icm").exists());
    assert!(desk.save(b"\xff\xfeH\0i\0", AgentWrote));
    assert_eq!(desk.texts_of(DRAFT), ["Hi"]);
}

#[test]
fn the_bound_holds_and_spares_the_latest_of_each_author() {
    for (count, padding) in [(limits::VERSIONS + 20, 0), (8, 2_000_000)] {
        let desk = Desk::new();
        let text = |words: &str| format!("{words}{}", " ".repeat(padding));
        desk.save(text("Early."), PersonSaved);
        desk.save(text("Mine."), PersonSaved);
        desk.save(text("Whose?"), Cause::Unknown);
        for at in 0..count {
            desk.save(text(&at.to_string()), AgentWrote);
        }
        let files = fs::read_dir(desk.path(SHELF)).unwrap();
        let sizes = Vec::from_iter(files.map(|file| file.unwrap().metadata().unwrap().len()));
        assert!(sizes.len() <= limits::VERSIONS);
        assert!(sizes.iter().sum::<u64>() <= limits::VERSION_BYTES);
        let authors = desk.authors();
        assert_eq!(authors[..2], [(2, Person), (3, Unknown)]);
        assert_eq!(authors.last(), Some(&(count as u32 + 3, Agent)));
    }
}

#[test]
fn saving_every_second_leaves_the_earlier_rounds() {
    let desk = Desk::new();
    desk.save("Round 1", AgentWrote);
    desk.save("Edited 1", PersonSaved);
    desk.save("Round 2", AgentWrote);
    for at in 0..2 * limits::VERSIONS {
        desk.save(at.to_string(), PersonSaved);
    }
    assert_eq!(
        desk.texts_of(DRAFT)[..3],
        ["Round 1", "Edited 1", "Round 2"]
    );
}

#[test]
fn hooks_side_by_side_lose_nothing() {
    let desk = Desk::new();
    let (history, draft) = (&desk.history(), &desk.draft);
    let all_at_once = |text: fn(usize) -> String| {
        std::thread::scope(|scope| {
            for at in 0..16 {
                let keep = move || history.keep_bytes(draft, text(at).as_bytes(), AgentChanged);
                scope.spawn(move || keep().unwrap());
            }
        });
    };
    all_at_once(|_| "Same".to_owned());
    assert_eq!(desk.texts_of(DRAFT), ["Same"]);
    all_at_once(|at| format!("Text {at:02}"));
    let mut texts = desk.texts_of(DRAFT).split_off(1);
    texts.sort();
    assert_eq!(
        texts,
        Vec::from_iter((0..16).map(|at| format!("Text {at:02}")))
    );
}

#[test]
fn a_damaged_version_costs_only_itself() {
    let desk = Desk::new();
    for text in ["One", "Two", "Three"] {
        desk.save(text, AgentWrote);
    }
    let shelf = desk.path(SHELF);
    let whole = fs::read(shelf.join("3")).unwrap();
    fs::write(shelf.join("3"), &whole[..whole.len() - 1]).unwrap();
    fs::write(shelf.join("1"), b"\0\xff").unwrap();
    fs::create_dir(shelf.join("4")).unwrap();
    assert!(desk.save("Three", Cause::Unknown));
    assert_eq!(desk.authors(), [(2, Agent), (5, Unknown)]);
    assert_eq!(Shelf::of(&System, &desk.draft).unwrap().damaged(), [1, 3]);
}

#[test]
fn a_version_that_cannot_be_opened_is_not_dropped_as_damaged() {
    let desk = Desk::new();
    desk.history().keep_approved(&desk.draft).unwrap();
    for at in 0..limits::VERSIONS {
        desk.save(at.to_string(), AgentWrote);
    }
    fs::write(&desk.draft, "One more").unwrap();
    let approved = desk.path(SHELF).join("1");
    let workspace = desk.refusing(move |call, file| call == Call::Open && file == approved);
    History::of(&workspace)
        .keep(&desk.draft, AgentWrote)
        .unwrap();
    assert_eq!(desk.texts_of(DRAFT)[0], "First.\n");
}

#[test]
fn a_failure_while_a_version_is_marked_leaves_it_whole() {
    for failing in [Call::Write, Call::Rename] {
        let desk = Desk::new();
        desk.save("A", Cause::Unknown);
        let workspace = desk.refusing(move |call, _| call == failing);
        let history = History::of(&workspace);
        assert!(history.keep(&desk.draft, AgentWrote).is_err());
        assert!(history.keep_approved(&desk.draft).is_err());
        assert_eq!(desk.texts_of(DRAFT), ["A"]);
        assert_eq!(fs::read_dir(desk.path(SHELF)).unwrap().count(), 1);
    }
}

#[test]
fn a_sweep_comes_back_to_what_it_could_not_read_or_keep() {
    for failing in [Call::Open, Call::Write, Call::Rename] {
        let desk = Desk::new();
        let file = fs::File::options().write(true).open(&desk.draft).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        drop(file);
        let workspace = desk.refusing(move |call, path| {
            call == failing && path.iter().any(|name| name == "draft.md")
        });
        let outputs = std::slice::from_ref(&desk.draft);
        let changed = History::of(&workspace).keep_changed(outputs);
        desk.sweep();
        assert_eq!(desk.texts_of(DRAFT), ["First.\n"], "{failing:?}");
        assert!(changed.unwrap_or_default().is_empty());
    }
}

#[test]
fn a_sweep_finds_each_change_once() {
    let desk = Desk::new();
    let draft = std::slice::from_ref(&desk.draft);
    assert_eq!(desk.sweep(), draft);
    assert!(desk.sweep().is_empty());
    // Of one length, and quicker than the disk's clock.
    for at in 0..10 {
        fs::write(&desk.draft, at.to_string()).unwrap();
        assert_eq!(desk.sweep(), draft);
    }
    fs::write(&desk.draft, b"\0\0").unwrap();
    assert_eq!(desk.sweep(), draft);
    assert!(desk.sweep().is_empty());
    assert_eq!(desk.authors().len(), 11);
    assert_eq!(desk.authors()[..2], [(1, Unknown), (2, Unknown)]);
}

#[test]
fn a_sweep_does_not_look_again_at_what_has_not_changed() {
    let desk = Desk::new();
    let file = fs::File::options().write(true).open(&desk.draft).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(60))
        .unwrap();
    drop(file);
    desk.sweep();
    fs::remove_dir_all(desk.path(SHELF)).unwrap();
    assert!(desk.sweep().is_empty());
}

#[test]
fn lines_that_others_added_stay_theirs_until_the_agent_writes_it_whole() {
    let desk = Desk::new();
    assert!(desk.dropped_by("New.").is_empty());
    desk.save("A\nB\n", AgentWrote);
    assert!(desk.dropped_by("New.").is_empty());
    fs::write(&desk.draft, "A\r\n\r\n  Mine\r\n").unwrap();
    assert_eq!(desk.dropped_by("New."), ["Mine"]);
    assert!(desk.dropped_by("Mine\nNew.").is_empty());
    desk.history().keep(&desk.draft, Cause::Unknown).unwrap();
    desk.save("A2\nMine\n", AgentChanged);
    assert_eq!(desk.dropped_by("New."), ["Mine"]);
    desk.save("A2\nMine\n", AgentWrote);
    assert!(desk.dropped_by("New.").is_empty());
}

#[test]
fn a_command_that_has_dropped_lines_is_told_by_the_versions() {
    let desk = Desk::new();
    desk.save("A\n", AgentWrote);
    desk.save("A\nMine\n", PersonSaved);
    desk.save("Gone.", AgentChanged);
    let (workspace, draft) = (desk.fixture.workspace(), &desk.draft);
    assert_eq!(lines_dropped_by_latest(&workspace, draft), ["Mine"]);
    assert_eq!(text_before_latest(&workspace, draft).unwrap(), "A\nMine\n");
}

#[test]
fn a_write_that_was_not_kept_is_not_blamed_for_the_one_before() {
    let desk = Desk::new();
    desk.save("A\n", AgentWrote);
    desk.save("A\nMine\nSecond thoughts\n", PersonSaved);
    desk.save("A\nMine\n", PersonSaved);
    fs::write(&desk.draft, "Gone.").unwrap();
    let (workspace, draft) = (desk.fixture.workspace(), &desk.draft);
    assert_eq!(lines_dropped_by_latest(&workspace, draft), ["Mine"]);
    assert_eq!(text_before_latest(&workspace, draft).unwrap(), "A\nMine\n");
}

#[test]
fn without_the_hook_lines_are_told_by_the_copy_or_the_first_version() {
    let recorded = Desk::new();
    let workspace = recorded.fixture.workspace();
    let done = edit::mark_done(&workspace, &workspace.stages()[0], None, false);
    recorded.fixture.apply(&done.unwrap());
    let found = Desk::new();
    found.sweep();
    for desk in [recorded, found] {
        fs::write(&desk.draft, "First.\nMine\n").unwrap();
        assert_eq!(desk.dropped_by("New."), ["Mine"]);
    }
    let typed = Desk::new();
    typed.save("All mine", PersonSaved);
    assert_eq!(typed.dropped_by("New."), ["All mine"]);
}

#[test]
fn versions_follow_a_move_a_swap_and_their_undo() {
    const OTHER: &str = "stages/01-draft/output/other.md";
    let desk = Desk::new();
    desk.save("Draft", AgentWrote);
    fs::write(desk.path(OTHER), "Other").unwrap();
    desk.sweep();
    desk.rename(&[(DRAFT, OTHER), (OTHER, DRAFT)]);
    assert_eq!(desk.texts_of(OTHER), ["Draft"]);
    desk.rename(&[("stages/01-draft", "stages/01-write")]);
    assert_eq!(desk.texts_of("stages/01-write/output/draft.md"), ["Other"]);
    assert!(desk.texts_of(DRAFT).is_empty());
    desk.fixture.undo().unwrap();
    desk.fixture.undo().unwrap();
    assert_eq!(desk.texts_of(DRAFT), ["Draft"]);

    // The name of a deleted output is taken again.
    fs::remove_file(desk.path(OTHER)).unwrap();
    desk.rename(&[(DRAFT, OTHER)]);
    desk.fixture.undo().unwrap();
    assert_eq!(desk.texts_of(DRAFT), ["Draft"]);
    assert_eq!(desk.texts_of(OTHER), ["Other"]);
}

#[test]
fn versions_are_found_after_the_project_gets_a_higher_top() {
    let desk = Desk::new();
    desk.save("Before", AgentWrote);
    fs::remove_dir(desk.path(".git")).unwrap();
    fs::create_dir(desk.path("../.git")).unwrap();
    fs::write(&desk.draft, "After").unwrap();
    let workspace = desk.fixture.workspace();
    let history = History::of(&workspace);
    history.keep(&desk.draft, AgentWrote).unwrap();
    assert_eq!(desk.texts_of(DRAFT), ["Before", "After"]);
}

#[cfg(unix)]
#[test]
fn no_text_goes_through_a_link_or_to_more_readers() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::new();
    let outside = desk.path("../outside");
    fs::create_dir_all(&outside).unwrap();
    fs::create_dir_all(desk.path(".icm/history")).unwrap();
    symlink(&outside, desk.path(".icm/history/stages")).unwrap();
    assert!(desk.history().keep(&desk.draft, AgentWrote).is_err());
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);
    fs::remove_file(desk.path(".icm/history/stages")).unwrap();

    let link = desk.path("stages/01-draft/output/link.md");
    fs::write(outside.join("own.md"), "Not the project's.").unwrap();
    symlink(outside.join("own.md"), &link).unwrap();
    assert_eq!(desk.history().keep(&link, AgentWrote), Ok(false));

    fs::set_permissions(&desk.draft, fs::Permissions::from_mode(0o600)).unwrap();
    desk.save("Secret", AgentWrote);
    let kept = desk.path(SHELF).join("1").metadata().unwrap();
    assert_eq!(kept.permissions().mode() & 0o077, 0);
}
