//! The result of `icm.stages`: a workspace's stages, runs, rooms and tasks, for a view to show.

use serde_json::{Value, json};

use super::session::Session;
use icm_core::context::Cost;
use icm_core::runs::{Run, Standing, Status};
use icm_core::workspace::{Stage, Unit, Workspace};
use icm_core::{limits, path};

impl Session {
    pub(super) fn overview(&self, workspace: &Workspace) -> Value {
        let status = Status::of(workspace);
        let mut stages = Vec::new();
        for (stage, standing) in workspace.stages().iter().zip(&status.stages) {
            let mut entry = self.standing(workspace, stage, standing);
            entry["contract"] = json!(self.documents.uri(&stage.contract));
            entry["name"] = stage.name().into();
            entry["ordered"] = stage.numbered().is_some().into();
            entry["tokens"] = Cost::of_stage(workspace, stage).total.into();
            entry["budget"] = workspace.config.settings.budgets.stage.into();
            stages.push(entry);
        }
        let (rooms, tasks) = self.rooms_and_tasks(workspace);
        json!({
            "uri": self.documents.uri(workspace.root()),
            "name": path::name(workspace.root()),
            "stages": stages,
            "runs": status.runs.iter().map(|run| self.run(workspace, run)).collect::<Vec<_>>(),
            "problems": status.problems,
            "unanswered": workspace.open_questions().len(),
            "rooms": rooms,
            "tasks": tasks,
        })
    }

    fn standing(&self, workspace: &Workspace, stage: &Stage, standing: &Standing) -> Value {
        json!({
            "uri": self.documents.uri(&stage.folder),
            "state": standing.state,
            "reason": standing.reason,
            "step": standing.step(workspace),
            "review": standing.review,
            "recorded": standing.is_recorded,
            "outputs": standing.outputs.iter().filter_map(|file| self.documents.uri(file)).collect::<Vec<_>>(),
            "lacking": standing.lacking,
        })
    }

    fn run(&self, workspace: &Workspace, run: &Run) -> Value {
        let is_one_of_few = (1..=limits::COSTED_RUNS).contains(&workspace.runs().names().len());
        let in_run = workspace
            .in_run(run.name.as_deref())
            .ok()
            .filter(|_| is_one_of_few);
        let mut stages = Vec::new();
        for (stage, standing) in workspace.stages().iter().zip(&run.stages) {
            let mut entry = self.standing(workspace, stage, standing);
            entry["inRun"] = run.goes_through(workspace, stage).into();
            if let Some(in_run) = &in_run {
                entry["tokens"] = Cost::of_stage(in_run, stage).total.into();
            }
            stages.push(entry);
        }
        let next = run.advice(workspace).map_or_else(
            |why_none| why_none,
            |step| step[..1].to_uppercase() + &step[1..],
        );
        json!({ "name": run.name, "next": next, "stages": stages })
    }

    fn rooms_and_tasks(&self, workspace: &Workspace) -> (Vec<Value>, Vec<Value>) {
        let budget = workspace.config.settings.budgets.stage;
        let (mut rooms, mut tasks) = (Vec::new(), Vec::new());
        let all_rooms = workspace.rooms();
        for unit in workspace.units().into_iter().skip(workspace.stages().len()) {
            let mut entry = json!({ "name": unit.name(), "budget": budget });
            entry["tokens"] = Cost::of_unit(workspace, &unit).total.into();
            match unit {
                Unit::Room(room) => {
                    entry["uri"] = json!(self.documents.uri(&room.folder));
                    entry["contract"] = json!(self.documents.uri(&room.file));
                    rooms.push(entry);
                }
                Unit::Task(task) => {
                    let room = all_rooms.iter().find(|room| room.file == task.file);
                    entry["uri"] = json!(self.documents.uri(&task.file));
                    entry["line"] = task.line.into();
                    entry["room"] = json!(room.and_then(|room| self.documents.uri(&room.folder)));
                    tasks.push(entry);
                }
                Unit::Stage(_) => {}
            }
        }
        (rooms, tasks)
    }
}
