//! Noting that a stage is done, or that a person has approved it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::InProject;
use crate::{Snapshot, Target};
use icm_core::error::Result;
use icm_core::history::{Cause, History};
use icm_core::model::Document;
use icm_core::review::{Flag, Outcome};
use icm_core::runs::record::Signature;
use icm_core::runs::{Facts, Hash, anchored, why_stale};
use icm_core::workspace::{Stage, Workspace};
use icm_core::{edit, path, refuse, words};

/// The most flags of one file that an approval names.
const NAMED_FLAGS: usize = 10;

/// A stage and the runs that were meant. The workspace is in no one run, since a record is weighed against them all.
struct Meant {
    workspace: Workspace,
    stage: Stage,
    runs: Vec<Option<String>>,
}

impl Meant {
    /// With no run named, it is that of the target.
    fn of<'a>(
        snapshot: &Snapshot,
        target: &Target,
        mut named: impl Iterator<Item = &'a String>,
    ) -> Result<Self> {
        let mut located = snapshot.locate_in_run(target, named.next())?;
        let mut runs = vec![located.workspace.run.take()];
        runs.extend(named.cloned().map(Some));
        Ok(Self {
            stage: located.stage()?.clone(),
            workspace: located.workspace,
            runs,
        })
    }

    /// Keeps a version of each output.
    fn keep_outputs(&self, keep: impl Fn(&History, &Path) -> Result<()>) -> Result<()> {
        let workspace = anchored(&self.workspace);
        let (facts, history) = (Facts::of(&workspace, &self.stage), History::of(&workspace));
        for run in &self.runs {
            for output in facts.written_in(run.as_deref())?.1 {
                keep(&history, &output)?;
            }
        }
        Ok(())
    }
}

#[derive(clap::Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Done {
    /// The path, name or number of a stage, or one of its outputs, which also names the run
    #[serde(rename = "uri")]
    pub stage: Target,
    /// Which client or topic: the name that fills a blank such as [client]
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
        let meant = Meant::of(snapshot, &self.stage, self.run.iter())?;
        meant.keep_outputs(|history, output| history.keep(output, cause).map(drop))
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let Meant {
            workspace,
            stage,
            runs,
        } = Meant::of(snapshot, &self.stage, self.run.iter())?;
        let plan = edit::mark_done(&workspace, &stage, runs[0].as_deref(), self.rerun)?;
        Ok((plan, workspace.project))
    }
}

#[derive(clap::Args, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approve {
    /// The path, name or number of a stage, or one of its outputs, which also names the run
    #[serde(rename = "uri")]
    pub stage: Target,
    /// Which client or topic: the name that fills a blank such as [client]
    #[arg(skip)]
    pub run: Option<String>,
    /// Which client or topic. Give several to approve them all, or none if one cannot be
    #[arg(long = "run", value_name = "NAME")]
    #[serde(default)]
    #[schemars(with = "Option<Vec<String>>")]
    pub runs: Vec<String>,
    /// The `seen` of a review of one run. If the outputs are no longer those, nothing is approved
    #[arg(skip)]
    pub seen: Option<String>,
}

impl Approve {
    fn meant(&self, snapshot: &Snapshot) -> Result<Meant> {
        Meant::of(snapshot, &self.stage, self.run.iter().chain(&self.runs))
    }

    pub(super) fn keep_outputs(&self, snapshot: &Snapshot) -> Result<()> {
        self.meant(snapshot)?
            .keep_outputs(|history, output| history.keep_approved(output))
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let Meant {
            workspace,
            stage,
            runs,
        } = &self.meant(snapshot)?;
        let signature = Signature {
            by: snapshot.index.name_of_person(workspace.root()),
            time: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
        };
        let mut plan = edit::approve(workspace, stage, runs, &signature)?;
        let whole = anchored(workspace);
        let (facts, mut notes) = (Facts::of(&whole, stage), Vec::new());
        for run in runs {
            let (run, outputs) = facts.written_in(run.as_deref())?;
            let is_other = |seen: &String| *seen != Hash::of_files(&whole, &outputs).to_string();
            if self.seen.as_ref().is_some_and(is_other) {
                refuse!(
                    ChangedSince,
                    "an output of `{}` has changed since you reviewed it, so nothing was approved; review it again",
                    stage.name()
                );
            }
            let in_run = whole.in_run(run)?;
            notes.extend(still_flagged(&Outcome::of(&in_run, stage, &outputs)));
            notes.extend(still_stale(&in_run, stage, &outputs));
        }
        plan.notes.splice(..0, notes.into_iter().unique());
        Ok((plan, workspace.project.clone()))
    }
}

/// An approval leaves a stale stage stale, which a person may not expect.
fn still_stale(in_run: &Workspace, stage: &Stage, outputs: &[PathBuf]) -> Option<String> {
    let why = why_stale(in_run, stage, outputs)?;
    let for_run = in_run.run.as_ref().map(|run| format!(" for {run}"));
    Some(format!("still stale{}: {why}", for_run.unwrap_or_default()))
}

/// A note for each file. Flags are for the person to weigh, so none holds an approval up.
fn still_flagged(outcome: &Outcome) -> Vec<String> {
    let by_file = outcome.flags.chunk_by(|a, b| a.0.path == b.0.path);
    let note = |flags: &[(Arc<Document>, Flag)]| {
        let worst_first = flags.iter().sorted_by_key(|(_, flag)| flag.is_minor);
        let places = worst_first.map(|(document, flag)| {
            let line = document.line_number(flag.span.start);
            format!("{} (line {line})", words::excerpt(&flag.text))
        });
        // One figure can have flags of two kinds.
        let places = places.unique().collect_vec();
        let rest = places.len().saturating_sub(NAMED_FLAGS);
        let named = places.into_iter().take(NAMED_FLAGS);
        let more = (rest > 0).then(|| format!("and {rest} more, which its review lists"));
        let name = words::code(path::name(&flags[0].0.path));
        format!("still flagged in {name}: {}", named.chain(more).join("; "))
    };
    by_file.map(note).collect()
}
