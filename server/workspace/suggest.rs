//! What a path that leads nowhere was most likely meant to be.

use super::Workspace;
use super::source::Link;
use crate::model::{Form, StageName, is_commonplace};
use crate::path::{self, Within};
use crate::words;

/// The whole path as it might be written instead: with the nearest name, or to where that file is now.
pub fn suggest(workspace: &Workspace, link: Link) -> Option<String> {
    let Link {
        reference,
        to,
        source,
        ..
    } = link;
    let missing = to
        .unreached()
        .next()
        .filter(|_| workspace.files.is_inside(&to.reached))?;
    let is_last = to.unreached().count() == 1;
    let listing = workspace.files.listing(&to.reached);
    // No stage reads its own output.
    let own = source.stage.as_ref().filter(|_| link.reading.is_input());
    let own_output = own.map(|stage| workspace.outputs.output_folder(stage));
    let is_own_output = |path: &std::path::Path| {
        own_output
            .as_ref()
            .is_some_and(|own| path.is_within(own) || path == path::parent(own))
    };
    let entries = listing
        .entries
        .iter()
        .filter(|entry| is_last || entry.is_folder);
    let names: Vec<&str> = entries
        .map(|entry| &*entry.name)
        .filter(|name| !name.starts_with('.') && !is_own_output(&to.reached.join(name)))
        .collect();
    let with_name = |name: &str| {
        let drops_extension = reference.form == Form::Wikilink && !path::is_markdown(missing);
        to.with_missing_name(
            &reference.path,
            if drops_extension {
                name.trim_end_matches(".md")
            } else {
                name
            },
        )
    };
    let typo = names
        .iter()
        .copied()
        .find(|name| words::is_typo(name, missing));
    if let Some(name) = renamed_stage(missing, &names).or(typo) {
        return with_name(name);
    }
    if reference.is_bare_name()
        && let Some(name) = workspace
            .layout
            .file_names()
            .filter(|name| words::is_typo(name, missing))
            .min()
    {
        return with_name(name);
    }
    let namesakes: Vec<_> = workspace
        .layout
        .files_named(reference.name())
        .filter(|file| !is_own_output(file))
        .collect();
    // A name in capitals, such as `README.md`, is one that many folders have.
    let is_usual_name = !reference
        .name()
        .trim_end_matches(".md")
        .contains(char::is_lowercase);
    if let [moved] = namesakes[..]
        && (is_last || !is_usual_name)
        && !is_commonplace(reference.name())
    {
        return Some(reference.in_style(&path::relative(&to.base, moved)));
    }
    let holder = workspace
        .contracts
        .stage_at(&to.reached)
        .filter(|stage| Some(stage) != own);
    let promises = holder
        .map(|stage| workspace.outputs.promises(&stage))
        .unwrap_or_default();
    if let Some(promise) = promises
        .iter()
        .find(|promise| promise.name() == reference.name())
    {
        return Some(reference.in_style(&path::relative(&to.base, promise.place())));
    }
    // The stage that makes the file may have been left out of its path.
    let promised = own.and_then(|stage| {
        workspace
            .outputs
            .promise_named(reference.name(), Some(stage), false)
    });
    if let Some(promise) = promised.filter(|promise| promise.is_firm && !reference.is_bare_name()) {
        return Some(reference.in_style(&path::relative(&to.base, promise.place())));
    }
    with_name(words::nearest(missing, names)?)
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
