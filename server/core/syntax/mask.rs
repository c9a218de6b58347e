//! The text as tree-sitter gets it: nothing but the marks that shape blocks.
//!
//! The grammar loses the headings after a half-typed table, aborts on deep nesting, and spends most of its time on
//! prose. So a table's rows and front matter become blank lines, the words of a line become one letter, and a run of
//! blank or of plain lines becomes one row.

use crate::limits;
use crate::text::{Span, line_spans};

/// Files lose theirs when they are read, but an editor may send it along.
pub const BOM: char = '\u{feff}';
/// What a word processor leaves in place of a list marker.
pub const TYPED_BULLET: &str = "• ";
const FILLER: u8 = b'a';
/// Indentation nests lists too, so it is bounded like their markers.
pub const INDENT: usize = 4 * limits::NESTING;

/// The masked text, with the way back from its rows to the lines of the real one.
#[derive(Debug, Default)]
pub struct Mask {
    /// Each row ends in a line feed.
    pub bytes: Vec<u8>,
    /// For each row, the lines of the text that it stands for.
    pub rows: Vec<Span>,
}

pub fn mask(text: &str) -> Mask {
    let body = front_matter(text).end;
    let mut mask = Mask::default();
    let (mut row, mut last_row) = (Vec::new(), Vec::new());
    for line in line_spans(text) {
        row.clear();
        if line.end > body {
            row.extend(text[line].trim_start_matches(BOM).as_bytes());
            mask_line(&mut row);
        }
        let is_repeated = row == last_row && matches!(row[..], [] | [FILLER]);
        match mask.rows.last_mut() {
            Some(lines) if is_repeated => lines.end = line.end,
            _ => {
                mask.bytes.extend(&row);
                mask.bytes.push(b'\n');
                mask.rows.push(line);
                std::mem::swap(&mut row, &mut last_row);
            }
        }
    }
    mask
}

/// The YAML block that opens the text; empty when there is none.
pub fn front_matter(text: &str) -> Span {
    let mut lines = line_spans(text).peekable();
    let first = lines.next().unwrap_or_default();
    if text[first].trim_start_matches(BOM).trim_end() != "---" {
        return Span::default();
    }
    let opens_with_key = lines
        .peek()
        .is_some_and(|&line| text[line].contains(':') || text[line].trim_end() == "---");
    if !opens_with_key {
        return Span::default();
    }
    let last = lines.find(|&line| matches!(text[line].trim_end(), "---" | "..."));
    Span::new(0, last.map_or(0, |line| line.end))
}

fn mask_line(line: &mut Vec<u8>) {
    let head = line.len().min(INDENT);
    for at in 1..head {
        if line[at - 1..=at] == *"\u{a0}".as_bytes() {
            line[at - 1..=at].fill(b' ');
        }
    }
    let indent = line.len() - line.trim_ascii_start().len();
    if line[indent..].starts_with(TYPED_BULLET.as_bytes()) {
        line[indent..indent + TYPED_BULLET.len()].copy_from_slice(b"-   ");
    }
    let marks = container_marks(line);
    let rest = &line[marks..];
    let run = |mark: u8| rest.iter().take_while(|&&byte| byte == mark).count();
    let only = |mark: u8| {
        rest.len() <= INDENT
            && rest
                .iter()
                .all(|&byte| byte == mark || byte.is_ascii_whitespace())
    };
    let kept = match rest.first() {
        Some(b'|') => return line.truncate(line[..marks].trim_ascii_end().len()),
        Some(b'#') => {
            run(b'#') + usize::from(rest.get(run(b'#')).is_some_and(u8::is_ascii_whitespace))
        }
        Some(b'`') if run(b'`') >= 3 && !rest[run(b'`')..].contains(&b'`') => run(b'`'),
        Some(b'~') if run(b'~') >= 3 => run(b'~'),
        Some(&mark @ (b'-' | b'=' | b'*' | b'_')) if only(mark) => rest.len(),
        _ => 0,
    };
    let has_words = rest.trim_ascii_end().len() > kept;
    line.truncate(marks + kept);
    if has_words {
        line.push(FILLER);
    }
    line.truncate(line.trim_ascii_end().len());
}

/// The length of the indentation, quote marks and list markers that open a line.
fn container_marks(line: &[u8]) -> usize {
    let mut at = 0;
    for _ in 0..limits::NESTING {
        at += line[at..]
            .iter()
            .take(INDENT.saturating_sub(at))
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count();
        let Some(length) = marker(&line[at..]) else {
            break;
        };
        // A tab is one byte, and up to four columns.
        let tabs = line[..at].iter().filter(|&&byte| byte == b'\t').count();
        if at + 3 * tabs >= INDENT {
            break;
        }
        at += length;
    }
    at
}

/// The length of the quote mark or list marker that `rest` starts with.
pub fn marker(rest: &[u8]) -> Option<usize> {
    const MOST_DIGITS: usize = 9;
    let digits = rest
        .iter()
        .take(MOST_DIGITS + 1)
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let length = match (digits, rest.get(digits)?) {
        (0, b'>') => return Some(1),
        (0, b'-' | b'*' | b'+') | (1..=MOST_DIGITS, b'.' | b')') => digits + 1,
        _ => return None,
    };
    let after = &rest[length..];
    matches!(after, [] | [b' ' | b'\t', ..] | [0xc2, 0xa0, ..]).then_some(length)
}
