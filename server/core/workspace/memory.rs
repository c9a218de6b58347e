//! What Claude Code loads before the agent has read a word: the maps and rules of each folder, and their imports.
//! `tests/agents` holds this to the real program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet};
use ignore::gitignore::GitignoreBuilder;
use itertools::Itertools;

use super::Workspace;
use crate::limits;
use crate::model::import::{self, Import};
use crate::model::{AGENTS_MAPS, CLAUDE_MAPS, CONTEXT, Document};
use crate::path::{self, Within};
use crate::syntax::front_matter;
use crate::text::before_first;

pub const LOCAL_NOTES: &str = CLAUDE_MAPS[2];
const RULES: &str = ".claude/rules";
const SETTINGS: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

/// What Claude Code takes from one folder.
#[derive(Default)]
pub struct Memory {
    /// Its maps and rules, each followed by what it imports.
    pub files: Vec<PathBuf>,
    pub imports: Vec<Imported>,
}

/// One `@path`, and what Claude Code makes of it.
pub struct Imported {
    pub from: Arc<Document>,
    pub import: Import,
    /// Where it leads from the file that holds it.
    pub path: PathBuf,
    /// Why its file is not loaded.
    pub obstacle: Option<Obstacle>,
}

/// What keeps an import from being loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Missing,
    KindOfFile,
    Punctuation,
    FirstLetter,
    TooDeep,
}

