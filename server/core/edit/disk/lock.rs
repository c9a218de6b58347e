//! The lock that lets one change at a time be made to a project.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::refusal::Refusal;
use super::step::patiently;
use crate::index::Index;

const LONGEST_WAIT: Duration = Duration::from_secs(20);
const HEARTBEAT: Duration = Duration::from_millis(200);
/// A marker that has not changed for so long was left by a process that was killed.
const SILENCE: Duration = Duration::from_secs(4);

/// Held for as long as this lives.
pub(super) type Lock = Box<dyn Send + Sync>;

/// Waits for the lock whose files are in `folder`.
pub(super) fn take(index: &Arc<Index>, folder: &Path) -> io::Result<Lock> {
    let (file, marker) = (folder.join("lock"), folder.join("lock-held"));
    let (disk, started) = (index.disk(), Instant::now());
    if disk.is_link(&file) || disk.is_link(&marker) {
        return Err(Refusal::Link.into());
    }
    loop {
        match disk.try_lock(&file) {
            Ok(Some(locked)) => return Ok(Box::new(locked)),
            Ok(None) => pause(started)?,
            // A share, or a disk of WSL's, may have no locks. There a file says that the project is taken.
            Err(_) => return Ok(Box::new(Marker::take(index.clone(), marker)?)),
        }
    }
}

fn pause(started: Instant) -> io::Result<()> {
    if started.elapsed() > LONGEST_WAIT {
        return Err(Refusal::Busy.into());
    }
    thread::sleep(Duration::from_millis(10));
    Ok(())
}

/// A file that only one process can create. Its holder keeps writing a count into it, to show that it is alive: the
/// file's time would not do, since the clock of a share may be wrong.
struct Marker {
    stop: mpsc::Sender<()>,
    heartbeat: Option<JoinHandle<()>>,
}

impl Marker {
    fn take(index: Arc<Index>, file: PathBuf) -> io::Result<Self> {
        let (disk, started) = (index.disk(), Instant::now());
        let (mut last_count, mut last_change) = (None, started);
        let count = |beats: u64| format!("{} {beats}", std::process::id());
        while let Err(error) = patiently(|| disk.write_new(&file, count(0).as_bytes().into(), None))
        {
            if error.kind() != ErrorKind::AlreadyExists {
                return Err(error);
            }
            let seen = disk.read(&file).ok();
            if seen != last_count {
                (last_count, last_change) = (seen, Instant::now());
            } else if last_change.elapsed() > SILENCE {
                // Another waiter may have been quicker.
                let _ = disk.remove_file(&file);
                last_change = Instant::now();
            }
            pause(started)?;
        }
        let (stop, stopped) = mpsc::channel();
        let heartbeat = thread::spawn(move || {
            let disk = index.disk();
            for beats in (1..).take_while(|_| stopped.recv_timeout(HEARTBEAT).is_err()) {
                // One beat that is missed does no harm.
                let _ = disk.overwrite(&file, count(beats).as_bytes().into());
            }
            let _ = disk.remove_file(&file);
        });
        Ok(Self {
            stop,
            heartbeat: Some(heartbeat),
        })
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.heartbeat.take().map(JoinHandle::join);
    }
}
