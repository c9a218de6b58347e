//! What a contract says in words about the flow of a run: a gate, a handoff with no path, a file that is only updated.

use super::{Meaning, Term};
use crate::model::{Document, Part, PartKind, STAGE_WORDS, Words};
use crate::syntax::Heading;
use crate::text::Span;

/// Whether it asks a person to review what the stage has made. An audit that names no person is the agent's own.
pub fn asks_for_review(contract: &Document, meaning: &Meaning) -> bool {
    let (text, outline) = (&contract.text, contract.outline());
    let look_up = |span: Span| meaning.vocabulary.look_up(&text[span]);
    let has_content = |title: Span, section: Span| {
        !look_up(Span::new(title.end, section.end)).opens_with(Term::Nothing)
    };
    let is_a_gate = |kind: PartKind, span: Span| {
        kind == PartKind::Checkpoints
            || (kind == PartKind::Audit && look_up(span).has(Term::Person))
    };
    let asks = |span: Span| {
        let terms = look_up(span);
        let is_labelled = text[span].starts_with("**") && terms.opens_with(Term::Gate);
        is_labelled
            || (terms.has(Term::AsksReview)
                && !terms.has(Term::Negation)
                && !terms.has(Term::Nothing))
    };
    let is_an_input = |span: Span| meaning.is_in(PartKind::Inputs, span.start);
    let is_gate_part =
        |part: &Part| is_a_gate(part.kind, part.span) && has_content(part.title, part.span);
    let is_gate_heading = |heading: &Heading| {
        look_up(heading.title).has(Term::Gate) && has_content(heading.title, heading.section)
    };
    meaning.parts.iter().any(is_gate_part)
        || outline.headings_below_title().iter().any(is_gate_heading)
        || outline
            .stretches()
            .any(|span| !is_an_input(span) && asks(span))
}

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
pub fn handoffs_in_words(contract: &Document, meaning: &Meaning) -> Vec<Handoff> {
    let Some(inputs) = meaning.part(PartKind::Inputs) else {
        return Vec::new();
    };
    let outline = contract.outline();
    let texts = outline.texts().map(|text| text.span);
    let rows = outline.tables().flat_map(|table| &table.rows);
    let mut handoffs = Vec::new();
    for entry in texts.chain(rows.map(|row| row.span)) {
        if !inputs.span.covers(entry) || entry.overlaps(inputs.title) {
            continue;
        }
        let terms = meaning.vocabulary.look_up(&contract.text[entry]);
        let is_doubtful = DOUBTS.iter().any(|&term| terms.has(term));
        let names_a_file = meaning
            .paths_in(entry)
            .iter()
            .any(|(path, _)| !path.is_plain_word() && !path.names_a_folder());
        if is_doubtful || names_a_file || terms.opens_with(Term::Nothing) {
            continue;
        }
        let words = Words::new(&contract.text[entry]);
        let after_stage = words
            .iter()
            .zip(words.iter().skip(1))
            .filter(|(word, _)| *word != "step" && STAGE_WORDS.contains(word));
        let numbers: Vec<Handoff> = after_stage
            .filter_map(|(_, number)| number.parse().ok())
            .map(Handoff::FromStage)
            .collect();
        if numbers.is_empty() && terms.has(Term::PreviousStage) {
            handoffs.push(Handoff::FromPrevious);
        }
        handoffs.extend(numbers);
    }
    handoffs
}

/// Whether the words beside an output's path say that the stage only adds to the file.
pub fn is_only_updated(contract: &Document, meaning: &Meaning, path: Span) -> bool {
    let Some((reference, _)) = meaning.paths_in(path).first() else {
        return false;
    };
    let sides = [
        Span::new(reference.entry.start, path.start),
        Span::new(path.end, reference.entry.end.max(path.end)),
    ];
    sides.into_iter().any(|side| {
        meaning
            .vocabulary
            .look_up(&contract.text[side])
            .has(Term::Updated)
    })
}
