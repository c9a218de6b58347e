//! The files that a path stands for: itself, a folder's, or a pattern's matches.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::Files;
use super::resolution::{Resolution, State};
use crate::index::{Entry, Filter};
use crate::limits;
use crate::model::pattern;
use crate::path::{self, Within};

/// The limit where a run must not be missed because there are many.
const ALL: usize = limits::FOLDERS;

/// The files found for one path.
#[derive(Default)]
pub struct Expansion {
    pub files: BTreeSet<PathBuf>,
    /// Whether there were more than the limit.
    pub is_cut: bool,
}

/// An expansion under way.
struct Walk {
    /// Nearly in order, so that sorting them at the end compares far fewer paths than a set would.
    files: Vec<PathBuf>,
    is_cut: bool,
    folders_seen: usize,
    /// The most files, and the most folders.
    limit: usize,
}

impl Files {
    /// Hidden files, duplicates and an output folder's README are left out, unless they are named outright.
    pub fn expand(&self, to: &Resolution) -> Expansion {
        self.expand_up_to(limits::MATCHES, to)
    }

    /// [`Self::expand`], however many files there are.
    pub fn expand_all(&self, to: &Resolution) -> Expansion {
        self.expand_up_to(ALL, to)
    }

    fn expand_up_to(&self, limit: usize, to: &Resolution) -> Expansion {
        match to.state {
            State::File => Expansion {
                files: [to.path.clone()].into(),
                is_cut: false,
            },
            _ if to.is_sound() => self.find(limit, &to.reached, &to.path),
            _ => Expansion::default(),
        }
    }

    /// Every file under a folder, whether or not git ignores it.
    pub fn files_in(&self, folder: &Path) -> BTreeSet<PathBuf> {
        match self.is_folder(folder) {
            Some(true) => self.files_in_unlisted(folder),
            _ => BTreeSet::new(),
        }
    }

    /// The same, for a folder that a crowd hides from the listing above it.
    pub(super) fn files_in_unlisted(&self, folder: &Path) -> BTreeSet<PathBuf> {
        self.find(ALL, folder, folder).files
    }

    /// The files that fit a path with patterns in it.
    pub fn files_fitting(&self, path: &Path) -> BTreeSet<PathBuf> {
        if !path.is_within(&self.project) {
            return BTreeSet::new();
        }
        self.find(ALL, &self.project, path).files
    }

    /// [`Self::files_fitting`] for a path that leaves the project, up to the usual limit.
    pub fn files_outside(&self, path: &Path) -> BTreeSet<PathBuf> {
        let mut folders = path.ancestors().skip(1);
        let Some(base) = folders.find(|above| self.index.disk().is_folder(above)) else {
            return BTreeSet::new();
        };
        let drive = folders.last().unwrap_or(base);
        let everything = Self::new(&self.index, &self.layout, &self.config, drive);
        everything.find(limits::MATCHES, base, path).files
    }

    /// The files that fit a path, of which `folder` is a part that exists.
    fn find(&self, limit: usize, folder: &Path, path: &Path) -> Expansion {
        let mut walk = Walk {
            files: Vec::new(),
            is_cut: false,
            folders_seen: 0,
            limit,
        };
        self.collect(
            folder,
            &path::names_below(folder, path).collect_vec(),
            &mut walk,
        );
        Expansion {
            files: BTreeSet::from_iter(walk.files),
            is_cut: walk.is_cut,
        }
    }

    /// Adds what the names in `rest` lead to from `folder`. With none left, that is everything below it.
    fn collect(&self, folder: &Path, rest: &[&str], into: &mut Walk) {
        into.folders_seen += 1;
        into.is_cut |= into.folders_seen > into.limit;
        if into.is_cut || !self.is_inside(folder) {
            return;
        }
        let (wanted, after) = match rest {
            [first, after @ ..] => (*first, after),
            [] => ("*", rest),
        };
        let is_deep = wanted == "**";
        if is_deep && !after.is_empty() {
            self.collect(folder, after, into);
        }
        let listing = self.listing(folder);
        // A form that has the blank in its own name hides none of the files that fill it.
        let is_a_form =
            || pattern::blank(wanted).is_some() && !self.layout.root.is_within(folder.join(wanted));
        let named = listing
            .get(wanted)
            .filter(|_| !(into.limit == ALL && is_a_form()));
        // A glob that ends in a file's name is not after folders.
        let wants_folders = !after.is_empty() || path::extension(wanted).is_none();
        for entry in named.map_or(&listing.entries[..], std::slice::from_ref) {
            let matches = || wanted == "*" || pattern::matches(wanted, &entry.name);
            if named.is_none() && (!matches() || self.is_clutter(folder, entry)) {
                continue;
            }
            let path = folder.join(&*entry.name);
            if named.is_none() && self.duplicate(&path).is_some() {
                continue;
            }
            if entry.is_folder {
                // A linked folder could loop.
                if named.is_some() || (wants_folders && entry.link.is_none()) {
                    self.collect(&path, if is_deep { rest } else { after }, into);
                }
            } else if after.is_empty() {
                into.is_cut |= into.files.len() >= into.limit;
                if !into.is_cut {
                    into.files.push(path);
                }
            }
        }
    }

    /// Whether a file is the system's or a tool's, or only holds an output folder open.
    pub fn is_clutter(&self, folder: &Path, entry: &Entry) -> bool {
        let name = &*entry.name;
        let is_in_output = || {
            let below_project = folder.strip_prefix(&self.project).into_iter().flatten();
            below_project
                .filter_map(|name| name.to_str())
                .any(|name| self.config.is_output_folder(name))
        };
        name.starts_with('.')
            || is_backup(name)
            || ["Thumbs.db", "desktop.ini"].contains(&name)
            || Filter::never_enters(name)
            || (path::is_readme(name) && is_in_output())
    }
}

/// What editors and merges keep beside a file: `~$a.docx`, `a.md~`, `#a.md#`, `a.md.bak`.
fn is_backup(name: &str) -> bool {
    let has_ending = name.rsplit_once('.').is_some_and(|(original, ending)| {
        ["bak", "orig", "save", "tmp"].contains(&ending) && path::extension(original).is_some()
    });
    has_ending
        || name.starts_with("~$")
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
}
