//! What the disk says of a path that did not arrive, gathered for the verdict.

use std::path::{Path, PathBuf};

use super::bases::usual_bases;
use super::folders::Zone;
use super::layout::Layout;
use super::resolution::{Resolution, State, names_in};
use super::resolve::{Query, Resolver};
use super::verdict::{Clues, Doubt, Fault, Footing, Shape, Silence};
use crate::model::{CONTEXT, Form, MAPS, Reference, StageName, is_commonplace, pattern};
use crate::path::{self, Within};
use crate::reading::{Confidence, Meaning, Place, Reading, Role, Term, Terms};
use crate::words;

/// On GitHub, `../../issues` leads to the repository's own pages.
const GITHUB_PAGES: [&str; 6] = [
    "issues",
    "pulls",
    "wiki",
    "releases",
    "actions",
    "discussions",
];

/// One path that did not arrive, and the means to look around it.
pub(super) struct Miss<'a> {
    pub resolver: &'a Resolver,
    pub meaning: &'a Meaning,
    pub query: Query<'a>,
    pub to: &'a Resolution,
    pub zone: Zone,
}

impl Miss<'_> {
    pub fn clues(&self) -> Clues {
        let lost_stage = self.lost_stage();
        let fault = match self.to.state {
            State::WrongCase(_) => Fault::WrongCase,
            State::WrongDepth(_) => Fault::WrongDepth,
            _ if lost_stage.is_some() => Fault::NoSuchStage,
            _ => Fault::Missing,
        };
        let has_typo = fault == Fault::Missing && self.has_typo();
        let shape = match fault {
            _ if self.is_a_command() => Shape::Words,
            Fault::WrongCase => self.shape_in_other_case(),
            Fault::NoSuchStage => self.shape_as_stage(),
            _ => self.shape(has_typo),
        };
        let mut clues = Clues {
            fault,
            shape,
            is_proven: false,
            is_stable: false,
            footing: Footing::Some,
            is_among_living: false,
            has_namesake: fault == Fault::Missing && self.has_namesake(),
            is_wikilink: self.reference().form == Form::Wikilink,
            is_template: self.terms_in(&self.reference().path).has(Term::Template),
            is_dotted: self.reference().is_dotted(),
            leaves_project: self.leaves_project(),
            is_document: self.names_a_document(),
            silence: None,
            doubt: None,
        };
        if shape == Shape::Words {
            return clues;
        }
        clues.is_proven = match fault {
            Fault::WrongCase => true,
            Fault::WrongDepth => self.is_surely_at_other_depth(),
            Fault::NoSuchStage => lost_stage.is_some_and(|lost| self.was_renamed(lost)),
            Fault::Missing => has_typo || self.is_promised_elsewhere(),
        };
        clues.is_stable = self.is_stable();
        clues.silence = self.silence();
        if let Some(doubt) = self.means_something_else(fault, clues.is_proven) {
            (clues.is_proven, clues.doubt) = (false, Some(doubt));
            return clues;
        }
        clues.footing = self.footing(fault);
        clues.is_among_living = clues.is_document && self.living_neighbours().next().is_some();
        clues.doubt = self.doubt(fault, clues.is_proven);
        clues
    }

    pub(super) fn reference(&self) -> &Reference {
        self.query.reference
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.resolver.files.layout
    }

    pub(super) fn terms_in(&self, name: &str) -> Terms {
        self.meaning.vocabulary.look_up(name)
    }

    /// Whether it opens a row or a bullet that the agent is to follow.
    fn is_entry(&self) -> bool {
        self.query.reading.is_leading() && self.query.reading.is_followed()
    }

    fn has_namesake(&self) -> bool {
        let (reference, layout) = (self.reference(), self.layout());
        let is_in_use = |file: &PathBuf| self.resolver.folders.zone(file) != Zone::Archive;
        reference.is_bare_name()
            && !reference.is_link()
            && !is_commonplace(reference.name())
            && layout.files_named(reference.name()).any(is_in_use)
    }

    fn footing(&self, fault: Fault) -> Footing {
        let reference = self.reference();
        if fault != Fault::Missing || reference.is_bare_name() {
            Footing::Some
        } else if self.to.unreached().count() == 1 {
            if self.zone == Zone::Live || self.resolver.folders.is_reference(&self.to.reached) {
                Footing::Folder
            } else {
                Footing::FolderOfTemplate
            }
        } else if self.is_anchored(false)
            || reference.is_dotted()
            || matches!(reference.form, Form::Link | Form::Import)
            || self.is_the_methods(self.first_name())
        {
            Footing::Some
        } else {
            Footing::Nothing
        }
    }

    fn siblings(&self) -> impl Iterator<Item = StageName<'_>> {
        let stages = self.layout().siblings(&self.to.reached);
        stages.iter().filter_map(|stage| stage.numbered())
    }

    /// The missing name, if it is shaped like those of the stages beside it.
    fn lost_stage(&self) -> Option<StageName<'_>> {
        let missing = self
            .to
            .first_missing()
            .filter(|name| !pattern::is_pattern(name))?;
        let lost = StageName::parse(missing)?;
        let is_alike = |stage: StageName| {
            stage.prefix == lost.prefix && (lost.is_worded() || stage.slug.is_empty())
        };
        let is_made_up =
            self.terms_in(lost.slug).has(Term::StandIn) && !self.has_sibling_named_like(lost);
        (self.to.state == State::Missing && self.siblings().any(is_alike) && !is_made_up)
            .then_some(lost)
    }

    fn has_sibling_named_like(&self, lost: StageName) -> bool {
        self.siblings()
            .any(|stage| stage.slug == lost.slug || words::is_typo(stage.slug, lost.slug))
    }

    /// Whether a sibling has the lost stage's name under another number or, in a path, its number under another name.
    fn was_renamed(&self, lost: StageName) -> bool {
        let has_its_number = self.siblings().any(|stage| stage.order() == lost.order());
        self.has_sibling_named_like(lost) || (has_its_number && !self.reference().is_bare_name())
    }

    /// `12-factor` and `30-day` are shaped like stages, so a name alone needs more to count as one.
    fn shape_as_stage(&self) -> Shape {
        let (reference, reading) = (self.reference(), self.query.reading);
        let Some(lost) = self.lost_stage() else {
            return Shape::Words;
        };
        let is_padded = lost.label().starts_with('0');
        let is_entry = self.is_entry() && (is_padded || reading.place == Place::Routes);
        // In "a 3-bake rotation" or "30-days", words happen to be shaped like a stage's name.
        let is_written_alike = !reference.is_plain_word()
            || self
                .siblings()
                .any(|stage| stage.width == lost.width && (is_padded || stage.slug == lost.slug));
        if is_entry
            || !reference.is_bare_name()
            || (is_written_alike && self.has_sibling_named_like(lost))
        {
            Shape::Path
        } else if is_padded && (reference.form == Form::Code || reference.path.ends_with('/')) {
            Shape::Name
        } else {
            Shape::Words
        }
    }

    /// `Input/Output` and `Readme` are words, whatever files there are.
    fn shape_in_other_case(&self) -> Shape {
        let reference = self.reference();
        let is_entry = self.is_entry() && !self.is_a_label();
        let is_marked = reference.has_extension_or_slash();
        // A sentence may be about the spelling.
        let right = path::name(&self.to.path);
        let row = self.meaning.paths_in(reference.entry);
        let is_contrasted =
            reference.name() != right && row.iter().any(|(other, _)| other.name() == right);
        if !reference.is_bare_name() {
            let is_meant =
                (is_marked || reference.is_dotted()) && (reference.is_link() || !is_contrasted);
            return if is_entry || is_meant {
                Shape::Path
            } else {
                Shape::Words
            };
        }
        if reference.form == Form::Link || (is_entry && (is_marked || reference.form != Form::Bare))
        {
            return Shape::Path;
        }
        // `claude.md` in passing is the kind of file.
        let is_a_kind = MAPS.contains(&right) || [CONTEXT, "SKILL.md"].contains(&right);
        let is_spelled_out = path::is_markdown(reference.name()) || reference.path.ends_with('/');
        if reference.form == Form::Code && is_spelled_out && !is_contrasted && !is_a_kind {
            Shape::Path
        } else {
            Shape::Words
        }
    }

    fn shape(&self, has_typo: bool) -> Shape {
        let reference = self.reference();
        if self.is_a_label() {
            return Shape::Words;
        }
        if reference.path.starts_with('/') {
            return self.shape_from_root(has_typo);
        }
        let is_marked = reference.has_extension_or_slash();
        let is_dotted = reference.is_dotted();
        match reference.form {
            Form::Link if is_marked => Shape::Path,
            Form::Link if is_dotted && !GITHUB_PAGES.contains(&self.first_name()) => Shape::Path,
            Form::Import if is_dotted || self.names_markdown() => Shape::Path,
            Form::Link | Form::Import => Shape::Words,
            Form::Wikilink => Shape::Name,
            _ if reference.is_bare_name() => self.shape_of_bare_name(has_typo),
            _ => self.shape_with_folders(has_typo),
        }
    }

    /// `/deploy` is a command, and `/docs/api` a page of a site.
    fn shape_from_root(&self, has_typo: bool) -> Shape {
        let is_marked = self.reference().has_extension_or_slash();
        if self.is_anchored(has_typo) && (is_marked || (self.is_entry() && has_typo)) {
            Shape::Path
        } else if self.is_entry() && (self.names_markdown() || self.is_destination()) {
            Shape::Loose
        } else {
            Shape::Words
        }
    }

    fn shape_of_bare_name(&self, has_typo: bool) -> Shape {
        let reference = self.reference();
        let is_listed_file = reference.has_extension_or_slash() && self.is_entry();
        let is_declared = self.query.reading.confidence == Confidence::Declared;
        // In `memory.recall`, what follows the dot is too long for a kind of file.
        let is_member =
            path::extension(reference.name()).is_some_and(|end| end.len() > "docx".len());
        if self.names_markdown() || (is_listed_file && has_typo) {
            Shape::Name
        } else if is_listed_file && is_declared && !is_member {
            Shape::Loose
        } else {
            Shape::Words
        }
    }

    fn shape_with_folders(&self, has_typo: bool) -> Shape {
        let is_marked = self.reference().has_extension_or_slash();
        let starts_here = self.reference().is_dotted()
            || (self.is_anchored(has_typo) && (is_marked || self.is_entry()));
        let is_route = self.query.reading.place == Place::Routes;
        if starts_here || (self.names_markdown() && (is_route || self.is_of_the_workspace())) {
            Shape::Path
        } else if is_marked {
            Shape::Loose
        } else {
            Shape::Words
        }
    }

    fn names_markdown(&self) -> bool {
        let name = self.reference().name();
        path::is_markdown(name) && !name.starts_with('.')
    }

    /// A wikilink leaves the `.md` out. `[[wikilink]]` only shows how one is written.
    fn names_a_document(&self) -> bool {
        let reference = self.reference();
        let is_a_note = reference.form == Form::Wikilink
            && path::extension(reference.name()).is_none()
            && !self.terms_in(reference.name()).has(Term::Markup);
        self.names_markdown() || is_a_note
    }

    /// Whether some of the path exists, or one keystroke would make all of it.
    fn is_anchored(&self, has_typo: bool) -> bool {
        has_typo || self.to.depth(&self.reference().path) > 0
    }

    /// The first name of the path, after any `../`.
    pub(super) fn first_name(&self) -> &str {
        names_in(&self.reference().path).next().unwrap_or_default()
    }

    /// Whether its row sends the agent there, and names a file to read once it has arrived.
    pub(super) fn is_destination(&self) -> bool {
        let row = self.meaning.paths_in(self.reference().entry);
        let reads_there = |(other, reading): &(Reference, Reading)| {
            reading.place == Place::Loads && path::is_markdown(other.name())
        };
        self.query.reading.place == Place::Routes && row.iter().any(reads_there)
    }

    /// Whether a path whose first folder is nowhere must mean this workspace all the same.
    fn is_of_the_workspace(&self) -> bool {
        let (first, name) = (self.first_name(), self.reference().name());
        let has_moved = !is_commonplace(name) && self.layout().has_file_named(name);
        has_moved || self.is_the_methods(first)
    }

    /// Whether a folder of this name is a workspace's. Every repository has `docs/`.
    pub(super) fn is_the_methods(&self, name: &str) -> bool {
        name == "stages" || (name != "docs" && self.resolver.folders.holds_references(name))
    }

    /// Whether one keystroke would make the whole path arrive.
    fn has_typo(&self) -> bool {
        let (resolver, reference) = (self.resolver, self.reference());
        let Some(missing) = self.to.first_missing() else {
            return false;
        };
        let fixes_it = |name: &str| {
            let fixed = self.to.with_missing_name(&reference.path, name);
            fixed.is_some_and(|fixed| {
                resolver.arrives(&resolver.walk(&self.to.base, &fixed), self.query)
            })
        };
        let listing = resolver.files.listing(&self.to.reached);
        let is_near = |name: &str| words::is_typo(name, missing);
        if self.to.state == State::Missing
            && listing.names().any(|name| is_near(name) && fixes_it(name))
        {
            return true;
        }
        reference.is_bare_name()
            && path::is_markdown(missing)
            && self.layout().file_names().any(is_near)
    }

    /// Every project has a README and a `src/`, so finding one at another depth proves nothing.
    fn is_surely_at_other_depth(&self) -> bool {
        let names = names_in(&self.reference().path).count();
        let is_file = self.resolver.files.is_file(&self.to.path);
        is_file && (names > 1 || !is_commonplace(self.reference().name()))
    }

    /// Whether the stage that the path leads into promises that name in another folder.
    fn is_promised_elsewhere(&self) -> bool {
        if self.reference().is_bare_name() || !self.query.reading.is_followed() {
            return false;
        }
        let Some(stage) = self.resolver.contracts.stage_at(&self.to.reached) else {
            return false;
        };
        let promised = self.resolver.outputs.promised_files(&stage);
        promised
            .iter()
            .any(|promise| promise.name() == self.reference().name())
    }

    /// Whether it lies where the workspace keeps what outlasts a run.
    fn is_stable(&self) -> bool {
        let is_set_up = path::name(&self.to.reached) == "setup";
        !self.reference().is_bare_name()
            && (is_set_up || self.resolver.folders.is_reference(&self.to.reached))
    }

    fn silence(&self) -> Option<Silence> {
        let folders = &self.resolver.folders;
        let submodule = folders.submodule_of(&self.to.path);
        if submodule.is_some_and(|folder| self.resolver.files.listing(folder).entries.is_empty()) {
            Some(Silence::Submodule)
        } else if path::segments(&self.reference().path)
            .any(|name| self.resolver.files.config.is_input_folder(name))
        {
            Some(Silence::InputFolder)
        } else if self.to.state == State::Missing && self.is_ignored() {
            Some(Silence::Ignored)
        } else {
            None
        }
    }

    fn is_ignored(&self) -> bool {
        let (files, reference) = (&self.resolver.files, self.reference());
        let is_ignored =
            |path: &Path, is_folder| files.index.is_git_ignored(&files.project, path, is_folder);
        let mut places = vec![self.to.path.clone()];
        // Where part of the path exists, that settles the base.
        if self.to.depth(&reference.path) == 0 {
            let bases = usual_bases(files, &reference.path, self.query.origin);
            places.extend(bases.iter().map(|base| path::join(base, &reference.path)));
        }
        // A wikilink leaves out the `.md` that a rule such as `!*.md` goes by.
        let is_a_note = reference.form == Form::Wikilink && reference.names_a_folder();
        if is_a_note {
            for place in &mut places {
                place.as_mut_os_string().push(".md");
            }
        }
        // A workspace that is itself ignored is on its author's machine, where nothing is missing for that reason.
        places
            .iter()
            .any(|place| is_ignored(place, reference.names_a_folder() && !is_a_note))
            && !is_ignored(self.query.origin.file, false)
    }

    /// Whether it leads out of the project, if it is followed from its own file.
    pub(super) fn leaves_project(&self) -> bool {
        let as_written = path::join(self.query.origin.folder(), &self.reference().path);
        self.reference().is_dotted() && !as_written.is_within(&self.resolver.files.project)
    }

    /// Whether the file that names it also says to write it, or has it in an output folder.
    fn is_written_by_its_file(&self) -> bool {
        let (reference, config) = (self.reference(), &self.resolver.files.config);
        self.meaning.paths.iter().any(|(other, reading)| {
            let is_the_same = other.path == reference.path
                || (reference.is_bare_name() && other.name() == reference.name());
            is_the_same
                && (reading.role == Role::Output
                    || path::segments(&other.path).any(|name| config.is_output_folder(name)))
        })
    }

    fn doubt(&self, fault: Fault, is_proven: bool) -> Option<Doubt> {
        let (resolver, reference, to) = (self.resolver, self.reference(), self.to);
        let is_misspelt = is_proven && fault != Fault::WrongDepth;
        if self.zone != Zone::Live && !is_misspelt && !self.stays_with_its_file() {
            return Some(Doubt::WrittenForElsewhere);
        }
        if is_proven {
            return None;
        }
        if to.state == State::Outside || (self.leaves_project() && fault == Fault::WrongDepth) {
            return Some(Doubt::Outside);
        }
        if fault != Fault::Missing {
            return None;
        }
        let names_no_file = reference.names_a_folder() || pattern::is_pattern(reference.name());
        if names_no_file && reference.form != Form::Wikilink {
            Some(Doubt::DroppedFolder)
        } else if self.may_be_a_blank() {
            Some(Doubt::Blank)
        } else if !to.reached.is_within(&to.base) && !reference.is_dotted() {
            Some(Doubt::MissingBase)
        } else if to.unreached().count() > 1 && resolver.files.listing(&to.reached).is_empty() {
            Some(Doubt::EmptyFolder)
        } else if self.query.reading.confidence == Confidence::Guessed
            && self.is_written_by_its_file()
        {
            Some(Doubt::WrittenInPassing)
        } else if self.is_stable() {
            None
        } else if resolver
            .outputs
            .is_written_in_passing(&to.path, reference.is_bare_name())
        {
            Some(Doubt::WrittenInPassing)
        } else if resolver.outputs.promise_for(&to.path).is_some() {
            Some(Doubt::PromisedFolder)
        } else if self.is_shorthand() {
            Some(Doubt::Shorthand)
        } else {
            None
        }
    }

    /// Whether the path leads into a folder that every copy of a template takes along, wherever it goes.
    fn stays_with_its_file(&self) -> bool {
        let folders = &self.resolver.folders;
        let is_in_folder = self.to.state == State::Missing
            && self.to.unreached().count() == 1
            && !self.reference().is_bare_name();
        // A table of tasks may name a file that only the copies are given.
        let (reference, reading) = (self.reference(), self.query.reading);
        let is_part_of_it = self.is_entry()
            && (reference.is_dotted()
                || reference.name() == CONTEXT
                || reading.place == Place::Inputs);
        is_in_folder
            && (folders.is_reference(&self.to.reached) || is_part_of_it)
            && folders.zone(&self.to.path) == self.zone
    }
}
