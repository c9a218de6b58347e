//! `icm-lsp context`.

use super::locate::Here;
use super::run::Choice;
use super::{Outcome, output};
use icm_core::context::Bundle;
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::runs;

#[derive(clap::Args)]
pub struct Arguments {
    /// The path, name or number of a stage or a room
    #[arg(required_unless_present = "task")]
    stage: Option<String>,
    /// A row of a routing or load table, by any clear part of its first cell
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides::default())?;
    let place = arguments.stage.as_deref().unwrap_or(".");
    let (mut workspace, unit) = match &arguments.task {
        Some(task) => here.task(place.as_ref(), task)?,
        None => here.unit(place)?,
    };
    match &arguments.choice.run {
        Some(run) => workspace.choose_run(run)?,
        None => {
            if let Some(why) = runs::choose_for(&mut workspace, &unit) {
                output::note(&format!("{why}; choose another with --run"));
            }
        }
    }
    let bundle = Bundle::of_unit(&workspace, &unit);
    output::data(&bundle.text)?;
    bundle
        .left_out
        .iter()
        .for_each(|left| output::note(&format!("left out: {left}")));
    for entry in &bundle.on_demand {
        output::note(&format!("on demand: {entry}"));
    }
    for note in &bundle.notes {
        output::note(&format!("included: {note}"));
    }
    if let Some(why) = runs::shut_gate(&workspace, &unit) {
        output::note(&format!("warning: {why}"));
    }
    Ok(Outcome::Fine)
}
