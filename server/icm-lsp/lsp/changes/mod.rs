//! Changes to a workspace, from a request to the disk.
//!
//! A plugin may let the server write, as the command line does, so that a change is whole or not made. Any other client
//! gets a workspace edit, which goes into the journal only when the client says that it has applied it.
//!
//! `commands`, `requests` and `explorer` take what the client asks for. They call `undo` and `delivery`, which rest on
//! `planner` and `reply`. Nothing calls back up.

mod commands;
mod delivery;
mod explorer;
mod planner;
mod reply;
mod requests;
mod sent;
mod undo;

pub use reply::{AfterMove, ExpectedMove, Reply};
