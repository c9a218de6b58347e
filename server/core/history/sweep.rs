//! Finding which of many outputs have changed, without reading the others.
//!
//! A file holds a stamp for each output as it was last looked at. It is only a cache: without it, each is read once.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::keep::{Cause, History, Unkept, text_to_keep};
use super::shelf::STORE;
use super::version::Version;
use crate::disk::private;
use crate::error::Result;
use crate::path;

/// By the hash of the output's path.
type Stamps = FxHashMap<u64, u64>;

impl History<'_> {
    /// Keeps each of some outputs that has changed, as of an unknown author, and gives those. One that fails does not
    /// stop the others.
    pub fn keep_changed(&self, outputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
        self.keep_changed_or(outputs, |_| false)
    }

    /// An output whose text is kept already also counts as changed, if that version passes a test.
    pub fn keep_changed_or(
        &self,
        outputs: &[PathBuf],
        counts: impl Fn(&Version) -> bool,
    ) -> Result<Vec<PathBuf>> {
        let (known, mut new) = (self.read_stamps(), Stamps::default());
        let (mut changed, mut failure, now) = (Vec::new(), None, SystemTime::now());
        let looks = outputs.par_iter().map(|output| self.disk.target(output));
        for (output, found) in outputs.iter().zip(looks.collect::<Vec<_>>()) {
            let Ok(found) = found else {
                continue;
            };
            let (name, stamp) = (hash(output.as_os_str()), stamp_of(&found));
            if known.get(&name) == Some(&stamp) {
                continue;
            }
            let (is_changed, is_settled) = match text_to_keep(self.disk, output) {
                Ok(bytes) => match self.keep_bytes(output, &bytes, Cause::Unknown) {
                    Ok(is_new) => {
                        let latest = || self.shelf_of(output)?.latest();
                        let is_changed = is_new || latest().is_some_and(|kept| counts(&kept));
                        (is_changed, !may_change_unseen(&found, now))
                    }
                    Err(error) => {
                        failure = Some(error);
                        continue;
                    }
                },
                // Another program may have locked it, so the next sweep has to try again.
                Err(Unkept::Unreadable) => continue,
                Err(_) => (true, true),
            };
            changed.extend(is_changed.then(|| output.clone()));
            new.extend(is_settled.then_some((name, stamp)));
        }
        if !new.is_empty() {
            // Without its stamps, the next sweep is only slower.
            let _ = self.write_stamps(known.into_iter().chain(new).collect());
        }
        failure.map_or(Ok(changed), Err)
    }

    fn stamps_file(&self) -> PathBuf {
        path::join(&self.top, STORE).join(".seen")
    }

    fn read_stamps(&self) -> Stamps {
        let stored = self.disk.read(&self.stamps_file()).unwrap_or_default();
        let pairs = stored.as_chunks().0.as_chunks().0.iter();
        pairs
            .map(|pair| pair.map(u64::from_le_bytes).into())
            .collect()
    }

    fn write_stamps(&self, stamps: Stamps) -> io::Result<()> {
        let numbers = stamps.into_iter().flat_map(<[u64; 2]>::from);
        let bytes: Vec<u8> = numbers.flat_map(u64::to_le_bytes).collect();
        let file = self.stamps_file();
        private::make_folder(self.disk, &self.top, path::parent(&file))?;
        private::replace(self.disk, &file, &bytes, None)
    }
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
