//! Which files of a workspace are checked, and reading each of them once.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::slice;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Workspace;
use super::bases::{Origin, usual_bases};
use super::clues::Miss;
use super::folders::Zone;
use super::memo::Memo;
use super::resolve::Query;
use super::source::{FileKind, Link, Source};
use super::stage::Stage;
use super::verdict::{self, Silence, Verdict};
use crate::model::{Document, adapter};
use crate::path;

/// The files that have been read so far, and the lists of them that several rules ask for.
#[derive(Default)]
pub(super) struct Sources {
    checked_files: OnceCell<Vec<(PathBuf, FileKind)>>,
    kinds: OnceCell<FxHashMap<PathBuf, FileKind>>,
    checked: OnceCell<Vec<Rc<Source>>>,
    /// By their stage's folder.
    contracts: OnceCell<FxHashMap<PathBuf, Rc<Source>>>,
    reachable: OnceCell<Vec<Arc<Document>>>,
    written: OnceCell<Vec<PathBuf>>,
    with_braces: OnceCell<Vec<Arc<Document>>>,
    by_file: Memo<Option<Rc<Source>>>,
    /// What was read before the last keystroke. Each holds as long as its file reads the same.
    inherited: Memo<Option<Rc<Source>>>,
}

impl Workspace {
    /// Each map, router and contract by its path.
    pub fn source_files(&self) -> &[(PathBuf, FileKind)] {
        self.sources.checked_files.get_or_init(|| {
            let (layout, mut files) = (&self.layout, Vec::new());
            let mut add = |kind, paths: &[PathBuf]| {
                files.extend(paths.iter().map(|path| (path.clone(), kind)))
            };
            add(FileKind::Map, &layout.maps);
            add(FileKind::Router, layout.router.as_slice());
            add(FileKind::Room, &layout.rooms);
            for stage in &layout.stages {
                add(FileKind::Contract, slice::from_ref(&stage.contract));
                if let Some(contract) = self.contracts.of(stage)
                    && contract.file != stage.contract
                {
                    add(FileKind::Contract, slice::from_ref(&contract.file));
                    add(FileKind::Contract, &contract.others);
                }
            }
            add(FileKind::Map, &layout.inner_maps);
            add(FileKind::Skill, &layout.skills());
            files
        })
    }

