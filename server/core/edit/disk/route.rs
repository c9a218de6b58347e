//! From wherever the disk stands to one side of a change.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::private::{self, is_bookkeeping};
use super::step::{Step, is_inside, is_litter};
use super::timeline::Timeline;
use super::transaction::{Bytes, Transaction};
use crate::disk::Disk;
use crate::edit::Moves;
use crate::edit::names::differ_in_case_alone;
use crate::error::Result;
use crate::path;
use crate::runs::record;
use crate::{refuse, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

/// The steps that are still to take. There are none when the disk is on that side already.
#[derive(Debug)]
pub struct Route {
    pub steps: Vec<Step>,
    pub(super) side: Side,
    /// How many of the change's moves are in effect now.
    pub(super) moves_made: usize,
    /// The files that it leaves as someone else saved them.
    spared: Vec<PathBuf>,
    /// Whether one of those lacks text that the change took out of it, which only the journal may still have.
    pub(super) leaves_text_out: bool,
    /// Its moves as if made all at once.
    moves: Moves,
}

/// What to do about a file that holds neither side's text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IfChanged {
    Refuse,
    /// For a change that is half made, since a refusal would leave it so.
    Spare,
}

impl Route {
    /// Fails, naming the file from `base`, if anything is as neither side has it. `noted` is how many moves were last
    /// known to be in effect: after two folders swap names, the disk alone cannot tell.
    pub(super) fn find(
        disk: &dyn Disk,
        change: &Transaction,
        side: Side,
        noted: usize,
        base: &Path,
        if_changed: IfChanged,
    ) -> Result<Self> {
        let moves_made = count_moves_made(disk, &change.moves, noted);
        let mut finder = Finder {
            disk,
            timeline: Timeline::default(),
            change,
            base,
            side,
            moves_made,
            if_changed,
            steps: Vec::new(),
            spared: Vec::new(),
            leaves_text_out: false,
        };
        let (early, late): (Vec<_>, Vec<_>) =
            (change.creates.iter()).partition(|(file, _)| change.hides_moves(file));
        match side {
            Side::After => {
                finder.rewrite()?;
                finder.make_folders(&change.folders_for_moves);
                finder.create_files(early)?;
                finder.make_moves(change.moves[moves_made..].to_vec())?;
                finder.make_folders(&change.folders_for_files);
                finder.create_files(late)?;
                finder.make_copies()?;
                finder.delete_files(&change.deletes)?;
                finder.remove_folders(&change.emptied);
            }
            Side::Before => {
                finder.make_folders(&change.emptied);
                finder.create_files(&change.deletes)?;
                finder.delete_copies()?;
                finder.take_away_new_files(late)?;
                finder.rewrite()?;
                let back = change.moves[..moves_made]
                    .iter()
                    .rev()
                    .map(|(from, to)| (to.clone(), from.clone()));
                finder.make_moves(back.collect())?;
                finder.delete_files(early)?;
                finder.remove_folders(&change.folders_for_moves);
            }
        }
        Ok(Self {
            moves: all_at_once(&finder.steps),
            steps: finder.steps,
            side,
            moves_made,
            spared: finder.spared,
            leaves_text_out: finder.leaves_text_out,
        })
    }

    /// Whether any file is still to be written, moved or deleted.
    pub fn has_work(&self) -> bool {
        self.steps
            .iter()
            .any(|step| !matches!(step, Step::MakeFolder(_) | Step::RemoveFolder(_)))
    }

    /// Names, from `base`, the files that it leaves as someone else saved them.
    pub fn note_on_spared(&self, base: &Path) -> Option<String> {
        if self.spared.is_empty() {
            return None;
        }
        let show = |file: &PathBuf| path::relative(base, &self.moved(file));
        let mut note = format!(
            "what was saved meanwhile is left as it is, so check the paths in {}",
            words::list(self.spared.iter().map(show))
        );
        if self.leaves_text_out {
            note += "; the earlier text is kept in a `.spared` file in `.icm/undo`";
        }
        Some(note)
    }

