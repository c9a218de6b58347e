//! Finding the workspaces with stages around a folder, with a bounded look. An agent's hook runs in every project, and
//! must not walk a large one to learn that it has none.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::discover::{STAGES, is_home, is_placed_as_stage, root_for};
use crate::index::{Filter, Index};
use crate::model::{CONTEXT, MAPS};
use crate::path;

/// The most folders that are listed, and the most that are tried.
const LISTED: usize = 24;
const TRIED: usize = 200;

fn is_a_sign(index: &Index, folder: &Path) -> bool {
    let has = |name: &str| index.disk().is_taken(&folder.join(name));
    is_placed_as_stage(folder) || has(CONTEXT) || has(STAGES)
}

/// [`Index::up_to_repository`], but it lists no folder, since one on the way may be huge.
fn up_to_repository<'a>(index: &Index, folder: &'a Path) -> Vec<&'a Path> {
    let mut folders = Vec::from_iter(folder.ancestors());
    let top = (folders.iter()).position(|above| index.disk().is_taken(&above.join(".git")));
    folders.truncate(top.map_or(folders.len(), |at| at + 1));
    folders
}

/// The folder that would be the workspace of a path, if there is a sign of stages on the way up from it.
pub fn root_above(index: &Index, folder: &Path) -> Option<PathBuf> {
    let mut above = up_to_repository(index, folder).into_iter();
    above.find(|above| is_a_sign(index, above))?;
    root_for(index, folder)
}

/// The same, or else those that lie not far below the folder's project.
pub fn roots_near(index: &Index, folder: &Path, most: usize) -> Vec<PathBuf> {
    if let Some(root) = root_above(index, folder) {
        return vec![root];
    }
    let is_a_top = |above: &&Path| {
        let mut marks = MAPS.into_iter().chain([".git"]);
        !is_home(above) && marks.any(|name| index.disk().is_taken(&above.join(name)))
    };
    let top = up_to_repository(index, folder).into_iter().find(is_a_top);
    // macOS asks the person before any program looks into their Documents.
    let top = top.or(Some(folder).filter(|folder| !is_home(folder)));
    let (mut waiting, mut roots, mut tried) =
        (VecDeque::from_iter(top.map(Path::to_owned)), Vec::new(), 0);
    for _ in 0..LISTED {
        let Some(next) = waiting.pop_front() else {
            break;
        };
        let mut entries = index.disk().list(&next).unwrap_or_default();
        entries.retain(|(inner, kind)| {
            let name = path::name(inner);
            kind.is_dir() && !name.starts_with('.') && !Filter::never_enters(name)
        });
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        for (inner, _) in entries {
            tried += 1;
            if tried > TRIED || roots.len() == most {
                return roots;
            }
            match is_a_sign(index, &inner)
                .then(|| root_for(index, &inner))
                .flatten()
            {
                Some(root) if roots.contains(&root) => {}
                Some(root) => roots.push(root),
                None => waiting.push_back(inner),
            }
        }
    }
    roots
}
