//! Changes on a disk that fails, and journals that icm-lsp did not write.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::*;
use crate::disk::Disk;
use crate::disk::faulty::{Call, Faulty};
use crate::edit::{Plan, move_path};
use crate::error::Result;
use crate::index::Index;
use crate::testing::Fixture;
use crate::text::Span;

/// Edits the map, moves a file into a new folder, and creates a file in another and in an old one.
fn plan(fixture: &Fixture) -> Plan {
    let map = fixture
        .workspace()
        .files
        .document(&fixture.root.join("CLAUDE.md"))
        .unwrap();
    let mut plan = Plan::replacing(&map, Span::new(2, 7), "A");
    plan.moves.push((
        fixture.root.join("a.md"),
        fixture.root.join("moved").join("a.md"),
    ));
    for folder in ["new", "old"] {
        plan.creates
            .push((fixture.root.join(folder).join("c.md"), "New.\n".to_owned()));
    }
    plan
}

fn fixture() -> Fixture {
    Fixture::new(
        "//- CLAUDE.md\n# Large map\nOf all.\n//- CONTEXT.md\n//- a.md\nOne.\n//- old/b.md\nTwo.",
    )
}

fn make_on(disk: Arc<dyn Disk>, fixture: &Fixture) -> Result<()> {
    let change = fixture.transaction(&plan(fixture))?;
    Journal::lock(&Index::on(disk), &fixture.root)?
        .make(&change)
        .map(drop)
}

fn failing(call: Call) -> Arc<dyn Disk> {
    Faulty::asking(move |asked, _| {
        if asked == call {
            Err(io::ErrorKind::Unsupported.into())
        } else {
            Ok(())
        }
    })
}

/// A disk that takes so many writes, and then none, as after a kill.
fn dying_after(mut writes: usize) -> Arc<dyn Disk> {
    Faulty::asking(move |call, _| {
        writes = writes
            .checked_sub(call.is_a_write().into())
            .ok_or(io::ErrorKind::Other)?;
        Ok(())
    })
}

#[test]
fn after_a_kill_at_any_write_undo_leaves_no_staged_or_torn_file() {
    for is_linked in [false, true] {
        let fixture = fixture();
        if is_linked {
            fs::hard_link(fixture.root.join("CLAUDE.md"), fixture.root.join("map.txt")).unwrap();
        }
        let (before, mut writes) = (fixture.snapshot(), 0);
        while make_on(dying_after(writes), &fixture).is_err() {
            if !fixture.entries().files().is_empty() {
                fixture.undo().unwrap();
            }
            assert_eq!(fixture.snapshot(), before, "after {writes} writes");
            writes += 1;
        }
        assert!(writes > 12, "{writes}");
    }
}

#[test]
fn an_undo_that_is_killed_at_any_write_can_be_run_again() {
    let fixture = fixture();
    fs::hard_link(fixture.root.join("CLAUDE.md"), fixture.root.join("map.txt")).unwrap();
    let before = fixture.snapshot();
    for writes in 0..20 {
        fixture.apply(&plan(&fixture));
        let undone = Journal::lock(&Index::on(dying_after(writes)), &fixture.root)
            .and_then(|mut journal| journal.go_to(&mut fixture.entries().latest()?, Side::Before));
        if undone.is_err() {
            fixture.undo().unwrap();
        }
        assert_eq!(fixture.snapshot(), before, "after {writes} writes");
    }
}

/// The disk looks the same before and after a swap, so only the journal can say which it is.
#[test]
fn a_kill_at_any_write_of_a_swap_or_its_undo_never_leaves_it_swapped() {
    for is_undo in [false, true] {
        let fixture = Fixture::new("//- a/one.md\n//- b/two.md");
        let (before, mut swap) = (fixture.snapshot(), Plan::default());
        let [a, b] = ["a", "b"].map(|name| fixture.root.join(name));
        swap.moves.extend([(a.clone(), b.clone()), (b, a)]);
        let change = fixture.transaction(&swap).unwrap();
        for writes in 0..24 {
            if is_undo {
                fixture.apply(&swap);
            }
            let journal = Journal::lock(&Index::on(dying_after(writes)), &fixture.root);
            let _ = journal.and_then(|mut journal| match is_undo {
                true => journal.go_to(&mut fixture.entries().latest()?, Side::Before),
                false => journal.make(&change),
            });
            if !fixture.entries().files().is_empty() {
                fixture.undo().unwrap();
            }
            assert_eq!(fixture.snapshot(), before, "after {writes} writes");
        }
    }
}

