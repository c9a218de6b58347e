//! Who reads a file, a heading, an output or a placeholder.

use std::path::Path;
use std::sync::Arc;

use super::{Cursor, Location, Subject, find_citation, is_title};
use crate::model::section::{self, Match};
use crate::model::{Citation, Document, placeholder};
use crate::path::Within;
use crate::reading::Place;
use crate::syntax::Heading;
use crate::text::Span;
use crate::workspace::{Link, Source, State, Workspace};

/// `neighbours` are the other workspaces that look into this one.
pub fn references(cursor: Cursor, neighbours: &[Workspace]) -> Vec<Location> {
    let Cursor {
        workspace, source, ..
    } = cursor;
    let heading = match cursor.subject() {
        Some(Subject::Placeholder(found)) => return uses_of_placeholder(workspace, found.name),
        Some(Subject::Citation(link, citation)) => match find_citation(workspace, link, citation) {
            Some((document, Match::Heading(heading))) => Some((document, heading)),
            _ => None,
        },
        Some(Subject::Heading(heading)) if !is_title(source, heading) => {
            Some((source.document.clone(), heading))
        }
        _ => None,
    };
    if let Some((document, heading)) = heading {
        return search(workspace, neighbours, |home, link| {
            citing(home, link, &document, heading)
        });
    }
    let target = cursor.target();
    // A contract stands for its stage.
    let target = workspace
        .stages()
        .iter()
        .find(|stage| stage.contract == target)
        .map_or(target, |stage| &stage.folder);
    search(workspace, neighbours, |home, link| {
        Vec::from_iter(leads_to(home, link, target).then_some(link.reference.span))
    })
}

/// What `matches` finds in each link of the workspace's files, and of its neighbours' maps, routers and contracts.
fn search(
    workspace: &Workspace,
    neighbours: &[Workspace],
    matches: impl Fn(&Workspace, Link) -> Vec<Span>,
) -> Vec<Location> {
    let mut found = Vec::new();
    let mut search_in = |home: &Workspace, source: &Source| {
        for span in source.links().flat_map(|link| matches(home, link)) {
            found.push(Location::span(&source.document, span));
        }
    };
    for file in workspace.written_files() {
        if workspace.index.real(file) == *file
            && let Some(source) = workspace.source(file)
        {
            search_in(workspace, &source);
        }
    }
    for neighbour in neighbours {
        for source in neighbour.sources() {
            search_in(neighbour, source);
        }
    }
    found
}

/// Whether a link names the target, something in it, or, where it is followed, a folder or a glob that holds it.
pub(super) fn leads_to(home: &Workspace, link: Link, target: &Path) -> bool {
    let to = link.to;
    let is_the_same = || {
        to.state == State::File
            && to.path.file_name() != target.file_name()
            && home.index.real(&to.path) == target
    };
    to.is_known()
        && !link.reference.path.is_empty()
        && (to.path.is_within(target)
            || (link.reading.is_followed()
                && link.reading.place != Place::Routes
                && to.covers(target))
            || is_the_same())
}

fn citing(home: &Workspace, link: Link, document: &Arc<Document>, heading: Heading) -> Vec<Span> {
    let citations = &link.reference.citations;
    if citations.is_empty()
        || link.to.state != State::File
        || home.index.real(&link.to.path) != document.path
    {
        return Vec::new();
    }
    let names_it = |citation: &&Citation| section::cites(document, citation, heading);
    let direct: Vec<_> = citations
        .iter()
        .filter(names_it)
        .map(|citation| citation.span)
        .collect();
    let is_in_range = || {
        section::select(document, citations)
            .is_some_and(|spans| spans.iter().any(|span| span.covers(heading.span)))
    };
    if direct.is_empty() && is_in_range() {
        vec![citations[0].span]
    } else {
        direct
    }
}

pub(super) fn uses_of_placeholder(workspace: &Workspace, name: &str) -> Vec<Location> {
    let mut uses = Vec::new();
    for file in workspace.written_files() {
        let document = workspace.files.document(file);
        let Some(document) = document.filter(|found| found.path == *file) else {
            continue;
        };
        let found = placeholder::find(&document.text).filter(|found| found.name == name);
        uses.extend(found.map(|found| Location::span(&document, found.name_span)));
    }
    uses
}
