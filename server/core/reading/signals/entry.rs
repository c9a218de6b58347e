//! Walking through one cell, bullet or paragraph: where each of its paths stands, and which words hold for it.

use super::gap::{Gap, guesses_in_lead_in, order_after, remark_signals, skip_order, verb};
use super::{label, remark};
use crate::model::clause::Stop;
use crate::model::{Reference, is_commonplace};
use crate::reading::evidence::{Cue, Position, Signal};
use crate::reading::lexicon::Term;
use crate::reading::wording::{KnownClause, Wording};
use crate::text::Span;

/// Each opens or closes text that is struck out.
const STRIKE_MARKS: [&str; 5] = ["~~", "<del>", "</del>", "<s>", "</s>"];

/// Each leads from a task to its file.
const ARROWS: [&str; 6] = ["→", "->", "=>", "⇒", "➜", "⟶"];

/// Whether some words end in an arrow, as in a route: "Pricing → `prices.md`".
pub fn ends_in_arrow(words: &str) -> bool {
    let words = words.trim_end_matches([' ', '\t', '*']);
    ARROWS.iter().any(|arrow| words.ends_with(arrow))
}

/// What an entry says of one of its paths.
pub struct WordsAroundPath {
    pub position: Position,
    pub signals: Vec<Signal>,
    /// The words before the path, back to the path before it.
    pub before: Span,
    /// The words after it, up to the next path.
    pub after: Span,
}

impl WordsAroundPath {
    pub fn gives_an_order(&self) -> bool {
        self.signals
            .iter()
            .any(|signal| matches!(signal.cue, Cue::Read | Cue::Write))
    }
}

/// One [`WordsAroundPath`] for each of the references, which must be in order and lie `within` the entry.
pub fn read(wording: Wording, within: Span, references: &[Reference]) -> Vec<WordsAroundPath> {
    let mut gaps = Vec::new();
    let mut start = within.start;
    let paths = references.iter().map(|reference| reference.outer);
    for next in paths.chain([Span::at(within.end)]) {
        let between = Span::new(start, next.start.max(start));
        gaps.push(Gap::new(wording, between));
        start = next.end.max(start);
    }

    let mut walk = Walk {
        text: wording.text,
        depth: 0,
        position: Position::Leading,
        is_in_later_sentence: false,
        carried: Vec::new(),
        struck_out: None,
    };
    let mut all: Vec<WordsAroundPath> = Vec::new();
    for (at, pair) in gaps.windows(2).enumerate() {
        let mut signals = walk.pass(&pair[0], at == 0);
        signals.extend(walk.carried.iter().map(|carried| carried.signal));
        signals.extend(walk.struck_out);
        signals.extend(by_its_name(wording, &references[at], &pair[0]));
        all.push(WordsAroundPath {
            position: walk.position(at == 0),
            signals,
            before: pair[0].span,
            after: pair[1].span,
        });
    }
    add_remarks(&mut all, &gaps[1..]);
    all
}

/// What a path's own name and the word before it say together.
fn by_its_name(wording: Wording, reference: &Reference, before: &Gap) -> Option<Signal> {
    let clause = before.clauses.last()?;
    let words = &wording.text[clause.span];
    let is_owned =
        words.ends_with("'s") || words.ends_with("’s") || clause.terms.ends_with(Term::Possessive);
    if reference.is_bare_name() && is_owned {
        // "The client's `brief.md`" is one that each client has.
        Some(clause.suggests(Cue::Working))
    } else if clause.terms.ends_with(Term::With)
        && wording.look_up(&reference.path).has(Term::Template)
    {
        Some(clause.suggests(Cue::Cite))
    } else if is_commonplace(reference.name()) {
        None
    } else {
        receives_a_product(wording.text, before)
    }
}

/// "Findings →" and "drafts go to" are worded as routes are, and say where work is put.
fn receives_a_product(text: &str, before: &Gap) -> Option<Signal> {
    let clause = before
        .clauses
        .iter()
        .rfind(|clause| !clause.terms.is_empty())?;
    let terms = &clause.terms;
    let product = terms.places(Term::Product).next_back()?;
    let goes_there = terms.is_at(Term::Placing, product.end)
        && terms.ends_with(Term::Onto)
        && !terms.opens_with(Term::Occasion);
    let points_there = terms.says_only(Term::Product) && ends_in_arrow(&text[before.span]);
    (goes_there || points_there).then(|| clause.suggests(Cue::Receives))
}

/// The orders in a line that introduces a list: "Before you start, read:".
pub fn orders(wording: Wording, lead_in: Span) -> Vec<Signal> {
    let gap = Gap::new(wording, lead_in);
    let mut found = Vec::from_iter(gap.clauses.iter().rev().find_map(verb));
    for clause in &gap.clauses {
        if clause.terms.opens_with(Term::Occasion) {
            found.push(clause.suggests(Cue::Occasion));
        }
    }
    found
}

