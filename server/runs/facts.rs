//! What the contract and the disk say of one stage, gathered once for all runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::reads::Hasher;
use super::record::{Kind, Read};
use crate::context::citations_in_run;
use crate::model::{CONTEXT, Citation, PartKind, pattern};
use crate::path::{self, Within};
use crate::reading::flow::{self, Handoff};
use crate::reading::{self, Confidence};
use crate::text::Span;
use crate::workspace::{Layer, Link, Promise, Source, Stage, State, Verdict, Workspace};

/// Files, by the run that each belongs to.
#[derive(Default)]
pub(super) struct ByRun {
    shared: Vec<PathBuf>,
    own: FxHashMap<String, Vec<PathBuf>>,
}

impl ByRun {
    fn new(workspace: &Workspace, files: BTreeSet<PathBuf>) -> Self {
        let mut sorted = Self::default();
        for file in files {
            match workspace.runs().of(&file) {
                Some(run) => sorted.own.entry(run.to_owned()).or_default().push(file),
                None => sorted.shared.push(file),
            }
        }
        sorted
    }

    /// One run's files and the shared ones, or with no run, all.
    pub fn of(&self, run: Option<&str>) -> Vec<&PathBuf> {
        let mut files: Vec<&PathBuf> = match run {
            Some(run) => self.own.get(run).into_iter().flatten().collect(),
            None => self.own.values().flatten().collect(),
        };
        files.extend(&self.shared);
        files.sort();
        files
    }

    /// In no order.
    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.own.values().flatten().chain(&self.shared)
    }

    /// Whether a run has something here. Where others have files of their own, the shared ones are not enough.
    pub fn serves(&self, run: Option<&str>) -> bool {
        match run {
            Some(run) if !self.own.is_empty() => self.own.contains_key(run),
            _ => !self.shared.is_empty() || !self.own.is_empty(),
        }
    }
}

/// One input of a stage.
pub(super) struct Need {
    /// Its path from the workspace's folder. `None` for all that a stage writes, which is named in words.
    pub written: Option<String>,
    pub files: ByRun,
    citations: Vec<Citation>,
    /// The stage that writes it, by its place in the workspace.
    pub producer: Option<usize>,
    pub is_required: bool,
    /// The row, where that offers a choice of files and any one will do.
    pub choice: Option<Span>,
}

pub struct Facts<'a> {
    workspace: &'a Workspace,
    pub stage: &'a Stage,
    pub(super) outputs: ByRun,
    /// What it has to write. A file that it only updates is not among them.
    promises: Vec<Promise>,
    pub(super) needs: Vec<Need>,
    pub is_gated: bool,
}

impl<'a> Facts<'a> {
    pub fn of(workspace: &'a Workspace, stage: &'a Stage) -> Self {
        let contract = workspace.contract_of(stage);
        let (promises, outputs) = written_by(workspace, stage);
        Self {
            workspace,
            stage,
            outputs: ByRun::new(workspace, outputs),
            promises,
            needs: contract
                .map(|contract| needs(workspace, stage, contract))
                .unwrap_or_default(),
            is_gated: contract
                .is_some_and(|contract| flow::asks_for_review(contract, &contract.meaning)),
        }
    }

    /// Whether each run has outputs of its own here. If not, the stage works for all runs at once.
    pub fn is_per_run(&self) -> bool {
        !self.outputs.own.is_empty()
    }

    /// Empty until the stage has written something for the run.
    pub fn outputs(&self, run: Option<&str>) -> Vec<PathBuf> {
        let files = if self.outputs.serves(run) {
            self.outputs.of(run)
        } else {
            Vec::new()
        };
        files.into_iter().cloned().collect()
    }

    /// Without the files that all runs write, which would be recorded by whichever came last.
    pub fn own_outputs(&self, run: Option<&str>) -> Vec<PathBuf> {
        match run {
            Some(run) => self.outputs.own.get(run).cloned().unwrap_or_default(),
            None => self.outputs(None),
        }
    }

    /// What it has promised, and is not among some outputs.
    pub fn lacking(&self, outputs: &[PathBuf], run: Option<&str>) -> Vec<String> {
        let exists = |place: &PathBuf| {
            !pattern::is_pattern(path::name(place))
                && self.workspace.files.is_folder(place).is_some()
        };
        let is_kept = |promise: &&Promise| {
            promise.is_optional
                || outputs.iter().any(|file| promise.covers(file))
                || promise.places.iter().any(exists)
        };
        let unkept = self.promises.iter().filter(|promise| !is_kept(promise));
        let mut names: Vec<String> = unkept
            .map(|promise| self.filled(&path::relative(&self.stage.folder, promise.place()), run))
            .collect();
        names.dedup();
        names
    }

