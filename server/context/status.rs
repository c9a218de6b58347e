//! Where a run stands, judged by file times as make does. No state is kept.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;

use crate::index::modified;
use crate::model::pattern;
use crate::path::{self, Within};
use crate::reading;
use crate::text::Span;
use crate::workspace::{Layer, Link, Promise, Stage, Workspace, Zone};

/// A clone or a copy writes its files within moments of each other, in any order.
const TOLERANCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StageState {
    Waiting,
    Ready,
    Complete,
    Stale,
}

impl StageState {
    pub fn name(self) -> &'static str {
        ["waiting", "ready", "complete", "stale"][self as usize]
    }
}

/// Where one stage stands.
#[derive(Clone, Debug)]
pub struct Standing {
    pub state: StageState,
    /// Why it is waiting or stale.
    pub reason: Option<String>,
    pub outputs: Vec<PathBuf>,
    /// What it promised and has not written, once it has written something.
    pub lacking: Vec<String>,
}

/// One pass through the stages.
pub struct Run {
    /// The slug that its outputs share, where they share one.
    pub topic: Option<String>,
    /// One for each of the workspace's stages.
    pub stages: Vec<Standing>,
}

impl Run {
    /// The stages that can run now: in each numbered group the first that is ready or stale, otherwise all such.
    /// A template, an archive and a submodule have no turn.
    pub fn next<'a>(&self, workspace: &'a Workspace) -> Vec<&'a Stage> {
        let pairs = workspace.stages().iter().zip(&self.stages);
        let due: Vec<&Stage> = pairs
            .filter(|(_, standing)| matches!(standing.state, StageState::Ready | StageState::Stale))
            .filter(|(stage, _)| workspace.folders.zone(&stage.contract) == Zone::Live)
            .map(|(stage, _)| stage)
            .collect();
        due.iter()
            .copied()
            .filter(|stage| !due.iter().any(|other| other.precedes(stage)))
            .collect()
    }
}

pub struct Status {
    /// One for each topic, or a single one without a topic.
    pub runs: Vec<Run>,
    /// One for each stage, over all runs: stale if it is in any, otherwise as far as any has come.
    pub stages: Vec<Standing>,
}

impl Status {
    pub fn of(workspace: &Workspace) -> Self {
        let facts: Vec<Facts> = workspace
            .stages()
            .iter()
            .map(|stage| Facts::of(workspace, stage))
            .collect();
        let topics = topics(&facts);
        let mut names: Vec<Option<&str>> = topics
            .values()
            .map(|topic| Some(topic.as_str()))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        if names.is_empty() {
            names.push(None);
        }
        let runs: Vec<Run> = names
            .into_iter()
            .map(|topic| judge(workspace, &facts, &topics, topic))
            .collect();
        let overall = |(at, facts): (usize, &Facts)| {
            let furthest = runs
                .iter()
                .rev()
                .map(|run| &run.stages[at])
                .max_by_key(|standing| standing.state);
            Standing {
                outputs: facts.outputs.clone(),
                ..furthest.expect("there is at least one run").clone()
            }
        };
        Self {
            stages: facts.iter().enumerate().map(overall).collect(),
            runs,
        }
    }

    pub fn of_stage(workspace: &Workspace, stage: &Stage) -> Option<Standing> {
        let at = workspace
            .stages()
            .iter()
            .position(|other| other.folder == stage.folder)?;
        Some(Self::of(workspace).stages.swap_remove(at))
    }
}

/// What the disk and the contract say of one stage, for every run.
struct Facts {
    outputs: Vec<PathBuf>,
    promises: Vec<Promise>,
    needs: Vec<Need>,
}

struct Need {
    written: String,
    files: BTreeSet<PathBuf>,
    /// The stage that writes it, by its place in the workspace.
    producer: Option<usize>,
    is_required_handoff: bool,
    /// The row, where that offers a choice of files and any one will do.
    choice: Option<Span>,
}

impl Facts {
    fn of(workspace: &Workspace, stage: &Stage) -> Self {
        let promises: Vec<Promise> = workspace
            .outputs
            .promises(stage)
            .iter()
            .filter(|promise| promise.is_firm)
            .cloned()
            .collect();
        let mut outputs = workspace
            .files
            .files_in(&workspace.outputs.output_folder(stage));
        // Some stages write to an output folder that they share, or into a folder of their own naming.
        let has_no_folder = workspace
            .files
            .is_folder(&workspace.outputs.output_folder(stage))
            .is_none()
            && !promises
                .iter()
                .any(|promise| promise.place().is_within(&stage.folder));
        let is_run_product = |place: &&PathBuf| {
            has_no_folder
                || workspace.folders.output_folder_of(place).is_some()
                || place.is_within(&stage.folder)
        };
        let elsewhere = promises
            .iter()
            .flat_map(|promise| &promise.places)
            .filter(is_run_product);
        outputs.extend(
            elsewhere
                .flat_map(|place| workspace.files.files_fitting(place))
                .filter(|file| *file != stage.contract && workspace.layer(file) == Layer::Working),
        );
        let need = |input: Link| {
            let producer = workspace
                .outputs
                .producer_of(&input.to.path)
                .filter(|_| input.to.is_sound());
            // What a stage reads from itself or from a later stage is a loop back, and never holds it up.
            if producer
                .as_ref()
                .is_some_and(|producer| producer.folder == stage.folder || stage.precedes(producer))
            {
                return None;
            }
            let is_choice = input.reading.need == reading::Need::OneOf;
            Some(Need {
                written: workspace.show(&input.to.path),
                files: workspace.files.expand(input.to).files,
                is_required_handoff: producer.is_some()
                    && (is_choice || !input.reading.is_conditional()),
                choice: is_choice.then_some(input.reference.entry),
                producer: producer.and_then(|producer| {
                    workspace
                        .stages()
                        .iter()
                        .position(|other| *other == producer)
                }),
            })
        };
        let needs = workspace
            .contract_of(stage)
            .into_iter()
            .flat_map(|contract| contract.inputs())
            .filter_map(need)
            .collect();
        Self {
            outputs: outputs.into_iter().collect(),
            promises,
            needs,
        }
    }
}

