//! Gathering changes to a workspace's records and copies, and putting them into a plan.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Plan, exposure};
use crate::error::Result;
use crate::index::{Privacy, Unreadable};
use crate::runs::ledger::{Ledger, Line};
use crate::runs::record::{self, Entry, Fault, Record};
use crate::runs::{Hash, Records, copies};
use crate::workspace::Workspace;
use crate::{path, refuse};

pub(super) struct Recorder<'a> {
    pub workspace: &'a Workspace,
    /// As they are on the disk.
    pub stored: Records<'a>,
    privacy: Privacy<'a>,
    changed: BTreeMap<PathBuf, Record>,
    /// For a record that outputs have moved into, the one that they came from.
    origins: BTreeMap<PathBuf, PathBuf>,
    copies: BTreeMap<Hash, String>,
    /// The files that are to leave for the copies' folder, each with its place there.
    pub retired: Vec<(PathBuf, PathBuf)>,
    pub notes: Vec<String>,
}

impl<'a> Recorder<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            stored: Records::new(workspace),
            privacy: Privacy::new(&workspace.index, &workspace.project),
            changed: BTreeMap::new(),
            origins: BTreeMap::new(),
            copies: BTreeMap::new(),
            retired: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// An output's entry, with the changes so far.
    pub fn entry(&self, output: &Path) -> Entry {
        let record = self.changed.get(&self.stored.file_for(output));
        let changed = record.and_then(|record| record.entries.get(&self.name_of(output)));
        let entry = changed.cloned().or_else(|| self.stored.entry(output));
        entry.unwrap_or_default()
    }

    /// Gives an output an entry, in its own run's record and in no other.
    pub fn put(&mut self, output: &Path, entry: Entry) -> Result<()> {
        if let Some((file, name)) = self.stored.place_of(output) {
            self.open(&file)?.entries.remove(&name);
        }
        let (file, name) = (self.stored.file_for(output), self.name_of(output));
        self.open(&file)?.entries.insert(name, entry);
        Ok(())
    }

    /// Has the entries of some outputs follow them, each into the record of the same name in its new folder.
    pub fn follow(&mut self, moves: &[(PathBuf, PathBuf)]) -> Result<()> {
        // One output may take the name of another, so all are taken out first.
        let mut arriving = Vec::new();
        for (from, to) in moves {
            let migrated = || {
                let (file, name) = (self.stored.file_for(from), self.name_of(from));
                let is_there = self.changed.get(&file)?.entries.contains_key(&name);
                is_there.then_some((file, name))
            };
            if let Some((file, name)) = migrated().or_else(|| self.stored.place_of(from)) {
                let entry = self.open(&file)?.entries.remove(&name);
                arriving.extend(entry.map(|entry| (file, from, to, entry)));
            }
        }
        for (origin, from, to, entry) in arriving {
            let file = path::parent(to)
                .join(record::FOLDER)
                .join(path::name(&origin));
            // What git ignored, it still ignores after a move.
            let name = match self.privacy.is_private(from, false) {
                true => record::hidden(path::name(to)),
                false => self.name_of(to),
            };
            self.open(&file)?.entries.insert(name, entry);
            self.origins.insert(file, origin);
        }
        Ok(())
    }

    /// Gives an output's entry another name in the same record.
    pub fn rename(&mut self, output: &Path, new: &str) -> Result<()> {
        if let Some((file, old)) = self.stored.place_of(output) {
            let new = match record::is_hidden(&old) {
                true => record::hidden(new),
                false => path::composed(new),
            };
            let entries = &mut self.open(&file)?.entries;
            if let Some(entry) = entries.remove(&old) {
                entries.insert(new, entry);
            }
        }
        Ok(())
    }

    /// Keeps a copy of a text, and gives the hash that it goes by.
    pub fn keep_copy(&mut self, text: &str) -> Hash {
        let hash = Hash::of_text(text);
        self.copies.insert(hash, text.to_owned());
        hash
    }

    pub fn copy(&self, hash: Hash) -> Option<String> {
        let kept = self.copies.get(&hash).cloned();
        kept.or_else(|| copies::text(self.workspace, hash))
    }

    fn name_of(&self, output: &Path) -> String {
        if self.privacy.is_private(output, false) {
            record::hidden(path::name(output))
        } else {
            path::composed(path::name(output))
        }
    }

    /// A record that is about to change. One that is damaged starts anew, and a note says so.
    fn open(&mut self, file: &Path) -> Result<&mut Record> {
        if !self.changed.contains_key(file) {
            let name = self.workspace.show(file);
            let record = match self.stored.record(file) {
                Ok(record) => Record::clone(&record),
                Err(fault @ Fault::Newer(_)) => refuse!(
                    "the record `{name}` {fault}, and is not overwritten; update icm-lsp, or delete that file"
                ),
                Err(fault) => {
                    self.notes.push(format!(
                        "the record `{name}` {fault}, and was replaced; undo brings it back"
                    ));
                    Record::default()
                }
            };
            self.changed.insert(file.to_owned(), record);
        }
        Ok(self.changed.entry(file.to_owned()).or_default())
    }

    pub fn write(mut self, plan: &mut Plan) -> Result<()> {
        let workspace = self.workspace;
        // The copies come first, so that a plan which is cut off leaves no record without its own.
        self.write_copies(plan);
        // Its name is a run's, so a record is ignored with its outputs.
        for (file, record) in &self.changed {
            let is_private = record.entries.keys().all(|name| record::is_hidden(name));
            if is_private && !record.entries.is_empty() && !self.privacy.is_ignored(file, false) {
                exposure::hide_quietly(workspace, plan, file);
            }
        }
        // A record that all its outputs have left goes with them.
        for (file, origin) in &self.origins {
            let is_empty = self
                .changed
                .get(origin)
                .is_some_and(|left| left.entries.is_empty());
            if is_empty
                && workspace.files.is_file(origin)
                && workspace.files.is_folder(file).is_none()
                && let Some(record) = self.changed.remove(file)
            {
                self.changed.insert(origin.clone(), record);
                plan.moves.push((origin.clone(), file.clone()));
            }
        }
        for (file, record) in &self.changed {
            store(workspace, file, record, plan)?;
        }
        // What lies in a folder that moves is left for the next migration.
        self.retired.retain(|(file, _)| plan.moved(file) == *file);
        plan.moves.extend(self.retired);
        plan.notes.append(&mut self.notes);
        Ok(())
    }

    fn write_copies(&self, plan: &mut Plan) {
        let folder = copies::folder(self.workspace);
        for (hash, text) in &self.copies {
            let file = folder.join(hash.to_string());
            if !self.workspace.index.disk().is_taken(&file) {
                plan.creates.push((file, text.clone()));
            }
        }
    }
}

