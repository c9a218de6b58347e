//! The files and folders that fill a path's blank: `input/ames-call.md`, for `input/[client]-call.md`.

use std::path::{Path, PathBuf};

use super::blanks::name_of_blank;
use super::names::{key, words_in};
use crate::model::{CONTEXT, MAPS, Words, pattern};
use crate::path::{self, Within};
use crate::workspace::folders::folder_zone;
use crate::workspace::{Workspace, Zone};

/// What a blank form is called, without accents.
const FORM: [&str; 9] = [
    "template",
    "templates",
    "blank",
    "vorlage",
    "modele",
    "plantilla",
    "modelo",
    "modello",
    "sjabloon",
];

/// The first name in a path that has a certain blank.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    /// The path as far as that name.
    pub path: PathBuf,
    /// The blank as it is written.
    pub blank: String,
    /// The whole path, where it goes on below.
    below: Option<PathBuf>,
}

/// A file or folder that fits a [`Slot`].
pub(super) struct Filler {
    pub path: PathBuf,
    /// The longest text that the blank can stand for.
    pub value: String,
    /// Whether it can stand for no other. Under `[client]-*.md`, `ames-co-call.md` fits in two ways.
    pub is_certain: bool,
}

impl Filler {
    /// Its path without the value.
    pub fn place(&self) -> PathBuf {
        place_of(&self.path, &self.value)
    }
}

pub(super) fn place_of(path: &Path, value: &str) -> PathBuf {
    path.with_file_name(format!(
        "*{}",
        key(&path::name(path).replacen(value, "", 1))
    ))
}

/// Whether a name is that of a form to be copied for each run: `_template`, `new-client`, `[client]`.
pub fn is_a_form(value: &str, blank: &str) -> bool {
    let (words, blank) = (Words::new(value), Words::new(blank));
    let says_form = |word: &str| FORM.contains(&word) || blank.has(word);
    pattern::blank(value).is_some_and(|at| at.len() == value.len())
        || (words.iter().any(says_form)
            && words
                .iter()
                .all(|word| says_form(word) || ["new", "name"].contains(&word)))
}

pub(super) fn is_an_archive(folder: &str) -> bool {
    folder_zone(folder) == Zone::Archive
}

/// Whether a file explains its folder, and so is no run's.
pub(super) fn is_a_guide(name: &str) -> bool {
    path::is_readme(name) || name == CONTEXT || MAPS.contains(&name)
}

impl Slot {
    pub fn of(workspace: &Workspace, path: &Path, wanted: impl Fn(&str) -> bool) -> Option<Self> {
        let inside = path::ancestors(path)
            .take_while(|slot| slot.is_within(&workspace.project) && *slot != workspace.project);
        let slots = inside.filter_map(|slot| {
            let is_wanted = |blank: &&str| name_of_blank(blank).is_some_and(|name| wanted(&name));
            Some((slot, pattern::blanks(path::name(slot)).find(is_wanted)?))
        });
        let (slot, blank) = slots.last()?;
        Some(Self {
            path: slot.to_owned(),
            blank: blank.to_owned(),
            below: (slot != path).then(|| path.to_owned()),
        })
    }

    fn written(&self) -> &str {
        path::name(&self.path)
    }

    /// Whether the path goes on below it, so that folders fill it.
    pub fn has_files_below(&self) -> bool {
        self.below.is_some() || path::extension(self.written()).is_none()
    }

    /// How much of its name is fixed.
    pub fn fixed_length(&self) -> usize {
        pattern::fixed_length(self.written())
    }

    /// Whether a name fits with this value in the blank.
    pub fn fits(&self, name: &str, value: &str) -> bool {
        let fill = |blank: &str| (blank == self.blank).then(|| value.to_owned());
        pattern::matches(&pattern::fill(self.written(), fill), name)
    }

