//! Finding a link's file as Obsidian does: anywhere in the vault, by its name or the end of its path.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::files::Files;
use crate::index::Filter;
use crate::model::Reference;
use crate::{limits, path};

/// The vault around a workspace. Nothing is listed until a link is found nowhere else.
#[derive(Default)]
pub(super) struct Vault {
    folder: OnceCell<Option<PathBuf>>,
    by_folded_name: OnceCell<FxHashMap<String, Vec<PathBuf>>>,
}

impl Vault {
    pub fn exists(&self, files: &Files) -> bool {
        self.folder(files).is_some()
    }

    fn folder(&self, files: &Files) -> Option<&PathBuf> {
        self.folder
            .get_or_init(|| files.index.vault_above(&files.layout.root))
            .as_ref()
    }

    /// The files that a link may mean. Outside a vault there are none.
    pub fn files_for(&self, files: &Files, link: &Reference) -> Vec<&PathBuf> {
        let Some(folder) = self.folder(files) else {
            return Vec::new();
        };
        let by_folded_name = self.by_folded_name.get_or_init(|| list(files, folder));
        meant_by(link, |name| {
            let files = by_folded_name.get(&path::folded(name));
            files.into_iter().flatten().collect()
        })
    }
}

/// The files whose path ends as a link does, with or without `.md`, in any letter case.
pub(super) fn meant_by<'a>(
    link: &Reference,
    named: impl Fn(&str) -> Vec<&'a PathBuf>,
) -> Vec<&'a PathBuf> {
    if link.is_dotted() || link.path.starts_with('/') || link.path.ends_with('/') {
        return Vec::new();
    }
    let mut files = named(link.name());
    files.extend(named(&format!("{}.md", link.name())));
    files.retain(|file| {
        let mut folders = path::ancestors(path::parent(file)).map(path::name);
        let mut written = path::segments(&link.path).rev().skip(1);
        written.all(|name| {
            folders
                .next()
                .is_some_and(|folder| path::same_ignoring_case(folder, name))
        })
    });
    files
}

/// Obsidian passes over hidden files, and knows nothing of what git ignores.
fn list(files: &Files, vault: &Path) -> FxHashMap<String, Vec<PathBuf>> {
    let mut by_folded_name: FxHashMap<String, Vec<PathBuf>> = FxHashMap::default();
    let mut waiting = vec![vault.to_owned()];
    for _ in 0..limits::FOLDERS {
        let Some(folder) = waiting.pop() else {
            break;
        };
        for entry in &files.listing(&folder).entries {
            if entry.name.starts_with('.') || Filter::never_enters(&entry.name) {
                continue;
            }
            let found = folder.join(&*entry.name);
            if !entry.is_folder {
                by_folded_name
                    .entry(path::folded(&entry.name))
                    .or_default()
                    .push(found);
            } else if entry.link.is_none() {
                waiting.push(found);
            }
        }
    }
    by_folded_name
}
