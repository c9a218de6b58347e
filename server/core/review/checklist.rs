//! What a contract asks a reviewer to check, in its own words.

use std::rc::Rc;

use itertools::Itertools;

use crate::model::Document;
use crate::reading::Term;
use crate::reading::checks::{self, CheckRow};
use crate::reading::gate::{Gate, GateForm, gates};
use crate::syntax::Block;
use crate::text::Span;
use crate::words;
use crate::workspace::{Source, Stage, Workspace};

pub struct Checklist {
    pub contract: Rc<Source>,
    /// What the gate asks, but for the rows of the Audit.
    pub gate: Vec<CheckRow>,
    pub audit: Vec<CheckRow>,
}

pub(super) fn contract_of(workspace: &Workspace, stage: &Stage) -> Option<Rc<Source>> {
    workspace.source(&workspace.contract_of(stage)?.path)
}

/// A contract's words on one line, without their emphasis.
pub(super) fn plain(text: &str) -> String {
    words::one_line(&text.replace("**", "").split_whitespace().join(" "))
}

impl Checklist {
    pub fn of(workspace: &Workspace, stage: &Stage) -> Option<Self> {
        let contract = contract_of(workspace, stage)?;
        let number = stage.numbered().map(|name| name.number);
        let all = gates(&contract.meaning, number).into_iter();
        let sections = Vec::from_iter(all.map(|gate| extent(&contract, gate)));
        let mut gate = checks::rows_in(&contract.meaning, &sections);
        let mut audit = checks::rows(&contract.meaning);
        let is_among =
            |rows: &[CheckRow], row: &CheckRow| rows.iter().any(|one| one.span == row.span);
        audit.retain(|row| {
            let is_an_aside = plain(&contract.text[row.span]).ends_with(':')
                || contract.terms(row.span).says_only(Term::Nothing);
            row.check.is_some() || !row.is_paragraph || !(is_an_aside || is_among(&gate, row))
        });
        gate.retain(|row| !is_among(&audit, row));
        Some(Self {
            contract,
            gate,
            audit,
        })
    }

    /// A row as one line, with its cells side by side.
    pub fn words_of(&self, row: &CheckRow) -> String {
        let joint = if row.pieces.len() == 2 { ": " } else { " · " };
        row.pieces
            .iter()
            .map(|piece| plain(&self.contract.text[*piece]))
            .join(joint)
    }

    /// All that only a person can judge.
    pub fn for_a_person(&self) -> Vec<String> {
        let to_judge = self.audit.iter().filter(|row| row.check.is_none());
        self.gate
            .iter()
            .chain(to_judge)
            .map(|row| self.words_of(row))
            .collect()
    }
}

/// A gate's words with what they introduce: a heading's section, or the list after a colon.
fn extent(contract: &Source, gate: Gate) -> Span {
    let mut headings = contract.headings().iter();
    let mut parts = contract.meaning.parts.iter();
    let titled = (headings
        .find(|heading| heading.title == gate.span)
        .map(|heading| heading.section))
    .or_else(|| {
        parts
            .find(|part| part.title == gate.span)
            .map(|part| part.span)
    });
    match (titled, gate.form) {
        (Some(section), _) => section,
        (None, GateForm::Heading) => gate.span,
        (None, _) => with_its_list(contract, gate.span),
    }
}

fn with_its_list(contract: &Document, mut span: Span) -> Span {
    let texts = contract.outline().blocks.iter().map(|block| match block {
        Block::Text(text) => Some(text),
        _ => None,
    });
    let mut from_here = texts.skip_while(|text| text.is_none_or(|text| !text.span.overlaps(span)));
    let lead_in = from_here.next().flatten();
    if let Some(lead_in) = lead_in.filter(|text| plain(&contract.text[text.span]).ends_with(':')) {
        let items = from_here
            .map_while(|text| text)
            .take_while(|item| match lead_in.marker {
                Some(_) => item.depth > lead_in.depth,
                None => item.marker.is_some(),
            });
        span.end = items.last().map_or(span.end, |last| last.span.end);
    }
    span
}
