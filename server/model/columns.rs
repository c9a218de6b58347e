//! What each column of a table holds, judged by its header and by its cells.

use super::cues::forbids;
use super::scan::Scanner;
use super::vocabulary::Words;
use super::{CONTEXT, Site, StageName};
use crate::syntax::Table;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Paths(Site),
    /// Files that the table describes, and that may be examples or still to come.
    Described,
    Scope,
    /// What kind of input the row is: `Source`, `Layer`.
    Label,
    /// Whether the input must exist.
    Required,
    Remark,
}

#[rustfmt::skip]
const PLACE: &[&str] = &[
    "file", "files", "path", "paths", "location", "folder", "directory", "where", "arquivo", "local", "caminho",
    "archivo", "ruta", "ubicacion", "fichier", "chemin", "emplacement", "datei", "pfad", "percorso", "bestand",
];
#[rustfmt::skip]
const SCOPE: &[&str] = &[
    "section", "sections", "scope", "escopo", "secao", "secoes", "seccion", "alcance", "portee", "abschnitt", "sezione",
];
const REMARK: &[&str] = &[
    "why",
    "use",
    "purpose",
    "notes",
    "description",
    "por que",
    "format",
    "contains",
    "when",
    "by",
];
#[rustfmt::skip]
const ROUTE: &[&str] = &[
    "go", "goto", "goes", "route", "routes", "start at", "start here", "stage", "contract", "workspace", "room",
    "destination", "open", "ir para", "va para", "ir a", "aller", "gehe zu", "etapa",
];
const LOAD: &[&str] = &[
    "load", "read", "reads", "need", "carregar", "cargar", "charger", "laden", "ler", "leer",
    "lire", "lesen",
];
/// A table with one of these first sends the agent somewhere, whatever its other columns are called.
const TASK: &[&str] = &[
    "task",
    "want",
    "wants",
    "situation",
    "request",
    "intent",
    "resource",
    "tarefa",
    "tarea",
    "tache",
    "aufgabe",
];
const SOURCE: &[&str] = &[
    "source", "from", "origin", "fonte", "fuente", "origem", "origen", "quelle", "bron",
];
const OUTPUT: &[&str] = &["output", "outputs", "produces", "writes", "saida", "salida"];
const EXAMPLE: &[&str] = &["example", "examples", "pattern", "convention", "naming"];

/// The columns of a table that stands where paths have the meaning `site`.
pub fn columns(text: &str, table: &Table, site: Site) -> Vec<Column> {
    let width = table
        .header
        .iter()
        .chain(&table.rows)
        .map(|row| row.cells.len())
        .max()
        .unwrap_or(0)
        .min(32);
    let header = |at: usize| {
        table
            .header
            .as_ref()
            .and_then(|row| row.cells.get(at))
            .map(|&cell| Words::new(&text[cell]))
    };
    let headers: Vec<Words> = (0..width)
        .map(|at| header(at).unwrap_or_default())
        .collect();
    let count = |at: usize, wanted: &dyn Fn(&str) -> bool| {
        let cells = table
            .rows
            .iter()
            .take(50)
            .filter_map(|row| row.cells.get(at));
        cells
            .filter(|&&cell| opening_path(text, cell).is_some_and(|path| wanted(&path)))
            .count()
    };
    match site {
        Site::Input => input_columns(&headers, |at| count(at, &|_| true)),
        Site::Prose => {
            let is_stage = |path: &str| {
                path.ends_with(CONTEXT)
                    || crate::path::segments(path)
                        .next_back()
                        .and_then(StageName::parse)
                        .is_some()
            };
            let mostly = |at, wanted: &dyn Fn(&str) -> bool| {
                2 * count(at, wanted) > table.rows.len().min(50)
            };
            let sends = headers.first().is_some_and(|first| first.has(TASK))
                || headers.iter().any(|header| header.has(SCOPE));
            let column = |(at, header): (usize, &Words)| match named_column(header) {
                Some(column) => column,
                None if mostly(at, &is_stage) && !header.has(EXAMPLE) => Column::Paths(Site::Route),
                None if header.has(EXAMPLE)
                    || !(header.has(PLACE) || mostly(at, &|path| path.contains('/'))) =>
                {
                    Column::Remark
                }
                None if sends => Column::Paths(Site::Route),
                None => Column::Described,
            };
            headers.iter().enumerate().map(column).collect()
        }
        site => vec![Column::Paths(site); width],
    }
}

