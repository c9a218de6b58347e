//! The one thread that changes the session. It takes events in order, and rechecks whenever none is waiting.

mod schedule;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::Url;

use super::background::{Diagnosis, Done, diagnose, is_ignored};
use super::outbox::{Message, Outbox};
use super::session::Session;
use crate::context::Cost;
use crate::index::{Index, Overrides, Watcher};
use crate::rules::{Counting, Options};
use crate::tokens::Tokenizer;
use crate::workspace::Workspace;

/// The longest that a flood of events may put off a check.
const PATIENCE: Duration = Duration::from_millis(100);

pub type Job = Box<dyn FnOnce(&mut Session) + Send>;

pub enum Event {
    Run(Job),
    /// A job that counts tokens for the workspace at a URI. It is put aside until the tokenizer has loaded.
    Count(Option<Url>, Job),
    Initialized,
    Disk(Option<Vec<PathBuf>>),
    Done(Done),
    TokenizerLoaded(Tokenizer),
}

struct Worker {
    session: Session,
    events: Sender<Event>,
    /// One thread, so that the editor always has a core.
    background: Option<rayon::ThreadPool>,
    is_initialized: bool,
    is_task_running: bool,
    /// Since when the background has had work, how many workspaces it has checked, and whether that is shown.
    busy: Option<(Instant, usize, bool)>,
    changed_on_disk: BTreeSet<PathBuf>,
    loading: Vec<Tokenizer>,
    /// Whether a tokenizer is loading, or making its first counts.
    is_warming: bool,
    waiting_jobs: Vec<(Tokenizer, Job)>,
    waiting_workspaces: BTreeSet<PathBuf>,
    /// The folders that a search reported it had to leave out.
    left_out: BTreeSet<PathBuf>,
}

pub fn start(outbox: Outbox) -> Sender<Event> {
    let (events, queue) = mpsc::channel();
    let own = events.clone();
    thread::spawn(move || {
        let index = Index::new(Overrides::default());
        let watched = own.clone();
        match Watcher::new(move |paths| _ = watched.send(Event::Disk(paths))) {
            Ok(watcher) => _ = index.watch_with(watcher),
            Err(error) => {
                tracing::warn!(
                    "cannot watch the disk, so changes from outside the editor will be missed: {error}"
                )
            }
        }
        let (changed_on_disk, loading, waiting_jobs, waiting_workspaces, left_out) =
            Default::default();
        let background = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .start_handler(|_| give_way())
            .build()
            .inspect_err(|error| tracing::error!("{error}"))
            .ok();
        let session = Session::new(index, outbox);
        Worker {
            session,
            events: own,
            background,
            is_initialized: false,
            is_task_running: false,
            is_warming: false,
            busy: None,
            changed_on_disk,
            loading,
            waiting_jobs,
            waiting_workspaces,
            left_out,
        }
        .run(&queue);
    });
    events
}

impl Worker {
    fn run(mut self, queue: &Receiver<Event>) {
        loop {
            let first = match self.busy {
                Some((_, _, false)) => queue.recv_timeout(schedule::NOTICEABLE),
                _ => queue.recv().map_err(RecvTimeoutError::from),
            };
            let started = Instant::now();
            let mut next = first.ok();
            while let Some(event) = next {
                // A panic fails its own request, whose answer is dropped, and no other.
                let _ = catch_unwind(AssertUnwindSafe(|| self.handle(event)));
                next = (started.elapsed() < PATIENCE)
                    .then(|| queue.try_recv().ok())
                    .flatten();
            }
            if self.is_initialized {
                let _ = catch_unwind(AssertUnwindSafe(|| self.settle()));
            }
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Run(job) => {
                self.read_disk();
                job(&mut self.session);
            }
            Event::Count(uri, job) => match self
                .tokenizer_for(uri.as_ref())
                .filter(|tokenizer| !tokenizer.is_loaded())
            {
                Some(tokenizer) => self.waiting_jobs.push((tokenizer, job)),
                None => self.handle(Event::Run(job)),
            },
            Event::Initialized => self.is_initialized = true,
            Event::Disk(Some(paths)) => self.changed_on_disk.extend(paths),
            Event::Disk(None) => {
                let known = self
                    .session
                    .documents
                    .roots
                    .keys()
                    .chain(self.session.documents.files());
                self.changed_on_disk.extend(
                    known
                        .filter_map(|path| path.ancestors().last())
                        .map(Path::to_owned),
                );
            }
            Event::Done(done) => self.finish(done),
            Event::TokenizerLoaded(loaded) => {
                self.is_warming = false;
                self.session
                    .tracker
                    .dirty
                    .append(&mut self.waiting_workspaces);
                let ready: Vec<_> = self
                    .waiting_jobs
                    .extract_if(.., |(tokenizer, _)| *tokenizer == loaded)
                    .collect();
                ready
                    .into_iter()
                    .for_each(|(_, job)| _ = self.events.send(Event::Run(job)));
            }
        }
    }

    fn read_disk(&mut self) {
        if !self.changed_on_disk.is_empty() {
            self.session
                .disk_changed(std::mem::take(&mut self.changed_on_disk));
        }
    }

