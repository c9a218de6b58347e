//! The names in one folder. Looking names up here, not on the disk, makes letter case count on every system.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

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
    /// Why a folder that exists could not be listed.
    pub failure: Option<String>,
}

impl Listing {
    /// Lists a folder, with the `unsaved` files that an editor is about to put under it.
    pub(super) fn read(folder: &Path, unsaved: &[PathBuf]) -> Self {
        let (mut entries, failure): (Vec<Entry>, _) = match fs::read_dir(folder) {
            Ok(found) => (
                found.flatten().filter_map(|found| entry(&found)).collect(),
                None,
            ),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                (Vec::new(), None)
            }
            Err(error) => (Vec::new(), Some(error.to_string())),
        };
        for mut below in unsaved
            .iter()
            .filter_map(|file| Some(file.strip_prefix(folder).ok()?.iter()))
        {
            let name = below.next().and_then(|name| name.to_str());
            entries.extend(name.map(|name| Entry {
                name: name.into(),
                is_folder: below.next().is_some(),
                link: None,
            }));
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        entries.shrink_to_fit();
        Self {
            folder: folder.to_owned(),
            entries,
            failure,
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

    pub fn real_path_of(&self, entry: &Entry) -> PathBuf {
        entry
            .link
            .as_deref()
            .map_or_else(|| self.folder.join(&*entry.name), Path::to_owned)
    }
}

/// A link that leads nowhere is left out, like a name that no markdown file could spell.
fn entry(found: &fs::DirEntry) -> Option<Entry> {
    let kind = found.file_type().ok()?;
    let link = if kind.is_symlink() {
        Some(path::canonical(found.path()).ok()?.into_boxed_path())
    } else {
        None
    };
    let is_folder = link.as_deref().map_or(kind.is_dir(), Path::is_dir);
    Some(Entry {
        name: found.file_name().into_string().ok()?.into(),
        is_folder,
        link,
    })
}
