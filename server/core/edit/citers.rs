//! Keeping a section in reach of those who read it, once it has left its file.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::namesakes::Namesakes;
use super::relocate::is_left_as_written;
use super::{Plan, backlinks, rows};
use crate::error::Result;
use crate::model::Citation;
use crate::model::section::{self, Match};
use crate::model::{Form, adapter};
use crate::reading::Role;
use crate::refuse;
use crate::syntax::Heading;
use crate::text::Span;
use crate::workspace::{Link, Source, State, Workspace};

/// A section, and the new file that it goes to.
pub(super) struct Cut {
    pub heading: Heading,
    pub to: PathBuf,
    /// Whether its heading stays behind too, above a pointer to the new file.
    pub leaves_heading: bool,
}

impl Cut {
    pub fn holds(&self, span: Span) -> bool {
        self.heading.section.covers(span)
    }
}

/// Whether a place in a source is in one of the sections that leave `file`.
fn is_cut(file: &Source, cuts: &[Cut], source: &Source, span: Span) -> bool {
    source.path == file.path && cuts.iter().any(|cut| cut.holds(span))
}

/// The new file that has all that a path cites, if one has.
pub(super) fn new_home<'a>(file: &Source, link: Link, cuts: &'a [Cut]) -> Option<&'a Path> {
    let citations = &link.reference.citations;
    let places: Vec<Span> = citations
        .iter()
        .filter(|citation| citation.narrows)
        .filter_map(|citation| section::find(file, citation))
        .map(Match::span)
        .collect();
    let has_all = |cut: &&Cut| !places.is_empty() && places.iter().all(|place| cut.holds(*place));
    cuts.iter().find(has_all).map(|cut| &*cut.to)
}

/// The second heading of one name is `name-1`. That changes when the two end up in different files.
pub(super) fn renumber_fragments(file: &Source, link: Link, cuts: &[Cut], plan: &mut Plan) {
    let cut_of = |heading: &Heading| cuts.iter().position(|cut| cut.holds(heading.span));
    let stays = |heading: &Heading| {
        cuts.iter()
            .any(|cut| cut.leaves_heading && cut.heading.span == heading.span)
    };
    let fragment = |heading: &Heading| section::fragment(&file.text[heading.title]);
    let citations = link.reference.citations.iter();
    for citation in citations.filter(|cited| cited.is_fragment()) {
        let Some(Match::Heading(heading)) = section::find(file, citation) else {
            continue;
        };
        let (name, home) = (fragment(&heading), cut_of(&heading));
        let above = file
            .headings()
            .iter()
            .take_while(|other| other.span != heading.span);
        let namesakes: Vec<&Heading> = above.filter(|other| fragment(other) == name).collect();
        if citation.name != format!("{name}-{}", namesakes.len()) {
            continue;
        }
        let is_beside = |other: &Heading| cut_of(other) == home || (home.is_none() && stays(other));
        let new = match namesakes.iter().filter(|other| is_beside(other)).count() {
            0 => name,
            repeats => format!("{name}-{repeats}"),
        };
        plan.replace(&link.source.document, citation.span, new);
    }
}

/// Gives a path to each wikilink that one of the new files would take over by its name.
pub(super) fn guard_wikilinks(
    workspace: &Workspace,
    file: &Source,
    cuts: &[Cut],
    namesakes: &Namesakes,
    plan: &mut Plan,
) {
    if plan.shared_names.is_empty() {
        return;
    }
    workspace.visit_project(
        |other| other.text.contains("[["),
        |_, source| {
            for link @ Link { reference, .. } in source.links() {
                if let Some(new) = namesakes.path_needed(link, &reference.path, &source.path)
                    && !is_cut(file, cuts, source, reference.span)
                    && !plan.has_rewritten(link)
                    && !adapter::is_generated(&source.text)
                    && !is_left_as_written(workspace, source, false)
                {
                    plan.respell(source, reference, &new);
                }
            }
        },
    );
}

