//! Keeping the background thread busy, taking in what it found, and showing its progress.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::{
    WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressEnd, WorkDoneProgressReport,
};

use super::{Event, Worker};
use crate::lsp::background::{Done, Task};
use crate::lsp::convert;
use crate::lsp::ledger::ByFile;
use crate::lsp::session::Session;
use crate::path::Within;
use crate::workspace::{Search, home_of};
use crate::{rules, words};

/// How many workspaces the background checks before it reports.
const BATCH: usize = 16;
/// Background work that takes longer than this is shown as progress.
pub(super) const NOTICEABLE: Duration = Duration::from_millis(200);

impl Worker {
    pub(super) fn dispatch(&mut self, open: &BTreeSet<PathBuf>) {
        if self.is_task_running {
            return;
        }
        self.session.missed.clear();
        let Some((task, pool)) = self.next_task(open).zip(self.background.as_ref()) else {
            return;
        };
        let (index, events, hints, unit) = (
            self.session.index.clone(),
            self.events.clone(),
            self.session.settings.hints,
            self.session.client.unit,
        );
        pool.spawn(move || _ = events.send(Event::Done(task.run(&index, hints, unit))));
        self.is_task_running = true;
        self.busy.get_or_insert((Instant::now(), 0, false));
    }

    fn next_task(&mut self, open: &BTreeSet<PathBuf>) -> Option<Task> {
        let Session {
            tracker,
            documents,
            index,
            ..
        } = &mut self.session;
        let mut folders: Vec<(PathBuf, PathBuf)> = Vec::new();
        for folder in std::mem::take(&mut tracker.unsearched) {
            match documents.root_of(&folder) {
                Some(_)
                    if folders
                        .last()
                        .is_some_and(|(outer, _)| folder.is_within(outer))
                        && !documents.roots.contains_key(&folder) => {}
                Some(root) => folders.push((folder.clone(), root.to_owned())),
                None => folders.extend(
                    documents
                        .roots
                        .keys()
                        .filter(|root| root.is_within(&folder))
                        .map(|root| (root.clone(), root.clone())),
                ),
            }
        }
        if !folders.is_empty() {
            return Some(Task::Search(folders));
        }
        let mut batch = Vec::new();
        let mut unwanted = Vec::new();
        for root in tracker
            .dirty
            .extract_if(.., |root| !open.contains(root))
            .take(BATCH)
        {
            let opened = documents.root_of(&root).map(Path::to_owned);
            let holds_a_root = || {
                documents.roots.keys().any(|inner| {
                    inner.is_within(&root) && home_of(index, inner).as_ref() == Some(&root)
                })
            };
            if opened.is_some() || holds_a_root() {
                batch.push((root, opened))
            } else {
                unwanted.push(root)
            }
        }
        unwanted.iter().for_each(|root| self.record(root, None));
        self.publish();
        match batch.is_empty() {
            true if unwanted.is_empty() => None,
            _ => Some(Task::Check(batch)),
        }
    }

    pub(super) fn finish(&mut self, done: Done) {
        self.is_task_running = false;
        match done {
            Done::Searched(searches) => searches
                .into_iter()
                .for_each(|(folder, found)| self.take_search(&folder, found)),
            Done::Checked(results) => {
                self.read_disk();
                let open = self.open_workspaces();
                let batch: BTreeSet<PathBuf> =
                    results.iter().map(|(root, _)| root.clone()).collect();
                self.busy
                    .iter_mut()
                    .for_each(|(_, checked, _)| *checked += batch.len());
                for (root, diagnosis) in
                    results.into_iter().filter(|(root, _)| !open.contains(root))
                {
                    self.record(&root, diagnosis);
                }
                let Session {
                    tracker, missed, ..
                } = &mut self.session;
                let stale: Vec<PathBuf> = missed
                    .iter()
                    .flat_map(|change| tracker.concerned(change))
                    .filter(|root| batch.contains(root))
                    .collect();
                tracker.dirty.extend(stale);
            }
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
        found.roots.iter().for_each(|root| tracker.notice(root));
        if documents.roots.contains_key(folder) {
            home_of(index, folder)
                .iter()
                .for_each(|root| tracker.notice(root));
        }
        // Under a name that no workspace has, since the folder itself may be one.
        let reporter = |folder: &Path| folder.join("\0");
        self.left_out
            .extract_if(.., |left| left.is_within(folder))
            .for_each(|left| ledger.record(&reporter(&left), ByFile::new()));
        for (left, reason) in found
            .unsearched
            .into_iter()
            .filter(|_| tracker.roots().next().is_some())
        {
            ledger.record(
                &reporter(&left),
                [(
                    left.clone(),
                    vec![convert::diagnostic(
                        &rules::unsearched(&left, &reason),
                        client.unit,
                    )],
                )]
                .into(),
            );
            self.left_out.insert(left);
        }
    }

    pub(super) fn show_progress(&mut self) {
        let Some((since, checked, is_shown)) = &mut self.busy else {
            return;
        };
        let left = self.session.tracker.dirty.len();
        let message = Some(format!("{} checked", words::count(*checked, "workspace")));
        let percentage = Some((100 * *checked / (*checked + left).max(1)) as u32);
        let step = match (self.is_task_running, *is_shown) {
            (false, was_shown) => {
                self.busy = None;
                was_shown.then_some(WorkDoneProgress::End(WorkDoneProgressEnd { message }))
            }
            (true, true) => Some(WorkDoneProgress::Report(WorkDoneProgressReport {
                message,
                percentage,
                cancellable: None,
            })),
            (true, false) => {
                *is_shown = since.elapsed() >= NOTICEABLE || left > 4 * BATCH;
                is_shown.then(|| {
                    WorkDoneProgress::Begin(WorkDoneProgressBegin {
                        title: "Checking ICM workspaces".to_owned(),
                        percentage: Some(0),
                        ..Default::default()
                    })
                })
            }
        };
        step.filter(|_| self.session.client.shows_progress)
            .into_iter()
            .for_each(|step| self.session.outbox.progress(step));
    }
}
