//! What the contracts promise, read once, and who writes a path.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;

use super::contracts::Contracts;
use super::files::Files;
use super::folders::Folders;
use super::memo::Memo;
use super::places::Places;
use super::promise::{Promise, PromiseReader, StageOutputs};
use super::stage::Stage;
use crate::model::pattern::{self, Relation};
use crate::path::{self, Within};

/// The promises of this workspace's stages, and of any other stage that a path leads into.
pub struct Outputs {
    files: Rc<Files>,
    folders: Rc<Folders>,
    contracts: Rc<Contracts>,
    by_stage: Memo<Rc<StageOutputs>>,
    /// Those of the stages that run in this workspace, without the templates and archives inside it.
    live: OnceCell<Vec<Rc<StageOutputs>>>,
    /// Where each of `live` stands, by the places of its promises.
    places: OnceCell<Places>,
}

impl Outputs {
    pub(super) fn new(files: &Rc<Files>, folders: &Rc<Folders>, contracts: &Rc<Contracts>) -> Self {
        Self {
            files: files.clone(),
            folders: folders.clone(),
            contracts: contracts.clone(),
            by_stage: Memo::default(),
            live: OnceCell::new(),
            places: OnceCell::new(),
        }
    }

    fn of(&self, stage: &Stage) -> Rc<StageOutputs> {
        self.by_stage.get(&stage.folder, || {
            let reader = PromiseReader {
                files: &self.files,
                folders: &self.folders,
                stage,
            };
            Rc::new(reader.read(self.contracts.of(stage).as_deref()))
        })
    }

    fn live(&self) -> &[Rc<StageOutputs>] {
        self.live.get_or_init(|| {
            let layout = &self.files.layout;
            let own_zone = self.folders.zone(layout.first_file());
            let live = layout
                .stages
                .iter()
                .filter(|stage| self.folders.zone(&stage.contract) == own_zone);
            live.map(|stage| self.of(stage)).collect()
        })
    }

    /// The outputs of the stage that holds a path.
    fn holder(&self, path: &Path) -> Option<Rc<StageOutputs>> {
        self.contracts.stage_at(path).map(|stage| self.of(&stage))
    }

    /// Those of the live stages that promise something at, above or below a path.
    fn live_around(&self, path: &Path) -> impl Iterator<Item = &Rc<StageOutputs>> {
        let (live, root) = (self.live(), &self.files.layout.root);
        let places = self.places.get_or_init(|| {
            let mut places = Places::default();
            for (at, outputs) in live.iter().enumerate() {
                for place in outputs.promises.iter().flat_map(|promise| &promise.places) {
                    places.add(place, root, at);
                }
            }
            places
        });
        places.around(path, root).into_iter().map(|at| &live[at])
    }

    /// Every promise that may concern a path, and some that do not.
    pub fn promises_around(&self, path: &Path) -> Vec<Promise> {
        self.live_around(path)
            .flat_map(|outputs| outputs.promises.iter().cloned())
            .collect()
    }

    pub fn promises(&self, stage: &Stage) -> Rc<[Promise]> {
        self.of(stage).promises.clone()
    }

    /// The files that are entries of its Outputs.
    pub fn promised_files(&self, stage: &Stage) -> Vec<Promise> {
        let mut promises = self.promises(stage).to_vec();
        promises.retain(|promise| promise.is_firm && !promise.is_folder);
        promises
    }

    /// Those of the stage that holds a path, then those of the live stages that promise something near it.
    fn candidates(&self, path: &Path) -> impl Iterator<Item = Rc<StageOutputs>> {
        self.holder(path)
            .into_iter()
            .chain(self.live_around(path).cloned())
    }

    /// What only a step or a remark of its contract says that it writes.
    pub fn promises_in_passing(&self, stage: &Stage) -> Rc<[Promise]> {
        self.of(stage).in_passing.clone()
    }

    /// Whether a stage writes what it did at an earlier moment, wherever its contract now says so.
    pub(super) fn is_the_same_as(&self, earlier: &Self, stage: &Stage) -> bool {
        let [now, then] = [self, earlier].map(|outputs| outputs.of(stage));
        let are_the_same = |now: &[Promise], then: &[Promise]| {
            now.len() == then.len()
                && now.iter().zip(then).all(|(a, b)| {
                    (&a.places, a.is_folder, a.is_firm) == (&b.places, b.is_folder, b.is_firm)
                })
        };
        now.folder == then.folder
            && now.named_folders == then.named_folders
            && are_the_same(&now.promises, &then.promises)
            && are_the_same(&now.in_passing, &then.in_passing)
    }

