//! Watching the disk. Not every editor reports what an agent changes from outside, so the server looks for itself.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::config;
use crate::model::CONTEXT;
use crate::path::Within;

/// inotify watches folder by folder whatever it is asked, so asking for just the listed ones skips `node_modules`.
/// Elsewhere one recursive watch is far cheaper than many.
const WATCHES_TREES: bool = !cfg!(target_os = "linux");

pub struct Watcher(Mutex<State>);

struct State {
    watcher: RecommendedWatcher,
    trees: Vec<PathBuf>,
    has_warned: bool,
}

impl Watcher {
    /// Calls `changed` from another thread, with `None` when events were lost and anything may have changed.
    pub fn new(changed: impl Fn(Option<Vec<PathBuf>>) + Send + 'static) -> notify::Result<Self> {
        let watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
                Ok(event) if event.need_rescan() => changed(None),
                Ok(event) => match event.kind {
                    EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write) => {
                    }
                    _ => changed(Some(event.paths)),
                },
                Err(error) => tracing::warn!("watching the disk: {error}"),
            })?;
        Ok(Self(Mutex::new(State {
            watcher,
            trees: Vec::new(),
            has_warned: false,
        })))
    }

    /// Announces a root whose folders are all about to be listed.
    pub fn expect_tree(&self, root: &Path) {
        if WATCHES_TREES
            && let Ok(mut state) = self.0.lock()
            && state.watcher.watch(root, RecursiveMode::Recursive).is_ok()
        {
            state.trees.push(root.to_owned());
        }
    }

    pub(super) fn watch(&self, folder: &Path) {
        let Ok(mut state) = self.0.lock() else { return };
        if state.trees.iter().any(|tree| folder.is_within(tree)) || is_a_thoroughfare(folder) {
            return;
        }
        // A folder that is gone may come back, which the nearest one that is there will see.
        let Some(existing) = folder.ancestors().find(|folder| folder.exists()) else {
            return;
        };
        if let Err(error) = state.watcher.watch(existing, RecursiveMode::NonRecursive)
            && matches!(error.kind, notify::ErrorKind::MaxFilesWatch)
            && !std::mem::replace(&mut state.has_warned, true)
        {
            tracing::warn!(
                "cannot watch {}: raise fs.inotify.max_user_watches, or open a smaller folder",
                folder.display()
            );
        }
    }
}

/// Whether a folder is listed only on the way up to a project, and so busy that watching it would keep the server
/// awake.
fn is_a_thoroughfare(folder: &Path) -> bool {
    static BUSY: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        std::env::home_dir()
            .into_iter()
            .chain([std::env::temp_dir()])
            .filter_map(|busy| dunce::canonicalize(busy).ok())
            .collect()
    });
    BUSY.iter().any(|busy| busy.is_within(folder))
        && ![config::FILE_NAME, CONTEXT]
            .iter()
            .any(|name| folder.join(name).exists())
}
