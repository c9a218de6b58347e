//! The one list of what a unit of work loads. Hover, hints, `cost` and `context` all read it, so they agree.

use std::path::Path;

use super::blanks::Blanks;
use super::item::{Item, OnDemand, Uncounted, is_binary};
use crate::index::Unreadable;
use crate::model::{Citation, section};
use crate::path;
use crate::workspace::{Layer, Link, Stage, Unit, Workspace};
use crate::{text, words};

#[derive(Default)]
pub struct Load {
    /// What every run reads, in layer order. A file or section that is cited twice is here once.
    pub items: Vec<Item>,
    pub on_demand: Vec<OnDemand>,
    pub uncounted: Vec<Uncounted>,
    pub(super) blanks: Blanks,
}

impl Load {
    pub fn of_unit(workspace: &Workspace, unit: &Unit) -> Self {
        let mut load = Self::default();
        load.add_unit(workspace, unit);
        load.items.sort_by_key(|item| item.layer);
        let items = &load.items;
        load.on_demand
            .retain(|entry| items.iter().all(|item| item.path != entry.path));
        load
    }

    pub fn of_stage(workspace: &Workspace, stage: &Stage) -> Self {
        Self::of_unit(workspace, &Unit::Stage(stage.clone()))
    }

    /// What some references load, on their own.
    pub fn of_links<'a>(workspace: &Workspace, links: impl IntoIterator<Item = Link<'a>>) -> Self {
        let mut load = Self::default();
        for link in links {
            load.add_link(workspace, link);
        }
        load
    }

    pub(super) fn has(&self, file: &Path) -> bool {
        self.items
            .iter()
            .any(|item| item.path == file || item.document.path == file)
    }

    pub(super) fn add(
        &mut self,
        workspace: &Workspace,
        file: &Path,
        layer: Layer,
        citations: &[Citation],
    ) {
        if !workspace.files.is_inside(file) {
            return self.leave_out(&workspace.show(file), "a link to outside the project");
        }
        let document = match workspace.files.load(file) {
            _ if is_binary(path::name(file)) => {
                return self.leave_out(&workspace.show(file), "a binary file");
            }
            Ok(document) => document,
            Err(Unreadable::Binary) => {
                return self.leave_out(&workspace.show(file), "a binary file");
            }
            Err(Unreadable::TooLarge) => {
                return self.leave_out(&workspace.show(file), "too large to count");
            }
            Err(_) => return self.leave_out(&workspace.show(file), "cannot be read"),
        };
        let is_cut = !citations.is_empty() && path::is_markdown(path::name(file));
        let sections = is_cut
            .then(|| section::select(&document, citations))
            .flatten();
        match self
            .items
            .iter_mut()
            .find(|item| item.document.path.as_os_str() == document.path.as_os_str())
        {
            Some(item) => {
                item.sections = item
                    .sections
                    .take()
                    .zip(sections)
                    .map(|(a, b)| text::merge([a, b].concat()))
            }
            None => self.items.push(Item {
                path: file.to_owned(),
                layer,
                document,
                sections,
                note: None,
            }),
        }
    }

    pub(super) fn leave_out(&mut self, text: &str, reason: &str) {
        let uncounted = Uncounted {
            text: words::excerpt(text),
            reason: reason.to_owned(),
        };
        if !self.uncounted.contains(&uncounted) {
            self.uncounted.push(uncounted);
        }
    }
}
