//! What is left to do about a change once it has been planned.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use tower_lsp::lsp_types::WorkspaceEdit;

use crate::lsp::protocol::{Changed, WillWrite};
use crate::lsp::session::Session;
use icm_core::edit::{Journal, Plan, Transaction};
use icm_core::error::Result;
use icm_core::index::Index;

/// Each from and to.
pub type Moves = Vec<(PathBuf, PathBuf)>;

pub enum Reply {
    Value(Value),
    Edit(Box<ClientEdit>),
    Write(PendingWrite),
}

/// A change for the client to apply.
pub struct ClientEdit {
    pub edit: WorkspaceEdit,
    pub moves: Moves,
    /// Absent if the journal could not undo it.
    pub change: Option<CheckedChange>,
    /// A command's result, once the edit is applied.
    pub result: Changed,
}

/// It may have another question to ask first.
type Write = dyn FnOnce(&mut Session) -> Result<Reply> + Send;

/// A write that waits until the editor has saved its files.
pub struct PendingWrite {
    /// For a client that can be asked to save.
    pub question: Option<WillWrite>,
    pub write: Box<Write>,
}

/// A change that is ready for its project's journal.
pub struct CheckedChange {
    index: Arc<Index>,
    project: PathBuf,
    transaction: Transaction,
}

impl CheckedChange {
    pub fn of(plan: &Plan, index: &Arc<Index>, project: PathBuf) -> Result<Self> {
        Ok(Self {
            transaction: Transaction::of(plan, index, &project)?,
            index: index.clone(),
            project,
        })
    }

    /// For a change that the client says it has made.
    pub fn note_in_journal(&self) {
        let noted = Journal::lock(&self.index, &self.project)
            .and_then(|mut journal| journal.note(&self.transaction));
        if let Err(error) = noted {
            let title = &self.transaction.title;
            tracing::warn!("only the editor can undo \"{title}\": {error}");
        }
    }
}

/// The moves of the latest edit that the client was given, which it may or may not apply.
pub struct ExpectedMove {
    pub moves: Moves,
    /// For the journal, once the client says that it has made them.
    pub change: Option<CheckedChange>,
}
