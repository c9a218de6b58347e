//! Reopening a run: each file moves back, under the names that its stage and its contract now have.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Plan;
use super::disk::is_litter;
use super::exposure::{self, GITIGNORE, Sight};
use super::recorder::{Recorder, add_to_ledger};
use super::remove::removed_stages;
use super::run_close::contract_sections;
use super::run_renames::{Renames, places};
use crate::error::Result;
use crate::index::{Unreadable, read_rules};
use crate::model::StageName;
use crate::path::{self, Within};
use crate::runs::closing::{Closing, StageThen};
use crate::runs::ledger::Line;
use crate::runs::record::{self, Fault};
use crate::runs::{Hash, Records};
use crate::workspace::{ClosedRun, Stage, Workspace};
use crate::{refuse, words};

pub fn reopen_run(workspace: &Workspace, typed: &str) -> Result<Plan> {
    let closed = find(workspace, typed)?;
    let (name, file) = (&closed.name, Closing::file_of(closed));
    let closing = match Closing::of(workspace, closed) {
        Ok(closing) => closing,
        Err(fault @ Fault::Newer(_)) => {
            refuse!("`{}` {fault}; update icm-lsp", workspace.show(&file))
        }
        Err(fault) => refuse!(
            "`{}` {fault}; delete it, and each file goes back to the path that it had",
            workspace.show(&file)
        ),
    };
    let mut plan = Plan::default().titled(format!("Reopen the run `{name}`"));
    plan.outcome = Some(format!("Reopened the run `{name}`."));
    plan.deletes = vec![file, closed.folder.join(GITIGNORE)];
    plan.deletes.retain(|file| workspace.files.is_file(file));
    plan.emptied.push(path::parent(&closed.folder).to_owned());
    let mut way_back = WayBack {
        workspace,
        closed,
        stages: stages_now(workspace, &closing.stages),
        renames: Renames::default(),
    };
    way_back.find_renames(&closing.stages);
    way_back.empty(&closed.folder, &mut plan)?;
    way_back.follow_renames(&mut plan)?;
    way_back.note_removed_stages(&mut plan);
    keep_hidden(workspace, closed, &mut plan);
    // The first approval excused only the runs that were open then.
    if !closing.approved && Records::new(workspace).has_approval() {
        let passed = closing.passed.into_iter().map(Line::Passed);
        add_to_ledger(workspace, passed, &mut plan);
    }
    Ok(plan)
}

fn find<'a>(workspace: &'a Workspace, typed: &str) -> Result<&'a ClosedRun> {
    let all = workspace.closed_runs();
    match (workspace.closed.find(typed), workspace.runs().named(typed)) {
        (Some(closed), _) => Ok(closed),
        (None, Ok(open)) => refuse!("the run `{open}` is open already"),
        (None, _) if all.is_empty() => {
            refuse!(
                NotFound,
                "there is no closed run `{typed}`; no run has been closed yet"
            )
        }
        (None, _) => refuse!(
            NotFound,
            "there is no closed run `{typed}`; the closed runs are {}",
            words::list(all.iter().map(|run| &run.name))
        ),
    }
}

/// The folder that each stage had, and the one that it has now. A stage that is gone has one among the removed stages.
fn stages_now(workspace: &Workspace, then: &[StageThen]) -> Vec<(PathBuf, PathBuf)> {
    let (stages, mut pairs) = (workspace.stages(), Vec::new());
    let folder_of = |old: &StageThen| path::join(workspace.root(), &old.folder);
    for (new, stage) in stages.iter().enumerate() {
        let sections = contract_sections(workspace, stage);
        for (old, earlier) in then.iter().enumerate() {
            let likeness = likeness(&folder_of(earlier), &earlier.sections, stage, &sections);
            pairs.extend(likeness.map(|likeness| (Reverse(likeness), old, new)));
        }
    }
    pairs.sort();
    let mut found = vec![None; then.len()];
    for (_, old, new) in pairs {
        if found[old].is_none() && !found.contains(&Some(new)) {
            found[old] = Some(new);
        }
    }
    let place = |(old, found): (&StageThen, Option<usize>)| {
        let old = folder_of(old);
        let removed = || removed_stages(workspace).join(path::name(&old));
        let new = found.map_or_else(removed, |at| stages[at].folder.clone());
        (old, new)
    };
    then.iter().zip(found).map(place).collect()
}

/// How surely a stage is the one that had a folder. `None` if it is another: a number alone passes from stage to stage.
fn likeness(
    folder: &Path,
    then: &[Hash],
    stage: &Stage,
    now: &[Hash],
) -> Option<(usize, bool, bool)> {
    let (name, old) = (path::name(folder), StageName::parse(path::name(folder)));
    let has_its_name = old.map_or(name, |old| old.slug) == stage.slug();
    let has_its_number = old.map(StageName::order) == stage.numbered().map(StageName::order);
    let sections = then.iter().filter(|hash| now.contains(hash)).count();
    let points = 2 * sections + 3 * usize::from(has_its_name);
    let is_beside = path::parent(folder) == stage.group();
    (points > 0).then_some((points, is_beside, has_its_number))
}

