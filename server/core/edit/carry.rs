//! Keeping records true through a refactoring, which moves and respells what a stage reads and changes none of its sense.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use itertools::Itertools;

use super::recorder::{Recorder, add_to_ledger};
use super::{FileEdit, Plan};
use crate::context::Load;
use crate::error::Result;
use crate::path;
use crate::runs::ledger::{Ledger, Line};
use crate::runs::record::{self, Read};
use crate::runs::{Facts, Hash, Records, Section, name_to_store, sections_of};
use crate::workspace::Workspace;

/// Some sections that leave their file for a new one.
struct Cut {
    to: PathBuf,
    before: Vec<Hash>,
    after: Vec<Hash>,
    /// What stays in their place.
    pointer: Vec<Hash>,
}

fn hashes(text: &str) -> Vec<Hash> {
    sections_of(text)
        .iter()
        .map(|section| section.hash)
        .collect()
}

/// Tells each workspace of the project that has records what a plan does to the texts that its stages read.
pub(super) fn update_records(workspace: &Workspace, plan: &mut Plan) {
    let mut edits = plan.edits.to_vec();
    edits.retain(|edit| path::is_markdown(path::name(&edit.document.path)));
    if edits.is_empty() {
        return;
    }
    update_workspace(workspace, &edits, plan);
    for other in workspace.others_in_project() {
        update_workspace(&other, &edits, plan);
        other.files.release();
    }
}

fn update_workspace(workspace: &Workspace, edits: &[FileEdit], plan: &mut Plan) {
    if !Records::new(workspace).has_done() {
        return;
    }
    let stages = workspace.stages().iter();
    let read: BTreeSet<PathBuf> = stages
        .flat_map(|stage| Facts::of(workspace, stage).files_of_any_run())
        .map(|file| workspace.index.real(&file))
        .collect();
    let mut lines = Vec::new();
    for edit in edits {
        let cuts = cuts_in(edit, plan);
        if read.contains(&edit.document.path) {
            lines.extend(respelled(edit, &cuts));
        }
        if !cuts.is_empty() {
            let followed = follow_cuts(workspace, edit, &cuts, plan);
            note_if_left(followed, plan);
        }
    }
    add_to_ledger(workspace, lines, plan);
}

/// A record that cannot be written stops no refactoring.
fn note_if_left(carried: Result<()>, plan: &mut Plan) {
    plan.notes
        .extend(carried.err().map(|error| error.to_string()));
}

/// A cut is a change that takes whole sections away, which open with the heading of one of the plan's new files.
fn cuts_in(edit: &FileEdit, plan: &Plan) -> Vec<Cut> {
    if plan.cut_from.as_ref() != Some(&edit.document.path) {
        return Vec::new();
    }
    let first_line = |text: &str| text.lines().next().map(|line| line.trim().to_owned());
    let mut new_files = Vec::from_iter(&plan.creates);
    let mut cuts = Vec::new();
    for (span, replacement) in &edit.changes {
        let text = &edit.document.text[*span];
        let is_its_file = |(_, new): &&(PathBuf, String)| first_line(new) == first_line(text);
        if let Some(at) = new_files.iter().position(is_its_file) {
            let (to, new) = new_files.remove(at);
            cuts.push(Cut {
                to: to.clone(),
                before: hashes(text),
                after: hashes(new),
                pointer: hashes(replacement),
            });
        }
    }
    cuts
}

/// Each section that an edit changes in place, with what it becomes.
fn respelled(edit: &FileEdit, cuts: &[Cut]) -> Vec<Line> {
    let mut old = sections_of(&edit.document.text);
    let mut new = sections_of(&edit.new_text());
    old.retain(|section| cuts.iter().all(|cut| !cut.before.contains(&section.hash)));
    new.retain(|section| cuts.iter().all(|cut| !cut.pointer.contains(&section.hash)));
    let pairs: Vec<(&Section, &Section)> = if old.len() == new.len() {
        old.iter().zip(&new).collect()
    } else {
        // A section has come or gone, which is a change of sense for whoever reads it. The others go by their titles.
        let by_title =
            |section: &Section| Some((only_like(section, &old)?, only_like(section, &new)?));
        old.iter().filter_map(by_title).collect()
    };
    let changed = pairs.into_iter().filter(|(old, new)| old.hash != new.hash);
    let line = |(old, new): (&Section, &Section)| Line::Same {
        old: old.hash,
        new: new.hash,
    };
    changed.map(line).collect()
}

