//! Reading what one contract promises to write. A promised file does not exist until its stage has run.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::contracts::Contract;
use super::files::Files;
use super::folders::Folders;
use super::stage::Stage;
use crate::model::pattern::{self, Relation};
use crate::model::{PartKind, Reference};
use crate::path::{self, Within};
use crate::reading::{Cue, Place, Position, Reading, Role};
use crate::text::Span;

/// A file or folder that a stage says it will write.
#[derive(Clone, Debug)]
pub struct Promise {
    pub stage: Stage,
    /// The path in the stage's contract.
    pub span: Span,
    /// Where it will be, the likeliest place first. A name may be a pattern.
    pub places: Vec<PathBuf>,
    pub is_folder: bool,
    /// Whether it is an entry of Outputs, rather than a path mentioned there.
    pub is_firm: bool,
    pub is_optional: bool,
}

impl Promise {
    pub fn place(&self) -> &Path {
        &self.places[0]
    }

    pub fn name(&self) -> &str {
        path::name(self.place())
    }

    /// Its places, without the guess that a name which is all pattern lies among the workspace's own files.
    pub fn own_places(&self) -> &[PathBuf] {
        if pattern::is_all_pattern(self.name()) {
            &self.places[..1]
        } else {
            &self.places
        }
    }

    /// Whether a path is what it promises, or lies in a folder that it promises.
    pub fn covers(&self, path: &Path) -> bool {
        self.places
            .iter()
            .any(|place| match pattern::relate(path, place) {
                Some(Relation::Same) => true,
                Some(Relation::Below) => self.is_folder && self.is_firm,
                _ => false,
            })
    }
}

/// All that one stage writes.
pub(super) struct StageOutputs {
    /// Its output folder: the one that it has, or else the one that it declares.
    pub folder: PathBuf,
    /// The output folders of its own that any path of its contract names.
    pub named_folders: Vec<String>,
    pub promises: Rc<[Promise]>,
    /// What only a step or a remark says that it writes. That casts a doubt on a finding, and silences none.
    pub in_passing: Rc<[Promise]>,
}

/// Works out the [`StageOutputs`] of one stage.
pub(super) struct PromiseReader<'a> {
    pub files: &'a Files,
    pub folders: &'a Folders,
    pub stage: &'a Stage,
}

