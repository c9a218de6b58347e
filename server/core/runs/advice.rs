//! What to do next in a run, and which run is meant when none is named.

use std::path::PathBuf;

use super::anchor::anchored;
use super::facts::Facts;
use super::standing::{Blocker, Review, StageState, Standing};
use super::status::{Run, Status};
use super::store::Records;
use crate::workspace::{Stage, Unit, Workspace, Zone};

impl Standing {
    /// Whether its stage has work to do now.
    pub fn is_due(&self) -> bool {
        let has_work =
            matches!(self.state, StageState::Ready | StageState::Stale) || !self.lacking.is_empty();
        has_work && self.blocker.is_none()
    }

    /// Its state, then the reason and the review, if it has those.
    pub fn summary(&self) -> String {
        format!("{}{}", self.state.name(), self.remarks())
    }

    /// What follows the name of its state in its summary.
    pub fn remarks(&self) -> String {
        let review = match self.review {
            Some(Review::Approved) => ", approved",
            Some(Review::Due) if !self.is_due() => ", to review",
            _ => "",
        };
        let joint = if self.state == StageState::Complete {
            ", but"
        } else {
            ":"
        };
        let reason = self
            .reason
            .as_ref()
            .map(|reason| format!("{joint} {reason}"))
            .unwrap_or_default();
        format!("{review}{reason}")
    }

    /// What to do about its stage, as a sentence without its full stop.
    pub fn step(&self, workspace: &Workspace) -> Option<String> {
        let name = |at: usize| workspace.stages()[at].name();
        let step = match (self.blocker, self.state) {
            (Some(Blocker::Approval(at)), _) => format!("Review and approve {}", name(at)),
            (Some(Blocker::Run(at)), _) => format!("Run {} first", name(at)),
            (Some(Blocker::Material(Some(at))), _) => format!("Supply what {} needs", name(at)),
            (Some(Blocker::Material(None)), _) => "Supply what it needs".to_owned(),
            (_, StageState::Ready) => "Run it".to_owned(),
            (_, StageState::Stale) => {
                "Run it again, or mark it done if it is still fine".to_owned()
            }
            _ if !self.lacking.is_empty() => "Have the agent write the rest".to_owned(),
            _ if self.review == Some(Review::Due) => {
                "Open its review to see what to check, then approve it".to_owned()
            }
            _ => return None,
        };
        Some(step)
    }
}

/// Why a stage is stale in the workspace's run, then what to do: two sentences without the last full stop.
/// `outputs` are the stage's in that run.
pub fn why_stale(workspace: &Workspace, stage: &Stage, outputs: &[PathBuf]) -> Option<String> {
    let at = workspace.layout.position_of(&stage.folder)?;
    // Other runs can make this one stale only through a stage that works for all. They also decide if gates hold.
    let alone = workspace.with_runs_of(outputs, "").workspace;
    let is_per_run = |stage| Facts::of(&alone, stage).is_per_run();
    if alone.stages().iter().all(is_per_run)
        && let Ok(alone) = alone.in_run(workspace.run.as_deref())
        && Status::of(&alone).stages[at].state != StageState::Stale
    {
        return None;
    }
    let standing = &Status::of(workspace).stages[at];
    if standing.state != StageState::Stale {
        return None;
    }
    let (reason, step) = (standing.reason.as_ref()?, standing.step(workspace)?);
    Some(format!("{reason}. {step}"))
}

