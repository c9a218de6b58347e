//! The names in one folder. Looking names up here, not on the disk, makes letter case count on every system.

use std::fs::FileType;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::disk::Disk;
use crate::path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: Box<str>,
    pub is_folder: bool,
    /// Where a symbolic link leads.
    pub link: Option<Box<Path>>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Listing {
    /// The folder's real path.
    pub folder: PathBuf,
    /// Sorted by name.
    pub entries: Vec<Entry>,
    /// The links that lead nowhere, which are no entries.
    pub dead_links: Vec<Box<str>>,
    /// Why a folder that exists could not be listed.
    pub failure: Option<String>,
}

impl Listing {
    /// Lists a folder, with the `unsaved` files that an editor is about to put under it.
    pub(super) fn read(disk: &dyn Disk, folder: &Path, unsaved: &[PathBuf]) -> Self {
        let (mut entries, mut dead_links, mut failure) = (Vec::new(), Vec::new(), None);
        match disk.list(folder) {
            Ok(found) => {
                for (path, kind) in &found {
                    entries.extend(entry(disk, path, *kind, &mut dead_links));
                }
            }
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => {}
                _ => failure = Some(error.to_string()),
            },
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        for mut below in unsaved
            .iter()
            .filter_map(|file| Some(file.strip_prefix(folder).ok()?.iter()))
        {
            let name = below.next().and_then(|name| name.to_str());
            if let Some(name) = name
                && let Err(at) = entries.binary_search_by(|entry| (*entry.name).cmp(name))
            {
                let entry = Entry {
                    name: name.into(),
                    is_folder: below.next().is_some(),
                    link: None,
                };
                entries.insert(at, entry);
            }
        }
        entries.shrink_to_fit();
        Self {
            folder: folder.to_owned(),
            entries,
            dead_links,
            failure,
        }
    }

    /// The same folder with some of its entries, which must be in order.
    pub fn with_only(&self, entries: Vec<Entry>) -> Self {
        Self {
            folder: self.folder.clone(),
            entries,
            dead_links: self.dead_links.clone(),
            failure: self.failure.clone(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        match self
            .entries
            .binary_search_by(|entry| (*entry.name).cmp(name))
        {
            Ok(at) => Some(&self.entries[at]),
            Err(_) if name.is_ascii() => None,
            Err(_) => self
                .entries
                .iter()
                .find(|entry| path::same_name(&entry.name, name)),
        }
    }

    /// The entries that a disk which ignores letter case would take `name` for.
    pub fn ignoring_case<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.entries
            .iter()
            .filter(move |entry| path::same_ignoring_case(&entry.name, name))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.failure.is_none()
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.get(name).is_some_and(|entry| !entry.is_folder)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| &*entry.name)
    }

    /// The folders in it, without links to folders, which could loop.
    pub fn folders(&self) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(|entry| entry.is_folder && entry.link.is_none())
    }

    pub fn path_of(&self, entry: &Entry) -> PathBuf {
        let mut path = path::with_room(&self.folder, entry.name.len());
        path.push(&*entry.name);
        path
    }

    /// The paths of [`Self::folders`].
    pub fn subfolders(&self) -> impl Iterator<Item = PathBuf> {
        self.folders().map(|entry| self.path_of(entry))
    }

    pub fn real_path_of(&self, entry: &Entry) -> PathBuf {
        entry
            .link
            .as_deref()
            .map_or_else(|| self.path_of(entry), Path::to_owned)
    }
}

/// A link that leads nowhere is only noted. A name that no markdown file could spell is left out.
fn entry(
    disk: &dyn Disk,
    path: &Path,
    kind: FileType,
    dead_links: &mut Vec<Box<str>>,
) -> Option<Entry> {
    let name = Some(path::name(path))
        .filter(|name| !name.is_empty())?
        .into();
    let link = match kind.is_symlink().then(|| disk.real(path)) {
        Some(Ok(target)) => Some(target.into_boxed_path()),
        Some(Err(_)) => {
            dead_links.push(name);
            return None;
        }
        None => None,
    };
    let is_folder = link
        .as_deref()
        .map_or(kind.is_dir(), |real| disk.is_folder(real));
    Some(Entry {
        name,
        is_folder,
        link,
    })
}
