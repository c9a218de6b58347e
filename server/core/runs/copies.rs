//! The copies of outputs as the agent left them, out of git's reach. Each is named by its hash, so it follows its
//! output's record through any move.

use std::path::PathBuf;

use super::hash::Hash;
use super::record::COPIES;
use crate::path;
use crate::workspace::Workspace;

/// Where new copies go. With nothing to mark a project, that is the workspace, whichever folder was opened.
pub fn folder(workspace: &Workspace) -> PathBuf {
    let project = workspace.index.project_above(workspace.root());
    path::join(project.as_deref().unwrap_or(workspace.root()), COPIES)
}

/// `None` in a clone, which has none. The project may have had another top when the copy was made.
pub fn text(workspace: &Workspace, hash: Hash) -> Option<String> {
    workspace.root().ancestors().find_map(|above| {
        let file = path::join(above, COPIES).join(hash.to_string());
        let copy = workspace.index.read_once(&file).ok()?;
        (Hash::of_text(&copy.text) == hash).then_some(copy.text)
    })
}
