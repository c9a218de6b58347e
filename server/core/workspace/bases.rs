//! The folders that a path is tried from. Authors mix them, even in one contract.

use std::path::{Path, PathBuf};

use super::files::Files;
use super::resolution::{Resolution, State};
use super::source::FileKind;
use super::stage::Stage;
use crate::model::Reference;
use crate::path::{self, Within};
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
    let mut bases = Bases::default();
    if written.starts_with('/') {
        bases.add(project);
        bases.add(&layout.root);
        return bases.0;
    }
    bases.add(origin.folder());
    let first = path::segments(written).next().unwrap_or_default();
    if first != ".." {
        bases.add(&layout.root);
        let own_group = origin
            .stage
            .map(Stage::group)
            .filter(|group| files.listing(group).get(first).is_some());
        let names_own_stage = || {
            layout
                .position_of(&path::join(origin.folder(), first))
                .is_some()
        };
        // Two pipelines may have stages of one name, and a path means the nearer.
        match own_group {
            Some(group) => bases.add(group),
            None if names_own_stage() => {}
            None => layout
                .groups()
                .for_each(|stages| bases.add(stages[0].group())),
        }
        for above in path::ancestors(origin.folder()).take_while(|above| above.is_within(project)) {
            bases.add(above);
        }
    }
    if let Some(stage) = origin.stage
        && origin.kind != FileKind::Contract
    {
        bases.add(&stage.folder);
    }
    if matches!(origin.kind, FileKind::Map | FileKind::Router) {
        let mut holders = files.stages_holding(first).peekable();
        for stages in layout.groups() {
            while let Some(stage) = holders.next_if(|stage| stage.group() == stages[0].group()) {
                bases.add(&stage.folder);
            }
            // From any one of some siblings, `../` leads to the same place.
            bases.add(&stages[0].folder);
        }
    }
    bases.0
}

/// Folders in order, each once.
#[derive(Default)]
struct Bases<'a>(Vec<&'a Path>);

impl<'a> Bases<'a> {
    fn add(&mut self, base: &'a Path) {
        if self
            .0
            .iter()
            .all(|known| known.as_os_str() != base.as_os_str())
        {
            self.0.push(base);
        }
    }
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
        let before = if reading.place == Place::Loads {
            self.destination.as_ref()
        } else {
            None
        };
        (before, self.folders.iter().rev().collect())
    }
}