/// Points each citation of the sections at their new files.
pub(super) fn follow(
    workspace: &Workspace,
    file: &Source,
    cuts: &[Cut],
    plan: &mut Plan,
) -> Result<()> {
    let mut outcome = Ok(());
    backlinks::visit(workspace, &file.path, |link| {
        let (source, reference) = (link.source, link.reference);
        if is_cut(file, cuts, source, reference.span) || link.to.state != State::File {
            return;
        }
        if !is_left_as_written(workspace, source, false) {
            renumber_fragments(file, link, cuts, plan);
        }
        if !reference.citations.iter().any(|cited| cited.narrows) {
            // The words beside the path may name the section in a way that is no citation.
            let beside = source.text[reference.entry].replace(&source.text[reference.span], "");
            let is_named =
                |cut: &Cut| beside.contains(&section::plain(&file.text[cut.heading.title]));
            if cuts.iter().any(is_named) {
                plan.mention(link);
            }
            return;
        }
        match new_home(file, link, cuts) {
            Some(_) if is_left_as_written(workspace, source, false) => plan.mention(link),
            Some(home) => rows::point(plan, link, home),
            None if link.reading.is_followed() && outcome.is_ok() => {
                outcome = split(workspace, file, link, cuts, plan)
            }
            None => {}
        }
    });
    outcome
}

/// For a row that cites text on both sides of a cut: a copy of the row for each new file, each with its own sections.
fn split(
    workspace: &Workspace,
    file: &Source,
    link: Link,
    cuts: &[Cut],
    plan: &mut Plan,
) -> Result<()> {
    let (source, citations) = (link.source, &link.reference.citations);
    let Some(selected) = section::select(file, citations) else {
        return Ok(());
    };
    let is_touched = |cut: &&Cut| {
        selected
            .iter()
            .any(|span| span.overlaps(cut.heading.section))
    };
    let touched = cuts.iter().filter(is_touched).collect_vec();
    if touched.is_empty() {
        return Ok(());
    }
    let (first, last) = (&citations[0], &citations[citations.len() - 1]);
    let cited = Span::new(first.span.start, last.span.end);
    let Some(line) = rows::own_line(link).filter(|line| line.covers(cited)) else {
        let place = workspace.show_line(source, cited.start);
        refuse!(
            "`{place}` cites this section together with others that stay; cite it in a row or bullet of its own first"
        );
    };
    let is_quoted = source.text[..cited.start].ends_with('"');
    let names = |is_wanted: &dyn Fn(Span) -> bool| {
        let is_cited = |section: Span| selected.iter().any(|span| span.covers(section));
        let headings = file
            .outline()
            .outermost_where(|section| is_cited(section) && is_wanted(section));
        let spell = |heading: &Heading| section::spelled_for(first, &file.text[heading.title]);
        let mut spelled = headings.iter().map(spell);
        spelled.join(if is_quoted { "\", \"" } else { ", " })
    };
    for cut in &touched {
        let mut copy = Plan {
            shared_names: plan.shared_names.clone(),
            ..Plan::default()
        };
        rows::point(&mut copy, link, &cut.to);
        copy.replace(&source.document, cited, names(&|part| cut.holds(part)));
        plan.insert_below(&source.document, line.end, &copy.text_of(source, line));
    }
    let is_cut = |span: Span| touched.iter().any(|cut| cut.holds(span));
    let mut places = citations.iter().filter_map(|one| section::find(file, one));
    if places.any(|place| is_cut(place.span())) {
        plan.replace(&source.document, cited, names(&|section| !is_cut(section)));
    }
    Ok(())
}

/// Adds the new file wherever the old one is loaded whole.
pub(super) fn serve_whole_readers(
    workspace: &Workspace,
    file: &Source,
    cut: &Cut,
    plan: &mut Plan,
) {
    let new = &cut.to;
    let mut served: Vec<PathBuf> = Vec::new();
    backlinks::visit(workspace, &file.path, |link| {
        let (source, reference, reading) = (link.source, link.reference, link.reading);
        let is_read = reading.role == Role::Input
            || reference.form == Form::Import
            || (reading.role == Role::Route && link.to.state == State::File);
        let is_whole = section::select(file, &reference.citations).is_none();
        // A step that reads what Inputs list needs no second mention.
        let is_repeated = !reading.is_leading() && served.contains(&source.path);
        let is_left_out =
            |cited: &Citation| !cited.narrows && section::cites(file, cited, cut.heading);
        if is_read
            && !reference.citations.iter().any(is_left_out)
            && is_whole
            && !is_repeated
            && !link.to.covers(new)
            && source.path != file.path
            && !is_left_as_written(workspace, source, false)
            && !plan.has_rewritten(link)
        {
            rows::add_beside(plan, link, new);
            served.push(source.path.clone());
        }
    });
}
