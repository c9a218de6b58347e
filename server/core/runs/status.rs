//! Every run of a workspace, and each stage over all of them.

use std::path::Path;

use super::anchor::anchored;
use super::facts::Facts;
use super::judge::Judge;
use super::standing::{Review, Standing};
use crate::workspace::{Stage, Workspace};

/// One pass through the stages.
pub struct Run {
    /// The value of its blank, where there is one.
    pub name: Option<String>,
    /// One for each of the workspace's stages.
    pub stages: Vec<Standing>,
}

pub struct Status {
    /// One for each run, or a single one without a name. If the workspace has a run chosen, only that.
    pub runs: Vec<Run>,
    /// One for each stage, over all runs: stale if it is in any, otherwise as far as any has come.
    pub stages: Vec<Standing>,
    /// The records, approvals and outputs that were passed over, each as a sentence.
    pub problems: Vec<String>,
}

impl Status {
    pub fn of(workspace: &Workspace) -> Self {
        Self::quoting(workspace, &|_| true)
    }

    /// Its reasons hold a heading only of a file that it may quote.
    pub fn quoting(workspace: &Workspace, may_quote: &dyn Fn(&Path) -> bool) -> Self {
        let (opened, workspace) = (workspace, &anchored(workspace));
        let facts: Vec<Facts> = workspace
            .stages()
            .iter()
            .map(|stage| Facts::of(workspace, stage))
            .collect();
        let mut judge = Judge::new(workspace, &facts, may_quote);
        let mut names: Vec<Option<&str>> = workspace.runs().names().map(Some).collect();
        if names.is_empty() || workspace.run.is_some() {
            names = vec![workspace.run.as_deref()];
        }
        let runs: Vec<Run> = names
            .into_iter()
            .map(|name| Run {
                name: name.map(str::to_owned),
                stages: judge.run(name),
            })
            .collect();
        let stages = facts
            .iter()
            .enumerate()
            .map(|(at, facts)| overall(workspace, &runs, at, facts))
            .collect();
        if opened.project != workspace.project {
            opened.files.depend_on(&workspace.files);
        }
        Self {
            runs,
            stages,
            problems: judge.into_problems(),
        }
    }
}

fn overall(workspace: &Workspace, runs: &[Run], at: usize, facts: &Facts) -> Standing {
    let concerned = runs
        .iter()
        .filter(|run| run.goes_through(workspace, facts.stage));
    let standings = concerned.rev().map(|run| &run.stages[at]);
    let furthest = standings.max_by_key(|standing| {
        (
            standing.state,
            !standing.lacking.is_empty(),
            standing.review == Some(Review::Due),
        )
    });
    let outputs = facts
        .outputs
        .of(workspace.run.as_deref())
        .into_iter()
        .cloned()
        .collect();
    Standing {
        outputs,
        ..furthest.unwrap_or(&runs[0].stages[at]).clone()
    }
}

impl Run {
    pub fn goes_through(&self, workspace: &Workspace, stage: &Stage) -> bool {
        self.name
            .as_ref()
            .is_none_or(|name| workspace.runs().goes_through(name, stage))
    }
}
