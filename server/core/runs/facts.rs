//! What the contract and the disk say of one stage, gathered once for all runs.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::context::{Item, Load};
use crate::error::Result;
use crate::model::{Citation, MAPS, pattern};
use crate::reading::gate::gate;
use crate::workspace::{Layer, Promise, Stage, Workspace};
use crate::{path, refuse, words};

use super::needs::{ByRun, Need, needs};
use super::written::{is_blank, written_by};

/// One stage, with what it writes and needs in every run.
pub struct Facts<'a> {
    workspace: &'a Workspace,
    pub stage: &'a Stage,
    pub(super) outputs: ByRun,
    /// The files among its outputs that are of no run.
    strays: Vec<PathBuf>,
    /// What it has to write. A file that it only updates is not among them.
    promises: Vec<Promise>,
    pub(super) needs: Vec<Need>,
    pub is_gated: bool,
    /// What the maps and routers order read, in any run.
    ordered: OnceCell<Vec<PathBuf>>,
}

impl<'a> Facts<'a> {
    pub fn of(workspace: &'a Workspace, stage: &'a Stage) -> Self {
        let contract = workspace.contract_of(stage);
        let number = stage.numbered().map(|name| name.number);
        let (promises, outputs) = written_by(workspace, stage);
        let strays = outputs
            .iter()
            .filter(|file| workspace.is_stray(file))
            .cloned()
            .collect();
        Self {
            workspace,
            stage,
            strays,
            ordered: OnceCell::new(),
            outputs: ByRun::written(workspace, &promises, outputs),
            promises,
            needs: contract
                .map(|contract| needs(workspace, stage, contract))
                .unwrap_or_default(),
            is_gated: contract.is_some_and(|contract| gate(&contract.meaning, number).is_some()),
        }
    }

    /// Whether each run has outputs of its own here. If not, the stage works for all runs at once.
    pub fn is_per_run(&self) -> bool {
        self.outputs.is_per_run
    }

    /// The stages that it reads from, by their places in the workspace. One may come more than once.
    pub(super) fn producers(&self) -> impl Iterator<Item = usize> + Clone {
        self.needs.iter().filter_map(|need| need.producer)
    }

    /// A sentence on its outputs that belong to no run, unless it is plainly meant to work for all runs at once.
    pub(super) fn note_on_strays(&self) -> Option<String> {
        let reads_runs = self.needs.iter().any(|need| need.files.is_per_run);
        if self.strays.is_empty() || !(self.is_per_run() || reads_runs) {
            return None;
        }
        let names = words::list(self.strays.iter().map(|file| self.workspace.show(file)));
        let stage = self.stage.name();
        let effect = if self.is_per_run() {
            "does not count it for any run"
        } else {
            "counts it for every run"
        };
        Some(format!(
            "No run's name is in {names}, so `{stage}` {effect}. If it belongs to one run, add that run's name."
        ))
    }

    /// A sentence on each file beside what it writes or reads that is a mere copy, or whose run is in doubt.
    pub(super) fn notes_on_files_passed_over(&self) -> Vec<String> {
        let workspace = self.workspace;
        let needed = self.needs.iter().flat_map(|need| need.files.folders());
        let mut folders = BTreeSet::from([workspace.outputs.output_folder(self.stage)]);
        folders.extend(self.outputs.folders().chain(needed).map(Path::to_owned));
        let mut notes = Vec::new();
        for folder in folders {
            for name in workspace.files.listing(&folder).names() {
                let file = folder.join(name);
                let note =
                    |why| format!("`{}` is not used in any run: {why}.", workspace.show(&file));
                notes.extend(workspace.runs().doubt(&file).map(note));
            }
            notes.extend(workspace.files.duplicates_in(&folder).iter().map(|duplicate| {
                format!(
                    "`{}` is {}, so it is not used. Copy what you need from it, then delete it.",
                    workspace.show(&duplicate.path),
                    duplicate.description()
                )
            }));
        }
        notes
    }

    /// Empty until the stage has written something for the run.
    pub fn outputs(&self, run: Option<&str>) -> Vec<PathBuf> {
        if !self.outputs.serves(run) {
            return Vec::new();
        }
        self.outputs.of(run).into_iter().cloned().collect()
    }

    /// Without the files that all runs write, which would be recorded by whichever came last.
    pub fn own_outputs(&self, run: Option<&str>) -> Vec<PathBuf> {
        match run {
            Some(run) => self.outputs.own.get(run).cloned().unwrap_or_default(),
            None => self.outputs(None),
        }
    }

    /// Whether it has written a file, in any run.
    pub fn is_among_outputs(&self, file: &Path) -> bool {
        self.outputs.has(self.workspace, file)
    }

    /// The run that is meant and its own outputs, of which there is at least one. No run is meant where the stage
    /// works for all at once.
    pub fn written_in(&self, run: Option<&str>) -> Result<(Option<&'a str>, Vec<PathBuf>)> {
        let run = match run
            .map(|run| self.workspace.runs().named(run))
            .transpose()?
        {
            _ if !self.is_per_run() => None,
            Some(run) => Some(run),
            None => Some(self.only_run()?),
        };
        let outputs = self.own_outputs(run);
        if outputs.is_empty() {
            let for_run = run.map(|run| format!(" for {run}")).unwrap_or_default();
            refuse!(
                "`{}` has written nothing{for_run} yet; run it first",
                self.stage.name()
            );
        }
        Ok((run, outputs))
    }

