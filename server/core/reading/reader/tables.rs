//! Reading a table: each cell by its column, and what the other cells of a row say of its paths.

use std::cell::OnceCell;

use super::{Context, Reader};
use crate::reading::evidence::{Confidence, Cue, Place, Position, Signal, strongest};
use crate::reading::lexicon::Term;
use crate::reading::signals::columns::{Column, columns, opens_with_a_document};
use crate::reading::signals::{entry, label, remark, scope};
use crate::reading::vocabulary::Terms;
use crate::syntax::{Row, Table};
use crate::text::Span;

/// The title of a column, read once for all of its cells.
struct Header {
    span: Span,
    terms: Terms,
    /// What it says of the paths under it.
    signals: OnceCell<Vec<Signal>>,
}

/// One cell of a row, with what its column is.
#[derive(Clone, Copy)]
struct Cell<'a> {
    span: Span,
    column: Column,
    header: Option<&'a Header>,
}

impl Cell<'_> {
    /// The title of its column, if the words of that pass a test.
    fn header_where(self, test: impl Fn(&Terms) -> bool) -> Option<Span> {
        self.header
            .filter(|header| test(&header.terms))
            .map(|header| header.span)
    }

    fn is_under(self, test: impl Fn(&Terms) -> bool) -> bool {
        self.header_where(test).is_some()
    }
}

/// A header such as "When to read" makes a list of files a list of what to go by.
fn says_when_to_read(headers: &[Header]) -> Option<Signal> {
    let header = headers.iter().find(|Header { terms, .. }| {
        terms.has_apart_from(Term::Read, Term::Skip) || terms.has(Term::When)
    })?;
    Some(Signal::guessed(Cue::Consult, header.span))
}

/// Under "Template", a path is what an output is written from.
fn names_a_model(cell: Cell) -> Option<Signal> {
    let header = cell.header_where(|terms| terms.says_only(Term::Cite))?;
    Some(Signal::guessed(Cue::Cite, header))
}

/// A column that says what to do for each task may hold words in one row and a file in the next.
fn holds_actions(cell: Cell) -> bool {
    cell.column == Column::Remark && cell.is_under(|terms| terms.says_only(Term::ActionColumn))
}

/// "Out of scope" orders nothing by itself: it is as likely the subject of the file, or the name of its section.
fn is_a_topic(terms: &Terms) -> bool {
    terms.has(Term::ScopeColumn)
}

