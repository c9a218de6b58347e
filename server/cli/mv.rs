//! `icm-lsp mv`.

use std::path::PathBuf;

use super::Outcome;
use super::locate::{Here, no_workspace};
use super::writing::{Planned, Writing, forcible};
use crate::error::Result;

use crate::workspace::{Workspace, search};
use crate::{edit, path};

#[derive(clap::Args)]
pub struct Arguments {
    old: PathBuf,
    /// The new path, or a folder to move a file into. Missing folders are made
    new: PathBuf,
    /// Move it even if a reference would then point backward
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    writing: Writing,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    arguments.writing.carry_out(|here| plan(here, arguments))
}

fn plan(here: &Here, arguments: &Arguments) -> Result<Planned> {
    here.existing(&arguments.old)?;
    let (from, mut to) = (here.absolute(&arguments.old), here.absolute(&arguments.new));
    let ends_in_slash = arguments
        .new
        .to_string_lossy()
        .ends_with(std::path::is_separator);
    if if from.is_dir() {
        ends_in_slash && to.is_dir()
    } else {
        ends_in_slash || to.is_dir()
    } {
        to.push(path::name(&from));
    }
    let folder = path::parent(&from);
    let workspace = Workspace::around(&here.index, folder, Some(&here.folder))
        .unwrap_or_else(|| Workspace::bare(&here.index, folder, Some(&here.folder)));
    if workspace.sources().is_empty() && search(&here.index, &workspace.project).roots.is_empty() {
        return Err(no_workspace(&arguments.old));
    }
    here.accept(&workspace.config)?;
    Ok((
        forcible(arguments.force, |force| {
            edit::move_path(&workspace, &from, &to, force)
        })?,
        workspace.project,
    ))
}
