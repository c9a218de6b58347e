//! Set-up placeholders: `{{BRAND_NAME}}`, and `{{?VIDEO}}` … `{{/VIDEO}}` around what set-up may drop.

use super::Document;
use crate::limits;
use crate::syntax::{Inline, InlineKind, inlines};
use crate::text::Span;

/// Where a workspace asks for its placeholders.
pub const QUESTIONNAIRE: &str = "setup/questionnaire.md";
/// The longest text that is taken for a placeholder, with its braces.
const PLACEHOLDER_BYTES: usize = 100;

/// `{{NAME}}`, `{{?NAME}}` or `{{/NAME}}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Value,
    Opens,
    Closes,
}

/// One placeholder, where it stands in a text.
#[derive(Clone, Copy, Debug)]
pub struct Placeholder<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub name_span: Span,
    /// With its braces.
    pub span: Span,
}

impl Placeholder<'_> {
    /// Whether it is named as set-up placeholders are. `{{slug}}` more often belongs to a run or a template engine.
    pub fn is_screaming(&self) -> bool {
        !self.name.contains(|c: char| c.is_lowercase() || c == '-')
    }

    /// Whether it is there to be filled in, rather than to show what a placeholder looks like.
    pub fn is_real(&self) -> bool {
        const SAMPLES: [&str; 3] = ["SCREAMING_SNAKE_CASE", "VARIABLE", "VARIABLES"];
        self.kind == Kind::Value
            && self.is_screaming()
            && !self.name.contains("PLACEHOLDER")
            && !SAMPLES.contains(&self.name)
    }

    /// Whether set-up settles it. A value is filled in even in code, where a marker is only shown.
    pub fn is_to_fill(&self, document: &Document) -> bool {
        let is_opened = || document.text.contains(&format!("{{{{?{}}}}}", self.name));
        self.is_real()
            || (self.kind != Kind::Value
                && self.is_screaming()
                && is_opened()
                && !self.is_shown(document))
    }

    /// Whether it is shown in code or a comment, rather than used.
    pub fn is_shown(&self, document: &Document) -> bool {
        let line = document.lines().around(self.span.start);
        let holds = |mark: &Inline| {
            matches!(mark.kind, InlineKind::Code | InlineKind::Comment)
                && mark.span.covers(self.span)
        };
        let is_short = line.end - line.start <= limits::PLACEHOLDER_LINE_BYTES;
        // The second question may take a parse of the whole file.
        (is_short && inlines(&document.text, line).iter().any(holds))
            || document.is_set_apart(self.span.start)
    }
}

pub fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

pub fn find(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    memchr::memmem::find_iter(text.as_bytes(), "{{")
        .filter_map(|start| opening_at(text, start))
        .take(limits::REFERENCES)
}

/// The placeholder whose `{{` is at `start`. `${{NAME}}` is a variable of some other tool.
fn opening_at(text: &str, start: usize) -> Option<Placeholder<'_>> {
    let rest = &text[start + "{{".len()..text.floor_char_boundary(start + PLACEHOLDER_BYTES)];
    let (inside, after) = rest.split_once('}')?;
    let (kind, name) = match inside.split_at_checked(1) {
        Some(("?", name)) => (Kind::Opens, name),
        Some(("/", name)) => (Kind::Closes, name),
        _ => (Kind::Value, inside),
    };
    if !is_name(name) || !after.starts_with('}') || text[..start].ends_with('$') {
        return None;
    }
    Some(Placeholder {
        kind,
        name,
        name_span: Span::of(name, text),
        span: Span::new(start, start + inside.len() + "{{}}".len()),
    })
}

/// A word without the `{{?NAME}}` before it and the `{{/NAME}}` after it.
pub fn unwrapped(word: &str) -> &str {
    let opened = word
        .strip_prefix("{{?")
        .and_then(|rest| rest.split_once("}}"))
        .map_or(word, |(_, rest)| rest);
    let closed = opened
        .strip_suffix("}}")
        .and_then(|rest| rest.rsplit_once("{{/"));
    closed
        .filter(|(_, name)| is_name(name))
        .map_or(opened, |(rest, _)| rest)
}

/// Where a questionnaire mentions a name as a whole word, with or without braces.
pub fn mentions<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = Span> + 'a {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let spans = text
        .match_indices(name)
        .map(|(at, _)| Span::new(at, at + name.len()));
    spans.filter(move |span| {
        !text[..span.start].ends_with(is_part) && !text[span.end..].starts_with(is_part)
    })
}
