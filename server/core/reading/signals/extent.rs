//! How much of what a path stands for is to be read. Only a load asks, so this is no part of each path's reading.

use super::order::titles_over;
use crate::model::Reference;
use crate::model::clause::Stop;
use crate::reading::evidence::{Cue, Place};
use crate::reading::{Meaning, Reading, Term, Terms};
use crate::syntax::{Row, Table};
use crate::text::Span;

/// What the words beside a folder or a pattern ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Unsaid,
    /// "Read every file in".
    Whole,
    /// "The latest file in".
    Latest,
    /// "The relevant guide from".
    Selection,
}

/// One path with the words that are about it alone.
pub struct Beside<'a> {
    file: &'a Meaning,
    reference: &'a Reference,
    reading: &'a Reading,
    row: Option<(&'a Table, &'a Row)>,
    /// The cell that holds it, if it stands in a table.
    cell: Option<Span>,
    /// Back to the path before it, or to the start of its cell or sentence.
    before: Span,
    /// On to the next path, or to the end of its cell or sentence.
    after: Span,
}

impl<'a> Beside<'a> {
    pub fn new(file: &'a Meaning, reference: &'a Reference, reading: &'a Reading) -> Self {
        let (text, outer) = (&file.text, reference.outer);
        let may_be_a_row = text[reference.entry].contains('|');
        let row = may_be_a_row
            .then(|| file.outline().row_in(reference.entry))
            .flatten();
        let cells = row.map(|(_, row)| &row.cells[..]);
        let cell = cells.and_then(|cells| cells.iter().copied().find(|cell| cell.covers(outer)));
        let within = cell.unwrap_or(reference.entry);
        let (mut start, mut end) = (within.start.min(outer.start), within.end.max(outer.end));
        for (other, _) in file.paths_in(within) {
            if other.outer.end <= outer.start {
                start = start.max(other.outer.end);
            } else if other.outer.start >= outer.end {
                end = end.min(other.outer.start);
            }
        }
        start += text[start..outer.start].rfind(". ").map_or(0, |at| at + 2);
        end = text[outer.end..end]
            .find(". ")
            .map_or(end, |at| outer.end + at);
        Self {
            file,
            row,
            reference,
            reading,
            cell,
            before: Span::new(start, outer.start),
            after: Span::new(outer.end, end),
        }
    }

    fn terms(&self, span: Span) -> Terms {
        self.file.terms(span)
    }

    /// The clause that runs into the path.
    fn lead_in(&self) -> Terms {
        let mut clauses = self.file.wording().clauses(self.before);
        let worded = clauses.rfind(|clause| !clause.terms.is_empty());
        worded.map_or_else(|| self.terms(self.before), |clause| clause.terms)
    }

    /// The first words after the path, unless they lead on to the next one or describe the file after a dash.
    fn remark(&self) -> Option<Terms> {
        for clause in self.file.wording().clauses(self.after) {
            if !clause.terms.is_empty() {
                return Some(clause.terms);
            }
            if !matches!(clause.stop, Stop::OpenBracket | Stop::End) && self.is_in_a_task() {
                return None;
            }
        }
        None
    }

    fn is_in_a_task(&self) -> bool {
        matches!(self.reading.place, Place::Routes | Place::Loads)
    }

    /// The header and the cell of its row's scope column.
    fn scope(&self) -> Option<(Span, Span)> {
        let (table, row) = self.row?;
        let mut columns = table.titles().iter().zip(&row.cells);
        let is_a_scope = |(title, cell): &(&Span, &Span)| {
            !cell.covers(self.reference.outer) && self.terms(**title).has(Term::ScopeColumn)
        };
        columns
            .find(is_a_scope)
            .map(|(title, cell)| (*title, *cell))
    }