impl Run {
    /// The stages that it goes through, with their standings.
    pub fn standings<'a>(
        &'a self,
        workspace: &'a Workspace,
    ) -> impl Iterator<Item = (&'a Stage, &'a Standing)> {
        let pairs = workspace.stages().iter().zip(&self.stages);
        pairs.filter(|(stage, _)| self.goes_through(workspace, stage))
    }

    /// A template, an archive and a submodule have no turn.
    fn live<'a>(
        &'a self,
        workspace: &'a Workspace,
    ) -> impl Iterator<Item = (&'a Stage, &'a Standing)> {
        self.standings(workspace)
            .filter(|(stage, _)| workspace.folders.zone(&stage.contract) == Zone::Live)
    }

    /// The stages that can run now: in each numbered group the first that is due, otherwise all such.
    pub fn next<'a>(&'a self, workspace: &'a Workspace) -> Vec<&'a Stage> {
        // A stale stage that cannot run yet still holds up those after it.
        let (mut next, mut held_up_by): (Vec<&Stage>, Vec<&Stage>) = Default::default();
        for (stage, standing) in self.live(workspace) {
            let has_its_turn = standing.is_due() || standing.state == StageState::Stale;
            if has_its_turn && !held_up_by.iter().any(|earlier| earlier.precedes(stage)) {
                held_up_by.push(stage);
                next.extend(standing.is_due().then_some(stage));
            }
        }
        next
    }

    /// The stages for a person to review before anything else. One that has to run again anyway is not among them.
    pub fn to_review<'a>(&'a self, workspace: &'a Workspace) -> Vec<&'a Stage> {
        let next = self.next(workspace);
        let unreviewed = self
            .live(workspace)
            .filter(|(_, standing)| standing.review == Some(Review::Due) && !standing.is_due());
        unreviewed
            .map(|(stage, _)| stage)
            .filter(|stage| !next.iter().any(|due| due.precedes(stage)))
            .collect()
    }

    /// The next step as an order in lower case, or else why there is none.
    pub fn advice(&self, workspace: &Workspace) -> Result<String, String> {
        let names = |stages: Vec<&Stage>, joint: &str| {
            stages
                .iter()
                .map(|stage| workspace.stage_label(stage))
                .collect::<Vec<_>>()
                .join(joint)
        };
        let next = self.next(workspace);
        let lacks = |stage: &&Stage| {
            self.live(workspace)
                .any(|(other, standing)| other == *stage && standing.state == StageState::Complete)
        };
        let verb = if next.iter().all(lacks) {
            "finish"
        } else {
            "run"
        };
        let (review, run) = (
            names(self.to_review(workspace), " and "),
            names(next, " or "),
        );
        let is_held = self
            .stages
            .iter()
            .any(|standing| matches!(standing.blocker, Some(Blocker::Approval(_))));
        match (review.is_empty(), run.is_empty()) {
            (true, true) => Err(self.why_idle(workspace)),
            (true, false) => Ok(format!("{verb} {run}")),
            (false, true) if is_held => Ok(format!("review and approve {review}")),
            (false, true) => Ok(format!("review {review}")),
            (false, false) => Ok(format!("review {review}, then {verb} {run}")),
        }
    }

    /// [`Self::advice`], to stand alone.
    pub fn next_step(&self, workspace: &Workspace) -> String {
        match self.advice(workspace) {
            Ok(step) => step[..1].to_uppercase() + &step[1..],
            Err(why_none) => why_none,
        }
    }

    fn why_idle(&self, workspace: &Workspace) -> String {
        let waiting = self
            .live(workspace)
            .find(|(_, standing)| standing.blocker.is_some());
        let zone = workspace
            .stages()
            .first()
            .map(|stage| workspace.folders.zone(&stage.contract));
        match (
            waiting,
            zone.filter(|_| self.live(workspace).next().is_none()),
        ) {
            (Some((stage, standing)), _) => {
                let why = match &standing.reason {
                    Some(need) if standing.state == StageState::Waiting => need.clone(),
                    _ => format!("is {}", standing.summary()),
                };
                format!(
                    "Nothing can run yet: {} {why}.",
                    workspace.stage_label(stage)
                )
            }
            (_, Some(Zone::Template)) => "This is a template: copy it to run it.".to_owned(),
            (_, Some(Zone::Archive)) => "This is an archive, so nothing is due.".to_owned(),
            (_, Some(Zone::Submodule)) => "This is a submodule: open it to run it.".to_owned(),
            _ => "Every stage is complete.".to_owned(),
        }
    }
}

/// Chooses the run in which a stage is due, or else the one that was last worked on. If there was a choice, says which.
/// For a room or a task nothing is picked, unless the room is itself one run's folder.
pub fn choose_for(workspace: &mut Workspace, unit: &Unit) -> Option<String> {
    let Unit::Stage(stage) = unit else {
        workspace.run = workspace.run_of(unit.folder()).map(str::to_owned);
        return None;
    };
    let count = workspace.runs().names().len();
    if count == 0 {
        return None;
    }
    let at = workspace.layout.position_of(&stage.folder);
    let (status, times) = (
        Status::of(workspace),
        workspace.runs().last_worked_on(workspace),
    );
    let runs = status
        .runs
        .iter()
        .filter(|run| at.is_none_or(|at| run.goes_through(workspace, &workspace.stages()[at])));
    let ranked = runs.filter_map(|run| {
        let name = run.name.clone()?;
        Some((
            at.is_some_and(|at| run.stages[at].is_due()),
            times.get(name.as_str()).copied(),
            name,
        ))
    });
    let (is_due, _, name) = ranked.max()?;
    let why = if is_due {
        "this stage is due in it"
    } else {
        "it is the newest"
    };
    let told = format!("using the run {name} (one of {count}), because {why}");
    workspace.run = Some(name);
    (count > 1).then_some(told)
}

/// Why a stage should not run yet in the chosen run, if a gate before it is shut.
pub fn shut_gate(workspace: &Workspace, unit: &Unit) -> Option<String> {
    let Unit::Stage(stage) = unit else {
        return None;
    };
    // No gate holds before the first approval, and a status costs far more than looking for one.
    if !Records::new(&anchored(workspace)).has_approval() {
        return None;
    }
    let status = Status::of(workspace);
    let facts = Facts::of(workspace, stage);
    let mut writers = facts.producers();
    let at = writers.find(|&at| status.stages[at].review == Some(Review::Due))?;
    Some(format!(
        "it reads from `{}`, whose current outputs are not approved",
        workspace.stages()[at].name()
    ))
}
