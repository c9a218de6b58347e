//! Which runs a workspace has, and which run a file belongs to. A run is the value of a blank, such as `[client]`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use super::run_blank::{Use, blanks_of_runs, name_of_blank, uses};
use super::{Layer, Promise, Stage, State, Workspace};
use crate::error::Result;
use crate::index::modified;
use crate::model::pattern;
use crate::path::{self, Within};
use crate::{refuse, words};

/// What parts the words of a file's name.
const JOINTS: [char; 4] = ['-', '_', ' ', '.'];

/// The runs of one workspace.
#[derive(Default)]
pub struct Runs {
    /// Each run's name, with the folders of the pipelines that it goes through.
    pipelines: BTreeMap<String, BTreeSet<PathBuf>>,
    /// Each run's name, by the form that all its spellings have.
    by_spelling: FxHashMap<String, String>,
    /// The blanks that stand for a run, by their words, and the pipelines that have one.
    blanks: BTreeSet<String>,
    with_runs: BTreeSet<PathBuf>,
    /// The run of each file, or of a folder and all that it holds.
    by_path: FxHashMap<PathBuf, String>,
}

/// People write `Lind Hotel`, and an agent `lind-hotel`.
fn spelling(name: &str) -> String {
    path::folded(name).replace(JOINTS, "-")
}

fn has_several_blanks(path: &Path) -> bool {
    let mut names = path.iter().filter_map(|name| name.to_str());
    names.any(|name| pattern::blanks(name).count() > 1)
}

