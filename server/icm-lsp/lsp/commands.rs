//! The commands that editor plugins call, a row for each. `docs/protocol.md` describes them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::lsp_types::{MessageType, Url};

use super::changes::Reply;
use super::convert;
use super::outbox::Message;
use super::protocol::{self, ApplyAction, Changed};
use super::session::Session;
use crate::plugin::PLUGIN;
use icm_api::changes::*;
use icm_api::questions::Question;
use icm_api::questions::context::Context;
use icm_api::questions::cost::Cost;
use icm_api::questions::document::DocumentText;
use icm_api::questions::edits::Edits;
use icm_api::questions::graph::Graph;
use icm_api::questions::here::Here;
use icm_api::questions::history::History;
use icm_api::questions::overview::{Overview, Place};
use icm_api::questions::reads::Reads;
use icm_api::questions::review::{Review, Spelling};
use icm_api::questions::set_up::BeforeInit;
use icm_api::questions::status::Status;
use icm_api::questions::trace::Trace;
use icm_api::undo::Undo;
use icm_api::{Snapshot, report};
use icm_core::error::{Error, ErrorKind, Result};
use icm_core::{refuse, words};

pub static COMMANDS: LazyLock<Vec<Command>> = LazyLock::new(|| {
    vec![
        question("icm.stages", |session, snapshot, place: Place| {
            let uri = |file: &Path| session.documents.uri_text(file);
            Ok(Overview::of(snapshot, &place, &uri))
        }),
        question("icm.here", |session, snapshot, place: Place| {
            let uri = |file: &Path| session.documents.uri_text(file);
            Ok(Here::of(
                snapshot,
                place,
                session.documents.in_front(),
                &uri,
            ))
        }),
        question("icm.status", text::<Status>),
        question("icm.cost", text::<Cost>),
        question("icm.trace", text::<Trace>),
        question("icm.sources", |session, snapshot, trace: Trace| {
            let mut report = trace.answer(snapshot)?;
            for shown in report.paths_mut() {
                let file = icm_core::path::join(&snapshot.folder, shown);
                *shown = session.documents.uri_text(&file);
            }
            Ok(report)
        }),
        question("icm.document", text::<DocumentText>),
        question("icm.edits", text::<Edits>),
        question("icm.reads", text::<Reads>),
        question("icm.review", |session, snapshot, review: Review| {
            let reviewed = review.find(snapshot)?;
            let mut answer = reviewed.report(Spelling {
                name_of: &|file| session.documents.uri_text(file),
                unit: session.client.unit,
            });
            let drawn = report::review::draw(&reviewed.for_a_terminal(snapshot));
            answer.text = Some(report::plain(&drawn));
            Ok(answer)
        }),
        question("icm.context", |_, snapshot, context: Context| {
            context.answer(snapshot)
        }),
        question("icm.history", |_, snapshot, history: History| {
            history.answer(snapshot)
        }),
        question("icm.graph", |_, snapshot, graph: Graph| {
            graph.page(snapshot)
        }),
        question(protocol::SHOW_COST, |session, snapshot, cost: Cost| {
            let message = cost.by_layer(snapshot)?;
            session
                .outbox
                .send(Message::Show(MessageType::INFO, message));
            Ok(())
        }),
        question(
            protocol::SHOW_REVIEW,
            |session, snapshot, review: Review| {
                let message = text(session, snapshot, review)?;
                session
                    .outbox
                    .send(Message::Show(MessageType::INFO, message));
                Ok(())
            },
        ),
        question("icm.sections", |session, snapshot, adopt: Adopt| {
            let mut sections = adopt.answer(snapshot)?;
            session.spell_as_uris([&mut sections.map]);
            Ok(sections)
        }),
        question("icm.questions", |session, snapshot, set_up: SetUp| {
            let mut questions = set_up.answer(snapshot)?;
            session.spell_as_uris(questions.iter_mut().flat_map(|one| &mut one.files));
            Ok(questions)
        }),
        question("icm.beforeInit", |_, snapshot, folder: BeforeInit| {
            folder.answer(snapshot)
        }),
        question("icm.beforeNewRun", |_, snapshot, run: NewRun| {
            run.question(snapshot)
        }),
        change("icm.init", deliver::<Init>),
        change("icm.newRun", deliver::<NewRun>),
        change("icm.closeRun", deliver::<CloseRun>),
        change("icm.reopenRun", deliver::<ReopenRun>),
        change(protocol::ADD_STAGE, deliver::<AddStage>),
        change("icm.renameStage", deliver::<RenameStage>),
        change("icm.moveStage", deliver::<MoveStage>),
        change(protocol::REMOVE_STAGE, deliver::<RemoveStage>),
        change("icm.rewire", deliver::<Rewire>),
        change(protocol::ADD_ROOM, deliver::<AddRoom>),
        change(protocol::MOVE_SECTION, deliver::<MoveSection>),
        change("icm.adopt", deliver::<Adopt>),
        change(
            "icm.connect",
            |session, snapshot, to: Connection, is_dry_run| {
                deliver(session, snapshot, Connect(to, PLUGIN), is_dry_run)
            },
        ),
        change(protocol::SET_UP, deliver::<SetUp>),
        change("icm.done", deliver::<Done>),
        change(protocol::APPROVE, deliver::<Approve>),
        change("icm.restore", deliver::<Restore>),
        change(
            protocol::APPLY_ACTION,
            |session, snapshot, action: ApplyAction, is_dry_run| {
                let action = Action {
                    file: action.uri.0,
                    range: [action.range.start, action.range.end].map(convert::from_position),
                    unit: session.client.unit,
                    title: action.title,
                };
                deliver(session, snapshot, action, is_dry_run)
            },
        ),
        change::<Undo>("icm.undo", Session::undo),
    ]
});