/// The topic of each output that has one. There are topics when at least two stages promise a name with a blank.
fn topics(facts: &[Facts]) -> BTreeMap<PathBuf, String> {
    let stages_with_blanks = facts
        .iter()
        .filter(|facts| {
            facts
                .promises
                .iter()
                .any(|promise| pattern::blank(promise.name()).is_some())
        })
        .count();
    let mut topics = BTreeMap::new();
    for facts in facts.iter().filter(|_| stages_with_blanks > 1) {
        for file in &facts.outputs {
            let name = path::name(file);
            let slugs = facts
                .promises
                .iter()
                .filter_map(|promise| pattern::slug(promise.name(), name));
            if facts.promises.iter().all(|promise| promise.name() != name) {
                // The shortest slug comes from the most specific promise.
                topics.extend(
                    slugs
                        .min_by_key(|slug| slug.len())
                        .map(|slug| (file.clone(), slug.to_owned())),
                );
            }
        }
    }
    topics
}

fn judge(
    workspace: &Workspace,
    facts: &[Facts],
    topics: &BTreeMap<PathBuf, String>,
    topic: Option<&str>,
) -> Run {
    let belongs = |file: &&PathBuf| {
        topics
            .get(*file)
            .is_none_or(|other| Some(other.as_str()) == topic)
    };
    let own = |(stage, facts): (&Stage, &Facts)| {
        let outputs: Vec<PathBuf> = facts.outputs.iter().filter(belongs).cloned().collect();
        let Some(newest) = outputs.iter().filter_map(|file| modified(file)).max() else {
            let is_there = |need: &Need| need.files.iter().any(|file| belongs(&file));
            let has_stand_in = |need: &Need| {
                need.choice.is_some()
                    && facts
                        .needs
                        .iter()
                        .any(|other| other.choice == need.choice && is_there(other))
            };
            let absent = facts
                .needs
                .iter()
                .find(|need| need.is_required_handoff && !is_there(need) && !has_stand_in(need));
            let state = if absent.is_some() {
                StageState::Waiting
            } else {
                StageState::Ready
            };
            return Standing {
                state,
                reason: absent.map(|need| format!("needs `{}`", need.written)),
                outputs,
                lacking: Vec::new(),
            };
        };
        let read = facts
            .needs
            .iter()
            .flat_map(|need| &need.files)
            .filter(belongs)
            .chain([&stage.contract]);
        let changed = newer(read, newest)
            .map(|file| format!("`{}` changed after its newest output", workspace.show(file)));
        let is_kept = |promise: &Promise| {
            promise.is_optional
                || outputs.iter().any(|file| promise.covers(file))
                || promise
                    .places
                    .iter()
                    .any(|place| workspace.files.is_folder(place).is_some())
        };
        let mut lacking: Vec<String> = facts
            .promises
            .iter()
            .filter(|promise| !is_kept(promise))
            .map(|promise| path::relative(&stage.folder, promise.place()))
            .collect();
        lacking.dedup();
        Standing {
            state: if changed.is_some() {
                StageState::Stale
            } else {
                StageState::Complete
            },
            reason: changed,
            outputs,
            lacking,
        }
    };
    let mut stages: Vec<Standing> = workspace.stages().iter().zip(facts).map(own).collect();
    let infected = |stages: &[Standing]| {
        (0..stages.len())
            .filter(|&at| stages[at].state == StageState::Complete)
            .find_map(|at| {
                Some((
                    at,
                    facts[at]
                        .needs
                        .iter()
                        .filter_map(|need| need.producer)
                        .find(|&from| stages[from].state == StageState::Stale)?,
                ))
            })
    };
    while let Some((at, from)) = infected(&stages) {
        stages[at].state = StageState::Stale;
        stages[at].reason = Some(format!(
            "it reads from `{}`, which is stale",
            workspace.stages()[from].name()
        ));
    }
    Run {
        topic: topic.map(str::to_owned),
        stages,
    }
}

/// The file that changed last, if that was after `time`.
fn newer<'a>(files: impl Iterator<Item = &'a PathBuf>, time: SystemTime) -> Option<&'a Path> {
    let (changed, file) = files
        .filter_map(|file| Some((modified(file)?, file)))
        .max()?;
    changed
        .duration_since(time)
        .is_ok_and(|later| later > TOLERANCE)
        .then_some(file)
}
