//! Which files of a folder are its maps: by a name that some agent looks for, or by what they do.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::index::{Index, Listing};
use crate::model::{CONTEXT, Form, MAPS, Reference, StageName};
use crate::path::{self, Within};
use crate::reading::{Cue, Place, Role, ends_in_arrow};

/// The names that other agents look for.
const OTHER_AGENTS: [&str; 7] = [
    "AGENTS.override.md",
    "AGENT.md",
    "GEMINI.md",
    "QWEN.md",
    "CODEX.md",
    "WARP.md",
    "CRUSH.md",
];
/// In any letter case, these are maps where there is none with a usual name. Elsewhere, `agents.md` is about agents.
const STAND_INS: [&str; 4] = ["CLAUDE.md", "AGENTS.md", "AGENT.md", "WORKSPACE.md"];
/// A folder that has one of these holds a program.
const MARKS_OF_CODE: [&str; 12] = [
    "src",
    "lib",
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "Gemfile",
    "composer.json",
    "Makefile",
];
/// The most files of one folder that are read to see whether they route.
const CANDIDATES: usize = 20;

/// Whether a file of this name may be a map, whatever it says.
pub fn is_named_as_a_map(name: &str) -> bool {
    MAPS.contains(&name) || OTHER_AGENTS.contains(&name) || is_a_stand_in(name)
}

fn is_a_stand_in(name: &str) -> bool {
    STAND_INS.iter().any(|map| map.eq_ignore_ascii_case(name))
}

/// Whether a folder has a map with a usual name. A link to nothing counts, so that it is reported.
pub(super) fn has_map(listing: &Listing) -> bool {
    MAPS.iter().any(|map| listing.has_file(map))
        || listing
            .dead_links
            .iter()
            .any(|name| MAPS.contains(&&**name))
}

/// The files that are maps by their names, the usual ones first. It reads none of them.
pub(super) fn named_maps(listing: &Listing) -> Vec<PathBuf> {
    let mut names: Vec<&str> = MAPS
        .into_iter()
        .chain(OTHER_AGENTS)
        .filter(|name| listing.has_file(name))
        .collect();
    if !has_map(listing) {
        let files = listing.entries.iter().filter(|entry| !entry.is_folder);
        let stand_ins = files
            .map(|entry| &*entry.name)
            .filter(|name| is_a_stand_in(name));
        names.extend(stand_ins.filter(|name| !OTHER_AGENTS.contains(name)));
    }
    names.iter().map(|name| listing.folder.join(name)).collect()
}

/// The files of a folder that send tasks to a `CONTEXT.md` below, whatever they are called. A README is for people,
/// so it is a map only as a last resort.
pub(super) fn routing_files(index: &Index, listing: &Listing, with_readme: bool) -> Vec<PathBuf> {
    let names = listing.names().filter(|name| {
        path::is_markdown(name)
            && !name.eq_ignore_ascii_case(CONTEXT)
            && (with_readme || !path::is_readme(name))
    });
    let files = names.take(CANDIDATES).map(|name| listing.folder.join(name));
    files
        .filter(|file| Routes::of(index, file).to_work > 0)
        .collect()
}

/// The files beside some maps that those name, and that do the routing where there is no router.
pub(super) fn handed_to(index: &Index, listing: &Listing, maps: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let is_further = |name: &str| {
        path::is_markdown(name)
            && !path::is_readme(name)
            && name != CONTEXT
            && !MAPS.contains(&name)
    };
    if listing.has_file(CONTEXT) || !listing.names().any(is_further) {
        return files;
    }
    for document in maps.iter().filter_map(|map| index.document(map).ok()) {
        let meaning = index.meaning_by_words(&document);
        for named in meaning.references().filter(|named| is_meant(named)) {
            let file = path::join(&listing.folder, &named.path);
            if path::parent(&file) == listing.folder
                && is_further(named.name())
                && listing.has_file(named.name())
                && !maps.contains(&file)
                && !files.contains(&file)
                && Routes::of(index, &file).to_work > 0
            {
                files.push(file);
            }
        }
    }
    files
}

fn is_meant(reference: &Reference) -> bool {
    !reference.is_quoted() && reference.form != Form::Drawn
}

