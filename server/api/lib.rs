//! The one way into the engine, for every front end.

mod locate;
pub mod questions;
pub mod report;
mod snapshot;

pub use locate::{Located, Selection, Target};
pub use snapshot::Snapshot;
