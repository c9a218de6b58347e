//! Which runs a workspace has, and which run a file is of. A run is the value of a blank, such as `[client]`.
//!
//! This is the one place that decides it. A file is of one run, of none and so shared, or in doubt, and what is in
//! doubt goes to no run.

mod alone;
mod asking;
mod blanks;
mod closed;
mod entries;
mod names;
mod namesakes;
mod others;
mod share;
mod slots;
mod started;
mod survey;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use rustc_hash::FxHashMap;

pub use closed::{ClosedRun, ClosedRuns};
pub use names::{Kind, OF_PIPELINES};
pub(super) use others::Hidden;
pub use others::RunFile;
pub use share::{Share, Whose};
pub use slots::is_a_form;
pub use started::mark_of_start;

use super::{Layer, Promise, Stage, Workspace};
use crate::error::Result;
use crate::model::{Words, pattern};
use crate::text::Span;
use crate::{path, refuse, words};
use blanks::name_of_blank;
use itertools::Itertools;
use names::{Names, RunId, key};

/// A blank with one of these words stands for someone whose name turns up in no other file's by chance.
const PEOPLE: [&str; 20] = [
    "client",
    "customer",
    "company",
    "account",
    "prospect",
    "lead",
    "patient",
    "student",
    "person",
    "candidate",
    "guest",
    "party",
    "tenant",
    "partner",
    "vendor",
    "brand",
    "kunde",
    "mandant",
    "cliente",
    "klant",
];

/// Whose a file is, or a folder and all that it holds. What has no owner is shared.
#[derive(Clone)]
enum Owner {
    Run(RunId),
    /// It has a run's name, and lies among files that are no run's.
    Namesake(RunId),
    /// With the reason.
    InDoubt(Kind, String),
}

/// The text of each run in one file.
type Entries = FxHashMap<RunId, Vec<Span>>;

/// The runs of one workspace.
#[derive(Default)]
pub struct Runs {
    names: Names,
    /// The runs of each kind, and those that go through a pipeline, in the order of their names.
    by_kind: BTreeMap<Kind, Vec<RunId>>,
    in_pipelines: Vec<RunId>,
    /// The kind of each blank, by its words.
    kinds: BTreeMap<String, Kind>,
    /// The blanks that stand for a pipeline's run, and the pipelines that have one.
    blanks: BTreeSet<String>,
    with_runs: BTreeSet<PathBuf>,
    owners: FxHashMap<PathBuf, Owner>,
    /// The folders in which a name has a blank, and those in which it can be filled in several ways.
    slotted: FxHashMap<PathBuf, Kind>,
    open_slots: FxHashMap<PathBuf, BTreeSet<slots::Slot>>,
    /// What a map, a router or a contract names in full is no run's for its name alone.
    named_outright: BTreeSet<PathBuf>,
    /// By a path, and whether it was found by its name alone.
    sorted: RefCell<FxHashMap<(PathBuf, bool), Rc<share::ByOwner>>>,
    /// By a file and a scope.
    entries: RefCell<FxHashMap<(PathBuf, String), Rc<Entries>>>,
}