    /// The tokenizer that a request would use. Outside every workspace, none is ever loaded.
    fn tokenizer_for(&mut self, uri: Option<&Url>) -> Option<Tokenizer> {
        let session = &mut self.session;
        let root = match uri.and_then(|uri| session.documents.path(&session.index, uri)) {
            Some(path) => session.tracker.home(&session.index, &path),
            None => session.tracker.roots().next().cloned(),
        }?;
        Some(session.index.tokenizer(&session.index.config(&root)))
    }

    fn load(&mut self, tokenizer: Tokenizer) {
        if !self.loading.contains(&tokenizer) {
            self.loading.push(tokenizer);
            self.is_warming = true;
            let (events, index, open) = (
                self.events.clone(),
                self.session.index.clone(),
                self.open_workspaces(),
            );
            thread::spawn(move || {
                tokenizer.load();
                // The first count of a file is slow too, and is better made here than between two keystrokes.
                let warm = |workspace: Workspace| {
                    workspace
                        .stages()
                        .iter()
                        .for_each(|stage| _ = Cost::of_stage(&workspace, stage))
                };
                let _ = catch_unwind(AssertUnwindSafe(|| {
                    open.iter()
                        .filter_map(|root| Workspace::at(&index, root, None))
                        .for_each(warm)
                }));
                let _ = events.send(Event::TokenizerLoaded(tokenizer));
            });
        }
    }

    /// Checks the workspaces that have open files, publishes, and keeps the background busy.
    fn settle(&mut self) {
        self.read_disk();
        let open = self.open_workspaces();
        let due: Vec<PathBuf> = open
            .iter()
            .filter(|root| self.session.tracker.dirty.remove(*root))
            .cloned()
            .collect();
        for root in &due {
            let session = &mut self.session;
            let counting = if self.is_warming {
                Counting::Never
            } else {
                Counting::IfLoaded
            };
            let options = Options {
                hints: session.settings.hints,
                counting,
                ..Options::default()
            };
            let diagnosis = session
                .workspace_at(root)
                .map(|workspace| diagnose(&workspace, &options, session.client.unit));
            self.record(root, diagnosis);
        }
        let Session {
            edited,
            tracker,
            index,
            ledger,
            documents,
            ..
        } = &mut self.session;
        let is_typing_alone =
            documents.files().all(|file| edited.contains(file)) && edited.len() == 1;
        for file in std::mem::take(edited) {
            if ledger.has(&file)
                || (documents.version(&file).is_some()
                    && tracker
                        .home(index, &file)
                        .is_some_and(|home| open.contains(&home)))
            {
                ledger.repeat(&file);
            }
        }
        tracker.keep_only(|file| documents.version(file).is_some());
        self.publish();
        if (std::mem::take(&mut self.session.is_disturbed) || !is_typing_alone) && !due.is_empty() {
            self.ask_for_refresh();
        }
        let wanted: Vec<Tokenizer> = self
            .waiting_jobs
            .iter()
            .map(|(tokenizer, _)| *tokenizer)
            .collect();
        wanted
            .into_iter()
            .for_each(|tokenizer| self.load(tokenizer));
        self.dispatch(&open);
        self.show_progress();
    }

    fn open_workspaces(&mut self) -> BTreeSet<PathBuf> {
        let Session {
            documents,
            tracker,
            index,
            ..
        } = &mut self.session;
        let mut open: BTreeSet<PathBuf> = documents
            .files()
            .filter_map(|file| tracker.home(index, file))
            .collect();
        open.retain(|root| !is_ignored(index, root, documents.root_of(root)));
        open.iter().for_each(|root| tracker.notice(root));
        open
    }

    fn record(&mut self, root: &Path, diagnosis: Option<Diagnosis>) {
        let session = &mut self.session;
        let (diagnostics, outside, wants_tokenizer) =
            diagnosis.map_or_else(Default::default, |found| {
                (
                    found.diagnostics,
                    Some(found.outside),
                    found.wants_tokenizer,
                )
            });
        session.ledger.record(root, diagnostics);
        session.tracker.checked(root, outside);
        if session.client.wants_changes {
            session.outbox.changes.notify_one();
        }
        if wants_tokenizer {
            let tokenizer = session.index.tokenizer(&session.index.config(root));
            // It may have finished loading since the check looked.
            let waiting = if tokenizer.is_loaded() && !self.is_warming {
                &mut session.tracker.dirty
            } else {
                &mut self.waiting_workspaces
            };
            waiting.insert(root.to_owned());
            self.load(tokenizer);
        }
    }

    fn publish(&mut self) {
        let Session {
            ledger,
            documents,
            outbox,
            ..
        } = &mut self.session;
        for (file, diagnostics) in ledger.take_changed() {
            documents.uri(&file).into_iter().for_each(|uri| {
                outbox.send(Message::Diagnostics(
                    uri,
                    diagnostics.clone(),
                    documents.version(&file),
                ))
            });
        }
    }

    /// The editor asks again for the file being typed in, but not for others whose counts have changed with it.
    fn ask_for_refresh(&self) {
        let Session { client, outbox, .. } = &self.session;
        let wishes = [
            (client.refreshes_hints, &outbox.hints),
            (client.refreshes_lenses, &outbox.lenses),
            (client.refreshes_colours, &outbox.colours),
        ];
        wishes
            .into_iter()
            .filter(|(is_supported, _)| *is_supported)
            .for_each(|(_, wish)| wish.notify_one());
    }
}

/// Lets the editor and the worker go before the calling thread. Only Linux keeps a priority for each thread.
fn give_way() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}
