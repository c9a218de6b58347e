//! What the edits that went to the editor would do. The editor applies those, and no event may ever tell of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use icm_core::disk::Disk;

/// How long after an edit is sent the editor may still act on it.
const PATIENCE: Duration = Duration::from_secs(60);

/// When a path was last written, and its size. `None` while it does not exist.
type Stamp = Option<(SystemTime, u64)>;

/// The thread that plans a change shares this with the worker.
#[derive(Clone, Default)]
pub struct SentEdits(Arc<Mutex<Sent>>);

/// Each with the time at which it was last sent.
#[derive(Default)]
struct Sent {
    paths: BTreeMap<PathBuf, (Instant, Stamp)>,
    renames: BTreeMap<(PathBuf, PathBuf), Instant>,
}

impl SentEdits {
    fn lock(&self) -> MutexGuard<'_, Sent> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Of a path that is expected to change already, the earlier stamp holds.
    pub fn expect_change(&self, disk: &dyn Disk, path: &Path) {
        let (now, stamp) = (Instant::now(), stamp(disk, path));
        let mut sent = self.lock();
        sent.paths.entry(path.to_owned()).or_insert((now, stamp)).0 = now;
    }

    pub fn expect_rename(&self, from: PathBuf, to: PathBuf) {
        self.lock().renames.insert((from, to), Instant::now());
    }

    /// The paths that have changed since the last look. What was sent long ago is forgotten.
    pub fn changed(&self, disk: &dyn Disk) -> Vec<PathBuf> {
        let (mut sent, mut changed) = (self.lock(), Vec::new());
        sent.renames.retain(|_, when| when.elapsed() < PATIENCE);
        sent.paths.retain(|path, (when, known)| {
            let now = stamp(disk, path);
            if std::mem::replace(known, now) != now {
                changed.push(path.clone());
            }
            when.elapsed() < PATIENCE
        });
        changed
    }

    /// Whether the editor is asking about a rename that this server sent, as if it were its own.
    pub fn is_echo(&self, rename: &(PathBuf, PathBuf)) -> bool {
        self.lock().renames.remove(rename).is_some()
    }
}

fn stamp(disk: &dyn Disk, path: &Path) -> Stamp {
    let metadata = disk.target(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
