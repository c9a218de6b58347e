//! The command line. Each command parses its arguments, calls the API and prints the result.

mod changes;
mod check;
mod help;
mod init;
mod output;
mod questions;
mod quoting;
mod runs;
mod setup;
mod undo;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use changes::Make;
use icm_api::changes::{Adopt, Approve, Done, Init, Move, Restore};
use icm_api::questions::{
    context::Context, edits::Edits, history::History, reads::Reads, review::Review, status::Status,
};
use icm_api::{Host, report};
use icm_core::error::{ErrorKind, Result};
use questions::{Ask, FileAndLine};

/// Checks what your agent is told to read, shows what it really read, and helps you review what it wrote.
#[derive(Parser)]
#[command(name = "icm-lsp", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Be an editor's language server (the default, with no command)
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
    /// Find broken paths and other mistakes
    Check(check::Arguments),
    /// Show why a path was reported, or why not
    Why(Ask<FileAndLine>),
    /// Say what a rule checks and why, with examples
    Explain(questions::ExplainArguments),
    /// Show how many tokens each stage loads
    Cost(questions::CostArguments),
    /// Print all the text that a stage tells the agent to read
    Context(Context),
    /// Show where each run stands, and what to do next
    Status(Ask<Status>),
    /// Start, close, reopen or list runs
    #[command(subcommand)]
    Run(runs::Command),
    /// Mark a stage as done, or a stale one as still fine
    Done(Make<Done>),
    /// Show what to check, what looks wrong, and what you changed
    Review(Ask<Review>),
    /// Approve a stage's outputs, so that the next stage can run
    Approve(Make<Approve>),
    /// Show where an output's words and figures come from
    Trace(Ask<FileAndLine>),
    /// Show what you keep correcting in run after run
    Edits(Ask<Edits>),
    /// Show which inputs the agent really read
    Reads(Ask<Reads>),
    /// List the versions of an output, and who made each
    History(Ask<History>),
    /// Bring back an earlier version of an output
    Restore(Make<Restore>),
    /// Draw the pipeline, as a diagram or a web page
    Graph(questions::GraphArguments),
    /// Create a workspace
    Init(Make<Init>),
    /// Split one long CLAUDE.md into a short map and references
    Adopt(Make<Adopt>),
    /// Answer a workspace's set-up questions
    Setup(setup::Arguments),
    /// Add, rename, move or remove a stage, and fix every path
    Stage(changes::StageArguments),
    /// Move or rename a file, folder or section, and fix every path
    Mv(Make<Move>),
    /// Take back the latest change; run it again for the one before
    Undo(undo::Arguments),
    /// Copy IDENTITY.md to the file that each agent reads
    Sync(changes::SyncArguments),
    /// Guard and record an agent's writes (a Claude Code hook)
    Hook,
    /// Connect your agent to icm-lsp in this project
    Connect(changes::ConnectArguments),
    /// Serve an agent's tools over the Model Context Protocol
    Mcp {
        /// The project, for a host that starts its servers elsewhere
        #[arg(default_value = ".")]
        folder: std::path::PathBuf,
    },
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
}

impl Outcome {
    fn problem_if(found: bool) -> Self {
        if found { Self::Problem } else { Self::Fine }
    }
}

pub fn main() -> ExitCode {
    let matches = help::arrange(Arguments::command()).get_matches_from(quoting::arguments());
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Some(command) = arguments.command else {
        if std::io::stdin().is_terminal() {
            output::note(
                "With no command, icm-lsp is a language server, and is now waiting for an editor.\n\
                For the commands, press Ctrl+C and run `icm-lsp --help`.",
            );
        }
        return crate::lsp::serve();
    };
    if matches!(command, Command::Hook) {
        return crate::hook::run();
    }
    match run(command) {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) => {
            output::note(&format!("error: {error}{}", way_out(error.kind)));
            ExitCode::from(2)
        }
    }
}

/// What the command line, unlike an editor, offers for a kind of refusal. It ends the refusal's sentence.
fn way_out(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::NoWorkspace => {
            ". To create one, run `icm-lsp init`, or `icm-lsp adopt` if you have one long CLAUDE.md"
        }
        ErrorKind::NeedsForce => ", or pass --force",
        ErrorKind::NeedsPlace => " with --as, once for each file in order",
        ErrorKind::ChangedSince => ", or keep the change with `icm-lsp undo --forget`",
        _ => "",
    }
}

fn run(command: Command) -> Result<Outcome> {
    let host = Host::in_current_folder()?;
    match command {
        Command::Check(arguments) => check::run(host, &arguments),
        Command::Why(arguments) => questions::why(&host, &arguments),
        Command::Explain(arguments) => questions::explain(&arguments),
        Command::Cost(arguments) => questions::cost(host, &arguments),
        Command::Context(question) => questions::context(&host, &question),
        Command::Status(ask) => {
            undo::warn_of_half_made(&host.snapshot());
            ask.run(&host)
        }
        Command::Done(make) => make.run(&host),
        Command::Review(arguments) => questions::review(&host, &arguments),
        Command::Approve(make) => make.run(&host),
        Command::Trace(arguments) => questions::trace(&host, &arguments),
        Command::Run(command) => runs::run(&host, command),
        Command::Edits(ask) => ask.run(&host),
        Command::Reads(ask) => ask.run(&host),
        Command::History(ask) => ask.run(&host),
        Command::Restore(make) => make.run(&host),
        Command::Graph(arguments) => questions::graph(&host, &arguments),
        Command::Init(arguments) => init::run(&host, arguments),
        Command::Adopt(make) => changes::adopt(&host, make),
        Command::Setup(arguments) => setup::run(&host, arguments),
        Command::Stage(arguments) => changes::stage(&host, arguments),
        Command::Mv(make) => make.run(&host),
        Command::Undo(arguments) => undo::run(&host, &arguments),
        Command::Sync(arguments) => changes::sync(&host, arguments),
        Command::Hook => unreachable!("the hook has exit codes of its own"),
        Command::Connect(arguments) => changes::connect(&host, arguments),
        Command::Mcp { folder } => {
            let folder = host.snapshot().existing(&folder)?;
            crate::mcp::serve(Host { folder, ..host }).map(|()| Outcome::Fine)
        }
        Command::Schema => output::data(&report::json(&report::rules::schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "icm-lsp", &mut script);
            output::data(&String::from_utf8_lossy(&script))
        }
    }
}
