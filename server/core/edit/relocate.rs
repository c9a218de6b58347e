//! Fixing every path that leads to what moves, or out of it.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::mentions::{self, Mentions};
use super::namesakes::Namesakes;
use super::respell::{Respelling, respell};
use super::{Plan, backlinks, carry, exposure, regenerate_adapters};
use crate::error::Result;
use crate::model::section::{self, Match};
use crate::model::{Document, Form, StageName, Words, adapter};
use crate::path::Within;
use crate::syntax::Row;
use crate::text::{Span, before_first};
use crate::workspace::{Link, Source, Workspace, Zone};
use crate::{path, refuse};

/// The last step of every plan that moves or scaffolds.
pub(super) fn finish(workspace: &Workspace, mut plan: Plan) -> Result<Plan> {
    add_consequences(workspace, &mut plan);
    plan.check(&workspace.index, workspace.root())?;
    plan.check_inside(&workspace.index, &workspace.project)?;
    Ok(plan)
}

/// Has the ignore rules, the adapters and the records follow a plan, and notes what could not.
pub(super) fn add_consequences(workspace: &Workspace, plan: &mut Plan) {
    exposure::hide_moved(workspace, plan);
    regenerate_adapters(workspace, plan);
    plan.edits.retain(|edit| !edit.changes.is_empty());
    carry::update_records(workspace, plan);
    mentions::describe(workspace, plan);
}

pub(super) fn relocate(
    workspace: &Workspace,
    moves: Vec<(PathBuf, PathBuf)>,
    force: bool,
) -> Result<Plan> {
    let plan = fix_paths(workspace, moves, &|_| None);
    if !force {
        refuse_backward_references(workspace, &plan)?;
    }
    Ok(plan)
}

/// `exception` has the first word on each path, for the moves that some paths must not follow.
pub(super) fn fix_paths(
    workspace: &Workspace,
    mut moves: Vec<(PathBuf, PathBuf)>,
    exception: &dyn Fn(Link) -> Option<Respelling>,
) -> Plan {
    moves.retain(|(from, to)| from != to);
    let mut plan = Plan {
        moves: moves.into_iter().collect(),
        ..Plan::default()
    };
    if plan.moves.is_empty() {
        return plan;
    }
    let moves = plan.moves.clone();
    let may_name_one = backlinks::may_name(moves.iter().map(|(from, _)| &**from));
    let may_be_affected =
        |document: &Document| moves.taking(&document.path).is_some() || may_name_one(document);
    let namesakes = Namesakes::new(workspace, &moves, Vec::new());
    let is_archived =
        |(from, _): &(PathBuf, PathBuf)| workspace.folders.zone(from) == Zone::Archive;
    let is_tidying_an_archive = moves.iter().any(is_archived);
    let mut mentions = Mentions::new(workspace, &moves);
    workspace.visit_project(may_be_affected, |home, source| {
        if is_regenerated(home, source) {
            return;
        }
        let is_kept = is_left_as_written(workspace, source, is_tidying_an_archive);
        let holder = moves.moved(&source.path);
        for link in source.links() {
            let follow = || {
                let respelling = respell(home, &plan, link);
                let written = match &respelling {
                    Respelling::To(new) => new,
                    Respelling::Same | Respelling::ByHand => &link.reference.path,
                };
                namesakes
                    .path_needed(link, written, &holder)
                    .map_or(respelling, Respelling::To)
            };
            match exception(link).unwrap_or_else(follow) {
                Respelling::To(_)
                    if is_kept || (!link.to.is_known() && home.root() != workspace.root()) =>
                {
                    mentions.add(&source.document, link.reference.span)
                }
                Respelling::To(new) => plan.respell(source, link.reference, &new),
                Respelling::ByHand => mentions.add(&source.document, link.reference.span),
                Respelling::Same => {}
            }
        }
        if !is_kept {
            renumber_labels(home, source, &mut plan);
        }
        mentions.search_markdown(home, source, &plan);
    });
    follow_headings(workspace, &mut plan);
    mentions.finish(&mut plan);
    plan
}

