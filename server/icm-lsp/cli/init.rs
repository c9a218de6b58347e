//! `icm-lsp init`, and its wizard.

use dialoguer::{Input, Select};

use super::changes::Make;
use super::{Outcome, output};
use icm_api::changes::Init;
use icm_api::{Host, Snapshot};
use icm_core::edit::{EXAMPLES, Occupant};
use icm_core::error::{Error, Result};
use icm_core::model::MAPS;
use icm_core::workspace::Topology;

pub fn run(host: &Host, Make { change, writing }: Make<Init>) -> Result<Outcome> {
    let (mut init, snapshot) = (change, host.snapshot());
    let is_undecided = init.template.is_none() && init.stages.is_none() && init.topology.is_none();
    if is_undecided && output::can_ask() {
        if let Some(occupant) = Occupant::of(&snapshot.index, &snapshot.absolute(&init.folder)) {
            if occupant.is_in_the_way && init.blueprint(&snapshot).map == MAPS[0] {
                return Err(Error::new(occupant.message));
            }
            output::note(&format!("{}.", occupant.message));
        }
        ask(&mut init, &snapshot).map_err(|error| {
            Error::new(format!(
                "the wizard stopped ({error}), and nothing was written"
            ))
        })?;
    }
    let advice = format!(
        "\nOpen `{}` with your agent, and ask it to run the first stage. `icm-lsp status` shows where a run stands.\n",
        init.folder.display()
    );
    writing.carry_out(host, init)?;
    output::data(if writing.dry_run { "" } else { &advice })
}

fn ask(init: &mut Init, snapshot: &Snapshot) -> dialoguer::Result<()> {
    let usual = init.blueprint(snapshot);
    let mut starts = vec!["My own stages".to_owned()];
    starts.extend(EXAMPLES.map(|(name, what)| format!("The {name} example: turns {what}")));
    let start = choose("Start from", &starts, 0)?;
    if let Some(at) = start.checked_sub(1) {
        init.template = Some(EXAMPLES[at].0.to_owned());
        (init.voice, init.conventions) = (None, None);
    } else {
        init.name = text("Name of the workspace", Some(usual.name))?;
        init.stages = text("Stages, with commas between", Some(usual.stages.join(", ")))?;
        let shapes = [
            "Pipeline: one after another",
            "Hub: each works from the same input",
            "Loose: no order",
        ];
        let shape = choose("How do they relate?", &shapes, 0)?;
        init.topology = Some([Topology::Pipeline, Topology::Hub, Topology::Loose][shape]);
        init.voice = text("How should the writing sound? (Enter to skip)", usual.voice)?;
        init.conventions = text(
            "Any rule that every stage follows? (Enter to skip)",
            usual.conventions,
        )?;
    }
    let agents = [
        "Claude Code (CLAUDE.md)",
        "Codex, or another that reads AGENTS.md",
        "Several: Claude Code, Cursor, Windsurf, Copilot (IDENTITY.md)",
    ];
    let given = MAPS.iter().position(|map| *map == usual.map);
    let agent = choose("Which agent will run it?", &agents, given.unwrap_or(0))?;
    init.map = Some(MAPS[agent].to_owned());
    Ok(())
}

fn choose(
    prompt: &str,
    items: &[impl std::fmt::Display],
    usual: usize,
) -> dialoguer::Result<usize> {
    let select = Select::new().with_prompt(prompt).items(items);
    select.default(usual).interact()
}

fn text(prompt: &str, usual: Option<String>) -> dialoguer::Result<Option<String>> {
    Input::new()
        .with_prompt(prompt)
        .show_default(usual.is_some())
        .default(usual.unwrap_or_default())
        .allow_empty(true)
        .interact_text()
        .map(Some)
}
