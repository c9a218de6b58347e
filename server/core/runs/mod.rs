//! Where each run stands: what a stage has written and still needs, its records, its gate, and what to do next.

mod advice;
mod change;
mod facts;
mod judge;
mod needs;
mod reads;
pub mod record;
mod standing;
mod status;
mod written;

pub use advice::{choose_for, shut_gate};
pub use change::changed_since;
pub use facts::Facts;
pub use reads::{Hasher, hash_of_text};
pub use standing::{Review, StageState, Standing};
pub use status::{Run, Status};
pub use written::{has_any, outputs_of, writer_of};

#[cfg(test)]
mod tests;
