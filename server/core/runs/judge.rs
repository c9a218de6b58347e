//! Judging each stage in one run: by its records where it has them, and otherwise by file times, as make does.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::approval::Approved;
use super::change::Difference;
use super::copies;
use super::facts::Facts;
use super::ledger::Ledger;
use super::reads::Reader;
use super::record::Signature;
use super::standing::{Blocker, Review, StageState, Standing};
use super::store::Records;
use super::version1::Kind;
use crate::workspace::Workspace;

/// A clone or a copy writes its files within moments of each other, in any order.
pub const TOLERANCE: Duration = Duration::from_secs(2);

/// Judges the stages of one workspace, and collects what it had to pass over.
pub(super) struct Judge<'a> {
    workspace: &'a Workspace,
    /// One for each stage.
    facts: &'a [Facts<'a>],
    reader: Reader<'a>,
    records: Records<'a>,
    holds_gates: bool,
    may_quote: &'a dyn Fn(&Path) -> bool,
    /// By its place, what each stage has written that works for all runs at once. That is judged only once.
    for_all_runs: BTreeMap<usize, Option<Standing>>,
    problems: BTreeSet<String>,
}

impl<'a> Judge<'a> {
    pub fn new(
        workspace: &'a Workspace,
        facts: &'a [Facts<'a>],
        may_quote: &'a dyn Fn(&Path) -> bool,
    ) -> Self {
        let records = Records::new(workspace);
        let mut judge = Self {
            workspace,
            facts,
            reader: Reader::new(workspace),
            holds_gates: records.has_approval(),
            records,
            may_quote,
            for_all_runs: BTreeMap::new(),
            problems: BTreeSet::new(),
        };
        for (at, facts) in facts.iter().enumerate() {
            judge.problems.extend(facts.notes_on_files_passed_over());
            judge.problems.extend(facts.note_on_strays());
            if !facts.is_per_run() {
                let written = judge.written(facts, None);
                judge.for_all_runs.insert(at, written);
            }
        }
        judge
    }

    /// The records, approvals and outputs that it has passed over, each as a sentence.
    pub fn into_problems(mut self) -> Vec<String> {
        for (file, fault) in self.records.faults() {
            let name = self.workspace.show(&file);
            self.problems
                .insert(format!("The record `{name}` {fault}, so it was skipped."));
        }
        self.problems.into_iter().collect()
    }

    pub fn run(&mut self, name: Option<&str>) -> Vec<Standing> {
        let (facts, mut stages) = (self.facts, Vec::new());
        for (at, facts) in facts.iter().enumerate() {
            let shared = self.for_all_runs.get(&at).cloned();
            let written = shared.unwrap_or_else(|| self.written(facts, name));
            stages.push(written.unwrap_or_else(|| self.unwritten(facts, name)));
        }
        self.pass_on_staleness(&mut stages);
        for (facts, standing) in facts.iter().zip(&mut stages) {
            if standing.state == StageState::Stale {
                standing.blocker = self.unwritten(facts, name).blocker;
            }
        }
        self.apply_gates(&mut stages, name);
        follow_blockers(&mut stages);
        stages
    }

    fn unwritten(&self, facts: &Facts, run: Option<&str>) -> Standing {
        let Some(absent) = facts.absent(run).next() else {
            return Standing::default();
        };
        let reason = facts
            .absent_inputs(run)
            .next()
            .map(|input| format!("needs {input}"));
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
    fn written(&mut self, facts: &Facts, run: Option<&str>) -> Option<Standing> {
        let outputs = Some(facts.outputs(run)).filter(|outputs| !outputs.is_empty())?;
        let (workspace, own) = (self.workspace, facts.own_outputs(run));
        self.note_exposed_copies(&own);
        let ledger = &self.reader.ledger;
        let inputs = LazyCell::new(|| self.reader.inputs(facts, run));
        let entries = self.records.entries(&own, ledger, || &inputs);
        let mut recorded = Vec::from_iter(entries.iter().filter_map(|entry| entry.made.as_ref()));
        recorded.dedup_by(|a, b| a.reads == b.reads);
        let mut has_lost_an_input = false;
        let changed = if recorded.is_empty() {
            self.changed_by_time(facts, &own, run)
        } else {
            recorded.iter().find_map(|made| {
                let difference = Difference::of(workspace, ledger, &made.reads, &inputs);
                // A clone never had the input, and has no copy of the output either.
                has_lost_an_input |= difference.unseen().next().is_some()
                    && copies::text(workspace, made.hash).is_some();
                difference.describe_quoting(self.may_quote)
            })
        };
        let lacking = facts.lacking(&outputs, run);
        let is_to_review = facts.is_gated && (lacking.is_empty() || self.holds_gates);
        let due = is_to_review.then_some(Review::Due);
        let approved = Approved::of(&self.records, &own, &entries, &lacking);
        let (review, signature, lapse) = match approved {
            Approved::AsItStands(signature) => (Some(Review::Approved), signature, None),
            Approved::Never => (due, Signature::default(), None),
            Approved::Lapsed(why) => (due, Signature::default(), Some(why)),
        };
        let mut standing = Standing {
            state: if changed.is_some() {
                StageState::Stale
            } else {
                StageState::Complete
            },
            reason: changed.or_else(|| lacking.first().map(|name| format!("still lacks `{name}`"))),
            is_recorded: !recorded.is_empty(),
            outputs,
            lacking,
            review,
            signature,
            ..Standing::default()
        };
        if has_lost_an_input && standing.state == StageState::Complete {
            standing.add_reason("an input that git ignores is gone");
        }
        if let Some(why) = lapse {
            standing.add_reason(&format!("its approval has lapsed because {why}"));
        }
        Some(standing)
    }

    /// A rule such as `output/*.md` ignores an output, and not the copy that version 1 kept beside it.
    fn note_exposed_copies(&mut self, outputs: &[PathBuf]) {
        let workspace = self.workspace;
        for output in outputs {
            if Kind::Copy.exists(workspace, output)
                && workspace.is_git_ignored(output)
                && !workspace.is_git_ignored(&Kind::Copy.file_of(output))
            {
                let name = workspace.show(output);
                self.problems.insert(format!(
                    "git ignores `{name}`, but not icm-lsp's copy of it; mark its stage done \
                    again before you commit."
                ));
            }
        }
    }

    fn changed_by_time(
        &self,
        facts: &Facts,
        outputs: &[PathBuf],
        run: Option<&str>,
    ) -> Option<String> {
        let modified = |file: &PathBuf| self.workspace.files.modified(file);
        let newest: SystemTime = outputs.iter().filter_map(modified).max()?;
        let (changed, file) = facts
            .files_timed(run)
            .into_iter()
            .filter_map(|file| Some((modified(&file)?, file)))
            .max()?;
        let is_later = changed
            .duration_since(newest)
            .is_ok_and(|later| later > TOLERANCE);
        is_later.then(|| {
            format!(
                "`{}` changed after its newest output",
                self.workspace.show(&file)
            )
        })
    }

    /// A stage that rests on a stale one, however far back, says so. Without a record, it is taken for stale too.
    fn pass_on_staleness(&self, stages: &mut [Standing]) {
        let facts = self.facts;
        let mut is_told = Vec::from_iter(
            stages
                .iter()
                .map(|standing| matches!(standing.state, StageState::Stale | StageState::Waiting)),
        );
        // Each is a stage, with the stale one that it is or rests on.
        let mut passing: Vec<(usize, usize)> = (0..stages.len())
            .filter(|&at| stages[at].state == StageState::Stale)
            .map(|at| (at, at))
            .collect();
        while let Some((from, stale)) = passing.pop() {
            for (at, standing) in stages.iter_mut().enumerate() {
                if is_told[at] || facts[at].producers().all(|producer| producer != from) {
                    continue;
                }
                is_told[at] = true;
                let verb = if from == stale {
                    "reads from"
                } else {
                    "depends on"
                };
                let name = facts[stale].stage.name();
                standing.add_reason(&format!("it {verb} `{name}`, which is stale"));
                if standing.state == StageState::Complete && !standing.is_recorded && from == stale
                {
                    standing.state = StageState::Stale;
                    passing.push((at, at));
                } else {
                    passing.push((at, stale));
                }
            }
        }
    }

    /// Until the first approval, a review is advice, and is over once a later stage has run. From then on, a stage
    /// waits for the review of what it reads, unless that was over by then.
    fn apply_gates(&self, stages: &mut [Standing], run: Option<&str>) {
        let facts = self.facts;
        let handoffs = facts
            .iter()
            .enumerate()
            .flat_map(|(at, facts)| facts.producers().map(move |from| (from, at)));
        let mut skipped = BTreeSet::new();
        for (from, at) in handoffs.clone() {
            if stages[from].review != Some(Review::Due) {
                continue;
            }
            let (workspace, ledger) = (self.workspace, &self.reader.ledger);
            let own_run = run.filter(|_| facts[from].is_per_run());
            let mark = || Ledger::mark_of(workspace, run, &facts[from].own_outputs(own_run));
            if ledger.was_skipped(mark) {
                if !stages[at].outputs.is_empty() && skipped.insert((from, at)) {
                    let name = facts[from].stage.name();
                    stages[at].add_reason(&format!("it was written before `{name}` was approved"));
                }
                continue;
            }
            let is_over = if self.holds_gates {
                ledger.was_passed(mark)
            } else {
                stages[at].state == StageState::Complete
            };
            if is_over {
                stages[from].review = None;
                stages[from].is_passed = true;
            }
        }
        for (from, at) in handoffs.filter(|_| self.holds_gates) {
            if stages[from].review == Some(Review::Due) && stages[at].state == StageState::Ready {
                stages[at] = Standing {
                    state: StageState::Waiting,
                    reason: Some(format!(
                        "needs `{}` to be approved",
                        facts[from].stage.name()
                    )),
                    blocker: Some(Blocker::Approval(from)),
                    ..Standing::default()
                };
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
