//! Help to load less of a file: what each of its sections costs, and citing some in place of the whole.

use itertools::Itertools;

use crate::edit::Plan;
use crate::model::{Document, section};
use crate::reading::{Column, Place, Role, Term};
use crate::syntax::Heading;
use crate::text::Span;
use crate::words;
use crate::workspace::{Link, Source, State, Workspace};

/// The most sections of one file that are shown or offered.
const MOST: usize = 12;

/// The outermost sections below the title, if there are several.
pub fn of(document: &Document) -> Vec<(String, Span)> {
    let headings = document.outline().headings_below_title();
    let level = headings.iter().map(|heading| heading.level).min();
    let outermost = headings
        .iter()
        .filter(|heading| Some(heading.level) == level && !heading.title.is_empty());
    let titled = |heading: &Heading| {
        (
            section::plain(&document.text[heading.title]),
            heading.section,
        )
    };
    let sections = outermost.take(MOST).map(titled).collect_vec();
    if sections.len() > 1 && document.is_markdown() {
        sections
    } else {
        Vec::new()
    }
}

/// For the input on a line, an edit for each section that it does not cite yet. Taken in turn, they choose several.
pub fn choices(workspace: &Workspace, source: &Source, line: Span) -> Vec<(String, Plan)> {
    let inputs: Vec<Link> = source
        .links_in(line)
        .filter(|link| {
            link.reading.role == Role::Input
                && matches!(link.reading.place, Place::Inputs | Place::Loads)
        })
        .collect();
    let [link] = inputs[..] else {
        return Vec::new();
    };
    let cited = &link.reference.citations;
    let document = workspace.files.document(&link.to.path);
    let Some(document) = document.filter(|_| link.to.state == State::File) else {
        return Vec::new();
    };

    let mut all = Vec::new();
    for (title, span) in of(&document) {
        if title.contains(['"', '|']) || cited.iter().any(|citation| citation.name == title) {
            continue;
        }
        let size = words::count(workspace.tokens(&document.text[span]), "token");
        let (verb, place, text) = match (cited.last(), scope_cell(source, link)) {
            (Some(last), _) if last.narrows && source.text[last.span.end..].starts_with('"') => (
                "Also load",
                Span::at(last.span.end + 1),
                format!(", \"{title}\""),
            ),
            (None, Some(cell)) if says_whole(source, cell) => {
                ("Load only", cell, format!("\"{title}\""))
            }
            (None, None) => (
                "Load only",
                Span::at(link.reference.outer.end),
                format!(" § \"{title}\""),
            ),
            _ => continue,
        };
        all.push((
            format!("{verb} \"{title}\" ({size})"),
            Plan::replacing(&source.document, place, text),
        ));
    }
    all
}

fn scope_cell(source: &Source, link: Link) -> Option<Span> {
    let (table, row) = source.outline().row_in(link.reference.entry)?;
    let columns = source.columns(table, link.reading.place);
    let at = columns.iter().position(|column| *column == Column::Scope)?;
    Some(row.cells.get(at)?.trim(&source.text))
}

/// Any other words in the cell are a person's own, and stay.
fn says_whole(source: &Source, cell: Span) -> bool {
    source
        .terms(cell)
        .consists_of(&[Term::Whole, Term::ScopeFiller])
}
