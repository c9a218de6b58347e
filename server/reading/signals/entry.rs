//! Walking through one cell, bullet or paragraph: where each of its paths stands, and which words hold for it.

use std::ops::Range;

use super::{label, remark};
use crate::model::Reference;
use crate::model::clause::{self, Clause, Stop};
use crate::reading::evidence::{Cue, Position, Signal};
use crate::reading::lexicon::Term;
use crate::reading::vocabulary::{Terms, Vocabulary};
use crate::text::Span;

/// Each opens or closes text that is struck out.
const STRIKE_MARKS: [&str; 5] = ["~~", "<del>", "</del>", "<s>", "</s>"];

/// What an entry says of one of its paths.
pub struct Said {
    pub position: Position,
    pub signals: Vec<Signal>,
    /// The words before the path, back to the path before it.
    pub before: Span,
    /// The words after it, up to the next path.
    pub after: Span,
}

impl Said {
    pub fn gives_an_order(&self) -> bool {
        self.signals
            .iter()
            .any(|signal| matches!(signal.cue, Cue::Read | Cue::Write))
    }
}

/// A clause with its words looked up.
struct KnownClause {
    span: Span,
    stop: Stop,
    terms: Terms,
}

impl KnownClause {
    /// "And optionally", or the "and" of "and, if present,".
    fn joins_the_next_path(&self) -> bool {
        self.terms.opens_with(Term::Joining)
            && (self.stop == Stop::End
                || (self.stop == Stop::Comma && self.terms.consists_of(&[Term::Joining])))
    }
}

/// The words between two paths. Those in a path, as in `skip-list.md`, say nothing.
struct Gap {
    span: Span,
    clauses: Vec<KnownClause>,
}

impl Gap {
    fn new(text: &str, span: Span, vocabulary: &Vocabulary) -> Self {
        let look_up = |Clause { span, stop }| KnownClause {
            span,
            stop,
            terms: vocabulary.look_up(&text[span]),
        };
        Self {
            span,
            clauses: clause::clauses(text, span)
                .into_iter()
                .map(look_up)
                .collect(),
        }
    }

    /// Whether it only joins two paths of one list.
    fn only_joins(&self) -> bool {
        self.clauses.iter().all(|clause| {
            matches!(clause.stop, Stop::Comma | Stop::End)
                && clause.terms.consists_of(&[Term::Joining])
        })
    }

    /// The clauses of the label before the next path. With no label it is empty, and starts where the lead-in does.
    fn label(&self, is_first: bool) -> Range<usize> {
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
    fn lead_in_start(&self) -> usize {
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
                if before.stop == Stop::Comma
                    && label.stop == Stop::Colon
                    && end.terms.is_empty() =>
            {
                last - 1
            }
            _ => last,
        }
    }
}

/// One [`Said`] for each of the references, which must be in order and lie `within` the entry.
pub fn read(
    text: &str,
    within: Span,
    references: &[Reference],
    vocabulary: &Vocabulary,
) -> Vec<Said> {
    let mut gaps = Vec::new();
    let mut start = within.start;
    for reference in references {
        gaps.push(Gap::new(
            text,
            Span::new(start, reference.outer.start.max(start)),
            vocabulary,
        ));
        start = reference.outer.end.max(start);
    }
    gaps.push(Gap::new(
        text,
        Span::new(start, within.end.max(start)),
        vocabulary,
    ));

    let mut walk = Walk {
        text,
        depth: 0,
        position: Position::Leading,
        is_in_later_sentence: false,
        carried: Vec::new(),
        struck_out: None,
    };
    let mut all: Vec<Said> = Vec::new();
    for (at, pair) in gaps.windows(2).enumerate() {
        let mut signals = walk.pass(&pair[0], at == 0);
        signals.extend(walk.carried.iter().map(|carried| carried.signal));
        signals.extend(walk.struck_out);
        all.push(Said {
            position: walk.position(at == 0),
            signals,
            before: pair[0].span,
            after: pair[1].span,
        });
    }
    add_remarks(&mut all, &gaps[1..]);
    all
}

