//! What a workspace consists of: its maps, router, stages, rooms and other files.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::discover::{
    context_in, holds_products, is_head, is_placed_as_stage, is_stage, root_for,
};
use super::maps::{handed_to, hands_over, named_maps, routes_tasks, routing_files};
use super::stage::Stage;
use crate::index::{Filter, Index, Listing};
use crate::limits;
use crate::model::{AGENTS_MAPS, CLAUDE_MAPS, CONTEXT};
use crate::path::{self, Within};

const SKILL_FOLDERS: [&str; 5] = [
    ".claude/skills",
    ".agents/skills",
    ".claude/commands",
    ".claude/agents",
    ".claude/rules",
];

/// How the work of a workspace is ordered.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Topology {
    /// Numbered stages, each reading the one before.
    Pipeline,
    /// One input and independent rooms.
    Hub,
    /// No order; a file's name ends in its state.
    Loose,
}

/// Where each name stands among the files.
type Positions = FxHashMap<String, Vec<usize>>;

/// Which file is what. It changes only when a name comes or goes, so the server keeps it between keystrokes.
#[derive(Debug, Default)]
pub struct Layout {
    pub root: PathBuf,
    pub maps: Vec<PathBuf>,
    /// The maps of its stages and rooms, and of the folders that hold those.
    pub inner_maps: Vec<PathBuf>,
    pub router: Option<PathBuf>,
    /// Group by group, each in its order.
    pub stages: Vec<Stage>,
    /// Every other `CONTEXT.md`.
    pub rooms: Vec<PathBuf>,
    /// Every file that is not ignored or in a workspace of its own, sorted.
    pub files: Vec<PathBuf>,
    /// The folders of the workspaces inside it.
    pub nested: BTreeSet<PathBuf>,
    /// Made when first asked for, which a hook among thousands of notes seldom does.
    by_name: OnceLock<Positions>,
    /// The same for each name in lower case. Only wikilinks ask for it.
    by_folded_name: OnceLock<Positions>,
    /// Where each stage stands in `stages`, by its folder, and the first of each name.
    by_stage_folder: FxHashMap<PathBuf, usize>,
    by_stage_name: FxHashMap<Box<str>, usize>,
    /// Where each group stands in `stages`.
    groups: Vec<Range<usize>>,
}

/// The folder of the workspace that holds `folder`.
pub fn home_of(index: &Index, folder: &Path) -> Option<PathBuf> {
    Layout::around(index, folder).map(|layout| layout.root)
}

impl Layout {
    /// Reads the workspace that holds `folder`.
    pub(super) fn around(index: &Index, folder: &Path) -> Option<Self> {
        let mut root = root_for(index, folder)?;
        loop {
            let layout = Self::read(index, &root);
            if layout.is_some() || index.listing(&root).is_repository() {
                return layout;
            }
            root = root_for(index, root.parent()?)?;
        }
    }

