//! The disk behind one trait, so that a test can fill it, fail it half way, or deny a lock.

mod before_moves;
#[cfg(test)]
pub mod faulty;
pub mod private;
mod system;

use std::fs::{File, FileType, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use before_moves::BeforeMoves;
pub use system::System;

/// Each write is one small step that can fail by itself. `edit::disk` puts them together so that nothing is lost.
pub trait Disk: Send + Sync {
    /// What is at a path. A link is not followed.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;
    /// What a path leads to. A link is followed.
    fn target(&self, path: &Path) -> io::Result<Metadata>;
    /// A path that exists, with its links resolved.
    fn real(&self, path: &Path) -> io::Result<PathBuf>;
    /// What a folder holds, in no order.
    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>>;
    /// Opens a file to read, and gives its length. Anything but an ordinary file is `IsADirectory`.
    fn open(&self, file: &Path) -> io::Result<(File, u64)>;
    /// Whether a file has hard links.
    fn has_other_names(&self, file: &Path) -> io::Result<bool>;

    /// Writes a file where there is none. It takes the owner, permissions and extended attributes of `like`.
    fn write_new(&self, file: &Path, content: Content, like: Option<&Path>) -> io::Result<()>;
    /// Writes a file where there is none, and does not wait for the disk to store it. Only those who may read `like`
    /// may read it.
    fn write_new_quickly(&self, file: &Path, bytes: &[u8], like: Option<&Path>) -> io::Result<()>;
    /// Copies a file's bytes to where there is no file. Only those who may read the original may read the copy.
    fn copy_to_new(&self, original: &Path, copy: &Path) -> io::Result<()>;
    /// Writes over a file in place, so a failure may leave some of the old bytes and some of the new.
    fn overwrite(&self, file: &Path, content: Content) -> io::Result<()>;
    /// Moves a file or folder. A file at `to` is replaced.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    /// Moves a file of our own, unless something is at `to`.
    fn rename_to_new(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove_file(&self, file: &Path) -> io::Result<()>;
    /// Makes a folder and those above it, as far as they are missing.
    fn make_folders(&self, folder: &Path) -> io::Result<()>;
    /// Removes an empty folder.
    fn remove_folder(&self, folder: &Path) -> io::Result<()>;
    /// Locks a file for as long as the answer lives; `None` while another process has it.
    fn try_lock(&self, file: &Path) -> io::Result<Option<File>>;

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(file)?.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A file of more than `most` bytes is `FileTooLarge`, also if it grows while it is read.
    fn read_at_most(&self, file: &Path, most: u64) -> io::Result<Vec<u8>> {
        let (opened, length) = self.open(file)?;
        if length > most {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::with_capacity(length as usize + 1);
        if opened.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(bytes)
    }

    /// Whether anything is at a path, be it a link that leads nowhere.
    fn is_taken(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    /// Whether a file or folder is at a path, or a link to one.
    fn exists(&self, path: &Path) -> bool {
        self.target(path).is_ok()
    }

    fn is_link(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|found| found.is_symlink())
    }

    /// Whether a path is a folder, or a link to one.
    fn is_folder(&self, path: &Path) -> bool {
        self.target(path).is_ok_and(|found| found.is_dir())
    }

    /// Whether a path is an ordinary file, or a link to one.
    fn is_file(&self, path: &Path) -> bool {
        self.target(path).is_ok_and(|found| found.is_file())
    }

    /// When a file was last written.
    fn modified(&self, file: &Path) -> Option<SystemTime> {
        self.target(file).ok()?.modified().ok()
    }

    /// The paths in a folder. One that is missing or unreadable holds nothing.
    fn paths_in(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = self.list(folder).unwrap_or_default();
        entries.into_iter().map(|(path, _)| path).collect()
    }

    /// Whether something has exactly this name, on a disk that ignores letter case too.
    fn is_listed(&self, path: &Path) -> bool {
        let paths = self.paths_in(crate::path::parent(path));
        paths.iter().any(|one| one.file_name() == path.file_name())
    }
}

/// What a file is to hold.
#[derive(Clone, Copy)]
pub struct Content<'a> {
    pub bytes: &'a [u8],
    /// The time to give it, if not the present.
    pub modified: Option<SystemTime>,
}

impl<'a> From<&'a [u8]> for Content<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            modified: None,
        }
    }
}
