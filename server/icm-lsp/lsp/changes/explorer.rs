//! Moves that the editor makes itself, in its file tree. A move back, by the editor's undo, is a move like any other.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tower_lsp::lsp_types::{MessageType, RenameFilesParams, Url};

use super::reply::{CheckedChange, ClientEdit, Moves, Reply};
use crate::lsp::outbox::Message;
use crate::lsp::protocol::{Changed, WillWrite};
use crate::lsp::session::Session;
use crate::lsp::uri;
use icm_api::changes::FollowMoves;
use icm_api::{Planned, Snapshot};
use icm_core::edit::Plan;
use icm_core::error::Result;
use icm_core::history;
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
    pub fn moves_to_follow(&self, params: &RenameFilesParams) -> Moves {
        let mut moves = self.moves_in(params);
        moves.retain(|one| !self.sent.is_echo(one) && self.index.disk().is_taken(&one.0));
        moves
    }

    /// Gives the client the edit that goes with the moves, unless the server will write it once they are made.
    pub fn will_rename(&mut self, moves: Moves) -> Result<Reply> {
        let Some(snapshot) = self.snapshot_for(&moves) else {
            return Ok(Reply::Value(Value::Null));
        };
        let change = FollowMoves {
            moves: moves.clone(),
            are_made: false,
        };
        // A move out of the project, or onto another file, cannot be undone from the journal.
        let replaces = |(from, to): &(PathBuf, PathBuf)| {
            snapshot.disk().exists(to)
                && !path::same_ignoring_case(&from.to_string_lossy(), &to.to_string_lossy())
        };
        let is_inside = stay_within(&moves, &change.workspace(&snapshot)?.project);
        let can_be_undone = is_inside && !moves.iter().any(replaces);
        if self.client.lets_server_write && can_be_undone {
            return Ok(Reply::Value(Value::Null));
        }
        let Planned {
            mut plan, project, ..
        } = snapshot.plan(change)?;
        // An editor would leave a rule for git unsaved.
        if self.client.lets_server_write && is_inside && !has_paths_to_fix(&plan) {
            return Ok(Reply::Value(Value::Null));
        }
        self.show_notes(&plan.notes);
        if !has_work(&plan) {
            return Ok(Reply::Value(Value::Null));
        }
        if self.client.lets_server_write {
            let warning = "This move replaces a file or leaves the project, so Undo Last Change cannot take it back. \
                Save all files to keep the fixed paths.";
            self.outbox
                .send(Message::Show(MessageType::WARNING, warning.to_owned()));
        }
        let change = CheckedChange::of(&plan, &self.index, project).ok();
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

    /// Takes in moves that were made, and returns those whose paths are the server's to fix.
    pub fn did_rename(&mut self, params: &RenameFilesParams) -> Moves {
        let moves = self.moves_in(params);
        self.take_in_moves(&moves);
        let is_among = |sent: &Moves| moves.iter().any(|made| sent.contains(made));
        match self.expected_move.take_if(|sent| is_among(&sent.moves)) {
            Some(sent) => sent.change.iter().for_each(CheckedChange::note_in_journal),
            None if self.client.lets_server_write => return moves,
            None => {}
        }
        Moves::new()
    }

    /// Passes over a move that has not been made.
    pub fn take_in_moves(&mut self, moves: &Moves) {
        let ends = moves.iter().flat_map(|(from, to)| [from, to]);
        self.disk_changed(ends.cloned());
        let disk = self.index.disk();
        // Most of these never reach the journal, which has the versions follow any other move.
        for (from, to) in moves {
            if disk.exists(to) && !disk.exists(from) {
                let project = self.index.project_above(path::parent(from));
                let home = project.as_deref().or(self.documents.root_of(from));
                history::follow_move(disk, home.unwrap_or(from), from, to);
            }
        }
    }

    /// Asks the editor to take back moves that cannot be followed.
    pub fn refuse_moves(&self, moves: &Moves, reason: &str) -> Option<WillWrite> {
        Some(WillWrite {
            editor_moves: self.moves_as_uris(moves),
            refusal: Some(reason.to_owned()),
            ..self.question("Move", &[])?
        })
    }

    pub fn fix_paths_after(&mut self, moves: Moves) -> Result<Reply> {
        let Some(snapshot) = self.snapshot_for(&moves) else {
            return Ok(Reply::Value(Value::Null));
        };
        let change = FollowMoves {
            moves: moves.clone(),
            are_made: true,
        };
        if !stay_within(&moves, &change.workspace(&snapshot)?.project) {
            return Ok(Reply::Value(Value::Null));
        }
        let planned = snapshot.plan(change)?;
        if !has_work(&planned.plan) {
            self.show_notes(&planned.plan.notes);
            return Ok(Reply::Value(Value::Null));
        }
        self.write_after_saving(snapshot.host(), planned)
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

/// Besides the editor's own moves.
fn has_work(plan: &Plan) -> bool {
    has_paths_to_fix(plan) || !plan.creates.is_empty()
}

fn has_paths_to_fix(plan: &Plan) -> bool {
    !plan.edits.is_empty() || plan.moves.iter().any(|(from, _)| record::is_stored(from))
}

fn stay_within(moves: &Moves, project: &Path) -> bool {
    let is_inside =
        |(from, to): &(PathBuf, PathBuf)| from.is_within(project) && to.is_within(project);
    moves.iter().all(is_inside)
}
