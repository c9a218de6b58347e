//! The files in `.icm-records/`, beside the outputs. `docs/runs.md` gives their format, which people have stored.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::index::Index;
use crate::workspace::Workspace;
use crate::{path, words};

pub const FOLDER: &str = ".icm-records";
const VERSION: u32 = 1;
pub(super) const HASH_DIGITS: usize = 32;

/// Whether a file is a record, a copy or an approval.
pub fn is_stored(file: &Path) -> bool {
    path::name(path::parent(file)) == FOLDER
}

/// A rule such as `output/*.md` ignores an output and not its copy, which would then be published.
pub fn is_exposed(workspace: &Workspace, output: &Path) -> bool {
    workspace.is_git_ignored(output) && !workspace.is_git_ignored(&Kind::Copy.file_of(output))
}

/// Whether git has left the marks of a failed merge in a text.
pub fn has_conflict(text: &str) -> bool {
    text.lines()
        .any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>"))
}

/// What is kept for one output, each in a file of its own so that two people rarely change the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Record,
    Copy,
    Approval,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Record, Self::Copy, Self::Approval];

    fn name(self) -> &'static str {
        ["record", "copy", "approval"][self as usize]
    }

    pub fn file_of(self, output: &Path) -> PathBuf {
        path::parent(output)
            .join(FOLDER)
            .join(format!("{}.{}", path::name(output), self.name()))
    }

    /// Whether any output of a folder has had one.
    pub(super) fn exists_in(self, workspace: &Workspace, folder: &Path) -> bool {
        workspace.files.listing(folder).get(FOLDER).is_some()
            && workspace
                .files
                .listing(&folder.join(FOLDER))
                .names()
                .any(|name| path::extension(name) == Some(self.name()))
    }

    pub fn exists(self, workspace: &Workspace, output: &Path) -> bool {
        let has_folder = workspace
            .files
            .listing(path::parent(output))
            .get(FOLDER)
            .is_some();
        has_folder && workspace.files.is_folder(&self.file_of(output)).is_some()
    }
}

/// One section that a stage read, or all of a file that has none. Only the hash is compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Read {
    pub hash: String,
    /// From the workspace's folder.
    pub path: String,
    pub section: String,
}

impl fmt::Display for Read {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.section.as_str() {
            "" => write!(f, "`{}`", self.path),
            section => write!(f, "\"{section}\" in `{}`", self.path),
        }
    }
}

/// A record, or an approval, which has no reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The hash of the output as the agent left it, or as it was approved.
    pub output: String,
    pub reads: Vec<Read>,
}

/// Why a record is passed over. It reads as the end of a sentence that starts with the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("has a merge conflict in it")]
    Conflicted,
    #[error("is of version {0}, from a later icm-lsp")]
    Newer(u32),
    #[error("is damaged")]
    Damaged,
}

impl Record {
    pub fn parse(text: &str, kind: Kind) -> Result<Self, Fault> {
        if has_conflict(text) {
            return Err(Fault::Conflicted);
        }
        let mut lines = text
            .split(['\n', '\r'])
            .filter(|line| !line.trim().is_empty());
        let header = lines
            .next()
            .and_then(|line| line.strip_prefix("icm-")?.strip_prefix(kind.name()));
        match header.and_then(|version| version.trim().parse().ok()) {
            Some(VERSION) => {}
            Some(later) if later > VERSION => return Err(Fault::Newer(later)),
            _ => return Err(Fault::Damaged),
        }
        let mut record = Self::default();
        for line in lines {
            let (key, rest) = line.split_once(' ').ok_or(Fault::Damaged)?;
            let (hash, rest) = rest
                .split_at_checked(HASH_DIGITS)
                .filter(|(hash, _)| hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
                .ok_or(Fault::Damaged)?;
            // No such character is ever written.
            if rest.contains(words::is_unprintable) {
                return Err(Fault::Damaged);
            }
            // Trimmed first, since a file's name may start with `# `.
            let rest = rest.trim_start();
            let (path, section) = rest.split_once(" # ").unwrap_or((rest, ""));
            match (key, path.trim()) {
                ("output", "") if record.output.is_empty() => record.output = hash.to_owned(),
                ("read", path) if !path.is_empty() => record.reads.push(Read {
                    hash: hash.to_owned(),
                    path: path.to_owned(),
                    section: section.trim().to_owned(),
                }),
                _ => return Err(Fault::Damaged),
            }
        }
        if record.output.is_empty() {
            Err(Fault::Damaged)
        } else {
            Ok(record)
        }
    }

    pub fn to_text(&self, kind: Kind) -> String {
        let mut text = format!("icm-{} {VERSION}\noutput {}\n", kind.name(), self.output);
        for Read {
            hash,
            path,
            section,
        } in &self.reads
        {
            let section = if section.is_empty() {
                String::new()
            } else {
                format!(" # {section}")
            };
            text += &words::one_line(&format!("read {hash} {path}{section}"));
            text.push('\n');
        }
        text
    }

    /// The record or the approval of an output, if it has one.
    pub fn of(workspace: &Workspace, output: &Path, kind: Kind) -> Option<Result<Self, Fault>> {
        // There may be thousands, and none is wanted twice, so the index does not keep them.
        let read = || Index::read_afresh(&kind.file_of(output)).map_err(|_| Fault::Damaged);
        kind.exists(workspace, output)
            .then(|| Self::parse(&read()?.text, kind))
    }
}
