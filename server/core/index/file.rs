//! Reading one file, within the limits.

use std::io;
use std::path::Path;

use crate::disk::Disk;
use crate::limits;
use crate::model::Document;
use crate::text::Encoding;

/// Why a file has no text. It reads as the end of a sentence that starts with the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("does not exist")]
    Missing,
    #[error("is larger than {} MB; split it into smaller files", limits::FILE_BYTES >> 20)]
    TooLarge,
    #[error("is not readable text; save it as UTF-8")]
    Binary,
    #[error("is not an ordinary file; put a text file in its place")]
    Special,
    #[error("is outside the project; copy it into the project")]
    Outside,
    #[error("cannot be read ({0}); check its permissions")]
    Failed(String),
    /// A Word, PDF or Excel file that has no text to give, with the cause and the fix.
    #[error("{0}")]
    Unconverted(String),
    #[error("is still being read")]
    Converting,
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            io::ErrorKind::IsADirectory => Self::Special,
            io::ErrorKind::FileTooLarge => Self::TooLarge,
            _ => Self::Failed(error.to_string()),
        }
    }
}

pub(super) fn read(disk: &dyn Disk, path: &Path) -> Result<Document, Unreadable> {
    let bytes = disk.read_at_most(path, limits::FILE_BYTES)?;
    // A PDF can pass for text, and any change to that text would break it.
    if bytes.starts_with(b"%PDF-") && crate::path::is_convertible(crate::path::name(path)) {
        return Err(Unreadable::Binary);
    }
    let (text, encoding) = Encoding::decode(bytes).ok_or(Unreadable::Binary)?;
    Ok(Document::new(path, text, encoding))
}
