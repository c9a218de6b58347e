//! Where receipts lie: a file for each output, so that hooks which run together need no lock.

use std::io;
use std::path::{Path, PathBuf};

use super::receipt::{Receipt, Stored, VERSION};
use crate::disk::private;
use crate::path;
use crate::runs::Hash;
use crate::workspace::Workspace;

pub(super) const EXTENSION: &str = "json";

/// It is in the workspace's own folder, and so moves with it.
pub(super) fn folder(workspace: &Workspace) -> PathBuf {
    path::join(workspace.root(), ".icm/receipts")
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

pub(super) fn write(workspace: &Workspace, file: &Path, receipts: Vec<Receipt>) -> io::Result<()> {
    let stored = Stored {
        version: VERSION,
        receipts,
    };
    private::make_folder(workspace.root(), path::parent(file))?;
    private::replace(file, &serde_json::to_vec(&stored)?, None)
}
