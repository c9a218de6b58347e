//! The texts that a model got. They are held only while a hook runs, and never stored.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::got::Got;
use super::mentions::paths_in;

/// The default is one that nobody watched.
#[derive(Debug, Default)]
pub struct Conversation {
    /// Oldest first.
    pub pieces: Vec<Piece>,
    /// Whether the model got nothing but these, so that what they lack is unread.
    pub is_whole: bool,
    /// What names the last result that the model had. It is the same for all the calls of one message.
    pub last_result: Option<String>,
}

impl Conversation {
    pub fn watched(pieces: Vec<Piece>) -> Self {
        Self {
            pieces,
            is_whole: true,
            last_result: None,
        }
    }

    /// The name of each file and folder that it may have had a text from.
    pub fn names(&self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for Piece { origin, text, .. } in &self.pieces {
            paths.extend(
                origin
                    .file()
                    .map(|file| file.to_string_lossy().into_owned()),
            );
            if let Origin::Other { words, .. } = origin {
                paths.extend(paths_in(words, text));
            }
        }
        let names = paths.iter().flat_map(|path| path.split(['/', '\\']));
        names.map(str::to_owned).collect()
    }
}

#[derive(Debug)]
pub struct Piece {
    pub origin: Origin,
    pub text: String,
    /// Whether the model may no longer have it, as after a compaction.
    pub is_faded: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Origin {
    /// Some or all lines of one file.
    File(PathBuf),
    /// A map, or a file that it imports. The host leaves out its comments and its front matter.
    Imported(PathBuf),
    /// A whole file that the model itself wrote.
    Written(PathBuf),
    /// What the model put in place of some text. It may start and end within a line.
    Edited(PathBuf),
    /// A command of the model's. It knows what that writes into a file, as a part of the command.
    Typed { folder: PathBuf },
    /// A picture or a PDF, which comes with no text.
    Shown { file: PathBuf, is_whole: bool },
    /// What a command or a tool gave, or a person pasted. It may hold lines of any files.
    ///
    /// The words that asked for it prove no read. They only say which file a line is of, if several have it.
    Other { words: String, folder: PathBuf },
}

impl Origin {
    pub(super) fn file(&self) -> Option<&Path> {
        match self {
            Self::File(file)
            | Self::Imported(file)
            | Self::Written(file)
            | Self::Edited(file)
            | Self::Shown { file, .. } => Some(file),
            Self::Typed { .. } | Self::Other { .. } => None,
        }
    }
}

impl Piece {
    pub fn new(origin: Origin, text: impl Into<String>) -> Self {
        Self {
            origin,
            text: text.into(),
            is_faded: false,
        }
    }

    pub(super) fn got(&self) -> Got {
        if self.is_faded { Got::Faded } else { Got::Yes }
    }

    pub fn of_file(file: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self::new(Origin::File(file.into()), text)
    }
}
