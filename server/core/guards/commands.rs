//! Around a shell command. What it has written or broken is found by looking before and after.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::after::Write;
use super::memory::{BeforeCommand, mark};
use super::shell::Command;
use super::typed::{accounts_for, spells_out};
use super::verdict::Concern;
use super::watch::Watch;
use crate::config::Strictness;
use crate::edit::Written;
use crate::history::{
    Author, Cause, History, Version, lines_dropped_by_latest, text_before_latest,
};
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
            .noting(History::of(&self.workspace).keep_changed(&outputs, Cause::Unknown));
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
        let changed =
            History::of(&self.workspace).keep_changed_or(&outputs, Cause::Unknown, is_its_own);
        let mut changed = self.verdict.noting(changed).unwrap_or_default();
        if !command.writes_nothing_new() && changed.len() <= MOST_WRITES {
            changed.retain(|file| self.attribute(command, file));
            self.note_changed(command, changed, &before, outputs.len());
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
    fn attribute(&mut self, command: &Command, file: &Path) -> bool {
        let now = self.text_of(file);
        let texts = text_before_latest(&self.workspace, file).zip(now.as_deref());
        let name = path::name(file);
        if texts.is_none_or(|(before, now)| accounts_for(command.text, name, &before, now)) {
            self.keep_version(file, Cause::AgentChanged);
            return true;
        }
        if let Some(now) = &now {
            self.memory.learn(self.made_by_command(now));
        }
        let lines = lines_dropped_by_latest(&self.workspace, file);
        if !lines.is_empty() && self.settings.hand_edits != Strictness::Off {
            self.verdict
                .concerns
                .push(Concern::Gone(file.to_owned(), lines));
        }
        false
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

    fn note_changed(
        &mut self,
        command: &Command,
        mut files: Vec<PathBuf>,
        before: &BeforeCommand,
        outputs: usize,
    ) {
        // An old file under a new name, with no more outputs than before, has only been moved.
        let is_moved = |file: &PathBuf| {
            outputs <= before.outputs
                && self
                    .workspace
                    .index
                    .disk()
                    .modified(file)
                    .is_some_and(|time| time + COARSEST_CLOCK < before.time)
                && text_before_latest(&self.workspace, file).is_none()
        };
        files.retain(|file| !is_moved(file));
        if files.is_empty() {
            return;
        }
        self.narrow_to_conversation(&files, command.text);
        let texts = Vec::from_iter(
            files
                .iter()
                .map(|file| text_before_latest(&self.workspace, file)),
        );
        let mut writes = Vec::new();
        for (file, before) in files.iter().zip(&texts) {
            let now = self.text_of(file);
            if let Some(now) = &now {
                self.memory.learn(self.made_by_command(now));
            }
            let written = match (before, now) {
                (Some(before), Some(now))
                    if !is_rewritten(before, &now) && !spells_out(command.text, &now) =>
                {
                    Written::Changed(before)
                }
                _ => Written::Whole,
            };
            if matches!(written, Written::Whole) && self.settings.unread_inputs != Strictness::Off {
                let source = self.copied_from(command, file, &files);
                self.verdict
                    .concerns
                    .extend(source.map(|source| Concern::Copied(file.clone(), source)));
            }
            writes.push(Write {
                file,
                written,
                before: before.as_deref(),
                may_drop_lines: true,
            });
        }
        self.note_writes(&writes);
    }

    /// The output of another run that a command names, and that a file now has most of. No receipt shows it, since
    /// the text never reached the model.
    fn copied_from(&self, command: &Command, file: &Path, written: &[PathBuf]) -> Option<PathBuf> {
        let now = self
            .text_of(file)
            .filter(|now| !spells_out(command.text, now))?;
        let runs = self.workspace.runs();
        let own = runs.of(file)?;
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
                    .is_some_and(|text| !is_rewritten(&text, &now))
        })
    }
}

/// The same when its line or its file moves, or another name is suggested for it.
fn identity(finding: &Finding) -> Hash {
    mark(&[finding.rule, &finding.document.text[finding.span]])
}
