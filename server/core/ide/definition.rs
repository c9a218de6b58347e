//! Go to definition, and document links.

use super::{Cursor, Location, Subject, find_citation, is_shown_as_path};
use crate::model::placeholder::{self, QUESTIONNAIRE};
use crate::model::{CONTEXT, PartKind};
use crate::path;
use crate::text::Span;
use crate::workspace::{Link, Resolution, Source, State, Workspace};

/// The most files that a folder or a glob offers.
const CHOICES: usize = 50;

pub fn definition(cursor: Cursor) -> Vec<Location> {
    let named = what_is_named(cursor);
    if named.is_empty() {
        return Vec::from_iter(super::origin::definition(cursor));
    }
    named
}

/// Where the path, the section or the placeholder under the cursor leads.
fn what_is_named(cursor: Cursor) -> Vec<Location> {
    let workspace = cursor.workspace;
    let own_disk = workspace
        .own_disk_paths(cursor.source)
        .into_iter()
        .find(|found| found.span.touches(cursor.offset));
    if let Some(found) = own_disk
        && workspace.files.is_file(&found.target)
    {
        return vec![Location::file(found.target)];
    }
    let direct = match cursor.subject() {
        Some(Subject::Citation(link, citation)) => match find_citation(workspace, link, citation) {
            Some((document, place)) => vec![Location::span(&document, place.span())],
            None => targets(workspace, link),
        },
        Some(Subject::Placeholder(found)) => question_or_uses(cursor, found.name),
        // A broken path leads nowhere, rather than to its neighbour in the row.
        Some(Subject::Path(link)) if link.reading.is_followed() => return landing(workspace, link),
        Some(Subject::Path(link)) => landing(workspace, link),
        Some(Subject::Heading(_)) | None => Vec::new(),
    };
    match cursor.link_of_row() {
        Some(link) if direct.is_empty() => landing(workspace, link),
        _ => direct,
    }
}

/// A placeholder leads to its question, and from the questionnaire to its uses.
fn question_or_uses(cursor: Cursor, name: &str) -> Vec<Location> {
    if let Some(asked) = question(cursor.workspace, name)
        && asked.file != cursor.source.path
    {
        return vec![asked];
    }
    let mut uses = super::references::uses_of_placeholder(cursor.workspace, name);
    uses.retain(|used| used.file != cursor.source.path);
    uses
}

/// Where the questionnaire asks for a placeholder.
pub(super) fn question(workspace: &Workspace, name: &str) -> Option<Location> {
    let questionnaire = workspace
        .files
        .document(&path::join(workspace.root(), QUESTIONNAIRE))?;
    let span = placeholder::mentions(&questionnaire.text, name).next()?;
    Some(Location::span(&questionnaire, span))
}

/// Where a jump from a path lands: on its section if it has one, and otherwise on its files.
fn landing(workspace: &Workspace, link: Link) -> Vec<Location> {
    first_section(workspace, link).map_or_else(|| targets(workspace, link), |found| vec![found])
}

/// The first section that is read through a path. One that is named only to be left out does not count.
fn first_section(workspace: &Workspace, link: Link) -> Option<Location> {
    let citations = link.reference.citations.iter();
    let (document, place) = citations
        .filter(|citation| citation.narrows)
        .find_map(|citation| find_citation(workspace, link, citation))?;
    Some(Location::span(&document, place.span()))
}

fn targets(workspace: &Workspace, Link { to, .. }: Link) -> Vec<Location> {
    if !to.is_known() {
        return Vec::new();
    }
    match (
        workspace.files.is_folder(&to.path),
        workspace.contracts.stage_at(&to.path),
    ) {
        (Some(false), _) => return vec![Location::file(to.path.clone())],
        (Some(true), Some(stage)) if stage.folder == to.path => {
            return vec![Location::file(stage.contract)];
        }
        (Some(true), _) if workspace.files.listing(&to.path).has_file(CONTEXT) => {
            return vec![Location::file(to.path.join(CONTEXT))];
        }
        _ => {}
    }
    let files = workspace.files.expand(to).files;
    if files.is_empty() {
        return Vec::from_iter(where_promised(workspace, to));
    }
    files
        .into_iter()
        .take(CHOICES)
        .map(Location::file)
        .collect()
}

/// For an output that is not written yet, the place in its writer's contract that promises it.
fn where_promised(workspace: &Workspace, to: &Resolution) -> Option<Location> {
    let promise = workspace.outputs.promise_for(&to.path);
    let writer = match &promise {
        Some(promise) => promise.stage.clone(),
        None => workspace.outputs.producer_of(&to.path)?,
    };
    let contract = workspace.contracts.of(&writer)?;
    let promises = workspace.outputs.promises(&writer);
    let inside = promises.iter().filter(|promise| to.covers(promise.place()));
    let span = match promise.iter().chain(inside).find(|promise| promise.is_firm) {
        Some(promise) => Some(promise.span),
        None => contract
            .meaning
            .part(PartKind::Outputs)
            .map(|part| part.title),
    };
    Some(Location::span(&contract.document, span.unwrap_or_default()))
}

/// Each path that leads to one file or a section of it, or to a stage.
pub fn document_links(workspace: &Workspace, source: &Source) -> Vec<(Span, Location)> {
    let links = source
        .links()
        .filter(|link| !link.reference.path.is_empty() && is_shown_as_path(link));
    let target = |link: Link| match link.to.state {
        State::File => {
            first_section(workspace, link).or_else(|| Some(Location::file(link.to.path.clone())))
        }
        State::Folder => Some(link.to.path.join(CONTEXT))
            .filter(|context| workspace.files.is_file(context))
            .map(Location::file),
        _ => None,
    };
    links
        .filter_map(|link| Some((link.reference.span, target(link)?)))
        .collect()
}
