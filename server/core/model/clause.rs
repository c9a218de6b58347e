//! Splitting the words around a path at their punctuation. What a clause says holds for that clause alone.

use crate::text::Span;

/// What ends a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    OpenBracket,
    CloseBracket,
    Comma,
    /// A semicolon, or a `<br>` in a cell.
    Semicolon,
    Colon,
    Dash,
    Sentence,
    /// The end of the stretch: a path, or the end of the cell or bullet.
    End,
}

/// A run of words with no punctuation in it. It may be empty.
#[derive(Clone, Copy, Debug)]
pub struct Clause {
    pub span: Span,
    pub stop: Stop,
}

/// The clauses of a stretch, without its comments. The last one always stops at [`Stop::End`].
pub fn clauses(text: &str, within: Span) -> Vec<Clause> {
    let mut found = Vec::new();
    let (mut start, mut at) = (within.start, within.start);
    while let Some(words) = text[at..within.end]
        .bytes()
        .position(|byte| !is_in_words(byte))
        && let Some(c) = text[at + words..].chars().next()
    {
        at += words;
        let Some((stop, length)) = stop_at(c, &text[start..at], &text[at..within.end]) else {
            at += c.len_utf8();
            continue;
        };
        found.push(Clause {
            span: without_marks(text, Span::new(start, at)),
            stop,
        });
        at += length;
        start = at;
    }
    found.push(Clause {
        span: without_marks(text, Span::new(start, within.end)),
        stop: Stop::End,
    });
    found
}

fn is_in_words(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b' '
}

/// The stop that `rest` opens with, and its length. `c` is the first character of `rest`.
fn stop_at(c: char, before: &str, rest: &str) -> Option<(Stop, usize)> {
    let after = &rest[c.len_utf8()..];
    let stop = match c {
        '(' | '（' => Stop::OpenBracket,
        ')' | '）' => Stop::CloseBracket,
        ',' | '，' | '、' => Stop::Comma,
        ';' | '；' => Stop::Semicolon,
        ':' | '：' => Stop::Colon,
        '—' | '–' => Stop::Dash,
        '。' => Stop::Sentence,
        '-' if before.ends_with(' ') && after.starts_with(' ') => Stop::Dash,
        '-' if before.ends_with(' ') && after.starts_with("- ") => return Some((Stop::Dash, 2)),
        '.' | '!' | '?' if ends_sentence(before, after) => Stop::Sentence,
        '<' if after.starts_with("br") => return Some((Stop::Semicolon, line_break_length(rest)?)),
        '<' if after.starts_with("!--") => {
            let length = rest.find("-->").map_or(rest.len(), |end| end + "-->".len());
            return Some((Stop::Comma, length));
        }
        _ => return None,
    };
    Some((stop, c.len_utf8()))
}

/// The length of the `<br>` or `<br />` that a text opens with. `<brand>` is a blank.
fn line_break_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("<br")?;
    let end = rest.find(['<', '>'])?;
    let is_a_break = rest.starts_with(['>', '/', ' ']) && rest[end..].starts_with('>');
    is_a_break.then_some("<br>".len() + end)
}

/// The dot of `e.g.` or `v1.2` ends none.
fn ends_sentence(before: &str, after: &str) -> bool {
    let is_abbreviation = before.chars().nth_back(1) == Some('.');
    let after = after.trim_start_matches(['*', '_', '"', '”']);
    !is_abbreviation && (after.is_empty() || after.starts_with(char::is_whitespace))
}

fn without_marks(text: &str, span: Span) -> Span {
    let is_mark = |c: char| c.is_whitespace() || matches!(c, '*' | '_');
    Span::of(text[span].trim_matches(is_mark), text)
}

#[cfg(test)]
mod tests {
    use super::Stop::*;
    use super::*;

    fn split(text: &str) -> Vec<(&str, Stop)> {
        let all = clauses(text, Span::new(0, text.len())).into_iter();
        all.map(|clause| (&text[clause.span], clause.stop))
            .collect()
    }

    #[test]
    fn punctuation_parts_clauses() {
        assert_eq!(
            split("**Layer 3** (per-run): a - b. C<br>d"),
            [
                ("Layer 3", OpenBracket),
                ("per-run", CloseBracket),
                ("", Colon),
                ("a", Dash),
                ("b", Sentence),
                ("C", Semicolon),
                ("d", End)
            ]
        );
    }

    #[test]
    fn abbreviations_and_comments_say_nothing() {
        assert_eq!(
            split("e.g. v1.2 <!-- optional -->"),
            [("e.g. v1.2", Comma), ("", End)]
        );
    }
}
