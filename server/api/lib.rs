//! The one way into the engine. A front end fills in some parameters, makes one call and shows the result.
//!
//! A [`Host`] is where a person works, and makes their changes. A [`Snapshot`] is the files as they are at one
//! moment: it finds what the person named, answers [`questions`] and plans [`changes`].

#![cfg_attr(test, allow(clippy::disallowed_methods))]

pub mod agent;
pub mod changes;
mod host;
mod locate;
pub mod questions;
pub mod report;
mod snapshot;
pub mod tools;
pub mod undo;

pub use host::{Applied, Host, Planned};
pub use locate::{Located, Selection, Target};
pub use snapshot::Snapshot;
