//! A change as bytes: what each file held before it, and holds after.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::copied::Copied;
use super::private;
use super::timeline::Timeline;
use crate::edit::plan::Overwrite;
use crate::edit::{FileEdit, Plan};
use crate::error::{Error, Result};
use crate::index::{Index, Unreadable};
use crate::path;
use crate::refuse;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transaction {
    pub title: String,
    pub(super) rewrites: Vec<Rewrite>,
    /// One at a time, in order.
    pub(super) moves: Vec<(PathBuf, PathBuf)>,
    pub(super) creates: Vec<(PathBuf, Bytes)>,
    /// The folders that are made for the moves, and then those for the new files. The outermost is first.
    pub(super) folders_for_moves: Vec<PathBuf>,
    pub(super) folders_for_files: Vec<PathBuf>,
    #[serde(default)]
    pub(super) copies: Vec<Copied>,
    #[serde(default)]
    pub(super) deletes: Vec<(PathBuf, Bytes)>,
    /// The folders that go at the end, if nothing is left in them. The outermost is first.
    #[serde(default)]
    pub(super) emptied: Vec<PathBuf>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rewrite {
    /// By its name before the moves.
    pub file: PathBuf,
    pub before: Bytes,
    pub after: Bytes,
    pub modified: Option<SystemTime>,
}

/// A file's bytes, kept as a string when they are UTF-8, so that a person can read the journal.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Bytes {
    Text(String),
    Other(Vec<u8>),
}

impl Bytes {
    fn new(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Other(error.into_bytes()), Self::Text)
    }

    pub fn as_slice(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Other(bytes) => bytes,
        }
    }
}

impl Transaction {
    /// Checks all of a plan that has not been made yet. `base` is the folder that messages name paths from.
    pub fn of(plan: &Plan, index: &Arc<Index>, base: &Path) -> Result<Self> {
        plan.check(index, base)?;
        let start = plan.start(index);
        let disk = start.disk();
        let mut rewrites: Vec<Rewrite> = plan
            .edits
            .iter()
            .map(|edit| Rewrite::of(edit, &start, base))
            .collect::<Result<_>>()?;
        let new_file = |(file, text): &(PathBuf, String)| (file.clone(), Bytes::Text(text.clone()));
        let mut creates = Vec::from_iter(plan.creates.iter().map(new_file));
        if let Some(Overwrite { file, old, new }) = plan.overwrite.clone() {
            match old {
                Some(old) => rewrites.push(Rewrite {
                    modified: disk.modified(&file),
                    file,
                    before: Bytes::new(old),
                    after: Bytes::new(new),
                }),
                None => creates.push((file, Bytes::new(new))),
            }
        }
        let folders_for_moves = missing_folders(plan.moves.iter().map(|(_, to)| to), |folder| {
            disk.is_taken(folder)
        });
        let will_exist = |folder: &Path| {
            folders_for_moves
                .binary_search_by(|made| made.as_path().cmp(folder))
                .is_ok()
                || plan.origin(folder).is_some_and(|now| disk.is_taken(&now))
        };
        let unreadable = |file: &Path, error| {
            let name = path::relative(base, file);
            Error::new(format!("`{name}` {}", Unreadable::from(error)))
        };
        let (mut copies, mut deletes) = (Vec::new(), Vec::new());
        for (original, copy) in &plan.copies {
            let copied = Copied::new(disk, original, copy);
            copies.push(copied.map_err(|error| unreadable(original, error))?);
        }
        for file in &plan.deletes {
            let bytes = disk.read(file);
            let bytes = bytes.map_err(|error| unreadable(file, error))?;
            deletes.push((file.clone(), Bytes::new(bytes)));
        }
        let created = creates.iter().map(|(file, _)| file);
        let new_files = created.chain(copies.iter().map(|copied| &copied.copy));
        Ok(Self {
            title: plan.title.clone(),
            rewrites,
            moves: plan.moves.steps(),
            folders_for_files: missing_folders(new_files, will_exist),
            folders_for_moves,
            creates,
            copies,
            deletes,
            emptied: plan.emptied.clone(),
        })
    }

    /// Its moves, by where each starts.
    pub(super) fn departures(&self) -> Timeline {
        let mut departures = Timeline::default();
        for (at, (from, _)) in self.moves.iter().enumerate() {
            departures.add(at, from);
        }
        departures
    }

