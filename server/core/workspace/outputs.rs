//! What the contracts promise, read once, and who writes a path.

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::contracts::Contracts;
use super::files::Files;
use super::folders::Folders;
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
    by_stage: RefCell<FxHashMap<OsString, Rc<StageOutputs>>>,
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
            by_stage: RefCell::default(),
            live: OnceCell::new(),
            places: OnceCell::new(),
        }
    }

    fn of(&self, stage: &Stage) -> Rc<StageOutputs> {
        if let Some(known) = self.by_stage.borrow().get(stage.folder.as_os_str()) {
            return known.clone();
        }
        let reader = PromiseReader {
            files: &self.files,
            folders: &self.folders,
            stage,
        };
        let outputs = Rc::new(reader.read(self.contracts.of(stage).as_deref()));
        self.by_stage
            .borrow_mut()
            .insert(stage.folder.clone().into(), outputs.clone());
        outputs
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

    /// The first promise that passes a test, of the stage that holds `path` or else of any live stage.
    fn find_promise(&self, path: &Path, test: impl Fn(&Promise) -> bool) -> Option<Promise> {
        let find = |outputs: &Rc<StageOutputs>| {
            outputs
                .promises
                .iter()
                .find(|promise| test(promise))
                .cloned()
        };
        let own = self.holder(path).as_ref().and_then(find);
        own.or_else(|| self.live_around(path).find_map(find))
    }

    pub fn promises(&self, stage: &Stage) -> Rc<[Promise]> {
        self.of(stage).promises.clone()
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
        let candidates: Vec<Rc<StageOutputs>> = self
            .holder(path)
            .into_iter()
            .chain(self.live_around(path).cloned())
            .collect();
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
        self.find_promise(folder, |promise| promise.places.iter().any(is_below))
            .is_some()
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
            let earlier = self
                .files
                .layout
                .siblings(reader.group())
                .iter()
                .rev()
                .filter(|other| other.precedes(reader));
            nearest.extend(
                with_own
                    .then_some(reader)
                    .into_iter()
                    .chain(earlier)
                    .map(|stage| self.of(stage)),
            );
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
        let StageOutputs {
            folder,
            promises,
            named_folders,
            ..
        } = &*self.of(stage);
        if self.contracts.of(stage).is_none() || named_folders.iter().any(|named| named == name) {
            return true;
        }
        let promises_nothing = promises.iter().all(|promise| !promise.is_firm);
        path::name(folder) == name
            && (promises_nothing
                || promises
                    .iter()
                    .any(|promise| promise.place().is_within(folder)))
    }
}
