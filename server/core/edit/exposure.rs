//! Saying when a move takes files out from under `.gitignore`, so that none is published unawares.

use std::path::{Path, PathBuf};

use super::Plan;
use crate::words;
use crate::workspace::Workspace;

pub(super) fn warn(workspace: &Workspace, plan: &mut Plan) {
    let mut exposed = Vec::new();
    for (from, _) in &plan.moves {
        let is_folder = workspace.files.is_folder(from) == Some(true);
        find(workspace, plan, from, (from, is_folder), &mut exposed);
        // The outputs of later runs count too, and git drops their folder while it is empty.
        let stage = workspace
            .stages()
            .iter()
            .find(|stage| stage.folder == *from);
        if let Some(output) = stage.map(|stage| workspace.outputs.output_folder(stage))
            && !exposed
                .iter()
                .any(|known: &PathBuf| known.starts_with(plan.moved(&output)))
        {
            find(
                workspace,
                plan,
                from,
                (&output.join("*.md"), false),
                &mut exposed,
            );
        }
    }
    if !exposed.is_empty() {
        let names = words::list(exposed.iter().map(|path| workspace.show(path)));
        plan.notes.insert(0, format!("git ignored {names} before the move, and does not now; change `.gitignore` before you commit"));
    }
}

/// Adds what is ignored at or under `path` now, and will not be, by its new name. `moved` is what moves.
fn find(
    workspace: &Workspace,
    plan: &Plan,
    moved: &Path,
    (path, is_folder): (&Path, bool),
    exposed: &mut Vec<PathBuf>,
) {
    let (index, project) = (&workspace.index, &workspace.project);
    let new = plan.moved(path);
    if index.is_git_ignored(project, &new, is_folder)
        || index.is_ignored_from_within(moved, path, is_folder)
    {
        return;
    }
    if index.is_git_ignored(project, path, is_folder) {
        exposed.push(new);
    } else if is_folder {
        let listing = index.listing(path);
        for entry in listing.entries.iter().filter(|_| !listing.is_repository()) {
            let is_folder = entry.is_folder && entry.link.is_none();
            find(
                workspace,
                plan,
                moved,
                (&path.join(&*entry.name), is_folder),
                exposed,
            );
        }
    }
}

/// The same for a section that leaves its file.
pub(super) fn warn_of_cut(workspace: &Workspace, from: &Path, to: &Path, plan: &mut Plan) {
    if workspace.is_git_ignored(from) && !workspace.is_git_ignored(to) {
        let (from, to) = (workspace.show(from), workspace.show(to));
        plan.notes.insert(
            0,
            format!("git ignores `{from}` and not `{to}`; change `.gitignore` before you commit"),
        );
    }
}