    /// Whether anything is put where a move starts.
    pub(super) fn reuses_names(&self) -> bool {
        let departures = self.departures();
        let arrivals = self.moves.iter().map(|(_, to)| to);
        let mut new_paths = arrivals.chain(self.creates.iter().map(|(file, _)| file));
        new_paths.any(|path| departures.first_from(0, path).is_some())
    }

    /// Where each file that it rewrites is, once the first moves are made.
    pub(super) fn places(&self, moves_made: usize) -> Vec<PathBuf> {
        let departures = self.departures();
        let place_of = |rewrite: &Rewrite| {
            let (mut place, mut start) = (rewrite.file.clone(), 0);
            while let Some(at) = departures
                .first_from(start, &place)
                .filter(|&at| at < moves_made)
            {
                let (from, to) = &self.moves[at];
                (place, start) = (path::rebase(&place, from, to).unwrap_or(place), at + 1);
            }
            place
        };
        self.rewrites.iter().map(place_of).collect()
    }

    /// Every path of the project that it names.
    pub(super) fn paths_mut(&mut self) -> Vec<&mut PathBuf> {
        let mut paths = Vec::new();
        paths.extend(self.rewrites.iter_mut().map(|rewrite| &mut rewrite.file));
        paths.extend(self.moves.iter_mut().flat_map(|(from, to)| [from, to]));
        paths.extend(self.creates.iter_mut().map(|(file, _)| file));
        paths.extend(self.copies.iter_mut().map(|copied| &mut copied.copy));
        paths.extend(self.deletes.iter_mut().map(|(file, _)| file));
        paths.extend(&mut self.emptied);
        paths.extend(&mut self.folders_for_moves);
        paths.extend(&mut self.folders_for_files);
        paths
    }

    /// What it edits, moves, creates or deletes, by the names before it and after it.
    pub fn touched(&self) -> Vec<PathBuf> {
        let mut paths = self.places(self.moves.len());
        paths.extend(self.rewrites.iter().map(|rewrite| rewrite.file.clone()));
        paths.extend(
            self.moves
                .iter()
                .flat_map(|(from, to)| [from.clone(), to.clone()]),
        );
        paths.extend(self.whole_files().cloned());
        paths
    }

    /// The files that it, or its undoing, writes anew.
    pub(super) fn whole_files(&self) -> impl Iterator<Item = &PathBuf> {
        let written = self.creates.iter().chain(&self.deletes);
        let copies = self.copies.iter().map(|copied| &copied.copy);
        written.map(|(file, _)| file).chain(copies)
    }

    /// Whether a new file is there to keep from git what moves into a new folder. It must be there first and go last.
    pub(super) fn hides_moves(&self, file: &Path) -> bool {
        let is_its_folder = |folder: &PathBuf| folder == path::parent(file);
        path::name(file) == ".gitignore" && self.folders_for_moves.iter().any(is_its_folder)
    }
}

impl Rewrite {
    pub fn took_a_line_that_is_not_in(&self, text: &[u8]) -> bool {
        let is_line_end = |byte: &u8| *byte == b'\n';
        let after = self.after.as_slice().split(is_line_end);
        let left = FxHashSet::from_iter(after.chain(text.split(is_line_end)));
        let mut before = self.before.as_slice().split(is_line_end);
        before.any(|line| !left.contains(line))
    }

    fn of(edit: &FileEdit, index: &Index, base: &Path) -> Result<Self> {
        let file = edit.document.path.clone();
        let name = path::relative(base, &file);
        let saved = index
            .read_once(&file)
            .map_err(|unreadable| Error::new(format!("`{name}` {unreadable}")))?;
        let encode = |text: &str| saved.encoding.encode(text);
        let Some((before, after)) = encode(&edit.document.text).zip(encode(&edit.new_text()))
        else {
            refuse!(
                "`{name}` is saved in an older encoding, which cannot hold the new text; save it as UTF-8 first"
            )
        };
        Ok(Self {
            modified: index.disk().modified(&file),
            file,
            before: Bytes::new(before),
            after: Bytes::new(after),
        })
    }
}

fn missing_folders<'a>(
    paths: impl Iterator<Item = &'a PathBuf>,
    exists: impl Fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let is_missing = |folder: &&Path| !exists(folder) && !private::is_top(folder);
    let folders = paths.flat_map(|path| path.ancestors().skip(1).take_while(is_missing));
    folders.sorted().dedup().map(Path::to_owned).collect()
}
