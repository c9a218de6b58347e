//! Finding workspaces: what is a stage, which folder a file belongs to, and searching under a root.
//!
//! Every test looks only around one folder, so a search from above and a climb from an open file agree.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use crate::config::Config;
use crate::index::{Filter, Index, Listing};
use crate::model::{CONTEXT, MAPS, Site, StageName};
use crate::path::Within;
use crate::{limits, path};

const STAGES: &str = "stages";
/// How far below a router its stages may lie.
const STAGE_DEPTH: usize = 3;

/// A folder's `CONTEXT.md`. In a numbered folder any letter case is taken for it.
pub(super) fn context_in(listing: &Listing) -> Option<PathBuf> {
    let any_case =
        || StageName::parse(path::name(&listing.folder)).and(listing.ignoring_case(CONTEXT).next());
    listing
        .get(CONTEXT)
        .or_else(any_case)
        .filter(|entry| !entry.is_folder)
        .map(|entry| listing.folder.join(&*entry.name))
}

fn has_map(listing: &Listing) -> bool {
    MAPS.iter().any(|map| listing.has_file(map))
}

fn is_placed_as_stage(folder: &Path) -> bool {
    StageName::parse(path::name(folder)).is_some() || path::name(path::parent(folder)) == STAGES
}

pub(super) fn is_stage(index: &Index, listing: &Listing) -> bool {
    context_in(listing).is_some_and(|context| {
        is_placed_as_stage(&listing.folder)
            || index
                .document(&context)
                .is_ok_and(|document| document.meaning().is_contract())
    })
}

/// Whether a folder holds what runs made, where a `CONTEXT.md` is a copy and not a contract.
pub(super) fn holds_products(index: &Index, folder: &Path, config: &Config) -> bool {
    let name = path::name(folder);
    name.trim_start_matches(['_', '.']) == "runs"
        || (config.is_output_folder(name) && index.listing(path::parent(folder)).has_file(CONTEXT))
}

fn children<'a>(index: &'a Index, listing: &'a Listing) -> impl Iterator<Item = Arc<Listing>> + 'a {
    let folders = listing
        .folders()
        .map(|entry| listing.folder.join(&*entry.name));
    folders
        .filter(|folder| !Filter::never_enters(path::name(folder)))
        .map(|folder| index.listing(&folder))
}

fn holds_stages(index: &Index, listing: &Listing, depth: usize) -> bool {
    depth > 0
        && children(index, listing)
            .any(|child| is_stage(index, &child) || holds_stages(index, &child, depth - 1))
}

/// Whether a folder claims what lies below it, by a map or by a router over stages.
pub(super) fn is_anchor(index: &Index, listing: &Listing) -> bool {
    let folder = &listing.folder;
    let has_router = listing.has_file(CONTEXT);
    if has_map(listing) {
        // A map in the home folder holds a person's own preferences.
        let is_personal = !has_router && std::env::home_dir().is_some_and(|home| home == *folder);
        let is_a_stage = has_router && is_placed_as_stage(folder) && !listing.marks_project();
        return !is_personal && (!is_a_stage || holds_stages(index, listing, 2));
    }
    has_router
        && path::name(folder) != STAGES
        && !is_stage(index, listing)
        && holds_stages(index, listing, STAGE_DEPTH)
}

/// Whether two sibling stages make a folder a workspace, with no map or router.
fn is_implied(index: &Index, listing: &Listing) -> bool {
    // Asking about the map first spares a folder of workspaces the reading of all their routers.
    let counts = |child: &Arc<Listing>| {
        !(has_map(child) && is_anchor(index, child)) && is_stage(index, child)
    };
    let has_two = |listing: &Listing| children(index, listing).filter(counts).nth(1).is_some();
    let has_stages = || {
        listing
            .get(STAGES)
            .is_some_and(|entry| has_two(&index.listing(&listing.real_path_of(entry))))
    };
    (path::name(&listing.folder) != STAGES && has_two(listing)) || has_stages()
}

/// The folders from this one up to its project's.
fn upward<'a>(index: &'a Index, folder: &'a Path) -> impl Iterator<Item = Arc<Listing>> + 'a {
    let mut is_past = false;
    let listings = folder.ancestors().map(|folder| index.listing(folder));
    listings.take_while(move |listing| !std::mem::replace(&mut is_past, listing.is_repository()))
}

/// The folder that would be the workspace of a `CONTEXT.md` in `folder`.
pub(super) fn claimant(index: &Index, folder: &Path) -> Option<PathBuf> {
    if let Some(anchor) = upward(index, folder).find(|listing| is_anchor(index, listing)) {
        return Some(anchor.folder.clone());
    }
    // Only a folder that one is in, or a stage on the way up, points at a workspace that has no mark of its own.
    let mut steps_left = 3_usize;
    let implies = |listing: &Arc<Listing>| {
        steps_left = if listing.has_file(CONTEXT) {
            3
        } else {
            steps_left
        };
        steps_left
            .checked_sub(1)
            .map(|left| steps_left = left)
            .is_some()
            && is_implied(index, listing)
    };
    upward(index, folder)
        .find(implies)
        .map(|listing| listing.folder.clone())
}