    /// The folder that a stage writes to: the one it has, or else the one it declares.
    pub fn output_folder(&self, stage: &Stage) -> PathBuf {
        self.of(stage).folder.clone()
    }

    /// The promise of a path. Outside an output folder, a name that is all pattern promises nothing.
    pub fn promise_for(&self, path: &Path) -> Option<Promise> {
        let candidates = self.candidates(path).collect_vec();
        let covering = || {
            candidates
                .iter()
                .flat_map(|outputs| outputs.promises.iter())
                .filter(|promise| promise.covers(path))
        };
        let in_output = || self.folders.output_folder_of(path).is_some();
        let is_specific = |promise: &Promise| {
            promise.name() == path::name(path) || !pattern::is_all_pattern(promise.name())
        };
        let by_name = covering().find(|promise| !promise.is_folder && is_specific(promise));
        by_name
            .or_else(|| covering().find(|promise| is_specific(promise) || in_output()))
            .cloned()
    }

    /// Whether some stage will make a folder, in writing something below it.
    pub(super) fn is_made_on_the_way(&self, folder: &Path) -> bool {
        let is_below = |place: &PathBuf| {
            matches!(
                pattern::relate(folder, place),
                Some(Relation::Above | Relation::Same)
            )
        };
        let writes_below = |promise: &Promise| promise.places.iter().any(is_below);
        self.candidates(folder)
            .any(|outputs| outputs.promises.iter().any(writes_below))
    }

    /// The promise of a file's name: the stage's own or an earlier sibling's, the nearest first, or else any.
    pub(super) fn promise_named(
        &self,
        name: &str,
        reader: Option<&Stage>,
        with_own: bool,
    ) -> Option<Promise> {
        let mut nearest = Vec::new();
        if let Some(reader) = reader {
            let siblings = self.files.layout.siblings(reader.group()).iter();
            let earlier = siblings.rev().filter(|other| other.precedes(reader));
            nearest.extend(with_own.then(|| self.of(reader)));
            nearest.extend(earlier.map(|stage| self.of(stage)));
        }
        let fits = |promised: &str| {
            promised == name
                || (pattern::fits(promised, name)
                    && !pattern::is_all_pattern(promised)
                    && !pattern::is_all_pattern(name))
        };
        let mut promises = nearest
            .iter()
            .chain(self.live())
            .flat_map(|outputs| outputs.promises.iter());
        promises
            .find(|promise| !promise.is_folder && fits(promise.name()))
            .cloned()
    }

    /// Whether a step or a remark of some contract says to write a path, or a file of its bare name.
    pub(super) fn is_written_in_passing(&self, path: &Path, by_name: bool) -> bool {
        let writes = |promise: &Promise| {
            !pattern::is_all_pattern(promise.name())
                && (promise.covers(path) || (by_name && promise.name() == path::name(path)))
        };
        let holder = self.holder(path);
        let mut all = holder.iter().chain(self.live());
        all.any(|outputs| outputs.in_passing.iter().any(writes))
    }

    /// The stage that writes a path: the one whose output folder holds it, or that promises it.
    pub fn producer_of(&self, path: &Path) -> Option<Stage> {
        let output_folder = self.folders.output_folder_of(path);
        if let Some(holder) =
            output_folder.and_then(|folder| self.contracts.stage_at(path::parent(folder)))
        {
            return Some(holder);
        }
        let promise = self.promise_for(path)?;
        promise.is_firm.then_some(promise.stage)
    }

    /// Whether a stage's contract lets it have an output folder of this name, which git may have dropped.
    pub(super) fn declares_output_folder(&self, stage: &Stage, name: &str) -> bool {
        let outputs = self.of(stage);
        if self.contracts.of(stage).is_none()
            || outputs.named_folders.iter().any(|named| named == name)
        {
            return true;
        }
        let promises_nothing = outputs.promises.iter().all(|promise| !promise.is_firm);
        let goes_there = |promise: &Promise| promise.place().is_within(&outputs.folder);
        path::name(&outputs.folder) == name
            && (promises_nothing || outputs.promises.iter().any(goes_there))
    }
}
