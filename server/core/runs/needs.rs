//! What a stage needs before it can run, and which run each of its files is of.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::context::is_a_form_or_guide;
use crate::model::{Citation, PartKind};
use crate::path;
use crate::reading::flow::{self, Handoff};
use crate::reading::{self, Confidence};
use crate::text::Span;
use crate::workspace::{Link, Promise, Silence, Source, Stage, State, Verdict, Workspace};

use super::written::{is_blank, written_by};

/// Files, by the run that each belongs to.
#[derive(Default)]
pub(super) struct ByRun {
    shared: Vec<PathBuf>,
    pub own: FxHashMap<String, Vec<PathBuf>>,
    /// Whether each run needs files of its own, so that the shared ones are not enough.
    pub is_per_run: bool,
}

impl ByRun {
    fn add(&mut self, run: Option<&str>, file: PathBuf) {
        self.is_per_run |= run.is_some();
        match run {
            Some(run) => self.own.entry(run.to_owned()).or_default().push(file),
            None => self.shared.push(file),
        }
    }

    /// What a stage has written. If it promises each run a file, one that is of no run is not among them.
    pub fn written(workspace: &Workspace, promises: &[Promise], files: BTreeSet<PathBuf>) -> Self {
        let (runs, is_promised) = (workspace.runs(), promises_each_run(workspace, promises));
        let mut written = Self {
            is_per_run: is_promised,
            ..Self::default()
        };
        for file in files {
            let run = runs.of(&file);
            if run.is_some()
                || !(runs.doubt(&file).is_some() || (is_promised && workspace.is_stray(&file)))
            {
                written.add(run, file);
            }
        }
        written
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

    /// The folders of all its files, some of them more than once.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let files = self.own.values().flatten().chain(&self.shared);
        let folders = files.map(|file| path::parent(file));
        folders.dedup_by(|one, next| one.as_os_str() == next.as_os_str())
    }

    pub fn has(&self, workspace: &Workspace, file: &Path) -> bool {
        let own = workspace.runs().of(file).and_then(|run| self.own.get(run));
        own.unwrap_or(&self.shared).iter().any(|one| one == file)
    }

    /// Whether a run has something here.
    pub fn serves(&self, run: Option<&str>) -> bool {
        match run {
            Some(run) if self.is_per_run => self.own.contains_key(run),
            _ => !self.shared.is_empty() || !self.own.is_empty(),
        }
    }
}

fn promises_each_run(workspace: &Workspace, promises: &[Promise]) -> bool {
    let runs = workspace.runs();
    let has_blank = |promise: &Promise| {
        promise.is_firm && !promise.is_optional && runs.has_blank(&workspace.show(promise.place()))
    };
    runs.names().len() > 0 && promises.iter().any(has_blank)
}

/// One input of a stage.
pub(super) struct Need {
    /// Its path from the workspace's folder. `None` for all that a stage writes, which is named in words.
    pub written: Option<String>,
    pub files: ByRun,
    pub citations: Vec<Citation>,
    /// The stage that writes it, by its place in the workspace.
    pub producer: Option<usize>,
    pub is_required: bool,
    /// Whether its path, or a linked folder on that, leaves the project. Then `files` has nothing.
    pub is_outside: bool,
    /// The row, where that offers a choice of files and any one will do.
    pub choice: Option<Span>,
}

pub(super) fn needs(workspace: &Workspace, stage: &Stage, contract: &Source) -> Vec<Need> {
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

    let mut handoffs = flow::handoffs_in_words(&contract.meaning);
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
                    .exists(&workspace.outputs.output_folder(writer));
            needs.push(Need {
                written: None,
                files: ByRun::written(workspace, &promises, outputs),
                citations: Vec::new(),
                producer,
                is_required,
                is_outside: false,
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
    // git drops an input folder that is empty or ignored, and its material is needed all the same.
    let is_dropped = matches!(
        verdict,
        Verdict::Silent(Silence::InputFolder | Silence::Ignored)
    );
    let is_outside = to.state == State::Outside
        || (to.state != State::File && !workspace.files.is_inside(&to.reached));
    let is_needed = (is_supplied && is_declared && (to.is_sound() || is_dropped)) || is_broken;
    // A README says what to put in its folder.
    let is_a_guide =
        |file: &Path| is_supplied && to.state != State::File && path::is_readme(path::name(file));
    let counts =
        |file: &Path| !(is_a_guide(file) || (producer.is_some() && is_blank(workspace, file)));
    let mut files = ByRun::default();
    if let Some(producer) = producer.as_ref().filter(|_| to.state == State::Folder) {
        let mut outputs = workspace.files.expand_all(to).files;
        outputs.retain(|file| counts(file));
        files = ByRun::written(workspace, &workspace.outputs.promises(producer), outputs);
    } else {
        for (run, file) in workspace.files_of_all_runs(input) {
            if counts(&file) && (run.is_some() || !is_a_form_or_guide(workspace, to, &file)) {
                files.add(run, file);
            }
        }
    }
    Some(Need {
        written: Some(written),
        files,
        citations: reference.citations.clone(),
        is_required: (producer.is_some() && is_choice)
            || ((producer.is_some() || is_needed) && !reading.is_conditional()),
        is_outside,
        choice: is_choice.then_some(reference.entry),
        producer: producer.and_then(|producer| workspace.layout.position_of(&producer.folder)),
    })
}
