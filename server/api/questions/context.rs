//! Exactly what text does a stage, a room or a task tell an agent to load?

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Question;
use crate::{Located, Selection, Snapshot};
use icm_core::context::Bundle;
use icm_core::error::Result;
use icm_core::runs;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Context {
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContextReport {
    pub text: String,
    #[serde(skip)]
    pub(crate) headings: Vec<usize>,
    /// What the contract names and the text lacks, each with the reason
    pub left_out: Vec<String>,
    /// What is read only when the work calls for it, each with the reason
    pub on_demand: Vec<String>,
    /// What to know of some parts of the text
    pub notes: Vec<String>,
    /// The run that the text is of
    pub run: Option<String>,
    /// Why that run was taken, if there was a choice and none was named
    pub why_this_run: Option<String>,
    /// The runs to choose from, if none was named and the text lacks a run's files for that
    pub runs: Vec<String>,
    /// Why the stage should not run yet
    pub warning: Option<String>,
}

impl ContextReport {
    /// Chooses the run too, if none was named.
    pub(crate) fn of(Located { workspace, unit }: &mut Located) -> Self {
        let mut why_this_run = None;
        if workspace.run.is_none() {
            why_this_run = runs::choose_for(workspace, unit);
        }
        let bundle = Bundle::of_unit(workspace, unit);
        Self {
            text: bundle.text,
            headings: bundle.headings,
            left_out: bundle.left_out,
            on_demand: bundle.on_demand,
            notes: bundle.notes,
            warning: runs::shut_gate(workspace, unit),
            run: workspace.run.clone(),
            why_this_run,
            runs: bundle.runs,
        }
    }
}

impl Question for Context {
    type Answer = ContextReport;

    fn answer(&self, snapshot: &Snapshot) -> Result<ContextReport> {
        Ok(ContextReport::of(&mut snapshot.locate(&self.selection)?))
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        Ok(self.answer(snapshot)?.text)
    }
}
