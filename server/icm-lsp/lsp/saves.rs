//! Keeping a version of an output before a person types in it and at each save, and telling whether they typed it.
//!
//! A save alone proves nothing. An editor reloads what an agent wrote, and may save that unchanged. And an agent can be
//! a client itself: it writes the file, and then sends the whole text and a save.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use icm_core::disk::Disk;
use icm_core::guards::may_be_an_output;
use icm_core::history::{Cause, History, Shelf, text_to_keep};
use icm_core::index::Index;
use icm_core::text::Encoding;
use icm_core::workspace::Workspace;

/// What has happened to each open file since it was opened or last saved.
#[derive(Default)]
pub struct Saves(HashMap<PathBuf, SinceSave>);

struct SinceSave {
    /// The file as it was then.
    before: Option<OnDisk>,
    /// The latest text that was on the disk before it was in the editor.
    found: Option<OnDisk>,
    /// Whether the latest change was to a stretch of the text, as typing is.
    is_in_place: bool,
    typing: Typing,
    /// Whether `before` is what this editor saved, and so is kept already.
    follows_a_save: bool,
}

#[derive(PartialEq)]
enum Typing {
    NotSeen,
    /// The editor held a text that the disk did not.
    Unsaved,
    /// The disk had the changed text already. That was a reload, unless the save that is told of next wrote it.
    OnDisk(OnDisk),
}

#[derive(PartialEq)]
struct OnDisk {
    bytes: Vec<u8>,
    time: Option<SystemTime>,
}

impl OnDisk {
    fn read(disk: &dyn Disk, file: &Path) -> Option<Self> {
        let bytes = text_to_keep(disk, file).ok()?;
        let time = disk.modified(file);
        Some(Self { bytes, time })
    }

    fn holds(&self, text: &str) -> bool {
        has_text(&self.bytes, text)
    }

    fn is_kept_for(&self, file: &Path, workspace: &Workspace) -> bool {
        Shelf::of(workspace.index.disk(), file).is_some_and(|shelf| shelf.holds(&self.bytes))
    }

    fn keep(&self, file: &Path, workspace: &Workspace, cause: Cause) {
        let kept = History::of(workspace).keep_as_of(file, &self.bytes, self.time, cause);
        if let Err(error) = kept {
            tracing::warn!("{error}");
        }
    }
}

/// Whether a file's bytes are an editor's text, which comes with line ends of its own.
pub(super) fn has_text(bytes: &[u8], text: &str) -> bool {
    let decoded = Encoding::decode(bytes.to_vec());
    decoded.is_some_and(|(own, _)| own.lines().eq(text.lines()))
}

impl Saves {
    pub fn start(&mut self, disk: &dyn Disk, file: &Path) {
        let since = SinceSave {
            before: OnDisk::read(disk, file),
            found: None,
            is_in_place: false,
            typing: Typing::NotSeen,
            follows_a_save: false,
        };
        self.0.insert(file.to_owned(), since);
    }

    pub fn forget(&mut self, file: &Path) {
        self.0.remove(file);
    }

    pub fn note_change(&mut self, file: &Path, is_in_place: bool) {
        if let Some(since) = self.0.get_mut(file) {
            since.is_in_place = is_in_place;
        }
    }

    /// The disk is read for the first keystroke after a save, and for no other. Says whether this one was typed
    /// over a text that came from elsewhere, which is then for [`Self::keep_what_was_found`].
    pub fn note_text(&mut self, disk: &dyn Disk, file: &Path, text: &str) -> bool {
        let Some(since) = self
            .0
            .get_mut(file)
            .filter(|since| since.typing != Typing::Unsaved)
        else {
            return false;
        };
        let (typing, other) = match OnDisk::read(disk, file) {
            Some(now) if now.holds(text) => (Typing::OnDisk(now), None),
            other => (Typing::Unsaved, other),
        };
        let reloaded = match std::mem::replace(&mut since.typing, typing) {
            Typing::OnDisk(reloaded) => Some(reloaded),
            Typing::NotSeen | Typing::Unsaved => None,
        };
        since.found = other.or(reloaded).or(since.found.take());
        since.typing == Typing::Unsaved && !(since.follows_a_save && since.found == since.before)
    }

