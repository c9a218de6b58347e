//! What a heading, a label or a column's header says of everything under it.

use super::remark;
use crate::model::PartKind;
use crate::model::clause::{Stop, clauses};
use crate::reading::evidence::{Cue, Signal};
use crate::reading::lexicon::Term;
use crate::reading::vocabulary::Terms;
use crate::reading::wording::{KnownClause, Wording};
use crate::text::Span;

const PARTS: [(Term, PartKind); 5] = [
    (Term::Inputs, PartKind::Inputs),
    (Term::Process, PartKind::Process),
    (Term::Outputs, PartKind::Outputs),
    (Term::Checkpoints, PartKind::Checkpoints),
    (Term::Audit, PartKind::Audit),
];

/// The signals of a whole label, such as `Layer 3 (optional)`.
pub fn signals(wording: Wording, label: Span) -> Vec<Signal> {
    let mut found = Vec::new();
    for clause in wording.clauses(label) {
        found.extend(clause_signals(&clause));
    }
    if found.iter().all(|signal| signal.cue != Cue::Skip) {
        return found;
    }
    // "What to load, and what not to load" has both under it.
    let is_mixed = wording.terms(label).has_apart_from(Term::Read, Term::Skip);
    if is_mixed || part(&head(wording, label)).is_some() {
        found.retain(|signal| signal.cue != Cue::Skip);
    }
    found
}

/// The signals of one clause of a label.
pub fn clause_signals(clause: &KnownClause) -> Vec<Signal> {
    let (terms, mut found) = (&clause.terms, remark::signals(clause, true));
    if orders_to_skip(terms) {
        found.push(clause.declares(Cue::Skip));
    }
    if remark::says_optional(terms) {
        found.push(clause.suggests(Cue::Optional));
    }
    if terms.has_apart_from(Term::Working, Term::Occasion)
        || (terms.has(Term::Person)
            && terms.consists_of(&[Term::Person, Term::Inputs, Term::Filler]))
    {
        found.push(clause.suggests(Cue::Working));
    } else if terms.opens_with(Term::Reference) {
        found.push(clause.declares(Cue::Reference));
    }
    if remark::names_another_repository(terms) || terms.opens_with(Term::External) {
        found.push(clause.suggests(Cue::Elsewhere));
    }
    if terms.has(Term::Planned) {
        found.push(clause.suggests(Cue::Planned));
    }
    found
}

/// "Do not load" does, and "Do not load anything else" does not. "Topics out of scope" says what a file holds.
fn orders_to_skip(terms: &Terms) -> bool {
    let is_about_files = terms.says_only(Term::Skip)
        || (terms.leads_with(Term::Skip) && !terms.has(Term::ScopeColumn))
        || terms.has_any(&[
            Term::Read,
            Term::Files,
            Term::Inputs,
            Term::Reference,
            Term::EarlierStage,
        ]);
    terms.has(Term::Skip) && is_about_files && !terms.has_any(&[Term::TheRest, Term::Exception])
}

/// Whether a stretch of text has a sign that forbids, in place of words.
pub fn has_stop_sign(text: &str) -> bool {
    !text.is_ascii() && text.contains(['❌', '🚫', '⛔'])
}

/// The words of a title before any bracket, colon or dash, and after its numbering.
pub fn head(wording: Wording, title: Span) -> Terms {
    let text = wording.text;
    let is_numbering = |words: &str| {
        !words.contains(char::is_alphabetic) || words.len() <= "III".len() && words.is_ascii()
    };
    let all = clauses(text, title);
    let first = all
        .iter()
        .find(|clause| clause.stop != Stop::Sentence || !is_numbering(&text[clause.span]));
    let words = first.map_or("", |clause| &text[clause.span]);
    wording.look_up(words.trim_start_matches(|c: char| !c.is_alphabetic()))
}

/// The part that a heading or a label opens, by its [`head`]. `Input scope` opens one; `Input validation` does not.
pub fn part(terms: &Terms) -> Option<PartKind> {
    let after_extra = terms.end_of(Term::HeadingExtra, 0);
    for start in [Some(0), after_extra].into_iter().flatten() {
        for (term, kind) in PARTS {
            let Some(end) = terms.end_of(term, start) else {
                continue;
            };
            let is_mixed = kind == PartKind::Inputs && terms.has(Term::Outputs);
            let is_plain = end == terms.word_count()
                || terms.end_of(Term::HeadingTail, end).is_some()
                || terms.end_of(Term::PluralPart, start).is_some();
            if is_plain && !is_mixed {
                return Some(kind);
            }
        }
    }
    None
}

/// The part whose job a heading does in other words: `What to load`, `READ`, `WRITE`.
pub fn part_in_other_words(terms: &Terms) -> Option<PartKind> {
    let is_one_word = terms.word_count() == 1;
    if terms.has(Term::ReadingList)
        || (is_one_word && terms.has(Term::Read) && terms.has(Term::LoadColumn))
    {
        Some(PartKind::Inputs)
    } else if is_one_word && terms.has(Term::WritingList) {
        Some(PartKind::Outputs)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reading::Vocabulary;

    fn part_of(text: &str) -> Option<PartKind> {
        let vocabulary = &Vocabulary::default();
        part(&head(
            Wording { text, vocabulary },
            Span::new(0, text.len()),
        ))
    }

    #[test]
    fn knows_a_part_by_any_spelling() {
        for title in [
            "INPUTS",
            "Input",
            "2. Input scope",
            "📥 **Inputs** (From Stage 01)",
            "Entradas",
            "Données d'entrée",
            "I. Inputs",
            "Input Data",
            "Вход",
            "入力",
            "入力ファイル",
            "Inputs this stage needs",
            "Layer 3 inputs",
        ] {
            assert_eq!(part_of(title), Some(PartKind::Inputs), "{title}");
        }
        for title in ["Output Contract", "Saídas", "4. Expected deliverables"] {
            assert_eq!(part_of(title), Some(PartKind::Outputs), "{title}");
        }
        for title in ["Input validation", "Stage 05: Output", "Inputs and outputs"] {
            assert_eq!(part_of(title), None, "{title}");
        }
    }

    #[test]
    fn not_every_negative_word_forbids() {
        let forbids = |text: &str| {
            let vocabulary = &Vocabulary::default();
            let found = signals(Wording { text, vocabulary }, Span::new(0, text.len()));
            found.iter().any(|signal| signal.cue == Cue::Skip)
        };
        for label in [
            "Do NOT load",
            "Never",
            "Files to skip",
            "Out of scope",
            "No cargues",
            "What NOT to load",
        ] {
            assert!(forbids(label), "{label}");
        }
        for label in [
            "Words to avoid",
            "Forbidden words",
            "Topics out of scope",
            "Out-of-scope topics",
            "Never skip",
            "do not skip this",
            "Read-only (do not edit)",
            "Do not start without",
            "Inputs (do not load anything else)",
            "Read these and skip the rest",
            "What to load / what NOT to load",
        ] {
            assert!(!forbids(label), "{label}");
        }
    }
}
