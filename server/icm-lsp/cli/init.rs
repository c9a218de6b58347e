//! `icm-lsp init`, and its wizard.

use std::io::IsTerminal;
use std::path::PathBuf;

use dialoguer::{Input, Select};

use super::changes::Writing;
use super::{Outcome, output};
use icm_api::Host;
use icm_api::changes::Init;
use icm_core::edit::{self, Blueprint, EXAMPLES, Occupant};
use icm_core::error::{Error, Result};
use icm_core::model::MAPS;
use icm_core::path;
use icm_core::workspace::Topology;

const USUAL_STAGES: &str = "research, draft, review";

#[derive(clap::Args)]
pub struct Arguments {
    /// The workspace's folder, which is made if it is missing
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
    /// Start from a complete example: blog-post, job-application or code-review
    #[arg(long, value_name = "NAME", conflicts_with_all = ["stages", "topology", "voice", "conventions"])]
    template: Option<String>,
    /// The stages' names, in order [default: research,draft,review]
    #[arg(long, value_name = "A,B,C")]
    stages: Option<String>,
    /// [default: pipeline]
    #[arg(long, value_enum)]
    topology: Option<Topology>,
    /// The map's file name. IDENTITY.md comes with adapters for other agents [default: CLAUDE.md]
    #[arg(long, value_parser = MAPS)]
    map: Option<String>,
    /// The workspace's title [default: the folder's name]
    #[arg(long)]
    name: Option<String>,
    /// How the writing should sound, in a sentence
    #[arg(long)]
    voice: Option<String>,
    /// Rules that every stage follows, in a sentence
    #[arg(long)]
    conventions: Option<String>,
    #[command(flatten)]
    writing: Writing,
}

fn split(stages: &str) -> Vec<String> {
    stages
        .split(',')
        .map(|name| name.trim().to_owned())
        .collect()
}

pub fn run(host: &Host, arguments: Arguments) -> Result<Outcome> {
    let folder = host.snapshot().absolute(&arguments.folder);
    let is_undecided =
        arguments.template.is_none() && arguments.stages.is_none() && arguments.topology.is_none();
    let mut blueprint = Blueprint {
        name: arguments
            .name
            .unwrap_or_else(|| edit::title_of(path::name(&folder))),
        example: arguments.template,
        topology: arguments.topology.unwrap_or(Topology::Pipeline),
        stages: split(arguments.stages.as_deref().unwrap_or(USUAL_STAGES)),
        voice: arguments.voice,
        conventions: arguments.conventions,
        map: arguments.map.unwrap_or_else(|| MAPS[0].to_owned()),
    };
    if is_undecided && std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        if let Some(occupant) = Occupant::of(&host.snapshot().index, &folder) {
            if occupant.is_in_the_way && blueprint.map == MAPS[0] {
                return Err(Error::new(occupant.message));
            }
            output::note(&format!("{}.", occupant.message));
        }
        ask(&mut blueprint).map_err(|error| {
            Error::new(format!(
                "the wizard stopped ({error}), and nothing was written"
            ))
        })?;
    }
    arguments
        .writing
        .carry_out(host, Init { folder, blueprint })?;
    if !arguments.writing.dry_run {
        output::data(&format!(
            "\nOpen `{}` with your agent, and ask it to run the first stage. `icm-lsp status` shows where a run \
            stands.\n",
            arguments.folder.display()
        ))?;
    }
    Ok(Outcome::Fine)
}

fn ask(blueprint: &mut Blueprint) -> dialoguer::Result<()> {
    let choose = |prompt: &str, items: Vec<String>, usual: usize| {
        Select::new()
            .with_prompt(prompt)
            .items(&items)
            .default(usual)
            .interact()
    };
    let text = |prompt: &str, usual: &str| {
        Input::new()
            .with_prompt(prompt)
            .default(usual.to_owned())
            .show_default(!usual.is_empty())
            .allow_empty(true)
            .interact_text()
    };
    let examples = EXAMPLES
        .iter()
        .map(|(name, what)| format!("The {name} example: turns {what}"));
    let start = choose(
        "Start from",
        ["My own stages".to_owned()]
            .into_iter()
            .chain(examples)
            .collect(),
        0,
    )?;
    blueprint.example = start.checked_sub(1).map(|at| EXAMPLES[at].0.to_owned());
    if blueprint.example.is_none() {
        blueprint.name = text("Name of the workspace", &blueprint.name)?;
        blueprint.stages = split(&text("Stages, with commas between", USUAL_STAGES)?);
        let shapes = [
            "Pipeline: one after another",
            "Hub: each works from the same input",
            "Loose: no order",
        ];
        blueprint.topology = [Topology::Pipeline, Topology::Hub, Topology::Loose]
            [choose("How do they relate?", shapes.map(str::to_owned).into(), 0)?];
        blueprint.voice = Some(text(
            "How should the writing sound? (Enter to skip)",
            blueprint.voice.as_deref().unwrap_or_default(),
        )?);
        blueprint.conventions = Some(text(
            "Any rule that every stage follows? (Enter to skip)",
            blueprint.conventions.as_deref().unwrap_or_default(),
        )?);
    }
    let agents = [
        "Claude Code (CLAUDE.md)",
        "Codex, or another that reads AGENTS.md",
        "Several: Claude Code, Cursor, Windsurf, Copilot (IDENTITY.md)",
    ];
    let usual = MAPS
        .iter()
        .position(|map| *map == blueprint.map)
        .unwrap_or(0);
    blueprint.map = MAPS[choose(
        "Which agent will run it?",
        agents.map(str::to_owned).into(),
        usual,
    )?]
    .to_owned();
    Ok(())
}
