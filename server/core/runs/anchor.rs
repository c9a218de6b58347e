//! One view of a workspace for its states and records, whichever folder it was opened from.

use std::path::{Path, PathBuf};

use crate::model::MAPS;
use crate::path::{self, Within};
use crate::workspace::Workspace;

/// How many folders above a workspace its project may begin, where nothing marks one.
const FOLDERS_ABOVE: usize = 3;

/// Without git or `icm.toml`, the project is the folder that was opened. Here it is the highest one that has a map, or
/// that an input's `../` climbs to.
pub fn anchored(workspace: &Workspace) -> Workspace {
    let (index, root) = (&workspace.index, workspace.root());
    if index.project_above(root).is_some() {
        return workspace.clone();
    }
    let climbing = workspace
        .stage_inputs()
        .filter(|(_, link)| link.reference.is_dotted());
    let inputs = Vec::from_iter(
        climbing.map(|(stage, link)| path::join(&stage.folder, &link.reference.path)),
    );
    let is_needed = |&(below, above): &(&Path, &Path)| {
        let listing = index.listing(above);
        let turns_here = |input: &&PathBuf| input.is_within(above) && !input.is_within(below);
        let leads_on = |input: &PathBuf| {
            let first = path::names_below(above, input).next();
            first.is_some_and(|name| listing.has(name))
        };
        MAPS.iter().any(|map| listing.has_file(map))
            || inputs.iter().filter(turns_here).any(leads_on)
    };
    let way_up = root.ancestors().zip(root.ancestors().skip(1));
    let highest = way_up.take(FOLDERS_ABOVE).filter(is_needed).last();
    let project = highest.map_or(root, |(_, above)| above);
    if project == workspace.project {
        return workspace.clone();
    }
    Workspace::new(index, workspace.layout.clone(), Some(project))
        .with_run(workspace.run.as_deref())
}
