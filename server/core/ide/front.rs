//! The run that a person is looking at. A contract serves every run, so it goes by the files that are open beside it.

use std::path::PathBuf;

use crate::workspace::{Stage, Workspace};

/// With the run of the first of `files` whose run goes through the stage, if there are several runs to choose from.
pub fn in_front_run(workspace: &Workspace, stage: &Stage, files: &[PathBuf]) -> Workspace {
    // Finding the runs takes time, which a contract that is open alone does not pay.
    let others = files.iter().filter(|file| **file != stage.contract);
    let mut runs = others.filter_map(|file| workspace.runs().of(file));
    let run = runs.find(|run| workspace.runs().goes_through(run, stage));
    workspace.with_run(run.filter(|_| workspace.runs().names().len() > 1))
}
