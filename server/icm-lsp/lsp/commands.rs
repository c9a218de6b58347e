//! The commands that ask about a workspace. `docs/protocol.md` describes them.

use serde_json::{Value, json};
use tower_lsp::lsp_types::MessageType;

use super::argument::Argument;
use super::changes::Reply;
use super::command_names::*;
use super::outbox::Message;
use super::session::Session;
use icm_api::report::trace::Traced;
use icm_api::report::{self, graph::Graph};
use icm_core::context::{Bundle, Cost};
use icm_core::error::Result;
use icm_core::path::Within;
use icm_core::trace::{Edits, Tracer};
use icm_core::workspace::Layer;
use icm_core::{refuse, runs, words};

impl Session {
    pub fn execute(&mut self, command: &str, argument: &Argument) -> Result<Reply> {
        let run = argument.run.as_deref();
        let value = match command {
            STAGES => {
                let workspaces = self.chosen_workspaces(argument)?;
                json!({ "workspaces": workspaces.iter().map(|one| self.overview(one)).collect::<Vec<_>>() })
            }
            GRAPH => self.graph(argument)?.into(),
            COST => match self.locate_unit(argument)? {
                (workspace, Some(unit)) => {
                    report::plain(&report::cost::detail(&workspace.in_run(run)?, &unit)).into()
                }
                (workspace, None) => report::plain(&report::cost::overview(
                    &workspace.in_run(run)?,
                    workspace.root(),
                ))
                .into(),
            },
            STATUS => {
                let (workspace, _) = self.locate(argument.uri.as_ref())?;
                report::plain(&report::status::draw(
                    &workspace.in_run(run)?,
                    workspace.root(),
                ))
                .into()
            }
            CONTEXT => self.context(argument)?,
            SHOW_COST => self.show_cost(argument).map(|()| Value::Null)?,
            TRACE => {
                let (workspace, _) = self.locate(argument.uri.as_ref())?;
                let file = argument
                    .uri
                    .as_ref()
                    .and_then(|uri| self.documents.path(&self.index, uri));
                let tracer = Tracer::new(&workspace, file.as_deref().unwrap_or(workspace.root()))?;
                report::plain(
                    &Traced::new(&tracer, argument.line.map(|line| line.saturating_add(1)))?
                        .draw(workspace.root()),
                )
                .into()
            }
            EDITS => {
                let (workspace, _) = self.locate(argument.uri.as_ref())?;
                report::plain(&report::edits::draw(
                    &workspace,
                    &Edits::of(&workspace)?,
                    workspace.root(),
                ))
                .into()
            }
            SECTIONS => self.sections(argument.uri.as_ref())?,
            QUESTIONS => self.questions(argument)?,
            _ => return self.change(command, argument.clone()),
        };
        Ok(Reply::Value(value))
    }

    fn graph(&mut self, argument: &Argument) -> Result<String> {
        let mut workspaces = self.chosen_workspaces(argument)?;
        if let (Some(run), [only]) = (&argument.run, &mut workspaces[..]) {
            only.choose_run(run)?;
        }
        let Some(first) = workspaces.first() else {
            refuse!("there is no ICM workspace here; create one first")
        };
        let base = first.root().ancestors().find(|folder| {
            workspaces
                .iter()
                .all(|other| other.root().is_within(folder))
        });
        Ok(Graph::new(&workspaces, base.unwrap_or(first.root())).html())
    }

    fn context(&mut self, argument: &Argument) -> Result<Value> {
        let (workspace, unit) = self.unit(argument)?;
        let file = argument
            .uri
            .as_ref()
            .and_then(|uri| self.documents.path(&self.index, uri));
        let implied = file.and_then(|file| workspace.runs().of(&file));
        let mut workspace = workspace.in_run(argument.run.as_deref().or(implied))?;
        if workspace.run.is_none() {
            runs::choose_for(&mut workspace, &unit);
        }
        let bundle = Bundle::of_unit(&workspace, &unit);
        Ok(
            json!({ "text": bundle.text, "leftOut": bundle.left_out, "onDemand": bundle.on_demand, "run": workspace.run, "warning": runs::shut_gate(&workspace, &unit) }),
        )
    }

    fn show_cost(&mut self, argument: &Argument) -> Result<()> {
        let (workspace, unit) = self.unit(argument)?;
        let cost = Cost::of_unit(&workspace, &unit);
        let layers = Layer::ALL.map(|layer| {
            format!(
                "{} {}",
                layer.name(),
                words::thousands(cost.in_layer(layer))
            )
        });
        let message = format!(
            "{} loads {}: {}.",
            unit.name(),
            words::count(cost.total, "token"),
            layers.join(", ")
        );
        self.outbox.send(Message::Show(MessageType::INFO, message));
        Ok(())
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
}