    pub fn extent(&self) -> Extent {
        let lead_in = self.lead_in();
        let scope = self.scope().map(|(_, cell)| self.terms(cell));
        let following: Vec<Terms> = self.remark().into_iter().chain(scope).collect();
        // "Latest" says which file only where it opens a remark. Later on it says what the files are about.
        let says = |term: Term| {
            let opens = |terms: &Terms| terms.leads_with(term);
            (lead_in.has(term) && !lead_in.has(Term::Whole)) || following.iter().any(opens)
        };
        let is_only_an_order = [
            Term::Read,
            Term::Modal,
            Term::Whole,
            Term::Filler,
            Term::Vague,
        ];
        if says(Term::Latest) {
            Extent::Latest
        } else if says(Term::Selected) {
            Extent::Selection
        } else if lead_in.has(Term::Read) && lead_in.consists_of(&is_only_an_order) {
            Extent::Whole
        } else {
            Extent::Unsaid
        }
    }

    /// Whether it stands under words such as "further reading" or "see also".
    pub fn is_further_reading(&self) -> bool {
        let mut titles = titles_over(self.file, self.reference.entry);
        let opens = |span| self.terms(span).leads_with(Term::FurtherReading);
        opens(self.before) || titles.any(opens)
    }

    /// Whether a task's row holds this one file back: "`a.md`, and `b.md` if needed" says nothing of `a.md`.
    pub fn is_held_back(&self) -> bool {
        let is_its_own = |span: Span| {
            let is_in_another_cell = self.cell.is_some_and(|cell| !cell.covers(span));
            // After a comma, "`a.md` and `b.md`, as needed" closes the list.
            let closes_the_list = self.file.text[..span.start].trim_end().ends_with(',');
            span.start < self.after.end || is_in_another_cell || closes_the_list
        };
        let mut signals = self.reading.evidence.iter();
        let is_conditional = |remark: Terms| {
            (remark.leads_with(Term::Condition) || remark.leads_with(Term::When))
                && !remark.ends_with(Term::Existing)
        };
        signals.any(|signal| {
            signal.cue == Cue::AsNeeded
                && self.terms(signal.span).has(Term::AsNeeded)
                && is_its_own(signal.span)
        }) || self.remark().is_some_and(is_conditional)
    }

    /// Whether its row says to read it on every run: under `File | Section to Load`, or with a cell "Always".
    pub fn is_ordered_by_its_row(&self) -> bool {
        let Some((table, row)) = self.row else {
            return false;
        };
        let says_read = |span: Span| {
            let terms = self.terms(span);
            terms.has(Term::Read) && !terms.has(Term::Negation)
        };
        let titles = || table.titles().iter();
        let says_when = titles().any(|title| self.terms(*title).has(Term::When));
        let is_about_reading = || {
            says_when
                || titles().any(|title| says_read(*title))
                || titles_over(self.file, self.reference.entry).any(says_read)
        };
        let says_always = |cell: &Span| {
            let words = self.file.text[*cell].trim_start_matches(|c: char| !c.is_alphabetic());
            let terms = self.file.vocabulary.look_up(words);
            let parts = [
                Term::EveryTime,
                Term::SessionStart,
                Term::Read,
                Term::Filler,
                Term::Location,
            ];
            (terms.has(Term::EveryTime) || terms.has(Term::SessionStart))
                && !terms.has(Term::Negation)
                && terms.consists_of(&parts)
        };
        let opens_its_row = self.cell.is_some() && row.cells.first() == self.cell.as_ref();
        let has_a_part_to_load = || self.scope().is_some_and(|(title, _)| says_read(title));
        // After a task's name, "always" means always in that task.
        let reach = if self.is_in_a_task() && !opens_its_row {
            1
        } else {
            row.cells.len()
        };
        (opens_its_row && !says_when && has_a_part_to_load())
            || (row.cells.iter().take(reach).any(says_always) && is_about_reading())
    }

    /// Whether its sentence is "Use `a.md` and `b.md`".
    pub fn is_to_be_used(&self) -> bool {
        let first = self.file.paths_in(self.reference.entry).first();
        let opening = first.map(|(path, _)| path.sides()[0]);
        let joins = [Term::Use, Term::Joining];
        opening.is_some_and(|span| self.terms(span).says_only(Term::Use))
            && self.terms(self.before).consists_of(&joins)
    }
}
