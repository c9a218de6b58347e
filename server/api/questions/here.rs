//! Which stage or room is a file in, and how does that stand? It is for an editor's status bar.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::overview::{Place, Uri, UriOf};
use super::status::Standing;
use crate::Snapshot;
use icm_core::context::Cost;
use icm_core::runs::writer_of;
use icm_core::workspace::Unit;
use icm_core::{ide, receipts};

/// The stage or room that a file is in, or that wrote it.
#[derive(Serialize, JsonSchema)]
pub struct Here {
    /// Its folder
    uri: Uri,
    name: String,
    /// With several runs: the file's own, or else that of the last file in front that has one
    run: Option<String>,
    tokens: usize,
    budget: usize,
    /// Null for a room, and where there are several runs and none is meant
    standing: Option<Standing>,
}

impl Here {
    /// `in_front` has the files that were last in front, the latest first. With bad settings, there is nothing to show.
    pub fn of(snapshot: &Snapshot, place: Place, in_front: &[PathBuf], uri: UriOf) -> Option<Self> {
        let file = place.uri.0;
        let mut workspace = snapshot.open(&snapshot.folder, &snapshot.folder).ok()??;
        let writer = writer_of(&workspace, &file).map(Unit::Stage);
        let unit = writer.or_else(|| workspace.unit_of(&file))?;
        let mut standing = None;
        if let Unit::Stage(stage) = &unit {
            let files: Vec<PathBuf> = [&[file], in_front].concat();
            workspace = ide::in_front_run(&workspace, stage, &files);
            if workspace.run.is_some() || workspace.runs().names().len() < 2 {
                let status = receipts::status(&workspace);
                let at = workspace.layout.position_of(&stage.folder);
                standing = at.map(|at| Standing::new(&workspace, &status.stages[at], uri));
            }
        } else {
            workspace.run = workspace.run_of(&file).map(str::to_owned);
        }
        Some(Self {
            uri: uri(unit.folder()),
            name: unit.name().to_owned(),
            tokens: Cost::of_unit(&workspace, &unit).total,
            budget: workspace.config.settings.budgets.stage,
            run: workspace.run,
            standing,
        })
    }
}
