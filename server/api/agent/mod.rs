//! What an agent's host tells of each call, before and after it. The answers are data, and speak of no host.

mod found;

use std::path::{Path, PathBuf};

use icm_core::error::Result;
use icm_core::guards::shell::Command;
use icm_core::guards::{Watch, may_be_an_output};
use icm_core::path::{self, Within};
use icm_core::rules::{self, Finding, Options};
use icm_core::runs::record;
use icm_core::workspace::{Workspace, root_above, roots_near};

use crate::changes::Approve;
use crate::{Host, Snapshot, Target};
use found::Found;
pub use icm_core::guards::{Call, Concern, Decision, NewText, Verdict};

/// The most workspaces that are watched around one command, and the most of its paths that are followed to one.
const WORKSPACES: usize = 6;
const PATHS: usize = 20;
/// With more files than this, a write is not followed by the rules that read them all.
const MANY_FILES: usize = 2_000;

impl Host {
    pub fn before_write(&self, call: &Call, file: &Path, new: &NewText) -> Verdict {
        let file = self.real(file);
        if !self.is_near_stages(&file) {
            return Verdict::default();
        }
        let read = |here: &Snapshot| {
            // Which run it will be of can be told only once it counts as being there.
            if !here.disk().exists(&file) {
                here.index.open(&file, "");
            }
            Workspace::around(&here.index, &file, None)
        };
        let verdict = match Found::read(self, &file, &read) {
            Some(found) if is_among_records(&file) => {
                found.watch(call, "before", |watch| watch.before_approving())
            }
            Some(found) if may_be_an_output(&found.workspace, &file) => {
                found.watch(call, "before", |watch| watch.before_write(&file, new))
            }
            _ => None,
        };
        verdict.unwrap_or_default()
    }

    /// It is an error only if the written file is one to check, and the settings are faulty.
    pub fn after_write(&self, call: &Call, file: &Path, new: &NewText) -> Result<Verdict> {
        let file = self.real(file);
        let is_checked = path::is_markdown(path::name(&file))
            || path::name(&file) == icm_core::config::FILE_NAME;
        if !is_checked && !self.is_near_stages(&file) {
            return Ok(Verdict::default());
        }
        let read = |here: &Snapshot| Workspace::around(&here.index, &file, Some(&self.folder));
        let Some(found) = Found::read(self, &file, &read) else {
            return Ok(Verdict::default());
        };
        let findings = self.findings(&found.workspace, &file);
        let is_an_output = may_be_an_output(&found.workspace, &file);
        if !is_an_output && findings.as_ref().is_ok_and(Vec::is_empty) {
            return Ok(Verdict::default());
        }
        let watched = found.watch(call, "after", |watch| {
            if is_an_output {
                watch.after_write(&file, new);
            }
        });
        let Some(mut verdict) = watched else {
            return Ok(Verdict::default());
        };
        self.approve_agreed(&mut verdict);
        verdict.findings = findings?;
        Ok(verdict)
    }

    pub fn before_command(&self, call: &Call, command: &str) -> Verdict {
        let command = Command::parse(command);
        let mut approves =
            command.approves() || (is_among_records(&self.folder) && !command.writes_nothing_new());
        self.around_command(call, &command, "before", |watch| {
            if std::mem::take(&mut approves) {
                watch.before_approving();
            }
            watch.before_command(&command);
        })
    }

    pub fn after_command(&self, call: &Call, command: &str) -> Verdict {
        let command = Command::parse(command);
        self.around_command(call, &command, "after", |watch| {
            watch.after_command(&command)
        })
    }

    /// Watches each workspace that a command may write in: the one that it runs in, those that it names, and those below.
    fn around_command(
        &self,
        call: &Call,
        command: &Command,
        half: &str,
        mut work: impl FnMut(&mut Watch),
    ) -> Verdict {
        let mut verdict = Verdict::default();
        if command.only_reads() {
            return verdict;
        }
        let mut roots = self.roots_for(command);
        for at in 0..WORKSPACES {
            let Some(root) = roots.get(at).cloned() else {
                break;
            };
            let read = |here: &Snapshot| Workspace::around(&here.index, &root, None);
            let Some(found) = Found::read(self, &root, &read) else {
                continue;
            };
            for nested in &found.workspace.layout.nested {
                roots.extend((!roots.contains(nested)).then(|| nested.clone()));
            }
            let mut own = found.watch(call, half, &mut work).unwrap_or_default();
            verdict.decision = verdict.decision.max(own.decision);
            verdict.concerns.append(&mut own.concerns);
            verdict.failures.append(&mut own.failures);
        }
        verdict
    }

    fn roots_for(&self, command: &Command) -> Vec<PathBuf> {
        let here = self.snapshot();
        let named = command
            .paths()
            .take(PATHS)
            .map(|typed| here.absolute(Path::new(typed)));
        let mut roots = Vec::from_iter(named.filter_map(|place| root_above(&here.index, &place)));
        // Nothing is kept in someone's other project for having been looked at.
        roots.retain(|root| {
            let project = here.index.project_above(&self.folder);
            root.is_within(project.as_ref().unwrap_or(&self.folder)) || command.approves()
        });
        roots.extend(roots_near(&here.index, &self.folder, WORKSPACES));
        let mut seen = std::collections::BTreeSet::new();
        roots.retain(|root| seen.insert(root.clone()));
        roots
    }

    fn real(&self, file: &Path) -> PathBuf {
        let here = self.snapshot();
        here.index.real(&here.absolute(file))
    }

    fn is_near_stages(&self, file: &Path) -> bool {
        !roots_near(&self.snapshot().index, path::parent(file), 1).is_empty()
    }

    /// Writing an output or a program's source breaks no contract, and old findings would only distract.
    fn findings(&self, workspace: &Workspace, file: &Path) -> Result<Vec<Finding>> {
        let is_relevant =
            path::is_markdown(path::name(file)) || workspace.config.file.as_deref() == Some(file);
        if !is_relevant
            || workspace.folders.is_product(file)
            || workspace.index.is_skipped(&workspace.project, file, false)
        {
            return Ok(Vec::new());
        }
        self.snapshot().check_settings(&workspace.config)?;
        let options = Options {
            skips_slow_rules: workspace.layout.files.len() > MANY_FILES,
            ..Options::default()
        };
        let mut findings =
            rules::check(&workspace.with_runs_of(&[], "").workspace, &options).findings;
        findings.sort_by_key(|finding| finding.document.path != file);
        Ok(findings)
    }

    /// The person's yes is an approval like any other: it sees every run, and can be undone.
    fn approve_agreed(&self, verdict: &mut Verdict) {
        verdict.concerns.retain(|concern| {
            let Concern::Agreed(gate) = concern else {
                return true;
            };
            let planned = self.snapshot().plan(Approve {
                stage: Target(gate.stage.folder.clone()),
                run: gate.run.clone(),
                ..Approve::default()
            });
            let applied = planned.and_then(|planned| self.apply(planned));
            applied
                .map_err(|error| verdict.failures.push(error))
                .is_ok()
        });
    }
}

fn is_among_records(place: &Path) -> bool {
    (place.ancestors()).any(|above| path::name(above) == record::FOLDER)
}
