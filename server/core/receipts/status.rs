//! Where each run stands, with the inputs that each stage was made without.

use super::recall::Receipts;
use crate::runs::Status;
use crate::workspace::Workspace;

/// The most inputs that are named for a stage over all of its runs.
const NAMED: usize = 20;

pub fn status(workspace: &Workspace) -> Status {
    let mut status = Status::of(workspace);
    let Some(receipts) = Receipts::of(workspace) else {
        return status;
    };
    for run in &mut status.runs {
        let stages = workspace.stages().iter().zip(&mut run.stages);
        for ((stage, standing), overall) in stages.zip(&mut status.stages) {
            if standing.outputs.is_empty() {
                continue;
            }
            for input in receipts.missed(stage, run.name.as_deref()) {
                let label = input.label(workspace);
                if overall.unread.len() < NAMED && !overall.unread.contains(&label) {
                    overall.unread.push(label.clone());
                }
                standing.unread.push(label);
            }
        }
    }
    status
}
