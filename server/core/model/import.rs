//! `@path` imports as the agent's tool finds them, which is by their spelling alone.

use super::Document;
use crate::syntax::{Block, InlineKind, inlines};
use crate::text::Span;

/// A word that opens with `@`. It may as well be a person or a package.
#[derive(Clone, Copy, Debug)]
pub struct Import {
    /// The path, without the `@`.
    pub span: Span,
    /// Whether a `:` or a `,` follows, which the tool takes for part of the name.
    pub runs_on: bool,
}

/// The imports outside code and comments, in order.
pub fn imports(document: &Document) -> Vec<Import> {
    let text = document.text.as_str();
    let mut found = Vec::new();
    if !text.contains('@') {
        return found;
    }
    let stretches = document.outline().stretches();
    for inline in stretches.flat_map(|stretch| inlines(text, stretch)) {
        if inline.kind != InlineKind::Plain {
            continue;
        }
        for word in text[inline.span].split_whitespace() {
            let Some(written) = word.trim_start_matches(['*', '(']).strip_prefix('@') else {
                continue;
            };
            let path = written.trim_end_matches(['.', ',', ':', ';', '!', '?', ')', '*']);
            let runs_on = written[path.len()..].starts_with([':', ',']);
            let path = path.split('#').next().unwrap_or(path);
            if !path.is_empty() {
                found.push(Import {
                    span: Span::of(path, text),
                    runs_on,
                });
            }
        }
    }
    found.sort_by_key(|import| import.span);
    found
}

/// The comments with lines of their own, which Claude Code strips from its memory files.
pub fn block_comments(document: &Document) -> Vec<Span> {
    let mut comments = Vec::new();
    for block in &document.outline().blocks {
        if let Block::Hidden(span) = block
            && document.text[*span].trim_start().starts_with("<!--")
        {
            let end = document.text[*span]
                .rfind("-->")
                .map_or(span.end, |at| span.start + at + "-->".len());
            comments.push(Span::new(span.start, end));
        }
    }
    comments
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Encoding;

    #[test]
    fn finds_imports_outside_code_and_addresses() {
        let text = "See @README. Not `@a.md` or me@b.md, but **@c.md**: and @d.md, too.\n\n```\n@e.md\n```\n";
        let document = Document::new("/w/CLAUDE.md".as_ref(), text.to_owned(), Encoding::PLAIN);
        let found: Vec<_> = imports(&document)
            .iter()
            .map(|import| (&text[import.span], import.runs_on))
            .collect();
        assert_eq!(found, [("README", false), ("c.md", false), ("d.md", true)]);
    }
}
