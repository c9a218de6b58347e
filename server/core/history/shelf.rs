//! The folder that holds one output's versions: finding it, holding it to its bound, and moving it.

use std::io;
use std::path::{Path, PathBuf};

use super::version::{Author, Version};
use crate::disk::{Disk, private};
use crate::limits;
use crate::path::{self, Within};

pub(super) const STORE: &str = ".icm/history";

pub struct Shelf<'a> {
    pub(crate) disk: &'a dyn Disk,
    /// The folder whose `.icm` it is in.
    pub top: PathBuf,
    pub(super) folder: PathBuf,
}

impl<'a> Shelf<'a> {
    /// `None` if nothing is kept of the output. Each folder above it is tried, since the project may have had another
    /// top when its first version was kept.
    pub fn of(disk: &'a dyn Disk, output: &Path) -> Option<Self> {
        let mut folders = existing_mirrors(disk, output).map(|(top, folder)| Self {
            disk,
            top: top.to_owned(),
            folder,
        });
        folders.find(|shelf| !shelf.files().is_empty())
    }

    /// The file of each version with its number, the oldest first.
    pub(super) fn files(&self) -> Vec<(u32, PathBuf)> {
        let entries = self.disk.list(&self.folder).unwrap_or_default().into_iter();
        let mut files: Vec<_> = entries
            .filter(|(_, kind)| kind.is_file())
            .filter_map(|(file, _)| Some((path::name(&file).parse().ok()?, file)))
            .collect();
        files.sort();
        files
    }

    /// The oldest first, without the damaged ones.
    pub fn versions(&self) -> Vec<Version<'a>> {
        let files = self.files().into_iter();
        files
            .filter_map(|(number, file)| Version::open(self.disk, number, &file).ok())
            .collect()
    }

    /// `None` if it is damaged.
    pub(super) fn latest(&self) -> Option<Version<'a>> {
        let (number, file) = self.files().pop()?;
        Version::open(self.disk, number, &file).ok()
    }

    pub fn holds(&self, bytes: &[u8]) -> bool {
        self.versions().iter().any(|one| one.holds(bytes))
    }

    /// The numbers of the versions that cannot be read.
    pub fn damaged(&self) -> Vec<u32> {
        let mut files = self.files();
        files.retain(|(number, file)| Version::open(self.disk, *number, file).is_err());
        files.into_iter().map(|(number, _)| number).collect()
    }

    /// Drops versions until the rest are within the bound. Those that were approved stay, and do not count. Nor does
    /// one that cannot be opened, as another user's may not, since it may be approved.
    pub(super) fn prune(&self) {
        let mut files = self.files();
        let size = |file: &Path| self.disk.metadata(file).map_or(0, |found| found.len());
        let mut bytes: u64 = files.iter().map(|(_, file)| size(file)).sum();
        let is_over = |count, bytes| count > limits::VERSIONS || bytes > limits::VERSION_BYTES;
        if !is_over(files.len(), bytes) {
            return;
        }
        let mut authors = Vec::new();
        files.retain(|(number, file)| {
            match Version::open(self.disk, *number, file) {
                Ok(version) if !version.header.approved => authors.push(Some(version.by())),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => authors.push(None),
                _ => {
                    bytes = bytes.saturating_sub(size(file));
                    return false;
                }
            }
            true
        });
        while is_over(files.len(), bytes)
            && let Some(at) = least_missed(&authors)
        {
            authors.remove(at);
            let (_, file) = files.remove(at);
            bytes = bytes.saturating_sub(size(&file));
            // Another hook may have been quicker.
            let _ = self.disk.remove_file(&file);
        }
    }
}

/// Which version to drop, given who made each; a damaged one has `None`. It is never the latest of an author's.
///
/// An editor that saves every second must not push out all that came before. So in the older half, one that its own
/// author went on from goes first.
fn least_missed(authors: &[Option<Author>]) -> Option<usize> {
    let older_half = || 0..authors.len() / 2;
    let has_later = |at: &usize| authors[at + 1..].contains(&authors[*at]);
    // The last one stays even if it is damaged, or its number would be given again.
    let damaged = (0..authors.len().saturating_sub(1)).find(|&at| authors[at].is_none());
    damaged
        .or_else(|| older_half().find(|&at| authors[at] == authors[at + 1]))
        .or_else(|| (0..authors.len()).find(has_later))
}

/// Where the store in the folder `top` has a path.
pub(super) fn mirror(top: &Path, path: &Path) -> Option<PathBuf> {
    path::rebase(path, top, &path::join(top, STORE))
}

/// What the stores above a path have for it, each with the store's top. A link in one may lead anywhere.
fn existing_mirrors<'p>(
    disk: &dyn Disk,
    path: &'p Path,
) -> impl Iterator<Item = (&'p Path, PathBuf)> {
    path.ancestors().skip(1).filter_map(move |top| {
        let folder = mirror(top, path)?;
        (disk.metadata(&folder).ok()?.is_dir() && !private::has_link(disk, top, &folder))
            .then_some((top, folder))
    })
}

/// Has the versions of a file that has moved, or those of all in a folder, follow it within a project.
///
/// Where the new name has versions of its own, each name keeps what it has. So a move back always restores both.
pub fn follow_move(disk: &dyn Disk, project: &Path, from: &Path, to: &Path) {
    for (top, old) in existing_mirrors(disk, from) {
        let top = if to.is_within(top) { top } else { project };
        let Some(new) = mirror(top, to) else { continue };
        if let Err(error) = move_mirror(disk, top, &old, &new) {
            tracing::warn!(
                "the versions of {} could not be moved with it: {error}",
                from.display()
            );
        }
    }
}

fn move_mirror(disk: &dyn Disk, top: &Path, old: &Path, new: &Path) -> io::Result<()> {
    private::make_folder(disk, top, path::parent(new))?;
    // An empty one is only what an earlier move has left.
    let _ = disk.remove_folder(new);
    if !disk.is_taken(new) {
        return disk.rename(old, new);
    }
    for (inner, kind) in disk.list(old)? {
        if kind.is_dir() {
            move_mirror(disk, top, &inner, &new.join(path::name(&inner)))?;
        }
    }
    let _ = disk.remove_folder(old);
    Ok(())
}
