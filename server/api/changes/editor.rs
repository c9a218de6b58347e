//! The changes that only an editor asks for: at a cursor, or after a drag in its file tree.

use std::path::PathBuf;

use super::InProject;
use super::moves::{markdown_file, workspace_of};
use crate::Snapshot;
use icm_core::disk::BeforeMoves;
use icm_core::error::Result;
use icm_core::ide::{self, Cursor, Effect};
use icm_core::text::{Position, Span, Unit};
use icm_core::workspace::Workspace;
use icm_core::{edit, refuse};

/// Renames what is at a position: a stage, a path's target, a heading or a placeholder.
#[derive(Clone)]
pub struct Rename {
    pub file: PathBuf,
    pub position: Position,
    /// What the position's column counts.
    pub unit: Unit,
    pub name: String,
}

impl Rename {
    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let (workspace, source) = markdown_file(snapshot, &self.file)?;
        let offset = source.offset(self.position, self.unit);
        let plan = ide::rename(
            Cursor {
                workspace: &workspace,
                source: &source,
                offset,
            },
            &self.name,
        )?;
        Ok((plan.resting_on(&self.file), workspace.project))
    }
}

/// A code action. It is found again by its title, since saving may have changed its file.
#[derive(Clone)]
pub struct Action {
    pub file: PathBuf,
    pub range: [Position; 2],
    /// What the positions' columns count.
    pub unit: Unit,
    pub title: String,
}

impl Action {
    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let (workspace, source) = markdown_file(snapshot, &self.file)?;
        let [from, to] = self
            .range
            .map(|position| source.offset(position, self.unit));
        let (actions, _) = ide::actions(
            &workspace,
            &source,
            Span::new(from.min(to), from.max(to)),
            false,
        );
        let action = actions.into_iter().find(|action| {
            icm_core::words::plain(&action.title) == icm_core::words::plain(&self.title)
        });
        match action.map(|action| action.effect) {
            Some(Effect::Edit(plan)) => Ok((plan.resting_on(&self.file), workspace.project)),
            _ => refuse!(
                "`{}` has changed meanwhile; try again",
                workspace.show(&self.file)
            ),
        }
    }
}

/// Fixes the paths after moves that the editor makes itself.
#[derive(Clone)]
pub struct FollowMoves {
    /// Each from and to.
    pub moves: Vec<(PathBuf, PathBuf)>,
    /// Whether the editor has made them already.
    pub are_made: bool,
}

impl FollowMoves {
    /// The workspace that the moves start in.
    pub fn workspace(&self, snapshot: &Snapshot) -> Result<Workspace> {
        match self.moves.first() {
            Some((from, _)) => workspace_of(snapshot, from),
            None => refuse!("nothing is moved"),
        }
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let (mut before, mut editor_moves) = (snapshot.clone(), Vec::new());
        if self.are_made {
            // Only with the files in their old places do the paths to them lead anywhere.
            before.index = snapshot
                .index
                .before_moves(&BeforeMoves(self.moves.clone()));
            before.known_workspaces = None;
            editor_moves.clone_from(&self.moves);
        }
        let workspace = self.workspace(&before)?;
        let mut plan = edit::follow_moves(&workspace, self.moves.clone());
        plan.editor_moves = editor_moves;
        Ok((plan, workspace.project))
    }
}
