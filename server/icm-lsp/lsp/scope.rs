//! The session as the API sees it: where the person stands, and which workspaces the editor knows of.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::session::Session;
use icm_api::Snapshot;
use icm_core::path;
use icm_core::workspace::search;

impl Session {
    /// The files with the editor's text on top, seen from the workspace or the open folder that holds a path.
    pub fn snapshot(&mut self, about: Option<&Path>) -> Snapshot {
        let open_folders: Vec<PathBuf> = self.documents.roots.keys().cloned().collect();
        let folder = match about {
            Some(path) => self.tracker.home(&self.index, path).unwrap_or_else(|| {
                let around = self.documents.root_of(path);
                around.unwrap_or(path::parent(path)).to_owned()
            }),
            None => {
                let first = open_folders.first().or(self.tracker.roots().next());
                first.cloned().unwrap_or_default()
            }
        };
        Snapshot {
            folder,
            open_folders,
            known_workspaces: Some(self.every_root()),
            index: self.index.clone(),
        }
    }

    /// Every workspace's folder. Asked before the background has found any, it searches for itself.
    pub fn every_root(&self) -> BTreeSet<PathBuf> {
        let mut roots: BTreeSet<PathBuf> = self.tracker.roots().cloned().collect();
        if !self.tracker.has_searched {
            for folder in self.documents.roots.keys() {
                roots.extend(search(&self.index, folder).roots);
            }
        }
        roots
    }
}
