//! Finding which of many outputs have changed, without reading the others.
//!
//! A file holds a stamp for each output as it was last looked at. It is only a cache: without it, each is read once.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashSet;

use super::keep::{Cause, History, text_to_keep};
use super::shelf::{STORE, Shelf};
use super::version::Version;
use crate::disk::{Disk, System, private};
use crate::error::Result;
use crate::path;
use crate::runs::outputs_of;
use crate::workspace::Workspace;

/// What every stage has written, in all runs.
pub fn outputs(workspace: &Workspace) -> Vec<PathBuf> {
    let stages = workspace.stages().iter();
    stages
        .flat_map(|stage| outputs_of(workspace, stage))
        .collect()
}

impl History {
    /// Keeps each of a workspace's outputs that has changed, and gives those. One that fails does not stop the others.
    pub fn keep_changed(&self, outputs: &[PathBuf], cause: Cause) -> Result<Vec<PathBuf>> {
        let store = path::join(&self.top, STORE);
        let workspace = hash(path::relative(&self.top, &self.root));
        let file = store.join(format!(".seen-{workspace:016x}"));
        let stored = System.read(&file).unwrap_or_default();
        let stamps = stored.as_chunks().0.iter();
        let seen: FxHashSet<u64> = stamps.map(|stamp| u64::from_le_bytes(*stamp)).collect();
        let (mut stamps, mut changed, mut failure) = (Vec::new(), Vec::new(), None);
        let now = SystemTime::now();
        for output in outputs {
            let Ok(found) = output.metadata() else {
                continue;
            };
            let stamp = stamp_of(output, &found);
            if !seen.contains(&stamp) {
                let text = text_to_keep(output);
                let is_new = match &text {
                    // Finding a text again says nothing of who made it.
                    Ok(bytes) if is_latest(output, bytes) => Ok(false),
                    Ok(bytes) => self.keep_bytes(output, bytes, cause),
                    Err(_) => Ok(true),
                };
                match is_new {
                    Ok(is_new) => changed.extend(is_new.then(|| output.clone())),
                    Err(error) => {
                        failure = Some(error);
                        continue;
                    }
                }
                if text.is_ok() && may_change_unseen(&found, now) {
                    continue;
                }
            }
            stamps.extend(stamp.to_le_bytes());
        }
        if stamps != stored {
            // Without its stamps, the next sweep is only slower.
            let _ = private::make_folder(&self.top, &store)
                .and_then(|()| private::replace(&file, &stamps, None));
        }
        failure.map_or(Ok(changed), Err)
    }
}

fn is_latest(output: &Path, bytes: &[u8]) -> bool {
    let shelf = System.real(output).ok().and_then(|real| Shelf::of(&real));
    let last = shelf.and_then(|shelf| shelf.files().pop());
    let latest = last.and_then(|(number, file)| Version::open(number, &file));
    latest.is_some_and(|latest| latest.holds(bytes))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn stamp_of(file: &Path, found: &Metadata) -> u64 {
    // These also show a file that was replaced by one of the same size and time, as `cp -p` may do.
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (found.ino(), found.ctime(), found.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = found.created().ok();
    hash((
        file.as_os_str(),
        found.len(),
        found.modified().ok(),
        identity,
    ))
}

/// Whether a file was saved so lately that the disk's clock could give a second save the same time.
fn may_change_unseen(found: &Metadata, now: SystemTime) -> bool {
    let Ok(saved) = found.modified() else {
        return true;
    };
    let since_1970 = saved.duration_since(SystemTime::UNIX_EPOCH);
    let tick = match since_1970.unwrap_or_default().subsec_nanos() {
        // A memory stick counts in steps of two seconds.
        0 => Duration::from_secs(3),
        _ => Duration::from_millis(50),
    };
    let apart = now.duration_since(saved);
    apart.unwrap_or_else(|ahead| ahead.duration()) < tick
}
