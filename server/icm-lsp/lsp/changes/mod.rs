//! Changes to a workspace, from a request to the disk.
//!
//! A plugin may let the server write, as the command line does, so that the editor's own undo cannot take back half
//! of a change. Any other client gets a workspace edit, and the server notes in the journal what it sees applied.

mod commands;
mod delivery;
mod explorer;
mod handed;
mod observe;
mod requests;
mod undo;
mod wish;

use std::path::PathBuf;

pub use delivery::Reply;

use icm_core::edit::Transaction;

/// What the server remembers of changes between requests.
#[derive(Default)]
pub struct Changes {
    /// The edits that the client was last given, any one of which it may apply.
    offered: Vec<observe::Offer>,
    /// What has to follow if the editor's file tree makes these moves, with its project and its notes.
    awaited: Option<(PathBuf, Transaction, Vec<String>)>,
    /// The project of the latest change, and whether the disk has been seen with all of it.
    watched: Option<(PathBuf, bool)>,
}
