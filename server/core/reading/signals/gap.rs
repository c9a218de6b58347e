//! The words between two paths of an entry, clause by clause, and what each clause says on its own.

use std::ops::Range;

use super::{label, remark};
use crate::model::clause::Stop;
use crate::reading::evidence::{Cue, Signal};
use crate::reading::lexicon::Term;
use crate::reading::vocabulary::Terms;
use crate::reading::wording::{KnownClause, Wording};
use crate::text::Span;

impl KnownClause {
    /// "And optionally", or the "and" of "and, if present,".
    pub fn joins_the_next_path(&self) -> bool {
        self.terms.opens_with(Term::Joining)
            && (self.stop == Stop::End
                || (self.stop == Stop::Comma && self.terms.consists_of(&[Term::Joining])))
    }
}

/// The words between two paths. Those in a path, as in `skip-list.md`, say nothing.
pub struct Gap {
    pub span: Span,
    pub clauses: Vec<KnownClause>,
}

impl Gap {
    pub fn new(wording: Wording, span: Span) -> Self {
        let clauses = wording.clauses(span).collect();
        Self { span, clauses }
    }

    /// Whether it only joins two paths of one list.
    pub fn only_joins(&self) -> bool {
        self.clauses.iter().all(|clause| {
            matches!(clause.stop, Stop::Comma | Stop::End)
                && clause.terms.consists_of(&[Term::Joining])
        })
    }

    /// The clauses of the label before the next path. With no label it is empty, and starts where the lead-in does.
    pub fn label(&self, is_first: bool) -> Range<usize> {
        let ends_label = |clause: &KnownClause| {
            clause.stop == Stop::Colon || (is_first && clause.stop == Stop::Dash)
        };
        let lead_in = if is_first { 0 } else { self.lead_in_start() };
        let last_sentence = self.after_last(|clause| clause.stop == Stop::Sentence);
        lead_in.max(last_sentence)..self.after_last(ends_label)
    }

    /// The number of the clause after the last that passes a test, or else 0.
    fn after_last(&self, test: impl Fn(&KnownClause) -> bool) -> usize {
        self.clauses.iter().rposition(test).map_or(0, |at| at + 1)
    }

    /// The first clause that leads up to the next path, and is no remark on the one before.
    pub fn lead_in_start(&self) -> usize {
        let last = self.clauses.len() - 1;
        let is_break =
            |clause: &KnownClause| matches!(clause.stop, Stop::Sentence | Stop::Semicolon);
        if let Some(at) = self.clauses.iter().rposition(is_break) {
            return at + 1;
        }
        if let Some(at) = self
            .clauses
            .iter()
            .position(KnownClause::joins_the_next_path)
        {
            return at;
        }
        match self.clauses.as_slice() {
            // "`a.md`, Voice: `b.md`"
            [.., before, label, end]
                if matches!(before.stop, Stop::Comma | Stop::OpenBracket)
                    && label.stop == Stop::Colon
                    && end.terms.is_empty() =>
            {
                last - 1
            }
            _ => last,
        }
    }
}

/// What a clause says as a remark. `follows_path` says that no other stands between it and the path.
pub fn remark_signals(clause: &KnownClause, follows_path: bool) -> Vec<Signal> {
    if clause.terms.opens_with(Term::Question) {
        return Vec::new();
    }
    let mut found = remark::signals(clause, true);
    if clause.terms.has(Term::Planned) {
        found.push(clause.suggests(Cue::Planned));
    }
    let after_verb = clause.terms.words_covered_by(&[Term::Read, Term::Use]);
    if found.is_empty() && clause.terms.end_of(Term::When, after_verb).is_some() {
        found.push(clause.suggests(Cue::AsNeeded));
    }
    if follows_path && clause.terms.has(Term::Former) {
        found.push(clause.suggests(Cue::Former));
    }
    found
}

/// An order that follows its path: "`a.md` must be read", "`a.md` lesen". `remarks` are the clauses after the path.
pub fn order_after(remarks: &[KnownClause]) -> Vec<Signal> {
    for (at, clause) in remarks.iter().take(2).enumerate() {
        let terms = &clause.terms;
        // Further off, the order must open its clause to be about this path: "`a.md`. Read it first."
        let has = |term| (at == 0 && terms.has(term)) || terms.opens_with(term);
        let is_for_next_path = clause.stop == Stop::End && at > 0 && terms.ends_with(Term::Read);
        if terms.has(Term::Negation) || terms.has(Term::Skip) || is_for_next_path {
            continue;
        }
        if has(Term::ReadAfter) {
            // What follows the order says when it holds: "read it before you edit the prices".
            let goes_on = terms
                .end_of(Term::ReadAfter, 0)
                .is_some_and(|end| end < terms.word_count());
            let occasion = (at > 0 && goes_on && !terms.has(Term::Modal)).then_some(Cue::Occasion);
            let cues = [Cue::Read].into_iter().chain(occasion);
            return cues.map(|cue| clause.suggests(cue)).collect();
        }
        if has(Term::WriteAfter) {
            return vec![clause.suggests(Cue::Write)];
        }
    }
    Vec::new()
}

