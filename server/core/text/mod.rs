//! Text as people save it: spans, lines, encodings, and the ropes of open files.

mod encoding;
mod lines;
mod rope;

pub use encoding::Encoding;
pub use lines::{Lines, Position, Unit, line_end, line_spans, line_spans_in};
pub use rope::EditableText;

use std::ops::Index;

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// Where `part`, which must be a slice of `text`, lies in it.
    pub fn of(part: &str, text: &str) -> Self {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        debug_assert!(start + part.len() <= text.len());
        Self::new(start, start + part.len())
    }

    pub const fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// Whether a cursor at `offset` is in the span or at either edge.
    pub const fn touches(self, offset: usize) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub const fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub const fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// Whether two spans overlap, or one ends where the other starts.
    pub const fn meets(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// What it has before and after a span within it.
    pub fn sides_of(self, inner: Self) -> [Self; 2] {
        [
            Self::new(self.start, inner.start.max(self.start)),
            Self::new(inner.end.min(self.end), self.end),
        ]
    }

    /// The span without the white space at its ends.
    pub fn trim(self, text: &str) -> Self {
        Self::of(text[self].trim(), text)
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.start..span.end]
    }
}

impl Index<Span> for String {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self.as_str()[span]
    }
}

/// What stands before the first of some marks. Without one, that is all of the text.
pub fn before_first<'a>(text: &'a str, marks: &[char]) -> &'a str {
    text.split(marks).next().unwrap_or(text)
}

/// What stands after the last of some marks. Without one, that is all of the text.
pub fn after_last<'a>(text: &'a str, marks: &[char]) -> &'a str {
    text.rsplit(marks).next().unwrap_or(text)
}

/// What is left of a text without some spans.
pub fn around(text: &str, spans: Vec<Span>) -> Vec<Span> {
    let (mut left, mut start) = (Vec::new(), 0);
    for span in merge(spans).into_iter().chain([Span::at(text.len())]) {
        left.extend((start < span.start).then_some(Span::new(start, span.start)));
        start = span.end;
    }
    left
}

/// The spans in order, with those that overlap or meet joined.
pub fn merge(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    spans
}
