//! The one list of what a stage loads. Hover, hints, `cost` and `context` all read it, so they agree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::index::Unreadable;
use crate::model::{Citation, Document, Form, section};
use crate::path::Within;
use crate::reading::{Confidence, Place, Role};
use crate::text::{self, Span};
use crate::workspace::{Layer, Link, Source, Stage, State, Workspace, explain};
use crate::{limits, path, words};

/// How many files deep `@path` imports are followed.
const IMPORT_DEPTH: usize = 5;

/// One file, or some sections of it.
pub struct Item {
    pub path: PathBuf,
    pub layer: Layer,
    pub document: Arc<Document>,
    /// The whole file, when `None`.
    pub sections: Option<Vec<Span>>,
}

impl Item {
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        match &self.sections {
            Some(spans) => spans
                .iter()
                .map(|&span| &self.document.text[span])
                .collect(),
            None => self.document.text.as_str().into(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.sections
            .as_ref()
            .map_or(self.document.text.len(), |spans| {
                spans.iter().map(|span| span.end - span.start).sum()
            })
    }

    /// Its path as given, with the sections that are loaded.
    pub fn label(&self, path: &str) -> String {
        self.sections.as_ref().map_or_else(
            || path.to_owned(),
            |_| format!("{path} § {}", self.titles().join(", ")),
        )
    }

    /// The titles of the outermost sections that are loaded.
    pub fn titles(&self) -> Vec<String> {
        let (Some(spans), mut end) = (&self.sections, 0) else {
            return Vec::new();
        };
        let loaded = self
            .document
            .outline()
            .headings
            .iter()
            .filter(|heading| spans.iter().any(|span| span.covers(heading.section)));
        let outermost = loaded.filter(|heading| {
            let is_outermost = heading.section.start >= end;
            end = end.max(heading.section.end);
            is_outermost
        });
        outermost
            .map(|heading| section::plain(&self.document.text[heading.title]))
            .collect()
    }
}

/// Something that a stage is told to read and that has no text to count.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Uncounted {
    pub text: String,
    pub reason: String,
}

#[derive(Default)]
pub struct Load {
    /// In layer order. A file or section that is cited twice is here once.
    pub items: Vec<Item>,
    pub uncounted: Vec<Uncounted>,
}

impl Load {
    /// One map with its imports, the router, the contract and its inputs.
    pub fn of_stage(workspace: &Workspace, stage: &Stage) -> Self {
        let mut load = Self::default();
        if let Some(map) = workspace.layout.maps.first() {
            load.add_map(workspace, map, 0);
        }
        if let Some(router) = &workspace.layout.router {
            load.add(workspace, router, Layer::Router, &[]);
        }
        let handed_over = workspace
            .contracts
            .of(stage)
            .map(|contract| contract.file.clone());
        let handed_over = handed_over.filter(|file| *file != stage.contract);
        for file in [&stage.contract].into_iter().chain(&handed_over) {
            load.add(workspace, file, Layer::Contract, &[]);
        }
        for file in [&stage.contract].into_iter().chain(&handed_over) {
            if let Some(contract) = workspace.source(file) {
                load.add_inputs(workspace, &contract);
            }
        }
        load.items.sort_by_key(|item| item.layer);
        load
    }

    /// What some references load, on their own.
    pub fn of_links<'a>(workspace: &Workspace, links: impl IntoIterator<Item = Link<'a>>) -> Self {
        let mut load = Self::default();
        links
            .into_iter()
            .for_each(|link| load.add_link(workspace, link));
        load
    }

    fn add_inputs(&mut self, workspace: &Workspace, contract: &Source) {
        for link in contract.links() {
            let Link {
                reading, reference, ..
            } = link;
            // Whatever may be an input and is not loaded gets a line that says why.
            let is_in_doubt = reading.place == Place::Inputs
                && reading.confidence == Confidence::Guessed
                && link.to.state == State::File;
            if reading.is_input() {
                self.add_link(workspace, link);
            } else if is_in_doubt || reading.role == Role::Input {
                self.leave_out(
                    &contract.text[reference.span],
                    &format!("read as {}", explain::role(link)),
                );
            }
        }
        for &words in &contract.meaning.pathless_inputs {
            self.leave_out(&contract.text[words], "not a file");
        }
    }

    fn add_map(&mut self, workspace: &Workspace, map: &Path, depth: usize) {
        let before = self.items.len();
        self.add(workspace, map, Layer::Map, &[]);
        let is_new = self
            .items
            .get(before)
            .is_some_and(|item| item.document.text.contains('@'));
        let Some(source) = (is_new && depth < IMPORT_DEPTH)
            .then(|| workspace.source(map))
            .flatten()
        else {
            return;
        };
        for import in source.links().filter(|link| {
            link.reference.form == Form::Import && link.reading.role != Role::Example
        }) {
            if import.to.state == State::File && !import.to.by_name {
                self.add_map(workspace, &import.to.path, depth + 1);
            }
        }
    }

    fn add_link(&mut self, workspace: &Workspace, link: Link) {
        let written = &link.source.text[link.reference.span];
        if !link.to.path.is_within(&workspace.project) {
            return self.leave_out(written, "outside the project");
        }
        let expansion = workspace.files.expand(link.to);
        for file in &expansion.files {
            self.add(
                workspace,
                file,
                workspace.layer(file).max(Layer::Reference),
                &link.reference.citations,
            );
        }
        let reason = match link.to.state {
            _ if expansion.is_cut => &format!(
                "only its first {} are counted",
                words::count(expansion.files.len().min(limits::MATCHES), "file")
            ),
            _ if !expansion.files.is_empty() => return,
            State::Unwritten => "not written yet",
            State::Folder if workspace.folders.output_folder_of(&link.to.path).is_some() => {
                "not written yet"
            }
            State::Folder => "an empty folder",
            State::Pattern => "no file matches yet",
            _ => "not found",
        };
        self.leave_out(written, reason);
    }

    fn add(&mut self, workspace: &Workspace, file: &Path, layer: Layer, citations: &[Citation]) {
        if !workspace.index.real(file).is_within(&workspace.project) {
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

/// Some of these can pass for text, as a PDF does.
fn is_binary(name: &str) -> bool {
    const BINARY: [&str; 14] = [
        "pdf", "png", "jpg", "jpeg", "gif", "webp", "docx", "pptx", "xlsx", "zip", "mp3", "mp4",
        "db", "ttf",
    ];
    path::extension(name).is_some_and(|extension| {
        BINARY
            .iter()
            .any(|binary| extension.eq_ignore_ascii_case(binary))
    })
}
