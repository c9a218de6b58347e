//! Work that must not delay a keystroke: searching the roots, checking the workspaces that nobody has open, and the
//! slow rules of a large one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::diagnosis::Diagnosis;
use super::flags::Gathered;
use icm_core::index::Index;
use icm_core::rules::Options;
use icm_core::text::Unit;
use icm_core::workspace::{Search, Workspace, is_passed_by, search};

/// One piece of background work.
pub enum Task {
    /// Folders, each with the client's root that holds it.
    Search(Vec<(PathBuf, PathBuf)>),
    /// Workspaces, each with the client's root that holds it, if one does.
    Check(Vec<(PathBuf, Option<PathBuf>)>),
    /// An open workspace, whose last check left some rules for later.
    Finish(PathBuf, Option<PathBuf>),
    /// An open output, its workspace, and the client's root that holds that.
    Gather(PathBuf, PathBuf, Option<PathBuf>),
}

/// What a [`Task`] found.
pub enum Done {
    Searched(Vec<(PathBuf, Search)>),
    /// `None` for a folder that is no workspace, or is ignored.
    Checked(Vec<(PathBuf, Option<Diagnosis>)>),
    Finished(PathBuf, Option<Diagnosis>),
    Gathered(PathBuf, Gathered),
}

/// Whether the client's root ignores a folder.
pub fn is_ignored(index: &Index, folder: &Path, opened: Option<&Path>) -> bool {
    opened.is_some_and(|opened| is_passed_by(index, opened, folder))
}

impl Task {
    pub fn run(self, index: &Arc<Index>, hints: bool, unit: Unit) -> Done {
        let options = Options {
            hints,
            ..Options::default()
        };
        match self {
            Self::Finish(root, opened) => {
                let open = || Workspace::at(index, &root, opened.as_deref()).map(Rc::new);
                let diagnosis = Diagnosis::of(&root, open, &options, unit);
                Done::Finished(root, diagnosis)
            }
            Self::Gather(file, root, opened) => {
                let open = || Workspace::at(index, &root, opened.as_deref()).map(Rc::new);
                let gathered = Gathered::of(&file, open);
                Done::Gathered(file, gathered)
            }
            Self::Search(folders) => {
                let mut searches = Vec::new();
                for (folder, opened) in folders {
                    let found = search_folder(index, &folder, &opened);
                    searches.push((folder, found));
                }
                Done::Searched(searches)
            }
            Self::Check(roots) => {
                let mut results = Vec::new();
                for (root, opened) in roots {
                    let diagnosis = check_closed(index, &root, opened.as_deref(), &options, unit);
                    results.push((root, diagnosis));
                }
                Done::Checked(results)
            }
        }
    }
}

fn search_folder(index: &Index, folder: &Path, opened: &Path) -> Search {
    if !index.disk().is_folder(folder) || is_ignored(index, folder, Some(opened)) {
        return Search::default();
    }
    catch_unwind(AssertUnwindSafe(|| search(index, folder))).unwrap_or_else(|_| {
        let reason = "could not be searched, because of a bug in icm-lsp; please report it";
        Search {
            unsearched: vec![(folder.to_owned(), reason.to_owned())],
            ..Search::default()
        }
    })
}

/// Checks a workspace that nobody has open, and lets go of its texts.
fn check_closed(
    index: &Arc<Index>,
    root: &Path,
    opened: Option<&Path>,
    options: &Options,
    unit: Unit,
) -> Option<Diagnosis> {
    if is_ignored(index, root, opened) {
        return None;
    }
    let mut workspace = None;
    let open = || {
        workspace = Workspace::at(index, root, opened).map(Rc::new);
        workspace.clone()
    };
    let diagnosis = Diagnosis::of(root, open, options, unit);
    if let Some(workspace) = workspace {
        workspace.files.release();
    }
    diagnosis
}
