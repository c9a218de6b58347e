//! `icm-lsp status`.

use std::path::PathBuf;

use super::Outcome;
use super::locate::Here;
use super::output::{self, Format};
use super::run::Choice;
use icm_api::report::status;
use icm_core::error::Result;
use icm_core::index::Overrides;

#[derive(clap::Args)]
pub struct Arguments {
    /// A workspace, or a folder of workspaces
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides::default())?;
    super::undo::warn_of_half_made(&here);
    let workspaces = arguments.choice.narrow(here.workspaces(&arguments.path)?)?;
    match arguments.format {
        Format::Json => output::data(&status::json(&workspaces, &here.folder)),
        Format::Text => output::styled(
            &workspaces
                .iter()
                .map(|workspace| status::draw(workspace, &here.folder))
                .collect::<Vec<_>>()
                .join("\n"),
        ),
    }
}
