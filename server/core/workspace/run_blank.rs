//! Which blank in a pipeline's paths stands for the run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Stage, Workspace};
use crate::model::{Words, pattern};

/// A path with blanks that a stage reads or writes.
pub(super) struct Use<'a> {
    pub stage: &'a Stage,
    pub path: PathBuf,
    is_written: bool,
}

/// `client`, for `[client]`, `<Client>` and `{client}`. A date in a folder's place is a blank too.
pub(super) fn name_of_blank(blank: &str) -> Option<String> {
    (pattern::blank(blank).is_some() || blank == "YYYY")
        .then(|| Words::new(blank).as_str().to_owned())
}

fn blanks_in(path: &Path) -> Vec<String> {
    path.iter()
        .filter_map(|name| name.to_str())
        .flat_map(pattern::blanks)
        .filter_map(name_of_blank)
        .collect()
}

pub(super) fn uses(workspace: &Workspace) -> Vec<Use<'_>> {
    let mut uses = Vec::new();
    for (stage, contract) in workspace.stage_sources() {
        let promises = workspace.outputs.promises(stage);
        let written = promises
            .iter()
            .filter(|promise| promise.is_firm)
            .flat_map(|promise| promise.own_places());
        uses.extend(written.map(|place| Use {
            stage,
            path: place.clone(),
            is_written: true,
        }));
        let read = contract
            .inputs()
            .filter(|input| input.to.is_sound() && !input.to.exists());
        uses.extend(read.map(|input| Use {
            stage,
            path: input.to.path.clone(),
            is_written: false,
        }));
    }
    uses.retain(|one| !blanks_in(&one.path).is_empty());
    uses
}

/// The blank that most of a pipeline's paths have, and its other names. One that only a single path has is no run's.
pub(super) fn blanks_of_runs(workspace: &Workspace, uses: &[&Use]) -> BTreeSet<String> {
    let places = |name: Option<&String>| {
        let having = uses
            .iter()
            .filter(|one| name.is_none_or(|name| blanks_in(&one.path).contains(name)));
        having
            .map(|one| (&one.stage.folder, one.is_written))
            .collect::<BTreeSet<_>>()
    };
    let written: Vec<String> = uses
        .iter()
        .filter(|one| one.is_written)
        .flat_map(|one| blanks_in(&one.path))
        .collect();
    let candidates: BTreeSet<&String> = written.iter().collect();
    let rank = |name: &&String| {
        (
            places(Some(name)).len(),
            std::cmp::Reverse(written.iter().position(|other| other == *name)),
        )
    };
    let Some(main) = candidates.into_iter().max_by_key(rank) else {
        return BTreeSet::new();
    };
    if places(Some(main)).len() < 2
        && places(None)
            .iter()
            .filter(|(_, is_written)| *is_written)
            .count()
            < 2
    {
        return BTreeSet::new();
    }
    // One contract writes `[topic]-notes.md`, and the next reads `[slug]-notes.md`.
    let mut blanks = BTreeSet::from([main.clone()]);
    for input in uses.iter().filter(|one| !one.is_written) {
        let promised = workspace
            .outputs
            .promise_for(&input.path)
            .map(|promise| blanks_in(promise.place()))
            .unwrap_or_default();
        if let ([read], [written]) = (&blanks_in(&input.path)[..], &promised[..])
            && (blanks.contains(read) || blanks.contains(written))
        {
            blanks.extend([read.clone(), written.clone()]);
        }
    }
    blanks
}
