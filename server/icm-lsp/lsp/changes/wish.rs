//! A change that was asked for, and can be planned again once the editor has saved its files.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use icm_core::edit::Plan;
use icm_core::error::Result;
use icm_core::index::{Index, Overrides};
use icm_core::workspace::{Layout, Workspace};

type Planner = dyn Fn(&Workspace) -> Result<Plan> + Send + Sync;

/// The workspace as the editor shows it, and what to do to it.
pub struct Wish {
    pub(super) workspace: Rc<Workspace>,
    pub(super) on_disk: OnDisk,
}

/// The same wish, for the workspace as it is saved.
pub(super) struct OnDisk {
    pub project: PathBuf,
    root: PathBuf,
    overrides: Overrides,
    planner: Box<Planner>,
}

impl Wish {
    pub fn new(
        workspace: Rc<Workspace>,
        planner: impl Fn(&Workspace) -> Result<Plan> + Send + Sync + 'static,
    ) -> Self {
        let on_disk = OnDisk {
            project: workspace.project.clone(),
            root: workspace.root().to_owned(),
            overrides: workspace.index.overrides(),
            planner: Box::new(planner),
        };
        Self { workspace, on_disk }
    }

    pub fn plan(&self) -> Result<Plan> {
        (self.on_disk.planner)(&self.workspace)
    }
}

impl OnDisk {
    pub fn workspace(&self) -> Workspace {
        let index = Index::new(self.overrides);
        let layout = Layout::read(&index, &self.root).unwrap_or_else(|| Layout::bare(&self.root));
        Workspace::new(&index, Arc::new(layout), Some(&self.project))
    }

    /// An editor's text may differ from the file's in its line ends, or be out of date, so this reads none of it.
    pub fn plan(&self) -> Result<Plan> {
        (self.planner)(&self.workspace())
    }
}