    pub(super) fn filled(&self, written: &str, run: Option<&str>) -> String {
        run.map_or_else(
            || written.to_owned(),
            |run| self.workspace.runs().fill(written, run),
        )
    }

    /// The contract and the inputs. The map and the router serve every stage, and make none stale.
    pub fn files_read(&self, run: Option<&str>) -> Vec<(&Path, &[Citation])> {
        let sources = self
            .workspace
            .contract_of(self.stage)
            .map(|contract| &*contract.path)
            .into_iter()
            .chain([&*self.stage.contract]);
        let mut files: Vec<(&Path, &[Citation])> = sources.map(|file| (file, &[][..])).collect();
        files.dedup_by_key(|(file, _)| *file);
        for need in &self.needs {
            files.extend(
                need.files
                    .of(run)
                    .into_iter()
                    .map(|file| (&**file, &need.citations[..])),
            );
        }
        files
    }

    /// Each section that it reads, as that stands now.
    pub fn reads(&self, hasher: &Hasher, run: Option<&str>) -> Vec<Read> {
        let mut reads = Vec::new();
        for (file, citations) in self.files_read(run) {
            if let Some(citations) = citations_in_run(self.workspace, file, citations, run) {
                reads.extend(hasher.reads(file, &citations));
            }
        }
        let mut seen = BTreeSet::new();
        reads.retain(|read| seen.insert(read.hash.clone()));
        reads
    }
}

/// What a stage has to write, and the files that it has written.
pub fn written_by(workspace: &Workspace, stage: &Stage) -> (Vec<Promise>, BTreeSet<PathBuf>) {
    let all = workspace.outputs.promises(stage);
    let (updated, promises): (Vec<Promise>, Vec<Promise>) = all
        .iter()
        .filter(|promise| promise.is_firm)
        .cloned()
        .partition(|promise| is_only_updated(workspace, promise));
    let own_folder = workspace.outputs.output_folder(stage);
    let mut outputs = workspace.files.files_in(&own_folder);
    let has_no_folder = workspace.files.is_folder(&own_folder).is_none()
        && !promises
            .iter()
            .any(|promise| promise.place().is_within(&stage.folder));
    for promise in &promises {
        for place in promise
            .own_places()
            .iter()
            .filter(|place| !place.is_within(&own_folder))
        {
            // What a stage also leaves in the project's own folders, such as its code, may have been there before.
            let is_a_products_place = workspace.folders.is_product(place)
                || place.is_within(&stage.folder)
                || workspace.runs().has_blank(&workspace.show(place));
            if has_no_folder || is_a_products_place {
                let is_its_own = |file: &PathBuf| {
                    path::name(file) != CONTEXT
                        && !path::is_readme(path::name(file))
                        && is_working(workspace, promise, file)
                };
                outputs.extend(
                    workspace
                        .files
                        .files_fitting(place)
                        .into_iter()
                        .filter(is_its_own),
                );
            }
        }
    }
    outputs.retain(|file| !updated.iter().any(|promise| promise.covers(file)));
    (promises, outputs)
}

fn is_working(workspace: &Workspace, promise: &Promise, file: &Path) -> bool {
    let is_named = !promise.is_folder
        && !pattern::is_all_pattern(promise.name())
        && !workspace.folders.is_in_references(file);
    is_named
        || workspace.folders.is_product(file)
        || workspace.runs().of(file).is_some()
        || workspace.layer(file) == Layer::Working
}

/// A file of one name, outside the stage, that its contract says it updates, or reads as well as writes.
fn is_only_updated(workspace: &Workspace, promise: &Promise) -> bool {
    let Some(contract) = workspace
        .contract_of(&promise.stage)
        .filter(|_| !promise.place().is_within(&promise.stage.folder))
    else {
        return false;
    };
    flow::is_only_updated(contract, &contract.meaning, promise.span)
        || contract
            .inputs()
            .any(|input| input.to.path == promise.place())
}

