//! What a workspace consists of: its maps, router, stages, rooms and other files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::discover::{self, context_in, holds_products, is_anchor, is_stage};
use crate::index::{Filter, Index, Listing};
use crate::model::{CONTEXT, MAPS, StageName};
use crate::path::{self, Within};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub folder: PathBuf,
    pub contract: PathBuf,
}

impl Stage {
    pub fn name(&self) -> &str {
        path::name(&self.folder)
    }

    /// Its number and the rest of its name. A stage without one has no order.
    pub fn numbered(&self) -> Option<StageName<'_>> {
        StageName::parse(self.name())
    }

    /// The folder that it shares with its siblings.
    pub fn group(&self) -> &Path {
        path::parent(&self.folder)
    }

    /// Whether it runs before another stage. Only numbered siblings have an order.
    pub fn precedes(&self, other: &Self) -> bool {
        self.group() == other.group()
            && self
                .numbered()
                .zip(other.numbered())
                .is_some_and(|(a, b)| a.order() < b.order())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Topology {
    /// Numbered stages, each reading the one before.
    Pipeline,
    /// One input and independent rooms.
    Hub,
    /// No order; a file's name ends in its state.
    Loose,
}

#[derive(Debug, Default)]
pub struct Layout {
    pub root: PathBuf,
    pub maps: Vec<PathBuf>,
    pub router: Option<PathBuf>,
    /// Group by group, each in its order.
    pub stages: Vec<Stage>,
    /// Every other `CONTEXT.md`.
    pub rooms: Vec<PathBuf>,
    /// Every file that is not ignored or in a workspace of its own, sorted.
    pub files: Vec<PathBuf>,
    nested: HashSet<PathBuf>,
    by_name: HashMap<Box<str>, Vec<usize>>,
}

impl Layout {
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
        let is_anchored = is_anchor(index, &top);
        if !is_anchored && discover::claimant(index, root).as_deref() != Some(root) {
            return None;
        }
        let mut layout = Self::bare(root);
        let (mut products, mut contexts) = (HashSet::new(), Vec::new());
        let files = index.files_under(root, |listing, filter| {
            let folder = &listing.folder;
            if products.contains(path::parent(folder))
                || holds_products(index, folder, &filter.config)
            {
                products.insert(folder.clone());
                return true;
            }
            let context = context_in(listing).filter(|context| !filter.skips(context, false));
            let is_nested = (is_anchor(index, listing) && holds_context(index, listing, filter))
                || (!is_anchored
                    && context.is_some()
                    && discover::claimant(index, folder).as_deref() != Some(root));
            if is_nested {
                layout.nested.insert(folder.clone());
            } else if let Some(context) = context {
                contexts.push((
                    is_stage(index, listing),
                    Stage {
                        folder: folder.clone(),
                        contract: context,
                    },
                ));
            }
            !is_nested
        });
        // A map is often ignored by git, as a person's own copy, and an agent reads it all the same.
        let wanted = |name: &str| {
            Some(root.join(name))
                .filter(|file| top.has_file(name) && !index.config(root).excludes(file, false))
        };
        layout.maps = MAPS.into_iter().filter_map(wanted).collect();
        layout.router = wanted(CONTEXT);
        for (is_stage, found) in contexts {
            if is_stage {
                layout.stages.push(found)
            } else {
                layout.rooms.push(found.contract)
            }
        }
        layout.rooms.sort();
        layout.stages.sort_by_cached_key(|stage| {
            let order = stage
                .numbered()
                .map(|name| (name.number, name.letter.to_owned()));
            (
                stage.group().to_owned(),
                order.is_none(),
                order,
                stage.folder.clone(),
            )
        });
        for (at, file) in files.iter().enumerate() {
            layout
                .by_name
                .entry(path::name(file).into())
                .or_default()
                .push(at);
        }
        layout.files = files;
        let is_empty =
            layout.router.is_none() && layout.stages.is_empty() && layout.rooms.is_empty();
        (!is_empty || (!layout.nested.is_empty() && discover::routes_to_workspaces(index, &top)))
            .then_some(layout)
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
                || !path.ancestors().any(|above| self.nested.contains(above)))
    }

    pub fn files_named(&self, name: &str) -> impl Iterator<Item = &PathBuf> {
        self.by_name
            .get(name)
            .into_iter()
            .flatten()
            .map(|&at| &self.files[at])
    }

    /// The innermost stage that is or holds a path.
    pub fn stage_of(&self, path: &Path) -> Option<&Stage> {
        self.stages
            .iter()
            .rfind(|stage| path.is_within(&stage.folder))
    }

    /// The stages, a slice for each folder that holds some.
    pub fn groups(&self) -> impl Iterator<Item = &[Stage]> {
        self.stages.chunk_by(|a, b| a.group() == b.group())
    }

    pub fn siblings(&self, group: &Path) -> &[Stage] {
        self.groups()
            .find(|stages| stages[0].group() == group)
            .unwrap_or_default()
    }

    pub fn topology(&self) -> Topology {
        match self.stages.iter().any(|stage| stage.numbered().is_some()) {
            true => Topology::Pipeline,
            false if self.stages.is_empty() => Topology::Loose,
            false => Topology::Hub,
        }
    }
}

/// Whether there is a `CONTEXT.md` at or under a folder. Without one, a map there is a lone map.
fn holds_context(index: &Index, listing: &Listing, filter: &Filter) -> bool {
    let holds = |child: PathBuf| {
        !filter.skips(&child, true) && !holds_products(index, &child, &filter.config) && {
            let child = index.listing(&child);
            holds_context(index, &child, &filter.enter(index, &child))
        }
    };
    context_in(listing).is_some()
        || (filter.depth < crate::limits::DEPTH
            && listing
                .folders()
                .map(|entry| listing.folder.join(&*entry.name))
                .any(holds))
}
