//! Our own files under a project's `.icm/` folder, which git must never see.
//!
//! People keep files of their own there too. So each folder of ours has its own `.gitignore`, and `.icm/.gitignore`
//! is never read or written.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::step;
use crate::path::{self, Within};
use crate::runs::record;

pub const FOLDER: &str = ".icm";

/// Makes `.icm/NAME` ready for private files: it is a real folder, and git ignores all that it holds.
pub(super) fn prepare(folder: &Path) -> io::Result<()> {
    let gitignore = folder.join(".gitignore");
    if [path::parent(folder), folder, &gitignore]
        .iter()
        .any(|path| path.is_symlink())
    {
        return Err(io::Error::other(step::Refusal::Link));
    }
    fs::create_dir_all(folder)?;
    let mut rules = fs::read(&gitignore).unwrap_or_default();
    // The last rule wins.
    if rules == b"*\n" || rules.ends_with(b"\n*\n") {
        return Ok(());
    }
    rules.extend(if rules.is_empty() { "*\n" } else { "\n*\n" }.bytes());
    step::create_or_replace(&gitignore, &rules)
}

/// The `.icm/NAME` of a project that a path lies in.
pub(super) fn folder_of(home: &Path, path: &Path) -> Option<PathBuf> {
    let top = home.join(FOLDER);
    if !path.is_within(&top) {
        return None;
    }
    Some(top.join(path::names_below(&top, path::parent(path)).next()?))
}

/// Whether a folder is `.icm` or `.icm/NAME`. A change neither makes nor removes those.
pub(super) fn is_top(folder: &Path) -> bool {
    path::name(folder) == FOLDER || path::name(path::parent(folder)) == FOLDER
}

/// Whether a path is that of a record, an approval or a copy, or of a folder of them. The hook writes these at any
/// time, so what has become of one never stops an undo.
pub(super) fn is_bookkeeping(home: &Path, path: &Path) -> bool {
    path.is_within(home)
        && path::names_below(home, path).any(|name| name == FOLDER || name == record::FOLDER)
}