impl Workspace {
    /// The folders from the project's top down to this one.
    pub fn way_down<'a>(&self, folder: &'a Path) -> Vec<&'a Path> {
        let mut way = path::ancestors_within(folder, &self.project).collect_vec();
        way.reverse();
        way
    }

    /// What is loaded from a folder by the time that the agent has read `contract`, in it or below it.
    pub fn memory_in(&self, folder: &Path, contract: &Path) -> Memory {
        let mut memory = Memory::default();
        for map in self.maps_in(folder) {
            self.add_with_imports(&mut memory, map, 0);
        }
        let maps = memory.files.len();
        for rule in self.rules_in(folder) {
            self.add_with_imports(&mut memory, rule, 0);
        }
        // What a rule imports is loaded even when the rule is not.
        let mut rules = memory.files.split_off(maps);
        rules.retain(|rule| self.applies(rule, folder, contract));
        memory.files.extend(rules);
        memory
    }

    /// The maps that Claude Code loads from a folder. Where it has none of those names, another map stands for them.
    /// So does a workspace's only map if it is an `AGENTS.md` shut out from above, since some agent is meant to read it.
    pub fn maps_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut maps = self.present(folder, &CLAUDE_MAPS);
        let for_agents = self.present(folder, &AGENTS_MAPS);
        if for_agents.is_empty() && maps.iter().all(|map| map.ends_with(LOCAL_NOTES)) {
            maps.splice(0..0, self.stand_in(folder));
        } else if self.shutting_out_agents_md(folder).is_empty()
            || (maps.is_empty() && self.has_router(folder))
        {
            maps.extend(for_agents);
        }
        maps
    }

    fn has_router(&self, folder: &Path) -> bool {
        self.files.listing(folder).has_file(CONTEXT) && !self.layout.is_stage(folder)
    }

    fn stand_in(&self, folder: &Path) -> Option<PathBuf> {
        let identity = self.present(folder, &[crate::model::adapter::SOURCE]).pop();
        let is_another = |map: &&PathBuf| {
            let name = path::name(map);
            path::parent(map) == folder && name != CLAUDE_MAPS[0] && name != AGENTS_MAPS[0]
        };
        identity.or_else(|| self.layout.all_maps().find(is_another).cloned())
    }

    /// The files that keep Claude Code from loading a folder's `AGENTS.md`: its own maps in that folder, and in one
    /// above in which a person may start it.
    pub fn shutting_out_agents_md(&self, folder: &Path) -> Vec<PathBuf> {
        let mut folders = self.way_down(folder);
        folders.retain(|above| *above == folder || self.root().is_within(above));
        let maps = |above: &&Path| self.present(above, &CLAUDE_MAPS);
        folders.iter().flat_map(maps).collect()
    }

    /// Those of some files that a folder has, and that the settings do not exclude.
    pub fn present(&self, folder: &Path, names: &[&str]) -> Vec<PathBuf> {
        let listing = self.files.listing(folder);
        let may_exist = |name: &&&str| listing.has(before_first(name, &['/']));
        let files = names
            .iter()
            .filter(may_exist)
            .map(|name| path::join(folder, name));
        files
            .filter(|file| self.files.is_file(file) && !self.is_excluded(file))
            .collect()
    }

    /// Every rule of a folder, through links too, and whether or not git ignores it.
    fn rules_in(&self, folder: &Path) -> Vec<PathBuf> {
        let (mut rules, mut seen) = (Vec::new(), Vec::new());
        let has_settings = self.files.listing(folder).has(".claude");
        let mut waiting = Vec::from_iter(has_settings.then(|| path::join(folder, RULES)));
        while let Some(next) = waiting.pop() {
            if self.files.is_folder(&next) != Some(true) || !self.files.is_inside(&next) {
                continue;
            }
            let listing = self.files.listing(&next);
            if seen.contains(&listing.folder) || seen.len() >= limits::MATCHES {
                continue;
            }
            seen.push(listing.folder.clone());
            for entry in &listing.entries {
                let found = next.join(&*entry.name);
                if entry.is_folder && !(entry.link.is_some() && self.excludes().is_match(&found)) {
                    waiting.push(found);
                } else if !entry.is_folder && entry.name.ends_with(".md") {
                    rules.push(found);
                }
            }
        }
        rules.sort();
        rules
    }

    /// A rule with `paths` in its front matter is loaded once the agent reads a file that fits one of them.
    fn applies(&self, rule: &Path, folder: &Path, contract: &Path) -> bool {
        let Some(document) = self.files.document(rule) else {
            return true;
        };
        let patterns = paths_of(&document.text[front_matter(&document.text)]);
        let mut matcher = GitignoreBuilder::new(folder);
        for pattern in &patterns {
            // A pattern that is not valid fits nothing.
            _ = matcher.add_line(None, pattern.strip_suffix("/**").unwrap_or(pattern));
        }
        patterns.is_empty()
            || (contract.is_within(folder)
                && matcher.build().is_ok_and(|matcher| {
                    matcher
                        .matched_path_or_any_parents(contract, false)
                        .is_ignore()
                }))
    }

    /// Whether `claudeMdExcludes` names a file, by its whole path or by that of the file that it is a link to.
    fn is_excluded(&self, file: &Path) -> bool {
        let excludes = self.excludes();
        !excludes.is_empty()
            && (excludes.is_match(file) || excludes.is_match(self.index.real(file)))
    }

    fn excludes(&self) -> &GlobSet {
        self.claude_md_excludes.get_or_init(|| self.read_excludes())
    }

    fn read_excludes(&self) -> GlobSet {
        let mut globs = Vec::new();
        let mut folders = self.way_down(self.root());
        folders.retain(|folder| self.files.listing(folder).has(".claude"));
        for (folder, name) in folders.iter().cartesian_product(SETTINGS) {
            let file = path::join(folder, name);
            if self.files.is_file(&file)
                && let Some(document) = self.files.document(&file)
                && let Ok(settings) = serde_json::from_str::<serde_json::Value>(&document.text)
                && let Some(patterns) = settings["claudeMdExcludes"].as_array()
            {
                for pattern in patterns.iter().filter_map(|pattern| pattern.as_str()) {
                    globs.extend(GlobBuilder::new(pattern).literal_separator(true).build());
                }
            }
        }
        GlobSet::new(globs).unwrap_or_default()
    }

    /// Goes depth first and meets each file once, as Claude Code does. `hops` is the number of imports that led here.
    fn add_with_imports(&self, memory: &mut Memory, file: PathBuf, hops: usize) {
        if memory.files.contains(&file) || self.is_excluded(&file) {
            return;
        }
        let document = self.files.document(&file);
        memory.files.push(file);
        let Some(from) = document else {
            return;
        };
        for import in import::imports(&from) {
            let path = if Path::new(&import.path).has_root() {
                path::normalize(import.path.as_ref())
            } else {
                path::join(from.folder(), &import.path)
            };
            let is_elsewhere = import.path.starts_with(['~', '/'])
                && !(import.path.starts_with('/') && path.is_within(&self.project));
            if is_elsewhere || memory.files.contains(&path) {
                continue;
            }
            let obstacle = self.obstacle(&import, &path, hops);
            memory.imports.push(Imported {
                from: from.clone(),
                import,
                path: path.clone(),
                obstacle,
            });
            if obstacle.is_none() {
                self.add_with_imports(memory, path, hops + 1);
            }
        }
    }

    fn obstacle(&self, import: &Import, file: &Path, hops: usize) -> Option<Obstacle> {
        if !self.files.is_file(file) {
            Some(Obstacle::Missing)
        } else if !import.is_of_a_loaded_kind() {
            Some(Obstacle::KindOfFile)
        } else if import.runs_on {
            Some(Obstacle::Punctuation)
        } else if !import::starts_as_a_path(&import.path) {
            Some(Obstacle::FirstLetter)
        } else {
            (hops >= limits::IMPORT_HOPS).then_some(Obstacle::TooDeep)
        }
    }

    /// The imports, into the project, of this workspace's maps and rules and of the markdown that they load.
    pub fn own_imports(&self) -> Vec<Imported> {
        let mut folders = vec![self.root()];
        folders.extend(self.layout.inner_maps.iter().map(|map| path::parent(map)));
        folders.dedup();
        let mut imports = Vec::new();
        for folder in folders {
            let memory = self.memory_in(folder, folder);
            imports.extend(memory.imports.into_iter().filter(|imported| {
                let name = path::name(&imported.from.path);
                imported.path.is_within(&self.project)
                    && !memory.files.contains(&imported.path)
                    && (path::is_markdown(name) || path::extension(name).is_none())
                    && !self.config.excludes(&imported.from.path, false)
            }));
        }
        imports
    }
}

/// The patterns under `paths:` in front matter, as a list or with commas between.
fn paths_of(front: &str) -> Vec<&str> {
    let mut lines = front.lines().skip_while(|line| !line.starts_with("paths:"));
    let first = lines.next().map(|line| &line["paths:".len()..]);
    let below = lines.take_while(|line| {
        line.is_empty() || line.starts_with([' ', '\t']) || line.starts_with("- ")
    });
    let mut patterns = Vec::new();
    for line in first.into_iter().chain(below) {
        let mut is_in_braces = false;
        let parts = line.split(|c| {
            is_in_braces = c == '{' || (is_in_braces && c != '}');
            c == ',' && !is_in_braces
        });
        patterns.extend(parts.map(|part| {
            part.trim()
                .trim_start_matches("- ")
                .trim_matches([' ', '"', '\'', '[', ']'])
        }));
    }
    patterns.retain(|pattern| !pattern.is_empty());
    patterns
}
