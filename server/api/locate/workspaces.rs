//! The workspaces that a path means.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use icm_core::error::{Error, ErrorKind, Result};
use icm_core::model::CONTEXT;
use icm_core::path::{self, Within};
use icm_core::workspace::{Search, Workspace, home_of, search};
use icm_core::{refuse, words};

use crate::snapshot::Snapshot;

impl Snapshot {
    /// The folder of the workspace that holds a file or folder.
    pub(crate) fn home(&self, path: &Path) -> Option<PathBuf> {
        let folder = if self.disk().is_folder(path) {
            path
        } else {
            path::parent(path)
        };
        home_of(&self.index, folder)
    }

    /// The folders of the workspaces at, under and around a real path.
    pub(crate) fn search(&self, path: &Path) -> Search {
        let mut found = Search::default();
        match &self.known_workspaces {
            Some(known) => found
                .roots
                .extend(known.iter().filter(|root| root.is_within(path)).cloned()),
            None if self.disk().is_folder(path) => found = search(&self.index, path),
            None => {}
        }
        if !found.roots.contains(path) {
            found.roots.extend(self.home(path));
        }
        found
    }

    /// The workspace that holds a real path.
    pub fn around(&self, path: &Path) -> Result<Option<Workspace>> {
        match self.home(path) {
            Some(root) => self.open(&root, path),
            None => Ok(None),
        }
    }

    /// A file's real path, and the workspace that holds it.
    pub fn file(&self, typed: &Path) -> Result<(Workspace, PathBuf)> {
        let file = self.existing(typed)?;
        Ok((
            self.around(&file)?.ok_or_else(|| no_workspace(typed))?,
            file,
        ))
    }

    /// The folders of the workspaces at or under a path, or else of the one around it. In an editor, no path means all.
    pub fn roots(&self, typed: &Path) -> Result<BTreeSet<PathBuf>> {
        if let Some(known) = self
            .known_workspaces
            .as_ref()
            .filter(|_| typed.is_relative())
        {
            return Ok(known.clone());
        }
        let path = self.existing(typed)?;
        let mut roots = self.search(&path).roots;
        // A folder of workspaces means those, not also the one that it lies in.
        if roots.iter().any(|root| root.is_within(&path)) {
            roots.retain(|root| root.is_within(&path));
        }
        Ok(roots)
    }

    /// The workspaces that a path means. There is at least one.
    pub fn workspaces(&self, typed: &Path) -> Result<Vec<Workspace>> {
        let (path, mut all) = (self.existing(typed)?, Vec::new());
        for root in self.roots(typed)? {
            all.extend(self.open(&root, &path)?);
        }
        if all.is_empty() {
            return Err(no_workspace(typed));
        }
        Ok(all)
    }

    /// Those of a path's workspaces that have a run, each with it chosen. With no run, all of them.
    pub fn workspaces_in_run(&self, typed: &Path, run: Option<&str>) -> Result<Vec<Workspace>> {
        let (mut chosen, mut refusal) = (Vec::new(), None);
        for workspace in self.workspaces(typed)? {
            match workspace.in_run(run) {
                Ok(in_run) => chosen.push(in_run),
                // A workspace that has runs can say which.
                Err(error) if refusal.is_none() || workspace.runs().names().len() > 0 => {
                    refusal = Some(error);
                }
                Err(_) => {}
            }
        }
        match refusal {
            Some(error) if chosen.is_empty() => Err(error),
            _ => Ok(chosen),
        }
    }

    /// The one workspace that a path means: the only one there, its own, or the only one that `is_wanted`.
    pub fn workspace(
        &self,
        typed: &Path,
        is_wanted: impl Fn(&Workspace) -> bool,
    ) -> Result<Workspace> {
        self.one_of(self.workspaces(typed)?, typed, is_wanted)
    }

    /// The same, among workspaces that are open already.
    pub(crate) fn one_of(
        &self,
        mut all: Vec<Workspace>,
        typed: &Path,
        is_wanted: impl Fn(&Workspace) -> bool,
    ) -> Result<Workspace> {
        let path = self.existing(typed)?;
        if all.iter().any(&is_wanted) {
            all.retain(is_wanted);
        }
        let own = all.iter().position(|one| path.is_within(one.root()));
        match own.or((all.len() == 1).then_some(0)) {
            Some(at) => Ok(all.swap_remove(at)),
            None => refuse!(
                Ambiguous,
                "there are several workspaces here ({}); go to one of them first",
                words::list(all.iter().map(|one| self.show(one.root())))
            ),
        }
    }
}

pub(crate) fn no_workspace(typed: &Path) -> Error {
    Error::new(format!(
        "found no ICM workspace in or around `{}`; go to a folder with a CLAUDE.md and a {CONTEXT}, or with stages \
        such as `01-draft/{CONTEXT}`",
        typed.display()
    ))
    .of_kind(ErrorKind::NoWorkspace)
}
