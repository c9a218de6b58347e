//! Undoing a change from an editor.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::reply::{PendingWrite, Reply};
use crate::lsp::session::Session;
use icm_core::edit::{Entry, Journal, Side, Step};
use icm_core::error::Result;
use icm_core::path::{self, Within};
use icm_core::refuse;
use icm_core::text::Encoding;

fn applied() -> Value {
    json!({ "applied": true, "open": null, "notes": [] })
}

impl Session {
    /// The project around a URI that has the latest change, or else any project that is open.
    fn journal_home(&self, uri: Option<&Url>) -> Option<PathBuf> {
        let around = |path: &PathBuf| self.index.up_to_repository(path);
        let given = uri.and_then(|uri| self.documents.path(&self.index, uri));
        let open = || {
            self.every_root()
                .iter()
                .chain(self.documents.roots.keys())
                .flat_map(around)
                .collect::<Vec<_>>()
        };
        Entry::latest_home(given.iter().flat_map(around)).or_else(|| Entry::latest_home(open()))
    }

    /// `title` guards a button on an old notice, which must not undo a later change.
    pub(super) fn undo(
        &mut self,
        uri: Option<&Url>,
        title: Option<&str>,
        forget: bool,
    ) -> Result<Reply> {
        let Some(home) = self.journal_home(uri) else {
            refuse!("there is no change to undo")
        };
        let entry = Entry::latest(&home)?;
        if title.is_some_and(|title| title != entry.change.title) {
            refuse!(
                "that is no longer the latest change, which is \"{}\"; changes are undone from the latest back",
                entry.change.title
            );
        }
        if forget {
            Journal::lock(&home)?.forget(&entry.file)?;
            return Ok(Reply::Value(applied()));
        }
        let to_save = self.files_to_save_for_undo(&home, &entry)?;
        let question = self.question(&format!("Undo: {}", entry.change.title), &to_save);
        let write = move |session: &mut Self| {
            let mut journal = Journal::lock(&home)?;
            if !entry.file.exists() {
                refuse!("that change has been undone already");
            }
            let mut entry = Entry::read(&home, &entry.file)?;
            let mut notes = Vec::from_iter(entry.later_uses());
            let route = journal.go_to(&mut entry, Side::Before)?;
            notes.extend(route.note_on_spared(&home));
            if !route.has_work() {
                notes.push("the files were that way already".to_owned());
            }
            session.announce(&entry.change.title, Side::Before, &route, &notes);
            Ok(applied())
        };
        Ok(Reply::Write(PendingWrite {
            question,
            write: Box::new(write),
        }))
    }

    /// Whatever would refuse the undo refuses here, so that nobody saves or gives up a text for nothing.
    fn files_to_save_for_undo(&self, home: &Path, entry: &Entry) -> Result<Vec<PathBuf>> {
        let mut to_save = Vec::new();
        for step in entry.route(Side::Before)?.steps {
            let mut open_files = self
                .documents
                .files()
                .filter(|file| file.is_within(step.path()));
            let blocks = |file: &&PathBuf| match &step {
                Step::MakeFolder(_) | Step::RemoveFolder(_) => false,
                // An editor that cannot be asked to save must have done so.
                _ if !self.client.lets_server_write => self.is_unsaved(file),
                Step::Move(..) => false,
                // The editor's own undo may have taken back this file's part, and that text can be saved.
                Step::Rewrite { new, .. } => self.is_unsaved(file) && !self.shows(file, new),
                Step::Create(..) | Step::Delete(..) => self.is_unsaved(file),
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

    fn is_unsaved(&self, file: &Path) -> bool {
        std::fs::read(file).is_ok_and(|saved| !self.shows(file, &saved))
    }

    /// Whether an open file has the text of these bytes, line ends aside.
    fn shows(&self, file: &Path, bytes: &[u8]) -> bool {
        let texts = self
            .index
            .buffer(file)
            .zip(Encoding::decode(bytes.to_vec()));
        texts.is_some_and(|(buffer, (text, _))| buffer.text.lines().eq(text.lines()))
    }
}
