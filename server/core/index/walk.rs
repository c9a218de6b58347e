//! Which files are checked. Ignore files choose that, and never what exists.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;
use itertools::Itertools;

use super::{Index, Listing};
use crate::config::{self, Config};
use crate::{limits, path};

/// The folder of a workspace that holds its closed runs.
pub const CLOSED_RUNS: &str = "_closed-runs";
/// The folder of the records, beside the files that they are about.
pub const RECORDS: &str = ".icm-records";

const NEVER: [&str; 10] = [
    ".git",
    ".icm",
    RECORDS,
    CLOSED_RUNS,
    ".hg",
    ".svn",
    ".jj",
    "node_modules",
    ".venv",
    "__pycache__",
];

/// The ignore files and settings in force in one folder.
#[derive(Clone, Default)]
pub struct Filter {
    /// The weakest first: the repository's `exclude` file, then each `.gitignore` from the outermost.
    gitignores: Vec<Arc<Gitignore>>,
    pub config: Arc<Config>,
    pub depth: usize,
}

impl Filter {
    /// The filter for what a folder holds. The folder itself is taken as wanted, whatever ignores it.
    pub fn at(index: &Index, folder: &Path) -> Self {
        let mut filter = Self::default();
        for above in folder.ancestors().collect::<Vec<_>>().into_iter().rev() {
            // A rule that ignores the folder, such as `*` in a home folder's file, would hide all that it holds.
            if filter.git_ignores(above, true) {
                filter.gitignores.clear();
            }
            filter = filter.enter(index, &index.listing(above));
        }
        Self { depth: 0, ..filter }
    }

    /// The filter one folder down.
    pub fn enter(&self, index: &Index, listing: &Listing) -> Self {
        // A repository takes nothing from the folders above it.
        let Self {
            mut gitignores,
            config,
            ..
        } = if listing.is_repository() {
            Self::default()
        } else {
            self.clone()
        };
        gitignores.extend(index.exclude_in(listing));
        gitignores.extend(index.gitignore_in(listing));
        let config = index.config_in(listing).unwrap_or(config);
        Self {
            gitignores,
            config,
            depth: self.depth + 1,
        }
    }

    /// Whether a folder of this name belongs to a tool, whatever the ignore files say.
    pub fn never_enters(name: &str) -> bool {
        NEVER.contains(&name)
    }

    /// Whether to leave out something that lies directly in this filter's folder.
    pub fn skips(&self, path: &Path, is_folder: bool) -> bool {
        Self::never_enters(path::name(path))
            || (is_folder && holds_other_checkouts(path))
            || self.config.excludes(path, is_folder)
            || self.git_ignores(path, is_folder)
    }

    fn git_ignores(&self, path: &Path, is_folder: bool) -> bool {
        super::git::ignores(&self.gitignores, path, is_folder)
    }
}

/// Agents' tools keep their git worktrees in `.claude/worktrees/` and the like.
fn holds_other_checkouts(folder: &Path) -> bool {
    match path::name(folder) {
        "worktrees" => path::name(path::parent(folder)).starts_with('.'),
        name => name == ".worktrees",
    }
}

impl Index {
    /// The nearest folder at or above this one with `.git` or `icm.toml`, or the vault if that holds more.
    pub fn project_above(&self, folder: &Path) -> Option<PathBuf> {
        let marked = folder
            .ancestors()
            .find(|folder| self.listing(folder).marks_project());
        let marks = marked
            .map(Path::to_owned)
            .into_iter()
            .chain(self.vault_above(folder));
        marks.min_by_key(|folder| folder.as_os_str().len())
    }

    /// The Obsidian vault that a folder lies in, within its repository.
    pub fn vault_above(&self, folder: &Path) -> Option<PathBuf> {
        let is_a_vault = |listing: &Listing| {
            listing
                .get(".obsidian")
                .is_some_and(|entry| entry.is_folder)
        };
        let (vault, _) = self
            .way_up(folder)
            .find(|(_, listing)| is_a_vault(listing))?;
        Some(vault.to_owned())
    }

    /// A folder and those above it, as far as its repository goes.
    pub fn up_to_repository(&self, folder: &Path) -> Vec<PathBuf> {
        let way_up = self.way_up(folder);
        way_up.map(|(above, _)| above.to_owned()).collect()
    }

    /// The same, each with its listing.
    pub fn way_up<'a>(&self, folder: &'a Path) -> impl Iterator<Item = (&'a Path, Arc<Listing>)> {
        let listed = folder.ancestors().map(|above| (above, self.listing(above)));
        listed.take_while_inclusive(|(_, listing)| !listing.is_repository())
    }

    /// Whether git would ignore a path under `project`, which need not exist.
    pub fn is_git_ignored(&self, project: &Path, path: &Path, is_folder: bool) -> bool {
        self.is_left_out(project, path, is_folder, Filter::git_ignores)
    }

    /// Whether a search from `root` would pass a path by.
    pub fn is_skipped(&self, root: &Path, path: &Path, is_folder: bool) -> bool {
        self.is_left_out(root, path, is_folder, Filter::skips)
    }

    fn is_left_out(
        &self,
        root: &Path,
        path: &Path,
        is_folder: bool,
        test: fn(&Filter, &Path, bool) -> bool,
    ) -> bool {
        let Ok(below) = path.strip_prefix(root) else {
            return false;
        };
        let (mut filter, mut at, mut exists) = (Filter::at(self, root), root.to_owned(), true);
        for name in below {
            at.push(name);
            if test(&filter, &at, is_folder || at != path) {
                return true;
            }
            exists = exists && self.is_folder(&at) == Some(true);
            if exists {
                filter = filter.enter(self, &self.listing(&at));
            }
        }
        false
    }

    /// Every file under a folder that is not ignored, in order, without those in the folders that `enters` refuses.
    pub fn files_under(
        &self,
        root: &Path,
        mut enters: impl FnMut(&Listing, &Filter) -> bool,
    ) -> Vec<PathBuf> {
        let (mut files, mut folders) = (Vec::new(), 0);
        let mut waiting = vec![(self.listing(root), Filter::at(self, root))];
        while let Some((listing, filter)) = waiting.pop() {
            folders += 1;
            for entry in &listing.entries {
                let path = listing.path_of(entry);
                if filter.skips(&path, entry.is_folder) {
                    continue;
                }
                if !entry.is_folder {
                    files.push(path);
                } else if entry.link.is_none()
                    && filter.depth < limits::DEPTH
                    && folders < limits::FOLDERS
                {
                    let inner = self.listing(&path);
                    let inner_filter = filter.enter(self, &inner);
                    if enters(&inner, &inner_filter) {
                        waiting.push((inner, inner_filter));
                    }
                }
            }
        }
        files.sort_by(|one, other| path::order(one, other));
        files
    }
}

impl Listing {
    pub fn is_repository(&self) -> bool {
        self.get(".git").is_some()
    }

    pub fn marks_project(&self) -> bool {
        self.is_repository() || self.has_file(config::FILE_NAME)
    }
}
