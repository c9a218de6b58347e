//! What a path that leads nowhere was most likely meant to be.

use std::path::Path;

use super::Workspace;
use super::source::Link;
use super::stage::Stage;
use crate::model::{Form, StageName, is_commonplace};
use crate::path::{self, Within};
use crate::words;

/// The whole path as it might be written instead: with the nearest name, or to where that file is now.
pub fn suggest(workspace: &Workspace, link: Link) -> Option<String> {
    let Link { reference, to, .. } = link;
    let missing = to.first_missing()?;
    if !workspace.files.is_inside(&to.reached) {
        return None;
    }
    let is_last = to.unreached().count() == 1;
    let listing = workspace.files.listing(&to.reached);
    // No stage reads its own output.
    let own_output = reading_stage(link).map(|stage| workspace.outputs.output_folder(stage));
    let is_own_output = |path: &Path| {
        own_output
            .as_ref()
            .is_some_and(|own| path.is_within(own) || path == path::parent(own))
    };
    let names: Vec<&str> = listing
        .entries
        .iter()
        .filter(|entry| is_last || entry.is_folder)
        .map(|entry| &*entry.name)
        .filter(|name| !name.starts_with('.') && !is_own_output(&to.reached.join(name)))
        .collect();
    let with_name = |mut name: &str| {
        if reference.form == Form::Wikilink && !path::is_markdown(missing) {
            name = name.trim_end_matches(".md");
        }
        to.with_missing_name(&reference.path, name)
    };
    let is_typo = |name: &&str| words::is_typo(name, missing);
    let typo = names.iter().copied().find(is_typo);
    if let Some(name) = renamed_stage(missing, &names).or(typo) {
        return with_name(name);
    }
    if reference.is_bare_name()
        && let Some(name) = workspace.layout.file_names().filter(is_typo).min()
    {
        return with_name(name);
    }
    let namesakes: Vec<_> = workspace
        .layout
        .files_named(reference.name())
        .filter(|file| !is_own_output(file))
        .collect();
    // A name in capitals, such as `README.md`, is one that many folders have.
    let stem = reference.name().trim_end_matches(".md");
    if let [moved] = namesakes[..]
        && (is_last || stem.contains(char::is_lowercase))
        && !is_commonplace(reference.name())
    {
        return Some(link.path_to(moved));
    }
    promised_path(workspace, link).or_else(|| with_name(words::nearest(missing, names)?))
}

/// The stage that has the path as an input.
fn reading_stage(link: Link<'_>) -> Option<&Stage> {
    link.source
        .stage
        .as_ref()
        .filter(|_| link.reading.is_input())
}

/// The path to where a stage promises a file of that name.
fn promised_path(workspace: &Workspace, link: Link) -> Option<String> {
    let name = link.reference.name();
    let reader = reading_stage(link);
    if let Some(stage) = workspace.contracts.stage_at(&link.to.reached)
        && Some(&stage) != reader
    {
        let promises = workspace.outputs.promises(&stage);
        if let Some(promise) = promises.iter().find(|promise| promise.name() == name) {
            return Some(link.path_to(promise.place()));
        }
    }
    // The stage that makes the file may have been left out of its path.
    let promise = workspace
        .outputs
        .promise_named(name, Some(reader?), false)?;
    if !promise.is_firm || link.reference.is_bare_name() {
        return None;
    }
    Some(link.path_to(promise.place()))
}

/// The stage that has the missing one's name, or one like it, or else its number.
fn renamed_stage<'a>(missing: &str, names: &[&'a str]) -> Option<&'a str> {
    let lost = StageName::parse(missing)?;
    let find = |test: &dyn Fn(StageName) -> bool| {
        names
            .iter()
            .copied()
            .find(|name| StageName::parse(name).is_some_and(test))
    };
    find(&|stage| stage.slug == lost.slug)
        .or_else(|| find(&|stage| words::nearest(lost.slug, [stage.slug]).is_some()))
        .or_else(|| find(&|stage| stage.order() == lost.order()))
}
