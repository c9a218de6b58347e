//! What a stage reads in one run as it stands now, hashed section by section.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::facts::Facts;
use super::hash::{Hash, Section, sections_of, text_of};
use super::ledger::Ledger;
use super::record::{self, Read};
use crate::model::{Citation, section};
use crate::path;
use crate::text::{self, Span};
use crate::workspace::{Layer, Memo, Workspace};

/// One file that a stage reads.
pub struct Input {
    pub file: PathBuf,
    /// Those that the stage gets, in order, each by its oldest hash.
    pub sections: Rc<[Section]>,
    /// Whether it is the contract or one of its inputs, and not what the map orders read, or one run's part of a file.
    pub is_declared: bool,
}

impl Input {
    pub fn hashes(&self) -> Vec<Hash> {
        self.sections.iter().map(|section| section.hash).collect()
    }

    /// Whether a record means this file by a name.
    pub fn is_called(&self, workspace: &Workspace, name: &str) -> bool {
        let own = workspace.show(&self.file);
        own == name || (record::is_hidden(name) && record::hidden(&own) == name)
    }

    pub fn to_read(&self, workspace: &Workspace) -> Read {
        Read {
            file: name_to_store(workspace, &self.file),
            sections: self.hashes(),
        }
    }
}

/// The name of a file that git ignores may be as private as its text.
pub fn name_to_store(workspace: &Workspace, file: &Path) -> String {
    let name = workspace.show(file);
    if workspace.index.is_private(&workspace.project, file, false) {
        record::hidden(&name)
    } else {
        name
    }
}

/// Hashes the inputs of a workspace's stages. A whole file is hashed once, however many runs read it.
pub struct Reader<'a> {
    workspace: &'a Workspace,
    pub ledger: Ledger,
    wholes: Memo<Option<Rc<[Section]>>>,
}

impl<'a> Reader<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            ledger: Ledger::of(workspace),
            wholes: Memo::default(),
        }
    }

    /// All that `context` gives, and then the inputs that it can only name: those that are read on demand, are no
    /// text, are too large, lie outside the project, or are named in words.
    pub fn inputs(&self, facts: &Facts, run: Option<&str>) -> Vec<Input> {
        let mut declared: BTreeMap<PathBuf, Vec<&[Citation]>> = BTreeMap::new();
        for (file, citations) in facts.files_declared(run) {
            declared.entry(file).or_default().push(citations);
        }
        let (mut inputs, mut given) = (Vec::new(), BTreeSet::new());
        let load = facts.load(run);
        for item in load.items {
            let sections = match item.sections {
                Some(_) => Some(self.hashed(&item.text())),
                None => self.whole(&item.path),
            };
            given.insert(item.document.path.clone());
            inputs.extend(sections.map(|sections| Input {
                is_declared: declared.remove(&item.path).is_some() && item.run.is_none(),
                file: item.path,
                sections,
            }));
        }
        let workspace = self.workspace;
        let on_demand: BTreeSet<&PathBuf> = load
            .on_demand
            .iter()
            .flat_map(|entry| &entry.files)
            .collect();
        for (file, scopes) in declared {
            // Any other text was left out on purpose, as another client's is. So is a cache that git ignores.
            let is_read = on_demand.contains(&file)
                || workspace.layer(&file) == Layer::Working
                || !workspace.files.is_inside(&file)
                || (text_of(workspace, &file).is_none() && !workspace.is_git_ignored(&file));
            if is_read && given.insert(workspace.index.real(&file)) {
                inputs.extend(self.cited(&file, &scopes, run).map(|sections| Input {
                    file,
                    sections,
                    is_declared: true,
                }));
            }
        }
        inputs
    }

    fn hashed(&self, text: &str) -> Rc<[Section]> {
        let mut sections = sections_of(text);
        for section in &mut sections {
            section.hash = self.ledger.oldest(section.hash);
        }
        sections.into()
    }

    fn whole(&self, file: &Path) -> Option<Rc<[Section]>> {
        let read = || match text_of(self.workspace, file) {
            Some(document) if path::is_markdown(path::name(file)) => {
                Some(self.hashed(&document.text))
            }
            _ => Some(Rc::from([Section {
                hash: self.ledger.oldest(Hash::of_file(self.workspace, file)?),
                title: String::new(),
                span: Span::at(0),
            }])),
        };
        self.wholes.get(file, read)
    }

    /// What some rows cite of one file. `None` if it has nothing for the run.
    fn cited(
        &self,
        file: &Path,
        scopes: &[&[Citation]],
        run: Option<&str>,
    ) -> Option<Rc<[Section]>> {
        let is_cut =
            path::is_markdown(path::name(file)) && !scopes.iter().any(|scope| scope.is_empty());
        let Some(document) = is_cut.then(|| text_of(self.workspace, file)).flatten() else {
            return self.whole(file);
        };
        let workspace = self.workspace.with_run(run);
        let mut spans = Vec::new();
        for scope in scopes {
            let of_run = |citation: &Citation| {
                Some((citation.name.clone(), workspace.kind_of_scope(citation)?))
            };
            spans.extend(match scope.iter().find_map(of_run) {
                Some((name, kind)) => {
                    workspace
                        .entries_in(&document, &name, kind)
                        .unwrap_or_default()
                        .1
                }
                None => section::select(&document, scope)
                    .unwrap_or_else(|| vec![Span::new(0, document.text.len())]),
            });
        }
        let parts = text::merge(spans)
            .into_iter()
            .map(|span| &document.text[span]);
        Some(self.hashed(&String::from_iter(parts))).filter(|sections| !sections.is_empty())
    }
}
