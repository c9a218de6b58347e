use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::tests::PIPELINE;
use super::*;
use crate::disk::faulty::{Call, Faulty};
use crate::error::Result;
use crate::index::Index;
use crate::testing::{Fixture, seeded};
use crate::workspace::{Layer, Link, Workspace};

/// Text that looks like paths and leads nowhere.
const NOWHERE: [&str; 5] = [
    "`./configure && npm test -- *.spec.ts`",
    "`../gone/notes.md`",
    "`stages/02-draft/missing.md`",
    "`curl http://localhost/get?file=....//....//notes.txt`",
    "`cd ..`",
];

fn fixture() -> Fixture {
    let nowhere = NOWHERE.join("\n");
    Fixture::new(&format!(
        "{PIPELINE}\n//- shared/tools.md\n# Tools\n## Build\n{nowhere}\n## Ship\nSee `voice.md`."
    ))
}

#[derive(Clone, Debug)]
enum Operation {
    Add(usize, bool),
    Rename(usize),
    Move(usize, Option<usize>),
    Renumber,
    MoveFile(usize, usize),
    Remove(usize, bool),
    MoveSection(usize),
    RenameOutput(usize),
}

/// Those after which every path leads to what it did.
fn relocation() -> impl Strategy<Value = Operation> {
    let pick = || 0..60usize;
    prop_oneof![
        pick().prop_map(|after| Operation::Add(after, false)),
        pick().prop_map(Operation::Rename),
        (pick(), prop::option::of(pick())).prop_map(|(stage, after)| Operation::Move(stage, after)),
        (pick(), pick()).prop_map(|(file, to)| Operation::MoveFile(file, to)),
    ]
}

fn operation() -> impl Strategy<Value = Operation> {
    let pick = || 0..60usize;
    prop_oneof![
        6 => relocation(),
        1 => Just(Operation::Renumber),
        1 => pick().prop_map(|after| Operation::Add(after, true)),
        1 => (pick(), any::<bool>()).prop_map(|(stage, rewire)| Operation::Remove(stage, rewire)),
        1 => pick().prop_map(Operation::MoveSection),
        1 => pick().prop_map(Operation::RenameOutput),
    ]
}

fn plan(workspace: &Workspace, operation: &Operation, step: usize) -> Result<Plan> {
    let stage = |pick: usize| &workspace.stages()[pick % workspace.stages().len()];
    let name = format!("name{}", char::from(b'a' + step as u8));
    let place = |pick: usize| {
        let folders = [
            workspace.root().to_owned(),
            crate::path::join(workspace.root(), "new/deep er"),
            stage(pick).folder.join("references"),
        ];
        folders[pick % 3].join(format!("{name}.md"))
    };
    let references = || {
        workspace
            .written_files()
            .filter(|file| workspace.layer(file) == Layer::Reference)
    };
    match *operation {
        Operation::Add(after, rewire) => {
            add_stage(workspace, &name, Place::After(stage(after)), rewire)
        }
        Operation::Rename(which) => rename_stage(workspace, stage(which), &name),
        Operation::Move(which, after) => {
            move_stage(workspace, stage(which), after.map(stage), true)
        }
        Operation::Renumber => renumber(workspace),
        Operation::MoveFile(which, to) => move_path(
            workspace,
            references().nth(which % references().count()).unwrap(),
            &place(to),
            true,
        ),
        Operation::Remove(..) if workspace.stages().len() == 1 => {
            crate::refuse!("the last stage stays")
        }
        Operation::Remove(which, rewire) => remove_stage(workspace, stage(which), rewire),
        Operation::MoveSection(to) => {
            let source = references()
                .filter_map(|file| workspace.source(file))
                .find(|source| source.text.starts_with("# Tools"))
                .unwrap();
            move_section(
                workspace,
                &source,
                *source.headings().last().unwrap(),
                &place(to),
            )
        }
        Operation::RenameOutput(which) => {
            let old = workspace.outputs.promises(stage(which))[0]
                .place()
                .to_owned();
            rename_output(workspace, &old, &old.with_file_name(format!("{name}.md")))
        }
    }
}

/// Counts the plans that were refused, since a property holds of no plans at all.
#[derive(Default)]
struct Tally {
    asked: Cell<usize>,
    made: Cell<usize>,
}

impl Tally {
    fn plan(&self, fixture: &Fixture, operation: &Operation, step: usize) -> Option<Plan> {
        let plan = plan(&fixture.workspace(), operation, step)
            .ok()
            .filter(|plan| !plan.is_empty());
        self.asked.set(self.asked.get() + 1);
        self.made.set(self.made.get() + usize::from(plan.is_some()));
        plan
    }
}

