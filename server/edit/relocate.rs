//! Moving files and folders, and mending every path that leads to them or out of them.

use std::path::{Path, PathBuf};

use super::mentions::{self, Mentions};
use super::respell::{Respelling, respell};
use super::{Plan, regenerate_adapters};
use crate::error::Result;
use crate::model::section::{self, Match};
use crate::model::{Document, Form, StageName, adapter};
use crate::path::Within;
use crate::text::Span;
use crate::workspace::{Source, Stage, Workspace};
use crate::{path, refuse};

/// Moves one file or folder.
pub fn move_path(workspace: &Workspace, from: &Path, to: &Path, force: bool) -> Result<Plan> {
    let (old, new) = (workspace.show(from), workspace.show(to));
    if workspace.files.is_folder(from).is_none() {
        refuse!("there is no `{old}`; check its spelling and letter case");
    }
    if from == to {
        refuse!("`{old}` has that name already; give another");
    }
    if to.is_within(from) {
        refuse!("`{old}` cannot be moved into itself; choose another folder");
    }
    if let Some(outside) = [from, to]
        .into_iter()
        .find(|path| !path::parent(path).is_within(&workspace.project))
    {
        refuse!(
            "`{}` is not inside the project; keep both paths within `{}`",
            workspace.show(outside),
            workspace.project.display()
        );
    }
    if to
        .strip_prefix(&workspace.project)
        .is_ok_and(|inside| inside.iter().any(|name| name == ".git"))
        || new.contains(['`', '|', '\n', '\\'])
    {
        refuse!("`{new}` could not be written in a contract; choose a plainer name");
    }
    finish(
        workspace,
        relocate(workspace, vec![(from.to_owned(), to.to_owned())], force)?
            .titled(format!("Move `{old}` to `{new}`")),
    )
}

/// The edits that go with moves which an editor is about to make itself.
pub fn follow_moves(workspace: &Workspace, moves: Vec<(PathBuf, PathBuf)>) -> Plan {
    let mut plan = mend_paths(workspace, moves);
    regenerate_adapters(workspace, &mut plan);
    mentions::describe(workspace, &mut plan);
    Plan {
        moves: Vec::new(),
        ..plan
    }
}

/// The last step of every plan that moves or scaffolds.
pub(super) fn finish(workspace: &Workspace, mut plan: Plan) -> Result<Plan> {
    regenerate_adapters(workspace, &mut plan);
    plan.edits.retain(|edit| !edit.changes.is_empty());
    mentions::describe(workspace, &mut plan);
    plan.check(workspace.root())?;
    Ok(plan)
}

pub(super) fn relocate(
    workspace: &Workspace,
    mut moves: Vec<(PathBuf, PathBuf)>,
    force: bool,
) -> Result<Plan> {
    moves.retain(|(from, to)| from != to);
    let plan = mend_paths(workspace, moves);
    if !force {
        refuse_backward_references(workspace, &plan)?;
    }
    Ok(plan)
}

fn mend_paths(workspace: &Workspace, moves: Vec<(PathBuf, PathBuf)>) -> Plan {
    let mut plan = Plan {
        moves,
        ..Plan::default()
    };
    if plan.moves.is_empty() {
        return plan;
    }
    let moves = plan.moves.clone();
    let may_be_affected = |document: &Document| {
        let is_named = |from: &Path| {
            let name = path::name(from);
            let telling = StageName::parse(name).map_or_else(
                || name.split([' ', '.']).next().unwrap_or(name).to_owned(),
                |stage| stage.label(),
            );
            !telling.is_ascii() || document.text.contains(&telling)
        };
        moves
            .iter()
            .any(|(from, _)| document.path.is_within(from) || is_named(from))
    };
    let mut mentions = Mentions::new(workspace, &moves);
    workspace.visit_project(may_be_affected, |home, source| {
        if is_regenerated(home, source) {
            return;
        }
        for link in source.links() {
            match respell(home, &plan, link) {
                Respelling::To(new) => plan.replace(
                    &source.document,
                    link.reference.span,
                    link.reference.respell(&source.text, &new),
                ),
                Respelling::ByHand => mentions.add(&source.document, link.reference.span),
                Respelling::Same => {}
            }
        }
        renumber_labels(home, source, &mut plan);
        mentions.search_markdown(home, source, &plan);
    });
    follow_headings(workspace, &mut plan);
    mentions.finish(&mut plan);
    plan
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
            if title != edit.document.text[heading.title]
                && citation
                    .name
                    .contains(|c: char| c.is_ascii_digit() || c == '.')
            {
                let spelled = if citation.is_fragment() {
                    section::fragment(&title)
                } else {
                    section::plain(&title)
                };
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

/// Mends a stage's number in its contract's title, and in the first cell or the link's label of a route to the stage.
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
            .outline()
            .headings
            .first()
            .filter(|_| source.path == stage.contract);
        let in_title = title.and_then(|title| StageName::number_in_title(&text[title.title]));
        let routes: Vec<Span> = source
            .links()
            .filter(|link| link.routes_to(stage))
            .map(|link| link.reference.entry)
            .collect();
        let rows = source
            .outline()
            .tables()
            .flat_map(|table| &table.rows)
            .filter(|row| routes.contains(&row.span));
        let in_rows = rows
            .filter_map(|row| row.cells.first())
            .filter_map(|&cell| {
                let cell = text[cell].trim().trim_matches(['*', '`']);
                StageName::number_in_title(cell).or(Some(cell))
            });
        let links = source
            .links()
            .filter(|link| link.routes_to(stage) && link.reference.form == Form::Link);
        let in_labels = links.filter_map(|link| {
            StageName::number_in_title(
                text[link.reference.outer.start..link.reference.span.start].trim_start_matches('['),
            )
        });
        for digits in in_title
            .into_iter()
            .chain(in_rows)
            .chain(in_labels)
            .filter(|digits| digits.parse() == Ok(old.number))
        {
            let mut span = Span::of(digits, text);
            let is_part_of_a_path = source
                .links()
                .any(|link| link.reference.span.overlaps(span) && link.to.is_sound());
            if text[span.end..].starts_with(old.letter) && !is_part_of_a_path {
                span.end += old.letter.len();
                let width = if digits.len() < old.width {
                    1
                } else {
                    new.width
                };
                plan.replace(&source.document, span, StageName { width, ..new }.label());
            }
        }
    }
}

fn refuse_backward_references(workspace: &Workspace, plan: &Plan) -> Result<()> {
    let after = |stage: &Stage| Stage {
        folder: plan.moved(&stage.folder),
        contract: plan.moved(&stage.contract),
    };
    for (reader, contract) in workspace.stage_sources() {
        for input in contract
            .inputs()
            .filter(|input| input.to.is_sound() && !input.reading.is_conditional())
        {
            let owner = workspace
                .outputs
                .producer_of(&input.to.path)
                .or_else(|| workspace.layout.stage_of(&input.to.path).cloned());
            let stays_with = |owner: &Stage| {
                !input.to.path.is_within(&owner.folder)
                    || plan.moved(&input.to.path).is_within(after(owner).folder)
            };
            if let Some(owner) = owner.filter(|owner| {
                !reader.precedes(owner)
                    && after(reader).precedes(&after(owner))
                    && stays_with(owner)
            }) {
                refuse!(
                    "`{}` reads `{}` from `{}`, which would then run after it, so the reference would point backward; \
                    change that input first",
                    reader.name(),
                    input.reference.path,
                    owner.name()
                );
            }
        }
    }
    Ok(())
}
