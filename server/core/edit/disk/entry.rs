//! The changes in a project's journal.
//!
//! Each is a JSON file, named by its time. While its steps are being taken, a file beside it counts the moves that are in
//! effect; if that file is found later, the change was interrupted.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::route::{IfChanged, Route, Side};
use super::step::is_name_inside;
use super::transaction::Transaction;
use crate::disk::Disk;
use crate::error::{Error, Result};
use crate::index::tracked_among;
use crate::{path, refuse};

pub(super) const CHANGES: &str = ".icm/undo";
pub(super) const VERSION: u32 = 1;

pub struct Entry {
    pub change: Transaction,
    pub file: PathBuf,
    pub(super) home: PathBuf,
    /// How many moves were in effect when it was interrupted, if it was.
    pub(super) interrupted_at: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    pub version: u32,
    /// With paths from the project's folder, so that they hold in a copy of it.
    pub change: Transaction,
}

/// A project's journal, to read. That needs no lock.
pub struct Entries<'a> {
    disk: &'a dyn Disk,
    home: &'a Path,
}

impl<'a> Entries<'a> {
    pub fn of(disk: &'a dyn Disk, home: &'a Path) -> Self {
        Self { disk, home }
    }

    /// The file of each change, the latest last. One that git tracks came with a clone, and is no change that was made
    /// here.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.disk.paths_in(&path::join(self.home, CHANGES));
        files.retain(|file| number_of(file).is_some());
        let tracked = tracked_among(self.disk, &files);
        files.retain(|file| !tracked.contains(file));
        files.sort();
        files
    }

    /// The time of the latest change, in milliseconds.
    pub fn latest_number(&self) -> Option<u128> {
        number_of(self.files().last()?)
    }

    pub fn latest(&self) -> Result<Entry> {
        match self.files().last() {
            Some(file) => self.read(file),
            None => refuse!("there is no change to undo"),
        }
    }

    pub fn read(&self, file: &Path) -> Result<Entry> {
        let Self { disk, home } = *self;
        let damaged = |why: &str| {
            Error::new(format!(
                "the undo file `{}` {why}; delete it to undo earlier changes",
                path::relative(home, file)
            ))
        };
        let bytes = disk
            .read(file)
            .map_err(|error| damaged(&format!("cannot be read ({error})")))?;
        let Ok(Stored {
            version: VERSION,
            mut change,
        }) = serde_json::from_slice(&bytes)
        else {
            return Err(damaged("is damaged, or from a later icm-lsp"));
        };
        // A journal can come with a folder from someone else, so what it names is checked.
        for path in change.paths_mut() {
            *path = path::join(home, &path.to_string_lossy());
            if !is_name_inside(disk, home, path) {
                return Err(damaged("names a path outside the project"));
            }
        }
        let progress = disk.read(&progress_file(file)).ok();
        let interrupted_at =
            progress.map(|count| String::from_utf8_lossy(&count).parse().unwrap_or(0));
        Ok(Entry {
            change,
            file: file.to_owned(),
            home: home.to_owned(),
            interrupted_at,
        })
    }

    /// Whether the latest change is half made.
    pub fn is_latest_interrupted(&self) -> bool {
        // Every `check` asks this, and it is seldom so. Git's index is read only when it may be.
        let files = self.disk.paths_in(&path::join(self.home, CHANGES));
        files.iter().any(|file| *file == progress_file(file))
            && self
                .files()
                .last()
                .is_some_and(|latest| files.contains(&progress_file(latest)))
    }

    pub fn refuse_if_interrupted(&self) -> Result<()> {
        if self.is_latest_interrupted() {
            refuse!(
                "the last change was interrupted and is half made, so nothing was changed; undo it first"
            );
        }
        Ok(())
    }
}

impl Entry {
    pub fn is_interrupted(&self) -> bool {
        self.interrupted_at.is_some()
    }

    /// The steps that would undo it, or finish it.
    pub fn route(&self, disk: &dyn Disk, side: Side) -> Result<Route> {
        let (noted, if_changed) = match self.interrupted_at {
            Some(moves_made) => (moves_made, IfChanged::Spare),
            None => (self.change.moves.len(), IfChanged::Refuse),
        };
        Route::find(disk, &self.change, side, noted, &self.home, if_changed).map_err(|why| {
            let verb = if side == Side::Before {
                "undone"
            } else {
                "finished"
            };
            Error::new(format!(
                "{why}, so \"{}\" cannot be {verb}; first put it back as it was",
                self.change.title
            ))
        })
    }
}

pub(super) fn number_of(file: &Path) -> Option<u128> {
    path::name(file).strip_suffix(".json")?.parse().ok()
}

pub(super) fn progress_file(file: &Path) -> PathBuf {
    file.with_extension("progress")
}
