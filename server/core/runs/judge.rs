//! Judging each stage in one run: by its records where it has them, and otherwise by file times, as make does.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::change::changed_since;
use super::facts::Facts;
use super::needs::Need;
use super::reads::Hasher;
use super::record::{self, Kind, Record};
use super::standing::{Blocker, Review, StageState, Standing};
use crate::index::modified;
use crate::workspace::Workspace;

/// A clone or a copy writes its files within moments of each other, in any order.
const TOLERANCE: Duration = Duration::from_secs(2);

/// Judges the stages of one workspace, and collects what it had to pass over.
pub(super) struct Judge<'a> {
    pub workspace: &'a Workspace,
    pub hasher: Hasher<'a>,
    pub holds_gates: bool,
    pub problems: BTreeSet<String>,
}

impl Judge<'_> {
    pub(super) fn run(
        &mut self,
        facts: &[Facts],
        for_all_runs: &[Option<Standing>],
        name: Option<&str>,
    ) -> Vec<Standing> {
        let mut stages = Vec::new();
        for (facts, shared) in facts.iter().zip(for_all_runs) {
            let written = if facts.is_per_run() {
                self.written(facts, name)
            } else {
                shared.clone()
            };
            stages.push(written.unwrap_or_else(|| self.unwritten(facts, name)));
        }
        self.pass_on_staleness(facts, &mut stages);
        for (facts, standing) in facts.iter().zip(&mut stages) {
            if standing.state == StageState::Stale {
                standing.blocker = self.unwritten(facts, name).blocker;
            }
        }
        self.apply_gates(facts, &mut stages);
        follow_blockers(&mut stages);
        stages
    }

    fn unwritten(&self, facts: &Facts, run: Option<&str>) -> Standing {
        let is_there = |need: &Need| need.files.serves(run);
        let has_stand_in = |need: &Need| {
            need.choice.is_some()
                && facts
                    .needs
                    .iter()
                    .any(|other| other.choice == need.choice && is_there(other))
        };
        let Some(absent) = facts
            .needs
            .iter()
            .find(|need| need.is_required && !is_there(need) && !has_stand_in(need))
        else {
            return Standing::default();
        };
        let reason = match (&absent.written, absent.producer) {
            (Some(written), _) => Some(format!("needs `{}`", facts.filled(written, run))),
            (None, producer) => producer.map(|at| {
                format!(
                    "needs the output of `{}`",
                    self.workspace.stages()[at].name()
                )
            }),
        };
        Standing {
            state: StageState::Waiting,
            reason,
            blocker: Some(
                absent
                    .producer
                    .map_or(Blocker::Material(None), Blocker::Run),
            ),
            ..Standing::default()
        }
    }

    /// `None` when it has written nothing for the run.
    pub(super) fn written(&mut self, facts: &Facts, run: Option<&str>) -> Option<Standing> {
        let outputs = Some(facts.outputs(run)).filter(|outputs| !outputs.is_empty())?;
        let own = facts.own_outputs(run);
        let records: Vec<Record> = own
            .iter()
            .filter_map(|output| self.stored(output, Kind::Record))
            .collect();
        let changed = if records.is_empty() {
            self.changed_by_time(facts, &own, run)
        } else {
            self.note_exposed_copies(&own);
            let workspace = self.workspace;
            let reads = facts.reads(&self.hasher, run);
            records.iter().find_map(|record| {
                changed_since(workspace, record, &facts.with_unseen(&reads, record))
            })
        };
        let lacking = facts.lacking(&outputs, run);
        let approvals: Vec<Option<Record>> = own
            .iter()
            .map(|output| self.stored(output, Kind::Approval))
            .collect();
        let is_approved = own.iter().zip(approvals).all(|(output, approval)| {
            approval.is_some_and(|approval| Some(approval.output) == self.hasher.file(output))
        });
        let review = if is_approved {
            Some(Review::Approved)
        } else if facts.is_gated && (lacking.is_empty() || self.holds_gates) {
            Some(Review::Due)
        } else {
            None
        };
        Some(Standing {
            state: if changed.is_some() {
                StageState::Stale
            } else {
                StageState::Complete
            },
            reason: changed.or_else(|| lacking.first().map(|name| format!("still lacks `{name}`"))),
            is_recorded: !records.is_empty(),
            blocker: None,
            outputs,
            lacking,
            review,
        })
    }

    fn stored(&mut self, output: &Path, kind: Kind) -> Option<Record> {
        let note = |fault: &_| {
            _ = self.problems.insert(format!(
                "The record `{}` {fault}, and was passed over.",
                self.workspace.show(&kind.file_of(output))
            ))
        };
        Record::of(self.workspace, output, kind)?
            .inspect_err(note)
            .ok()
    }

    fn note_exposed_copies(&mut self, outputs: &[PathBuf]) {
        for output in outputs {
            if record::is_exposed(self.workspace, output)
                && Kind::Copy.exists(self.workspace, output)
            {
                let name = self.workspace.show(output);
                self.problems.insert(format!("git ignores `{name}` and not its copy; mark its stage done again before you commit."));
            }
        }
    }

    fn changed_by_time(
        &self,
        facts: &Facts,
        outputs: &[PathBuf],
        run: Option<&str>,
    ) -> Option<String> {
        let newest: SystemTime = outputs.iter().filter_map(|file| modified(file)).max()?;
        let (changed, file) = facts
            .files_read(run)
            .into_iter()
            .filter_map(|(file, _)| Some((modified(file)?, file)))
            .max()?;
        let is_later = changed
            .duration_since(newest)
            .is_ok_and(|later| later > TOLERANCE);
        is_later.then(|| {
            format!(
                "`{}` changed after its newest output",
                self.workspace.show(file)
            )
        })
    }

    /// Without a record, a stage that reads from a stale one is taken for stale too.
    fn pass_on_staleness(&self, facts: &[Facts], stages: &mut [Standing]) {
        let mut stale: Vec<usize> = (0..stages.len())
            .filter(|&at| stages[at].state == StageState::Stale)
            .collect();
        while let Some(from) = stale.pop() {
            for (at, standing) in stages.iter_mut().enumerate() {
                if standing.state == StageState::Complete
                    && !standing.is_recorded
                    && facts[at]
                        .needs
                        .iter()
                        .any(|need| need.producer == Some(from))
                {
                    standing.state = StageState::Stale;
                    standing.reason = Some(format!(
                        "it reads from `{}`, which is stale",
                        facts[from].stage.name()
                    ));
                    stale.push(at);
                }
            }
        }
    }

    /// Once gates hold, a stage waits for the review of what it reads. Until then, a review is advice, and is over once a
    /// later stage has run.
    fn apply_gates(&self, facts: &[Facts], stages: &mut [Standing]) {
        for at in 0..stages.len() {
            for from in facts[at].needs.iter().filter_map(|need| need.producer) {
                match (stages[from].review, stages[at].state) {
                    (Some(Review::Due), StageState::Ready) if self.holds_gates => {
                        let reason = format!("needs `{}` to be approved", facts[from].stage.name());
                        stages[at] = Standing {
                            state: StageState::Waiting,
                            reason: Some(reason),
                            blocker: Some(Blocker::Approval(from)),
                            ..Standing::default()
                        };
                    }
                    (Some(Review::Due), StageState::Complete) if !self.holds_gates => {
                        stages[from].review = None
                    }
                    _ => {}
                }
            }
        }
    }
}

/// "Run the one before" is no advice if that one cannot run either.
fn follow_blockers(stages: &mut [Standing]) {
    for at in 0..stages.len() {
        let Some(Blocker::Run(before)) = stages[at].blocker else {
            continue;
        };
        match stages[before].blocker {
            Some(Blocker::Material(None)) => {
                stages[at].blocker = Some(Blocker::Material(Some(before)))
            }
            Some(earlier) if earlier != Blocker::Run(at) => stages[at].blocker = Some(earlier),
            _ => {}
        }
    }
}
