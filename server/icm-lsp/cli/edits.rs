//! `icm-lsp edits`.

use std::path::PathBuf;

use super::Outcome;
use super::locate::Here;
use super::output::{self, Format};
use icm_api::report;
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::trace::Edits;

#[derive(clap::Args)]
pub struct Arguments {
    /// A workspace, or a folder of workspaces
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides::default())?;
    let workspaces = here.workspaces(&arguments.path)?;
    let all = workspaces
        .iter()
        .map(Edits::of)
        .collect::<Result<Vec<_>>>()?;
    match arguments.format {
        Format::Json => output::data(&report::edits::json(&all, &here.folder)),
        Format::Text => {
            let drawn: Vec<String> = workspaces
                .iter()
                .zip(&all)
                .map(|(workspace, edits)| report::edits::draw(workspace, edits, &here.folder))
                .collect();
            output::styled(&drawn.join("\n"))
        }
    }
}
