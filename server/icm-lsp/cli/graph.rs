//! `icm-lsp graph`.

use std::path::PathBuf;

use super::locate::Here;
use super::run::Choice;
use super::{Outcome, output};
use icm_api::report::{self, graph::Graph};
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::path::Within;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Mermaid,
    Json,
    /// One page that needs no network; send it to a file with `> pipeline.html`
    Html,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A workspace, or a folder of workspaces
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, value_enum, default_value = "mermaid")]
    format: Format,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides::default())?;
    let workspaces = arguments.choice.narrow(here.workspaces(&arguments.path)?)?;
    output::data(&match arguments.format {
        Format::Mermaid => Graph::new(&workspaces, &here.folder).mermaid(),
        Format::Json => report::json(&Graph::new(&workspaces, &here.folder)),
        // The page is shown to others, so its paths start at what was asked for, wherever that lies.
        Format::Html => {
            let asked = here.existing(&arguments.path)?;
            Graph::new(
                &workspaces,
                if asked.is_within(workspaces[0].root()) {
                    workspaces[0].root()
                } else {
                    &asked
                },
            )
            .html()
        }
    })
}
