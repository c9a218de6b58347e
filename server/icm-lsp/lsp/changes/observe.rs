//! Seeing what an editor does with a change: applying one that it was offered, or taking back only part of one.

use std::path::{Path, PathBuf};

use crate::lsp::session::Session;
use icm_core::edit::FileEdit;
use icm_core::edit::{Entry, Journal, Plan, Side, Transaction};
use icm_core::index::Index;

/// An edit that the client has, and may or may not apply.
pub(super) struct Offer {
    project: PathBuf,
    change: Transaction,
    /// Once any of these exists, or this file has this text, it has been applied.
    new_paths: Vec<PathBuf>,
    new_text: Option<(PathBuf, String)>,
}

impl Offer {
    fn is_applied(&self, index: &Index) -> bool {
        let has_text = |(file, text): &(PathBuf, String)| {
            index.document(file).is_ok_and(|now| now.text == *text)
        };
        self.new_text.as_ref().is_some_and(has_text)
            || self.new_paths.iter().any(|path| path.exists())
    }
}

/// A buffer may be behind its file. A text that the disk has already would prove nothing once the buffer is reloaded.
fn text_to_come(edit: &FileEdit) -> Option<(PathBuf, String)> {
    let (file, text) = (edit.document.path.clone(), edit.new_text());
    let is_saved = Index::read_afresh(&file).is_ok_and(|saved| saved.text.lines().eq(text.lines()));
    (!is_saved).then_some((file, text))
}

impl Session {
    pub fn offer<'a>(&mut self, project: &Path, plans: impl IntoIterator<Item = &'a Plan>) {
        let offer = |plan: &Plan| {
            let new_paths = plan
                .moves
                .iter()
                .map(|(_, to)| to)
                .chain(plan.creates.iter().map(|(file, _)| file));
            Some(Offer {
                project: project.to_owned(),
                change: Transaction::of(plan, project).ok()?,
                new_paths: new_paths.filter(|path| !path.exists()).cloned().collect(),
                new_text: plan.edits.iter().find_map(text_to_come),
            })
        };
        self.changes.offered = plans.into_iter().filter_map(offer).collect();
    }

    /// The client never says which code action or rename it took, so each is kept until the next are offered.
    pub(super) fn keep_offers(&mut self, mut offers: Vec<Offer>) {
        // An editor asks again while its menu is open, for one kind or at another place.
        if offers.is_empty() {
            return;
        }
        self.note_what_was_applied();
        // The same edit may have been taken from an earlier menu while these were planned.
        offers.retain(|offer| !offer.is_applied(&self.index));
        self.changes.offered = offers;
    }

    pub fn note_what_was_applied(&mut self) {
        let is_applied = |offer: &Offer| offer.is_applied(&self.index);
        let Some(at) = self.changes.offered.iter().position(is_applied) else {
            return;
        };
        let offer = std::mem::take(&mut self.changes.offered).swap_remove(at);
        match Journal::lock(&offer.project).and_then(|mut journal| journal.note(&offer.change)) {
            Ok(()) => self.changes.watched = Some((offer.project, false)),
            Err(error) => tracing::warn!(
                "only the editor can undo \"{}\": {error}",
                offer.change.title
            ),
        }
    }

    pub fn watch_latest_change(&self) {
        if self.changes.watched.is_some() {
            self.outbox.disk_changes.notify_one();
        }
    }

    /// The project and title of a change that was whole on the disk and is not any more. It is told of once.
    pub fn half_undone(&mut self) -> Option<(PathBuf, String)> {
        let (project, was_whole) = self.changes.watched.take()?;
        // The lock keeps this from seeing the middle of a command's change.
        let _journal = Journal::lock_existing(&project)?;
        let entry = Entry::latest(&project).ok()?;
        let [to_undo, to_finish] = [Side::Before, Side::After]
            .map(|side| entry.route(side).map(|route| route.has_work()).ok());
        if was_whole && to_undo? && to_finish? {
            return Some((project, entry.change.title));
        }
        self.changes.watched = Some((project, was_whole || to_finish == Some(false)));
        None
    }
}
