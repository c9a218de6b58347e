//! What one path adds to a load: a file, all of a folder, the largest that fits a blank, or only a place to look.

use std::path::{Path, PathBuf};

use super::Load;
use super::blanks::{citations_in_run, expand_in_run};
use super::item::{Item, OnDemand};
use crate::model::pattern;
use crate::path::{self, Within};
use crate::reading::{Confidence, Cue, Need, Place, Reading};
use crate::workspace::{Layer, Link, State, Workspace, explain};
use crate::{limits, words};

impl Load {
    /// Adds the paths of some rows or bullets, each on the terms that its words set.
    pub(super) fn add_rows(&mut self, workspace: &Workspace, links: &[Link]) {
        // A step that reads a file does so on the terms on which Inputs list it.
        let listed_on_demand: Vec<&Link> = links
            .iter()
            .filter(|link| link.reading.is_leading() && is_on_demand(link.reading))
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
                if is_repeated || is_on_demand(link.reading) {
                    self.offer(workspace, link, &format!("read as {}", explain::role(link)));
                } else {
                    self.add_in_place(workspace, link);
                }
            }
            self.add_largest_of(workspace, &row[first_choice..]);
        }
    }

    /// Adds a path as its row means it.
    fn add_in_place(&mut self, workspace: &Workspace, link: Link) {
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
        if is_a_place_to_look(workspace, link) {
            self.offer(workspace, link, "a folder that says where to look");
        } else {
            self.add_link(workspace, link);
        }
    }

    /// Adds the largest of some alternatives, and offers the others.
    fn add_largest_of(&mut self, workspace: &Workspace, choices: &[Link]) {
        let bytes = |link: &Link| -> usize {
            Self::of_links(workspace, [*link])
                .items
                .iter()
                .map(Item::bytes)
                .sum()
        };
        let largest = choices.iter().rev().max_by_key(|link| bytes(link));
        for link in choices {
            if largest.is_some_and(|largest| largest.reference.span == link.reference.span) {
                self.add_in_place(workspace, *link);
            } else {
                self.offer(workspace, *link, "an alternative to a larger one");
            }
        }
    }

    /// Notes a path that is read only on demand.
    pub(super) fn offer(&mut self, workspace: &Workspace, link: Link, reason: &str) {
        if !link.to.is_sound() || !link.to.path.is_within(&workspace.project) {
            return self.add_link(workspace, link);
        }
        if self
            .on_demand
            .iter()
            .all(|known| known.path != link.to.path)
        {
            let mut files: Vec<PathBuf> = expand_in_run(workspace, link.to)
                .files
                .into_iter()
                .collect();
            files.retain(|file| !is_private(workspace, link, file));
            self.on_demand.push(OnDemand {
                path: link.to.path.clone(),
                reason: reason.to_owned(),
                files,
            });
        }
    }

    pub(super) fn add_link(&mut self, workspace: &Workspace, link: Link) {
        let Link { reference, to, .. } = link;
        let written = &link.source.text[reference.span];
        if let Some(reason) = why_not_followed(workspace, link) {
            return self.leave_out(written, &reason);
        }
        let expansion = expand_in_run(workspace, to);
        let (private, files): (Vec<_>, Vec<_>) = expansion
            .files
            .iter()
            .cloned()
            .partition(|file| is_private(workspace, link, file));
        for file in private {
            self.leave_out(
                &workspace.show(&file),
                "git ignores it, so it is not taken with its folder",
            );
        }
        let (files, fillings) = self.blanks.fill(workspace, to, files);
        let first_new = self.items.len();
        for file in &files {
            match citations_in_run(
                workspace,
                file,
                &reference.citations,
                workspace.run.as_deref(),
            ) {
                Some(citations) => self.add(
                    workspace,
                    file,
                    workspace.layer(file).max(Layer::Reference),
                    &citations,
                ),
                None => self.leave_out(&workspace.show(file), "it has no section for this run"),
            }
        }
        if workspace.run.is_some() && to.state != State::File {
            for item in &mut self.items[first_new..] {
                if workspace.is_stray(&item.path) {
                    item.note = Some("it is of no run, so every run reads it".to_owned());
                }
            }
        }
        if fillings > 1 {
            for item in &mut self.items[first_new..] {
                item.note = Some(format!(
                    "the largest of {fillings} that fit {}",
                    words::excerpt(written)
                ));
            }
        }
        let reason = match to.state {
            _ if expansion.is_cut => &format!(
                "only its first {} are counted",
                words::count(expansion.files.len().min(limits::MATCHES), "file")
            ),
            _ if !expansion.files.is_empty() && fillings > 0 => return,
            State::Unwritten => "not written yet",
            State::Folder if workspace.folders.output_folder_of(&to.path).is_some() => {
                "not written yet"
            }
            State::Folder => "an empty folder",
            State::Pattern => "no file matches yet",
            _ => "not found",
        };
        self.leave_out(&workspace.in_its_run(written), reason);
    }
}

/// A task's row is its condition, so there only "as needed" holds a file back.
fn is_on_demand(reading: &Reading) -> bool {
    match reading.place {
        Place::Routes | Place::Loads => reading
            .signal(Cue::AsNeeded)
            .is_some_and(|words| words.confidence == Confidence::Declared),
        _ => matches!(reading.need, Need::OnDemand | Need::OnRevision),
    }
}

/// A folder is read whole if it holds a run's material, or if it is listed outright and has no folders of its own.
fn is_a_place_to_look(workspace: &Workspace, Link { reading, to, .. }: Link) -> bool {
    if to.state != State::Folder
        || workspace.folders.output_folder_of(&to.path).is_some()
        || workspace.folders.is_in_input_folder(&to.path)
    {
        return false;
    }
    let is_a_tree = workspace
        .files
        .listing(&to.path)
        .folders()
        .any(|folder| !folder.name.starts_with('.'));
    is_a_tree || !reading.is_leading() || reading.place == Place::Routes
}

/// Whether a file came with its folder or a pattern, although git ignores it and no run has made it.
fn is_private(workspace: &Workspace, link: Link, file: &Path) -> bool {
    let is_ignored =
        |file: &Path| file.is_within(&workspace.project) && workspace.is_git_ignored(file);
    let is_hidden = |file: &Path| is_ignored(file) && workspace.layer(file) != Layer::Working;
    if link.to.state == State::File || !(is_hidden(file) || is_hidden(&workspace.index.real(file)))
    {
        return false;
    }
    // In a workspace that is ignored as a whole, that marks nothing out.
    !(is_ignored(&link.source.path) && path::is_markdown(path::name(file)))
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
