//! Where receipts lie: a file for each output, so that hooks which run together need no lock.

use std::path::{Path, PathBuf};

use super::receipt::{Receipt, Stored, VERSION};
use crate::disk::private;
use crate::error::Result;
use crate::index::Index;
use crate::runs::Hash;
use crate::workspace::Workspace;
use crate::{limits, path, refuse};

pub(super) const EXTENSION: &str = "json";

/// It is in the workspace's own folder, and so moves with it.
const FOLDER: &str = ".icm/receipts";

pub(super) fn folder(workspace: &Workspace) -> PathBuf {
    path::join(workspace.root(), FOLDER)
}

/// How many files a workspace has there, or `None` without the folder. Finding that out reads nothing new.
pub(super) fn count(index: &Index, root: &Path) -> Option<usize> {
    let folder = path::join(root, FOLDER);
    index.is_folder(path::parent(&folder))?;
    index.is_folder(&folder)?;
    Some(index.listing(&folder).entries.len())
}

/// Whether they are too many to read at each keystroke. A workspace whose outputs git ignores looks small otherwise.
pub fn are_many(index: &Index, root: &Path) -> bool {
    const FEW: usize = 50;
    count(index, root).is_some_and(|count| count > FEW)
}

pub fn file_for(workspace: &Workspace, output: &Path) -> PathBuf {
    let name = Hash::of_text(&path::composed(&workspace.show(output)));
    folder(workspace).join(format!("{name}.{EXTENSION}"))
}

/// A file that is damaged, or of a later version, holds none.
pub(super) fn parse(bytes: &[u8]) -> Vec<Receipt> {
    match serde_json::from_slice(bytes) {
        Ok(Stored {
            version: VERSION,
            receipts,
        }) => receipts,
        _ => Vec::new(),
    }
}

/// It takes the place of any receipt for the same text.
pub(super) fn add(workspace: &Workspace, output: &Path, receipt: Receipt) -> Result<()> {
    let (disk, file) = (workspace.index.disk(), file_for(workspace, output));
    let mut receipts = parse(&disk.read(&file).unwrap_or_default());
    receipts.retain(|older| older.hash != receipt.hash);
    receipts.insert(0, receipt);
    receipts.truncate(limits::RECEIPTS);
    let stored = Stored {
        version: VERSION,
        receipts,
    };
    let write = || {
        private::make_folder(disk, workspace.root(), path::parent(&file))?;
        private::replace(disk, &file, &serde_json::to_vec(&stored)?, None)
    };
    if let Err(error) = write() {
        refuse!(
            "cannot keep a receipt in `{FOLDER}` ({error}); check that folder and its permissions"
        );
    }
    Ok(())
}
