//! What an agent may ask for by itself: the questions and the one change that it needs to run a stage. Each answer is
//! a text that its host will pass on whole.

mod handover;
mod parts;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::questions::Question;
use crate::questions::check::Check;
use crate::questions::reads::Reads;
use crate::questions::review::Review;
use crate::questions::status::Status;
use crate::report::findings::Format;
use crate::{Host, Selection, Snapshot, Target, report};
use handover::Handover;
use icm_core::error::Result;
use icm_core::path::Within;
use icm_core::refuse;

/// The tools of one agent in one project. They keep no file's text for a later answer, so each sees the disk afresh.
pub struct Tools {
    host: Host,
    /// The most bytes of one answer.
    pub limit: usize,
    /// By the folder of a stage or a room, and its run.
    handovers: BTreeMap<(PathBuf, Option<String>), Handover>,
}

impl Tools {
    pub fn new(host: Host, limit: usize) -> Self {
        Self {
            host,
            limit,
            handovers: BTreeMap::new(),
        }
    }

    pub fn has_a_workspace(&self) -> bool {
        let roots = self.host.snapshot().roots(&Target::default());
        roots.is_ok_and(|roots| !roots.is_empty())
    }

    pub fn status(&self, selection: Selection) -> Result<String> {
        let snapshot = self.snapshot_for(&selection.target)?;
        let question = Status {
            path: as_path(&snapshot, selection.target)?,
            run: selection.run,
        };
        Ok(self.shortened(&question.text(&snapshot)?, "Name one `run`"))
    }

    pub fn check(&self, target: Target) -> Result<String> {
        let snapshot = self.snapshot_for(&target)?;
        let question = Check {
            paths: vec![as_path(&snapshot, target)?],
            format: Format::Concise,
            hints: false,
        };
        let found = question.answer(&snapshot)?;
        let text = found.summary.text(&found.findings) + &found.render(question.format);
        Ok(self.shortened(&text, "Fix these, or name one `stage`"))
    }

    pub fn reads(&self, question: &Reads) -> Result<String> {
        let text = question.text(&self.snapshot_for(&question.stage)?)?;
        Ok(self.shortened(&text, "`icm-lsp reads` prints all of it"))
    }

    pub fn review(&self, question: &Review) -> Result<String> {
        let report = question.answer(&self.snapshot_for(&question.target)?)?;
        let text = report::review::draw_for_an_agent(&report);
        Ok(self.shortened(&text, "Correct these, or name one output as the `stage`"))
    }

    /// Refuses a path outside the project before anything is looked up there, since even a refusal names files.
    fn snapshot_for(&self, typed: &Path) -> Result<Snapshot> {
        let snapshot = self.host.snapshot();
        let start = &snapshot.folder;
        let project = snapshot.index.project_above(start);
        let project = project.or_else(|| snapshot.home(start));
        let path = snapshot.existing(typed);
        let path = path.unwrap_or_else(|_| snapshot.absolute(typed));
        if !path.is_within(project.as_ref().unwrap_or(start)) {
            refuse!(
                "`{}` is outside the project that these tools serve; name a stage inside it",
                typed.display()
            );
        }
        Ok(snapshot)
    }

    fn shortened(&self, text: &str, advice: &str) -> String {
        let mut parts = parts::cut(&report::plain(text), &[], self.limit);
        match parts.len() {
            1 => parts.remove(0),
            _ => format!("{}The rest is left out. {advice}.\n", parts[0]),
        }
    }
}

/// A path as it is, and for the name or number of a stage or a room, its folder.
fn as_path(snapshot: &Snapshot, target: Target) -> Result<Target> {
    if snapshot.existing(&target).is_ok() {
        return Ok(target);
    }
    let located = snapshot.locate_in_run(&target, None)?;
    Ok(Target(located.unit.folder().to_owned()))
}
