//! Whose the files of a folder are, where no blank says so and there are only their names to go by.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::names::{Kind, RunId, joined_words_in, key, words_in};
use super::slots::{is_a_form, is_a_guide, is_an_archive};
use super::{Owner, Runs};
use crate::path;
use crate::workspace::Workspace;

/// Before or after a name, these make another name.
const BEFORE_A_NAME: [&str; 14] = [
    "van", "von", "de", "der", "den", "di", "da", "du", "del", "la", "le", "mc", "st", "al",
];
const AFTER_A_NAME: [&str; 20] = [
    "co", "corp", "company", "inc", "ltd", "llc", "llp", "plc", "gmbh", "ag", "sa", "bv", "group",
    "holding", "holdings", "partners", "sons", "and", "jr", "sr",
];
/// After a name, these start to say what a file is, and so end the name: `ames-site-visit.md`.
const SAYING_WHAT: &str = "\
    additional background brand brief budget call calls client contract discovery doc docs draft email emails \
    extra feedback files final first floor follow followup initial intake interview invoice invoices kick kickoff \
    last latest letter mail meeting meetings more new next note notes offer old other phone photo photos plan \
    price project proposal questions quote reply report review revised scope second site status summary survey \
    third to transcript update visit weekly";
/// After these a name starts: `call-with-ames.md`.
const LEADING_TO_A_NAME: [&str; 4] = ["with", "for", "from", "to"];

const OF_NO_RUN: &str = "its name does not say which run it belongs to; start its name with the run's, or list it in \
    Inputs if every run reads it";

/// A name without its run: `ames-call.md` and `Bell call.txt` have one shape.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    before: Vec<String>,
    after: Vec<String>,
    is_folder: bool,
}

/// One file or folder, by the words of its name.
struct Named {
    path: PathBuf,
    is_folder: bool,
    /// Whether its owner is yet to be found.
    is_open: bool,
    spans: Vec<Range<usize>>,
    /// In lower case, and `0` for any number.
    words: Vec<String>,
    mentions: Vec<(Range<usize>, RunId)>,
}

impl Named {
    fn read(path: PathBuf, is_folder: bool, is_open: bool, runs: &Runs) -> Self {
        let name = path::name(&path);
        let extension = path::extension(name).filter(|_| !is_folder);
        let stem = &name[..name.len() - extension.map_or(0, |found| found.len() + 1)];
        let mut spans = words_in(stem);
        let mut mentions = runs.names.mentions(stem, &spans);
        if mentions.is_empty() {
            let finer = joined_words_in(stem);
            let found = runs.names.mentions(stem, &finer);
            if found
                .iter()
                .any(|(_, run)| runs.is_of_people(runs.kind(*run)))
            {
                (spans, mentions) = (finer, found);
            }
        }
        let word = |at: &Range<usize>| match &stem[at.clone()] {
            word if word.bytes().all(|byte| byte.is_ascii_digit()) => "0".to_owned(),
            word => key(word),
        };
        Self {
            words: spans.iter().map(word).collect(),
            mentions,
            spans,
            path,
            is_folder,
            is_open,
        }
    }

    fn text(&self, words: &Range<usize>) -> &str {
        &path::name(&self.path)[self.spans[words.start].start..self.spans[words.end - 1].end]
    }

    fn shape_around(&self, words: &Range<usize>) -> Shape {
        Shape {
            before: self.words[..words.start].to_vec(),
            after: self.words[words.end..].to_vec(),
            is_folder: self.is_folder,
        }
    }

    /// `ames-2027-01-03` is `ames` on a day, and `ames-2` may be another Ames.
    fn is_nothing_or_a_date(&self, words: Range<usize>) -> bool {
        words.is_empty() || (self.text(&words).len() >= 4 && self.has_only_numbers(words))
    }

    fn has_only_numbers(&self, words: Range<usize>) -> bool {
        self.words[words].iter().all(|word| word == "0")
    }
}

/// A name that is shaped like a run's file, and has a value that is no run's yet.
pub(super) struct Newcomer {
    pub path: PathBuf,
    pub value: String,
    pub resembles: Option<RunId>,
}

/// The names in one folder.
pub(super) struct Folder<'a> {
    workspace: &'a Workspace,
    runs: &'a Runs,
    path: &'a Path,
    entries: Vec<Named>,
    /// The shapes that runs' files have here, each with those runs.
    shapes: BTreeMap<Shape, BTreeSet<RunId>>,
    /// The shapes with a run spelled as it is known, and not only alike.
    exact: BTreeSet<(Shape, RunId)>,
}

