//! Which stages, runs, rooms and tasks does each workspace have? It is for an editor's view.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::status::Standing;
use crate::{Snapshot, Target};
use icm_core::context::Cost;
use icm_core::workspace::{self, Unit};
use icm_core::{limits, path, receipts, rules, runs};

/// A `file:` URI, in the editor's own spelling.
pub type Uri = String;
pub type UriOf<'a> = &'a dyn Fn(&Path) -> Uri;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Place {
    /// A file or folder. With none, every workspace is meant
    pub uri: Target,
}

#[derive(Serialize, JsonSchema)]
pub struct Overview {
    workspaces: Vec<Workspace>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Workspace {
    uri: Uri,
    name: String,
    /// Each over all of its runs
    stages: Vec<Stage>,
    runs: Vec<Run>,
    closed_runs: Vec<String>,
    /// Whether its paths have a blank for the run, so that one can be started
    can_have_runs: bool,
    rooms: Vec<Room>,
    tasks: Vec<Task>,
    /// A fault in the settings, and the records and outputs that were passed over, as sentences
    problems: Vec<String>,
    /// How many questions set-up has left
    unanswered: usize,
}

#[derive(Serialize, JsonSchema)]
struct Costed {
    /// Its folder, or the file that holds a task's row
    uri: Uri,
    name: String,
    tokens: usize,
    budget: usize,
}

#[derive(Serialize, JsonSchema)]
struct Stage {
    #[serde(flatten)]
    costed: Costed,
    #[serde(flatten)]
    standing: Standing,
    contract: Uri,
    /// Whether it has a number
    ordered: bool,
}

#[derive(Serialize, JsonSchema)]
struct Run {
    /// Null where the paths have no blank
    name: Option<String>,
    /// The next step, or why there is none
    next: String,
    /// In the order of the workspace's stages
    stages: Vec<StageInRun>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct StageInRun {
    uri: Uri,
    #[serde(flatten)]
    standing: Standing,
    /// Whether the run goes through it
    in_run: bool,
    /// The run's own, if there are at most 20 runs
    #[serde(skip_serializing_if = "Option::is_none")]
    tokens: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Room {
    #[serde(flatten)]
    costed: Costed,
    contract: Uri,
}

#[derive(Serialize, JsonSchema)]
struct Task {
    #[serde(flatten)]
    costed: Costed,
    /// Counted from 0
    line: usize,
    /// Null for a row of the workspace's map or router
    room: Option<Uri>,
}

impl Overview {
    pub fn of(snapshot: &Snapshot, place: &Place, uri: UriOf) -> Self {
        let roots = snapshot.roots(&place.uri).unwrap_or_default();
        let workspaces = roots
            .iter()
            .filter_map(|root| snapshot.open_for_a_view(root));
        Self {
            workspaces: workspaces.map(|one| Workspace::new(&one, uri)).collect(),
        }
    }
}

impl Workspace {
    fn new(workspace: &workspace::Workspace, uri: UriOf) -> Self {
        let mut status = receipts::status(workspace);
        if !rules::settings_problems(&workspace.config).is_empty() {
            let fault = "`icm.toml` has a fault. Until it is mended, no flags are shown here, and costs and states may be wrong.";
            status.problems.insert(0, fault.to_owned());
        }
        let costed = |unit: &Unit, path: &Path| Costed {
            uri: uri(path),
            name: unit.name().to_owned(),
            tokens: Cost::of_unit(workspace, unit).total,
            budget: workspace.config.settings.budgets.stage,
        };
        let stages = workspace
            .stages()
            .iter()
            .zip(&status.stages)
            .map(|(stage, standing)| Stage {
                costed: costed(&Unit::Stage(stage.clone()), &stage.folder),
                standing: Standing::new(workspace, standing, uri),
                contract: uri(&stage.contract),
                ordered: stage.numbered().is_some(),
            });
        let (mut rooms, mut tasks, all_rooms) = (Vec::new(), Vec::new(), workspace.rooms());
        for unit in &workspace.units() {
            match unit {
                Unit::Room(room) => rooms.push(Room {
                    costed: costed(unit, &room.folder),
                    contract: uri(&room.file),
                }),
                Unit::Task(task) => {
                    let room = all_rooms.iter().find(|room| room.file == task.file);
                    tasks.push(Task {
                        costed: costed(unit, &task.file),
                        line: task.line,
                        room: room.map(|room| uri(&room.folder)),
                    });
                }
                Unit::Stage(_) => {}
            }
        }
        Self {
            uri: uri(workspace.root()),
            name: path::name(workspace.root()).to_owned(),
            stages: stages.collect(),
            runs: status
                .runs
                .iter()
                .map(|run| Run::new(workspace, run, uri))
                .collect(),
            closed_runs: Vec::from_iter(workspace.closed_runs().iter().map(|run| run.name.clone())),
            can_have_runs: workspace.runs().are_possible(),
            rooms,
            tasks,
            problems: status.problems,
            unanswered: workspace.open_questions().len(),
        }
    }
}

impl Run {
    fn new(workspace: &workspace::Workspace, run: &runs::Run, uri: UriOf) -> Self {
        let is_one_of_few = (1..=limits::COSTED_RUNS).contains(&workspace.runs().names().len());
        let in_run = workspace
            .in_run(run.name.as_deref())
            .ok()
            .filter(|_| is_one_of_few);
        let stages = workspace
            .stages()
            .iter()
            .zip(&run.stages)
            .map(|(stage, standing)| StageInRun {
                uri: uri(&stage.folder),
                standing: Standing::new(workspace, standing, uri),
                in_run: run.goes_through(workspace, stage),
                tokens: in_run
                    .as_ref()
                    .map(|in_run| Cost::of_stage(in_run, stage).total),
            });
        Self {
            name: run.name.clone(),
            next: run.next_step(workspace),
            stages: stages.collect(),
        }
    }
}
