//! The files that an agent can come to from the map, by following what each file names.
//!
//! This runs on every keystroke, so past the checked files it resolves nothing: a path leads to each file that ends so.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Workspace;
use super::folders::Zone;
use crate::model::{Document, Form, Reference};
use crate::path;

impl Workspace {
    /// The maps, routers and contracts, then each markdown file of this workspace that they lead to in any number of steps.
    pub(super) fn find_reachable(&self) -> Vec<Arc<Document>> {
        let mut reached: Vec<Arc<Document>> = self
            .sources()
            .iter()
            .map(|source| source.document.clone())
            .collect();
        let mut seen: FxHashSet<PathBuf> = reached
            .iter()
            .map(|document| document.path.clone())
            .collect();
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
            let is_written = self
                .layout
                .files_named(path::name(&file))
                .any(|own| *own == file)
                && !self.folders.is_product(&file)
                && self.folders.zone(&file) != Zone::Archive;
            if is_written && let Some(document) = self.files.document(&file) {
                for reference in self
                    .files
                    .meaning(&document)
                    .references()
                    .filter(|reference| !reference.is_quoted())
                {
                    waiting.extend(
                        self.files_ending_in(reference)
                            .filter(|file| !seen.contains(*file))
                            .cloned(),
                    );
                }
                reached.push(document);
            }
        }
        reached
    }

    fn files_ending_in<'a>(
        &'a self,
        reference: &'a Reference,
    ) -> impl Iterator<Item = &'a PathBuf> {
        let tail = reference.path.trim_start_matches(['.', '/']);
        let as_written = self
            .layout
            .files_named(reference.name())
            .filter(move |file| file.ends_with(tail));
        let note = (reference.form == Form::Wikilink).then(|| format!("{}.md", reference.name()));
        let notes: Vec<&PathBuf> = note
            .map(|name| self.layout.files_named(&name).collect())
            .unwrap_or_default();
        as_written.chain(notes)
    }
}
