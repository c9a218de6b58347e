use std::collections::BTreeMap;
use std::path::PathBuf;

use proptest::prelude::*;

use super::tests::PIPELINE;
use super::*;
use crate::error::Result;
use crate::testing::{Fixture, seeded};
use crate::workspace::Workspace;

#[derive(Clone, Debug)]
enum Operation {
    Add(usize),
    Rename(usize),
    Move(usize, Option<usize>),
    Renumber,
    MoveFile(usize, usize),
}

fn operation() -> impl Strategy<Value = Operation> {
    let pick = || 0..60usize;
    prop_oneof![
        pick().prop_map(Operation::Add),
        pick().prop_map(Operation::Rename),
        (pick(), prop::option::of(pick())).prop_map(|(stage, after)| Operation::Move(stage, after)),
        Just(Operation::Renumber),
        (pick(), pick()).prop_map(|(file, to)| Operation::MoveFile(file, to)),
    ]
}

fn plan(workspace: &Workspace, operation: &Operation, step: usize) -> Result<Plan> {
    let stage = |pick: usize| &workspace.stages()[pick % workspace.stages().len()];
    let name = format!("name{}", char::from(b'a' + step as u8));
    match *operation {
        Operation::Add(after) => add_stage(workspace, &name, Place::After(stage(after)), false),
        Operation::Rename(which) => rename_stage(workspace, stage(which), &name),
        Operation::Move(which, after) => {
            move_stage(workspace, stage(which), after.map(stage), true)
        }
        Operation::Renumber => renumber(workspace),
        Operation::MoveFile(which, to) => {
            let files: Vec<_> = workspace
                .written_files()
                .filter(|file| workspace.layer(file) == crate::workspace::Layer::Reference)
                .collect();
            let folders = [
                workspace.root().to_owned(),
                workspace.root().join("new/deep er"),
                stage(to).folder.join("references"),
            ];
            move_path(
                workspace,
                files[which % files.len()],
                &folders[to % 3].join(format!("{name}.md")),
                true,
            )
        }
    }
}

/// Where each file's references lead. A pattern is taken by the file that it is meant for.
fn targets(workspace: &Workspace) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let of = |file: &PathBuf| {
        let source = workspace.source(file).unwrap();
        let links = source
            .links()
            .filter(|link| link.to.is_sound() && link.reference.path != "output/");
        let target = |link: crate::workspace::Link| {
            workspace.outputs.promise_for(&link.to.path).map_or_else(
                || link.to.path.clone(),
                |promise| promise.place().to_owned(),
            )
        };
        (file.clone(), links.map(target).collect())
    };
    workspace.written_files().map(of).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_reference_leads_where_it_did_and_no_output_changes(operations in prop::collection::vec(operation(), 1..7)) {
        let fixture = Fixture::new(PIPELINE);
        let mut output = fixture.root.join("stages/01-research/output/notes.md");
        let written = std::fs::read(&output).unwrap();
        for (step, operation) in operations.iter().enumerate() {
            let before = targets(&fixture.workspace());
            let Ok(plan) = plan(&fixture.workspace(), operation, step) else { continue };
            fixture.apply(&plan);
            let mut after = targets(&fixture.workspace());
            for (file, targets) in before {
                let now = after.get_mut(&plan.moved(&file)).unwrap();
                for target in targets {
                    let found = now.iter().position(|other| *other == plan.moved(&target));
                    prop_assert!(found.is_some(), "{file:?} lost {target:?}:\n{}", plan.diff(&fixture.root));
                    now.remove(found.unwrap());
                }
            }
            output = plan.moved(&output);
            prop_assert_eq!(&std::fs::read(&output).unwrap(), &written);
            prop_assert!(!fixture.alarms().iter().any(|alarm| alarm.starts_with("broken-path")), "{:?}", fixture.alarms());
        }
    }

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
