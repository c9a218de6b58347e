//! Where the words and figures of an output come from, by the text that it shares with what its stage read.
//!
//! Shared text is evidence and not proof: two files may have one source, and a paraphrase shares little.

mod arithmetic;
mod chain;
mod claims;
mod dates;
mod edits;
pub(crate) mod figures;
mod holdings;
mod inputs;
mod likeness;
mod numbers;
pub(crate) mod passages;
pub(crate) mod quotations;
pub(crate) mod sense;
mod series;
mod sources;
pub(crate) mod units;
pub(crate) mod words;
mod workings;

pub use chain::{Step, Tracer};
pub use claims::{Claim, ClaimKind, Lack, Support, claims};
pub(crate) use dates::is_a_month;
pub use edits::{Advice, Edits, Habit, Hunk, differences};
pub use holdings::{Excerpt, Holder, Holdings};
pub use likeness::{Likeness, is_rewritten};
pub use workings::Working;

pub const CAVEAT: &str = "Shared text is evidence, not proof.";

#[cfg(test)]
mod tests;
