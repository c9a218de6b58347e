//! Whether a path that leads nowhere is a fault. Every reason for silence is named here, and nowhere else.

use std::path::Path;

use super::{Link, Role, State, Workspace};
use crate::model::vocabulary::{ADDING, PLANNED, SUPPOSING, Words};
use crate::model::{Form, Site, StageName, pattern};
use crate::path::Within;
use crate::{path, words};

const GITHUB: [&str; 6] = [
    "issues",
    "pulls",
    "wiki",
    "releases",
    "actions",
    "discussions",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NoSuchStage,
    WrongCase,
    WrongDepth,
    Missing,
}

/// Why a path that leads nowhere is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    /// It stands in running text, a remark, a table that describes files, an example, Outputs, or under "Do NOT load".
    NotADependency,
    /// It is in a template, and works once that is copied.
    Template,
    /// It leaves the project.
    Outside,
    /// It is a branch, a package, a word with a slash, a name alone, or another project's path.
    NotClearlyAPath,
    /// The row says that it may be absent.
    Optional,
    /// The row says that someone makes it, or a person drops it in an input folder.
    MadeLater,
    /// The row speaks of the repository that a run works on.
    AnotherProject,
    /// It is a folder that git drops when it is empty.
    EmptyFolder,
    /// git ignores it, so only its author has it.
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Sound,
    Fault(Fault),
    Silent(Silence),
}

impl Workspace {
    /// The tests run in this order, so that an excuse never hides a renamed stage, a wrong depth or a plain slip.
    pub fn judge(&self, link: Link) -> Verdict {
        let Link {
            source,
            reference,
            to,
        } = link;
        let is_dependency = is_dependency(link);
        match to.state {
            _ if to.is_sound() => Verdict::Sound,
            _ if source.role == Role::Other
                || matches!(reference.site, Site::Skip | Site::Output | Site::Example) =>
            {
                Verdict::Silent(Silence::NotADependency)
            }
            _ if self.leaves_from_template(link) => Verdict::Silent(Silence::Template),
            State::WrongCase(_) if is_spelled_as_a_path(link, is_dependency) => {
                Verdict::Fault(Fault::WrongCase)
            }
            State::Missing if self.names_a_lost_stage(link, is_dependency) => {
                Verdict::Fault(Fault::NoSuchStage)
            }
            _ if !is_dependency && !self.is_listed_with_a_slip(link) => {
                Verdict::Silent(Silence::NotADependency)
            }
            State::WrongDepth(_) => Verdict::Fault(Fault::WrongDepth),
            State::Outside => Verdict::Silent(Silence::Outside),
            _ if !self.is_clearly_a_path(link) => Verdict::Silent(Silence::NotClearlyAPath),
            _ if self.stops_at_a_slip(to) => Verdict::Fault(Fault::Missing),
            _ if reference.cues.optional => Verdict::Silent(Silence::Optional),
            _ if reference.cues.made_later || self.is_dropped_in(link) => {
                Verdict::Silent(Silence::MadeLater)
            }
            _ if is_another_projects(link) => Verdict::Silent(Silence::AnotherProject),
            _ if self.is_an_empty_folder(link) => Verdict::Silent(Silence::EmptyFolder),
            _ if self.is_ignored(link) => Verdict::Silent(Silence::Ignored),
            _ => Verdict::Fault(Fault::Missing),
        }
    }

    /// Whether a path that is only listed or remarked on is so near a markdown file that it must mean it.
    fn is_listed_with_a_slip(&self, link: Link) -> bool {
        let Link {
            source,
            reference,
            to,
        } = link;
        let is_bullet = || {
            source.text[source.lines().around(reference.entry.start).start..reference.entry.start]
                .contains(['-', '*', '+', '.'])
        };
        let is_listed = match reference.site {
            Site::Input => !reference.is_bare_name(),
            Site::Route => reference.leads && source.role.routes(),
            _ => {
                reference.leads && source.role.routes() && !reference.is_bare_name() && is_bullet()
            }
        };
        is_listed
            && path::is_markdown(reference.name())
            && (matches!(to.state, State::WrongDepth(_)) || self.stops_at_a_slip(to))
    }

    /// Whether a path, followed as written from its own file's folder, ends outside the project.
    pub fn leaves_project(
        &self,
        Link {
            source, reference, ..
        }: Link,
    ) -> bool {
        !path::join(source.folder(), &reference.path).is_within(&self.project)
    }

    fn leaves_from_template(
        &self,
        link @ Link {
            source, reference, ..
        }: Link,
    ) -> bool {
        let is_marked = self.index.listing(&self.project).marks_project();
        let mut folders = source.folder().ancestors().take_while(|folder| {
            folder.is_within(&self.project) && !(is_marked && *folder == self.project)
        });
        let is_template = |name: &str| {
            name.to_lowercase().contains("template") && StageName::parse(name).is_none()
        };
        reference.is_dotted()
            && self.leaves_project(link)
            && folders.any(|folder| is_template(path::name(folder)))
    }

