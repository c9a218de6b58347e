//! A workspace: its stages and layers, where each of its paths leads, and the verdict on those that lead nowhere.
//!
//! A [`Workspace`] is dropped as soon as anything changes, so each of its parts works an answer out once and keeps it.

mod bases;
mod clues;
mod contracts;
mod discover;
mod duplicates;
mod expand;
pub mod explain;
mod files;
mod folders;
mod layer;
mod layout;
mod lookalikes;
mod maps;
mod memo;
mod memory;
mod near_miss;
mod nearby;
mod outputs;
mod own_disk;
mod places;
mod project;
mod promise;
mod questionnaire;
mod reach;
mod resolution;
mod resolve;
mod runs;
mod search;
mod setup;
mod soundness;
mod source;
mod sources;
mod stage;
mod suggest;
mod unit;
mod vault;
mod verdict;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub use contracts::Contract;
pub use discover::{REMOVED_STAGES, declares_a_stage, is_passed_by, shapes_workspaces};
pub use duplicates::Duplicate;
pub use expand::Expansion;
pub use folders::Zone;
pub use layer::Layer;
pub use layout::{Layout, Topology, home_of};
pub(crate) use memo::Memo;
pub use memory::{Imported, LOCAL_NOTES, Obstacle};
pub use nearby::{root_above, roots_near};
pub use promise::Promise;
pub use questionnaire::Choice;
pub use resolution::{Resolution, State};
pub use runs::{
    ClosedRun, ClosedRuns, Kind as RunKind, OF_PIPELINES, RunFile, Runs, Share, Whose, is_a_form,
    mark_of_start,
};
pub use search::{Search, search};
pub use setup::{Answers, OpenQuestion, yes_or_no};
pub use source::{FileKind, Link, Source};
pub use stage::Stage;
pub use suggest::suggest;
pub use unit::{Room, Task, Unit};
pub use verdict::{Doubt, Fault, Guess, Silence, Verdict};

use crate::config::Config;
use crate::index::Index;
use crate::model::{Document, Reference};
use crate::path::{self, Within};
use crate::tokens::Tokenizer;
use contracts::Contracts;
use files::Files;
use folders::Folders;
use outputs::Outputs;
use resolve::Resolver;

/// One workspace at one moment. Every feature is a question put to this, or to one of its parts.
#[derive(Clone)]
pub struct Workspace {
    pub index: Arc<Index>,
    pub config: Arc<Config>,
    /// The folder past which nothing is known.
    pub project: PathBuf,
    pub layout: Arc<Layout>,
    pub files: Rc<Files>,
    pub folders: Rc<Folders>,
    pub contracts: Rc<Contracts>,
    pub outputs: Rc<Outputs>,
    pub closed: Rc<ClosedRuns>,
    /// The run that was asked for, which fills the blanks in paths and scopes.
    pub run: Option<String>,
    runs: Rc<OnceCell<Runs>>,
    /// What [`Self::with_runs_of`] has put out of view.
    hidden: Rc<Vec<runs::Hidden>>,
    layers: Rc<Memo<Layer>>,
    claude_md_excludes: Rc<OnceCell<globset::GlobSet>>,
    resolver: Rc<Resolver>,
    sources: Rc<sources::Sources>,
}

impl Workspace {
    /// `opened` is the folder that the person opened or checked. It is the project when nothing marks one.
    pub fn new(index: &Arc<Index>, layout: Arc<Layout>, opened: Option<&Path>) -> Self {
        let (opened, project) = opened_and_project(index, &layout.root, opened);
        let config = index.config(&layout.root);
        let files = Rc::new(Files::new(index, &layout, &config, &project));
        let folders = Rc::new(Folders::new(&files, opened));
        let contracts = Rc::new(Contracts::new(&files));
        let outputs = Rc::new(Outputs::new(&files, &folders, &contracts));
        Self {
            index: index.clone(),
            resolver: Rc::new(Resolver::new(&files, &folders, &contracts, &outputs)),
            closed: Rc::new(ClosedRuns::new(&files)),
            sources: Rc::default(),
            run: None,
            runs: Rc::default(),
            hidden: Rc::default(),
            layers: Rc::default(),
            claude_md_excludes: Rc::default(),
            config,
            project,
            layout,
            files,
            folders,
            contracts,
            outputs,
        }
    }

    /// The workspace whose folder is `root`, if that is one.
    pub fn at(index: &Arc<Index>, root: &Path, opened: Option<&Path>) -> Option<Self> {
        let layout = Layout::read(index, root)?;
        Some(Self::new(index, Arc::new(layout), opened))
    }

    /// The workspace that holds a file or folder.
    pub fn around(index: &Arc<Index>, path: &Path, opened: Option<&Path>) -> Option<Self> {
        let folder = if index.is_folder(path) == Some(true) {
            path
        } else {
            path::parent(path)
        };
        let layout = Layout::around(index, folder)?;
        Some(Self::new(index, Arc::new(layout), opened))
    }

    /// A workspace with no stages at a project's folder, for the files that belong to no workspace.
    pub fn bare(index: &Arc<Index>, folder: &Path, opened: Option<&Path>) -> Self {
        let (_, project) = opened_and_project(index, folder, opened);
        Self::without_stages(index, &project, None)
    }

    /// A workspace with no stages at exactly this folder.
    pub fn without_stages(index: &Arc<Index>, root: &Path, opened: Option<&Path>) -> Self {
        Self::new(index, Arc::new(Layout::bare(root)), opened)
    }

    pub fn root(&self) -> &Path {
        &self.layout.root
    }

    pub fn stages(&self) -> &[Stage] {
        &self.layout.stages
    }

    pub fn tokenizer(&self) -> Tokenizer {
        self.index.tokenizer(&self.config)
    }

    /// A text's tokens under this workspace's settings.
    pub fn tokens(&self, text: &str) -> usize {
        (self.tokenizer().count(text) as f64 * self.config.token_scale()).round() as usize
    }

    /// The name of a stage among all of the workspace's.
    pub fn stage_label(&self, stage: &Stage) -> String {
        if self.layout.groups().count() > 1 {
            self.show(&stage.folder)
        } else {
            stage.name().to_owned()
        }
    }

    /// Whether a link finds a file by its name or the end of its path, as it does in Obsidian.
    pub fn finds_note(&self, link: &Reference, from: &Path) -> bool {
        self.resolver.note_for(link, from).is_some()
    }

    pub fn is_git_ignored(&self, file: &Path) -> bool {
        self.index.is_git_ignored(&self.project, file, false)
    }

    /// A path as messages show it: from the workspace's folder.
    pub fn show(&self, path: &Path) -> String {
        path::relative(self.root(), path)
    }

    /// A place in a file as messages show it: `stages/01-draft/CONTEXT.md:7`.
    pub fn show_line(&self, document: &Document, offset: usize) -> String {
        format!(
            "{}:{}",
            self.show(&document.path),
            document.line_number(offset)
        )
    }
}

/// The opened folder if it holds `folder`, or else `folder` itself, and the project that then follows.
fn opened_and_project<'a>(
    index: &Index,
    folder: &'a Path,
    opened: Option<&'a Path>,
) -> (&'a Path, PathBuf) {
    let opened = opened
        .filter(|opened| folder.is_within(opened))
        .unwrap_or(folder);
    let project = index.project_above(folder);
    (opened, project.unwrap_or_else(|| opened.to_owned()))
}

#[cfg(test)]
mod discovery_tests;
#[cfg(test)]
mod tests;
