//! Go to definition, and document links.

use super::{Cursor, Location, Subject};
use crate::model::placeholder::{self, QUESTIONNAIRE};
use crate::model::{CONTEXT, Form, section};
use crate::path;
use crate::reading::Role;
use crate::text::Span;
use crate::workspace::{Link, Source, State, Workspace};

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
        && workspace.files.is_folder(&found.target) == Some(false)
    {
        return vec![Location {
            file: found.target,
            within: None,
        }];
    }
    let direct = match cursor.subject() {
        Some(Subject::Citation(link, citation)) => match cursor.find_citation(link, citation) {
            Some((document, place)) => vec![Location::span(&document, place.span())],
            None => targets(workspace, link),
        },
        Some(Subject::Placeholder(found)) => question(workspace, found.name)
            .filter(|asked| asked.file != cursor.source.path)
            .map_or_else(
                || {
                    super::references::uses_of_placeholder(workspace, found.name)
                        .into_iter()
                        .filter(|used| used.file != cursor.source.path)
                        .collect()
                },
                |asked| vec![asked],
            ),
        // A broken path leads nowhere, rather than to its neighbour in the row.
        Some(Subject::Path(link)) if link.reading.is_followed() => return landing(workspace, link),
        Some(Subject::Path(link)) => landing(workspace, link),
        Some(Subject::Heading(_)) | None => Vec::new(),
    };
    if direct.is_empty() {
        cursor
            .link_of_row()
            .map(|link| landing(workspace, link))
            .unwrap_or_default()
    } else {
        direct
    }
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
    let citations = &link.reference.citations;
    if citations.is_empty() || !link.to.is_known() {
        return None;
    }
    let document = workspace.files.document(&link.to.path)?;
    let place = citations
        .iter()
        .filter(|citation| citation.narrows)
        .find_map(|citation| section::find(&document, citation))?;
    Some(Location::span(&document, place.span()))
}

fn targets(workspace: &Workspace, Link { to, .. }: Link) -> Vec<Location> {
    if !to.is_known() {
        return Vec::new();
    }
    let stage = workspace.contracts.stage_at(&to.path);
    match workspace.files.is_folder(&to.path) {
        Some(false) => return vec![Location::file(to.path.clone())],
        Some(true) if stage.as_ref().is_some_and(|stage| stage.folder == to.path) => {
            return stage
                .into_iter()
                .map(|stage| Location::file(stage.contract))
                .collect();
        }
        Some(true) if workspace.files.listing(&to.path).has_file(CONTEXT) => {
            return vec![Location::file(to.path.join(CONTEXT))];
        }
        _ => {}
    }
    let files = workspace.files.expand(to).files;
    if !files.is_empty() {
        return files
            .into_iter()
            .take(CHOICES)
            .map(Location::file)
            .collect();
    }
    let Some(writer) = workspace
        .outputs
        .promise_for(&to.path)
        .map(|promise| promise.stage)
        .or_else(|| workspace.outputs.producer_of(&to.path))
    else {
        return Vec::new();
    };
    let Some(contract) = workspace.contracts.of(&writer) else {
        return Vec::new();
    };
    let promises = workspace.outputs.promises(&writer);
    let inside = || {
        promises
            .iter()
            .find(|promise| promise.is_firm && to.covers(promise.place()))
            .map(|promise| promise.span)
    };
    let outputs = || {
        contract
            .meaning
            .part(crate::model::PartKind::Outputs)
            .map(|part| part.title)
    };
    let span = workspace
        .outputs
        .promise_for(&to.path)
        .filter(|promise| promise.is_firm)
        .map(|promise| promise.span)
        .or_else(inside)
        .or_else(outputs);
    vec![Location::span(&contract.document, span.unwrap_or_default())]
}

/// Each path that leads to one file or a section of it, or to a stage.
pub fn document_links(workspace: &Workspace, source: &Source) -> Vec<(Span, Location)> {
    let links = source.links().filter(|link| {
        !link.reference.path.is_empty()
            && (link.reading.role != Role::Example || link.reference.form == Form::Drawn)
    });
    let target = |link: Link| match link.to.state {
        State::File => {
            first_section(workspace, link).or_else(|| Some(Location::file(link.to.path.clone())))
        }
        State::Folder => Some(link.to.path.join(CONTEXT))
            .filter(|context| workspace.files.is_folder(context) == Some(false))
            .map(Location::file),
        _ => None,
    };
    links
        .filter_map(|link| Some((link.reference.span, target(link)?)))
        .collect()
}
