//! Removing a stage: into an archive, out of every list, and with its inputs handed on to those who read from it.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::loads::{self, Rewiring};
use super::relocate::{finish, fix_paths};
use super::respell::Respelling;
use super::stages::{name_of, numbered_folders, renumbering, width_beside};
use super::{Plan, exposure, names, rewire, rows, stage_lists};
use crate::error::Result;
use crate::model::pattern;
use crate::path::{self, Within};
use crate::reading::Place;
use crate::refuse;
use crate::words;
use crate::workspace::{FileKind, Layer, Link, REMOVED_STAGES, Stage, Workspace, Zone};

pub fn remove_stage(workspace: &Workspace, stage: &Stage, hands_on: bool) -> Result<Plan> {
    if stage.folder == workspace.root() || workspace.folders.zone(&stage.contract) == Zone::Archive
    {
        refuse!("`{stage}` is in an archive already; delete its folder if you want it gone");
    }
    let archived = place_in_archive(workspace, stage);
    let mut moves = vec![(stage.folder.clone(), archived.clone())];
    moves.extend(close_gap(workspace, stage));
    let exception = |link: Link| exception(workspace, stage, link, hands_on);
    let mut plan =
        fix_paths(workspace, moves, &exception).titled(format!("Remove the stage `{stage}`"));
    plan.mentions
        .retain(|(document, _)| !document.path.is_within(&stage.folder));
    plan.notes.push(format!(
        "its files are kept in `{}`",
        workspace.show(&archived)
    ));
    let (outputs, mut rewirings) = (workspace.outputs.output_folder(stage), Vec::new());
    let inputs = material_of(workspace, stage);
    for (reader, contract) in workspace.stage_sources() {
        let handoffs = rewire::handoffs_from(workspace, contract, stage);
        if reader == stage || handoffs.is_empty() {
            continue;
        }
        let lines = if hands_on {
            let dropped = handoffs.iter().map(|handoff| &*handoff.to.path);
            rewirings.push(Rewiring {
                reader,
                dropped: dropped.chain([&*outputs]).collect(),
                added: inputs.iter().map(|input| &*input.to.path).collect(),
            });
            hand_on(&mut plan, &handoffs, &inputs)
        } else {
            handoffs.iter().copied().map(left_dead).collect()
        };
        let reader = plan.moved_stage(reader);
        plan.notes
            .push(format!("in the inputs of `{reader}`:{lines}"));
    }
    if hands_on {
        loads::follow(workspace, &rewirings, Some(stage), &mut plan);
    }
    stage_lists::strike(workspace, stage, &mut plan);
    keep_removed_lines(workspace, &archived, &mut plan);
    let places = leading_to_archive(workspace, &plan);
    if !places.is_empty() {
        plan.notes.push(format!(
            "these lines now lead into the archive; drop them, or point them elsewhere:{}",
            places.concat()
        ));
    }
    finish(workspace, plan)
}

/// What becomes of a path that is not to follow a removed stage into the archive.
fn exception(
    workspace: &Workspace,
    stage: &Stage,
    link: Link,
    hands_on: bool,
) -> Option<Respelling> {
    let (source, reference, reading, to) = (link.source, link.reference, link.reading, link.to);
    let is_a_handoff = source.kind == FileKind::Contract
        && reading.is_input()
        && workspace.outputs.producer_of(&to.path).as_ref() == Some(stage);
    if source.path.is_within(&stage.folder) || (is_a_handoff && !hands_on) {
        return Some(Respelling::Same);
    }
    if !to.path.is_within(&stage.folder) {
        let next = to.first_missing().filter(|_| to.reached == stage.group());
        let fits_it = next.is_some_and(|name| pattern::matches(name, stage.name()));
        return fits_it.then_some(Respelling::ByHand);
    }
    // In a file that is checked, a path that was left as it is would be an error.
    let is_checked = source.kind != FileKind::Other;
    let is_meant = if reference.is_bare_name() {
        is_checked && reading.is_used()
    } else {
        is_checked || reading.is_used()
    };
    // What still leads into the stage goes on working, and `removed-stage` keeps it in sight.
    (!is_meant && !reference.is_link()).then_some(Respelling::ByHand)
}

/// A row may say more than where a stage is, so what is taken out goes to the archive too.
fn keep_removed_lines(workspace: &Workspace, archived: &Path, plan: &mut Plan) {
    let (mut kept, mut places, mut is_private) = (String::new(), Vec::new(), false);
    for edit in &plan.edits {
        let name = workspace.show(&edit.document.path);
        for (span, _) in edit.changes.iter().filter(|(_, new)| new.is_empty()) {
            let text = edit.document.text[*span].trim_end();
            is_private |= exposure::is_private(workspace, &edit.document.path);
            kept += &format!("From {name}:\n{text}\n\n");
            places.extend(
                text.lines()
                    .map(|line| format!("\n  {name}: {}", words::excerpt(line))),
            );
        }
    }
    if places.is_empty() {
        return;
    }
    // A stage may have been removed before, and brought back.
    let is_taken = |file: &Path| plan.will_exist(workspace, file);
    let file = names::free_file(archived, "removed-lines", "txt", is_taken);
    plan.notes.push(format!(
        "took out these lines, and kept them in `{}`:{}",
        workspace.show(&file),
        places.concat()
    ));
    if is_private {
        exposure::hide(workspace, plan, &file);
    }
    plan.creates.push((file, kept));
}

