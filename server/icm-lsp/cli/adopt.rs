//! `icm-lsp adopt`.

use std::path::PathBuf;
use std::rc::Rc;

use super::locate::Here;
use super::writing::Writing;
use super::{Outcome, output};
use icm_core::edit;
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::workspace::{Source, Workspace};
use icm_core::{context, path, words};

#[derive(clap::Args)]
pub struct Arguments {
    /// The map, or its folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// A section that stays in the map, however long. May be repeated
    #[arg(long, value_name = "TITLE")]
    keep: Vec<String>,
    #[command(flatten)]
    writing: Writing,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (workspace, map) = open(&Here::new(Overrides::default())?, arguments)?;
    let costs = costs(&workspace, &map, &arguments.keep)?;
    // A dry run keeps stdout for its diff.
    if arguments.writing.dry_run {
        output::note(&costs);
    } else {
        output::data(&format!("{costs}\n"))?;
    }
    arguments.writing.carry_out(|here| {
        let (workspace, map) = open(here, arguments)?;
        Ok((
            edit::adopt(&workspace, &map, &arguments.keep)?,
            workspace.project,
        ))
    })
}

fn open(here: &Here, arguments: &Arguments) -> Result<(Workspace, Rc<Source>)> {
    let given = here.existing(&arguments.path)?;
    let (folder, named) = if given.is_dir() {
        (&*given, None)
    } else {
        (path::parent(&given), Some(&*given))
    };
    let workspace = edit::workspace_to_adopt(&here.index, folder, Some(&here.folder));
    here.accept(&workspace.config)?;
    let map = edit::map_to_adopt(&workspace, named)?;
    Ok((workspace, map))
}

fn costs(workspace: &Workspace, map: &Source, keep: &[String]) -> Result<String> {
    let whole = workspace.tokens(&map.text).unwrap_or(0);
    let mut text = format!(
        "Every task loads {} of {}. {}\n\n",
        words::count(whole, "token"),
        path::name(&map.path),
        context::disclaimer(workspace)
    );
    for proposal in edit::propose(workspace, map, keep)? {
        let fate = match &proposal.fate {
            Ok(file) => format!("moves to {}", workspace.show(file)),
            Err(why) => format!("stays: {why}"),
        };
        text += &format!(
            "{:>8}  {} ({fate})\n",
            words::thousands(proposal.tokens),
            words::excerpt(&proposal.title)
        );
    }
    Ok(text)
}
