//! What the contract and the disk say of one stage, gathered once for all runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::reads::Hasher;
use super::record::{Read, Record};
use crate::context::citations_in_run;
use crate::model::{Citation, pattern};
use crate::reading::flow;
use crate::workspace::{Promise, Stage, Workspace};
use crate::{path, words};

use super::needs::{ByRun, Need, needs};
use super::written::written_by;

/// One stage, with what it writes and needs in every run.
pub struct Facts<'a> {
    workspace: &'a Workspace,
    pub stage: &'a Stage,
    pub(super) outputs: ByRun,
    /// The files among its outputs that are of no run.
    strays: Vec<PathBuf>,
    /// What it has to write. A file that it only updates is not among them.
    promises: Vec<Promise>,
    pub(super) needs: Vec<Need>,
    pub is_gated: bool,
}

impl<'a> Facts<'a> {
    pub fn of(workspace: &'a Workspace, stage: &'a Stage) -> Self {
        let contract = workspace.contract_of(stage);
        let (promises, outputs) = written_by(workspace, stage);
        let strays = outputs
            .iter()
            .filter(|file| workspace.is_stray(file))
            .cloned()
            .collect();
        Self {
            workspace,
            stage,
            strays,
            outputs: ByRun::written(workspace, &promises, outputs),
            promises,
            needs: contract
                .map(|contract| needs(workspace, stage, contract))
                .unwrap_or_default(),
            is_gated: contract
                .is_some_and(|contract| flow::asks_for_review(contract, &contract.meaning)),
        }
    }

    /// Whether each run has outputs of its own here. If not, the stage works for all runs at once.
    pub fn is_per_run(&self) -> bool {
        self.outputs.is_per_run
    }

    /// A sentence on its outputs that are of no run, unless it is plainly meant to work for all runs at once.
    pub(super) fn note_on_strays(&self) -> Option<String> {
        let reads_runs = self.needs.iter().any(|need| need.files.is_per_run);
        if self.strays.is_empty() || !(self.is_per_run() || reads_runs) {
            return None;
        }
        let names = words::list(self.strays.iter().map(|file| self.workspace.show(file)));
        let (stage, effect) = (
            self.stage.name(),
            if self.is_per_run() { "none" } else { "all" },
        );
        Some(format!(
            "No run's name is in {names}, so that completes `{stage}` for {effect} of them; rename it if it is one run's."
        ))
    }

    /// Empty until the stage has written something for the run.
    pub fn outputs(&self, run: Option<&str>) -> Vec<PathBuf> {
        let files = if self.outputs.serves(run) {
            self.outputs.of(run)
        } else {
            Vec::new()
        };
        files.into_iter().cloned().collect()
    }

    /// Without the files that all runs write, which would be recorded by whichever came last.
    pub fn own_outputs(&self, run: Option<&str>) -> Vec<PathBuf> {
        match run {
            Some(run) => self.outputs.own.get(run).cloned().unwrap_or_default(),
            None => self.outputs(None),
        }
    }

    /// What it has promised, and is not among some outputs.
    pub fn lacking(&self, outputs: &[PathBuf], run: Option<&str>) -> Vec<String> {
        let exists = |place: &PathBuf| {
            !pattern::is_pattern(path::name(place))
                && self.workspace.files.is_folder(place).is_some()
        };
        let is_kept = |promise: &&Promise| {
            promise.is_optional
                || outputs.iter().any(|file| promise.covers(file))
                || promise.places.iter().any(exists)
        };
        let unkept = self.promises.iter().filter(|promise| !is_kept(promise));
        let mut names: Vec<String> = unkept
            .map(|promise| self.filled(&path::relative(&self.stage.folder, promise.place()), run))
            .collect();
        names.dedup();
        names
    }

    pub(super) fn filled(&self, written: &str, run: Option<&str>) -> String {
        run.map_or_else(
            || written.to_owned(),
            |run| self.workspace.runs().fill(written, run),
        )
    }

    /// The contract and the inputs. The map and the router serve every stage, and make none stale.
    pub fn files_read(&self, run: Option<&str>) -> Vec<(&Path, &[Citation])> {
        let sources = self
            .workspace
            .contract_of(self.stage)
            .map(|contract| &*contract.path)
            .into_iter()
            .chain([&*self.stage.contract]);
        let mut files: Vec<(&Path, &[Citation])> = sources.map(|file| (file, &[][..])).collect();
        files.dedup_by_key(|(file, _)| *file);
        for need in &self.needs {
            files.extend(
                need.files
                    .of(run)
                    .into_iter()
                    .map(|file| (&**file, &need.citations[..])),
            );
        }
        files
    }

    /// What it reads, with what a record has of files that git ignores and that are not here, as in a clone.
    pub fn with_unseen(&self, reads: &[Read], record: &Record) -> Vec<Read> {
        let workspace = self.workspace;
        let known: BTreeSet<&str> = reads.iter().map(|read| &*read.hash).collect();
        let is_unseen = |read: &&Read| {
            let file = path::join(workspace.root(), &read.path);
            workspace.files.is_folder(&file).is_none() && workspace.is_git_ignored(&file)
        };
        let gone = record
            .reads
            .iter()
            .filter(|read| !known.contains(&*read.hash));
        reads
            .iter()
            .chain(gone.filter(is_unseen))
            .cloned()
            .collect()
    }

    /// Each section that it reads, as that stands now.
    pub fn reads(&self, hasher: &Hasher, run: Option<&str>) -> Vec<Read> {
        let mut reads = Vec::new();
        for (file, citations) in self.files_read(run) {
            if let Some(citations) = citations_in_run(self.workspace, file, citations, run) {
                reads.extend(hasher.reads(file, &citations));
            }
        }
        let mut seen = BTreeSet::new();
        reads.retain(|read| seen.insert(read.hash.clone()));
        reads
    }
}
