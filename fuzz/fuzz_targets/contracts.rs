//! Reading one file, from its bytes to its meaning.

#![no_main]

use std::sync::Arc;

use icm_core::model::{Document, adapter, placeholder, suppression};
use icm_core::reading::{self, Conventions};
use icm_core::syntax::{Block, inlines};
use icm_core::text::Encoding;
use icm_lsp_fuzz::{assert_in_order, assert_spans, document};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((text, encoding)) = Encoding::decode(bytes.to_vec()) else {
        return;
    };
    if !matches!(encoding, Encoding::Lossy(_)) {
        assert_eq!(
            encoding.encode(&text).as_deref(),
            Some(bytes),
            "saving changes a file that nobody edited"
        );
    }
    let document = document(&text);
    outline(&document);
    meaning(&document);
    marks(&document);
});

fn outline(document: &Document) {
    let (text, outline) = (&document.text, document.outline());
    assert_spans(
        text,
        outline.too_deep.into_iter().chain([document.headline()]),
    );
    assert_in_order(
        &outline
            .headings
            .iter()
            .map(|heading| heading.span)
            .collect::<Vec<_>>(),
    );
    for heading in &outline.headings {
        assert_spans(text, [heading.span, heading.title, heading.section]);
        assert!(
            heading.section.covers(heading.span) && heading.span.covers(heading.title),
            "{heading:?}"
        );
    }
    for block in &outline.blocks {
        match block {
            Block::Heading(at) => assert!(*at < outline.headings.len()),
            Block::Table(table) => {
                for row in table.header.iter().chain(&table.rows) {
                    assert_spans(text, row.cells.iter().copied().chain([row.span]));
                    assert_in_order(&row.cells);
                }
            }
            Block::Text(words) => {
                assert_spans(text, words.marker.into_iter().chain([words.span]));
                assert_spans(
                    text,
                    inlines(text, words.span)
                        .iter()
                        .flat_map(|inline| [inline.span, inline.outer]),
                );
            }
            Block::Fence(span) | Block::Hidden(span) => assert_spans(text, [*span]),
        }
    }
}

fn meaning(document: &Arc<Document>) {
    let (text, meaning) = (
        &document.text,
        reading::read(document, &Conventions::default()),
    );
    assert_spans(
        text,
        meaning
            .parts
            .iter()
            .flat_map(|part| [part.title, part.span]),
    );
    assert_spans(text, meaning.pathless_inputs.iter().copied());
    assert_spans(text, meaning.cuts.iter().map(|(span, _)| *span));
    for (reference, reading) in &meaning.paths {
        assert_spans(text, [reference.span, reference.outer, reference.entry]);
        assert_spans(
            text,
            reference.citations.iter().map(|citation| citation.span),
        );
        assert_spans(text, reading.evidence.iter().map(|signal| signal.span));
        assert!(reference.outer.covers(reference.span), "{reference:?}");
    }
}

fn marks(document: &Document) {
    let text = &document.text;
    for found in placeholder::find(text) {
        assert_spans(text, [found.span, found.name_span]);
        assert_spans(text, placeholder::mentions(text, found.name));
        found.is_shown(document);
    }
    suppression::find(document);
    assert!(adapter::is_generated(&adapter::generate(text)));
}
