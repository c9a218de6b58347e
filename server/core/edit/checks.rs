//! What refuses a plan before anything is written.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::disk::{is_inside, is_name_inside};
use super::{Plan, names};
use crate::error::Result;
use crate::index::Index;
use crate::path::{self, Within};
use crate::refuse;

impl Plan {
    /// Refuses a plan that would write outside the project at `home`, as it would through a link.
    pub fn check_inside(&self, index: &Arc<Index>, home: &Path) -> Result<()> {
        let start = self.start(index);
        let disk = start.disk();
        let moved = self.moves.iter().flat_map(|(from, to)| [from, to]);
        let created = self.new_files().filter_map(|file| self.origin(file));
        let written = created.chain(self.overwrite.iter().map(|one| one.file.clone()));
        let edited = self.edits.iter().map(|edit| &edit.document.path);
        let mut outside = moved
            .filter(|path| !is_name_inside(disk, home, path))
            .cloned()
            .chain(written.filter(|file| !is_inside(disk, home, file)))
            // The path of a document has no link in it.
            .chain(edited.filter(|file| !file.is_within(home)).cloned());
        let Some(path) = outside.next() else {
            return Ok(());
        };
        let mut above = path.ancestors().take_while(|above| *above != home);
        match above.find(|above| disk.is_link(above)) {
            Some(link) => refuse!(
                "`{}` is a link that leads outside the project, so nothing was changed; put a real file or folder in its place",
                path::relative(home, link)
            ),
            None => refuse!(
                "`{}` is outside the project, so nothing was changed; choose a path inside it",
                path::relative(home, &path)
            ),
        }
    }

    /// Refuses a plan that cannot be made whole and without harm. `base` is the folder that messages name paths from.
    pub fn check(&self, index: &Arc<Index>, base: &Path) -> Result<()> {
        if let Some((document, offset)) = &self.clash {
            let file = path::relative(base, &document.path);
            let line = document.line_number(*offset);
            refuse!(
                "`{file}:{line}` needs two edits that overlap, so nothing was changed; put each of its paths on its own line"
            );
        }
        let start = self.start(index);
        let disk = start.disk();
        let moved = self.moves.iter().map(|(_, to)| to);
        let new_paths = Vec::from_iter(moved.chain(self.new_files()));
        let is_new = |above: &&Path| !disk.is_taken(above);
        for new in new_paths
            .iter()
            .flat_map(|new| new.ancestors().take_while(is_new))
        {
            names::check(path::name(new))?;
        }
        let on_disk = |path: &Path| self.origin(path).filter(|now| disk.is_taken(now));
        for (from, to) in &self.moves {
            let is_itself = names::differ_in_case_alone(from, to) && !disk.is_listed(to);
            if disk.is_taken(to) && !self.moves.vacates(to) && !is_itself {
                refuse!(
                    "`{}` already exists; choose another name, or move that away first",
                    path::relative(base, to)
                );
            }
        }
        if let Some(file) = self.new_files().find(|file| on_disk(file).is_some()) {
            refuse!(
                "`{}` already exists, and is never overwritten; move it away first",
                path::relative(base, file)
            );
        }
        let mut seen = FxHashSet::default();
        for target in new_paths {
            if !seen.insert(target) {
                refuse!(
                    "two things would be named `{}`; rename one of them first",
                    path::relative(base, target)
                );
            }
            if let Some(file) = target.ancestors().skip(1).find_map(on_disk)
                && !disk.is_folder(&file)
            {
                refuse!(
                    "`{}` is a file, so nothing can go inside it; choose another folder",
                    path::relative(base, &file)
                );
            }
        }
        Ok(())
    }
}