type Run = dyn Fn(&Session, &Snapshot, Value) -> Result<Reply> + Send + Sync;

pub struct Command {
    pub name: &'static str,
    pub only_reads: bool,
    run: Box<Run>,
    /// Those of its argument and its result, from which the plugins' types and the manual are generated.
    #[cfg_attr(not(test), expect(dead_code))]
    pub schemas: [fn(&mut SchemaGenerator) -> Schema; 2],
}

fn question<P, A>(name: &'static str, answer: fn(&Session, &Snapshot, P) -> Result<A>) -> Command
where
    P: DeserializeOwned + JsonSchema + 'static,
    A: Serialize + JsonSchema + 'static,
{
    let run = move |session: &Session, snapshot: &Snapshot, argument| {
        Ok(Reply::Value(json!(answer(
            session,
            snapshot,
            parse(argument)?
        )?)))
    };
    Command {
        name,
        only_reads: true,
        run: Box::new(run),
        schemas: [
            SchemaGenerator::subschema_for::<P>,
            SchemaGenerator::subschema_for::<A>,
        ],
    }
}

/// Every change also takes `dryRun`.
fn change<P>(name: &'static str, make: fn(&Session, &Snapshot, P, bool) -> Result<Reply>) -> Command
where
    P: DeserializeOwned + JsonSchema + 'static,
{
    let run = move |session: &Session, snapshot: &Snapshot, mut argument: Value| {
        let dry_run = argument
            .as_object_mut()
            .and_then(|fields| fields.remove("dryRun"));
        let is_dry_run = dry_run.map_or(Ok(false), parse)?;
        make(session, snapshot, parse(argument)?, is_dry_run)
    };
    Command {
        name,
        only_reads: false,
        run: Box::new(run),
        schemas: [
            SchemaGenerator::subschema_for::<P>,
            SchemaGenerator::subschema_for::<Changed>,
        ],
    }
}

fn text<Q: Question>(_: &Session, snapshot: &Snapshot, question: Q) -> Result<String> {
    Ok(report::plain(&question.text(snapshot)?))
}

fn deliver<C: Into<Change>>(
    session: &Session,
    snapshot: &Snapshot,
    change: C,
    is_dry_run: bool,
) -> Result<Reply> {
    session.deliver(snapshot, change.into(), is_dry_run)
}

fn parse<P: DeserializeOwned>(argument: Value) -> Result<P> {
    serde_json::from_value(argument).map_err(|error| {
        let message =
            format!("the argument must be an object as docs/protocol.md describes: {error}");
        Error::new(message).of_kind(ErrorKind::BadArgument)
    })
}

impl Command {
    pub fn named(name: &str) -> Result<&'static Self> {
        let names = COMMANDS.iter().map(|command| command.name);
        match COMMANDS.iter().find(|command| command.name == name) {
            Some(command) => Ok(command),
            None => refuse!(
                "there is no command `{name}`; {}",
                words::suggest(words::nearest(name, names), "docs/protocol.md lists them")
            ),
        }
    }

    /// The API takes paths, so the fields that hold a URI are turned into those first.
    pub fn run(&self, session: &mut Session, mut argument: Value) -> Result<Reply> {
        if let Some(fields) = argument.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        for field in ["uri", "after"] {
            if let Some(value) = argument.get_mut(field) {
                *value = session.path_of(&parse(value.take())?)?.into();
            }
        }
        let files = argument.get_mut("files").and_then(Value::as_array_mut);
        for file in files.into_iter().flatten() {
            *file = session.path_of(&parse(file.take())?)?.into();
        }
        let about = argument.get("uri").and_then(Value::as_str);
        let mut snapshot = session.snapshot(about.map(AsRef::as_ref));
        snapshot.index = snapshot.index.waiting();
        (self.run)(session, &snapshot, argument)
    }
}

impl Session {
    fn path_of(&self, uri: &Url) -> Result<String> {
        let path = self.documents.path(&self.index, uri);
        match path.as_ref().and_then(|path| path.to_str()) {
            Some(path) => Ok(path.to_owned()),
            None => refuse!(
                NoWorkspace,
                "this is not a file of an ICM workspace; open one first"
            ),
        }
    }

    /// The API answers with paths, and a plugin wants URIs.
    fn spell_as_uris<'a>(&self, paths: impl IntoIterator<Item = &'a mut PathBuf>) {
        for path in paths {
            *path = self.documents.uri_text(path).into();
        }
    }
}
