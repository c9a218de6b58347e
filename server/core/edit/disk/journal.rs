//! The last changes to a project, kept in its `.icm` folder, and the one place that makes and undoes them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::entry::{CHANGES, Entries, Entry, Stored, VERSION, number_of, progress_file};
use super::lock::{self, Lock};
use super::private;
use super::refusal::{Refusal, explain};
use super::route::{IfChanged, Route, Side};
use super::step::{self, Step};
use super::transaction::Transaction;
use crate::disk::Disk;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::{history, limits, path};

/// The save that stopped a change may be followed by others, each of which stops the way back.
const TRIES_BACK: usize = 5;
/// Each write waits until the disk has stored it, and a disk stores many at once nearly as fast as one. So a change
/// with more rewrites than `FEW_STEPS` makes this many at a time.
const LANES: usize = 16;
const FEW_STEPS: usize = 64;

/// A project's journal, locked for as long as this lives.
pub struct Journal {
    index: Arc<Index>,
    home: PathBuf,
    _lock: Lock,
}

impl Journal {
    /// Waits for any change that is under way. Plan only after this, or the plan may rest on half of that change.
    pub fn lock(index: &Arc<Index>, home: &Path) -> Result<Self> {
        let folder = path::join(home, CHANGES);
        let failed = |error: io::Error| {
            Error::new(format!(
                "could not write to `{}`, so nothing was changed: {}",
                folder.display(),
                explain(&error)
            ))
        };
        private::make_folder(index.disk(), &folder).map_err(failed)?;
        Ok(Self {
            _lock: lock::take(index, &folder).map_err(failed)?,
            index: index.clone(),
            home: home.to_owned(),
        })
    }

    fn disk(&self) -> &dyn Disk {
        self.index.disk()
    }

