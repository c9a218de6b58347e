//! `icm-lsp setup`.

use std::io::IsTerminal;
use std::path::PathBuf;

use dialoguer::{Input, Select};

use super::locate::Here;
use super::writing::Writing;
use super::{Outcome, output};
use icm_core::edit::{self, Answers};
use icm_core::error::{Error, Result};
use icm_core::index::Overrides;
use icm_core::model::placeholder::QUESTIONNAIRE;
use icm_core::workspace::{Question, Workspace};
use icm_core::{path, refuse, words};

#[derive(clap::Args)]
pub struct Arguments {
    /// The workspace
    #[arg(default_value = ".")]
    path: PathBuf,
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

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let open_now = || open(&Here::new(Overrides::default())?, arguments);
    let mut answers: Answers = arguments.set.iter().cloned().collect();
    if answers.is_empty()
        && !arguments.list
        && std::io::stdin().is_terminal()
        && std::io::stderr().is_terminal()
    {
        let asked = ask(&open_now()?.open_questions());
        answers = asked.map_err(|error| {
            Error::new(format!(
                "the questions stopped ({error}), and nothing was written"
            ))
        })?;
    }
    if !answers.is_empty() {
        arguments.writing.carry_out(|here| {
            let workspace = open(here, arguments)?;
            Ok((edit::set_up(&workspace, &answers)?, workspace.project))
        })?;
        if arguments.writing.dry_run {
            return Ok(Outcome::Fine);
        }
    }
    output::data(&what_is_left(&open_now()?))
}

fn open(here: &Here, arguments: &Arguments) -> Result<Workspace> {
    let mut all = here.workspaces(&arguments.path)?;
    all.retain(|workspace| workspace.questionnaire().is_some());
    let given = here.existing(&arguments.path)?;
    match all
        .iter()
        .position(|workspace| all.len() == 1 || given.starts_with(workspace.root()))
    {
        Some(at) => Ok(all.swap_remove(at)),
        None if all.is_empty() => refuse!(
            "there is no `{QUESTIONNAIRE}` here, so there is nothing to set up; write one that names each placeholder"
        ),
        None => refuse!(
            "several workspaces have a questionnaire ({}); name one",
            words::list(
                all.iter()
                    .map(|one| path::relative(&here.folder, one.root()))
            )
        ),
    }
}

fn ask(questions: &[Question]) -> dialoguer::Result<Answers> {
    let mut answers = Answers::new();
    for question in questions {
        let prompt = format!("{} [{}]", words::one_line(&question.text), question.name);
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

fn what_is_left(workspace: &Workspace) -> String {
    let questions = workspace.open_questions();
    if questions.is_empty() {
        return "Set-up is finished.\n".to_owned();
    }
    let mut text = format!(
        "{} left to fill in:\n",
        words::count(questions.len(), "placeholder")
    );
    for question in &questions {
        let kind = if question.is_yes_or_no {
            " (yes or no)"
        } else {
            ""
        };
        let files = words::list(question.files.iter().map(|file| workspace.show(file)));
        text += &format!(
            "  {}{kind}: {}\n    in {}\n",
            question.name,
            words::excerpt(&question.text),
            words::one_line(&files)
        );
    }
    text + "Run `icm-lsp setup` in a terminal to be asked, or pass --set NAME=VALUE.\n"
}
