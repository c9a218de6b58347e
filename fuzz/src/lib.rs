//! What the fuzz targets share: the checks that hold for every span and every plan.

pub mod project;

use std::path::Path;
use std::sync::Arc;

use icm_core::edit::Plan;
use icm_core::model::Document;
use icm_core::text::{Encoding, Span};

pub fn document(text: &str) -> Arc<Document> {
    let file = Path::new("/project/CONTEXT.md");
    Arc::new(Document::new(file, text.to_owned(), Encoding::PLAIN))
}

/// Asserts that each span runs forwards, lies in the text and splits no character.
#[track_caller]
pub fn assert_spans(text: &str, spans: impl IntoIterator<Item = Span>) {
    for span in spans {
        assert!(
            text.get(span.start..span.end).is_some(),
            "{span:?} is no slice of a text of {} bytes",
            text.len()
        );
    }
}

/// Asserts that no span starts before the one before it has ended.
#[track_caller]
pub fn assert_in_order(spans: &[Span]) {
    assert!(
        spans.is_sorted_by(|a, b| a.end <= b.start),
        "out of order, or overlapping: {spans:?}"
    );
}

/// Asserts that a plan could be applied, without applying it.
#[track_caller]
pub fn assert_plan(plan: &Plan) {
    for edit in &plan.edits {
        let spans: Vec<Span> = edit.changes.iter().map(|(span, _)| *span).collect();
        assert_spans(&edit.document.text, spans.iter().copied());
        assert_in_order(&spans);
        edit.new_text();
    }
    assert!(plan.moves.steps().len() >= plan.moves.len());
}

/// Some offset of the text that splits no character.
pub fn offset_in(text: &str, choice: usize) -> usize {
    text.floor_char_boundary(choice % (text.len() + 1))
}
