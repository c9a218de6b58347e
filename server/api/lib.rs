//! The one way into the engine, for every front end.

pub mod report;