#[test]
fn a_large_change_is_made_whole_or_undone_after_a_kill() {
    let notes: String = (0..70)
        .map(|at| format!("\n//- notes/{at}.md\nOld."))
        .collect();
    let fixture = Fixture::new(&format!("//- CONTEXT.md{notes}"));
    let (workspace, before, mut plan) = (fixture.workspace(), fixture.snapshot(), Plan::default());
    for at in 0..70 {
        let file = fixture.root.join("notes").join(format!("{at}.md"));
        plan.replace(
            &workspace.files.document(&file).unwrap(),
            Span::new(0, 4),
            at.to_string(),
        );
        plan.moves.push((file.clone(), file.with_extension("txt")));
    }
    let change = fixture.transaction(&plan).unwrap();
    for writes in [80, 200, 203, usize::MAX] {
        let made = Journal::lock(&Index::on(dying_after(writes)), &fixture.root)
            .unwrap()
            .make(&change);
        assert_eq!(made.is_ok(), writes == usize::MAX);
        if made.is_ok() {
            assert!(
                (0..70).all(|at| fixture.read(&format!("notes/{at}.txt")).trim() == at.to_string())
            );
        }
        fixture.undo().unwrap();
        assert_eq!(fixture.snapshot(), before, "after {writes} writes");
    }
}

#[test]
fn text_that_an_undo_cannot_put_back_is_kept() {
    let fixture = Fixture::new("//- CONTEXT.md\n//- notes.md\n# Notes\n## Tone\nWarm.");
    let (workspace, notes) = (fixture.workspace(), fixture.root.join("notes.md"));
    let source = workspace.source(&notes).unwrap();
    let to = fixture.root.join("tone.md");
    let plan = crate::edit::move_section(&workspace, &source, source.headings()[1], &to).unwrap();
    // The section has left its file, and that is saved again, when the write of the new file fails.
    let disk = Faulty::asking(move |call, path| {
        if call == Call::Rename && path == to {
            fs::write(&notes, "# Notes\nMine.\n")?;
            return Err(io::ErrorKind::StorageFull.into());
        }
        Ok(())
    });
    let mut journal = Journal::lock(&Index::on(disk), &fixture.root).unwrap();
    let error = journal
        .make(&fixture.transaction(&plan).unwrap())
        .unwrap_err();
    assert_eq!(fixture.read("notes.md"), "# Notes\nMine.\n");
    assert!(fixture.entries().files().is_empty());
    let kept = crate::disk::System.paths_in(&fixture.root.join(".icm/undo"));
    let has_it = |file| fs::read_to_string(file).unwrap().contains("Warm.");
    assert!(kept.iter().any(has_it), "{error}");
    assert!(error.message.contains("in `.icm/undo`"), "{error}");
}

#[test]
fn folders_that_cannot_be_removed_stop_no_undo() {
    let fixture = fixture();
    let files = || {
        let mut all = fixture.snapshot();
        all.retain(|_, bytes| bytes.is_some());
        all
    };
    let before = files();
    fixture.apply(&plan(&fixture));
    let (from, to) = (
        fixture.root.join("old").join("b.md"),
        crate::path::join(&fixture.root, "new/deep/b.md"),
    );
    fixture.apply(&move_path(&fixture.workspace(), &from, &to, false).unwrap());
    let mut journal =
        Journal::lock(&Index::on(failing(Call::RemoveFolder)), &fixture.root).unwrap();
    for _ in 0..2 {
        journal
            .go_to(&mut fixture.entries().latest().unwrap(), Side::Before)
            .unwrap();
    }
    assert_eq!(files(), before);
    assert!(fixture.entries().files().is_empty());
}

