//! One run's share of the files that a path stands for, and of a file that has an entry for each run.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blanks::is_to_be_filled;
use super::names::{Kind, OF_PIPELINES, RunId};
use super::namesakes::Folder;
use super::slots::{Slot, is_an_archive};
use super::{Entries, Owner, entries};
use crate::model::{Citation, Document, Words};
use crate::path::{self, Within};
use crate::text::Span;
use crate::workspace::{Layer, Link, State, Workspace};

/// The files of one path by their owners. It is made once, so that each run pays for its own files only.
#[derive(Default)]
pub(super) struct ByOwner {
    shared: Vec<PathBuf>,
    by_kind: BTreeMap<Kind, OfKind>,
    /// The kind of run that the path has a blank for.
    blank: Option<Kind>,
    is_cut: bool,
}

#[derive(Default)]
struct OfKind {
    own: BTreeMap<RunId, Vec<PathBuf>>,
    in_doubt: Vec<PathBuf>,
    /// What is left out and why, by the run that is to be told, or `None` for every run but the file's own.
    reasons: BTreeMap<Option<RunId>, BTreeSet<(PathBuf, String)>>,
}

/// What a path gives the run in hand.
#[derive(Default)]
pub struct Share {
    pub own: Vec<PathBuf>,
    /// Those of no run.
    pub shared: Vec<PathBuf>,
    /// The files of the kinds that have several runs, none of them chosen.
    pub unchosen: Vec<(Kind, Vec<PathBuf>)>,
    /// What may be this run's or another's, with the reason.
    pub left_out: Vec<(PathBuf, String)>,
    /// The kind of run that the path has a blank for.
    pub blank: Option<Kind>,
    /// Whether there were more folders than are searched.
    pub is_cut: bool,
}

impl Share {
    /// All but those that are left out.
    pub fn into_files(self) -> Vec<PathBuf> {
        let unchosen = self.unchosen.into_iter().flat_map(|(_, files)| files);
        unchosen.chain(self.own).chain(self.shared).collect()
    }
}

/// Whose a file or folder is, if it is not shared.
#[derive(PartialEq, Eq)]
pub enum Whose {
    Run(String),
    InDoubt,
}

impl Whose {
    pub fn is(&self, run: &str) -> bool {
        matches!(self, Self::Run(own) if own == run)
    }

    /// That of a path or of the nearest folder above it, among [`Workspace::owners`].
    pub fn at<'a>(owners: &'a BTreeMap<PathBuf, Self>, path: &Path) -> Option<&'a Self> {
        path::ancestors(path).find_map(|above| owners.get(above))
    }
}

impl Workspace {
    /// All that is not shared, in the folders that a map, a router or a contract leads to.
    pub fn owners(&self) -> BTreeMap<PathBuf, Whose> {
        let (runs, mut owners) = (self.runs(), FxHashMap::default());
        let links = self.links().filter(|link| link.reading.is_followed());
        let to_many =
            links.filter(|link| link.to.state != State::File && !runs.names.runs.is_empty());
        for link in to_many
            .filter(|link| link.to.is_sound())
            .unique_by(|link| &link.to.path)
        {
            let files = self.files.expand_all(link.to).files;
            let namesakes = self.namesakes(&link.to.reached, &files).into_iter();
            let is_read = |path: &PathBuf| {
                files
                    .range(path.clone()..)
                    .next()
                    .is_some_and(|file| file.is_within(path))
            };
            owners.extend(namesakes.filter(|(path, _)| is_read(path)));
        }
        owners.extend(runs.owners.clone());
        let whose = |owner| match owner {
            Owner::Run(run) | Owner::Namesake(run) => Whose::Run(runs.name(run).to_owned()),
            Owner::InDoubt(..) => Whose::InDoubt,
        };
        owners
            .into_iter()
            .map(|(path, owner)| (path, whose(owner)))
            .collect()
    }

    /// The files that a path gives any run of the pipelines, each with that run, or `None` if it gives it to all.
    pub fn files_of_all_runs(&self, link: Link) -> Vec<(Option<&str>, PathBuf)> {
        let (sorted, mut all) = (self.sorted(link), Vec::new());
        let mut add =
            |run, files: &[PathBuf]| all.extend(files.iter().map(|file| (run, file.clone())));
        add(None, &sorted.shared);
        for (&kind, files) in &sorted.by_kind {
            let is_of_pipelines = kind == OF_PIPELINES;
            for (&run, own) in &files.own {
                add(is_of_pipelines.then(|| self.runs().name(run)), own);
            }
            if !is_of_pipelines {
                add(None, &files.in_doubt);
            }
        }
        all
    }

