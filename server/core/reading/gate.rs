//! Whether a contract asks a person to review what its stage has made, and by which words.

use itertools::Itertools;

use super::{Meaning, Term, Terms};
use crate::model::clause::{Stop, clauses};
use crate::model::{PartKind, Words, stage_numbers};
use crate::text::Span;

/// The most words in a label such as "Human review gate:".
const LABEL_WORDS: usize = 5;

/// The words of a contract that make a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    pub span: Span,
    pub form: GateForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateForm {
    Heading,
    Label,
    /// It holds the work up until a person agrees, or asks for a review outright.
    Sentence,
    Taught,
}

impl GateForm {
    /// Why such words are a gate.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Heading => "this heading asks for a person's review",
            Self::Label => "this label asks for a person's review",
            Self::Sentence => "it says to wait for a person's review",
            Self::Taught => "`icm.toml` lists these words as a gate",
        }
    }
}

/// The first gate of a contract. `number` is that of its stage, by which "do not start stage 2" is told from a wait
/// for the stage before.
pub fn gate(contract: &Meaning, number: Option<u32>) -> Option<Gate> {
    let all = gates(contract, number).into_iter();
    all.min_by_key(|gate| gate.span.start)
}

/// Whether all that a contract asks of a person is a table of Checkpoints, which are answered while the stage runs.
pub fn has_only_checkpoints(contract: &Meaning, number: Option<u32>) -> bool {
    let Some(part) = contract.part(PartKind::Checkpoints) else {
        return false;
    };
    let rows = contract.outline().tables().flat_map(|table| &table.rows);
    let Some(last_row) = rows.filter(|row| part.span.covers(row.span)).last() else {
        return false;
    };
    // What follows the table may hold up the next stage, and a step may point to one of its rows.
    let table = Span::new(part.title.start, last_row.span.end);
    gates(contract, number).iter().all(|gate| {
        let terms = contract.terms(gate.span);
        table.covers(gate.span) || terms.has(Term::Checkpoints)
    })
}

/// Every gate of a contract.
pub fn gates(contract: &Meaning, number: Option<u32>) -> Vec<Gate> {
    let outline = contract.outline();
    let parts = contract
        .parts
        .iter()
        .map(|part| (part.title, part.span, Some(part.kind)));
    let headings = outline.headings_below_title().iter();
    let headings = headings.map(|heading| (heading.title, heading.section, None));
    let in_headings = parts
        .chain(headings)
        .filter_map(|(title, section, kind)| in_heading(contract, title, section, kind));
    let in_texts = outline
        .stretches()
        .filter(|span| !contract.is_in(PartKind::Inputs, span.start))
        .filter_map(|span| in_stretch(contract, span, number));
    in_headings.chain(in_texts).collect()
}

/// An audit that names no person is the agent's own.
fn in_heading(
    contract: &Meaning,
    title: Span,
    section: Span,
    kind: Option<PartKind>,
) -> Option<Gate> {
    let named = contract.terms(title);
    let content = || contract.terms(Span::new(title.end, section.end));
    let is_a_gate = match kind {
        Some(PartKind::Checkpoints) => !content().opens_with(Term::Nothing),
        Some(PartKind::Audit) => {
            contract.terms(section).has(Term::Person) && !content().opens_with(Term::Nothing)
        }
        Some(_) => false,
        None => named.has(Term::Gate) && is_a_persons(&named, &content()),
    };
    let form = if named.has(Term::TaughtGate) && !content().opens_with(Term::Nothing) {
        GateForm::Taught
    } else {
        is_a_gate.then_some(GateForm::Heading)?
    };
    Some(Gate { span: title, form })
}

