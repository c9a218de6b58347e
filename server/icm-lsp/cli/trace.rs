//! `icm-lsp trace`.

use std::path::Path;

use super::Outcome;
use super::locate::{Here, no_workspace};
use super::output::{self, Format};
use icm_api::report::trace::Traced;
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::trace::Tracer;
use icm_core::workspace::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// An output of a stage, and perhaps one line of it
    #[arg(value_name = "OUTPUT[:LINE]")]
    place: String,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides::default())?;
    let with_line = arguments
        .place
        .rsplit_once(':')
        .and_then(|(file, line)| Some((file, Some(line.parse().ok()?))));
    let (typed, line) = with_line.unwrap_or((&arguments.place, None));
    let file = here.existing(Path::new(typed))?;
    let workspace = Workspace::around(&here.index, &file, Some(&here.folder))
        .ok_or_else(|| no_workspace(Path::new(typed)))?;
    here.accept(&workspace.config)?;
    let tracer = Tracer::new(&workspace, &file)?;
    let traced = Traced::new(&tracer, line)?;
    match arguments.format {
        Format::Text => output::styled(&traced.draw(&here.folder)),
        Format::Json => output::data(&traced.json(&here.folder)),
    }
}