    pub fn share(&self, link: Link) -> Share {
        let sorted = self.sorted(link);
        let mut share = Share {
            shared: sorted.shared.clone(),
            blank: sorted.blank,
            is_cut: sorted.is_cut,
            ..Share::default()
        };
        for (&kind, files) in &sorted.by_kind {
            let Some(run) = self.run_in_hand(kind) else {
                let all = files.own.values().flatten().chain(&files.in_doubt);
                share.unchosen.push((kind, all.cloned().collect()));
                continue;
            };
            let own = files.own.get(&run).map_or(&[][..], Vec::as_slice);
            share.own.extend_from_slice(own);
            let told = [None, Some(run)].map(|told| files.reasons.get(&told));
            let told = told.into_iter().flatten().flatten();
            let is_anothers =
                |(path, _): &&(PathBuf, String)| !own.iter().any(|file| file.is_within(path));
            share.left_out.extend(told.filter(is_anothers).cloned());
        }
        share
    }

    /// The chosen run if it is of this kind, or else the kind's only run.
    fn run_in_hand(&self, kind: Kind) -> Option<RunId> {
        let runs = self.runs();
        let chosen = self.run.as_ref().and_then(|name| runs.names.find(name));
        let only = match runs.of_kind(kind) {
            [only] => Some(*only),
            _ => None,
        };
        chosen.filter(|run| runs.kind(*run) == kind).or(only)
    }

    fn sorted(&self, link: Link) -> Rc<ByOwner> {
        let key = (link.to.path.clone(), link.to.by_name);
        if let Some(known) = self.runs().sorted.borrow().get(&key) {
            return known.clone();
        }
        let sorted = Rc::new(self.sort(link));
        self.runs().sorted.borrow_mut().insert(key, sorted.clone());
        sorted
    }

    fn sort(&self, link: Link) -> ByOwner {
        let (runs, to) = (self.runs(), link.to);
        let slot = Slot::of(self, &to.path, |blank| {
            runs.blanks.contains(blank) && blank != "yyyy"
        })
        .or_else(|| {
            Slot::of(self, &to.path, |blank| {
                runs.kinds.contains_key(blank) && blank != "yyyy"
            })
        });
        let blank = slot
            .filter(|_| is_to_be_filled(self, link))
            .and_then(|slot| runs.kind_of_text(&slot.blank))
            .filter(|kind| !runs.of_kind(*kind).is_empty());
        let expansion = self.files.expand_all(to);
        let mut sorted = ByOwner {
            blank,
            is_cut: expansion.is_cut,
            ..ByOwner::default()
        };
        let mut files = expansion.files;
        if blank.is_some() {
            let fitting = self.files.files_fitting(&to.path);
            let is_a_runs = |file: &PathBuf| runs.run_at(file).is_some();
            // A form that is named by its blank, and that no run has a copy of there, is itself what is meant.
            if to.exists()
                && self.layer(&to.path) != Layer::Working
                && !fitting.iter().any(is_a_runs)
            {
                sorted.shared.extend(files);
                return sorted;
            }
            files = fitting;
        } else if runs.names.runs.is_empty() || (to.state == State::File && !to.by_name) {
            // A file that is named outright is for every run.
            sorted.shared.extend(files);
            return sorted;
        }
        let namesakes = match blank {
            Some(_) => FxHashMap::default(),
            None if to.state == State::File => self.namesakes_above(&files),
            None => self.namesakes(&to.reached, &files),
        };
        let owner_of = |path: &Path| runs.owners.get(path).or_else(|| namesakes.get(path));
        let is_meant = |owner: &&Owner| blank.is_none_or(|kind| runs.kind_of(owner) == kind);
        for file in files {
            let owned = path::ancestors(&file)
                .find_map(|path| Some((path.to_owned(), owner_of(path).filter(is_meant)?)));
            match owned {
                Some((path, owner)) => self.put(&mut sorted, file, path, owner.clone()),
                // What fits a run's blank and is no run's is a form, or a guide to the folder.
                None if blank.is_some() => {}
                None => sorted.shared.push(file),
            }
        }
        sorted
    }

    /// The owners, by their names, of the files in a folder that the survey has not been to.
    fn namesakes(&self, top: &Path, files: &BTreeSet<PathBuf>) -> FxHashMap<PathBuf, Owner> {
        let (runs, mut owners) = (self.runs(), Vec::new());
        if runs.run_at(top).is_some() {
            return FxHashMap::default();
        }
        let below = |file| path::ancestors(path::parent(file)).take_while(|folder| *folder != top);
        let folders: FxHashSet<&Path> = files
            .iter()
            .flat_map(|file| below(file.as_path()))
            .collect();
        let is_wanted = |folder: &Path| folders.contains(folder);
        Folder::read(self, runs, top).judge(None, &is_wanted, &mut owners);
        let kind = runs.names.runs[0].kind;
        for archive in folders
            .iter()
            .filter(|folder| is_an_archive(path::name(folder)))
        {
            if self.folders.is_in_input_folder(archive) || self.folders.is_product(archive) {
                let reason = "an archive, which holds earlier runs".to_owned();
                owners.push((archive.to_path_buf(), Owner::InDoubt(kind, reason)));
            } else {
                Folder::read(self, runs, archive).judge(None, &is_wanted, &mut owners);
            }
        }
        owners.into_iter().collect()
    }