    /// The one run in which it has written something.
    fn only_run(&self) -> Result<&'a str> {
        let with_outputs: Vec<&str> = self
            .workspace
            .runs()
            .names()
            .filter(|run| !self.outputs(Some(run)).is_empty())
            .collect();
        match with_outputs[..] {
            [run] => Ok(run),
            [] => refuse!(
                "`{}` has written nothing for any run yet; run it first",
                self.stage.name()
            ),
            _ => refuse!(
                "`{}` has outputs in several runs; name one with --run: {}",
                self.stage.name(),
                words::list(&with_outputs)
            ),
        }
    }

    /// What it has promised, and is not among some outputs.
    pub fn lacking(&self, outputs: &[PathBuf], run: Option<&str>) -> Vec<String> {
        let exists = |place: &PathBuf| {
            !pattern::is_pattern(path::name(place))
                && self.workspace.files.exists(place)
                && !is_blank(self.workspace, place)
        };
        let is_kept = |promise: &&Promise| {
            promise.is_optional
                || outputs.iter().any(|file| promise.covers(file))
                || promise.places.iter().any(exists)
        };
        let unkept = self.promises.iter().filter(|promise| !is_kept(promise));
        let mut names: Vec<String> = unkept
            .map(|promise| self.filled(&path::relative(&self.stage.folder, promise.place()), run))
            .collect();
        names.dedup();
        names
    }

    fn filled(&self, written: &str, run: Option<&str>) -> String {
        run.map_or_else(
            || written.to_owned(),
            |run| self.workspace.runs().fill(written, run),
        )
    }

    /// The contract and the inputs.
    pub fn files_read(&self, run: Option<&str>) -> Vec<(&Path, &[Citation])> {
        let holder = self
            .workspace
            .contract_of(self.stage)
            .map(|contract| &*contract.path);
        let contracts = holder.into_iter().chain([&*self.stage.contract]).dedup();
        let mut files = contracts.map(|file| (file, &[][..])).collect_vec();
        for need in &self.needs {
            files.extend(
                need.files
                    .of(run)
                    .into_iter()
                    .map(|file| (&**file, &need.citations[..])),
            );
        }
        files
    }

    /// [`Self::files_read`], with the inputs that lie outside the project.
    pub(super) fn files_declared(&self, run: Option<&str>) -> Vec<(PathBuf, &[Citation])> {
        let inside = self.files_read(run).into_iter();
        let mut files = Vec::from_iter(inside.map(|(file, scope)| (file.to_owned(), scope)));
        for need in &self.needs {
            if let Some(written) = need.written.as_ref().filter(|_| need.is_outside) {
                let place = path::join(self.workspace.root(), &self.filled(written, run));
                let found = self.workspace.files.files_outside(&place);
                files.extend(found.into_iter().map(|file| (file, &need.citations[..])));
            }
        }
        files
    }

    /// What `context` gives it. The maps and routers serve every stage, and what it writes itself is no input.
    pub fn load(&self, run: Option<&str>) -> Load {
        let workspace = self.workspace.with_run(run);
        let way_down = workspace.way_down(&self.stage.folder).into_iter();
        let maps = Vec::from_iter(way_down.flat_map(|folder| workspace.maps_in(folder)));
        let is_a_map = |file: &PathBuf| maps.contains(file) || MAPS.contains(&path::name(file));
        let is_aside = |item: &Item| match item.layer {
            Layer::Router => true,
            Layer::Map if is_a_map(&item.path) => true,
            Layer::Contract => false,
            _ => self.writes(&item.path),
        };
        let mut load = Load::of_stage_unconverted(&workspace, self.stage);
        load.items.retain(|item| !is_aside(item));
        load
    }

    fn writes(&self, file: &Path) -> bool {
        let outputs = &self.workspace.outputs;
        let names_it = |promise: &Promise| promise.is_firm && promise.place() == file;
        outputs.promises(self.stage).iter().any(names_it) || self.outputs.has(self.workspace, file)
    }

    /// The files whose times say if it is stale, where it has no record. What a later stage writes is always newer.
    pub(super) fn files_timed(&self, run: Option<&str>) -> Vec<PathBuf> {
        let ordered = self.ordered.get_or_init(|| {
            let workspace = self.workspace;
            let is_a_reference = |file: &PathBuf| {
                workspace.runs().of(file).is_none()
                    && workspace.outputs.producer_of(file).is_none()
                    && workspace.layer(file) != Layer::Working
            };
            let load = self.load(None);
            let given = load.items.iter().map(|item| item.path.clone());
            given
                .filter(|file| is_a_reference(file) && !load.has_for_some_run(file))
                .collect()
        });
        let declared = self.files_declared(run).into_iter().map(|(file, _)| file);
        declared.chain(ordered.iter().cloned()).collect()
    }

    /// The contract, the inputs of every run, and what the maps order read.
    pub fn files_of_any_run(&self) -> Vec<PathBuf> {
        let given = self.load(None).items.into_iter().map(|item| item.path);
        let declared = self
            .files_read(None)
            .into_iter()
            .map(|(file, _)| file.to_owned());
        given.chain(declared).collect()
    }

    /// The required inputs that a run lacks.
    pub(super) fn absent(&self, run: Option<&str>) -> impl Iterator<Item = &Need> {
        let is_there = move |need: &Need| need.files.serves(run);
        let has_stand_in = move |need: &Need| {
            let mut others = self.needs.iter();
            need.choice.is_some()
                && others.any(|other| other.choice == need.choice && is_there(other))
        };
        let needs = self.needs.iter();
        needs.filter(move |need| need.is_required && !is_there(need) && !has_stand_in(need))
    }

    /// Each as a message names it.
    pub fn absent_inputs(&self, run: Option<&str>) -> impl Iterator<Item = String> {
        self.absent(run)
            .filter_map(move |need| match &need.written {
                Some(written) => Some(format!("`{}`", self.filled(written, run))),
                None => {
                    let producer = &self.workspace.stages()[need.producer?];
                    Some(format!("the output of `{}`", producer.name()))
                }
            })
    }
}
