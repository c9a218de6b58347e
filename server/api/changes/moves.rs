//! Moving a file, a folder, a section or a promised output.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{InProject, forcible};
use crate::locate::no_workspace;
use crate::{Snapshot, Target};
use icm_core::error::Result;
use icm_core::workspace::{Source, Workspace};
use icm_core::{edit, path, refuse};

/// The workspace around a path's folder. A path that workspaces only read from outside gets a bare one.
pub(super) fn workspace_of(snapshot: &Snapshot, path: &Path) -> Result<Workspace> {
    let folder = path::parent(path);
    let opened = Some(snapshot.opened(folder, path));
    let workspace = match snapshot.home(folder) {
        Some(root) => Workspace::at(&snapshot.index, &root, Some(snapshot.opened(&root, path))),
        None => None,
    };
    let workspace = workspace.unwrap_or_else(|| Workspace::bare(&snapshot.index, folder, opened));
    if workspace.sources().is_empty() && snapshot.search(&workspace.project).roots.is_empty() {
        return Err(no_workspace(snapshot.show(path).as_ref()));
    }
    snapshot.accept(workspace)
}

/// A markdown file as it reads now, with its workspace.
pub(super) fn markdown_file(snapshot: &Snapshot, typed: &Path) -> Result<(Workspace, Rc<Source>)> {
    let file = snapshot.existing(typed)?;
    let workspace = workspace_of(snapshot, &file)?;
    match workspace
        .source(&file)
        .filter(|_| path::is_markdown(path::name(&file)))
    {
        Some(source) => Ok((workspace, source)),
        None => refuse!(
            "`{}` is not a readable markdown file; choose a `.md` file",
            workspace.show(&file)
        ),
    }
}

fn ends_in_slash(typed: &Path) -> bool {
    typed.to_string_lossy().ends_with(std::path::is_separator)
}

#[derive(clap::Args, Clone)]
pub struct Move {
    /// A file, a folder, FILE#Section, or an output as its contract promises it
    pub old: PathBuf,
    /// The new path, or a folder to move a file into. Missing folders are made
    pub new: PathBuf,
    /// Move it even if a stage would then read from a later one
    #[arg(long)]
    pub force: bool,
}

impl Move {
    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let Err(missing) = snapshot.existing(&self.old) else {
            return self.move_path(snapshot);
        };
        let old = self.old.to_string_lossy();
        for (at, _) in old.match_indices('#') {
            if let Ok(file) = snapshot.existing(old[..at].as_ref()) {
                return self.move_section(snapshot, &file, &old[at + 1..]);
            }
        }
        let (from, mut to) = (snapshot.absolute(&self.old), snapshot.absolute(&self.new));
        let disk = snapshot.disk();
        let nearest = from
            .ancestors()
            .find(|path| disk.exists(path::parent(path)));
        let workspace = workspace_of(snapshot, nearest.unwrap_or(&from)).ok();
        let Some(workspace) = workspace.filter(|one| edit::is_promised(one, &from)) else {
            return Err(missing);
        };
        if ends_in_slash(&self.new) && !ends_in_slash(&self.old) || disk.is_folder(&to) {
            to.push(path::name(&from));
        }
        let plan = edit::rename_output(&workspace, &from, &to)?;
        Ok((plan, workspace.project))
    }

    fn move_path(&self, snapshot: &Snapshot) -> Result<InProject> {
        let (from, mut to) = (snapshot.absolute(&self.old), snapshot.absolute(&self.new));
        let disk = snapshot.disk();
        let is_into = if disk.is_folder(&from) {
            ends_in_slash(&self.new) && disk.is_folder(&to)
        } else {
            ends_in_slash(&self.new) || disk.is_folder(&to)
        };
        if is_into {
            to.push(path::name(&from));
        }
        let workspace = workspace_of(snapshot, &from)?;
        let plan = forcible(self.force, |force| {
            edit::move_path(&workspace, &from, &to, force)
        })?;
        Ok((plan, workspace.project))
    }

    fn move_section(&self, snapshot: &Snapshot, file: &Path, title: &str) -> Result<InProject> {
        let (workspace, source) = markdown_file(snapshot, file)?;
        let heading = edit::find_section(&source, title)?;
        let mut to = snapshot.absolute(&self.new);
        if ends_in_slash(&self.new) || snapshot.disk().is_folder(&to) {
            let usual = edit::place_for_section(&workspace, &source, heading);
            to.push(path::name(&usual));
        }
        let plan = edit::move_section(&workspace, &source, heading, &to)?;
        Ok((plan, workspace.project))
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct MoveSection {
    #[serde(rename = "uri")]
    pub file: Target,
    /// A line of the section, counted from 0
    pub line: usize,
    /// The new file, from the workspace's folder. With none, it is named after the heading
    pub name: Option<String>,
    /// What a code action proposes for `name`. It is for a prompt, and changes nothing
    pub suggested_name: Option<String>,
}

impl MoveSection {
    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let (workspace, source) = markdown_file(snapshot, &self.file)?;
        let line = source.lines().get(self.line);
        let mut upwards = source.headings().iter().rev();
        let Some(&heading) =
            upwards.find(|heading| line.is_some_and(|line| heading.span.start <= line.end))
        else {
            refuse!("there is no section here; put the cursor on a heading")
        };
        let to = match self
            .name
            .as_ref()
            .map(|name| name.trim().replace('\\', "/"))
        {
            Some(name) if path::extension(&name).is_none() => {
                path::join(workspace.root(), &format!("{name}.md"))
            }
            Some(name) => path::join(workspace.root(), &name),
            None => edit::place_for_section(&workspace, &source, heading),
        };
        let plan = edit::move_section(&workspace, &source, heading, &to)?;
        Ok((plan, workspace.project))
    }
}
