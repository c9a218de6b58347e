//! What holds for all the records of a workspace, in one file of lines that are only ever added to.
//!
//! A refactoring respells the paths in a contract and changes none of its sense. Its line here says that the new text
//! is the old one. Records keep the oldest hash of each text, so none is rewritten by a rename, and one that is written
//! after the rename is still true once that is undone.

use std::path::{Path, PathBuf};

use derive_more::Display;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hash::Hash;
use super::record::FOLDER;
use crate::workspace::Workspace;

#[derive(Display)]
pub enum Line {
    /// A section has been respelled.
    #[display("same {old} {new}")]
    Same { old: Hash, new: Hash },
    /// The run had gone on past these outputs before the workspace's first approval.
    #[display("passed {_0}")]
    Passed(Hash),
    /// An agent went on past these outputs, although it should have waited for their approval.
    #[display("skipped {_0}")]
    Skipped(Hash),
}

#[derive(Default)]
pub struct Ledger {
    /// Leads from a text to an older one of the same sense, and never in a circle.
    older: FxHashMap<Hash, Hash>,
    passed: FxHashSet<Hash>,
    skipped: FxHashSet<Hash>,
}

impl Ledger {
    pub fn file_in(root: &Path) -> PathBuf {
        root.join(FOLDER).join("ledger")
    }

    pub fn of(workspace: &Workspace) -> Self {
        let root = workspace.root();
        let has_folder = workspace.files.listing(root).has(FOLDER);
        has_folder
            .then(|| workspace.files.document(&Self::file_in(root)))
            .flatten()
            .map_or_else(Self::default, |document| Self::parse(&document.text))
    }

    /// Other lines are passed over, so both sides of a merge conflict hold.
    pub fn parse(text: &str) -> Self {
        let mut ledger = Self::default();
        for line in text.lines() {
            let mut words = line.split_whitespace();
            let key = words.next();
            match (key, &Vec::from_iter(words.map(Hash::parse))[..]) {
                (Some("same"), &[Some(old), Some(new)]) => {
                    let (old, new) = (ledger.oldest(old), ledger.oldest(new));
                    ledger.older.extend((old != new).then_some((new, old)));
                }
                (Some("passed"), &[Some(outputs)]) => _ = ledger.passed.insert(outputs),
                (Some("skipped"), &[Some(outputs)]) => _ = ledger.skipped.insert(outputs),
                _ => {}
            }
        }
        ledger
    }

    pub fn oldest(&self, mut hash: Hash) -> Hash {
        while let Some(&older) = self.older.get(&hash) {
            hash = older;
        }
        hash
    }

    /// What a [`Line::Passed`] knows some outputs by. It names no run, since git may ignore them.
    pub fn mark_of(workspace: &Workspace, run: Option<&str>, outputs: &[PathBuf]) -> Hash {
        let hashes = outputs
            .iter()
            .filter_map(|output| Hash::of_file(workspace, output));
        Hash::of_all(hashes.chain(run.map(|run| Hash::of_text(&crate::path::folded(run)))))
    }

    /// `mark` is called only if any gate was.
    pub fn was_skipped(&self, mark: impl FnOnce() -> Hash) -> bool {
        !self.skipped.is_empty() && self.skipped.contains(&mark())
    }

    pub fn was_passed(&self, mark: impl FnOnce() -> Hash) -> bool {
        !self.passed.is_empty() && self.passed.contains(&mark())
    }
}
