//! Code spans, links and plain stretches within a cell or a paragraph, as slices of the source.

use crate::limits;
use crate::text::{Span, before_first};

/// How far from its opening backticks the closing ones are looked for, in bytes.
const CODE_SPAN_BYTES: usize = 4 * limits::PATH_BYTES;

/// The marks that change how a path inside them is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlineKind {
    Plain,
    Code,
    /// The destination of a link or an image.
    Link,
    Wikilink,
    /// What a link shows.
    Label,
    Comment,
}

/// One part of a cell or a paragraph.
#[derive(Clone, Copy, Debug)]
pub struct Inline {
    pub kind: InlineKind,
    /// The content alone.
    pub span: Span,
    /// The content with its backticks or brackets.
    pub outer: Span,
}

/// Splits a stretch of text into its inline parts, in order.
pub fn inlines(text: &str, within: Span) -> Vec<Inline> {
    let bytes = text.as_bytes();
    let mut marks = Marks {
        text,
        within,
        found: Vec::new(),
        open_brackets: Vec::new(),
        comments_close: true,
    };
    let mut at = within.start;
    while at < within.end {
        at = match bytes[at] {
            b'\\' if matches!(bytes.get(at + 1), Some(b'[' | b']')) => at + 2,
            b'`' => marks.backtick(at),
            b'<' => marks.angle_bracket(at),
            b'[' => marks.opening_bracket(at),
            b']' => marks.closing_bracket(at),
            _ => at + 1,
        };
    }
    with_plain_between(marks.found, within)
}

/// Collects the marks of one stretch. Each method reads the character at an offset, and returns where to go on.
struct Marks<'a> {
    text: &'a str,
    within: Span,
    found: Vec<Inline>,
    open_brackets: Vec<usize>,
    /// Once one comment is left open, so are all after it, and searching for each one's end would be quadratic.
    comments_close: bool,
}

impl Marks<'_> {
    fn add(&mut self, kind: InlineKind, span: Span, outer: Span) {
        self.found.push(Inline { kind, span, outer });
    }

    fn backtick(&mut self, at: usize) -> usize {
        let text = self.text;
        match code_span_end(text, at, self.within.end) {
            Ok(end) => {
                let code = text[at..end].trim_matches('`').trim();
                self.add(InlineKind::Code, Span::of(code, text), Span::new(at, end));
                end
            }
            Err(after_run) => after_run,
        }
    }

    fn angle_bracket(&mut self, at: usize) -> usize {
        if !self.comments_close || !self.text[at..self.within.end].starts_with("<!--") {
            return at + 1;
        }
        let start = at + "<!--".len();
        let Some(length) = self.text[start..self.within.end].find("-->") else {
            self.comments_close = false;
            return start;
        };
        let words = Span::new(start, start + length);
        let end = words.end + "-->".len();
        self.add(InlineKind::Comment, words, Span::new(at, end));
        end
    }

    fn opening_bracket(&mut self, at: usize) -> usize {
        let Some(end) = wikilink_end(self.text, at, self.within.end) else {
            self.open_brackets.push(at);
            return at + 1;
        };
        let inside = &self.text[at + "[[".len()..end - "]]".len()];
        let target = before_first(inside, &['|']);
        let target = Span::of(target.trim_end_matches('\\').trim(), self.text);
        self.add(InlineKind::Wikilink, target, Span::new(at, end));
        end
    }

    fn closing_bracket(&mut self, at: usize) -> usize {
        let Some(open) = self.open_brackets.pop() else {
            return at + 1;
        };
        let Some((target, end)) = destination(self.text, open, at, self.within) else {
            return at + 1;
        };
        let outer = Span::new(open, end);
        // The marks inside a label give way to it, unless one is an image.
        let first_inside = self.found.partition_point(|mark| mark.outer.start < open);
        let inside = self.found.split_off(first_inside);
        match inside.iter().find(|mark| mark.kind == InlineKind::Link) {
            Some(image) => self.add(InlineKind::Link, image.span, outer),
            None => self.add(InlineKind::Label, Span::new(open + 1, at), outer),
        }
        self.add(InlineKind::Link, target, outer);
        end
    }
}

fn with_plain_between(marks: Vec<Inline>, within: Span) -> Vec<Inline> {
    let plain = |span: Span| {
        (!span.is_empty()).then_some(Inline {
            kind: InlineKind::Plain,
            span,
            outer: span,
        })
    };
    let mut all = Vec::with_capacity(2 * marks.len() + 1);
    let mut at = within.start;
    for mark in marks {
        all.extend(plain(Span::new(at, mark.outer.start)));
        all.push(mark);
        at = mark.outer.end;
    }
    all.extend(plain(Span::new(at, within.end)));
    all
}

