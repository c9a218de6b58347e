//! Watching the disk. Not every editor reports what an agent changes from outside, so the server looks for itself.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use dashmap::DashSet;
use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};
use notify::{ErrorKind, RecommendedWatcher, Watcher as _};

use super::coverage::{Coverage, is_too_busy_to_watch};
use crate::disk::{Disk, System};
use crate::path;

/// inotify watches folder by folder whatever it is asked, so asking for just the listed ones skips `node_modules`.
/// Elsewhere one recursive watch is far cheaper than many, and on Windows a watch on a subfolder would stop the folders
/// above it from being renamed.
const WATCHES_TREES: bool = !cfg!(target_os = "linux");

#[derive(Debug, PartialEq, Eq)]
pub enum Sighting {
    Changed(Vec<PathBuf>),
    /// Events were lost, and anything may have changed.
    LostTrack,
    /// Changes will be missed from now on. It comes once, with a message for the person.
    Failed(String),
}

pub struct Watcher {
    /// `None` if the system gave no watcher.
    watches: Option<Mutex<Watches>>,
    listener: Arc<Listener>,
}

struct Watches {
    system: RecommendedWatcher,
    coverage: Coverage,
}

/// All that the system's thread touches. Starting a watch waits for that thread, so it must never wait for `Watches`.
struct Listener {
    report: Box<dyn Fn(Sighting) + Send + Sync>,
    /// Where trees are watched, the folders that were asked for. A tree also reports on `.git` and `node_modules`.
    wanted: Option<DashSet<PathBuf, rustc_hash::FxBuildHasher>>,
    has_failed: AtomicBool,
}

impl Watcher {
    /// Calls `report` from any thread.
    pub fn new(report: impl Fn(Sighting) + Send + Sync + 'static) -> Self {
        Self::start(WATCHES_TREES, Box::new(report))
    }

    fn start(watches_trees: bool, report: Box<dyn Fn(Sighting) + Send + Sync>) -> Self {
        let listener = Arc::new(Listener {
            report,
            wanted: watches_trees.then(DashSet::default),
            has_failed: AtomicBool::new(false),
        });
        let hearer = listener.clone();
        let watches = match notify::recommended_watcher(move |event| hearer.hear(event)) {
            Ok(system) => Some(Mutex::new(Watches {
                system,
                coverage: Coverage::new(watches_trees),
            })),
            Err(error) => {
                listener.fail(&error);
                None
            }
        };
        Self { watches, listener }
    }

    /// Announces a root whose folders are all about to be listed.
    pub fn expect_tree(&self, root: &Path) {
        if let Some(Ok(mut watches)) = self.watches.as_ref().map(Mutex::lock) {
            watches.coverage.roots.insert(root.to_owned());
        }
        self.watch(root);
    }

    pub(super) fn watch(&self, folder: &Path) {
        let Some(Ok(mut watches)) = self.watches.as_ref().map(Mutex::lock) else {
            return;
        };
        // A folder that is gone may come back, which the nearest one that is there will see.
        let existing = folder.ancestors().find(|folder| System.is_folder(folder));
        let Some(folder) = existing.filter(|_| !is_too_busy_to_watch(folder)) else {
            return;
        };
        if let Some(wanted) = &self.listener.wanted {
            wanted.insert(folder.to_owned());
        }
        let Some(step) = watches.coverage.step_for(folder) else {
            return;
        };
        match watches.system.watch(&step.folder, step.mode) {
            Ok(()) => {
                watches.stop(&step.replaces);
                watches.coverage.hold(step);
            }
            // A folder that cannot be read is reported when it is listed, if it matters.
            Err(error) if is_gone(&error) || System.list(&step.folder).is_err() => {}
            Err(error) => self.listener.fail(&error.set_paths(vec![step.folder])),
        }
    }

    /// Stops watching at and under some folders. A watch follows its folder through a rename and ends with it, so
    /// whatever has that name next needs a new one.
    pub(super) fn forget(&self, folders: &BTreeSet<PathBuf>) {
        let Some(Ok(mut watches)) = self.watches.as_ref().map(Mutex::lock) else {
            return;
        };
        for folder in folders {
            let released = watches.coverage.release(folder);
            watches.stop(&released);
        }
        if let Some(wanted) = &self.listener.wanted {
            wanted.retain(|path| !path.ancestors().any(|above| folders.contains(above)));
        }
    }
}

impl Watches {
    fn stop(&mut self, folders: &[PathBuf]) {
        for folder in folders {
            // The system has already ended the watch on a folder that was deleted.
            let _ = self.system.unwatch(folder);
        }
    }
}

impl Listener {
    fn hear(&self, event: notify::Result<notify::Event>) {
        match event {
            Ok(event) if event.need_rescan() => (self.report)(Sighting::LostTrack),
            Ok(notify::Event {
                kind, mut paths, ..
            }) => {
                paths.retain(|path| self.is_wanted(path) && is_a_change(kind, path));
                if !paths.is_empty() {
                    (self.report)(Sighting::Changed(paths));
                }
            }
            Err(error) if is_gone(&error) => (self.report)(Sighting::Changed(error.paths)),
            Err(error) => self.fail(&error),
        }
    }

    fn is_wanted(&self, path: &Path) -> bool {
        self.wanted
            .as_ref()
            .is_none_or(|wanted| wanted.contains(path::parent(path)) || wanted.contains(path))
    }

