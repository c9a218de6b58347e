//! `icm-lsp stage`.

use std::path::PathBuf;

use super::Outcome;
use super::locate::Here;
use super::writing::{Planned, Writing, forcible};
use icm_core::edit::{self, Place};
use icm_core::error::Result;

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
    /// Move a stage to an archive, take it out of the routers, and close the gap
    Remove {
        stage: String,
        /// Point the stages that read from it at what it read
        #[arg(long)]
        rewire: bool,
    },
    /// Close the gaps in the numbers
    Renumber {
        /// The workspace
        #[arg(default_value = ".")]
        path: PathBuf,
    },
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    arguments
        .writing
        .carry_out(|here| plan(here, &arguments.command))
}

fn plan(here: &Here, command: &Command) -> Result<Planned> {
    match command {
        Command::Add {
            name,
            after,
            before,
            rewire,
        } => {
            let (workspace, beside) = match after.as_ref().or(before.as_ref()) {
                Some(beside) => here
                    .stage(beside)
                    .map(|(workspace, stage)| (workspace, Some(stage)))?,
                None => (here.workspace(".".as_ref())?, None),
            };
            let place = beside.as_ref().map_or(
                Place::Last,
                if after.is_some() {
                    Place::After
                } else {
                    Place::Before
                },
            );
            Ok((
                edit::add_stage(&workspace, name, place, *rewire)?,
                workspace.project,
            ))
        }
        Command::Rename { stage, name } => {
            let (workspace, stage) = here.stage(stage)?;
            Ok((
                edit::rename_stage(&workspace, &stage, name)?,
                workspace.project,
            ))
        }
        Command::Move {
            stage,
            after,
            force,
            ..
        } => {
            let (workspace, stage) = here.stage(stage)?;
            let siblings = workspace.layout.siblings(stage.group());
            let after = after
                .as_ref()
                .map(|after| here.choose(siblings.iter(), after))
                .transpose()?;
            Ok((
                forcible(*force, |force| {
                    edit::move_stage(&workspace, &stage, after, force)
                })?,
                workspace.project,
            ))
        }
        Command::Remove { stage, rewire } => {
            let (workspace, stage) = here.stage(stage)?;
            Ok((
                edit::remove_stage(&workspace, &stage, *rewire)?,
                workspace.project,
            ))
        }
        Command::Renumber { path } => {
            let workspace = here.workspace(path)?;
            Ok((edit::renumber(&workspace)?, workspace.project))
        }
    }
}