/// Gives each path the remark after it. What closes a list holds for all of it: "`a` and `b`, if present".
fn add_remarks(all: &mut [WordsAroundPath], gaps_after: &[Gap]) {
    let mut closing: Vec<Signal> = Vec::new();
    for (at, (around, gap)) in all.iter_mut().zip(gaps_after).enumerate().rev() {
        let is_last = at + 1 == gaps_after.len();
        if !is_last
            && let Some(or) = gap
                .clauses
                .iter()
                .find(|clause| clause.terms.says_only(Term::Or))
        {
            around
                .signals
                .push(Signal::guessed(Cue::Alternative, or.span));
        }
        if !is_last && gap.only_joins() {
            around.signals.extend(&closing);
            continue;
        }
        closing.clear();
        if !around.gives_an_order() {
            closing.extend(order_after(&gap.clauses));
            around.signals.extend(&closing);
        }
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
                    vec![clause.suggests(Cue::Working)]
                }
                _ => remark_signals(clause, number == 0),
            };
            // In "`a`, but never `b`" the words are about the next path.
            found.retain(|signal| signal.cue != Cue::Skip || is_last || clause.stop != Stop::End);
            if holds_for_list {
                closing.extend(&found);
            }
            around.signals.extend(found);
            holds_for_list &= clause.stop == Stop::Comma;
        }
    }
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
            // A tag in brackets may open the entry: "(optional) `a.md`".
            let is_opening_tag = is_first
                && at == 1
                && clause.stop == Stop::CloseBracket
                && gap.clauses[0].terms.is_empty();
            if is_opening_tag || (has_label && label.contains(&at)) {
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
        let mut found = label::clause_signals(clause);
        if label::has_stop_sign(&self.text[clause.span]) {
            found.push(clause.declares(Cue::Skip));
        }
        if clause.terms.opens_with(Term::Occasion) {
            found.push(clause.suggests(Cue::Occasion));
        }
        if clause.terms.ends_with(Term::Example) && !clause.terms.says_only(Term::Example) {
            found.push(clause.suggests(Cue::Example));
        }
        found.extend(verb(clause));
        if clause.terms.says_only(Term::Cite) {
            found.push(clause.suggests(Cue::Cite));
        } else if clause.terms.says_only(Term::Consult) {
            found.push(clause.suggests(Cue::Consult));
        } else if clause.terms.says_only(Term::Outputs) {
            found.push(clause.suggests(Cue::Write));
        }
        remark::take_as_occasions(&mut found, &clause.terms);
        // A label's own brackets, as in "Layer 3 (optional):", do not end what it says.
        let depth = self
            .depth
            .saturating_sub(usize::from(clause.stop == Stop::CloseBracket));
        self.carry(found, depth, true);
    }

    fn carry(&mut self, signals: Vec<Signal>, depth: usize, is_label: bool) {
        for signal in signals {
            self.carried.push(Carried {
                signal,
                depth,
                is_label,
            });
        }
    }

    fn read_lead_in(&mut self, clause: &KnownClause, own: &mut Vec<Signal>) {
        let terms = &clause.terms;
        let runs_into_path = clause.stop == Stop::End;
        let mut found = Vec::new();
        // What is cited is the path right after the words, and the list that it opens.
        if !terms.consists_of(&[Term::Joining])
            && (terms.ends_with(Term::Onto) || verb(clause).is_some())
        {
            self.carried
                .retain(|old| !matches!(old.signal.cue, Cue::Cite | Cue::Consult));
        }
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
            own.push(clause.declares(Cue::Optional));
        } else if !runs_into_path || terms.has(Term::AsNeeded) || terms.leads_with(Term::Optional) {
            found.extend(remark::signals(clause, true));
            found.retain(|signal| signal.cue != Cue::Skip || terms.has(Term::Skip));
            remark::take_as_occasions(&mut found, terms);
        }
        if terms.leads_with(Term::Optional) && terms.has(Term::Read) {
            found.push(clause.declares(Cue::Optional));
        }
        found.extend(guesses_in_lead_in(clause));
        if runs_into_path && terms.opens_with(Term::Or) {
            own.push(clause.suggests(Cue::Alternative));
        }
        self.carry(found, self.depth, false);
    }

    /// An order to read that sets aside one not to: "do not load anything except".
    fn end_of_skip(&self, clause: &KnownClause) -> Option<Signal> {
        let terms = &clause.terms;
        let is_forbidden = self
            .carried
            .iter()
            .any(|carried| carried.signal.cue == Cue::Skip);
        let is_exception = terms.has(Term::Exception) && (is_forbidden || terms.has(Term::Skip));
        let is_replacement =
            is_forbidden && terms.leads_with(Term::Use) && !terms.has(Term::Negation);
        (is_exception || is_replacement).then(|| clause.suggests(Cue::Read))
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
