//! A plan's edits and moves. It may have thousands of each, so both are lists that can also be looked up by path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use derive_more::{Deref, IntoIterator};
use rustc_hash::FxHashMap;

use super::FileEdit;
use crate::model::Document;
use crate::path;

/// At most one edit for each file.
#[derive(Clone, Debug, Default, Deref, IntoIterator)]
pub struct Edits {
    #[deref(forward)]
    #[into_iterator(ref)]
    list: Vec<FileEdit>,
    by_file: FxHashMap<PathBuf, usize>,
}

impl Edits {
    pub fn of(&self, file: &Path) -> Option<&FileEdit> {
        self.by_file.get(file).map(|&at| &self.list[at])
    }

    pub(super) fn of_mut(&mut self, file: &Path) -> Option<&mut FileEdit> {
        self.by_file.get(file).map(|&at| &mut self.list[at])
    }

    pub(super) fn of_or_new(&mut self, document: &Arc<Document>) -> &mut FileEdit {
        let at = *self
            .by_file
            .entry(document.path.clone())
            .or_insert(self.list.len());
        if at == self.list.len() {
            self.list.push(FileEdit {
                document: document.clone(),
                changes: Vec::new(),
            });
        }
        &mut self.list[at]
    }

    pub fn retain(&mut self, is_kept: impl FnMut(&FileEdit) -> bool) {
        self.list.retain(is_kept);
        let files = self.list.iter().map(|edit| edit.document.path.clone());
        self.by_file = files.zip(0..).collect();
    }
}

/// From and to.
type Move = (PathBuf, PathBuf);

/// Moves that are meant all at once.
#[derive(Clone, Debug, Default, Deref, IntoIterator)]
pub struct Moves {
    #[deref(forward)]
    #[into_iterator(ref)]
    list: Vec<Move>,
    by_from: FxHashMap<PathBuf, usize>,
    by_to: FxHashMap<PathBuf, usize>,
}

impl Moves {
    pub fn push(&mut self, (from, to): Move) {
        self.by_from.entry(from.clone()).or_insert(self.list.len());
        self.by_to.entry(to.clone()).or_insert(self.list.len());
        self.list.push((from, to));
    }

    pub fn extend(&mut self, moves: impl IntoIterator<Item = Move>) {
        moves.into_iter().for_each(|one| self.push(one));
    }

    pub fn retain(&mut self, is_kept: impl FnMut(&Move) -> bool) {
        *self = self.list.drain(..).filter(is_kept).collect();
    }

    /// Whether a move starts at exactly this path.
    pub fn vacates(&self, path: &Path) -> bool {
        self.by_from.contains_key(path)
    }

    /// The first move of a path, or of a folder above it.
    pub fn taking(&self, path: &Path) -> Option<&Move> {
        self.first_above(&self.by_from, path)
    }

    fn first_above(&self, places: &FxHashMap<PathBuf, usize>, path: &Path) -> Option<&Move> {
        let first = path::ancestors(path)
            .filter_map(|above| places.get(above))
            .min();
        first.map(|&at| &self.list[at])
    }

    /// Where a path is once the moves are made.
    pub fn moved(&self, path: &Path) -> PathBuf {
        self.taking(path)
            .and_then(|(from, to)| path::rebase(path, from, to))
            .unwrap_or_else(|| path.to_owned())
    }

    /// What is at a path once the moves are made, by the name that it has now.
    pub fn origin(&self, path: &Path) -> Option<PathBuf> {
        match self.first_above(&self.by_to, path) {
            Some((from, to)) => path::rebase(path, to, from),
            None => self.taking(path).is_none().then(|| path.to_owned()),
        }
    }

    /// One at a time, so that none lands on a name that is still taken.
    pub fn steps(&self) -> Vec<Move> {
        let (mut steps, mut is_placed) = (Vec::new(), vec![false; self.list.len()]);
        for start in 0..self.list.len() {
            // Each move of a chain waits for the next one to free its name.
            let (mut chain, mut next) = (Vec::new(), Some(start));
            while let Some(at) = next.filter(|&at| !is_placed[at]) {
                is_placed[at] = true;
                chain.push(self.list[at].clone());
                next = self.by_from.get(&self.list[at].1).copied();
            }
            // In a circle, the first steps aside.
            if let Some((from, _)) = chain.first_mut().filter(|_| next == Some(start)) {
                let aside = from.with_file_name(format!("{}.moving", path::name(from)));
                steps.push((std::mem::replace(from, aside.clone()), aside));
            }
            steps.extend(chain.into_iter().rev());
        }
        steps
    }
}

impl FromIterator<Move> for Moves {
    fn from_iter<T: IntoIterator<Item = Move>>(moves: T) -> Self {
        let mut all = Self::default();
        all.extend(moves);
        all
    }
}
