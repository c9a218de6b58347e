//! Our own files under a project's `.icm/` folder, which git must never see.
//!
//! People keep files of their own there too. So each folder of ours has its own `.gitignore`, and `.icm/.gitignore`
//! is never read or written.

use std::io;
use std::path::{Path, PathBuf};

use super::refusal::Refusal;
use crate::disk::{Disk, private};
use crate::path::{self, Within};
use crate::runs::record;

const FOLDER: &str = ".icm";

/// Makes `.icm/NAME` a real folder that git ignores.
pub(super) fn make_folder(disk: &dyn Disk, folder: &Path) -> io::Result<()> {
    let top = path::parent(path::parent(folder));
    if private::has_link(disk, top, &folder.join(".gitignore")) {
        return Err(Refusal::Link.into());
    }
    private::make_folder(disk, top, folder)
}

/// The `.icm/NAME` that a path lies in. Without git, a workspace below the opened folder has its own.
pub(super) fn folder_of(home: &Path, path: &Path) -> Option<PathBuf> {
    let above = path.ancestors().skip(1);
    let inside = above.take_while(|folder| path::parent(folder).is_within(home));
    let folder = inside
        .filter(|folder| path::name(path::parent(folder)) == FOLDER)
        .last();
    folder.map(Path::to_owned)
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