/// The orders in a line that introduces a list: "Before you start, read:".
pub fn orders(text: &str, lead_in: Span, vocabulary: &Vocabulary) -> Vec<Signal> {
    let gap = Gap::new(text, lead_in, vocabulary);
    let mut found: Vec<Signal> = gap
        .clauses
        .iter()
        .rev()
        .find_map(verb)
        .into_iter()
        .collect();
    for clause in &gap.clauses {
        if clause.terms.opens_with(Term::Occasion) {
            found.push(Signal::guessed(Cue::Occasion, clause.span));
        }
    }
    found
}

/// Gives each path the remark after it. What closes a list holds for all of it: "`a` and `b`, if present".
fn add_remarks(all: &mut [Said], gaps_after: &[Gap]) {
    let mut closing: Vec<Signal> = Vec::new();
    for (at, (said, gap)) in all.iter_mut().zip(gaps_after).enumerate().rev() {
        let is_last = at + 1 == gaps_after.len();
        if !is_last
            && let Some(or) = gap
                .clauses
                .iter()
                .find(|clause| clause.terms.says_only(Term::Or))
        {
            said.signals
                .push(Signal::guessed(Cue::Alternative, or.span));
        }
        if !is_last && gap.only_joins() {
            said.signals.extend(&closing);
            continue;
        }
        closing.clear();
        let remarks = if is_last {
            &gap.clauses[..]
        } else {
            &gap.clauses[..gap.lead_in_start().max(1)]
        };
        let mut holds_for_list = true;
        for (number, clause) in remarks.iter().enumerate() {
            if !is_last && clause.joins_the_next_path() {
                break;
            }
            let mut found = match remarks.get(number + 1) {
                Some(next) if remark::halts(&clause.terms, &next.terms) => {
                    vec![Signal::guessed(Cue::MadeLater, clause.span)]
                }
                _ => remark_signals(clause, number == 0),
            };
            // In "`a`, but never `b`" the words are about the next path.
            found.retain(|signal| signal.cue != Cue::Skip || is_last || clause.stop != Stop::End);
            if holds_for_list {
                closing.extend(&found);
            }
            said.signals.extend(found);
            holds_for_list &= clause.stop == Stop::Comma;
        }
    }
}

fn remark_signals(clause: &KnownClause, follows_path: bool) -> Vec<Signal> {
    let mut found = Vec::new();
    remark::signals(&clause.terms, clause.span, true, &mut found);
    if clause.terms.has(Term::Planned) {
        found.push(Signal::guessed(Cue::Planned, clause.span));
    }
    let after_verb = clause.terms.words_covered_by(&[Term::Read, Term::Use]);
    if found.is_empty() && clause.terms.end_of(Term::When, after_verb).is_some() {
        found.push(Signal::guessed(Cue::AsNeeded, clause.span));
    }
    if follows_path && clause.terms.has(Term::Former) {
        found.push(Signal::guessed(Cue::Former, clause.span));
    }
    found
}

/// A signal that holds for the paths that follow in its sentence.
struct Carried {
    signal: Signal,
    /// It ends with the bracket that it stands in.
    depth: usize,
    /// A label outlasts a semicolon, and a verb does not.
    is_label: bool,
}

/// Where in its entry the reader stands.
struct Walk<'a> {
    text: &'a str,
    /// How many brackets are open.
    depth: usize,
    /// The position of a path that would stand here, brackets aside.
    position: Position,
    /// A sentence after a path is a remark on it, until it gives an order of its own.
    is_in_later_sentence: bool,
    carried: Vec<Carried>,
    /// The open `~~`.
    struck_out: Option<Signal>,
}

