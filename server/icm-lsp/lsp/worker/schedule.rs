//! Keeping the background thread busy, and taking in what it found.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::progress::Progress;
use super::{Event, Worker};
use crate::lsp::background::{Done, Task};
use crate::lsp::diagnosis::{Diagnosis, by_file};
use crate::lsp::ledger::ByFile;
use crate::lsp::session::Session;
use icm_core::path::Within;
use icm_core::rules;
use icm_core::workspace::{Search, home_of};

/// How many workspaces the background checks before it reports.
const BATCH: usize = 16;

impl Worker {
    pub(super) fn start_task(&mut self, open: &BTreeSet<PathBuf>) {
        if self.is_task_running {
            return;
        }
        self.session.missed.clear();
        let Some(task) = self
            .next_to_gather()
            .or_else(|| self.next_to_finish())
            .or_else(|| self.next_search())
            .or_else(|| self.next_check(open))
        else {
            return;
        };
        let Some(pool) = &self.background else { return };
        if !matches!(task, Task::Finish(..) | Task::Gather(..)) {
            self.progress.get_or_insert_with(Progress::start);
        }
        let (index, events) = (self.session.index.clone(), self.events.clone());
        let (hints, unit) = (self.session.settings.hints, self.session.client.unit);
        pool.spawn(move || {
            let _ = events.send(Event::Done(task.run(&index, hints, unit)));
        });
        self.is_task_running = true;
    }

    fn next_to_finish(&mut self) -> Option<Task> {
        let now = Instant::now();
        let (root, _) = self
            .unfinished
            .extract_if(.., |_, from| *from <= now)
            .next()?;
        let opened = self.session.documents.root_of(&root).map(Path::to_owned);
        Some(Task::Finish(root, opened))
    }

    fn next_search(&mut self) -> Option<Task> {
        let Session {
            tracker, documents, ..
        } = &mut self.session;
        let mut folders: Vec<(PathBuf, PathBuf)> = Vec::new();
        for folder in std::mem::take(&mut tracker.unsearched) {
            let Some(root) = documents.root_of(&folder) else {
                // Of a folder above the client's roots, only those roots are searched.
                let inside = documents
                    .roots
                    .keys()
                    .filter(|root| root.is_within(&folder));
                folders.extend(inside.map(|root| (root.clone(), root.clone())));
                continue;
            };
            let is_covered = folders
                .last()
                .is_some_and(|(outer, _)| folder.is_within(outer));
            if !is_covered || documents.roots.contains_key(&folder) {
                folders.push((folder.clone(), root.to_owned()));
            }
        }
        (!folders.is_empty()).then_some(Task::Search(folders))
    }

    fn next_check(&mut self, open: &BTreeSet<PathBuf>) -> Option<Task> {
        let dirty = &mut self.session.tracker.dirty;
        let due: Vec<PathBuf> = dirty
            .extract_if(.., |root| !open.contains(root))
            .take(BATCH)
            .collect();
        let is_idle = due.is_empty();
        let mut batch = Vec::new();
        for root in due {
            let opened = self.session.documents.root_of(&root).map(Path::to_owned);
            if opened.is_some() || self.holds_a_client_root(&root) {
                batch.push((root, opened));
            } else {
                self.record(&root, None);
            }
        }
        self.publish();
        // An empty batch still wakes the worker, which then takes the next one.
        (!is_idle).then_some(Task::Check(batch))
    }

    fn holds_a_client_root(&self, root: &Path) -> bool {
        let Session {
            documents, index, ..
        } = &self.session;
        let mut inside = documents.roots.keys().filter(|inner| inner.is_within(root));
        inside.any(|inner| home_of(index, inner).as_deref() == Some(root))
    }

    pub(super) fn finish_task(&mut self, done: Done) {
        self.is_task_running = false;
        match done {
            Done::Searched(searches) => {
                for (folder, found) in searches {
                    self.take_search(&folder, found);
                }
            }
            Done::Gathered(file, gathered) => self.take_gathered(&file, gathered),
            Done::Checked(results) => self.take_checks(results),
            Done::Finished(root, diagnosis) => {
                self.has_counted = true;
                self.catch_up();
                // What changed meanwhile may have been read too early.
                if !self.session.tracker.dirty.contains(&root)
                    && !self.unfinished.contains_key(&root)
                    && !self.has_missed_a_change(&root)
                {
                    self.record(&root, diagnosis);
                } else {
                    self.unfinished.entry(root).or_insert_with(Instant::now);
                }
            }
        }
    }

    fn has_missed_a_change(&self, root: &PathBuf) -> bool {
        let Session {
            tracker, missed, ..
        } = &self.session;
        missed
            .iter()
            .any(|change| tracker.concerned(change).contains(root))
    }

    fn take_checks(&mut self, results: Vec<(PathBuf, Option<Diagnosis>)>) {
        self.catch_up();
        let open = self.open_workspaces();
        let mut batch = BTreeSet::new();
        for (root, diagnosis) in results {
            if !open.contains(&root) {
                self.record(&root, diagnosis);
            }
            batch.insert(root);
        }
        if let Some(progress) = &mut self.progress {
            progress.checked += batch.len();
        }
        // What changed while the batch ran may have been read too early.
        let Session {
            tracker, missed, ..
        } = &mut self.session;
        for change in missed.iter() {
            let concerned = tracker.concerned(change);
            tracker
                .dirty
                .extend(concerned.into_iter().filter(|root| batch.contains(root)));
        }
    }

    fn take_search(&mut self, folder: &Path, found: Search) {
        let Session {
            tracker,
            ledger,
            client,
            index,
            documents,
            ..
        } = &mut self.session;
        tracker.has_searched = true;
        for root in &found.roots {
            tracker.notice(root);
        }
        if documents.roots.contains_key(folder)
            && let Some(around) = home_of(index, folder)
        {
            tracker.notice(&around);
        }
        // Under a name that no workspace has, since the folder itself may be one.
        let reporter = |folder: &Path| folder.join("\0");
        for searched in self.left_out.extract_if(.., |left| left.is_within(folder)) {
            ledger.record(&reporter(&searched), ByFile::new());
        }
        if tracker.roots().next().is_none() {
            return;
        }
        for (left, reason) in found.unsearched {
            let finding = rules::unsearched(&left, &reason);
            ledger.record(&reporter(&left), by_file(&[finding], client.unit));
            self.left_out.insert(left);
        }
    }

    pub(super) fn show_progress(&mut self) {
        let step = if self.is_task_running {
            let left = self.session.tracker.dirty.len();
            self.progress
                .as_mut()
                .and_then(|progress| progress.step(left))
        } else {
            self.progress.take().and_then(Progress::end)
        };
        if let Some(step) = step
            && self.session.client.shows_progress
        {
            self.session.outbox.progress(step);
        }
    }
}
