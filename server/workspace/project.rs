//! Every markdown file of a project, each read as a member of its own workspace.

use std::path::Path;
use std::sync::Arc;

use super::{Layout, Source, Workspace, search};
use crate::model::Document;
use crate::path::{self, Within};

impl Workspace {
    /// A workspace with no stages at a project's folder, for the files that belong to no workspace.
    pub fn bare(index: &Arc<crate::index::Index>, folder: &Path, opened: Option<&Path>) -> Self {
        let opened = opened.filter(|opened| folder.is_within(opened));
        let project = index
            .project_above(folder)
            .unwrap_or_else(|| opened.unwrap_or(folder).to_owned());
        Self::new(index, Arc::new(Layout::bare(&project)), None)
    }

    /// Visits each markdown file that people wrote: all of this workspace, and the `wanted` ones of its project.
    pub fn visit_project(
        &self,
        wanted: impl Fn(&Document) -> bool,
        mut visit: impl FnMut(&Workspace, &Source),
    ) {
        let mut seen = std::collections::HashSet::new();
        let mut visit_files = |workspace: &Workspace,
                               files: &mut dyn Iterator<Item = &std::path::PathBuf>,
                               all: bool| {
            // A link comes last, so that its target is read from its own folder.
            let mut files: Vec<_> = files.map(|file| (self.index.real(file), file)).collect();
            files.sort_by_key(|(real, file)| real != *file);
            for (real, file) in files {
                if real.is_within(&self.project)
                    && !workspace.is_product(&real)
                    && seen.insert(real)
                {
                    let is_wanted = all
                        || workspace
                            .document(file)
                            .is_some_and(|document| wanted(&document));
                    is_wanted
                        .then(|| workspace.source(file))
                        .flatten()
                        .inspect(|source| visit(workspace, source));
                }
            }
        };
        visit_files(self, &mut self.written_files(), true);
        // A person's own notes, such as `CLAUDE.local.md`, are often ignored by git and read by their agent.
        let folders = [self.root()]
            .into_iter()
            .chain(self.stages().iter().map(|stage| &*stage.folder));
        let beside = folders.flat_map(|folder| {
            self.listing(folder)
                .names()
                .map(|name| folder.join(name))
                .collect::<Vec<_>>()
        });
        let ignored: Vec<_> = beside
            .filter(|file| path::is_markdown(path::name(file)))
            .collect();
        visit_files(self, &mut ignored.iter(), true);
        for root in search(&self.index, &self.project)
            .roots
            .iter()
            .filter(|root| *root != self.root())
        {
            if let Some(other) = Self::at(&self.index, root, Some(&self.project)) {
                visit_files(&other, &mut other.written_files(), false);
                other.release();
            }
        }
        let rest = Self::bare(&self.index, &self.project, Some(&self.project));
        let files = self.index.files_under(&self.project, |_, _| true);
        visit_files(
            &rest,
            &mut files
                .iter()
                .filter(|file| path::is_markdown(path::name(file))),
            false,
        );
        rest.release();
    }
}
