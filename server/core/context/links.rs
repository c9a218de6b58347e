//! What one path adds to a load: a file, all of a folder, one of some alternatives, or only a place to look.

use super::item::{Item, OnDemand, Uncounted};
use super::loader::Loader;
use crate::index::Entry;
use crate::model::pattern;
use crate::path::{self, Within};
use crate::reading::{Beside, Confidence, Extent, Need, Place};
use crate::words;
use crate::workspace::{Layer, Link, State, Workspace, explain};

impl Loader<'_> {
    /// Adds the paths of some rows or bullets, each on the terms that its words set.
    pub(super) fn add_rows(&mut self, links: &[Link]) {
        // A step that reads a file does so on the terms on which Inputs list it.
        let listed_on_demand: Vec<&Link> = links
            .iter()
            .filter(|link| link.reading.is_leading() && is_on_demand(**link))
            .collect();
        for row in links.chunk_by(|a, b| a.reference.entry == b.reference.entry) {
            let first_choice = row
                .iter()
                .position(|link| link.reading.need == Need::OneOf)
                .unwrap_or(row.len());
            for &link in &row[..first_choice] {
                let is_repeated = link.reading.confidence == Confidence::Guessed
                    && listed_on_demand
                        .iter()
                        .any(|listed| listed.to.path == link.to.path);
                if beside(link).is_further_reading() {
                    self.offer(link, "further reading");
                } else if is_repeated || is_on_demand(link) {
                    self.offer(link, &explain::role(link));
                } else {
                    self.add_in_place(link);
                }
            }
            self.add_one_of(&row[first_choice..]);
        }
    }

    /// Adds a path as its row means it.
    pub(super) fn add_in_place(&mut self, link: Link) {
        let mut row = link.source.links_in(link.reference.entry);
        let names_a_file_in_it = link.to.state == State::Folder
            && row.any(|other| {
                other.reading.is_followed()
                    && other.to.path != link.to.path
                    && other.to.path.is_within(&link.to.path)
            });
        if names_a_file_in_it {
            return;
        }
        if is_read_in_part(self.workspace, link) {
            self.offer(link, "the agent picks what it needs");
        } else if is_a_place_to_look(self.workspace, link) {
            self.offer(link, "a folder to look things up in");
        } else {
            self.add_link(link);
        }
    }

    /// Adds the first of some alternatives that is there, or for an estimate the largest, and offers the others.
    fn add_one_of(&mut self, choices: &[Link]) {
        let size = |link: &Link| -> usize {
            let mut alone = self.another();
            alone.add_link(*link);
            if self.is_estimate {
                alone.load.items.iter().map(Item::bytes).sum()
            } else {
                usize::from(!alone.load.items.is_empty())
            }
        };
        let taken = choices.iter().rev().max_by_key(|link| size(link));
        let reason = if self.is_estimate {
            "a larger alternative is counted instead"
        } else {
            "its alternative is used instead"
        };
        for link in choices {
            if taken.is_some_and(|taken| taken.reference.span == link.reference.span) {
                self.add_in_place(*link);
            } else {
                self.offer(*link, reason);
            }
        }
    }

    /// Notes a path that is read only on demand.
    pub(super) fn offer(&mut self, link: Link, reason: &str) {
        if !link.to.is_sound() || !link.to.path.is_within(&self.workspace.project) {
            return self.add_link(link);
        }
        let is_cited_for_a_run = self.is_cited_for_a_run(link);
        if is_cited_for_a_run {
            let files = self.offered(link);
            self.note_scope(link, &files);
        }
        if self
            .load
            .on_demand
            .iter()
            .all(|known| known.path != link.to.path)
        {
            let mut files = self.offered(link);
            // Not even a trace looks into all of a file that has an entry for each run.
            if !self.is_estimate && is_cited_for_a_run {
                files.clear();
            }
            self.load.on_demand.push(OnDemand {
                path: link.to.path.clone(),
                reason: reason.to_owned(),
                files,
            });
        }
    }

    pub(super) fn add_link(&mut self, link: Link) {
        let workspace = self.workspace;
        let Link { reference, to, .. } = link;
        let written = &link.source.text[reference.span];
        if let Some(reason) = why_not_followed(workspace, link) {
            return self.leave_out(written, &reason);
        }
        let chosen = self.choose(link);
        self.note_scope(link, &chosen.files);
        let first_new = self.load.items.len();
        for file in &chosen.files {
            let layer = workspace.layer(file).max(Layer::Reference);
            self.add(file, layer, &reference.citations);
        }
        let is_in_a_run = workspace.run.is_some() && to.state != State::File;
        for item in &mut self.load.items[first_new..] {
            if chosen.note.is_some() {
                item.note.clone_from(&chosen.note);
            } else if is_in_a_run && workspace.is_stray(&item.path) {
                item.note = Some("it belongs to no run, so every run reads it".to_owned());
            }
        }
        let reason = match to.state {
            _ if chosen.is_cut => &format!(
                "only its first {} are counted",
                words::count(chosen.files.len(), "file")
            ),
            _ if !chosen.files.is_empty() || chosen.is_explained => return,
            State::File => "it does not belong to this run",
            State::Unwritten => "not written yet",
            State::Folder if workspace.folders.output_folder_of(&to.path).is_some() => {
                "not written yet"
            }
            State::Folder if is_in_a_run => "it has nothing for this run",
            State::Folder => "an empty folder",
            State::Pattern => "no file matches yet",
            _ => "not found",
        };
        self.add_uncounted(Uncounted {
            is_absent: true,
            is_broken: !to.is_sound(),
            ..Uncounted::new(&workspace.in_its_run(written), reason)
        });
    }
}

