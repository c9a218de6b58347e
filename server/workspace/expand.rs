//! The files that a reference stands for: itself, a folder's, or a pattern's matches.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Resolution, State, Workspace};
use crate::index::Filter;
use crate::limits;
use crate::model::pattern;

#[derive(Default)]
pub struct Expansion {
    pub files: BTreeSet<PathBuf>,
    /// Whether there were more than the limit.
    pub is_cut: bool,
    folders: usize,
}

impl Workspace {
    /// Hidden files and an output folder's README are left out, unless they are named outright.
    pub fn expand(&self, to: &Resolution) -> Expansion {
        let mut expansion = Expansion::default();
        match to.state {
            State::File => expansion.files.extend([to.path.clone()]),
            State::Folder | State::Pattern | State::Unwritten => {
                self.collect(
                    &to.reached,
                    &to.unreached().collect::<Vec<_>>(),
                    &mut expansion,
                );
            }
            _ => {}
        }
        expansion
    }

    /// Every file under a folder, whether or not git ignores it.
    pub fn files_in(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let mut expansion = Expansion::default();
        if self.is_folder(folder) == Some(true) {
            self.collect(folder, &[], &mut expansion);
        }
        expansion.files
    }

    /// The files that fit a path with patterns in it.
    pub fn files_fitting(&self, path: &Path) -> BTreeSet<PathBuf> {
        let mut expansion = Expansion::default();
        if let Ok(below) = path.strip_prefix(&self.project) {
            self.collect(
                &self.project,
                &below
                    .iter()
                    .filter_map(|name| name.to_str())
                    .collect::<Vec<_>>(),
                &mut expansion,
            );
        }
        expansion.files
    }

    fn collect(&self, folder: &Path, rest: &[&str], into: &mut Expansion) {
        into.folders += 1;
        into.is_cut |= into.folders > limits::MATCHES;
        if into.is_cut {
            return;
        }
        let (wanted, after) = rest
            .split_first()
            .map_or(("*", rest), |(first, after)| (*first, after));
        let is_deep = wanted == "**";
        if is_deep && !after.is_empty() {
            self.collect(folder, after, into);
        }
        let listing = self.listing(folder);
        let candidates = listing
            .get(wanted)
            .map_or(&listing.entries[..], std::slice::from_ref);
        let is_output = self.output_folder_of(folder).is_some();
        for entry in candidates {
            let name = &*entry.name;
            let is_scenery = name.starts_with('.')
                || ["Thumbs.db", "desktop.ini"].contains(&name)
                || Filter::never_enters(name)
                || (is_output && name.to_lowercase().starts_with("readme"));
            let is_named = crate::path::same_name(name, wanted);
            if !is_named && (is_scenery || !(wanted == "*" || pattern::matches(wanted, name))) {
                continue;
            }
            if entry.is_folder {
                // A glob that ends in a file's name is not after folders, and a linked folder could loop.
                if is_named
                    || (entry.link.is_none()
                        && (!after.is_empty() || crate::path::extension(wanted).is_none()))
                {
                    self.collect(&folder.join(name), if is_deep { rest } else { after }, into);
                }
            } else if after.is_empty() {
                into.is_cut |= into.files.len() >= limits::MATCHES;
                if !into.is_cut {
                    into.files.insert(folder.join(name));
                }
            }
        }
    }
}
