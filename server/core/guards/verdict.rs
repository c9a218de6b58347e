//! What the guards make of a call, as data. A front end puts it in words.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::model::Document;
use crate::receipts::{InputRead, Why};
use crate::review::Flag;
use crate::rules::Finding;
use crate::runs::ShutGate;
use crate::workspace::Stage;

/// There is no way to let a call skip the person's own permissions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision {
    #[default]
    NoObjection,
    AskPerson,
    Refuse,
}

#[derive(Default)]
pub struct Verdict {
    pub decision: Decision,
    /// Before a call, why it is held. After it, what the agent is to be told.
    pub concerns: Vec<Concern>,
    /// What is broken in the workspace, the written file's faults first.
    pub findings: Vec<Finding>,
    /// What could not be checked or kept. None of it holds the call.
    pub failures: Vec<Error>,
}

impl Verdict {
    pub fn failed(error: Error) -> Self {
        Self {
            failures: vec![error],
            ..Self::default()
        }
    }

    pub fn noting<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.failures.push(error)).ok()
    }

    pub(super) fn hold(&mut self, decision: Decision, concern: Concern) {
        self.decision = self.decision.max(decision);
        self.concerns.push(concern);
    }
}

pub enum Concern {
    /// Required inputs of a stage that have not reached the model.
    Unread(Stage, Vec<InputRead>),
    /// Required inputs that it read only before a compaction.
    Faded(Stage, Vec<InputRead>),
    /// Files that it has read, and that are excluded or another run's.
    Forbidden(Stage, Why, Vec<PathBuf>),
    /// An output, and the one of another run that a command has made it from.
    Copied(PathBuf, PathBuf),
    /// With what its contract asks a person to check, if the person is asked.
    Unapproved(ShutGate, Vec<String>),
    /// The gate has nothing to review, since its run has been closed.
    Closed(String),
    /// The gate is a table of Checkpoints, which the person answers in the chat.
    Checkpoints(ShutGate),
    /// The approval has lapsed by the agent's own correction.
    Corrected(ShutGate),
    /// The person has said yes at a gate, which is now to be approved.
    Agreed(ShutGate),
    /// It approves, or writes where approvals are kept.
    Approving,
    /// Lines of an output that someone else had added.
    Dropped(PathBuf, Vec<String>),
    /// Such lines that went while a command ran, which may or may not have taken them.
    Gone(PathBuf, Vec<String>),
    /// What a review would flag in an output that it has written, and that it has not been told of.
    Flagged(Arc<Document>, Vec<Flag>),
    /// A path or a citation that a command has broken.
    Broken(Finding),
}
