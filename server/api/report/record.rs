//! A finding as every format prints it.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use icm_core::config::Level;
use icm_core::rules::Finding;
use icm_core::text::{Span, Unit};
use icm_core::{path, words};

/// How much of a long line a snippet shows on each side of the finding, in bytes.
const AROUND: usize = 200;

/// A finding that no longer needs its file.
#[derive(Serialize, JsonSchema)]
#[schemars(
    rename = "Finding",
    description = "Columns count characters, and the end is exclusive."
)]
pub struct Record {
    pub rule: &'static str,
    pub severity: Level,
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub message: String,
    /// The line before, in and after the finding.
    #[serde(skip)]
    pub(super) excerpt: [String; 3],
}

impl Record {
    pub fn new(finding: &Finding, base: &Path) -> Self {
        let Finding { document, span, .. } = finding;
        let start = document.position(span.start, Unit::Char);
        let end = document.position(span.end, Unit::Char);
        let (text, line) = (&document.text, document.lines().around(span.start));
        let marked_end = text
            .floor_char_boundary(span.end.min(line.end).min(span.start + 2 * AROUND))
            .max(span.start);
        let before = Span::new(
            text.ceil_char_boundary(span.start.saturating_sub(AROUND).max(line.start)),
            span.start,
        );
        let after = Span::new(
            marked_end,
            text.floor_char_boundary(line.end.min(marked_end + AROUND))
                .max(marked_end),
        );
        Self {
            rule: finding.rule,
            severity: finding.level,
            path: path::relative(base, &document.path),
            line: start.line + 1,
            column: start.column + 1,
            end_line: end.line + 1,
            end_column: end.column + 1,
            message: words::one_line(&finding.message),
            excerpt: [before, Span::new(span.start, marked_end), after]
                .map(|part| words::one_line(&text[part])),
        }
    }

    pub fn concise(&self) -> String {
        let Self {
            rule,
            line,
            column,
            message,
            ..
        } = self;
        format!(
            "{}:{line}:{column}: {} [{rule}] {message}\n",
            words::one_line(&self.path),
            self.severity.name()
        )
    }
}