impl Runs {
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.pipelines.keys().map(String::as_str)
    }

    pub fn of(&self, file: &Path) -> Option<&str> {
        if self.by_path.is_empty() {
            return None;
        }
        path::ancestors(file)
            .find_map(|path| self.by_path.get(path))
            .map(String::as_str)
    }

    /// A run of one pipeline is nothing to another that has runs of its own.
    pub fn goes_through(&self, run: &str, stage: &Stage) -> bool {
        !self.with_runs.contains(stage.group())
            || self
                .pipelines
                .get(run)
                .is_some_and(|groups| groups.contains(stage.group()))
    }

    /// When each run's newest file was written.
    pub fn last_worked_on(&self, workspace: &Workspace) -> BTreeMap<&str, SystemTime> {
        let mut times = BTreeMap::new();
        for (path, run) in &self.by_path {
            let inside = workspace.files.files_in(path);
            if let Some(time) = inside
                .iter()
                .chain(inside.is_empty().then_some(path))
                .filter_map(|file| modified(file))
                .max()
            {
                let known = times.entry(run.as_str()).or_insert(time);
                *known = time.max(*known);
            }
        }
        times
    }

    fn is_blank(&self, blank: &str) -> bool {
        name_of_blank(blank).is_some_and(|name| self.blanks.contains(&name))
    }

    /// Whether a path or a scope has a blank for the run.
    pub fn has_blank(&self, text: &str) -> bool {
        text.split(['/', '\\'])
            .flat_map(pattern::blanks)
            .any(|blank| self.is_blank(blank))
    }

    pub fn fill(&self, text: &str, run: &str) -> String {
        let fill = |name| {
            pattern::fill(name, |blank| {
                (blank != "YYYY" && self.is_blank(blank)).then(|| run.to_owned())
            })
        };
        text.split('/').map(fill).collect::<Vec<_>>().join("/")
    }

    /// The run that was typed, in any spelling.
    pub fn named(&self, typed: &str) -> Result<&str> {
        match self.by_spelling.get(&spelling(typed)) {
            Some(name) => Ok(name),
            None if self.pipelines.is_empty() => refuse!(
                "there is no run `{typed}`, nor any other; a run starts with a file that fills a blank in the contracts' paths, such as `[client]`"
            ),
            None => refuse!(
                "there is no run `{typed}`; the runs are {}",
                words::list(self.names())
            ),
        }
    }

    pub(super) fn read(workspace: &Workspace) -> Self {
        let mut runs = Self::default();
        let uses = uses(workspace);
        for stages in workspace.layout.groups() {
            let own: Vec<&Use> = uses
                .iter()
                .filter(|one| one.stage.group() == stages[0].group())
                .collect();
            let blanks = blanks_of_runs(workspace, &own);
            runs.with_runs
                .extend((!blanks.is_empty()).then(|| stages[0].group().to_owned()));
            runs.blanks.extend(blanks);
        }
        // The most specific pattern has the first word: `a-notes.md` is run `a` of `[x]-notes.md`, whatever `[x].md` says.
        let mut slots: Vec<&Use> = uses
            .iter()
            .filter(|one| runs.with_runs.contains(one.stage.group()))
            .collect();
        slots.sort_by_cached_key(|one| {
            std::cmp::Reverse(pattern::fill(path::name(&one.path), |_| Some(String::new())).len())
        });
        let named_outright = named_outright(workspace);
        let mut certain = FxHashSet::default();
        if slots.iter().any(|slot| has_several_blanks(&slot.path)) {
            for slot in slots.iter().filter(|slot| !has_several_blanks(&slot.path)) {
                certain.extend(
                    runs.fillers(workspace, &slot.path, &FxHashSet::default())
                        .into_iter()
                        .map(|(_, name)| name),
                );
            }
        }
        for slot in slots {
            for (path, name) in runs
                .fillers(workspace, &slot.path, &certain)
                .into_iter()
                .filter(|(path, _)| !named_outright.contains(path))
            {
                runs.add(path, name, slot.stage);
            }
        }
        runs.add_namesakes(workspace);
        runs
    }

    fn add(&mut self, path: PathBuf, name: String, stage: &Stage) {
        let name = self.by_path.entry(path).or_insert_with(|| {
            self.by_spelling
                .entry(spelling(&name))
                .or_insert(name)
                .clone()
        });
        let groups = self.pipelines.entry(name.clone()).or_default();
        if !groups.contains(stage.group()) {
            groups.insert(stage.group().to_owned());
        }
    }

    /// The files or folders that fill the run's blank in a path, each with the value.
    fn fillers(
        &self,
        workspace: &Workspace,
        pattern: &Path,
        certain: &FxHashSet<String>,
    ) -> Vec<(PathBuf, String)> {
        let slots = pattern
            .ancestors()
            .filter(|slot| slot.is_within(&workspace.project) && self.has_blank(path::name(slot)));
        let Some(slot) = slots.last() else {
            return Vec::new();
        };
        let (written, depth) = (path::name(slot), slot.iter().count());
        let is_a_folder = slot != pattern || path::extension(written).is_none();
        let mut found: Vec<(PathBuf, String)> = Vec::new();
        for file in workspace.files.files_fitting(slot) {
            let filler: PathBuf = file.iter().take(depth).collect();
            if is_a_folder == (filler == file)
                || found.last().is_some_and(|(last, _)| *last == filler)
            {
                continue;
            }
            let name = path::name(&filler);
            let values = pattern::fillings(written, name).unwrap_or_default();
            // All of `[date]-[client]/` tells its run from the next.
            let value = match values.iter().find(|(blank, _)| self.is_blank(blank)) {
                Some(_) if is_a_folder && values.len() > 1 => name,
                Some((blank, value)) if *blank != "YYYY" => self
                    .longest_fitting(written, name, certain)
                    .unwrap_or(value),
                _ => continue,
            };
            if !value.starts_with('_')
                && !pattern::is_pattern(value)
                && !path::is_readme(name)
                && name != crate::model::CONTEXT
            {
                found.push((filler.clone(), path::composed(value)));
            }
        }
        found
    }

    /// `a-co-call.md` fits `[client]-*.md` in two ways. It is `a-co`'s, if some other path leaves no doubt of that run.
    fn longest_fitting<'a>(
        &self,
        written: &str,
        name: &'a str,
        certain: &FxHashSet<String>,
    ) -> Option<&'a str> {
        if certain.is_empty() {
            return None;
        }
        let joints = || name.match_indices(JOINTS).map(|(at, _)| at);
        let mut fitting = Vec::new();
        for start in joints().map(|at| at + 1).chain([0]) {
            for end in joints().chain([name.len()]).filter(|end| *end > start) {
                let run = &name[start..end];
                if certain.contains(&path::composed(run))
                    && pattern::matches(&self.fill(written, run), name)
                {
                    fitting.push(run);
                }
            }
        }
        fitting.into_iter().max_by_key(|run| run.len())
    }

    /// In a folder that is read or written whole, a file with a run's name in its own is that run's. Among the inputs,
    /// one that is named like those starts a new run.
    fn add_namesakes(&mut self, workspace: &Workspace) {
        for (stage, contract) in workspace
            .stage_sources()
            .filter(|_| !self.pipelines.is_empty())
            .collect::<Vec<_>>()
        {
            let is_material = |input: &super::Link| {
                input.to.state != State::File && workspace.layer(&input.to.path) == Layer::Working
            };
            let read = contract
                .inputs()
                .filter(is_material)
                .map(|input| input.to.reached.clone());
            for folder in read
                .chain([workspace.outputs.output_folder(stage)])
                .collect::<BTreeSet<_>>()
            {
                let listing = workspace.files.listing(&folder);
                let is_input = workspace.folders.is_in_input_folder(&folder);
                if !is_input && !workspace.folders.is_product(&folder) {
                    continue;
                }
                let unclaimed: Vec<&str> = listing
                    .names()
                    .filter(|name| {
                        !name.starts_with(['.', '_'])
                            && !path::is_readme(name)
                            && self.of(&folder.join(name)).is_none()
                    })
                    .collect();
                let mut shapes = BTreeSet::new();
                for name in &unclaimed {
                    if let Some(run) = self.run_in(name) {
                        shapes.extend(is_input.then(|| name.replacen(run, "[run]", 1)));
                        self.add(folder.join(name), run.to_owned(), stage);
                    }
                }
                for name in unclaimed {
                    let fits = |shape: &&String| path::extension(shape) == path::extension(name);
                    if let Some(run) = shapes
                        .iter()
                        .filter(fits)
                        .find_map(|shape| pattern::slug(shape, name))
                    {
                        self.add(folder.join(name), run.to_owned(), stage);
                    }
                }
            }
        }
    }

    /// The longest run's name that a name opens or ends with, as whole words.
    fn run_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        let stem = path::extension(name)
            .map_or(name, |extension| &name[..name.len() - extension.len() - 1]);
        let parts = stem
            .match_indices(JOINTS)
            .flat_map(|(at, _)| [&stem[..at], &stem[at + 1..]]);
        parts
            .chain([stem])
            .filter(|part| self.by_spelling.contains_key(&spelling(part)))
            .max_by_key(|part| part.len())
    }
}

