//! Moves that the editor makes itself, in its file tree. A move back, by the editor's undo, is a move like any other.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;
use tower_lsp::lsp_types::{MessageType, RenameFilesParams, Url};

use super::delivery::files_to_save;
use super::planner::Planner;
use super::reply::{
    AfterMove, CheckedChange, ClientEdit, ExpectedMove, Moves, PendingWrite, Reply,
};
use crate::lsp::outbox::Message;
use crate::lsp::session::Session;
use crate::lsp::uri;
use icm_core::edit::{self, Entry, Journal, Plan, Side, Transaction};
use icm_core::error::Result;
use icm_core::path::{self, Within};
use icm_core::runs::record;
use icm_core::workspace::Workspace;

impl Session {
    fn moves_in(&self, params: &RenameFilesParams) -> Moves {
        // A link that is renamed is itself what moves, so only its folder is resolved.
        let path = |uri: &str| {
            let path = uri::to_path(&Url::parse(uri).ok()?)?;
            Some(self.index.real(path::parent(&path)).join(path::name(&path)))
        };
        let moves = params
            .files
            .iter()
            .filter_map(|file| path(&file.old_uri).zip(path(&file.new_uri)));
        moves.filter(|(from, to)| from != to).collect()
    }

    /// The moves that the editor is about to make of its own accord.
    pub fn moves_to_follow(&mut self, params: &RenameFilesParams) -> Moves {
        let mut moves = self.moves_in(params);
        moves.retain(|(from, to)| !self.is_echo(from, to) && from.symlink_metadata().is_ok());
        moves
    }

    pub fn will_rename(&mut self, moves: Moves) -> Result<Reply> {
        let Some(planner) = self.planner_of_moves(&moves) else {
            return Ok(Reply::Value(Value::Null));
        };
        let (mut plan, project) = (planner.plan()?, planner.workspace.project.clone());
        if !has_paths_to_fix(&plan) {
            self.show_notes(&plan.notes);
            return Ok(expecting(moves, None, || Ok(AfterMove::Nothing)));
        }
        // A move out of the project, or onto another file, cannot be undone from the journal.
        let can_be_undone = stay_within(&moves, &project) && plan.check(&project).is_ok();
        if self.client.lets_server_write && can_be_undone {
            let on_disk = planner.on_disk;
            let question = self.question_on_moves(&plan, files_to_save(&on_disk, &plan)?, &moves);
            return Ok(expecting(moves, question, move || {
                CheckedChange::of(&on_disk.plan()?, project).map(AfterMove::FixPaths)
            }));
        }
        if self.client.lets_server_write {
            let warning = "This move replaces a file or leaves the project, so only the editor can undo it. \
                The paths that it fixes are left unsaved: save all files.";
            self.outbox
                .send(Message::Show(MessageType::WARNING, warning.to_owned()));
        }
        self.show_notes(&plan.notes);
        let change = CheckedChange::of(&plan, project).ok();
        // The editor makes its own moves, and knows nothing of the records that go with them.
        plan.moves
            .retain(|(from, _)| record::is_stored(from) && self.client.renames_files);
        Ok(Reply::Edit(Box::new(ClientEdit {
            edit: self.workspace_edit(&plan)?,
            moves,
            change: change.filter(|_| can_be_undone),
            result: Value::Null,
        })))
    }

    pub fn did_rename(&mut self, params: &RenameFilesParams) -> Result<Reply> {
        let moves = self.moves_in(params);
        let ends = moves.iter().flat_map(|(from, to)| [from, to]);
        self.disk_changed(ends.cloned());
        let expected = self
            .expected_move
            .take_if(|expected| moves.iter().any(|made| expected.moves.contains(made)));
        match expected.map(|expected| expected.then) {
            Some(AfterMove::NoteInJournal(change)) => change.note_in_journal(),
            Some(AfterMove::FixPaths(change)) => {
                self.fix_paths(&mut Journal::lock(&change.project)?, &change)?;
            }
            None if self.client.lets_server_write => return self.follow_unexpected(moves),
            None | Some(AfterMove::Nothing) => {}
        }
        Ok(Reply::Value(Value::Null))
    }

