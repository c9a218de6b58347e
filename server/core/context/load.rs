//! The one list of what a unit of work loads. Hover, hints and `cost` read it as an estimate, and `context`, records
//! and traces as it is in one run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::item::{Item, OnDemand, Uncounted};
use crate::workspace::{OF_PIPELINES, RunKind, Workspace};

#[derive(Default)]
pub struct Load {
    /// What every run reads, in layer order. A file or section that is cited twice is here once.
    pub items: Vec<Item>,
    pub on_demand: Vec<OnDemand>,
    pub uncounted: Vec<Uncounted>,
    /// Whether a Word, PDF or Excel file is missing only because its conversion is still under way.
    pub is_waiting: bool,
    /// The kinds of run of which it needs one chosen.
    pub(super) unchosen: BTreeSet<RunKind>,
    /// The files of every run, by their kind, where it has taken all because none was chosen.
    pub(super) taken_for_all: BTreeMap<RunKind, BTreeSet<PathBuf>>,
}

impl Load {
    /// The runs to choose from, if it lacks something for want of one.
    pub fn runs_to_choose(&self, workspace: &Workspace) -> Vec<String> {
        let kind = self.unchosen.first().filter(|_| workspace.run.is_none());
        let names = kind.map(|kind| workspace.runs().names_of_kind(*kind));
        names.into_iter().flatten().map(str::to_owned).collect()
    }

    /// Whether it has a file only because none of the pipelines' runs was chosen.
    pub fn has_for_some_run(&self, file: &Path) -> bool {
        let files = self.taken_for_all.get(&OF_PIPELINES);
        files.is_some_and(|files| files.contains(file))
    }
}
