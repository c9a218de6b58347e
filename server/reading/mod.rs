//! How each path of a file is read.

mod lexicon;
mod vocabulary;

pub use lexicon::Term;
pub use vocabulary::{Terms, Vocabulary};
