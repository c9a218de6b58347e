//! What a map, a router or a room orders read, and whether that holds for the work in hand.

use std::path::Path;
use std::slice;

use super::links::beside;
use super::loader::Loader;
use crate::model::{CONTEXT, Form, MAPS, StageName, Words, pattern};
use crate::path::{self, Within};
use crate::reading::{
    Cue, Extent, Need, Place, Role, Term, is_in_standing_list, is_standing, occasion_of,
};
use crate::words;
use crate::workspace::{FileKind, Layer, Link, Source, State, Workspace};

/// So many letters of two words must be the same for them to be one: "writing" and "write".
const STEM: usize = 4;

impl Loader<'_> {
    /// Adds what a file says to read for all work, or for the work that is done in a folder.
    pub(super) fn add_orders(&mut self, source: &Source, folder: &Path) {
        let is_map = self
            .load
            .items
            .iter()
            .any(|item| item.layer == Layer::Map && item.document.path == source.path);
        let orders = source.orders.get_or_init(|| {
            let ordered = source
                .links()
                .filter(|link| is_ordered(self.workspace, *link));
            ordered.map(|link| link.reference.span).collect()
        });
        for link in orders.iter().flat_map(|span| source.links_in(*span)) {
            let file = &link.to.path;
            let loaded = self.item(file);
            let is_new = loaded.is_none();
            if loaded.is_some_and(|item| item.sections.is_none()) && !self.is_cited_for_a_run(link)
            {
                continue;
            }
            let occasion = occasion_of(&source.meaning, link.reference);
            // A room's occasions are those of its own work.
            let is_own_work = source.kind == FileKind::Room || MAPS.contains(&path::name(file));
            if let Some(occasion) = occasion.filter(|_| !is_own_work)
                && !concerns(self.workspace, folder, occasion, file)
            {
                let reason = format!("for some work only: \"{}\"", words::excerpt(occasion));
                self.offer(link, &reason);
            } else if beside(link).is_further_reading() {
                self.offer(link, "further reading");
            } else if !is_map || !self.is_one_file_for_this_run(link) {
                self.add_in_place(link);
            } else {
                self.note_scope(link, slice::from_ref(file));
                self.add(file, Layer::Map, &link.reference.citations);
                if MAPS.contains(&path::name(file))
                    && is_new
                    && self.has(file)
                    && let Some(map) = self.workspace.source(file)
                {
                    self.add_orders(&map, folder);
                }
            }
        }
    }

    /// A name alone may have found another run's file.
    fn is_one_file_for_this_run(&self, link: Link) -> bool {
        link.to.state == State::File && !(link.to.by_name && self.offered(link).is_empty())
    }
}

/// Whether an occasion is the work of a stage or room: it names that, or its file lies there.
fn concerns(workspace: &Workspace, folder: &Path, occasion: &str, file: &Path) -> bool {
    if workspace.root().is_within(folder) {
        return false;
    }
    let (name, occasion) = (path::name(folder), Words::new(occasion));
    let numbered = StageName::parse(name);
    let own = Words::new(numbered.as_ref().map_or(name, |name| name.slug));
    let is_own = |word: &str| {
        let stem = word.get(..STEM);
        stem.is_some_and(|stem| own.iter().any(|own| own.starts_with(stem)))
    };
    file.is_within(folder) || occasion.iter().any(is_own)
}

fn is_ordered(workspace: &Workspace, link: Link) -> bool {
    let Link {
        source,
        reference,
        reading,
        to,
        ..
    } = link;
    let is_foreign = to.by_name && !workspace.layout.owns(&source.path);
    // Another stage's or room's file is a route, unless it is listed as something to load.
    let is_a_route = path::name(&to.path) == CONTEXT
        && (reading.place != Place::Inputs || source.kind != FileKind::Room);
    // Of a folder, only an order for all of it or for its latest file is one to load anything.
    let is_loadable = || match to.state {
        State::File => true,
        State::Folder | State::Pattern => {
            reading.role == Role::Input
                && workspace.unit_at(&to.path).is_none()
                && !to.unreached().any(pattern::has_blank)
                && matches!(beside(link).extent(), Extent::Whole | Extent::Latest)
        }
        _ => false,
    };
    if is_foreign
        || is_a_route
        || reference.form == Form::Import
        || !to.path.is_within(&workspace.project)
        || !is_loadable()
    {
        return false;
    }
    let is_a_map =
        MAPS.contains(&path::name(&to.path)) && path::parent(&to.path) == source.folder();
    // "When a session starts" is an occasion that always comes.
    let starts_each_session = || {
        let occasion = reading
            .signal(Cue::Occasion)
            .or(reading.signal(Cue::AsNeeded));
        occasion.is_some_and(|words| source.terms(words.span).has(Term::SessionStart))
    };
    let is_always = matches!(reading.need, Need::Always | Need::Optional) || starts_each_session();
    let stands = || is_standing(&source.meaning, reference);
    match reading.role {
        Role::Input if is_a_map => true,
        // A map that opens by naming the one beside it hands over to that.
        Role::Mention if is_a_map => {
            workspace.maps_in(source.folder()).first() == Some(&source.path) && stands()
        }
        Role::Input | Role::Mention | Role::Route
            if reading.is_leading() && beside(link).is_ordered_by_its_row() =>
        {
            true
        }
        // What a task's row says of a file holds in that task alone.
        Role::Input if reading.place == Place::Loads => false,
        Role::Input => is_always && (reading.place == Place::Inputs || stands()),
        Role::Mention => {
            is_always
                && reading.is_leading()
                && !reading.has(Cue::Column)
                && is_in_standing_list(&source.meaning, reference)
        }
        _ => false,
    }
}
