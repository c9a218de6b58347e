//! Checking the workspaces that have open files, and publishing what changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::MessageType;

use super::{PAUSE_IN_TYPING, Worker};
use crate::lsp::background::is_ignored;
use crate::lsp::diagnosis::Diagnosis;
use crate::lsp::ledger::ByFile;
use crate::lsp::outbox::Message;
use crate::lsp::session::Session;
use icm_core::receipts;
use icm_core::rules::{Counting, Options};

impl Worker {
    /// Brings the diagnostics up to date, and keeps the background busy.
    pub(super) fn recheck(&mut self) {
        self.catch_up();
        let open = self.open_workspaces();
        let mut has_checked = false;
        for root in &open {
            if self.session.tracker.dirty.remove(root) {
                self.check_open(root);
                self.gather_again_soon(root);
                has_checked = true;
            }
        }
        self.flag_open_outputs(&open);
        let Session {
            edited, documents, ..
        } = &self.session;
        let is_typing_alone =
            edited.len() == 1 && documents.files().all(|file| edited.contains(file));
        self.repeat_for_edited(&open);
        self.publish();
        let changed_besides_typing = std::mem::take(&mut self.session.changed_besides_typing);
        if has_checked && (changed_besides_typing || !is_typing_alone) {
            self.session.ask_for_refresh();
        }
        self.start_task(&open);
        self.show_progress();
        self.report_watch_failure();
    }

    /// The server starts for any markdown file, and outside a workspace it has nothing to say.
    fn report_watch_failure(&mut self) {
        if self.session.tracker.roots().next().is_some()
            && let Some(message) = self.watch_failure.take()
        {
            let warning = Message::Show(MessageType::WARNING, message);
            self.session.outbox.send(warning);
        }
    }

    fn check_open(&mut self, root: &Path) {
        let session = &mut self.session;
        let layout = session.tracker.layout(&session.index, root);
        let is_large = layout.is_some_and(|layout| layout.is_large())
            || receipts::are_many(&session.index, root);
        let (counting, pause) = if self.has_counted {
            (Counting::Always, PAUSE_IN_TYPING)
        } else {
            (Counting::Later, Duration::ZERO)
        };
        let options = Options {
            hints: session.settings.hints,
            counting,
            skips_slow_rules: is_large,
            ..Options::default()
        };
        let unit = session.client.unit;
        let diagnosis = Diagnosis::of(root, || session.workspace_at(root), &options, unit);
        if is_large || diagnosis.as_ref().is_some_and(|one| one.is_unfinished) {
            self.unfinished
                .insert(root.to_owned(), Instant::now() + pause);
        }
        self.record(root, diagnosis);
    }

    /// An editor expects diagnostics for each new version of a file, even when they are the same.
    fn repeat_for_edited(&mut self, open: &BTreeSet<PathBuf>) {
        let Session {
            edited,
            tracker,
            index,
            ledger,
            documents,
            ..
        } = &mut self.session;
        for file in std::mem::take(edited) {
            let is_checked = documents.version(&file).is_some()
                && tracker
                    .home(index, &file)
                    .is_some_and(|home| open.contains(&home));
            if is_checked || ledger.has(&file) {
                ledger.repeat(&file);
            }
        }
        tracker.keep_only(|file| documents.version(file).is_some());
    }

    pub(super) fn open_workspaces(&mut self) -> BTreeSet<PathBuf> {
        let Session {
            documents,
            tracker,
            index,
            ..
        } = &mut self.session;
        let mut open = BTreeSet::new();
        for file in documents.files() {
            open.extend(tracker.home(index, file));
        }
        open.retain(|root| !is_ignored(index, root, documents.root_of(root)));
        for root in &open {
            tracker.notice(root);
        }
        open
    }

    /// Takes in a workspace's diagnosis, or with `None` that the workspace is gone.
    pub(super) fn record(&mut self, root: &Path, diagnosis: Option<Diagnosis>) {
        let Session {
            ledger,
            tracker,
            client,
            outbox,
            ..
        } = &mut self.session;
        if client.wants_changes {
            outbox.changes.notify_one();
        }
        let Some(mut diagnosis) = diagnosis else {
            ledger.record(root, ByFile::new());
            tracker.checked(root, None);
            return;
        };
        let diagnostics = std::mem::take(&mut diagnosis.diagnostics);
        ledger.update(root, diagnostics, |rule| diagnosis.lacks(rule));
        tracker.checked(root, Some(diagnosis.outside));
    }

    pub(super) fn publish(&mut self) {
        let Session {
            ledger,
            documents,
            outbox,
            ..
        } = &mut self.session;
        for (file, diagnostics) in ledger.take_changed() {
            if let Some(uri) = documents.uri(&file) {
                outbox.send(Message::Diagnostics(
                    uri,
                    diagnostics,
                    documents.version(&file),
                ));
            }
        }
    }
}
