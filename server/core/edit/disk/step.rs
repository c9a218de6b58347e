//! One write to the disk, made so that a kill leaves every file whole.

use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::edit::names::differ_in_case_alone;
use crate::path;

/// New bytes wait under this name beside their file. The lock lets only one write be under way.
const STAGED: &str = ".icm-writing.tmp";
/// What a system drops into any folder that it shows, and what a kill may leave.
pub(super) const LITTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", STAGED];

// Windows' error codes.
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("it was saved while the change was being written; try again")]
    SavedMeanwhile,
    #[error("it is or holds a link, and icm-lsp keeps its own files there; remove the link")]
    Link,
}

#[derive(Clone, Debug)]
pub enum Step {
    Rewrite {
        file: PathBuf,
        old: Vec<u8>,
        new: Vec<u8>,
        /// An undo gives a file its old time back, or the stages that read it would turn stale.
        modified: Option<SystemTime>,
    },
    Move(PathBuf, PathBuf),
    Create(PathBuf, String),
    /// Only if it still holds these bytes.
    Delete(PathBuf, Vec<u8>),
    MakeFolder(PathBuf),
    /// Only if it is empty.
    RemoveFolder(PathBuf),
}

impl Step {
    pub fn path(&self) -> &Path {
        match self {
            Self::Rewrite { file, .. }
            | Self::Create(file, _)
            | Self::Delete(file, _)
            | Self::Move(file, _) => file,
            Self::MakeFolder(folder) | Self::RemoveFolder(folder) => folder,
        }
    }

    pub(super) fn take(&self) -> io::Result<()> {
        patiently(|| self.try_once())
    }

    fn try_once(&self) -> io::Result<()> {
        match self {
            Self::Rewrite {
                file,
                old,
                new,
                modified,
            } => rewrite(file, old, new, *modified),
            Self::Move(from, to) => {
                if to.is_file() && !differ_in_case_alone(from, to) {
                    return Err(io::ErrorKind::AlreadyExists.into());
                }
                // git drops a folder that a move has left empty.
                fs::create_dir_all(path::parent(to))?;
                fs::rename(from, to)
            }
            Self::Create(file, text) => create(file, text.as_bytes()),
            Self::Delete(file, old) => {
                still_holds(file, old)?;
                fs::remove_file(file)
            }
            Self::MakeFolder(folder) => fs::create_dir(folder),
            Self::RemoveFolder(folder) => remove_if_empty(folder),
        }
    }
}

/// On Windows a reader is in a writer's way, and a file that has just changed is read at once: by the virus
/// scanner, by OneDrive, by our own server. So this tries for two seconds.
fn patiently(mut write: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let is_in_use = |error: &io::Error| {
        let code = error.raw_os_error().filter(|_| cfg!(windows));
        matches!(
            code,
            Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION)
        )
    };
    for _ in 0..100 {
        match write() {
            Err(error) if is_in_use(&error) => std::thread::sleep(Duration::from_millis(20)),
            result => return result,
        }
    }
    write()
}

/// Why a write failed and what to do, as the end of a sentence.
pub(super) fn explain(error: &io::Error) -> String {
    const LET_GO: &str =
        "close it in any other program, leave that folder in every terminal, and try again";
    if error.get_ref().is_some_and(|why| why.is::<Refusal>()) {
        return error.to_string();
    }
    if let io::ErrorKind::AlreadyExists | io::ErrorKind::DirectoryNotEmpty = error.kind() {
        return "something new is in the way, where it was to go; move that, and try again"
            .to_owned();
    }
    match error.raw_os_error().filter(|_| cfg!(windows)) {
        Some(SHARING_VIOLATION | LOCK_VIOLATION) => format!("it is in use; {LET_GO}"),
        // Windows says this of a folder in which any file is open.
        Some(ACCESS_DENIED) => format!("it is read-only or in use; {LET_GO}"),
        _ => format!("{error}; check its permissions and the free space"),
    }
}

pub(super) fn remove_staged(folder: &Path) {
    // There usually is none.
    let _ = fs::remove_file(folder.join(STAGED));
}

fn stage_beside(file: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    remove_staged(path::parent(file));
    let open = |path: &Path| fs::File::create_new(path);
    let mut staged = tempfile::Builder::new()
        .prefix(STAGED)
        .rand_bytes(0)
        .make_in(path::parent(file), open)?;
    staged.write_all(bytes)?;
    staged.as_file().sync_data()?;
    Ok(staged)
}

pub(super) fn create(file: &Path, bytes: &[u8]) -> io::Result<()> {
    stage_beside(file, bytes)?.persist_noclobber(file)?;
    Ok(())
}

pub(super) fn create_or_replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    patiently(|| {
        stage_beside(file, bytes)?.persist(file)?;
        Ok(())
    })
}

/// A large change takes seconds, and a person or an agent may save in that time. So this is asked last of all.
fn still_holds(file: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(file)? == bytes {
        Ok(())
    } else {
        Err(io::Error::other(Refusal::SavedMeanwhile))
    }
}

fn rewrite(file: &Path, old: &[u8], bytes: &[u8], modified: Option<SystemTime>) -> io::Result<()> {
    if number_of_names(file)? > 1 {
        // A new file under this name would part it from its hard links.
        let mut shared = fs::OpenOptions::new().write(true).open(file)?;
        still_holds(file, old)?;
        let mut overwrite = |bytes: &[u8]| {
            shared.rewind()?;
            shared.write_all(bytes)?;
            shared.set_len(bytes.len() as u64)
        };
        if let Err(error) = overwrite(bytes) {
            // The old bytes need no new space, so they fit on a full disk.
            overwrite(old)?;
            return Err(error);
        }
        return modified.map_or(Ok(()), |time| shared.set_modified(time));
    }
    let (metadata, staged) = (fs::metadata(file)?, stage_beside(file, bytes)?);
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and for anyone else the owner is usually right already.
        let _ = fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    if let Some(time) = modified {
        staged.as_file().set_modified(time)?;
    }
    staged.as_file().set_permissions(metadata.permissions())?;
    still_holds(file, old)?;
    staged.persist(file)?;
    Ok(())
}

#[cfg(unix)]
fn number_of_names(file: &Path) -> io::Result<u64> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&fs::metadata(file)?))
}

#[cfg(windows)]
fn number_of_names(file: &Path) -> io::Result<u64> {
    Ok(winapi_util::file::information(fs::File::open(file)?)?.number_of_links())
}

fn remove_if_empty(folder: &Path) -> io::Result<()> {
    let entries = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    if entries
        .iter()
        .all(|entry| LITTER.contains(&path::name(entry)))
    {
        entries.iter().try_for_each(fs::remove_file)?;
        fs::remove_dir(folder)?;
    }
    Ok(())
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn a_write_waits_for_a_reader_and_for_nothing_else() {
        const DISK_FULL: i32 = 112;
        let write_after = |codes: &[i32]| {
            let mut errors = codes.iter().map(|&code| io::Error::from_raw_os_error(code));
            patiently(|| errors.next().map_or(Ok(()), Err))
        };
        assert!(write_after(&[SHARING_VIOLATION, ACCESS_DENIED]).is_ok());
        assert!(write_after(&[DISK_FULL]).is_err());
    }
}
