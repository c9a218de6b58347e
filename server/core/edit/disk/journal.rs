//! The last changes to a project, kept in its `.icm` folder, and the lock that lets one be made at a time.
//!
//! Each change is one JSON file, named by its time. While its steps are being taken, a file beside it counts the moves
//! that are in effect; if that file is found later, the change was interrupted.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::private;
use super::route::{IfChanged, Route, Side};
use super::step::{self, Step};
use super::transaction::Transaction;
use crate::error::{Error, Result};
use crate::path::{self, Within};
use crate::{limits, refuse};

const CHANGES: &str = ".icm/undo";
const VERSION: u32 = 1;
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// The save that stopped a change may be followed by others, each of which stops the way back.
const TRIES_BACK: usize = 5;

/// One change in a journal.
pub struct Entry {
    pub change: Transaction,
    pub file: PathBuf,
    pub(super) home: PathBuf,
    /// How many moves were in effect when it was interrupted, if it was.
    interrupted_at: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// With paths from the project's folder, so that they hold in a copy of it.
    change: Transaction,
}

impl Entry {
    /// The files of the changes in a project's journal, the latest last.
    pub fn files(home: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(path::join(home, CHANGES))
            .into_iter()
            .flatten()
            .flatten();
        let mut files: Vec<PathBuf> = entries
            .map(|entry| entry.path())
            .filter(|file| number_of(file).is_some())
            .collect();
        files.sort();
        files
    }

    /// Of some folders, the one whose journal has the latest change.
    pub fn latest_home(folders: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
        let dated = folders
            .into_iter()
            .filter_map(|home| Some((number_of(Self::files(&home).last()?)?, home)));
        dated.max().map(|(_, home)| home)
    }

    pub fn latest(home: &Path) -> Result<Self> {
        match Self::files(home).last() {
            Some(file) => Self::read(home, file),
            None => refuse!("there is no change to undo"),
        }
    }

    pub fn read(home: &Path, file: &Path) -> Result<Self> {
        let damaged = |why: &str| {
            Error::new(format!(
                "the journal's file `{}` {why}; delete it to reach the changes before it",
                path::relative(home, file)
            ))
        };
        let bytes =
            fs::read(file).map_err(|error| damaged(&format!("cannot be read ({error})")))?;
        let Ok(Stored {
            version: VERSION,
            mut change,
        }) = serde_json::from_slice(&bytes)
        else {
            return Err(damaged("is damaged, or from a later icm-lsp"));
        };
        for path in change.paths_mut() {
            *path = path::join(home, &path.to_string_lossy());
            if !may_touch(home, path) {
                return Err(damaged("names a path outside the project"));
            }
        }
        let progress = fs::read_to_string(progress_file(file)).ok();
        let interrupted_at = progress.map(|count| count.parse().unwrap_or(0));
        Ok(Self {
            change,
            file: file.to_owned(),
            home: home.to_owned(),
            interrupted_at,
        })
    }

    /// Whether the latest change of a project is half made.
    pub fn is_latest_interrupted(home: &Path) -> bool {
        Self::files(home)
            .last()
            .is_some_and(|latest| progress_file(latest).exists())
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted_at.is_some()
    }

    /// The steps that would undo it, or finish it.
    pub fn route(&self, side: Side) -> Result<Route> {
        let (noted, if_changed) = match self.interrupted_at {
            Some(moves_made) => (moves_made, IfChanged::Spare),
            None => (self.change.moves.len(), IfChanged::Refuse),
        };
        Route::find(&self.change, side, noted, &self.home, if_changed).map_err(|why| {
            let verb = if side == Side::Before {
                "undone"
            } else {
                "finished"
            };
            Error::new(format!(
                "{why}, so \"{}\" cannot be {verb}; put that back as it was first",
                self.change.title
            ))
        })
    }
}

fn number_of(file: &Path) -> Option<u128> {
    path::name(file).strip_suffix(".json")?.parse().ok()
}

fn progress_file(file: &Path) -> PathBuf {
    file.with_extension("progress")
}

