//! Writing a plan to the disk, all of it or none, and taking it back later.
//!
//! A [`Transaction`] holds both sides of a change. Making it, undoing it, and repairing what a kill or an editor left
//! half done are one job: see where the disk stands, and take the steps that lead to one side.

mod copied;
mod entry;
mod journal;
mod lock;
mod private;
mod refusal;
mod route;
mod since;
mod step;
mod timeline;
mod transaction;

pub use entry::{Entries, Entry};
pub use journal::Journal;
pub use route::{Route, Side};
pub use step::Step;
pub(super) use step::{is_inside, is_litter, is_name_inside};
pub use transaction::Transaction;

#[cfg(test)]
mod tests;