    /// Its moves as if made all at once.
    pub fn moves(&self) -> Vec<(PathBuf, PathBuf)> {
        self.moves.to_vec()
    }

    /// Where a file that is rewritten will be at the end.
    pub fn moved(&self, file: &Path) -> PathBuf {
        self.moves.moved(file)
    }
}

/// The moves among some steps, with one that goes by way of a name aside as one move.
fn all_at_once(steps: &[Step]) -> Moves {
    let (mut moves, mut by_end) = (Vec::<(PathBuf, PathBuf)>::new(), FxHashMap::default());
    for step in steps {
        let Step::Move(from, to) = step else { continue };
        let at = by_end.remove(from).unwrap_or(moves.len());
        match moves.get_mut(at) {
            Some((_, aside)) => aside.clone_from(to),
            None => moves.push((from.clone(), to.clone())),
        }
        by_end.insert(to, at);
    }
    moves.into_iter().collect()
}

/// Whether a write in place, from one text to the other, may have been cut off to leave these bytes.
fn is_torn(now: &[u8], old: &[u8], new: &[u8]) -> bool {
    let is_of_either = |(at, byte)| old.get(at) == Some(byte) || new.get(at) == Some(byte);
    now.len() >= old.len().min(new.len()) && now.iter().enumerate().all(is_of_either)
}

/// A kill may fall between a move and the note of it, and an editor makes and undoes moves without any note.
fn count_moves_made(disk: &dyn Disk, moves: &[(PathBuf, PathBuf)], noted: usize) -> usize {
    let is_only_at = |here: &Path, there: &Path| {
        if differ_in_case_alone(here, there) {
            disk.is_listed(here) && !disk.is_listed(there)
        } else {
            disk.is_taken(here) && !disk.is_taken(there)
        }
    };
    let mut made = noted.min(moves.len());
    while moves
        .get(made)
        .is_some_and(|(from, to)| is_only_at(to, from))
    {
        made += 1;
    }
    while made > 0 && is_only_at(&moves[made - 1].0, &moves[made - 1].1) {
        made -= 1;
    }
    made
}

/// A file with all its bytes.
type WholeFile = (PathBuf, Bytes);

/// Gathers the steps of one route.
struct Finder<'a> {
    disk: &'a dyn Disk,
    change: &'a Transaction,
    base: &'a Path,
    side: Side,
    moves_made: usize,
    if_changed: IfChanged,
    steps: Vec<Step>,
    /// The steps that bring or take away each path.
    timeline: Timeline,
    spared: Vec<PathBuf>,
    leaves_text_out: bool,
}

