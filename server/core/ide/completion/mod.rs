//! Completion in a half-typed line: paths, the sections of the row's file, part names and placeholders.

mod paths;
mod sentences;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use self::paths::paths;
use super::Cursor;
use crate::model::placeholder::{self, QUESTIONNAIRE};
use crate::model::{Document, PartKind, section};
use crate::path;
use crate::reading::{Column, Place};
use crate::text::{Span, after_last};
use crate::workspace::FileKind;

/// Chooses a completion's icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Stage,
    Folder,
    File,
    /// Promised by a stage, and not written yet.
    Output,
    Section,
    Placeholder,
}

/// One suggestion. It is listed as `label`, and puts `text` in place of what was typed.
#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: Option<String>,
    pub replaces: Span,
    pub text: String,
}

impl Completion {
    fn new(label: &str, kind: CompletionKind, replaces: Span, text: String) -> Self {
        Self {
            label: label.to_owned(),
            kind,
            detail: None,
            replaces,
            text,
        }
    }
}

/// What may come next, the likeliest first.
pub fn completions(cursor: Cursor) -> Vec<Completion> {
    let Cursor { source, offset, .. } = cursor;
    let before = &source.text[source.lines().around(offset).start..offset];

    if let Some((_, typed)) = before
        .rsplit_once("{{")
        .filter(|(_, typed)| !typed.contains(['}', ' ']))
    {
        return placeholders(cursor, typed.trim_start_matches(['?', '/']));
    }
    if source.outline().is_set_apart(offset) {
        return Vec::new();
    }
    if before.starts_with("##")
        && let Some(typed) = before.trim_start_matches('#').strip_prefix(' ')
    {
        return parts(cursor, typed);
    }
    let sentences = sentences::sentences(cursor, before);
    if !sentences.is_empty() {
        return sentences;
    }
    let (column, cell) = match cell_at(cursor) {
        Some((column, start)) => (Some(column), &source.text[start.min(offset)..offset]),
        None => (None, before),
    };
    let marked = in_open_mark(cell);
    let word = marked.unwrap_or_else(|| after_last(cell, &[' ', '\t', '(', '@']));
    if let Some((_, typed)) = word
        .rsplit_once('#')
        .filter(|(file, _)| marked.is_some() || path::is_markdown(file))
    {
        return sections(cursor, typed, true);
    }
    if column == Some(Column::Scope) || cell.contains('§') {
        return scopes(cursor, cell);
    }
    if marked.is_some() || (word.contains('/') && !word.contains(':')) {
        return paths(cursor, word);
    }
    let lead = cell[..Span::of(word, cell).start].trim();
    if expects_a_path(cursor, column, lead) {
        // `Output` is a word, and `output` may be the start of a path.
        let mut all = beginning_with(word, paths(cursor, word));
        all.retain(|completion| completion.label.contains(word));
        all
    } else {
        Vec::new()
    }
}

/// What has been typed of a link's target or a code span that is still open.
fn in_open_mark(cell: &str) -> Option<&str> {
    for opening in ["](", "[["] {
        if let Some((_, target)) = cell.rsplit_once(opening)
            && !target.contains([')', ']'])
        {
            return Some(target);
        }
    }
    if cell.matches('`').count().is_multiple_of(2) {
        return None;
    }
    cell.rsplit('`').next()
}

/// Whether a path comes next in a cell or a bullet that holds `lead` so far. After ordinary words none does, and a
/// list that opened there would take the Enter that was meant for a new line.
fn expects_a_path(
    Cursor { source, offset, .. }: Cursor,
    column: Option<Column>,
    lead: &str,
) -> bool {
    if let Some(column) = column {
        let earlier = lead
            .strip_suffix([',', '+', ';'])
            .or(lead.strip_suffix("<br>"));
        let follows_a_path = earlier.is_some_and(|earlier| {
            earlier.trim_end().ends_with(['`', '/'])
                || path::extension(earlier.trim_end()).is_some()
        });
        return matches!(column, Column::Paths(_) | Column::Skipped)
            && (lead.is_empty() || follows_a_path);
    }
    let in_inputs = source.meaning.is_in(PartKind::Inputs, offset);
    let label = lead
        .trim_start_matches(['-', '*', '+'])
        .trim_end_matches('*');
    in_inputs && lead.starts_with(['-', '*', '+']) && (label.is_empty() || label.ends_with(':'))
}

/// Those with a word that begins with what was typed. An editor's own match is so loose that most words would find one.
fn beginning_with(typed: &str, mut all: Vec<Completion>) -> Vec<Completion> {
    let typed = typed.to_lowercase();
    all.retain(|completion| {
        let label = completion.label.to_lowercase();
        label
            .match_indices(&typed)
            .any(|(at, _)| !label[..at].ends_with(char::is_alphanumeric))
    });
    all
}

/// The sections that may come next in a scope that holds `cell` so far.
fn scopes(cursor: Cursor, cell: &str) -> Vec<Completion> {
    let last = after_last(cell, &['"', '“', '”', '§', ',', '+']);
    if is_in_quotes(cell) {
        return sections(cursor, last.trim_start(), false);
    }
    let typed = last.rsplit(" and ").next().unwrap_or(last);
    let typed = typed.rsplit(" through ").next().unwrap_or(typed);
    let follows_a_name = cell[..cell.len() - typed.len()].ends_with(['"', '”']);
    if follows_a_name {
        return Vec::new();
    }
    let typed = typed.trim_start();
    beginning_with(typed, sections(cursor, typed, false))
}