impl<'a> Folder<'a> {
    pub fn read(workspace: &'a Workspace, runs: &'a Runs, path: &'a Path) -> Self {
        let mut folder = Self {
            workspace,
            runs,
            path,
            entries: Vec::new(),
            shapes: BTreeMap::new(),
            exact: BTreeSet::new(),
        };
        let (listing, mut found) = (workspace.files.listing(path), Vec::new());
        for entry in &listing.entries {
            let (name, inner) = (&*entry.name, path.join(&*entry.name));
            let is_set_aside = workspace.files.is_clutter(path, entry)
                || is_a_guide(name)
                || (entry.is_folder && is_an_archive(name))
                || workspace.files.duplicate(&inner).is_some();
            if !is_set_aside {
                let is_open = !runs.owners.contains_key(&inner);
                found.push((inner, entry.is_folder, is_open));
            }
        }
        if found.iter().all(|(.., is_open)| !is_open) {
            return folder;
        }
        // Names are read by how the others are made, and closing a run must not change that.
        for gone in workspace.closed.entries_once_in(path) {
            found.push((path.join(&*gone.name), gone.is_folder, false));
        }
        let is_working = folder.is_working();
        for (inner, is_folder, is_open) in found {
            let mut entry = Named::read(inner, is_folder, is_open, runs);
            // `01-intro.md` among the references is not of the run `01`.
            entry
                .mentions
                .retain(|(at, _)| is_working || at.len() > 1 || entry.words[at.start] != "0");
            if let [(at, run)] = &entry.mentions[..] {
                let shape = entry.shape_around(at);
                if runs.names.find_exactly(entry.text(at)).is_some() {
                    folder.exact.insert((shape.clone(), *run));
                }
                folder.shapes.entry(shape).or_default().insert(*run);
            }
            folder.entries.push(entry);
        }
        folder
    }

    /// Whether it is where runs' material and outputs go.
    fn is_working(&self) -> bool {
        let folders = &self.workspace.folders;
        folders.is_in_input_folder(self.path) || folders.is_product(self.path)
    }

    fn is_common(&self, shape: &Shape) -> bool {
        self.shapes.get(shape).is_some_and(|runs| runs.len() > 1)
    }

    /// The words that name a run which is not known, going by how the other names here are made.
    fn unknown_run(&self, entry: &Named) -> Option<Range<usize>> {
        let known = match &entry.mentions[..] {
            [] => None,
            [(at, run)] => Some((at, *run)),
            _ => return None,
        };
        if let Some((at, run)) = known {
            let shape = entry.shape_around(at);
            // `Muller-call.md` beside `Müller-call.md` is another's.
            if self.runs.names.find_exactly(entry.text(at)).is_none()
                && self.exact.contains(&(shape.clone(), run))
            {
                return Some(at.clone());
            }
            if self.is_common(&shape) {
                return None;
            }
        }
        let is_another_name = |middle: &Range<usize>| {
            known.is_none_or(|(at, _)| {
                middle.start <= at.start
                    && at.end <= middle.end
                    && !(entry.has_only_numbers(middle.start..at.start)
                        && entry.is_nothing_or_a_date(at.end..middle.end))
            })
        };
        // Any name fits the shape of `ames.md`, so it takes more to tell `ames-call.md` from a new name.
        let is_telling = |middle: &Range<usize>| {
            let shape = entry.shape_around(middle);
            let has_more = middle.len() < entry.words.len();
            self.shapes.contains_key(&shape)
                && (has_more || entry.is_folder || known.is_none() || self.is_common(&shape))
        };
        let count = entry.words.len();
        let stretches = (0..count).flat_map(|start| (start + 1..=count).map(move |end| start..end));
        let middle = stretches
            .filter(is_telling)
            .filter(is_another_name)
            .min_by_key(Range::len)?;
        let holds_runs = || {
            let inner = Folder::read(self.workspace, self.runs, &entry.path);
            inner.entries.iter().any(|one| !one.mentions.is_empty())
        };
        (known.is_some() || !entry.is_folder || !holds_runs()).then_some(middle)
    }

    fn is_for_all(&self, entry: &Named) -> bool {
        let is_a_word_for_a_form = |word: &String| is_a_form(word, "");
        self.runs.named_outright.contains(&entry.path)
            || (entry.mentions.is_empty()
                && (entry.words.iter().any(is_a_word_for_a_form)
                    || self.runs.kind_of_text(path::name(&entry.path)).is_some()))
    }

    /// The names here that start a run.
    pub fn newcomers(&self) -> Vec<Newcomer> {
        let open = self.entries.iter().filter(|entry| entry.is_open);
        let found = open
            .filter(|entry| !self.is_for_all(entry) && !path::name(&entry.path).starts_with('_'));
        let newcomer = |entry: &Named| {
            Some(Newcomer {
                value: entry.text(&self.unknown_run(entry)?).to_owned(),
                path: entry.path.clone(),
                resembles: entry.mentions.first().map(|(_, run)| *run),
            })
        };
        found.filter_map(newcomer).collect()
    }

    /// The folders here that are no run's, and so may hold the files of several.
    pub fn inner_folders(&self) -> impl Iterator<Item = &Path> {
        let folders = self.entries.iter().filter(|entry| entry.is_folder);
        let open = folders.filter(|entry| entry.is_open && entry.mentions.is_empty());
        open.map(|entry| &*entry.path)
    }

