//! Finding the paths that lead to a file, without resolving those of every file in the project.

use std::path::Path;

use aho_corasick::AhoCorasick;

use crate::model::{Document, StageName, adapter};
use crate::path;
use crate::text::before_first;
use crate::workspace::{Link, State, Workspace};

/// A quick test of whether a document may have a path to any of some files or folders.
pub(super) fn may_name<'a>(paths: impl Iterator<Item = &'a Path>) -> impl Fn(&Document) -> bool {
    let parts = paths.map(|path| telling_part(path::name(path)));
    // A wikilink goes by any letter case, and may come to mean another file.
    let search = AhoCorasick::new(parts.chain(["[[".to_owned()])).ok();
    move |document| (search.as_ref()).is_none_or(|search| search.is_match(&document.text))
}

/// The part of a name that any path to it has, however that is encoded or shortened. It may be empty.
fn telling_part(name: &str) -> String {
    if let Some(stage) = StageName::parse(name) {
        return stage.label();
    }
    let stem = before_first(name, &['.']);
    let mut words = stem.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let plain = words.find(|word| !word.is_empty() && stem.is_ascii());
    plain.unwrap_or_default().to_owned()
}

/// Visits each path of the project that leads to a file, or to a folder or pattern that takes it in.
pub(super) fn visit(workspace: &Workspace, file: &Path, mut visit: impl FnMut(Link)) {
    let may_name_it = may_name([file, path::parent(file)].into_iter());
    workspace.visit_project(
        |other| other.path == file || may_name_it(other),
        |home, source| {
            let leads_there = |link: &Link| {
                link.to.covers(file)
                    || (link.to.state == State::File && home.index.real(&link.to.path) == file)
            };
            source
                .links()
                .filter(leads_there)
                .filter(|_| !adapter::is_generated(&source.text))
                .for_each(&mut visit);
        },
    );
}
