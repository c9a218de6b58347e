//! The real disk, and what each system needs besides the standard library's plain calls.

#![expect(clippy::disallowed_methods)]

use std::fs::{self, File, FileType, Metadata, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Content, Disk};
use crate::path;

pub struct System;

impl Disk for System {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        fs::symlink_metadata(path)
    }

    fn target(&self, path: &Path) -> io::Result<Metadata> {
        fs::metadata(path)
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        path::canonical(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
        let entries = fs::read_dir(folder)?.flatten();
        Ok(entries
            .filter_map(|entry| Some((entry.path(), entry.file_type().ok()?)))
            .collect())
    }

    fn open(&self, file: &Path) -> io::Result<(File, u64)> {
        // Opening a named pipe would wait for ever, so look first.
        let metadata = fs::metadata(file)?;
        if !metadata.is_file() {
            return Err(io::Error::new(
                ErrorKind::IsADirectory,
                "it is not an ordinary file",
            ));
        }
        Ok((File::open(file)?, metadata.len()))
    }

    #[cfg(unix)]
    fn has_other_names(&self, file: &Path) -> io::Result<bool> {
        Ok(std::os::unix::fs::MetadataExt::nlink(&fs::metadata(file)?) > 1)
    }

    #[cfg(windows)]
    fn has_other_names(&self, file: &Path) -> io::Result<bool> {
        Ok(winapi_util::file::information(File::open(file)?)?.number_of_links() > 1)
    }

    fn write_new(&self, file: &Path, content: Content, like: Option<&Path>) -> io::Result<()> {
        let mut new = match like {
            Some(model) => create_like(file, model)?,
            None => File::create_new(file)?,
        };
        new.write_all(content.bytes)?;
        // Whoever may read a new script may run it. Some shares keep no such thing, and let anything run.
        #[cfg(unix)]
        if like.is_none() && content.bytes.starts_with(b"#!") {
            use std::os::unix::fs::PermissionsExt;
            let mode = new.metadata()?.permissions().mode();
            let _ = new.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2));
        }
        finish(&new, content.modified)
    }

    fn write_new_quickly(&self, file: &Path, bytes: &[u8], like: Option<&Path>) -> io::Result<()> {
        create_readable_like(file, like)?.write_all(bytes)
    }

    fn copy_to_new(&self, original: &Path, copy: &Path) -> io::Result<()> {
        let (mut source, _) = self.open(original)?;
        let mut new = create_readable_like(copy, Some(original))?;
        io::copy(&mut source, &mut new)?;
        finish(&new, None)
    }

    fn overwrite(&self, file: &Path, content: Content) -> io::Result<()> {
        // The file is cut only afterwards, so that its old bytes still fit on a full disk.
        let mut shared = File::options().write(true).open(file)?;
        shared.write_all(content.bytes)?;
        shared.set_len(content.bytes.len() as u64)?;
        finish(&shared, content.modified)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn rename_to_new(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut ours = tempfile::TempPath::try_from_path(from)?;
        ours.disable_cleanup(true);
        match ours.persist_noclobber(to) {
            Ok(()) => Ok(()),
            Err(_) if self.is_taken(to) => Err(ErrorKind::AlreadyExists.into()),
            // tempfile looks and moves in one step. But that fails on some shares, and on Windows for a path of 260
            // characters or more, which only the standard library spells as Windows needs it.
            Err(_) => fs::rename(from, to),
        }
    }

    fn remove_file(&self, file: &Path) -> io::Result<()> {
        fs::remove_file(file)
    }

    fn make_folders(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)
    }

    fn remove_folder(&self, folder: &Path) -> io::Result<()> {
        // OneDrive marks each folder read-only, and Windows removes no such folder.
        #[cfg(windows)]
        {
            let mut permissions = fs::metadata(folder)?.permissions();
            if permissions.readonly() {
                #[expect(
                    clippy::permissions_set_readonly_false,
                    reason = "it is one flag on Windows"
                )]
                permissions.set_readonly(false);
                fs::set_permissions(folder, permissions)?;
            }
        }
        fs::remove_dir(folder)
    }

    fn try_lock(&self, file: &Path) -> io::Result<Option<File>> {
        let lock = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(file)?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

fn finish(file: &File, modified: Option<SystemTime>) -> io::Result<()> {
    if let Some(time) = modified {
        file.set_modified(time)?;
    }
    match file.sync_data() {
        // Some shares have no way to flush.
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::Unsupported | ErrorKind::InvalidInput
            ) =>
        {
            Ok(())
        }
        outcome => outcome,
    }
}

/// An empty file that only those may read who may read `like`.
#[cfg(unix)]
fn create_readable_like(file: &Path, like: Option<&Path>) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
    let model = like.and_then(|like| like.metadata().ok());
    let mode = model.map_or(0o666, |model| model.mode() & 0o666 | 0o600);
    let mut options = File::options();
    options.write(true).create_new(true).mode(mode).open(file)
}

/// Windows gives a file the rights of its folder.
#[cfg(not(unix))]
fn create_readable_like(file: &Path, _like: Option<&Path>) -> io::Result<File> {
    File::create_new(file)
}

/// An empty file with what the system keeps beside the text of `model`, such as Finder's tags.
#[cfg(unix)]
fn create_like(file: &Path, model: &Path) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, fchown};
    use xattr::FileExt;

    let (metadata, new) = (fs::metadata(model)?, File::create_new(file)?);
    // Only root may give a file away, and for anyone else the owner is usually right already.
    let _ = fchown(&new, Some(metadata.uid()), Some(metadata.gid()));
    for name in xattr::list(model).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get(model, &name) {
            // The system keeps some attributes to itself, and gives the new file its own.
            let _ = new.set_xattr(&name, &value);
        }
    }
    if new.metadata()?.permissions() != metadata.permissions() {
        new.set_permissions(metadata.permissions())?;
    }
    Ok(new)
}

/// A copy has the attributes and the named streams of its original.
#[cfg(windows)]
fn create_like(file: &Path, model: &Path) -> io::Result<File> {
    // A read-only file could not be replaced, and neither could its copy be written.
    File::options().write(true).open(model)?;
    fs::copy(model, file)?;
    let new = File::options().write(true).open(file)?;
    new.set_len(0)?;
    Ok(new)
}
