//! A workspace's door to the index. It notes what was read outside the workspace, which tells the server what must
//! be checked again when that changes.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::duplicates::{self, Duplicate};
use super::layout::Layout;
use super::memo::Memo;
use super::stage::Stage;
use crate::config::Config;
use crate::index::{Index, Listing, Loaded, Unreadable};
use crate::model::Document;
use crate::path::{self, Within};
use crate::reading::{Conventions, Meaning};

/// The disk as one workspace sees it.
pub struct Files {
    pub(super) index: Arc<Index>,
    pub(super) layout: Arc<Layout>,
    pub(super) config: Arc<Config>,
    pub(super) project: PathBuf,
    listed: Memo<Arc<Listing>>,
    loaded: RefCell<FxHashMap<OsString, Loaded>>,
    sizes_and_times: Memo<Option<(u64, SystemTime)>>,
    duplicates: Memo<Arc<[Duplicate]>>,
    /// The folders listed and the files read that lie outside the workspace.
    outside: RefCell<FxHashSet<PathBuf>>,
    /// For each name that was asked about, the stages whose folder has it.
    holders: Memo<Vec<usize>>,
}

impl Files {
    pub(super) fn new(
        index: &Arc<Index>,
        layout: &Arc<Layout>,
        config: &Arc<Config>,
        project: &Path,
    ) -> Self {
        Self {
            index: index.clone(),
            layout: layout.clone(),
            config: config.clone(),
            project: project.to_owned(),
            listed: Memo::default(),
            loaded: RefCell::default(),
            sizes_and_times: Memo::default(),
            duplicates: Memo::default(),
            outside: RefCell::default(),
            holders: Memo::default(),
        }
    }

    pub fn listing(&self, folder: &Path) -> Arc<Listing> {
        self.listed.get(folder, || {
            let listing = self.index.listing(folder);
            if !listing.folder.is_within(&self.layout.root) {
                self.note_outside(&listing.folder);
            }
            listing
        })
    }

    /// The conflicted and other second copies that lie directly in a folder.
    pub fn duplicates_in(&self, folder: &Path) -> Arc<[Duplicate]> {
        let find = || duplicates::among(folder, &self.listing(folder)).into();
        self.duplicates.get(folder, find)
    }

    /// What a file or folder is a second copy of, if it is one.
    pub fn duplicate(&self, path: &Path) -> Option<Duplicate> {
        let all = self.duplicates_in(path::parent(path));
        let at = all.binary_search_by(|one| path::name(&one.path).cmp(path::name(path)));
        Some(all[at.ok()?].clone())
    }

    /// The stages, in order, that have a file or folder of this name directly in theirs.
    pub(super) fn stages_holding(&self, name: &str) -> impl Iterator<Item = &Stage> {
        let stages = &self.layout.stages;
        let holds_it = |stage: &Stage| self.listing(&stage.folder).has(name);
        let find = || stages.iter().positions(holds_it).collect();
        self.holders
            .get(name, find)
            .into_iter()
            .map(|at| &stages[at])
    }

    /// Whether a path is a folder; `None` when nothing has exactly that name.
    pub fn is_folder(&self, path: &Path) -> Option<bool> {
        let listing = self.listing(path::parent(path));
        listing.get(path::name(path)).map(|entry| entry.is_folder)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.is_folder(path) == Some(false)
    }

    /// Whether a file or folder has exactly this name.
    pub fn exists(&self, path: &Path) -> bool {
        self.is_folder(path).is_some()
    }

    /// A file's length, and when it was last written. Every run asks this of the same references.
    pub fn size_and_time(&self, file: &Path) -> Option<(u64, SystemTime)> {
        self.sizes_and_times.get(file, || {
            let found = self.index.disk().target(file).ok()?;
            Some((found.len(), found.modified().ok()?))
        })
    }

    pub fn modified(&self, file: &Path) -> Option<SystemTime> {
        Some(self.size_and_time(file)?.1)
    }

