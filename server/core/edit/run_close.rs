//! Closing a run: all its files move into one folder, and no text changes, so no other run turns stale.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::exposure::{self, GITIGNORE, Sight, rule_for};
use super::records::gates_passed;
use super::run_files::RunFiles;
use super::run_renames::places;
use super::{Plan, names};
use crate::error::Result;
use crate::index::{CLOSED_RUNS, Privacy, tracked_among};
use crate::runs::closing::{Closing, StageThen};
use crate::runs::{Hash, Records, sections_of};
use crate::workspace::{ClosedRun, Stage, Workspace};
use crate::{path, refuse, words};

pub fn close_run(workspace: &Workspace, typed: &str) -> Result<Plan> {
    let (root, name) = (workspace.root(), workspace.runs().named(typed)?);
    let folder = match names::check(name) {
        Ok(()) => name.to_owned(),
        Err(_) => format!("_{name}_"),
    };
    let closed = ClosedRun {
        name: name.to_owned(),
        folder: root.join(CLOSED_RUNS).join(folder),
    };
    let mut earlier = workspace.closed_runs().iter();
    if let Some(earlier) = earlier.find(|run| workspace.runs().are_one(name, &run.name)) {
        refuse!(
            "`{}` already holds a closed run of this name; reopen it to merge the two, or rename its folder",
            workspace.show(&earlier.folder)
        );
    }
    let files = RunFiles::of(workspace, name);
    let archive = |path: &PathBuf| (path.clone(), closed.place_for(root, path));
    let mut plan = Plan {
        moves: files.own.iter().map(archive).collect(),
        outcome: Some(format!(
            "Closed the run `{name}`. Its files are in `{}`.",
            workspace.show(&closed.folder)
        )),
        ..Plan::creating(
            &Closing::file_of(&closed),
            closing(workspace, name)?.to_text(),
        )
    };
    keep_sight_of_git(workspace, &closed, &mut plan);
    for (left, why) in [
        (&files.in_use, "other runs or workspaces read them too"),
        (&files.in_doubt, "they may belong to another run"),
    ] {
        if !left.is_empty() {
            let names = words::list(left.iter().map(|path| workspace.show(path)));
            plan.notes
                .push(format!("some files stay, because {why}: {names}"));
        }
    }
    Ok(plan.titled(format!("Close the run `{name}`")))
}

fn closing(workspace: &Workspace, run: &str) -> Result<Closing> {
    let (records, stages) = (Records::new(workspace), workspace.stages());
    let sections = Vec::from_iter(
        stages
            .iter()
            .map(|stage| contract_sections(workspace, stage)),
    );
    let counts = sections.iter().flatten().counts();
    let then = |(stage, sections): (&Stage, &Vec<Hash>)| {
        let [inputs, outputs] = places(workspace, stage)
            .map(|all| Vec::from_iter(all.iter().map(|place| workspace.show(place))));
        StageThen {
            folder: workspace.show(&stage.folder),
            sections: Vec::from_iter(sections.iter().filter(|hash| counts[hash] == 1).copied()),
            inputs,
            outputs,
        }
    };
    let mut closing = Closing {
        recorded: records.has_done(),
        approved: records.has_approval(),
        passed: Vec::new(),
        stages: stages.iter().zip(&sections).map(then).collect(),
    };
    if !closing.approved {
        closing.passed = gates_passed(workspace, Some(run), |_, _| true)?;
    }
    Ok(closing)
}

pub(super) fn contract_sections(workspace: &Workspace, stage: &Stage) -> Vec<Hash> {
    let contract = workspace.contract_of(stage);
    let sections = contract.map(|contract| sections_of(&contract.text));
    sections
        .iter()
        .flatten()
        .map(|section| section.hash)
        .collect()
}

/// Gives the run's folder a `.gitignore` by which git sees what it saw before, and no more. The rules are written
/// even where others cover the new place, since they also say what to hide when the run is reopened.
fn keep_sight_of_git(workspace: &Workspace, closed: &ClosedRun, plan: &mut Plan) {
    let (index, project, moves) = (&workspace.index, &workspace.project, plan.moves.clone());
    let before = Privacy::new(index, project);
    let after = exposure::after(workspace, &moves);
    let (disk, moved) = (index.disk(), moves.iter().map(|(from, _)| from));
    let ignored = Sight::of(disk, moved.clone(), |path, is_folder| {
        before.is_private(path, is_folder)
    });
    // No rule hides a file that git tracks, even in a folder that it ignores.
    let mut files = Sight::of(disk, ignored.hidden.iter(), |_, _| false).seen;
    files.sort_by(|a, b| a.parent().cmp(&b.parent()));
    let by_folder = files.chunk_by(|a, b| a.parent() == b.parent());
    let tracked = Vec::from_iter(by_folder.flat_map(|files| tracked_among(disk, files)));
    let with_tracked = BTreeSet::from_iter(tracked.iter().flat_map(|file| path::ancestors(file)));
    let sight = Sight::of(disk, moved, |path, is_folder| {
        before.is_private(path, is_folder) && !with_tracked.contains(path)
    });

    let rule = |archived: &Path| rule_for(&path::relative(&closed.folder, archived));
    let mut exceptions = BTreeSet::new();
    if !after.is_ignored(&closed.folder, true) {
        for file in sight.seen.iter().map(|file| moves.moved(file)) {
            let way = path::ancestors(&file).take_while(|above| *above != closed.folder);
            let ignored = way.filter(|above| after.is_ignored(above, *above != file));
            exceptions.extend(ignored.map(|above| format!("!{}", rule(above))));
        }
    } else if !sight.seen.is_empty() {
        plan.notes.push(format!(
            "git ignores `{}`, so it will see this run's files as deleted; change that rule to keep them in git",
            workspace.show(&closed.folder)
        ));
    }
    let mut rules = String::from_iter(exceptions);
    if sight.seen.is_empty() && !sight.hidden.is_empty() {
        // Even the run's name is private.
        rules += "*\n";
    } else if !sight.hidden.is_empty() {
        // The names in it are private, so the file hides itself.
        rules += &rule_for(GITIGNORE);
        rules.extend(sight.hidden.iter().map(|path| rule(&moves.moved(path))));
    }
    if !rules.is_empty() {
        plan.creates.push((closed.folder.join(GITIGNORE), rules));
    }
}
