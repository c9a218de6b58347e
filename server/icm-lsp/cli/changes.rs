//! The commands that change a workspace: show the plan, or make it and say what was done.

use std::path::Path;

use super::{Outcome, output};
use crate::plugin::PLUGIN;
use icm_api::changes::{
    AddStage, Adopt, Change, Connect, Connection, MoveStage, RemoveStage, RenameStage, Renumber,
    SyncAdapters,
};
use icm_api::questions::Question;
use icm_api::{Host, Target};
use icm_core::edit::Plan;
use icm_core::error::Result;
use icm_core::{path, words};

#[derive(clap::Args)]
pub struct Writing {
    /// Show what would change, and write nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
}

impl Writing {
    pub fn carry_out(&self, host: &Host, change: impl Into<Change>) -> Result<Outcome> {
        let snapshot = host.snapshot();
        let planned = snapshot.plan(change)?;
        if !self.dry_run {
            let plan = host.apply(planned)?.plan;
            return output::data(&(describe(&plan, &host.folder) + &notes(&plan)));
        }
        output::data(&planned.preview(&snapshot)?)?;
        output::note(&format!(
            "{}This was a dry run; nothing was written.",
            notes(&planned.plan)
        ));
        Ok(Outcome::Fine)
    }
}

/// A change whose arguments are its parameters, and no more.
#[derive(clap::Args)]
pub struct Make<C: clap::Args> {
    #[command(flatten)]
    pub change: C,
    #[command(flatten)]
    pub writing: Writing,
}

impl<C: clap::Args + Into<Change>> Make<C> {
    pub fn run(self, host: &Host) -> Result<Outcome> {
        self.writing.carry_out(host, self.change)
    }
}

fn notes(plan: &Plan) -> String {
    let line = |note: &String| format!("note: {}\n", words::printable(note));
    plan.notes.iter().map(line).collect()
}

fn describe(plan: &Plan, base: &Path) -> String {
    if let Some(outcome) = &plan.outcome {
        return format!("{outcome}\n");
    }
    let show = |path: &Path| words::one_line(&path::relative(base, path));
    let mut text = String::from(if plan.is_empty() {
        "Nothing to change.\n"
    } else {
        ""
    });
    for (from, to) in &plan.moves {
        text += &format!("moved   {} -> {}\n", show(from), show(to));
    }
    for edit in &plan.edits {
        let changes = words::count(edit.changes.len(), "change");
        text += &format!(
            "edited  {} ({changes})\n",
            show(&plan.moved(&edit.document.path))
        );
    }
    for (file, _) in &plan.creates {
        text += &format!("created {}\n", show(file));
    }
    text
}

pub fn adopt(host: &Host, arguments: Make<Adopt>) -> Result<Outcome> {
    let costs = arguments.change.text(&host.snapshot())?;
    // A dry run keeps stdout for its diff.
    if arguments.writing.dry_run {
        output::note(&costs);
    } else {
        output::data(&format!("{costs}\n"))?;
    }
    arguments.run(host)
}

pub type ConnectArguments = Make<Connection>;

pub fn connect(host: &Host, Make { change, writing }: ConnectArguments) -> Result<Outcome> {
    writing.carry_out(host, Connect(change, PLUGIN))
}

#[derive(clap::Args)]
pub struct SyncArguments {
    #[command(flatten)]
    make: Make<SyncAdapters>,
    /// Write nothing, and exit 1 if an adapter is missing or differs
    #[arg(long, conflicts_with = "force")]
    check: bool,
}

pub fn sync(host: &Host, SyncArguments { make, check }: SyncArguments) -> Result<Outcome> {
    if !check {
        return make.run(host);
    }
    let drift = make.change.drift(&host.snapshot())?;
    if drift.is_empty() {
        return output::data("Every adapter matches IDENTITY.md.\n");
    }
    output::data(&(drift.join("\n") + "\nRun `icm-lsp sync`.\n"))?;
    Ok(Outcome::Problem)
}

#[derive(clap::Args)]
pub struct StageArguments {
    #[command(subcommand)]
    command: StageCommand,
    #[command(flatten)]
    writing: Writing,
}

/// A STAGE is a path, a name or a number.
#[derive(clap::Subcommand)]
enum StageCommand {
    /// Add a stage in the style of the others, and renumber the later ones
    Add {
        name: String,
        /// The stage that it follows [default: the last]
        #[arg(long, value_name = "STAGE")]
        after: Option<Target>,
        /// The stage that it precedes
        #[arg(long, value_name = "STAGE", conflicts_with = "after")]
        before: Option<Target>,
        /// Point the next stage at the new stage's output
        #[arg(long)]
        rewire: bool,
    },
    /// Give a stage another name, keeping its number
    Rename(RenameStage),
    /// Give a stage another place in the order
    #[command(group = clap::ArgGroup::new("place").args(["after", "first"]).required(true))]
    Move {
        #[command(flatten)]
        change: MoveStage,
        /// Put it before all the others
        #[arg(long)]
        first: bool,
    },
    /// Move a stage to an archive, take it out of the routers, and close the gap
    Remove(RemoveStage),
    /// Close the gaps in the numbers
    Renumber(Renumber),
}

pub fn stage(host: &Host, StageArguments { command, writing }: StageArguments) -> Result<Outcome> {
    let change: Change = match command {
        StageCommand::Add {
            name,
            after,
            before,
            rewire,
        } => Change::AddStage(AddStage {
            place: None,
            name: Some(name),
            before: before.is_some(),
            stage: after.or(before),
            rewire,
        }),
        StageCommand::Rename(change) => change.into(),
        StageCommand::Move { change, .. } => change.into(),
        StageCommand::Remove(change) => change.into(),
        StageCommand::Renumber(change) => change.into(),
    };
    writing.carry_out(host, change)
}
