//! Keeping records true through a refactoring, which moves and respells what a stage reads and changes none of its sense.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::records::keep_ignored;
use super::{FileEdit, Plan};
use crate::path;
use crate::runs::record::{Kind, Read, Record};
use crate::runs::{Hasher, outputs_of};
use crate::text::Span;
use crate::workspace::{Workspace, search};

/// What each section that a plan edits becomes, by its old hash. Here the paths are whole.
type Successors = BTreeMap<String, Vec<Read>>;

/// Gives the records of the whole project the new hashes of what they read unchanged until now.
pub(super) fn update_records(workspace: &Workspace, plan: &mut Plan) {
    let mut successors = BTreeMap::new();
    for edit in plan
        .edits
        .iter()
        .filter(|edit| path::is_markdown(path::name(&edit.document.path)))
    {
        successors.insert(edit.document.path.clone(), successors_in(plan, edit));
    }
    if successors.is_empty() && plan.moves.is_empty() {
        return;
    }
    update_workspace(workspace, &successors, plan);
    for root in search(&workspace.index, &workspace.project)
        .roots
        .iter()
        .filter(|root| *root != workspace.root())
    {
        if let Some(other) = Workspace::at(&workspace.index, root, Some(&workspace.project)) {
            update_workspace(&other, &successors, plan);
            other.files.release();
        }
    }
}

fn sections(file: &Path, text: &str) -> Vec<Read> {
    Hasher::sections(&file.to_string_lossy(), text, Span::new(0, text.len()))
}

fn successors_in(plan: &Plan, edit: &FileEdit) -> Successors {
    let file = &edit.document.path;
    let (old, mut new) = (
        sections(file, &edit.document.text),
        sections(&plan.moved(file), &edit.new_text()),
    );
    let cut_out = plan
        .creates
        .iter()
        .filter(|_| plan.cut_from.as_ref() == Some(file));
    new.extend(cut_out.flat_map(|(file, text)| sections(file, text)));
    if old.len() == new.len() && plan.cut_from.as_ref() != Some(file) {
        return old
            .into_iter()
            .zip(new)
            .map(|(old, new)| (old.hash, vec![new]))
            .collect();
    }
    // A section that has left may have a pointer of the same title in its place.
    let parts = |section: &Read| {
        let is_new = |other: &Read| old.iter().all(|known| known.hash != other.hash);
        new.iter()
            .filter(|other| {
                other.hash == section.hash || (other.section == section.section && is_new(other))
            })
            .cloned()
            .collect()
    };
    old.iter()
        .map(|section| (section.hash.clone(), parts(section)))
        .collect()
}

fn update_workspace(
    workspace: &Workspace,
    successors: &BTreeMap<PathBuf, Successors>,
    plan: &mut Plan,
) {
    let root = plan.moved(workspace.root());
    for output in workspace
        .stages()
        .iter()
        .flat_map(|stage| outputs_of(workspace, stage))
    {
        let Some(Ok(mut record)) = Record::of(workspace, &output, Kind::Record) else {
            continue;
        };
        let before = record.clone();
        for read in std::mem::take(&mut record.reads) {
            let file = path::join(workspace.root(), &read.path);
            let by_file = successors.get(&workspace.index.real(&file));
            let mut known = by_file.and_then(|sections| sections.get(&read.hash));
            if known.is_none() && !file.exists() {
                // It was moved without icm-lsp, so the hash alone has to do.
                known = successors
                    .values()
                    .find_map(|sections| sections.get(&read.hash));
            }
            match known {
                Some(parts) => record.reads.extend(parts.iter().map(|part| Read {
                    path: path::relative(&root, part.path.as_ref()),
                    ..part.clone()
                })),
                None => record.reads.push(Read {
                    path: path::relative(&root, &plan.moved(&file)),
                    ..read
                }),
            }
        }
        if let Some(stored) = workspace
            .files
            .document(&Kind::Record.file_of(&output))
            .filter(|_| record != before)
        {
            plan.replace(
                &stored,
                Span::new(0, stored.text.len()),
                record.to_text(Kind::Record),
            );
        }
    }
}

/// An output that moves alone takes its record, its copy and its approval along.
pub(super) fn move_records(workspace: &Workspace, plan: &mut Plan) {
    for (from, to) in plan.moves.to_vec() {
        let stored = Kind::ALL
            .into_iter()
            .filter(|kind| kind.exists(workspace, &from) && !kind.file_of(&to).exists());
        let moves: Vec<_> = stored
            .map(|kind| (kind.file_of(&from), kind.file_of(&to)))
            .collect();
        if !moves.is_empty() {
            keep_ignored(workspace, &to, plan);
        }
        plan.moves.extend(moves);
    }
}
