//! A disk for tests: the real one, but any write can be made to fail.

use std::fs::{File, FileType, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Content, Disk, System};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Open,
    List,
    Write,
    Rename,
    RemoveFile,
    MakeFolders,
    RemoveFolder,
    Lock,
}

impl Call {
    pub fn is_a_write(self) -> bool {
        !matches!(self, Self::Open | Self::List | Self::Lock)
    }
}

type Before = dyn FnMut(Call, &Path) -> io::Result<()> + Send;

pub struct Faulty(Mutex<Box<Before>>);

impl Faulty {
    /// `before` is asked ahead of each call, and its error becomes that of the call.
    pub fn asking(
        before: impl FnMut(Call, &Path) -> io::Result<()> + Send + 'static,
    ) -> Arc<dyn Disk> {
        Arc::new(Self(Mutex::new(Box::new(before))))
    }

    fn before(&self, call: Call, path: &Path) -> io::Result<()> {
        self.0.lock().unwrap()(call, path)
    }
}

impl Disk for Faulty {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        System.metadata(path)
    }

    fn target(&self, path: &Path) -> io::Result<Metadata> {
        System.target(path)
    }

    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        System.real(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
        self.before(Call::List, folder)?;
        System.list(folder)
    }

    fn open(&self, file: &Path) -> io::Result<(File, u64)> {
        self.before(Call::Open, file)?;
        System.open(file)
    }

    fn has_other_names(&self, file: &Path) -> io::Result<bool> {
        System.has_other_names(file)
    }

    /// A failure leaves half of the bytes written.
    fn write_new(&self, file: &Path, content: Content, like: Option<&Path>) -> io::Result<()> {
        if let Err(error) = self.before(Call::Write, file) {
            System.write_new(file, content.bytes[..content.bytes.len() / 2].into(), like)?;
            return Err(error);
        }
        System.write_new(file, content, like)
    }

    /// A failure leaves half of the bytes written.
    fn write_new_quickly(&self, file: &Path, bytes: &[u8], like: Option<&Path>) -> io::Result<()> {
        if let Err(error) = self.before(Call::Write, file) {
            System.write_new_quickly(file, &bytes[..bytes.len() / 2], like)?;
            return Err(error);
        }
        System.write_new_quickly(file, bytes, like)
    }

    /// A failure leaves an empty file.
    fn copy_to_new(&self, original: &Path, copy: &Path) -> io::Result<()> {
        if let Err(error) = self.before(Call::Write, copy) {
            File::create_new(copy)?;
            return Err(error);
        }
        System.copy_to_new(original, copy)
    }

    /// A failure leaves the new bytes written, and the file not yet cut to their length.
    fn overwrite(&self, file: &Path, content: Content) -> io::Result<()> {
        if let Err(error) = self.before(Call::Write, file) {
            io::Write::write_all(&mut File::options().write(true).open(file)?, content.bytes)?;
            return Err(error);
        }
        System.overwrite(file, content)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.before(Call::Rename, to)?;
        System.rename(from, to)
    }

    fn rename_to_new(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.before(Call::Rename, to)?;
        System.rename_to_new(from, to)
    }

    fn remove_file(&self, file: &Path) -> io::Result<()> {
        self.before(Call::RemoveFile, file)?;
        System.remove_file(file)
    }

    fn make_folders(&self, folder: &Path) -> io::Result<()> {
        self.before(Call::MakeFolders, folder)?;
        System.make_folders(folder)
    }

    fn remove_folder(&self, folder: &Path) -> io::Result<()> {
        self.before(Call::RemoveFolder, folder)?;
        System.remove_folder(folder)
    }

    fn try_lock(&self, file: &Path) -> io::Result<Option<File>> {
        self.before(Call::Lock, file)?;
        System.try_lock(file)
    }
}
