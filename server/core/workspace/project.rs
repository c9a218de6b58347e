//! Every markdown file of a project, each read as a member of its own workspace.

use std::collections::HashSet;
use std::path::PathBuf;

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
        visit: impl FnMut(&Workspace, &Source),
    ) {
        let mut visitor = Visitor {
            seen: HashSet::new(),
            start: self,
            visit,
        };
        visitor.visit_files(self, self.written_files(), &|_| true);
        visitor.visit_files(self, self.files_beside_sources().iter(), &|_| true);
        for root in search(&self.index, &self.project).roots {
            if root != self.root()
                && let Some(other) = Self::at(&self.index, &root, Some(&self.project))
            {
                visitor.visit_files(&other, other.written_files(), &wanted);
                other.files.release();
            }
        }
        let rest = Self::bare(&self.index, &self.project, Some(&self.project));
        let files = self.index.files_under(&self.project, |_, _| true);
        visitor.visit_files(&rest, files.iter(), &wanted);
        rest.files.release();
    }

    /// A person's own notes, such as `CLAUDE.local.md`, are often ignored by git and read by their agent.
    fn files_beside_sources(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for folder in [self.root()]
            .into_iter()
            .chain(self.stages().iter().map(|stage| &*stage.folder))
        {
            files.extend(
                self.files
                    .listing(folder)
                    .names()
                    .map(|name| folder.join(name)),
            );
        }
        files
    }
}

/// One pass over a project, which meets each file once.
struct Visitor<'a, F> {
    start: &'a Workspace,
    seen: HashSet<PathBuf>,
    visit: F,
}

impl<F: FnMut(&Workspace, &Source)> Visitor<'_, F> {
    fn visit_files<'a>(
        &mut self,
        home: &Workspace,
        files: impl Iterator<Item = &'a PathBuf>,
        wanted: &dyn Fn(&Document) -> bool,
    ) {
        let markdown = files.filter(|file| path::is_markdown(path::name(file)));
        let mut files: Vec<_> = markdown.map(|file| (home.index.real(file), file)).collect();
        // A link comes last, so that its target is read from its own folder.
        files.sort_by_key(|(real, file)| real != *file);
        for (real, file) in files {
            if !real.is_within(&self.start.project)
                || home.folders.is_product(&real)
                || !self.seen.insert(real)
            {
                continue;
            }
            let is_wanted = home
                .files
                .document(file)
                .is_some_and(|document| wanted(&document));
            if is_wanted && let Some(source) = home.source(file) {
                (self.visit)(home, &source);
            }
        }
    }
}
