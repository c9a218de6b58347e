//! What had reached the model when it wrote an output, and the receipts that keep it.
//!
//! A front end gathers the texts of a [`Conversation`]. [`Reads::of`] holds them against a stage's inputs, [`keep`]
//! stores the outcome as an output's receipt, and [`Receipts`] finds it again for the files as they are now.

mod conversation;
mod converted;
mod coverage;
mod covered;
mod got;
mod keep;
mod mentions;
mod reads;
mod recall;
mod receipt;
mod status;
mod store;
mod tiling;
mod wanted;

pub use conversation::{Conversation, Origin, Piece};
pub use got::Got;
pub use keep::{Writing, keep};
pub use reads::{InputRead, OtherRead, Reads, SectionRead, Why};
pub use recall::{Recalled, Receipts};
pub use status::status;
pub use store::{are_many, file_for};
pub use wanted::exclusions;

#[cfg(test)]
mod store_tests;
#[cfg(test)]
mod tests;
