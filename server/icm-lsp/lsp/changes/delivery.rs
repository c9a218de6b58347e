//! Handing a plan to the editor, or writing it for the editor and saying what was written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp::lsp_types::{MessageType, Url, WorkspaceEdit};

use super::wish::{OnDisk, Wish};
use crate::lsp::outbox::Message;
use crate::lsp::session::Session;
use icm_core::edit::{self, Journal, Plan, Route, Step, Transaction};
use icm_core::error::Result;

pub enum Reply {
    Value(Value),
    /// An edit for the client to apply, and the result to give once it has.
    Edit(WorkspaceEdit, Value),
    Write(Writing),
}

type Write = dyn FnOnce(&mut Session) -> Result<Value> + Send;

/// A write that waits until the editor's files agree with the disk's.
pub struct Writing {
    /// The parameters of `icm/willWrite`, for a client that takes it.
    pub notice: Option<Value>,
    pub write: Box<Write>,
}

impl Session {
    /// Whether the server writes a plan itself. The editor's own undo is good for a change of one file's text.
    pub fn writes(&self, plan: &Plan) -> bool {
        self.client.lets_server_write
            && (plan.edits.len() > 1 || !plan.moves.is_empty() || !plan.creates.is_empty())
    }

    /// For a command, whose change a plugin leaves to the server whatever its size.
    pub fn deliver(&mut self, wish: Wish) -> Result<Reply> {
        let plan = wish.plan()?;
        if self.client.lets_server_write {
            return Ok(Reply::Write(self.writing(wish, &plan)));
        }
        let result = json!({ "applied": true, "open": plan.open.as_ref().and_then(|file| self.documents.uri(file)), "notes": plan.notes });
        Ok(Reply::Edit(
            self.send_plan(&wish.workspace.project, &plan)?,
            result,
        ))
    }

    /// The plan as an edit, with its notes shown to the person.
    pub fn send_plan(&mut self, project: &Path, plan: &Plan) -> Result<WorkspaceEdit> {
        let edit = self.workspace_edit(plan)?;
        self.offer(project, [plan]);
        self.show_notes(&plan.notes);
        Ok(edit)
    }

    pub(super) fn show_notes(&self, notes: &[String]) {
        for note in notes {
            self.outbox
                .send(Message::Show(MessageType::INFO, note.clone()));
        }
    }

    pub fn writing(&self, wish: Wish, plan: &Plan) -> Writing {
        let notice = self.notice_of(&wish, plan);
        let on_disk = wish.on_disk;
        Writing {
            notice,
            write: Box::new(move |session| session.write(&on_disk)),
        }
    }

    /// Names what the plan touches, and what it would touch but for some unsaved text.
    pub(super) fn notice_of(&self, wish: &Wish, plan: &Plan) -> Option<Value> {
        let saved = wish.on_disk.plan().unwrap_or_default();
        self.notice(
            &plan.title,
            plan.touched()
                .chain(saved.touched())
                .chain(plan.rests_on.iter()),
        )
    }

    pub(super) fn notice<'a>(
        &self,
        title: &str,
        paths: impl Iterator<Item = &'a PathBuf>,
    ) -> Option<Value> {
        let uris: BTreeSet<Url> = paths.filter_map(|path| self.documents.uri(path)).collect();
        self.client
            .lets_server_write
            .then(|| json!({ "title": title, "uris": uris }))
    }

    fn write(&mut self, wish: &OnDisk) -> Result<Value> {
        let mut journal = Journal::lock(&wish.project)?;
        let plan = wish.plan()?;
        if !plan.is_empty() {
            let route = journal.make(&Transaction::of(&plan, &wish.project)?)?;
            self.changes.watched = Some((wish.project.clone(), true));
            self.announce(&plan.title, &route, &plan.notes, true);
        } else {
            self.show_notes(&[format!("{}: nothing had to change.", plan.title)]);
            self.show_notes(&plan.notes);
        }
        let workspace = wish.workspace();
        let new_stage = workspace
            .stages()
            .iter()
            .find(|stage| Some(&stage.contract) == plan.open.as_ref());
        Ok(json!({
            "applied": true,
            "open": plan.open.and_then(|file| self.documents.uri(&file)),
            "notes": plan.notes,
            "canRewire": new_stage.is_some_and(|stage| edit::can_rewire(&workspace, stage)),
        }))
    }

    /// Reads again what was written, whether or not the watcher sees it, and tells the editor.
    pub(super) fn announce(
        &mut self,
        title: &str,
        route: &Route,
        notes: &[String],
        can_undo: bool,
    ) {
        // What was just written may match an edit that was offered and never taken.
        self.changes.offered.clear();
        let (mut files, mut deleted) = (Vec::new(), Vec::new());
        for step in &route.steps {
            match step {
                Step::Rewrite { file, .. } => files.push(route.moved(file)),
                Step::Create(file, _) => files.push(file.clone()),
                Step::Delete(file, _) => deleted.push(file.clone()),
                Step::Move(..) | Step::MakeFolder(_) | Step::RemoveFolder(_) => {}
            }
        }
        let moves = route.moves();
        let stepped_on = route.steps.iter().map(|step| step.path().to_owned());
        self.disk_changed(
            stepped_on
                .chain(files.clone())
                .chain(moves.iter().map(|(_, to)| to.clone())),
        );
        if !self.client.lets_server_write {
            let is_open = |file: &PathBuf| self.documents.version(file).is_some();
            let advice = if !moves.is_empty() || files.iter().any(is_open) {
                " Reload any of its files that are open."
            } else {
                ""
            };
            self.show_notes(&[format!("{title}: done.{advice}")]);
            return self.show_notes(notes);
        }
        let uri = |path: &PathBuf| self.documents.uri(path);
        self.outbox.send(Message::Written(json!({
            "title": title,
            "moves": moves.iter().map(|(from, to)| json!({ "from": uri(from), "to": uri(to) })).collect::<Vec<_>>(),
            "files": files.iter().filter_map(uri).collect::<Vec<_>>(),
            "deleted": deleted.iter().filter_map(uri).collect::<Vec<_>>(),
            "notes": notes,
            "canUndo": can_undo,
        })));
    }
}
