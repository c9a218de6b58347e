//! After a write, by any tool or a command: its record and its receipt, and what the agent is told.

use std::path::{Path, PathBuf};

use super::call::NewText;
use super::typed::covers_nearly_all;
use super::verdict::Concern;
use super::watch::{Task, Watch, correction};
use crate::config::Strictness;
use crate::edit::{self, Replacement, Transaction, Written};
use crate::error::Result;
use crate::history::{Cause, lines_dropped_by_latest, text_before_latest};
use crate::receipts::{self, Why, Writing};
use crate::runs::{Hash, Records};
use crate::trace::is_rewritten;

/// Of a command that writes more outputs than this, only the first are reviewed, since the agent is waiting.
const REVIEWED_WRITES: usize = 3;

/// A file that has just been written, with its text before that and now, as far as those are known.
pub(super) struct Revision {
    pub file: PathBuf,
    pub before: Option<String>,
    pub now: Option<String>,
}

impl Revision {
    pub fn texts(&self) -> Option<(&str, &str)> {
        self.before.as_deref().zip(self.now.as_deref())
    }
}

impl Watch<'_> {
    pub fn after_write(&mut self, file: &Path, new: &NewText) {
        self.narrow_to_conversation(&[file.to_owned()], "");
        if self.task_of(file).is_none() {
            return;
        }
        let is_whole = matches!(new, NewText::Whole(_));
        let cause = if is_whole {
            Cause::AgentWrote
        } else {
            Cause::AgentChanged
        };
        self.keep_version(file, cause);
        let revision = self.revision_of(file);
        let before = revision.before.as_deref();
        let written = match new {
            NewText::Whole(_) => Written::Whole,
            NewText::Replacements(all) => extent_of(all, &revision),
            NewText::Part => before.map_or(Written::Replaced(&[]), Written::Changed),
        };
        let was_asked = self.memory.knows(self.in_call(&["asked about lines"]));
        let may_drop_lines = matches!(written, Written::Whole) && !was_asked;
        self.note_writes(&[(&revision, written)], may_drop_lines);
    }

    pub(super) fn revision_of(&self, file: &Path) -> Revision {
        Revision {
            file: file.to_owned(),
            before: text_before_latest(&self.workspace, file),
            now: self.text_of(file),
        }
    }

    /// Tells of the lines of someone else's that the latest write has dropped.
    pub(super) fn tell_of_lines(
        &mut self,
        file: &Path,
        concern: fn(PathBuf, Vec<String>) -> Concern,
    ) {
        if self.settings.hand_edits == Strictness::Off {
            return;
        }
        let lines = lines_dropped_by_latest(&self.workspace, file);
        if !lines.is_empty() {
            self.verdict.concerns.push(concern(file.to_owned(), lines));
        }
    }

    /// The other runs that the conversation has touched stay in view, so that the agent can be told of them.
    pub(super) fn narrow_to_conversation(&mut self, files: &[PathBuf], command: &str) {
        let mut names = Vec::from_iter(self.call.conversation.names());
        names.push(command.replace(['/', '\\'], " "));
        self.narrow(files, &names.join(" "));
    }

    /// `may_drop_lines` says whether lines may have gone without the agent having named them.
    pub(super) fn note_writes(&mut self, writes: &[(&Revision, Written)], may_drop_lines: bool) {
        let (mut to_record, mut skipped) = (Vec::new(), Vec::new());
        for &(revision, written) in writes {
            let (file, is_whole) = (&*revision.file, matches!(written, Written::Whole));
            let Some(task) = self.task_of(file) else {
                continue;
            };
            if is_whole {
                skipped.extend(self.pass_gates(&task));
            }
            self.keep_receipt(&task, file, is_whole);
            self.note_correction(revision, is_whole);
            if may_drop_lines {
                self.tell_of_lines(file, Concern::Dropped);
            }
            to_record.push((task.stage, file, written));
        }
        let mut record = || -> Result<()> {
            let plan = edit::record_writes(&self.workspace, &to_record, &skipped)?;
            plan.check_inside(&self.workspace.index, &self.workspace.project)?;
            let change = Transaction::of(&plan, &self.workspace.index, &self.workspace.project)?;
            self.journal.make_without_undo(&change)
        };
        let outcome = record();
        self.verdict.noting(outcome);
        if self.workspace.config.problems.is_empty() {
            for (_, file, _) in to_record.iter().take(REVIEWED_WRITES) {
                self.tell_of_flags(file);
            }
        }
    }

    /// Gives the marks of the gates that should have held.
    fn pass_gates(&mut self, task: &Task) -> Vec<Hash> {
        let mut skipped = Vec::new();
        for (gate, holds) in self.gates(task) {
            if self.memory.knows(self.question_at(&gate)) {
                if gate.outputs.is_empty() {
                    self.memory
                        .learn(self.about("left out", &gate.stage, &gate.run));
                } else {
                    self.verdict.concerns.push(Concern::Agreed(gate));
                }
                continue;
            }
            skipped.extend((holds && !gate.outputs.is_empty()).then_some(gate.mark));
            let what = if holds {
                "told of passing"
            } else {
                "told of a gate"
            };
            if self.memory.learn(self.about(what, &gate.stage, &gate.run)) {
                self.verdict.concerns.push(match holds {
                    true => self.unapproved(gate, Vec::new()),
                    false if self.is_corrected(&gate) => Concern::Corrected(gate),
                    false => Concern::Checkpoints(gate),
                });
            }
        }
        skipped
    }

    fn keep_receipt(&mut self, task: &Task, file: &Path, is_whole: bool) {
        let Task { stage, run } = task;
        let (mut reads, conversation) = (self.reads(task), &self.call.conversation);
        reads.confirm_converted(&self.workspace, stage, run.as_deref(), conversation);
        let missed = Vec::from_iter(reads.holding().cloned());
        let was_refused =
            !missed.is_empty() && self.memory.knows(self.about("refused", stage, run));
        let writing = match is_whole {
            true if was_refused => Writing::SecondTry,
            true => Writing::Whole,
            false => Writing::Part,
        };
        self.verdict
            .noting(receipts::keep(&self.workspace, file, &reads, writing));
        if self.settings.unread_inputs == Strictness::Off {
            return;
        }
        let faded = Vec::from_iter(reads.faded().cloned());
        let mut is_news = |what: &str| self.memory.learn(self.about(what, stage, run));
        let mut concerns = Vec::new();
        if is_whole && !missed.is_empty() && !was_refused && is_news("told of unread") {
            concerns.push(Concern::Unread(stage.clone(), missed));
        }
        if is_whole && !faded.is_empty() && is_news("told of faded") {
            concerns.push(Concern::Faded(stage.clone(), faded));
        }
        for why in [Why::Excluded, Why::OtherRun] {
            let others = reads.others.iter().filter(|other| other.why == why);
            let mut files = Vec::from_iter(others.map(|other| other.file.clone()));
            files.retain(|file| is_news(&file.to_string_lossy()));
            concerns
                .extend((!files.is_empty()).then(|| Concern::Forbidden(stage.clone(), why, files)));
        }
        self.verdict.concerns.append(&mut concerns);
    }

    /// An approval that lapses by corrections of the agent's, and by nothing else, holds nothing up.
    fn note_correction(&mut self, revision: &Revision, is_whole: bool) {
        let entry = Records::new(&self.workspace).entry(&revision.file);
        let approved = entry.and_then(|entry| entry.approval);
        let Some((approved, (before, now))) = approved.zip(revision.texts()) else {
            return;
        };
        let (approved, then) = (approved.hash, Hash::of_text(before));
        let follows_on = then == approved || self.memory.knows(correction(approved, then));
        let is_a_rerun = is_whole && is_rewritten(before, now);
        if follows_on && !is_a_rerun {
            self.memory.learn(correction(approved, Hash::of_text(now)));
        }
    }
}

/// The version before the latest is what the replacements were made in, unless no hook ran before them.
fn extent_of<'a>(replacements: &'a [Replacement], revision: &'a Revision) -> Written<'a> {
    let (before, now) = (
        revision.before.as_deref(),
        revision.now.as_deref().unwrap_or_default(),
    );
    let leads_here = |before: &&str| {
        Hash::of_text(&Replacement::apply(replacements, before)) == Hash::of_text(now)
    };
    match before.into_iter().chain([""]).find(leads_here) {
        Some(before) if covers_nearly_all(replacements, before) && is_rewritten(before, now) => {
            Written::Whole
        }
        Some(before) => Written::Changed(before),
        None => Written::Replaced(replacements),
    }
}