/// In a paragraph, a bullet or a cell.
fn in_stretch(contract: &Meaning, stretch: Span, number: Option<u32>) -> Option<Gate> {
    let all = clauses(&contract.text, stretch);
    let ends_sentence = |stop: Stop| matches!(stop, Stop::Sentence | Stop::Semicolon);
    let sentences = all.split_inclusive(|clause| ends_sentence(clause.stop));
    let mut sentences = sentences
        .map(|clauses| Span::new(clauses[0].span.start, clauses[clauses.len() - 1].span.end));
    let first = all.first()?;
    let (label, rest) = (
        contract.terms(first.span),
        Span::new(first.span.end, stretch.end),
    );
    let is_marked = contract.text[stretch].starts_with("**") && label.opens_with(Term::Gate);
    // "Length gate:" may be any kind of check.
    let is_about_a_review = || {
        contract
            .terms(stretch)
            .has_any(&[Term::Reviewer, Term::Consent, Term::Looking])
    };
    let is_a_label = matches!(first.stop, Stop::Colon | Stop::Dash)
        && label.word_count() <= LABEL_WORDS
        && (label.opens_with(Term::Gate)
            || (label.ends_with(Term::Gate) && is_about_a_review())
            || label.says_only(Term::Checkpoints));
    if (is_marked || is_a_label) && is_a_persons(&label, &contract.terms(rest)) {
        return Some(Gate {
            span: stretch,
            form: GateForm::Label,
        });
    }
    sentences.find_map(|span| {
        let form = in_sentence(contract, span, number)?;
        Some(Gate { span, form })
    })
}

fn in_sentence(contract: &Meaning, span: Span, number: Option<u32>) -> Option<GateForm> {
    let terms = contract.terms(span);
    if terms.has(Term::TaughtGate) {
        return Some(GateForm::Taught);
    }
    let is_denied = terms.has_apart_from(Term::Negation, Term::Hold) || terms.has(Term::Nothing);
    let asks = terms.has(Term::AsksReview) && !is_denied && !terms.has(Term::AboutReview);
    let is_for_a_person = (terms.has(Term::Consent) && !terms.has(Term::Automatic))
        || (terms.has(Term::Reviewer) && terms.has_any(&[Term::Consent, Term::Looking]));
    // "If the brief is missing, stop and ask me" is no part of every run.
    let holds = terms.has(Term::Hold)
        && is_for_a_person
        && !terms.opens_with(Term::Condition)
        && !terms.opens_with(Term::AboutReview)
        && !holds_its_own_start(&contract.text[span], &terms, number);
    ((asks || holds) && !terms.has(Term::NoGate)).then_some(GateForm::Sentence)
}

/// Whether a sentence is about what must be approved before this stage, and not after it.
fn holds_its_own_start(sentence: &str, terms: &Terms, own: Option<u32>) -> bool {
    let words = Words::new(sentence);
    let stages = stage_numbers(&words).collect_vec();
    let own = own.unwrap_or_default();
    let is_held = |at: usize| terms.places(Term::Hold).any(|hold| hold.end == at);
    stages.iter().all(|&(_, number)| number <= own)
        && (terms.has(Term::OwnStart)
            || stages
                .iter()
                .any(|&(at, number)| number < own || is_held(at)))
}

