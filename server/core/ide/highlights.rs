//! What to colour: paths by their layer, cited sections, and placeholders.

use super::is_shown_as_path;
use crate::model::placeholder;
use crate::text::Span;
use crate::workspace::{Layer, Link, Source, Workspace};

/// What a stretch of text is coloured as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Path(Layer),
    Placeholder,
    Section,
}

/// In order, never overlapping, and each on one line.
pub fn highlights(workspace: &Workspace, source: &Source) -> Vec<(Span, Highlight)> {
    let mut all: Vec<_> = placeholder::find(&source.text)
        .map(|found| (found.span, Highlight::Placeholder))
        .collect();
    let paths = source.links().filter(is_shown_as_path);
    for Link { reference, to, .. } in paths.filter(|link| link.to.is_sound()) {
        all.push((reference.span, Highlight::Path(workspace.layer(&to.path))));
        for citation in reference.citations.iter().filter(|one| one.is_firm()) {
            all.push((citation.span, Highlight::Section));
        }
    }
    all.retain(|(span, _)| !span.is_empty() && !source.text[*span].contains(['\n', '\r']));
    all.sort_by_key(|(span, _)| *span);
    all.dedup_by(|(next, _), (kept, _)| next.overlaps(*kept));
    all
}
