//! Undoing a change from an editor.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::reply::{PendingWrite, Reply};
use crate::lsp::protocol::Changed;
use crate::lsp::saves::has_text;
use crate::lsp::session::Session;
use icm_api::Snapshot;
use icm_api::undo::Undo;
use icm_core::edit::{Route, Step};
use icm_core::error::Result;
use icm_core::path::{self, Within};
use icm_core::refuse;

impl Session {
    pub fn undo(&self, snapshot: &Snapshot, undo: Undo, is_dry_run: bool) -> Result<Reply> {
        let (host, planned) = (snapshot.host(), snapshot.plan_undo(&undo)?);
        let mut question = None;
        if let Some(route) = &planned.route {
            let to_save = self.files_to_save_for_undo(&planned.project, route)?;
            question = self.question(&format!("Undo: {}", planned.entry.change.title), &to_save);
        }
        if let Some(question) = question.as_mut().filter(|_| self.settings.preview_changes) {
            question.diff = Some(planned.preview(&host));
        }
        if is_dry_run {
            let diff = Some(planned.preview(&host));
            return Ok(Reply::Value(json!(Changed {
                diff,
                ..Changed::default()
            })));
        }
        let write = move |session: &mut Self| {
            let mut undone = host.undo(&planned)?;
            if let Some(route) = &undone.route {
                if !route.has_work() {
                    undone
                        .notes
                        .push("the files were that way already".to_owned());
                }
                session.announce(&undone.title, planned.side, route, &undone.notes);
            }
            Ok(Reply::Value(json!(Changed {
                applied: true,
                ..Changed::default()
            })))
        };
        Ok(Reply::Write(PendingWrite {
            question,
            write: Box::new(write),
        }))
    }

    /// Whatever would refuse the undo refuses here, so that nobody saves or gives up a text for nothing.
    fn files_to_save_for_undo(&self, home: &Path, route: &Route) -> Result<Vec<PathBuf>> {
        let mut to_save = Vec::new();
        for step in &route.steps {
            let mut open_files = self
                .documents
                .files()
                .filter(|file| file.is_within(step.path()));
            let blocks = |file: &&PathBuf| match step {
                Step::MakeFolder(_) | Step::RemoveFolder(_) => false,
                // An editor that cannot be asked to save must have done so.
                _ if !self.client.lets_server_write => self.is_unsaved(file),
                Step::Move(..) => false,
                // The editor's own undo may have taken back this file's part, and that text can be saved.
                Step::Rewrite { new, .. } => self.is_unsaved(file) && !self.shows(file, new),
                Step::Create(..) | Step::Delete(..) | Step::Copy(_) | Step::DeleteCopy(_) => {
                    self.is_unsaved(file)
                }
            };
            if let Some(file) = open_files.find(blocks) {
                refuse!(
                    "`{}` has unsaved text, so nothing was undone; take that text out or reload the file first",
                    path::relative(home, file)
                );
            }
            to_save.push(step.path().to_owned());
        }
        Ok(to_save)
    }

    pub(super) fn is_unsaved(&self, file: &Path) -> bool {
        let saved = self.index.disk().read(file);
        saved.is_ok_and(|saved| !self.shows(file, &saved))
    }

    /// Whether an open file has the text of these bytes, line ends aside.
    fn shows(&self, file: &Path, bytes: &[u8]) -> bool {
        let buffer = self.index.buffer(file);
        buffer.is_some_and(|buffer| has_text(bytes, &buffer.text))
    }
}