/// Whether a map sends the agent to one of some workspaces: to its folder, its map or its router.
pub(super) fn hands_over(
    index: &Index,
    listing: &Listing,
    is_a_workspace: impl Fn(&Path) -> bool,
) -> bool {
    let leads_to_one = |reference: &Reference| {
        let target = path::join(&listing.folder, &reference.path);
        let is_an_entrance = reference.name() == CONTEXT || is_named_as_a_map(reference.name());
        let folder = if is_an_entrance {
            path::parent(&target)
        } else {
            &target
        };
        is_meant(reference) && folder != listing.folder && is_a_workspace(folder)
    };
    let maps = named_maps(listing);
    let mut documents = maps.iter().filter_map(|map| index.document(map).ok());
    documents.any(|map| index.meaning_by_words(&map).references().any(leads_to_one))
}

/// Whether a map sends tasks to markdown files below it, or into a folder that has a `CONTEXT.md`.
/// A map that only describes a repository does neither.
pub(super) fn routes_tasks(index: &Index, listing: &Listing) -> bool {
    named_maps(listing).iter().any(|map| {
        let routes = Routes::of(index, map);
        routes.to_contexts > 0
            || (routes.to_files > 0 && routes.to_markdown > 1)
            || (is_a_top(listing) && points_to_documents(index, listing, map))
    })
}

/// Whether a folder heads a project or a vault. Further down, a map that routes in words is a room's.
fn is_a_top(listing: &Listing) -> bool {
    listing.marks_project() || listing.has(".obsidian")
}

/// Whether a map routes in words or in a list. Beside code, which a map describes, each path needs a task of its own.
fn points_to_documents(index: &Index, listing: &Listing, map: &Path) -> bool {
    let Ok(document) = index.document(map) else {
        return false;
    };
    let is_beside_code = listing.names().any(|name| MARKS_OF_CODE.contains(&name));
    let meaning = index.meaning_by_words(&document);
    let pointers = meaning.paths.iter().filter(|(reference, reading)| {
        let is_for_a_task = (reading.is_followed()
            && (reading.has(Cue::Occasion) || reading.has(Cue::Column)))
            || ends_in_arrow(&document.text[..reference.outer.start]);
        let is_pointed_to = reading.is_followed()
            || reading.is_pointed_to()
            || (reference.is_link() && reading.is_leading());
        let is_a_document = path::is_markdown(reference.name()) || reference.form == Form::Wikilink;
        let is_a_room = reading.place == Place::Routes && reference.path.ends_with('/');
        matches!(reading.role, Role::Input | Role::Route | Role::Mention)
            && reference.form != Form::Import
            && if is_beside_code {
                is_a_document && is_for_a_task
            } else {
                (is_a_document || is_a_room) && (is_for_a_task || is_pointed_to)
            }
    });
    let targets: BTreeSet<&str> = pointers
        .map(|(reference, _)| reference.path.as_str())
        .collect();
    let is_there = |target: &&str| {
        index
            .is_folder(&path::join(&listing.folder, target))
            .is_some()
    };
    targets.len() > 1 && (listing.has(".obsidian") || targets.iter().any(is_there))
}

/// How many of a file's routes lead where, below its folder.
#[derive(Default)]
struct Routes {
    to_contexts: usize,
    /// Those of them that are not just a stage's folder, which a table of progress names too.
    to_work: usize,
    to_markdown: usize,
    /// Those to markdown that exists.
    to_files: usize,
}

impl Routes {
    fn of(index: &Index, file: &Path) -> Self {
        let (folder, mut routes) = (path::parent(file), Self::default());
        let Ok(document) = index.document(file) else {
            return routes;
        };
        if !["|", "→", "->"]
            .iter()
            .any(|mark| document.text.contains(mark))
        {
            return routes;
        }
        let has_context = |target: &Path| {
            index.is_folder(target) == Some(true) && index.listing(target).has_file(CONTEXT)
        };
        for (route, reading) in &index.meaning_by_words(&document).paths {
            let target = path::join(folder, &route.path);
            let is_route = matches!(reading.place, Place::Routes | Place::Loads)
                && reading.is_followed()
                && reading.is_leading();
            if !is_route || !target.is_within(folder) || target == folder {
                continue;
            }
            if has_context(&target) || has_context(path::parent(&target)) {
                routes.to_contexts += 1;
                routes.to_work += usize::from(StageName::parse(route.name()).is_none());
            } else if path::is_markdown(route.name()) {
                routes.to_markdown += 1;
                routes.to_files += usize::from(index.is_folder(&target) == Some(false));
            }
        }
        routes
    }
}
