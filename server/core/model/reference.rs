//! A path as an author wrote it: where, and in what form.

use itertools::Itertools;

use crate::path;
use crate::text::Span;

/// The markup around a path, which a rewrite must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Code,
    Bare,
    Link,
    Wikilink,
    /// `@path`.
    Import,
    /// A line of a folder map.
    Drawn,
    /// A word of a command, a code block, a comment or a link's label. A rename follows it, and no agent does.
    Quoted,
}

/// Some text that may be a path. How it is read is for `reading` to say, and where it leads for the resolver.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The path alone, without backticks, brackets or fragment.
    pub span: Span,
    /// The path with its marks, and a link's label.
    pub outer: Span,
    /// The path decoded, with `/` as its separator. Empty for a link to a heading of the same file.
    pub path: String,
    pub form: Form,
    /// The row, bullet or paragraph that holds it.
    pub entry: Span,
    /// The heading or the line that introduces its entry. A folder named there is a base for it.
    pub lead_in: Option<Span>,
    pub citations: Vec<Citation>,
    /// In a folder map, the folders drawn above it.
    pub drawn_under: String,
}

impl Reference {
    pub(super) fn new(span: Span, path: String, form: Form) -> Self {
        Self {
            span,
            outer: span,
            path,
            form,
            entry: span,
            lead_in: None,
            citations: Vec::new(),
            drawn_under: String::new(),
        }
    }

    pub fn is_link(&self) -> bool {
        matches!(self.form, Form::Link | Form::Wikilink)
    }

    /// Whether a viewer follows it from its file's own folder: a markdown link, or one in HTML.
    pub fn is_followed_by_viewer(&self, text: &str) -> bool {
        let before = &text[..self.span.start];
        let is_html = before.ends_with("href=\"") || before.ends_with("src=\"");
        self.form == Form::Link || (self.form == Form::Bare && is_html)
    }

    pub fn is_quoted(&self) -> bool {
        self.form == Form::Quoted
    }

    /// Whether nothing but its shape sets it apart from the words around it, as with a stage's name in passing.
    pub fn is_plain_word(&self) -> bool {
        self.form == Form::Bare && !self.path.contains('/') && path::extension(&self.path).is_none()
    }

    /// Whether it ends in a slash, or in a name that no file would have.
    pub fn names_a_folder(&self) -> bool {
        self.path.ends_with('/')
            || (path::extension(self.name()).is_none() && !self.name().contains('*'))
    }

    /// Whether an extension or a closing slash marks it as a path.
    pub fn has_extension_or_slash(&self) -> bool {
        path::extension(self.name()).is_some() || self.path.ends_with('/')
    }

    /// Whether it is a name with no folder before it.
    pub fn is_bare_name(&self) -> bool {
        !self.path.trim_end_matches('/').contains('/') && !self.is_dotted()
    }

    /// Whether it starts with `./` or `../`.
    pub fn is_dotted(&self) -> bool {
        matches!(self.path.split('/').next(), Some("." | ".."))
    }

    pub fn name(&self) -> &str {
        path::segments(&self.path).next_back().unwrap_or_default()
    }

    /// What stands before and after it in its row, bullet or paragraph.
    pub fn sides(&self) -> [Span; 2] {
        self.entry.sides_of(self.outer)
    }

    /// The text that spells `new_path` in this reference's form. Names that stay keep their exact spelling.
    pub fn respell(&self, text: &str, new_path: &str) -> String {
        if self.form == Form::Import {
            return super::import::spell(new_path);
        }
        let written = &text[self.span];
        let separator = if written.contains('/') || !self.path.contains('/') {
            "/"
        } else {
            "\\"
        };
        let old: Vec<(&str, &str)> = self.path.split('/').zip(written.split(separator)).collect();
        let is_aligned = self.path.split('/').count() == written.split(separator).count();
        let takes_spaces = written.contains(' ') || text[..self.span.start].ends_with('<');
        let spell = |name: &str| {
            let kept = old.iter().find(|(decoded, _)| *decoded == name);
            match kept {
                Some((_, as_written)) if is_aligned => (*as_written).to_owned(),
                _ if self.form == Form::Link && takes_spaces => escape_marks(name),
                _ if self.form == Form::Link => escape_for_link(name),
                _ => name.to_owned(),
            }
        };
        let spelled = new_path.split('/').map(spell).join(separator);
        let is_in_code = text[..self.span.start].ends_with('`');
        let needs_backticks = self.form == Form::Bare && spelled.contains(' ');
        if needs_backticks && !takes_spaces && !is_in_code {
            format!("`{spelled}`")
        } else {
            spelled
        }
    }

    /// `new_path`, with the `./`, `/` and closing slash that this reference has.
    pub fn in_style(&self, new_path: &str) -> String {
        let opening = match self.path.split('/').next() {
            Some(".") if !new_path.starts_with("../") && new_path != ".." => "./",
            Some("") if !self.path.is_empty() && !new_path.starts_with("..") => "/",
            _ => "",
        };
        format!(
            "{opening}{new_path}{}",
            if self.path.ends_with('/') { "/" } else { "" }
        )
    }
}

/// A name or a path as the target of a link must spell it.
pub fn escape_for_link(path: &str) -> String {
    escape_marks(path).replace(' ', "%20")
}

fn escape_marks(path: &str) -> String {
    path.replace('%', "%25")
        .replace('#', "%23")
        .replace('(', "%28")
        .replace(')', "%29")
}

/// A section that a reference names.
#[derive(Clone, Debug)]
pub struct Citation {
    /// The name alone, without quotes.
    pub span: Span,
    pub name: String,
    pub kind: CitationKind,
    /// Whether it closes a range that the citation before it opens.
    pub closes_range: bool,
    /// Whether the stage reads this and no more. It does not in `everything except "Tone"`.
    pub narrows: bool,
}

/// How a section is cited, which says how surely it is meant as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CitationKind {
    Quoted,
    /// Quoted and called a column, whose header people quote loosely.
    Column,
    /// After `#`, where a link spells a heading in lower case with hyphens.
    Fragment,
    /// Not quoted, but called a section: `Tone section`, `§ Tone`.
    Named,
    /// Words that count only if a heading happens to match them.
    Loose,
}

impl Citation {
    /// One that narrows what is read, and closes no range.
    pub fn new(span: Span, name: String, kind: CitationKind) -> Self {
        Self {
            span,
            name,
            kind,
            closes_range: false,
            narrows: true,
        }
    }

    /// Whether it is surely meant as a section, so that its absence is an error.
    pub fn is_firm(&self) -> bool {
        matches!(
            self.kind,
            CitationKind::Quoted | CitationKind::Column | CitationKind::Fragment
        )
    }

    /// Whether it is a link's `#A#B`, for the heading B under A. Its span is then that of B alone.
    pub fn is_nested(&self) -> bool {
        let written = self.span.end - self.span.start;
        self.name.contains('#') && (self.is_fragment() || self.name.len() > written)
    }

    pub fn is_fragment(&self) -> bool {
        self.kind == CitationKind::Fragment
    }
}