    /// A folder with no stages, from which the paths of a file outside every workspace are resolved.
    pub fn bare(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            ..Self::default()
        }
    }

    /// Reads the workspace whose folder is `root`, if it is one.
    pub fn read(index: &Index, root: &Path) -> Option<Self> {
        let top = index.listing(root);
        // A link to a workspace is a second name for it, and no workspace of its own.
        let is_link = || {
            index
                .listing(path::parent(root))
                .get(path::name(root))
                .is_some_and(|entry| entry.link.is_some())
        };
        if top.folder != root && is_link() {
            return None;
        }
        let is_headed = is_head(index, &top);
        if !is_headed && root_for(index, root).as_deref() != Some(root) {
            return None;
        }
        let mut layout = Self::bare(root);
        let mut products = HashSet::new();
        layout.files = index.files_under(root, |listing, filter| {
            let folder = &listing.folder;
            if products.contains(path::parent(folder))
                || holds_products(index, folder, &filter.config)
            {
                products.insert(folder.clone());
                return true;
            }
            layout.take_folder(index, listing, filter, is_headed)
        });
        // A map is often ignored by git, as a person's own copy, and an agent reads it all the same.
        let config = index.config(root);
        let router = root.join(CONTEXT);
        layout.router =
            (top.has_file(CONTEXT) && !config.excludes(&router, false)).then_some(router);
        layout.maps = layout.find_maps(index, &top);
        layout.maps.retain(|map| !config.excludes(map, false));
        layout.put_in_order();
        layout.keep_maps_on_the_way();
        let has_context =
            layout.router.is_some() || !layout.stages.is_empty() || !layout.rooms.is_empty();
        let leads_below = || {
            !layout.nested.is_empty()
                && hands_over(index, &top, |below| layout.nested.contains(below))
        };
        (has_context || routes_tasks(index, &top) || leads_below()).then_some(layout)
    }

    fn find_maps(&self, index: &Index, top: &Listing) -> Vec<PathBuf> {
        let mut maps = named_maps(top);
        if top.get(".claude").is_some() {
            let in_settings =
                [CLAUDE_MAPS[1], AGENTS_MAPS[1]].map(|name| path::join(&self.root, name));
            maps.extend(
                in_settings
                    .into_iter()
                    .filter(|map| index.is_folder(map) == Some(false)),
            );
        }
        if maps.is_empty() {
            return routing_files(index, top, self.router.is_none() && self.stages.is_empty());
        }
        maps.extend(handed_to(index, top, &maps));
        maps
    }

    /// A map in some other folder, such as one of code, is not on an agent's way to any work of this workspace.
    fn keep_maps_on_the_way(&mut self) {
        if self.inner_maps.is_empty() {
            return;
        }
        let contracts = self.stages.iter().map(|stage| &stage.contract);
        let files = contracts.chain(&self.rooms);
        let on_the_way: HashSet<&Path> = files.flat_map(|file| path::ancestors(file)).collect();
        self.inner_maps.retain(|map| {
            on_the_way.contains(path::parent(map)) || is_placed_as_stage(path::parent(map))
        });
        self.inner_maps.sort();
    }

    /// The skills, commands, subagents and rules that an agent's tool finds in its own folder.
    pub(super) fn skills(&self) -> Vec<PathBuf> {
        let mut all = Vec::new();
        for kind in SKILL_FOLDERS {
            let folder = path::join(&self.root, kind);
            all.extend(
                self.files_under(&folder)
                    .filter(|file| match path::name(&folder) {
                        "skills" => path::name(file) == "SKILL.md",
                        _ => {
                            path::is_markdown(path::name(file))
                                && !path::is_readme(path::name(file))
                        }
                    }),
            );
        }
        all.into_iter().cloned().collect()
    }

    /// Those of its files that lie in a folder, at any depth.
    pub fn files_under<'a>(&'a self, folder: &Path) -> impl Iterator<Item = &'a PathBuf> {
        let first = self.files.partition_point(|file| file < folder);
        self.files[first..]
            .iter()
            .take_while(move |file| file.is_within(folder))
    }

    pub fn all_maps(&self) -> impl Iterator<Item = &PathBuf> {
        self.maps.iter().chain(&self.inner_maps)
    }

    /// Notes what a folder is, and says whether it belongs to this workspace.
    fn take_folder(
        &mut self,
        index: &Index,
        listing: &Listing,
        filter: &Filter,
        is_headed: bool,
    ) -> bool {
        let folder = listing.folder.clone();
        let context = context_in(index, listing).filter(|context| !filter.skips(context, false));
        let heads_its_own = is_head(index, listing)
            && (holds_context(index, listing, filter) || routes_tasks(index, listing));
        let is_implied_elsewhere = !is_headed
            && context.is_some()
            && root_for(index, &folder).as_ref() != Some(&self.root);
        if heads_its_own || is_implied_elsewhere {
            self.nested.insert(folder);
            return false;
        }
        // Below the top, `agents.md` or `workspace.md` is a reference like any other.
        let is_a_map = |map: &PathBuf| {
            path::name(map).starts_with(char::is_uppercase) && !filter.config.excludes(map, false)
        };
        self.inner_maps
            .extend(named_maps(listing).into_iter().filter(is_a_map));
        match context {
            Some(contract) if is_stage(index, listing) => {
                self.stages.push(Stage { folder, contract })
            }
            Some(room) => self.rooms.push(room),
            None => {}
        }
        true
    }

    fn put_in_order(&mut self) {
        self.rooms.sort();
        self.stages.sort_by_cached_key(|stage| {
            let order = stage
                .numbered()
                .map(|name| (name.number, name.letter.to_owned()));
            let (group, folder) = (stage.group().to_owned(), stage.folder.clone());
            (group, order.is_none(), order, folder)
        });
        let mut start = 0;
        for group in self.stages.chunk_by(|a, b| a.group() == b.group()) {
            self.groups.push(start..start + group.len());
            start += group.len();
        }
        for (at, stage) in self.stages.iter().enumerate() {
            self.by_stage_folder.insert(stage.folder.clone(), at);
            self.by_stage_name.entry(stage.name().into()).or_insert(at);
        }
    }

    fn by_name(&self) -> &Positions {
        self.by_name
            .get_or_init(|| self.positions_by(str::to_owned))
    }

    /// Where the files stand in `files`, by a key that is made of their names.
    fn positions_by(&self, key: fn(&str) -> String) -> Positions {
        let mut positions = Positions::default();
        for (at, file) in self.files.iter().enumerate() {
            positions.entry(key(path::name(file))).or_default().push(at);
        }
        positions
    }

    fn files_at<'a>(
        &'a self,
        positions: Option<&'a Vec<usize>>,
    ) -> impl Iterator<Item = &'a PathBuf> {
        positions.into_iter().flatten().map(|&at| &self.files[at])
    }

    /// The file that carries a finding about the workspace as a whole.
    pub fn first_file(&self) -> &Path {
        let contracts = self.stages.iter().map(|stage| &stage.contract);
        let mut files = self
            .maps
            .iter()
            .chain(&self.router)
            .chain(&self.rooms)
            .chain(contracts);
        files.next().unwrap_or(&self.root)
    }

    /// Whether a path lies in this workspace, and in none nested inside it.
    pub fn owns(&self, path: &Path) -> bool {
        path.is_within(&self.root)
            && (self.nested.is_empty()
                || !path::ancestors(path).any(|above| self.nested.contains(above)))
    }

    pub fn files_named(&self, name: &str) -> impl Iterator<Item = &PathBuf> {
        self.files_at(self.by_name().get(name))
    }

    pub fn has_file_named(&self, name: &str) -> bool {
        self.by_name().contains_key(name)
    }

    pub fn files_named_ignoring_case(&self, name: &str) -> Vec<&PathBuf> {
        let by_folded_name = self
            .by_folded_name
            .get_or_init(|| self.positions_by(path::folded));
        self.files_at(by_folded_name.get(&path::folded(name)))
            .collect()
    }

    /// The names of its files, each once and in no order.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.by_name().keys().map(|name| &**name)
    }

    pub fn stage_named(&self, name: &str) -> Option<&Stage> {
        Some(&self.stages[*self.by_stage_name.get(name)?])
    }

    /// Where the stage with this folder stands in `stages`.
    pub fn position_of(&self, folder: &Path) -> Option<usize> {
        self.by_stage_folder.get(folder).copied()
    }

    pub fn is_stage(&self, folder: &Path) -> bool {
        self.by_stage_folder.contains_key(folder)
    }

    /// The innermost stage that is or holds a path.
    pub fn stage_of(&self, path: &Path) -> Option<&Stage> {
        let folders = path::ancestors_within(path, &self.root);
        // A name is looked up far sooner than a path.
        let names = path::names_below(&self.root, path).rev();
        let mut alike = folders
            .zip(names)
            .filter(|(_, name)| self.by_stage_name.contains_key(*name));
        Some(&self.stages[alike.find_map(|(folder, _)| self.position_of(folder))?])
    }

    /// The stages, a slice for each folder that holds some.
    pub fn groups(&self) -> impl Iterator<Item = &[Stage]> {
        self.groups.iter().map(|group| &self.stages[group.clone()])
    }

    pub fn siblings(&self, group: &Path) -> &[Stage] {
        self.groups()
            .find(|stages| stages[0].group() == group)
            .unwrap_or_default()
    }

    /// Whether a check with all the rules would be felt between two keystrokes.
    pub fn is_large(&self) -> bool {
        self.files.len() > 300 || self.stages.len() > 20
    }

    pub fn topology(&self) -> Topology {
        if self.stages.is_empty() {
            Topology::Loose
        } else if self.stages.iter().any(|stage| stage.numbered().is_some()) {
            Topology::Pipeline
        } else {
            Topology::Hub
        }
    }
}

/// Whether there is a `CONTEXT.md` at or under a folder. Without one, a map there is a lone map.
fn holds_context(index: &Index, listing: &Listing, filter: &Filter) -> bool {
    if context_in(index, listing).is_some() {
        return true;
    }
    if filter.depth >= limits::DEPTH {
        return false;
    }
    for child in listing.subfolders() {
        if filter.skips(&child, true) || holds_products(index, &child, &filter.config) {
            continue;
        }
        let child = index.listing(&child);
        if holds_context(index, &child, &filter.enter(index, &child)) {
            return true;
        }
    }
    false
}
