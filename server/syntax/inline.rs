//! Code spans, links and plain stretches within a cell or a paragraph, as slices of the source.

use crate::limits;
use crate::text::Span;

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
    let (mut found, mut brackets) = (Vec::new(), Vec::new());
    let mut comments_close = true;
    let mut at = within.start;
    while at < within.end {
        let mut mark = |kind, span, outer: Span| {
            found.push(Inline { kind, span, outer });
            outer.end
        };
        at = match bytes[at] {
            b'\\' if matches!(bytes.get(at + 1), Some(b'[' | b']')) => at + 2,
            b'`' => match code_span_end(text, at, within.end) {
                Ok(end) => mark(
                    InlineKind::Code,
                    Span::of(text[at..end].trim_matches('`').trim(), text),
                    Span::new(at, end),
                ),
                Err(after_run) => after_run,
            },
            b'<' if comments_close && text[at..within.end].starts_with("<!--") => {
                let end = text[at + 4..within.end]
                    .find("-->")
                    .map(|length| at + 4 + length);
                comments_close = end.is_some();
                end.map_or(at + 4, |end| {
                    mark(
                        InlineKind::Comment,
                        Span::new(at + 4, end),
                        Span::new(at, end + 3),
                    )
                })
            }
            b'[' => match wikilink_end(text, at, within.end) {
                Some(end) => {
                    let target = text[at + 2..end - 2]
                        .split('|')
                        .next()
                        .unwrap_or_default()
                        .trim_end_matches('\\');
                    mark(
                        InlineKind::Wikilink,
                        Span::of(target.trim(), text),
                        Span::new(at, end),
                    )
                }
                None => {
                    brackets.push(at);
                    at + 1
                }
            },
            b']' => match brackets
                .pop()
                .and_then(|open| Some((open, destination(text, open, at, within)?)))
            {
                Some((open, (span, end))) => {
                    let outer = Span::new(open, end);
                    let inner = found.split_off(
                        found.partition_point(|inline: &Inline| inline.outer.start < open),
                    );
                    match inner.iter().find(|inline| inline.kind == InlineKind::Link) {
                        Some(image) => found.push(Inline { outer, ..*image }),
                        None => found.push(Inline {
                            kind: InlineKind::Label,
                            span: Span::new(open + 1, at),
                            outer,
                        }),
                    }
                    found.push(Inline {
                        kind: InlineKind::Link,
                        span,
                        outer,
                    });
                    end
                }
                None => at + 1,
            },
            _ => at + 1,
        };
    }
    with_plain_between(found, within)
}

fn with_plain_between(marks: Vec<Inline>, within: Span) -> Vec<Inline> {
    let plain = |span: Span| {
        (!span.is_empty()).then_some(Inline {
            kind: InlineKind::Plain,
            span,
            outer: span,
        })
    };
    let (mut all, mut at) = (Vec::with_capacity(2 * marks.len() + 1), within.start);
    for mark in marks {
        all.extend(plain(Span::new(at, mark.outer.start)));
        all.push(mark);
        at = mark.outer.end;
    }
    all.extend(plain(Span::new(at, within.end)));
    all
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
    while let Some(gap) =
        memchr::memchr(b'`', &bytes[at..]).filter(|gap| at + gap - start <= 4 * limits::PATH_BYTES)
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
    let mut depth = 0usize;
    let (length, _) = inside.char_indices().find(|&(_, c)| {
        depth += usize::from(c == '(');
        c == ')' && depth.checked_sub(1).map(|outer| depth = outer).is_none()
    })?;
    Some((
        Span::of(without_title(&inside[..length]), text),
        close + length + 3,
    ))
}

fn without_title(target: &str) -> &str {
    let target = target.trim();
    match target
        .strip_prefix('<')
        .and_then(|rest| rest.split_once('>'))
    {
        Some((angled, after)) if after.is_empty() || after.starts_with(' ') => angled,
        _ => target[..target
            .find(" \"")
            .or_else(|| target.find(" '"))
            .unwrap_or(target.len())]
            .trim_end(),
    }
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