    /// Nothing outside the project is read, by whatever path or link it is reached.
    pub fn load(&self, file: &Path) -> Loaded {
        if let Some(known) = self.loaded.borrow().get(file.as_os_str()) {
            return known.clone();
        }
        let real = self.index.real(file);
        if !real.is_within(&self.project) {
            return Err(Unreadable::Outside);
        }
        let loaded = self.index.document_at(real);
        let real = real_path(file, &loaded);
        if !self.layout.owns(real) {
            self.note_outside(real);
        }
        self.loaded.borrow_mut().insert(file.into(), loaded.clone());
        loaded
    }

    /// [`Self::load`], but a Word, PDF or Excel file is converted. That is slow, so no rule and no record asks for it.
    pub fn text(&self, file: &Path) -> Loaded {
        let is_convertible = path::is_convertible(path::name(file));
        // What a program exports as `.xls` or `.doc` is often plain text.
        match self.load(file) {
            Err(Unreadable::Binary | Unreadable::TooLarge) if is_convertible => {
                self.index.converted(file)
            }
            loaded => loaded,
        }
    }

    pub fn is_inside(&self, path: &Path) -> bool {
        self.index.real(path).is_within(&self.project)
    }

    pub fn document(&self, file: &Path) -> Option<Arc<Document>> {
        self.load(file).ok()
    }

    /// How a file reads by its words alone.
    pub fn meaning(&self, document: &Arc<Document>) -> Arc<Meaning> {
        self.index.meaning(document, &Conventions::of(&self.config))
    }

    /// The layouts of the workspaces that hold this one, the nearest first, each with the `shared` ones inside it.
    pub(super) fn layouts_above(&self, is_shared: impl Fn(&str) -> bool) -> Vec<Layout> {
        let shared_in = |layout: &Layout| -> Vec<Layout> {
            let shared = layout
                .nested
                .iter()
                .filter(|folder| is_shared(path::name(folder)));
            shared
                .filter_map(|folder| Layout::read(&self.index, folder))
                .collect()
        };
        let mut layouts = shared_in(&self.layout);
        for folder in path::ancestors_within(&self.layout.root, &self.project).skip(1) {
            if let Some(layout) = Layout::read(&self.index, folder) {
                let shared = shared_in(&layout);
                layouts.push(layout);
                layouts.extend(shared);
            }
        }
        for file in layouts.iter().flat_map(|layout| &layout.files) {
            self.note_outside(path::parent(file));
        }
        layouts
    }

    fn note_outside(&self, path: &Path) {
        if !self.outside.borrow().contains(path) {
            self.outside.borrow_mut().insert(path.to_owned());
        }
    }

    /// Notes that an answer rests on all that another workspace has read.
    pub fn depend_on(&self, other: &Self) {
        let mut outside = self.outside.borrow_mut();
        for (file, loaded) in other.loaded.borrow().iter() {
            outside.insert(real_path(file.as_ref(), loaded).to_owned());
        }
        let groups = other.layout.groups();
        outside.extend(groups.map(|stages| stages[0].group().to_owned()));
        outside.extend(other.looked_at_outside());
    }

    pub(super) fn look_outside_as(&self, earlier: &Self) {
        self.outside
            .borrow_mut()
            .extend(earlier.looked_at_outside());
    }

    pub fn looked_at_outside(&self) -> Vec<PathBuf> {
        self.outside.borrow().iter().cloned().collect()
    }

    /// Lets the index forget the texts that were read, so that memory does not grow with the project.
    pub fn release(&self) {
        for (file, loaded) in self.loaded.borrow().iter() {
            self.index.release(real_path(file.as_ref(), loaded));
        }
    }
}

fn real_path<'a>(file: &'a Path, loaded: &'a Loaded) -> &'a Path {
    loaded.as_ref().map_or(file, |document| &document.path)
}