fn is_in_quotes(cell: &str) -> bool {
    cell.matches(['"', '“', '”']).count() % 2 == 1
}

/// The column of the cell that the cursor is in, and where that cell starts.
fn cell_at(Cursor { source, offset, .. }: Cursor) -> Option<(Column, usize)> {
    let line = source.lines().around(offset);
    let (table, row) = source.outline().row_in(line)?;
    let is_past_a_pipe = source.text[row.span].ends_with('|') && offset >= row.span.end;
    let at = row
        .cells
        .iter()
        .position(|cell| offset <= cell.end)
        .unwrap_or(row.cells.len().saturating_sub(usize::from(!is_past_a_pipe)));
    let place = if source.meaning.is_in(PartKind::Inputs, offset) {
        Place::Inputs
    } else {
        Place::Prose
    };
    Some((
        *source.columns(table, place).get(at)?,
        row.cells.get(at).map_or(row.span.end, |cell| cell.start),
    ))
}

fn parts(Cursor { source, offset, .. }: Cursor, typed: &str) -> Vec<Completion> {
    let is_elsewhere = |kind: &PartKind| {
        source
            .meaning
            .parts
            .iter()
            .any(|part| part.kind == *kind && !part.title.touches(offset))
    };
    if source.kind != FileKind::Contract {
        return Vec::new();
    }
    let replaces = Span::of(typed, &source.text);
    PartKind::ALL
        .into_iter()
        .filter(|kind| !is_elsewhere(kind))
        .map(|kind| kind.to_string())
        .map(|name| Completion::new(&name, CompletionKind::Section, replaces, name.clone()))
        .collect()
}

fn placeholders(cursor: Cursor, typed: &str) -> Vec<Completion> {
    let Cursor {
        workspace,
        source,
        offset,
    } = cursor;
    let questionnaire = path::join(workspace.root(), QUESTIONNAIRE);
    // The questionnaire is offered the names in use, and every other file the names that it asks for.
    let files: Vec<&Path> = if source.path == questionnaire {
        workspace.written_files().map(|file| &**file).collect()
    } else {
        vec![&questionnaire, &source.path]
    };
    let documents: Vec<_> = files
        .into_iter()
        .filter_map(|file| workspace.files.document(file))
        .collect();
    let found = documents.iter().flat_map(|document| {
        placeholder::find(&document.text)
            .filter(|found| document.path != source.path || !found.span.touches(offset))
    });
    let names: BTreeSet<&str> = found.map(|found| found.name).collect();
    let closing = if source.text[offset..].starts_with("}}") {
        ""
    } else {
        "}}"
    };
    let (kind, replaces) = (CompletionKind::Placeholder, Span::of(typed, &source.text));
    let complete = |name| Completion::new(name, kind, replaces, format!("{name}{closing}"));
    names.into_iter().map(complete).collect()
}

fn sections(cursor: Cursor, typed: &str, as_fragment: bool) -> Vec<Completion> {
    let (text, offset) = (&cursor.source.text, cursor.offset);
    let replaces = Span::of(typed, text);
    let before = &text[..replaces.start];
    let document = if as_fragment && before.ends_with("(#") {
        Some(cursor.source.document.clone())
    } else {
        nearest_file_on_line(cursor)
    };
    let Some(document) = document else {
        return Vec::new();
    };
    let line = cursor.source.lines().around(offset);
    let is_open = before.ends_with(['"', '“']) && is_in_quotes(&text[line.start..offset]);
    let is_closed = is_open && text[offset..].starts_with(['"', '”']);
    let opening = if is_open { "" } else { "\"" };
    let closing = if is_closed { "" } else { "\"" };
    let mut headings = document.headings().to_vec();
    headings.retain(|heading| !heading.title.is_empty());
    headings.sort_by_key(|heading| heading.level == 1);

    let mut all = Vec::new();
    for heading in headings {
        let title = section::plain(&document.text[heading.title]);
        let tokens = cursor.workspace.tokens(&document.text[heading.section]);
        let size = crate::words::count(tokens, "token");
        let detail = format!("{} · {size}", path::name(&document.path));
        let (label, text) = if as_fragment {
            (section::fragment(&title), section::fragment(&title))
        } else {
            (title.clone(), format!("{opening}{title}{closing}"))
        };
        all.push(Completion {
            label,
            kind: CompletionKind::Section,
            detail: Some(detail),
            replaces,
            text,
        });
    }
    if !as_fragment && !is_open {
        let (whole, kind) = ("Full file", CompletionKind::File);
        all.push(Completion::new(whole, kind, replaces, whole.to_owned()));
    }
    all
}

/// The file that a scope at the cursor is about: one that is followed if any is, and one before it if any is.
fn nearest_file_on_line(cursor: Cursor) -> Option<Arc<Document>> {
    let Cursor { source, offset, .. } = cursor;
    let line = source.lines().around(offset);
    let on_line = source
        .links()
        .filter(|link| line.covers(link.reference.span) && link.to.exists());
    let nearest = on_line.min_by_key(|link| {
        (
            !link.reading.is_followed(),
            link.reference.span.start > offset,
            link.reference.span.end.abs_diff(offset),
        )
    })?;
    cursor.workspace.files.document(&nearest.to.path)
}
