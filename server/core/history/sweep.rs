//! Finding which of many outputs have changed, without reading the others.
//!
//! A file holds a stamp for each output as it was last looked at. It is only a cache: without it, each is read once.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::keep::{Cause, History, text_to_keep};
use super::shelf::{STORE, Shelf};
use super::version::Version;
use crate::disk::{Disk, System, private};
use crate::error::Result;
use crate::path;

impl History {
    /// Keeps each of some outputs that has changed, and gives those. One that fails does not stop the others.
    pub fn keep_changed(&self, outputs: &[PathBuf], cause: Cause) -> Result<Vec<PathBuf>> {
        self.keep_changed_or(outputs, cause, |_| false)
    }

    /// An output whose text is kept already also counts as changed, if that version passes a test.
    pub fn keep_changed_or(
        &self,
        outputs: &[PathBuf],
        cause: Cause,
        counts: impl Fn(&Version) -> bool,
    ) -> Result<Vec<PathBuf>> {
        let mut stamps = Stamps::read(&self.top);
        let (mut changed, mut failure, now) = (Vec::new(), None, SystemTime::now());
        let looks = outputs.par_iter().map(|output| output.metadata());
        for (output, found) in outputs.iter().zip(looks.collect::<Vec<_>>()) {
            let Ok(found) = found else {
                continue;
            };
            let (name, stamp) = (hash(output.as_os_str()), stamp_of(&found));
            if stamps.by_name.get(&name) == Some(&stamp) {
                continue;
            }
            let text = text_to_keep(output);
            let is_new = match &text {
                Ok(bytes) => match latest(output).filter(|latest| latest.holds(bytes)) {
                    Some(kept) if counts(&kept) => {
                        self.keep_bytes(output, bytes, cause).map(|_| true)
                    }
                    // Finding a text again says nothing of who made it.
                    Some(_) => Ok(false),
                    None => self.keep_bytes(output, bytes, cause),
                },
                Err(_) => Ok(true),
            };
            if is_new.is_ok() && (text.is_err() || !may_change_unseen(&found, now)) {
                stamps.by_name.insert(name, stamp);
                stamps.is_changed = true;
            }
            match is_new {
                Ok(is_new) => changed.extend(is_new.then(|| output.clone())),
                Err(error) => failure = Some(error),
            }
        }
        // Without its stamps, the next sweep is only slower.
        let _ = stamps.write(&self.top);
        failure.map_or(Ok(changed), Err)
    }
}

struct Stamps {
    file: PathBuf,
    /// By the hash of the output's path.
    by_name: FxHashMap<u64, u64>,
    is_changed: bool,
}

impl Stamps {
    fn read(top: &Path) -> Self {
        let file = path::join(top, STORE).join(".seen");
        let stored = System.read(&file).unwrap_or_default();
        let pairs = stored.as_chunks().0.as_chunks().0.iter();
        let by_name = pairs.map(|pair| pair.map(u64::from_le_bytes).into());
        Self {
            by_name: by_name.collect(),
            file,
            is_changed: false,
        }
    }

    fn write(self, top: &Path) -> io::Result<()> {
        if !self.is_changed {
            return Ok(());
        }
        let numbers = self.by_name.into_iter().flat_map(<[u64; 2]>::from);
        let bytes: Vec<u8> = numbers.flat_map(u64::to_le_bytes).collect();
        private::make_folder(top, path::parent(&self.file))?;
        private::replace(&self.file, &bytes, None)
    }
}

fn latest(output: &Path) -> Option<Version> {
    let shelf = System.real(output).ok().and_then(|real| Shelf::of(&real));
    let last = shelf.and_then(|shelf| shelf.files().pop());
    last.and_then(|(number, file)| Version::open(number, &file))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn stamp_of(found: &Metadata) -> u64 {
    // These also show a file that was replaced by one of the same size and time, as `cp -p` may do.
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (found.ino(), found.ctime(), found.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = found.created().ok();
    hash((found.len(), found.modified().ok(), identity))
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
