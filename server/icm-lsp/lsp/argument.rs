//! The one argument of every command, and the workspace, stage or unit that it points at.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use serde::Deserialize;
use tower_lsp::lsp_types::{Range, Url};

use super::session::Session;
use icm_core::edit::Answers;
use icm_core::error::{Error, Result};
use icm_core::path::Within;
use icm_core::refuse;
use icm_core::workspace::{Stage, Unit, Workspace, search};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Argument {
    pub uri: Option<Url>,
    /// With `uri`, the row of a task or the heading of a section.
    pub line: Option<usize>,
    pub range: Option<Range>,
    pub name: Option<String>,
    pub title: Option<String>,
    pub run: Option<String>,
    pub after: Option<Url>,
    pub before: bool,
    pub rewire: bool,
    pub force: bool,
    pub forget: bool,
    pub keep: Vec<String>,
    pub answers: Answers,
}

impl Session {
    /// The workspace at a URI, or the only one there is, and the stage that the URI is in.
    pub fn locate(&mut self, uri: Option<&Url>) -> Result<(Rc<Workspace>, Option<Stage>)> {
        let path = uri.and_then(|uri| self.documents.path(&self.index, uri));
        let only = |roots: BTreeSet<PathBuf>| roots.first().cloned().filter(|_| roots.len() == 1);
        let home = path
            .as_ref()
            .and_then(|path| self.tracker.home(&self.index, path));
        let root = home.or_else(|| {
            only(
                self.every_root()
                    .into_iter()
                    .filter(|root| path.as_ref().is_none_or(|path| root.is_within(path)))
                    .collect(),
            )
        });
        let workspace = root
            .and_then(|root| self.workspace_at(&root))
            .ok_or_else(|| {
                Error::new("this is not in an ICM workspace; open a file of one first".to_owned())
            })?;
        let stage = path.and_then(|path| workspace.layout.stage_of(&path).cloned());
        Ok((workspace, stage))
    }

    pub fn stage(&mut self, uri: Option<&Url>) -> Result<(Rc<Workspace>, Stage)> {
        match self.locate(uri)? {
            (workspace, Some(stage)) => Ok((workspace, stage)),
            (_, None) => refuse!("this is not in a stage; open a stage's CONTEXT.md first"),
        }
    }

    /// The task on the argument's line, or else the stage or room that its URI is in.
    pub fn locate_unit(&mut self, argument: &Argument) -> Result<(Rc<Workspace>, Option<Unit>)> {
        let (workspace, _) = self.locate(argument.uri.as_ref())?;
        let Some(path) = argument
            .uri
            .as_ref()
            .and_then(|uri| self.documents.path(&self.index, uri))
        else {
            return Ok((workspace, None));
        };
        let source = argument.line.and_then(|_| workspace.source(&path));
        let tasks = source.map(|source| source.tasks()).unwrap_or_default();
        let task = tasks
            .into_iter()
            .find(|task| Some(task.line) == argument.line);
        let unit = task.map(Unit::Task).or_else(|| workspace.unit_of(&path));
        Ok((workspace, unit))
    }

    pub fn unit(&mut self, argument: &Argument) -> Result<(Rc<Workspace>, Unit)> {
        match self.locate_unit(argument)? {
            (workspace, Some(unit)) => Ok((workspace, unit)),
            (_, None) => {
                refuse!("this is not in a stage or a room; open the CONTEXT.md of one first")
            }
        }
    }

    /// Every workspace's folder. Asked before the background has found any, it searches for itself.
    pub fn every_root(&self) -> BTreeSet<PathBuf> {
        let mut roots: BTreeSet<PathBuf> = self.tracker.roots().cloned().collect();
        if !self.tracker.has_searched {
            roots.extend(
                self.documents
                    .roots
                    .keys()
                    .flat_map(|root| search(&self.index, root).roots),
            );
        }
        roots
    }

    /// Those at or under a folder, or else the one around the URI. With no URI, all.
    pub fn chosen_workspaces(&mut self, argument: &Argument) -> Result<Vec<Workspace>> {
        let mut roots = self.every_root();
        if let Some(path) = argument
            .uri
            .as_ref()
            .and_then(|uri| self.documents.path(&self.index, uri))
        {
            roots.retain(|root| root.is_within(&path));
            if roots.is_empty() {
                roots.insert(self.locate(argument.uri.as_ref())?.0.root().to_owned());
            }
        }
        Ok(roots
            .iter()
            .filter_map(|root| Workspace::at(&self.index, root, self.documents.root_of(root)))
            .collect())
    }
}
