//! Keeping an output as it is on the disk.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::shelf::{STORE, Shelf, mirror};
use super::version::{Author, Header, Version};
use crate::context::is_binary;
use crate::disk::{Disk, private};
use crate::error::{Error, Result};
use crate::limits;
use crate::path;
use crate::text::Encoding;
use crate::workspace::Workspace;

/// How an output came to be as it is, as far as the caller saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The agent wrote all of it.
    AgentWrote,
    /// The agent edited a part, or ran a command.
    AgentChanged,
    /// An editor saved what a person had typed.
    PersonSaved,
    Unknown,
}

impl Cause {
    fn author(self) -> Author {
        match self {
            Self::AgentWrote | Self::AgentChanged => Author::Agent,
            Self::PersonSaved => Author::Person,
            Self::Unknown => Author::Unknown,
        }
    }
}

/// Why a file's text is not kept. It reads as the end of a sentence that starts with the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unkept {
    Missing,
    Unreadable,
    TooLarge,
    NotText,
}

impl fmt::Display for Unkept {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => write!(f, "has been moved or deleted"),
            Self::Unreadable => write!(f, "cannot be read"),
            Self::TooLarge => write!(f, "is larger than {} MB", limits::FILE_BYTES >> 20),
            Self::NotText => write!(f, "is not text"),
        }
    }
}

/// A file's bytes, if it is one whose versions are kept.
pub fn text_to_keep(disk: &dyn Disk, file: &Path) -> std::result::Result<Vec<u8>, Unkept> {
    if is_binary(path::name(file)) && disk.exists(file) {
        return Err(Unkept::NotText);
    }
    let read = disk.read_at_most(file, limits::FILE_BYTES);
    let bytes = read.map_err(|error| match error.kind() {
        ErrorKind::NotFound => Unkept::Missing,
        ErrorKind::FileTooLarge => Unkept::TooLarge,
        _ => Unkept::Unreadable,
    })?;
    // UTF-16 is the only text with a zero byte in it.
    if bytes.contains(&0) && Encoding::decode(bytes.clone()).is_none() {
        return Err(Unkept::NotText);
    }
    Ok(bytes)
}

/// Keeps the versions of one workspace's outputs.
pub struct History<'a> {
    pub(super) disk: &'a dyn Disk,
    /// The folder whose `.icm` gets new shelves. With nothing to mark a project, that is the workspace, whichever
    /// folder was opened.
    pub(super) top: PathBuf,
    project: &'a Path,
}

impl<'a> History<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let marked = workspace.index.project_above(workspace.root());
        Self {
            disk: workspace.index.disk(),
            top: marked.unwrap_or_else(|| workspace.root().to_owned()),
            project: &workspace.project,
        }
    }

    /// Says whether its text was new. One that is not kept, such as a picture, is passed over.
    pub fn keep(&self, output: &Path, cause: Cause) -> Result<bool> {
        match text_to_keep(self.disk, output) {
            Ok(bytes) => self.keep_bytes(output, &bytes, cause),
            Err(_) => Ok(false),
        }
    }

    /// Keeps the text that a person is approving, for good.
    pub fn keep_approved(&self, output: &Path) -> Result<()> {
        let Ok(bytes) = text_to_keep(self.disk, output) else {
            return Ok(());
        };
        self.keep_bytes(output, &bytes, Cause::Unknown)?;
        let mut versions = self
            .shelf_of(output)
            .into_iter()
            .flat_map(|shelf| shelf.versions());
        let same = versions.rfind(|version| version.holds(&bytes));
        let Some(mut version) = same.filter(|version| !version.header.approved) else {
            return Ok(());
        };
        version.header.approved = true;
        let stored = version.header.followed_by(&bytes);
        private::replace(self.disk, &version.file, &stored, Some(output))
            .map_err(|error| could_not_keep(output, &error))
    }

    pub(super) fn shelf_of(&self, output: &Path) -> Option<Shelf<'a>> {
        Shelf::of(self.disk, &self.disk.real(output).ok()?)
    }

    pub(super) fn keep_bytes(&self, output: &Path, bytes: &[u8], cause: Cause) -> Result<bool> {
        self.keep_as_of(output, bytes, self.disk.modified(output), cause)
    }

    /// Keeps what an output held when it was saved at some time.
    pub fn keep_as_of(
        &self,
        output: &Path,
        bytes: &[u8],
        saved: Option<SystemTime>,
        cause: Cause,
    ) -> Result<bool> {
        // What a link leads to outside the project is not for the project to hold.
        let output = self.disk.real(output).unwrap_or_else(|_| output.to_owned());
        let new_shelf = |top: &Path| {
            Some(Shelf {
                disk: self.disk,
                top: top.to_owned(),
                folder: mirror(top, &output)?,
            })
        };
        let Some(new) = new_shelf(&self.top).or_else(|| new_shelf(self.project)) else {
            return Ok(false);
        };
        let shelf = Shelf::of(self.disk, &output).unwrap_or(new);
        let added = shelf.add(&output, bytes, saved, cause);
        added.map_err(|error| could_not_keep(&output, &error))
    }
}

impl Shelf<'_> {
    /// Keeps the text that a restore is about to replace. Going back and forth between versions adds none.
    pub fn keep_unless_held(&self, output: &Path) -> Result<()> {
        let now = text_to_keep(self.disk, output).ok();
        if let Some(bytes) = now.filter(|bytes| !self.holds(bytes)) {
            self.add(output, &bytes, self.disk.modified(output), Cause::Unknown)
                .map_err(|error| could_not_keep(output, &error))?;
        }
        Ok(())
    }

    /// Says whether the text was new.
    fn add(
        &self,
        output: &Path,
        bytes: &[u8],
        saved: Option<SystemTime>,
        cause: Cause,
    ) -> io::Result<bool> {
        let time = saved.map_or(SystemTime::now(), |saved| saved.min(SystemTime::now()));
        let mut header = Header::new(cause.author(), cause == Cause::AgentWrote, time, bytes);
        let mut number = 0;
        loop {
            let last = self.files().pop();
            let same = (last.as_ref())
                .and_then(|(number, file)| Version::open(self.disk, *number, file).ok())
                .filter(|latest| latest.holds(bytes));
            match &same {
                // Whoever saw it made has come second to someone who only found it.
                Some(same) if same.by() == Author::Unknown && cause != Cause::Unknown => {
                    header.approved = same.header.approved;
                    let stored = header.followed_by(bytes);
                    private::replace(self.disk, &same.file, &stored, Some(output))?;
                    return Ok(false);
                }
                Some(same) if same.header.whole || cause != Cause::AgentWrote => return Ok(false),
                _ => {}
            }
            let taken = last.map_or(number, |(last, _)| last.max(number));
            number = taken.checked_add(1).ok_or(ErrorKind::InvalidData)?;
            private::make_folder(self.disk, &self.top, &self.folder)?;
            let file = self.folder.join(number.to_string());
            match private::create(self.disk, &file, &header.followed_by(bytes), Some(output)) {
                // Another hook has taken the number, and may have kept this very text.
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                outcome => {
                    self.prune();
                    return outcome.map(|()| same.is_none());
                }
            }
        }
    }
}

fn could_not_keep(output: &Path, error: &io::Error) -> Error {
    Error::new(format!(
        "could not keep a version of `{}` in `{STORE}` ({error}); check that folder and the free space",
        path::name(output)
    ))
}
