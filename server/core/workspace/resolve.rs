//! The one resolver: where a written path leads, and from which base.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bases::{NamedFolders, Origin, usual_bases};
use super::contracts::Contracts;
use super::files::Files;
use super::folders::{Folders, Zone};
use super::layout::Layout;
use super::outputs::Outputs;
use super::resolution::{Resolution, State};
use super::source::FileKind;
use super::stage::Stage;
use super::vault::{self, Vault};
use crate::model::{CONTEXT, Form, Reference};
use crate::path::{self, Within};
use crate::reading::{Meaning, Place, Reading, Role};
use crate::text::Span;

/// Follows paths for one workspace.
pub(super) struct Resolver {
    pub files: Rc<Files>,
    pub folders: Rc<Folders>,
    pub contracts: Rc<Contracts>,
    pub outputs: Rc<Outputs>,
    /// Read only when a name is found nowhere in this workspace.
    layouts_above: OnceCell<Vec<Layout>>,
    vault: Vault,
}

/// One path to follow.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub reference: &'a Reference,
    pub reading: &'a Reading,
    pub origin: Origin<'a>,
}

impl Resolver {
    pub fn new(
        files: &Rc<Files>,
        folders: &Rc<Folders>,
        contracts: &Rc<Contracts>,
        outputs: &Rc<Outputs>,
    ) -> Self {
        Self {
            files: files.clone(),
            folders: folders.clone(),
            contracts: contracts.clone(),
            outputs: outputs.clone(),
            layouts_above: OnceCell::new(),
            vault: Vault::default(),
        }
    }

    /// One resolution for each path of a file.
    pub fn resolve_all(&self, meaning: &Meaning, origin: Origin) -> Vec<Resolution> {
        let mut all = Vec::with_capacity(meaning.paths.len());
        let mut handed_down: FxHashMap<Span, NamedFolders> = FxHashMap::default();
        for entry in meaning.paths.chunk_by(|(a, _), (b, _)| a.entry == b.entry) {
            let origin = Origin {
                stage: origin.stage.or_else(|| self.stage_named_in(entry)),
                ..origin
            };
            let lead_in = entry[0]
                .0
                .lead_in
                .and_then(|lead_in| handed_down.get(&lead_in));
            let mut named = lead_in.cloned().unwrap_or_default();
            let resolve = |reference, reading, named: &mut NamedFolders| {
                let to = self.resolve(
                    Query {
                        reference,
                        reading,
                        origin,
                    },
                    named,
                );
                named.note(reference, reading, &to);
                to
            };
            for (at, (reference, reading)) in entry.iter().enumerate() {
                // With `File | Location` apart, the folder follows the name.
                if let Some((next, next_reading)) = entry.get(at + 1)
                    && named.is_empty()
                    && reference.is_bare_name()
                    && next.path.ends_with('/')
                    && next_reading.place == reading.place
                {
                    resolve(next, next_reading, &mut named);
                }
                all.push(resolve(reference, reading, &mut named));
            }
            if !named.is_empty() {
                handed_down.insert(entry[0].0.entry, named.for_entries());
            }
        }
        all
    }

    fn stage_named_in(&self, entry: &[(Reference, Reading)]) -> Option<&Stage> {
        let mut names = entry
            .iter()
            .flat_map(|(reference, _)| path::segments(&reference.path));
        names.find_map(|name| self.files.layout.stage_named(name))
    }

    /// Takes the first base from which the path exists. Failing that, it tries ever less exact readings.
    fn resolve(&self, query: Query, named: &NamedFolders) -> Resolution {
        let (reference, reading, origin) = (query.reference, query.reading, query.origin);
        let written = reference.path.as_str();
        if written.is_empty() {
            return self.walk(origin.folder(), path::name(origin.file));
        }
        if reference.form == Form::Drawn {
            return self.resolve_drawn(reference, origin.folder());
        }
        if let Some(stage) = self.stage_by_slug(query) {
            return self.found_by_name(&stage.folder);
        }
        let mut bases = usual_bases(&self.files, written, origin);
        let is_relative = !reference.is_dotted() && !written.starts_with('/');
        let (before, mut after) = if is_relative {
            named.bases(reading)
        } else {
            Default::default()
        };
        let home = before
            .map(PathBuf::as_path)
            .or(reading.is_outright.then(|| origin.folder()));
        if let Some(home) = home.filter(|home| self.means_its_own_context(query, home)) {
            bases = vec![home];
            after.clear();
        }
        // What an output is written from does not lie in the folder that the output goes to.
        if reading.place == Place::Outputs
            && reading.role == Role::Mention
            && reference.is_bare_name()
        {
            after.clear();
        }
        let from_named = |base: &PathBuf| self.walk_from_anywhere(base, written);
        let usual = bases.iter().map(|base| self.walk(base, written));
        let mut walks = Vec::new();
        for walk in before
            .into_iter()
            .map(from_named)
            .chain(usual)
            .chain(after.into_iter().map(from_named))
        {
            let is_itself = walk.path == origin.file && self.means_the_router(query);
            if !walk.exists() {
                walks.push(walk);
            } else if !is_itself {
                return walk;
            }
        }
        // Anything at all may yet be written in an output folder, so one that the row names must not take in a
        // path whose first folder is there from a usual base.
        if walks.iter().any(|walk| walk.depth(written) > 0) {
            walks.retain(|walk| walk.depth(written) > 0 || bases.contains(&&*walk.base));
        }
        if let Some(found) = self
            .by_name(query, &bases, home)
            .or_else(|| self.best_sound(&walks, query))
            .or_else(|| Some(self.found_by_name(self.note_for(reference, origin.file)?)))
        {
            return found;
        }
        let is_checked = origin.kind != FileKind::Other
            && reading.place != Place::Code
            && !reference.is_quoted();
        if is_checked
            && let Some(found) = self
                .with_other_case(&walks, query)
                .or_else(|| self.with_other_depth(query))
        {
            return found;
        }
        self.furthest(walks, written)
    }

