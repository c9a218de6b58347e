//! The one list of what a unit of work loads. Hover, hints and `cost` read it as an estimate, and `context`, records
//! and traces as it is in one run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::blanks::Blanks;
use super::choice::Portion;
use super::item::{Item, OnDemand, Uncounted, is_binary};
use crate::index::Unreadable;
use crate::model::{Citation, Document, section};
use crate::path;
use crate::workspace::{Layer, Link, RunKind, Runs, Stage, Unit, Workspace};
use crate::{text, words};

#[derive(Default)]
pub struct Load {
    /// What every run reads, in layer order. A file or section that is cited twice is here once.
    pub items: Vec<Item>,
    pub on_demand: Vec<OnDemand>,
    pub uncounted: Vec<Uncounted>,
    /// Whether it may take the largest where the choice is open. Only a cost does.
    pub(super) is_estimate: bool,
    pub(super) blanks: Blanks,
    /// The kinds of run of which it needs one chosen, and those of which it has taken every run's files.
    pub(super) unchosen: BTreeSet<RunKind>,
    pub(super) taken_for_all: BTreeSet<RunKind>,
    /// By a file's real path.
    pub(super) portions: BTreeMap<PathBuf, Portion>,
}

impl Load {
    pub(super) fn new(is_estimate: bool) -> Self {
        Self {
            is_estimate,
            ..Self::default()
        }
    }

    /// What a unit loads in the chosen run. It has nothing of another run's, and picks nothing by its size.
    ///
    /// With no run chosen, a blank that several runs fill gives nothing. A folder that is read whole then gives
    /// every run's files, unless the same unit also works for one run at a time.
    pub fn of_unit(workspace: &Workspace, unit: &Unit) -> Self {
        let load = Self::default().with(workspace, unit);
        let mut unchosen = load.taken_for_all.clone();
        unchosen.retain(|kind| {
            load.unchosen.contains(kind)
                || (Runs::is_of_pipelines(*kind) && !matches!(unit, Unit::Stage(_)))
        });
        if unchosen.is_empty() {
            return load;
        }
        let for_one_run = Self {
            unchosen,
            ..Self::default()
        };
        for_one_run.with(workspace, unit)
    }

    pub fn of_stage(workspace: &Workspace, stage: &Stage) -> Self {
        Self::of_unit(workspace, &Unit::Stage(stage.clone()))
    }

    /// The most that a unit may load, for its cost.
    pub fn estimate(workspace: &Workspace, unit: &Unit) -> Self {
        Self::new(true).with(workspace, unit)
    }

    pub fn estimate_of_stage(workspace: &Workspace, stage: &Stage) -> Self {
        Self::estimate(workspace, &Unit::Stage(stage.clone()))
    }

    /// An estimate of what some references load, on their own.
    pub fn of_links<'a>(workspace: &Workspace, links: impl IntoIterator<Item = Link<'a>>) -> Self {
        let mut load = Self::new(true);
        for link in links {
            load.add_link(workspace, link);
        }
        load.cut_to_portions();
        load
    }

    /// The runs to choose from, if it lacks something for want of one.
    pub fn runs_to_choose(&self, workspace: &Workspace) -> Vec<String> {
        let kind = self.unchosen.first().filter(|_| workspace.run.is_none());
        let names = kind.map(|kind| workspace.runs().names_of_kind(*kind));
        names.into_iter().flatten().map(str::to_owned).collect()
    }

    fn with(mut self, workspace: &Workspace, unit: &Unit) -> Self {
        self.add_unit(workspace, unit);
        let items = &self.items;
        self.on_demand
            .retain(|entry| items.iter().all(|item| item.path != entry.path));
        self.cut_to_portions();
        self.items.sort_by_key(|item| item.layer);
        self
    }

    /// A file that is cited for the run's entry gives no more where a step, or its folder, names it again.
    fn cut_to_portions(&mut self) {
        for item in &mut self.items {
            if let Some(portion) = self.portions.get(&item.document.path) {
                item.sections = Some(portion.spans.clone());
                item.run = Some(portion.run.clone());
            }
        }
        self.items
            .retain(|item| item.run.is_none() || item.bytes() > 0);
        for entry in &mut self.on_demand {
            entry.files.retain(|file| !self.portions.contains_key(file));
        }
    }

    pub(super) fn has(&self, file: &Path) -> bool {
        self.items
            .iter()
            .any(|item| item.path == file || item.document.path == file)
    }

    pub(super) fn add(
        &mut self,
        workspace: &Workspace,
        file: &Path,
        layer: Layer,
        citations: &[Citation],
    ) {
        let document = match text_to_load(workspace, file) {
            Ok(document) => document,
            Err(reason) => return self.leave_out(&workspace.show(file), reason),
        };
        let is_cut = !citations.is_empty() && path::is_markdown(path::name(file));
        let sections = is_cut
            .then(|| section::select(&document, citations))
            .flatten();
        let is_it = |item: &&mut Item| item.document.path.as_os_str() == document.path.as_os_str();
        match self.items.iter_mut().find(is_it) {
            Some(item) => {
                let both = item.sections.take().zip(sections);
                item.sections = both.map(|(a, b)| text::merge([a, b].concat()));
            }
            None => self.items.push(Item {
                path: file.to_owned(),
                layer,
                document,
                sections,
                run: None,
                note: None,
            }),
        }
    }

    pub(super) fn leave_out(&mut self, text: &str, reason: &str) {
        self.add_uncounted(text, reason, false);
    }

    pub(super) fn leave_out_broken(&mut self, text: &str) {
        self.add_uncounted(text, "not found", true);
    }

    fn add_uncounted(&mut self, text: &str, reason: &str, is_broken: bool) {
        let uncounted = Uncounted {
            is_broken,
            text: words::excerpt(text),
            reason: reason.to_owned(),
        };
        if !self.uncounted.contains(&uncounted) {
            self.uncounted.push(uncounted);
        }
    }
}

/// The error says why a file is left out.
fn text_to_load(workspace: &Workspace, file: &Path) -> Result<Arc<Document>, &'static str> {
    if !workspace.files.is_inside(file) {
        return Err("a link to outside the project");
    }
    match (workspace.files.load(file), is_binary(path::name(file))) {
        (Err(Unreadable::Binary), _) | (_, true) => Err("a binary file"),
        (Err(Unreadable::TooLarge), _) => Err("too large to count"),
        (loaded, _) => loaded.map_err(|_| "cannot be read"),
    }
}
