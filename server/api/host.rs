//! Making a change: the one place where a plan reaches the disk.

use std::path::PathBuf;

use icm_core::edit::{Journal, Plan, Route, Transaction};
use icm_core::error::{Error, Result};
use icm_core::index::{Index, Overrides};
use icm_core::{path, refuse};

use crate::changes::Change;
use crate::snapshot::Snapshot;

/// Where a person works. It holds no text, so each of its snapshots reads the disk afresh.
#[derive(Clone)]
pub struct Host {
    pub folder: PathBuf,
    pub open_folders: Vec<PathBuf>,
    pub overrides: Overrides,
}

/// A change with its plan, not yet made.
pub struct Planned {
    pub change: Change,
    pub plan: Plan,
    /// The folder whose journal it goes into.
    pub project: PathBuf,
}

/// A change that was made.
pub struct Applied {
    pub plan: Plan,
    /// The writes, or `None` when nothing had to change.
    pub route: Option<Route>,
}

impl Host {
    pub fn in_current_folder() -> Result<Self> {
        let folder = std::env::current_dir().and_then(path::canonical);
        let folder = folder.map_err(|error| {
            Error::new(format!(
                "cannot read the current folder ({error}); change to one that exists"
            ))
        })?;
        Ok(Self {
            folder,
            open_folders: Vec::new(),
            overrides: Overrides::default(),
        })
    }

    /// The files as they are saved.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            folder: self.folder.clone(),
            open_folders: self.open_folders.clone(),
            known_workspaces: None,
            index: Index::new(self.overrides),
        }
    }

    /// Plans the change again under the project's lock, so that it cannot have seen half of another, and makes it.
    pub fn apply(&self, mut planned: Planned) -> Result<Applied> {
        // What it rests on may have been saved since, and left something to do.
        if planned.plan.is_empty() && planned.plan.rests_on.is_empty() {
            (planned.change).keep_versions(&self.snapshot(), &mut planned.plan)?;
            return Ok(Applied {
                plan: planned.plan,
                route: None,
            });
        }
        let snapshot = self.snapshot();
        planned.plan.check(&snapshot.index, &self.folder)?;
        let mut journal = Journal::lock(&snapshot.index, &planned.project)?;
        let mut plan = snapshot.plan(planned.change.clone())?.plan;
        if planned.change.is_at_a_position() && plan.title != planned.plan.title {
            refuse!("the file has changed meanwhile, so nothing was done; try again");
        }
        planned.change.keep_versions(&snapshot, &mut plan)?;
        let mut route = None;
        if !plan.is_empty() {
            route = Some(journal.make(&Transaction::of(&plan, &snapshot.index, &self.folder)?)?);
        }
        Ok(Applied { plan, route })
    }
}

impl Snapshot {
    pub fn host(&self) -> Host {
        Host {
            folder: self.folder.clone(),
            open_folders: self.open_folders.clone(),
            overrides: self.index.overrides(),
        }
    }

    /// Works out a change. It writes nothing.
    pub fn plan(&self, change: impl Into<Change>) -> Result<Planned> {
        let change = change.into();
        let (plan, project) = change.plan(self)?;
        plan.check_inside(&self.index, &project)?;
        Ok(Planned {
            change,
            plan,
            project,
        })
    }
}

impl Planned {
    /// The change as a diff, from the snapshot that planned it. It is refused wherever making it would be.
    pub fn preview(&self, snapshot: &Snapshot) -> Result<String> {
        self.plan.check(&snapshot.index, &snapshot.folder)?;
        // The disk cannot be asked about a text that only an editor has.
        if self
            .plan
            .touched()
            .all(|file| snapshot.index.buffer(file).is_none())
        {
            Transaction::of(&self.plan, &snapshot.index, &snapshot.folder)?;
        }
        Ok(self.plan.diff(&snapshot.folder))
    }
}
