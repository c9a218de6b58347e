//! Every markdown file of a project, each read as a member of its own workspace.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;

use super::Workspace;
use super::search::search;
use super::source::Source;
use crate::model::Document;
use crate::path::{self, Within};

impl Workspace {
    /// Visits each markdown file that people wrote: all of this workspace, and the `wanted` ones of its project.
    pub fn visit_project(
        &self,
        wanted: impl Fn(&Document) -> bool,
        mut visit: impl FnMut(&Workspace, &Source),
    ) {
        let mut seen = HashSet::new();
        let mut visit_files =
            |home: &Self, files: Vec<&PathBuf>, wanted: &dyn Fn(&Document) -> bool| {
                let markdown = files
                    .into_iter()
                    .filter(|file| path::is_markdown(path::name(file)));
                let files = markdown.map(|file| (home.index.real(file), file));
                // A link comes last, so that its target is read from its own folder.
                for (real, file) in files.sorted_by_key(|(real, file)| real != *file) {
                    if real.is_within(&self.project)
                        && !home.folders.is_product(&real)
                        && seen.insert(real)
                        && home
                            .files
                            .document(file)
                            .is_some_and(|found| wanted(&found))
                        && let Some(source) = home.source(file)
                    {
                        visit(home, &source);
                    }
                }
            };
        visit_files(self, self.written_files().collect(), &|_| true);
        let beside = self.files_beside_sources();
        visit_files(self, beside.iter().collect(), &|_| true);
        for other in self.others_in_project() {
            visit_files(&other, other.written_files().collect(), &wanted);
            other.files.release();
        }
        let rest = Self::bare(&self.index, &self.project, Some(&self.project));
        let files = self.index.files_under(&self.project, |_, _| true);
        visit_files(&rest, files.iter().collect(), &wanted);
        rest.files.release();
    }

    /// The project's other workspaces, each read when its turn comes.
    pub fn others_in_project(&self) -> impl Iterator<Item = Self> {
        let roots = search(&self.index, &self.project).roots.into_iter();
        let others = roots.filter(|root| root != self.root());
        others.filter_map(|root| Self::at(&self.index, &root, Some(&self.project)))
    }

    /// A person's own notes, such as `CLAUDE.local.md`, are often ignored by git and read by their agent.
    fn files_beside_sources(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let stages = self.stages().iter().map(|stage| &*stage.folder);
        for folder in [self.root()].into_iter().chain(stages) {
            let listing = self.files.listing(folder);
            files.extend(listing.names().map(|name| folder.join(name)));
        }
        files
    }
}
