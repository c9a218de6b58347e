//! The one resolver: where a written path leads. Every feature matches on its answer.

use std::path::{Path, PathBuf};

use super::{Resolution, Role, Stage, State, Workspace};
use crate::model::pattern::{self, Relation};
use crate::model::{Document, Form, Reference, Site};
use crate::path::{self, Within};

/// What a path's meaning depends on, besides its text.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    document: &'a Document,
    pub folder: &'a Path,
    pub role: Role,
    /// The stage that the row names, or that holds the file.
    pub stage: Option<&'a Stage>,
    /// Where the path before it on the line leads.
    previous: Option<&'a Resolution>,
}

impl Workspace {
    pub(super) fn resolve_all(
        &self,
        document: &Document,
        folder: &Path,
        role: Role,
    ) -> Vec<Resolution> {
        let references = &document.meaning().references;
        let own_stage = self.layout.stage_of(folder);
        let mut all: Vec<Resolution> = Vec::with_capacity(references.len());
        for entry in references.chunk_by(|a, b| a.entry == b.entry) {
            let stage = own_stage.or_else(|| self.stage_named_in(entry));
            let first = all.len();
            for (at, reference) in entry.iter().enumerate() {
                let mut earlier = entry[..at].iter().zip(&all[first..]).rev().take(16);
                let previous = earlier.find(|(other, to)| {
                    to.is_known() && (!other.is_bare_name() || to.state == State::Folder)
                });
                // With `File | Location` apart, the folder follows the name.
                let following = entry.get(at + 1).filter(|next| {
                    previous.is_none()
                        && reference.is_bare_name()
                        && next.path.ends_with('/')
                        && next.site == reference.site
                });
                let place = Place {
                    document,
                    folder,
                    role,
                    stage,
                    previous: None,
                };
                let following = following.map(|next| self.resolve(next, place));
                let resolution = self.resolve(
                    reference,
                    Place {
                        previous: previous.map(|(_, to)| to).or(following.as_ref()),
                        ..place
                    },
                );
                all.push(resolution);
            }
        }
        all
    }

    fn stage_named_in(&self, entry: &[Reference]) -> Option<&Stage> {
        let names = entry
            .iter()
            .take(8)
            .flat_map(|reference| path::segments(&reference.path));
        names
            .into_iter()
            .find_map(|name| self.stages().iter().find(|stage| stage.name() == name))
    }

    /// Where a half-typed or proposed path would lead from a file.
    pub fn bases_from(&self, file: &Path, written: &str) -> Vec<PathBuf> {
        let role = self
            .source_files()
            .find(|(other, _)| *other == file)
            .map_or(Role::Other, |(_, role)| role);
        self.bases(
            written,
            path::parent(file),
            role,
            self.layout.stage_of(file),
        )
    }

    /// The folders that a path is tried from, in order.
    fn bases(
        &self,
        written: &str,
        folder: &Path,
        role: Role,
        stage: Option<&Stage>,
    ) -> Vec<PathBuf> {
        let mut bases: Vec<&Path> = Vec::new();
        if written.starts_with('/') {
            bases.extend([&self.project, self.root()]);
        } else {
            bases.push(folder);
            if !written.starts_with("..") {
                bases.push(self.root());
                bases.extend(self.layout.groups().map(|stages| stages[0].group()));
                bases.extend(
                    folder
                        .ancestors()
                        .take_while(|above| above.is_within(&self.project)),
                );
            }
            if role != Role::Contract {
                bases.extend(stage.map(|stage| &*stage.folder));
            }
            if matches!(role, Role::Map | Role::Router) {
                bases.extend(self.stages().iter().take(100).map(|stage| &*stage.folder));
            }
        }
        let mut distinct: Vec<PathBuf> = Vec::with_capacity(bases.len());
        for base in bases {
            if distinct
                .iter()
                .all(|known| known.as_os_str() != base.as_os_str())
            {
                distinct.push(base.to_owned());
            }
        }
        distinct
    }