    /// The same for a file that was found by its name alone, where only a run's name on the way to it counts.
    fn namesakes_above(&self, files: &BTreeSet<PathBuf>) -> FxHashMap<PathBuf, Owner> {
        let mut owners = self.namesakes(self.root(), files);
        owners.retain(|path, _| !self.runs().named_in(path::name(path)).is_empty());
        owners
    }

    /// `path` is the file, or the folder above it that has the owner.
    fn put(&self, sorted: &mut ByOwner, file: PathBuf, path: PathBuf, owner: Owner) {
        let runs = self.runs();
        let files = sorted.by_kind.entry(runs.kind_of(&owner)).or_default();
        let mut tell = |told: Option<RunId>, reason: String| {
            files
                .reasons
                .entry(told)
                .or_default()
                .insert((path.clone(), reason));
        };
        match owner {
            Owner::InDoubt(_, reason) => {
                tell(None, reason);
                files.in_doubt.push(file);
            }
            Owner::Namesake(run) => {
                let reason =
                    "it is named after another run; list it in Inputs if every run reads it";
                tell(None, reason.to_owned());
                files.own.entry(run).or_default().push(file);
            }
            Owner::Run(run) => {
                if let Some(other) = runs.names.runs[run].resembles {
                    let name = runs.name(other);
                    let reason = format!(
                        "it looks like the first file of another run; if it belongs to this one, put it in a folder `{name}`"
                    );
                    tell(Some(other), reason);
                }
                files.own.entry(run).or_default().push(file);
            }
        }
    }

    /// The kind of run that a scope asks for one entry of: `"[client]"`, or "this client's row".
    pub fn kind_of_scope(&self, citation: &Citation) -> Option<Kind> {
        let runs = self.runs();
        runs.kind_of_text(&citation.name).or_else(|| {
            let words = Words::new(&citation.name);
            let pointed = words
                .iter()
                .tuple_windows()
                .filter(|(first, _)| ["this", "that", "current", "active"].contains(first))
                .map(|(_, noun)| noun);
            // "Each client's" is no one run's.
            let is_of_all = ["each", "every", "other"]
                .iter()
                .any(|word| words.has(word));
            let owner = owner_in(&citation.name).filter(|_| !is_of_all);
            let is_named = |&(noun, &kind): &(&str, &Kind)| {
                runs.is_word_for(kind, noun) && runs.is_of_people(kind)
            };
            let mut pairs = pointed.chain(owner).cartesian_product(runs.kinds.values());
            pairs.find(is_named).map(|(_, kind)| *kind)
        })
    }

    /// The name of the run in hand, and its entries in a file. `None` if there is no such run.
    pub fn entries_in(
        &self,
        document: &Document,
        scope: &str,
        kind: Kind,
    ) -> Option<(&str, Vec<Span>)> {
        let run = self.run_in_hand(kind)?;
        let spans = self.entries(document, scope).get(&run).cloned();
        Some((self.runs().name(run), spans.unwrap_or_default()))
    }

    /// Whether a stretch of a file has the entry of any run.
    pub fn has_entries_within(&self, document: &Document, scope: &str, within: Span) -> bool {
        let entries = self.entries(document, scope);
        entries.values().flatten().any(|span| within.covers(*span))
    }

    fn entries(&self, document: &Document, scope: &str) -> Rc<Entries> {
        let runs = self.runs();
        let mut known = runs.entries.borrow_mut();
        let entries = known.entry((document.path.clone(), scope.to_owned()));
        let read = || {
            // A run that is out of view ends another's entry all the same.
            let mut names = Cow::Borrowed(&runs.names);
            if !self.hidden.is_empty() {
                let hidden = self.hidden.iter().map(|one| (&*one.run, PathBuf::new()));
                names.to_mut().add(hidden, OF_PIPELINES);
            }
            Rc::new(entries::by_run(document, scope, &names))
        };
        entries.or_insert_with(read).clone()
    }
}

/// `client`, in "the client's section", where the last word is no part of the name.
fn owner_in(scope: &str) -> Option<&str> {
    let (before, after) = scope.split_once(['\'', '’'])?;
    let owned = after.strip_prefix('s')?.split_whitespace().next();
    let is_an_entry = |word| ["section", "row", "rows", "entry"].contains(&word);
    before
        .rsplit(' ')
        .next()
        .filter(|_| owned.is_none_or(is_an_entry))
}
