//! How to plan one change: first on the text that the editor shows, and again once that is saved.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use icm_core::edit::Plan;
use icm_core::error::Result;
use icm_core::index::{Index, Overrides};
use icm_core::workspace::{Layout, Workspace};

type PlanFor = dyn Fn(&Workspace) -> Result<Plan> + Send + Sync;

/// Plans for the workspace as the editor shows it.
pub struct Planner {
    pub(super) workspace: Rc<Workspace>,
    pub(super) on_disk: DiskPlanner,
}

/// Plans for the workspace as it is saved.
pub(super) struct DiskPlanner {
    pub project: PathBuf,
    root: PathBuf,
    overrides: Overrides,
    plan_for: Box<PlanFor>,
}

impl Planner {
    pub fn new(
        workspace: Rc<Workspace>,
        plan_for: impl Fn(&Workspace) -> Result<Plan> + Send + Sync + 'static,
    ) -> Self {
        let on_disk = DiskPlanner {
            project: workspace.project.clone(),
            root: workspace.root().to_owned(),
            overrides: workspace.index.overrides(),
            plan_for: Box::new(plan_for),
        };
        Self { workspace, on_disk }
    }

    pub fn plan(&self) -> Result<Plan> {
        (self.on_disk.plan_for)(&self.workspace)
    }
}

impl DiskPlanner {
    /// Reads the workspace afresh, with `texts` in place of those files' own.
    pub fn workspace(&self, texts: &[(PathBuf, String)]) -> Workspace {
        let index = Index::new(self.overrides);
        for (file, text) in texts {
            index.open(file, text);
        }
        let layout = Layout::read(&index, &self.root).unwrap_or_else(|| Layout::bare(&self.root));
        Workspace::new(&index, Arc::new(layout), Some(&self.project))
    }

    /// An editor's text may differ from the file's in its line ends, or be out of date, so this reads none of it.
    pub fn plan(&self) -> Result<Plan> {
        self.plan_with(&[])
    }

    pub fn plan_with(&self, texts: &[(PathBuf, String)]) -> Result<Plan> {
        (self.plan_for)(&self.workspace(texts))
    }
}
