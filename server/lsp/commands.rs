//! The commands that editor plugins call. `docs/protocol.md` describes them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::lsp_types::{MessageType, Url, WorkspaceEdit};

use super::command_names::{ADD_ROOM, ADD_STAGE, NAMES, SHOW_COST};
use super::outbox::Message;
use super::session::Session;
use crate::context::{Bundle, Cost, Status};
use crate::edit::{self, Place, Plan, UNNAMED};
use crate::error::{Error, Result};
use crate::path::Within;
use crate::report::{self, graph::Graph};
use crate::workspace::{Layer, Stage, Unit, Workspace, search};
use crate::{path, refuse, words};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Argument {
    pub uri: Option<Url>,
    /// With `uri`, the row of a task.
    line: Option<usize>,
    name: Option<String>,
    after: Option<Url>,
    before: bool,
    rewire: bool,
    force: bool,
}

pub enum Reply {
    Value(Value),
    /// An edit for the client to apply, and the result to give once it has.
    Edit(WorkspaceEdit, Value),
}

impl Session {
    pub fn execute(&mut self, command: &str, argument: &Argument) -> Result<Reply> {
        let value = match command {
            "icm.stages" => {
                let workspaces = self.chosen_workspaces(argument)?;
                json!({ "workspaces": workspaces.iter().map(|one| self.stages(one)).collect::<Vec<_>>() })
            }
            "icm.graph" => {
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
            "icm.cost" => match self.locate_unit(argument)? {
                (workspace, Some(unit)) => {
                    report::plain(&report::cost::detail(&workspace, &unit)).into()
                }
                (workspace, None) => {
                    report::plain(&report::cost::overview(&workspace, workspace.root())).into()
                }
            },
            "icm.status" => self
                .locate(argument.uri.as_ref())
                .map(|(workspace, _)| {
                    report::plain(&report::status::draw(&workspace, workspace.root()))
                })?
                .into(),
            "icm.context" => {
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
            _ => {
                let plan = self.plan(command, argument)?;
                let open = plan.open.as_ref().and_then(|file| self.documents.uri(file));
                let result = json!({ "applied": true, "open": open, "notes": plan.notes });
                return Ok(Reply::Edit(self.send_plan(&plan)?, result));
            }
        };
        Ok(Reply::Value(value))
    }

    fn plan(&mut self, command: &str, argument: &Argument) -> Result<Plan> {
        match command {
            ADD_STAGE => {
                let (workspace, stage) = self.locate(argument.uri.as_ref())?;
                let place = stage.as_ref().map_or(
                    Place::Last,
                    if argument.before {
                        Place::Before
                    } else {
                        Place::After
                    },
                );
                let is_free = |name: &String| {
                    !workspace
                        .stages()
                        .iter()
                        .any(|stage| stage.name().ends_with(name))
                };
                let unnamed = || {
                    (1..)
                        .map(|nth| {
                            if nth == 1 {
                                UNNAMED.to_owned()
                            } else {
                                format!("{UNNAMED}-{nth}")
                            }
                        })
                        .find(is_free)
                };
                let name = argument.name.clone().or_else(unnamed).unwrap_or_default();
                edit::add_stage(&workspace, &name, place, argument.rewire)
            }
            ADD_ROOM => {
                let (workspace, _) = self.locate(argument.uri.as_ref())?;
                let file = argument
                    .uri
                    .as_ref()
                    .and_then(|uri| self.documents.path(&self.index, uri));
                let asked_in = workspace
                    .routers()
                    .find(|router| Some(&router.path) == file.as_ref());
                let with_tasks = || {
                    workspace
                        .routers()
                        .find(|router| !router.tasks().is_empty())
                };
                let Some(router) = asked_in
                    .or_else(with_tasks)
                    .or_else(|| workspace.routers().next())
                else {
                    refuse!(
                        "a room needs a map or a router to lead to it; create a CLAUDE.md first"
                    )
                };
                edit::add_room(
                    &workspace,
                    router,
                    argument.name.as_deref().unwrap_or("new-room"),
                )
            }
            "icm.renameStage" => {
                let (workspace, stage) = self.stage(argument.uri.as_ref())?;
                edit::rename_stage(
                    &workspace,
                    &stage,
                    argument.name.as_deref().unwrap_or_default(),
                )
            }
            "icm.moveStage" => {
                let (workspace, stage) = self.stage(argument.uri.as_ref())?;
                let after = argument
                    .after
                    .as_ref()
                    .map(|after| self.stage(Some(after)))
                    .transpose()?;
                edit::move_stage(
                    &workspace,
                    &stage,
                    after.as_ref().map(|(_, after)| after),
                    argument.force,
                )
            }
            _ => refuse!(
                "there is no command `{command}`; {}",
                words::suggest(
                    words::nearest(command, NAMES),
                    "docs/protocol.md lists them"
                )
            ),
        }
    }

    /// The workspace at a URI, or the only one there is, and the stage that the URI is in.
    fn locate(&mut self, uri: Option<&Url>) -> Result<(Rc<Workspace>, Option<Stage>)> {
        let path = uri.and_then(|uri| self.documents.path(&self.index, uri));
        let only = |roots: BTreeSet<PathBuf>| roots.first().cloned().filter(|_| roots.len() == 1);
        let home = path
            .as_ref()
            .and_then(|path| self.tracker.home(&self.index, path));
        let root = home.or_else(|| {
            only(
                self.every_root()
                    .into_iter()
                    .filter(|root| path.as_ref().is_none_or(|path| root.is_within(path)))
                    .collect(),
            )
        });
        let workspace = root
            .and_then(|root| self.workspace_at(&root))
            .ok_or_else(|| {
                Error("this is not in an ICM workspace; open a file of one first".to_owned())
            })?;
        let stage = path.and_then(|path| workspace.layout.stage_of(&path).cloned());
        Ok((workspace, stage))
    }

    fn stage(&mut self, uri: Option<&Url>) -> Result<(Rc<Workspace>, Stage)> {
        match self.locate(uri)? {
            (workspace, Some(stage)) => Ok((workspace, stage)),
            (_, None) => refuse!("this is not in a stage; open a stage's CONTEXT.md first"),
        }
    }

    /// The task on the argument's line, or else the stage or room that its URI is in.
    fn locate_unit(&mut self, argument: &Argument) -> Result<(Rc<Workspace>, Option<Unit>)> {
        let (workspace, _) = self.locate(argument.uri.as_ref())?;
        let Some(path) = argument
            .uri
            .as_ref()
            .and_then(|uri| self.documents.path(&self.index, uri))
        else {
            return Ok((workspace, None));
        };
        let source = argument.line.and_then(|_| workspace.source(&path));
        let tasks = source.map(|source| source.tasks()).unwrap_or_default();
        let task = tasks
            .into_iter()
            .find(|task| Some(task.line) == argument.line);
        let unit = task.map(Unit::Task).or_else(|| workspace.unit_of(&path));
        Ok((workspace, unit))
    }

    fn unit(&mut self, argument: &Argument) -> Result<(Rc<Workspace>, Unit)> {
        match self.locate_unit(argument)? {
            (workspace, Some(unit)) => Ok((workspace, unit)),
            (_, None) => {
                refuse!("this is not in a stage or a room; open the CONTEXT.md of one first")
            }
        }
    }

    /// Every workspace's folder. Asked before the background has found any, it searches for itself.
    pub fn every_root(&self) -> BTreeSet<PathBuf> {
        let mut roots: BTreeSet<PathBuf> = self.tracker.roots().cloned().collect();
        if !self.tracker.has_searched {
            roots.extend(
                self.documents
                    .roots
                    .keys()
                    .flat_map(|root| search(&self.index, root).roots),
            );
        }
        roots
    }

    fn chosen_workspaces(&mut self, argument: &Argument) -> Result<Vec<Workspace>> {
        let roots = match &argument.uri {
            Some(uri) => [self.locate(Some(uri))?.0.root().to_owned()].into(),
            None => self.every_root(),
        };
        Ok(roots
            .iter()
            .filter_map(|root| Workspace::at(&self.index, root, self.documents.root_of(root)))
            .collect())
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
            "rooms": rooms,
            "tasks": tasks,
            "uri": self.documents.uri(workspace.root()),
            "name": path::name(workspace.root()),
            "stages": stages.collect::<Vec<_>>(),
        })
    }
}
