//! What an agent's tool loads before the agent has read a word: the maps of each folder, and their imports.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Workspace;
use crate::limits;
use crate::model::import::{Import, imports};
use crate::model::{Document, MAPS};
use crate::path::{self, Within};
use crate::syntax::front_matter;

const CLAUDE_MAP: &str = "CLAUDE.md";
const MAP_IN_SETTINGS: &str = ".claude/CLAUDE.md";
pub const LOCAL_NOTES: &str = "CLAUDE.local.md";
const RULES: &str = ".claude/rules";

/// One `@path`, and what the tool makes of it.
pub struct Imported {
    pub from: Arc<Document>,
    pub import: Import,
    /// Where it leads from the file that holds it.
    pub path: PathBuf,
    pub exists: bool,
    /// It is 1 in a map.
    pub hop: usize,
}

impl Imported {
    pub fn is_loaded(&self) -> bool {
        self.exists && !self.import.runs_on && self.hop <= limits::IMPORT_HOPS
    }
}

impl Workspace {
    /// The folders from the project's top down to this one.
    pub fn way_down<'a>(&self, folder: &'a Path) -> Vec<&'a Path> {
        let mut way: Vec<&Path> = folder
            .ancestors()
            .take_while(|above| above.is_within(&self.project))
            .collect();
        way.reverse();
        way
    }

    /// What Claude Code loads from a folder. Where that has no `CLAUDE.md`, another agent's map stands for it.
    pub fn memory_in(&self, folder: &Path) -> Vec<PathBuf> {
        let listing = self.files.listing(folder);
        let mut files = Vec::new();
        let has_settings = listing.get(".claude").is_some();
        files.push(path::join(folder, CLAUDE_MAP));
        if has_settings {
            files.push(path::join(folder, MAP_IN_SETTINGS));
        }
        files.retain(|map| self.files.is_file(map));
        if files.is_empty()
            && let Some(map) = MAPS.iter().find(|map| listing.has_file(map))
        {
            files.push(folder.join(map));
        }
        if listing.has_file(LOCAL_NOTES) {
            files.push(folder.join(LOCAL_NOTES));
        }
        if has_settings {
            let rules = self.files.files_in(&path::join(folder, RULES));
            files.extend(rules.into_iter().filter(|rule| self.holds_everywhere(rule)));
        }
        files
    }

    /// A rule with `paths` in its front matter is loaded only with those files.
    fn holds_everywhere(&self, rule: &Path) -> bool {
        path::is_markdown(path::name(rule))
            && self.files.document(rule).is_some_and(|document| {
                let front = &document.text[front_matter(&document.text)];
                !front.lines().any(|line| line.starts_with("paths:"))
            })
    }

    /// The imports of this workspace's own maps. Only Claude Code's and what they load have any.
    pub fn own_imports(&self) -> Vec<Imported> {
        let mut maps = self.memory_in(self.root());
        maps.retain(|map| {
            !MAPS[1..].contains(&path::name(map)) && !self.config.excludes(map, false)
        });
        let mut imports = self.imports_from(&maps);
        imports.retain(|imported| imported.path.is_within(&self.project));
        imports
    }

    /// The imports of some maps, and those of the files that they load. Each file is gone through once.
    pub fn imports_from(&self, maps: &[PathBuf]) -> Vec<Imported> {
        let mut all = Vec::new();
        let mut seen = maps.to_vec();
        let mut waiting: VecDeque<(PathBuf, usize)> =
            maps.iter().map(|map| (map.clone(), 1)).collect();
        while let Some((file, hop)) = waiting.pop_front() {
            let Some(from) = self.files.document(&file) else {
                continue;
            };
            for import in imports(&from) {
                let path = path::join(path::parent(&file), &from.text[import.span]);
                if from.text[import.span].starts_with(['~', '/']) || seen.contains(&path) {
                    continue;
                }
                let exists = self.files.is_file(&path);
                let imported = Imported {
                    from: from.clone(),
                    import,
                    path,
                    exists,
                    hop,
                };
                if imported.is_loaded() {
                    seen.push(imported.path.clone());
                    let name = path::name(&imported.path);
                    if path::extension(name).is_none() || path::is_markdown(name) {
                        waiting.push_back((imported.path.clone(), hop + 1));
                    }
                }
                all.push(imported);
            }
        }
        all
    }
}
