//! Hashes of texts and files. They are stored in people's records: never change how one is made.

use std::io::Read as _;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use derive_more::Display;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::context::is_binary;
use crate::model::{Document, section, slice};
use crate::path;
use crate::text::{Span, line_spans};
use crate::workspace::Workspace;

const DIGITS: usize = 32;

/// The first half of a SHA-256.
#[derive(
    Clone, Copy, Debug, Display, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[display("{_0:0DIGITS$x}")]
#[serde(into = "String", try_from = "String")]
pub struct Hash(u128);

impl Hash {
    /// Stands for a text that nobody saw.
    pub const UNKNOWN: Self = Self(0);

    pub fn parse(digits: &str) -> Option<Self> {
        let is_hash = digits.len() == DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        u128::from_str_radix(digits, 16)
            .ok()
            .filter(|_| is_hash)
            .map(Self)
    }

    fn finish(hasher: Sha256) -> Self {
        let bytes = hasher.finalize();
        Self(u128::from_be_bytes(std::array::from_fn(|at| bytes[at])))
    }

    /// The same whatever the line ends, and whatever white space the text ends in.
    pub fn of_text(text: &str) -> Self {
        let (text, mut hasher) = (text.trim_end(), Sha256::new());
        for line in line_spans(text) {
            hasher.update(&text[line]);
            hasher.update("\n");
        }
        Self::finish(hasher)
    }

    /// One for several, in whatever order they come.
    pub fn of_all(hashes: impl IntoIterator<Item = Self>) -> Self {
        Self::of_text(&hashes.into_iter().map(String::from).sorted().join("\n"))
    }

    /// One for some files as they are now.
    pub fn of_files(workspace: &Workspace, files: &[PathBuf]) -> Self {
        Self::of_all(
            files
                .iter()
                .filter_map(|file| Self::of_file(workspace, file)),
        )
    }

    /// `None` when the file cannot be read.
    pub fn of_file(workspace: &Workspace, file: &Path) -> Option<Self> {
        match text_of(workspace, file) {
            Some(document) => Some(Self::of_text(&document.text)),
            None if is_binary(path::name(file)) => Self::of_bytes(workspace, file),
            None => {
                Self::of_large_text(workspace, file).or_else(|| Self::of_bytes(workspace, file))
            }
        }
    }

    pub fn of_bytes(workspace: &Workspace, file: &Path) -> Option<Self> {
        let mut hasher = Sha256::new();
        read_in_pieces(workspace, file, |piece| {
            hasher.update(piece);
            Some(())
        })?;
        Some(Self::finish(hasher))
    }

    /// With LF for each line end. `None` if the file is no text, which git too tells by a zero byte.
    fn of_large_text(workspace: &Workspace, file: &Path) -> Option<Self> {
        let (mut hasher, mut follows_return) = (Sha256::new(), false);
        read_in_pieces(workspace, file, |piece| {
            for line in piece.split_inclusive(|&byte| byte == b'\r') {
                let rest = line.strip_prefix(b"\n").filter(|_| follows_return);
                let line = rest.unwrap_or(line);
                follows_return = line.ends_with(b"\r");
                hasher.update(line.strip_suffix(b"\r").unwrap_or(line));
                hasher.update(if follows_return { "\n" } else { "" });
            }
            memchr::memchr(0, piece).is_none().then_some(())
        })?;
        Some(Self::finish(hasher))
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for Hash {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        Self::parse(&digits).ok_or("not a hash")
    }
}

/// Stops with `None` when the file cannot be read, or `take` has had enough.
fn read_in_pieces(
    workspace: &Workspace,
    file: &Path,
    mut take: impl FnMut(&[u8]) -> Option<()>,
) -> Option<()> {
    let (mut file, _) = workspace.index.disk().open(file).ok()?;
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(()),
            length => take(&buffer[..length])?,
        }
    }
}

/// A file's text, for hashing. Only for that is a file outside the project read: the agent reads it too.
pub(super) fn text_of(workspace: &Workspace, file: &Path) -> Option<Arc<Document>> {
    if is_binary(path::name(file)) {
        None
    } else if workspace.files.is_inside(file) {
        workspace.files.document(file)
    } else {
        workspace.index.read_once(file).ok().map(Into::into)
    }
}

/// A heading with its own text, up to the next heading of any level.
#[derive(Clone, Debug)]
pub struct Section {
    pub hash: Hash,
    /// For messages, and never stored. What comes before the first heading has none.
    pub title: String,
    pub span: Span,
}

pub fn sections_of(text: &str) -> Vec<Section> {
    let section = |slice: slice::Slice| Section {
        hash: Hash::of_text(&text[slice.span]),
        title: slice
            .title
            .map(|title| section::plain(&text[title]))
            .unwrap_or_default(),
        span: slice.span,
    };
    let slices = slice::slices(text, Span::new(0, text.len()));
    slices.into_iter().map(section).collect()
}