impl Runs {
    /// Those that go through a pipeline.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.in_pipelines.iter().map(|run| self.name(*run))
    }

    pub fn names_of_kind(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.of_kind(kind).iter().map(|run| self.name(*run))
    }

    /// Whether any pipeline has a blank for its runs, be there none yet.
    pub fn are_possible(&self) -> bool {
        !self.with_runs.is_empty()
    }

    /// Whether the pipeline of a stage has one.
    pub fn has_runs(&self, stage: &Stage) -> bool {
        self.with_runs.contains(stage.group())
    }

    /// The runs whose names are among the words of a file's name.
    pub fn named_in(&self, name: &str) -> Vec<&str> {
        let runs = self.names.mentioned_in(name);
        runs.map(|run| self.name(run)).collect()
    }

    /// Whether a text opens with all the words of a name.
    pub fn starts_with_name(text: &str, name: &str) -> bool {
        (key(text) + "-").starts_with(&(key(name) + "-"))
    }

    /// Whether a name is the word in the pipelines' blank, as `client` is.
    pub fn is_word_for_a_run(&self, name: &str) -> bool {
        self.is_word_for(OF_PIPELINES, name)
    }

    /// Whether two texts are known as spellings of one run.
    pub fn are_one(&self, name: &str, other: &str) -> bool {
        self.names.find_exactly(name) == self.names.find_exactly(other)
    }

    /// The pipeline's run that a file is of.
    pub fn of(&self, file: &Path) -> Option<&str> {
        let mut runs = self.runs_at(file).map(|run| &self.names.runs[run]);
        Some(&runs.find(|run| !run.pipelines.is_empty())?.name)
    }

    /// Why a file of a pipeline's input or output folder goes to no run, if its run is in doubt.
    pub fn doubt(&self, file: &Path) -> Option<&str> {
        match path::ancestors(file).find_map(|path| self.owners.get(path))? {
            Owner::InDoubt(OF_PIPELINES, reason) => Some(reason),
            _ => None,
        }
    }

    fn kind(&self, run: RunId) -> Kind {
        self.names.runs[run].kind
    }

    fn name(&self, run: RunId) -> &str {
        &self.names.runs[run].name
    }

    fn runs_at(&self, file: &Path) -> impl Iterator<Item = RunId> {
        let paths = path::ancestors(file).take_while(|_| !self.owners.is_empty());
        paths.filter_map(|path| match self.owners.get(path)? {
            Owner::Run(run) | Owner::Namesake(run) => Some(*run),
            Owner::InDoubt(..) => None,
        })
    }

    fn run_at(&self, file: &Path) -> Option<RunId> {
        self.runs_at(file).next()
    }

    fn of_kind(&self, kind: Kind) -> &[RunId] {
        self.by_kind.get(&kind).map_or(&[], Vec::as_slice)
    }

    fn kind_of(&self, owner: &Owner) -> Kind {
        match owner {
            Owner::Run(run) | Owner::Namesake(run) => self.kind(*run),
            Owner::InDoubt(kind, _) => *kind,
        }
    }

    /// The kind of the first blank in a name or a scope that has one.
    fn kind_of_text(&self, text: &str) -> Option<Kind> {
        let mut blanks = pattern::blanks(text).filter_map(name_of_blank);
        blanks.find_map(|blank| self.kinds.get(&blank).copied())
    }

    fn words_for(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let blanks = self.kinds.iter().filter(move |(_, own)| **own == kind);
        blanks.flat_map(|(blank, _)| blank.split(' '))
    }

    /// Whether a name is the blank's own word, as `clients` is for `[client]`.
    fn is_word_for(&self, kind: Kind, name: &str) -> bool {
        let name = Words::new(name);
        let name = name.unnumbered();
        self.words_for(kind)
            .any(|word| name == word || name.strip_suffix('s') == Some(word))
    }

    fn is_of_people(&self, kind: Kind) -> bool {
        self.words_for(kind).any(|word| PEOPLE.contains(&word))
    }

    /// Whether one run's files are no business of another's, as a client's are not and a recipe's are.
    pub fn is_private(&self, kind: Kind) -> bool {
        kind == OF_PIPELINES || self.is_of_people(kind)
    }

    fn sort_by_kind(&mut self) {
        let mut all: Vec<RunId> = (0..self.names.runs.len()).collect();
        all.retain(|run| !self.names.runs[*run].is_closed);
        all.sort_by_key(|run| self.name(*run));
        for id in all {
            let run = &self.names.runs[id];
            self.by_kind.entry(run.kind).or_default().push(id);
            self.in_pipelines
                .extend((!run.pipelines.is_empty()).then_some(id));
        }
    }

    /// A run of one pipeline is nothing to another that has runs of its own.
    pub fn goes_through(&self, run: &str, stage: &Stage) -> bool {
        let passes = |run: RunId| self.names.runs[run].pipelines.contains(stage.group());
        !self.has_runs(stage) || self.names.find(run).is_some_and(passes)
    }

    /// When each run's newest file was written.
    pub fn last_worked_on(&self, workspace: &Workspace) -> BTreeMap<&str, SystemTime> {
        let mut times = BTreeMap::new();
        for path in self.owners.keys() {
            let inside = workspace.files.files_in(path);
            let files = inside.iter().chain(inside.is_empty().then_some(path));
            if let Some(run) = self.of(path)
                && let Some(time) = files
                    .filter_map(|file| workspace.files.modified(file))
                    .max()
            {
                let known = times.entry(run).or_insert(time);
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
        text.split('/').map(fill).join("/")
    }

    /// The pipeline's run that was typed, in any spelling.
    pub fn named(&self, typed: &str) -> Result<&str> {
        self.named_among(typed, &self.in_pipelines)
    }

    fn of_any_kind_named(&self, typed: &str) -> Result<&str> {
        match self.names.find(typed) {
            Some(run) if !self.names.runs[run].is_closed => Ok(self.name(run)),
            _ => self.named_among(
                typed,
                &self.by_kind.values().flatten().copied().collect_vec(),
            ),
        }
    }

    fn named_among(&self, typed: &str, runs: &[RunId]) -> Result<&str> {
        match self.names.find(typed) {
            Some(run) if runs.contains(&run) => Ok(self.name(run)),
            Some(run) if self.names.runs[run].is_closed => {
                refuse!(
                    NotFound,
                    "the run `{}` is closed; reopen it to work on it",
                    self.name(run)
                )
            }
            _ if runs.is_empty() => refuse!(
                NotFound,
                "there is no run `{typed}`, and no other yet; start one by adding a file whose name fills a \
                contract's blank, such as `[client]`"
            ),
            _ => refuse!(
                NotFound,
                "there is no run `{typed}`; the runs are {}",
                words::list(runs.iter().map(|run| self.name(*run)))
            ),
        }
    }
}

impl Workspace {
    pub fn runs(&self) -> &Runs {
        self.runs.get_or_init(|| survey::survey(self))
    }

    /// The run that a path names: that of an output, of an input, or of a client's folder.
    pub fn run_of(&self, path: &Path) -> Option<&str> {
        let runs = self.runs();
        runs.of(path)
            .or_else(|| Some(runs.name(runs.run_at(path)?)))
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

    /// A path with the chosen run in its blank.
    pub fn in_its_run(&self, written: &str) -> String {
        self.run
            .as_ref()
            .map_or_else(|| written.to_owned(), |run| self.runs().fill(written, run))
    }

    /// The same workspace with one run chosen, or none. The two share all that either has read.
    pub fn in_run(&self, run: Option<&str>) -> Result<Self> {
        let name = run.map(|typed| self.runs().of_any_kind_named(typed));
        Ok(self.with_run(name.transpose()?))
    }

    /// The same, for a name that is known to be a run's own.
    pub fn with_run(&self, run: Option<&str>) -> Self {
        Self {
            run: run.map(str::to_owned),
            ..self.clone()
        }
    }
}