    fn names_a_lost_stage(
        &self,
        Link {
            source,
            reference,
            to,
        }: Link,
        is_dependency: bool,
    ) -> bool {
        let Some(lost) = to
            .unreached()
            .next()
            .filter(|name| !pattern::is_pattern(name))
            .and_then(StageName::parse)
        else {
            return false;
        };
        let siblings: Vec<StageName> = self
            .layout
            .siblings(&to.reached)
            .iter()
            .filter_map(|stage| stage.numbered())
            .collect();
        if siblings.is_empty() {
            return false;
        }
        // `12-factor` and `30-day` are shaped like stages, so a name alone needs more to count as one.
        let is_kin = siblings
            .iter()
            .any(|stage| stage.slug == lost.slug || words::is_slip(stage.slug, lost.slug));
        let is_padded = lost.label().starts_with('0');
        let is_a_path = reference.path.contains('/') && (is_padded || !reference.is_bare_name());
        let has_its_number = siblings.iter().any(|stage| stage.order() == lost.order());
        let line = source.lines().around(reference.span.start);
        let sentence = Words::new(
            source.text[line.start..reference.span.start]
                .replace("e.g.", "eg")
                .rsplit(". ")
                .next()
                .unwrap_or_default(),
        );
        let rest =
            || Words::new(&source.text[reference.span.end..line.end.max(reference.span.end)]);
        let is_a_stand_in = Words::new(lost.slug).has(&["name", "previous", "prev"]) && !is_kin;
        let is_to_come = !is_kin
            && !has_its_number
            && (rest().has(PLANNED)
                || sentence.has(PLANNED)
                || (!is_dependency && sentence.has(ADDING)));
        match () {
            () if is_a_stand_in || (is_to_come && reference.site != Site::Input) => false,
            () if is_dependency => {
                is_kin
                    || is_a_path
                    || (reference.leads && (is_padded || reference.site == Site::Route))
            }
            () if sentence.has(SUPPOSING) => false,
            () => {
                is_kin
                    || (has_its_number && is_padded && reference.form == Form::Code)
                    || (is_a_path && !reference.is_bare_name())
            }
        }
    }

    fn is_clearly_a_path(&self, link: Link) -> bool {
        let Link { reference, to, .. } = link;
        let name = reference.name();
        let is_named_markdown = path::is_markdown(name) && !name.starts_with('.');
        let has_shape = path::extension(name).is_some() || reference.path.ends_with('/');
        let has_first_folder = || to.depth(&reference.path) > 0 || self.stops_at_a_slip(to);
        match reference.form {
            _ if reference.path.starts_with('/') => has_shape && has_first_folder(),
            // On GitHub, `../../issues` leads to the repository's own pages.
            Form::Link
                if path::segments(&reference.path)
                    .find(|name| *name != "..")
                    .is_some_and(|first| GITHUB.contains(&first)) =>
            {
                has_shape
            }
            Form::Link => has_shape || reference.is_dotted(),
            Form::Wikilink => true,
            Form::Import => is_named_markdown || reference.is_dotted(),
            _ if reference.is_bare_name() => {
                reference.leads && (is_named_markdown || (has_shape && self.stops_at_a_slip(to)))
            }
            _ if reference.is_dotted() || (reference.leads && is_named_markdown) => true,
            _ => {
                has_first_folder()
                    && (has_shape || (reference.site == Site::Input && reference.leads))
            }
        }
    }

    fn is_dropped_in(&self, Link { reference, .. }: Link) -> bool {
        path::segments(&reference.path).any(|name| self.config.is_input_folder(name))
    }

    fn is_an_empty_folder(&self, Link { reference, to, .. }: Link) -> bool {
        let mut names = to.unreached();
        let Some(missing) = names
            .next()
            .filter(|name| path::extension(name).is_none() || reference.path.ends_with('/'))
        else {
            return false;
        };
        let is_in_stage = self.stages().iter().any(|stage| stage.folder == to.reached);
        let listing = self.listing(&to.reached);
        reference.form != Form::Wikilink
            && names.all(pattern::is_pattern)
            && (is_in_stage || self.config.is_reference_folder(missing))
            && words::nearest(missing, listing.folders().map(|entry| &*entry.name)).is_none()
    }

    fn is_ignored(
        &self,
        Link {
            source,
            reference,
            to,
        }: Link,
    ) -> bool {
        let may_be_folder =
            reference.path.ends_with('/') || path::extension(reference.name()).is_none();
        let is_ignored = |path: &Path| {
            self.index
                .is_git_ignored(&self.project, path, may_be_folder)
        };
        // Where part of the path exists, that settles the base.
        let others = if to.depth(&reference.path) > 0 {
            Vec::new()
        } else {
            self.bases_from(&source.path, &reference.path)
        };
        // A workspace that is itself ignored is on its author's machine, where nothing is missing for that reason.
        !self
            .index
            .is_git_ignored(&self.project, &source.path, false)
            && (is_ignored(&to.path)
                || others
                    .iter()
                    .any(|base| is_ignored(&path::join(base, &reference.path))))
    }
}

fn is_dependency(link: Link) -> bool {
    let is_meant = matches!(
        link.reference.site,
        Site::Input | Site::Route | Site::Load | Site::Prose
    );
    match link.reference.form {
        Form::Link => is_meant,
        Form::Import => is_meant && (link.source.role.routes() || link.is_followed()),
        _ => {
            link.is_followed()
                && !link.reference.cues.described
                && (link.reference.leads || link.reference.site != Site::Route)
        }
    }
}

/// A `../` into a folder that is here means this project, whatever the row says of a repository.
fn is_another_projects(Link { reference, to, .. }: Link) -> bool {
    reference.cues.elsewhere && !(reference.is_dotted() && to.depth(&reference.path) > 0)
}

/// `Input/Output` and `Readme` are words, whatever files there are.
fn is_spelled_as_a_path(Link { reference, .. }: Link, is_dependency: bool) -> bool {
    let has_extension = path::extension(reference.name()).is_some();
    match reference.is_bare_name() {
        true => {
            (is_dependency && reference.leads && (has_extension || reference.form != Form::Bare))
                || reference.form == Form::Link
                || (reference.form == Form::Code && path::is_markdown(reference.name()))
        }
        false => {
            has_extension
                || reference.path.ends_with('/')
                || reference.is_dotted()
                || (is_dependency && reference.leads)
        }
    }
}
