//! What git ignores, read from its own files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Change, Index, Listing, file};
use crate::disk::Disk;
use crate::path::{self, Within};

pub(super) const GITIGNORE: &str = ".gitignore";

/// A repository's `.git/info/exclude`.
pub(super) struct Exclude {
    file: PathBuf,
    rules: Arc<Gitignore>,
}

impl Index {
    /// The top of the repository that a host would know a path by: that of `here` if the path lies in it, so that a
    /// submodule counts as a folder, and otherwise the path's own.
    pub fn repository_for(&self, here: &Path, path: &Path) -> Option<PathBuf> {
        let above = |path: &Path| {
            path.ancestors()
                .find(|folder| self.listing(folder).is_repository())
                .map(Path::to_owned)
        };
        above(here)
            .filter(|top| path.is_within(top))
            .or_else(|| above(path))
    }

    pub(super) fn gitignore_in(&self, listing: &Listing) -> Option<Arc<Gitignore>> {
        if !listing.has_file(GITIGNORE) {
            return None;
        }
        let file = listing.folder.join(GITIGNORE);
        let known = self.shared.gitignores.entry(file.clone());
        let rules =
            known.or_insert_with(|| read_rules(self.disk(), &file, &listing.folder, false).into());
        Some(rules.clone())
    }

    pub(super) fn exclude_in(&self, listing: &Listing) -> Option<Arc<Gitignore>> {
        if !listing.is_repository() {
            return None;
        }
        let read = || {
            let info = GitFolders::of(self.disk(), &listing.folder)
                .common
                .join("info");
            // For a missing folder, the one above would be watched, and git keeps that busy.
            if let Some(watcher) = self.watcher()
                && self.disk().is_folder(&info)
            {
                watcher.watch(&info);
            }
            let file = info.join("exclude");
            let rules = read_rules(self.disk(), &file, &listing.folder, false).into();
            Exclude { file, rules }
        };
        let known = self.shared.excludes.entry(listing.folder.clone());
        Some(known.or_insert_with(read).rules.clone())
    }

    /// Forgets the `exclude` files that may have changed, and returns the repositories that used them.
    pub(super) fn forget_excludes(&self, changes: &BTreeSet<Change>) -> Vec<PathBuf> {
        let mut repositories = Vec::new();
        self.shared.excludes.retain(|top, exclude| {
            let git = top.join(".git");
            let is_changed = changes.iter().any(|change| match change {
                Change::Text(file) => *file == exclude.file,
                Change::Name(path) | Change::Tree(path) => {
                    exclude.file.is_within(path) || git.is_within(path)
                }
            });
            if is_changed {
                repositories.push(top.clone());
            }
            !is_changed
        });
        repositories
    }
}

/// Where git keeps its own files. In a worktree or a submodule, `.git` is a file that names a folder elsewhere.
pub(super) struct GitFolders {
    pub own: PathBuf,
    /// What a repository's worktrees share.
    pub common: PathBuf,
}

impl GitFolders {
    pub fn of(disk: &dyn Disk, top: &Path) -> Self {
        let named_in = |file: &Path, prefix: &str| {
            let document = file::read(disk, file).ok()?;
            let named = document.text.strip_prefix(prefix)?.trim();
            disk.real(&path::parent(file).join(named)).ok()
        };
        let git = top.join(".git");
        let own = named_in(&git, "gitdir:").unwrap_or(git);
        let common = named_in(&own.join("commondir"), "").unwrap_or_else(|| own.clone());
        Self { own, common }
    }
}

/// The last value of a setting in a file of git's settings, for a name that only one section has.
pub(super) fn setting(disk: &dyn Disk, config: &Path, name: &str) -> Option<String> {
    let document = file::read(disk, config).ok()?;
    let mut pairs = document
        .text
        .lines()
        .filter_map(|line| line.split_once('='));
    let (_, value) = pairs.rfind(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
    Some(value.trim().trim_matches('"').to_owned())
}

/// The rules of an ignore file, for the paths under `folder`.
pub fn read_rules(disk: &dyn Disk, file: &Path, folder: &Path, is_any_case: bool) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    builder.allow_unclosed_class(false);
    // This never fails.
    let _ = builder.case_insensitive(is_any_case);
    if let Ok(document) = file::read(disk, file) {
        for line in document.text.lines() {
            // git skips a line that it cannot read, too.
            let _ = builder.add_line(None, &with_plain_braces(line));
        }
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// To git a brace is a plain character, and to the library `{a,b}` is a choice.
fn with_plain_braces(pattern: &str) -> String {
    let (mut escaped, mut follows_backslash) = (String::new(), false);
    for character in pattern.chars() {
        if matches!(character, '{' | '}') && !follows_backslash {
            escaped.push('\\');
        }
        escaped.push(character);
        follows_backslash = character == '\\' && !follows_backslash;
    }
    escaped
}

/// Whether the last of some ignore files that says anything of a path ignores it.
pub(super) fn ignores(files: &[impl AsRef<Gitignore>], path: &Path, is_folder: bool) -> bool {
    let verdicts = files
        .iter()
        .map(|file| file.as_ref().matched(path, is_folder));
    verdicts
        .rev()
        .find(|verdict| !verdict.is_none())
        .is_some_and(|verdict| verdict.is_ignore())
}
