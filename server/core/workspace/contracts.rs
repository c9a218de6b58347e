//! Each stage's contract as its agent reads it: in the file that holds it, with the headings that its siblings teach.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::discover::{context_in, is_stage};
use super::files::Files;
use super::memo::Memo;
use super::stage::Stage;
use crate::model::{CONTEXT, Document, PartKind};
use crate::path::{self, Within};
use crate::reading::{Conventions, Meaning, Role, Sample};

/// The text that says what one stage reads and writes.
#[derive(derive_more::Deref)]
pub struct Contract {
    /// The stage's `CONTEXT.md`, or the file that it hands over to.
    pub file: PathBuf,
    #[deref(forward)]
    pub document: Arc<Document>,
    pub meaning: Arc<Meaning>,
    /// Further files with Inputs or Outputs that the `CONTEXT.md` hands over to. Their paths are
    /// checked and loaded too.
    pub others: Vec<PathBuf>,
}

/// The contracts that have been asked for, by their stage's folder.
pub struct Contracts {
    files: Rc<Files>,
    by_stage: Memo<Option<Rc<Contract>>>,
}

impl Contracts {
    pub(super) fn new(files: &Rc<Files>) -> Self {
        Self {
            files: files.clone(),
            by_stage: Memo::default(),
        }
    }

    /// `None` when it cannot be read.
    pub fn of(&self, stage: &Stage) -> Option<Rc<Contract>> {
        self.by_stage.get(&stage.folder, || {
            if self.files.layout.is_stage(&stage.folder) {
                self.read_together(self.files.layout.siblings(stage.group()));
            } else {
                self.read_together(std::slice::from_ref(stage));
            }
            self.by_stage.take(&stage.folder)?
        })
    }

    /// The stage that is or holds a path, in this workspace or another.
    pub fn stage_at(&self, path: &Path) -> Option<Stage> {
        let layout = &self.files.layout;
        if layout.owns(path) {
            return layout.stage_of(path).cloned();
        }
        let is_beside = |folder: &&Path| {
            !layout.root.is_within(folder) && folder.is_within(&self.files.project)
        };
        for folder in path.ancestors().take_while(is_beside) {
            if self.files.is_folder(folder) != Some(true) {
                continue;
            }
            let listing = self.files.listing(folder);
            if is_stage(&self.files.index, &listing) {
                return Some(Stage {
                    folder: listing.folder.clone(),
                    contract: context_in(&self.files.index, &listing)?,
                });
            }
        }
        None
    }

    fn read_together(&self, siblings: &[Stage]) {
        let by_words: Vec<(&Stage, Contract)> = siblings
            .iter()
            .filter_map(|stage| Some((stage, self.read_by_words(stage)?)))
            .collect();
        let samples: Vec<Sample> = by_words
            .iter()
            .map(|(stage, contract)| Sample {
                stage: stage.name(),
                meaning: &contract.meaning,
            })
            .collect();
        let conventions = Conventions::learn(&samples, &self.files.config);
        for ((stage, mut contract), conventions) in by_words.into_iter().zip(conventions) {
            if !conventions.learned.is_empty() {
                contract.meaning = self.files.index.meaning(&contract.document, &conventions);
            }
            self.by_stage.put(&stage.folder, Some(Rc::new(contract)));
        }
    }

    fn read_by_words(&self, stage: &Stage) -> Option<Contract> {
        let own = self.read_file(&stage.contract)?;
        if has_inputs_or_outputs(&own.meaning) {
            return Some(own);
        }
        let mut all = self.handed_over(stage, &own).into_iter();
        let Some(mut first) = all.next() else {
            return Some(own);
        };
        first.others = all.map(|other| other.file).collect();
        Some(first)
    }

    /// The files that a `CONTEXT.md` with neither Inputs nor Outputs sends the agent to for them.
    fn handed_over(&self, stage: &Stage, own: &Contract) -> Vec<Contract> {
        let mut all: Vec<Contract> = Vec::new();
        for (reference, reading) in &own.meaning.paths {
            let is_meant = !matches!(reading.role, Role::Example | Role::Excluded | Role::Output);
            let file = path::join(&stage.folder, &reference.path);
            let is_candidate = is_meant
                && path::is_markdown(reference.name())
                && reference.name() != CONTEXT
                && file.is_within(&stage.folder)
                && self.files.is_file(&file);
            if !is_candidate || all.iter().any(|known| known.file == file) {
                continue;
            }
            let Some(other) = self.read_file(&file) else {
                continue;
            };
            let is_beside = path::parent(&file) == stage.folder;
            if (is_beside && has_inputs_or_outputs(&other.meaning))
                || (reading.is_followed() && other.meaning.is_contract())
            {
                all.push(other);
            }
        }
        all
    }

    fn read_file(&self, file: &Path) -> Option<Contract> {
        let document = self.files.document(file)?;
        Some(Contract {
            file: file.to_owned(),
            meaning: self.files.meaning(&document),
            others: Vec::new(),
            document,
        })
    }
}

fn has_inputs_or_outputs(meaning: &Meaning) -> bool {
    meaning.part(PartKind::Inputs).is_some() || meaning.part(PartKind::Outputs).is_some()
}
