//! What each column of a table holds, judged by its header and by its cells.

use super::{label, remark};
use crate::model::{CONTEXT, Expect, StageName, Words, scan};
use crate::path;
use crate::reading::evidence::Place;
use crate::reading::lexicon::Term;
use crate::reading::vocabulary::Terms;
use crate::reading::wording::Wording;
use crate::syntax::Table;
use crate::text::Span;

/// What the cells under one header are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Paths(Place),
    /// Paths that must not be loaded.
    Skipped,
    Scope,
    /// What kind of input the row is: `Source`, `Layer`.
    Label,
    /// Whether the input must exist.
    Required,
    /// What the row is for. It names the task, and says nothing of the files.
    Task,
    Remark,
}

/// A column before it is judged.
struct Candidate {
    header: Terms,
    has_stop_sign: bool,
    /// The paths that open its cells.
    paths: Vec<String>,
}

/// The columns of a table that stands in a `place`.
pub fn columns(wording: Wording, table: &Table, place: Place) -> Vec<Column> {
    let text = wording.text;
    let rows = table.header.iter().chain(&table.rows);
    let width = rows.map(|row| row.cells.len()).max().unwrap_or(0);
    let mut candidates: Vec<Candidate> = Vec::new();
    for at in 0..width {
        let header = table.titles().get(at).map_or("", |&cell| &text[cell]);
        candidates.push(Candidate {
            header: wording.look_up(header),
            has_stop_sign: label::has_stop_sign(header),
            paths: Vec::new(),
        });
    }
    if place == Place::Outputs {
        return candidates.iter().map(output_column).collect();
    }
    for row in &table.rows {
        for (candidate, &cell) in candidates.iter_mut().zip(&row.cells) {
            candidate.paths.extend(opening_path(text, cell));
        }
    }
    let is_by_task = candidates
        .first()
        .is_some_and(|first| first.header.has(Term::TaskColumn) && first.paths.is_empty());
    let has_loads = candidates.iter().any(|candidate| {
        matches!(
            named_column(candidate),
            Some(Column::Paths(Place::Loads | Place::Routes))
        )
    });
    if place == Place::Inputs && !(is_by_task && has_loads) {
        input_columns(&candidates)
    } else {
        routing_columns(&candidates, table.rows.len())
    }
}

/// Whether a cell opens with a markdown file in some folder.
pub fn opens_with_a_document(text: &str, cell: Span) -> bool {
    opening_path(text, cell).is_some_and(|path| path.contains('/') && path::is_markdown(&path))
}

fn opening_path(text: &str, cell: Span) -> Option<String> {
    let first_word = text[cell].split_ascii_whitespace().next()?;
    if first_word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let found = scan(text, cell, Expect::Anything);
    let first = found.into_iter().find(|reference| !reference.is_quoted())?;
    let is_clear = first.path.contains(['.', '-', '_']) || first.path.ends_with('/');
    let opens_cell = Words::new(&text[cell.start..first.outer.start]).is_empty();
    (is_clear && opens_cell).then_some(first.path)
}

fn lists_skips(candidate: &Candidate) -> bool {
    let header = &candidate.header;
    let opens_with_order = (header.opens_with(Term::SkipVerb) || header.says_only(Term::SkipNoun))
        && !header.has(Term::RemarkColumn)
        && !remark::forbids_skipping(header);
    candidate.has_stop_sign
        || header.has(Term::Skip)
        || remark::is_bare_skip_order(header)
        || opens_with_order
}

fn output_column(candidate: &Candidate) -> Column {
    let header = &candidate.header;
    if (header.has(Term::RemarkColumn) && !header.has(Term::PathColumn))
        || header.says_only(Term::Cite)
    {
        Column::Remark
    } else {
        Column::Paths(Place::Outputs)
    }
}

fn input_column_by_name(candidate: &Candidate) -> Column {
    let header = &candidate.header;
    let opens_otherwise =
        header.opens_with(Term::RemarkColumn) || header.opens_with(Term::ScopeColumn);
    if lists_skips(candidate) {
        Column::Skipped
    } else if header.has(Term::PathColumn) && !opens_otherwise {
        Column::Paths(Place::Inputs)
    } else if header.has(Term::ScopeColumn) || header.has(Term::ReadingList) {
        Column::Scope
    } else if header.opens_with(Term::RequiredColumn) {
        Column::Required
    } else if header.has(Term::RemarkColumn) {
        Column::Remark
    } else {
        Column::Label
    }
}

