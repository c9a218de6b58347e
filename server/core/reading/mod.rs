//! How each path of a file is read: decided once, from its place and the words around it, and kept with the evidence.

pub mod checks;
mod conventions;
mod decide;
mod evidence;
pub mod flow;
pub mod gate;
mod lexicon;
mod meaning;
mod reader;
pub mod sentence;
mod signals;
mod vocabulary;
mod wording;

pub use conventions::{Conventions, Sample};
pub use decide::{Need, Reading, Role};
pub use evidence::{Confidence, Cue, Place, Position, Signal};
pub use lexicon::Term;
pub use meaning::Meaning;
pub use reader::read;
pub use signals::columns::{Column, columns};
pub use signals::entry::ends_in_arrow;
pub use signals::extent::{Beside, Extent};
pub use signals::order::{is_in_standing_list, is_standing, occasion_of};
pub use signals::scope;
pub use vocabulary::{Terms, Vocabulary};
pub use wording::Wording;

#[cfg(test)]
mod tests;
