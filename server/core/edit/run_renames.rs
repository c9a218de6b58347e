//! Finding the inputs and outputs that were renamed while a run was closed, from a contract's paths then and now.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::promised::{Renaming, is_spelled_alike};
use super::run_places::is_supplied;
use crate::model::pattern;
use crate::path;
use crate::workspace::{Stage, State, Workspace};

/// Where a stage is given the runs' files, and where it writes them.
pub(super) fn places(workspace: &Workspace, stage: &Stage) -> [Vec<PathBuf>; 2] {
    let contract = workspace.contract_of(stage);
    let links = contract.iter().flat_map(|contract| contract.inputs());
    let inputs = links
        .filter(|link| link.to.state != State::File && is_supplied(workspace, stage, *link))
        .map(|link| link.to.path.clone());
    let promises = workspace.outputs.promises(stage);
    let outputs = promises.iter().map(|promise| promise.place().to_owned());
    let outputs = outputs.filter(|place| pattern::is_pattern(&workspace.show(place)));
    [inputs.unique().collect(), outputs.unique().collect()]
}

/// Each place of a contract with what it has become. One that has not changed is here too, and so keeps its files.
#[derive(Default)]
pub(super) struct Renames<'a>(Vec<Renaming<'a>>);

impl<'a> Renames<'a> {
    /// A place is renamed if a new one stands in its row of the contract, and no other run has a file left in it.
    pub fn add(&mut self, workspace: &'a Workspace, then: &[PathBuf], now: &[PathBuf]) {
        let is_among =
            |all: &[PathBuf], place: &Path| all.iter().any(|one| is_spelled_alike(one, place));
        let is_deserted = |place: &Path| {
            !workspace.files.exists(place) && workspace.files.files_fitting(place).is_empty()
        };
        let mut new = Vec::from_iter(now.iter().filter(|place| !is_among(then, place)));
        if new.len() != then.iter().filter(|place| !is_among(now, place)).count() {
            new.clear();
        }
        let mut new = new.into_iter();
        for old in then {
            let successor = (!is_among(now, old)).then(|| new.next()).flatten();
            let successor = successor.filter(|new| {
                is_deserted(old) && Renaming::new(workspace, old, new).check().is_ok()
            });
            let Some(new) = successor else {
                self.0.push(Renaming::new(workspace, old, old));
                continue;
            };
            self.0.push(Renaming::new(workspace, old, new));
            // A renamed folder also takes along what no contract lists.
            let mut above = old.ancestors().zip(new.ancestors());
            if let Some((old, new)) = above.find(|(old, new)| path::name(old) != path::name(new))
                && is_deserted(old)
            {
                self.0.push(Renaming::new(workspace, old, new));
            }
        }
        // `[client].md` fits `ames-notes.md` too, so the pattern that spells out more is asked first.
        self.0
            .sort_by_key(|renaming| Reverse(pattern::fixed_length(&renaming.from)));
    }

    pub fn are_any(&self) -> bool {
        self.0.iter().any(|renaming| renaming.from != renaming.to)
    }

    pub fn follow(&self, file: PathBuf) -> PathBuf {
        if !self.are_any() {
            return file;
        }
        let moved = self.0.iter().find_map(|renaming| renaming.move_for(&file));
        let moved = moved.filter(|(old, new)| old != new);
        let place = moved.and_then(|(old, new)| path::rebase(&file, &old, &new));
        place.unwrap_or(file)
    }
}
