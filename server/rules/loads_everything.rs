//! Stages that all load nearly all of Layer 3.

use std::collections::BTreeMap;

use super::{Report, Rule};
use crate::config::Level;
use crate::context::Load;
use crate::workspace::{Layer, Workspace};

pub static RULE: Rule = Rule {
    name: "loads-everything",
    level: Level::Off,
    checks: "Every stage loads nine tenths or more of Layer 3, in a workspace with at least two stages and three \
        references.",
    why: "Then the stages save nothing over one long prompt.",
    wrong: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `../../shared/`
//- stages/02-layout/CONTEXT.md
## Inputs
- `../../shared/`
//- shared/voice.md
Be plain.
//- shared/colours.md
Use blue.
//- shared/fonts.md
Use a serif.",
    right: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `../../shared/voice.md`",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    let loads: Vec<Load> = workspace
        .stages()
        .iter()
        .map(|stage| Load::of_stage(workspace, stage))
        .collect();
    let references = |load: &Load| {
        load.items
            .iter()
            .filter(|item| item.layer == Layer::Reference)
            .map(|item| (item.document.clone(), item.bytes()))
            .collect::<Vec<_>>()
    };
    let own = workspace
        .written_files()
        .filter(|file| super::is_reference(workspace, file))
        .filter_map(|file| workspace.files.document(file));
    let all = own.chain(
        loads
            .iter()
            .flat_map(references)
            .map(|(document, _)| document),
    );
    let sizes: BTreeMap<_, _> = all
        .map(|document| (document.path.clone(), document.text.len()))
        .collect();
    let whole: usize = sizes.values().sum();
    let loads_most = |load: &Load| {
        10 * references(load)
            .iter()
            .map(|(_, bytes)| bytes)
            .sum::<usize>()
            >= 9 * whole
    };
    if let Some(first) = workspace.sources().first().filter(|_| {
        loads.len() >= 2 && sizes.len() >= 3 && whole > 0 && loads.iter().all(loads_most)
    }) {
        report.at_headline(
            &first.document,
            "every stage loads nearly all of Layer 3; give each only the files and sections that it needs".to_owned(),
        );
    }
}