fn leading_to_archive(workspace: &Workspace, plan: &Plan) -> Vec<String> {
    let mut places = Vec::new();
    for edit in &plan.edits {
        let text = edit.new_text();
        let name = workspace.show(&plan.moved(&edit.document.path));
        let is_new =
            |line: &str| line.contains(REMOVED_STAGES) && !edit.document.text.contains(line);
        let lines = text.lines().positions(is_new);
        places.extend(lines.map(|at| format!("\n  {name}:{}", at + 1)));
    }
    places
}

fn left_dead(handoff: Link) -> String {
    let name = rows::name(handoff);
    format!("\n  left {name}, which no stage writes now; point it at another file")
}

/// In the workspace's archive, if it has one.
pub(super) fn removed_stages(workspace: &Workspace) -> PathBuf {
    let listing = workspace.files.listing(workspace.root());
    let archive = listing.subfolders().find(|folder| {
        path::name(folder).to_lowercase().contains("archive")
            && workspace.folders.zone(&folder.join("_")) == Zone::Archive
            && workspace.layout.stage_of(folder).is_none()
    });
    archive
        .unwrap_or_else(|| workspace.root().join("_archive"))
        .join(REMOVED_STAGES)
}

fn place_in_archive(workspace: &Workspace, stage: &Stage) -> PathBuf {
    let removed = removed_stages(workspace);
    let is_taken = |name: &str| workspace.files.exists(&removed.join(name));
    removed.join(names::first_free(stage.name(), is_taken))
}

/// Moves down by one the stages that follow without a gap, unless a side step keeps the number in use.
fn close_gap(workspace: &Workspace, stage: &Stage) -> Vec<(PathBuf, PathBuf)> {
    let mut folders = numbered_folders(workspace, stage.group());
    folders.retain(|folder| *folder != stage.folder);
    let is_in_use = |number| folders.iter().any(|other| name_of(other).number == number);
    let Some(freed) = stage.numbered().filter(|name| !is_in_use(name.number)) else {
        return Vec::new();
    };
    let (mut last, mut moves) = (freed.number, Vec::new());
    for folder in &folders {
        let name = name_of(folder);
        if (last..=last + 1).contains(&name.number) {
            last = name.number;
            let width = width_beside(name, name_of(&folders[0]));
            moves.push(renumbering(folder, last - 1, width));
        }
    }
    moves
}

/// What a stage works from: the outputs of earlier stages, and what a person supplies.
fn material_of<'a>(workspace: &'a Workspace, stage: &Stage) -> Vec<Link<'a>> {
    let is_material = |input: &Link| {
        let path = &input.to.path;
        let writer = workspace.outputs.producer_of(path);
        let is_a_loop = writer.is_some_and(|writer| writer == *stage || stage.precedes(&writer));
        input.to.is_sound()
            && workspace.layer(path) == Layer::Working
            && !input.reading.is_conditional()
            && !is_a_loop
            && !path.is_within(&stage.folder)
    };
    let material = workspace.inputs_of(stage).filter(is_material);
    material.unique_by(|input| &input.to.path).collect()
}

/// Puts `inputs` in the place of one reader's handoffs, and returns a line on what became of each.
fn hand_on(plan: &mut Plan, handoffs: &[Link], inputs: &[Link]) -> String {
    let contract = handoffs[0].source;
    let is_read = |path: &Path| contract.inputs().any(|known| known.to.path == path);
    let unread: Vec<&Path> = inputs
        .iter()
        .map(|input| &*input.to.path)
        .filter(|path| !is_read(path))
        .collect();
    let mut lines = String::new();
    for (at, &handoff) in handoffs.iter().enumerate() {
        let name = rows::name(handoff);
        if let Some(target) = unread.get(at) {
            for link in rewire::same_path(contract, handoff) {
                // What a step says of the old file by name is seldom true of the new one.
                let is_read = link.reading.is_input()
                    && (link.reading.place == Place::Inputs || !link.reference.is_bare_name());
                if is_read || link.reference.span == handoff.reference.span {
                    rows::point(plan, link, target);
                } else {
                    plan.mention(link);
                }
            }
            lines += &format!(
                "\n  changed {name} to `{}`; check that its label and sections still fit",
                rows::spelling(plan, handoff, target)
            );
        } else if let Some(line) = rows::own_line(handoff) {
            plan.remove_lines(&contract.document, line);
            lines += &format!(
                "\n  dropped {name}, because the removed stage had no input to use instead"
            );
        } else {
            lines += &format!(
                "\n  left {name} pointing into the archive, because its line names other files too"
            );
        }
    }
    for target in unread.iter().skip(handoffs.len()) {
        rows::add_beside(plan, handoffs[0], target);
        lines += &format!("\n  added `{}`", rows::spelling(plan, handoffs[0], target));
    }
    lines
}
