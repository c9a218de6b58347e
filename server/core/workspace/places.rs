//! Finding the stages that may write a path, without asking every stage.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::pattern;
use crate::path::{self, Within};

/// Numbers that are filed under paths, in which there may be patterns.
#[derive(Default)]
pub(super) struct Places {
    /// By the part of the path before its first pattern.
    at: FxHashMap<PathBuf, Vec<usize>>,
    /// By each folder above that.
    under: FxHashMap<PathBuf, Vec<usize>>,
}

/// A path as far as it has no pattern below `top`.
fn fixed_part<'a>(path: &'a Path, top: &Path) -> &'a Path {
    let patterns = below(path, top).filter(|above| pattern::is_pattern(path::name(above)));
    patterns.last().map_or(path, path::parent)
}

/// A path and the folders above it, up to those that hold `top`.
fn below<'a>(path: &'a Path, top: &Path) -> impl Iterator<Item = &'a Path> {
    path::ancestors(path).take_while(|above| !top.is_within(above))
}

impl Places {
    pub fn add(&mut self, place: &Path, top: &Path, number: usize) {
        let fixed = fixed_part(place, top);
        self.at.entry(fixed.to_owned()).or_default().push(number);
        for above in path::ancestors(fixed).skip(1) {
            match self.under.get_mut(above) {
                Some(numbers) => numbers.push(number),
                None => _ = self.under.insert(above.to_owned(), vec![number]),
            }
        }
    }

    /// In order, those whose place may be this path, hold it or lie in it.
    pub fn around(&self, path: &Path, top: &Path) -> Vec<usize> {
        let fixed = fixed_part(path, top);
        let above = path::ancestors(fixed).filter_map(|folder| self.at.get(folder));
        let numbers = above.chain(self.under.get(fixed)).flatten().copied();
        numbers.sorted_unstable().dedup().collect()
    }
}
