//! The one thread that changes the session. It takes events in order, and rechecks whenever none is waiting.

mod progress;
mod recheck;
mod schedule;
mod tokenizers;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::Url;

use super::background::Done;
use super::outbox::Outbox;
use super::session::Session;
use crate::index::{Index, Overrides, Sighting, Watcher};
use crate::tokens::Tokenizer;
use progress::Progress;
use tokenizers::Tokenizers;

/// The longest that a flood of events may put off a check.
const LONGEST_DELAY: Duration = Duration::from_millis(100);

/// A request or a notification, ready to run.
pub type Job = Box<dyn FnOnce(&mut Session) + Send>;

/// Everything that can happen to the server. One channel carries them all, which gives them one order.
pub enum Event {
    Run(Job),
    /// A job that counts tokens for the workspace at a URI. It is put aside until the tokenizer has loaded, and then
    /// sees the open files as they were when it came, so it must change nothing.
    Count(Option<Url>, Job),
    Initialized,
    Disk(Sighting),
    Done(Done),
    TokenizerLoaded(Tokenizer),
}

/// The session, and the work that is under way for it on other threads.
struct Worker {
    session: Session,
    /// The worker's own end of the channel, for those threads to answer on.
    events: Sender<Event>,
    /// One thread, so that the editor always has a core.
    background: Option<rayon::ThreadPool>,
    is_initialized: bool,
    is_task_running: bool,
    progress: Option<Progress>,
    changed_on_disk: BTreeSet<PathBuf>,
    /// Why the disk cannot be watched, until the person has been told.
    watch_failure: Option<String>,
    tokenizers: Tokenizers,
    /// The folders that a search reported it had to leave out.
    left_out: BTreeSet<PathBuf>,
}

pub fn start(outbox: Outbox) -> Sender<Event> {
    let (events, queue) = mpsc::channel();
    let own_end = events.clone();
    thread::spawn(move || Worker::new(outbox, own_end).run(&queue));
    events
}

impl Worker {
    fn new(outbox: Outbox, events: Sender<Event>) -> Self {
        let index = Index::new(Overrides::default());
        let watcher_end = events.clone();
        if std::env::var_os("ICM_WATCH").is_none_or(|choice| choice != "off") {
            index.watch_with(Watcher::new(move |sighting| {
                let _ = watcher_end.send(Event::Disk(sighting));
            }));
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .start_handler(|_| lower_priority());
        Self {
            session: Session::new(index, outbox),
            events,
            background: pool
                .build()
                .inspect_err(|error| tracing::error!("{error}"))
                .ok(),
            is_initialized: false,
            is_task_running: false,
            progress: None,
            changed_on_disk: BTreeSet::new(),
            watch_failure: None,
            tokenizers: Tokenizers::default(),
            left_out: BTreeSet::new(),
        }
    }

    fn run(mut self, queue: &Receiver<Event>) {
        loop {
            let has_hidden_progress = self.progress.as_ref().is_some_and(|work| !work.is_shown);
            let mut next = if has_hidden_progress {
                queue.recv_timeout(progress::NOTICEABLE).ok()
            } else {
                queue.recv().ok()
            };
            let started = Instant::now();
            while let Some(event) = next {
                // A panic fails its own request, whose answer is dropped, and no other.
                let _ = catch_unwind(AssertUnwindSafe(|| self.handle(event)));
                if started.elapsed() >= LONGEST_DELAY {
                    break;
                }
                next = queue.try_recv().ok();
            }
            if self.is_initialized {
                let _ = catch_unwind(AssertUnwindSafe(|| self.recheck()));
            }
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Run(job) => {
                self.read_disk();
                job(&mut self.session);
            }
            Event::Count(uri, job) => match self.tokenizer_for(uri.as_ref()) {
                Some((root, tokenizer)) if !tokenizer.is_loaded() => {
                    let snapshot = self.session.index.snapshot();
                    let later =
                        move |session: &mut Session| session.as_it_was(&snapshot, &root, job);
                    self.tokenizers
                        .waiting_jobs
                        .push((tokenizer, Box::new(later)));
                }
                _ => self.handle(Event::Run(job)),
            },
            Event::Initialized => self.is_initialized = true,
            Event::Disk(Sighting::Changed(paths)) => self.changed_on_disk.extend(paths),
            Event::Disk(Sighting::Failed(message)) => self.watch_failure = Some(message),
            Event::Disk(Sighting::LostTrack) => {
                let documents = &self.session.documents;
                let known = documents.roots.keys().chain(documents.files());
                let drives = known.filter_map(|path| path.ancestors().last());
                self.changed_on_disk.extend(drives.map(Path::to_owned));
            }
            Event::Done(done) => self.finish_task(done),
            Event::TokenizerLoaded(tokenizer) => {
                self.session
                    .tracker
                    .dirty
                    .append(&mut self.tokenizers.waiting_workspaces);
                for job in self.tokenizers.finish(tokenizer) {
                    let _ = self.events.send(Event::Run(job));
                }
            }
        }
    }

    fn read_disk(&mut self) {
        let touched = self.session.touched.changed();
        self.session.hear_of(touched);
        if !self.changed_on_disk.is_empty() {
            self.session
                .disk_changed(std::mem::take(&mut self.changed_on_disk));
        }
    }

    /// The workspace and the tokenizer that a request would use. Outside every workspace, none is ever loaded.
    fn tokenizer_for(&mut self, uri: Option<&Url>) -> Option<(PathBuf, Tokenizer)> {
        let session = &mut self.session;
        let root = match uri.and_then(|uri| session.documents.path(&session.index, uri)) {
            Some(path) => session.tracker.home(&session.index, &path),
            None => session.tracker.roots().next().cloned(),
        }?;
        let tokenizer = session.index.tokenizer(&session.index.config(&root));
        Some((root, tokenizer))
    }
}

/// Lets the editor and the worker go before the calling thread. Only Linux keeps a priority for each thread.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}
