//! A wikilink finds its file by name, so a change must not let another file of that name take it over.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Moves, rows};
use crate::model::Form;
use crate::path;
use crate::workspace::{Link, State, Workspace, Zone};

/// The project's files by name, as they will be after a change. They are listed only if there is a wikilink.
pub(super) struct Namesakes<'a> {
    workspace: &'a Workspace,
    moves: &'a Moves,
    created: Vec<PathBuf>,
    by_name: OnceCell<HashMap<String, Vec<File>>>,
}

struct File {
    /// A new file has none.
    before: Option<PathBuf>,
    after: PathBuf,
}

/// A name as a wikilink matches it: in any letter case, and with or without `.md`.
fn key(name: &str) -> String {
    let name = path::folded(name);
    name.strip_suffix(".md").unwrap_or(&name).to_owned()
}

/// Whether a path ends as a wikilink does.
fn ends_as(file: &Path, written: &str) -> bool {
    let mut names = path::ancestors(file).map(path::name);
    path::segments(written)
        .rev()
        .all(|wanted| names.next().is_some_and(|name| key(name) == key(wanted)))
}

/// How far up, and how far in all, a file is from a folder.
fn distance(folder: &Path, file: &Path) -> (usize, usize) {
    let way = path::relative(folder, file);
    (way.matches("../").count(), way.matches('/').count())
}

impl<'a> Namesakes<'a> {
    pub fn new(workspace: &'a Workspace, moves: &'a Moves, created: Vec<PathBuf>) -> Self {
        Self {
            workspace,
            moves,
            created,
            by_name: OnceCell::new(),
        }
    }

    fn named(&self, name: &str) -> &[File] {
        let by_name = self.by_name.get_or_init(|| {
            let existing = self
                .workspace
                .index
                .files_under(&self.workspace.project, |_, _| true);
            let moved = existing.into_iter().map(|file| File {
                after: self.moves.moved(&file),
                before: Some(file),
            });
            let created = self.created.iter().map(|file| File {
                before: None,
                after: file.clone(),
            });
            let files = moved.chain(created);
            files.into_group_map_by(|file| key(path::name(&file.after)))
        });
        by_name.get(&key(name)).map_or(&[], Vec::as_slice)
    }

    /// Whether another file will have the name of this one.
    pub fn is_shared(&self, file: &Path) -> bool {
        self.named(path::name(file))
            .iter()
            .any(|other| other.after != file)
    }

    /// The path to write in a link that is found by name, if `written` might no longer lead to its file. `holder` is
    /// the file that the link will be in.
    pub fn path_needed(&self, link: Link, written: &str, holder: &Path) -> Option<String> {
        let (source, reference, to) = (link.source, link.reference, link.to);
        let is_by_name =
            reference.form == Form::Wikilink || (reference.form == Form::Link && to.by_name);
        if !is_by_name
            || to.state != State::File
            || written.is_empty()
            || written.starts_with(['.', '/'])
        {
            return None;
        }
        let (folder, target) = (path::parent(holder), self.moves.moved(&to.path));
        let is_archived = |file: &Path| self.workspace.folders.zone(file) == Zone::Archive;
        let is_in_reach = |file: &Path| !is_archived(file) || is_archived(holder);
        // Of two files that were rivals before and are as far away as they were, the same one wins.
        let is_as_before = |before: &Path, after: &Path| {
            key(path::name(before)) == key(reference.name())
                && is_archived(before) == is_archived(after)
                && distance(source.folder(), before) == distance(folder, after)
        };
        let is_a_threat = |rival: &File| {
            let is_beaten = |before: &Path| {
                is_as_before(before, &rival.after) && is_as_before(&to.path, &target)
            };
            rival.after != target
                && ends_as(&rival.after, written)
                && is_in_reach(&rival.after)
                && !rival.before.as_deref().is_some_and(is_beaten)
        };
        let is_lost = !ends_as(&target, written)
            || (to.by_name && !is_in_reach(&target) && !is_archived(&to.path));
        if !is_lost && !self.named(path::name(&target)).iter().any(is_a_threat) {
            return None;
        }
        let relative = path::relative(folder, &target);
        Some(rows::as_wikilink(reference, &relative).to_owned()).filter(|needed| needed != written)
    }
}
