//! `@path` imports as Claude Code finds them, which is by their spelling alone. `tests/agents` holds this to the real
//! program.

use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::Document;
use crate::syntax::Block;
use crate::text::Span;

/// The kinds of file that Claude Code takes for text. It passes over any other, such as `.mdc` or `.tsv`.
#[rustfmt::skip]
const LOADED_KINDS: &[&str] = &[
    "md", "txt", "text", "rst", "adoc", "asciidoc", "org", "tex", "latex", "json", "yaml", "yml", "toml", "xml", "csv",
    "html", "htm", "css", "scss", "sass", "less", "js", "ts", "tsx", "jsx", "mjs", "cjs", "mts", "cts", "py", "pyi",
    "pyw", "rb", "erb", "rake", "go", "rs", "java", "kt", "kts", "scala", "c", "cpp", "cc", "cxx", "h", "hpp", "hxx",
    "cs", "swift", "sh", "bash", "zsh", "fish", "ps1", "bat", "cmd", "env", "ini", "cfg", "conf", "config",
    "properties", "sql", "graphql", "gql", "proto", "vue", "svelte", "astro", "ejs", "hbs", "pug", "jade", "php", "pl",
    "pm", "lua", "r", "dart", "ex", "exs", "erl", "hrl", "clj", "cljs", "cljc", "edn", "hs", "lhs", "elm", "ml", "mli",
    "f", "f90", "f95", "for", "cmake", "make", "makefile", "gradle", "sbt", "lock", "log", "diff", "patch",
];

/// A word that opens with `@`. It may as well be a person or a package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// The path as it is written, without the `@`.
    pub span: Span,
    /// The path, with a plain space for each `\ `.
    pub path: String,
    /// Whether punctuation follows that is taken for part of the name. It is not after `.md`.
    pub runs_on: bool,
}

impl Import {
    pub fn is_of_a_loaded_kind(&self) -> bool {
        let kind = Path::new(&self.path).extension();
        kind.is_none_or(|kind| {
            LOADED_KINDS
                .iter()
                .any(|known| kind.eq_ignore_ascii_case(known))
        })
    }
}

/// Whether Claude Code takes a word that starts so for a path. It does not if the first letter has an accent.
pub fn starts_as_a_path(path: &str) -> bool {
    path.starts_with(|c: char| c.is_ascii_alphanumeric() || "._-/~".contains(c))
}

/// A path as an import must spell it.
pub fn spell(path: &str) -> String {
    let opening = if starts_as_a_path(path) { "" } else { "./" };
    format!("{opening}{}", path.replace(' ', "\\ "))
}

/// The imports of a file, in order.
pub fn imports(document: &Document) -> Vec<Import> {
    let text = document.text.as_str();
    let mut found = Vec::new();
    if !text.contains('@') {
        return found;
    }
    let outline = document.outline();
    for stretch in outline.all_stretches().chain(comments(document)) {
        found.extend(imports_in(text, stretch));
    }
    // In a list, Claude Code also looks at the words as they are typed, in code and comments too.
    for item in outline
        .texts()
        .filter(|block| block.marker.is_some() || block.depth > 0)
    {
        found.extend(words_with_at(text, item.span));
    }
    found.sort_by_key(|import| import.span);
    found.dedup();
    found
}

/// The imports of a paragraph, a bullet, a title or a cell, outside its code and comments.
pub fn imports_in(text: &str, within: Span) -> Vec<Import> {
    let may_open = |(at, _): (usize, &str)| !text[within][..at].ends_with(char::is_alphanumeric);
    if !text[within].match_indices('@').any(may_open) {
        return Vec::new();
    }
    // What follows a comment on its line would be taken for HTML.
    let mut within = within;
    while let Some(comment) = text[within].trim_start().strip_prefix("<!--") {
        let after = comment
            .split_once("-->")
            .map_or(&comment[comment.len()..], |(_, after)| after);
        within = Span::of(after, text);
    }
    // To Claude Code a table is a paragraph, so a bar that touches a word is part of it.
    let within = Span::new(
        within.start - usize::from(text[..within.start].ends_with('|')),
        within.end + usize::from(text[within.end..].starts_with('|')),
    );
    let runs = plain_runs(text, within).into_iter();
    runs.flat_map(|run| words_with_at(text, run)).collect()
}