/// What a text opens with in bold, and what follows that.
pub fn bold_label(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix("**")?.split_once("**")
}

/// The end of the code span that opens at `start`, or else the end of its opening backticks.
pub(super) fn code_span_end(text: &str, start: usize, limit: usize) -> Result<usize, usize> {
    let bytes = &text.as_bytes()[..limit];
    let run = |from: usize| {
        bytes[from..]
            .iter()
            .take_while(|&&byte| byte == b'`')
            .count()
    };
    let opening = run(start);
    let mut at = start + opening;
    while let Some(gap) = memchr::memchr(b'`', &bytes[at..])
        && at + gap - start <= CODE_SPAN_BYTES
    {
        let closing = run(at + gap);
        at += gap + closing;
        if closing == opening {
            return Ok(at);
        }
    }
    Err(start + opening)
}

/// The end of the `[[wikilink]]` that opens at `start`.
pub(super) fn wikilink_end(text: &str, start: usize, limit: usize) -> Option<usize> {
    let rest = text[start..limit].strip_prefix("[[")?;
    let length = rest.find(['[', ']', '\n', '\r'])?;
    (length > 0 && rest[length..].starts_with("]]")).then_some(start + length + 4)
}

/// The destination after the brackets `open..close`, and the end of the whole link.
fn destination(text: &str, open: usize, close: usize, within: Span) -> Option<(Span, usize)> {
    let rest =
        &text[close + 1..text.floor_char_boundary(within.end.min(close + limits::PATH_BYTES))];
    let rest = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
    if let Some(defined) = rest.strip_prefix(": ") {
        // `[name]: path` defines a link, if it has its line to itself and is no footnote.
        let alone = (open == within.start || text[..open].ends_with(['\n', '\r']))
            && !text[open..].starts_with("[^");
        let target = without_title(defined);
        let is_one_path = target.contains(['/', '.']) && !target.contains([' ', '`']);
        return (alone && is_one_path).then(|| (Span::of(target, text), Span::of(rest, text).end));
    }
    let inside = rest.strip_prefix('(')?;
    let length = closing_parenthesis(inside)?;
    let target = without_title(&inside[..length]);
    Some((Span::of(target, text), close + "]()".len() + length))
}

/// Where the first `)` is that closes no `(` of the text. One that is escaped counts only as the last.
fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    for (at, c) in text.char_indices() {
        match c {
            '(' | ')' if text[..at].ends_with('\\') && text[at + 1..].contains(')') => {}
            '(' => depth += 1,
            ')' if depth == 0 => return Some(at),
            ')' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn without_title(target: &str) -> &str {
    let target = target.trim();
    if let Some(rest) = target.strip_prefix('<')
        && let Some((angled, after)) = rest.split_once('>')
        && (after.is_empty() || after.starts_with(' '))
    {
        return angled;
    }
    let title = target.find(" \"").or_else(|| target.find(" '"));
    target[..title.unwrap_or(target.len())].trim_end()
}

#[cfg(test)]
mod tests {
    use super::InlineKind::*;
    use super::*;

    fn marks(text: &str) -> Vec<(InlineKind, &str)> {
        let all = inlines(text, Span::new(0, text.len())).into_iter();
        all.filter(|inline| inline.kind != Plain)
            .map(|inline| (inline.kind, &text[inline.span]))
            .collect()
    }

    #[test]
    fn paths_come_from_the_source_unchanged() {
        assert_eq!(
            marks("`[slug]-x.md` and ``a`b``"),
            [(Code, "[slug]-x.md"), (Code, "a`b")]
        );
        assert_eq!(
            marks("[`a`](b(1).md \"title\")"),
            [(Label, "`a`"), (Link, "b(1).md")]
        );
        assert_eq!(
            marks("[a](<b c.md>) [[d#e|f]]"),
            [(Label, "a"), (Link, "b c.md"), (Wikilink, "d#e")]
        );
        assert_eq!(marks("[a]: ./b.md"), [(Label, "a"), (Link, "./b.md")]);
    }

    #[test]
    fn a_link_in_code_or_a_comment_is_no_link() {
        assert_eq!(
            marks("`[a](b.md)` <!--[c](d.md)-->"),
            [(Code, "[a](b.md)"), (Comment, "[c](d.md)")]
        );
    }

    #[test]
    fn odd_brackets_are_plain() {
        assert_eq!(marks("[][][] [two words]:"), []);
    }
}
