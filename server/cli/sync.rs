//! `icm-lsp sync`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::locate::Here;
use super::output;
use super::writing::{Planned, Writing};
use crate::edit::{self, Plan};
use crate::error::Result;
use crate::index::Overrides;
use crate::model::adapter::SOURCE;
use crate::path;
use crate::workspace::{Layout, Workspace};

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

fn plan(here: &Here, arguments: &Arguments) -> Result<Planned> {
    let target = here.target(&arguments.path)?;
    let project = here.project_around(target.found.roots.iter().chain([&target.path]));
    let mut roots = target.found.roots;
    roots.insert(target.path.clone());
    roots.retain(|root| here.index.listing(root).has_file(SOURCE));
    roots.extend(roots.is_empty().then_some(target.path));
    let mut plan = Plan::default();
    for root in roots {
        let workspace = Workspace::new(&here.index, Arc::new(Layout::bare(&root)), None);
        here.accept(&workspace.config)?;
        plan.merge(edit::sync(&workspace, arguments.force || arguments.check)?);
    }
    Ok((
        plan.titled("Write the adapters from `IDENTITY.md`"),
        project,
    ))
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    if !arguments.check {
        return arguments.writing.carry_out(|here| plan(here, arguments));
    }
    let here = Here::new(Overrides::default())?;
    let (plan, _) = plan(&here, arguments)?;
    let differing = plan
        .edits
        .iter()
        .map(|edit| (&edit.document.path, "differs from IDENTITY.md"));
    let drift = differing.chain(plan.creates.iter().map(|(file, _)| (file, "is missing")));
    let lines: String = drift
        .map(|(file, how)| format!("{} {how}\n", path::relative(&here.folder, file)))
        .collect();
    output::data(&if plan.is_empty() {
        "Every adapter matches IDENTITY.md.\n".to_owned()
    } else {
        lines + "Run `icm-lsp sync`.\n"
    })?;
    Ok(Outcome::problem_if(!plan.is_empty()))
}
