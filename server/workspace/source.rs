//! A markdown file within its workspace: its role, and where each of its references leads.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{Resolution, Stage, Workspace};
use crate::model::{Document, Reference, Site, adapter};
use crate::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Map,
    Router,
    /// A `CONTEXT.md` that routes without being a contract.
    Room,
    Contract,
    /// Any other file. Its paths serve navigation and refactoring, and are not reported.
    Other,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Router | Self::Room => "router",
            Self::Contract => "contract",
            Self::Other => "reference",
        }
    }

    pub fn routes(self) -> bool {
        matches!(self, Self::Map | Self::Router | Self::Room)
    }
}

pub struct Source {
    pub document: Arc<Document>,
    pub role: Role,
    /// The stage that holds it.
    pub stage: Option<Stage>,
    /// One for each of the document's references.
    resolutions: Vec<Resolution>,
}

impl Deref for Source {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

/// A reference, and where it leads.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub source: &'a Source,
    pub reference: &'a Reference,
    pub to: &'a Resolution,
}

impl Source {
    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        let pairs = self
            .document
            .meaning()
            .references
            .iter()
            .zip(&self.resolutions);
        pairs.map(|(reference, to)| Link {
            source: self,
            reference,
            to,
        })
    }

    /// What the file tells an agent to read.
    pub fn inputs(&self) -> impl Iterator<Item = Link<'_>> {
        self.links().filter(|link| link.reference.is_input())
    }
}

impl Link<'_> {
    /// Whether it leads to a stage as a whole: to its folder or its contract.
    pub fn routes_to(&self, stage: &Stage) -> bool {
        self.to.is_known() && (self.to.path == stage.folder || self.to.path == stage.contract)
    }

    /// Whether the row says that it is read only sometimes, as when work comes back for revision.
    pub fn is_conditional(&self) -> bool {
        self.reference.cues.optional || self.reference.cues.revision || self.reference.aside
    }

    /// Whether an agent is told to read it or go to it, rather than merely told of it.
    pub fn is_followed(&self) -> bool {
        match self.reference.site {
            Site::Input => self.reference.is_input(),
            Site::Load => true,
            Site::Route => self.source.role.routes(),
            Site::Output | Site::Skip | Site::Prose | Site::Example => false,
        }
    }
}

impl Workspace {
    /// Each map, router and contract by its path, with its role.
    pub fn source_files(&self) -> impl Iterator<Item = (&PathBuf, Role)> {
        let layout = &self.layout;
        let maps = layout.maps.iter().map(|map| (map, Role::Map));
        maps.chain(layout.router.iter().map(|router| (router, Role::Router)))
            .chain(layout.rooms.iter().map(|room| (room, Role::Room)))
            .chain(
                layout
                    .stages
                    .iter()
                    .map(|stage| (&stage.contract, Role::Contract)),
            )
    }

    /// The files that are checked: each readable map, router and contract once, except generated copies.
    pub fn sources(&self) -> &[Rc<Source>] {
        self.sources.get_or_init(|| {
            let mut sources: Vec<Rc<Source>> = Vec::new();
            for (file, role) in self.source_files() {
                let Some(document) = self
                    .document(file)
                    .filter(|found| !adapter::is_generated(&found.text))
                else {
                    continue;
                };
                // Of a link and its target, the target is the one to keep.
                let is_second_name = document.path != *file
                    && self
                        .source_files()
                        .any(|(other, _)| *other == document.path);
                if !is_second_name
                    && (document.path == *file
                        || sources.iter().all(|known| known.path != document.path))
                {
                    sources.push(Rc::new(self.read_source(document, file, role)));
                }
            }
            sources
        })
    }

    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        self.sources().iter().flat_map(|source| source.links())
    }

    pub fn contracts(&self) -> impl Iterator<Item = (&Stage, &Source)> {
        let contracts = self
            .sources()
            .iter()
            .filter(|source| source.role == Role::Contract);
        contracts.filter_map(|source| Some((source.stage.as_ref()?, &**source)))
    }

    pub fn contract_of(&self, stage: &Stage) -> Option<&Source> {
        self.contracts()
            .find(|(other, _)| other.folder == stage.folder)
            .map(|(_, source)| source)
    }

    /// The maps and routers.
    pub fn routers(&self) -> impl Iterator<Item = &Source> {
        self.sources()
            .iter()
            .filter(|source| source.role.routes())
            .map(|source| &**source)
    }

    /// Any markdown file, read as a member of this workspace.
    pub fn source(&self, file: &Path) -> Option<Rc<Source>> {
        if let Some(known) = self.others.borrow().get(file) {
            return known.clone();
        }
        let role = self
            .source_files()
            .find(|(other, _)| *other == file)
            .map_or(Role::Other, |(_, role)| role);
        let checked = self
            .sources
            .get()
            .and_then(|sources| sources.iter().find(|source| source.path == file).cloned());
        let source =
            checked.or_else(|| Some(Rc::new(self.read_source(self.document(file)?, file, role))));
        self.others
            .borrow_mut()
            .insert(file.to_owned(), source.clone());
        source
    }

    /// The markdown files that people wrote: all but what runs made.
    pub fn written_files(&self) -> impl Iterator<Item = &PathBuf> {
        let list = || {
            let files = &self.layout.files;
            let unlisted = self
                .source_files()
                .map(|(file, _)| file)
                .filter(|file| files.binary_search(file).is_err());
            let written = files
                .iter()
                .filter(|file| path::is_markdown(path::name(file)) && !self.is_product(file));
            written.chain(unlisted).cloned().collect()
        };
        self.written.get_or_init(list).iter()
    }

    fn read_source(&self, document: Arc<Document>, file: &Path, role: Role) -> Source {
        let stage = self.layout.stage_of(file).cloned();
        let resolutions = self.resolve_all(&document, path::parent(file), role);
        Source {
            document,
            role,
            stage,
            resolutions,
        }
    }
}
