//! `icm-lsp mv`.

use std::path::{Path, PathBuf};

use super::Outcome;
use super::locate::{Here, no_workspace};
use super::writing::{Planned, Writing, forcible};
use icm_core::error::Result;
use icm_core::workspace::{Workspace, search};
use icm_core::{edit, path, refuse};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, a folder, FILE#Section, or an output as its contract promises it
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
    arguments.writing.carry_out(|here| {
        let Err(missing) = here.existing(&arguments.old) else {
            return move_path(here, arguments);
        };
        let old = arguments.old.to_string_lossy();
        let mut sections = old
            .match_indices('#')
            .map(|(at, _)| (&old[..at], &old[at + 1..]));
        match sections
            .find_map(|(file, section)| Some((here.existing(file.as_ref()).ok()?, section)))
        {
            Some((file, section)) => move_section(here, &file, section, arguments),
            None => rename_output(here, arguments).unwrap_or(Err(missing)),
        }
    })
}

fn ends_in_slash(typed: &Path) -> bool {
    typed.to_string_lossy().ends_with(std::path::is_separator)
}

fn workspace_of(here: &Here, path: &Path, arguments: &Arguments) -> Result<Workspace> {
    let (folder, opened) = (path::parent(path), Some(&*here.folder));
    let workspace = Workspace::around(&here.index, folder, opened)
        .unwrap_or_else(|| Workspace::bare(&here.index, folder, opened));
    if workspace.sources().is_empty() && search(&here.index, &workspace.project).roots.is_empty() {
        return Err(no_workspace(&arguments.old));
    }
    here.accept(&workspace.config)?;
    Ok(workspace)
}

fn move_path(here: &Here, arguments: &Arguments) -> Result<Planned> {
    let (from, mut to) = (here.absolute(&arguments.old), here.absolute(&arguments.new));
    let is_into = if from.is_dir() {
        ends_in_slash(&arguments.new) && to.is_dir()
    } else {
        ends_in_slash(&arguments.new) || to.is_dir()
    };
    if is_into {
        to.push(path::name(&from));
    }
    let workspace = workspace_of(here, &from, arguments)?;
    Ok((
        forcible(arguments.force, |force| {
            edit::move_path(&workspace, &from, &to, force)
        })?,
        workspace.project,
    ))
}

fn move_section(here: &Here, file: &Path, name: &str, arguments: &Arguments) -> Result<Planned> {
    let workspace = workspace_of(here, file, arguments)?;
    let Some(source) = workspace
        .source(file)
        .filter(|_| path::is_markdown(path::name(file)))
    else {
        refuse!(
            "`{}` is not a markdown file that can be read, so it has no sections; move it whole",
            workspace.show(file)
        )
    };
    let heading = edit::find_section(&source, name)?;
    let mut to = here.absolute(&arguments.new);
    if ends_in_slash(&arguments.new) || to.is_dir() {
        to.push(path::name(&edit::place_for_section(
            &workspace, &source, heading,
        )));
    }
    Ok((
        edit::move_section(&workspace, &source, heading, &to)?,
        workspace.project,
    ))
}

/// `None` when no contract promises the old path.
fn rename_output(here: &Here, arguments: &Arguments) -> Option<Result<Planned>> {
    let (from, mut to) = (here.absolute(&arguments.old), here.absolute(&arguments.new));
    let workspace = workspace_of(
        here,
        from.ancestors().find(|path| path::parent(path).exists())?,
        arguments,
    )
    .ok()?;
    if ends_in_slash(&arguments.new) && !ends_in_slash(&arguments.old) || to.is_dir() {
        to.push(path::name(&from));
    }
    edit::is_promised(&workspace, &from).then(|| {
        Ok((
            edit::rename_output(&workspace, &from, &to)?,
            workspace.project.clone(),
        ))
    })
}
