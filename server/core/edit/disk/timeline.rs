//! Which of a row of steps concern a path. A change may have thousands, so they are looked up and not searched.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::path;

/// The numbers of the steps that name each path, in order.
#[derive(Default)]
pub(super) struct Timeline(FxHashMap<PathBuf, Vec<usize>>);

impl Timeline {
    /// Notes a step, which comes after all that were noted before.
    pub fn add(&mut self, step: usize, path: &Path) {
        self.0.entry(path.to_owned()).or_default().push(step);
    }

    /// The first step from `start` on that names a path or a folder above it.
    pub fn first_from(&self, start: usize, path: &Path) -> Option<usize> {
        let firsts = self
            .above(path)
            .filter_map(|steps| steps.get(steps.partition_point(|&step| step < start)));
        firsts.min().copied()
    }

    /// The last such step before `end`.
    pub fn last_before(&self, end: usize, path: &Path) -> Option<usize> {
        let lasts = self
            .above(path)
            .filter_map(|steps| steps[..steps.partition_point(|&step| step < end)].last());
        lasts.max().copied()
    }

    fn above(&self, path: &Path) -> impl Iterator<Item = &Vec<usize>> {
        path::ancestors(path).filter_map(|above| self.0.get(above))
    }
}