/// Whether what stands under a gate's heading, or after its label, is for a person to do.
fn is_a_persons(name: &Terms, content: &Terms) -> bool {
    let either = |term: Term| name.has(term) || content.has(term);
    let is_waived = name.opens_with(Term::Nothing)
        || name.has(Term::NoGate)
        || content.opens_with(Term::Nothing)
        || content.opens_with(Term::NoGate);
    let is_automatic = name.has(Term::Automatic)
        || (content.has(Term::Automatic) && !either(Term::Consent) && !either(Term::Looking));
    !is_waived && (either(Term::Reviewer) || !is_automatic)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    /// How some words are read at the end of the contract of stage 2.
    fn form_of(words: &str) -> Option<GateForm> {
        let fixture = Fixture::new(&format!(
            "//- icm.toml\n[words]\ngate = [\"over to Maja\"]
//- stages/02-menu/CONTEXT.md\n# Menu\n## Outputs\n- `output/menu.md`\n## Notes\n\n{words}"
        ));
        let workspace = fixture.workspace();
        let contract = workspace.contract_of(&workspace.stages()[0]).unwrap();
        gate(&contract.meaning, Some(2)).map(|gate| gate.form)
    }

    fn all_are(form: Option<GateForm>, cases: &[&str]) {
        let wrong = Vec::from_iter(cases.iter().filter(|words| form_of(words) != form));
        assert!(wrong.is_empty(), "not {form:?}: {wrong:#?}");
    }

    #[test]
    fn a_heading_makes_a_gate() {
        all_are(
            Some(GateForm::Heading),
            &[
                "## Checkpoints\nShow the menu.",
                "## Human review\nRead the menu.",
                "## Gate\nEvery dish is tasted.",
                "## Quality gate\nThe owner tastes each dish.",
                "## Freigabe\nDas Menü lesen.",
                "## 承認\nメニューを読む。",
            ],
        );
    }

    #[test]
    fn a_label_makes_a_gate() {
        all_are(
            Some(GateForm::Label),
            &[
                "GATE: I taste each dish.",
                "Human gate: the cook signs.",
                "- 🛑 Review gate — taste each dish",
                "**HUMAN STOP.** The cook tastes each dish.",
                "Gate: do not print the menu yet.",
            ],
        );
    }

    #[test]
    fn a_wait_for_a_person_makes_a_gate() {
        all_are(
            Some(GateForm::Sentence),
            &[
                "Stop and wait for my OK.",
                "Do not start stage 03 until the menu is approved.",
                "Don't move on until I say so.",
                "3. Show me the menu and stop.",
                "Nothing proceeds without the owner's sign-off.",
                "Before continuing, a human should confirm the prices.",
                "Get my go-ahead first.",
                "Write the review notes and wait for my OK.",
                "Ask me before moving on.",
                "Only continue once the user confirms.",
                "Present the menu to the user and wait.",
                "Do not guess. Wait for approval.",
                "The menu must be approved by the cook.",
                "Warte auf meine Freigabe.",
                "Detente y espera mi aprobación.",
                "Attends ma validation.",
                "Pare e aguarde minha aprovação.",
                "Fermati e aspetta la mia approvazione.",
                "Wacht op mijn goedkeuring.",
                "Vänta på mitt godkännande.",
                "Poczekaj na moją akceptację.",
                "Дождись моего одобрения.",
                "私の承認を待ってください。",
                "停下来等待我的批准。",
                "제 승인을 기다리세요.",
            ],
        );
    }

    #[test]
    fn inputs_within_another_part_end_with_their_heading() {
        all_are(
            Some(GateForm::Sentence),
            &["## Process\n### Inputs\n- The prices\n### Writing\nStop and wait for my OK."],
        );
    }

    #[test]
    fn a_workspace_can_teach_a_gate() {
        all_are(
            Some(GateForm::Taught),
            &["Then it is over to Maja.", "## Over to Maja\nTaste."],
        );
    }

    #[test]
    fn an_automatic_a_denied_or_an_earlier_gate_is_none() {
        all_are(
            None,
            &[
                "## Checkpoints\nNone.",
                "## Audit\nEvery dish has a price.",
                "## Quality gate\nEvery dish has a price.",
                "## Gate\nThe script exits with 0.",
                "## No gate\nGo on.",
                "Quality gate: every dish has a price.",
                "GATE: all tests pass.",
                "Gate: none.",
                "Approval: not required.",
                "Do not wait for my OK.",
                "Go on without waiting for approval.",
                "There is no need to stop for review.",
                "This stage needs no human review.",
                "If the prices are missing, stop and ask me to confirm them.",
                "Do not start stage 02 until the plan is approved.",
                "Do not start until the plan is approved.",
                "Wait until stage 01 is approved.",
                "Do not proceed until the tests pass.",
                "Wait for the oven, and review the list.",
                "Use the approved prices.",
                "Read the list only when the approved plan needs it.",
                "Length gate: every dish has two lines.",
                "Paint the garden gate.",
                "Skip human review.",
                "Human review is optional.",
                "Human review happens in stage 03.",
                "This stage runs after human review of the plan.",
                "Explain our human review process to the guest.",
                "Mention that we wait for approval from the bank.",
                "List the bills that wait for approval.",
                "Warte nicht auf meine Freigabe.",
                "No esperes mi aprobación.",
                "无需等待批准。",
            ],
        );
    }
}
