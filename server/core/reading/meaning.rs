//! What one file means: its parts, and each of its paths with its reading.

use std::sync::Arc;

use super::decide::Reading;
use super::vocabulary::{Terms, Vocabulary};
use super::wording::Wording;
use crate::limits::Limit;
use crate::model::{Document, Part, PartKind, Reference};
use crate::text::Span;

/// The result of reading one text under one set of conventions.
#[derive(Debug, derive_more::Deref)]
pub struct Meaning {
    #[deref(forward)]
    pub document: Arc<Document>,
    pub parts: Vec<Part>,
    /// In the order of the text.
    pub paths: Vec<(Reference, Reading)>,
    /// The rows and bullets of Inputs that name no path, each as the words that stand for one.
    pub pathless_inputs: Vec<Span>,
    /// The headings that stand in no part and open none. The paths under them may show what they are.
    pub unknown_sections: Vec<UnknownSection>,
    /// Each place where reading stopped short, with the limit that it met.
    pub cuts: Vec<(Span, Limit)>,
    pub vocabulary: Vocabulary,
}

/// A heading whose words say nothing to icm-lsp.
#[derive(Clone, Copy, Debug)]
pub struct UnknownSection {
    pub title: Span,
    pub span: Span,
}

impl Meaning {
    pub fn wording(&self) -> Wording<'_> {
        Wording {
            text: &self.text,
            vocabulary: &self.vocabulary,
        }
    }

    /// The known phrases in a stretch of its text.
    pub fn terms(&self, span: Span) -> Terms {
        self.wording().terms(span)
    }

    pub fn references(&self) -> impl DoubleEndedIterator<Item = &Reference> {
        self.paths.iter().map(|(reference, _)| reference)
    }

    /// The paths that stand within a stretch of the text.
    pub fn paths_in(&self, within: Span) -> &[(Reference, Reading)] {
        let before = |offset| {
            self.paths
                .partition_point(|(path, _)| path.span.start < offset)
        };
        &self.paths[before(within.start)..before(within.end)]
    }

    pub fn part(&self, kind: PartKind) -> Option<&Part> {
        self.parts.iter().find(|part| part.kind == kind)
    }

    pub fn part_at(&self, offset: usize) -> Option<&Part> {
        self.parts.iter().rfind(|part| part.span.touches(offset))
    }

    /// Whether an offset lies in a part of this kind.
    pub fn is_in(&self, kind: PartKind, offset: usize) -> bool {
        self.part_at(offset).is_some_and(|part| part.kind == kind)
    }

    /// Whether it has Inputs and Outputs by name, which makes even an unnumbered folder a stage.
    pub fn is_contract(&self) -> bool {
        let has = |kind| {
            self.parts
                .iter()
                .any(|part| part.kind == kind && part.is_named)
        };
        has(PartKind::Inputs) && has(PartKind::Outputs)
    }
}
