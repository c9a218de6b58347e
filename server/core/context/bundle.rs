//! A load as one text, to pipe or paste into any model.

use super::Load;
use crate::words;
use crate::workspace::{Layer, Unit, Workspace};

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
        let part = |item: &super::Item| {
            let (path, text) = (words::one_line(&workspace.show(&item.path)), item.text());
            let sections = item
                .sections
                .as_ref()
                .map(|_| format!(": {}", item.titles().join(", ")))
                .unwrap_or_default();
            let end = if text.ends_with(['\n', '\r']) {
                ""
            } else {
                "\n"
            };
            format!(
                "===== {path} (Layer {}{sections}) =====\n{text}{end}",
                item.layer as usize
            )
        };
        let left_out = load
            .uncounted
            .iter()
            .map(|left| format!("{} ({})", left.text, left.reason))
            .collect();
        let (mut text, mut headings) = (String::new(), Vec::new());
        for item in &load.items {
            text += if text.is_empty() { "" } else { "\n" };
            headings.push(text.len());
            text += &part(item);
        }
        Self {
            text,
            headings,
            left_out,
            runs: load.runs_to_choose(workspace),
            notes: load
                .items
                .iter()
                .filter_map(|item| {
                    let is_empty = item.layer == Layer::Working && item.text().trim().is_empty();
                    let note = item.note.as_deref().or(is_empty.then_some("it is empty"))?;
                    Some(format!("{} ({note})", workspace.show(&item.path)))
                })
                .collect(),
            on_demand: load
                .on_demand
                .iter()
                .map(|entry| format!("{} ({})", workspace.show(&entry.path), entry.reason))
                .collect(),
        }
    }
}
