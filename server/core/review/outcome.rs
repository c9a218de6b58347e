//! A stage's outputs in one run, held against their inputs and the Audit.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use itertools::Itertools;

use super::audit;
use super::checklist::Checklist;
use super::flag::{Flag, FlagKind};
use crate::context::is_binary;
use crate::model::Document;
use crate::path;
use crate::reading::checks::CheckRow;
use crate::runs::Facts;
use crate::trace::Tracer;
use crate::workspace::{Source, Stage, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum RowResult {
    Passes,
    Fails,
    /// For a person to judge.
    Yours,
}

pub struct JudgedRow {
    pub row: CheckRow,
    pub result: RowResult,
    /// Why it fails, or why it could not be run.
    pub found: Vec<String>,
}

#[derive(Default)]
pub struct Outcome {
    pub checklist: Option<Checklist>,
    /// One for each output that is text.
    pub tracers: Vec<Tracer>,
    /// Each with its output, or with the contract where a row cannot pass whatever the outputs say.
    pub flags: Vec<(Arc<Document>, Flag)>,
    pub audit: Vec<JudgedRow>,
    /// The outputs and inputs that could not be searched, each with the reason.
    pub unsearched: Vec<String>,
    /// The outputs that should be text, and have no tracer.
    unreadable: Vec<PathBuf>,
}

impl Outcome {
    /// The workspace has the run chosen. `outputs` are some or all of the stage's in that run.
    pub fn of(workspace: &Workspace, stage: &Stage, outputs: &[PathBuf]) -> Self {
        Self::of_all(&[(workspace.clone(), stage, outputs)])
            .pop()
            .unwrap_or_default()
    }

    /// The same for many, with one search of the runs' files for each stage.
    pub fn of_all(reviews: &[(Workspace, &Stage, &[PathBuf])]) -> Vec<Self> {
        let opened = reviews
            .iter()
            .map(|(workspace, _, outputs)| Self::open(workspace, outputs));
        let mut outcomes = opened.collect_vec();
        let tracers = outcomes.iter().flat_map(|outcome| &outcome.tracers);
        let mut flags = super::flags_of_all(&tracers.collect_vec()).into_iter();
        for (outcome, (workspace, stage, outputs)) in outcomes.iter_mut().zip(reviews) {
            for (tracer, own) in outcome.tracers.iter().zip(&mut flags) {
                let own = own.into_iter().map(|flag| (tracer.output.clone(), flag));
                outcome.flags.extend(own);
            }
            outcome.judge_all(workspace, stage, outputs);
        }
        outcomes
    }

    fn open(workspace: &Workspace, outputs: &[PathBuf]) -> Self {
        let mut outcome = Self::default();
        let (binary, texts): (Vec<_>, Vec<_>) =
            outputs.iter().partition(|file| is_binary(path::name(file)));
        for file in texts {
            match Tracer::new(workspace, file) {
                Ok(tracer) => outcome.tracers.push(tracer),
                Err(error) => {
                    outcome.unreadable.push(file.clone());
                    outcome.unsearched.push(error.message);
                }
            }
        }
        for file in binary
            .iter()
            .filter(|file| path::is_convertible(path::name(file)))
        {
            let name = workspace.show(file);
            outcome.unsearched.push(format!(
                "{name} (only an output of plain text is checked; read this one yourself)"
            ));
        }
        let inputs = outcome.tracers.iter().flat_map(Tracer::left_out);
        outcome.unsearched.extend(inputs.unique());
        outcome
    }

    fn judge_all(&mut self, workspace: &Workspace, stage: &Stage, outputs: &[PathBuf]) {
        let Some(checklist) = Checklist::of(workspace, stage) else {
            return;
        };
        // In a crowd, a tracer's view has few runs to sort out.
        let mut views = self.tracers.iter().map(|tracer| &tracer.workspace);
        let view = views.find(|view| view.run == workspace.run);
        let facts = Facts::of(view.unwrap_or(workspace), stage);
        let all = facts.outputs(workspace.run.as_deref().filter(|_| facts.is_per_run()));
        for row in &checklist.audit {
            self.judge(workspace, &checklist.contract, row, outputs, &all);
        }
        self.checklist = Some(checklist);
    }

    /// `all` is what the stage has written in the run.
    fn judge(
        &mut self,
        workspace: &Workspace,
        contract: &Source,
        row: &CheckRow,
        asked_for: &[PathBuf],
        all: &[PathBuf],
    ) {
        let (mut result, mut found) = (RowResult::Yours, Vec::new());
        if let Some(check) = &row.check {
            let holds_for = |file: &PathBuf| audit::holds_for(workspace, contract, check, file);
            if let Some(fault) = audit::fault(workspace, contract, row, all) {
                self.flags.push((contract.document.clone(), fault));
            } else if asked_for.len() < all.len() && !asked_for.iter().any(holds_for) {
                // It belongs to the review of another output.
                return;
            }
            found = self.found_by(contract.line_number(row.span.start));
            let has_run = self
                .tracers
                .iter()
                .any(|tracer| holds_for(&tracer.output.path));
            if !found.is_empty() {
                result = RowResult::Fails;
            } else if has_run && !self.unreadable.iter().any(holds_for) {
                result = RowResult::Passes;
            } else {
                found.push("one of the outputs that it checks is not text".to_owned());
            }
        }
        self.audit.push(JudgedRow {
            row: row.clone(),
            result,
            found,
        });
    }

    /// What the row on a line of the contract has flagged.
    fn found_by(&self, line: usize) -> Vec<String> {
        let mut found = Vec::new();
        for (document, flag) in &self.flags {
            if flag.kind == FlagKind::Audit
                && flag.about.as_ref().is_some_and(|row| row.line == line)
            {
                found.push(match self.tracers.len() {
                    0 | 1 => flag.text.clone(),
                    _ => format!("{} ({})", flag.text, path::name(&document.path)),
                });
            }
        }
        found.dedup();
        found
    }
}
