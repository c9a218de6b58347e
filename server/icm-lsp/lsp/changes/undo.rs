//! Undoing a change from an editor, or finishing one that is half made.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::delivery::{Reply, Writing};
use crate::lsp::session::Session;
use icm_core::edit::{Entry, Journal, Side};
use icm_core::error::Result;
use icm_core::index::Index;
use icm_core::path::{self, Within};
use icm_core::refuse;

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
        self.note_what_was_applied();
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
        self.going_to(&home, &entry, Side::Before).map(Reply::Write)
    }

    pub fn repair(&mut self, home: &Path, side: Side) -> Result<Reply> {
        self.going_to(home, &Entry::latest(home)?, side)
            .map(Reply::Write)
    }

    pub(super) fn going_to(&self, home: &Path, entry: &Entry, side: Side) -> Result<Writing> {
        let title = format!(
            "{}: {}",
            if side == Side::Before {
                "Undo"
            } else {
                "Finish"
            },
            entry.change.title
        );
        let touched = entry.change.touched();
        let notice = self.notice(&title, touched.iter());
        if notice.is_none() {
            self.refuse_unsaved(home, &touched)?;
        }
        let (home, file) = (home.to_owned(), entry.file.clone());
        let write = move |session: &mut Self| {
            let mut journal = Journal::lock(&home)?;
            if !file.exists() {
                refuse!("that change has been undone already");
            }
            let mut entry = Entry::read(&home, &file)?;
            let mut notes = Vec::from_iter(entry.later_uses().filter(|_| side == Side::Before));
            let route = journal.go_to(&mut entry, side)?;
            notes.extend(route.note_on_spared(&home));
            if !route.has_work() {
                notes.push("the files were that way already".to_owned());
            }
            session.changes.watched = None;
            session.announce(&title, &route, &notes, side == Side::After);
            Ok(applied())
        };
        Ok(Writing {
            notice,
            write: Box::new(write),
        })
    }

    /// An editor that cannot be asked to save must have done so.
    fn refuse_unsaved(&self, home: &Path, touched: &[PathBuf]) -> Result<()> {
        for file in self
            .documents
            .files()
            .filter(|file| touched.iter().any(|path| file.is_within(path)))
        {
            if let (Some(buffer), Ok(saved)) = (self.index.buffer(file), Index::read_afresh(file))
                && !buffer.text.lines().eq(saved.text.lines())
            {
                refuse!(
                    "`{}` is not as it is on the disk; save or reload it first",
                    path::relative(home, file)
                );
            }
        }
        Ok(())
    }
}