/// Whether a clause leads up to its path as something to go by, with words of this term. In "From the notes, write
/// to" the path is written.
fn points_with(terms: &Terms, term: Term) -> bool {
    let last = |term| terms.places(term).next_back().map(|place| place.start);
    let leads_onto_output =
        terms.has(Term::Write) && terms.ends_with(Term::Onto) && !terms.ends_with(term);
    terms.has(term) && last(term) >= last(Term::Write) && !leads_onto_output
}

/// An order to read that is worded in no usual way still points to its file.
fn consults(terms: &Terms) -> bool {
    let points = points_with(terms, Term::Consult)
        || (points_with(terms, Term::Read) && verb_of(terms).is_none());
    points && !terms.has(Term::Skip) && !terms.has(Term::Negation)
}

/// What a clause before a path seems to say of it, orders aside.
pub fn guesses_in_lead_in(clause: &KnownClause) -> impl Iterator<Item = Signal> {
    let terms = &clause.terms;
    let runs_into_path = clause.stop == Stop::End;
    let is_elsewhere = (terms.leads_with(Term::Location) || terms.ends_with(Term::Repository))
        && remark::names_another_repository(terms);
    let cues = [
        (
            Cue::Condition,
            runs_into_path && terms.opens_with(Term::Condition),
        ),
        (Cue::Occasion, terms.opens_with(Term::Occasion)),
        (Cue::Example, terms.ends_with(Term::Example)),
        (Cue::Planned, terms.has(Term::Planned)),
        (
            Cue::MadeLater,
            runs_into_path && terms.ends_with(Term::Fresh),
        ),
        (Cue::Former, runs_into_path && terms.has(Term::Former)),
        (Cue::Cite, runs_into_path && points_with(terms, Term::Cite)),
        (Cue::Consult, runs_into_path && consults(terms)),
        (
            Cue::Imitate,
            terms.has(Term::Imitate) && !terms.has(Term::Negation),
        ),
        (Cue::Elsewhere, is_elsewhere),
    ];
    cues.into_iter()
        .filter(|(_, holds)| *holds)
        .map(|(cue, _)| clause.suggests(cue))
}

/// An order not to load the path that a clause leads up to.
pub fn skip_order(clause: &KnownClause, text: &str) -> Option<Signal> {
    let terms = &clause.terms;
    if label::has_stop_sign(&text[clause.span]) {
        return Some(clause.declares(Cue::Skip));
    }
    // In "Skip the intro and read `a.md`" the last verb counts.
    if clause.stop != Stop::End
        || terms.has_apart_from(Term::Read, Term::Skip)
        || terms.has(Term::TheRest)
    {
        return None;
    }
    let is_filler = |word| terms.is_at(Term::Filler, word);
    let contrast = terms.places(Term::Contrast).next_back();
    let ends_in_contrast =
        contrast.is_some_and(|place| (place.end..terms.word_count()).all(is_filler));
    if terms.has(Term::Skip) || remark::is_bare_skip_order(terms) {
        Some(clause.declares(Cue::Skip))
    } else if ends_in_contrast || (terms.opens_with(Term::SkipVerb) && !terms.has(Term::Negation)) {
        Some(clause.suggests(Cue::Skip))
    } else {
        None
    }
}

/// The last order to read or to write in a clause. "The log of each read" has neither.
pub fn verb(clause: &KnownClause) -> Option<Signal> {
    verb_of(&clause.terms).map(|cue| clause.suggests(cue))
}

fn verb_of(terms: &Terms) -> Option<Cue> {
    if terms.has(Term::Insists)
        || (remark::forbids_skipping(terms) && terms.ends_with(Term::SkipVerb))
    {
        return Some(Cue::Read);
    }
    let lead_up = terms.words_covered_by(&[Term::Modal, Term::Joining, Term::Filler]);
    let is_order = |verb: &Range<usize>| {
        verb.start <= lead_up
            || terms.is_at(Term::Joining, verb.start - 1)
            || terms.is_at(Term::Modal, verb.start - 1)
    };
    let is_near_path =
        |verb: &Range<usize>| verb.end == terms.word_count() || terms.ends_with(Term::Onto);
    let read = terms.places(Term::Read).rfind(is_order);
    let write = terms
        .places(Term::Write)
        .rfind(|verb| is_near_path(verb) || (is_order(verb) && !terms.has(Term::Cite)));
    // Either something goes there, or the agent is told to keep something there.
    let is_placing = |verb: &Range<usize>| {
        let has_object = verb.end + 1 < terms.word_count();
        terms.ends_with(Term::Onto)
            && !terms.is_at(Term::Consult, verb.start)
            && !terms.ends_with(Term::Consult)
            && if has_object {
                is_order(verb)
            } else {
                verb.start > 0
            }
    };
    let placing = terms.places(Term::Placing).rfind(is_placing);
    let write = write.or(placing.filter(|_| read.is_none()));
    match (read.map(|verb| verb.start), write.map(|verb| verb.start)) {
        (None, None) => None,
        (read, write) if write > read => Some(Cue::Write),
        _ if terms.has(Term::Negation) || terms.has(Term::Skip) => None,
        _ => Some(Cue::Read),
    }
}
