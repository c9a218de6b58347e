//! What is a stage, what is a workspace, and which workspace a folder belongs to.
//!
//! Every test looks only around one folder, so a search from above and a climb from an open file agree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::maps::{has_map, is_named_as_a_map, named_maps, routes_tasks, routing_files};
use crate::config::Config;
use crate::index::{Filter, Index, Listing};
use crate::limits::STAGE_DEPTH;
use crate::model::{CONTEXT, Document, PartKind, StageName};
use crate::path;
use crate::reading::Meaning;
use crate::text::Span;

pub(super) const STAGES: &str = "stages";
/// What a stage's contract may be called where it has no `CONTEXT.md`.
const OTHER_CONTRACTS: [&str; 5] = [
    "CONTRACT.md",
    "STAGE.md",
    "INSTRUCTIONS.md",
    "PROMPT.md",
    "README.md",
];
/// The folder of an archive into which stages are removed. They are stages no longer.
pub const REMOVED_STAGES: &str = "removed-stages";

/// Whether a file of this name can make or unmake a workspace or a stage.
pub fn shapes_workspaces(file: &Path) -> bool {
    let name = path::name(file);
    name.eq_ignore_ascii_case(CONTEXT)
        || is_named_as_a_map(name)
        || (is_another_contract(name) && is_placed_as_stage(path::parent(file)))
}

fn is_another_contract(name: &str) -> bool {
    OTHER_CONTRACTS
        .iter()
        .any(|other| other.eq_ignore_ascii_case(name))
}

/// A folder's `CONTEXT.md`, or in the place of a stage, a file such as `README.md` that has Inputs and Outputs.
pub(super) fn context_in(index: &Index, listing: &Listing) -> Option<PathBuf> {
    let by_name = named_context_in(listing);
    if by_name.is_some() || !is_placed_as_stage(&listing.folder) || listing.marks_project() {
        return by_name;
    }
    let names = listing.names().filter(|name| is_another_contract(name));
    names
        .map(|name| listing.folder.join(name))
        .find(|file| is_a_contract(index, file))
}

/// In a numbered folder any letter case is taken for `CONTEXT.md`.
fn named_context_in(listing: &Listing) -> Option<PathBuf> {
    let mut entry = listing.get(CONTEXT);
    if entry.is_none() && StageName::parse(path::name(&listing.folder)).is_some() {
        entry = listing.ignoring_case(CONTEXT).next();
    }
    let file = entry.filter(|entry| !entry.is_folder)?;
    Some(listing.folder.join(&*file.name))
}

pub(super) fn is_placed_as_stage(folder: &Path) -> bool {
    StageName::parse(path::name(folder)).is_some() || path::name(path::parent(folder)) == STAGES
}

pub(super) fn is_stage(index: &Index, listing: &Listing) -> bool {
    context_in(index, listing).is_some_and(|context| {
        is_placed_as_stage(&listing.folder) || is_a_contract(index, &context)
    })
}

fn is_a_contract(index: &Index, file: &Path) -> bool {
    index
        .document(file)
        .is_ok_and(|document| declares_a_stage(&document, &index.meaning_by_words(&document)))
}

/// Whether a file has Inputs and Outputs of its own. Bullets with those labels may instead say what some other
/// document holds: then they name no file, come several times, or stand under a line that introduces them.
pub fn declares_a_stage(document: &Document, meaning: &Meaning) -> bool {
    let mut parts = meaning.parts.clone();
    parts.retain(|part| part.is_named && matches!(part.kind, PartKind::Inputs | PartKind::Outputs));
    let texts = || document.outline().texts();
    let is_a_bullet = |title| texts().any(|text| text.marker.is_some() && text.span.covers(title));
    let is_introduced = |title: Span| {
        let above = texts().take_while(|text| text.span.end <= title.start);
        let lead_in = above.filter(|text| text.marker.is_none()).last();
        lead_in.is_some_and(|lead_in| {
            let between = Span::new(lead_in.span.end, title.start);
            let mut headings = document.headings().iter();
            document.text[lead_in.span]
                .trim_end_matches('*')
                .ends_with(':')
                && !headings.any(|heading| between.covers(heading.title))
        })
    };
    let are_its_own = || {
        parts.len() == 2
            && parts
                .iter()
                .any(|part| !meaning.paths_in(part.span).is_empty())
            && !is_introduced(parts[0].title)
    };
    meaning.is_contract() && (!parts.iter().all(|part| is_a_bullet(part.title)) || are_its_own())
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
    entries.map(|entry| index.listing(&listing.path_of(entry)))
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
        let has_other_map = !named_maps(listing).is_empty();
        return (has_router || has_other_map)
            && path::name(folder) != STAGES
            && !is_stage(index, listing)
            && ((has_router && holds_stages(index, listing, STAGE_DEPTH))
                || routes_tasks(index, listing));
    }
    if !has_router {
        return !is_home(folder);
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
            .nth(least - 1)
            .is_some()
    };
    let stages_folder = listing
        .get(STAGES)
        .map(|entry| index.listing(&listing.real_path_of(entry)));
    (path::name(&listing.folder) != STAGES && has_stages(listing, 2))
        || stages_folder.is_some_and(|folder| has_stages(&folder, 1))
}

/// The folder that would be the workspace of a `CONTEXT.md` in `folder`.
pub(super) fn root_for(index: &Index, folder: &Path) -> Option<PathBuf> {
    let listings = index
        .way_up(folder)
        .map(|(_, listing)| listing)
        .collect_vec();
    if let Some(head) = listings.iter().find(|listing| is_head(index, listing)) {
        return Some(head.folder.clone());
    }
    // Only a folder that one is in, or a stage on the way up, points at a workspace that has no mark of its own.
    let mut steps_up = 0;
    let mut near = Vec::new();
    for listing in &listings {
        if context_in(index, listing).is_some() {
            steps_up = 0;
        }
        near.extend((steps_up < STAGE_DEPTH).then_some(listing));
        steps_up += 1;
    }
    let by_its_map = |with_readme| {
        near.iter()
            .find(|listing| has_unusual_map(index, listing, with_readme))
    };
    let root = by_its_map(false)
        .or_else(|| near.iter().find(|listing| is_implied(index, listing)))
        .or_else(|| by_its_map(true));
    root.map(|listing| listing.folder.clone())
}

/// Whether a file of any name is a folder's map. None is read unless there is a `CONTEXT.md` to route to.
fn has_unusual_map(index: &Index, listing: &Listing, with_readme: bool) -> bool {
    let has_context = |folder: &Listing| folder.has_file(CONTEXT);
    let holds_one = |child: Arc<Listing>| {
        has_context(&child) || children(index, &child).any(|below| has_context(&below))
    };
    listing.names().any(path::is_markdown)
        && !is_home(&listing.folder)
        && !is_stage(index, listing)
        && children(index, listing).any(holds_one)
        && (!named_maps(listing).is_empty()
            || !routing_files(index, listing, with_readme).is_empty())
}

/// A map in the home folder holds a person's own preferences.
pub(super) fn is_home(folder: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| home == folder)
}

/// Whether a search from `root` would pass a folder by.
pub fn is_passed_by(index: &Index, root: &Path, folder: &Path) -> bool {
    let mut below_root = path::ancestors_within(folder, root).filter(|above| *above != root);
    let config = index.config(root);
    index.is_skipped(root, folder, true)
        || below_root.any(|above| holds_products(index, above, &config))
}
