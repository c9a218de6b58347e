//! Taking back the latest change, or finishing one that was cut off.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Host, Snapshot, Target};
use icm_core::edit::{Entries, Entry, Journal, Route, Side, Step, unified_diff};
use icm_core::error::{ErrorKind, Result};
use icm_core::{path, refuse, words};

#[derive(clap::Args, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Undo {
    /// A folder of the project
    #[arg(default_value = ".")]
    #[serde(rename = "uri")]
    pub path: Target,
    /// Refuse if the latest change has another title, so that a button on an old notice undoes no later change
    #[arg(skip)]
    pub title: Option<String>,
    /// Complete a change that was left half made, in place of undoing it
    #[arg(long, group = "instead")]
    pub finish: bool,
    /// Keep the latest change for good, so that the one before it is next to undo
    #[arg(long, group = "instead")]
    pub forget: bool,
}

/// An undo that has been checked, and not yet made.
pub struct PlannedUndo {
    /// The folder whose journal holds the change.
    pub project: PathBuf,
    pub entry: Entry,
    /// The writes to come, or `None` if the change is to be kept for good.
    pub route: Option<Route>,
    pub side: Side,
}

pub struct Undone {
    /// That of the change.
    pub title: String,
    /// The writes, or `None` if the change was kept for good.
    pub route: Option<Route>,
    pub notes: Vec<String>,
}

impl Snapshot {
    /// The journal of the project whose folder is `home`.
    pub fn entries<'a>(&'a self, home: &'a Path) -> Entries<'a> {
        Entries::of(self.disk(), home)
    }

    /// Without a repository, a project's folder depends on where a command was run, so several may have a journal.
    fn journal_home(&self, typed: &Path) -> Result<PathBuf> {
        // An editor may name a file that the change has moved away.
        let start = if self.open_folders.is_empty() {
            self.existing(typed)?
        } else {
            self.absolute(typed)
        };
        let mut folders = vec![start.clone()];
        if self.known_workspaces.is_some() || !self.index.listing(&start).is_repository() {
            folders.extend(self.roots(typed).unwrap_or_default());
        }
        let latest_around = |folders: &[PathBuf]| {
            let homes = folders
                .iter()
                .flat_map(|one| self.index.up_to_repository(one));
            let dated = homes.filter_map(|home| Some((self.entries(&home).latest_number()?, home)));
            dated.max().map(|(_, home)| home)
        };
        // In an editor, the file in front may be of another project than the latest change.
        let mut open = self.open_folders.clone();
        open.extend(self.known_workspaces.iter().flatten().cloned());
        match latest_around(&folders).or_else(|| latest_around(&open)) {
            Some(home) => Ok(home),
            None if start == self.folder => refuse!(NotFound, "there is no change to undo here"),
            None => refuse!(
                NotFound,
                "there is no change to undo in or around `{}`",
                self.show(&start)
            ),
        }
    }

    pub fn plan_undo(&self, undo: &Undo) -> Result<PlannedUndo> {
        let project = self.journal_home(&undo.path)?;
        let entry = self.entries(&project).latest()?;
        let latest = &entry.change.title;
        if undo.title.as_ref().is_some_and(|title| title != latest) {
            refuse!("a later change was made, \"{latest}\"; undo that one first");
        }
        let side = if undo.finish {
            Side::After
        } else {
            Side::Before
        };
        let route = (!undo.forget)
            .then(|| entry.route(self.disk(), side))
            .transpose();
        let route = route.map_err(|error| error.of_kind(ErrorKind::ChangedSince))?;
        Ok(PlannedUndo {
            project,
            entry,
            route,
            side,
        })
    }

    /// The titles of the changes that can be undone, the latest first.
    pub fn undoable(&self, typed: &Path) -> Result<Vec<String>> {
        let home = self.journal_home(typed)?;
        let entries = self.entries(&home);
        let title = |file: &PathBuf| match entries.read(file) {
            Ok(entry) if entry.is_interrupted() => format!("{} (half made)", entry.change.title),
            Ok(entry) => entry.change.title,
            Err(error) => error.message,
        };
        Ok(entries.files().iter().rev().map(title).collect())
    }

    /// Such a change explains findings that are better undone than fixed by hand.
    pub fn has_half_made_change(&self) -> bool {
        let homes = self.index.up_to_repository(&self.folder);
        homes
            .iter()
            .any(|home| self.entries(home).is_latest_interrupted())
    }
}

impl Host {
    /// Makes an undo. Its change is read again under the project's lock.
    pub fn undo(&self, planned: &PlannedUndo) -> Result<Undone> {
        let index = self.snapshot().index;
        let mut journal = Journal::lock(&index, &planned.project)?;
        let mut entry = journal.entries().latest()?;
        if entry.file != planned.entry.file {
            refuse!("another change was made or undone meanwhile, so nothing was done; try again");
        }
        let title = entry.change.title.clone();
        if planned.route.is_none() {
            journal.forget(&entry.file)?;
            return Ok(Undone {
                title,
                route: None,
                notes: Vec::new(),
            });
        }
        let mut notes = Vec::from_iter(
            entry
                .later_uses(&index)
                .filter(|_| planned.side == Side::Before),
        );
        let route = journal.go_to(&mut entry, planned.side)?;
        notes.extend(route.note_on_spared(&self.folder));
        Ok(Undone {
            title,
            route: Some(route),
            notes,
        })
    }
}

impl PlannedUndo {
    /// What it would write, as a list of files and then a diff.
    pub fn preview(&self, host: &Host) -> String {
        let Some(route) = &self.route else {
            return String::new();
        };
        let show = |file: &Path| path::relative(&host.folder, file);
        let mut text = describe(route, &host.folder);
        for step in &route.steps {
            if let Step::Rewrite { file, old, new, .. } = step {
                let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
                text += &unified_diff(Some((show(file), &old)), (show(&route.moved(file)), &new));
            }
        }
        text
    }
}

/// A line for each file that some writes touch.
pub fn describe(route: &Route, base: &Path) -> String {
    let show = |path: &Path| words::one_line(&path::relative(base, path));
    let mut text = String::new();
    for (from, to) in route.moves() {
        text += &format!("moved   {} -> {}\n", show(&from), show(&to));
    }
    for step in &route.steps {
        match step {
            Step::Rewrite { file, .. } => {
                text += &format!("edited  {}\n", show(&route.moved(file)))
            }
            Step::Create(..) | Step::Copy(_) => text += &format!("created {}\n", show(step.path())),
            Step::Delete(..) | Step::DeleteCopy(_) => {
                text += &format!("deleted {}\n", show(step.path()))
            }
            Step::Move(..) | Step::MakeFolder(_) | Step::RemoveFolder(_) => {}
        }
    }
    text
}