/// The stretches of text between marks. Emphasis, a link or a tag starts a word as a space does.
fn plain_runs(text: &str, within: Span) -> Vec<Span> {
    let (mut runs, mut images) = (Vec::<Span>::new(), 0);
    for (event, range) in Parser::new(&text[within]).into_offset_iter() {
        let span = Span::new(within.start + range.start, within.start + range.end);
        match (event, runs.last_mut()) {
            (Event::Start(Tag::Image { .. }), _) => images += 1,
            (Event::End(TagEnd::Image), _) => images -= 1,
            (Event::Text(_), _) if images > 0 => {}
            (Event::Text(_), Some(run)) if run.end == span.start => run.end = span.end,
            (Event::Text(_), _) => runs.push(span),
            _ => {}
        }
    }
    runs
}

fn words_with_at(text: &str, run: Span) -> impl Iterator<Item = Import> {
    let mut read_to = 0;
    text[run].match_indices('@').filter_map(move |(at, _)| {
        let (before, after) = (&text[..run.start + at], &text[run][at + 1..]);
        let opens_a_word =
            (at == 0 && !before.ends_with('\\')) || before.ends_with(char::is_whitespace);
        if !opens_a_word || at < read_to {
            return None;
        }
        let ends_the_path = |(at, c): &(usize, char)| match c {
            ' ' => !after[..*at].ends_with('\\'),
            '\\' => !after[at + 1..].starts_with(' '),
            c => c.is_whitespace() || *c == '#',
        };
        let word = &after[..after
            .char_indices()
            .find(ends_the_path)
            .map_or(after.len(), |(at, _)| at)];
        read_to = at + 1 + word.len();
        let trimmed = word.trim_end_matches(['.', ',', ':', ';', '!', '?', ')', ']', '}']);
        let written = if trimmed.ends_with(char::is_alphanumeric) {
            trimmed
        } else {
            word
        };
        (!written.is_empty()).then(|| Import {
            span: Span::of(written, text),
            path: written.replace("\\ ", " "),
            runs_on: written != word && !written.to_ascii_lowercase().ends_with(".md"),
        })
    })
}

/// The hidden blocks that are comments, and not front matter.
fn comments(document: &Document) -> impl Iterator<Item = Span> {
    let blocks = document.outline().blocks.iter();
    blocks.filter_map(|block| match block {
        Block::Hidden(span) if document.text[*span].trim_start().starts_with("<!--") => Some(*span),
        _ => None,
    })
}

/// The comments with lines of their own, which Claude Code strips from its memory files.
pub fn block_comments(document: &Document) -> Vec<Span> {
    let up_to_its_end = |span: Span| match document.text[span].rfind("-->") {
        Some(at) => Span::new(span.start, span.start + at + "-->".len()),
        None => span,
    };
    comments(document).map(up_to_its_end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Encoding;

    fn paths(text: &str) -> Vec<String> {
        let document = Document::new("/w/CLAUDE.md".as_ref(), text.to_owned(), Encoding::PLAIN);
        imports(&document)
            .into_iter()
            .map(|import| import.path)
            .collect()
    }

    #[test]
    fn an_import_opens_a_word_and_ends_before_punctuation() {
        for text in [
            "See @a.md.",
            "@a.md: short",
            "(see @a.md)",
            "@a.md#tone",
            "**@a.md**,",
            "_@a.md_",
            "[@a.md](b)",
            "# @a.md",
            "| x |\n|-|\n| @a.md |",
            "<!-- x --> @a.md",
            "- x <!-- @a.md -->",
        ] {
            assert_eq!(paths(text), ["a.md"], "{text}");
        }
        assert_eq!(
            paths(r"@My\ Notes/_a_b.md and @README"),
            ["My Notes/_a_b.md", "README"]
        );
    }

    #[test]
    fn other_words_with_an_at_sign_import_nothing() {
        for text in [
            "(@a.md)",
            "[@a.md]",
            "\"@a.md\"",
            "me@a.md",
            r"\@a.md",
            "`@a.md`",
            "x <!-- @a.md -->",
            "```\n@a.md\n```",
            "|x|\n|-|\n|@a.md|",
            "![@a.md](b)",
        ] {
            assert_eq!(paths(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn no_import_starts_within_another() {
        assert_eq!(paths(r"@a\ @b.md c\ @d.md"), ["a @b.md", "d.md"]);
    }

    #[test]
    fn a_spelled_path_reads_as_itself() {
        assert_eq!(paths(&format!("@{}", spell("a b/c d.md"))), ["a b/c d.md"]);
        assert_eq!(spell("été.md"), "./été.md");
    }
}
