//! Findings in each format.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Renderer, Snippet};
use serde::Serialize;

use crate::config::Level;
use crate::rules::Finding;
use crate::text::{Span, Unit};
use crate::{path, words};

/// How much of a long line a snippet shows on each side of the finding, in bytes.
const AROUND: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source snippets, for people
    #[value(alias = "text")]
    Pretty,
    /// One line for each finding
    Concise,
    /// For programs
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

/// A finding that no longer needs its file. Lines and columns count from 1, in characters, and the end is exclusive.
#[derive(Serialize)]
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
    excerpt: [String; 3],
}

impl Record {
    pub fn new(finding: &Finding, base: &Path) -> Self {
        let Finding { document, span, .. } = finding;
        let (start, end) = (
            document.position(span.start, Unit::Char),
            document.position(span.end, Unit::Char),
        );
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

    fn pretty(&self) -> String {
        let level = match self.severity {
            Level::Error => annotate_snippets::Level::ERROR,
            Level::Warning => annotate_snippets::Level::WARNING,
            _ => annotate_snippets::Level::HELP.with_name("hint"),
        };
        let [before, marked, _] = &self.excerpt;
        let snippet = Snippet::source(self.excerpt.concat())
            .line_start(self.line)
            .path(words::one_line(&self.path));
        let group =
            level
                .primary_title(&self.message)
                .id(self.rule)
                .element(snippet.annotation(
                    AnnotationKind::Primary.span(before.len()..before.len() + marked.len()),
                ));
        Renderer::styled().render(&[group]) + "\n\n"
    }

    fn github(&self) -> String {
        let data = |text: &str| {
            words::printable(
                &text
                    .replace('%', "%25")
                    .replace('\r', "%0D")
                    .replace('\n', "%0A"),
            )
        };
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let command = if self.severity == Level::Hint {
            "notice"
        } else {
            self.severity.name()
        };
        let Self {
            rule,
            line,
            column,
            end_line,
            end_column,
            ..
        } = self;
        format!(
            "::{command} file={},line={line},col={column},endLine={end_line},endColumn={end_column},title={rule}::{}\n",
            property(&self.path),
            data(&self.message)
        )
    }
}

pub fn render(records: &[Record], format: Format) -> String {
    #[derive(Serialize)]
    struct Report<'a> {
        version: u32,
        findings: &'a [Record],
    }
    match format {
        Format::Pretty => records.iter().map(Record::pretty).collect(),
        Format::Concise => records.iter().map(Record::concise).collect(),
        Format::Github => records.iter().map(Record::github).collect(),
        Format::Json => super::json(&Report {
            version: super::VERSION,
            findings: records,
        }),
        Format::Sarif => super::json(&super::sarif::log(records)),
    }
}
