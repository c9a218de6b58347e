//! From what was typed to a stage, a room or a task.

use std::path::Path;

use super::locate::Here;
use icm_core::error::Result;
use icm_core::path::{self, Within};
use icm_core::workspace::{Task, Unit, Workspace};
use icm_core::{refuse, words};

impl Here {
    /// The stage or room that a path, a name or a number means. A stage comes before a room of its name.
    pub fn unit(&self, typed: &str) -> Result<(Workspace, Unit)> {
        if let Ok(path) = self.existing(typed.as_ref())
            && let Ok(all) = self.workspaces(typed.as_ref())
        {
            for workspace in all {
                if workspace.layout.owns(&path)
                    && let Some(unit) = workspace.unit_of(&path)
                {
                    return Ok((workspace, unit));
                }
            }
        }
        let no_stage = match self.stage(typed) {
            Ok((workspace, stage)) => return Ok((workspace, Unit::Stage(stage))),
            Err(error) => error,
        };
        let mut all = self.workspaces(".".as_ref())?;
        let mut rooms = Vec::new();
        for (at, workspace) in all.iter().enumerate() {
            rooms.extend(workspace.rooms().into_iter().map(|room| (at, room)));
        }
        let show = |(_, room): &(usize, icm_core::workspace::Room)| {
            path::relative(&self.folder, &room.folder)
        };
        let named: Vec<_> = rooms
            .iter()
            .filter(|(_, room)| {
                path::same_ignoring_case(room.name(), typed.trim_end_matches(path::SLASHES))
            })
            .collect();
        let has_stages = all.iter().any(|workspace| !workspace.stages().is_empty());
        match named[..] {
            [(at, room)] => Ok((all.swap_remove(*at), Unit::Room(room.clone()))),
            [] if rooms.is_empty() => Err(no_stage),
            [] if has_stages => {
                refuse!(
                    "{}. The rooms are {}",
                    no_stage.message.trim_end_matches('.'),
                    words::list(rooms.iter().map(show))
                )
            }
            [] => refuse!(
                "there is no room `{typed}`; the rooms are {}",
                words::list(rooms.iter().map(show))
            ),
            _ => refuse!(
                "`{typed}` could be {}; give the room's path",
                words::list(named.into_iter().map(show))
            ),
        }
    }

    /// The task whose first cell is or holds the typed words, in a room or in the workspaces at a path.
    pub fn task(&self, place: &Path, typed: &str) -> Result<(Workspace, Unit)> {
        let (mut all, folder) = match self.existing(place) {
            Ok(path) => (self.workspaces(place)?, path),
            Err(_) => {
                let (workspace, unit) = self.unit(&place.to_string_lossy())?;
                (vec![workspace], unit.folder().to_owned())
            }
        };
        let mut tasks: Vec<(usize, Task)> = Vec::new();
        for (at, workspace) in all.iter().enumerate() {
            tasks.extend(workspace.tasks().into_iter().map(|task| (at, task)));
        }
        tasks.retain(|(_, task)| task.file.is_within(&folder));
        let wanted = typed.trim().to_lowercase();
        let mut found: Vec<_> = tasks
            .iter()
            .filter(|(_, task)| task.name.to_lowercase().contains(&wanted))
            .collect();
        if found
            .iter()
            .any(|(_, task)| task.name.to_lowercase() == wanted)
        {
            found.retain(|(_, task)| task.name.to_lowercase() == wanted);
        }
        let choice = |(_, task): &(usize, Task)| {
            format!(
                "\n  {} ({}:{})",
                words::one_line(&task.name),
                path::relative(&self.folder, &task.file),
                task.line + 1
            )
        };
        match found[..] {
            [(at, task)] => Ok((all.swap_remove(*at), Unit::Task(task.clone()))),
            [] if tasks.is_empty() => refuse!(
                "there are no tasks in `{}`; a task is a row of a table that says where to go or what to load",
                place.display()
            ),
            [] => refuse!(
                "there is no task `{typed}`; the tasks are:{}",
                tasks.iter().map(choice).collect::<String>()
            ),
            _ => refuse!(
                "`{typed}` could be several tasks; give more of its words, or the room or file that holds it:{}",
                found.into_iter().map(choice).collect::<String>()
            ),
        }
    }
}
