//! Rename: a stage, a path's target, a cited heading or a placeholder.

use std::sync::Arc;

use super::{Cursor, Subject};
use crate::edit::{self, Plan};
use crate::error::{Error, Result};
use crate::model::section::Match;
use crate::model::{Document, pattern};
use crate::path::Within;
use crate::syntax::Heading;
use crate::text::Span;
use crate::workspace::{FileKind, Link, Stage, State};
use crate::{path, refuse};

enum Target<'a> {
    Stage(&'a Stage),
    Path(Link<'a>),
    /// A heading, and the part of its title that is named.
    Heading(Arc<Document>, Heading, Span),
    Placeholder(&'a str),
}

/// The text that a rename would replace, and the name to start from.
pub fn prepare_rename(cursor: Cursor) -> Result<(Span, String)> {
    let (span, target) = target(cursor)?;
    let name = match target {
        Target::Stage(stage) => stage.name(),
        _ => &cursor.source.text[span],
    };
    Ok((span, name.to_owned()))
}

pub fn rename(cursor: Cursor, name: &str) -> Result<Plan> {
    let workspace = cursor.workspace;
    match (target(cursor)?.1, cursor.link()) {
        (Target::Stage(_), Some(link))
            if path::extension(name).is_some()
                && path::extension(link.reference.name()).is_some() =>
        {
            rename_path(cursor, link, name)
        }
        (Target::Stage(stage), _) => {
            edit::rename_stage(workspace, stage, name.trim_end_matches('/'))
        }
        (Target::Path(link), _) => rename_path(cursor, link, name),
        (Target::Heading(document, heading, part), _) => {
            edit::rename_heading(workspace, &document, heading, part, name)
        }
        (Target::Placeholder(old), _) => edit::rename_placeholder(workspace, old, name),
    }
}

fn target(cursor: Cursor<'_>) -> Result<(Span, Target<'_>)> {
    let Cursor {
        workspace,
        source,
        offset,
    } = cursor;
    match cursor.subject() {
        Some(Subject::Placeholder(found)) => Ok((found.name_span, Target::Placeholder(found.name))),
        Some(Subject::Citation(link, citation)) => match cursor.find_citation(link, citation) {
            Some((document, Match::Heading(heading))) => {
                // Citing `Tone` of `2. Tone` renames the word and leaves the number.
                let title = &document.text[heading.title];
                let part = title
                    .find(&citation.name)
                    .filter(|_| crate::model::section::names_wholly(citation, title));
                let part = part.map_or(heading.title, |at| {
                    Span::of(&title[at..at + citation.name.len()], &document.text)
                });
                Ok((citation.span, Target::Heading(document, heading, part)))
            }
            _ => refuse!(
                "\"{}\" is not a heading of that file, so there is nothing to rename",
                citation.name
            ),
        },
        Some(Subject::Heading(heading)) => match source.stage.as_ref() {
            Some(stage)
                if source.kind == FileKind::Contract
                    && source
                        .outline()
                        .title()
                        .is_some_and(|title| title.span == heading.span) =>
            {
                Ok((heading.title, Target::Stage(stage)))
            }
            _ => Ok((
                heading.title,
                Target::Heading(source.document.clone(), heading, heading.title),
            )),
        },
        Some(Subject::Path(link)) if link.to.is_sound() && !link.reference.path.is_empty() => {
            let written = &source.text[link.reference.span];
            let names = || {
                written
                    .split(['/', '\\'])
                    .filter(|name| !name.is_empty())
                    .map(|name| Span::of(name, &source.text))
            };
            let here = names().find(|name| name.touches(offset));
            let last = names().next_back().unwrap_or(link.reference.span);
            let is_named = |stage: &&Stage| {
                link.to.path.is_within(&stage.folder)
                    && here.is_some_and(|name| source.text[name] == *stage.name())
            };
            Ok(
                match workspace
                    .stages()
                    .iter()
                    .find(|stage| is_named(stage) || link.routes_to(stage))
                {
                    Some(stage) if is_named(&stage) => (here.unwrap_or(last), Target::Stage(stage)),
                    Some(stage) => (link.reference.span, Target::Stage(stage)),
                    None => (
                        here.filter(|here| *here == last)
                            .unwrap_or(link.reference.span),
                        Target::Path(link),
                    ),
                },
            )
        }
        Some(Subject::Path(link)) => {
            refuse!(
                "`{}` leads to no file, so there is nothing to rename; correct the path first",
                link.reference.path
            )
        }
        None => Err(Error(
            "put the cursor on a stage, a path, a heading or a placeholder to rename it".to_owned(),
        )),
    }
}

/// A name renames the target where it is, and a path moves it.
fn rename_path(
    Cursor {
        workspace, source, ..
    }: Cursor,
    Link { reference, to, .. }: Link,
    name: &str,
) -> Result<Plan> {
    let name = name.trim().replace('\\', "/").replace("%20", " ");
    let name = name.trim_end_matches('/');
    if path::segments(name)
        .next_back()
        .is_none_or(|last| last == "..")
    {
        refuse!("give a new name, or a new path, for `{}`", reference.name());
    }
    let is_promised = edit::is_promised(workspace, &to.path) && to.state != State::Folder;
    if !is_promised
        && (to.state == State::Pattern
            || (to.exists() && pattern::is_pattern(name) && !pattern::is_pattern(reference.name())))
    {
        refuse!("a pattern stands for many files; rename each of them, or its folder");
    }
    let base = match () {
        () if !name.contains('/') => path::parent(&to.path),
        () if name.starts_with('.') || to.by_name => source.folder(),
        () => &to.base,
    };
    let mut new = path::join(base, name);
    if let Some(extension) = path::extension(path::name(&to.path))
        .filter(|_| to.state != State::Folder && path::extension(path::name(&new)).is_none())
    {
        new.set_file_name(format!("{}.{extension}", path::name(&new)));
    }
    if is_promised || !to.exists() {
        edit::rename_output(workspace, &to.path, &new)
    } else {
        edit::move_path(workspace, &to.path, &new, false)
    }
}
