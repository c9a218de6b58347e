//! Comments that silence findings: `<!-- icm-ignore RULE -->` for a line, `<!-- icm-ignore-file RULE -->` for a file.

use super::Document;

use crate::text::Span;

pub const LINE: &str = "icm-ignore";
pub const FILE: &str = "icm-ignore-file";

pub struct Suppression<'a> {
    /// Every rule, when empty.
    rules: Vec<&'a str>,
    within: Span,
}

impl Suppression<'_> {
    pub fn silences(&self, rule: &str, span: Span) -> bool {
        self.within.touches(span.start) && (self.rules.is_empty() || self.rules.contains(&rule))
    }
}

/// A comment beside other text holds for its own line, and one on a line of its own for the next line with text.
pub fn find(document: &Document) -> Vec<Suppression<'_>> {
    let text = document.text.as_str();
    let read = |(at, _): (usize, &str)| {
        let line = document.lines().around(at);
        let before = text[line.start..at].trim_end().strip_suffix("<!--")?;
        let (comment, after) = text[at..line.end].split_once("-->")?;

        if before.ends_with('`') && after.starts_with('`') || document.outline().is_in_fence(at) {
            return None;
        }
        // What follows ` -- ` is the author's reason.
        let mut words = comment
            .split(" -- ")
            .next()?
            .split([' ', ',', ':'])
            .filter(|word| !word.is_empty());
        let within = match words.next()? {
            FILE => Span::new(0, text.len()),
            LINE if before.trim().is_empty() && after.trim().is_empty() => document
                .lines()
                .around(text.len() - text[line.end..].trim_start().len()),
            LINE => line,
            _ => return None,
        };
        Some(Suppression {
            rules: words.collect(),
            within,
        })
    };
    text.match_indices(LINE)
        .take(crate::limits::REFERENCES)
        .filter_map(read)
        .collect()
}