/// A journal can come with a folder from someone else, so what it names is checked.
fn may_touch(home: &Path, path: &Path) -> bool {
    let real_folder = path
        .ancestors()
        .skip(1)
        .find_map(|folder| path::canonical(folder).ok());
    let is_gits =
        |folder: &Path| folder.is_within(home) && path::name(folder).eq_ignore_ascii_case(".git");
    path::normalize(path) == path
        && real_folder.is_some_and(|real| real.is_within(home) && !real.ancestors().any(is_gits))
        && !path.ancestors().any(is_gits)
}

/// A project's journal, locked for as long as this lives.
pub struct Journal {
    home: PathBuf,
    _lock: File,
    /// Asked ahead of each step. Tests fail it, as a full disk or a kill would.
    pub(in crate::edit) before_step: Box<dyn FnMut() -> io::Result<()>>,
}

impl Journal {
    /// Waits for any change that is under way. Plan only after this, or the plan may rest on half of that change.
    pub fn lock(home: &Path) -> Result<Self> {
        let folder = path::join(home, CHANGES);
        let failed = |error: io::Error| {
            Error::new(format!(
                "could not write to `{}`, so nothing was changed: {}",
                folder.display(),
                step::explain(&error)
            ))
        };
        let file = folder.join("lock");
        if [path::parent(&folder), &folder, &file]
            .iter()
            .any(|path| path.is_symlink())
        {
            return Err(failed(io::Error::other(step::Refusal::Link)));
        }
        fs::create_dir_all(&folder).map_err(failed)?;
        let lock = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(file)
            .map_err(failed)?;
        let started = Instant::now();
        while let Err(error) = lock.try_lock() {
            match error {
                TryLockError::Error(error) => return Err(failed(error)),
                TryLockError::WouldBlock if started.elapsed() < LONGEST_WAIT => {
                    std::thread::sleep(Duration::from_millis(10))
                }
                TryLockError::WouldBlock => {
                    refuse!(
                        "another icm-lsp is still changing this project; try again when it has finished"
                    )
                }
            }
        }
        private::prepare(&folder).map_err(failed)?;
        Ok(Self {
            home: home.to_owned(),
            _lock: lock,
            before_step: Box::new(|| Ok(())),
        })
    }

    /// The lock of a project that has changes to undo. Nothing is created in any other.
    pub fn lock_existing(home: &Path) -> Option<Self> {
        Entry::files(home)
            .last()
            .and_then(|_| Self::lock(home).ok())
    }

    /// Makes a change, or what an editor has left to make of it. If a step fails, those before it are undone.
    pub fn make(&mut self, change: &Transaction) -> Result<Route> {
        let route = Route::find(change, Side::After, 0, &self.home, IfChanged::Refuse);
        let route =
            route.map_err(|why| Error::new(format!("{why}, so nothing was changed; try again")))?;
        self.prepare_private_folders(change)?;
        let mut entry = self.add(change, Some(route.moves_made))?;
        let outcome = self.follow(&mut entry, &route, Side::After);
        if outcome.is_err() && !entry.is_interrupted() {
            self.forget(&entry.file)?;
        }
        outcome.map(|()| route)
    }

    /// Makes a change to our own records and copies, which is not one to undo. Each file is replaced whole, so a
    /// kill leaves nothing to repair, and neither does a half-made change of the person's stand in the way.
    pub fn make_without_undo(&mut self, change: &Transaction) -> Result<()> {
        let route = Route::find(change, Side::After, 0, &self.home, IfChanged::Refuse)?;
        self.prepare_private_folders(change)?;
        for step in &route.steps {
            step.take()
                .map_err(|error| self.could_not_write(step.path(), &error))?;
        }
        Ok(())
    }

    /// Has git ignore each `.icm/NAME` that a change writes to, before anything is there.
    fn prepare_private_folders(&self, change: &Transaction) -> Result<()> {
        let touched = change.touched();
        let folders = touched
            .iter()
            .filter_map(|path| private::folder_of(&self.home, path));
        for folder in folders.collect::<BTreeSet<_>>() {
            private::prepare(&folder).map_err(|error| self.could_not_write(&folder, &error))?;
        }
        Ok(())
    }

    /// Notes a change that an editor has made itself.
    pub fn note(&mut self, change: &Transaction) -> Result<()> {
        self.add(change, None).map(drop)
    }

