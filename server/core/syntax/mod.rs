//! Markdown as an agent reads it: headings, rows, bullets and the inline marks that can hold a path.
//!
//! tree-sitter finds the headings and fences. Rows, bullets and inline marks are split here, because an agent
//! reads a table that a markdown parser would reject, and a path must come from the source unchanged.

mod blocks;
mod inline;
mod mask;
mod outline;
mod plain;
mod skim;
mod table;
mod tree;

pub use inline::{Inline, InlineKind, bold_label, inlines};
pub use mask::front_matter;
pub use outline::{Block, Heading, Outline, Text};
pub use skim::Skim;
pub use table::{Row, Table, cells};
pub use tree::Tree;
