//! Changing what a row or a bullet names, in the form in which it is written.

use std::path::Path;

use super::Plan;
use crate::model::{Form, Reference};
use crate::path;
use crate::reading::Place;
use crate::text::Span;
use crate::workspace::Link;

/// How a path would read if it led to `target`, once the plan's moves are made.
pub(super) fn spelling(plan: &Plan, link: Link, target: &Path) -> String {
    let (source, reference, to) = (link.source, link.reference, link.to);
    let target = plan.moved(target);
    let is_a_name = reference.form == Form::Wikilink && reference.is_bare_name();
    if is_a_name && !plan.shared_names.contains(&target) {
        return as_wikilink(reference, path::name(&target)).to_owned();
    }
    let from_base = path::relative(&plan.moved(&to.base), &target);
    let keeps_its_base = !reference.is_bare_name()
        && !reference.is_dotted()
        && !to.by_name
        && !from_base.starts_with("..");
    let mut styled = if keeps_its_base {
        reference.in_style(&from_base)
    } else {
        let relative = path::relative(&plan.moved(source.folder()), &target);
        reference
            .in_style(&relative)
            .trim_start_matches('/')
            .to_owned()
    };
    if reference.form == Form::Wikilink {
        styled = as_wikilink(reference, &styled).to_owned();
    }
    let is_a_folder =
        path::extension(path::name(&target)).is_none() && reference.path.ends_with('/');
    let slash = if is_a_folder { "/" } else { "" };
    let path = [styled.trim_end_matches('/'), slash].concat();
    reference.respell(&source.text, &path)
}

/// A path without its `.md`, unless the wikilink has one.
pub(super) fn as_wikilink<'a>(wikilink: &Reference, path: &'a str) -> &'a str {
    let short = path.strip_suffix(".md");
    short
        .filter(|_| !path::is_markdown(wikilink.name()))
        .unwrap_or(path)
}

/// What may stand between two paths of a list.
const JOINTS: [&str; 4] = [",", ";", "+", "<br>"];

/// A path's cell, and the path in it with any remark in brackets after it, unless the path is part of a phrase such as
/// "`02-bake/` through `04-sell/`".
fn as_list_item(link: Link) -> Option<(Span, Span)> {
    let (text, outer) = (&link.source.text, link.reference.outer);
    let mut cells = crate::syntax::cells(text, link.reference.entry).into_iter();
    let cell = cells.find(|cell| cell.covers(outer))?.trim(text);
    let before = text[cell.start..outer.start].trim_end();
    let after = &text[outer.end..cell.end];
    let remark = after
        .strip_prefix(" (")
        .and_then(|remark| remark.split_once(')'));
    let after = remark.map_or(after, |(_, rest)| rest);
    let is_item = (before.is_empty() || JOINTS.iter().any(|joint| before.ends_with(joint)))
        && (after.is_empty()
            || JOINTS
                .iter()
                .any(|joint| after.trim_start().starts_with(joint)));
    is_item.then(|| (cell, Span::new(outer.start, cell.end - after.len())))
}

/// Takes some paths of one row out of their lists, each with its comma. One that is part of a phrase is listed.
pub(super) fn take_out(plan: &mut Plan, unwanted: &[Link]) {
    let items: Vec<Span> = unwanted
        .iter()
        .filter_map(|link| Some(as_list_item(*link)?.1))
        .collect();
    for &link in unwanted {
        let (document, text) = (&link.source.document, &link.source.text);
        let Some((cell, mut item)) = as_list_item(link) else {
            plan.mention(link);
            continue;
        };
        let mut rest = text[item.end..cell.end].to_owned();
        for gone in items.iter().map(|other| &text[*other]).chain(JOINTS) {
            rest = rest.replace(gone, "");
        }
        // The last of those that stay gives up its comma.
        if rest.trim().is_empty() {
            let before = text[cell.start..item.start].trim_end();
            let shorter = JOINTS.iter().find_map(|joint| before.strip_suffix(joint));
            item.start = cell.start + shorter.unwrap_or(before).trim_end().len();
        } else {
            let after = text[item.end..cell.end].trim_start();
            let shorter = JOINTS.iter().find_map(|joint| after.strip_prefix(joint));
            item.end = cell.end - shorter.unwrap_or(after).trim_start().len();
        }
        plan.supersede(document, item, "");
    }
}

pub(super) fn point(plan: &mut Plan, link: Link, target: &Path) {
    let new = spelling(plan, link, target);
    plan.supersede(&link.source.document, link.reference.span, new);
}

/// The line of a row or bullet that is about this path alone, and so can be copied or dropped whole.
pub(super) fn own_line(link: Link) -> Option<Span> {
    let (source, reference) = (link.source, link.reference);
    let line = source.lines().around(reference.span.start);
    let is_row = source
        .outline()
        .rows()
        .any(|row| row.span == reference.entry);
    let is_bullet = marker_of(link).is_some_and(|marker| marker.len() == 1);
    let is_alone = source
        .links_in(reference.entry)
        .filter(|link| link.reading.is_followed())
        .count()
        == 1;
    let is_a_task = matches!(link.reading.place, Place::Routes | Place::Loads);
    ((is_row || is_bullet) && is_alone && !is_a_task && line.covers(reference.entry))
        .then_some(line)
}

/// The marker of the list item that a path stands in.
pub(super) fn marker_of(link: Link<'_>) -> Option<&str> {
    let mut texts = link.source.outline().texts();
    let item = texts.find(|text| text.span == link.reference.entry)?;
    Some(&link.source.text[item.marker?])
}

/// Has another file read whole, on the terms on which this one is: in a copy of its row, or right after it.
pub(super) fn add_beside(plan: &mut Plan, link: Link, target: &Path) {
    let (source, reference) = (link.source, link.reference);
    let (text, written) = (&source.text, spelling(plan, link, target));
    let marked = match reference.form {
        Form::Code => format!("`{written}`"),
        Form::Link => format!("[{}]({})", path::name(target), written.replace(' ', "%20")),
        Form::Wikilink => format!("[[{written}]]"),
        Form::Import => format!("@{written}"),
        Form::Bare | Form::Drawn | Form::Quoted => written,
    };
    let start = reference.outer.start - usize::from(text[..reference.outer.start].ends_with('@'));
    let end = reference.outer.end;
    match own_line(link) {
        Some(line) => {
            let copy = [&text[line.start..start], &marked, &text[end..line.end]].concat();
            plan.insert_below(&source.document, line.end, &copy);
        }
        // A comma after an import stops it from loading.
        None if reference.form == Form::Import => {
            plan.insert(&source.document, end, &format!(" {marked}"))
        }
        None => plan.insert(&source.document, end, &format!(", {marked}")),
    }
}

/// A path as it is written, for a note.
pub(super) fn name(link: Link) -> String {
    format!("`{}`", &link.source.text[link.reference.span])
}

/// Points one path at another file.
pub fn point_at(link: Link, target: &Path) -> Plan {
    let mut plan = Plan::default();
    point(&mut plan, link, target);
    plan
}
