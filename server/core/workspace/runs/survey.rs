//! Finding a workspace's runs, the surest evidence first: what fills a blank, then names that are shaped like those.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::blanks::{Pipeline, is_to_be_filled, name_of_blank, pipelines};
use super::entries::{self, KEY_COLUMNS};
use super::names::{Kind, OF_PIPELINES, RunId};
use super::namesakes::Folder;
use super::slots::{Filler, Slot, place_of};
use super::started::{mark_of_start, started_at};
use super::{Owner, Runs};
use crate::model::pattern;
use crate::path::{self, Within};
use crate::workspace::{Link, State, Workspace};

/// The words that one workspace may use by turns for the same people.
const CLIENT: [&str; 5] = ["client", "customer", "company", "account", "prospect"];

/// A folder whose files are told apart by their names, and the pipelines that use it.
#[derive(Default)]
struct Shelf {
    pipelines: BTreeSet<PathBuf>,
    /// Whether a new name there is a new run, as it is among the inputs.
    starts_runs: bool,
}

struct Survey<'a> {
    workspace: &'a Workspace,
    runs: Runs,
    /// `output/index.md` fits `output/[slug].md`, and is no run if a contract promises it.
    promised: BTreeSet<PathBuf>,
    /// The folders that are read for any run: `notes/`, in the row "`[client]/brief.md`, `notes/`".
    beside_blanks: BTreeSet<PathBuf>,
}

pub(super) fn survey(workspace: &Workspace) -> Runs {
    let promises = workspace.stages().iter();
    let promises = promises.flat_map(|stage| workspace.outputs.promises(stage).to_vec());
    let mut survey = Survey {
        workspace,
        runs: Runs::default(),
        promised: promises
            .flat_map(|promise| promise.places)
            .filter(|place| !pattern::is_pattern(path::name(place)))
            .collect(),
        beside_blanks: BTreeSet::new(),
    };
    let followed: Vec<Link> = workspace
        .links()
        .filter(|link| link.reading.is_followed())
        .collect();
    let named = followed.iter().filter(|link| link.to.exists());
    survey.runs.named_outright = named
        .map(|link| link.to.path.clone())
        .chain(survey.promised.iter().cloned())
        .collect();
    let with_blanks = followed
        .iter()
        .filter(|link| link.to.unreached().any(pattern::has_blank));
    let beside = with_blanks.flat_map(|link| link.source.links_in(link.reference.entry));
    survey.beside_blanks = beside.map(|link| link.to.reached.clone()).collect();
    let pipelines = pipelines(workspace);
    survey.add_pipelines(&pipelines);
    survey.add_other_blanks(&pipelines, &followed);
    survey.add_blanks_of_scopes(&followed);
    survey.set_closed_aside();
    survey.runs.sort_by_kind();
    survey.runs
}

