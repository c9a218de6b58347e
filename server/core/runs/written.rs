//! The files that a stage has written, and the stage that has written a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::context::is_binary;
use crate::model::{CONTEXT, Document, pattern};
use crate::path::{self, Within};
use crate::reading::flow;
use crate::workspace::{Layer, Promise, Stage, Workspace};

/// What a stage has to write, and the files that it has written.
pub(super) fn written_by(
    workspace: &Workspace,
    stage: &Stage,
) -> (Vec<Promise>, BTreeSet<PathBuf>) {
    let all = workspace.outputs.promises(stage);
    let (updated, promises): (Vec<Promise>, Vec<Promise>) = all
        .iter()
        .filter(|promise| promise.is_firm)
        .cloned()
        .partition(|promise| is_only_updated(workspace, promise));
    let own_folder = workspace.outputs.output_folder(stage);
    let mut outputs = workspace.files.files_in(&own_folder);
    let keeps_nothing = !promises
        .iter()
        .any(|promise| promise.place().is_within(&stage.folder));
    // These may have been there before, so they are outputs only beside another.
    let mut companions = readmes_promised(workspace, stage, &all);
    for promise in &promises {
        for place in promise
            .own_places()
            .iter()
            .filter(|place| !place.is_within(&own_folder))
        {
            // What a stage also leaves in the project's own folders, such as its code, is no sign that it has run.
            let is_a_products_place = workspace.folders.is_product(place)
                || place.is_within(&stage.folder)
                || workspace.runs().has_blank(&workspace.show(place));
            if keeps_nothing || is_a_products_place {
                let is_its_own = |file: &PathBuf| {
                    path::name(file) != CONTEXT
                        && !path::is_readme(path::name(file))
                        && (is_working(workspace, promise, file)
                            || (keeps_nothing && file == place))
                        && !is_anothers(workspace, promise, file)
                };
                let fitting = workspace.files.files_fitting(place);
                outputs.extend(fitting.into_iter().filter(is_its_own));
            } else if place == promise.place() && workspace.files.is_file(place) {
                companions.push(place.clone());
            }
        }
    }
    if all.is_empty() {
        outputs.extend(named_in_steps(workspace, stage));
    }
    outputs.retain(|file| {
        !updated.iter().any(|promise| promise.covers(file)) && !is_blank(workspace, file)
    });
    let runs: BTreeSet<Option<&str>> = outputs
        .iter()
        .map(|file| workspace.runs().of(file))
        .collect();
    companions.retain(|file| {
        let is_all_it_promises = promises.is_empty() && all.len() == 1;
        (is_all_it_promises || runs.contains(&workspace.runs().of(file)))
            && !is_blank(workspace, file)
    });
    outputs.extend(companions);
    (promises, outputs)
}

/// Any other README only says what its folder is for.
fn readmes_promised(workspace: &Workspace, stage: &Stage, promises: &[Promise]) -> Vec<PathBuf> {
    let places = promises.iter().map(Promise::place).filter(|place| {
        path::is_readme(path::name(place))
            && (workspace.folders.is_product(place)
                || workspace.runs().has_blank(&workspace.show(place)))
            && workspace
                .layout
                .stage_of(place)
                .is_none_or(|holder| holder == stage)
    });
    let fitting = places.flat_map(|place| workspace.files.files_fitting(place));
    fitting.collect()
}

/// Whether a file in a store that several stages share is promised more exactly by another of them.
fn is_anothers(workspace: &Workspace, promise: &Promise, file: &Path) -> bool {
    let is_exact =
        |promise: &Promise| !promise.is_folder && !pattern::is_all_pattern(promise.name());
    let names_it =
        |other: Promise| other.stage != promise.stage && other.is_firm && is_exact(&other);
    !is_exact(promise) && workspace.outputs.promise_for(file).is_some_and(names_it)
}

/// Whether a file has nothing in it but white space. An agent that is cut off leaves such a file, as does `touch`.
/// Code may be meant to be empty, as `__init__.py` is, unless a contract promises that very file.
pub(super) fn is_blank(workspace: &Workspace, file: &Path) -> bool {
    const SIZE_WORTH_A_LOOK: u64 = 128;
    const DOCUMENTS: &str = "txt rtf doc odt tex rst adoc eml ics srt vtt csv tsv xml yaml yml svg";
    let name = path::name(file);
    let has_ending = |ending: &str| {
        DOCUMENTS
            .split(' ')
            .any(|known| ending.eq_ignore_ascii_case(known))
    };
    let names_it = |promise: Promise| !promise.is_folder;
    let has_no_text = |document: Document| document.text.trim().is_empty();
    let found = workspace.files.size_and_time(file);
    found.is_some_and(|(size, _)| size <= SIZE_WORTH_A_LOOK)
        && (path::is_markdown(name)
            || is_binary(name)
            || path::extension(name).is_some_and(has_ending)
            || workspace.outputs.promise_for(file).is_some_and(names_it))
        && workspace.index.read_once(file).is_ok_and(has_no_text)
}

/// The files in a stage's own folder that fit a path with a blank, which one of its steps says to write.
fn named_in_steps(workspace: &Workspace, stage: &Stage) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for promise in workspace.outputs.promises_in_passing(stage).iter() {
        let (place, name) = (promise.place(), promise.name());
        let is_a_series = pattern::is_pattern(name) && !pattern::is_all_pattern(name);
        if is_a_series && place.is_within(&stage.folder) && !workspace.folders.is_reference(place) {
            files.extend(workspace.files.files_fitting(place));
        }
    }
    files
}

/// The files that a stage has written, in all runs.
pub fn outputs_of(workspace: &Workspace, stage: &Stage) -> BTreeSet<PathBuf> {
    let (_, outputs) = written_by(workspace, stage);
    outputs
}

/// What every stage has written, in all runs.
pub fn all_outputs(workspace: &Workspace) -> Vec<PathBuf> {
    let stages = workspace.stages().iter();
    stages
        .flat_map(|stage| outputs_of(workspace, stage))
        .collect()
}

fn is_working(workspace: &Workspace, promise: &Promise, file: &Path) -> bool {
    let is_named = !promise.is_folder
        && !pattern::is_all_pattern(promise.name())
        && !workspace.folders.is_in_references(file);
    is_named
        || workspace.folders.is_product(file)
        || workspace.runs().of(file).is_some()
        || workspace.layer(file) == Layer::Working
}

/// A file of one name, outside the stage, that its contract says it updates, or reads as well as writes.
fn is_only_updated(workspace: &Workspace, promise: &Promise) -> bool {
    let Some(contract) = workspace
        .contract_of(&promise.stage)
        .filter(|_| !promise.place().is_within(&promise.stage.folder))
    else {
        return false;
    };
    flow::is_only_updated(&contract.meaning, promise.span)
        || contract
            .inputs()
            .any(|input| input.to.path == promise.place())
}

/// The stage whose output a file is.
pub fn writer_of(workspace: &Workspace, file: &Path) -> Option<Stage> {
    let has_written = |stage: &&Stage| outputs_of(workspace, stage).contains(file);
    let promised = workspace
        .outputs
        .producer_of(file)
        .filter(|stage| file.is_within(&stage.folder) || !workspace.layout.owns(&stage.folder));
    promised.or_else(|| workspace.stages().iter().find(has_written).cloned())
}
