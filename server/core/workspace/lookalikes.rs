//! What is like a path of this project and is no mistake for one: a command, a label, another repository's file.

use std::path::{Path, PathBuf};

use super::bases::usual_bases;
use super::clues::Miss;
use super::verdict::{Doubt, Fault};
use crate::model::{Form, Reference, StageName, is_commonplace};
use crate::path;
use crate::reading::{Confidence, Place, Reading, Term};
use crate::text::before_first;

/// How many paths before and after one are searched for the entry next to its own.
const NEAR_PATHS: usize = 8;
/// The most bytes between two entries of one list: line ends, indentation and a marker.
const BETWEEN_ENTRIES: usize = 12;

impl Miss<'_> {
    /// The paths that open the entries above and below it in its list, if they lead somewhere.
    pub(super) fn living_neighbours(&self) -> impl Iterator<Item = &Reference> {
        let (reference, reading) = (self.reference(), self.query.reading);
        let paths = &self.meaning.paths;
        let at = paths.partition_point(|(other, _)| other.span < reference.span);
        let is_listed_alike = |(other, its): &&(Reference, Reading)| {
            other.entry != reference.entry && its.is_leading() && its.place == reading.place
        };
        let before = paths[..at].iter().rev();
        let above = before.take(NEAR_PATHS).find(is_listed_alike);
        let below = paths[at..].iter().take(NEAR_PATHS).find(is_listed_alike);
        let is_living = move |other: &&Reference| {
            let first = other.entry.min(reference.entry);
            let second = other.entry.max(reference.entry);
            let bases = usual_bases(&self.resolver.files, &other.path, self.query.origin);
            let leads_there = |base: &&Path| self.resolver.walk(base, &other.path).exists();
            let is_there = || {
                bases.iter().any(leads_there)
                    || (other.is_bare_name() && self.layout().has_file_named(other.name()))
            };
            second.start.saturating_sub(first.end) <= BETWEEN_ENTRIES && is_there()
        };
        above
            .into_iter()
            .chain(below)
            .map(|(other, _)| other)
            .filter(is_living)
    }

    /// `/share` is a command, however like a folder it is spelt. A list of rooms may be written that way too.
    pub(super) fn is_a_command(&self) -> bool {
        let is_among_rooms = || {
            self.query.reading.place == Place::Routes
                && self.living_neighbours().any(is_one_word_after_a_slash)
        };
        is_one_word_after_a_slash(self.reference()) && !self.is_destination() && !is_among_rooms()
    }

    /// Whether it is words with a slash between them that describe an input: "Docs/specs from the client".
    pub(super) fn is_a_label(&self) -> bool {
        let reference = self.reference();
        reference.form == Form::Bare
            && !reference.has_extension_or_slash()
            && reference
                .path
                .chars()
                .all(|c| c.is_alphabetic() || c == '/')
            && self.query.reading.place != Place::Routes
    }

    /// Whether a missing name reads as a blank, with no brackets to say so: `client-name/`, `your-topic.md`.
    pub(super) fn may_be_a_blank(&self) -> bool {
        self.to.unreached().any(|name| {
            let terms = self.terms_in(before_first(name, &['.']));
            terms.word_count() > 1
                && (terms.opens_with(Term::Yours) || terms.ends_with(Term::StandIn))
        })
    }

    /// Whether a path that is like one of this project is more likely just what it says: one into another repository,
    /// or the end of a longer one.
    pub(super) fn means_something_else(&self, fault: Fault, is_proven: bool) -> Option<Doubt> {
        match fault {
            Fault::WrongDepth => self.leads_next_door().then_some(Doubt::Outside),
            Fault::Missing if self.starts_nowhere() && self.leaves_project() => {
                Some(Doubt::Outside)
            }
            Fault::Missing if self.opens_with_a_repository() => Some(Doubt::MayBeForeign),
            Fault::Missing if self.starts_in_a_folder_below() => Some(Doubt::Shorthand),
            Fault::Missing if !is_proven && self.is_a_name_in_a_skill() => {
                Some(Doubt::MayBeForeign)
            }
            Fault::Missing if !is_proven => None,
            _ => self.is_shorthand().then_some(Doubt::Shorthand),
        }
    }

    /// Whether not even its first folder was found, and that is none of the method's.
    fn starts_nowhere(&self) -> bool {
        let reference = self.reference();
        self.to.depth(&reference.path) == 0
            && !reference.is_bare_name()
            && !self.is_the_methods(self.first_name())
    }

    /// Whether it goes from the project's top into a folder beside it. That is no miscount, as `../shared/` would be.
    fn leads_next_door(&self) -> bool {
        let first = self.first_name();
        let is_of_a_workspace = self.is_the_methods(first)
            || first.starts_with('_')
            || StageName::parse(first).is_some();
        self.query.origin.folder() == self.resolver.files.project
            && !self.reference().path.starts_with("../../")
            && path::extension(first).is_none()
            && !is_of_a_workspace
    }

    /// Whether its first name is that of a folder beside the project, or stands before a path that this project has
    /// too, as in `website/docs/intro.md`.
    fn opens_with_a_repository(&self) -> bool {
        let (files, reference) = (&self.resolver.files, self.reference());
        let Some((first, rest)) = reference.path.split_once('/') else {
            return false;
        };
        if !self.starts_nowhere() || reference.is_dotted() || first.is_empty() {
            return false;
        }
        let is_next_door = || files.listing(path::parent(&files.project)).has(first);
        let has_the_rest = rest.trim_end_matches('/').contains('/')
            && self.resolver.walk(&files.project, rest).exists();
        (has_the_rest && !self.resolver.stops_at_a_typo(self.to)) || is_next_door()
    }

    /// Whether the path starts nowhere, and arrives from a folder beside its file, which may be another workspace.
    fn starts_in_a_folder_below(&self) -> bool {
        let (reference, folder) = (self.reference(), self.query.origin.folder());
        let is_an_unknown_name = reference.is_bare_name()
            && self.query.reading.confidence == Confidence::Guessed
            && !is_commonplace(reference.name())
            && !self.layout().has_file_named(reference.name());
        if !(self.starts_nowhere() || (is_an_unknown_name && self.query.reading.is_outright))
            || reference.is_dotted()
            || reference.is_link()
        {
            return false;
        }
        let listing = self.resolver.files.listing(folder);
        let mut below = listing.folders().map(|entry| folder.join(&*entry.name));
        below.any(|base| self.resolver.walk(&base, &reference.path).exists())
    }

    /// A skill is used on any project, so a name in its steps need not be a file of this one.
    fn is_a_name_in_a_skill(&self) -> bool {
        path::name(self.query.origin.file) == "SKILL.md"
            && self.query.reading.confidence == Confidence::Guessed
            && self.reference().is_bare_name()
    }

    /// Whether the path is the end of a longer one that exists, outside the stages.
    pub(super) fn is_shorthand(&self) -> bool {
        let (reference, layout) = (self.reference(), self.layout());
        if reference.is_dotted() || reference.is_link() || reference.path.starts_with('/') {
            return false;
        }
        let folders = &self.resolver.folders;
        let is_candidate =
            |file: &PathBuf| layout.stage_of(file).is_none() && folders.zone(file) == self.zone;
        if reference.names_a_folder() {
            let is_inside = |file: &&PathBuf| {
                let mut above = folders.above(path::parent(file));
                above.any(|folder| folder.ends_with(&reference.path))
            };
            let mut inside = layout.files.iter().filter(is_inside);
            return inside.any(|file| is_candidate(file) && !folders.is_product(file));
        }
        let mut namesakes = layout.files_named(reference.name());
        !reference.is_bare_name()
            && namesakes.any(|file| file.ends_with(&reference.path) && is_candidate(file))
    }
}

fn is_one_word_after_a_slash(reference: &Reference) -> bool {
    let name = reference.path.strip_prefix('/');
    name.is_some_and(|name| !name.contains('/'))
        && !reference.has_extension_or_slash()
        && !reference.is_link()
}
