//! `icm-lsp sync`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Outcome;
use super::locate::Here;
use super::output;
use super::writing::{Planned, Writing};
use icm_core::edit::{self, Plan};
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::model::adapter::{SOURCE, State};
use icm_core::path;
use icm_core::workspace::{Layout, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// A workspace, or a folder of workspaces
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Write nothing, and exit 1 if an adapter is missing or differs
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Replace adapters that were written or edited by hand
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    writing: Writing,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.check {
        check(arguments)
    } else {
        arguments.writing.carry_out(|here| plan(here, arguments))
    }
}

/// The folders with a source, or else the one that was named, and the project around them.
fn workspaces(here: &Here, typed: &Path) -> Result<(Vec<Workspace>, PathBuf)> {
    let target = here.target(typed)?;
    let project = here.project_around(target.found.roots.iter().chain([&target.path]));
    let mut roots = target.found.roots;
    roots.insert(target.path.clone());
    roots.retain(|root| here.index.listing(root).has_file(SOURCE));
    roots.extend(roots.is_empty().then_some(target.path));
    let mut workspaces = Vec::new();
    for root in roots {
        let workspace = Workspace::new(&here.index, Arc::new(Layout::bare(&root)), None);
        here.accept(&workspace.config)?;
        workspaces.push(workspace);
    }
    Ok((workspaces, project))
}

fn plan(here: &Here, arguments: &Arguments) -> Result<Planned> {
    let (workspaces, project) = workspaces(here, &arguments.path)?;
    let mut plan = Plan::default();
    for workspace in &workspaces {
        plan.merge(edit::sync(workspace, arguments.force)?);
    }
    Ok((
        plan.titled("Write the adapters from `IDENTITY.md`"),
        project,
    ))
}

fn check(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides::default())?;
    let mut drift = String::new();
    for workspace in &workspaces(&here, &arguments.path)?.0 {
        // What would stop even a forced `sync` is an error here too.
        edit::sync(workspace, true)?;
        drift += &drift_in(workspace, &here.folder);
    }
    if drift.is_empty() {
        output::data("Every adapter matches IDENTITY.md.\n")?;
        return Ok(Outcome::Fine);
    }
    output::data(&(drift + "Run `icm-lsp sync`.\n"))?;
    Ok(Outcome::Problem)
}

/// A line for each adapter that is missing or differs.
fn drift_in(workspace: &Workspace, base: &Path) -> String {
    let mut lines = String::new();
    for adapter in edit::adapters(workspace) {
        let how = match adapter.state() {
            _ if !adapter.is_wanted => continue,
            Some(State::Fresh | State::Verbatim) => continue,
            Some(_) => "differs from IDENTITY.md",
            None => "is missing",
        };
        lines += &format!("{} {how}\n", path::relative(base, &adapter.file));
    }
    lines
}