    /// Takes the first base from which the path exists. Failing that, it tries ever less exact readings.
    fn resolve(&self, reference: &Reference, place: Place) -> Resolution {
        let written = reference.path.as_str();
        if written.is_empty() {
            return self.found(&place.document.path, false);
        }
        if reference.form == Form::Drawn {
            return self.resolve_drawn(reference, place.folder);
        }
        let mut bases = self.bases(written, place.folder, place.role, place.stage);
        if let Some(previous) = place.previous.filter(|_| reference.is_bare_name()) {
            let is_folder = previous.state == State::Folder
                || path::extension(path::name(&previous.path)).is_none();
            bases.extend(is_folder.then(|| previous.path.clone()));
            bases.push(path::parent(&previous.path).to_owned());
        }
        let mut walks = Vec::with_capacity(bases.len());
        for base in &bases {
            let walk = self.walk(base, written);
            if walk.exists() {
                return walk;
            }
            walks.push(walk);
        }
        let named = (reference.is_bare_name()
            || matches!(reference.form, Form::Wikilink | Form::Link))
        .then(|| self.by_name(reference, place, &bases));
        if let Some(named) = named.flatten() {
            return named;
        }
        if let Some(best) = self.best(&walks, reference, place.stage) {
            return best;
        }
        let is_checked = place.role != Role::Other && reference.site != Site::Example;
        let mended = is_checked.then(|| {
            self.with_other_case(&walks, reference)
                .or_else(|| self.with_other_depth(reference, place))
        });
        mended
            .flatten()
            .unwrap_or_else(|| self.furthest(walks, written))
    }

    /// Follows a path name by name, as far as it exists.
    pub(super) fn walk(&self, base: &Path, written: &str) -> Resolution {
        let path = path::join(base, written);
        let ups = path::segments(written).filter(|name| *name == "..").count();
        let mut reached = base
            .ancestors()
            .nth(ups)
            .filter(|start| path.is_within(start))
            .unwrap_or(base)
            .to_owned();
        while !path.is_within(&reached) && reached.pop() {}
        let mut state = State::Folder;
        for name in path.iter().skip(reached.iter().count()) {
            let listing = self.listing(&reached);
            let entry = name
                .to_str()
                .and_then(|name| listing.get(name))
                .filter(|_| state == State::Folder);
            let Some(entry) = entry else {
                let rest = path
                    .strip_prefix(
                        path.iter()
                            .take(reached.iter().count())
                            .collect::<PathBuf>(),
                    )
                    .unwrap_or(&path);
                return Resolution {
                    state: State::Missing,
                    base: base.to_owned(),
                    path: reached.join(rest),
                    reached,
                    by_name: false,
                };
            };
            reached.push(&*entry.name);
            state = if entry.is_folder {
                State::Folder
            } else {
                State::File
            };
        }
        // The base itself may be an output folder that does not exist yet.
        if state == State::Folder
            && reached == base
            && self.is_folder(base).is_none()
            && base.parent().is_some()
        {
            state = State::Missing;
        }
        Resolution {
            state,
            base: base.to_owned(),
            path: reached.clone(),
            reached,
            by_name: false,
        }
    }

    fn found(&self, path: &Path, by_name: bool) -> Resolution {
        Resolution {
            by_name,
            ..self.walk(path::parent(path), path::name(path))
        }
    }

    /// A drawn tree may or may not start with the workspace's own folder, under any name.
    fn resolve_drawn(&self, reference: &Reference, folder: &Path) -> Resolution {
        let under = reference.drawn_under.as_str();
        let rootless = under.split_once('/').map_or("", |(_, rest)| rest);
        let parents = [under, rootless].map(|above| self.walk(folder, above));
        let walks: Vec<_> = parents
            .iter()
            .filter(|parent| parent.exists())
            .map(|parent| self.walk(&parent.path, &reference.path))
            .collect();
        let best = walks
            .iter()
            .find(|walk| walk.exists())
            .or(walks.first())
            .cloned();
        best.unwrap_or_else(|| self.walk(folder, &format!("{rootless}/{}", reference.path)))
    }

