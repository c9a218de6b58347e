//! Starting, closing and reopening a run.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::InProject;
use crate::{Snapshot, Target};
use icm_core::edit::{self, PlaceQuestion, Start};
use icm_core::error::Result;
use icm_core::refuse;
use icm_core::workspace::Workspace;

#[derive(clap::Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRun {
    /// The run's name, such as a client's
    pub name: String,
    /// The files to copy, from anywhere. A folder stands for the files in it
    #[arg(value_name = "FILE")]
    #[serde(default)]
    pub files: Vec<Target>,
    /// Where each file goes, in the order of the files: a path that was offered, or a part of one. An empty one is left to icm-lsp
    #[arg(long = "as", value_name = "PLACE")]
    #[serde(default)]
    pub places: Vec<String>,
    /// The workspace, or a stage of the pipeline
    #[arg(long = "in", value_name = "FOLDER", default_value = ".")]
    #[serde(rename = "uri", default)]
    pub folder: Target,
}

impl NewRun {
    /// The next thing to ask, if anything is unclear.
    pub fn question(&self, snapshot: &Snapshot) -> Result<Option<PlaceQuestion>> {
        let (workspace, files) = self.locate(snapshot)?;
        self.start(snapshot, &workspace, &files)?.question()
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let (workspace, files) = self.locate(snapshot)?;
        let plan = self.start(snapshot, &workspace, &files)?.plan()?;
        Ok((plan, workspace.project))
    }

    fn start<'a>(
        &'a self,
        snapshot: &Snapshot,
        workspace: &'a Workspace,
        files: &'a [PathBuf],
    ) -> Result<Start<'a>> {
        Start::new(
            workspace,
            &snapshot.existing(&self.folder)?,
            &self.name,
            files,
            &self.places,
        )
    }

    fn locate(&self, snapshot: &Snapshot) -> Result<(Workspace, Vec<PathBuf>)> {
        let workspace = snapshot.workspace(&self.folder, |one| one.runs().are_possible())?;
        let mut files = Vec::new();
        // A shell has parted a name of several words, and the second has been taken for a file.
        if let Some(word) = self.files.first().and_then(|typed| typed.to_str())
            && !word.contains(['.', '/', '\\'])
            && snapshot.existing(Path::new(word)).is_err()
        {
            refuse!(
                NotFound,
                "there is no file or folder `{word}`; if that is part of the run's name, put quotes around the whole name"
            );
        }
        for typed in &self.files {
            let (real, count) = (snapshot.existing(typed)?, files.len());
            if !snapshot.disk().is_folder(&real) {
                // A link keeps the name that the person knows it by.
                files.push(snapshot.absolute(typed));
                continue;
            }
            files.extend(files_in(&workspace, &real));
            if files.len() == count {
                refuse!(
                    "the folder `{}` has no files; choose another, or leave it out",
                    typed.display()
                );
            }
        }
        Ok((workspace, files))
    }
}

/// At any depth, without what a system or an editor leaves there.
fn files_in(workspace: &Workspace, folder: &Path) -> Vec<PathBuf> {
    let (listing, mut files) = (workspace.index.listing(folder), Vec::new());
    for entry in &listing.entries {
        match (entry.is_folder, &entry.link) {
            _ if workspace.files.is_clutter(folder, entry) => {}
            (false, _) => files.push(listing.path_of(entry)),
            (true, None) => files.extend(files_in(workspace, &listing.path_of(entry))),
            (true, Some(_)) => {}
        }
    }
    files
}

#[derive(clap::Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CloseRun {
    /// The run's name
    #[arg(value_name = "NAME")]
    pub run: String,
    /// The workspace
    #[arg(long = "in", value_name = "FOLDER", default_value = ".")]
    #[serde(rename = "uri", default)]
    pub folder: Target,
}

impl CloseRun {
    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let has_it = |one: &Workspace| one.runs().named(&self.run).is_ok();
        let workspace = snapshot.workspace(&self.folder, has_it)?;
        Ok((edit::close_run(&workspace, &self.run)?, workspace.project))
    }
}

#[derive(clap::Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReopenRun {
    /// The closed run's name
    #[arg(value_name = "NAME")]
    pub run: String,
    /// The workspace
    #[arg(long = "in", value_name = "FOLDER", default_value = ".")]
    #[serde(rename = "uri", default)]
    pub folder: Target,
}

impl ReopenRun {
    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let has_it = |one: &Workspace| one.closed.find(&self.run).is_some();
        let workspace = snapshot.workspace(&self.folder, has_it)?;
        Ok((edit::reopen_run(&workspace, &self.run)?, workspace.project))
    }
}
