//! What a stage is to read in one run, and what it is told to leave alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::covered::document_of;
use crate::context::is_binary;
use crate::model::{Document, section, slice};
use crate::path;
use crate::reading::Role;
use crate::runs::Facts;
use crate::text::Span;
use crate::workspace::{Layer, Link, Stage, Workspace};

/// One input.
pub(super) struct Wanted {
    pub file: PathBuf,
    /// `None` if it is no text, or too large.
    pub document: Option<Arc<Document>>,
    /// The whole file, when `None`.
    pub spans: Option<Vec<Span>>,
    /// Whether the contract leaves no doubt that every run reads it.
    pub is_required: bool,
    /// Whether a row stands for this file alone, and not for a folder of them.
    pub is_single: bool,
}

impl Wanted {
    /// Each with its title. What has no headings is one section without a title.
    pub fn sections(&self) -> Vec<(String, Span)> {
        let text = self.document.as_ref().map_or("", |document| &document.text);
        let whole = [Span::new(0, text.len())];
        let spans = self.spans.as_deref().unwrap_or(&whole).iter();
        if text.trim().is_empty() || !path::is_markdown(path::name(&self.file)) {
            return spans.map(|span| (String::new(), *span)).collect();
        }
        let slices = spans.flat_map(|span| slice::slices(text, *span));
        let title = |span: Span| section::plain(&text[span]);
        slices
            .map(|slice| (slice.title.map(title).unwrap_or_default(), slice.span))
            .collect()
    }
}

/// The contract, then what `context` gives, then the inputs that it can only name.
pub(super) fn inputs(workspace: &Workspace, facts: &Facts, run: Option<&str>) -> Vec<Wanted> {
    let load = facts.load(run);
    let (mut wanted, mut in_doubt) = (Vec::new(), BTreeSet::new());
    let mut add = |file: &Path, document, spans| {
        wanted.push(Wanted {
            file: file.to_owned(),
            document,
            spans,
            is_required: false,
            is_single: false,
        });
    };
    let mut known = BTreeSet::new();
    for item in &load.items {
        add(
            &item.path,
            Some(item.document.clone()),
            item.sections.clone(),
        );
        known.extend([&*item.path, &item.document.path]);
        // Such a file was picked among several, and the agent may rightly pick another.
        in_doubt.extend(item.note.is_some().then_some(&*item.path));
    }
    let on_demand = BTreeSet::from_iter(
        load.on_demand
            .iter()
            .flat_map(|entry| &entry.files)
            .map(|file| &**file),
    );
    for (file, citations) in facts.files_read(run) {
        let is_offered_alone = load
            .on_demand
            .iter()
            .any(|entry| entry.path == file && !entry.files.is_empty());
        if (on_demand.contains(file) && !is_offered_alone) || !known.insert(file) {
            continue;
        }
        let is_text = !is_binary(path::name(file));
        let document = document_of(workspace, file);
        // Any other text was left out on purpose, as another client's is. So is a cache that git ignores.
        let is_handed_on = workspace.outputs.producer_of(file).is_some();
        if is_offered_alone {
            in_doubt.insert(file);
            let cited = document.as_ref().filter(|_| !citations.is_empty());
            let spans = cited.and_then(|document| section::select(document, citations));
            add(file, document, spans);
        } else if is_handed_on
            || (document.is_none() && !workspace.is_git_ignored(file))
            || (!is_text && workspace.layer(file) == Layer::Working)
        {
            add(file, document, None);
        }
    }

    let Some(contract) = workspace.contract_of(facts.stage) else {
        return wanted;
    };
    for input in wanted
        .iter_mut()
        .filter(|input| input.file == contract.path)
    {
        (input.is_required, input.is_single) = (true, true);
    }
    for link in contract
        .inputs()
        .filter(|link| link.reading.is_surely_needed())
    {
        let covered = Vec::from_iter(
            wanted
                .iter_mut()
                .filter(|input| link.to.covers(&input.file)),
        );
        let is_single = covered.len() == 1 && !is_a_folder(link, &covered[0].file);
        for input in covered {
            input.is_required |= !in_doubt.contains(&*input.file);
            input.is_single |= is_single;
        }
    }
    wanted
}

fn is_a_folder(link: Link, file: &Path) -> bool {
    link.to.path.iter().count() < file.iter().count()
}

/// The paths that a stage is told not to read: by its contract, and by the maps and routers on the way to it.
pub fn exclusions(workspace: &Workspace, stage: &Stage) -> impl Fn(&Path) -> bool + use<> {
    let mut excluded = Vec::new();
    let on_the_way = workspace
        .routers()
        .filter(|router| stage.folder.starts_with(router.folder()));
    for source in workspace.contract_of(stage).into_iter().chain(on_the_way) {
        let tasks = source.tasks();
        let is_for_this_stage = |link: &Link| match tasks
            .iter()
            .find(|task| task.row.covers(link.reference.span))
        {
            Some(task) => source
                .links_in(task.row)
                .any(|route| route.reading.is_followed() && route.routes_to(stage)),
            None => !link.to.covers(&stage.contract),
        };
        let links = source.links().filter(|link| {
            // To leave out some sections of a file is not to forbid it.
            link.reading.role == Role::Excluded
                && link.reference.citations.is_empty()
                && is_for_this_stage(link)
        });
        excluded.extend(links.map(|link| link.to.clone()));
    }
    move |file| excluded.iter().any(|to| to.covers(file))
}
