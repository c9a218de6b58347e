//! Where each run stands: what a stage has written and still needs, its records, its gate, and what to do next.

mod advice;
mod facts;
mod reads;
pub mod record;
mod status;

pub use advice::{choose_for, shut_gate};
pub use facts::{Facts, has_any, writer_of, written_by};
pub use reads::{Hasher, hash_of_text};
pub use status::{Review, Run, StageState, Standing, Status, TOLERANCE, changed_since};

#[cfg(test)]
mod tests;