#[test]
fn a_disk_without_locks_takes_one_change_at_a_time() {
    let fixture = fixture();
    let is_held = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let _journal =
                    Journal::lock(&Index::on(failing(Call::Lock)), &fixture.root).unwrap();
                assert!(!is_held.swap(true, Ordering::SeqCst));
                std::thread::sleep(std::time::Duration::from_millis(20));
                is_held.store(false, Ordering::SeqCst);
            });
        }
    });
    // As a holder that was killed leaves it.
    fs::write(fixture.root.join(".icm/undo/lock-held"), "1 7").unwrap();
    make_on(failing(Call::Lock), &fixture).unwrap();
    assert_eq!(fixture.read("moved/a.md").trim(), "One.");
    assert!(!fixture.root.join(".icm/undo/lock-held").exists());
}

#[test]
fn a_file_or_folder_that_cannot_be_read_says_why() {
    let fixture = fixture();
    let read = Index::on(failing(Call::Open)).document(&fixture.root.join("a.md"));
    assert!(matches!(read, Err(crate::index::Unreadable::Failed(_))));
    assert!(
        Index::on(failing(Call::List))
            .listing(&fixture.root)
            .failure
            .is_some()
    );
}

#[test]
fn our_own_files_are_written_beside_a_half_made_change_and_hidden_first() {
    let fixture = fixture();
    (0..).find(|&writes| {
        make_on(dying_after(writes), &fixture).is_err() && fixture.entries().is_latest_interrupted()
    });
    let entries = fixture.entries().files();
    let copy = Plan::creating(
        &crate::path::join(&fixture.root, ".icm/copies/a/b"),
        "Private.",
    );
    let change = fixture.transaction(&copy).unwrap();
    fixture.journal().make_without_undo(&change).unwrap();
    assert_eq!(fixture.read(".icm/copies/.gitignore"), "*\n");
    assert_eq!(fixture.entries().files(), entries);
    fixture.undo().unwrap();
    assert_eq!(fixture.read(".icm/copies/a/b"), "Private.");
}

#[test]
fn our_own_files_are_hidden_when_an_editor_has_written_them() {
    let fixture = fixture();
    let copy = crate::path::join(&fixture.root, ".icm/copies/a");
    let change = fixture
        .transaction(&Plan::creating(&copy, "Private."))
        .unwrap();
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::write(&copy, "Private.").unwrap();
    fixture.journal().note(&change).unwrap();
    assert!(fixture.workspace().is_git_ignored(&copy));
}

#[cfg(unix)]
#[test]
fn a_rewrite_keeps_extended_attributes() {
    let fixture = fixture();
    let map = fixture.root.join("CLAUDE.md");
    if let Err(error) = xattr::set(&map, "user.tag", b"red") {
        return assert_eq!(error.kind(), io::ErrorKind::Unsupported);
    }
    fixture.apply(&plan(&fixture));
    assert!(fixture.read("CLAUDE.md").starts_with("# A map"));
    assert_eq!(xattr::get(&map, "user.tag").unwrap().unwrap(), b"red");
}

#[cfg(unix)]
fn link_to_outside(fixture: &Fixture, name: &str) -> std::path::PathBuf {
    let outside = fixture.root.with_file_name("outside");
    fs::create_dir_all(&outside).unwrap();
    std::os::unix::fs::symlink(&outside, fixture.root.join(name)).unwrap();
    outside
}

