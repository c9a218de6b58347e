//! What a person should look at in an output before they approve it.

mod audit;
mod borrowings;
mod changes;
mod checklist;
mod evidence;
mod flag;
mod neighbours;
mod other_run;
mod outcome;
mod phrases;
mod placeholder;
mod search;
mod unsourced;

pub use audit::audit_texts;
pub use changes::{Original, WordChange};
pub use checklist::Checklist;
pub use evidence::Evidence;
pub use flag::{Flag, FlagKind, Place};
pub use outcome::{JudgedRow, Outcome, RowResult};

use itertools::Itertools;

use crate::trace::Tracer;

/// The flags of one output, in the order of its text, from a look at no more than so many of the other runs' files.
pub fn flags_within(tracer: &Tracer, most_files: usize) -> Vec<Flag> {
    let evidence = Evidence::for_one_stage(&[tracer], most_files);
    let flags = |evidence: &Evidence| evidence.flags_with(&tracer.output, tracer.claims());
    evidence.iter().flat_map(flags).collect()
}

/// Those of each of many outputs. The runs' files are searched once for each stage, and not for each output.
fn flags_of_all(tracers: &[&Tracer]) -> Vec<Vec<Flag>> {
    let mut flags = vec![Vec::new(); tracers.len()];
    let group_of = |at: &usize| {
        (
            &tracers[*at].stage.folder,
            tracers[*at].workspace.run.is_some(),
        )
    };
    for places in (0..tracers.len()).into_group_map_by(group_of).into_values() {
        let group = places.iter().map(|at| tracers[*at]).collect_vec();
        for (at, evidence) in places
            .iter()
            .zip(Evidence::for_one_stage(&group, usize::MAX))
        {
            flags[*at] = evidence.flags_with(&tracers[*at].output, tracers[*at].claims());
        }
    }
    flags
}
