//! From wherever the disk stands to one side of a change.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::private::is_bookkeeping;
use super::step::{LITTER, Step};
use super::transaction::Transaction;
use crate::edit::names::{differ_in_case_alone, is_listed, is_taken};
use crate::error::Result;
use crate::path::{self, Within};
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
    /// How many of the change's moves are in effect now.
    pub(super) moves_made: usize,
    /// The files that it leaves as someone else saved them.
    spared: Vec<PathBuf>,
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
        change: &Transaction,
        side: Side,
        noted: usize,
        base: &Path,
        if_changed: IfChanged,
    ) -> Result<Self> {
        let moves_made = count_moves_made(&change.moves, noted);
        let mut finder = Finder {
            change,
            base,
            side,
            moves_made,
            if_changed,
            steps: Vec::new(),
            spared: Vec::new(),
        };
        match side {
            Side::After => {
                finder.rewrite(side)?;
                finder.make_folders(&change.folders_for_moves);
                finder.make_moves(change.moves[moves_made..].to_vec())?;
                finder.create_files()?;
            }
            Side::Before => {
                finder.delete_files()?;
                finder.rewrite(side)?;
                let back = change.moves[..moves_made]
                    .iter()
                    .rev()
                    .map(|(from, to)| (to.clone(), from.clone()));
                finder.make_moves(back.collect())?;
                finder.remove_folders(&change.folders_for_moves);
            }
        }
        Ok(Self {
            steps: finder.steps,
            moves_made,
            spared: finder.spared,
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
        Some(format!(
            "what was saved meanwhile is left as it is, so check the paths in {}",
            words::list(self.spared.iter().map(show))
        ))
    }

    /// Its moves as if made all at once.
    pub fn moves(&self) -> Vec<(PathBuf, PathBuf)> {
        let mut moves: Vec<(PathBuf, PathBuf)> = Vec::new();
        for step in &self.steps {
            let Step::Move(from, to) = step else { continue };
            match moves.iter_mut().find(|(_, aside)| aside == from) {
                Some((_, aside)) => aside.clone_from(to),
                None => moves.push((from.clone(), to.clone())),
            }
        }
        moves
    }

    /// Where a file that is rewritten will be at the end.
    pub fn moved(&self, file: &Path) -> PathBuf {
        self.moves()
            .iter()
            .find_map(|(from, to)| path::rebase(file, from, to))
            .unwrap_or_else(|| file.to_owned())
    }
}

/// A kill may fall between a move and the note of it, and an editor makes and undoes moves without any note.
fn count_moves_made(moves: &[(PathBuf, PathBuf)], noted: usize) -> usize {
    let is_only_at = |here: &Path, there: &Path| {
        if differ_in_case_alone(here, there) {
            is_listed(here) && !is_listed(there)
        } else {
            is_taken(here) && !is_taken(there)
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

/// A record as it is `now`, with each line that differs between `old` and `new` replaced where it is still there.
fn with_lines_replaced(now: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let [now, old, new] = [now, old, new].map(|bytes| {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        lines.collect::<Vec<_>>()
    });
    let mut replacements = FxHashMap::default();
    for difference in similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new) {
        let (gone, mut come) = (&old[difference.old_range()], &new[difference.new_range()]);
        for (at, &line) in gone.iter().enumerate() {
            // The last line of a stretch takes all that is left of the other.
            let count = if at + 1 == gone.len() {
                come.len()
            } else {
                come.len().min(1)
            };
            replacements.insert(line, come[..count].concat());
            come = &come[count..];
        }
    }
    let replaced = |line: &&[u8]| replacements.get(line).cloned().unwrap_or(line.to_vec());
    now.iter().flat_map(replaced).collect()
}

/// Gathers the steps of one route.
struct Finder<'a> {
    change: &'a Transaction,
    base: &'a Path,
    side: Side,
    moves_made: usize,
    if_changed: IfChanged,
    steps: Vec<Step>,
    spared: Vec<PathBuf>,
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

    /// What will be at a path after the steps so far, by the name that it has now.
    fn origin(&self, path: &Path) -> Option<PathBuf> {
        let mut now = path.to_owned();
        for step in self.steps.iter().rev() {
            match step {
                Step::Move(from, to) if now.is_within(to) => now = path::rebase(&now, to, from)?,
                Step::Move(gone, _) | Step::Delete(gone, _) | Step::RemoveFolder(gone)
                    if now.is_within(gone) =>
                {
                    return None;
                }
                _ => {}
            }
        }
        is_taken(&now).then_some(now)
    }

    fn rewrite(&mut self, side: Side) -> Result<()> {
        for rewrite in &self.change.rewrites {
            let file = self.change.place_of(&rewrite.file, self.moves_made);
            let (old, new, modified) = match side {
                Side::After => (rewrite.before.as_slice(), rewrite.after.as_slice(), None),
                Side::Before => (
                    rewrite.after.as_slice(),
                    rewrite.before.as_slice(),
                    rewrite.modified,
                ),
            };
            match fs::read(&file) {
                Ok(now) if now == new => {}
                Ok(now) if now == old => self.steps.push(Step::Rewrite {
                    file,
                    old: now,
                    new: new.to_vec(),
                    modified,
                }),
                Ok(now) if self.leaves_to_hook(&file) => self.steps.push(Step::Rewrite {
                    file,
                    new: with_lines_replaced(&now, old, new),
                    old: now,
                    modified: None,
                }),
                Err(_) if self.leaves_to_hook(&file) => {}
                Ok(_) => self.spare_or_refuse(&file, "has changed since")?,
                Err(_) if !file.exists() => {
                    refuse!("`{}` has been moved or deleted since", self.show(&file))
                }
                Err(error) => refuse!("`{}` cannot be read ({error})", self.show(&file)),
            }
        }
        Ok(())
    }

    fn make_moves(&mut self, moves: Vec<(PathBuf, PathBuf)>) -> Result<()> {
        for (from, to) in moves {
            if self.origin(&from).is_none() {
                // An editor takes back the move of an output, and leaves those of its records.
                let has_records = self
                    .change
                    .moves
                    .iter()
                    .any(|(moved, _)| record::is_stored(moved));
                if self.leaves_to_hook(&from) || (has_records && self.origin(&to).is_some()) {
                    continue;
                }
                refuse!("`{}` has been moved or deleted since", self.show(&from));
            }
            if self.origin(&to).is_some() && (!differ_in_case_alone(&from, &to) || is_listed(&to)) {
                if self.leaves_to_hook(&to) {
                    continue;
                }
                refuse!("`{}` is in the way", self.show(&to));
            }
            self.steps.push(Step::Move(from, to));
        }
        Ok(())
    }

    fn make_folders(&mut self, folders: &[PathBuf]) {
        for folder in folders {
            if self.origin(folder).is_none() {
                self.steps.push(Step::MakeFolder(folder.clone()));
            }
        }
    }

    fn remove_folders(&mut self, folders: &[PathBuf]) {
        let existing = folders.iter().rev().filter(|folder| folder.is_dir());
        self.steps.extend(existing.cloned().map(Step::RemoveFolder));
    }

    fn create_files(&mut self) -> Result<()> {
        self.make_folders(&self.change.folders_for_files);
        for (file, text) in &self.change.creates {
            let step = match self.origin(file).map(fs::read) {
                None => Step::Create(file.clone(), text.clone()),
                Some(Ok(now)) if now == text.as_bytes() => continue,
                // An editor creates a file empty, and holds its text unsaved.
                Some(Ok(now)) if now.is_empty() => Step::Rewrite {
                    file: file.clone(),
                    old: now,
                    new: text.clone().into(),
                    modified: None,
                },
                Some(_) => {
                    self.spare_or_refuse(file, "is in the way")?;
                    continue;
                }
            };
            self.steps.push(step);
        }
        Ok(())
    }

    fn delete_files(&mut self) -> Result<()> {
        let change = self.change;
        // A new file may take a name that a move frees. Until that move is made, what has the name is not ours.
        let is_ours = |path: &Path| {
            change.moves[self.moves_made..]
                .iter()
                .all(|(from, _)| !path.is_within(from))
        };
        let folders: Vec<PathBuf> = change
            .folders_for_files
            .iter()
            .filter(|folder| is_ours(folder))
            .cloned()
            .collect();
        let files: Vec<_> = change
            .creates
            .iter()
            .filter(|(file, _)| is_ours(file) && file.exists())
            .collect();
        for (file, text) in files {
            match fs::read(file) {
                Ok(now) if now.is_empty() || now == text.as_bytes() => {
                    self.steps.push(Step::Delete(file.clone(), now))
                }
                _ => self.spare_or_refuse(file, "has changed since")?,
            }
        }
        for entry in folders
            .iter()
            .filter_map(|folder| fs::read_dir(folder).ok())
            .flatten()
            .flatten()
        {
            let found = entry.path();
            if !folders.contains(&found)
                && !self.spared.contains(&found)
                && self.origin(&found).is_some()
                && !LITTER.contains(&path::name(&found))
            {
                self.spare_or_refuse(&found, "has been added since")?;
            }
        }
        self.remove_folders(&folders);
        Ok(())
    }
}
