//! The files that a stage has written, and the stage that has written a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::record::Kind;
use crate::model::{CONTEXT, pattern};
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
    let has_no_folder = workspace.files.is_folder(&own_folder).is_none()
        && !promises
            .iter()
            .any(|promise| promise.place().is_within(&stage.folder));
    for promise in &promises {
        for place in promise
            .own_places()
            .iter()
            .filter(|place| !place.is_within(&own_folder))
        {
            // What a stage also leaves in the project's own folders, such as its code, may have been there before.
            let is_a_products_place = workspace.folders.is_product(place)
                || place.is_within(&stage.folder)
                || workspace.runs().has_blank(&workspace.show(place));
            if has_no_folder || is_a_products_place {
                let is_its_own = |file: &PathBuf| {
                    path::name(file) != CONTEXT
                        && !path::is_readme(path::name(file))
                        && is_working(workspace, promise, file)
                };
                outputs.extend(
                    workspace
                        .files
                        .files_fitting(place)
                        .into_iter()
                        .filter(is_its_own),
                );
            }
        }
    }
    if all.is_empty() {
        outputs.extend(named_in_steps(workspace, stage));
    }
    outputs.retain(|file| !updated.iter().any(|promise| promise.covers(file)));
    (promises, outputs)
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
    flow::is_only_updated(contract, &contract.meaning, promise.span)
        || contract
            .inputs()
            .any(|input| input.to.path == promise.place())
}

/// Whether a workspace has a record, or an approval. One that has gone to an archive with its output counts.
pub fn has_any(workspace: &Workspace, kind: Kind) -> bool {
    let outputs: Vec<PathBuf> = workspace
        .stages()
        .iter()
        .flat_map(|stage| outputs_of(workspace, stage))
        .collect();
    has_any_beside(workspace, kind, outputs.iter())
}

/// [`has_any`], given the outputs. The layout has none of those that git ignores.
pub(super) fn has_any_beside<'a>(
    workspace: &'a Workspace,
    kind: Kind,
    outputs: impl Iterator<Item = &'a PathBuf>,
) -> bool {
    let mut folders: Vec<&Path> = outputs
        .chain(&workspace.layout.files)
        .map(|file| path::parent(file))
        .collect();
    folders.dedup_by_key(|folder| folder.as_os_str());
    let mut output_folders = workspace
        .stages()
        .iter()
        .map(|stage| workspace.outputs.output_folder(stage));
    folders
        .iter()
        .any(|folder| kind.exists_in(workspace, folder))
        || output_folders.any(|folder| kind.exists_in(workspace, &folder))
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