impl Walk<'_> {
    fn position(&self, is_first: bool) -> Position {
        match (self.depth, is_first) {
            (0, _) => self.position,
            (_, true) => Position::InSentence,
            (_, false) => Position::InRemark,
        }
    }

    /// Moves over the words before a path, and returns the signals that hold for that path alone.
    fn pass(&mut self, gap: &Gap, is_first: bool) -> Vec<Signal> {
        let words = &self.text[gap.span];
        for mark in STRIKE_MARKS.iter().flat_map(|mark| words.matches(mark)) {
            self.struck_out = match self.struck_out {
                Some(_) => None,
                None => Some(Signal::declared(Cue::StruckOut, Span::of(mark, self.text))),
            };
        }
        let label = gap.label(is_first);
        let has_label = gap
            .clauses
            .get(label.clone())
            .is_some_and(|clauses| clauses.iter().any(|clause| !clause.terms.is_empty()));

        let mut own = Vec::new();
        for (at, clause) in gap.clauses.iter().enumerate() {
            if has_label && at == label.start {
                self.carried.retain(|carried| carried.depth < self.depth);
            }
            if has_label && label.contains(&at) {
                self.read_label(clause);
            } else if at >= label.start {
                self.read_lead_in(clause, &mut own);
            } else if is_first {
                // "Optional. Read `a.md`."
                own.extend(
                    remark_signals(clause, false)
                        .into_iter()
                        .filter(|signal| signal.cue != Cue::Skip),
                );
            }
            self.step_over(clause, is_first);
            if has_label && at + 1 == label.end && (is_first || self.depth == 0) {
                self.position = Position::Leading;
            }
        }
        if !is_first && self.opens_next_item(gap) {
            self.position = Position::Leading;
        }
        own
    }

    /// Whether a remark has ended and the list goes on: "`a.md`: heat, `b.md`: grain".
    fn opens_next_item(&self, gap: &Gap) -> bool {
        let [.., before, last] = gap.clauses.as_slice() else {
            return false;
        };
        let has_remark = gap
            .clauses
            .iter()
            .any(|clause| matches!(clause.stop, Stop::Colon | Stop::Dash));
        let is_parted =
            before.stop == Stop::Semicolon || (before.stop == Stop::Comma && has_remark);
        self.depth == 0 && is_parted && last.terms.consists_of(&[Term::Joining])
    }

    fn read_label(&mut self, clause: &KnownClause) {
        let mut found = Vec::new();
        label::clause_signals(&clause.terms, clause.span, &mut found);
        if label::has_stop_sign(&self.text[clause.span]) {
            found.push(Signal::declared(Cue::Skip, clause.span));
        }
        if clause.terms.opens_with(Term::Occasion) {
            found.push(Signal::guessed(Cue::Occasion, clause.span));
        }
        if clause.terms.ends_with(Term::Example) && !clause.terms.says_only(Term::Example) {
            found.push(Signal::guessed(Cue::Example, clause.span));
        }
        found.extend(verb(clause));
        // A label's own brackets, as in "Layer 3 (optional):", do not end what it says.
        let depth = self
            .depth
            .saturating_sub(usize::from(clause.stop == Stop::CloseBracket));
        self.carried.extend(found.into_iter().map(|signal| Carried {
            signal,
            depth,
            is_label: true,
        }));
    }

    fn read_lead_in(&mut self, clause: &KnownClause, own: &mut Vec<Signal>) {
        let KnownClause { terms, span, .. } = clause;
        let runs_into_path = clause.stop == Stop::End;
        let mut found = Vec::new();
        let order = self
            .end_of_skip(clause)
            .or_else(|| skip_order(clause, self.text));
        if let Some(order) = order.or_else(|| verb(clause)) {
            let is_verb = |cue| matches!(cue, Cue::Skip | Cue::Read | Cue::Write);
            if order.cue == Cue::Read && self.is_in_later_sentence && self.depth == 0 {
                self.position = Position::InSentence;
            }
            let depth = self.depth;
            self.carried.retain(|old| {
                !is_verb(old.signal.cue)
                    || old.depth < depth
                    || (old.is_label && old.signal.cue == Cue::Skip && order.cue != Cue::Read)
            });
            found.push(order);
        }
        if runs_into_path && terms.ends_with(Term::Condition) {
            // The path stands inside the condition: "If `notes.md` exists".
            own.push(Signal::declared(Cue::Optional, *span));
        } else if !runs_into_path || terms.has(Term::AsNeeded) || terms.leads_with(Term::Optional) {
            remark::signals(terms, *span, true, &mut found);
            found.retain(|signal| signal.cue != Cue::Skip || terms.has(Term::Skip));
        }
        if terms.leads_with(Term::Optional) && terms.has(Term::Read) {
            found.push(Signal::declared(Cue::Optional, *span));
        }
        found.extend(guesses_in_lead_in(clause));
        if runs_into_path && terms.opens_with(Term::Or) {
            own.push(Signal::guessed(Cue::Alternative, *span));
        }
        let depth = self.depth;
        self.carried.extend(found.into_iter().map(|signal| Carried {
            signal,
            depth,
            is_label: false,
        }));
    }

    /// An order to read that sets aside one not to: "do not load anything except".
    fn end_of_skip(&self, KnownClause { terms, span, .. }: &KnownClause) -> Option<Signal> {
        let is_forbidden = self
            .carried
            .iter()
            .any(|carried| carried.signal.cue == Cue::Skip);
        let is_exception = terms.has(Term::Exception) && (is_forbidden || terms.has(Term::Skip));
        let is_replacement =
            is_forbidden && terms.leads_with(Term::Use) && !terms.has(Term::Negation);
        (is_exception || is_replacement).then(|| Signal::guessed(Cue::Read, *span))
    }

    fn step_over(&mut self, clause: &KnownClause, is_first: bool) {
        if self.depth == 0
            && self.position == Position::Leading
            && !clause.terms.consists_of(&[Term::Joining])
        {
            self.position = Position::InSentence;
        }
        match clause.stop {
            Stop::OpenBracket => self.depth += 1,
            Stop::CloseBracket => {
                self.depth = self.depth.saturating_sub(1);
                let depth = self.depth;
                self.carried.retain(|carried| carried.depth <= depth);
            }
            _ if self.depth > 0 => {}
            Stop::Colon | Stop::Dash if !is_first => {
                self.position = Position::InRemark;
                self.carried
                    .retain(|carried| carried.is_label && carried.signal.cue != Cue::Read);
            }
            Stop::Semicolon => self.carried.retain(|carried| carried.is_label),
            Stop::Sentence => {
                self.carried.clear();
                if !is_first {
                    self.position = Position::InRemark;
                    self.is_in_later_sentence = true;
                }
            }
            _ => {}
        }
    }
}

