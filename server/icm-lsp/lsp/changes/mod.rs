//! Changes to a workspace, from a request to the disk.
//!
//! A plugin may let the server write, as the command line does, so that a change is whole or not made. Any other client
//! gets a workspace edit, which goes into the journal only when the client says that it has applied it.
//!
//! `requests`, `explorer` and `undo` take what the client asks for. They call `delivery`, which rests on `reply`.
//! Nothing calls back up.

mod delivery;
mod explorer;
mod reply;
mod requests;
mod undo;

pub use reply::{ClientEdit, ExpectedMove, Moves, Reply};
