//! What is written in one file, with no judgement and no I/O: its paths, clauses, sections and placeholders.

pub mod adapter;
pub mod clause;
mod document;
pub mod folder_map;
pub mod import;
mod part;
pub mod pattern;
pub mod placeholder;
mod reference;
mod scan;
pub mod section;
pub mod slice;
mod stage_name;
pub mod suppression;
mod words;

pub use document::Document;
pub use part::{Part, PartKind};
pub use reference::{Citation, CitationKind, Form, Reference, escape_for_link};
pub use scan::{Expect, scan, scan_code, scan_front_matter};
pub use stage_name::{STAGE_WORDS, StageName, stage_numbers};
pub use words::{Words, is_written_without_spaces};

/// The name of every router and contract.
pub const CONTEXT: &str = "CONTEXT.md";
/// The usual names of a map. One of them is enough to head a workspace.
pub const MAPS: [&str; 3] = ["CLAUDE.md", "AGENTS.md", "IDENTITY.md"];
/// Claude Code's own maps, from their folder.
pub const CLAUDE_MAPS: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
/// What it loads where there is none of those.
pub const AGENTS_MAPS: [&str; 2] = ["AGENTS.md", ".claude/AGENTS.md"];

/// Whether so many folders have a file of this name that the name alone means none in particular.
pub fn is_commonplace(name: &str) -> bool {
    MAPS.contains(&name) || [CONTEXT, "README.md", "SKILL.md", "CHANGELOG.md"].contains(&name)
}
