//! Moving a section to a file of its own, so that whoever read it still does.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::cutting::{Cut, Cutting};
use super::exposure;
use super::moves::check_destination;
use super::namesakes::Namesakes;
use super::relocate::finish;
use super::{Moves, Plan, add_input, citers, names};
use crate::error::Result;
use crate::model::placeholder::{self, Kind};
use crate::model::{Words, adapter, import, section};
use crate::syntax::Heading;
use crate::text::Span;
use crate::workspace::{FileKind, Source, Workspace};
use crate::{path, refuse, words};

/// The one heading that a name means, as it is written or as a link spells it.
pub fn find_section(source: &Source, name: &str) -> Result<Heading> {
    let (file, headings) = (path::name(&source.path), source.headings());
    let title = |heading: &Heading| section::plain(&source.text[heading.title]);
    let wanted = Words::new(name);
    let is_named =
        |heading: &&Heading| Words::new(&title(heading)).unnumbered() == wanted.unnumbered();
    let mut found: Vec<&Heading> = headings.iter().filter(is_named).collect();
    if found.iter().any(|heading| title(heading) == name) {
        found.retain(|heading| title(heading) == name);
    }
    match found[..] {
        [only] => Ok(*only),
        [] if headings.is_empty() => {
            refuse!("`{file}` has no headings; put one above the text to move")
        }
        [] => refuse!(
            "`{file}` has no section \"{name}\"; its sections are {}",
            words::list(headings.iter().map(title))
        ),
        _ => refuse!(
            "`{file}` has {} sections \"{name}\"; rename one of them first",
            found.len()
        ),
    }
}

/// A free name for a section's own file: beside a reference, and among the references for any other file's.
pub fn place_for_section(workspace: &Workspace, source: &Source, heading: Heading) -> PathBuf {
    let folder = match source.kind {
        FileKind::Contract => source.folder().join("references"),
        FileKind::Other if !is_a_map(source) => source.folder().to_owned(),
        _ => shared_folder(workspace),
    };
    let title = Words::new(&source.text[heading.title]);
    let slug = title.unnumbered().split(' ').take(6).join("-");
    let is_usable = !slug.is_empty() && names::check(&slug).is_ok();
    let listing = workspace.files.listing(&folder);
    let is_taken = |file: &Path| listing.ignoring_case(path::name(file)).next().is_some();
    names::free_file(
        &folder,
        if is_usable { &slug } else { "section" },
        "md",
        is_taken,
    )
}

fn is_a_map(source: &Source) -> bool {
    crate::model::MAPS.contains(&path::name(&source.path))
}

fn shared_folder(workspace: &Workspace) -> PathBuf {
    let usual =
        ["shared", "_shared", "_config", "references"].map(|name| workspace.root().join(name));
    usual
        .iter()
        .find(|folder| workspace.files.is_folder(folder) == Some(true))
        .unwrap_or(&usual[3])
        .clone()
}

/// Why a section cannot leave its file, if it cannot.
pub(super) fn obstacle(source: &Source, heading: Heading) -> Option<&'static str> {
    let markers = || {
        placeholder::find(&source.text)
            .filter(|found| found.kind != Kind::Value && !found.is_shown(source))
    };
    let depth_at = |offset: usize| -> isize {
        markers()
            .filter(|marker| marker.span.start < offset)
            .map(|marker| if marker.kind == Kind::Opens { 1 } else { -1 })
            .sum()
    };
    let holds = |span: Span| heading.section.covers(span);
    let holds_an_import = || import::imports(source).iter().any(|one| holds(one.span));
    let parts = &source.meaning.parts;
    if source.kind == FileKind::Contract && parts.iter().any(|part| holds(part.title)) {
        Some("it is a part of the contract")
    } else if source.tasks().iter().any(|task| holds(task.row)) {
        Some("it routes tasks")
    } else if is_a_map(source) && holds_an_import() {
        Some("its `@` imports load only from the map")
    } else if depth_at(heading.section.start) != 0 || depth_at(heading.section.end) != 0 {
        Some("set-up may still drop it")
    } else {
        None
    }
}

