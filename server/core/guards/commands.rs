//! Around a shell command. What it has written or broken is found by looking before and after.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::after::Revision;
use super::memory::{BeforeCommand, mark};
use super::shell::Command;
use super::typed::{accounts_for, spells_out};
use super::verdict::Concern;
use super::watch::Watch;
use crate::config::Strictness;
use crate::edit::Written;
use crate::history::{Author, Cause, History, Version};
use crate::path;
use crate::rules::{self, Finding};
use crate::runs::{Hash, all_outputs};
use crate::trace::is_rewritten;

/// A command that changes more outputs than this has unpacked or converted them, and has run no stage.
const MOST_WRITES: usize = 50;
/// A file's time may lag behind the clock by this much.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

impl Watch<'_> {
    pub fn before_command(&mut self, command: &Command) {
        let (outputs, findings) = self.look();
        self.verdict
            .noting(History::of(&self.workspace).keep_changed(&outputs));
        self.memory.put_command(BeforeCommand {
            call: self.in_call(&[command.text]),
            time: SystemTime::now(),
            outputs: outputs.len(),
            findings: findings.iter().map(identity).collect(),
        });
    }

    pub fn after_command(&mut self, command: &Command) {
        // With nothing to compare, what has changed may be anyone's.
        let Some(before) = self.memory.take_command(self.in_call(&[command.text])) else {
            return;
        };
        let (outputs, findings) = self.look();
        // A command that goes on to run `done` has kept what it wrote before this hook could.
        let is_its_own = |version: &Version| {
            let may_be = match version.by() {
                Author::Unknown => true,
                Author::Agent => command.text.contains("--rerun"),
                Author::Person => false,
            };
            may_be && version.was_kept_after(before.time)
        };
        let changed = History::of(&self.workspace).keep_changed_or(&outputs, is_its_own);
        let changed = self.verdict.noting(changed).unwrap_or_default();
        if !command.writes_nothing_new() && changed.len() <= MOST_WRITES {
            let mut revisions = Vec::from_iter(changed.iter().map(|file| self.revision_of(file)));
            revisions.retain(|revision| self.attribute(command, revision));
            // An old file under a new name, with no more outputs than before, has only been moved.
            revisions.retain(|revision| {
                let saved = self.workspace.index.disk().modified(&revision.file);
                let is_old = saved.is_some_and(|time| time + COARSEST_CLOCK < before.time);
                !(is_old && revision.before.is_none() && outputs.len() <= before.outputs)
            });
            self.note_changed(command, &revisions);
        }
        let mut known = before.findings;
        for finding in findings {
            match known.iter().position(|one| *one == identity(&finding)) {
                Some(at) => _ = known.swap_remove(at),
                None => self.verdict.concerns.push(Concern::Broken(finding)),
            }
        }
    }

    /// Says whether a change is the command's, and has its version say so. A person may have saved the file while the
    /// command ran, or while it waited for their permission.
    fn attribute(&mut self, command: &Command, revision: &Revision) -> bool {
        let file = &revision.file;
        match revision.texts() {
            Some((before, now)) if !accounts_for(command.text, path::name(file), before, now) => {
                self.memory.learn(self.made_by_command(now));
                self.tell_of_lines(file, Concern::Gone);
                false
            }
            _ => {
                self.keep_version(file, Cause::AgentChanged);
                true
            }
        }
    }

    /// Every output of every run, and the broken paths. Neither takes a look at each run.
    fn look(&self) -> (Vec<PathBuf>, Vec<Finding>) {
        let thinned = self.workspace.with_runs_of(&[], "");
        let mut outputs = all_outputs(&thinned.workspace);
        for hidden in thinned.hidden_outputs {
            match self.workspace.files.is_folder(&hidden) {
                Some(true) => outputs.extend(self.workspace.files.files_in(&hidden)),
                _ => outputs.push(hidden),
            }
        }
        (outputs, rules::check_paths(&thinned.workspace).findings)
    }

    fn note_changed(&mut self, command: &Command, revisions: &[Revision]) {
        if revisions.is_empty() {
            return;
        }
        let files = Vec::from_iter(revisions.iter().map(|revision| revision.file.clone()));
        self.narrow_to_conversation(&files, command.text);
        let mut writes = Vec::new();
        for revision in revisions {
            if let Some(now) = &revision.now {
                self.memory.learn(self.made_by_command(now));
            }
            let written = match revision.texts() {
                Some((before, now))
                    if !is_rewritten(before, now) && !spells_out(command.text, now) =>
                {
                    Written::Changed(before)
                }
                _ => Written::Whole,
            };
            if matches!(written, Written::Whole)
                && self.settings.unread_inputs != Strictness::Off
                && let Some(source) = self.copied_from(command, revision, &files)
            {
                let copied = Concern::Copied(revision.file.clone(), source);
                self.verdict.concerns.push(copied);
            }
            writes.push((revision, written));
        }
        self.note_writes(&writes, true);
    }

    /// The output of another run that a command names, and that a file now has most of. No receipt shows it, since
    /// the text never reached the model.
    fn copied_from(
        &self,
        command: &Command,
        revision: &Revision,
        written: &[PathBuf],
    ) -> Option<PathBuf> {
        let now = (revision.now.as_ref()).filter(|now| !spells_out(command.text, now))?;
        let runs = self.workspace.runs();
        let own = runs.of(&revision.file)?;
        // Where each run has a folder, all their files have the same names.
        let is_named = |other: &Path, run: &str| {
            command.text.contains(path::name(other))
                && path::folded(command.text).contains(&*path::folded(run))
        };
        all_outputs(&self.workspace).into_iter().find(|other| {
            runs.of(other)
                .is_some_and(|run| run != own && is_named(other, run))
                && !written.contains(other)
                && self
                    .text_of(other)
                    .is_some_and(|text| !is_rewritten(&text, now))
        })
    }
}

/// The same when its line or its file moves, or another name is suggested for it.
fn identity(finding: &Finding) -> Hash {
    mark(&[finding.rule, &finding.document.text[finding.span]])
}