/// Whether a file tells of the past or is another repository's, so that what it says is listed and not edited.
pub(super) fn is_left_as_written(
    workspace: &Workspace,
    source: &Source,
    is_tidying_an_archive: bool,
) -> bool {
    const HISTORIES: [&str; 6] = [
        "changelog",
        "change log",
        "changes",
        "history",
        "release notes",
        "releases",
    ];
    let stem = before_first(path::name(&source.path), &['.']);
    let is_read = || {
        workspace
            .links()
            .any(|link| link.to.path == source.path && link.reading.is_input())
    };
    // A reference that a stage reads may well be about history.
    let is_a_history = HISTORIES.contains(&Words::new(stem).as_str())
        && (stem.to_lowercase().contains("change") || !is_read());
    let is_archived = |file: &Path| workspace.folders.zone(file) == Zone::Archive;
    let is_foreign = |folder: &Path| {
        workspace.index.listing(folder).is_repository() && !workspace.root().is_within(folder)
    };
    is_a_history
        || (is_archived(&source.path) && !is_tidying_an_archive)
        || source.folder().ancestors().any(is_foreign)
}

/// A heading that names a stage changes with it, and so must whatever cites the heading.
fn follow_headings(workspace: &Workspace, plan: &mut Plan) {
    for link in workspace.links().filter(|link| link.to.exists()) {
        let Some(edit) = plan.edit_of(&link.to.path).cloned() else {
            continue;
        };
        for citation in &link.reference.citations {
            let Some(Match::Heading(heading)) = section::find(&edit.document, citation) else {
                continue;
            };
            let title = edit.new_text_of(heading.title);
            let has_a_number = |name: &str| name.contains(|c: char| c.is_ascii_digit() || c == '.');
            if title != edit.document.text[heading.title] && has_a_number(&citation.name) {
                let spelled = section::spelled_for(citation, &title);
                plan.replace(&link.source.document, citation.span, spelled);
            }
        }
    }
}

fn is_regenerated(workspace: &Workspace, source: &Source) -> bool {
    adapter::is_generated(&source.text)
        && super::adapters(workspace)
            .iter()
            .any(|adapter| adapter.file == source.path && adapter.is_replaceable())
}

/// Fixes a stage's number in its contract's title, and in the first cell or the link's label of a route to the stage.
fn renumber_labels(workspace: &Workspace, source: &Source, plan: &mut Plan) {
    let text = &source.text;
    for stage in workspace.stages() {
        let moved = plan.moved(&stage.folder);
        let Some((old, new)) = stage
            .numbered()
            .zip(StageName::parse(path::name(&moved)))
            .filter(|(old, new)| old.label() != new.label())
        else {
            continue;
        };
        let title = source
            .headings()
            .first()
            .filter(|_| source.path == stage.contract);
        let in_title = title.and_then(|title| StageName::number_in_title(&text[title.title]));
        let routes = source.links().filter(|link| link.routes_to(stage));
        let routes = routes.map(|link| link.reference).collect_vec();
        let is_a_route = |row: &&Row| routes.iter().any(|route| route.entry == row.span);
        let in_rows = source
            .outline()
            .rows()
            .filter(is_a_route)
            .filter_map(|row| {
                let cell = text[*row.cells.first()?].trim().trim_matches(['*', '`']);
                StageName::number_in_title(cell).or(Some(cell))
            });
        let links = routes.iter().filter(|route| route.form == Form::Link);
        let in_labels = links.filter_map(|link| {
            let label = &text[link.outer.start..link.span.start];
            StageName::number_in_title(label.trim_start_matches('['))
        });
        let all = in_title.into_iter().chain(in_rows).chain(in_labels);
        for digits in all.filter(|digits| digits.parse() == Ok(old.number)) {
            let mut span = Span::of(digits, text);
            let is_part_of_a_path = source
                .links()
                .any(|link| link.reference.span.overlaps(span) && link.to.is_sound());
            if text[span.end..].starts_with(old.letter) && !is_part_of_a_path {
                span.end += old.letter.len();
                let is_unpadded = digits.len() < old.width;
                let width = if is_unpadded { 1 } else { new.width };
                plan.replace(&source.document, span, new.label_of_width(width));
            }
        }
    }
}

pub(super) fn refuse_backward_references(workspace: &Workspace, plan: &Plan) -> Result<()> {
    for (reader, input) in workspace.stage_inputs() {
        if !input.to.is_sound() || input.reading.is_conditional() {
            continue;
        }
        let (file, written) = (&input.to.path, &input.reference.path);
        let producer = workspace.outputs.producer_of(file);
        let Some(owner) = producer.as_ref().or(workspace.layout.stage_of(file)) else {
            continue;
        };
        let moved = plan.moved_stage(owner);
        let stays_with_it =
            !file.is_within(&owner.folder) || plan.moved(file).is_within(&moved.folder);
        if !reader.precedes(owner) && plan.moved_stage(reader).precedes(&moved) && stays_with_it {
            refuse!(
                "`{reader}` reads `{written}` from `{owner}`, which would then run after it; change that input first"
            );
        }
    }
    Ok(())
}
