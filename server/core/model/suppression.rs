//! Comments that silence findings: `<!-- icm-ignore RULE -->` for a line, `<!-- icm-ignore-file RULE -->` for a file.

use super::Document;
use crate::text::Span;

pub const LINE: &str = "icm-ignore";
pub const FILE: &str = "icm-ignore-file";

/// One comment, and the text that it holds for.
pub struct Suppression<'a> {
    /// The names as they are written. Every rule, when empty.
    pub rules: Vec<&'a str>,
    within: Span,
}

impl Suppression<'_> {
    pub fn silences(&self, rule: &str, span: Span) -> bool {
        self.within.touches(span.start) && (self.rules.is_empty() || self.rules.contains(&rule))
    }
}

/// A comment beside other text holds for its own line, and one on a line of its own for the next line with text.
pub fn find(document: &Document) -> Vec<Suppression<'_>> {
    let mut found = Vec::new();
    let mut read_to = 0;
    for (at, _) in document.text.match_indices(LINE) {
        if at < read_to {
            continue;
        }
        let line = document.lines().around(at);
        read_to = document.text[at..line.end]
            .find("-->")
            .map_or(line.end, |length| at + length);
        if read_to < line.end {
            found.extend(read(document, line, Span::new(at, read_to)));
        }
    }
    found
}

/// `words` runs from `icm-ignore` to just before the `-->`.
fn read(document: &Document, line: Span, words: Span) -> Option<Suppression<'_>> {
    let text = document.text.as_str();
    let before = text[line.start..words.start]
        .trim_end()
        .strip_suffix("<!--")?;
    let after = &text[words.end + "-->".len()..line.end];
    let is_in_code_span = before.ends_with('`') && after.starts_with('`');
    if is_in_code_span || document.outline().is_in_fence(words.start) {
        return None;
    }
    // What follows ` -- ` is the author's reason.
    let mut names = text[words]
        .split(" -- ")
        .next()?
        .split([' ', ',', ':'])
        .filter(|word| !word.is_empty());
    let within = match names.next()? {
        FILE => Span::new(0, text.len()),
        LINE if before.trim().is_empty() && after.trim().is_empty() => document
            .lines()
            .around(text.len() - text[line.end..].trim_start().len()),
        LINE => line,
        _ => return None,
    };
    Some(Suppression {
        rules: names.collect(),
        within,
    })
}
