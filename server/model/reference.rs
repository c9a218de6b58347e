//! A path as an author wrote it: where, in what form, and with what said about it.

use super::Cues;
use crate::text::Span;

/// What the place of a path says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// The path column or a bullet of Inputs.
    Input,
    /// A promise in Outputs.
    Output,
    /// A table of routes, or of the workspace's files.
    Route,
    /// A table of what to load.
    Load,
    /// Under "Do NOT load", "never" or "skip".
    Skip,
    /// Running text, or a column of remarks.
    Prose,
    /// A code block, a command or a comment. Followed by a rename, never checked.
    Example,
}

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
}

#[derive(Clone, Debug)]
pub struct Reference {
    /// The path alone, without backticks, brackets or fragment.
    pub span: Span,
    /// The path with its marks, and a link's label.
    pub outer: Span,
    /// The path decoded, with `/` as its separator. Empty for a link to a heading of the same file.
    pub path: String,
    pub form: Form,
    pub site: Site,
    /// The row, bullet or paragraph that holds it.
    pub entry: Span,
    /// Whether it opens its cell or bullet, or continues a list of paths that does.
    pub leads: bool,
    /// Whether it stands in a remark on another path.
    pub aside: bool,
    pub cues: Cues,
    pub citations: Vec<Citation>,
    /// In a folder map, the folders drawn above it.
    pub drawn_under: String,
}

impl Reference {
    pub(super) fn new(span: Span, path: String, form: Form, site: Site, entry: Span) -> Self {
        let (cues, citations, drawn_under) = Default::default();
        Self {
            span,
            outer: span,
            path,
            form,
            site,
            entry,
            leads: false,
            aside: false,
            cues,
            citations,
            drawn_under,
        }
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
        crate::path::segments(&self.path)
            .next_back()
            .unwrap_or_default()
    }

    /// The text that spells `new_path` in this reference's form. Names that stay keep their exact spelling.
    pub fn respell(&self, text: &str, new_path: &str) -> String {
        let written = &text[self.span];
        let separator = if written.contains('/') || !self.path.contains('/') {
            "/"
        } else {
            "\\"
        };
        let old: Vec<(&str, &str)> = self.path.split('/').zip(written.split(separator)).collect();
        let is_aligned = self.path.split('/').count() == written.split(separator).count();
        let takes_spaces = written.contains(' ') || text[..self.span.start].ends_with('<');
        let spell = |name: &str| match old
            .iter()
            .find(|(decoded, _)| is_aligned && *decoded == name)
        {
            Some((_, as_written)) => (*as_written).to_owned(),
            None if self.form == Form::Link => {
                let escaped = name
                    .replace('%', "%25")
                    .replace('#', "%23")
                    .replace('(', "%28")
                    .replace(')', "%29");
                if takes_spaces {
                    escaped
                } else {
                    escaped.replace(' ', "%20")
                }
            }
            None => name.to_owned(),
        };
        let spelled = new_path
            .split('/')
            .map(spell)
            .collect::<Vec<_>>()
            .join(separator);
        let is_in_code = text[..self.span.start].ends_with('`');
        let needs_backticks =
            self.form == Form::Bare && self.site != Site::Example && spelled.contains(' ');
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
            Some("") if !new_path.starts_with("..") => "/",
            _ => "",
        };
        format!(
            "{opening}{new_path}{}",
            if self.path.ends_with('/') { "/" } else { "" }
        )
    }

    /// Whether a stage reads it. A path in a remark, or a stage's name in passing, is only a mention.
    pub fn is_input(&self) -> bool {
        let is_in_passing = !self.leads
            && self.form == Form::Bare
            && self.is_bare_name()
            && crate::path::extension(self.name()).is_none();
        self.site == Site::Input && !self.aside && !is_in_passing
    }
}

/// A section that a reference names.
#[derive(Clone, Debug)]
pub struct Citation {
    /// The name alone, without quotes.
    pub span: Span,
    pub name: String,
    /// Whether it is surely meant as a section, so that its absence is a fault.
    pub firm: bool,
    /// Whether it follows `#`, where a link spells a heading in lower case with hyphens.
    pub is_fragment: bool,
    /// Whether it closes a range that the citation before it opens.
    pub closes_range: bool,
    /// Whether it is called a column, whose header people quote loosely.
    pub is_column: bool,
    /// Whether the stage reads this and no more. It does not in `everything except "Tone"`.
    pub narrows: bool,
}
