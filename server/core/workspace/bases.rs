//! The folders that a path is tried from. Authors mix them, even in one contract.

use std::path::{Path, PathBuf};

use super::files::Files;
use super::resolution::{Resolution, State};
use super::source::FileKind;
use super::stage::Stage;
use crate::model::Reference;
use crate::path;
use crate::reading::{Place, Reading};

/// Where a path is written.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    /// The file by the name that the agent finds it under, which for a link is not its real one.
    pub file: &'a Path,
    pub kind: FileKind,
    /// The stage that holds the file, or that the row names.
    pub stage: Option<&'a Stage>,
}

impl<'a> Origin<'a> {
    pub fn folder(&self) -> &'a Path {
        path::parent(self.file)
    }
}

/// The folders that the method and its users write paths from, in order.
pub(super) fn usual_bases<'a>(
    files: &'a Files,
    written: &str,
    origin: Origin<'a>,
) -> Vec<&'a Path> {
    let (layout, project) = (&files.layout, &*files.project);
    let mut bases: Vec<&Path> = Vec::new();
    let mut add = |base: &'a Path| {
        if bases
            .iter()
            .all(|known| known.as_os_str() != base.as_os_str())
        {
            bases.push(base);
        }
    };
    if written.starts_with('/') {
        add(project);
        add(&layout.root);
        return bases;
    }
    add(origin.folder());
    let first = path::segments(written).next().unwrap_or_default();
    if first != ".." {
        add(&layout.root);
        let own_group = origin.stage.map(Stage::group);
        // Two pipelines may have stages of one name, and a path means the nearer.
        match own_group.filter(|group| files.listing(group).has(first)) {
            Some(group) => add(group),
            None if layout.is_stage(&path::join(origin.folder(), first)) => {}
            None => layout.groups().for_each(|stages| add(stages[0].group())),
        }
        path::ancestors_within(origin.folder(), project).for_each(&mut add);
    }
    if let Some(stage) = origin.stage
        && origin.kind != FileKind::Contract
    {
        add(&stage.folder);
    }
    if matches!(origin.kind, FileKind::Map | FileKind::Router) {
        let mut holders = files.stages_holding(first).peekable();
        for stages in layout.groups() {
            while let Some(stage) = holders.next_if(|stage| stage.group() == stages[0].group()) {
                add(&stage.folder);
            }
            // From any one of some siblings, `../` leads to the same place.
            add(&stages[0].folder);
        }
    }
    bases
}

/// The folders that a row, and the line that introduces it, have named so far.
#[derive(Clone, Default)]
pub(super) struct NamedFolders {
    /// The folder under `Go to`. What the row says to read is looked for there before anywhere else.
    destination: Option<PathBuf>,
    /// Each folder that was named or that holds a path which was, the latest last.
    folders: Vec<PathBuf>,
    /// The last that was named outright.
    latest: Option<PathBuf>,
}

impl NamedFolders {
    pub fn note(&mut self, reference: &Reference, reading: &Reading, to: &Resolution) {
        let is_destination =
            reading.place == Place::Routes && reading.is_leading() && reference.path.contains('/');
        let is_folder =
            to.state == State::Folder || (to.state != State::File && reference.names_a_folder());
        if to.is_known() && (is_folder || !reference.is_bare_name()) {
            self.add(path::parent(&to.path));
        }
        if is_folder && (to.is_known() || (is_destination && to.state == State::Missing)) {
            if reading.place == Place::Routes {
                self.destination.get_or_insert_with(|| to.path.clone());
            }
            self.latest = Some(to.path.clone());
            self.add(&to.path);
        }
    }

    fn add(&mut self, folder: &Path) {
        self.folders
            .retain(|known| known.as_os_str() != folder.as_os_str());
        self.folders.push(folder.to_owned());
    }

    /// What a heading or a lead-in hands down to the entries under it.
    pub fn for_entries(&self) -> Self {
        Self {
            folders: self.latest.iter().cloned().collect(),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.folders.is_empty()
    }

    /// The folder to try before the usual bases, and those to try after them.
    pub fn bases(&self, reading: &Reading) -> (Option<&PathBuf>, Vec<&PathBuf>) {
        let before = self
            .destination
            .as_ref()
            .filter(|_| reading.place == Place::Loads);
        (before, self.folders.iter().rev().collect())
    }
}
