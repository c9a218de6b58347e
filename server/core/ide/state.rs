//! A stage's state in few words, for a lens or a hover.

use std::path::Path;

use crate::runs::{Review, Run, StageState, Standing, Status, writer_of};
use crate::workspace::{Stage, Workspace};

/// Where a stage stands in the runs that a file is about: all for a contract, and its own for an output.
pub struct StageStatus {
    pub state: StageState,
    /// What follows the name of the state: the reason and the next step.
    pub remarks: String,
    /// The state and the reason alone.
    pub summary: String,
    /// The runs in which it is to be reviewed. A run may have no name.
    pub to_review: Vec<Option<String>>,
}

impl StageStatus {
    pub fn of_output(workspace: &Workspace, file: &Path) -> Option<Self> {
        let stage = writer_of(workspace, file)?;
        Self::of(&workspace.in_run(workspace.runs().of(file)).ok()?, &stage)
    }

    pub fn of(workspace: &Workspace, stage: &Stage) -> Option<Self> {
        let at = workspace.layout.position_of(&stage.folder)?;
        let status = Status::of(workspace);
        let runs: Vec<(&Run, &Standing)> = status
            .runs
            .iter()
            .filter(|run| run.goes_through(workspace, stage))
            .map(|run| (run, &run.stages[at]))
            .collect();
        let is_to_review = |standing: &Standing| standing.review == Some(Review::Due);
        let urgency = |standing: &Standing| {
            (
                standing.is_due(),
                is_to_review(standing),
                standing.state == StageState::Waiting,
            )
        };
        let (run, standing) = runs
            .iter()
            .max_by_key(|(_, standing)| urgency(standing))
            .copied()
            .unwrap_or((&status.runs[0], &status.stages[at]));

        let (mut state, mut remarks) = (standing.state, standing.remarks());
        let (mut summary, step) = (standing.summary(), standing.step(workspace));
        if runs.len() > 1 {
            let is_finished =
                |standing: &Standing| standing.state == StageState::Complete && !standing.is_due();
            let finished = runs.iter().filter(|(_, standing)| is_finished(standing));
            state = StageState::Complete;
            remarks = format!(" in {} of {} runs", finished.count(), runs.len());
            summary = format!("{}{remarks}", state.name());
            if step.is_some() {
                let name = run.name.as_deref().unwrap_or_default();
                remarks += &format!(" · {name}: {}", standing.summary());
            }
        }
        // "Ready" says all that "run it" would.
        if let Some(step) = step.filter(|_| standing.state != StageState::Ready) {
            remarks += &format!(" · {step}");
        }
        let to_review = runs.iter().filter(|(_, standing)| is_to_review(standing));
        Some(Self {
            state,
            remarks,
            summary,
            to_review: to_review.map(|(run, _)| run.name.clone()).collect(),
        })
    }
}
