//! Handing a plan to the editor, or writing it for the editor and saying what was written.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};
use tower_lsp::lsp_types::MessageType;

use super::reply::{CheckedChange, ClientEdit, PendingWrite, Reply};
use crate::lsp::outbox::Message;
use crate::lsp::protocol::{Changed, DidWrite, Moved, WillWrite};
use crate::lsp::session::Session;
use icm_api::changes::Change;
use icm_api::{Applied, Host, Planned, Snapshot};
use icm_core::edit::{self, Plan, Route, Side, Step, Transaction};
use icm_core::error::Result;
use icm_core::path::{self, Within};
use icm_core::refuse;

/// Whether a plan changes one file's text and nothing else, so that an editor's own undo takes all of it back.
pub(super) fn is_one_edit(plan: &Plan) -> bool {
    plan.edits.len() <= 1 && plan.moves.is_empty() && plan.creates.is_empty()
}

/// No editor should have to open and save the files of a record, and no person to read them.
fn is_a_record(change: &Change) -> bool {
    matches!(change, Change::Done(_) | Change::Approve(_))
}

impl Session {
    /// For a command, whose change a plugin leaves to the server whatever its size.
    pub fn deliver(&self, snapshot: &Snapshot, change: Change, is_dry_run: bool) -> Result<Reply> {
        let is_of_a_run = matches!(
            change,
            Change::NewRun(_) | Change::CloseRun(_) | Change::ReopenRun(_)
        );
        // No editor can be sent a version's own bytes, or a copy to make.
        let is_ours_to_write =
            is_a_record(&change) || is_of_a_run || matches!(change, Change::Restore(_));
        let planned = snapshot.plan(change)?;
        if is_dry_run {
            let diff = Some(planned.preview(snapshot)?);
            return Ok(Reply::Value(json!(Changed {
                diff,
                notes: planned.plan.notes,
                ..Changed::default()
            })));
        }
        if is_of_a_run && !self.client.lets_server_write {
            self.refuse_unsaved(&planned)?;
        }
        if self.client.lets_server_write || is_ours_to_write {
            return self.write_after_saving(snapshot.host(), planned);
        }
        if !self.client.takes_changes_from_commands() {
            refuse!(
                "this editor does not let a language server's command edit files; use the `icm-lsp` command instead"
            );
        }
        self.edit_for_client(planned)
    }

    /// An editor that cannot be asked to save must have done so.
    fn refuse_unsaved(&self, Planned { plan, project, .. }: &Planned) -> Result<()> {
        for place in plan.touched().chain(&plan.rests_on) {
            let mut open = self.documents.files().filter(|file| file.is_within(place));
            if let Some(file) = open.find(|file| self.is_unsaved(file)) {
                refuse!(
                    "`{}` has unsaved text, so nothing was changed; save it first",
                    path::relative(project, file)
                );
            }
        }
        Ok(())
    }

    /// The plan as an edit, with its notes shown to the person.
    pub(super) fn edit_for_client(&self, Planned { plan, project, .. }: Planned) -> Result<Reply> {
        plan.check(&self.index, &project)?;
        let edit = self.workspace_edit(&plan)?;
        self.show_notes(&plan.notes);
        Ok(Reply::Edit(Box::new(ClientEdit {
            edit,
            change: CheckedChange::of(&plan, &self.index, project).ok(),
            result: self.changed(&plan),
            moves: plan.moves.to_vec(),
        })))
    }

    fn changed(&self, plan: &Plan) -> Changed {
        Changed {
            applied: true,
            open: plan.open.as_ref().map(|file| self.documents.uri_text(file)),
            notes: plan.notes.clone(),
            ..Changed::default()
        }
    }

    pub(super) fn show_notes(&self, notes: &[String]) {
        for note in notes {
            self.outbox
                .send(Message::Show(MessageType::INFO, note.clone()));
        }
    }