fn store(workspace: &Workspace, file: &Path, record: &Record, plan: &mut Plan) -> Result<()> {
    let (name, text) = (workspace.show(file), record.to_text());
    match workspace.files.load(file) {
        Ok(_) if workspace.index.disk().is_link(file) => {
            refuse!("`{name}` is a link, and icm-lsp will not write through it; delete it")
        }
        Ok(old) if old.text.lines().eq(text.lines()) => {}
        Ok(old) => plan.replace_all(&old, text),
        Err(Unreadable::Missing) if record.entries.is_empty() => {}
        Err(Unreadable::Missing) => plan.creates.push((plan.moved(file), text)),
        Err(Unreadable::Outside) => refuse!(
            "`{name}` would lie outside the project, so it is not written; keep the outputs inside"
        ),
        Err(_) => refuse!("the record `{name}` cannot be read, and is not overwritten; delete it"),
    }
    Ok(())
}

/// Adds lines to a workspace's ledger.
pub(super) fn add_to_ledger(
    workspace: &Workspace,
    lines: impl IntoIterator<Item = Line>,
    plan: &mut Plan,
) {
    let text = String::from_iter(lines.into_iter().map(|line| format!("{line}\n")));
    if text.is_empty() {
        return;
    }
    match workspace.files.document(&Ledger::file_in(workspace.root())) {
        Some(ledger) => plan.add_lines(&ledger, &text),
        None => {
            let file = Ledger::file_in(&plan.moved(workspace.root()));
            plan.creates.push((file, text));
        }
    }
}
