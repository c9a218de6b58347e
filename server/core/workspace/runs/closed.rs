//! The runs that have been closed. Each has a folder in `_closed-runs/`, with its files at the paths that they had.
//!
//! No search and no pattern enters that folder. What is left behind is still read as if those files were there.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::names::{Names, OF_PIPELINES};
use crate::index::{CLOSED_RUNS, Entry};
use crate::model::{StageName, pattern};
use crate::path::{self, Within};
use crate::workspace::Workspace;
use crate::workspace::files::Files;

/// How many closed runs are asked what their files were called. One client's are named much like the next one's.
const SAMPLES: usize = 50;
/// Stands for `..` in a closed run's folder.
const ABOVE: &str = "_above";

#[derive(Clone)]
pub struct ClosedRun {
    pub name: String,
    pub folder: PathBuf,
}

impl ClosedRun {
    /// Where a path of the workspace at `root` lies once the run is closed.
    pub fn place_for(&self, root: &Path, path: &Path) -> PathBuf {
        let written = path::relative(root, path);
        let names = path::segments(&written).map(|name| if name == ".." { ABOVE } else { name });
        names.fold(self.folder.clone(), |folder, name| {
            path::join(&folder, name)
        })
    }

    /// The reverse.
    pub fn origin_of(&self, root: &Path, archived: &Path) -> PathBuf {
        let names = path::names_below(&self.folder, archived);
        let names = names.map(|name| if name == ABOVE { ".." } else { name });
        names.fold(root.to_owned(), |folder, name| path::join(&folder, name))
    }
}

/// The closed runs of one workspace. Nothing is read until it is asked for.
pub struct ClosedRuns {
    files: Rc<Files>,
    all: OnceCell<Vec<ClosedRun>>,
    /// In the order of `all`, each with the names of its files and folders in lower case.
    contents: OnceCell<(Names, Vec<OnceCell<FxHashSet<String>>>)>,
}

impl Workspace {
    /// In the order of their names.
    pub fn closed_runs(&self) -> &[ClosedRun] {
        self.closed.all()
    }
}

impl ClosedRuns {
    pub(in crate::workspace) fn new(files: &Rc<Files>) -> Self {
        Self {
            files: files.clone(),
            all: OnceCell::new(),
            contents: OnceCell::new(),
        }
    }

    fn all(&self) -> &[ClosedRun] {
        self.all.get_or_init(|| {
            let top = self.files.layout.root.join(CLOSED_RUNS);
            if self.files.is_folder(&top) != Some(true) {
                return Vec::new();
            }
            let closed_run = |entry: &Entry| {
                // A name that Windows allows no folder stands between two `_`. No run's own name starts with one.
                let inner = entry.name.strip_prefix('_');
                let inner = inner.and_then(|name| name.strip_suffix('_'));
                ClosedRun {
                    name: path::composed(inner.unwrap_or(&entry.name)),
                    folder: top.join(&*entry.name),
                }
            };
            let listing = self.files.listing(&top);
            let folders = listing.folders();
            let visible = folders.filter(|entry| !entry.name.starts_with('.'));
            visible.map(closed_run).collect()
        })
    }

    fn contents(&self) -> &(Names, Vec<OnceCell<FxHashSet<String>>>) {
        self.contents.get_or_init(|| {
            let mut names = Names::default();
            for run in self.all() {
                names.start(&run.name, OF_PIPELINES);
            }
            (names, self.all().iter().map(|_| OnceCell::new()).collect())
        })
    }

    /// The one that was typed, in any spelling.
    pub fn find(&self, typed: &str) -> Option<&ClosedRun> {
        Some(&self.all()[self.contents().0.find(typed)?])
    }

    /// Whether a file lies in the folder of a closed run.
    pub fn holds(&self, file: &Path) -> bool {
        file.is_within(self.files.layout.root.join(CLOSED_RUNS))
    }

    /// Whether a path that leads nowhere names something that a closed run has taken along.
    pub fn has_taken(&self, written: &str) -> bool {
        if self.all().is_empty() {
            return false;
        }
        let mut segments = path::segments(written).rev();
        let Some(name) = segments.find(|name| !pattern::is_pattern(name)) else {
            return false;
        };
        let (names, contents) = self.contents();
        // A link may leave out the `.md`.
        let spellings = [path::folded(name), path::folded(name) + ".md"];
        let has_it = |run: usize| {
            let held = contents[run].get_or_init(|| self.names_under(&self.all()[run].folder));
            spellings.iter().any(|name| held.contains(name))
        };
        // A name alone finds its file anywhere. A path to a run's file has the run's name in it.
        if !written.contains('/') {
            return (0..contents.len()).any(has_it);
        }
        names.mentioned_in(written).any(has_it)
    }

    fn names_under(&self, top: &Path) -> FxHashSet<String> {
        let (mut names, mut waiting) = (FxHashSet::default(), vec![top.to_owned()]);
        while let Some(folder) = waiting.pop() {
            let listing = self.files.listing(&folder);
            names.extend(listing.names().map(path::folded));
            let folders = listing.subfolders();
            waiting.extend(folders.filter(|inner| !path::name(inner).starts_with('.')));
        }
        names
    }

    /// What closed runs had directly in a folder, whose stage may have another name or number by now.
    pub(crate) fn entries_once_in(&self, folder: &Path) -> Vec<Entry> {
        let mut entries = Vec::new();
        for run in self.all().iter().take(SAMPLES) {
            let place = run.place_for(&self.files.layout.root, folder);
            let mut names = path::names_below(&run.folder, &place);
            let archived = names.try_fold(run.folder.clone(), |above, name| {
                let listing = self.files.listing(&above);
                let renamed = || {
                    listing
                        .folders()
                        .find(|old| may_be_one_stage(&old.name, name))
                };
                Some(above.join(&*listing.get(name).or_else(renamed)?.name))
            });
            if let Some(archived) = archived {
                entries.extend(self.files.listing(&archived).entries.iter().cloned());
            }
        }
        entries.retain(|entry| !entry.name.starts_with('.'));
        entries
    }
}

fn may_be_one_stage(old: &str, new: &str) -> bool {
    let both = StageName::parse(old).zip(StageName::parse(new));
    both.is_some_and(|(old, new)| old.slug == new.slug || old.order() == new.order())
}
