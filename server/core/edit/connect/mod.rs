//! Adding icm-lsp to the project settings of an agent's host. It only ever inserts, so nothing of a person's is lost,
//! moved or respelled.

mod agents;
mod json;
mod launcher;
mod toml;

use std::path::Path;
use std::sync::Arc;

use clap::ValueEnum;
use serde_json::Value;

use super::{Plan, exposure};
use crate::error::Result;
use crate::index::Unreadable;
use crate::model::Document;
use crate::workspace::Workspace;
use crate::{path, refuse, words};
pub use agents::Agent;
use agents::{CLAUDE_SETTINGS, SERVER};
pub use launcher::Plugin;

/// What a file of settings lacks.
#[derive(Default)]
struct Additions {
    /// Each an offset, and the text for it with `\n` as its line end.
    insertions: Vec<(usize, String)>,
    /// Whether it has a server of our name that is started in some other way.
    has_another_server: bool,
}

/// Why nothing can be added to a file. It quotes none of the file, which may hold secrets.
struct Fault {
    offset: usize,
    cause: String,
}

/// Whether a file has the name of one that `connect` adds to. People keep keys and tokens in these.
pub(super) fn is_settings_of_an_agent(file: &str) -> bool {
    let name = |path| Path::new(path).file_name();
    agents::SETTINGS.iter().any(|one| name(*one) == name(file))
}

/// Connects an agent that is started in the workspace's folder. With none named, it is each that the folder has signs of.
pub fn connect(
    workspace: &Workspace,
    agent: Option<Agent>,
    plugin: &Plugin,
    program: &Path,
) -> Result<Plan> {
    let place = |name: &str| path::join(workspace.root(), name);
    let exists = |name: &&str| workspace.index.disk().is_taken(&place(name));
    let mut agents = Vec::from(Agent::value_variants());
    agents
        .retain(|&one| agent.map_or_else(|| one.signs().iter().any(exists), |named| named == one));
    if agents.is_empty() {
        refuse!(
            Ambiguous,
            "cannot tell which agent you use; name claude, codex, gemini, cursor or copilot"
        );
    }
    let names = Vec::from_iter(agents.iter().map(|agent| agent.name()));
    let mut plan = Plan::default().titled(format!("Connect {}", names.join(" and ")));
    for (name, wanted) in agents.iter().flat_map(|agent| agent.settings(plugin)) {
        add_settings(workspace, name, &wanted, &mut plan)?;
    }
    if agents.contains(&Agent::Claude) && !exists(&CLAUDE_SETTINGS) {
        // Claude Code puts secrets there, and has git ignore the file only if it made it itself.
        exposure::hide_quietly(workspace, &mut plan, &place(CLAUDE_SETTINGS));
    }
    for (name, text) in plugin.launcher(program) {
        match read(workspace, &name)? {
            Some(old) => plan.replace_all(&old, text),
            None => plan.creates.push((place(&name), text)),
        }
    }
    if !plan.is_empty() {
        let steps = agents.iter().map(|agent| agent.next_step().to_owned());
        plan.notes.extend(steps);
    }
    Ok(plan)
}

fn read(workspace: &Workspace, name: &str) -> Result<Option<Arc<Document>>> {
    match workspace.files.load(&path::join(workspace.root(), name)) {
        Ok(document) => Ok(Some(document)),
        Err(Unreadable::Missing) => Ok(None),
        Err(unreadable) => refuse!("`{name}` {unreadable}"),
    }
}

fn add_settings(workspace: &Workspace, name: &str, wanted: &Value, plan: &mut Plan) -> Result<()> {
    let document = read(workspace, name)?;
    let text = document.as_ref().map_or("", |document| &document.text);
    let additions = match path::extension(name) {
        Some("toml") => toml::additions(text, wanted),
        _ => json::additions(text, wanted, agents::STRICT_JSON.contains(&name)),
    };
    let additions = match additions {
        Ok(additions) => additions,
        Err(Fault { offset, cause }) => refuse!(
            "`{name}:{}` has a mistake ({}), so nothing was changed; correct that line, and connect again",
            document.map_or(1, |document| document.line_number(offset)),
            words::one_line(&cause)
        ),
    };
    if additions.has_another_server {
        plan.notes.push(format!(
            "`{name}` already has a server called `{SERVER}`, which was kept; to use icm-lsp's, delete that entry and connect again"
        ));
    }
    for (offset, new) in additions.insertions {
        match &document {
            Some(document) => plan.insert(document, offset, &new),
            None => plan.creates.push((path::join(workspace.root(), name), new)),
        }
    }
    Ok(())
}

/// Adds some lines after all of a text.
fn at_the_end(text: &str, lines: &str) -> (usize, String) {
    let gap = match text {
        "" => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    (text.len(), format!("{gap}{lines}"))
}