impl Finder<'_> {
    fn show(&self, path: &Path) -> String {
        path::relative(self.base, path)
    }

    fn spare_or_refuse(&mut self, file: &Path, why: &str) -> Result<()> {
        if self.leaves_to_hook(file) {
            return Ok(());
        }
        if self.if_changed == IfChanged::Refuse {
            refuse!("`{}` {why}", self.show(file));
        }
        self.spared.push(file.to_owned());
        Ok(())
    }

    /// Whether an undo leaves a path to the hook, which may have written it since.
    fn leaves_to_hook(&self, path: &Path) -> bool {
        self.side == Side::Before && is_bookkeeping(self.base, path)
    }

    /// Takes the change out of a record that the hook has written to since, given the record before and after it.
    fn take_back(&mut self, file: PathBuf, sides: [&[u8]; 2], now: Vec<u8>) {
        let [before, after, text] = [sides[0], sides[1], &now].map(String::from_utf8_lossy);
        if let Some(new) = record::taken_back(&before, &after, &text).filter(|new| *new != text) {
            self.push(Step::Rewrite {
                file,
                old: now,
                new: new.into(),
                modified: None,
            });
        }
    }

    fn push(&mut self, step: Step) {
        match &step {
            Step::Move(from, to) => {
                self.timeline.add(self.steps.len(), from);
                self.timeline.add(self.steps.len(), to);
            }
            Step::Delete(..) | Step::DeleteCopy(_) | Step::RemoveFolder(_) => {
                self.timeline.add(self.steps.len(), step.path())
            }
            _ => {}
        }
        self.steps.push(step);
    }

    /// What will be at a path after the steps so far, by the name that it has now.
    fn origin(&self, path: &Path) -> Option<PathBuf> {
        let (mut now, mut end) = (path.to_owned(), self.steps.len());
        while let Some(at) = self.timeline.last_before(end, &now) {
            let Step::Move(from, to) = &self.steps[at] else {
                return None;
            };
            (now, end) = (path::rebase(&now, to, from)?, at);
        }
        self.disk.is_taken(&now).then_some(now)
    }

    fn rewrite(&mut self) -> Result<()> {
        let places = self.change.places(self.moves_made);
        for (rewrite, file) in self.change.rewrites.iter().zip(places) {
            if !is_inside(self.disk, self.base, &file) {
                refuse!("`{}` leads outside the project", self.show(&file));
            }
            let (before, after) = (rewrite.before.as_slice(), rewrite.after.as_slice());
            let (old, new, modified) = match self.side {
                Side::After => (before, after, None),
                Side::Before => (after, before, rewrite.modified),
            };
            // Only a file with hard links is written in place.
            let may_be_torn = self.if_changed == IfChanged::Spare
                && self.disk.has_other_names(&file).unwrap_or(false);
            match self.disk.read(&file) {
                Ok(now) if now == new => {}
                Ok(now) if now == old || (may_be_torn && is_torn(&now, old, new)) => {
                    self.push(Step::Rewrite {
                        file,
                        old: now,
                        new: new.to_vec(),
                        modified,
                    })
                }
                Ok(now) if self.leaves_to_hook(&file) => self.take_back(file, [new, old], now),
                Err(_) if self.leaves_to_hook(&file) => {}
                Ok(now) => {
                    self.spare_or_refuse(&file, "has changed since")?;
                    self.leaves_text_out |=
                        self.side == Side::Before && rewrite.took_a_line_that_is_not_in(&now);
                }
                Err(_) if !self.disk.is_taken(&file) => {
                    refuse!("`{}` has been moved or deleted since", self.show(&file))
                }
                Err(error) => refuse!("`{}` cannot be read ({error})", self.show(&file)),
            }
        }
        Ok(())
    }

    fn make_moves(&mut self, moves: Vec<(PathBuf, PathBuf)>) -> Result<()> {
        // An editor takes back the move of an output, and leaves those of its records.
        let has_records = self
            .change
            .moves
            .iter()
            .any(|(moved, _)| record::is_stored(moved));
        for (from, to) in moves {
            if self.origin(&from).is_none() {
                if self.leaves_to_hook(&from) || (has_records && self.origin(&to).is_some()) {
                    continue;
                }
                refuse!("`{}` has been moved or deleted since", self.show(&from));
            }
            let in_the_way = self
                .origin(&to)
                .filter(|_| !differ_in_case_alone(&from, &to) || self.disk.is_listed(&to));
            // An earlier undo may have had to leave an empty folder.
            let is_hollow =
                |now: &Path| now == to && self.disk.is_folder(now) && is_litter(self.disk, now);
            if in_the_way.as_deref().is_some_and(is_hollow) {
                self.push(Step::RemoveFolder(to.clone()));
            } else if in_the_way.is_some() {
                if self.leaves_to_hook(&to) {
                    continue;
                }
                refuse!("`{}` is in the way", self.show(&to));
            }
            self.push(Step::Move(from, to));
        }
        Ok(())
    }

    fn make_folders(&mut self, folders: &[PathBuf]) {
        for folder in folders {
            if self.origin(folder).is_none() {
                self.push(Step::MakeFolder(folder.clone()));
            }
        }
    }

    fn remove_folders(&mut self, folders: &[PathBuf]) {
        for folder in folders.iter().rev() {
            if self.disk.is_folder(folder) {
                self.push(Step::RemoveFolder(folder.clone()));
            }
        }
    }

    fn create_files<'f>(&mut self, files: impl IntoIterator<Item = &'f WholeFile>) -> Result<()> {
        for (file, text) in files {
            let step = match self.origin(file).map(|now| self.disk.read(&now)) {
                None => Step::Create(file.clone(), text.as_slice().to_vec()),
                Some(Ok(now)) if now == text.as_slice() => continue,
                // An editor creates a file empty, and holds its text unsaved.
                Some(Ok(now)) if now.is_empty() => Step::Rewrite {
                    file: file.clone(),
                    old: now,
                    new: text.as_slice().to_vec(),
                    modified: None,
                },
                Some(_) => {
                    self.spare_or_refuse(file, "is in the way")?;
                    continue;
                }
            };
            self.push(step);
        }
        Ok(())
    }

    fn make_copies(&mut self) -> Result<()> {
        for copied in &self.change.copies {
            if !self.disk.is_taken(&copied.copy) {
                self.push(Step::Copy(copied.clone()));
            } else if !copied.is_in(self.disk, &copied.copy) {
                self.spare_or_refuse(&copied.copy, "is in the way")?;
            }
        }
        Ok(())
    }

    fn delete_copies(&mut self) -> Result<()> {
        for copied in &self.change.copies {
            if !self.disk.is_taken(&copied.copy) {
                continue;
            }
            if !copied.is_in(self.disk, &copied.copy) {
                self.spare_or_refuse(&copied.copy, "has changed since")?;
            } else if !copied.is_in(self.disk, &copied.original) {
                let original = self.show(&copied.original);
                let why = format!("is all that is left of `{original}`, which has gone or changed");
                self.spare_or_refuse(&copied.copy, &why)?;
            } else {
                self.push(Step::DeleteCopy(copied.clone()));
            }
        }
        Ok(())
    }

    fn delete_files<'f>(&mut self, files: impl IntoIterator<Item = &'f WholeFile>) -> Result<()> {
        for (file, text) in files {
            // A later record may share a copy.
            if !self.disk.is_taken(file) || private::folder_of(self.base, file).is_some() {
                continue;
            }
            match self.disk.read(file) {
                Ok(now) if now.is_empty() || now == text.as_slice() => {
                    self.push(Step::Delete(file.clone(), now))
                }
                Ok(now) if self.leaves_to_hook(file) => {
                    self.take_back(file.clone(), [b"", text.as_slice()], now)
                }
                _ => self.spare_or_refuse(file, "has changed since")?,
            }
        }
        Ok(())
    }

    /// Deletes some of the files that the change has created, and then the folders that it made for them.
    fn take_away_new_files(&mut self, files: Vec<&WholeFile>) -> Result<()> {
        let change = self.change;
        // A new file may take a name that a move frees. Until that move is made, what has the name is not ours.
        let (departures, moves_made) = (change.departures(), self.moves_made);
        let is_ours = |path: &Path| departures.first_from(moves_made, path).is_none();
        let folders: Vec<PathBuf> = change
            .folders_for_files
            .iter()
            .filter(|folder| is_ours(folder))
            .cloned()
            .collect();
        self.delete_files(files.into_iter().filter(|(file, _)| is_ours(file)))?;
        let disk = self.disk;
        for found in folders.iter().flat_map(|folder| disk.paths_in(folder)) {
            if !folders.contains(&found)
                && !self.spared.contains(&found)
                && self.origin(&found).is_some()
                && !is_litter(disk, &found)
            {
                self.spare_or_refuse(&found, "has been added since")?;
            }
        }
        self.remove_folders(&folders);
        Ok(())
    }
}
