//! What the stages promise to write. A promised file does not exist until its stage has run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Stage, Workspace};
use crate::model::pattern::{self, Relation};
use crate::model::{Document, PartKind, Reference, Site};
use crate::path::{self, Within};
use crate::text::Span;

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

impl Workspace {
    pub fn promises(&self, stage: &Stage) -> Rc<[Promise]> {
        if let Some(known) = self.promises.borrow().get(&stage.folder) {
            return known.clone();
        }
        let promises: Rc<[Promise]> = self
            .document(&stage.contract)
            .map_or_else(Rc::default, |contract| {
                self.read_promises(stage, &contract).into()
            });
        self.promises
            .borrow_mut()
            .insert(stage.folder.clone(), promises.clone());
        promises
    }

    /// The first promise of this workspace, or of the stage that holds `path`, that passes a test.
    pub(super) fn find_promise(
        &self,
        path: &Path,
        test: impl Fn(&Promise) -> bool,
    ) -> Option<Promise> {
        let holder = self.any_stage_of(path);
        holder.iter().chain(self.stages()).find_map(|stage| {
            self.promises(stage)
                .iter()
                .find(|promise| test(promise))
                .cloned()
        })
    }

    /// The promise of a path. Outside an output folder, a name that is all pattern promises nothing.
    pub fn promise_for(&self, path: &Path) -> Option<Promise> {
        let in_output = self.output_folder_of(path).is_some();
        let is_specific = |promise: &Promise| {
            !pattern::is_all_pattern(promise.name()) || promise.name() == path::name(path)
        };
        let named = self.find_promise(path, |promise| {
            !promise.is_folder && promise.covers(path) && is_specific(promise)
        });
        named.or_else(|| {
            self.find_promise(path, |promise| {
                promise.covers(path) && (in_output || is_specific(promise))
            })
        })
    }

    /// The folder that a stage writes to: the one it has, or else the one it declares.
    pub fn output_folder(&self, stage: &Stage) -> PathBuf {
        let listing = self.listing(&stage.folder);
        let existing = listing
            .entries
            .iter()
            .find(|entry| entry.is_folder && self.config.is_output_folder(&entry.name));
        let declared = || {
            let contract = self.document(&stage.contract)?;
            let outputs = contract
                .meaning()
                .references
                .iter()
                .filter(|reference| reference.site == Site::Output);
            outputs
                .flat_map(|output| path::segments(&output.path))
                .find(|name| self.config.is_output_folder(name))
                .map(str::to_owned)
        };
        stage.folder.join(
            existing
                .map(|entry| entry.name.to_string())
                .or_else(declared)
                .as_deref()
                .unwrap_or("output"),
        )
    }

    /// Whether a stage's contract lets it have an output folder of this name, which git may have dropped.
    pub(super) fn declares_output_folder(&self, stage: &Stage, name: &str) -> bool {
        let Some(contract) = self.document(&stage.contract) else {
            return true;
        };
        let folder = stage.folder.join(name);
        let is_own = |reference: &Reference| {
            let mut names = path::segments(&reference.path).peekable();
            names.peek() == Some(&name)
                || names.skip_while(|other| *other != stage.name()).nth(1) == Some(name)
        };
        let promises = self.promises(stage);
        contract.meaning().references.iter().any(is_own)
            || (self.output_folder(stage) == folder
                && (promises.iter().all(|promise| !promise.is_firm)
                    || promises
                        .iter()
                        .any(|promise| promise.place().is_within(&folder))))
    }

    fn read_promises(&self, stage: &Stage, contract: &Document) -> Vec<Promise> {
        let meaning = contract.meaning();
        // "In the style of `docs/guide.md`", under Outputs, does not promise a reference that the stage reads.
        let references: HashSet<&str> = meaning
            .references
            .iter()
            .filter(|input| input.site == Site::Input && input.cues.reference)
            .map(|input| input.path.as_str())
            .collect();
        let outputs: Vec<&Reference> = meaning
            .references
            .iter()
            .filter(|output| output.site == Site::Output && !output.path.is_empty())
            .filter(|output| output.leads || !references.contains(output.path.as_str()))
            .collect();
        let is_folder = |output: &Reference| {
            output.path.ends_with('/')
                || (path::extension(output.name()).is_none() && !output.name().contains('*'))
        };
        let is_heading = |output: &Reference| {
            meaning
                .parts
                .iter()
                .any(|part| part.kind == PartKind::Outputs && part.title.covers(output.span))
        };
        let promise = |(at, output): (usize, &&Reference)| {
            // In `notes.md -> output/`, and under `Output (output/<ID>/)`, the name and the folder stand apart.
            let nearby = outputs[at.saturating_sub(8)..outputs.len().min(at + 8)]
                .iter()
                .filter(|other| other.entry == output.entry && other.span != output.span);
            let folder = nearby
                .clone()
                .chain(outputs.first().filter(|first| is_heading(first)))
                .find(|other| other.path.ends_with('/'));
            let is_only_the_place = is_folder(output)
                && (is_heading(output)
                    || nearby
                        .clone()
                        .any(|other| other.is_bare_name() && other.leads && !is_folder(other)));
            let places = match folder.filter(|_| output.is_bare_name() && !is_folder(output)) {
                Some(folder) => self
                    .places(stage, folder)
                    .iter()
                    .map(|place| place.join(output.name()))
                    .collect(),
                None if output.is_bare_name() && !is_folder(output) => {
                    [&self.output_folder(stage), &stage.folder, self.root()]
                        .map(|folder: &Path| folder.join(output.name()))
                        .into()
                }
                None => self.places(stage, output),
            };
            let in_own_output = !output.is_bare_name()
                && self
                    .output_folder_of(&places[0])
                    .is_some_and(|folder| folder.is_within(&stage.folder));
            let is_firm = (output.leads || in_own_output)
                && !is_only_the_place
                && output.name() != "README.md";
            Promise {
                stage: stage.clone(),
                span: output.span,
                places,
                is_folder: is_folder(output),
                is_firm,
                is_optional: output.cues.optional,
            }
        };
        outputs.iter().enumerate().map(promise).collect()
    }

    /// Where an output's path may lead. Its first folder tells, if that exists anywhere.
    fn places(&self, stage: &Stage, output: &Reference) -> Vec<PathBuf> {
        let first = path::segments(&output.path).next().unwrap_or_default();
        let mut above = stage
            .folder
            .ancestors()
            .take_while(|folder| folder.is_within(&self.project));
        let bases: Vec<&Path> = match above.find(|folder| self.listing(folder).get(first).is_some())
        {
            _ if output.is_dotted() => vec![&stage.folder],
            Some(base) if base == stage.folder || !self.config.is_output_folder(first) => {
                vec![base]
            }
            _ if output.path.starts_with('/') => vec![&self.project, self.root()],
            _ => vec![&stage.folder, self.root()],
        };
        bases
            .into_iter()
            .map(|base| path::join(base, &output.path))
            .collect()
    }
}
