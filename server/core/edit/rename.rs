//! Renaming a heading that contracts cite, and renaming a placeholder.

use std::sync::Arc;

use super::relocate::finish;
use super::{Plan, backlinks};
use crate::error::Result;
use crate::model::Document;
use crate::model::placeholder::{self, QUESTIONNAIRE};
use crate::model::section;
use crate::syntax::Heading;
use crate::text::Span;
use crate::workspace::{State, Workspace};
use crate::{path, refuse};

/// Puts `name` in place of `part` of a heading's title, and in every citation that leads to the heading.
pub fn rename_heading(
    workspace: &Workspace,
    document: &Arc<Document>,
    heading: Heading,
    part: Span,
    name: &str,
) -> Result<Plan> {
    let (text, name) = (&document.text, name.trim());
    if !name.contains(char::is_alphanumeric) || name.contains(['\n', '\r', '|', '"']) {
        refuse!("that cannot be a heading; write one line of words, without `|` or `\"`");
    }
    if workspace.folders.is_product(&document.path) {
        refuse!(
            "`{}` is an output, and renaming never edits those; change it by hand",
            workspace.show(&document.path)
        );
    }
    let before = &text[heading.title.start..part.start];
    let title = [before, name, &text[part.end..heading.title.end]].concat();
    let is_twin = |other: &&Heading| {
        other.title != heading.title
            && section::fragment(&text[other.title]) == section::fragment(&title)
    };
    if document.headings().iter().any(|other| is_twin(&other)) {
        refuse!(
            "`{}` has a section \"{title}\" already; choose another name",
            path::name(&document.path)
        );
    }
    let order = format!("Rename the section \"{}\" to \"{name}\"", &text[part]);
    let mut plan = Plan::replacing(document, part, name).titled(order);
    backlinks::visit(workspace, &document.path, |link| {
        for citation in &link.reference.citations {
            if link.to.state == State::File && section::cites(document, citation, heading) {
                let words = if citation.is_fragment() { &title } else { name };
                let spelled = section::spelled_for(citation, words);
                plan.replace(&link.source.document, citation.span, spelled);
            }
        }
    });
    finish(workspace, plan)
}

pub fn rename_placeholder(workspace: &Workspace, old: &str, new: &str) -> Result<Plan> {
    let new = new.trim().trim_matches(['{', '}']);
    if !placeholder::is_name(new) {
        refuse!(
            "`{new}` cannot name a placeholder; use capitals, digits and `_`, as in `BRAND_NAME`"
        );
    }
    let mut plan = Plan::default().titled(format!("Rename the placeholder `{old}` to `{new}`"));
    let questionnaire = path::join(workspace.root(), QUESTIONNAIRE);
    for document in workspace.written_documents() {
        if new != old && placeholder::find(&document.text).any(|found| found.name == new) {
            refuse!(
                "`{{{{{new}}}}}` is in use already, in `{}`; choose another name",
                workspace.show(&document.path)
            );
        }
        let spans: Vec<Span> = if document.path == questionnaire && old.contains('_') {
            placeholder::mentions(&document.text, old).collect()
        } else {
            let uses = placeholder::find(&document.text).filter(|found| found.name == old);
            uses.map(|found| found.name_span).collect()
        };
        for span in spans {
            plan.replace(&document, span, new);
        }
    }
    finish(workspace, plan)
}
