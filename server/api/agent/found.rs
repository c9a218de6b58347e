//! Reading a workspace under its project's lock, when only the workspace can say which project that is.

use std::path::Path;

use icm_core::edit::Journal;
use icm_core::error::Result;
use icm_core::guards::{Call, Verdict, Watch, project_watched};
use icm_core::runs::anchored;
use icm_core::workspace::Workspace;

use crate::{Host, Snapshot};

type Reader<'a> = &'a dyn Fn(&Snapshot) -> Option<Workspace>;

pub(super) struct Found<'a> {
    pub workspace: Workspace,
    host: &'a Host,
    read: Reader<'a>,
    /// The lock that it was read under, if that turned out to be its project's.
    journal: Option<Result<Journal>>,
}

impl<'a> Found<'a> {
    /// The lock is taken where the guards were at work before, so this creates nothing.
    pub fn read(host: &'a Host, place: &Path, read: Reader<'a>) -> Option<Self> {
        let here = host.snapshot();
        let guess = project_watched(here.disk(), place);
        let journal = guess.map(|project| Journal::lock(&here.index, project));
        let workspace = read(&here)?;
        let is_right = guess.is_some_and(|guess| guess == anchored(&workspace).project);
        Some(Self {
            journal: journal.filter(|_| is_right),
            workspace,
            host,
            read,
        })
    }

    /// Does some work. `None` if another hook has done it for this half of the call.
    pub fn watch(self, call: &Call, half: &str, work: impl FnOnce(&mut Watch)) -> Option<Verdict> {
        let here = self.host.snapshot();
        let was_locked = self.journal.is_some();
        let lock = || Journal::lock(&here.index, &anchored(&self.workspace).project);
        let journal = match self.journal.unwrap_or_else(lock) {
            Ok(journal) => journal,
            Err(error) => return Some(Verdict::failed(error)),
        };
        let workspace = match was_locked {
            true => self.workspace,
            false => (self.read)(&here).unwrap_or(self.workspace),
        };
        let mut watch = Watch::new(anchored(&workspace), journal, call);
        if !watch.claim(half) {
            return None;
        }
        watch.verdict.noting(here.check_settings(&workspace.config));
        work(&mut watch);
        Some(watch.finish())
    }
}