    fn fail(&self, error: &notify::Error) {
        if !self.has_failed.swap(true, Ordering::Relaxed) {
            tracing::warn!("watching the disk: {error}");
            (self.report)(Sighting::Failed(advice(error)));
        }
    }
}

fn is_a_change(kind: EventKind, path: &Path) -> bool {
    match kind {
        EventKind::Access(access) => access == AccessKind::Close(AccessMode::Write),
        // Windows says this of a folder whenever a file in it changes, and names the file too.
        EventKind::Modify(ModifyKind::Any) => !System.is_folder(path),
        _ => true,
    }
}

fn is_gone(error: &notify::Error) -> bool {
    match &error.kind {
        ErrorKind::PathNotFound => true,
        ErrorKind::Io(error) if error.kind() == io::ErrorKind::NotFound => true,
        _ => !error.paths.is_empty() && error.paths.iter().all(|path| !System.exists(path)),
    }
}

fn advice(error: &notify::Error) -> String {
    let place = match error.paths.first() {
        Some(folder) => format!("`{}`", folder.display()),
        None => "the disk".to_owned(),
    };
    let cause = cause_of(error);
    let fix = match &error.kind {
        ErrorKind::MaxFilesWatch if cfg!(target_os = "linux") => {
            "Open a smaller folder, or raise `fs.inotify.max_user_watches`"
        }
        ErrorKind::MaxFilesWatch => "Open the folder that holds all your workspaces",
        _ if error.paths.is_empty() && cfg!(target_os = "linux") => {
            "Close other programs that watch files, or raise `fs.inotify.max_user_instances`"
        }
        _ => {
            "If it is on a network or removable drive, reconnect that or move the workspace to this computer's own disk"
        }
    };
    format!(
        "icm-lsp cannot watch {place} ({cause}), so it may miss changes made outside the editor. {fix}; then restart \
        the editor."
    )
}

/// What went wrong, without the paths that the error's own text would add.
fn cause_of(error: &notify::Error) -> String {
    match &error.kind {
        ErrorKind::Io(error) => error.to_string(),
        ErrorKind::Generic(cause) => cause.clone(),
        ErrorKind::MaxFilesWatch => "the system's limit on watches is reached".to_owned(),
        _ => "the system refused".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::mpsc::{self, Receiver};
    use std::time::Duration;

    use super::*;
    use crate::index::{Index, Overrides};
    use crate::testing::Fixture;

    fn watched_index(watches_trees: bool) -> (Arc<Index>, Receiver<Sighting>) {
        let (sender, sightings) = mpsc::channel();
        let index = Index::new(Overrides::default());
        let report = move |sighting| _ = sender.send(sighting);
        index.watch_with(Watcher::start(watches_trees, Box::new(report)));
        (index, sightings)
    }

    /// Writes a file, and returns all that is reported until it is.
    fn write_and_wait(file: &Path, sightings: &Receiver<Sighting>) -> Vec<PathBuf> {
        fs::write(file, "new").unwrap();
        let mut seen = Vec::new();
        while !seen.iter().any(|path| path == file) {
            match sightings.recv_timeout(Duration::from_secs(60)) {
                Ok(Sighting::Changed(paths)) => seen.extend(paths),
                other => panic!("{other:?} in place of {}", file.display()),
            }
        }
        seen
    }

    #[test]
    fn a_folder_that_takes_anothers_name_is_watched_afresh() {
        let fixture = Fixture::new("//- a/b/old.md");
        let [a, b, c] = ["a", "a/b", "c"].map(|name| path::join(&fixture.root, name));
        let (index, sightings) = watched_index(WATCHES_TREES);
        for folder in [&b, &a, &fixture.root] {
            index.listing(folder);
        }
        fs::rename(&a, &c).expect("no watch is in the way");
        fs::create_dir_all(&b).unwrap();
        index.refresh(write_and_wait(&fixture.root.join("last.md"), &sightings));
        assert!(index.listing(&b).is_empty());
        index.refresh(write_and_wait(&b.join("new.md"), &sightings));
        assert!(index.listing(&b).has_file("new.md"));
    }

    #[test]
    fn a_tree_reports_only_on_the_folders_that_were_listed() {
        let fixture = Fixture::new("//- node_modules/a/old.js");
        let (index, sightings) = watched_index(true);
        index.listing(&fixture.root);
        let noise = path::join(&fixture.root, "node_modules/a/new.js");
        fs::write(&noise, "").unwrap();
        let seen = write_and_wait(&fixture.root.join("last.md"), &sightings);
        assert!(!seen.contains(&noise), "{seen:?}");
    }

    #[test]
    fn a_failure_is_told_once_with_what_to_do() {
        let fixture = Fixture::new("//- a.md");
        let (index, sightings) = watched_index(WATCHES_TREES);
        let listener = &index.watcher().unwrap().listener;
        let lost = |folder| Err(notify::Error::generic("no route").add_path(folder));
        listener.hear(lost(fixture.root.join("deleted")));
        listener.hear(lost(fixture.root.clone()));
        listener.hear(lost(fixture.root.clone()));
        let message = format!(
            "icm-lsp cannot watch `{}` (no route), so it may miss changes made outside the editor. If it is on a \
            network or removable drive, reconnect that or move the workspace to this computer's own disk; then restart \
            the editor.",
            fixture.root.display()
        );
        assert_eq!(
            sightings.try_iter().collect::<Vec<_>>(),
            [
                Sighting::Changed(vec![fixture.root.join("deleted")]),
                Sighting::Failed(message)
            ]
        );
    }
}
