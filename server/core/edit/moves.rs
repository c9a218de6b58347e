//! Moving a file or folder: as part of the workspace's structure, or as one run's material, which contracts do not follow.

use std::path::{Path, PathBuf};

use super::relocate::{add_consequences, finish, fix_paths, refuse_backward_references};
use super::respell::Respelling;
use super::{Plan, carry};
use crate::error::Result;
use crate::path::{self, Within};
use crate::refuse;
use crate::workspace::{FileKind, Layer, Link, Workspace, Zone};

/// Moves one file or folder.
pub fn move_path(workspace: &Workspace, from: &Path, to: &Path, force: bool) -> Result<Plan> {
    let (old, new) = (workspace.show(from), workspace.show(to));
    if !workspace.files.exists(from) {
        refuse!("there is no `{old}`; check its spelling and letter case");
    }
    check_destination(workspace, from, to)?;
    let plan = plan_moves(workspace, vec![(from.to_owned(), to.to_owned())]);
    if !force {
        refuse_backward_references(workspace, &plan)?;
    }
    finish(workspace, plan.titled(format!("Move `{old}` to `{new}`")))
}

pub(super) fn check_destination(workspace: &Workspace, from: &Path, to: &Path) -> Result<()> {
    let (old, new) = (workspace.show(from), workspace.show(to));
    let project = &workspace.project;
    if from == to {
        refuse!("`{old}` has that name already; give another");
    }
    if to.is_within(from) {
        refuse!("`{old}` cannot be moved into itself; choose another folder");
    }
    for path in [from, to] {
        let Ok(inside) = path.strip_prefix(project) else {
            refuse!(
                "`{}` is not inside the project; keep both paths within `{}`",
                workspace.show(path),
                project.display()
            );
        };
        if let Some(tools) = inside
            .iter()
            .find(|name| name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case(".icm"))
        {
            refuse!(
                "`{}` is a tool's own folder; choose another path",
                tools.display()
            );
        }
    }
    if new.contains(['`', '|', '\n', '\\']) {
        refuse!("`{new}` would not work as a path in a contract; choose a plainer name");
    }
    Ok(())
}

/// The change that goes with moves which an editor is about to make itself.
pub fn follow_moves(workspace: &Workspace, moves: Vec<(PathBuf, PathBuf)>) -> Plan {
    let show = |path| workspace.show(path);
    let title = match &moves[..] {
        [(from, to)] => format!("Move `{}` to `{}`", show(from), show(to)),
        _ => format!("Move {} files or folders", moves.len()),
    };
    let mut plan = plan_moves(workspace, moves).titled(title);
    add_consequences(workspace, &mut plan);
    plan
}

fn plan_moves(workspace: &Workspace, moves: Vec<(PathBuf, PathBuf)>) -> Plan {
    let put_away = moves
        .iter()
        .filter(|(from, to)| puts_a_run_away(workspace, from, to));
    let put_away: Vec<PathBuf> = put_away.map(|(from, _)| from.clone()).collect();
    let stays = |Link { source, to, .. }: Link| {
        let leads_there = put_away
            .iter()
            .any(|from| to.path.is_within(from) || to.covers(from));
        // A note that links to this very file still means it, wherever it goes.
        let means_this_run = source.kind == FileKind::Other
            && to.exists()
            && workspace
                .outputs
                .promise_for(&to.path)
                .is_none_or(|promise| promise.place() != to.path);
        (leads_there && !means_this_run).then_some(Respelling::Same)
    };
    let mut plan = fix_paths(workspace, moves, &stays);
    if let Some(first) = put_away.first() {
        plan.notes.push(format!(
            "`{}` belongs to one run, so the contracts were not changed; the next run will use the old name",
            workspace.show(first)
        ));
    }
    carry::move_records(workspace, &mut plan);
    plan
}

/// Whether a move takes one run's input or output away, rather than give the place for every run's a new name.
fn puts_a_run_away(workspace: &Workspace, from: &Path, to: &Path) -> bool {
    let folders = &workspace.folders;
    if folders.zone(&to.join("_")) == Zone::Archive
        && folders.zone(&from.join("_")) != Zone::Archive
    {
        return folders.is_product(from) || workspace.layer(from) == Layer::Working;
    }
    if folders.is_in_input_folder(from) {
        return from.parent() != to.parent()
            && !folders.is_in_input_folder(to)
            && !folders.is_reference(to);
    }
    let is_promised_by_name = workspace
        .outputs
        .promise_for(from)
        .is_some_and(|promise| promise.name() == path::name(from));
    let is_a_standing_name = is_promised_by_name
        || workspace.files.is_folder(from) == Some(true) && !folders.is_product(path::parent(from));
    folders.is_product(from) && !(is_a_standing_name && from.parent() == to.parent())
}