pub(super) fn beside(link: Link<'_>) -> Beside<'_> {
    Beside::new(&link.source.meaning, link.reference, link.reading)
}

/// What a link's words ask for of a folder or a pattern.
pub(super) fn extent_of(link: Link) -> Extent {
    if link.to.state == State::File {
        Extent::Unsaid
    } else {
        beside(link).extent()
    }
}

/// A task's row is its condition, so there only a word about the one file holds it back.
pub(super) fn is_on_demand(link: Link) -> bool {
    match link.reading.place {
        Place::Routes | Place::Loads => beside(link).is_held_back(),
        _ => matches!(link.reading.need, Need::OnDemand | Need::OnRevision),
    }
}

/// Of a run's own material, and where a blank picks the file, the relevant part is what is loaded anyway.
fn is_read_in_part(workspace: &Workspace, link: Link) -> bool {
    extent_of(link) == Extent::Selection
        && !link.to.unreached().any(pattern::has_blank)
        && workspace.layer(&link.to.path) != Layer::Working
}

/// A folder is read whole if it holds a run's material, or if it is listed outright and has no folders of its own.
fn is_a_place_to_look(workspace: &Workspace, link: Link) -> bool {
    let Link { reading, to, .. } = link;
    if to.state != State::Folder
        || workspace.folders.output_folder_of(&to.path).is_some()
        || workspace.folders.is_in_input_folder(&to.path)
    {
        return false;
    }
    // A cache, or anything else that git ignores, is on one machine only.
    let is_part_of_it = |folder: &Entry| {
        let inner = to.path.join(&*folder.name);
        let is_ignored = |path| {
            workspace
                .index
                .is_git_ignored(&workspace.project, path, true)
        };
        !workspace.files.is_clutter(&to.path, folder)
            && workspace.files.duplicate(&inner).is_none()
            && (!is_ignored(&inner) || is_ignored(&to.path))
    };
    let had_a_folder = || {
        let closed = workspace.closed.entries_once_in(&to.path);
        let mut folders = closed.iter().filter(|entry| entry.is_folder);
        folders.any(is_part_of_it)
    };
    let listing = workspace.files.listing(&to.path);
    let is_a_tree = listing.folders().any(is_part_of_it) || had_a_folder();
    match extent_of(link) {
        Extent::Latest | Extent::Whole => is_a_tree,
        _ => is_a_tree || !reading.is_leading() || reading.place == Place::Routes,
    }
}

/// Why a path leads to nothing that could be loaded, whatever is on the disk there.
fn why_not_followed(workspace: &Workspace, link: Link) -> Option<String> {
    let name = link.reference.name();
    if !link.to.path.is_within(&workspace.project) {
        return Some("outside the project".to_owned());
    }
    if !workspace.files.is_inside(&link.to.reached) {
        return Some("a link to outside the project".to_owned());
    }
    let is_only_a_blank = path::extension(name).is_none()
        && pattern::has_blank(name)
        && pattern::is_all_pattern(name);
    if link.reference.is_bare_name() && is_only_a_blank {
        return Some("not a file".to_owned());
    }
    let namesakes = explain::namesakes(workspace, link).len();
    (namesakes > 1).then(|| format!("{namesakes} files have this name; give its path"))
}
