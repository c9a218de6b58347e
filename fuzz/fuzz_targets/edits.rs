//! Applying edits, against plain strings. The input is a text, then its edits, each after a NUL.
//!
//! An edit is four bytes (a line and a column, twice) and then the text to put there.

#![no_main]

use std::path::Path;
use std::sync::Arc;

use icm_core::edit::Plan;
use icm_core::syntax::{Outline, Tree};
use icm_core::text::{EditableText, Lines, Position, Span, Unit};
use icm_lsp_fuzz::{assert_plan, document};

const MOST_EDITS: usize = 8;

struct Edit {
    from: Position,
    to: Position,
    text: String,
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut pieces = bytes.split(|byte| *byte == 0);
    let text = String::from_utf8_lossy(pieces.next().unwrap_or_default());
    let edits: Vec<Edit> = pieces.filter_map(Edit::read).take(MOST_EDITS).collect();
    let unit = [Unit::Utf8, Unit::Utf16, Unit::Char][bytes.len() % 3];
    plan(&text, &edits, unit);
    type_in(&text, &edits, unit);
});

impl Edit {
    fn read(piece: &[u8]) -> Option<Self> {
        let (place, text) = piece.split_first_chunk::<4>()?;
        let position = |line: u8, column: u8| Position {
            line: (line % 48).into(),
            column: (column % 128).into(),
        };
        let (from, to) = (position(place[0], place[1]), position(place[2], place[3]));
        Some(Self {
            from,
            to,
            text: String::from_utf8_lossy(text).into_owned(),
        })
    }

    fn span(&self, text: &str, unit: Unit) -> Span {
        let (from, to) = (offset(text, self.from, unit), offset(text, self.to, unit));
        assert_eq!(Lines::new(text).offset(text, self.from, unit), from);
        Span::new(from.min(to), from.max(to))
    }
}

/// The offset of a position, found the slow way.
fn offset(text: &str, position: Position, unit: Unit) -> usize {
    let (mut line, mut column) = (0, 0);
    for (at, c) in text.char_indices() {
        if c == '\n' && text[..at].ends_with('\r') {
            continue;
        }
        let ends_line = c == '\n' || c == '\r';
        if line == position.line {
            column += match unit {
                Unit::Utf8 => c.len_utf8(),
                Unit::Utf16 => c.len_utf16(),
                Unit::Char => 1,
            };
            if ends_line || column > position.column {
                return at;
            }
        }
        line += usize::from(ends_line);
    }
    text.len()
}

/// One edit after another, as an editor sends them.
fn type_in(text: &str, edits: &[Edit], unit: Unit) {
    let (mut model, mut rope, mut tree) =
        (text.to_owned(), EditableText::new(text), Tree::parse(text));
    for edit in edits {
        let span = edit.span(&model, unit);
        model.replace_range(span.start..span.end, &edit.text);
        rope.replace(Some((edit.from, edit.to)), &edit.text, unit);
        assert_eq!(rope.contents(), model);
        tree = tree.reparse(&model);
        let outline = |tree| format!("{:?}", Outline::new(&model, tree));
        assert_eq!(
            outline(&tree),
            format!("{:?}", Outline::of(&model)),
            "a reparse differs from a fresh parse of {model:?}"
        );
    }
}

/// All edits against the first text. Two that overlap and differ make a plan that is refused.
fn plan(text: &str, edits: &[Edit], unit: Unit) {
    let (document, mut plan) = (document(text), Plan::default());
    let mut kept: Vec<(Span, &str)> = Vec::new();
    for edit in edits {
        let span = edit.span(text, unit);
        plan.replace(&document, span, &edit.text);
        if text[span] == edit.text {
            continue;
        }
        match kept.iter().find(|(other, _)| other.overlaps(span)) {
            None => kept.push((span, &edit.text)),
            Some(&same) if same == (span, edit.text.as_str()) => {}
            Some(_) => return assert!(plan.check(&Arc::default(), Path::new("/")).is_err()),
        }
    }
    assert_plan(&plan);
    kept.sort_by_key(|(span, _)| *span);
    let mut model = text.to_owned();
    kept.iter()
        .rev()
        .for_each(|(span, new)| model.replace_range(span.start..span.end, new));
    assert_eq!(
        plan.edit_of(&document.path)
            .map_or_else(|| text.to_owned(), |edit| edit.new_text()),
        model
    );
}
