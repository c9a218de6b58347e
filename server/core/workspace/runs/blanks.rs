//! The paths that have blanks, and which blank of a pipeline's stands for the run.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::model::{Words, pattern};
use crate::path::{self, Within};
use crate::workspace::{Link, Promise, Stage, State, Workspace};

/// A path with blanks that a stage reads or writes.
pub(super) struct Use<'a> {
    pub stage: &'a Stage,
    pub path: PathBuf,
    pub is_written: bool,
    /// Each by its [`name_of_blank`].
    pub blanks: Vec<String>,
}

/// The stages of one folder, as far as their paths have blanks.
pub(super) struct Pipeline<'a> {
    pub folder: &'a Path,
    pub uses: Vec<Use<'a>>,
    /// The blanks that stand for its run. It may have none.
    pub blanks: BTreeSet<String>,
}

/// `client`, for `[client]`, `<Client>` and `{client}`. A date in a folder's place is a blank too.
pub(super) fn name_of_blank(blank: &str) -> Option<String> {
    (pattern::blank(blank).is_some() || blank == "YYYY")
        .then(|| Words::new(blank).as_str().to_owned())
}

/// The blanks of a path. The project's own folder may have brackets in its name, and they are none.
fn blanks_in(workspace: &Workspace, path: &Path) -> Vec<String> {
    if !path.is_within(&workspace.project) {
        return Vec::new();
    }
    path::names_below(&workspace.project, path)
        .flat_map(pattern::blanks)
        .filter_map(name_of_blank)
        .collect()
}

/// Whether a path stands for the files that fill its blanks. A form may lie on the disk under that very name, but
/// `app/[slug]/page.tsx` and `notes [draft].md` are files.
pub(super) fn is_to_be_filled(workspace: &Workspace, Link { to, .. }: Link) -> bool {
    if !to.exists() {
        return to.is_sound();
    }
    let has_a_blank =
        |name: &str| pattern::blank(name).is_some_and(|at| !name[..at.start].ends_with(' '));
    (to.state == State::Folder || path::is_markdown(path::name(&to.path)))
        && to.path.is_within(workspace.root())
        && path::names_below(workspace.root(), &to.path).any(has_a_blank)
}

pub(super) fn pipelines(workspace: &Workspace) -> Vec<Pipeline<'_>> {
    let mut all = uses(workspace);
    let mut pipelines = Vec::new();
    for folder in workspace.layout.groups().map(|stages| stages[0].group()) {
        let uses = all
            .extract_if(.., |one| one.stage.group() == folder)
            .collect_vec();
        pipelines.push(Pipeline {
            folder,
            blanks: blanks_of_runs(workspace, &uses),
            uses,
        });
    }
    pipelines
}

fn uses(workspace: &Workspace) -> Vec<Use<'_>> {
    let mut uses = Vec::new();
    for (stage, contract) in workspace.stage_sources() {
        let mut add = |path: &PathBuf, is_written| {
            uses.push(Use {
                stage,
                path: path.clone(),
                is_written,
                blanks: blanks_in(workspace, path),
            });
        };
        let promises = workspace.outputs.promises(stage);
        let firm = promises.iter().filter(|promise| promise.is_firm);
        for place in firm.flat_map(Promise::own_places) {
            add(place, true);
        }
        for input in contract.inputs() {
            if is_to_be_filled(workspace, input) {
                add(&input.to.path, false);
            }
        }
    }
    uses.retain(|one| !one.blanks.is_empty());
    uses
}

/// The blank that most of a pipeline's paths have, and its other names. One that only a single path has is no run's.
fn blanks_of_runs(workspace: &Workspace, uses: &[Use]) -> BTreeSet<String> {
    let count_places = |name: &String| {
        let having = uses.iter().filter(|one| one.blanks.contains(name));
        having
            .unique_by(|one| (&one.stage.folder, one.is_written))
            .count()
    };
    let written = uses.iter().filter(|one| one.is_written);
    let candidates = written.clone().flat_map(|one| &one.blanks);
    // Of two that are as common, the first wins.
    let Some(main) = candidates
        .unique()
        .min_by_key(|name| Reverse(count_places(name)))
    else {
        return BTreeSet::new();
    };
    if count_places(main) < 2 && written.map(|one| &one.stage.folder).all_equal() {
        return BTreeSet::new();
    }
    // One contract writes `[topic]-notes.md`, and the next reads `[slug]-notes.md`.
    let mut blanks = BTreeSet::from([main.clone()]);
    for input in uses.iter().filter(|one| !one.is_written) {
        let promised = workspace
            .outputs
            .promise_for(&input.path)
            .map(|promise| blanks_in(workspace, promise.place()))
            .unwrap_or_default();
        if let ([read], [written]) = (&input.blanks[..], &promised[..])
            && (blanks.contains(read) || blanks.contains(written))
        {
            blanks.extend([read.clone(), written.clone()]);
        }
    }
    blanks
}
