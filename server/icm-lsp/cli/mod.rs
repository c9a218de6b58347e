//! The command line: a file for each command.

mod adopt;
mod check;
mod context;
mod cost;
mod done;
mod edits;
mod explain;
mod graph;
mod hook;
mod init;
mod locate;
mod mv;
mod output;
mod quoting;
mod run;
mod setup;
mod stage;
mod status;
mod sync;
mod trace;
mod undo;
mod units;
mod why;
mod writing;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use icm_api::report;
use icm_core::error::Result;

/// Checks, measures and refactors ICM workspaces. With no command, it is a language server.
#[derive(Parser)]
#[command(name = "icm-lsp", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit codes: 0 fine, 1 found a problem, 2 could not do it.")]
struct Arguments {
    /// Speak the Language Server Protocol on stdin and stdout (the default)
    #[arg(long)]
    stdio: bool,
    /// Some editors pass this; the server takes the id from `initialize`
    #[arg(long = "clientProcessId", hide = true)]
    _client_process_id: Option<u32>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Find broken paths and other faults
    Check(check::Arguments),
    /// Show how each path of a file or line was read, and why it was reported or not
    Why(why::Arguments),
    /// Say what a rule checks and why, with examples
    Explain(explain::Arguments),
    /// Show the tokens that each stage loads
    Cost(cost::Arguments),
    /// Print exactly what a stage tells an agent to load
    Context(context::Arguments),
    /// Show which stages are waiting, ready, complete or stale
    Status(status::Arguments),
    /// Record what a stage has read, so that it is stale only when that changes
    Done(done::Done),
    /// Record that a person has reviewed a stage's outputs
    Approve(done::Arguments),
    /// Show where an output's words and figures come from
    Trace(trace::Arguments),
    /// Show what a person changes by hand in run after run
    Edits(edits::Arguments),
    /// Draw the stages, handoffs and references
    Graph(graph::Arguments),
    /// Create a workspace
    Init(init::Arguments),
    /// Turn one large CLAUDE.md into a short map and references
    Adopt(adopt::Arguments),
    /// Fill in the placeholders that the questionnaire asks for
    Setup(setup::Arguments),
    /// Add, rename, move, remove or renumber stages, fixing every path
    Stage(stage::Arguments),
    /// Move a file, a folder, a section or a promised output, fixing every path
    Mv(mv::Arguments),
    /// Take back the latest change; run it again for the one before
    Undo(undo::Arguments),
    /// Write each agent's map from IDENTITY.md
    Sync(sync::Arguments),
    /// Check after an agent's write (a Claude Code PostToolUse hook)
    Hook,
    /// Print the JSON Schema of icm.toml
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// How a command that could run came out.
#[derive(Clone, Copy)]
enum Outcome {
    Fine = 0,
    Problem = 1,
    /// What an agent's hook must exit with to be heard.
    Blocking = 2,
}

impl Outcome {
    fn problem_if(found: bool) -> Self {
        if found { Self::Problem } else { Self::Fine }
    }
}

pub fn main() -> ExitCode {
    let Some(command) = Arguments::parse_from(quoting::arguments()).command else {
        if std::io::stdin().is_terminal() {
            output::note(
                "icm-lsp is now speaking the Language Server Protocol, and waits for an editor.\n\
                For the commands, press Ctrl+C and run `icm-lsp --help`.",
            );
        }
        return crate::lsp::serve();
    };
    match run(command) {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) => {
            output::note(&format!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<Outcome> {
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Why(arguments) => why::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Cost(arguments) => cost::run(&arguments),
        Command::Context(arguments) => context::run(&arguments),
        Command::Status(arguments) => status::run(&arguments),
        Command::Done(arguments) => done::done(&arguments),
        Command::Approve(arguments) => done::approve(&arguments),
        Command::Trace(arguments) => trace::run(&arguments),
        Command::Edits(arguments) => edits::run(&arguments),
        Command::Graph(arguments) => graph::run(&arguments),
        Command::Init(arguments) => init::run(arguments),
        Command::Adopt(arguments) => adopt::run(&arguments),
        Command::Setup(arguments) => setup::run(&arguments),
        Command::Stage(arguments) => stage::run(&arguments),
        Command::Mv(arguments) => mv::run(&arguments),
        Command::Undo(arguments) => undo::run(&arguments),
        Command::Sync(arguments) => sync::run(&arguments),
        Command::Hook => hook::run(),
        Command::Schema => output::data(&report::json(&report::rules::schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "icm-lsp", &mut script);
            output::data(&String::from_utf8_lossy(&script))
        }
    }
}
