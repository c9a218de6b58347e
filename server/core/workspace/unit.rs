//! The units of work: what an agent is set to, and so what has a cost and a context.

use std::path::{Path, PathBuf};

use super::Workspace;
use super::source::{FileKind, Link, Source};
use super::stage::Stage;
use super::verdict::{Silence, Verdict};
use crate::model::section;
use crate::path::{self, Within};
use crate::reading::Place;
use crate::syntax::Row;
use crate::text::Span;

/// A folder whose `CONTEXT.md` is no contract.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Room {
    pub folder: PathBuf,
    pub file: PathBuf,
}

/// One row of a table that says where to go or what to load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// The words of its first cell.
    pub name: String,
    /// The map, router or room that holds the row.
    pub file: PathBuf,
    pub row: Span,
    /// Counted from 0.
    pub line: usize,
}

/// Whatever an agent can be set to, so that `cost` and `context` treat all three alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unit {
    Stage(Stage),
    Room(Room),
    Task(Task),
}

impl Room {
    fn of(file: &Path) -> Self {
        Self {
            folder: path::parent(file).to_owned(),
            file: file.to_owned(),
        }
    }

    pub fn name(&self) -> &str {
        path::name(&self.folder)
    }
}

impl Unit {
    pub fn name(&self) -> &str {
        match self {
            Self::Stage(stage) => stage.name(),
            Self::Room(room) => room.name(),
            Self::Task(task) => &task.name,
        }
    }

    /// The folder that the agent starts its work in.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Stage(stage) => &stage.folder,
            Self::Room(room) => &room.folder,
            Self::Task(task) => path::parent(&task.file),
        }
    }
}

impl Source {
    /// The paths of one row that the agent follows when the row is its task.
    pub fn links_of_task(&self, row: Span) -> impl Iterator<Item = Link<'_>> {
        self.links_in(row).filter(|link| {
            matches!(link.reading.place, Place::Routes | Place::Loads)
                && link.reading.is_followed()
                && link.verdict != Verdict::Silent(Silence::NotAPath)
        })
    }

    /// The tasks of a map, a router or a room.
    pub fn tasks(&self) -> Vec<Task> {
        let mut tasks = Vec::new();
        if !self.kind.routes() {
            return tasks;
        }
        for row in self.outline().rows() {
            if self.links_of_task(row.span).next().is_some() {
                tasks.push(Task {
                    name: self.name_of(row),
                    file: self.path.clone(),
                    row: row.span,
                    line: self.lines().number_at(row.span.start),
                });
            }
        }
        tasks
    }

    /// The first cell that holds more than a number.
    fn name_of(&self, row: &Row) -> String {
        let mut cells = row
            .cells
            .iter()
            .map(|&cell| section::plain(self.text[cell].trim()));
        cells
            .find(|words| words.contains(char::is_alphabetic))
            .unwrap_or_default()
    }
}

impl Workspace {
    /// A workspace inside another, with a `CONTEXT.md` and no stages, is itself a room of that one.
    pub fn rooms(&self) -> Vec<Room> {
        let is_a_room = self.stages().is_empty() && self.root() != self.project;
        let mut rooms = Vec::new();
        if is_a_room && let Some(router) = &self.layout.router {
            rooms.push(Room::of(router));
        }
        rooms.extend(self.layout.rooms.iter().map(|file| Room::of(file)));
        rooms
    }

    /// Every task. One that two maps of a folder both have is here once.
    pub fn tasks(&self) -> Vec<Task> {
        let mut all: Vec<Task> = Vec::new();
        let mut in_maps = rustc_hash::FxHashSet::default();
        for source in self.routers() {
            let mut tasks = source.tasks();
            if source.kind == FileKind::Map {
                tasks.retain(|task| !in_maps.contains(&task.name));
                in_maps.extend(tasks.iter().map(|task| task.name.clone()));
            }
            all.extend(tasks);
        }
        all
    }

    /// The stages, each room with its tasks, then the tasks of the map and the router.
    pub fn units(&self) -> Vec<Unit> {
        let mut units: Vec<Unit> = self.stages().iter().cloned().map(Unit::Stage).collect();
        let mut tasks = self.tasks();
        for room in self.rooms() {
            let own = tasks.extract_if(.., |task| task.file == room.file);
            units.push(Unit::Room(room.clone()));
            units.extend(own.map(Unit::Task));
        }
        units.extend(tasks.into_iter().map(Unit::Task));
        units
    }

    /// The stage or room whose folder or `CONTEXT.md` a path is.
    pub fn unit_at(&self, path: &Path) -> Option<Unit> {
        let is_its = |folder: &Path, file: &Path| folder == path || file == path;
        let mut stages = self.stages().iter();
        if let Some(stage) = stages.find(|stage| is_its(&stage.folder, &stage.contract)) {
            return Some(Unit::Stage(stage.clone()));
        }
        let mut rooms = self.rooms().into_iter();
        rooms
            .find(|room| is_its(&room.folder, &room.file))
            .map(Unit::Room)
    }

    /// The stage or room that is or holds a path.
    pub fn unit_of(&self, path: &Path) -> Option<Unit> {
        let in_stage = || self.layout.stage_of(path).cloned().map(Unit::Stage);
        let in_room = || {
            let around = self
                .rooms()
                .into_iter()
                .filter(|room| path.is_within(&room.folder));
            around
                .max_by_key(|room| room.folder.as_os_str().len())
                .map(Unit::Room)
        };
        self.unit_at(path).or_else(in_stage).or_else(in_room)
    }
}