/// What a clause before a path seems to say of it, orders aside.
fn guesses_in_lead_in(clause: &KnownClause) -> impl Iterator<Item = Signal> {
    let terms = &clause.terms;
    let runs_into_path = clause.stop == Stop::End;
    let is_elsewhere = terms.leads_with(Term::Location) && remark::names_another_repository(terms);
    let cues = [
        (
            Cue::Condition,
            runs_into_path && terms.opens_with(Term::Condition),
        ),
        (Cue::Occasion, terms.opens_with(Term::Occasion)),
        (Cue::Example, terms.ends_with(Term::Example)),
        (Cue::Planned, terms.has(Term::Planned)),
        (Cue::Former, runs_into_path && terms.has(Term::Former)),
        (Cue::Cite, runs_into_path && terms.has(Term::Cite)),
        (
            Cue::Imitate,
            terms.has(Term::Imitate) && !terms.has(Term::Negation),
        ),
        (Cue::Elsewhere, is_elsewhere),
    ];
    cues.into_iter()
        .filter(|(_, holds)| *holds)
        .map(|(cue, _)| Signal::guessed(cue, clause.span))
}

/// An order not to load the path that a clause leads up to.
fn skip_order(clause: &KnownClause, text: &str) -> Option<Signal> {
    let terms = &clause.terms;
    if label::has_stop_sign(&text[clause.span]) {
        return Some(Signal::declared(Cue::Skip, clause.span));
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
        Some(Signal::declared(Cue::Skip, clause.span))
    } else if ends_in_contrast || (terms.opens_with(Term::SkipVerb) && !terms.has(Term::Negation)) {
        Some(Signal::guessed(Cue::Skip, clause.span))
    } else {
        None
    }
}

/// The last order to read or to write in a clause. "The log of each read" has neither.
fn verb(clause: &KnownClause) -> Option<Signal> {
    let terms = &clause.terms;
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
    let cue = match (read.map(|verb| verb.start), write.map(|verb| verb.start)) {
        (None, None) => return None,
        (read, write) if write > read => Cue::Write,
        _ if terms.has(Term::Negation) || terms.has(Term::Skip) => return None,
        _ => Cue::Read,
    };
    Some(Signal::guessed(cue, clause.span))
}
