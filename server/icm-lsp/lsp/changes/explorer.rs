//! Moves that the editor makes itself, in its file tree. A move back, by the editor's undo, is a move like any other.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tower_lsp::lsp_types::{MessageType, RenameFilesParams, Url};

use super::delivery::files_to_save;
use super::reply::{
    AfterMove, CheckedChange, ClientEdit, ExpectedMove, Moves, PendingWrite, Reply,
};
use crate::lsp::outbox::Message;
use crate::lsp::protocol::{Changed, WillWrite};
use crate::lsp::session::Session;
use crate::lsp::uri;
use icm_api::changes::FollowMoves;
use icm_api::{Planned, Snapshot};
use icm_core::edit::{Entry, Journal, Plan, Side, Transaction};
use icm_core::error::Result;
use icm_core::path::{self, Within};
use icm_core::runs::record;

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
        let Some(snapshot) = self.snapshot_for(&moves) else {
            return Ok(Reply::Value(Value::Null));
        };
        let planned = snapshot.plan(FollowMoves(moves.clone()))?;
        let Planned { plan, project, .. } = &planned;
        if !has_paths_to_fix(plan) {
            self.show_notes(&plan.notes);
            return Ok(expecting(moves, None, || Ok(AfterMove::Nothing)));
        }
        // A move out of the project, or onto another file, cannot be undone from the journal.
        let can_be_undone = stay_within(&moves, project) && plan.check(project).is_ok();
        if self.client.lets_server_write && can_be_undone {
            let host = snapshot.host();
            let question = self.question_on_moves(plan, files_to_save(&host, &planned)?, &moves);
            return Ok(expecting(moves, question, move || {
                let saved = host.snapshot().plan(planned.change)?;
                CheckedChange::of(&saved.plan, saved.project).map(AfterMove::FixPaths)
            }));
        }
        let Planned {
            mut plan, project, ..
        } = planned;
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
            result: Changed::default(),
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
        let Some(snapshot) = self.snapshot_for(&moves) else {
            return Ok(Reply::Value(Value::Null));
        };
        let (host, change) = (snapshot.host(), FollowMoves(moves.clone()));
        let project = change.workspace(&snapshot)?.project;
        if !stay_within(&moves, &project) {
            return Ok(Reply::Value(Value::Null));
        }
        let buffers = self.buffers_before(&moves);
        let (plan, to_save) =
            while_put_back(&mut Journal::lock(&project)?, &project, &moves, || {
                let as_shown = host.snapshot();
                for (file, text) in &buffers {
                    as_shown.index.open(file, text);
                }
                let planned = as_shown.plan(change.clone())?;
                files_to_save(&host, &planned).map(|to_save| (planned.plan, to_save))
            })?;
        let question = self.question_on_moves(&plan, to_save, &moves);
        let write = move |session: &mut Self| {
            let mut journal = Journal::lock(&project)?;
            let change = while_put_back(&mut journal, &project, &moves, || {
                CheckedChange::of(&host.snapshot().plan(change)?.plan, project.clone())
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
    ) -> Option<WillWrite> {
        to_save.extend(moves.iter().map(|(_, to)| to.clone()));
        let mut question = self.question(&plan.title, &to_save)?;
        question.editor_moves = self.moves_as_uris(moves);
        Some(question)
    }

    /// `None` if the moves are nothing to any workspace.
    fn snapshot_for(&mut self, moves: &Moves) -> Option<Snapshot> {
        let (from, to) = moves.first()?;
        let holds_workspaces = self
            .every_root()
            .iter()
            .any(|root| root.is_within(from) || root.is_within(to));
        let matters = holds_workspaces
            || self.workspace_of(from).is_some()
            || self
                .tracker
                .home(&self.index, to)
                .is_some_and(|root| root.is_within(to));
        matters.then(|| self.snapshot(Some(path::parent(from))))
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
    question: Option<WillWrite>,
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
