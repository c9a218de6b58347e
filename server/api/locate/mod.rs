//! From what a person named to a workspace, a unit of work and a run.

mod stages;
mod units;
mod versions;
mod workspaces;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use icm_core::error::Result;
use icm_core::refuse;
use icm_core::workspace::{Stage, Unit, Workspace};

pub use units::Selection;
pub(crate) use workspaces::no_workspace;

/// A path, or the name or number of a stage or a room. With none, it is the folder that the person stands in.
#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq, Eq, derive_more::Deref)]
#[schemars(inline, description = "")]
#[deref(forward)]
pub struct Target(pub PathBuf);

impl Default for Target {
    fn default() -> Self {
        Self(".".into())
    }
}

impl From<std::ffi::OsString> for Target {
    fn from(typed: std::ffi::OsString) -> Self {
        Self(typed.into())
    }
}

/// A unit of work in its workspace. The settings are sound, and the workspace has the run, if one was named.
pub struct Located {
    pub workspace: Workspace,
    pub unit: Unit,
}

impl Located {
    pub(crate) fn stage(&self) -> Result<&Stage> {
        match &self.unit {
            Unit::Stage(stage) => Ok(stage),
            other => refuse!(
                NotFound,
                "`{}` is not a stage; choose a stage, or one of its outputs",
                other.name()
            ),
        }
    }
}