pub fn check_movable(workspace: &Workspace, source: &Source, heading: Heading) -> Result<()> {
    let file = workspace.show(&source.path);
    let title = section::plain(&source.text[heading.title]);
    if workspace.folders.is_product(&source.path) || adapter::is_generated(&source.text) {
        refuse!(
            "`{file}` is an output or a generated copy, which is never rewritten; move the section in its source"
        );
    }
    if source.text[heading.section].trim() == source.text.trim() {
        refuse!("\"{title}\" is all of `{file}`; move the file instead");
    }
    if let Some(why) = obstacle(source, heading) {
        refuse!("\"{title}\" has to stay in `{file}`, since {why}; move a smaller section");
    }
    Ok(())
}

pub fn move_section(
    workspace: &Workspace,
    source: &Source,
    heading: Heading,
    to: &Path,
) -> Result<Plan> {
    check_movable(workspace, source, heading)?;
    let title = section::plain(&source.text[heading.title]);
    if !path::is_markdown(path::name(to)) {
        refuse!("a section needs a markdown file; give a name that ends in `.md`");
    }
    check_destination(workspace, &source.path, to)?;

    let cuts = [Cut {
        heading,
        to: to.to_owned(),
        leaves_heading: source.kind != FileKind::Other || is_a_map(source),
    }];
    let mut plan = Plan::default().titled(format!("Move \"{title}\" to `{}`", workspace.show(to)));
    cut_out(workspace, source, &cuts, &mut plan)?;
    if cuts[0].leaves_heading {
        leave_pointer(workspace, source, &cuts[0], &mut plan);
    } else {
        citers::serve_whole_readers(workspace, source, &cuts[0], &mut plan);
    }
    plan.open = Some(to.to_owned());
    finish(workspace, plan)
}

/// Takes the sections out of their file and into the new ones, and has every path to them and in them follow.
pub(super) fn cut_out(
    workspace: &Workspace,
    source: &Source,
    cuts: &[Cut],
    plan: &mut Plan,
) -> Result<()> {
    let (no_moves, new_files) = (Moves::default(), cuts.iter().map(|cut| cut.to.clone()));
    let namesakes = &Namesakes::new(workspace, &no_moves, new_files.clone().collect());
    plan.shared_names = new_files.filter(|file| namesakes.is_shared(file)).collect();
    plan.cut_from = Some(source.path.clone());
    let cutting = Cutting {
        workspace,
        source,
        cuts,
        namesakes,
    };
    cutting.follow_citations(plan)?;
    cutting.guard_wikilinks(plan);

    let line_end = source.line_end();
    for cut in cuts {
        exposure::hide_copy(workspace, plan, &source.path, &cut.to);
        let text = cutting.text_for(cut.heading.section, &cut.to);
        let (text, definitions) = (
            text.trim_end_matches(['\r', '\n']),
            cutting.definitions_for(&cut.to),
        );
        plan.creates
            .push((cut.to.clone(), [text, line_end, &definitions].concat()));
        plan.supersede(&source.document, cut.heading.section, "");
    }
    let definitions = cutting.definitions_for(&source.path);
    let lacks_line_end = !definitions.is_empty() && !source.text.ends_with(line_end);
    let gap = if lacks_line_end { line_end } else { "" };
    let end = Span::at(source.text.len());
    plan.replace(&source.document, end, format!("{gap}{definitions}"));
    Ok(())
}

/// A map, a router or a contract is loaded whole and unasked, so it has to send its reader on itself.
fn leave_pointer(workspace: &Workspace, source: &Source, cut: &Cut, plan: &mut Plan) {
    let (heading, path) = (cut.heading, path::relative(source.folder(), &cut.to));
    let contract = source
        .stage
        .as_ref()
        .and_then(|stage| workspace.contracts.of(stage));
    let words = match contract.filter(|contract| {
        source.kind == FileKind::Contract && contract.document.path == source.path
    }) {
        Some(contract) => {
            plan.merge(add_input(&contract, &path, ""));
            "See"
        }
        None => {
            plan.notes.push(format!(
                "`{}` still tells every task to read it; say there which tasks need it",
                workspace.show(&source.path)
            ));
            "Always read"
        }
    };
    let is_last = heading.section.end == source.text.len();
    let gap = if is_last { "" } else { "\n" };
    let pointer = format!("\n\n{words} `{path}`.\n{gap}").replace('\n', source.line_end());
    let line = &source.text[heading.section.start..heading.span.end];
    plan.supersede(&source.document, heading.section, [line, &pointer].concat());
}