    /// Whether `CONTEXT.md` is that of `home` and no other: the one beside a map, or that of a row's room.
    fn means_its_own_context(&self, query: Query, home: &Path) -> bool {
        if query.reference.path != CONTEXT || self.files.listing(home).entries.is_empty() {
            return false;
        }
        if home == query.origin.folder() {
            return query.origin.kind == FileKind::Map && path::name(home) != ".claude";
        }
        // Where no folder beside it has one, the row means the router.
        let beside = self.files.listing(path::parent(home));
        beside
            .subfolders()
            .any(|folder| self.files.listing(&folder).has_file(CONTEXT))
    }

    /// A contract that lists `CONTEXT.md` among its inputs does not mean itself.
    fn means_the_router(&self, query: Query) -> bool {
        query.origin.kind == FileKind::Contract
            && query.reading.place == Place::Inputs
            && query.reference.path == CONTEXT
            && self.files.layout.router.is_some()
    }

    /// Follows a path name by name from a folder that exists, as far as it goes.
    pub fn walk(&self, base: &Path, written: &str) -> Resolution {
        let target = path::join(base, written);
        let ups = path::segments(written).filter(|name| *name == "..");
        let start = ups.fold(base, |folder, _| path::parent(folder));
        let mut reached = path::with_room(start, written.len());
        let mut state = State::Folder;
        let mut names = path::names_below(start, &target);
        let mut missing = None;
        for name in names.by_ref() {
            let listing = self.files.listing(&reached);
            let Some(entry) = listing.get(name) else {
                (state, missing) = (State::Missing, Some(name));
                break;
            };
            path::push(&mut reached, (*entry.name).as_ref());
            state = if entry.is_folder {
                State::Folder
            } else {
                State::File
            };
        }
        let mut path = path::with_room(&reached, written.len());
        for name in missing.into_iter().chain(names) {
            path::push(&mut path, name.as_ref());
        }
        Resolution {
            state,
            base: base.to_owned(),
            path,
            reached,
            by_name: false,
        }
    }

    /// [`Self::walk`] from a folder that may be missing, or not written yet.
    fn walk_from_anywhere(&self, base: &Path, written: &str) -> Resolution {
        let project = &self.files.project;
        let from_project = path::relative(project, &path::join(base, written));
        Resolution {
            base: base.to_owned(),
            ..self.walk(project, &from_project)
        }
    }

    fn found_by_name(&self, path: &Path) -> Resolution {
        Resolution {
            by_name: true,
            ..self.walk(path::parent(path), path::name(path))
        }
    }

    /// A drawn tree may or may not start with the workspace's own folder, under any name.
    fn resolve_drawn(&self, reference: &Reference, folder: &Path) -> Resolution {
        let under = reference.drawn_under.as_str();
        let rootless = under.split_once('/').map_or("", |(_, rest)| rest);
        let mut first = None;
        for above in [under, rootless] {
            let parent = self.walk(folder, above);
            if !parent.exists() {
                continue;
            }
            let walk = self.walk(&parent.path, &reference.path);
            if walk.exists() {
                return walk;
            }
            first.get_or_insert(walk);
        }
        first.unwrap_or_else(|| self.walk(folder, &format!("{rootless}/{}", reference.path)))
    }

    /// A route may name a stage without its number.
    fn stage_by_slug(&self, query: Query) -> Option<&Stage> {
        let Reference { path, form, .. } = query.reference;
        if query.reading.place != Place::Routes || path.contains('/') || *form == Form::Link {
            return None;
        }
        let has_slug = |stage: &&Stage| stage.numbered().is_some_and(|name| name.slug == path);
        self.files.layout.stages.iter().find(has_slug)
    }

