//! Noting that a stage is done, or that a person has approved it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::InProject;
use crate::{Located, Selection, Snapshot, Target};
use icm_core::edit;
use icm_core::error::Result;
use icm_core::history::{Cause, History};
use icm_core::runs::{Facts, anchored};

fn locate(snapshot: &Snapshot, stage: &Target, run: &Option<String>) -> Result<Located> {
    snapshot.locate(&Selection {
        target: stage.clone(),
        run: run.clone(),
        ..Selection::default()
    })
}

fn keep_outputs(located: &Located, cause: Cause) -> Result<()> {
    let workspace = anchored(&located.workspace.in_run(None)?);
    let (facts, history) = (
        Facts::of(&workspace, located.stage()?),
        History::of(&workspace),
    );
    let run = located.workspace.run.as_deref();
    for output in facts.own_outputs(run.filter(|_| facts.is_per_run())) {
        history.keep(&output, cause)?;
    }
    Ok(())
}

#[derive(clap::Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Done {
    /// The path, name or number of a stage, or one of its outputs, which also names the run
    #[serde(rename = "uri")]
    pub stage: Target,
    /// One run: the value of a blank such as [client] in the contracts' paths
    #[arg(long, value_name = "NAME")]
    pub run: Option<String>,
    /// The agent has written the outputs again, so keep new copies of them
    #[arg(long)]
    #[serde(default)]
    pub rerun: bool,
}

impl Done {
    pub(super) fn keep_outputs(&self, snapshot: &Snapshot) -> Result<()> {
        let cause = if self.rerun {
            Cause::AgentWrote
        } else {
            Cause::Unknown
        };
        keep_outputs(&locate(snapshot, &self.stage, &self.run)?, cause)
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let located = locate(snapshot, &self.stage, &self.run)?;
        let (workspace, run) = (
            located.workspace.in_run(None)?,
            located.workspace.run.as_deref(),
        );
        Ok((
            edit::mark_done(&workspace, located.stage()?, run, self.rerun)?,
            workspace.project,
        ))
    }
}

#[derive(clap::Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approve {
    /// The path, name or number of a stage, or one of its outputs, which also names the run
    #[serde(rename = "uri")]
    pub stage: Target,
    /// One run: the value of a blank such as [client] in the contracts' paths
    #[arg(long, value_name = "NAME")]
    pub run: Option<String>,
}

impl Approve {
    pub(super) fn keep_outputs(&self, snapshot: &Snapshot) -> Result<()> {
        keep_outputs(&locate(snapshot, &self.stage, &self.run)?, Cause::Unknown)
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let located = locate(snapshot, &self.stage, &self.run)?;
        let (workspace, run) = (
            located.workspace.in_run(None)?,
            located.workspace.run.as_deref(),
        );
        Ok((
            edit::approve(&workspace, located.stage()?, run)?,
            workspace.project,
        ))
    }
}
