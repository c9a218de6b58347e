//! What one file means, with no I/O: its parts, its references, their scopes, its placeholders.

pub mod adapter;
pub mod clause;
mod columns;
mod cues;
mod document;
mod entry;
mod folder_map;
mod meaning;
pub mod pattern;
pub mod placeholder;
mod reference;
mod scan;
pub mod scope;
mod stage_name;
pub mod suppression;
pub mod vocabulary;
mod words;

pub use columns::{Column, columns};
pub use cues::Cues;
pub use document::Document;
pub use folder_map::tree_prefix;
pub use meaning::{Meaning, Part};
pub use reference::{Citation, Form, Reference, Site};
pub use stage_name::StageName;
pub use vocabulary::PartKind;
pub use words::Words;

/// The name of every router and contract.
pub const CONTEXT: &str = "CONTEXT.md";
/// The names of a map. A stage's cost counts the first that exists.
pub const MAPS: [&str; 3] = ["CLAUDE.md", "AGENTS.md", "IDENTITY.md"];

/// Whether so many folders have a file of this name that the name alone means none in particular.
pub fn is_commonplace(name: &str) -> bool {
    MAPS.contains(&name) || [CONTEXT, "README.md", "SKILL.md", "CHANGELOG.md"].contains(&name)
}