impl PromiseReader<'_> {
    pub fn read(&self, contract: Option<&Contract>) -> StageOutputs {
        let paths = contract.map_or(&[][..], |contract| &contract.meaning.paths);
        let parts = contract.map_or(&[][..], |contract| &contract.meaning.parts);
        let written: Vec<&(Reference, Reading)> = paths
            .iter()
            .filter(|(path, reading)| reading.role == Role::Output && !path.path.is_empty())
            .collect();
        let output_folder = self.output_folder(&written);
        let is_in_heading = |path: &Reference| {
            parts
                .iter()
                .any(|part| part.kind == PartKind::Outputs && part.title.covers(path.span))
        };
        // In `notes.md -> output/`, and under `Output (output/<ID>/)`, the name and the folder stand apart.
        let heading_folder = written
            .iter()
            .map(|(path, _)| path)
            .find(|path| path.path.ends_with('/') && is_in_heading(path));

        let (mut promises, mut in_passing) = (Vec::new(), Vec::new());
        for entry in written.chunk_by(|(a, _), (b, _)| a.entry == b.entry) {
            let folder = self.folder_in(entry).or(heading_folder);
            for (at, (path, reading)) in entry.iter().enumerate() {
                let places = self.places(path, folder, &output_folder);
                let is_declared = self.is_declared(path, reading, at == 0, &places[0]);
                let is_only_a_place = path.names_a_folder()
                    && (is_in_heading(path) || self.holds_others(path, entry, &places[0]));
                let is_firm = is_declared
                    && (reading.is_leading() || self.spells_own_output(path, &places[0]))
                    && !is_only_a_place
                    && path.name() != "README.md";
                let promise = Promise {
                    stage: self.stage.clone(),
                    span: path.span,
                    is_folder: path.names_a_folder(),
                    is_firm,
                    is_optional: reading.is_conditional(),
                    places,
                };
                if is_declared {
                    promises.push(promise);
                } else {
                    in_passing.push(promise);
                }
            }
        }
        StageOutputs {
            folder: output_folder,
            named_folders: self.named_folders(paths),
            promises: promises.into(),
            in_passing: in_passing.into(),
        }
    }

    fn named_folders(&self, paths: &[(Reference, Reading)]) -> Vec<String> {
        let (stage, mut names) = (self.stage.name(), Vec::new());
        for (reference, _) in paths {
            let segments = || path::segments(&reference.path);
            let in_stage = segments().skip_while(|name| *name != stage).nth(1);
            let candidates = segments().next().into_iter().chain(in_stage);
            names.extend(
                candidates
                    .filter(|name| self.files.config.is_output_folder(name))
                    .map(str::to_owned),
            );
        }
        names
    }

    /// The folder that a row or a bullet puts its files in.
    fn folder_in<'p>(&self, entry: &[&'p (Reference, Reading)]) -> Option<&'p Reference> {
        let paths = || entry.iter().map(|(path, _)| path);
        paths()
            .find(|path| self.is_output_folder(path))
            .or_else(|| paths().find(|path| path.path.ends_with('/')))
    }

    /// Whether Outputs gives a path as an output. After another path, "in the form of `shared/form.md`" is none.
    fn is_declared(
        &self,
        path: &Reference,
        reading: &Reading,
        is_first: bool,
        place: &Path,
    ) -> bool {
        let is_subject = match reading.position {
            Position::Leading => true,
            Position::InSentence => is_first || reading.has(Cue::Write),
            Position::InRemark => false,
        };
        reading.place == Place::Outputs
            && (is_subject || path.is_bare_name() || self.folders.output_folder_of(place).is_some())
    }

    /// Whether a path is written with the stage's own output folder in it.
    fn spells_own_output(&self, path: &Reference, place: &Path) -> bool {
        let output_folder = self.folders.output_folder_of(place);
        !path.is_bare_name()
            && output_folder.is_some_and(|folder| folder.is_within(&self.stage.folder))
    }

    /// Whether a folder only says where other files go, and is no output itself.
    fn holds_others(
        &self,
        folder: &Reference,
        entry: &[&(Reference, Reading)],
        place: &Path,
    ) -> bool {
        let names_a_file = entry.iter().any(|(path, reading)| {
            reading.is_leading() && path.is_bare_name() && !path.names_a_folder()
        });
        names_a_file || (entry.len() > 1 && self.is_output_folder(folder)) || self.is_shared(place)
    }

    fn is_output_folder(&self, path: &Reference) -> bool {
        path.path.ends_with('/') && self.files.config.is_output_folder(path.name())
    }

    /// Whether a folder holds the workspace's own files, so that writing into it promises none of them.
    fn is_shared(&self, folder: &Path) -> bool {
        self.stage.folder.is_within(folder) || self.folders.holds_references(path::name(folder))
    }

    fn output_folder(&self, written: &[&(Reference, Reading)]) -> PathBuf {
        let config = &self.files.config;
        let listing = self.files.listing(&self.stage.folder);
        let existing = listing
            .entries
            .iter()
            .filter(|entry| entry.is_folder)
            .map(|entry| &*entry.name);
        let declared = written
            .iter()
            .filter(|(_, reading)| reading.place == Place::Outputs)
            .flat_map(|(output, _)| path::segments(&output.path));
        let name = existing
            .chain(declared)
            .find(|name| config.is_output_folder(name));
        self.stage.folder.join(name.unwrap_or("output"))
    }

    fn places(
        &self,
        output: &Reference,
        named_folder: Option<&Reference>,
        output_folder: &Path,
    ) -> Vec<PathBuf> {
        if !output.is_bare_name() || output.names_a_folder() {
            let mut places = self.places_of_path(output);
            // `cards/rye.md`, with `output/` beside it, lies in that.
            let is_placed = output.is_dotted()
                || path::segments(&output.path)
                    .any(|name| self.files.config.is_output_folder(name));
            if let Some(folder) =
                named_folder.filter(|folder| !is_placed && self.is_output_folder(folder))
            {
                let outer = self.places_of_path(folder);
                let inside = outer.iter().map(|folder| path::join(folder, &output.path));
                places.splice(..0, inside);
            }
            return places;
        }
        let folders = match named_folder {
            Some(folder) => self.places_of_path(folder),
            None => [output_folder, &self.stage.folder, &self.files.layout.root]
                .map(Path::to_owned)
                .into(),
        };
        folders
            .iter()
            .map(|folder| folder.join(output.name()))
            .collect()
    }

    /// Where a path with a folder in it may lead. Its first folder tells, if that exists anywhere.
    fn places_of_path(&self, output: &Reference) -> Vec<PathBuf> {
        let (own, root) = (&*self.stage.folder, &*self.files.layout.root);
        let project = &*self.files.project;
        let first = path::segments(&output.path).next().unwrap_or_default();
        let mut above = path::ancestors_within(own, project);
        let bases = match above.find(|folder| self.files.listing(folder).has(first)) {
            _ if output.is_dotted() => vec![own],
            Some(base) if base == own || !self.files.config.is_output_folder(first) => vec![base],
            _ if output.path.starts_with('/') => vec![project, root],
            _ => vec![own, root],
        };
        bases
            .into_iter()
            .map(|base| path::join(base, &output.path))
            .collect()
    }
}