    /// Whether the path goes on below the blank, and a folder that fills it has no such file.
    pub fn lacks_its_file(&self, workspace: &Workspace, folder: &Path) -> bool {
        let below = self.below.as_ref();
        let file = below.and_then(|below| path::rebase(below, &self.path, folder));
        file.is_some_and(|file| workspace.files.files_fitting(&file).is_empty())
    }

    pub fn fillers(&self, workspace: &Workspace) -> Vec<Filler> {
        // Beside the workspace's own folders, only one that has the file is a run's.
        let is_at_the_top = workspace.root().is_within(path::parent(&self.path));
        let whole = self.below.as_ref().filter(|_| is_at_the_top);
        let (written, depth) = (self.written(), self.path.iter().count());
        let names_files = self.below.is_none() && pattern::blank(written) != Some(0..written.len());
        let names_folders = self.has_files_below();
        let mut found: Vec<Filler> = Vec::new();
        let mut last = PathBuf::new();
        for file in workspace.files.files_fitting(whole.unwrap_or(&self.path)) {
            if names_files && pattern::matches(written, path::name(&file)) {
                found.extend(self.file(file));
            } else if names_folders && !(last.has_root() && file.is_within(&last)) {
                last = file.iter().take(depth).collect();
                found.extend(
                    (last != file)
                        .then(|| self.folder(workspace, &last))
                        .flatten(),
                );
            }
        }
        found.retain(|Filler { value, .. }| {
            !value.starts_with('_') && !is_a_form(value, &self.blank) && !key(value).is_empty()
        });
        found
    }

    fn folder(&self, workspace: &Workspace, folder: &Path) -> Option<Filler> {
        let name = path::name(folder);
        let is_the_workspaces = workspace.folders.holds_references(name)
            || workspace.config.is_output_folder(name)
            || workspace.config.is_input_folder(name)
            || workspace
                .layout
                .groups()
                .any(|stages| stages[0].group().is_within(folder))
            || workspace.layout.is_stage(folder);
        if is_the_workspaces || is_an_archive(name) {
            return None;
        }
        // All of `[date]-[client]/` tells its run from the next.
        let value = match pattern::fillings(self.written(), name)?[..] {
            [(_, value)] => value,
            _ => name,
        };
        Some(Filler {
            path: folder.to_owned(),
            value: value.to_owned(),
            is_certain: true,
        })
    }

    fn file(&self, file: PathBuf) -> Option<Filler> {
        let name = path::name(&file);
        if is_a_guide(name) || self.blank == "YYYY" || name == self.written() {
            return None;
        }
        let fillings = pattern::fillings(self.written(), name).unwrap_or_default();
        // A date or a number ends where its digits do.
        let is_pinned = |(blank, value): &(&str, &str)| {
            *blank == self.blank || !value.contains(char::is_alphabetic)
        };
        let own = fillings.iter().find(|(blank, _)| *blank == self.blank);
        let (value, is_certain) = match own {
            Some((_, value)) if fillings.iter().all(is_pinned) => (*value, true),
            _ => {
                let values = self.values_in(name);
                let longest = values.iter().max_by_key(|value| value.len())?;
                (*longest, values.len() == 1)
            }
        };
        Some(Filler {
            value: value.to_owned(),
            is_certain,
            path: file,
        })
    }

    /// Each stretch of whole words that the blank can stand for.
    fn values_in<'a>(&self, name: &'a str) -> Vec<&'a str> {
        let words = words_in(name);
        let mut values = Vec::new();
        for (at, first) in words.iter().enumerate() {
            values.extend(words[at..].iter().map(|last| &name[first.start..last.end]));
        }
        values.retain(|value| self.fits(name, value));
        // `[date]-[client]-*.md` leaves the date out of the run.
        if values
            .iter()
            .any(|value| value.starts_with(char::is_alphabetic))
        {
            values.retain(|value| value.starts_with(char::is_alphabetic));
        }
        values
    }
}
