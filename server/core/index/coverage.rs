//! Which watches to hold, so that every listed folder is seen by one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use notify::RecursiveMode;

use crate::config;
use crate::disk::{Disk, System};
use crate::model::{CONTEXT, MAPS};
use crate::path::Within;

/// A watch to start, and those that it makes needless.
pub(super) struct Step {
    pub folder: PathBuf,
    pub mode: RecursiveMode,
    pub replaces: Vec<PathBuf>,
}

pub(super) struct Coverage {
    /// Whether to watch whole trees from their tops, and not each folder by itself.
    watches_trees: bool,
    /// The folders that the editor has open.
    pub roots: BTreeSet<PathBuf>,
    held: BTreeMap<PathBuf, RecursiveMode>,
}

impl Coverage {
    pub fn new(watches_trees: bool) -> Self {
        Self {
            watches_trees,
            roots: BTreeSet::new(),
            held: BTreeMap::new(),
        }
    }

    /// What it takes to see the changes in a folder; `None` if a watch sees them already.
    pub fn step_for(&self, folder: &Path) -> Option<Step> {
        let is_tree = |above: &Path| self.held.get(above) == Some(&RecursiveMode::Recursive);
        if self.held.contains_key(folder) || (self.watches_trees && folder.ancestors().any(is_tree))
        {
            return None;
        }
        Some(match self.top_of(folder) {
            Some(top) => Step {
                folder: top.to_owned(),
                mode: RecursiveMode::Recursive,
                replaces: self
                    .within(top)
                    .filter(|held| *held != top)
                    .cloned()
                    .collect(),
            },
            None => Step {
                folder: folder.to_owned(),
                mode: RecursiveMode::NonRecursive,
                replaces: Vec::new(),
            },
        })
    }

    /// The top of the tree to watch a folder from, unless it is to be watched alone.
    fn top_of<'a>(&self, folder: &'a Path) -> Option<&'a Path> {
        if !self.watches_trees {
            return None;
        }
        let mut top = None;
        for above in folder.ancestors().take_while(|above| !is_busy(above)) {
            let is_repository = System.exists(&above.join(".git"));
            if is_repository || self.roots.contains(above) || has_workspace_files(above) {
                top = Some(above);
            }
            if is_repository {
                break;
            }
        }
        // A folder on the way to a project may hold a whole disk, and its own names are all that matter.
        let is_on_the_way = is_busy(folder) || self.within(folder).next().is_some();
        top.or((!is_on_the_way).then_some(folder))
    }

    pub fn hold(&mut self, step: Step) {
        for replaced in &step.replaces {
            self.held.remove(replaced);
        }
        self.held.insert(step.folder, step.mode);
    }

    /// Gives up the watches at and under a folder, and returns them.
    pub fn release(&mut self, folder: &Path) -> Vec<PathBuf> {
        let released: Vec<PathBuf> = self.within(folder).cloned().collect();
        for watch in &released {
            self.held.remove(watch);
        }
        released
    }

    fn within<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.held
            .range::<Path, _>((Bound::Included(folder), Bound::Unbounded))
            .map(|(held, _)| held)
            .take_while(move |held| held.is_within(folder))
    }
}

fn has_workspace_files(folder: &Path) -> bool {
    let mut names = [config::FILE_NAME, CONTEXT].into_iter().chain(MAPS);
    names.any(|name| System.exists(&folder.join(name)))
}

/// Whether a folder is a drive, or is or holds the home folder or the temporary one.
fn is_busy(folder: &Path) -> bool {
    static BUSY: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        std::env::home_dir()
            .into_iter()
            .chain([std::env::temp_dir()])
            .filter_map(|busy| System.real(&busy).ok())
            .collect()
    });
    folder.parent().is_none() || BUSY.iter().any(|busy| busy.is_within(folder))
}

/// Whether a folder is listed only on the way up to a project, and so busy that watching it would keep the server
/// awake.
pub(super) fn is_too_busy_to_watch(folder: &Path) -> bool {
    is_busy(folder)
        && ![config::FILE_NAME, CONTEXT]
            .iter()
            .any(|name| System.exists(&folder.join(name)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path;
    use crate::testing::Fixture;

    /// The watches that are held once the folders have been listed in order, each tree with `**` after it.
    fn watches(watches_trees: bool, listed: &[&str]) -> Vec<String> {
        let fixture = Fixture::new("//- blog/CLAUDE.md\n//- blog/stages/01-a/CONTEXT.md");
        let mut coverage = Coverage::new(watches_trees);
        for folder in listed.iter().map(|name| path::join(&fixture.root, name)) {
            if let Some(step) = coverage.step_for(&folder) {
                coverage.hold(step);
            }
            assert!(coverage.step_for(&folder).is_none(), "it is watched once");
        }
        let show = |(folder, mode): (&PathBuf, &RecursiveMode)| {
            let stars = if *mode == RecursiveMode::Recursive {
                "/**"
            } else {
                ""
            };
            path::relative(&fixture.root, folder) + stars
        };
        coverage.held.iter().map(show).collect()
    }

    #[test]
    fn a_tree_is_watched_from_its_top_and_nowhere_below() {
        let listed = [
            "blog/stages/01-a",
            "blog",
            ".",
            "..",
            "../notes",
            "../notes/old",
        ];
        assert_eq!(watches(true, &listed), ["..", "../notes/**", "./**"]);
    }

    #[test]
    fn without_trees_only_what_is_listed_is_watched() {
        let listed = ["blog/stages/01-a", "blog"];
        assert_eq!(watches(false, &listed), ["blog", "blog/stages/01-a"]);
    }

    #[test]
    fn a_new_top_takes_the_place_of_the_watches_under_it() {
        let folder = tempfile::tempdir().unwrap();
        let top = path::canonical(folder.path()).unwrap();
        let mut coverage = Coverage::new(true);
        coverage.hold(coverage.step_for(&top.join("a/b")).unwrap());
        coverage.roots.insert(top.clone());
        let step = coverage.step_for(&top).unwrap();
        assert_eq!(step.replaces, [top.join("a/b")]);
        coverage.hold(step);
        assert_eq!(coverage.release(&top), [top]);
    }
}