    /// What a name alone stands for: a file without its `.md`, a stage, a promised output, or any file of that name.
    fn by_name(
        &self,
        reference: &Reference,
        place: Place,
        bases: &[PathBuf],
    ) -> Option<Resolution> {
        let written = reference.path.as_str();
        let is_link = matches!(reference.form, Form::Wikilink | Form::Link);
        let with_extension = format!("{written}.md");
        if is_link
            && let Some(found) = bases
                .iter()
                .map(|base| self.walk(base, &with_extension))
                .find(Resolution::exists)
        {
            return Some(found);
        }
        if reference.form == Form::Link || !reference.is_bare_name() {
            return None;
        }
        let name = reference.name();
        let is_slug = |stage: &&Stage| {
            stage
                .numbered()
                .is_some_and(|numbered| numbered.slug == name)
        };
        if let Some(stage) = self
            .stages()
            .iter()
            .find(is_slug)
            .filter(|_| reference.site == Site::Route && !written.ends_with('/'))
        {
            return Some(self.found(&stage.folder, true));
        }
        if path::extension(name).is_none() && !is_link {
            return None;
        }
        let own = place.stage.filter(|_| reference.site != Site::Input);
        let earlier = self
            .stages()
            .iter()
            .rev()
            .filter(|other| place.stage.is_some_and(|stage| other.precedes(stage)));
        let promised = own
            .into_iter()
            .chain(earlier)
            .chain(self.stages())
            .find_map(|stage| {
                let promises = self.promises(stage);
                let is_it = |promised: &str| {
                    promised == name
                        || (!pattern::is_all_pattern(promised)
                            && !pattern::is_all_pattern(name)
                            && pattern::fits(promised, name))
                };
                let promise = promises
                    .iter()
                    .find(|promise| !promise.is_folder && is_it(promise.name()))?;
                Some((promise.is_firm, path::parent(promise.place()).join(name)))
            });
        let unwritten = |path: &Path| {
            let walk = self.walk(&self.project, &path::relative(&self.project, path));
            let state = if walk.exists() {
                walk.state.clone()
            } else {
                State::Unwritten
            };
            Resolution {
                state,
                base: path::parent(path).to_owned(),
                by_name: true,
                ..walk
            }
        };
        // A wikilink ignores letter case in the editors that have them.
        let linked = self
            .layout
            .files
            .iter()
            .take_while(|_| is_link)
            .filter(|file| path::same_ignoring_case(path::name(file), &with_extension));
        let namesakes = self.layout.files_named(name).chain(linked);
        let nearest =
            namesakes.min_by_key(|file| path::relative(place.folder, file).matches("../").count());
        match (promised, nearest) {
            (Some((true, path)), _) | (Some((false, path)), None) => Some(unwritten(&path)),
            (_, nearest) => nearest.map(|file| self.found(file, true)),
        }
    }

    /// Of the walks that did not arrive, the one that is sound all the same.
    fn best(
        &self,
        walks: &[Resolution],
        reference: &Reference,
        stage: Option<&Stage>,
    ) -> Option<Resolution> {
        let sound = walks.iter().filter_map(|walk| {
            Some(Resolution {
                state: self.soundness(walk, reference)?,
                ..walk.clone()
            })
        });
        let rank = |walk: &Resolution| {
            let has_matches =
                walk.unreached().any(pattern::is_pattern) && self.first_pattern_matches(walk);
            let in_own_stage = stage.is_some_and(|stage| walk.path.is_within(&stage.folder));
            (
                has_matches,
                walk.state == State::Unwritten,
                in_own_stage && walk.state == State::Unwritten,
                walk.depth(&reference.path),
            )
        };
        sound.rev().max_by_key(rank)
    }

    fn first_pattern_matches(&self, walk: &Resolution) -> bool {
        let first = walk.unreached().next().unwrap_or_default();
        self.listing(&walk.reached)
            .names()
            .any(|name| !name.starts_with('.') && pattern::matches(first, name))
    }

    /// Whether a walk that stopped short is fine all the same: at a pattern, or at an output that is still to come.
    pub(super) fn soundness(&self, walk: &Resolution, reference: &Reference) -> Option<State> {
        let next = walk.unreached().next()?;
        if let Some(output) = self.output_folder_of(&walk.path) {
            let is_declared = || {
                let stage = self
                    .any_stage_of(&walk.reached)
                    .filter(|stage| stage.folder == path::parent(output));
                stage.is_some_and(|stage| self.declares_output_folder(&stage, next))
            };
            if walk.reached.is_within(output) || is_declared() {
                return Some(State::Unwritten);
            }
        }
        if pattern::is_pattern(next) {
            return Some(State::Pattern);
        }
        if matches!(reference.site, Site::Example | Site::Skip)
            || reference.is_bare_name() && !reference.path.ends_with('/')
        {
            return None;
        }
        let is_made = |place: &PathBuf| {
            pattern::relate(&walk.path, place) == Some(Relation::Above)
                || (walk.unreached().any(pattern::is_pattern)
                    && place.is_within(walk.reached.join(next)))
        };
        let is_promised = self.promise_for(&walk.path).is_some()
            || self
                .find_promise(&walk.path, |promise| promise.places.iter().any(is_made))
                .is_some();
        (is_promised && !self.stops_at_a_lost_stage(walk) && !self.stops_at_a_slip(walk))
            .then_some(State::Unwritten)
    }
}
