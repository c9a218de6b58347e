//! Handing a plan to the editor, or writing it for the editor and saying what was written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp::lsp_types::{MessageType, Url};

use super::planner::{DiskPlanner, Planner};
use super::reply::{CheckedChange, ClientEdit, PendingWrite, Reply};
use crate::lsp::outbox::Message;
use crate::lsp::session::Session;
use icm_core::edit::{self, Entry, Journal, Plan, Route, Side, Step, Transaction};
use icm_core::error::Result;
use icm_core::refuse;

/// Whether a plan changes one file's text and nothing else, so that an editor's own undo takes all of it back.
pub(super) fn is_one_edit(plan: &Plan) -> bool {
    plan.edits.len() <= 1 && plan.moves.is_empty() && plan.creates.is_empty()
}

impl Session {
    /// For a command, whose change a plugin leaves to the server whatever its size.
    pub fn deliver(&mut self, planner: Planner) -> Result<Reply> {
        let plan = planner.plan()?;
        if self.client.lets_server_write {
            return self.write_after_saving(planner, &plan);
        }
        self.edit_for_client(&planner.workspace.project, &plan)
    }

    /// The plan as an edit, with its notes shown to the person.
    pub(super) fn edit_for_client(&mut self, project: &Path, plan: &Plan) -> Result<Reply> {
        plan.check(project)?;
        let edit = self.workspace_edit(plan)?;
        self.show_notes(&plan.notes);
        let open = plan.open.as_ref().and_then(|file| self.documents.uri(file));
        Ok(Reply::Edit(Box::new(ClientEdit {
            edit,
            moves: plan.moves.clone(),
            change: CheckedChange::of(plan, project.to_owned()).ok(),
            result: json!({ "applied": true, "open": open, "notes": plan.notes }),
        })))
    }

    pub(super) fn show_notes(&self, notes: &[String]) {
        for note in notes {
            self.outbox
                .send(Message::Show(MessageType::INFO, note.clone()));
        }
    }

    pub fn write_after_saving(&self, planner: Planner, plan: &Plan) -> Result<Reply> {
        let on_disk = planner.on_disk;
        let to_save = files_to_save(&on_disk, plan)?;
        Ok(Reply::Write(PendingWrite {
            question: self.question(&plan.title, &to_save),
            write: Box::new(move |session| session.write(&on_disk)),
        }))
    }

    /// The parameters of `icm/willWrite`, if the client takes it.
    pub(super) fn question(&self, title: &str, to_save: &[PathBuf]) -> Option<Value> {
        let uris: BTreeSet<Url> = to_save
            .iter()
            .filter_map(|path| self.documents.uri(path))
            .collect();
        self.client
            .lets_server_write
            .then(|| json!({ "title": title, "uris": uris }))
    }

    pub(super) fn moves_as_uris(&self, moves: &[(PathBuf, PathBuf)]) -> Value {
        let uri = |path: &PathBuf| self.documents.uri(path);
        let both = |(from, to): &(PathBuf, PathBuf)| json!({ "from": uri(from), "to": uri(to) });
        moves.iter().map(both).collect()
    }

    fn write(&mut self, planner: &DiskPlanner) -> Result<Value> {
        let mut journal = Journal::lock(&planner.project)?;
        let plan = planner.plan()?;
        if plan.is_empty() {
            self.show_notes(&[format!("{}: nothing had to change.", plan.title)]);
            self.show_notes(&plan.notes);
        } else {
            let route = journal.make(&Transaction::of(&plan, &planner.project)?)?;
            self.announce(&plan.title, Side::After, &route, &plan.notes);
        }
        let workspace = planner.workspace(&[]);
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
    pub(super) fn announce(&mut self, change: &str, side: Side, route: &Route, notes: &[String]) {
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
        let title = match side {
            Side::After => change.to_owned(),
            Side::Before => format!("Undo: {change}"),
        };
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
            "undone": (side == Side::Before).then_some(change),
            "moves": self.moves_as_uris(&moves),
            "files": files.iter().filter_map(uri).collect::<Vec<_>>(),
            "deleted": deleted.iter().filter_map(uri).collect::<Vec<_>>(),
            "notes": notes,
            "canUndo": side == Side::After,
        })));
    }
}

/// What a plan touches, and what it would touch but for some unsaved text.
///
/// Whatever would refuse the write refuses here, so that nobody saves or gives up a text for nothing.
pub(super) fn files_to_save(planner: &DiskPlanner, plan: &Plan) -> Result<Vec<PathBuf>> {
    if Entry::is_latest_interrupted(&planner.project) {
        refuse!(
            "the last change was interrupted and is half made, so nothing was changed; undo it first"
        );
    }
    plan.check(&planner.project)?;
    // It may be only the unsaved text that makes the change possible.
    let saved = planner.plan().unwrap_or_default();
    if saved.check(&planner.project).is_ok() {
        Transaction::of(&saved, &planner.project)?;
    }
    let touched = plan.touched().chain(saved.touched());
    Ok(touched.chain(&plan.rests_on).cloned().collect())
}
