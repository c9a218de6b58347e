//! `icm-lsp run`, and its question of where a file goes.

use dialoguer::Select;

use super::Outcome;
use super::changes::Make;
use super::questions::Ask;
use icm_api::Host;
use icm_api::changes::{CloseRun, NewRun, ReopenRun};
use icm_api::questions::runs::ListRuns;
use icm_core::edit::PlaceChoice;
use icm_core::error::Result;
use icm_core::{refuse, words};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a run, and copy its files to where the first stage reads them
    New(Make<NewRun>),
    /// Move everything of a run to _closed-runs/
    Close(Make<CloseRun>),
    /// Bring a closed run back, with its states
    Reopen(Make<ReopenRun>),
    /// List the open and the closed runs
    List(Ask<ListRuns>),
}

pub fn run(host: &Host, command: Command) -> Result<Outcome> {
    match command {
        Command::New(mut make) => {
            if super::output::can_ask() {
                ask_for_places(host, &mut make.change)?;
            }
            make.run(host)
        }
        Command::Close(make) => make.run(host),
        Command::Reopen(make) => make.run(host),
        Command::List(ask) => ask.run(host),
    }
}

fn ask_for_places(host: &Host, change: &mut NewRun) -> Result<()> {
    while let Some(mut question) = change.question(&host.snapshot())? {
        let describe = |choice: &PlaceChoice| {
            let reader = choice.stage.as_deref().unwrap_or("no stage");
            words::one_line(&format!("{}  (read by {reader})", choice.place))
        };
        let prompt = match &question.file {
            Some(file) => format!("Where does {} go?", words::one_line(file)),
            None => "Where does the run start?".to_owned(),
        };
        let choices = Vec::from_iter(question.choices.iter().map(describe));
        let select = Select::new().with_prompt(prompt).items(&choices).default(0);
        let Ok(Some(chosen)) = select.interact_opt() else {
            refuse!("no place was chosen, so nothing was written");
        };
        let count = change.places.len().max(question.position + 1);
        change.places.resize(count, String::new());
        change.places[question.position] = question.choices.swap_remove(chosen).place;
    }
    Ok(())
}
