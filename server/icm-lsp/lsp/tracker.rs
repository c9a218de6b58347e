//! Which workspaces there are, and which of them a change concerns.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use icm_core::index::{Change, Index};
use icm_core::path::{self, Within};
use icm_core::workspace::{Layout, home_of, shapes_workspaces};

#[derive(Default)]
pub struct Tracker {
    /// Each workspace's folder, and what it looked at outside that.
    known: Arc<BTreeMap<PathBuf, BTreeSet<PathBuf>>>,
    /// The reverse: who looked at each outside file or folder.
    dependents: Arc<BTreeMap<PathBuf, BTreeSet<PathBuf>>>,
    /// Kept for the workspaces that are being worked in, so that a keystroke walks no folder.
    layouts: HashMap<PathBuf, Arc<Layout>>,
    homes: HashMap<PathBuf, Option<PathBuf>>,
    /// Workspaces to check, and folders to search.
    pub dirty: BTreeSet<PathBuf>,
    pub unsearched: BTreeSet<PathBuf>,
    /// Whether the first search has finished.
    pub has_searched: bool,
}

fn under<'a, T>(
    map: &'a BTreeMap<PathBuf, T>,
    folder: &'a Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a T)> {
    map.range::<Path, _>((Bound::Included(folder), Bound::Unbounded))
        .take_while(move |(path, _)| path.is_within(folder))
}

impl Tracker {
    pub fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.known.keys()
    }

    /// Adds a workspace that may be new.
    pub fn notice(&mut self, root: &Path) {
        if !self.known.contains_key(root) {
            Arc::make_mut(&mut self.known).insert(root.to_owned(), BTreeSet::new());
            self.dirty.insert(root.to_owned());
        }
    }

    /// Records what a workspace looked at, or with `None` that it is gone.
    pub fn checked(&mut self, root: &Path, outside: Option<Vec<PathBuf>>) {
        let outside = outside.map(BTreeSet::from_iter);
        // A reader may share the two maps, and changing them would then copy them.
        if self.known.get(root) == outside.as_ref() {
            return;
        }
        let (known, dependents) = (
            Arc::make_mut(&mut self.known),
            Arc::make_mut(&mut self.dependents),
        );
        for path in known.remove(root).unwrap_or_default() {
            let of_path = dependents.entry(path.clone()).or_default();
            of_path.remove(root);
            if of_path.is_empty() {
                dependents.remove(&path);
            }
        }
        if let Some(outside) = outside {
            for path in &outside {
                dependents
                    .entry(path.clone())
                    .or_default()
                    .insert(root.to_owned());
            }
            known.insert(root.to_owned(), outside);
        }
    }

    /// A copy that knows the same workspaces, and has none to check or search.
    pub fn without_work(&self) -> Self {
        Self {
            known: self.known.clone(),
            dependents: self.dependents.clone(),
            layouts: self.layouts.clone(),
            homes: self.homes.clone(),
            has_searched: self.has_searched,
            ..Self::default()
        }
    }

    /// The workspaces that looked at a path, or at anything under it, from outside.
    pub fn dependents<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        under(&self.dependents, path)
            .flat_map(|(_, dependents)| dependents)
            .chain(
                self.dependents
                    .get(path::parent(path))
                    .into_iter()
                    .flatten(),
            )
    }

    pub fn concerned(&self, change: &Change) -> Vec<PathBuf> {
        let path = change.path();
        let mut around = path
            .ancestors()
            .filter_map(|folder| self.known.get_key_value(folder))
            .map(|(root, _)| root);
        match change {
            Change::Text(_) => around
                .next()
                .into_iter()
                .chain(self.dependents.get(path).into_iter().flatten())
                .cloned()
                .collect(),
            _ => around
                .chain(self.dependents(path))
                .chain(under(&self.known, path).map(|(root, _)| root))
                .cloned()
                .collect(),
        }
    }

    /// Takes in a change. `reshapes` says that a change of text may have made or unmade a stage.
    pub fn apply(&mut self, change: &Change, reshapes: bool) {
        self.dirty.extend(self.concerned(change));
        let path = change.path();
        let folder = match change {
            Change::Text(_) if !reshapes || !shapes_workspaces(path) => return,
            Change::Tree(_) if path::name(path) != ".git" => Some(path),
            _ => {
                (shapes_workspaces(path) || path::name(path) == ".git").then(|| path::parent(path))
            }
        };
        let is_touched = |root: &Path| {
            path.is_within(root) || folder.is_some_and(|folder| root.is_within(folder))
        };
        self.layouts.retain(|root, _| !is_touched(root));
        if let Some(folder) = folder {
            self.homes.retain(|file, home| {
                home.as_deref().is_some_and(|home| !is_touched(home)) && !file.is_within(folder)
            });
            self.dirty
                .extend(self.concerned(&Change::Tree(folder.to_owned())));
            self.unsearched.insert(folder.to_owned());
        }
    }

    pub fn layout(&mut self, index: &Index, root: &Path) -> Option<Arc<Layout>> {
        if !self.layouts.contains_key(root) {
            self.layouts
                .insert(root.to_owned(), Arc::new(Layout::read(index, root)?));
        }
        self.layouts.get(root).cloned()
    }

    /// The folder of the workspace that holds a file or folder.
    pub fn home(&mut self, index: &Index, path: &Path) -> Option<PathBuf> {
        let find = || {
            home_of(
                index,
                if index.is_folder(path) == Some(true) {
                    path
                } else {
                    path::parent(path)
                },
            )
        };
        self.homes
            .entry(path.to_owned())
            .or_insert_with(find)
            .clone()
    }

    /// Forgets what was kept for files that are not open.
    pub fn keep_only(&mut self, is_open: impl Fn(&Path) -> bool) {
        self.homes.retain(|file, _| is_open(file));
        self.layouts
            .retain(|root, _| self.homes.values().flatten().any(|home| home == root));
    }
}
