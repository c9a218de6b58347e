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

impl Workspace {
    /// The state that a document has by the end of its name. `code-review.md` among the references is about reviews.
    pub fn draft_state(&self, file: &Path) -> Option<&'static str> {
        const DOCUMENTS: [&str; 12] = [
            "txt", "rtf", "doc", "docx", "odt", "pages", "pdf", "html", "tex", "pptx", "xlsx",
            "fountain",
        ];
        let name = path::name(file);
        let extension = path::extension(name)?;
        let (before, word) =
            name[..name.len() - extension.len() - 1].rsplit_once(['_', '-', ' ', '.'])?;
        let state = ["draft", "review", "final"]
            .into_iter()
            .find(|known| word.eq_ignore_ascii_case(known))?;
        let is_a_document = path::is_markdown(name)
            || DOCUMENTS
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known));
        let is_a_tools = self
            .folders
            .above(file)
            .any(|folder| path::name(folder).starts_with('.'));
        let is_about_it = !name[before.len()..].starts_with('_')
            && (is_a_tools || self.folders.is_reference(file));
        (is_a_document && !is_about_it).then_some(state)
    }

    pub fn layer(&self, path: &Path) -> Layer {
        self.layers.get(path, || self.find_layer(path))
    }

    fn find_layer(&self, path: &Path) -> Layer {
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
        if self.layout.maps.iter().any(|map| map == path)
            || (path.parent() == Some(self.root()) && MAPS.contains(&path::name(path)))
        {
            return Layer::Map;
        }
        if self.folders.is_in_input_folder(path) || self.folders.output_folder_of(path).is_some() {
            return Layer::Working;
        }
        if self.folders.is_in_references(path) {
            return Layer::Reference;
        }
        let is_draft = self.stages().is_empty() && self.draft_state(path).is_some();
        if is_draft || self.outputs.producer_of(path).is_some() {
            Layer::Working
        } else {
            Layer::Reference
        }
    }
}
