//! The parts of a contract.

use crate::text::Span;

/// The sections that the method gives a contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum PartKind {
    Inputs,
    Process,
    Outputs,
    Checkpoints,
    Audit,
}

impl PartKind {
    /// In the order in which a contract has them.
    pub const ALL: [Self; 5] = [
        Self::Inputs,
        Self::Process,
        Self::Checkpoints,
        Self::Audit,
        Self::Outputs,
    ];
}

/// One part of one file, under a heading or a bold label.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub kind: PartKind,
    pub title: Span,
    /// The part with its title.
    pub span: Span,
    /// Whether its title is the part's own name in some language, and not "What to load" or a word that was learned.
    pub is_named: bool,
}
