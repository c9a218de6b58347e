//! What a contract says in words about the flow of a run: a handoff with no path, or a file that is only updated.

use itertools::Itertools;

use super::{Meaning, Term};
use crate::model::{PartKind, Words, stage_numbers};
use crate::text::Span;

/// The stage that an input names in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handoff {
    FromStage(u32),
    FromPrevious,
}

/// With any of these beside it, an input is not surely required.
const DOUBTS: [Term; 7] = [
    Term::Optional,
    Term::Condition,
    Term::AsNeeded,
    Term::Skip,
    Term::Negation,
    Term::Revision,
    Term::Or,
];

/// Those of the inputs that name no file, come from a stage, and are required.
pub fn handoffs_in_words(contract: &Meaning) -> Vec<Handoff> {
    let Some(inputs) = contract.part(PartKind::Inputs) else {
        return Vec::new();
    };
    let outline = contract.outline();
    let texts = outline.texts().map(|text| text.span);
    let mut handoffs = Vec::new();
    for entry in texts.chain(outline.rows().map(|row| row.span)) {
        if !inputs.span.covers(entry) || entry.overlaps(inputs.title) {
            continue;
        }
        let terms = contract.terms(entry);
        let is_doubtful = terms.has_any(&DOUBTS);
        let names_a_file = contract
            .paths_in(entry)
            .iter()
            .any(|(path, _)| !path.is_plain_word() && !path.names_a_folder());
        if is_doubtful || names_a_file || terms.opens_with(Term::Nothing) {
            continue;
        }
        let words = Words::new(&contract.text[entry]);
        let numbers = stage_numbers(&words)
            .map(|(_, number)| Handoff::FromStage(number))
            .collect_vec();
        if numbers.is_empty() && terms.has(Term::PreviousStage) {
            handoffs.push(Handoff::FromPrevious);
        }
        handoffs.extend(numbers);
    }
    handoffs
}

/// Whether the words beside an output's path say that the stage only adds to the file.
pub fn is_only_updated(contract: &Meaning, path: Span) -> bool {
    let Some((reference, _)) = contract.paths_in(path).first() else {
        return false;
    };
    let says_so = |side| contract.terms(side).has(Term::Updated);
    reference.entry.sides_of(path).into_iter().any(says_so)
}

/// Whether an entry speaks of the stage before this one.
pub fn names_the_previous_stage(contract: &Meaning, entry: Span) -> bool {
    let terms = contract.terms(entry);
    terms.opens_with(Term::PreviousStage) && terms.opens_with(Term::EarlierStage)
}
