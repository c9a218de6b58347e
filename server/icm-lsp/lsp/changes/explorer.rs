//! Moves that the editor makes itself, in its file tree, and takes back with its own undo.

use std::path::PathBuf;

use serde_json::Value;
use tower_lsp::lsp_types::{MessageType, RenameFilesParams, Url};

use super::delivery::{Reply, Writing};
use super::wish::Wish;
use crate::lsp::outbox::Message;
use crate::lsp::session::Session;
use crate::lsp::uri;
use icm_core::edit::{self, Entry, Journal, Side, Transaction};
use icm_core::error::Result;
use icm_core::path::{self, Within};
use icm_core::runs::record;
use icm_core::workspace::Workspace;

impl Session {
    fn moves_in(&self, params: &RenameFilesParams) -> Vec<(PathBuf, PathBuf)> {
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
    pub fn moves_to_follow(&mut self, params: &RenameFilesParams) -> Vec<(PathBuf, PathBuf)> {
        let mut moves = self.moves_in(params);
        moves.retain(|(from, to)| !self.is_echo(from, to) && from.symlink_metadata().is_ok());
        self.changes.awaited = None;
        moves
    }

    pub fn will_rename(&mut self, moves: Vec<(PathBuf, PathBuf)>) -> Result<Reply> {
        let Some(wish) = self.wish_to_follow(moves) else {
            return Ok(Reply::Value(Value::Null));
        };
        let (mut plan, project) = (wish.plan()?, wish.workspace.project.clone());
        if plan.edits.is_empty() && !plan.moves.iter().any(|(from, _)| record::is_stored(from)) {
            self.show_notes(&plan.notes);
            return Ok(Reply::Value(Value::Null));
        }
        // A move out of the project, or onto another file, cannot be undone from the journal.
        let can_be_undone =
            plan.moves.iter().all(|(_, to)| to.is_within(&project)) && plan.check(&project).is_ok();
        if self.client.lets_server_write && can_be_undone {
            let (notice, on_disk) = (self.notice_of(&wish, &plan), wish.on_disk);
            let wait_for_the_move = move |session: &mut Self| {
                let plan = on_disk.plan()?;
                let change = Transaction::of(&plan, &project)?;
                session.changes.awaited = Some((project, change, plan.notes));
                Ok(Value::Null)
            };
            return Ok(Reply::Write(Writing {
                notice,
                write: Box::new(wait_for_the_move),
            }));
        }
        self.offer(&project, can_be_undone.then_some(&plan));
        if self.client.lets_server_write {
            let warning = "This move replaces a file or leaves the project, so only the editor can undo it. \
                The paths that it fixes are left unsaved: save all files.";
            self.outbox
                .send(Message::Show(MessageType::WARNING, warning.to_owned()));
        }
        self.show_notes(&plan.notes);
        // The editor makes its own moves, and knows nothing of the records that go with them.
        plan.moves
            .retain(|(from, _)| record::is_stored(from) && self.client.renames_files);
        Ok(Reply::Edit(self.workspace_edit(&plan)?, Value::Null))
    }

    fn wish_to_follow(&mut self, moves: Vec<(PathBuf, PathBuf)>) -> Option<Wish> {
        let (first, _) = moves.first()?;
        let holds_workspaces = self.tracker.roots().any(|root| root.is_within(first));
        let workspace = if holds_workspaces {
            Workspace::bare(
                &self.index,
                path::parent(first),
                self.documents.root_of(first),
            )
            .into()
        } else {
            self.workspace_of(first)?
        };
        Some(Wish::new(workspace, move |workspace| {
            Ok(edit::follow_moves(workspace, moves.clone()))
        }))
    }

    /// An editor's undo and redo move files without asking first, so they are known by the moves alone.
    pub fn did_rename(&mut self, params: &RenameFilesParams) -> Result<Reply> {
        let moves = self.moves_in(params);
        self.disk_changed(
            moves
                .iter()
                .flat_map(|(from, to)| [from.clone(), to.clone()]),
        );
        if let Some((project, change, notes)) = self
            .changes
            .awaited
            .take_if(|(_, change, _)| change.has_moves(&moves))
        {
            let route = Journal::lock(&project)?.make(&change)?;
            self.changes.watched = Some((project, true));
            self.announce(&change.title, &route, &notes, true);
            return Ok(Reply::Value(Value::Null));
        }
        let back: Vec<(PathBuf, PathBuf)> =
            moves.into_iter().map(|(from, to)| (to, from)).collect();
        for home in back
            .first()
            .map(|(from, _)| self.index.up_to_repository(path::parent(from)))
            .unwrap_or_default()
        {
            let mut entries = Entry::files(&home)
                .into_iter()
                .rev()
                .filter_map(|file| Entry::read(&home, &file).ok());
            if let Some(entry) = entries.find(|entry| entry.change.has_moves(&back)) {
                self.changes.awaited = Some((home.clone(), entry.change.clone(), Vec::new()));
                return self.going_to(&home, &entry, Side::Before).map(Reply::Write);
            }
        }
        Ok(Reply::Value(Value::Null))
    }
}
