//! A workspace: its stages and layers, where each of its references leads, and who reads what.
//!
//! A [`Workspace`] is dropped as soon as anything changes. It reads through the index and notes what it looked
//! at outside its own folder, which tells the server what must be checked again when that changes.

mod discover;
mod expand;
mod layer;
mod layout;
mod near_miss;
mod project;
mod promise;
mod resolution;
mod resolve;
mod source;
mod suggest;
mod verdict;

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use discover::{Search, home_of, is_passed_by, search};
pub use layer::{Layer, draft_state};
pub use layout::{Layout, Stage, Topology};
pub use promise::Promise;
pub use resolution::{Resolution, State};
pub use source::{Link, Role, Source};
pub use verdict::{Fault, Verdict};

use crate::config::Config;
use crate::index::{Index, Listing, Loaded};
use crate::model::Document;
use crate::path::{self, Within};
use crate::tokens::Tokenizer;

pub struct Workspace {
    pub index: Arc<Index>,
    pub layout: Arc<Layout>,
    pub project: PathBuf,
    pub config: Arc<Config>,
    sources: OnceCell<Vec<Rc<Source>>>,
    written: OnceCell<Vec<PathBuf>>,
    others: RefCell<FxHashMap<PathBuf, Option<Rc<Source>>>>,
    promises: RefCell<FxHashMap<PathBuf, Rc<[Promise]>>>,
    outside: RefCell<FxHashSet<PathBuf>>,
    read: RefCell<FxHashSet<PathBuf>>,
}

impl Workspace {
    /// `opened` is the folder that the person opened or checked. It is the project when nothing marks one.
    pub fn new(index: &Arc<Index>, layout: Arc<Layout>, opened: Option<&Path>) -> Self {
        let root = &layout.root;
        let opened = opened.filter(|opened| root.is_within(opened));
        let project = index
            .project_above(root)
            .unwrap_or_else(|| opened.unwrap_or(root).to_owned());
        let config = index.config(root);
        let (sources, written, others, promises, outside, read) = Default::default();
        Self {
            index: index.clone(),
            layout,
            project,
            config,
            sources,
            written,
            others,
            promises,
            outside,
            read,
        }
    }

    /// The workspace whose folder is `root`, if that is one.
    pub fn at(index: &Arc<Index>, root: &Path, opened: Option<&Path>) -> Option<Self> {
        Some(Self::new(
            index,
            Arc::new(Layout::read(index, root)?),
            opened,
        ))
    }

    /// The workspace that holds a file or folder.
    pub fn around(index: &Arc<Index>, path: &Path, opened: Option<&Path>) -> Option<Self> {
        let folder = if index.is_folder(path) == Some(true) {
            path
        } else {
            path::parent(path)
        };
        Self::at(index, &home_of(index, folder)?, opened)
    }

    pub fn root(&self) -> &Path {
        &self.layout.root
    }

    pub fn stages(&self) -> &[Stage] {
        &self.layout.stages
    }

    pub fn tokenizer(&self) -> Tokenizer {
        self.index.tokenizer(&self.config)
    }

    /// A text's tokens under this workspace's settings.
    pub fn tokens(&self, text: &str) -> Option<usize> {
        Some((self.tokenizer().count(text)? as f64 * self.config.token_scale()).round() as usize)
    }

    /// A path as messages show it: from the workspace's folder.
    pub fn show(&self, path: &Path) -> String {
        path::relative(self.root(), path)
    }

    pub fn listing(&self, folder: &Path) -> Arc<Listing> {
        let listing = self.index.listing(folder);
        self.note(&listing.folder);
        listing
    }

    pub fn is_folder(&self, path: &Path) -> Option<bool> {
        self.listing(path::parent(path))
            .get(path::name(path))
            .map(|entry| entry.is_folder)
    }

    pub fn load(&self, file: &Path) -> Loaded {
        let loaded = self.index.document(file);
        let real = loaded.as_ref().map_or(file, |document| &document.path);
        if !self.read.borrow().contains(real) {
            self.read.borrow_mut().insert(real.to_owned());
            if !self.layout.owns(real) {
                self.outside.borrow_mut().insert(real.to_owned());
            }
        }
        loaded
    }

    pub fn document(&self, file: &Path) -> Option<Arc<Document>> {
        self.load(file).ok()
    }

    fn note(&self, folder: &Path) {
        if !folder.is_within(self.root()) && !self.outside.borrow().contains(folder) {
            self.outside.borrow_mut().insert(folder.to_owned());
        }
    }

    /// Notes that an answer rests on all that another workspace has read.
    pub fn depend_on(&self, other: &Self) {
        let groups = other
            .layout
            .groups()
            .map(|stages| stages[0].group().to_owned());
        self.outside.borrow_mut().extend(
            other
                .read
                .borrow()
                .iter()
                .cloned()
                .chain(groups)
                .chain(other.looked_at_outside()),
        );
    }

    /// The folders listed and the files read so far that lie outside the workspace.
    pub fn looked_at_outside(&self) -> Vec<PathBuf> {
        self.outside.borrow().iter().cloned().collect()
    }

    /// Lets the index forget the texts that this workspace read, so that memory does not grow with the project.
    pub fn release(&self) {
        self.read
            .borrow()
            .iter()
            .for_each(|file| self.index.release(file));
    }
}
