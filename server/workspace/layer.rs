//! Which of the five layers a path belongs to, and which stage's output it is.

use std::path::Path;

use super::discover::{context_in, is_stage};
use super::{Stage, Workspace};
use crate::model::MAPS;
use crate::path::{self, Within};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Map,
    Router,
    Contract,
    Reference,
    Working,
}

impl Layer {
    pub const ALL: [Self; 5] = [
        Self::Map,
        Self::Router,
        Self::Contract,
        Self::Reference,
        Self::Working,
    ];

    pub fn name(self) -> &'static str {
        ["map", "router", "contract", "reference", "working"][self as usize]
    }
}

/// The state that a loose workspace gives a file by the end of its name.
pub fn draft_state(file: &Path) -> Option<&'static str> {
    let (_, state) = file.file_stem()?.to_str()?.rsplit_once('_')?;
    ["draft", "review", "final"]
        .into_iter()
        .find(|known| state.eq_ignore_ascii_case(known))
}

impl Workspace {
    pub fn layer(&self, path: &Path) -> Layer {
        let is_contract = self
            .stages()
            .iter()
            .any(|stage| stage.contract == path || stage.folder == path);
        let is_dropped = self
            .folders_above(path)
            .any(|folder| self.config.is_input_folder(path::name(folder)));
        match () {
            () if is_contract => Layer::Contract,
            () if self.layout.router.as_deref() == Some(path) => Layer::Router,
            () if path.parent() == Some(self.root()) && MAPS.contains(&path::name(path)) => {
                Layer::Map
            }
            () if is_dropped || self.output_folder_of(path).is_some() => Layer::Working,
            () if self
                .folders_above(path)
                .any(|folder| self.config.is_reference_folder(path::name(folder))) =>
            {
                Layer::Reference
            }
            () if self.stages().is_empty() && draft_state(path).is_some() => Layer::Working,
            () if self.producer_of(path).is_some() => Layer::Working,
            () => Layer::Reference,
        }
    }

    /// The path and the folders above it, as far as they are not above the workspace too.
    fn folders_above<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        path.ancestors()
            .take_while(|folder| !self.root().is_within(folder))
    }

    /// The output folder that is or holds a path.
    pub fn output_folder_of<'a>(&'a self, path: &'a Path) -> Option<&'a Path> {
        let is_reference = |folder: &Path| self.config.is_reference_folder(path::name(folder));
        let folder = self
            .folders_above(path)
            .filter(|folder| self.config.is_output_folder(path::name(folder)))
            .last()?;
        (!self.folders_above(folder).any(is_reference)).then_some(folder)
    }

    /// Whether a run made this file. Such a file is never checked or rewritten.
    pub fn is_product(&self, file: &Path) -> bool {
        self.output_folder_of(file).is_some()
            || self
                .folders_above(file)
                .any(|folder| path::name(folder) == "runs")
    }

    /// The stage that is or holds a path, in this workspace or another.
    pub fn any_stage_of(&self, path: &Path) -> Option<Stage> {
        if self.layout.owns(path) {
            return self.layout.stage_of(path).cloned();
        }
        let folders = self
            .folders_above(path)
            .filter(|folder| self.is_folder(folder) == Some(true));
        let listing = folders
            .map(|folder| self.listing(folder))
            .find(|listing| is_stage(&self.index, listing))?;
        Some(Stage {
            folder: listing.folder.clone(),
            contract: context_in(&listing)?,
        })
    }

    /// The stage that writes a path: the one whose output folder holds it, or that promises it.
    pub fn producer_of(&self, path: &Path) -> Option<Stage> {
        let holder = self
            .output_folder_of(path)
            .and_then(|folder| self.any_stage_of(path::parent(folder)));
        holder.or_else(|| {
            self.promise_for(path)
                .filter(|promise| promise.is_firm)
                .map(|promise| promise.stage)
        })
    }
}