    /// Keeps an output as it was before the typing. That is how an agent left it, whether or not a hook saw that.
    pub fn keep_what_was_found(&self, file: &Path, workspace: &Workspace) {
        if let Some(since) = self.0.get(file).filter(|_| is_versioned(file, workspace)) {
            since.keep_earlier_texts(file, workspace, None);
        }
    }

    /// Someone else's text may come onto the disk under unsaved typing, and the person may then revert to it.
    pub fn note_disk_change(&mut self, disk: &dyn Disk, file: &Path, text: &str) {
        if let Some(since) = self.0.get_mut(file)
            && let Some(now) = OnDisk::read(disk, file).filter(|now| !now.holds(text))
        {
            since.found = Some(now);
        }
    }

    /// The files whose typing is on the disk by now. A text that the disk had first is left out: the person may have
    /// given up their typing for it, and if they did save it, the editor will say so.
    pub fn not_yet_told(&self, index: &Index) -> Vec<PathBuf> {
        let mut saved = Vec::new();
        for (file, since) in &self.0 {
            if since.typing == Typing::Unsaved
                && let Some((buffer, now)) =
                    index.buffer(file).zip(OnDisk::read(index.disk(), file))
                && now.holds(&buffer.text)
                && since.found.as_ref() != Some(&now)
            {
                saved.push(file.clone());
            }
        }
        saved
    }

    /// Keeps a file that was just saved, if it is an output.
    pub fn keep(&mut self, file: &Path, workspace: &Workspace) {
        let (since, buffer) = (self.0.remove(file), workspace.index.buffer(file));
        if since.is_some() {
            self.start(workspace.index.disk(), file);
            self.0
                .entry(file.to_owned())
                .and_modify(|next| next.follows_a_save = true);
        }
        if !is_versioned(file, workspace) {
            return;
        }
        let Some(saved) = OnDisk::read(workspace.index.disk(), file) else {
            return;
        };
        let is_typed = (since.as_ref().zip(buffer))
            .is_some_and(|(since, buffer)| since.is_typed(&buffer.text, &saved));
        // A version may have been restored since the save.
        if !is_typed && saved.is_kept_for(file, workspace) {
            return;
        }
        let cause = if is_typed {
            Cause::PersonSaved
        } else {
            Cause::Unknown
        };
        // A save may be told of before the worker has come to the typing that led to it.
        if let Some(since) = since {
            since.keep_earlier_texts(file, workspace, Some(&saved));
        }
        saved.keep(file, workspace, cause);
    }
}

fn is_versioned(file: &Path, workspace: &Workspace) -> bool {
    may_be_an_output(workspace, file) || Shelf::of(workspace.index.disk(), file).is_some()
}

impl SinceSave {
    /// Without these, the words of whoever wrote them would seem to be the person's.
    fn keep_earlier_texts(&self, file: &Path, workspace: &Workspace, saved: Option<&OnDisk>) {
        let before = self.before.iter().filter(|_| !self.follows_a_save);
        for earlier in before.chain(&self.found) {
            let is_the_save = saved.is_some_and(|saved| saved.bytes == earlier.bytes);
            if !earlier.bytes.is_empty() && !is_the_save && !earlier.is_kept_for(file, workspace) {
                earlier.keep(file, workspace, Cause::Unknown);
            }
        }
    }

    fn is_typed(&self, text: &str, saved: &OnDisk) -> bool {
        let was_typed = match &self.typing {
            Typing::NotSeen => false,
            Typing::Unsaved => true,
            Typing::OnDisk(seen) => self.is_in_place && seen == saved,
        };
        // The watcher may tell of this very save before the editor does.
        let found = self.found.iter().filter(|found| *found != saved);
        let mut earlier = found.chain(&self.before);
        was_typed && saved.holds(text) && !earlier.any(|earlier| earlier.holds(text))
    }
}
