//! Finding what a workspace's records say of an output. Each file is read once.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::closing::Closing;
use super::copies;
use super::hash::Hash;
use super::ledger::Ledger;
use super::reads::Input;
use super::record::{self, EXTENSION, Entry, FOLDER, Fault, Record};
use super::version1::{self, Kind, Stored};
use super::written::outputs_of;
use crate::path;
use crate::workspace::{Memo, Workspace};

pub struct Records<'a> {
    pub(super) workspace: &'a Workspace,
    read: Memo<Result<Rc<Record>, Fault>>,
    /// For each folder that had to be searched, the record that holds each name.
    holders: Memo<Rc<FxHashMap<String, PathBuf>>>,
    faults: RefCell<BTreeMap<PathBuf, Fault>>,
}

impl<'a> Records<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            read: Memo::default(),
            holders: Memo::default(),
            faults: RefCell::default(),
        }
    }

    /// The files that were passed over so far.
    pub fn faults(&self) -> BTreeMap<PathBuf, Fault> {
        self.faults.borrow().clone()
    }

    fn noting<T>(&self, file: &Path, read: Result<T, Fault>) -> Result<T, Fault> {
        if let Err(fault) = &read {
            let mut faults = self.faults.borrow_mut();
            faults.insert(file.to_owned(), fault.clone());
        }
        read
    }

    /// Everything in a folder's `.icm-records/`.
    pub fn files_beside(&self, folder: &Path) -> Vec<PathBuf> {
        if !self.workspace.files.listing(folder).has(FOLDER) {
            return Vec::new();
        }
        let records = folder.join(FOLDER);
        let listing = self.workspace.files.listing(&records);
        listing.names().map(|name| records.join(name)).collect()
    }

    /// A file that is not there is an empty record.
    pub fn record(&self, file: &Path) -> Result<Rc<Record>, Fault> {
        // There may be thousands, so the index does not keep them.
        let read = || match self.workspace.files.is_folder(file) {
            None => Ok(Rc::default()),
            Some(_) => {
                let document = self.workspace.index.read_once(file);
                let record = document
                    .map_err(|_| Fault::Damaged)
                    .and_then(|document| Record::parse(&document.text));
                self.noting(file, record).map(Rc::new)
            }
        };
        self.read.get(file, read)
    }

    pub fn records_in(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, Rc<Record>)> {
        let files = self.files_beside(folder).into_iter();
        files
            .filter(|file| path::extension(path::name(file)) == Some(EXTENSION))
            .filter_map(|file| self.record(&file).ok().map(|record| (file, record)))
    }

    /// The record in which an output belongs.
    pub fn file_for(&self, output: &Path) -> PathBuf {
        self.file_of_run(path::parent(output), self.workspace.runs().of(output))
    }

    /// As the disk spells it. A folder that has been on a Mac may have each accent apart from its letter.
    pub fn file_of_run(&self, folder: &Path, run: Option<&str>) -> PathBuf {
        let file = record::file_for(folder, run);
        if path::name(&file).is_ascii() {
            return file;
        }
        let listing = self.workspace.files.listing(path::parent(&file));
        match listing.get(path::name(&file)) {
            Some(entry) => file.with_file_name(&*entry.name),
            None => file,
        }
    }

    /// The record that has an output's entry, and its name there. That is another record than its own if its run has
    /// been renamed, or if it has left the pipeline.
    pub fn place_of(&self, output: &Path) -> Option<(PathBuf, String)> {
        let (folder, name) = (path::parent(output), path::name(output));
        self.workspace.files.listing(folder).get(FOLDER)?;
        let names = [path::composed(name), record::hidden(name)];
        let own = self.file_for(output);
        if let Ok(record) = self.record(&own)
            && let Some(name) = names.iter().find(|name| record.entries.contains_key(*name))
        {
            return Some((own, name.clone()));
        }
        let holders = self.holders.get(folder, || {
            let mut holders = FxHashMap::default();
            for (file, record) in self.records_in(folder) {
                for name in record.entries.keys() {
                    holders.insert(name.clone(), file.clone());
                }
            }
            Rc::new(holders)
        });
        names
            .into_iter()
            .find_map(|name| Some((holders.get(&name)?.clone(), name)))
    }

    pub fn entry(&self, output: &Path) -> Option<Entry> {
        let (file, name) = self.place_of(output)?;
        self.record(&file).ok()?.entries.get(&name).cloned()
    }

    fn of_version1(&self, output: &Path, kind: Kind) -> Option<Stored> {
        let stored = Stored::of(self.workspace, output, kind)?;
        self.noting(&kind.file_of(output), stored).ok()
    }

    /// An entry for each of one stage's outputs in one run, from either version. `inputs` is called only for version 1.
    pub fn entries<'i>(
        &self,
        outputs: &[PathBuf],
        ledger: &Ledger,
        inputs: impl Fn() -> &'i [Input],
    ) -> Vec<Entry> {
        let approved = |output: &PathBuf| Some(self.of_version1(output, Kind::Approval)?.output);
        let hashes = outputs.iter().map(approved).collect();
        let approvals = version1::approvals(self.workspace, outputs, hashes);
        let entry = |(output, approval): (&PathBuf, _)| {
            self.entry(output).unwrap_or_else(|| Entry {
                made: self
                    .of_version1(output, Kind::Record)
                    .map(|stored| stored.made(self.workspace, ledger, inputs())),
                approval,
            })
        };
        outputs.iter().zip(approvals).map(entry).collect()
    }

    /// An output as the agent left it. The error is a copy of version 1 that does not agree with its record.
    pub fn copy_of(&self, output: &Path) -> Result<Option<String>, PathBuf> {
        if let Some(entry) = self.entry(output) {
            return Ok(entry
                .made
                .and_then(|made| copies::text(self.workspace, made.hash)));
        }
        if !Kind::Copy.exists(self.workspace, output) {
            return Ok(None);
        }
        let recorded = self
            .of_version1(output, Kind::Record)
            .map(|stored| stored.output);
        version1::copy_of(self.workspace, output)
            .filter(|text| recorded == Some(Hash::of_text(text)))
            .map(Some)
            .ok_or_else(|| Kind::Copy.file_of(output))
    }

    /// The copy that an output's record still names, although that cannot be read, as after a failed merge.
    pub fn salvaged_copy(&self, output: &Path) -> Option<String> {
        let (file, name) = (self.file_for(output), path::name(output));
        self.record(&file).err()?;
        let names = [path::composed(name), record::hidden(name)];
        let damaged = self.workspace.index.read_once(&file).ok()?;
        damaged.text.lines().find_map(|line| {
            let (key, value) = line.rsplit_once(" = ")?;
            let is_its_own = names.iter().any(|name| name == key.trim_matches('"'));
            let hash = Hash::parse(value.trim_matches('"')).filter(|_| is_its_own)?;
            copies::text(self.workspace, hash)
        })
    }

    /// The folders that may have records. An archive is among them; the layout has none that git ignores.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let workspace = self.workspace;
        let mut files = workspace.layout.files.clone();
        let mut folders = BTreeSet::new();
        for stage in workspace.stages() {
            files.extend(outputs_of(workspace, stage));
            folders.insert(workspace.outputs.output_folder(stage));
        }
        files.dedup_by(|a, b| path::parent(a).as_os_str() == path::parent(b).as_os_str());
        folders.extend(files.iter().map(|file| path::parent(file).to_owned()));
        folders.retain(|folder| workspace.files.listing(folder).has(FOLDER));
        folders
    }

    fn has_any(&self, kind: Kind, test: impl Fn(&Entry) -> bool) -> bool {
        let is_of_kind =
            |file: &PathBuf| Kind::of(path::name(file)).is_some_and(|(own, _)| own == kind);
        self.folders().iter().any(|folder| {
            self.files_beside(folder).iter().any(is_of_kind)
                || self
                    .records_in(folder)
                    .any(|(_, record)| record.entries.values().any(&test))
        })
    }

    /// Whether any stage has been marked done.
    pub fn has_done(&self) -> bool {
        self.has_any(Kind::Record, |entry| entry.made.is_some())
            || Closing::any(self.workspace, |closing| closing.recorded)
    }

    pub fn has_approval(&self) -> bool {
        self.has_any(Kind::Approval, |entry| entry.approval.is_some())
            || Closing::any(self.workspace, |closing| closing.approved)
    }
}
