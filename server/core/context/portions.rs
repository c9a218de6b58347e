//! Cutting a file that has an entry for each run down to that of the run in hand.

use std::mem::take;
use std::path::PathBuf;

use super::item::Item;
use super::loader::Loader;
use crate::model::Citation;
use crate::model::section::{self, Match};
use crate::text::{self, Span};
use crate::workspace::Link;

impl Loader<'_> {
    /// Whether a path's scope asks for one run's entry.
    pub(super) fn is_cited_for_a_run(&self, link: Link) -> bool {
        self.scope_for_a_run(link).is_some()
    }

    fn scope_for_a_run(&self, link: Link) -> Option<Vec<Citation>> {
        if self.is_for_any_run() {
            return None;
        }
        self.workspace.scope_for_a_run(link)
    }

    /// If it does, no more of its files is ever loaded, where a step, a map or their folder names them again.
    pub(super) fn note_scope(&mut self, link: Link, files: &[PathBuf]) {
        let (workspace, run) = (self.workspace, self.workspace.run.as_deref());
        let Some(cited) = self.scope_for_a_run(link) else {
            return;
        };
        for file in files {
            // In a file that is the run's own, the scope guards against nothing.
            let real = workspace.index.real(file);
            if run.is_none() || workspace.run_of(&real) != run {
                let scope = self.scopes.entry(real).or_default();
                scope.extend_from_slice(&cited);
            }
        }
    }

    pub(super) fn cut_to_portions(&mut self) {
        let (workspace, scopes) = (self.workspace, take(&mut self.scopes));
        if scopes.is_empty() {
            return;
        }
        let scope_of = |file: &PathBuf| scopes.get(&workspace.index.real(file));
        let mut items = take(&mut self.load.items);
        for entry in &mut self.load.on_demand {
            let is_only_sized =
                |file: &PathBuf| self.is_estimate && items.iter().all(|item| item.path != *file);
            entry
                .files
                .retain(|file| scope_of(file).is_none() || is_only_sized(file));
        }
        for item in &mut items {
            if let Some(citations) = scope_of(&item.path) {
                self.cut(item, citations);
            }
        }
        items.retain(|item| item.run.is_none() || item.bytes() > 0);
        self.load.items = items;
    }

    fn cut(&mut self, item: &mut Item, citations: &[Citation]) {
        let (workspace, document) = (self.workspace, &*item.document);
        let (mut run, mut spans, mut reason) = ("", Vec::new(), None);
        let (mut scopes, mut fixed) = (Vec::new(), Vec::new());
        for citation in citations {
            let Some(kind) = workspace.kind_of_scope(citation) else {
                fixed.push(citation);
                continue;
            };
            scopes.push(&citation.name);
            match workspace.entries_in(document, &citation.name, kind) {
                Some((name, own)) => {
                    run = name;
                    spans.extend(own);
                }
                None if self.is_estimate => return,
                None => reason = Some(self.ask_for_run(kind)),
            }
        }
        if spans.is_empty() {
            let reason = reason.unwrap_or_else(|| {
                format!(
                    "it has no section for this run; give it a heading, a row or a label `{run}`"
                )
            });
            self.leave_out(&workspace.show(&item.path), &reason);
        }
        // "[client]" and "Terms" gives the terms too, unless their section is the one that holds the clients.
        let holds_runs = |section: Span| {
            let mut scopes = scopes.iter();
            scopes.any(|scope| workspace.has_entries_within(document, scope, section))
        };
        for citation in fixed {
            if let Some(Match::Heading(heading)) = section::find(document, citation)
                && !holds_runs(heading.section)
            {
                spans.push(heading.section);
            }
        }
        item.sections = Some(text::merge(spans));
        item.run = Some(run.to_owned());
    }
}
