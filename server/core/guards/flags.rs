//! Telling the agent what a review would flag in its own words, before a person sees them.

use std::path::Path;

use super::verdict::Concern;
use super::watch::Watch;
use crate::history::lines_dropped;
use crate::review::{self, Flag, FlagKind};
use crate::trace::Tracer;

/// The most flags that are told after one write. The rest follow after the next.
const TOLD: usize = 12;
/// An output with more minor flags than this is of a sort that is full of numbers, and none of them is told.
const FEW_MINOR: usize = 5;

impl Watch<'_> {
    pub(super) fn tell_of_flags(&mut self, file: &Path) {
        let Ok(tracer) = Tracer::new(&self.workspace, file) else {
            return;
        };
        let (output, name) = (&tracer.output, self.workspace.show(file));
        let mut flags = review::flags_within(&tracer, crate::limits::OTHER_RUNS_FILES_IN_A_HOOK);
        let is_of_whole =
            |flag: &Flag| flag.kind == FlagKind::Audit && flag.span == output.headline();
        // A row that counts words fails with another number after each edit, and is still the same row.
        let fact_of = |watch: &Self, flag: &Flag| {
            let words = if is_of_whole(flag) {
                ""
            } else {
                &output.text[flag.span]
            };
            let row = flag.about.as_ref().filter(|_| flag.kind == FlagKind::Audit);
            let row = row.map(|row| row.line.to_string()).unwrap_or_default();
            watch.in_conversation(&["flagged", &name, flag.kind.name(), words, &row])
        };
        let tells_minor = flags.iter().filter(|flag| flag.is_minor).count() <= FEW_MINOR;
        flags.sort_by_key(|flag| flag.is_minor);
        flags.retain(|flag| {
            (tells_minor || !flag.is_minor) && !self.memory.knows(fact_of(self, flag))
        });
        if flags.is_empty() {
            return;
        }
        // A price that the person has put in has no source either, and is not the agent's to correct.
        let of_others = lines_dropped(&self.workspace, file, "");
        let mut told = Vec::new();
        for flag in flags {
            let line = output.text[output.lines().around(flag.span.start)].trim();
            let is_its_own = is_of_whole(&flag) || !of_others.iter().any(|other| other == line);
            if is_its_own && told.len() < TOLD && self.memory.learn(fact_of(self, &flag)) {
                told.push(flag);
            }
        }
        if !told.is_empty() {
            self.verdict
                .concerns
                .push(Concern::Flagged(output.clone(), told));
        }
    }
}
