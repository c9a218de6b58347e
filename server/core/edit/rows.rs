//! Changing what a row or a bullet names, in the form in which it is written.

use std::path::Path;

use super::Plan;
use crate::model::Form;
use crate::path;
use crate::reading::Place;
use crate::text::Span;
use crate::workspace::Link;

/// How a path would read if it led to `target`, once the plan's moves are made.
pub(super) fn spelling(
    plan: &Plan,
    Link {
        source,
        reference,
        to,
        ..
    }: Link,
    target: &Path,
) -> String {
    let target = plan.moved(target);
    if reference.form == Form::Wikilink && reference.is_bare_name() {
        return path::name(&target).trim_end_matches(".md").to_owned();
    }
    let from_base = path::relative(&plan.moved(&to.base), &target);
    let keeps_its_base = !reference.is_bare_name()
        && !reference.is_dotted()
        && !reference.path.is_empty()
        && !from_base.starts_with("..");
    let relative = if keeps_its_base {
        from_base
    } else {
        path::relative(&plan.moved(source.folder()), &target)
    };
    let styled = reference.in_style(&relative);
    let slash = if path::extension(path::name(&target)).is_none() && reference.path.ends_with('/') {
        "/"
    } else {
        ""
    };
    reference.respell(
        &source.text,
        &format!("{}{slash}", styled.trim_end_matches('/')),
    )
}

pub(super) fn point(plan: &mut Plan, link: Link, target: &Path) {
    let new = spelling(plan, link, target);
    plan.supersede(&link.source.document, link.reference.span, new);
}

/// The line of a row or bullet that is about this path alone, and so can be copied or dropped whole.
pub(super) fn own_line(
    Link {
        source,
        reference,
        reading,
        ..
    }: Link,
) -> Option<Span> {
    let (outline, line) = (
        source.outline(),
        source.lines().around(reference.span.start),
    );
    let is_row = outline
        .tables()
        .any(|table| table.rows.iter().any(|row| row.span == reference.entry));
    let is_bullet = outline.texts().any(|text| {
        text.span == reference.entry
            && text
                .marker
                .is_some_and(|marker| source.text[marker].len() == 1)
    });
    let is_alone = source
        .links_in(reference.entry)
        .filter(|link| link.reading.is_followed())
        .count()
        == 1;
    let is_a_task = matches!(reading.place, Place::Routes | Place::Loads);
    ((is_row || is_bullet) && is_alone && !is_a_task && line.covers(reference.entry))
        .then_some(line)
}

/// Has another file read whole, on the terms on which this one is: in a copy of its row, or right after it.
pub(super) fn add_beside(plan: &mut Plan, link: Link, target: &Path) {
    let Link {
        source, reference, ..
    } = link;
    let (text, written) = (&source.text, spelling(plan, link, target));
    let marked = match reference.form {
        Form::Code => format!("`{written}`"),
        Form::Link => format!("[{}]({})", path::name(target), written.replace(' ', "%20")),
        Form::Wikilink => format!("[[{written}]]"),
        Form::Import => format!("@{written}"),
        Form::Bare | Form::Drawn | Form::Quoted => written,
    };
    let start = reference.outer.start - usize::from(text[..reference.outer.start].ends_with('@'));
    match own_line(link) {
        Some(line) => {
            let copy = format!(
                "{}{marked}{}",
                &text[line.start..start],
                &text[reference.outer.end..line.end]
            );
            plan.insert_below(&source.document, line.end, &copy);
        }
        // A comma after an import stops it from loading.
        None if reference.form == Form::Import => plan.replace(
            &source.document,
            Span::at(reference.outer.end),
            format!(" {marked}"),
        ),
        None => plan.replace(
            &source.document,
            Span::at(reference.outer.end),
            format!(", {marked}"),
        ),
    }
}

/// A path as it is written, for a note.
pub(super) fn name(
    Link {
        source, reference, ..
    }: Link,
) -> String {
    format!("`{}`", &source.text[reference.span])
}

/// Points one path at another file.
pub fn point_at(link: Link, target: &Path) -> Plan {
    let mut plan = Plan::default();
    point(&mut plan, link, target);
    plan
}
