//! What to colour: paths by their layer, cited sections, and placeholders.

use crate::model::{Form, placeholder};
use crate::reading::Role;
use crate::text::Span;
use crate::workspace::{Layer, Source, Workspace};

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
    for link in source.links().filter(|link| {
        link.to.is_sound()
            && (link.reading.role != Role::Example || link.reference.form == Form::Drawn)
    }) {
        all.push((
            link.reference.span,
            Highlight::Path(workspace.layer(&link.to.path)),
        ));
        all.extend(
            link.reference
                .citations
                .iter()
                .filter(|citation| citation.is_firm())
                .map(|citation| (citation.span, Highlight::Section)),
        );
    }
    all.retain(|(span, _)| !span.is_empty() && !source.text[*span].contains(['\n', '\r']));
    all.sort_by_key(|(span, _)| *span);
    all.dedup_by(|(next, _), (kept, _)| next.overlaps(*kept));
    all
}
