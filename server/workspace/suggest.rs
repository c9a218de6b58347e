//! What a path that leads nowhere was most likely meant to be.

use super::{Link, Workspace};
use crate::model::{Form, StageName};
use crate::{path, words};

impl Workspace {
    /// The whole path as it might be written instead: with the nearest name, or to where that file is now.
    pub fn suggest(&self, link: Link) -> Option<String> {
        let Link { reference, to, .. } = link;
        let missing = to.unreached().next()?;
        let is_last = to.unreached().count() == 1;
        let listing = self.listing(&to.reached);
        let names = || {
            listing
                .entries
                .iter()
                .filter(|entry| is_last || entry.is_folder)
                .map(|entry| &*entry.name)
                .filter(|name| !name.starts_with('.'))
        };
        let renamed = |name: &str| {
            let name = if reference.form == Form::Wikilink && !path::is_markdown(missing) {
                name.trim_end_matches(".md")
            } else {
                name
            };
            let (before, after) = reference.path.rsplit_once(missing)?;
            Some(format!("{before}{name}{after}"))
        };
        let stage = StageName::parse(missing).and_then(|lost| {
            let kin = |test: &dyn Fn(StageName) -> bool| {
                names().find(|name| StageName::parse(name).is_some_and(test))
            };
            kin(&|stage| stage.slug == lost.slug)
                .or_else(|| kin(&|stage| words::nearest(lost.slug, [stage.slug]).is_some()))
                .or_else(|| kin(&|stage| stage.order() == lost.order()))
        });
        let slip = || names().find(|name| words::is_slip(name, missing));
        let moved = || {
            let mut namesakes = self.layout.files_named(reference.name());
            let only = namesakes.next().filter(|_| namesakes.next().is_none())?;
            Some(reference.in_style(&path::relative(&to.base, only)))
        };
        stage
            .or_else(slip)
            .and_then(renamed)
            .or_else(moved)
            .or_else(|| renamed(words::nearest(missing, names())?))
    }
}