/// `output/index.md` fits `output/[slug].md`, and is no run if a contract names it.
fn named_outright(workspace: &Workspace) -> BTreeSet<PathBuf> {
    let promises = workspace
        .stages()
        .iter()
        .flat_map(|stage| workspace.outputs.promises(stage).to_vec());
    promises
        .flat_map(|promise| promise.places)
        .filter(|place| !pattern::is_pattern(path::name(place)))
        .collect()
}

impl Workspace {
    pub fn runs(&self) -> &Runs {
        self.runs.get_or_init(|| Runs::read(self))
    }

    /// Whether a working file is of no run although there are runs, and no contract promises it by name.
    pub fn is_stray(&self, file: &Path) -> bool {
        let is_named =
            |promise: Promise| !promise.is_folder && !pattern::is_pattern(promise.name());
        self.runs().names().len() > 0
            && self.runs().of(file).is_none()
            && self.layer(file) == Layer::Working
            && !path::is_readme(path::name(file))
            && !self.outputs.promise_for(file).is_some_and(is_named)
    }

    /// From now on, what a unit loads is what it loads in this run.
    pub fn choose_run(&mut self, typed: &str) -> Result<()> {
        self.run = Some(self.runs().named(typed)?.to_owned());
        Ok(())
    }

    /// A path with the chosen run in its blank.
    pub fn in_its_run(&self, written: &str) -> String {
        self.run
            .as_ref()
            .map_or_else(|| written.to_owned(), |run| self.runs().fill(written, run))
    }

    /// The same workspace with one run chosen, or none. The two share all that either has read.
    pub fn in_run(&self, run: Option<&str>) -> Result<Self> {
        let mut workspace = self.clone();
        workspace.run = None;
        if let Some(run) = run {
            workspace.choose_run(run)?;
        }
        Ok(workspace)
    }
}
