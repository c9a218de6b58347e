//! Keeping a section in reach of those who read it, once it has left its file.

use std::path::PathBuf;

use itertools::Itertools;

use super::cutting::{Cut, Cutting};
use super::relocate::is_left_as_written;
use super::{Plan, backlinks, rows};
use crate::error::Result;
use crate::model::Citation;
use crate::model::section;
use crate::model::{Form, adapter};
use crate::reading::Role;
use crate::refuse;
use crate::syntax::Heading;
use crate::text::Span;
use crate::workspace::{Link, Source, State, Workspace};

impl Cutting<'_> {
    /// Whether a path stands in one of the sections that leave.
    fn is_cut(&self, link: Link) -> bool {
        let span = link.reference.span;
        link.source.path == self.source.path && self.cuts.iter().any(|cut| cut.holds(span))
    }

    /// Gives a path to each wikilink that one of the new files would take over by its name.
    pub fn guard_wikilinks(&self, plan: &mut Plan) {
        if plan.shared_names.is_empty() {
            return;
        }
        self.workspace.visit_project(
            |other| other.text.contains("[["),
            |_, source| {
                for link @ Link { reference, .. } in source.links() {
                    if let Some(new) =
                        self.namesakes
                            .path_needed(link, &reference.path, &source.path)
                        && !self.is_cut(link)
                        && !plan.has_rewritten(link)
                        && !adapter::is_generated(&source.text)
                        && !is_left_as_written(self.workspace, source, false)
                    {
                        plan.respell(source, reference, &new);
                    }
                }
            },
        );
    }

    /// Points each citation of the sections at their new files.
    pub fn follow_citations(&self, plan: &mut Plan) -> Result<()> {
        let (workspace, file) = (self.workspace, self.source);
        let mut outcome = Ok(());
        backlinks::visit(workspace, &file.path, |link| {
            let (source, reference) = (link.source, link.reference);
            if self.is_cut(link) || link.to.state != State::File {
                return;
            }
            let is_left = is_left_as_written(workspace, source, false);
            if !is_left {
                self.renumber_fragments(link, plan);
            }
            if !reference.citations.iter().any(|cited| cited.narrows) {
                // The words beside the path may name the section in a way that is no citation.
                let beside = source.text[reference.entry].replace(&source.text[reference.span], "");
                let is_named =
                    |cut: &Cut| beside.contains(&section::plain(&file.text[cut.heading.title]));
                if self.cuts.iter().any(is_named) {
                    plan.mention(link);
                }
                return;
            }
            match self.new_home(link) {
                Some(_) if is_left => plan.mention(link),
                Some(home) => rows::point(plan, link, home),
                None if link.reading.is_followed() && outcome.is_ok() => {
                    outcome = self.split_row(link, plan)
                }
                None => {}
            }
        });
        outcome
    }

    /// For a row that cites text on both sides of a cut: a copy of the row for each new file, each with its own sections.
    fn split_row(&self, link: Link, plan: &mut Plan) -> Result<()> {
        let (file, source, citations) = (self.source, link.source, &link.reference.citations);
        let Some(selected) = section::select(file, citations) else {
            return Ok(());
        };
        let is_touched = |cut: &&Cut| {
            selected
                .iter()
                .any(|span| span.overlaps(cut.heading.section))
        };
        let touched = self.cuts.iter().filter(is_touched).collect_vec();
        if touched.is_empty() {
            return Ok(());
        }
        let (first, last) = (&citations[0], &citations[citations.len() - 1]);
        let cited = Span::new(first.span.start, last.span.end);
        let Some(line) = rows::own_line(link).filter(|line| line.covers(cited)) else {
            let place = self.workspace.show_line(source, cited.start);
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
