//! `icm-lsp cost`.

use std::path::PathBuf;

use super::Outcome;
use super::locate::Here;
use super::output::{self, Format};
use super::run::Choice;
use icm_api::report::{cost, cost_data};
use icm_core::context::Cost;
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::path;
use icm_core::tokens::Tokenizer;
use icm_core::words::thousands;
use icm_core::workspace::{Unit, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of workspaces, a workspace, or one stage or room (its path, name or number) for every item
    #[arg(default_value = ".")]
    path: PathBuf,
    /// A row of a routing or load table, by any clear part of its first cell
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// Exit 1 when a stage, or the room or task that is asked for, loads more tokens than this
    #[arg(long, value_name = "N")]
    max: Option<usize>,
    /// [default: cl100k_base, or that of icm.toml]
    #[arg(long, value_enum)]
    tokenizer: Option<Tokenizer>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides {
        pedantic: false,
        tokenizer: arguments.tokenizer,
    })?;
    let (workspaces, only) = choose(&here, arguments)?;
    let workspaces = arguments.choice.narrow(workspaces)?;
    let mut units = Vec::new();
    for workspace in &workspaces {
        let own = only
            .clone()
            .map_or_else(|| workspace.units(), |unit| vec![unit]);
        units.extend(own.into_iter().map(|unit| (workspace, unit)));
    }
    match (arguments.format, &only) {
        (Format::Json, _) => output::data(&cost_data::json(&workspaces, &units, &here.folder)),
        (Format::Text, Some(unit)) => output::styled(&cost::detail(&workspaces[0], unit)),
        (Format::Text, None) => {
            let overviews: Vec<String> = workspaces
                .iter()
                .map(|workspace| cost::overview(workspace, &here.folder))
                .collect();
            output::styled(&overviews.join("\n"))
        }
    }?;
    let Some(max) = arguments.max else {
        return Ok(Outcome::Fine);
    };
    let mut is_over = false;
    for (workspace, unit) in units
        .iter()
        .filter(|(_, unit)| only.is_some() || matches!(unit, Unit::Stage(_)))
    {
        let total = Cost::of_unit(workspace, unit).total;
        if total > max {
            is_over = true;
            let name = match unit {
                Unit::Task(task) => task.name.clone(),
                _ => path::relative(&here.folder, unit.folder()),
            };
            output::note(&format!(
                "`{name}` loads {} tokens, over the maximum of {}.",
                thousands(total),
                thousands(max)
            ));
        }
    }
    Ok(Outcome::problem_if(is_over))
}

/// The workspaces that were meant, and the one unit if no more than that was.
fn choose(here: &Here, arguments: &Arguments) -> Result<(Vec<Workspace>, Option<Unit>)> {
    let typed = &arguments.path;
    let (workspace, unit) = match (&arguments.task, here.existing(typed)) {
        (Some(task), _) => here.task(typed, task)?,
        (None, Ok(path)) => {
            let mut workspaces = here.workspaces(typed)?;
            let is_whole = path == workspaces[0].root()
                && (workspaces.len() > 1 || workspaces[0].rooms().len() > 1);
            let only = workspaces[0].unit_of(&path).filter(|_| !is_whole);
            if only.is_some() {
                workspaces.truncate(1);
            }
            return Ok((workspaces, only));
        }
        (None, Err(error)) if typed.components().count() > 1 => return Err(error),
        (None, Err(_)) => here.unit(&typed.to_string_lossy())?,
    };
    Ok((vec![workspace], Some(unit)))
}
