//! Completion of a path: stages, the outputs that they promise, and what is on the disk.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::{Completion, CompletionKind};
use crate::ide::Cursor;
use crate::model::{escape_for_link, pattern};
use crate::path::Within;
use crate::text::Span;
use crate::workspace::{Source, Stage, Workspace};
use crate::{limits, path};

/// Before any folder is typed, only this many bases are listed, the nearest first.
const NEAREST_BASES: usize = 2;

pub(super) fn paths(cursor: Cursor, typed: &str) -> Vec<Completion> {
    let Cursor {
        workspace, source, ..
    } = cursor;
    let (folder, name) = typed.split_at(typed.rfind(['/', '\\']).map_or(0, |at| at + 1));
    let folder = folder.replace('\\', "/");
    let folder = percent_decode_str(&folder).decode_utf8_lossy();
    let bases = workspace.bases_from(&source.path, &folder);
    let places: Vec<PathBuf> = bases.iter().map(|base| path::join(base, &folder)).collect();
    let mut offers = Offers {
        workspace,
        source,
        name,
        has_folder: !folder.is_empty(),
        places: &places,
        is_link: source.text[..Span::of(typed, &source.text).start].ends_with("]("),
        all: Vec::new(),
    };
    let own = source.stage.as_ref();
    let stages = likeliest_first(workspace.stages(), own);
    for &stage in &stages {
        offers.add_stage(stage);
    }
    for &stage in &stages {
        if own.is_none_or(|own| stage != own && !own.precedes(stage)) {
            offers.add_unwritten_outputs(stage);
        }
    }
    let listed = if folder.is_empty() {
        NEAREST_BASES
    } else {
        places.len()
    };
    for place in places.iter().take(listed) {
        offers.add_entries(place);
    }
    offers.all
}

/// The stages before `own`, the nearest first, then the others in order, then `own`.
fn likeliest_first<'a>(stages: &'a [Stage], own: Option<&Stage>) -> Vec<&'a Stage> {
    let (mut earlier, mut others): (Vec<_>, Vec<_>) = stages
        .iter()
        .partition(|stage| own.is_some_and(|own| stage.precedes(own)));
    earlier.reverse();
    others.sort_by_key(|stage| Some(*stage) == own);
    earlier.extend(others);
    earlier
}

/// The completions of one half-typed path. Of two with one label, the first stays.
struct Offers<'a> {
    workspace: &'a Workspace,
    source: &'a Source,
    /// What is typed after the last slash, which a completion replaces.
    name: &'a str,
    /// Whether a folder is typed before the name. With none, a completion is a whole path.
    has_folder: bool,
    /// Where that folder leads from each base.
    places: &'a [PathBuf],
    is_link: bool,
    all: Vec<Completion>,
}

impl Offers<'_> {
    fn add(&mut self, label: &str, kind: CompletionKind, text: &str, detail: Option<&str>) {
        let is_full = self.all.len() >= limits::SUGGESTIONS;
        if is_full || self.all.iter().any(|known| known.label == label) {
            return;
        }
        let text = if self.is_link {
            escape_for_link(text)
        } else {
            text.to_owned()
        };
        self.all.push(Completion {
            label: label.to_owned(),
            kind,
            detail: detail.map(str::to_owned),
            replaces: Span::of(self.name, &self.source.text),
            text,
        });
    }

    fn add_stage(&mut self, stage: &Stage) {
        let label = format!("{}/", stage.name());
        if self.has_folder {
            if self.places.iter().any(|place| place == stage.group()) {
                self.add(&label, CompletionKind::Stage, &label, Some("stage"));
            }
        } else if Some(stage) != self.source.stage.as_ref() {
            let text = format!("{}/", path::relative(self.source.folder(), &stage.folder));
            self.add(&label, CompletionKind::Stage, &text, Some("stage"));
        }
    }

    fn add_unwritten_outputs(&mut self, stage: &Stage) {
        let detail = format!("promised by {}", stage.name());
        for promise in self.workspace.outputs.promises(stage).iter() {
            let output = promise.place();
            if !promise.is_firm || self.workspace.files.is_folder(output).is_some() {
                continue;
            }
            let slash = if promise.is_folder { "/" } else { "" };
            let leads_to_it = |place: &&PathBuf| {
                output.is_within(place) && place.is_within(&stage.folder) && *place != output
            };
            if !self.has_folder && self.source.stage.is_some() {
                let label = format!("{}{slash}", promise.name());
                let text = path::relative(self.source.folder(), output) + slash;
                self.add(&label, CompletionKind::Output, &text, Some(&detail));
            } else if let Some(place) = self.places.iter().find(leads_to_it) {
                let rest = path::relative(place, output);
                let (next, kind) = match rest.split_once('/') {
                    Some((first, _)) => (format!("{first}/"), CompletionKind::Folder),
                    None => (rest + slash, CompletionKind::Output),
                };
                self.add(&next, kind, &next, Some(&detail));
            }
        }
    }

    fn add_entries(&mut self, place: &Path) {
        let files = &self.workspace.files;
        let can_be_listed = !pattern::is_pattern(path::name(place))
            && files.is_inside(place)
            && (place.parent().is_none() || files.is_folder(place) == Some(true));
        if !can_be_listed {
            return;
        }
        let listing = files.listing(place);
        // Where not all can be offered, the first letter chooses which.
        let initial = match self.name.get(..1) {
            Some(initial) if listing.entries.len() > limits::SUGGESTIONS => initial,
            _ => "",
        };
        for entry in listing.entries.iter() {
            let name = &*entry.name;
            let is_hidden =
                name == ".git" || (name.starts_with('.') && !self.name.starts_with('.'));
            if is_hidden || !name.starts_with(initial) || place.join(name) == self.source.path {
                continue;
            }
            let (label, kind) = if entry.is_folder {
                (format!("{name}/"), CompletionKind::Folder)
            } else {
                (name.to_owned(), CompletionKind::File)
            };
            if self.has_folder {
                self.add(&label, kind, &label, None);
            } else {
                // From the file's own folder a path works for every agent, so that is how it is written.
                let text = format!("{}/{label}", path::relative(self.source.folder(), place));
                self.add(&label, kind, text.trim_start_matches("./"), None);
            }
        }
    }
}