/// The one section among some that has this one's title.
fn only_like<'a>(section: &Section, among: &'a [Section]) -> Option<&'a Section> {
    let namesakes = among.iter().filter(|other| other.title == section.title);
    namesakes.exactly_one().ok()
}

/// One read becomes two, which no line of the ledger could say, so the records are rewritten.
fn follow_cuts(
    workspace: &Workspace,
    edit: &FileEdit,
    cuts: &[Cut],
    plan: &mut Plan,
) -> Result<()> {
    let (ledger, mut recorder) = (Ledger::of(workspace), Recorder::new(workspace));
    recorder.migrate()?;
    let oldest = |hashes: &[Hash]| Vec::from_iter(hashes.iter().map(|hash| ledger.oldest(*hash)));
    let file = &edit.document.path;
    for stage in workspace.stages() {
        let items = Load::of_stage_unconverted(workspace, stage).items;
        let facts = Facts::of(workspace, stage);
        let is_declared = facts
            .files_of_any_run()
            .iter()
            .any(|read| workspace.index.real(read) == *file);
        if !is_declared && items.iter().all(|item| item.document.path != *file) {
            continue;
        }
        for output in facts.outputs(None) {
            let mut entry = recorder.entry(&output);
            let Some(made) = &mut entry.made else {
                continue;
            };
            let reads_before = made.reads.clone();
            for cut in cuts {
                let mut read = Read {
                    file: name_to_store(workspace, &cut.to),
                    sections: oldest(&cut.after),
                };
                if !is_declared {
                    // It leaves a map or a router, which may or may not order it read. An absent hidden file is no change.
                    read.file = record::hidden(&workspace.show(&cut.to));
                    made.reads.push(read);
                } else if let Some(taken) =
                    take_out(&mut made.reads, &oldest(&cut.before), &cut.pointer, &ledger)
                {
                    read.sections = read.sections.get(taken).unwrap_or_default().to_vec();
                    made.reads.push(read);
                }
            }
            if made.reads != reads_before {
                recorder.put(&output, entry)?;
            }
        }
    }
    recorder.write(plan)
}

/// Takes what was read of some sections out of the first read that has any, and says which of them those were.
fn take_out(
    reads: &mut Vec<Read>,
    sections: &[Hash],
    pointer: &[Hash],
    ledger: &Ledger,
) -> Option<Range<usize>> {
    let found = reads.iter().enumerate().filter_map(|(at, read)| {
        let own = Vec::from_iter(read.sections.iter().map(|hash| ledger.oldest(*hash)));
        let start = own.iter().position(|hash| sections.contains(hash))?;
        let first = sections.iter().position(|hash| *hash == own[start])?;
        let same = own[start..].iter().zip(&sections[first..]);
        Some((same.take_while(|(a, b)| a == b).count(), at, start, first))
    });
    let (length, at, start, first) = found.max()?;
    // Whoever cited just these sections is sent to the new file, and gets no pointer.
    if length == reads[at].sections.len() {
        reads.remove(at);
    } else {
        let pointer = pointer.iter().copied();
        reads[at].sections.splice(start..start + length, pointer);
    }
    Some(first..first + length)
}

/// An output that moves alone takes what is recorded of it along. Its copy goes by its hash, and stays.
pub(super) fn move_records(workspace: &Workspace, plan: &mut Plan) {
    let mut recorder = Recorder::new(workspace);
    let follow = || {
        if plan
            .moves
            .iter()
            .any(|(from, _)| !recorder.old_files_of(from).is_empty())
        {
            recorder.migrate()?;
        }
        recorder.follow(&plan.moves)?;
        recorder.write(plan)
    };
    let followed = follow();
    note_if_left(followed, plan);
}