    pub(super) fn write_after_saving(&self, host: Host, planned: Planned) -> Result<Reply> {
        let mut to_save = files_to_save(&host, &planned)?;
        let editor_moves = &planned.plan.editor_moves;
        to_save.extend(editor_moves.iter().map(|(_, to)| to.clone()));
        let mut question = self.question(&planned.plan.title, &to_save);
        let mut shown = None;
        if let Some(question) = &mut question {
            question.editor_moves = self.moves_as_uris(editor_moves);
            if self.settings.preview_changes && !is_a_record(&planned.change) {
                shown = Some(planned.plan.diff(&host.folder));
                question.diff = shown.clone().filter(|diff| !diff.is_empty());
            }
        }
        let write = move |session: &mut Self| {
            session.keep_saves_not_yet_told();
            // Files can change while a preview is read, and only what was shown was agreed to.
            if let Some(shown) = shown {
                let afresh = host.snapshot().plan(planned.change.clone())?;
                if afresh.plan.diff(&host.folder) != shown {
                    session.show_notes(&[
                        "The saved files give another change, so this is a new preview.".into(),
                    ]);
                    return session.write_after_saving(host, afresh);
                }
            }
            session.write(&host, planned).map(Reply::Value)
        };
        Ok(Reply::Write(PendingWrite {
            question,
            write: Box::new(write),
        }))
    }

    /// What to ask a client that can be asked to save.
    pub(super) fn question(&self, title: &str, to_save: &[PathBuf]) -> Option<WillWrite> {
        let uris = BTreeSet::from_iter(to_save.iter().map(|path| self.documents.uri_text(path)));
        self.client.lets_server_write.then(|| WillWrite {
            title: title.to_owned(),
            uris: uris.into_iter().collect(),
            editor_moves: Vec::new(),
            diff: None,
            refusal: None,
        })
    }

    pub(super) fn moves_as_uris(&self, moves: &[(PathBuf, PathBuf)]) -> Vec<Moved> {
        let uri = |path: &PathBuf| self.documents.uri_text(path);
        moves
            .iter()
            .map(|(from, to)| Moved {
                from: uri(from),
                to: uri(to),
            })
            .collect()
    }

    fn write(&mut self, host: &Host, planned: Planned) -> Result<Value> {
        let Applied { plan, route } = host.apply(planned)?;
        match &route {
            Some(route) => self.announce(&plan.title, Side::After, route, &plan.notes),
            None => {
                self.show_notes(&[format!("{}: nothing had to change.", plan.title)]);
                self.show_notes(&plan.notes);
            }
        }
        let new_stage = plan
            .open
            .as_ref()
            .and_then(|file| host.snapshot().stage(file).ok());
        let can_rewire = new_stage.is_some_and(|(workspace, stage)| {
            plan.open.as_ref() == Some(&stage.contract) && edit::can_rewire(&workspace, &stage)
        });
        Ok(json!(Changed {
            can_rewire,
            ..self.changed(&plan)
        }))
    }

    /// Reads again what was written, whether or not the watcher sees it, and tells the editor.
    pub(super) fn announce(&mut self, change: &str, side: Side, route: &Route, notes: &[String]) {
        let (mut files, mut deleted) = (Vec::new(), Vec::new());
        for step in &route.steps {
            match step {
                Step::Rewrite { file, .. } => files.push(route.moved(file)),
                Step::Create(..) | Step::Copy(_) => files.push(step.path().to_owned()),
                Step::Delete(..) | Step::DeleteCopy(_) => deleted.push(step.path().to_owned()),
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
        let uris = |paths: Vec<PathBuf>| {
            paths
                .iter()
                .map(|path| self.documents.uri_text(path))
                .collect()
        };
        self.outbox.send(Message::Written(DidWrite {
            title,
            undone: (side == Side::Before).then(|| change.to_owned()),
            moves: self.moves_as_uris(&moves),
            files: uris(files),
            deleted: uris(deleted),
            notes: notes.to_vec(),
            can_undo: side == Side::After,
        }));
    }
}

/// What a plan touches, and what it would touch but for some unsaved text.
///
/// Whatever would refuse the write refuses here, so that nobody saves or gives up a text for nothing.
fn files_to_save(host: &Host, planned: &Planned) -> Result<Vec<PathBuf>> {
    let Planned {
        change,
        plan,
        project,
    } = planned;
    let snapshot = host.snapshot();
    snapshot.entries(project).refuse_if_interrupted()?;
    plan.check(&snapshot.index, project)?;
    // It may be only the unsaved text that makes the change possible.
    let saved = snapshot
        .plan(change.clone())
        .map(|saved| saved.plan)
        .unwrap_or_default();
    if saved.check(&snapshot.index, project).is_ok() {
        Transaction::of(&saved, &snapshot.index, project)?;
    }
    let touched = plan.touched().chain(saved.touched());
    Ok(touched.chain(&plan.rests_on).cloned().collect())
}
