//! Where each run stands: what a stage has written and still needs, its records, its gate, and what to do next.

mod advice;
mod change;
mod facts;
mod needs;
mod reads;
pub mod record;
mod status;
mod written;

pub use advice::{choose_for, shut_gate};
pub use change::changed_since;
pub use facts::Facts;
pub use reads::{Hasher, hash_of_text};
pub use status::{Review, Run, StageState, Standing, Status};
pub use written::{has_any, outputs_of, writer_of};

#[cfg(test)]
mod tests;
