//! Reading a scope and finding its sections. The first line is the scope, and the rest is the file that it cites.

#![no_main]

use icm_core::model::section;
use icm_core::reading::{Vocabulary, Wording, scope};
use icm_core::text::Span;
use icm_lsp_fuzz::{assert_in_order, assert_spans, document};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (cell, text) = input.split_once('\n').unwrap_or((input, ""));
    let (row, cited) = (format!("| é |{cell}| é |"), document(text));
    let start = "| é |".len();
    let within = Span::new(start, start + cell.len());
    let wording = Wording {
        text: &row,
        vocabulary: &Vocabulary::default(),
    };
    let citations = scope::in_cell(wording, within);
    for citation in &citations {
        assert_spans(&row, [citation.span]);
        assert!(within.covers(citation.span), "a citation leaves its cell");
        assert_spans(
            text,
            section::find(&cited, citation).map(section::Match::span),
        );
        for heading in &cited.outline().headings {
            section::names_wholly(citation, &text[heading.title]);
        }
    }
    if let Some(selected) = section::select(&cited, &citations) {
        assert_spans(text, selected.iter().copied());
        assert_in_order(&selected);
    }
    section::fragment(cell);
    section::plain(cell);
});
