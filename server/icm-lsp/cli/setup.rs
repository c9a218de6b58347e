//! `icm-lsp setup`.

use std::io::IsTerminal;

use dialoguer::{Input, Select};

use super::changes::Writing;
use super::{Outcome, output};
use icm_api::changes::SetUp;
use icm_api::questions::Question;
use icm_api::questions::set_up::OpenQuestion;
use icm_api::{Host, Target};
use icm_core::edit::Answers;
use icm_core::error::{Error, Result};
use icm_core::{refuse, words};

#[derive(clap::Args)]
pub struct Arguments {
    /// The workspace
    #[arg(default_value = ".")]
    path: Target,
    /// An answer; yes or no for a {{?NAME}} block. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_answer)]
    set: Vec<(String, String)>,
    /// List what is left to fill in, and ask nothing
    #[arg(long, conflicts_with = "set")]
    list: bool,
    #[command(flatten)]
    writing: Writing,
}

fn parse_answer(typed: &str) -> Result<(String, String)> {
    match typed.split_once('=') {
        Some((name, value)) => Ok((
            name.trim_matches(['{', '}', '?', ' ']).to_owned(),
            value.to_owned(),
        )),
        None => refuse!("write the placeholder's name, `=` and its value"),
    }
}

pub fn run(host: &Host, arguments: Arguments) -> Result<Outcome> {
    let mut set_up = SetUp {
        path: arguments.path,
        answers: arguments.set.into_iter().collect(),
    };
    let can_ask = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    if set_up.answers.is_empty() && !arguments.list && can_ask {
        set_up.answers = ask(&set_up.answer(&host.snapshot())?).map_err(|error| {
            Error::new(format!(
                "the questions stopped ({error}), and nothing was written"
            ))
        })?;
    }
    if !set_up.answers.is_empty() {
        arguments.writing.carry_out(host, set_up.clone())?;
        if arguments.writing.dry_run {
            return Ok(Outcome::Fine);
        }
    }
    let snapshot = host.snapshot();
    output::data(&set_up.text(&snapshot)?)?;
    if !set_up.answer(&snapshot)?.is_empty() {
        output::data("Run `icm-lsp setup` in a terminal to be asked, or pass --set NAME=VALUE.\n")?;
    }
    Ok(Outcome::Fine)
}

fn ask(questions: &[OpenQuestion]) -> dialoguer::Result<Answers> {
    let mut answers = Answers::new();
    for question in questions {
        let prompt = format!(
            "{} [{}]",
            words::one_line(&question.question),
            question.name
        );
        let answer: String = if question.is_yes_or_no {
            let chosen = Select::new()
                .with_prompt(prompt)
                .items(["Keep it", "Drop it", "Decide later"])
                .default(0)
                .interact()?;
            ["yes", "no", ""][chosen].to_owned()
        } else {
            Input::new()
                .with_prompt(format!("{prompt} (Enter to skip)"))
                .allow_empty(true)
                .interact_text()?
        };
        if !answer.trim().is_empty() {
            answers.insert(question.name.clone(), answer);
        }
    }
    Ok(answers)
}
