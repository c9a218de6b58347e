//! What a person keeps out of git on this machine.
//!
//! What is checked must be the same on every machine, so that goes by the repository's own ignore files. What is
//! private goes by all that git reads here, the person's global ignore file included.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, gitconfig_excludes_path};
use rustc_hash::FxHashMap;

use super::Index;
use super::git::{GITIGNORE, GitFolders, ignores, read_rules, setting};
use crate::disk::Disk;
use crate::path::{self, Within};

/// Where what will be at a path is now, if it is anywhere.
type Origin<'a> = Box<dyn Fn(&Path) -> Option<PathBuf> + 'a>;

/// Reads each ignore file once, so keep one only for as long as one change is planned.
pub struct Privacy<'a> {
    disk: &'a dyn Disk,
    /// The repository's folder, or the project's if there is none yet.
    top: PathBuf,
    origin: Origin<'a>,
    /// By folder, and by whether any letter case is to match.
    known: RefCell<FxHashMap<(PathBuf, bool), Rules>>,
}

/// What holds in one folder.
#[derive(Clone, Default)]
struct Rules {
    /// The weakest first.
    files: Vec<Rc<Gitignore>>,
    is_any_case: bool,
    is_folder_ignored: bool,
}

impl Rules {
    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        self.is_folder_ignored || ignores(&self.files, path, is_folder)
    }
}

impl Index {
    /// See [`Privacy::is_private`], which is the one to ask of many paths.
    pub fn is_private(&self, project: &Path, path: &Path, is_folder: bool) -> bool {
        Privacy::new(self, project).is_private(path, is_folder)
    }
}

impl<'a> Privacy<'a> {
    pub fn new(index: &'a Index, project: &Path) -> Self {
        Self::after_moves(index, project, |path| Some(path.to_owned()))
    }

    /// For the disk as it will be once some things have moved, each with the ignore files that it holds.
    pub fn after_moves(
        index: &'a Index,
        project: &Path,
        origin: impl Fn(&Path) -> Option<PathBuf> + 'a,
    ) -> Self {
        let top = index.repository_for(project, project);
        Self {
            disk: index.disk(),
            top: top.unwrap_or_else(|| project.to_owned()),
            origin: Box::new(origin),
            known: RefCell::default(),
        }
    }

    /// Whether git ignores a path here, or would on a disk that ignores letter case. The path need not exist.
    pub fn is_private(&self, path: &Path, is_folder: bool) -> bool {
        self.is_ignored(path, is_folder) || self.ignores(path, is_folder, true)
    }

    /// Whether git ignores a path here.
    pub fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        self.ignores(path, is_folder, false)
    }

    fn ignores(&self, path: &Path, is_folder: bool, is_any_case: bool) -> bool {
        path.is_within(&self.top)
            && path != self.top
            && self
                .rules_in(path::parent(path), is_any_case)
                .ignores(path, is_folder)
    }

    fn rules_in(&self, folder: &Path, is_any_case: bool) -> Rules {
        let key = (folder.to_owned(), is_any_case);
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        let existing =
            |name: &str| (self.origin)(&folder.join(name)).filter(|now| self.disk.is_taken(now));
        let git = existing(".git");
        let mut rules = if git.is_some() || folder == self.top {
            self.repository_rules(
                folder,
                git.as_deref().map_or(folder, path::parent),
                is_any_case,
            )
        } else {
            let above = self.rules_in(path::parent(folder), is_any_case);
            Rules {
                is_folder_ignored: above.ignores(folder, true),
                ..above
            }
        };
        if let Some(file) = existing(GITIGNORE) {
            rules
                .files
                .push(read_rules(self.disk, &file, folder, rules.is_any_case).into());
        }
        self.known.borrow_mut().insert(key, rules.clone());
        rules
    }

    /// The global ignore file and `info/exclude`, for a repository that will be at `top` and is at `now`.
    fn repository_rules(&self, top: &Path, now: &Path, is_any_case: bool) -> Rules {
        let git = GitFolders::of(self.disk, now).common;
        let own_setting = |name| setting(self.disk, &git.join("config"), name);
        let is_any_case = is_any_case || own_setting("ignorecase").as_deref() == Some("true");
        let global = match own_setting("excludesfile") {
            Some(named) => match named.strip_prefix("~/") {
                Some(rest) => std::env::home_dir().map(|home| home.join(rest)),
                None => Some(now.join(named)),
            },
            None => gitconfig_excludes_path(),
        };
        let files = global.into_iter().chain([git.join("info").join("exclude")]);
        Rules {
            files: files
                .map(|file| read_rules(self.disk, &file, top, is_any_case).into())
                .collect(),
            is_any_case,
            is_folder_ignored: false,
        }
    }
}
