//! What a path is by the folders above it: a reference, an output, a template, an archive or a submodule.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Serialize;

use super::discover::REMOVED_STAGES;
use super::files::Files;
use crate::index::CLOSED_RUNS;
use crate::model::{CONTEXT, MAPS, StageName, Words};
use crate::path::{self, Within};

const GITMODULES: &str = ".gitmodules";
/// The method's folders of Layer 3, beside a stage's own `references/`.
const SHARED: [&str; 6] = ["shared", "_shared", "_config", "_core", "docs", "skills"];
/// A folder with one of these words in its name is there to be copied.
const TEMPLATE: [&str; 4] = ["template", "templates", "skeleton", "boilerplate"];
/// A folder of just one of these names holds what is finished with.
const ARCHIVE: [&str; 6] = [
    "archive",
    "archives",
    "archived",
    "old",
    "deprecated",
    "legacy",
];

/// Whether the paths in a file were written for the place where it lies now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Zone {
    Live,
    /// Written for the place of its copies.
    Template,
    /// Written for the place that it was moved from.
    Archive,
    /// Another repository's, and written for that one.
    Submodule,
}

/// Classifies paths by their names. It reads the disk once, for the submodules.
pub struct Folders {
    files: Rc<Files>,
    submodules: Vec<PathBuf>,
}

impl Folders {
    /// Someone who has opened a submodule itself works in it, so only those below `opened` count.
    pub(super) fn new(files: &Rc<Files>, opened: &Path) -> Self {
        let top = if files.project.is_within(opened) {
            opened
        } else {
            &files.project
        };
        let mut submodules = Vec::new();
        for folder in path::ancestors_within(&files.project, top) {
            if files.listing(folder).has_file(GITMODULES) {
                submodules.extend(listed_submodules(files, folder));
            }
        }
        submodules.retain(|submodule| !opened.is_within(submodule));
        Self {
            files: files.clone(),
            submodules,
        }
    }

    pub fn zone(&self, file: &Path) -> Zone {
        if self.submodule_of(file).is_some() {
            return Zone::Submodule;
        }
        let project = &self.files.project;
        let below_project = |folder: &&Path| folder.is_within(project) && folder != project;
        let mut zone = Zone::Live;
        for folder in path::ancestors(path::parent(file)).take_while(below_project) {
            let name = path::name(folder);
            // A stage may be called "archive" or "templates" and be neither.
            let is_stage = || !name.starts_with(['_', '.']) && self.files.layout.is_stage(folder);
            // The `CONTEXT.md` of an archive says what is in it, and is itself in use.
            let is_its_guide = file.parent() == Some(folder)
                && (path::name(file) == CONTEXT || MAPS.contains(&path::name(file)));
            match folder_zone(name) {
                Zone::Archive if !is_stage() && !is_its_guide => return Zone::Archive,
                Zone::Template if !is_stage() || name == "template" => zone = Zone::Template,
                _ => {}
            }
        }
        zone
    }

    pub(super) fn submodule_of(&self, path: &Path) -> Option<&Path> {
        let mut all = self.submodules.iter().map(PathBuf::as_path);
        all.find(|submodule| path.is_within(submodule))
    }

    /// The path and the folders above it, as far as they are not above the workspace too.
    pub(super) fn above<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        path::ancestors(path).take_while(|folder| !self.files.layout.root.is_within(folder))
    }

    /// The names of those, which are all that most questions need.
    fn names<'a>(&self, path: &'a Path) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut shared = &*self.files.layout.root;
        while !path.is_within(shared)
            && let Some(above) = shared.parent()
        {
            shared = above;
        }
        if !path.is_within(shared) {
            shared = Path::new("");
        }
        path::names_below(shared, path)
    }

    /// The output folder that is or holds a path.
    pub fn output_folder_of<'a>(&'a self, path: &'a Path) -> Option<&'a Path> {
        let mut names = self.names(path);
        let config = &self.files.config;
        let is_either =
            |name: &&str| config.is_reference_folder(name) || config.is_output_folder(name);
        let outermost = names.find(is_either)?;
        if config.is_reference_folder(outermost) {
            return None;
        }
        path::ancestors(path).nth(names.count())
    }

    /// The folder of the removed stage that is or holds a path.
    pub fn removed_stage_of<'a>(&'a self, path: &'a Path) -> Option<&'a Path> {
        if !path.to_string_lossy().contains(REMOVED_STAGES) {
            return None;
        }
        self.above(path)
            .find(|folder| path::name(path::parent(folder)) == REMOVED_STAGES)
    }

    /// Whether a run made this file. Such a file is never checked or rewritten.
    pub fn is_product(&self, file: &Path) -> bool {
        self.output_folder_of(file).is_some() || self.names(file).any(|name| name == "runs")
    }

    /// Whether it lies where a person drops each run's material.
    pub fn is_in_input_folder(&self, path: &Path) -> bool {
        self.names(path)
            .any(|name| self.files.config.is_input_folder(name))
    }

    /// Whether it lies in a `references/` folder, or in one that the settings call the same.
    pub fn is_in_references(&self, path: &Path) -> bool {
        self.names(path)
            .any(|name| self.files.config.is_reference_folder(name))
    }

    /// Whether it lies in any of the method's folders for Layer 3.
    pub fn is_reference(&self, path: &Path) -> bool {
        self.names(path).any(|name| self.holds_references(name))
    }

    pub(super) fn holds_references(&self, name: &str) -> bool {
        SHARED.contains(&name) || self.files.config.is_reference_folder(name)
    }
}

pub(super) fn folder_zone(name: &str) -> Zone {
    let words = Words::new(name);
    if name == CLOSED_RUNS || ARCHIVE.contains(&words.unnumbered()) {
        Zone::Archive
    } else if words.iter().any(|word| TEMPLATE.contains(&word))
        && StageName::parse(name).is_none_or(|name| TEMPLATE.contains(&name.slug))
    {
        Zone::Template
    } else {
        Zone::Live
    }
}

/// The `path = …` lines of a folder's `.gitmodules`.
fn listed_submodules(files: &Files, folder: &Path) -> Vec<PathBuf> {
    let Some(document) = files.document(&folder.join(GITMODULES)) else {
        return Vec::new();
    };
    let settings = document
        .text
        .lines()
        .filter_map(|line| line.split_once('='));
    let paths = settings.filter(|(key, _)| key.trim() == "path");
    paths
        .map(|(_, value)| path::join(folder, value.trim().trim_matches('"')))
        .collect()
}