/// The folder of the workspace that holds `folder`.
pub fn home_of(index: &Index, folder: &Path) -> Option<PathBuf> {
    let mut from = folder.to_owned();
    loop {
        let claimant = claimant(index, &from)?;
        if super::Layout::read(index, &claimant).is_some() {
            return Some(claimant);
        }
        from = claimant
            .parent()
            .filter(|_| !index.listing(&claimant).is_repository())?
            .to_owned();
    }
}

/// Whether a map's table routes into a folder that has a `CONTEXT.md`.
pub(super) fn routes_to_workspaces(index: &Index, listing: &Listing) -> bool {
    let maps = MAPS
        .iter()
        .filter(|map| listing.has_file(map))
        .filter_map(|map| index.document(&listing.folder.join(map)).ok());
    let has_context = |target: &Path| {
        index.is_folder(target) == Some(true) && index.listing(target).has_file(CONTEXT)
    };
    maps.into_iter().any(|map| {
        let routes = map
            .meaning()
            .references
            .iter()
            .filter(|route| route.site == Site::Route && route.leads);
        let mut targets = routes.map(|route| path::join(&listing.folder, &route.path));
        targets.any(|target| {
            target.is_within(&listing.folder)
                && (has_context(&target) || has_context(path::parent(&target)))
        })
    })
}

/// Whether a search from `root` would pass a folder by.
pub fn is_passed_by(index: &Index, root: &Path, folder: &Path) -> bool {
    let mut below_root = folder
        .ancestors()
        .take_while(|above| above.is_within(root) && *above != root);
    let config = index.config(root);
    index.is_skipped(root, folder, true)
        || below_root.any(|above| holds_products(index, above, &config))
}

/// What a search under one folder found.
#[derive(Debug, Default)]
pub struct Search {
    /// Folders that may be workspaces. [`super::Layout::read`] has the last word.
    pub roots: BTreeSet<PathBuf>,
    /// Folders that were not searched, each with the reason.
    pub unsearched: Vec<(PathBuf, String)>,
}

/// Finds the workspaces that have a file under `folder`, on all cores.
pub fn search(index: &Index, folder: &Path) -> Search {
    let searcher = Searcher {
        index,
        found: Mutex::default(),
        folders: AtomicUsize::new(0),
    };
    rayon::scope(|scope| searcher.visit(scope, index.listing(folder), Filter::at(index, folder)));
    let mut found = searcher.found.into_inner().unwrap_or_default();
    if searcher.folders.into_inner() > limits::FOLDERS {
        let reason = format!(
            "holds more than {} folders, and the rest were not searched",
            crate::words::thousands(limits::FOLDERS)
        );
        found.unsearched.push((
            folder.to_owned(),
            format!("{reason}; open a smaller folder, or exclude some in `icm.toml`"),
        ));
    }
    found.unsearched.sort();
    found
}

struct Searcher<'a> {
    index: &'a Index,
    found: Mutex<Search>,
    folders: AtomicUsize,
}

impl Searcher<'_> {
    fn record(&self, change: impl FnOnce(&mut Search)) {
        if let Ok(mut found) = self.found.lock() {
            change(&mut found);
        }
    }

    fn visit<'s>(&'s self, scope: &rayon::Scope<'s>, listing: Arc<Listing>, filter: Filter) {
        let (index, folder) = (self.index, &listing.folder);
        if let Some(failure) = &listing.failure {
            self.record(|found| {
                found.unsearched.push((
                    folder.clone(),
                    format!("cannot be read ({failure}); check its permissions"),
                ))
            });
        }
        if filter.depth > limits::DEPTH {
            let reason = format!(
                "is more than {} folders deep, and was not searched; move it up",
                limits::DEPTH
            );
            return self.record(|found| found.unsearched.push((folder.clone(), reason)));
        }
        let root = match context_in(&listing) {
            Some(_) => claimant(index, folder),
            None if has_map(&listing) && routes_to_workspaces(index, &listing) => {
                Some(folder.clone())
            }
            None => None,
        };
        if let Some(root) = root {
            self.record(|found| found.roots.extend([root]));
        }
        for child in listing.folders().map(|entry| folder.join(&*entry.name)) {
            let is_wanted =
                !filter.skips(&child, true) && !holds_products(index, &child, &filter.config);
            if is_wanted && self.folders.fetch_add(1, Ordering::Relaxed) < limits::FOLDERS {
                let filter = filter.clone();
                scope.spawn(move |scope| {
                    let listing = index.listing(&child);
                    let filter = filter.enter(index, &listing);
                    self.visit(scope, listing, filter);
                });
            }
        }
    }
}
