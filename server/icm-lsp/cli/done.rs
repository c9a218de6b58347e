//! `icm-lsp done` and `icm-lsp approve`.

use super::locate::Here;
use super::run::Choice;
use super::writing::{self, Planned, Writing};
use super::{Outcome, output};
use icm_core::edit::{self, Plan};
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::runs::writer_of;
use icm_core::workspace::{Stage, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// The path, name or number of a stage, or one of its outputs, which also names the run
    stage: String,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    writing: Writing,
}

#[derive(clap::Args)]
pub struct Done {
    #[command(flatten)]
    arguments: Arguments,
    /// The agent has written the outputs again, so keep new copies of them
    #[arg(long)]
    rerun: bool,
}

pub fn done(Done { arguments, rerun }: &Done) -> Result<Outcome> {
    carry_out(arguments, |workspace, stage, run| {
        edit::mark_done(workspace, stage, run, *rerun)
    })
}

pub fn approve(arguments: &Arguments) -> Result<Outcome> {
    carry_out(arguments, edit::approve)
}

fn carry_out(
    arguments: &Arguments,
    planner: impl Fn(&Workspace, &Stage, Option<&str>) -> Result<Plan>,
) -> Result<Outcome> {
    let plan = |here: &Here| -> Result<Planned> {
        let (workspace, stage, implied) = locate(here, &arguments.stage)?;
        Ok((
            planner(
                &workspace,
                &stage,
                arguments.choice.run.as_deref().or(implied.as_deref()),
            )?,
            workspace.project,
        ))
    };
    if arguments.writing.dry_run {
        return arguments.writing.carry_out(plan);
    }
    // The files of a record are nothing that a person wants listed.
    let plan = writing::make(Overrides::default(), plan)?;
    let told = plan
        .title
        .replacen("Mark ", "Marked ", 1)
        .replacen("Approve ", "Approved ", 1);
    output::data(&format!("{told}.\n{}", writing::notes(&plan)))
}

/// The stage that was meant, and the run if an output of it was given.
fn locate(here: &Here, typed: &str) -> Result<(Workspace, Stage, Option<String>)> {
    if let Ok(file) = here.existing(typed.as_ref())
        && let Some(workspace) = Workspace::around(&here.index, &file, Some(&here.folder))
        && let Some(stage) = writer_of(&workspace, &file)
    {
        here.accept(&workspace.config)?;
        let run = workspace.runs().of(&file).map(str::to_owned);
        return Ok((workspace, stage, run));
    }
    here.stage(typed)
        .map(|(workspace, stage)| (workspace, stage, None))
}
