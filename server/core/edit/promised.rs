//! Renaming an output as its contract promises it, with blanks or before it is written, and every run's file with it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::moves::check_destination;
use super::relocate::{finish, fix_paths};
use super::{Plan, carry, names};
use crate::error::Result;
use crate::model::pattern;
use crate::workspace::{Promise, Workspace};
use crate::{path, refuse, words};

/// Whether a path is, blanks and all, one that a contract promises to write.
pub fn is_promised(workspace: &Workspace, path: &Path) -> bool {
    let is_it = |place: &PathBuf| place.ancestors().any(|above| is_spelled_alike(above, path));
    let is_named = || workspace.links().any(|link| link.to.path == path);
    all_promises(workspace).any(|promise| promise.places.iter().any(is_it))
        || (is_named() && workspace.outputs.promise_for(path).is_some())
}

fn all_promises(workspace: &Workspace) -> impl Iterator<Item = Promise> {
    let stages = workspace.stages().iter();
    stages.flat_map(|stage| workspace.outputs.promises(stage).to_vec())
}

/// `[slug]-log.md` and `<topic>-log.md` are one output.
pub(super) fn is_spelled_alike(a: &Path, b: &Path) -> bool {
    let plain = |path: &Path| -> Vec<String> {
        path.iter()
            .map(|name| pattern::fill(&name.to_string_lossy(), |_| Some("*".to_owned())))
            .collect()
    };
    plain(a) == plain(b)
}

pub fn rename_output(workspace: &Workspace, from: &Path, to: &Path) -> Result<Plan> {
    check_destination(workspace, from, to)?;
    let renaming = Renaming {
        others: other_outputs(workspace, from),
        ..Renaming::new(workspace, from, to)
    };
    renaming.check()?;

    let files = workspace.files.files_fitting(from);
    let moves: BTreeMap<PathBuf, PathBuf> = files
        .iter()
        .filter_map(|file| renaming.move_for(file))
        .collect();
    // Paths follow the name wherever it is written, whether or not a file has it.
    let mut followed = moves.clone();
    for link in workspace.links().filter(|link| link.to.is_sound()) {
        followed.extend(renaming.move_for(&link.to.path));
    }
    followed.insert(from.to_owned(), to.to_owned());

    let mut plan = fix_paths(workspace, followed.into_iter().collect(), &|_| None);
    plan.moves = moves.into_iter().filter(|(old, new)| old != new).collect();
    carry::move_records(workspace, &mut plan);
    let title = format!("Rename the output `{}` to `{}`", renaming.from, renaming.to);
    finish(workspace, plan.titled(title))
}

/// The promises of every file but this one.
fn other_outputs(workspace: &Workspace, output: &Path) -> Vec<Promise> {
    let is_it = |place: &PathBuf| is_spelled_alike(place, output);
    let is_another = |promise: &Promise| !promise.is_folder && !promise.places.iter().any(is_it);
    all_promises(workspace).filter(is_another).collect()
}

/// Two patterns, written from `root`.
pub(super) struct Renaming<'a> {
    pub from: String,
    pub to: String,
    root: &'a Path,
    /// The outputs that keep their names.
    others: Vec<Promise>,
}

impl<'a> Renaming<'a> {
    pub fn new(workspace: &'a Workspace, from: &Path, to: &Path) -> Self {
        Self {
            from: workspace.show(from),
            to: workspace.show(to),
            root: workspace.root(),
            others: Vec::new(),
        }
    }

    pub fn check(&self) -> Result<()> {
        let (old, new) = (blanks(&self.from), blanks(&self.to));
        if old.len() != new.len() {
            let wanted = if old.is_empty() {
                "none".to_owned()
            } else {
                words::list(&old)
            };
            refuse!(
                "the new name has a different number of blanks, so the runs' files would get mixed up; give it \
                {wanted}, like the old one"
            );
        }
        let to = path::join(self.root, &self.to);
        let mut others = self.others.iter();
        if let Some(taken) = others.find(|promise| is_spelled_alike(promise.place(), &to)) {
            let (stage, name) = (&taken.stage, &self.to);
            refuse!("`{stage}` already has an output called `{name}`; choose another name");
        }
        let mut new_names = path::segments(&self.to).filter(|name| *name != "..");
        new_names.try_for_each(|name| names::check(&pattern::fill(name, |_| Some("x".to_owned()))))
    }

    /// The move that takes a path along: its own, or that of a folder above it.
    pub fn move_for(&self, path: &Path) -> Option<(PathBuf, PathBuf)> {
        let mut candidates = path.ancestors().filter(|old| !self.is_anothers(old));
        candidates.find_map(|old| Some((old.to_owned(), self.of(old)?)))
    }

    /// `[slug].md` fits `site-notes.md` too, which is `[slug]-notes.md`'s.
    fn is_anothers(&self, path: &Path) -> bool {
        let own_length = pattern::fixed_length(path::name(self.from.as_ref()));
        self.others.iter().any(|promise| {
            promise.covers(path)
                && pattern::fixed_length(promise.name()) > own_length
                && pattern::fillings(promise.name(), path::name(path)).is_some()
        })
    }

    /// The new path of one that fits the old pattern.
    fn of(&self, path: &Path) -> Option<PathBuf> {
        let written = path::relative(self.root, path);
        if path::segments(&written).count() != path::segments(&self.from).count() {
            return None;
        }
        let mut values = Vec::new();
        for (pattern, name) in path::segments(&self.from).zip(path::segments(&written)) {
            values.extend(pattern::fillings(pattern, name)?);
        }
        // A blank that keeps its name keeps its value. One with a new name takes the value in its place.
        let mut in_turn = values.iter();
        let mut value = |blank: &str| {
            let in_place = in_turn.next();
            let by_name = values.iter().filter(|(old, _)| *old == blank).exactly_one();
            let (_, value) = by_name.ok().or(in_place)?;
            Some((*value).to_owned())
        };
        let mut names = path::segments(&self.to).map(|name| pattern::fill(name, &mut value));
        Some(path::join(self.root, &names.join("/")))
    }
}

fn blanks(written: &str) -> Vec<&str> {
    path::segments(written).flat_map(pattern::blanks).collect()
}
