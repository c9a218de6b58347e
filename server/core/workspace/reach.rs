//! The files that an agent can come to from the map, by following what each file names.
//!
//! This runs on every keystroke, so past the checked files it resolves nothing: a path leads to each file that ends so.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Workspace;
use super::folders::Zone;
use crate::model::{Document, Form, Reference};
use crate::path;

impl Workspace {
    /// The maps, routers and contracts, then each markdown file of this workspace that they lead to in any number of steps.
    pub(super) fn find_reachable(&self) -> Vec<Arc<Document>> {
        let checked = self.sources().iter();
        let mut reached = checked.map(|source| source.document.clone()).collect_vec();
        let mut seen = FxHashSet::from_iter(reached.iter().map(|document| document.path.clone()));
        let mut waiting: Vec<PathBuf> = Vec::new();
        let mut expanded = FxHashSet::default();
        for link in self
            .links()
            .filter(|link| link.to.is_sound() && !link.reference.is_quoted())
        {
            let leads_on =
                link.reading.is_followed() || path::is_markdown(path::name(&link.to.path));
            if leads_on && expanded.insert(&link.to.path) && !self.folders.is_product(&link.to.path)
            {
                waiting.extend(self.files.expand(link.to).files);
            }
        }
        while let Some(file) = waiting.pop() {
            if !path::is_markdown(path::name(&file)) || !seen.insert(file.clone()) {
                continue;
            }
            let is_written = self.layout.files_named(path::name(&file)).contains(&file)
                && !self.folders.is_product(&file)
                && self.folders.zone(&file) != Zone::Archive;
            if is_written && let Some(document) = self.files.document(&file) {
                let meaning = self.files.meaning(&document);
                for reference in meaning.references().filter(|found| !found.is_quoted()) {
                    let named = self.files_ending_in(reference);
                    waiting.extend(named.filter(|file| !seen.contains(*file)).cloned());
                }
                reached.push(document);
            }
        }
        reached
    }

    fn files_ending_in(&self, reference: &Reference) -> impl Iterator<Item = &PathBuf> {
        let (name, tail) = (
            reference.name(),
            reference.path.trim_start_matches(['.', '/']),
        );
        let mut files = self.layout.files_named(name).collect_vec();
        files.retain(|file| file.ends_with(tail));
        if reference.form == Form::Wikilink {
            files.extend(self.layout.files_named(&format!("{name}.md")));
        }
        files.into_iter()
    }
}