    /// An editor's undo and redo move files without asking first.
    fn follow_unexpected(&mut self, moves: Moves) -> Result<Reply> {
        self.expected_move = None;
        let planner = self.planner_of_moves(&moves).map(|planner| planner.on_disk);
        let Some(planner) = planner.filter(|planner| stay_within(&moves, &planner.project)) else {
            return Ok(Reply::Value(Value::Null));
        };
        let buffers = self.buffers_before(&moves);
        let mut journal = Journal::lock(&planner.project)?;
        let (plan, to_save) = while_put_back(&mut journal, &planner.project, &moves, || {
            let plan = planner.plan_with(&buffers)?;
            files_to_save(&planner, &plan).map(|to_save| (plan, to_save))
        })?;
        let question = self.question_on_moves(&plan, to_save, &moves);
        let write = move |session: &mut Self| {
            let mut journal = Journal::lock(&planner.project)?;
            let change = while_put_back(&mut journal, &planner.project, &moves, || {
                CheckedChange::of(&planner.plan()?, planner.project.clone())
            })?;
            session.fix_paths(&mut journal, &change)?;
            Ok(Value::Null)
        };
        if !has_paths_to_fix(&plan) {
            return Ok(Reply::Value(Value::Null));
        }
        Ok(Reply::Write(PendingWrite {
            question,
            write: Box::new(write),
        }))
    }

    /// The text of each open file, by the name that it had before the moves.
    fn buffers_before(&self, moves: &Moves) -> Vec<(PathBuf, String)> {
        let before = |file: &PathBuf| {
            let mut old_names = moves.iter().map(|(from, to)| path::rebase(file, to, from));
            let name = old_names.find_map(|name| name).unwrap_or(file.clone());
            Some((name, self.index.buffer(file)?.text.clone()))
        };
        self.documents.files().filter_map(before).collect()
    }

    fn fix_paths(&mut self, journal: &mut Journal, change: &CheckedChange) -> Result<()> {
        let route = journal.make(&change.transaction)?;
        let title = &change.transaction.title;
        self.announce(title, Side::After, &route, &change.notes);
        Ok(())
    }

    /// Names the moves too, which the editor takes back if the person declines.
    fn question_on_moves(
        &self,
        plan: &Plan,
        mut to_save: Vec<PathBuf>,
        moves: &Moves,
    ) -> Option<Value> {
        to_save.extend(moves.iter().map(|(_, to)| to.clone()));
        let mut question = self.question(&plan.title, &to_save)?;
        question["editorMoves"] = self.moves_as_uris(moves);
        Some(question)
    }

    fn planner_of_moves(&mut self, moves: &Moves) -> Option<Planner> {
        let (from, to) = moves.first()?;
        let has_arrived = |workspace: Rc<Workspace>| workspace.root().is_within(to);
        let holds_workspaces = self.tracker.roots().any(|root| root.is_within(from))
            || to.is_dir() && self.workspace_of(to).is_some_and(has_arrived)
            || self.tracker.roots().any(|root| root.is_within(to));
        let workspace = if holds_workspaces {
            let project = self.documents.root_of(from);
            Workspace::bare(&self.index, path::parent(from), project).into()
        } else {
            self.workspace_of(from)?
        };
        let moves = moves.clone();
        Some(Planner::new(workspace, move |workspace| {
            Ok(edit::follow_moves(workspace, moves.clone()))
        }))
    }
}

fn has_paths_to_fix(plan: &Plan) -> bool {
    !plan.edits.is_empty() || plan.moves.iter().any(|(from, _)| record::is_stored(from))
}

fn stay_within(moves: &Moves, project: &Path) -> bool {
    let is_inside =
        |(from, to): &(PathBuf, PathBuf)| from.is_within(project) && to.is_within(project);
    moves.iter().all(is_inside)
}

/// Works out what is to follow the moves, once the editor has saved its files, and remembers it.
fn expecting(
    moves: Moves,
    question: Option<Value>,
    then: impl FnOnce() -> Result<AfterMove> + Send + 'static,
) -> Reply {
    let write = move |session: &mut Session| {
        // An editor that tires of waiting makes the moves, which are then followed as unexpected ones.
        let are_to_come = moves
            .iter()
            .all(|(from, _)| from.symlink_metadata().is_ok());
        if are_to_come {
            session.expected_move = Some(ExpectedMove {
                then: then()?,
                moves,
            });
        }
        Ok(Value::Null)
    };
    Reply::Write(PendingWrite {
        question,
        write: Box::new(write),
    })
}

/// Plans with the moved files in their old places, since only there do the paths to them lead anywhere.
///
/// They go back by way of the journal, so a kill leaves them where every path is still right.
fn while_put_back<T>(
    journal: &mut Journal,
    project: &Path,
    moves: &Moves,
    plan: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut back = Plan::default().titled("Put back what the editor moved");
    back.moves
        .extend(moves.iter().map(|(from, to)| (to.clone(), from.clone())));
    journal.make(&Transaction::of(&back, project)?)?;
    let planned = plan();
    journal.go_to(&mut Entry::latest(project)?, Side::Before)?;
    planned
}
