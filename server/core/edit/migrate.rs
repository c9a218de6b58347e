//! The one migration of records from version 1. It is part of the first plan that writes a record, so `undo` takes it
//! back, and it deletes nothing: each old file goes, as it is, to where git does not look.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::recorder::Recorder;
use crate::error::Result;
use crate::index::Filter;
use crate::runs::record::Entry;
use crate::runs::version1::{self, Kind};
use crate::runs::{Facts, Input, Reader, Records, copies};
use crate::workspace::Workspace;
use crate::{limits, path, words};

const RETIRED: &str = "version-1";

impl Recorder<'_> {
    pub fn migrate(&mut self) -> Result<()> {
        let (workspace, records) = (self.workspace, &self.stored);
        let mut folders = records.folders();
        if folders
            .iter()
            .all(|folder| old_files_beside(records, folder).is_empty())
        {
            return Ok(());
        }
        // What is left of a deleted output may lie in a folder that nothing else leads to.
        add_folders(workspace, workspace.root(), 0, &mut folders);
        let files = folders
            .iter()
            .flat_map(|folder| old_files_beside(records, folder));
        let files = Vec::from_iter(files);
        let mut left: BTreeSet<PathBuf> = files.iter().filter_map(|file| output_of(file)).collect();

        let reader = Reader::new(workspace);
        for stage in workspace.stages() {
            let facts = Facts::of(workspace, stage);
            let runs = match facts.is_per_run() {
                true => workspace.runs().names().map(Some).collect(),
                false => vec![None],
            };
            for run in runs {
                let outputs = facts.own_outputs(run);
                if outputs.iter().filter(|output| left.remove(*output)).count() > 0 {
                    self.upgrade(&outputs, &reader, &reader.inputs(&facts, run))?;
                }
            }
        }
        // These are deleted or archived, and what they read is not known any more.
        for output in left {
            self.upgrade(&[output], &reader, &[])?;
        }

        for (file, fault) in self.stored.faults() {
            let name = workspace.show(&file);
            let note = || format!("the record `{name}` {fault}, so it was skipped");
            self.notes.extend(files.contains(&file).then(note));
        }
        self.notes.push(format!(
            "the records were upgraded to version 2, which holds none of your text; their {} went to `{}`",
            words::count(files.len(), "old file"),
            workspace.show(&copies::folder(workspace).join(RETIRED))
        ));
        self.retire(files);
        Ok(())
    }

    /// Migrates one stage's outputs in one run, for the hook. Its plan is not in the journal, so the other old files
    /// stay where the journal's earlier changes can be taken out of them.
    pub fn migrate_run(&mut self, facts: &Facts, run: Option<&str>) -> Result<()> {
        let outputs = facts.own_outputs(run);
        let files = Vec::from_iter(outputs.iter().flat_map(|output| self.old_files_of(output)));
        if !files.is_empty() {
            let reader = Reader::new(self.workspace);
            self.upgrade(&outputs, &reader, &reader.inputs(facts, run))?;
            self.retire(files);
        }
        Ok(())
    }

    /// What version 1 has stored of an output.
    pub fn old_files_of(&self, output: &Path) -> Vec<PathBuf> {
        let kinds = Kind::ALL.into_iter();
        let stored = kinds.filter(|kind| kind.exists(self.workspace, output));
        stored.map(|kind| kind.file_of(output)).collect()
    }

    fn upgrade(&mut self, outputs: &[PathBuf], reader: &Reader, inputs: &[Input]) -> Result<()> {
        let entries = self.stored.entries(outputs, &reader.ledger, || inputs);
        for (output, entry) in outputs.iter().zip(entries) {
            if let Some(text) = version1::copy_of(self.workspace, output) {
                self.keep_copy(&text);
            }
            if entry != Entry::default() {
                self.put(output, entry)?;
            }
        }
        Ok(())
    }

    fn retire(&mut self, files: Vec<PathBuf>) {
        let folder = copies::folder(self.workspace);
        for file in files {
            let place = free_place(self.workspace, &folder, &file);
            self.retired.push((file, place));
        }
    }
}

fn old_files_beside(records: &Records, folder: &Path) -> Vec<PathBuf> {
    let mut files = records.files_beside(folder);
    files.retain(|file| Kind::of(path::name(file)).is_some());
    files
}

fn output_of(file: &Path) -> Option<PathBuf> {
    let (_, name) = Kind::of(path::name(file))?;
    Some(path::parent(file).with_file_name(name))
}

/// A folder and all below it, whether or not git ignores them. Another workspace migrates its own.
fn add_folders(workspace: &Workspace, folder: &Path, depth: usize, found: &mut BTreeSet<PathBuf>) {
    found.insert(folder.to_owned());
    for entry in workspace.files.listing(folder).folders() {
        let below = folder.join(&*entry.name);
        if depth < limits::DEPTH
            && entry.link.is_none()
            && !Filter::never_enters(&entry.name)
            && !workspace.layout.nested.contains(&below)
            && !workspace.files.listing(&below).is_repository()
        {
            add_folders(workspace, &below, depth + 1, found);
        }
    }
}

/// Where an old file goes: to the path that its output has in the project. A branch may bring the same name again.
fn free_place(workspace: &Workspace, copies: &Path, file: &Path) -> PathBuf {
    let (project, folder) = (
        path::parent(path::parent(copies)),
        path::parent(path::parent(file)),
    );
    let below = path::relative(project, folder).replace("..", "_");
    let mut place = path::join(&copies.join(RETIRED), &below).join(path::name(file));
    while workspace.index.disk().is_taken(&place) {
        place.as_mut_os_string().push("~");
    }
    place
}