    /// The kind of run by which its files are told apart, if they are.
    fn kind(&self) -> Option<Kind> {
        let mentioned = self.entries.iter().flat_map(|entry| &entry.mentions);
        let mentioned = mentioned.map(|(_, run)| self.runs.kind(*run)).min();
        if self.is_working() {
            return mentioned.or(self.runs.slotted.get(self.path).copied());
        }
        let name = path::name(self.path);
        let is_named_for_them = |kind: &Kind| self.runs.is_word_for(*kind, name);
        let has_a_series = self.shapes.keys().any(|shape| self.is_common(shape));
        mentioned.filter(|kind| {
            (has_a_series && !self.workspace.folders.holds_references(name))
                || is_named_for_them(kind)
                || self.runs.open_slots.contains_key(self.path)
        })
    }

    /// Adds the owner of all that has none yet, here and in the folders that `is_wanted` lets it enter.
    pub fn judge(
        &self,
        kind_above: Option<Kind>,
        is_wanted: &dyn Fn(&Path) -> bool,
        owners: &mut Vec<(PathBuf, Owner)>,
    ) {
        let kind = self.kind().or(kind_above);
        // `input/README.md` is a guide, and `input/cole/README.md` may be all there is of a new client.
        if let Some(kind) = kind_above.filter(|_| self.kind().is_none()) {
            let listing = self.workspace.files.listing(self.path);
            let readmes = listing.names().filter(|name| path::is_readme(name));
            for readme in readmes.map(|name| self.path.join(name)) {
                if !self.runs.named_outright.contains(&readme) {
                    owners.push((readme, Owner::InDoubt(kind, OF_NO_RUN.to_owned())));
                }
            }
        }
        for entry in self.entries.iter().filter(|entry| entry.is_open) {
            let is_for_all = self.is_for_all(entry);
            match self.owner(entry, kind).filter(|_| !is_for_all) {
                Some(owner) => owners.push((entry.path.clone(), owner)),
                None if entry.is_folder && is_wanted(&entry.path) => {
                    let kind = kind.filter(|_| self.is_working() && !is_for_all);
                    Folder::read(self.workspace, self.runs, &entry.path)
                        .judge(kind, is_wanted, owners);
                }
                None => {}
            }
        }
    }

    fn owner(&self, entry: &Named, kind: Option<Kind>) -> Option<Owner> {
        let Some((at, run)) = entry.mentions.first() else {
            let is_some_runs =
                self.unknown_run(entry).is_some() || (!entry.is_folder && self.is_working());
            return kind
                .filter(|_| is_some_runs)
                .map(|kind| Owner::InDoubt(kind, OF_NO_RUN.to_owned()));
        };
        let own_kind = self.runs.kind(*run);
        // Among references, `pricing.md` is not of the run on pricing. A person's name is no such chance.
        if kind.is_none() && !self.runs.is_of_people(own_kind) {
            return None;
        }
        let name = self.runs.name(*run);
        let reason = if entry.mentions.iter().any(|(_, other)| other != run) {
            "it is named after two runs; keep only one in its name".to_owned()
        } else if self.unknown_run(entry).is_some()
            || !self.is_whole_name(entry, at)
            || self.may_go_on(entry, at, *run)
        {
            format!(
                "it may belong to `{name}` or to a new run; put it in a folder named after its run"
            )
        } else if kind.is_some() {
            return Some(Owner::Run(*run));
        } else {
            return Some(Owner::Namesake(*run));
        };
        Some(Owner::InDoubt(own_kind, reason))
    }

    /// Whether the word after a person's name may be more of it: `ames-baker-email.md`, `ames-baker/`, or
    /// `ames-baker.md` beside `ames.md`. An output is named by the agent, for the run in hand.
    fn may_go_on(&self, entry: &Named, at: &Range<usize>, run: RunId) -> bool {
        let after = &entry.words[at.end..];
        let Some(next) = after
            .first()
            .filter(|next| !next.contains(char::is_numeric))
        else {
            return false;
        };
        let name_alone = entry.shape_around(&(at.start..entry.words.len()));
        let has_room = entry.is_folder
            || after.iter().filter(|word| *word != "0").count() > 1
            || self.exact.contains(&(name_alone, run));
        has_room
            && self.runs.is_of_people(self.runs.kind(run))
            && !self.workspace.folders.is_product(self.path)
            && !SAYING_WHAT.split(' ').any(|word| word == next)
            && !self.is_common(&entry.shape_around(at))
    }

    /// Whether some words are all of a run's name, and not the end of `van-ames` or the start of `ames-co`.
    fn is_whole_name(&self, entry: &Named, at: &Range<usize>) -> bool {
        let before = entry.words[..at.start].last().map_or("", String::as_str);
        let after = entry.words.get(at.end).map_or("", String::as_str);
        if BEFORE_A_NAME.contains(&before) || AFTER_A_NAME.contains(&after) {
            return false;
        }
        let mut slots = self.runs.open_slots.get(self.path).into_iter().flatten();
        ["", "0"].contains(&before)
            || LEADING_TO_A_NAME.contains(&before)
            || self.is_common(&entry.shape_around(at))
            || slots.any(|slot| slot.fits(path::name(&entry.path), entry.text(at)))
    }
}