#[cfg(unix)]
#[test]
fn no_plan_writes_through_a_link_to_outside() {
    for name in ["moved", "new"] {
        let fixture = fixture();
        let outside = link_to_outside(&fixture, name);
        let before = fixture.snapshot();
        let error = plan(&fixture)
            .check_inside(&Default::default(), &fixture.root)
            .unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with(&format!("`{name}` is a link")),
            "{error}"
        );
        make_on(Arc::new(crate::disk::System), &fixture).unwrap_err();
        assert_eq!(
            (fixture.snapshot(), fs::read_dir(outside).unwrap().count()),
            (before, 0)
        );
    }
    let fixture = Fixture::new(crate::edit::tests::PIPELINE);
    link_to_outside(&fixture, "_archive");
    let workspace = fixture.workspace();
    assert!(crate::edit::remove_stage(&workspace, &workspace.stages()[2], false).is_err());
}

fn write_journal(home: &Path, change: &str) {
    fs::create_dir_all(home.join(".icm/undo")).unwrap();
    fs::write(home.join(".icm/undo/001700000000000.json"), change).unwrap();
}

#[cfg(unix)]
#[test]
fn a_journal_that_moves_a_link_into_its_own_way_is_stopped_at_that_step() {
    let fixture = fixture();
    let outside = link_to_outside(&fixture, "link");
    write_journal(
        &fixture.root,
        r#"{"version":1,"change":{"title":"T","rewrites":[],"moves":[["x/a.md","a.md"],["x","link"]],"creates":[],"folders_for_moves":[],"folders_for_files":[]}}"#,
    );
    let before = fixture.snapshot();
    let error = fixture.undo().unwrap_err();
    assert!(error.to_string().contains("outside the project"), "{error}");
    assert_eq!(
        (fixture.snapshot(), fs::read_dir(outside).unwrap().count()),
        (before, 0)
    );
}

/// What icm-lsp 0.1.0 wrote for `mv "CLAUDE.md#Tone" notes/tone.md` and for `mv a.md old/deep/b.md`.
#[test]
fn journals_of_version_1_are_undone() {
    let fixture = Fixture::new(
        "//- CLAUDE.md\n//- notes/tone.md\n//- old/deep/b.md\n//- .icm/.gitignore\n//- .icm/lock",
    );
    let write = |name: &str, text: &str| fs::write(fixture.root.join(name), text).unwrap();
    write(
        "CLAUDE.md",
        "# Map\nRead `./old/deep/b.md`.\n## Tone\n\nAlways read `notes/tone.md`.\n",
    );
    write("notes/tone.md", "## Tone\nWarm.\n");
    write(".icm/.gitignore", "*\n");
    write_journal(
        &fixture.root,
        r###"{"version":1,"change":{"title":"Move \"Tone\" to `notes/tone.md`","rewrites":[{"file":"CLAUDE.md","before":"# Map\nRead `./a.md`.\n## Tone\nWarm.\n","after":"# Map\nRead `./a.md`.\n## Tone\n\nAlways read `notes/tone.md`.\n","modified":{"secs_since_epoch":1798698286,"nanos_since_epoch":907072131}}],"moves":[],"creates":[["notes/tone.md","## Tone\nWarm.\n"]],"folders_for_moves":[],"folders_for_files":["notes"]}}"###,
    );
    write(
        ".icm/undo/001700000000001.json",
        r###"{"version":1,"change":{"title":"Move `a.md` to `old/deep/b.md`","rewrites":[{"file":"CLAUDE.md","before":"# Map\nRead `./a.md`.\n## Tone\n\nAlways read `notes/tone.md`.\n","after":"# Map\nRead `./old/deep/b.md`.\n## Tone\n\nAlways read `notes/tone.md`.\n","modified":{"secs_since_epoch":1798698343,"nanos_since_epoch":653436768}}],"moves":[["a.md","old/deep/b.md"]],"creates":[],"folders_for_moves":["old","old/deep"],"folders_for_files":[]}}"###,
    );
    fixture.undo().unwrap();
    fixture.undo().unwrap();
    assert_eq!(
        fixture.read("CLAUDE.md"),
        "# Map\nRead `./a.md`.\n## Tone\nWarm.\n"
    );
    assert!(fixture.snapshot().keys().eq([".git", "CLAUDE.md", "a.md"]));
    assert_eq!(fixture.read(".icm/.gitignore"), "*\n");
}