impl Survey<'_> {
    fn add_pipelines(&mut self, pipelines: &[Pipeline]) {
        let (workspace, runs) = (self.workspace, &mut self.runs);
        for pipeline in pipelines {
            for blank in &pipeline.blanks {
                runs.with_runs.insert(pipeline.folder.to_owned());
                runs.blanks.insert(blank.clone());
                runs.kinds.insert(blank.clone(), OF_PIPELINES);
            }
        }
        let mut slots = Vec::new();
        for pipeline in pipelines.iter().filter(|one| !one.blanks.is_empty()) {
            for one in &pipeline.uses {
                let slot = Slot::of(workspace, &one.path, |blank| runs.blanks.contains(blank));
                let slot = slot.map(|slot| (slot, Some(pipeline.folder)));
                slots.extend(slot.filter(|slot| !slots.contains(slot)));
            }
        }
        let mut shelves = self.shelves();
        self.add_started();
        let unsure = self.fill(&mut slots, OF_PIPELINES, &mut shelves);
        self.add_closed();
        self.sort_shelves(&shelves, unsure, OF_PIPELINES);
    }

    fn add_started(&mut self) {
        for stage in self.workspace.stages() {
            if !self.runs.has_runs(stage) {
                continue;
            }
            for name in started_at(self.workspace, stage) {
                let mark = mark_of_start(stage, &name);
                let found = [(&*name, stage.folder.clone())];
                self.runs.names.add(found, OF_PIPELINES);
                self.give(mark.clone(), &name);
                self.join(&mark, stage.group());
            }
        }
    }

    /// Without their names, a file that may be a closed run's would go to another.
    fn add_closed(&mut self) {
        let (are_possible, names) = (self.runs.are_possible(), &mut self.runs.names);
        for closed in self.workspace.closed_runs() {
            if are_possible && names.find_exactly(&closed.name).is_none() {
                names.start(&closed.name, OF_PIPELINES);
            }
        }
    }

    /// A closed run is open again once it has a new file. What it had to leave behind for others does not count.
    fn set_closed_aside(&mut self) {
        let (workspace, runs) = (self.workspace, &mut self.runs);
        if workspace.closed_runs().is_empty() {
            return;
        }
        let is_left_behind = |path: &PathBuf| {
            let named = runs.named_outright.range(path.clone()..).next();
            named.is_some_and(|named| named.is_within(path)) || !workspace.layout.owns(path)
        };
        let paths = runs.owners.keys().filter(|path| !is_left_behind(path));
        let with_files = BTreeSet::from_iter(paths.filter_map(|path| runs.run_at(path)));
        for closed in workspace.closed_runs() {
            let run = runs.names.find_exactly(&closed.name);
            if let Some(run) = run.filter(|run| !with_files.contains(run)) {
                runs.names.runs[run].is_closed = true;
                runs.names.runs[run].pipelines.clear();
            }
        }
    }

    /// The input and output folders that the stages read or write whole.
    fn shelves(&self) -> BTreeMap<PathBuf, Shelf> {
        let (workspace, mut shelves) = (self.workspace, BTreeMap::<PathBuf, Shelf>::new());
        for (stage, contract) in workspace.stage_sources() {
            let read = contract
                .inputs()
                .filter(|input| input.to.state != State::File);
            let read = read.map(|input| input.to.reached.clone());
            for folder in read.chain([workspace.outputs.output_folder(stage)]) {
                let is_input = workspace.folders.is_in_input_folder(&folder);
                if is_input || workspace.folders.is_product(&folder) {
                    let shelf = shelves.entry(folder).or_default();
                    shelf.pipelines.insert(stage.group().to_owned());
                    shelf.starts_runs = is_input;
                }
            }
        }
        shelves
    }

    /// Gives each certain filler its run, and returns the others, whose folders become shelves.
    /// A slot comes with its pipeline's folder, if it has one.
    fn fill(
        &mut self,
        slots: &mut [(Slot, Option<&Path>)],
        kind: Kind,
        shelves: &mut BTreeMap<PathBuf, Shelf>,
    ) -> Vec<Filler> {
        // The most specific has the first word: `a-notes.md` is run `a` of `[x]-notes.md`, whatever `[x].md` says.
        slots.sort_by_cached_key(|(slot, _)| Reverse(slot.fixed_length()));
        let (mut certain, mut unsure) = (Vec::new(), Vec::new());
        let (mut seen, mut used) = (FxHashSet::default(), Vec::new());
        for (slot, pipeline) in slots.iter() {
            let slotted = self.runs.slotted.entry(path::parent(&slot.path).to_owned());
            slotted.or_insert(kind);
            for filler in slot.fillers(self.workspace) {
                if self.promised.contains(&filler.path)
                    || self.runs.run_at(&filler.path).is_some()
                    || (self.beside_blanks.contains(&filler.path)
                        && slot.lacks_its_file(self.workspace, &filler.path))
                {
                    continue;
                }
                used.extend(pipeline.map(|pipeline| (filler.path.clone(), pipeline)));
                if !seen.insert(filler.path.clone()) {
                    continue;
                }
                if filler.is_certain {
                    certain.push(filler);
                    continue;
                }
                let folder = path::parent(&filler.path);
                let shelf = shelves.entry(folder.to_owned()).or_default();
                shelf.pipelines.extend(pipeline.map(Path::to_owned));
                shelf.starts_runs = true;
                let open = self.runs.open_slots.entry(folder.to_owned()).or_default();
                open.insert(slot.clone());
                unsure.push(filler);
            }
        }
        let found = certain
            .iter()
            .map(|filler| (&*filler.value, filler.place()));
        self.runs.names.add(found, kind);
        for filler in certain {
            self.give(filler.path, &filler.value);
        }
        for (path, pipeline) in used {
            self.join(&path, pipeline);
        }
        unsure
    }

    /// Makes a file or folder that of the run with exactly this name.
    fn give(&mut self, path: PathBuf, name: &str) {
        if let Some(run) = self.runs.names.find_exactly(name) {
            self.runs.owners.insert(path, Owner::Run(run));
        }
    }

    /// Notes that the run of a file goes through a pipeline.
    fn join(&mut self, path: &Path, pipeline: &Path) {
        if let Some(run) = self.runs.run_at(path) {
            let pipelines = &mut self.runs.names.runs[run].pipelines;
            pipelines.insert(pipeline.to_owned());
        }
    }

    /// Finds the new runs on all the shelves first, so that each of their files is then known by its name.
    fn sort_shelves(
        &mut self,
        shelves: &BTreeMap<PathBuf, Shelf>,
        mut unsure: Vec<Filler>,
        kind: Kind,
    ) {
        if self.runs.names.runs.is_empty() && unsure.is_empty() {
            return;
        }
        let starting = || shelves.iter().filter(|(_, shelf)| shelf.starts_runs);
        starting().for_each(|(folder, _)| self.add_newcomers(folder, kind));
        // With nothing else to go by, the longest value keeps `van-ames` and `van-dyke` apart.
        unsure.sort_by_key(|filler| filler.value.len());
        let count = self.runs.names.runs.len();
        for Filler { path, value, .. } in &unsure {
            if self.runs.names.mentioned_in(value).next().is_none() {
                self.runs
                    .names
                    .add([(&**value, place_of(path, value))], kind);
            }
        }
        if self.runs.names.runs.len() > count {
            starting().for_each(|(folder, _)| self.add_newcomers(folder, kind));
        }
        for (folder, shelf) in shelves {
            if self.runs.run_at(folder).is_some() {
                continue;
            }
            let mut owners = Vec::new();
            let is_real = |inner: &Path| self.is_no_link(inner);
            Folder::read(self.workspace, &self.runs, folder).judge(None, &is_real, &mut owners);
            for (path, owner) in owners {
                self.runs.owners.insert(path.clone(), owner);
                for pipeline in &shelf.pipelines {
                    self.join(&path, pipeline);
                }
            }
        }
    }

    /// A linked folder could loop.
    fn is_no_link(&self, folder: &Path) -> bool {
        let listing = self.workspace.files.listing(path::parent(folder));
        listing
            .get(path::name(folder))
            .is_some_and(|entry| entry.link.is_none())
    }

    fn add_newcomers(&mut self, folder: &Path, kind: Kind) {
        if self.runs.run_at(folder).is_some() {
            return;
        }
        let mut newcomers = Folder::read(self.workspace, &self.runs, folder).newcomers();
        newcomers.retain(|newcomer| !self.runs.is_word_for(kind, &newcomer.value));
        let names = &mut self.runs.names;
        let count = names.runs.len();
        for newcomer in &newcomers {
            // What it resembles has this place too, or it would be no newcomer.
            let place = place_of(&newcomer.path, &newcomer.value);
            let rival = newcomer.resembles.map(|run| names.runs[run].name.clone());
            let rival = rival.as_deref().map(|name| (name, place.clone()));
            names.add(rival.into_iter().chain([(&*newcomer.value, place)]), kind);
            if let Some(run) = names
                .find_exactly(&newcomer.value)
                .filter(|run| *run >= count)
            {
                names.runs[run].resembles = newcomer.resembles;
            }
        }
        let read = Folder::read(self.workspace, &self.runs, folder);
        let inner: Vec<PathBuf> = read.inner_folders().map(Path::to_owned).collect();
        for inner in inner {
            if self.is_no_link(&inner) {
                self.add_newcomers(&inner, kind);
            }
        }
    }

    /// The blanks of rooms and tasks, and those of stages that are not their pipeline's.
    fn add_other_blanks(&mut self, pipelines: &[Pipeline], followed: &[Link]) {
        let workspace = self.workspace;
        let routed = followed
            .iter()
            .filter(|link| link.source.kind.routes() && is_to_be_filled(workspace, **link));
        let uses = pipelines.iter().flat_map(|pipeline| &pipeline.uses);
        let of_stages = uses.filter(|one| {
            let is_the_runs = |blank: &String| self.runs.blanks.contains(blank);
            !(self.runs.has_runs(one.stage) && one.blanks.iter().any(is_the_runs))
        });
        let paths = routed
            .map(|link| &link.to.path)
            .chain(of_stages.map(|one| &one.path));
        let mut by_blank: BTreeMap<String, BTreeSet<Slot>> = BTreeMap::new();
        for path in paths {
            let slot = Slot::of(workspace, path, |blank| self.runs.blanks.contains(blank))
                .or_else(|| Slot::of(workspace, path, |blank| !stands_for_a_date(blank)));
            if let Some(slot) = slot
                && let Some(blank) = name_of_blank(&slot.blank)
            {
                by_blank.entry(blank).or_default().insert(slot);
            }
        }
        for (blank, slots) in by_blank {
            let fillers = slots.iter().flat_map(|slot| slot.fillers(workspace));
            let fillers: Vec<Filler> = fillers.collect();
            let values = || fillers.iter().map(|filler| &*filler.value);
            let known = self.kind_of_synonym(&blank);
            let known = known.or_else(|| self.kind_of_any(values()));
            // `calls/[file].md` stands for `ames-call.md`, which is `ames`'s and no run of its own.
            let runs = &self.runs;
            let is_a_person = |run: RunId| runs.is_of_people(runs.kind(run));
            let is_a_runs = |Filler { path, value, .. }: &Filler| {
                runs.run_at(path).is_some() || runs.names.mentioned_in(value).any(is_a_person)
            };
            if known.is_none() && fillers.iter().any(is_a_runs) {
                continue;
            }
            let kind = known.unwrap_or_else(|| self.new_kind());
            self.runs.kinds.insert(blank, kind);
            let mut slots: Vec<_> = slots.into_iter().map(|slot| (slot, None)).collect();
            let mut shelves = BTreeMap::new();
            let unsure = self.fill(&mut slots, kind, &mut shelves);
            self.sort_shelves(&shelves, unsure, kind);
        }
    }

    /// Where only a scope has the blank, the entries of its file are the runs.
    fn add_blanks_of_scopes(&mut self, followed: &[Link]) {
        for link in followed.iter().filter(|link| link.to.state == State::File) {
            let cited = link.reference.citations.iter();
            let blanks = cited.flat_map(|citation| pattern::blanks(&citation.name));
            for blank in blanks.filter_map(name_of_blank) {
                if self.runs.kinds.contains_key(&blank) || stands_for_a_date(&blank) {
                    continue;
                }
                let Some(document) = self.workspace.files.document(&link.to.path) else {
                    continue;
                };
                let labels = entries::labels_of_series(&document, &blank);
                let kind = self.kind_of_any(labels.iter().copied()).unwrap_or_else(|| {
                    let kind = self.new_kind();
                    let found = labels.iter().map(|label| (*label, link.to.path.clone()));
                    self.runs.names.add(found, kind);
                    kind
                });
                self.runs.kinds.insert(blank, kind);
            }
        }
    }

    /// `[client]`, `[client-name]` and `[customer]` are one blank, even while no value shows it.
    fn kind_of_synonym(&self, blank: &str) -> Option<Kind> {
        fn sense(blank: &str) -> Vec<&str> {
            let words = blank.split(' ').filter(|word| !KEY_COLUMNS.contains(word));
            let plain = |word| {
                if CLIENT.contains(&word) {
                    CLIENT[0]
                } else {
                    word
                }
            };
            words.map(plain).collect()
        }
        let (kinds, wanted) = (&self.runs.kinds, sense(blank));
        let is_alike = |other: &&String| !wanted.is_empty() && sense(other) == wanted;
        let known = kinds
            .get(blank)
            .or_else(|| kinds.get(kinds.keys().find(is_alike)?));
        known.copied()
    }

    /// Two blanks that share a value are two words for one thing, as `[client]` and `[name]` may be.
    fn kind_of_any<'v>(&self, values: impl Iterator<Item = &'v str>) -> Option<Kind> {
        let runs = values.filter_map(|value| self.runs.names.find(value));
        runs.map(|run| self.runs.kind(run)).min()
    }

    fn new_kind(&self) -> Kind {
        self.runs.kinds.values().max().unwrap_or(&OF_PIPELINES) + 1
    }
}

fn stands_for_a_date(blank: &str) -> bool {
    blank
        .split(' ')
        .any(|word| ["date", "yyyy"].contains(&word))
}
