//! The commands that ask about a workspace. `docs/protocol.md` describes them.

use serde_json::{Value, json};
use tower_lsp::lsp_types::MessageType;

use super::argument::Argument;
use super::changes::Reply;
use super::command_names::*;
use super::outbox::Message;
use super::session::Session;
use crate::context::{Bundle, Cost, Status};
use crate::error::Result;
use crate::path::Within;
use crate::report::{self, graph::Graph};
use crate::workspace::{Layer, Unit, Workspace};
use crate::{path, refuse, words};

impl Session {
    pub fn execute(&mut self, command: &str, argument: &Argument) -> Result<Reply> {
        let value = match command {
            STAGES => {
                let workspaces = self.chosen_workspaces(argument)?;
                json!({ "workspaces": workspaces.iter().map(|one| self.stages(one)).collect::<Vec<_>>() })
            }
            GRAPH => {
                let workspaces = self.chosen_workspaces(argument)?;
                let Some(first) = workspaces.first() else {
                    refuse!("there is no ICM workspace here; create one first")
                };
                let base = first.root().ancestors().find(|folder| {
                    workspaces
                        .iter()
                        .all(|other| other.root().is_within(folder))
                });
                Graph::new(&workspaces, base.unwrap_or(first.root()))
                    .html()
                    .into()
            }
            COST => match self.locate_unit(argument)? {
                (workspace, Some(unit)) => {
                    report::plain(&report::cost::detail(&workspace, &unit)).into()
                }
                (workspace, None) => {
                    report::plain(&report::cost::overview(&workspace, workspace.root())).into()
                }
            },
            STATUS => self
                .locate(argument.uri.as_ref())
                .map(|(workspace, _)| {
                    report::plain(&report::status::draw(&workspace, workspace.root()))
                })?
                .into(),
            CONTEXT => {
                let (workspace, unit) = self.unit(argument)?;
                let bundle = Bundle::of_unit(&workspace, &unit);
                json!({ "text": bundle.text, "leftOut": bundle.left_out, "onDemand": bundle.on_demand })
            }
            SHOW_COST => {
                let (workspace, unit) = self.unit(argument)?;
                let cost = Cost::of_unit(&workspace, &unit);
                let layers = Layer::ALL.map(|layer| {
                    format!(
                        "{} {}",
                        layer.name(),
                        words::thousands(cost.in_layer(layer))
                    )
                });
                self.outbox.send(Message::Show(
                    MessageType::INFO,
                    format!(
                        "{} loads {}: {}.",
                        unit.name(),
                        words::count(cost.total, "token"),
                        layers.join(", ")
                    ),
                ));
                Value::Null
            }
            SECTIONS => self.sections(argument.uri.as_ref())?,
            QUESTIONS => self.questions(argument)?,
            _ => return self.change(command, argument.clone()),
        };
        Ok(Reply::Value(value))
    }

    fn questions(&mut self, argument: &Argument) -> Result<Value> {
        let (workspace, _) = self.locate(argument.uri.as_ref())?;
        let mut all = Vec::new();
        for question in workspace.open_questions() {
            let files: Vec<_> = question
                .files
                .iter()
                .filter_map(|file| self.documents.uri(file))
                .collect();
            all.push(json!({ "name": question.name, "question": question.text, "isYesOrNo": question.is_yes_or_no, "files": files }));
        }
        Ok(all.into())
    }

    fn stages(&self, workspace: &Workspace) -> Value {
        let stages = workspace.stages().iter().zip(Status::of(workspace).stages).map(|(stage, standing)| {
            json!({
                "uri": self.documents.uri(&stage.folder),
                "contract": self.documents.uri(&stage.contract),
                "name": stage.name(),
                "ordered": stage.numbered().is_some(),
                "state": standing.state,
                "reason": standing.reason,
                "tokens": Cost::of_stage(workspace, stage).total,
                "budget": workspace.config.settings.budgets.stage,
                "outputs": standing.outputs.iter().filter_map(|file| self.documents.uri(file)).collect::<Vec<_>>(),
            })
        });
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
        json!({
            "unanswered": workspace.open_questions().len(),
        "rooms": rooms,
            "tasks": tasks,
            "uri": self.documents.uri(workspace.root()),
            "name": path::name(workspace.root()),
            "stages": stages.collect::<Vec<_>>(),
        })
    }
}
