//! `icm-lsp stage`.

use std::path::PathBuf;

use super::Outcome;
use super::locate::Here;
use super::output::Writing;
use crate::edit::{self, Place};
use crate::error::Result;
use crate::index::Overrides;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    writing: Writing,
}

/// A STAGE is a path, a name or a number.
#[derive(clap::Subcommand)]
enum Command {
    /// Add a stage in the dialect of its neighbours, and renumber the later ones
    Add {
        name: String,
        /// The stage that it follows [default: the last]
        #[arg(long, value_name = "STAGE")]
        after: Option<String>,
        /// The stage that it precedes
        #[arg(long, value_name = "STAGE", conflicts_with = "after")]
        before: Option<String>,
        /// Point the next stage at the new stage's output
        #[arg(long)]
        rewire: bool,
    },
    /// Give a stage another name, keeping its number
    Rename { stage: String, name: String },
    /// Give a stage another place in the order
    #[command(group = clap::ArgGroup::new("place").required(true))]
    Move {
        stage: String,
        /// The stage that it should follow
        #[arg(long, value_name = "STAGE", group = "place")]
        after: Option<String>,
        /// Put it before all the others
        #[arg(long, group = "place")]
        first: bool,
        /// Move it even if a reference would then point backward
        #[arg(long)]
        force: bool,
    },
    /// Close the gaps in the numbers
    Renumber {
        /// The workspace
        #[arg(default_value = ".")]
        path: PathBuf,
    },
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides::default())?;
    let plan = match &arguments.command {
        Command::Add {
            name,
            after,
            before,
            rewire,
        } => match after.as_ref().or(before.as_ref()) {
            Some(beside) => {
                let (workspace, stage) = here.stage(beside)?;
                edit::add_stage(
                    &workspace,
                    name,
                    if after.is_some() {
                        Place::After(&stage)
                    } else {
                        Place::Before(&stage)
                    },
                    *rewire,
                )?
                .0
            }
            None => edit::add_stage(&here.workspace(".".as_ref())?, name, Place::Last, *rewire)?.0,
        },
        Command::Rename { stage, name } => here
            .stage(stage)
            .and_then(|(workspace, stage)| edit::rename_stage(&workspace, &stage, name))?,
        Command::Move {
            stage,
            after,
            force,
            ..
        } => {
            let (workspace, stage) = here.stage(stage)?;
            let after = after
                .as_ref()
                .map(|after| here.choose(workspace.layout.siblings(stage.group()).iter(), after))
                .transpose()?;
            edit::move_stage(&workspace, &stage, after, *force)?
        }
        Command::Renumber { path } => edit::renumber(&here.workspace(path)?)?,
    };
    arguments.writing.carry_out(&plan, &here.folder)
}
