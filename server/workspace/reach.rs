//! The files that an agent can come to from the map, by following what each file names.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Workspace;
use super::folders::Zone;
use super::resolution::State;
use super::source::Source;
use crate::path;

impl Workspace {
    /// The maps, routers and contracts, then each markdown file of this workspace that they lead to in any number of steps.
    pub(super) fn find_reachable(&self) -> Vec<Rc<Source>> {
        let mut reached = self.sources().to_vec();
        let mut seen: FxHashSet<_> = reached.iter().map(|source| source.path.clone()).collect();
        let mut next = 0;
        while let Some(source) = reached.get(next).cloned() {
            next += 1;
            for link in source.links() {
                let leads_on = link.reading.is_followed()
                    || (link.to.state == State::File && !link.reference.is_quoted());
                if !leads_on || !link.to.is_sound() || self.folders.is_product(&link.to.path) {
                    continue;
                }
                if link.to.state != State::File && !seen.insert(link.to.path.clone()) {
                    continue;
                }
                for file in self.files.expand(link.to).files {
                    let is_written = || {
                        self.layout.files.binary_search(&file).is_ok()
                            && !self.folders.is_product(&file)
                            && self.folders.zone(&file) != Zone::Archive
                    };
                    if path::is_markdown(path::name(&file))
                        && seen.insert(file.clone())
                        && is_written()
                    {
                        reached.extend(self.source(&file));
                    }
                }
            }
        }
        reached
    }
}
