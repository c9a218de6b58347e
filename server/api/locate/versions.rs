//! From a path to an output and its versions.

use std::path::{Path, PathBuf};

use icm_core::error::Result;
use icm_core::history::Shelf;
use icm_core::refuse;
use icm_core::runs::writer_of;
use icm_core::workspace::Workspace;

use crate::Snapshot;

/// An output, which may have been deleted.
pub(crate) struct Versioned<'a> {
    pub file: PathBuf,
    /// `None` if no version of it is kept.
    pub shelf: Option<Shelf<'a>>,
    /// `None` if it is kept outside the workspace that wrote it.
    pub workspace: Option<Workspace>,
}

impl Snapshot {
    pub(crate) fn versioned(&self, typed: &Path) -> Result<Versioned<'_>> {
        let existing = self.existing(typed);
        let file = existing.clone().unwrap_or_else(|_| self.absolute(typed));
        let nearest = file.ancestors().find(|above| self.disk().exists(above));
        let (shelf, workspace) = (
            Shelf::of(self.index.disk(), &file),
            self.around(nearest.unwrap_or(&file))?,
        );
        if shelf.is_none() {
            if let (Err(_), Some(workspace)) = (&existing, &workspace) {
                self.refuse_if_closed(workspace, &file)?;
            }
            existing?;
            let is_writer = |workspace: &Workspace| writer_of(workspace, &file).is_some();
            if self.disk().is_folder(&file) || !workspace.as_ref().is_some_and(is_writer) {
                refuse!(
                    NotFound,
                    "`{}` is not an output, so it has no versions; choose a file that a stage writes",
                    self.show(&file)
                );
            }
        }
        Ok(Versioned {
            file,
            shelf,
            workspace,
        })
    }

    fn refuse_if_closed(&self, workspace: &Workspace, file: &Path) -> Result<()> {
        for run in workspace.closed_runs() {
            let place = run.place_for(workspace.root(), file);
            if self.disk().is_file(&place) {
                refuse!(
                    NotFound,
                    "the run `{}` is closed; reopen it, or ask for `{}`",
                    run.name,
                    self.show(&place)
                );
            }
        }
        Ok(())
    }
}