    /// Undoes a change and drops it from the journal, or finishes it.
    pub fn go_to(&mut self, entry: &mut Entry, side: Side) -> Result<Route> {
        let route = entry.route(side)?;
        for rewrite in &entry.change.rewrites {
            step::remove_staged(path::parent(
                &entry.change.place_of(&rewrite.file, route.moves_made),
            ));
        }
        self.follow(entry, &route, side)?;
        if side == Side::Before {
            self.forget(&entry.file)?;
        }
        Ok(route)
    }

    /// Drops a change from the journal, and leaves the files as they are.
    pub fn forget(&self, file: &Path) -> Result<()> {
        fs::remove_file(file).map_err(|error| self.could_not_write(file, &error))?;
        // Only an interrupted change has one.
        let _ = fs::remove_file(progress_file(file));
        Ok(())
    }

    fn add(&self, change: &Transaction, interrupted_at: Option<usize>) -> Result<Entry> {
        let earlier = Entry::files(&self.home);
        if Entry::is_latest_interrupted(&self.home) {
            refuse!(
                "the last change was interrupted and is half made, so nothing was changed; undo it first"
            );
        }
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis();
        let number = earlier
            .last()
            .and_then(|latest| number_of(latest))
            .map_or(now, |latest| now.max(latest.saturating_add(1)));
        let file = path::join(&self.home, CHANGES).join(format!("{number:015}.json"));
        let mut stored = Stored {
            version: VERSION,
            change: change.clone(),
        };
        for path in stored.change.paths_mut() {
            *path = path::relative(&self.home, path).into();
        }
        let written = serde_json::to_vec(&stored)
            .map_err(io::Error::other)
            .and_then(|bytes| step::create(&file, &bytes));
        written.map_err(|error| self.could_not_write(&file, &error))?;
        self.keep_the_latest(&earlier)?;
        Ok(Entry {
            change: change.clone(),
            file,
            home: self.home.clone(),
            interrupted_at,
        })
    }

    fn keep_the_latest(&self, earlier: &[PathBuf]) -> Result<()> {
        let mut bytes = 0;
        for (kept, file) in earlier.iter().rev().enumerate() {
            bytes += fs::metadata(file).map_or(0, |metadata| metadata.len());
            if kept + 1 >= limits::UNDO_CHANGES || bytes > limits::UNDO_BYTES {
                self.forget(file)?;
            }
        }
        Ok(())
    }

    /// Takes a route's steps, and goes back to the other side if one fails.
    fn follow(&mut self, entry: &mut Entry, route: &Route, side: Side) -> Result<()> {
        let Err(failure) = self.take_steps(entry, route, side) else {
            return Ok(());
        };
        let other = if side == Side::After {
            Side::Before
        } else {
            Side::After
        };
        for _ in 0..TRIES_BACK {
            let Ok(back) = entry.route(other) else { break };
            if self.take_steps(entry, &back, other).is_ok() {
                match back.note_on_spared(&self.home) {
                    None => refuse!("nothing was changed, since icm-lsp {failure}"),
                    Some(note) => refuse!("icm-lsp {failure}. It took back the rest, but {note}"),
                }
            }
        }
        refuse!("{failure}. The change is half made, so undo it then")
    }

    fn take_steps(&mut self, entry: &mut Entry, route: &Route, side: Side) -> Result<()> {
        let mut moves_made = route.moves_made;
        self.note_progress(entry, moves_made)?;
        for step in &route.steps {
            (self.before_step)()
                .and_then(|()| step.take())
                .map_err(|error| self.could_not_write(step.path(), &error))?;
            if matches!(step, Step::Move(..)) {
                moves_made = if side == Side::After {
                    moves_made + 1
                } else {
                    moves_made - 1
                };
                self.note_progress(entry, moves_made)?;
            }
        }
        let progress = progress_file(&entry.file);
        fs::remove_file(&progress).map_err(|error| self.could_not_write(&progress, &error))?;
        entry.interrupted_at = None;
        Ok(())
    }

    fn note_progress(&self, entry: &mut Entry, moves_made: usize) -> Result<()> {
        entry.interrupted_at = Some(moves_made);
        let file = progress_file(&entry.file);
        step::create_or_replace(&file, moves_made.to_string().as_bytes())
            .map_err(|error| self.could_not_write(&file, &error))
    }

    fn could_not_write(&self, path: &Path, error: &io::Error) -> Error {
        Error::new(format!(
            "could not change `{}`: {}",
            path::relative(&self.home, path),
            step::explain(error)
        ))
    }
}
