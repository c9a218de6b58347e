//! What is a stage, what is a workspace, and which workspace a folder belongs to.
//!
//! Every test looks only around one folder, so a search from above and a climb from an open file agree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::Config;
use crate::index::{Filter, Index, Listing};
use crate::limits::STAGE_DEPTH;
use crate::model::{CONTEXT, MAPS, StageName};
use crate::path::{self, Within};
use crate::reading::Place;

const STAGES: &str = "stages";
/// The folder of an archive into which stages are removed. They are stages no longer.
pub const REMOVED_STAGES: &str = "removed-stages";

/// A folder's `CONTEXT.md`. In a numbered folder any letter case is taken for it.
pub(super) fn context_in(listing: &Listing) -> Option<PathBuf> {
    let mut entry = listing.get(CONTEXT);
    if entry.is_none() && StageName::parse(path::name(&listing.folder)).is_some() {
        entry = listing.ignoring_case(CONTEXT).next();
    }
    let file = entry.filter(|entry| !entry.is_folder)?;
    Some(listing.folder.join(&*file.name))
}

pub(super) fn has_map(listing: &Listing) -> bool {
    MAPS.iter().any(|map| listing.has_file(map))
}

fn is_placed_as_stage(folder: &Path) -> bool {
    StageName::parse(path::name(folder)).is_some() || path::name(path::parent(folder)) == STAGES
}

pub(super) fn is_stage(index: &Index, listing: &Listing) -> bool {
    let Some(context) = context_in(listing) else {
        return false;
    };
    is_placed_as_stage(&listing.folder)
        || index
            .document(&context)
            .is_ok_and(|document| index.meaning_by_words(&document).is_contract())
}

/// Whether a folder holds what runs made or what was removed, where a `CONTEXT.md` is a copy and not a contract.
pub(super) fn holds_products(index: &Index, folder: &Path, config: &Config) -> bool {
    let name = path::name(folder);
    name.trim_start_matches(['_', '.']) == "runs"
        || name == REMOVED_STAGES
        || (config.is_output_folder(name) && index.listing(path::parent(folder)).has_file(CONTEXT))
}

fn children<'a>(index: &'a Index, listing: &'a Listing) -> impl Iterator<Item = Arc<Listing>> + 'a {
    let entries = listing
        .folders()
        .filter(|entry| !Filter::never_enters(&entry.name));
    entries.map(|entry| index.listing(&listing.folder.join(&*entry.name)))
}

fn holds_stages(index: &Index, listing: &Listing, depth: usize) -> bool {
    depth > 0
        && children(index, listing)
            .any(|child| is_stage(index, &child) || holds_stages(index, &child, depth - 1))
}

/// Whether a folder heads what lies below it, by a map or by a router over stages.
pub(super) fn is_head(index: &Index, listing: &Listing) -> bool {
    let folder = &listing.folder;
    let has_router = listing.has_file(CONTEXT);
    if path::name(folder) == ".claude" {
        return false;
    }
    if !has_map(listing) {
        return has_router
            && path::name(folder) != STAGES
            && !is_stage(index, listing)
            && holds_stages(index, listing, STAGE_DEPTH);
    }
    if !has_router {
        // A map in the home folder holds a person's own preferences.
        return std::env::home_dir().is_none_or(|home| home != *folder);
    }
    let is_a_stage = is_placed_as_stage(folder) && !listing.marks_project();
    !is_a_stage || holds_stages(index, listing, STAGE_DEPTH - 1)
}

/// Whether its stages make a folder a workspace, with no map or router: two siblings do, and one in `stages/`.
fn is_implied(index: &Index, listing: &Listing) -> bool {
    let has_stages = |listing: &Listing, least: usize| {
        // Asking about the map first spares a folder of workspaces the reading of all their routers.
        let others =
            children(index, listing).filter(|child| !(has_map(child) && is_head(index, child)));
        others
            .filter(|child| is_stage(index, child))
            .take(least)
            .count()
            == least
    };
    let stages_folder = listing
        .get(STAGES)
        .map(|entry| index.listing(&listing.real_path_of(entry)));
    (path::name(&listing.folder) != STAGES && has_stages(listing, 2))
        || stages_folder.is_some_and(|folder| has_stages(&folder, 1))
}

/// The folders from this one up to its repository's.
fn upward(index: &Index, folder: &Path) -> Vec<Arc<Listing>> {
    let mut listings = Vec::new();
    for above in folder.ancestors() {
        let listing = index.listing(above);
        let is_top = listing.is_repository();
        listings.push(listing);
        if is_top {
            break;
        }
    }
    listings
}

/// The folder that would be the workspace of a `CONTEXT.md` in `folder`.
pub(super) fn root_for(index: &Index, folder: &Path) -> Option<PathBuf> {
    let listings = upward(index, folder);
    if let Some(head) = listings.iter().find(|listing| is_head(index, listing)) {
        return Some(head.folder.clone());
    }
    // Only a folder that one is in, or a stage on the way up, points at a workspace that has no mark of its own.
    let mut steps_up = 0;
    for listing in &listings {
        if listing.has_file(CONTEXT) {
            steps_up = 0;
        }
        if steps_up < STAGE_DEPTH && is_implied(index, listing) {
            return Some(listing.folder.clone());
        }
        steps_up += 1;
    }
    None
}

/// Whether a map's table sends tasks to markdown files below it, or into a folder that has a `CONTEXT.md`.
/// A map that only describes a repository does neither.
pub(super) fn routes_tasks(index: &Index, listing: &Listing) -> bool {
    let folder = &listing.folder;
    let has_context = |target: &Path| {
        index.is_folder(target) == Some(true) && index.listing(target).has_file(CONTEXT)
    };
    let mut routes_to_files = 0;
    let mut markdown_routes = 0;
    for map in MAPS.iter().filter(|map| listing.has_file(map)) {
        let Ok(document) = index.document(&folder.join(map)) else {
            continue;
        };
        if !document.text.contains('|') {
            continue;
        }
        for (route, reading) in &index.meaning_by_words(&document).paths {
            let target = path::join(folder, &route.path);
            let is_route = matches!(reading.place, Place::Routes | Place::Loads)
                && reading.is_followed()
                && reading.is_leading();
            if !is_route || !target.is_within(folder) || target == *folder {
                continue;
            }
            if has_context(&target) || has_context(path::parent(&target)) {
                return true;
            }
            if path::is_markdown(route.name()) {
                markdown_routes += 1;
                routes_to_files += usize::from(index.is_folder(&target) == Some(false));
            }
        }
    }
    routes_to_files >= 1 && markdown_routes >= 2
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
