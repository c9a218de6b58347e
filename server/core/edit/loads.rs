//! Keeping a map's table of what each task loads in agreement with the contracts, when a stage is rewired.

use std::path::Path;

use itertools::Itertools;

use super::stage_lists::stage_of_entry;
use super::{Plan, rows};
use crate::model::pattern;
use crate::path::{self, Within};
use crate::reading::{Place, Role};
use crate::workspace::{Link, Stage, State, Workspace};

/// How one stage's inputs change.
pub(super) struct Rewiring<'a> {
    pub reader: &'a Stage,
    pub dropped: Vec<&'a Path>,
    pub added: Vec<&'a Path>,
}

/// Has the row of each reader follow its contract. No row goes on keeping a task from a stage that is `removed`.
pub(super) fn follow(
    workspace: &Workspace,
    rewirings: &[Rewiring],
    removed: Option<&Stage>,
    plan: &mut Plan,
) {
    let is_removed =
        |link: &Link| removed.is_some_and(|stage| link.to.path.is_within(&stage.folder));
    for source in workspace.routers() {
        let links: Vec<Link> = source.links().collect();
        for row in links.chunk_by(|a, b| a.reference.entry == b.reference.entry) {
            if !row.iter().any(|link| link.reading.place == Place::Loads) {
                continue;
            }
            let is_about = |rewiring: &&Rewiring| {
                let siblings = workspace.layout.siblings(rewiring.reader.group());
                stage_of_entry(row, siblings).is_some_and(|(stage, _)| stage == rewiring.reader)
            };
            let mut unwanted: Vec<Link> = row
                .iter()
                .copied()
                .filter(|link| is_excluded(link) && is_removed(link))
                .collect();
            if let Some(rewiring) = rewirings.iter().find(is_about) {
                unwanted.extend(rewiring.repoint(workspace, row, plan));
                unwanted.extend(rewiring.exclusions_in_the_way(row, plan));
            }
            rows::take_out(plan, &unwanted);
        }
    }
}

fn is_excluded(link: &Link) -> bool {
    link.reading.role == Role::Excluded
}

/// Whether a path of the map stands for an input, or for the folder or pattern that the input is.
fn stands_for(link: &Link, input: &Path) -> bool {
    input.is_within(&link.to.path) || link.to.path.is_within(input) || link.to.covers(input)
}

impl Rewiring<'_> {
    /// Points what a row loads of the dropped inputs at the added ones, and returns what is left over of it.
    fn repoint<'a>(
        &self,
        workspace: &Workspace,
        row: &[Link<'a>],
        plan: &mut Plan,
    ) -> Vec<Link<'a>> {
        let loads = || {
            row.iter()
                .filter(|link| link.reading.place == Place::Loads && !is_excluded(link))
        };
        let is_dropped = |link: &&Link| self.dropped.iter().any(|input| stands_for(link, input));
        let Some(&model) = loads().find(is_dropped) else {
            return Vec::new();
        };
        let inputs = workspace.inputs_of(self.reader);
        let mut read: Vec<&Path> = inputs
            .map(|input| &*input.to.path)
            .filter(|input| !self.dropped.contains(input))
            .collect();
        read.extend(&self.added);
        read.push(&self.reader.contract);
        let mut stale = loads()
            .filter(is_dropped)
            .filter(|link| !read.iter().any(|input| stands_for(link, input)));

        let names_folders = model.to.state == State::Folder || model.reference.path.ends_with('/');
        let is_unlisted = |input: &&Path| !loads().any(|link| stands_for(link, input));
        let wanted = self.added.iter().copied().filter(is_unlisted).map(|input| {
            let is_a_file = path::extension(path::name(input)).is_some();
            if names_folders && is_a_file {
                path::parent(input)
            } else {
                input
            }
        });
        for target in wanted.unique() {
            match stale.next() {
                Some(&link) => rows::point(plan, link, target),
                None => rows::add_beside(plan, model, target),
            }
        }
        stale.copied().collect()
    }

    /// The paths by which a row forbids an added input. One that stands for several stages is only listed.
    fn exclusions_in_the_way<'a>(&self, row: &[Link<'a>], plan: &mut Plan) -> Vec<Link<'a>> {
        let forbids = |link: &Link| {
            is_excluded(link) && self.added.iter().any(|input| stands_for(link, input))
        };
        let is_wide = |link: &Link| {
            let mut folders = path::ancestors(path::parent(&link.to.path)).map(path::name);
            self.reader.folder.is_within(&link.to.path) || folders.any(pattern::is_pattern)
        };
        let (wide, narrow): (Vec<Link>, _) = row.iter().copied().filter(forbids).partition(is_wide);
        wide.into_iter().for_each(|link| plan.mention(link));
        narrow
    }
}
