//! The disk as it was before some moves, for planning a change whose moves an editor has made already.

use std::fs::{File, FileType, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Content, Disk, System};
use crate::path::{self, Within};

/// Each move is a from and a to. With none, this reads as the real disk does. It writes nothing.
#[derive(Clone, Debug, Default)]
pub struct BeforeMoves(pub Vec<(PathBuf, PathBuf)>);

impl BeforeMoves {
    /// Where what was at a path is now. Nothing was at the place that a move has taken.
    pub fn place_now(&self, path: &Path) -> io::Result<PathBuf> {
        let mut moves = self.0.iter();
        match moves.find_map(|(from, to)| path::rebase(path, from, to)) {
            Some(moved) => Ok(moved),
            None if self.0.iter().any(|(_, to)| path.is_within(to)) => {
                Err(ErrorKind::NotFound.into())
            }
            None => Ok(path.to_owned()),
        }
    }

    pub fn place_before(&self, path: &Path) -> PathBuf {
        let mut moves = self.0.iter();
        let before = moves.find_map(|(from, to)| path::rebase(path, to, from));
        before.unwrap_or_else(|| path.to_owned())
    }
}

fn read_only<T>() -> io::Result<T> {
    Err(ErrorKind::ReadOnlyFilesystem.into())
}

impl Disk for BeforeMoves {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        System.metadata(&self.place_now(path)?)
    }

    fn target(&self, path: &Path) -> io::Result<Metadata> {
        System.target(&self.place_now(path)?)
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.place_before(&System.real(&self.place_now(path)?)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
        let mut entries = Vec::new();
        for (path, kind) in System.list(&self.place_now(folder)?)? {
            if self.0.iter().all(|(_, to)| *to != path) {
                entries.push((self.place_before(&path), kind));
            }
        }
        for (from, to) in &self.0 {
            if path::parent(from) == folder {
                entries.push((from.clone(), System.metadata(to)?.file_type()));
            }
        }
        Ok(entries)
    }

    fn open(&self, file: &Path) -> io::Result<(File, u64)> {
        System.open(&self.place_now(file)?)
    }

    fn has_other_names(&self, file: &Path) -> io::Result<bool> {
        System.has_other_names(&self.place_now(file)?)
    }

    fn write_new(&self, _: &Path, _: Content, _: Option<&Path>) -> io::Result<()> {
        read_only()
    }

    fn write_new_quickly(&self, _: &Path, _: &[u8], _: Option<&Path>) -> io::Result<()> {
        read_only()
    }

    fn copy_to_new(&self, _: &Path, _: &Path) -> io::Result<()> {
        read_only()
    }

    fn overwrite(&self, _: &Path, _: Content) -> io::Result<()> {
        read_only()
    }

    fn rename(&self, _: &Path, _: &Path) -> io::Result<()> {
        read_only()
    }

    fn rename_to_new(&self, _: &Path, _: &Path) -> io::Result<()> {
        read_only()
    }

    fn remove_file(&self, _: &Path) -> io::Result<()> {
        read_only()
    }

    fn make_folders(&self, _: &Path) -> io::Result<()> {
        read_only()
    }

    fn remove_folder(&self, _: &Path) -> io::Result<()> {
        read_only()
    }

    fn try_lock(&self, _: &Path) -> io::Result<Option<File>> {
        read_only()
    }
}