fn needs(workspace: &Workspace, stage: &Stage, contract: &Source) -> Vec<Need> {
    let part = contract.meaning.part(PartKind::Inputs);
    // `## Input (input/<id>/)` names the folder that all the rest lies in.
    let in_heading = part
        .into_iter()
        .flat_map(|part| contract.links_in(part.title))
        .filter(|link| workspace.folders.is_in_input_folder(&link.to.path));
    let mut needs: Vec<Need> = contract
        .inputs()
        .chain(in_heading)
        .filter_map(|input| need_of(workspace, stage, input))
        .collect();

    let mut handoffs = flow::handoffs_in_words(contract, &contract.meaning);
    if part.is_none() && needs.iter().all(|need| need.producer.is_none()) {
        // With no inputs to go by, a stage's number is all that says when it runs.
        handoffs.push(Handoff::FromPrevious);
    }
    for handoff in handoffs {
        let is_meant = |other: &Stage| match (handoff, other.numbered()) {
            (Handoff::FromStage(number), Some(name)) => {
                name.number == number && !name.is_side_step()
            }
            (_, name) => name.is_some_and(|name| !name.is_side_step()),
        };
        let producer = workspace
            .stages()
            .iter()
            .rposition(|other| other.precedes(stage) && is_meant(other));
        let is_covered = |need: &Need| {
            need.producer == producer
                || (handoff == Handoff::FromPrevious && need.producer.is_some())
        };
        if let Some(at) = producer.filter(|_| !needs.iter().any(is_covered)) {
            let writer = &workspace.stages()[at];
            let (promises, outputs) = written_by(workspace, writer);
            // Of a stage that names no output, there is no telling whether it has run.
            let is_required = !promises.is_empty()
                || workspace
                    .files
                    .is_folder(&workspace.outputs.output_folder(writer))
                    .is_some();
            needs.push(Need {
                written: None,
                files: ByRun::new(workspace, outputs),
                citations: Vec::new(),
                producer,
                is_required,
                choice: None,
            });
        }
    }
    needs
}

fn need_of(workspace: &Workspace, stage: &Stage, input: Link) -> Option<Need> {
    let Link {
        reference,
        reading,
        to,
        verdict,
        ..
    } = input;
    let producer = workspace
        .outputs
        .producer_of(&to.path)
        .filter(|_| to.is_sound());
    // What a stage reads from itself or from a later stage is a loop back, and never holds it up.
    let is_written_later = |promise: &Promise| {
        stage.precedes(&promise.stage) && promise.is_firm && promise.place() == to.path
    };
    let is_a_loop = match &producer {
        Some(producer) if producer.precedes(stage) => false,
        Some(producer) if producer == stage || stage.precedes(producer) => true,
        _ => workspace
            .outputs
            .promises_around(&to.path)
            .iter()
            .any(is_written_later),
    };
    if is_a_loop {
        return None;
    }
    let written = workspace.show(&to.path);
    let is_supplied =
        workspace.folders.is_in_input_folder(&to.path) || workspace.runs().has_blank(&written);
    let is_declared = reading.confidence == Confidence::Declared || !reading.is_input();
    let is_broken = to.state == State::Missing && matches!(verdict, Verdict::Error(_));
    let is_choice = reading.need == reading::Need::OneOf;
    let is_needed = (is_supplied && is_declared && to.is_sound()) || is_broken;
    let mut files = workspace.files.expand_all(to).files;
    if is_supplied && to.state != State::File {
        // A README says what to put in its folder.
        files.retain(|file| !path::is_readme(path::name(file)));
    }
    Some(Need {
        written: Some(written),
        files: ByRun::new(workspace, files),
        citations: reference.citations.clone(),
        is_required: (producer.is_some() && is_choice)
            || ((producer.is_some() || is_needed) && !reading.is_conditional()),
        choice: is_choice.then_some(reference.entry),
        producer: producer.and_then(|producer| workspace.layout.position_of(&producer.folder)),
    })
}

/// Whether a workspace has a record, or an approval. One that has gone to an archive with its output counts.
pub fn has_any(workspace: &Workspace, kind: Kind) -> bool {
    let outputs: Vec<PathBuf> = workspace
        .stages()
        .iter()
        .flat_map(|stage| written_by(workspace, stage).1)
        .collect();
    has_any_beside(workspace, kind, outputs.iter())
}

/// [`has_any`], given the outputs. The layout has none of those that git ignores.
pub(super) fn has_any_beside<'a>(
    workspace: &'a Workspace,
    kind: Kind,
    outputs: impl Iterator<Item = &'a PathBuf>,
) -> bool {
    let mut folders: Vec<&Path> = outputs
        .chain(&workspace.layout.files)
        .map(|file| path::parent(file))
        .collect();
    folders.dedup_by_key(|folder| folder.as_os_str());
    let mut output_folders = workspace
        .stages()
        .iter()
        .map(|stage| workspace.outputs.output_folder(stage));
    folders
        .iter()
        .any(|folder| kind.exists_in(workspace, folder))
        || output_folders.any(|folder| kind.exists_in(workspace, &folder))
}

/// The stage whose output a file is.
pub fn writer_of(workspace: &Workspace, file: &Path) -> Option<Stage> {
    let has_written = |stage: &&Stage| written_by(workspace, stage).1.contains(file);
    let promised = workspace
        .outputs
        .producer_of(file)
        .filter(|stage| file.is_within(&stage.folder) || !workspace.layout.owns(&stage.folder));
    promised.or_else(|| workspace.stages().iter().find(has_written).cloned())
}