    /// What a name alone stands for: a file without its `.md`, a promised output, or any file of that name.
    /// `home` is the folder that the name is said to be in, if any.
    fn by_name(&self, query: Query, bases: &[&Path], home: Option<&Path>) -> Option<Resolution> {
        let (reference, reading, origin) = (query.reference, query.reading, query.origin);
        if reference.is_link() {
            let with_extension = format!("{}.md", reference.path);
            let mut walks = bases.iter().map(|base| self.walk(base, &with_extension));
            if let Some(found) = walks.find(Resolution::exists) {
                return Some(found);
            }
        }
        let name = reference.name();
        let is_a_file_name = path::extension(name).is_some() || reference.form == Form::Wikilink;
        if reference.form == Form::Link || !reference.is_bare_name() || !is_a_file_name {
            return None;
        }
        let promise = self
            .outputs
            .promise_named(name, origin.stage, reading.role != Role::Input);
        let is_firm = promise.as_ref().is_some_and(|promise| promise.is_firm);
        if !is_firm && let Some(file) = self.namesake(&self.files.layout, query, home) {
            return Some(self.found_by_name(file));
        }
        if let Some(promise) = promise {
            let mut walk = self.walk_from_anywhere(path::parent(promise.place()), name);
            walk.by_name = true;
            if !walk.exists() {
                walk.state = State::Unwritten;
            }
            return Some(walk);
        }
        let is_wanted = origin.kind != FileKind::Other
            && (reading.is_followed() || reading.place == Place::FileList);
        if !is_wanted || !(path::is_markdown(name) || reference.form == Form::Wikilink) {
            return None;
        }
        let is_shared = |name: &str| self.folders.holds_references(name);
        let above = self
            .layouts_above
            .get_or_init(|| self.files.layouts_above(is_shared));
        let file = above
            .iter()
            .find_map(|layout| self.namesake(layout, query, home))?;
        Some(self.found_by_name(file))
    }

    /// The nearest file of a reference's name.
    fn namesake<'a>(
        &self,
        layout: &'a Layout,
        query: Query,
        home: Option<&Path>,
    ) -> Option<&'a PathBuf> {
        let (reference, reading, origin) = (query.reference, query.reading, query.origin);
        let mut candidates: Vec<&PathBuf> = layout.files_named(reference.name()).collect();
        if reference.form == Form::Wikilink {
            // The editors that have wikilinks ignore letter case in them.
            candidates.extend(layout.files_named_ignoring_case(&format!("{}.md", reference.path)));
        } else if let Some(home) =
            home.filter(|_| !matches!(origin.kind, FileKind::Other | FileKind::Skill))
        {
            // The only file of a name may be meant wherever it is, unless it is the one next door.
            let is_the_only = candidates.len() == 1;
            let stands_in = |file: &&PathBuf| match self.other_owner(file, home) {
                Some(owner) => {
                    is_the_only
                        && !(reading.is_followed() && path::parent(owner) == path::parent(home))
                }
                None => true,
            };
            let is_per_folder = [CONTEXT, "README.md"].contains(&reference.name());
            candidates.retain(|file| !is_per_folder && stands_in(file));
        }
        self.nearest(candidates, origin.file)
    }

    /// The stage or room that holds a file, if `home` is no part of it. Shared references are everyone's.
    fn other_owner<'a>(&self, file: &'a Path, home: &Path) -> Option<&'a Path> {
        let mut apart =
            path::ancestors(path::parent(file)).take_while(|folder| !home.is_within(folder));
        apart.find(|folder| {
            self.files.listing(folder).has_file(CONTEXT)
                && !self.folders.holds_references(path::name(folder))
        })
    }

    /// The file whose path ends as a link does. A markdown link is found so only in a vault.
    pub fn note_for(&self, link: &Reference, from: &Path) -> Option<&PathBuf> {
        let files = &self.files;
        if link.form != Form::Wikilink && !(link.form == Form::Link && self.vault.exists(files)) {
            return None;
        }
        let own = vault::meant_by(link, |name| files.layout.files_named_ignoring_case(name));
        self.nearest(own, from)
            .or_else(|| self.nearest(self.vault.files_for(files, link), from))
    }

    fn nearest<'a>(&self, mut candidates: Vec<&'a PathBuf>, from: &Path) -> Option<&'a PathBuf> {
        candidates.retain(|file| {
            self.folders.zone(file) != Zone::Archive || self.folders.zone(from) == Zone::Archive
        });
        candidates
            .into_iter()
            .min_by_key(|file| path::steps_up(path::parent(from), file))
    }
}