#[track_caller]
fn holds<T: std::fmt::Debug>(
    cases: u32,
    inputs: impl Strategy<Value = T>,
    property: impl Fn(T, &Tally),
) {
    let tally = Tally::default();
    let outcome = TestRunner::new(seeded(cases)).run(&inputs, |input| {
        property(input, &tally);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let (asked, made) = (tally.asked.get(), tally.made.get());
    assert!(
        3 * made >= 2 * asked,
        "only {made} of {asked} changes were made"
    );
}

/// Where each file's references lead. A pattern is taken by the file that it is meant for.
fn targets(workspace: &Workspace) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let of = |file: &PathBuf| {
        let source = workspace.source(file).unwrap();
        let links = source
            .links()
            .filter(|link| link.to.is_sound() && link.reference.path != "output/");
        let target = |link: Link| {
            workspace.outputs.promise_for(&link.to.path).map_or_else(
                || link.to.path.clone(),
                |promise| promise.place().to_owned(),
            )
        };
        (file.clone(), links.map(target).collect())
    };
    workspace.written_files().map(of).collect()
}

#[test]
fn every_reference_leads_where_it_did_and_no_output_changes() {
    holds(
        48,
        prop::collection::vec(relocation(), 1..7),
        |operations, tally| {
            let fixture = Fixture::new(PIPELINE);
            let mut output = crate::path::join(&fixture.root, "stages/01-research/output/notes.md");
            let written = std::fs::read(&output).unwrap();
            for (step, operation) in operations.iter().enumerate() {
                let before = targets(&fixture.workspace());
                let Some(plan) = tally.plan(&fixture, operation, step) else {
                    continue;
                };
                fixture.apply(&plan);
                let mut after = targets(&fixture.workspace());
                for (file, targets) in before {
                    let now = after.get_mut(&plan.moved(&file)).unwrap();
                    for target in targets {
                        let found = now.iter().position(|other| *other == plan.moved(&target));
                        now.remove(found.unwrap_or_else(|| {
                            panic!("{file:?} lost {target:?}:\n{}", plan.diff(&fixture.root))
                        }));
                    }
                }
                output = plan.moved(&output);
                assert_eq!(std::fs::read(&output).unwrap(), written);
                assert!(
                    !fixture
                        .alarms()
                        .iter()
                        .any(|alarm| alarm.starts_with("broken-path")),
                    "{:?}",
                    fixture.alarms()
                );
            }
        },
    );
}

#[test]
fn no_change_alters_what_led_nowhere_and_as_many_undos_restore_every_byte() {
    holds(
        48,
        prop::collection::vec(operation(), 1..7),
        |operations, tally| {
            let fixture = fixture();
            let mut states = Vec::new();
            for (step, operation) in operations.iter().enumerate() {
                let Some(plan) = tally.plan(&fixture, operation, step) else {
                    continue;
                };
                states.push(fixture.snapshot());
                fixture.apply(&plan);
                let all: Vec<u8> = fixture
                    .snapshot()
                    .into_values()
                    .flatten()
                    .flatten()
                    .collect();
                for text in NOWHERE {
                    assert!(
                        String::from_utf8_lossy(&all).contains(text),
                        "{text}:\n{}",
                        plan.diff(&fixture.root)
                    );
                }
            }
            while let Some(before) = states.pop() {
                fixture.undo().unwrap();
                assert_eq!(fixture.snapshot(), before);
            }
            assert!(fixture.undo().is_err());
        },
    );
}

/// A journal that asks `before` ahead of each file that it writes or moves in the project.
fn journal_asking(
    fixture: &Fixture,
    mut before: impl FnMut(usize) -> std::io::Result<()> + Send + 'static,
) -> Journal {
    let mut steps = 0..;
    let disk = Faulty::asking(move |call, path| {
        let is_journal = path.iter().any(|name| name == ".icm");
        // A rewrite starts with a write beside its file, and a move with the making of its folder.
        if is_journal || !matches!(call, Call::Write | Call::MakeFolders) {
            return Ok(());
        }
        before(steps.next().unwrap())
    });
    Journal::lock(&Index::on(disk), &fixture.root).unwrap()
}

/// Makes a plan with some of its writes failing, the journal's own too, and says whether it was made all the same.
fn make_failing(
    fixture: &Fixture,
    plan: &Plan,
    fails: impl Fn(usize) -> bool + Send + 'static,
) -> bool {
    let mut writes = 0..;
    let disk = Faulty::asking(move |call, _| {
        if call.is_a_write() && writes.next().is_some_and(&fails) {
            return Err(std::io::ErrorKind::StorageFull.into());
        }
        Ok(())
    });
    let change = fixture.transaction(plan).unwrap();
    Journal::lock(&Index::on(disk), &fixture.root)
        .and_then(|mut journal| journal.make(&change))
        .is_ok()
}

#[test]
fn a_failure_at_any_step_leaves_the_tree_as_it_was() {
    holds(12, operation(), |operation, tally| {
        let fixture = fixture();
        let (before, Some(plan)) = (fixture.snapshot(), tally.plan(&fixture, &operation, 0)) else {
            return;
        };
        let mut failing = 0;
        while !make_failing(&fixture, &plan, move |step| step == failing) {
            assert_eq!(fixture.snapshot(), before);
            assert!(fixture.entries().files().is_empty());
            failing += 1;
        }
        assert!(failing >= plan.edits.len() + plan.moves.len() + plan.creates.len());
    });
}

/// A journal that saves a line into each file of this name just before its nth step, wherever that file then is.
fn saving_before_step(fixture: &Fixture, nth: usize, name: &'static str) -> Journal {
    fn add_line(folder: &std::path::Path, name: &str) {
        for found in std::fs::read_dir(folder).unwrap() {
            let found = found.unwrap().path();
            if found.is_dir() {
                add_line(&found, name);
            } else if found.ends_with(name) {
                let text = std::fs::read_to_string(&found).unwrap();
                std::fs::write(found, text + SAVED).unwrap();
            }
        }
    }
    let root = fixture.root.clone();
    journal_asking(fixture, move |step| {
        if step == nth {
            add_line(&root, name);
        }
        Ok(())
    })
}

const SAVED: &str = "Saved meanwhile.\n";

#[test]
fn text_that_is_saved_while_a_change_or_its_undo_is_written_is_kept() {
    let contracts = |fixture: &Fixture| {
        let mut files = fixture.snapshot();
        files.retain(|name, _| name.ends_with("CONTEXT.md"));
        files
    };
    let stopped = Cell::new(0);
    holds(
        24,
        (operation(), 0..4usize, any::<bool>()),
        |(operation, nth, is_undo), tally| {
            let fixture = fixture();
            let Some(plan) = tally.plan(&fixture, &operation, 0) else {
                return;
            };
            if is_undo {
                fixture.apply(&plan);
            }
            let (before, contracts_before) = (fixture.snapshot(), contracts(&fixture).len());
            let mut journal = saving_before_step(&fixture, nth, "CONTEXT.md");
            let outcome = if is_undo {
                journal.go_to(&mut fixture.entries().latest().unwrap(), Side::Before)
            } else {
                journal.make(&fixture.transaction(&plan).unwrap())
            };
            let is_asked = |step: &&Step| !matches!(step, Step::Delete(..) | Step::RemoveFolder(_));
            if outcome
                .as_ref()
                .is_ok_and(|route| route.steps.iter().filter(is_asked).count() <= nth)
            {
                return;
            }
            let has_the_line = |bytes: &&Vec<u8>| bytes.ends_with(SAVED.as_bytes());
            let kept = contracts(&fixture)
                .values()
                .flatten()
                .filter(has_the_line)
                .count();
            // An undo may have deleted a new stage's contract before the save.
            assert!(kept + usize::from(is_undo) >= contracts_before);
            if let Err(error) = outcome {
                stopped.set(stopped.get() + 1);
                assert!(error.message.contains("so check the paths in `"), "{error}");
                assert!(!fixture.entries().is_latest_interrupted());
                let mut after = fixture.snapshot();
                assert!(after.keys().eq(before.keys()));
                after.retain(|name, bytes| before[name] != *bytes);
                assert!(after.keys().all(|name| name.ends_with("CONTEXT.md")));
            }
        },
    );
    assert!(stopped.get() >= 5, "{stopped:?}");
}

#[test]
fn saves_stop_neither_the_way_back_nor_the_undo_of_a_half_made_change() {
    for is_killed in [false, true] {
        let fixture = fixture();
        let workspace = fixture.workspace();
        let plan = rename_stage(&workspace, &workspace.stages()[0], "other").unwrap();
        let mut before = fixture.snapshot();
        let [first, second, third] = [0, 1, 2].map(|at| plan.edits[at].document.path.clone());
        let saved = [third.clone(), first.clone()];
        let mut journal = journal_asking(&fixture, move |step| match step {
            2 | 3 => std::fs::write(&saved[step - 2], SAVED),
            4.. if is_killed => Err(std::io::Error::other("killed")),
            _ => Ok(()),
        });
        let change = fixture.transaction(&plan).unwrap();
        journal.make(&change).unwrap_err();
        drop(journal);
        assert_eq!(fixture.entries().is_latest_interrupted(), is_killed);
        if is_killed {
            assert!(std::fs::read_to_string(second).unwrap().contains("other"));
            fixture.undo().unwrap();
        }
        for file in [first, third] {
            before.insert(
                crate::path::relative(&fixture.root, &file),
                Some(SAVED.into()),
            );
        }
        assert_eq!(fixture.snapshot(), before);
    }
}

#[test]
fn a_move_does_not_replace_a_file_that_appears_meanwhile() {
    let fixture = fixture();
    let (from, to) = (
        fixture.root.join("shared/tools.md"),
        fixture.root.join("kit.md"),
    );
    let plan = move_path(&fixture.workspace(), &from, &to, false).unwrap();
    let mut before = fixture.snapshot();
    let mut journal = journal_asking(&fixture, move |_| std::fs::write(&to, SAVED));
    let change = fixture.transaction(&plan).unwrap();
    let error = journal.make(&change).unwrap_err();
    assert!(error.message.contains("has appeared"), "{error}");
    before.insert("kit.md".to_owned(), Some(SAVED.into()));
    assert_eq!(fixture.snapshot(), before);
}

#[test]
fn after_a_kill_at_any_step_the_change_can_be_undone_or_finished() {
    holds(10, operation(), |operation, tally| {
        let fixture = fixture();
        if let Some(plan) = tally.plan(&fixture, &operation, 0) {
            make_after_each_kill(&fixture, &plan, || {});
        }
    });
}

/// Kills a plan at each of its writes in turn, and by turns undoes or finishes it. In the end it is made.
fn make_after_each_kill(fixture: &Fixture, plan: &Plan, while_half_made: impl Fn()) {
    let (before, earlier_changes) = (fixture.snapshot(), fixture.entries().files().len());
    fixture.apply(plan);
    let after = fixture.snapshot();
    fixture.undo().unwrap();
    for last in 1.. {
        if make_failing(fixture, plan, move |step| step >= last) {
            break;
        }
        while_half_made();
        if fixture.entries().files().len() > earlier_changes {
            if last % 2 == 0 {
                let mut entry = fixture.entries().latest().unwrap();
                let mut journal = fixture.journal();
                journal.go_to(&mut entry, Side::After).unwrap();
                assert_eq!(fixture.snapshot(), after);
            }
            fixture.undo().unwrap();
        }
        assert_eq!(fixture.snapshot(), before);
    }
}

#[test]
fn a_kill_in_a_runs_life_loses_nothing_and_shows_git_nothing() {
    let fixture = Fixture::new(
        "
//- .gitignore
/01-notes/input/
//- talk.txt
Forty guests.
//- 01-notes/CONTEXT.md
## Inputs
- `input/[party]/`
## Outputs
- `output/[party]-notes.md`
//- 01-notes/input/ames/call.md
//- 01-notes/output/ames-notes.md
//- 02-offer/CONTEXT.md",
    );
    let (workspace, files) = (fixture.workspace(), [fixture.root.join("talk.txt")]);
    let start = Start::new(&workspace, &fixture.root, "bell", &files, &[]).unwrap();
    make_after_each_kill(&fixture, &start.plan().unwrap(), || {});
    let before = fixture.snapshot();
    let call = crate::path::join(
        &fixture.root,
        "_closed-runs/ames/01-notes/input/ames/call.md",
    );
    for change in [close_run, reopen_run] {
        let plan = change(&fixture.workspace(), "ames").unwrap();
        make_after_each_kill(&fixture, &plan, || {
            assert!(!call.exists() || fixture.workspace().is_git_ignored(&call));
        });
    }
    assert_eq!(fixture.snapshot(), before);
}

#[test]
fn a_rename_and_its_reverse_restore_every_byte() {
    for (at, name) in ["research", "draft", "publish"].into_iter().enumerate() {
        let fixture = Fixture::new(PIPELINE);
        let before = fixture.snapshot();
        for name in ["other", name] {
            let workspace = fixture.workspace();
            fixture.apply(&rename_stage(&workspace, &workspace.stages()[at], name).unwrap());
        }
        assert_eq!(fixture.snapshot(), before);
    }
}
