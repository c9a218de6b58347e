//! `icm-lsp setup`.

use dialoguer::Select;
use dialoguer::console::{Key, Term, measure_text_width};

use super::changes::Writing;
use super::{Outcome, output};
use icm_api::changes::SetUp;
use icm_api::questions::Question;
use icm_api::{Host, Snapshot, Target};
use icm_core::error::{Error, Result};
use icm_core::workspace::OpenQuestion;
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
    if set_up.answers.is_empty() && !arguments.list && output::can_ask() {
        ask_all(&mut set_up, &host.snapshot())?;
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

/// Asks afresh what is left after each answer, since a no drops the questions inside its block.
fn ask_all(set_up: &mut SetUp, snapshot: &Snapshot) -> Result<()> {
    let mut asked = Vec::new();
    loop {
        let mut left = set_up.answer(snapshot)?;
        left.retain(|question| !asked.contains(&question.name));
        let Some(question) = left.first() else {
            return Ok(());
        };
        if asked.is_empty() {
            output::note("Enter leaves a question for later, or for your agent. Escape cancels.");
        }
        let (number, all) = (asked.len() + 1, asked.len() + left.len());
        output::note(&format!("\n{number} of {all}. {}", question.text));
        for line in question.details() {
            output::note(&format!("  {line}"));
        }
        output::note(&format!("  It is used in: {}", question.line));
        let stopped = |error| {
            Error::new(format!(
                "the questions stopped ({error}), and nothing was written"
            ))
        };
        let Some(answer) = ask(question).map_err(stopped)? else {
            refuse!("set-up was cancelled, and nothing was written");
        };
        if !answer.trim().is_empty() {
            set_up.answers.insert(question.name.clone(), answer);
        }
        asked.push(question.name.clone());
    }
}

/// `None` on Escape. An empty answer leaves the question open.
fn ask(question: &OpenQuestion) -> dialoguer::Result<Option<String>> {
    let choose = |items: &[&str]| {
        Select::new()
            .with_prompt(&question.name)
            .items(items)
            .default(0)
            .interact_opt()
    };
    if question.is_yes_or_no {
        let chosen = choose(&["Decide later", "Yes: keep it", "No: drop it"])?;
        return Ok(chosen.map(|at| ["", "yes", "no"][at].to_owned()));
    }
    let options = question.options.iter().map(|choice| choice.value.as_str());
    let mut offered: Vec<&str> = question.default.as_deref().into_iter().collect();
    offered.extend(options.filter(|option| Some(*option) != question.default.as_deref()));
    if !offered.is_empty() && !question.is_shared {
        match choose(&[&["Decide later"], &offered[..], &["Something else"]].concat())? {
            None => return Ok(None),
            Some(0) => return Ok(Some(String::new())),
            Some(at) if at <= offered.len() => return Ok(Some(offered[at - 1].to_owned())),
            Some(_) => {}
        }
    }
    Ok(read_line(&question.name)?)
}

/// `None` on Escape, which dialoguer's own prompt for text ignores.
fn read_line(prompt: &str) -> std::io::Result<Option<String>> {
    let (terminal, mut line) = (Term::stderr(), String::new());
    terminal.write_str(&format!("{prompt}: "))?;
    loop {
        match terminal.read_key()? {
            key @ (Key::Enter | Key::Escape) => {
                terminal.write_line("")?;
                return Ok((key == Key::Enter).then_some(line));
            }
            Key::Backspace => {
                let last = line.pop().map(String::from).unwrap_or_default();
                terminal.clear_chars(measure_text_width(&last))?;
            }
            Key::Char(letter) if !words::is_unprintable(letter) => {
                line.push(letter);
                terminal.write_str(&letter.to_string())?;
            }
            _ => {}
        }
    }
}