impl Reader<'_> {
    pub(super) fn table(&mut self, table: &Table) {
        let mut context = self.context();
        let mut columns = columns(self.wording, table, context.place);
        let headers = Vec::from_iter(table.titles().iter().map(|&title| Header {
            span: title.trim(self.text),
            terms: self.terms(title),
            signals: OnceCell::new(),
        }));
        if columns.contains(&Column::Paths(Place::FileList)) {
            context.signals.extend(says_when_to_read(&headers));
        }
        for column in &mut columns {
            if let Column::Paths(place) = column {
                *place = self.place_in_context(*place, table, &context);
            }
        }
        // Markdown wants a header, so a table that has none gives its first row for one.
        let names_a_file = |&cell: &Span| opens_with_a_document(self.text, cell);
        let is_a_row = context.place == Place::Inputs && table.titles().iter().any(names_a_file);
        for row in table.header.iter().filter(|_| is_a_row).chain(&table.rows) {
            if self.is_full() {
                break;
            }
            self.extend_labelled_part(&context, row.span);
            let mut cells = Vec::new();
            for (at, (&span, &column)) in row.cells.iter().zip(&columns).enumerate() {
                let mut cell = Cell {
                    span,
                    column,
                    header: headers.get(at),
                };
                if self.is_a_source_path(cell) {
                    cell.column = Column::Paths(Place::Inputs);
                }
                cells.push(cell);
            }
            self.row(row, &cells, &context);
        }
        self.lead_ins.clear();
    }

    /// Whether a cell under `Source`, in a table whose paths are mostly in another column, is a path all the same.
    fn is_a_source_path(&self, cell: Cell) -> bool {
        cell.column == Column::Label
            && cell.is_under(|terms| terms.opens_with(Term::SourceColumn))
            && self.text[cell.span].contains('/')
            && opens_with_a_document(self.text, cell.span)
    }

    fn place_in_context(&self, place: Place, table: &Table, context: &Context) -> Place {
        match place {
            // Among steps, a table says what to do in which case.
            Place::Routes | Place::FileList if context.place == Place::Step => Place::Step,
            // Under "References", a list of files is a list of what to read.
            Place::FileList if strongest(&context.signals, Cue::Reference).is_some() => {
                Place::Routes
            }
            Place::FileList if self.is_about_filing(table) => Place::Step,
            place => place,
        }
    }

    /// Under "Naming" or "Where things go", a table's files need not be there yet.
    fn is_about_filing(&self, table: &Table) -> bool {
        let section = self.meaning.unknown_sections.last();
        section
            .zip(table.rows.first())
            .is_some_and(|(section, row)| {
                section.span.covers(row.span) && self.terms(section.title).has(Term::Filing)
            })
    }

    fn row(&mut self, row: &Row, cells: &[Cell], context: &Context) {
        let has_column = |place| cells.iter().any(|cell| cell.column == Column::Paths(place));
        let may_hold_path = self.text[row.span].contains(['/', '.', '\\', '`', '[']);
        if !may_hold_path && !has_column(Place::Inputs) && !has_column(Place::Routes) {
            return;
        }
        let of_row = context.with(context.place, &self.row_signals(cells));
        let first_new = self.meaning.paths.len();
        for cell in cells {
            let (own, at_best) = match (cell.column, cell.header) {
                (Column::Paths(place), header) => {
                    let signals = header.map_or(&[][..], |header| self.header_signals(header));
                    (of_row.with(place, signals), Position::Leading)
                }
                (Column::Skipped, Some(header)) => (
                    context.with(Place::Loads, &[Signal::declared(Cue::Skip, header.span)]),
                    Position::Leading,
                ),
                _ if context.place == Place::Inputs => {
                    (context.with(Place::Prose, &[]), Position::InRemark)
                }
                _ if context.place == Place::Prose && holds_actions(*cell) => {
                    let text = self.text;
                    self.add_entry(cell.span, row.span, context, |around| {
                        let before = &text[around.before];
                        if before.trim().is_empty() || entry::ends_in_arrow(before) {
                            (Place::FileList, Position::Leading)
                        } else {
                            (Place::Prose, Position::InRemark)
                        }
                    });
                    continue;
                }
                _ => (
                    context.with(context.place, names_a_model(*cell).as_slice()),
                    Position::InRemark,
                ),
            };
            self.add(cell.span, row.span, &own, at_best);
        }
        if let Some(cell) = cells.iter().find(|cell| cell.column == Column::Scope) {
            let mut paths = self.meaning.paths[first_new..].iter();
            let pages = paths.find_map(|(reference, _)| {
                Some(self.pages_cited(reference, cell.span)).filter(|pages| !pages.is_empty())
            });
            let mut citations = pages.unwrap_or_else(|| scope::in_cell(self.wording, cell.span));
            self.limit_citations(&mut citations);
            for (reference, reading) in &mut self.meaning.paths[first_new..] {
                if reading.is_followed()
                    && reading.place != Place::Prose
                    && reference.citations.is_empty()
                {
                    reference.citations.clone_from(&citations);
                }
            }
        }
        let has_input = self.meaning.paths[first_new..]
            .iter()
            .any(|(path, reading)| reading.place == Place::Inputs && !path.is_plain_word());
        let path_cell = cells
            .iter()
            .find(|cell| cell.column == Column::Paths(Place::Inputs));
        if let Some(cell) = path_cell
            && !has_input
        {
            self.add_pathless_input(cell.span.trim(self.text), &of_row);
        }
    }

    /// What a header says besides naming its column: "Load if needed", "Optional files".
    fn header_signals<'h>(&self, header: &'h Header) -> &'h [Signal] {
        header.signals.get_or_init(|| {
            let mut signals = label::signals(self.wording, header.span);
            signals.retain(|signal| matches!(signal.cue, Cue::Optional | Cue::AsNeeded));
            signals.push(Signal::declared(Cue::Column, header.span));
            signals
        })
    }

    fn remark_signals(&self, cell: Cell) -> Vec<Signal> {
        let clauses = Vec::from_iter(self.wording.clauses(cell.span.trim(self.text)));
        let mut signals = Vec::new();
        for (at, clause) in clauses.iter().enumerate() {
            let (terms, next) = (&clause.terms, clauses.get(at + 1));
            if next.is_some_and(|next| remark::halts(terms, &next.terms)) {
                signals.push(clause.suggests(Cue::Working));
                continue;
            }
            if terms.opens_with(Term::Question) {
                continue;
            }
            let mut found = remark::signals(clause, false);
            // "What to keep, and what to skip" is about the file. An order not to load it opens the cell.
            let is_an_order = at == 0 && terms.opens_with(Term::Skip) && !is_a_topic(terms);
            found.retain(|signal| signal.cue != Cue::Skip || is_an_order);
            if cell.is_under(|header| header.has(Term::When)) {
                remark::take_as_occasions(&mut found, terms);
            }
            signals.extend(found);
        }
        signals
    }

    /// What a yes or a no means under a header that asks "Optional" or "Load?".
    fn answer(&self, cell: Cell) -> Option<Signal> {
        let (header, span) = (cell.header?, cell.span.trim(self.text));
        let asks = |term| header.terms.says_only(term);
        if !(asks(Term::Optional) || asks(Term::Read)) || self.text[span].contains(' ') {
            return None;
        }
        let answer = self.terms(span);
        let is_yes = answer.says_only(Term::Yes) || self.text[span].starts_with(['✓', '✔', '✅']);
        let is_no = (answer.says_only(Term::No) || answer.says_only(Term::Negation))
            && !answer.has(Term::Optional);
        if is_yes && asks(Term::Optional) {
            Some(Signal::declared(Cue::Optional, header.span))
        } else if is_no && asks(Term::Read) {
            Some(Signal::declared(Cue::Skip, span))
        } else {
            None
        }
    }

    /// What the cells that hold no paths say of those that do.
    fn row_signals(&self, cells: &[Cell]) -> Vec<Signal> {
        let mut signals = Vec::new();
        if !cells
            .iter()
            .any(|cell| matches!(cell.column, Column::Paths(_)))
        {
            return signals;
        }
        for cell in cells {
            let span = cell.span.trim(self.text);
            let words = &self.text[span];
            signals.extend(self.answer(*cell));
            match cell.column {
                Column::Label if words == "3" => {
                    signals.push(Signal::declared(Cue::Reference, span))
                }
                Column::Label if words == "4" => signals.push(Signal::guessed(Cue::Working, span)),
                Column::Label => {
                    let found = label::signals(self.wording, span).into_iter();
                    // "Skip list" says what the file is, and only a plain order keeps a row from being loaded.
                    signals.extend(found.filter(|signal| {
                        signal.cue != Cue::Skip || signal.confidence == Confidence::Declared
                    }));
                }
                Column::Required => {
                    let terms = self.terms(span);
                    if terms.opens_with(Term::No) || words.contains(['❌', '✗']) {
                        signals.push(Signal::declared(Cue::Optional, span));
                    } else if terms.says_only(Term::Yes) {
                        signals.push(Signal::declared(Cue::Required, span));
                    }
                }
                Column::Remark | Column::Scope => {
                    signals.extend(self.remark_signals(*cell));
                }
                Column::Paths(_) | Column::Skipped | Column::Task => {}
            }
        }
        signals
    }
}
