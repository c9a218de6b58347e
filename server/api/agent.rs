//! What is noted when an agent writes a file.

use std::path::Path;

use icm_core::edit::{self, Journal, Replacement, Transaction};
use icm_core::error::Result;
use icm_core::workspace::Workspace;

use crate::Host;

impl Host {
    /// Records an output, once a person has started the workspace's records. That is no change of a person's, so it
    /// stays out of the undo journal.
    pub fn record_write(
        &self,
        workspace: &Workspace,
        file: &Path,
        replacements: Option<&[Replacement]>,
    ) -> Result<()> {
        let Some(stage) = edit::stage_to_record(workspace, file) else {
            return Ok(());
        };
        let project = &workspace.project;
        let mut journal = Journal::lock(project)?;
        // Another hook may have written to the same record before the lock was had.
        let Some(afresh) = Workspace::at(&self.snapshot().index, workspace.root(), Some(project))
        else {
            return Ok(());
        };
        let plan = edit::record_write(&afresh, &stage, file, replacements)?;
        plan.check_inside(project)?;
        journal.make_without_undo(&Transaction::of(&plan, project)?)
    }
}
