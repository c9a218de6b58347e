//! Lines, and the conversion between byte offsets and positions. Only LF, CRLF and CR end a line.

use super::Span;

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    Utf16,
    Char,
}

impl Unit {
    pub(super) fn width(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Char => 1,
        }
    }

    /// The characters of a line that lie wholly before `column`.
    pub(super) fn before(
        self,
        column: usize,
        line: impl Iterator<Item = char>,
    ) -> impl Iterator<Item = char> {
        let mut used = 0;
        line.take_while(move |&c| {
            used += self.width(c);
            used <= column && c != '\n' && c != '\r'
        })
    }
}

/// A line and a column, both from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Each line's span, without its line end. A text that ends in a line end has an empty last line.
pub fn line_spans(text: &str) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = memchr::memchr2(b'\n', b'\r', &bytes[start..]).map(|length| start + length);
        next = end.map(|end| {
            let is_crlf = bytes[end..].starts_with(b"\r\n");
            if is_crlf { end + 2 } else { end + 1 }
        });
        Some(Span::new(start, end.unwrap_or(bytes.len())))
    })
}

/// The lines of a stretch of a text.
pub fn line_spans_in(text: &str, within: Span) -> impl Iterator<Item = Span> {
    let stretch = &text[within];
    line_spans(stretch).map(move |line| Span::of(&stretch[line], text))
}

/// The line end that the text uses first.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// The lines of one text.
#[derive(Debug)]
pub struct Lines(Vec<Span>);

impl Lines {
    pub fn new(text: &str) -> Self {
        Self(line_spans(text).collect())
    }

    /// The number of lines, not counting the empty one after a final line end.
    pub fn count(&self) -> usize {
        self.0.len() - usize::from(self.0.last().is_some_and(|last| last.is_empty()))
    }

    pub fn number_at(&self, offset: usize) -> usize {
        self.0.partition_point(|line| line.start <= offset) - 1
    }

    pub fn get(&self, number: usize) -> Option<Span> {
        self.0.get(number).copied()
    }

    /// The line that holds `offset`, without its line end.
    pub fn around(&self, offset: usize) -> Span {
        self.0[self.number_at(offset)]
    }

    pub fn position(&self, text: &str, offset: usize, unit: Unit) -> Position {
        let line = self.number_at(offset);
        let Span { start, end } = self.0[line];
        let before = &text[start..text.floor_char_boundary(offset.min(end))];
        let column = if before.is_ascii() {
            before.len()
        } else {
            before.chars().map(|c| unit.width(c)).sum()
        };
        Position { line, column }
    }

    /// The offset of a position. One past a line, past the text or inside a character is pulled back.
    pub fn offset(&self, text: &str, position: Position, unit: Unit) -> usize {
        let Some(line) = self.get(position.line) else {
            return text.len();
        };
        line.start
            + unit
                .before(position.column, text[line].chars())
                .map(char::len_utf8)
                .sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lf_crlf_and_cr_end_a_line() {
        let text = "a\u{c}b\u{2028}c\r\nd\re\n";
        assert_eq!(
            line_spans(text).map(|line| &text[line]).collect::<Vec<_>>(),
            ["a\u{c}b\u{2028}c", "d", "e", ""]
        );
    }

    #[test]
    fn columns_count_the_unit_asked_for() {
        let (text, x) = ("語😀x", 7);
        let lines = Lines::new(text);
        let columns =
            [Unit::Utf8, Unit::Utf16, Unit::Char].map(|unit| lines.position(text, x, unit).column);
        assert_eq!(columns, [7, 3, 2]);
    }

    #[test]
    fn impossible_positions_are_pulled_back() {
        let text = "😀\nx";
        let offset =
            |line, column| Lines::new(text).offset(text, Position { line, column }, Unit::Utf16);
        assert_eq!([offset(0, 1), offset(0, 99), offset(9, 0)], [0, 4, 6]);
    }
}
