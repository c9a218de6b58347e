//! Completion in a half-typed line: paths, the sections of the row's file, part names and placeholders.

use std::collections::BTreeSet;
use std::path::Path;

use super::Cursor;
use crate::model::placeholder::{self, QUESTIONNAIRE};
use crate::model::{PartKind, pattern, section};
use crate::path::Within;
use crate::reading::{Column, Place, columns};

use crate::text::Span;
use crate::workspace::{FileKind, Link, Stage};
use crate::{limits, path};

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
    if let Some(typed) = before
        .trim_start_matches('#')
        .strip_prefix(' ')
        .filter(|_| before.starts_with("##"))
    {
        return parts(cursor, typed);
    }
    let (column, cell) = cell_at(cursor).map_or((None, before), |(column, start)| {
        (Some(column), &source.text[start.min(offset)..offset])
    });
    let marked = match cell.rsplit_once("](").or_else(|| cell.rsplit_once("[[")) {
        Some((_, target)) if !target.contains([')', ']']) => Some(target),
        _ => cell
            .rsplit_once('`')
            .filter(|_| cell.matches('`').count() % 2 == 1)
            .map(|(_, code)| code),
    };
    let word = marked.unwrap_or_else(|| cell.rsplit([' ', '\t', '(', '@']).next().unwrap_or(cell));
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
        return paths(cursor, word, cell.contains("]("));
    }
    let lead = cell[..Span::of(word, cell).start].trim();
    if expects_a_path(cursor, column, lead) {
        beginning_with(word, paths(cursor, word, cell.contains("](")))
    } else {
        Vec::new()
    }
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
    let in_inputs = source
        .meaning
        .part_at(offset)
        .is_some_and(|part| part.kind == PartKind::Inputs);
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
    let last = cell
        .rsplit(['"', '“', '”', '§', ',', '+'])
        .next()
        .unwrap_or(cell);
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
    let (table, row) = source
        .outline()
        .tables()
        .find_map(|table| Some((table, table.rows.iter().find(|row| line.covers(row.span))?)))?;
    let is_past_a_pipe = source.text[row.span].ends_with('|') && offset >= row.span.end;
    let at = row
        .cells
        .iter()
        .position(|cell| offset <= cell.end)
        .unwrap_or(row.cells.len().saturating_sub(usize::from(!is_past_a_pipe)));
    let place = if source
        .meaning
        .part_at(offset)
        .is_some_and(|part| part.kind == PartKind::Inputs)
    {
        Place::Inputs
    } else {
        Place::Prose
    };
    Some((
        *columns(&source.text, table, place, &source.meaning.vocabulary).get(at)?,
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
    let lacking = PartKind::ALL
        .into_iter()
        .filter(|kind| source.kind == FileKind::Contract && !is_elsewhere(kind));
    lacking
        .map(|kind| {
            Completion::new(
                kind.name(),
                CompletionKind::Section,
                Span::of(typed, &source.text),
                kind.name().to_owned(),
            )
        })
        .collect()
}

fn placeholders(
    Cursor {
        workspace,
        source,
        offset,
    }: Cursor,
    typed: &str,
) -> Vec<Completion> {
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
    names
        .into_iter()
        .map(|name| {
            Completion::new(
                name,
                CompletionKind::Placeholder,
                Span::of(typed, &source.text),
                format!("{name}{closing}"),
            )
        })
        .collect()
}

fn sections(cursor: Cursor, typed: &str, as_fragment: bool) -> Vec<Completion> {
    let Cursor {
        workspace,
        source,
        offset,
    } = cursor;
    let (text, line) = (&source.text, source.lines().around(offset));
    let replaces = Span::of(typed, text);
    let on_line = source
        .links()
        .filter(|link| line.covers(link.reference.span) && link.to.exists());
    let nearest = on_line.min_by_key(|link: &Link| {
        (
            !link.reading.is_followed(),
            link.reference.span.start > offset,
            link.reference.span.end.abs_diff(offset),
        )
    });
    let is_own = as_fragment && text[..replaces.start].ends_with("(#");
    let Some(document) = (if is_own {
        Some(source.document.clone())
    } else {
        nearest.and_then(|link| workspace.files.document(&link.to.path))
    }) else {
        return Vec::new();
    };
    let is_open =
        text[..replaces.start].ends_with(['"', '“']) && is_in_quotes(&text[line.start..offset]);
    let closing = if is_open && text[offset..].starts_with(['"', '”']) {
        ""
    } else {
        "\""
    };
    let mut headings: Vec<_> = document
        .outline()
        .headings
        .iter()
        .filter(|heading| !heading.title.is_empty())
        .collect();
    headings.sort_by_key(|heading| heading.level == 1);
    let completion = |heading: &crate::syntax::Heading| {
        let title = section::plain(&document.text[heading.title]);
        let mut detail = path::name(&document.path).to_owned();
        // Completion does not wait for the tokenizer.
        if workspace.tokenizer().is_loaded()
            && let Some(tokens) = workspace.tokens(&document.text[heading.section])
        {
            detail = format!("{detail} · {}", crate::words::count(tokens, "token"));
        }
        let (label, spelled) = match as_fragment {
            true => (section::fragment(&title), section::fragment(&title)),
            false => (
                title.clone(),
                format!("{}{title}{closing}", if is_open { "" } else { "\"" }),
            ),
        };
        Completion {
            detail: Some(detail),
            ..Completion::new(&label, CompletionKind::Section, replaces, spelled)
        }
    };
    let whole = (!as_fragment && !is_open).then(|| {
        Completion::new(
            "Full file",
            CompletionKind::File,
            replaces,
            "Full file".to_owned(),
        )
    });
    headings.into_iter().map(completion).chain(whole).collect()
}

fn paths(cursor: Cursor, typed: &str, is_link: bool) -> Vec<Completion> {
    let Cursor {
        workspace, source, ..
    } = cursor;
    let (folder, name) = typed.split_at(typed.rfind(['/', '\\']).map_or(0, |at| at + 1));
    let (folder, replaces) = (
        folder.replace('\\', "/").replace("%20", " "),
        Span::of(name, &source.text),
    );
    let own = source.stage.as_ref();
    // Earlier stages come first, the nearest at the top.
    let rank = |stage: &Stage| {
        let at = workspace
            .stages()
            .iter()
            .position(|other| other == stage)
            .unwrap_or(0);
        match own {
            Some(own) if stage.precedes(own) => (0, usize::MAX - at),
            _ => (1 + usize::from(Some(stage) == own), at),
        }
    };
    let mut stages: Vec<&Stage> = workspace.stages().iter().collect();
    stages.sort_by_key(|stage| rank(stage));
    let mut all: Vec<Completion> = Vec::new();
    let mut offer = |label: String, kind, text: String, detail: Option<String>| {
        if all.len() < limits::SUGGESTIONS && all.iter().all(|known| known.label != label) {
            let text = if is_link {
                text.replace(' ', "%20")
            } else {
                text
            };
            all.push(Completion {
                label,
                kind,
                detail,
                replaces,
                text,
            });
        }
    };
    let is_earlier = |stage: &&&Stage| own.is_none_or(|own| **stage != own && !own.precedes(stage));
    let places: Vec<_> = workspace
        .bases_from(&source.path, &folder)
        .iter()
        .map(|base| path::join(base, &folder))
        .collect();
    for stage in stages.iter().filter(|stage| {
        if folder.is_empty() {
            Some(**stage) != own
        } else {
            places.iter().any(|place| place == stage.group())
        }
    }) {
        let text = if folder.is_empty() {
            path::relative(source.folder(), &stage.folder)
        } else {
            stage.name().to_owned()
        };
        offer(
            format!("{}/", stage.name()),
            CompletionKind::Stage,
            format!("{text}/"),
            Some("stage".to_owned()),
        );
    }
    for stage in stages.iter().filter(is_earlier) {
        for promise in workspace.outputs.promises(stage).iter().filter(|promise| {
            promise.is_firm && workspace.files.is_folder(promise.place()).is_none()
        }) {
            let slash = if promise.is_folder { "/" } else { "" };
            let detail = Some(format!("promised by {}", stage.name()));
            if folder.is_empty() && own.is_some() {
                offer(
                    format!("{}{slash}", promise.name()),
                    CompletionKind::Output,
                    format!(
                        "{}{slash}",
                        path::relative(source.folder(), promise.place())
                    ),
                    detail,
                );
            } else if let Some(place) = places.iter().find(|place| {
                promise.place().is_within(place)
                    && place.is_within(&stage.folder)
                    && *place != promise.place()
            }) {
                let rest = path::relative(place, promise.place());
                let (next, kind) = rest.split_once('/').map_or(
                    (format!("{rest}{slash}"), CompletionKind::Output),
                    |(first, _)| (format!("{first}/"), CompletionKind::Folder),
                );
                offer(next.clone(), kind, next, detail);
            }
        }
    }
    let shown = if folder.is_empty() { 2 } else { places.len() };
    for place in places.iter().take(shown).filter(|place| {
        !pattern::is_pattern(path::name(place))
            && workspace.files.is_inside(place)
            && (place.parent().is_none() || workspace.files.is_folder(place) == Some(true))
    }) {
        let listing = workspace.files.listing(place);
        let entries = listing.entries.iter().filter(|entry| {
            (!entry.name.starts_with('.') || name.starts_with('.'))
                && entry.name.starts_with(
                    name.get(..1)
                        .filter(|_| listing.entries.len() > limits::SUGGESTIONS)
                        .unwrap_or(""),
                )
        });
        for entry in entries
            .filter(|entry| place.join(&*entry.name) != source.path && &*entry.name != ".git")
        {
            let (label, kind) = if entry.is_folder {
                (format!("{}/", entry.name), CompletionKind::Folder)
            } else {
                (entry.name.to_string(), CompletionKind::File)
            };
            // From the file's own folder a path works for every agent, so that is how it is written.
            let text = if folder.is_empty() {
                format!("{}/{label}", path::relative(source.folder(), place))
                    .trim_start_matches("./")
                    .to_owned()
            } else {
                label.clone()
            };
            offer(label, kind, text, None);
        }
    }
    all
}
