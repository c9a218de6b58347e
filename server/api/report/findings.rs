//! Findings in each format.

use annotate_snippets::{AnnotationKind, Renderer, Snippet};

use super::record::Record;
use icm_core::config::Level;
use icm_core::words;

/// How `check` prints its findings. The comment on each is its line in `--help`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source snippets, for people
    #[default]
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

impl Format {
    /// Whether it is for a code host, which knows a file by its path from the top of the repository.
    pub fn is_for_a_repository(self) -> bool {
        matches!(self, Self::Github | Self::Sarif)
    }
}

impl Record {
    pub(crate) fn pretty(&self) -> String {
        let level = match self.severity {
            Level::Error => annotate_snippets::Level::ERROR,
            Level::Warning => annotate_snippets::Level::WARNING,
            _ => annotate_snippets::Level::HELP.with_name("hint"),
        };
        let [before, marked, _] = &self.excerpt;
        let snippet = Snippet::source(self.excerpt.concat())
            .line_start(self.line)
            .path(words::one_line(&self.path));
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        let title = level.primary_title(&self.message).id(self.rule);
        Renderer::styled().render(&[title.element(snippet.annotation(mark))]) + "\n\n"
    }

    pub(crate) fn github(&self) -> String {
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
