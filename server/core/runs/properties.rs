//! Any change to what `context` gives a recorded stage makes it stale, the map's and router's own text aside.

use std::cell::Cell;
use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::{StageState, Status};
use crate::context::Bundle;
use crate::edit;
use crate::testing::{Fixture, seeded};
use crate::workspace::Unit;

const PIPELINE: &str = r#"
//- CLAUDE.md
# Map
@imported.md

Always read `ordered.md` first.
//- CONTEXT.md
# Router
Always read `routed.md` first.
//- stages/01-a/CONTEXT.md
## Outputs
- `output/[client]-notes.md`
//- stages/02-b/CONTEXT.md
## Inputs
| File | Section |
|---|---|
| `../01-a/output/[client]-notes.md` | Full file |
| `../../whole.md` | Full file |
| `../../cited.md` | "North" |
| `../../clients.md` | "[client]" |
| `../../rates.txt` | Full file |
| `references/` | Full file |
## Outputs
- `output/[client]-offer.md`
//- stages/02-b/output/north-offer.md
An offer."#;

/// The last two are in nothing that the stage is given.
const FILES: [&str; 13] = [
    "stages/02-b/CONTEXT.md",
    "imported.md",
    "ordered.md",
    "routed.md",
    "whole.md",
    "cited.md",
    "clients.md",
    "rates.txt",
    "stages/02-b/references/a.md",
    "stages/02-b/references/b.md",
    "stages/01-a/output/north-notes.md",
    "stages/01-a/output/south-notes.md",
    "unread.md",
];

/// So few that texts often repeat, which a comparison of sets would miss.
const SECTIONS: [&str; 7] = [
    "## North\n",
    "## South\n",
    "### Price\n800\n",
    "### Price\n1200\n",
    "## Price\n800\n",
    "### Terms\nCash.\n",
    "Cash.\n",
];

#[derive(Clone, Debug)]
enum Change {
    Swap(Index, Index),
    Move(Index, Index),
    Repeat(Index, Index),
    Remove(Index),
    Add(Index, &'static str),
    MoveToFile(Index, Index),
    SwapWithFile(Index),
}

fn changes() -> impl Strategy<Value = Change> {
    let index = any::<Index>;
    prop_oneof![
        (index(), index()).prop_map(|(a, b)| Change::Swap(a, b)),
        (index(), index()).prop_map(|(a, b)| Change::Move(a, b)),
        (index(), index()).prop_map(|(a, b)| Change::Repeat(a, b)),
        index().prop_map(Change::Remove),
        (index(), prop::sample::select(&SECTIONS[..])).prop_map(|(at, text)| Change::Add(at, text)),
        (index(), index()).prop_map(|(a, b)| Change::MoveToFile(a, b)),
        index().prop_map(Change::SwapWithFile),
    ]
}

fn make(change: &Change, texts: &mut [Vec<&'static str>], file: usize) {
    let (count, text) = (texts.len(), &mut texts[file]);
    let length = text.len();
    match *change {
        Change::Swap(a, b) => text.swap(a.index(length), b.index(length)),
        Change::Move(from, to) => {
            let section = text.remove(from.index(length));
            text.insert(to.index(length), section);
        }
        Change::Repeat(from, to) => text.insert(to.index(length + 1), text[from.index(length)]),
        Change::Remove(at) => _ = text.remove(at.index(length)),
        Change::Add(at, section) => text.insert(at.index(length + 1), section),
        Change::MoveToFile(from, other) => {
            let section = text.remove(from.index(length));
            texts[other.index(count)].push(section);
        }
        Change::SwapWithFile(other) => texts.swap(file, other.index(count)),
    }
}

#[test]
fn a_recorded_stage_is_stale_exactly_when_its_context_has_changed() {
    let text = prop::collection::vec(prop::sample::select(&SECTIONS[..]), 2..6);
    let cases = (
        prop::collection::vec(text, FILES.len()),
        0..FILES.len(),
        changes(),
    );
    let stale = Cell::new(0);
    let check = |(mut texts, file, change): (Vec<Vec<&'static str>>, usize, Change)| {
        let fixture = Fixture::new(PIPELINE);
        let contract = fixture.read(FILES[0]) + "\n";
        let write = |texts: &[Vec<&str>], line_end: &str| {
            for (name, sections) in FILES.iter().zip(texts) {
                let start = if *name == FILES[0] { &contract } else { "" };
                let (file, text) = (
                    fixture.root.join(name),
                    format!("{start}{}", sections.concat()),
                );
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, text.replace('\n', line_end)).unwrap();
            }
        };
        let workspace = || fixture.workspace().in_run(Some("north")).unwrap();
        let stage = fixture.workspace().stages()[1].clone();
        let context = || Bundle::of_unit(&workspace(), &Unit::Stage(stage.clone())).text;

        write(&texts, "\n");
        let before = context();
        let is_given = |name: &&str| before.contains(&format!("===== {name} "));
        prop_assert!(FILES[1..4].iter().all(is_given));
        fixture.apply(&edit::mark_done(&workspace(), &stage, Some("north"), false).unwrap());
        make(&change, &mut texts, file);
        write(&texts, "\n");
        let has_changed = context() != before;

        write(&texts, "\r\n");
        for name in ["CLAUDE.md", "CONTEXT.md"] {
            fs::write(
                fixture.root.join(name),
                fixture.read(name) + "\n\nBe brief.\n",
            )
            .unwrap();
        }
        let standing = &Status::of(&workspace()).stages[1];
        prop_assert_eq!(
            standing.state == StageState::Stale,
            has_changed,
            "{:?}",
            standing.reason
        );
        stale.set(stale.get() + usize::from(has_changed));
        Ok(())
    };
    TestRunner::new(seeded(150)).run(&cases, check).unwrap();
    assert!(
        (60..140).contains(&stale.get()),
        "{} were stale",
        stale.get()
    );
}