/// Whether a cell under `Source`, in a table whose paths are mostly in another column, is a path all the same.
pub(super) fn is_a_source_path(text: &str, table: &Table, at: usize, cell: Span) -> bool {
    let header = table
        .header
        .as_ref()
        .and_then(|header| header.cells.get(at));
    text[cell].contains('/')
        && header.is_some_and(|&header| Words::new(&text[header]).starts(SOURCE))
        && opening_path(text, cell)
            .is_some_and(|path| path.contains('/') && crate::path::is_markdown(&path))
}

fn opening_path(text: &str, cell: Span) -> Option<String> {
    let first = Scanner {
        text,
        site: Site::Prose,
        entry: cell,
    }
    .scan(cell)
    .into_iter()
    .next()?;
    let path = first.path;
    let is_clear = path.contains('.') || path.ends_with('/') || path.contains(['-', '_']);
    (is_clear
        && Words::new(&text[cell.start..first.outer.start])
            .as_str()
            .is_empty())
    .then_some(path)
}

/// `No.` heads a column of numbers.
fn lists_skips(header: &Words) -> bool {
    forbids(header.as_str()) && header.as_str() != "no"
}

fn input_columns(headers: &[Words], paths_in: impl Fn(usize) -> usize) -> Vec<Column> {
    let by_name = |header: &Words| match () {
        () if lists_skips(header) => Column::Paths(Site::Skip),
        () if header.has(PLACE) && !header.starts(REMARK) && !header.starts(SCOPE) => {
            Column::Paths(Site::Input)
        }
        () if header.has(SCOPE) || header.has(&["what to load", "what to read"]) => Column::Scope,
        () if header.starts(&["required", "mandatory"]) => Column::Required,
        () if header.has(REMARK) => Column::Remark,
        () => Column::Label,
    };
    let mut columns: Vec<Column> = headers.iter().map(by_name).collect();
    let is_candidate = |at: &usize| match columns[*at] {
        Column::Label | Column::Paths(Site::Input) => true,
        Column::Scope => !headers[*at].has(SCOPE),
        Column::Remark => {
            headers[*at].has(&["description"]) && !columns.contains(&Column::Paths(Site::Input))
        }
        _ => false,
    };
    let score =
        |at: usize| 2 * paths_in(at) + usize::from(columns[at] == Column::Paths(Site::Input));
    let fullest = (0..columns.len())
        .rev()
        .filter(is_candidate)
        .map(|at| (score(at), at))
        .max_by_key(|(score, _)| *score);
    // With no path typed yet, the second column is the usual one.
    if let Some((score, at)) = fullest {
        let usual = Some(1).filter(|_| score == 0 && columns.get(1) == Some(&Column::Label));
        columns[usual.unwrap_or(at)] = Column::Paths(Site::Input);
    }
    columns
}

/// The column of a map's or router's table, where its header settles that.
fn named_column(header: &Words) -> Option<Column> {
    let is_remark = header.has(REMARK) || header.has(EXAMPLE);
    match () {
        () if lists_skips(header) => Some(Column::Paths(Site::Skip)),
        () if header.has(SCOPE) && !header.has(PLACE) => Some(Column::Scope),
        () if header.has(OUTPUT) || header.has(&["save"]) => Some(Column::Paths(Site::Output)),
        () if is_remark => None,
        () if header.has(LOAD) => Some(Column::Paths(Site::Load)),
        () => header.has(ROUTE).then_some(Column::Paths(Site::Route)),
    }
}
