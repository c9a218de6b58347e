//! The stage, room or task that a person means, and its run.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use icm_core::error::{ErrorKind, Result};
use icm_core::path::{self, Within};
use icm_core::runs::writer_of;
use icm_core::workspace::{Task, Unit, Workspace};
use icm_core::{refuse, words};

use super::{Located, Target};
use crate::snapshot::Snapshot;

/// Names a stage, a room or a task, and perhaps a run.
#[derive(clap::Args, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// A stage or a room (its path, name or number), or an output, which also names its run. For a cost, also a workspace
    #[arg(default_value = ".", value_name = "PLACE")]
    #[serde(rename = "uri")]
    pub target: Target,
    /// A task in a table of what to load: some words of its first cell
    #[arg(long, value_name = "NAME")]
    pub task: Option<String>,
    /// The line of a task's row in the file, counted from 0
    #[arg(skip)]
    pub line: Option<usize>,
    /// Which client or topic: the name that fills a blank such as [client]
    #[arg(long, value_name = "NAME")]
    pub run: Option<String>,
}

impl Snapshot {
    /// The unit that was meant, in the run that was named or that the path is of.
    pub fn locate(&self, selection: &Selection) -> Result<Located> {
        let (workspace, unit) = match &selection.task {
            Some(task) => self.task(&selection.target, task)?,
            None => self.unit(&selection.target, selection.line)?,
        };
        let path = self.existing(&selection.target).ok();
        let of_path = path.as_ref().and_then(|path| workspace.run_of(path));
        let doubt = path.as_ref().and_then(|path| workspace.runs().doubt(path));
        if let Some(reason) = doubt.filter(|_| selection.run.is_none()) {
            refuse!(Ambiguous, "that file belongs to no run: {reason}");
        }
        let workspace = workspace.in_run(selection.run.as_deref().or(of_path))?;
        if let Some((own, named)) = of_path.zip(workspace.run.as_deref())
            && own != named
        {
            refuse!(
                "that file belongs to the run `{own}`, not `{named}`; give either the file or the run"
            );
        }
        Ok(Located { workspace, unit })
    }

    /// The same, where no task can be meant.
    pub(crate) fn locate_in_run(&self, target: &Target, run: Option<&String>) -> Result<Located> {
        self.locate(&Selection {
            target: target.clone(),
            run: run.cloned(),
            ..Selection::default()
        })
    }

    /// The workspaces that were meant, and the one unit if no more than that was.
    pub(crate) fn locate_or_all(
        &self,
        selection: &Selection,
    ) -> Result<(Vec<Workspace>, Option<Unit>)> {
        if selection.task.is_none()
            && let Ok(path) = self.existing(&selection.target)
        {
            let all = self.workspaces_in_run(&selection.target, selection.run.as_deref())?;
            let is_whole = path == all[0].root() && (all.len() > 1 || all[0].rooms().len() > 1);
            let is_above = !path.starts_with(all[0].root());
            if is_whole || is_above || self.unit_at(&path, selection.line)?.is_none() {
                return Ok((all, None));
            }
        }
        let Located { workspace, unit } = self.locate(selection)?;
        Ok((vec![workspace], Some(unit)))
    }

    /// The task on a line, the stage that wrote a file, or the stage or room that holds a path.
    pub(crate) fn unit_at(
        &self,
        path: &Path,
        line: Option<usize>,
    ) -> Result<Option<(Workspace, Unit)>> {
        let Some(workspace) = self.around(path)? else {
            return Ok(None);
        };
        let tasks = line
            .and_then(|_| workspace.source(path))
            .map(|source| source.tasks());
        let task = tasks
            .into_iter()
            .flatten()
            .find(|task| Some(task.line) == line);
        let writer = || {
            writer_of(&workspace, path)
                .filter(|_| !self.disk().is_folder(path))
                .map(Unit::Stage)
        };
        let unit = task
            .map(Unit::Task)
            .or_else(writer)
            .or_else(|| workspace.unit_of(path));
        Ok(unit.map(|unit| (workspace, unit)))
    }

    /// A stage comes before a room of its name.
    fn unit(&self, typed: &Path, line: Option<usize>) -> Result<(Workspace, Unit)> {
        if let Ok(path) = self.existing(typed)
            && let Some(found) = self.unit_at(&path, line)?
        {
            return Ok(found);
        }
        let no_stage = match self.stage(typed) {
            Ok((workspace, stage)) => return Ok((workspace, Unit::Stage(stage))),
            Err(error) if error.kind == ErrorKind::NotFound && typed.is_relative() => error,
            Err(error) => return Err(error),
        };
        let all = self.workspaces(".".as_ref())?;
        let rooms = all
            .iter()
            .flat_map(|one| one.rooms().into_iter().map(move |room| (one, room)));
        let typed = typed.to_string_lossy();
        let (mut named, others): (Vec<_>, Vec<_>) = rooms.partition(|(_, room)| {
            path::same_ignoring_case(room.name(), typed.trim_end_matches(path::SLASHES))
        });
        if named.len() == 1 {
            let (workspace, room) = named.remove(0);
            return Ok((workspace.clone(), Unit::Room(room)));
        }
        if !named.is_empty() {
            let choices = words::list(named.iter().map(|(_, room)| self.show(&room.folder)));
            refuse!(
                Ambiguous,
                "`{typed}` could be {choices}; give the room's path"
            );
        }
        if others.is_empty() {
            return Err(no_stage);
        }
        let rooms = words::list(others.iter().map(|(_, room)| self.show(&room.folder)));
        if all.iter().all(|workspace| workspace.stages().is_empty()) {
            refuse!(
                NotFound,
                "there is no room `{typed}`; the rooms are {rooms}"
            );
        }
        refuse!(NotFound, "{no_stage}\nThe rooms are {rooms}")
    }

    /// The task whose first cell is or holds the typed words, in a room or in the workspaces at a path.
    fn task(&self, place: &Path, typed: &str) -> Result<(Workspace, Unit)> {
        let (all, folder) = match self.existing(place) {
            Ok(path) => (self.workspaces(place)?, path),
            Err(_) => {
                let (workspace, unit) = self.unit(place, None)?;
                (vec![workspace], unit.folder().to_owned())
            }
        };
        let mut tasks: Vec<(&Workspace, Task)> = Vec::new();
        for workspace in &all {
            tasks.extend(workspace.tasks().into_iter().map(|task| (workspace, task)));
        }
        tasks.retain(|(_, task)| task.file.is_within(&folder));
        let wanted = typed.trim().to_lowercase();
        let mut found = tasks.clone();
        found.retain(|(_, task)| task.name.to_lowercase().contains(&wanted));
        let is_exact = |(_, task): &(&Workspace, Task)| task.name.to_lowercase() == wanted;
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        let choice = |(_, task): &(&Workspace, Task)| {
            let (name, file) = (words::one_line(&task.name), self.show(&task.file));
            format!("\n  {name} ({file}:{})", task.line + 1)
        };
        match &found[..] {
            [(workspace, task)] => Ok(((*workspace).clone(), Unit::Task(task.clone()))),
            [] if tasks.is_empty() => refuse!(
                NotFound,
                "there are no tasks in `{}`; a task is a row of a table that says where to go or what to load",
                place.display()
            ),
            [] => refuse!(
                NotFound,
                "there is no task `{typed}`; the tasks are:{}",
                tasks.iter().map(choice).collect::<String>()
            ),
            _ => refuse!(
                Ambiguous,
                "`{typed}` could be several tasks; give more of its words, or the room or file that holds it:{}",
                found.iter().map(choice).collect::<String>()
            ),
        }
    }
}
