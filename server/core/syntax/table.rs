//! Table rows, split as a reader would split them.

use super::inline::code_span_end;
use crate::text::Span;

/// Rows that belong together as an agent sees it, even where a markdown parser would see no table.
#[derive(Debug, Default)]
pub struct Table {
    /// Absent while a table is half typed, or when its author left out the line of dashes.
    pub header: Option<Row>,
    pub rows: Vec<Row>,
}

impl Table {
    /// The cells of its header.
    pub fn titles(&self) -> &[Span] {
        self.header.as_ref().map_or(&[], |header| &header.cells)
    }
}

/// One line of a table.
#[derive(Debug)]
pub struct Row {
    pub span: Span,
    /// Each cell with its padding, without its pipes.
    pub cells: Vec<Span>,
}

impl Row {
    pub(super) fn new(text: &str, span: Span) -> Self {
        Self {
            span,
            cells: cells(text, span),
        }
    }
}

/// Whether a line is the one of dashes under a header.
pub(super) fn is_rule(line: &str) -> bool {
    let is_part_of_rule = |c: char| c.is_whitespace() || matches!(c, '|' | ':' | '-' | '–' | '—');
    line.chars().all(is_part_of_rule) && line.contains(['-', '–', '—'])
}

/// The cells of a line. An escaped pipe, or one in a code span or a wikilink, splits nothing.
pub fn cells(text: &str, line: Span) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut cells = Vec::new();
    let (mut start, mut at) = (line.start, line.start);
    while at < line.end {
        at = match bytes[at] {
            // A closing backslash is a Windows folder more often than an escape, so only `\|` is one.
            b'\\' if bytes.get(at + 1) == Some(&b'|') => at + 2,
            b'`' => match code_span_end(text, at, line.end) {
                // With a padded pipe inside, an unclosed backtick has paired with one of a later cell.
                Ok(end)
                    if !text[at..end].contains(" | ")
                        || text[line].matches('`').count().is_multiple_of(2) =>
                {
                    end
                }
                Ok(_) => at + 1,
                Err(after_run) => after_run,
            },
            b'[' => super::inline::wikilink_end(text, at, line.end).unwrap_or(at + 1),
            b'|' => {
                if at > line.start {
                    cells.push(Span::new(start, at));
                }
                start = at + 1;
                start
            }
            _ => at + 1,
        };
    }
    let last = Span::new(start.min(line.end), line.end);
    if !text[last].trim().is_empty() {
        cells.push(last);
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str) -> Vec<&str> {
        cells(line, Span::new(0, line.len()))
            .into_iter()
            .map(|cell| line[cell].trim())
            .collect()
    }

    #[test]
    fn empty_cells_keep_their_places() {
        assert_eq!(split("|a||c|"), ["a", "", "c"]);
        assert_eq!(split("|| d |"), ["", "d"]);
        assert_eq!(split("a | b"), ["a", "b"]);
    }

    #[test]
    fn a_pipe_inside_a_mark_splits_nothing() {
        assert_eq!(
            split(r"| `a | b` | c \| d | [[e|f]] |"),
            ["`a | b`", r"c \| d", "[[e|f]]"]
        );
        assert_eq!(split("| `half | `whole` |"), ["`half", "`whole`"]);
    }
}
