//! Each run's files, and its entries in a shared file. Closed runs, and those that a crowd hides, are among them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Owner;
use super::entries;
use super::names::{Kind, Names, key};
use crate::model::Document;
use crate::text::Span;
use crate::workspace::{State, Workspace};

/// Listing the folders of a closed run and reading its files takes as long as reading so many files.
const COST_OF_A_CLOSED_RUN: usize = 20;

/// So many of the runs' names are looked for in a file before it is read for their entries.
const NAMES_TRIED: usize = 20;

#[derive(Clone)]
pub struct RunFile {
    pub path: PathBuf,
    /// The folder of the stage that wrote it, if one did.
    pub writer: Option<Rc<Path>>,
}

/// A file or folder of a run that is out of view.
#[derive(Clone)]
pub struct Hidden {
    pub run: String,
    pub file: RunFile,
    pub is_folder: bool,
}

impl Workspace {
    fn kind_of_chosen_run(&self) -> Option<Kind> {
        let runs = self.runs();
        let kind = runs.kind(runs.names.find(self.run.as_deref()?)?);
        runs.is_private(kind).then_some(kind)
    }

    /// Whether the chosen run is a person's or a company's, and so are the others.
    pub fn are_runs_of_people(&self) -> bool {
        self.kind_of_chosen_run()
            .is_some_and(|kind| self.runs().is_of_people(kind))
    }

    /// The chosen run and the others of its kind, each with its files. Empty where runs may share what they hold.
    ///
    /// It takes about `most_files` of those that are hidden or closed. What people gave comes first.
    pub fn files_by_run(&self, most_files: usize) -> BTreeMap<String, Vec<RunFile>> {
        let (runs, mut by_run) = (self.runs(), BTreeMap::<String, Vec<RunFile>>::new());
        let Some(kind) = self.kind_of_chosen_run() else {
            return by_run;
        };
        by_run.extend(
            runs.names_of_kind(kind)
                .map(|name| (name.to_owned(), Vec::new())),
        );
        let judged = |path: PathBuf| RunFile {
            writer: self.writer_of(&path),
            path,
        };
        for (path, owner) in &runs.owners {
            if let Owner::Run(run) | Owner::Namesake(run) = owner
                && let Some(files) = by_run.get_mut(runs.name(*run))
            {
                files.extend(self.files.is_file(path).then(|| judged(path.clone())));
                files.extend(self.files.files_in(path).into_iter().map(judged));
            }
        }
        let given = self.hidden.iter().filter(|one| one.file.writer.is_none());
        let written = self.hidden.iter().filter(|one| one.file.writer.is_some());
        for hidden in given.chain(written).take(most_files) {
            let files = by_run.entry(key(&hidden.run)).or_default();
            if hidden.is_folder {
                let inside = self.files.files_in_unlisted(&hidden.file.path).into_iter();
                files.extend(inside.map(judged));
            } else {
                files.push(hidden.file.clone());
            }
        }
        for closed in self
            .closed_runs()
            .iter()
            .take(most_files / COST_OF_A_CLOSED_RUN)
        {
            let as_it_was = |path: PathBuf| RunFile {
                writer: self.writer_of(&closed.origin_of(self.root(), &path)),
                path,
            };
            let files = self
                .files
                .files_in(&closed.folder)
                .into_iter()
                .map(as_it_was);
            by_run.entry(closed.name.clone()).or_default().extend(files);
        }
        by_run
    }

    fn writer_of(&self, file: &Path) -> Option<Rc<Path>> {
        let writer = self
            .outputs
            .producer_of(file)
            .filter(|_| !self.folders.is_in_input_folder(file));
        writer.map(|stage| Rc::from(&*stage.folder))
    }

    /// Whether a stage writes this file, so that no person vouches for what it says.
    pub fn is_an_output(&self, file: &Path) -> bool {
        self.writer_of(file).is_some()
    }

    /// The files of which some contract reads only one run's entry.
    pub fn files_with_entries(&self) -> BTreeSet<PathBuf> {
        let inputs = self.stage_inputs().map(|(_, input)| input);
        let cut = inputs.filter(|input| {
            input.to.state == State::File && self.scope_for_a_run(*input).is_some()
        });
        cut.map(|input| input.to.path.clone()).collect()
    }

    /// The sections, rows and bullets of a shared file that are one run's, each with that run.
    pub fn entries_by_run(&self, document: &Document) -> Vec<(String, Span)> {
        let (runs, Some(kind), Some(own)) =
            (self.runs(), self.kind_of_chosen_run(), self.run.as_deref())
        else {
            return Vec::new();
        };
        if self.run_of(&document.path).is_some() {
            return Vec::new();
        }
        let is_cut = self.files_with_entries().contains(&document.path);
        let names_a_run = || {
            let text = document.text.to_lowercase();
            let mut names = [own]
                .into_iter()
                .chain(runs.names_of_kind(kind).take(NAMES_TRIED));
            names.any(|name| text.contains(crate::text::before_first(&key(name), &['-'])))
        };
        // A heading may have a topic's name by chance, but hardly a client's.
        if !(is_cut || (runs.is_of_people(kind) && names_a_run())) {
            return Vec::new();
        }
        let hidden = Vec::from_iter(self.hidden.iter().map(|hidden| key(&hidden.run)));
        let all = runs
            .names_of_kind(kind)
            .chain(hidden.iter().map(String::as_str));
        let all = all.chain(self.closed_runs().iter().map(|closed| closed.name.as_str()));
        let mut names = Names::default();
        names.add(all.map(|name| (name, PathBuf::new())), kind);
        let scope = Vec::from_iter(runs.words_for(kind)).join(" ");
        let by_run = entries::by_run(document, &scope, &names);
        let mut owned = Vec::new();
        for (run, spans) in by_run.iter().filter(|_| is_cut || by_run.len() > 1) {
            owned.extend(
                spans
                    .iter()
                    .map(|span| (names.runs[*run].name.clone(), *span)),
            );
        }
        owned.sort_by_key(|(_, span)| *span);
        // A table's header comes with each of its rows, and is no one's.
        for same in owned
            .chunk_by_mut(|(_, a), (_, b)| a.start == b.start)
            .filter(|same| same.len() > 1)
        {
            let end = same[0].1.end;
            same.iter_mut().for_each(|(_, span)| span.start = end);
        }
        owned.retain(|(_, span)| !span.is_empty());
        owned
    }
}
