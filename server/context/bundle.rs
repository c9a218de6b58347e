//! A load as one text, to pipe or paste into any model.

use super::Load;
use crate::words;
use crate::workspace::{Stage, Workspace};

pub struct Bundle {
    pub text: String,
    /// What the contract names and the text lacks, each with the reason.
    pub left_out: Vec<String>,
}

impl Bundle {
    pub fn of_stage(workspace: &Workspace, stage: &Stage) -> Self {
        let load = Load::of_stage(workspace, stage);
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
        Self {
            text: load.items.iter().map(part).collect::<Vec<_>>().join("\n"),
            left_out,
        }
    }
}
