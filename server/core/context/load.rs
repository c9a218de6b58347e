//! The one list of what a unit of work loads. Hover, hints and `cost` read it as an estimate, and `context`, records
//! and traces as it is in one run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::blanks::Blanks;
use super::choice::Portion;
use super::item::{Item, OnDemand, Uncounted, is_binary};
use crate::index::{Loaded, Unreadable};
use crate::model::{Citation, CitationKind, Document, pattern, section};
use crate::path;
use crate::workspace::{Layer, Link, OF_PIPELINES, RunKind, Stage, Unit, Workspace};
use crate::{text, words};

#[derive(Default)]
pub struct Load {
    /// What every run reads, in layer order. A file or section that is cited twice is here once.
    pub items: Vec<Item>,
    pub on_demand: Vec<OnDemand>,
    pub uncounted: Vec<Uncounted>,
    /// Whether a Word, PDF or Excel file is missing only because its conversion is still under way.
    pub is_waiting: bool,
    /// Whether it leaves out Word, PDF and Excel files, whose conversion is slow.
    pub(super) skips_conversions: bool,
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

    /// An empty load that chooses and reads as this one does.
    pub(super) fn another(&self) -> Self {
        Self {
            skips_conversions: self.skips_conversions,
            ..Self::new(self.is_estimate)
        }
    }

    fn without_conversions(is_estimate: bool) -> Self {
        Self {
            skips_conversions: true,
            ..Self::new(is_estimate)
        }
    }

    /// What a unit loads in the chosen run. It has nothing of another run's, and picks nothing by its size.
    ///
    /// With no run chosen, a blank that several runs fill gives nothing. A folder that is read whole then gives
    /// every run's files, unless the same unit also works for one run at a time.
    pub fn of_unit(workspace: &Workspace, unit: &Unit) -> Self {
        Self::default().in_one_run(workspace, unit)
    }

    fn in_one_run(self, workspace: &Workspace, unit: &Unit) -> Self {
        let load = self.with(workspace, unit);
        let mut unchosen = load.taken_for_all.clone();
        unchosen.retain(|kind| {
            load.unchosen.contains(kind)
                || (*kind == OF_PIPELINES && !matches!(unit, Unit::Stage(_)))
        });
        if unchosen.is_empty() {
            return load;
        }
        let for_one_run = Self {
            unchosen,
            ..load.another()
        };
        for_one_run.with(workspace, unit)
    }

    pub fn of_stage(workspace: &Workspace, stage: &Stage) -> Self {
        Self::of_unit(workspace, &Unit::Stage(stage.clone()))
    }

    /// For records and receipts, which know a Word, PDF or Excel file by its bytes and its name.
    pub fn of_stage_unconverted(workspace: &Workspace, stage: &Stage) -> Self {
        Self::without_conversions(false).in_one_run(workspace, &Unit::Stage(stage.clone()))
    }

    /// The most that a unit may load, for its cost.
    pub fn estimate(workspace: &Workspace, unit: &Unit) -> Self {
        Self::new(true).with(workspace, unit)
    }