    /// The files that are checked: each readable map, router and contract once, except generated copies.
    pub fn sources(&self) -> &[Rc<Source>] {
        self.sources.checked.get_or_init(|| {
            let mut sources: Vec<Rc<Source>> = Vec::new();
            for (file, kind) in self.source_files() {
                let Some(document) = self.files.document(file) else {
                    continue;
                };
                // Of a link and its target, the target is the one to keep.
                let is_second_name = document.path != *file
                    && (self.kind_of(&document.path) != FileKind::Other
                        || sources.iter().any(|known| known.path == document.path));
                if !is_second_name && !adapter::is_generated(&document.text) {
                    sources.extend(
                        self.sources
                            .by_file
                            .get(file, || self.read_source(file, *kind)),
                    );
                }
            }
            sources
        })
    }

    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        self.sources().iter().flat_map(|source| source.links())
    }

    /// Each stage, with the file that holds its Inputs and Outputs.
    pub fn stage_sources(&self) -> impl Iterator<Item = (&Stage, &Source)> + Clone {
        let sources = self.sources().iter();
        sources.filter_map(|source| Some((source.contract_for()?, &**source)))
    }

    pub fn contract_of(&self, stage: &Stage) -> Option<&Source> {
        let contracts = self.sources.contracts.get_or_init(|| {
            // Of two files for one stage, the first holds.
            let sources = self.sources().iter().rev();
            sources
                .filter_map(|source| Some((source.contract_for()?.folder.clone(), source.clone())))
                .collect()
        });
        contracts.get(&stage.folder).map(|source| &**source)
    }

    /// What a stage's contract tells an agent to read.
    pub fn inputs_of(&self, stage: &Stage) -> impl Iterator<Item = Link<'_>> + use<'_> {
        self.contract_of(stage).into_iter().flat_map(Source::inputs)
    }

    /// The inputs of every stage, each with its reader.
    pub fn stage_inputs(&self) -> impl Iterator<Item = (&Stage, Link<'_>)> {
        self.stage_sources()
            .flat_map(|(stage, contract)| contract.inputs().map(move |input| (stage, input)))
    }

    /// Every file that an agent can come to from the map.
    pub fn reachable(&self) -> &[Arc<Document>] {
        self.sources.reachable.get_or_init(|| self.find_reachable())
    }

    /// The maps and routers.
    pub fn routers(&self) -> impl Iterator<Item = &Source> {
        let sources = self.sources().iter().map(|source| &**source);
        sources.filter(|source| source.kind.routes())
    }

    pub fn maps(&self) -> impl Iterator<Item = &Source> {
        self.routers().filter(|source| source.kind == FileKind::Map)
    }

    /// Any markdown file, read as a member of this workspace.
    pub fn source(&self, file: &Path) -> Option<Rc<Source>> {
        self.sources
            .by_file
            .get(file, || self.read_source(file, self.kind_of(file)))
    }

    /// The markdown files that people wrote: all but what runs made.
    pub fn written_files(&self) -> impl Iterator<Item = &PathBuf> {
        let list = || {
            let listed = &self.layout.files;
            let markdown = listed
                .iter()
                .filter(|file| path::is_markdown(path::name(file)));
            let written = markdown.filter(|file| !self.folders.is_product(file));
            let checked = self.source_files().iter().map(|(file, _)| file);
            let unlisted = checked.filter(|file| listed.binary_search(file).is_err());
            written.chain(unlisted).cloned().collect()
        };
        self.sources.written.get_or_init(list).iter()
    }

    /// The texts of the written files, except generated copies.
    pub fn written_documents(&self) -> impl Iterator<Item = Arc<Document>> {
        let documents = self
            .written_files()
            .filter_map(|file| self.files.document(file));
        documents.filter(|document| !adapter::is_generated(&document.text))
    }

    /// The written files that may have a placeholder, except generated copies.
    pub fn written_with_braces(&self) -> &[Arc<Document>] {
        let has_braces = |document: &Arc<Document>| document.text.contains("{{");
        let list = || self.written_documents().filter(has_braces).collect();
        self.sources.with_braces.get_or_init(list)
    }

    /// The folders that a half-typed or proposed path would be tried from.
    pub fn bases_from(&self, file: &Path, written: &str) -> Vec<PathBuf> {
        let origin = Origin {
            file,
            kind: self.kind_of(file),
            stage: self.layout.stage_of(file),
        };
        let bases = usual_bases(&self.files, written, origin);
        bases.into_iter().map(Path::to_owned).collect()
    }

    /// Spares following the paths of the files that have not changed since `earlier`, when only texts have.
    ///
    /// One file's text bears on another's paths through what it promises, so a changed promise spares nothing.
    pub fn inherit(&self, earlier: &Self) {
        let promises_the_same = |stage| self.outputs.is_the_same_as(&earlier.outputs, stage);
        if Arc::ptr_eq(&self.layout, &earlier.layout) && self.stages().iter().all(promises_the_same)
        {
            self.sources.inherited.copy_from(&earlier.sources.by_file);
            self.files.look_outside_as(&earlier.files);
        }
    }

    fn kind_of(&self, file: &Path) -> FileKind {
        // Of a file that is listed twice, the first kind holds.
        let list = || self.source_files().iter().rev().cloned().collect();
        let kinds = self.sources.kinds.get_or_init(list);
        kinds.get(file).copied().unwrap_or(FileKind::Other)
    }

    fn read_source(&self, file: &Path, kind: FileKind) -> Option<Rc<Source>> {
        let stage = self.layout.stage_of(file);
        let contract = match (kind, stage) {
            (FileKind::Contract, Some(stage)) => self.contracts.of(stage),
            _ => None,
        };
        let (document, meaning) = match &contract {
            Some(contract) if contract.file == file => {
                (contract.document.clone(), contract.meaning.clone())
            }
            _ => {
                let document = self.files.document(file)?;
                let meaning = self.files.meaning(&document);
                (document, meaning)
            }
        };
        let hands_over = contract.is_some_and(|contract| contract.file != file);
        if let Some(Some(earlier)) = self.sources.inherited.take(file)
            && Arc::ptr_eq(&earlier.meaning, &meaning)
            && (earlier.kind, earlier.hands_over) == (kind, hands_over)
        {
            return Some(earlier);
        }
        let (origin, zone) = (Origin { file, kind, stage }, self.folders.zone(file));
        let resolutions = self.resolver.resolve_all(&meaning, origin);
        let mut outcomes = Vec::with_capacity(resolutions.len());
        for ((reference, reading), to) in meaning.paths.iter().zip(resolutions) {
            let query = Query {
                reference,
                reading,
                origin,
            };
            let mut verdict = judge(&Miss {
                resolver: &self.resolver,
                meaning: &meaning,
                query,
                to: &to,
                zone,
            });
            if verdict.fault().is_some() && self.closed.has_taken(&reference.path) {
                verdict = Verdict::Silent(Silence::ClosedRun);
            }
            outcomes.push((to, verdict));
        }
        Some(Rc::new(Source {
            document,
            meaning,
            kind,
            zone,
            stage: stage.cloned(),
            hands_over,
            orders: OnceCell::new(),
            outcomes,
        }))
    }
}

fn judge(miss: &Miss) -> Verdict {
    let (reading, origin) = (miss.query.reading, miss.query.origin);
    if miss.to.is_sound() {
        Verdict::Sound
    } else if origin.kind == FileKind::Other {
        Verdict::Silent(Silence::NotChecked)
    } else if miss.zone == Zone::Archive {
        Verdict::Silent(Silence::Archive)
    } else if let Some(silence) = verdict::declared_silence(reading) {
        Verdict::Silent(silence)
    } else {
        verdict::judge(reading, miss.clues())
    }
}
