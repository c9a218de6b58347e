//! The one thread that changes the session. It takes events in order, and rechecks whenever none is waiting.

mod outputs;
mod progress;
mod reader;
mod recheck;
mod schedule;
mod throttle;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::DidChangeTextDocumentParams;

use super::background::Done;
use super::outbox::Outbox;
use super::session::Session;
use icm_core::index::{Index, Overrides, Sighting, Watcher};
use icm_core::path;
use outputs::OpenOutput;
use progress::Progress;

pub use reader::Lane;
use reader::Reader;
use throttle::Throttle;

/// The longest that a flood of events may put off a check.
const LONGEST_DELAY: Duration = Duration::from_millis(100);

/// How long typing must pause before the slow work on a workspace is done.
const PAUSE_IN_TYPING: Duration = Duration::from_millis(200);

/// A request or a notification, ready to run.
pub type Job = Box<dyn FnOnce(&mut Session) + Send>;

/// Everything that can happen to the server. One channel carries them all, which gives them one order.
pub enum Event {
    Run(Job),
    Typed(DidChangeTextDocumentParams),
    /// A job for another thread, which sees the open files as they are now. What it changes is lost.
    Read(Lane, Job),
    /// Paths that the client says have changed.
    Heard(Vec<PathBuf>),
    Initialized,
    Disk(Sighting),
    Done(Done),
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
    throttle: Throttle,
    /// One for each lane.
    readers: [Reader; 3],
    /// The open workspaces whose slow rules are still to run, each with the time from which they may.
    unfinished: BTreeMap<PathBuf, Instant>,
    /// The open files that are outputs, or may become such.
    outputs: BTreeMap<PathBuf, OpenOutput>,
    /// Why the disk cannot be watched, until the person has been told.
    watch_failure: Option<String>,
    /// Whether the background has finished a check for an open workspace. Its first counts are the slow ones.
    has_counted: bool,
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
        let converter_end = events.clone();
        index.convert_in_background(move |file| {
            let _ = converter_end.send(Event::Run(Box::new(|session| session.converted(file))));
        });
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
            throttle: Throttle::default(),
            readers: [Lane::Cursor, Lane::Overview, Lane::Planning].map(Reader::new),
            unfinished: BTreeMap::new(),
            outputs: BTreeMap::new(),
            watch_failure: None,
            has_counted: false,
            left_out: BTreeSet::new(),
        }
    }

    fn run(mut self, queue: &Receiver<Event>) {
        loop {
            let mut next = match self.longest_sleep() {
                Some(longest) => queue.recv_timeout(longest).ok(),
                None => queue.recv().ok(),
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

    /// How long until something is due that no event will tell of.
    fn longest_sleep(&self) -> Option<Duration> {
        let mut times = Vec::from_iter(self.throttle.next_due().filter(|_| self.is_initialized));
        if !self.is_task_running && self.background.is_some() {
            times.extend(self.unfinished.values());
            times.extend(self.outputs.values().filter_map(|output| output.due));
        }
        if self.progress.as_ref().is_some_and(|work| !work.is_shown) {
            times.push(Instant::now() + progress::NOTICEABLE);
        }
        Some(
            times
                .iter()
                .min()?
                .saturating_duration_since(Instant::now()),
        )
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Typed(params) => self.session.edit(params),
            Event::Run(job) => {
                self.catch_up();
                job(&mut self.session);
            }
            Event::Read(lane, job) => {
                self.catch_up();
                self.readers[lane as usize].run(&self.session, job);
            }
            Event::Heard(paths) => {
                let index = &self.session.index;
                for path in paths {
                    // A link may itself be what changed, or lead to it.
                    let link = index.real(path::parent(&path)).join(path::name(&path));
                    self.changed_on_disk.extend(index.outdated_by(&link));
                    self.changed_on_disk
                        .extend(index.outdated_by(&index.real(&path)));
                }
            }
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
        }
    }

    /// Brings the session up to date with the typing and the disk. Whatever reads it does this first.
    fn catch_up(&mut self) {
        self.session.take_in_typing();
        let touched = self.session.sent.changed(self.session.index.disk());
        self.session.refresh_if_outdated(touched);
        let now = Instant::now();
        let mut changed = std::mem::take(&mut self.changed_on_disk);
        changed.extend(self.throttle.take_due(now));
        changed.retain(|path| self.throttle.admits(path, now));
        if !changed.is_empty() {
            self.session.disk_changed(changed);
        }
    }
}

/// Lets the editor and the worker go before the calling thread. Only Linux keeps a priority for each thread.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}
