//! One file, with how much of each line reached the model.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::got::Got;
use crate::context::is_binary;
use crate::model::Document;
use crate::path;
use crate::text::{Span, line_spans};
use crate::workspace::Workspace;

pub(super) struct Covered {
    pub file: PathBuf,
    /// `None` if it is no text, or too large.
    pub document: Option<Arc<Document>>,
    /// The lines that say something, and how much of each came.
    pub lines: Vec<(Span, Got)>,
    /// What came of a file whose lines cannot be compared.
    pub unseen: Got,
    /// Whether the model surely has some of it, other than by writing it.
    pub is_read: bool,
}

impl Covered {
    pub fn new(file: PathBuf, document: Option<Arc<Document>>) -> Self {
        let mut lines = Vec::new();
        if let Some(document) = &document {
            for line in line_spans(&document.text) {
                let line = line.trim(&document.text);
                if says_something(&document.text[line]) {
                    lines.push((line, Got::No));
                }
            }
        }
        Self {
            file,
            document,
            lines,
            unseen: Got::No,
            is_read: false,
        }
    }

    /// Of a stretch with nothing to read, nothing was missed.
    pub fn within(&self, span: Span) -> Option<Got> {
        if self.document.is_none() {
            return Some(self.unseen);
        }
        Got::of_parts(self.lines_in(span).map(|line| self.lines[line].1))
    }

    pub fn lines_in(&self, span: Span) -> Range<usize> {
        let first = self
            .lines
            .partition_point(|(line, _)| line.end <= span.start);
        first
            ..self
                .lines
                .partition_point(|(line, _)| line.start < span.end)
    }

    pub fn text_of(&self, line: usize) -> &str {
        let document = self.document.as_ref();
        document.map_or("", |document| &document.text[self.lines[line].0])
    }

    pub fn raise(&mut self, lines: impl IntoIterator<Item = usize>, got: Got) {
        for line in lines {
            self.lines[line].1 = got.max(self.lines[line].1);
        }
    }
}

/// `None` if it is no text, or too large.
pub(super) fn document_of(workspace: &Workspace, file: &Path) -> Option<Arc<Document>> {
    (!is_binary(path::name(file))).then(|| workspace.files.document(file))?
}

/// Blank lines and rules are in every file, and prove nothing.
pub(super) fn says_something(line: &str) -> bool {
    line.chars().any(|c| c.is_alphanumeric() || !c.is_ascii())
}
