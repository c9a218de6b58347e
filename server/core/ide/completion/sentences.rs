//! The sentences that make a row of an Audit run.

use super::{Completion, CompletionKind};
use crate::ide::Cursor;
use crate::reading::checks::{self, without_checkbox};
use crate::reading::sentence::SENTENCES;
use crate::text::{Span, after_last};
use crate::workspace::FileKind;

/// Those that begin with what has been typed of a cell or an item. `before` is the line up to the cursor.
pub(super) fn sentences(Cursor { source, offset, .. }: Cursor, before: &str) -> Vec<Completion> {
    let cell = after_last(before, &['|']);
    let item = cell.trim_start_matches(|c: char| c.is_ascii_digit() || "-*+.) ".contains(c));
    let typed = without_checkbox(after_last(item, &[':']).trim_start_matches(['*', ' ']));
    // The first cell is for the row's name, and an indent may be for anything.
    let is_too_early = typed.is_empty()
        && (before.matches('|').count() == 1 || (!before.is_empty() && before.trim().is_empty()));
    let begins = |sentence: &&str| {
        sentence
            .get(..typed.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(typed))
    };
    let fitting = Vec::from_iter(SENTENCES.into_iter().filter(begins));
    let is_in_an_audit = || {
        let sections = checks::sections(&source.meaning);
        sections.iter().any(|section| section.touches(offset))
    };
    if fitting.is_empty() || is_too_early || source.kind != FileKind::Contract || !is_in_an_audit()
    {
        return Vec::new();
    }
    let complete = |sentence: &str| Completion {
        detail: Some("A review runs this check".to_owned()),
        ..Completion::new(
            sentence,
            CompletionKind::Section,
            Span::of(typed, &source.text),
            sentence.to_owned(),
        )
    };
    fitting.into_iter().map(complete).collect()
}