struct WayBack<'a> {
    workspace: &'a Workspace,
    closed: &'a ClosedRun,
    stages: Vec<(PathBuf, PathBuf)>,
    renames: Renames<'a>,
}

impl WayBack<'_> {
    fn find_renames(&mut self, then: &[StageThen]) {
        let workspace = self.workspace;
        for (old, (_, folder)) in then.iter().zip(&self.stages) {
            let mut stages = workspace.stages().iter();
            let Some(stage) = stages.find(|stage| stage.folder == *folder) else {
                continue;
            };
            let place =
                |written: &String| self.in_its_stage(&path::join(workspace.root(), written));
            let then = [&old.inputs, &old.outputs].map(|all| Vec::from_iter(all.iter().map(place)));
            for (then, now) in then.iter().zip(places(workspace, stage)) {
                self.renames.add(workspace, then, &now);
            }
        }
    }

    /// Says which files get another place, and has their records follow.
    fn follow_renames(&self, plan: &mut Plan) -> Result<()> {
        let (workspace, mut renamed) = (self.workspace, Vec::new());
        let mut recorder = Recorder::new(workspace);
        let mut folders_by_record: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
        for (archived, place) in &plan.moves {
            if let Some((record, _)) = recorder.stored.place_of(archived) {
                let folders = folders_by_record.entry(record).or_default();
                folders.insert(path::parent(place).to_owned());
            }
            let origin = self.closed.origin_of(workspace.root(), archived);
            let is_a_record = path::name(path::parent(place)) == record::FOLDER;
            if *place != self.in_its_stage(&origin) && !is_a_record {
                renamed.push(workspace.show(place));
                recorder.rename(archived, path::name(place))?;
            }
        }
        for (file, folders) in folders_by_record {
            if let Ok(folder) = folders.iter().exactly_one()
                && self.renames.are_any()
                && plan.moves.vacates(&file)
            {
                plan.moves.retain(|(from, _)| *from != file);
                let place = folder.join(record::FOLDER).join(path::name(&file));
                plan.moves.push((file, place));
            }
        }
        if !renamed.is_empty() {
            plan.notes.push(format!(
                "the contracts' paths have changed, so some files have new places: {}",
                words::list(renamed)
            ));
        }
        recorder.write(plan)
    }

    /// Moves out all that a folder of the closed run holds. A folder in it moves whole, unless it joins one.
    fn empty(&self, folder: &Path, plan: &mut Plan) -> Result<()> {
        let (workspace, disk) = (self.workspace, self.workspace.index.disk());
        plan.emptied.push(folder.to_owned());
        let mut entries = match disk.list(folder) {
            Ok(entries) => entries,
            Err(error) => refuse!("`{}` {}", workspace.show(folder), Unreadable::from(error)),
        };
        entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        for (archived, kind) in entries {
            if plan.deletes.contains(&archived) || (kind.is_file() && is_litter(disk, &archived)) {
                continue;
            }
            let origin = self.closed.origin_of(workspace.root(), &archived);
            let place = self.renames.follow(self.in_its_stage(&origin));
            let holds_a_stage = self.stages.iter().any(|(old, _)| old.is_within(&origin));
            let may_part = holds_a_stage || self.renames.are_any();
            if kind.is_dir() && (may_part || disk.is_folder(&place)) {
                self.empty(&archived, plan)?;
            } else if disk.is_taken(&place) {
                refuse!(
                    "`{}` already exists, and is never overwritten; move it away, then reopen the run",
                    workspace.show(&place)
                );
            } else {
                plan.moves.push((archived, place));
            }
        }
        Ok(())
    }

    fn in_its_stage(&self, origin: &Path) -> PathBuf {
        let around = self.stages.iter().filter(|(old, _)| origin.is_within(old));
        let innermost = around.max_by_key(|(old, _)| old);
        let place = innermost.and_then(|(old, new)| path::rebase(origin, old, new));
        place.unwrap_or_else(|| origin.to_owned())
    }

    fn note_removed_stages(&self, plan: &mut Plan) {
        for (old, new) in &self.stages {
            let gets_files = plan.moves.iter().any(|(_, to)| to.is_within(new));
            if gets_files && !self.workspace.layout.is_stage(new) {
                plan.notes.push(format!(
                    "the stage `{}` is gone, so the run's files of that stage go to `{}`",
                    path::name(old),
                    self.workspace.show(new)
                ));
            }
        }
    }
}

/// What git ignored when the run was closed, it ignores again, even if the rule for it went with an old name.
fn keep_hidden(workspace: &Workspace, closed: &ClosedRun, plan: &mut Plan) {
    let (index, moves) = (&workspace.index, plan.moves.clone());
    let rules = read_rules(
        index.disk(),
        &closed.folder.join(GITIGNORE),
        &closed.folder,
        false,
    );
    let moved = moves.iter().map(|(from, _)| from);
    let sight = Sight::of(index.disk(), moved, |path, is_folder| {
        !is_folder && rules.matched_path_or_any_parents(path, false).is_ignore()
    });
    let after = exposure::after(workspace, &moves);
    for file in sight.hidden.iter().map(|file| moves.moved(file)) {
        if !after.is_ignored(&file, false) {
            exposure::hide(workspace, plan, &file);
        }
    }
}
