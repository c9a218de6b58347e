//! What is noted when an agent writes a file.

use std::path::Path;

use icm_core::edit::{self, Journal, Replacement, Transaction};
use icm_core::error::Result;
use icm_core::workspace::Workspace;

use icm_core::path;
use icm_core::rules::{self, Options};

use crate::Host;
use crate::report::record::Record;

impl Host {
    /// Records a file that an agent has written, and gives what is broken in its workspace, that file's faults first.
    pub fn after_write(
        &self,
        file: &Path,
        replacements: Option<&[Replacement]>,
    ) -> Result<Vec<Record>> {
        let here = self.snapshot();
        let file = here.index.real(&here.absolute(file));
        let Some(workspace) = Workspace::around(&here.index, &file, Some(&here.folder)) else {
            return Ok(Vec::new());
        };
        self.record_write(&workspace, &file, replacements)?;
        // Writing an output or a program's source breaks no contract, and old findings would only distract.
        let is_relevant =
            path::is_markdown(path::name(&file)) || workspace.config.file.as_ref() == Some(&file);
        if !is_relevant
            || workspace.folders.is_product(&file)
            || here.index.is_skipped(&workspace.project, &file, false)
        {
            return Ok(Vec::new());
        }
        here.check_settings(&workspace.config)?;
        let mut findings = rules::check(&workspace, &Options::default()).findings;
        findings.sort_by_key(|finding| finding.document.path != file);
        let record = |finding| Record::new(finding, &here.folder);
        Ok(findings.iter().map(record).collect())
    }

    /// Records an output, once a person has started the workspace's records. That is no change of a person's, so it
    /// stays out of the undo journal.
    fn record_write(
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