/// The column with the most paths holds the inputs, whatever it is called, and so does any that is named for paths.
fn input_columns(candidates: &[Candidate]) -> Vec<Column> {
    const PATHS: Column = Column::Paths(Place::Inputs);
    let mut columns: Vec<Column> = candidates.iter().map(input_column_by_name).collect();
    let columns_with_paths = candidates
        .iter()
        .filter(|one| !one.paths.is_empty())
        .count();
    let mut best: Option<(usize, usize)> = None;
    for (at, candidate) in candidates.iter().enumerate() {
        let may_hold_paths = match columns[at] {
            Column::Label | PATHS => true,
            Column::Scope => !candidate.header.has(Term::ScopeColumn),
            Column::Remark => {
                !candidate.paths.is_empty() && columns_with_paths == 1 && !columns.contains(&PATHS)
            }
            _ => false,
        };
        let score = 2 * candidate.paths.len() + usize::from(columns[at] == PATHS);
        if may_hold_paths && best.is_none_or(|(highest, _)| score > highest) {
            best = Some((score, at));
        }
    }
    match best {
        // With no path typed yet, the second column is the usual one.
        Some((0, _)) if columns.get(1) == Some(&Column::Label) => columns[1] = PATHS,
        Some((_, at)) => columns[at] = PATHS,
        None => {}
    }
    // In a language that is not known, what follows the paths is more likely a reason than a label.
    if let Some(paths) = columns.iter().rposition(|column| *column == PATHS) {
        for (column, candidate) in columns.iter_mut().zip(candidates).skip(paths) {
            let names_a_label = candidate
                .header
                .has_any(&[Term::SourceColumn, Term::KindColumn]);
            if *column == Column::Label && !names_a_label {
                *column = Column::Remark;
            }
        }
    }
    columns
}

fn routing_columns(candidates: &[Candidate], rows: usize) -> Vec<Column> {
    let opens_with = |term| {
        candidates
            .first()
            .is_some_and(|first| first.header.has(term))
    };
    let has_scope = candidates
        .iter()
        .any(|candidate| candidate.header.has(Term::ScopeColumn));
    let mut columns = Vec::new();
    for (at, candidate) in candidates.iter().enumerate() {
        let mostly = |wanted: fn(&str) -> bool| {
            2 * candidate.paths.iter().filter(|path| wanted(path)).count() > rows
        };
        let holds_paths = candidate.header.has(Term::PathColumn)
            || mostly(|path| path.contains('/') || path::is_markdown(path));
        columns.push(match named_column(candidate) {
            Some(column) => column,
            None if candidate.header.has(Term::ExampleColumn) => Column::Paths(Place::Code),
            None if mostly(is_stage) => Column::Paths(Place::Routes),
            None if holds_paths && (opens_with(Term::TaskColumn) || has_scope) => {
                Column::Paths(Place::Routes)
            }
            None if holds_paths && opens_with(Term::ProductColumn) => Column::Paths(Place::Step),
            None if holds_paths => Column::Paths(Place::FileList),
            None if at == 0 => Column::Task,
            None => Column::Remark,
        });
    }
    columns
}

fn is_stage(path: &str) -> bool {
    path.ends_with(CONTEXT)
        || path::segments(path)
            .next_back()
            .and_then(StageName::parse)
            .is_some_and(StageName::is_worded)
}

/// The column of a map's or router's table, where its header settles that.
fn named_column(candidate: &Candidate) -> Option<Column> {
    let header = &candidate.header;
    if lists_skips(candidate) {
        Some(Column::Skipped)
    } else if header.has(Term::ScopeColumn) && !header.has(Term::PathColumn) {
        Some(Column::Scope)
    } else if header.has(Term::OutputColumn) {
        Some(Column::Paths(Place::Outputs))
    } else if header.has(Term::RemarkColumn) || header.has(Term::ExampleColumn) {
        None
    } else if header.has(Term::LoadColumn) {
        Some(Column::Paths(Place::Loads))
    } else if header.has(Term::RouteColumn) {
        Some(Column::Paths(Place::Routes))
    } else {
        None
    }
}
