//! The files that the server's own edits touch. The editor applies those, and no event may ever tell of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// How long after an edit is sent its files are looked at.
const PATIENCE: Duration = Duration::from_secs(60);

/// When a path was last written, and its size. `None` while it does not exist.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Touched(BTreeMap<PathBuf, (Instant, Stamp)>);

impl Touched {
    pub fn expect(&mut self, path: &Path) {
        self.0
            .insert(path.to_owned(), (Instant::now(), stamp(path)));
    }

    /// Of a path that is expected already, the earlier stamp holds.
    pub fn add(&mut self, other: Self) {
        for (path, (sent, stamp)) in other.0 {
            self.0.entry(path).or_insert((sent, stamp)).0 = sent;
        }
    }

    /// Those that have changed since the last look.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        self.0.retain(|path, (sent, known)| {
            let now = stamp(path);
            if std::mem::replace(known, now) != now {
                changed.push(path.clone());
            }
            sent.elapsed() < PATIENCE
        });
        changed
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
