//! A markdown file within its workspace: each of its paths with its reading, where it leads, and the verdict.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use super::folders::Zone;
use super::resolution::Resolution;
use super::stage::Stage;
use super::verdict::Verdict;
use crate::model::{Document, Reference};
use crate::path;
use crate::reading::{Column, Meaning, Place, Reading, Terms, columns};
use crate::syntax::Table;
use crate::text::Span;

/// What a file is to its workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Map,
    Router,
    /// A `CONTEXT.md` that routes without being a contract.
    Room,
    Contract,
    /// A skill, command, subagent or rule, which the agent's tool brings in unasked.
    Skill,
    /// Any other file. Its paths serve navigation and refactoring, and are not reported.
    Other,
}

impl FileKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Router | Self::Room => "router",
            Self::Contract => "contract",
            Self::Skill => "skill",
            Self::Other => "reference",
        }
    }

    pub fn routes(self) -> bool {
        matches!(self, Self::Map | Self::Router | Self::Room)
    }
}

/// One file, read to the end: nothing about its paths is left to decide.
#[derive(derive_more::Deref)]
pub struct Source {
    #[deref(forward)]
    pub document: Arc<Document>,
    pub meaning: Arc<Meaning>,
    pub kind: FileKind,
    pub zone: Zone,
    /// The stage that holds it.
    pub stage: Option<Stage>,
    /// Whether it is a `CONTEXT.md` that leaves Inputs and Outputs to another file.
    pub hands_over: bool,
    /// Where the paths stand that it orders read. Each unit below a map asks, so the first to ask keeps the answer.
    pub orders: OnceCell<Vec<Span>>,
    /// One for each of the meaning's paths.
    pub(super) outcomes: Vec<(Resolution, Verdict)>,
}

/// One path of a source, with all that is known of it.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub source: &'a Source,
    pub reference: &'a Reference,
    pub reading: &'a Reading,
    pub to: &'a Resolution,
    pub verdict: Verdict,
}

impl Source {
    /// The stage whose Inputs and Outputs it holds.
    pub(super) fn contract_for(&self) -> Option<&Stage> {
        let holds_them = self.kind == FileKind::Contract && !self.hands_over;
        self.stage.as_ref().filter(|_| holds_them)
    }

    /// The known phrases in a stretch of its text.
    pub fn terms(&self, span: Span) -> Terms {
        self.meaning.terms(span)
    }

    /// The columns of one of its tables, which stands in a `place`.
    pub fn columns(&self, table: &Table, place: Place) -> Vec<Column> {
        columns(self.meaning.wording(), table, place)
    }

    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        self.links_in(Span::new(0, self.text.len() + 1))
    }

    /// Those that start within a stretch of the text.
    pub fn links_in(&self, within: Span) -> impl Iterator<Item = Link<'_>> {
        let paths = &self.meaning.paths;
        let before = |offset| paths.partition_point(|(path, _)| path.span.start < offset);
        let range = before(within.start)..before(within.end);
        let pairs = paths[range.clone()].iter().zip(&self.outcomes[range]);
        pairs.map(|((reference, reading), (to, verdict))| Link {
            source: self,
            reference,
            reading,
            to,
            verdict: *verdict,
        })
    }

    /// What the file tells an agent to read.
    pub fn inputs(&self) -> impl Iterator<Item = Link<'_>> {
        self.links().filter(|link| link.reading.is_input())
    }
}

impl Link<'_> {
    /// The path to a file, from this link's base and in its style.
    pub fn path_to(&self, file: &Path) -> String {
        self.reference
            .in_style(&path::relative(&self.to.base, file))
    }

    /// Whether it leads to a stage as a whole: to its folder or its contract.
    pub fn routes_to(&self, stage: &Stage) -> bool {
        self.to.is_known() && (self.to.path == stage.folder || self.to.path == stage.contract)
    }
}
