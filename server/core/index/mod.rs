//! The cached view of the disk: folder listings, documents, settings and ignore files, with open buffers on top.
//!
//! Everything is cached until [`Index::refresh`] says that it changed. A value is read while its slot is locked, so
//! a refresh on another thread can never be overtaken by an older read.

mod buffer;
mod conversions;
mod coverage;
mod file;
mod git;
mod listing;
mod meanings;
mod person;
mod privacy;
mod refresh;
mod tracked;
mod walk;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, RwLock};

use dashmap::DashMap;
use ignore::gitignore::Gitignore;
use rustc_hash::FxHashMap;

pub use conversions::convert_with;
pub use file::Unreadable;
pub use git::read_rules;
pub use listing::{Entry, Listing};
pub use privacy::Privacy;
pub use refresh::Change;
pub use tracked::tracked_among;
pub use walk::{CLOSED_RUNS, Filter, RECORDS};
pub use watch::{Sighting, Watcher};

use crate::config::{self, Config};
use crate::disk::{BeforeMoves, Disk, System};
use crate::model::Document;
use crate::path;
use crate::tokens::Tokenizer;

pub type Loaded = Result<Arc<Document>, Unreadable>;
type ByPath<T> = DashMap<PathBuf, T, rustc_hash::FxBuildHasher>;

/// Settings from the command line or the editor, which win over `icm.toml`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    pub pedantic: bool,
    pub tokenizer: Option<Tokenizer>,
}

/// The files as they are now, or with the open ones as they were at some moment.
#[derive(Clone, Default)]
pub struct Index {
    shared: Arc<Shared>,
    /// In a snapshot, the texts that were open. They win over any later ones.
    frozen: FxHashMap<PathBuf, Arc<Document>>,
    /// The folders that show less here than they hold.
    thinned: FxHashMap<PathBuf, Arc<Listing>>,
    /// Whether it waits for a conversion, even where that could be left to the background.
    waits: bool,
}

/// What an index has in common with its snapshots. Every key is a real path, with links resolved, so that a file
/// reached two ways is one document.
#[derive(Default)]
struct Shared {
    /// In place of the real one.
    disk: Option<Arc<dyn Disk>>,
    listings: ByPath<Arc<Listing>>,
    documents: ByPath<Loaded>,
    meanings: ByPath<Vec<meanings::Cached>>,
    conversions: ByPath<Arc<conversions::Conversion>>,
    background: OnceLock<conversions::Background>,
    buffers: ByPath<buffer::Buffer>,
    configs: ByPath<Arc<Config>>,
    gitignores: ByPath<Arc<Gitignore>>,
    /// By the folder of each repository.
    excludes: ByPath<git::Exclude>,
    watcher: OnceLock<Watcher>,
    overrides: RwLock<Overrides>,
}

impl Index {
    pub fn new(overrides: Overrides) -> Arc<Self> {
        let index = Self::default();
        index.set_overrides(overrides);
        Arc::new(index)
    }

    pub fn on(disk: Arc<dyn Disk>) -> Arc<Self> {
        let shared = Arc::new(Shared {
            disk: Some(disk),
            ..Shared::default()
        });
        Arc::new(Self {
            shared,
            ..Self::default()
        })
    }

    /// The files as they were before some moves, with the text that the open ones have now.
    pub fn before_moves(&self, disk: &BeforeMoves) -> Arc<Self> {
        let before = Self::on(Arc::new(disk.clone()));
        before.set_overrides(self.overrides());
        let buffers = self.shared.buffers.iter();
        let open: Vec<PathBuf> = buffers.map(|buffer| buffer.key().clone()).collect();
        for file in open.iter().filter(|file| self.disk().exists(file)) {
            if let Some(document) = self.buffer(file) {
                before.open(&disk.place_before(file), &document.text);
            }
        }
        before
    }

    /// The disk itself, past every cache.
    pub fn disk(&self) -> &dyn Disk {
        self.shared.disk.as_deref().unwrap_or(&System)
    }

    /// From now on, watches each folder just before it is first listed, so that no change falls in between.
    pub fn watch_with(&self, watcher: Watcher) -> &Watcher {
        self.shared.watcher.get_or_init(|| watcher)
    }

    pub fn watcher(&self) -> Option<&Watcher> {
        self.shared.watcher.get()
    }

    pub fn overrides(&self) -> Overrides {
        self.shared
            .overrides
            .read()
            .map(|overrides| *overrides)
            .unwrap_or_default()
    }

    /// The tokenizer under these settings, unless the command line or the editor chose one.
    pub fn tokenizer(&self, config: &Config) -> Tokenizer {
        self.overrides()
            .tokenizer
            .unwrap_or(config.settings.tokenizer)
    }

