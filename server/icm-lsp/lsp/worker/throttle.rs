//! Reading a large file again only now and then, while an agent writes to it many times a second.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const LARGE_BYTES: u64 = 64 * 1024;
const PAUSE: Duration = Duration::from_secs(1);

struct Pause {
    until: Instant,
    has_changed: bool,
}

/// The large files that were read a moment ago.
#[derive(Default)]
pub struct Throttle(BTreeMap<PathBuf, Pause>);

impl Throttle {
    /// Whether a changed path may be read now. If not, [`Self::take_due`] gives it back later.
    pub fn admits(&mut self, path: &Path, now: Instant) -> bool {
        if !path
            .metadata()
            .is_ok_and(|found| found.is_file() && found.len() > LARGE_BYTES)
        {
            self.0.remove(path);
            return true;
        }
        if let Some(pause) = self.0.get_mut(path).filter(|pause| now < pause.until) {
            pause.has_changed = true;
            return false;
        }
        self.0.insert(
            path.to_owned(),
            Pause {
                until: now + PAUSE,
                has_changed: false,
            },
        );
        true
    }

    pub fn take_due(&mut self, now: Instant) -> Vec<PathBuf> {
        let over = self.0.extract_if(.., |_, pause| pause.until <= now);
        over.filter(|(_, pause)| pause.has_changed)
            .map(|(path, _)| path)
            .collect()
    }

    pub fn next_due(&self) -> Option<Instant> {
        let held = self.0.values().filter(|pause| pause.has_changed);
        held.map(|pause| pause.until).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_file_waits_its_turn_and_is_never_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let (file, now) = (folder.path().join("draft.md"), Instant::now());
        let mut throttle = Throttle::default();
        std::fs::write(&file, "word ".repeat(20_000)).unwrap();
        assert!(throttle.admits(&file, now));
        assert_eq!(throttle.next_due(), None);
        assert!(!throttle.admits(&file, now));
        assert_eq!(throttle.next_due(), Some(now + PAUSE));
        assert!(throttle.take_due(now).is_empty());
        assert_eq!(throttle.take_due(now + PAUSE), [&*file]);

        assert!(throttle.admits(&file, now + PAUSE));
        std::fs::remove_file(&file).unwrap();
        assert!(throttle.admits(&file, now + PAUSE));
    }
}
