//! Which of the five layers a path belongs to.

use std::path::Path;

use super::Workspace;
use crate::model::MAPS;
use crate::path;

/// The method's layers of context, in the order in which an agent loads them.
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
        let is_contract = self.layout.stage_of(path).is_some_and(|stage| {
            stage.contract == path
                || stage.folder == path
                || self
                    .contracts
                    .of(stage)
                    .is_some_and(|contract| contract.file == path)
        });
        if is_contract {
            return Layer::Contract;
        }
        if self.layout.router.as_deref() == Some(path) {
            return Layer::Router;
        }
        if path.parent() == Some(self.root()) && MAPS.contains(&path::name(path)) {
            return Layer::Map;
        }
        if self.folders.is_in_input_folder(path) || self.folders.output_folder_of(path).is_some() {
            return Layer::Working;
        }
        if self.folders.is_in_references(path) {
            return Layer::Reference;
        }
        let is_draft = self.stages().is_empty() && draft_state(path).is_some();
        if is_draft || self.outputs.producer_of(path).is_some() {
            Layer::Working
        } else {
            Layer::Reference
        }
    }
}
