//! A load as one text, to pipe or paste into any model.

use super::{Item, Load, OnDemand, Uncounted};
use crate::words;
use crate::workspace::{Layer, Unit, Workspace};

#[derive(Default)]
pub struct Bundle {
    pub text: String,
    /// Where in the text each line starts that names a file.
    pub headings: Vec<usize>,
    /// What the contract names and the text lacks, each with the reason.
    pub left_out: Vec<String>,
    /// What is read only when the work calls for it, each with the reason.
    pub on_demand: Vec<String>,
    /// What a person should know of some parts of the text.
    pub notes: Vec<String>,
    /// The runs to choose from, if none is chosen and the text lacks a run's files for that.
    pub runs: Vec<String>,
}

impl Bundle {
    pub fn of_unit(workspace: &Workspace, unit: &Unit) -> Self {
        let load = Load::of_unit(workspace, unit);
        let mut bundle = Self {
            runs: load.runs_to_choose(workspace),
            ..Self::default()
        };
        for item in &load.items {
            bundle.add(workspace, item);
        }
        for Uncounted { text, reason, .. } in &load.uncounted {
            bundle.left_out.push(format!("{text} ({reason})"));
        }
        for OnDemand { path, reason, .. } in &load.on_demand {
            let path = workspace.show(path);
            bundle.on_demand.push(format!("{path} ({reason})"));
        }
        bundle
    }

    fn add(&mut self, workspace: &Workspace, item: &Item) {
        let (path, text) = (workspace.show(&item.path), item.text());
        let is_empty = item.layer == Layer::Working && text.trim().is_empty();
        if let Some(note) = item.note.as_deref().or(is_empty.then_some("it is empty")) {
            self.notes.push(format!("{path} ({note})"));
        }
        let mut about = format!("Layer {}", item.layer as usize);
        if item.sections.is_some() {
            about += &format!(": {}", item.titles().join(", "));
        }
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.headings.push(self.text.len());
        self.text += &format!("===== {} ({about}) =====\n{text}", words::one_line(&path));
        if !text.ends_with(['\n', '\r']) {
            self.text.push('\n');
        }
    }
}