    pub fn entries(&self) -> Entries<'_> {
        Entries::of(self.disk(), &self.home)
    }

    /// Makes a change, or what an editor has left to make of it. If a step fails, those before it are undone.
    pub fn make(&mut self, change: &Transaction) -> Result<Route> {
        let route = self.route_to_make(change);
        let route =
            route.map_err(|why| Error::new(format!("{why}, so nothing was changed; try again")))?;
        self.prepare_for(change)?;
        let mut entry = self.add(change, Some(route.moves_made))?;
        let Err(failure) = self.take_steps(&mut entry, &route) else {
            return Ok(route);
        };
        let back = self.turn_back(&mut entry, Side::Before);
        if let Some(back) = &back {
            self.forget_undone(&entry.file, back)?;
        }
        Err(self.stopped(failure, back))
    }

    fn route_to_make(&self, change: &Transaction) -> Result<Route> {
        let (disk, home) = (self.disk(), &self.home);
        Route::find(disk, change, Side::After, 0, home, IfChanged::Refuse)
    }

    /// Makes a change to our own records and copies, which is not one to undo. Each file is replaced whole, so a
    /// kill leaves nothing to repair, and neither does a half-made change of the person's stand in the way.
    pub fn make_without_undo(&mut self, change: &Transaction) -> Result<()> {
        let route = self.route_to_make(change)?;
        self.prepare_for(change)?;
        // What moves is put away only once what takes its place is written.
        let (moves, writes): (Vec<_>, Vec<_>) = route
            .steps
            .iter()
            .partition(|step| matches!(step, Step::Move(..)));
        for step in writes.into_iter().chain(moves) {
            self.take(step, 0)?;
        }
        Ok(())
    }

    /// Refuses a change that leads outside, and has git ignore each `.icm/NAME` that it writes to.
    fn prepare_for(&self, change: &Transaction) -> Result<()> {
        let touched = change.touched();
        let is_outside = |path: &&PathBuf| !step::is_name_inside(self.disk(), &self.home, path);
        if let Some(outside) = touched.iter().find(is_outside) {
            return Err(self.could_not_write(outside, &Refusal::Outside.into()));
        }
        let folders = touched
            .iter()
            .filter_map(|path| private::folder_of(&self.home, path));
        for folder in folders.collect::<BTreeSet<_>>() {
            private::make_folder(self.disk(), &folder)
                .map_err(|error| self.could_not_write(&folder, &error))?;
        }
        Ok(())
    }

    /// Notes a change that an editor has made itself.
    pub fn note(&mut self, change: &Transaction) -> Result<()> {
        for (from, to) in &change.moves {
            history::follow_move(self.disk(), &self.home, from, to);
        }
        self.prepare_for(change)?;
        self.add(change, None).map(drop)
    }

    /// Undoes a change and drops it from the journal, or finishes it.
    pub fn go_to(&mut self, entry: &mut Entry, side: Side) -> Result<Route> {
        let route = entry.route(self.disk(), side)?;
        self.remove_staged(entry, route.moves_made);
        if let Err(failure) = self.take_steps(entry, &route) {
            let other = match side {
                Side::After => Side::Before,
                Side::Before => Side::After,
            };
            let back = self.turn_back(entry, other);
            return Err(self.stopped(failure, back));
        }
        if side == Side::Before {
            self.forget_undone(&entry.file, &route)?;
        }
        Ok(route)
    }

    /// Removes the new bytes that a kill left waiting beside their file.
    fn remove_staged(&self, entry: &Entry, moves_made: usize) {
        if !entry.is_interrupted() {
            return;
        }
        let mut files = entry.change.places(moves_made);
        files.extend(entry.change.whole_files().cloned());
        let folders: BTreeSet<&Path> = files.iter().map(|file| path::parent(file)).collect();
        for staged in folders
            .into_iter()
            .flat_map(|folder| self.disk().paths_in(folder))
        {
            if step::is_staged(&staged) && step::is_name_inside(self.disk(), &self.home, &staged) {
                // It is only litter, and no reason to stop.
                let _ = self.disk().remove_file(&staged);
            }
        }
    }

    /// Drops a change from the journal, and leaves the files as they are.
    pub fn forget(&self, file: &Path) -> Result<()> {
        self.end_entry(file, self.disk().remove_file(file))
    }

    /// The same, but its file is kept under another name if it has text that the way back has left out.
    fn forget_undone(&self, file: &Path, back: &Route) -> Result<()> {
        if !back.leaves_text_out {
            return self.forget(file);
        }
        let kept = file.with_extension("spared");
        self.end_entry(file, self.disk().rename(file, &kept))
    }

    fn end_entry(&self, file: &Path, taken_away: io::Result<()>) -> Result<()> {
        taken_away.map_err(|error| self.could_not_write(file, &error))?;
        // Only an interrupted change has one.
        let _ = self.disk().remove_file(&progress_file(file));
        Ok(())
    }

    fn add(&self, change: &Transaction, interrupted_at: Option<usize>) -> Result<Entry> {
        self.entries().refuse_if_interrupted()?;
        let earlier = self.entries().files();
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
        self.keep_the_latest(&earlier)?;
        // This comes first, or a kill could leave a change that seems made and is not.
        if let Some(moves_made) = interrupted_at {
            self.note_progress(&file, moves_made)?;
        }
        let written = serde_json::to_vec(&stored)
            .map_err(io::Error::other)
            .and_then(|bytes| step::create(self.disk(), &file, &bytes));
        if let Err(error) = written {
            let _ = self.disk().remove_file(&progress_file(&file));
            return Err(self.could_not_write(&file, &error));
        }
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
            bytes += self
                .disk()
                .metadata(file)
                .map_or(0, |metadata| metadata.len());
            if kept + 1 >= limits::UNDO_CHANGES || bytes > limits::UNDO_BYTES {
                self.forget(file)?;
            }
        }
        Ok(())
    }

    /// Goes back to a side after a step has failed, and gives the route that led there.
    fn turn_back(&self, entry: &mut Entry, side: Side) -> Option<Route> {
        for _ in 0..TRIES_BACK {
            let back = entry.route(self.disk(), side).ok()?;
            if self.take_steps(entry, &back).is_ok() {
                return Some(back);
            }
        }
        None
    }

    fn stopped(&self, failure: Error, back: Option<Route>) -> Error {
        Error::new(match back.map(|back| back.note_on_spared(&self.home)) {
            Some(None) => format!("nothing was changed, because icm-lsp {failure}"),
            Some(Some(note)) => format!("icm-lsp {failure}. It took back the rest, but {note}"),
            None => format!("{failure}. The change is half made, so undo it afterwards"),
        })
    }

    /// A change counts as half made until it is whole, or has left the journal.
    fn take_steps(&self, entry: &mut Entry, route: &Route) -> Result<()> {
        let mut moves_made = route.moves_made;
        if entry.interrupted_at != Some(moves_made) {
            self.note_progress(&entry.file, moves_made)?;
            entry.interrupted_at = Some(moves_made);
        }
        let rewrites = route
            .steps
            .iter()
            .take_while(|step| matches!(step, Step::Rewrite { .. }));
        let (rewrites, rest) = route.steps.split_at(rewrites.count());
        self.take_side_by_side(rewrites)?;
        // The disk itself shows which moves are made, unless one takes a name that another frees.
        let moves_per_note = if entry.change.reuses_names() {
            1
        } else {
            entry.change.moves.len().div_ceil(FEW_STEPS)
        };
        for step in rest {
            self.take(step, 0)?;
            if let Step::Move(from, to) = step {
                history::follow_move(self.disk(), &self.home, from, to);
                match route.side {
                    Side::After => moves_made += 1,
                    Side::Before => moves_made -= 1,
                }
                entry.interrupted_at = Some(moves_made);
                if moves_made.is_multiple_of(moves_per_note) {
                    self.note_progress(&entry.file, moves_made)?;
                }
            }
        }
        if route.side == Side::After {
            let progress = progress_file(&entry.file);
            self.disk()
                .remove_file(&progress)
                .map_err(|error| self.could_not_write(&progress, &error))?;
            entry.interrupted_at = None;
        }
        Ok(())
    }

    /// Takes steps that do not depend on each other.
    fn take_side_by_side(&self, steps: &[Step]) -> Result<()> {
        let take_all =
            |steps: &[Step], lane| steps.iter().try_for_each(|step| self.take(step, lane));
        if steps.len() <= FEW_STEPS {
            return take_all(steps, 0);
        }
        std::thread::scope(|scope| {
            let shares = steps.chunks(steps.len().div_ceil(LANES)).zip(0..);
            let lanes: Vec<_> = shares
                .map(|(share, lane)| scope.spawn(move || take_all(share, lane)))
                .collect();
            lanes.into_iter().try_for_each(|lane| {
                lane.join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn take(&self, step: &Step, lane: usize) -> Result<()> {
        match step.take(self.disk(), &self.home, lane) {
            // A sync service or a terminal may hold on to a folder. It is empty, and no reason to stop an undo.
            Err(_) if matches!(step, Step::RemoveFolder(_)) => Ok(()),
            outcome => outcome.map_err(|error| self.could_not_write(step.path(), &error)),
        }
    }

    fn note_progress(&self, entry_file: &Path, moves_made: usize) -> Result<()> {
        let file = progress_file(entry_file);
        step::create_or_replace(self.disk(), &file, moves_made.to_string().as_bytes())
            .map_err(|error| self.could_not_write(&file, &error))
    }

    fn could_not_write(&self, path: &Path, error: &io::Error) -> Error {
        Error::new(format!(
            "could not change `{}`: {}",
            path::relative(&self.home, path),
            explain(error)
        ))
    }
}