    /// For the rules, which must stay quick.
    pub fn estimate_unconverted(workspace: &Workspace, stage: &Stage) -> Self {
        Self::without_conversions(true).with(workspace, &Unit::Stage(stage.clone()))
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
        if !self.skips_conversions && !self.is_estimate {
            let read = self.items.iter();
            for (file, text) in
                Vec::from_iter(read.map(|item| (item.path.clone(), item.document.clone())))
            {
                self.note_newer_original(workspace, &file, &text);
            }
        }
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
        let document = match self.text_of(workspace, file) {
            Ok(document) => document,
            Err(why) => {
                self.is_waiting |= why == Unreadable::Converting;
                return self.leave_out(&workspace.show(file), &reason_for(why));
            }
        };
        if document.is_converted() && !self.admits_converted(workspace, file, &document, citations)
        {
            return;
        }
        let is_markdown = document.is_converted() || path::is_markdown(path::name(file));
        let is_cut = !citations.is_empty() && is_markdown;
        let sections = is_cut
            .then(|| section::select(&document, citations))
            .flatten();
        // No rule looks into such a file, so here is the only word of a scope that fits nothing.
        let is_lost = |cited: &&Citation| {
            let is_a_name = cited.kind != CitationKind::Loose && !pattern::has_blank(&cited.name);
            is_a_name && document.is_converted() && section::find(&document, cited).is_none()
        };
        let note = citations.iter().find(is_lost).map(|cited| {
            let name = words::excerpt(&cited.name);
            format!(
                "it has no heading, sheet or page \"{name}\"; correct that name in the contract"
            )
        });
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
                note,
            }),
        }
    }

    /// A new run's Word, PDF or Excel file has its text put beside it. That may since be edited, so it is not made again.
    fn note_newer_original(&mut self, workspace: &Workspace, file: &Path, text: &Document) {
        if text.is_converted()
            || workspace.runs().of(file).is_none()
            || workspace.is_an_output(file)
        {
            return;
        }
        let files = &workspace.files;
        let listing = files.listing(path::parent(file));
        for name in listing.names().filter(|name| path::is_convertible(name)) {
            let original = file.with_file_name(name);
            if original.file_stem() == file.file_stem()
                && !self.has(&original)
                && files.modified(&original) > files.modified(file)
                && files.text(&original).is_ok_and(|now| now.text != text.text)
            {
                let reason = format!(
                    "it is newer than `{}`, which is read instead; bring that up to date",
                    path::name(file)
                );
                self.leave_out(&workspace.show(&original), &reason);
            }
        }
    }

    pub(super) fn text_of(&self, workspace: &Workspace, file: &Path) -> Loaded {
        let name = path::name(file);
        if !workspace.files.is_inside(file) {
            Err(Unreadable::Outside)
        } else if path::is_convertible(name) && !self.skips_conversions {
            workspace.files.text(file)
        } else if is_binary(name) {
            Err(Unreadable::Binary)
        } else {
            workspace.files.load(file)
        }
    }

    /// Lists what a converted file lacks. Such a file names no runs, so a blank in its scope must be known from elsewhere.
    fn admits_converted(
        &mut self,
        workspace: &Workspace,
        file: &Path,
        document: &Document,
        citations: &[Citation],
    ) -> bool {
        let name = workspace.show(file);
        let has_a_blank = |scope: &&Citation| pattern::has_blank(&scope.name);
        if !self.is_for_any_run(workspace) {
            if citations
                .iter()
                .any(|scope| workspace.kind_of_scope(scope).is_some())
            {
                // A gap may name another run's sheet.
                return true;
            }
            if let Some(scope) = citations.iter().find(has_a_blank) {
                let blank = words::excerpt(&scope.name);
                self.leave_out(
                    &name,
                    &format!("`{blank}` is not the blank that names a run; use the same one as in the paths"),
                );
                return false;
            }
        }
        for gap in document.gaps() {
            self.leave_out(&format!("part of {name}"), gap);
        }
        true
    }

    pub(super) fn leave_out(&mut self, text: &str, reason: &str) {
        self.add_uncounted(Uncounted::new(text, reason));
    }

    pub(super) fn leave_out_absent(&mut self, text: &str, reason: &str) {
        self.add_uncounted(Uncounted {
            is_absent: true,
            ..Uncounted::new(text, reason)
        });
    }

    pub(super) fn leave_out_broken(&mut self, text: &str) {
        self.add_uncounted(Uncounted {
            is_broken: true,
            is_absent: true,
            ..Uncounted::new(text, "not found")
        });
    }

    fn add_uncounted(&mut self, uncounted: Uncounted) {
        if !self.uncounted.contains(&uncounted) {
            self.uncounted.push(uncounted);
        }
    }
}

/// Why a file is left out.
fn reason_for(why: Unreadable) -> String {
    match why {
        Unreadable::Outside => "a link to outside the project".to_owned(),
        Unreadable::Binary => "a binary file".to_owned(),
        Unreadable::TooLarge => "too large to count".to_owned(),
        Unreadable::Unconverted(_) | Unreadable::Converting => format!("it {why}"),
        _ => "cannot be read".to_owned(),
    }
}
