//! What an output is compared with. Gathering it is the slow part, so an editor keeps it while the output is typed in.

use std::cell::LazyCell;
use std::sync::Arc;

use super::audit::Audit;
use super::borrowings::{self, Borrowings};
use super::flag::Flag;
use super::other_run;
use super::search::search;
use super::{neighbours, placeholder, unsourced};
use crate::index::Index;
use crate::model::Document;
use crate::trace::{self, Claim, ClaimKind, Holdings, Tracer};

pub struct Evidence {
    index: Arc<Index>,
    holdings: Arc<Holdings>,
    unread: Option<String>,
    is_for_a_client: bool,
    borrowings: Borrowings,
    audit: Audit,
}

impl Evidence {
    pub fn gather(tracer: &Tracer) -> Option<Self> {
        Self::for_one_stage(&[tracer], usize::MAX).pop()
    }

    /// For some outputs of one stage, from one search of at most `most_files` of the runs' files.
    pub(super) fn for_one_stage(tracers: &[&Tracer], most_files: usize) -> Vec<Self> {
        let Some(first) = tracers.first() else {
            return Vec::new();
        };
        let runs = neighbours::runs(first, tracers, most_files);
        let wanted = tracers.iter().map(|tracer| {
            if runs.is_empty() {
                Vec::new()
            } else {
                borrowings::wanted(tracer)
            }
        });
        let wanted: Vec<Vec<u64>> = wanted.collect();
        let found = search(
            &first.workspace.index,
            &runs,
            wanted.iter().flatten().copied(),
        );
        let ground = LazyCell::new(|| neighbours::common_ground(first, &runs));
        let of = |(tracer, wanted): (&&Tracer, &Vec<u64>)| {
            let mut evidence = Self {
                index: tracer.workspace.index.clone(),
                holdings: tracer.holdings().clone(),
                unread: tracer.unread(),
                is_for_a_client: tracer.workspace.are_runs_of_people(),
                audit: Audit::of(tracer),
                borrowings: Borrowings::of(tracer, &runs, &found, wanted),
            };
            if !other_run::loans(&tracer.output, tracer.claims(), &evidence.borrowings).is_empty() {
                evidence
                    .borrowings
                    .leave_out_common_ground(&evidence.index, &ground);
            }
            evidence
        };
        tracers.iter().zip(&wanted).map(of).collect()
    }

    /// Those of any text of the output. What has been typed since it was gathered is not known to be another run's.
    pub fn flags(&self, output: &Document) -> Vec<Flag> {
        self.flags_with(output, &trace::claims(output, &self.holdings))
    }

    pub(super) fn flags_with(&self, output: &Document, claims: &[Claim]) -> Vec<Flag> {
        // Until every source has been read, nothing is known to be in none.
        let (claims, loans) = match self.holdings.is_waiting {
            true => (&[][..], Vec::new()),
            false => (claims, other_run::loans(output, claims, &self.borrowings)),
        };
        let mut flags =
            unsourced::flags(output, claims, self.unread.as_deref(), self.is_for_a_client);
        flags.retain(|flag| !loans.iter().any(|loan| loan.replaces(flag)));
        flags.extend(loans.iter().map(|loan| loan.flag(output, &self.index)));
        flags.extend(placeholder::flags(output, self.is_for_a_client));
        let figures = claims
            .iter()
            .filter(|claim| claim.kind == ClaimKind::Figure && claim.lack().is_some());
        flags.extend(
            self.audit
                .flags(output, &Vec::from_iter(figures.map(|claim| claim.span))),
        );
        flags.sort_by_key(|flag| (flag.span, flag.kind));
        flags
    }
}