    pub fn set_overrides(&self, new: Overrides) {
        if let Ok(mut overrides) = self.shared.overrides.write() {
            *overrides = new;
        }
    }

    /// What a folder holds. One that is missing or unreadable holds nothing.
    pub fn listing(&self, folder: &Path) -> Arc<Listing> {
        if let Some(known) = self.known_listing(folder) {
            return known;
        }
        let real = self.real(folder);
        let unsaved = self.unsaved_files();
        let read = || {
            self.watcher().inspect(|watcher| watcher.watch(&real));
            Arc::new(Listing::read(self.disk(), &real, &unsaved))
        };
        self.shared
            .listings
            .entry(real.clone())
            .or_insert_with(read)
            .clone()
    }

    fn known_listing(&self, folder: &Path) -> Option<Arc<Listing>> {
        let thinned = self.thinned.get(folder).cloned();
        thinned.or_else(|| self.shared.listings.get(folder).map(|known| known.clone()))
    }

    /// An index that has these listings in place of the disk's. It shares all that is cached.
    pub fn with_listings(&self, listings: Vec<Listing>) -> Arc<Self> {
        let by_folder = |listing: Listing| (listing.folder.clone(), Arc::new(listing));
        Arc::new(Self {
            shared: self.shared.clone(),
            frozen: self.frozen.clone(),
            thinned: listings.into_iter().map(by_folder).collect(),
            waits: self.waits,
        })
    }

    /// The path with its links resolved, as far as it exists.
    pub fn real(&self, path: &Path) -> PathBuf {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else {
            return path.to_owned();
        };
        match self.known_listing(folder) {
            Some(listing) => match listing.get(path::name(path)) {
                Some(entry) => listing.real_path_of(entry),
                None => self.disk().real(path).unwrap_or_else(|_| path.to_owned()),
            },
            None => self
                .disk()
                .real(path)
                .unwrap_or_else(|_| self.real(folder).join(name)),
        }
    }

    /// Whether the path is a folder; `None` when nothing has exactly that name.
    pub fn is_folder(&self, path: &Path) -> Option<bool> {
        let Some(folder) = path.parent() else {
            return Some(true);
        };
        self.listing(folder)
            .get(path::name(path))
            .map(|entry| entry.is_folder)
    }

    /// A file's text: the editor's while it is open, otherwise the disk's.
    pub fn document(&self, file: &Path) -> Loaded {
        if let Some(known) = self
            .open_document(file)
            .or_else(|| self.shared.documents.get(file).map(|known| known.clone()))
        {
            return known;
        }
        self.document_at(self.real(file))
    }

    /// The same, by a path whose links are resolved already.
    pub fn document_at(&self, real: PathBuf) -> Loaded {
        // Listing the folder starts the watch on it.
        self.listing(path::parent(&real));
        if let Some(open) = self.open_document(&real) {
            return open;
        }
        let read = || self.read_once(&real).map(Arc::new);
        let known = self.shared.documents.entry(real.clone());
        known.or_insert_with(read).clone()
    }

    /// A file as this index's disk has it. Its text is not kept.
    pub fn read_once(&self, file: &Path) -> Result<Document, Unreadable> {
        file::read(self.disk(), file)
    }

    /// Forgets a file's text to save memory. It is read again when it is next wanted.
    pub fn release(&self, file: &Path) {
        self.shared.documents.remove(file);
        self.shared.meanings.remove(file);
    }

    /// The settings of the nearest `icm.toml` at or above a folder, within its repository.
    pub fn config(&self, folder: &Path) -> Arc<Config> {
        self.way_up(folder)
            .find_map(|(_, listing)| self.config_in(&listing))
            .unwrap_or_default()
    }

    fn config_in(&self, listing: &Listing) -> Option<Arc<Config>> {
        let file = listing
            .has_file(config::FILE_NAME)
            .then(|| listing.folder.join(config::FILE_NAME))?;
        // The result is shared, so it never comes from a snapshot's older text.
        let read = || {
            let open = self.buffer(&file).map(buffer::within_limits);
            match open.unwrap_or_else(|| self.read_once(&file).map(Arc::new)) {
                Ok(document) => Config::parse(&file, &document.text),
                Err(unreadable) => {
                    let mut config = Config::parse(&file, "");
                    let message = format!("this file {unreadable}");
                    config.problems.push(config::Problem::new(0..0, message));
                    config
                }
            }
        };
        let known = self.shared.configs.entry(file.clone());
        Some(known.or_insert_with(|| Arc::new(read())).clone())
    }
}
