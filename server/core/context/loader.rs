//! Making a load: the ways to ask for one, and how one file enters it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::blanks::Blanks;
use super::item::{Item, Uncounted, is_binary};
use super::load::Load;
use crate::index::{Loaded, Unreadable};
use crate::model::{Citation, CitationKind, Document, pattern, section};
use crate::workspace::{Layer, Link, OF_PIPELINES, Stage, Unit, Workspace};
use crate::{path, text, words};

impl Load {
    /// What a unit loads in the chosen run. It has nothing of another run's, and picks nothing by its size.
    ///
    /// With no run chosen, a blank that several runs fill gives nothing. A folder that is read whole then gives
    /// every run's files, unless the same unit also works for one run at a time.
    pub fn of_unit(workspace: &Workspace, unit: &Unit) -> Self {
        Loader::new(workspace).in_one_run(unit)
    }

    pub fn of_stage(workspace: &Workspace, stage: &Stage) -> Self {
        Self::of_unit(workspace, &Unit::Stage(stage.clone()))
    }

    /// For records and receipts, which know a Word, PDF or Excel file by its bytes and its name.
    pub fn of_stage_unconverted(workspace: &Workspace, stage: &Stage) -> Self {
        let loader = Loader::new(workspace).without_conversions();
        loader.in_one_run(&Unit::Stage(stage.clone()))
    }

    /// The most that a unit may load, for its cost.
    pub fn estimate(workspace: &Workspace, unit: &Unit) -> Self {
        Loader::estimating(workspace).of_unit(unit)
    }

    /// For the rules, which must stay quick.
    pub fn estimate_unconverted(workspace: &Workspace, stage: &Stage) -> Self {
        let loader = Loader::estimating(workspace).without_conversions();
        loader.of_unit(&Unit::Stage(stage.clone()))
    }

    /// An estimate of what some references load, on their own.
    pub fn of_links<'a>(workspace: &Workspace, links: impl IntoIterator<Item = Link<'a>>) -> Self {
        let mut loader = Loader::estimating(workspace);
        for link in links {
            loader.add_link(link);
        }
        loader.cut_to_portions();
        loader.load
    }
}

/// A load under way.
pub(super) struct Loader<'a> {
    pub workspace: &'a Workspace,
    pub load: Load,
    /// Whether it reads Word, PDF and Excel files, whose conversion is slow.
    pub converts: bool,
    /// Whether it may take the largest where the choice is open. Only a cost does.
    pub is_estimate: bool,
    pub blanks: Blanks,
    /// What is cited of each file that has an entry for each run, by its real path.
    pub scopes: BTreeMap<PathBuf, Vec<Citation>>,
}

impl<'a> Loader<'a> {
    fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            load: Load::default(),
            converts: true,
            is_estimate: false,
            blanks: Blanks::default(),
            scopes: BTreeMap::new(),
        }
    }

    fn estimating(workspace: &'a Workspace) -> Self {
        Self {
            is_estimate: true,
            ..Self::new(workspace)
        }
    }

    fn without_conversions(mut self) -> Self {
        self.converts = false;
        self
    }

    /// An empty one that chooses and reads as this one does.
    pub fn another(&self) -> Self {
        Self {
            converts: self.converts,
            is_estimate: self.is_estimate,
            ..Self::new(self.workspace)
        }
    }

    /// Starts again if it has taken every run's files, and the unit turns out to work for one at a time.
    fn in_one_run(self, unit: &Unit) -> Load {
        let mut again = self.another();
        let load = self.of_unit(unit);
        let is_for_one = |kind: &_| {
            load.unchosen.contains(kind)
                || (*kind == OF_PIPELINES && !matches!(unit, Unit::Stage(_)))
        };
        again.load.unchosen = load
            .taken_for_all
            .keys()
            .copied()
            .filter(is_for_one)
            .collect();
        if again.load.unchosen.is_empty() {
            load
        } else {
            again.of_unit(unit)
        }
    }

    fn of_unit(mut self, unit: &Unit) -> Load {
        self.add_unit(unit);
        let Load {
            items, on_demand, ..
        } = &mut self.load;
        on_demand.retain(|entry| items.iter().all(|item| item.path != entry.path));
        self.cut_to_portions();
        self.load.items.sort_by_key(|item| item.layer);
        if self.converts && !self.is_estimate {
            let newer = self
                .load
                .items
                .iter()
                .flat_map(|item| self.newer_originals(item));
            for original in Vec::from_iter(newer) {
                self.add_uncounted(original);
            }
        }
        self.load
    }

    pub fn item(&self, file: &Path) -> Option<&Item> {
        let mut items = self.load.items.iter();
        items.find(|item| item.path == file || item.document.path == file)
    }

    pub fn has(&self, file: &Path) -> bool {
        self.item(file).is_some()
    }

    pub fn add(&mut self, file: &Path, layer: Layer, citations: &[Citation]) {
        let document = match self.text_of(file) {
            Ok(document) => document,
            Err(why) => {
                self.load.is_waiting |= why == Unreadable::Converting;
                return self.leave_out(&self.workspace.show(file), &reason_for(why));
            }
        };
        if document.is_converted() && !self.admits_converted(file, &document, citations) {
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
        match self.load.items.iter_mut().find(is_it) {
            Some(item) => {
                let both = item.sections.take().zip(sections);
                item.sections = both.map(|(a, b)| text::merge([a, b].concat()));
            }
            None => self.load.items.push(Item {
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
    fn newer_originals(
        &self,
        Item {
            path: file,
            document,
            ..
        }: &Item,
    ) -> Vec<Uncounted> {
        let (workspace, files) = (self.workspace, &self.workspace.files);
        let mut newer = Vec::new();
        if document.is_converted()
            || workspace.runs().of(file).is_none()
            || workspace.is_an_output(file)
        {
            return newer;
        }
        let listing = files.listing(path::parent(file));
        for name in listing.names().filter(|name| path::is_convertible(name)) {
            let original = file.with_file_name(name);
            if original.file_stem() == file.file_stem()
                && !self.has(&original)
                && files.modified(&original) > files.modified(file)
                && files
                    .text(&original)
                    .is_ok_and(|now| now.text != document.text)
            {
                let reason = format!(
                    "it is newer than `{}`, which is read instead; bring that up to date",
                    path::name(file)
                );
                newer.push(Uncounted::new(&workspace.show(&original), &reason));
            }
        }
        newer
    }

    fn text_of(&self, file: &Path) -> Loaded {
        let name = path::name(file);
        if !self.workspace.files.is_inside(file) {
            Err(Unreadable::Outside)
        } else if path::is_convertible(name) && self.converts {
            self.workspace.files.text(file)
        } else if is_binary(name) {
            Err(Unreadable::Binary)
        } else {
            self.workspace.files.load(file)
        }
    }

    /// Lists what a converted file lacks. Such a file names no runs, so a blank in its scope must be known from elsewhere.
    fn admits_converted(
        &mut self,
        file: &Path,
        document: &Document,
        citations: &[Citation],
    ) -> bool {
        let name = self.workspace.show(file);
        let has_a_blank = |scope: &&Citation| pattern::has_blank(&scope.name);
        if !self.is_for_any_run() {
            if citations
                .iter()
                .any(|scope| self.workspace.kind_of_scope(scope).is_some())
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

    pub fn leave_out(&mut self, text: &str, reason: &str) {
        self.add_uncounted(Uncounted::new(text, reason));
    }

    pub fn add_uncounted(&mut self, uncounted: Uncounted) {
        if !self.load.uncounted.contains(&uncounted) {
            self.load.uncounted.push(uncounted);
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
