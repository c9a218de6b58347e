//! Setting an agent up to use icm-lsp.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::InProject;
use crate::{Snapshot, Target};
use icm_core::edit::{self, Agent, Plugin};
use icm_core::error::{Error, Result};
use icm_core::refuse;
use icm_core::workspace::{Layout, Workspace};

#[derive(clap::Args, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Connection {
    /// The agent. Without one, it is each that the folder has a map or settings for
    #[arg(value_enum)]
    pub agent: Option<Agent>,
    /// The folder in which the agent is started
    #[arg(long = "in", default_value = ".", value_name = "FOLDER")]
    #[serde(rename = "uri")]
    pub path: Target,
}

/// The plugin's files are the program's to give, since only its package holds them.
#[derive(Clone)]
pub struct Connect(pub Connection, pub Plugin);

impl Connect {
    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let Self(Connection { agent, path: typed }, plugin) = self;
        let given = snapshot.existing(typed)?;
        // From inside a workspace, such as from a stage, the workspace's own folder is meant.
        let first = snapshot.workspaces(typed)?.swap_remove(0);
        let folder = std::cmp::min_by_key(&*given, first.root(), |one| one.as_os_str().len());
        let home = std::env::home_dir().and_then(|home| snapshot.disk().real(&home).ok());
        if home.as_deref() == Some(folder) {
            refuse!(
                "this is your home folder, whose settings apply to all your projects; connect from one project's folder instead"
            );
        }
        let program = std::env::current_exe().map_err(|error| {
            Error::new(format!(
                "cannot tell where icm-lsp is ({error}); start it again"
            ))
        })?;
        let project = snapshot.project_around([&folder.to_owned()]);
        let bare = Workspace::new(
            &snapshot.index,
            Arc::new(Layout::bare(folder)),
            Some(&project),
        );
        Ok((edit::connect(&bare, *agent, plugin, &program)?, project))
    }
}
