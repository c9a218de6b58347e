//! A section's text as it must read in another file: every link leads where it led.

use std::path::Path;

use super::citers::{self, Cut};
use super::namesakes::Namesakes;
use super::respell::{Respelling, respell};
use super::{Moves, Plan, rows};
use crate::model::{Form, adapter, slice};
use crate::path;
use crate::text::Span;
use crate::workspace::{Link, Source, Workspace};

/// One file, whose sections are being cut out.
pub(super) struct Cutting<'a> {
    pub workspace: &'a Workspace,
    pub source: &'a Source,
    pub cuts: &'a [Cut],
    pub namesakes: &'a Namesakes<'a>,
}

impl Cutting<'_> {
    /// A stretch of the file, with its paths written for the file `holder`.
    pub fn text_for(&self, within: Span, holder: &Path) -> String {
        let source = self.source;
        let mut moved = Plan {
            moves: Moves::from_iter([(source.path.clone(), holder.to_owned())]),
            ..Plan::default()
        };
        for link in source.links_in(within) {
            let new = if link.to.path == source.path {
                citers::renumber_fragments(source, link, self.cuts, &mut moved);
                self.path_to_itself(link, holder)
            } else {
                let respelled = match respell(self.workspace, &moved, link) {
                    Respelling::To(new) => Some(new),
                    Respelling::Same | Respelling::ByHand => None,
                };
                let written = respelled.as_ref().unwrap_or(&link.reference.path);
                self.namesakes
                    .path_needed(link, written, holder)
                    .or(respelled)
            };
            if let Some(new) = new {
                moved.respell(source, link.reference, &new);
            }
        }
        // A link in a heading or in a table's header is no path of the workspace's, and must work all the same.
        for link in adapter::relative_links(source) {
            let target = path::join(source.folder(), &link.path);
            let is_seen = || {
                source
                    .links_in(within)
                    .any(|seen| seen.reference.span == link.span)
            };
            if within.covers(link.span) && !is_seen() && self.workspace.files.exists(&target) {
                let new = link.in_style(&path::relative(path::parent(holder), &target));
                moved.respell(source, &link, &new);
            }
        }
        moved.text_of(source, within)
    }

    /// The new path of a link from the file to a section of its own.
    fn path_to_itself(&self, link: Link, holder: &Path) -> Option<String> {
        let reference = link.reference;
        let target = citers::new_home(self.source, link, self.cuts).unwrap_or(&self.source.path);
        let is_a_word =
            reference.is_bare_name() && !reference.is_link() && reference.citations.is_empty();
        if is_a_word || (target == holder && reference.path.is_empty()) {
            return None;
        }
        let relative = path::relative(path::parent(holder), target);
        Some(match reference.form {
            Form::Wikilink => rows::as_wikilink(reference, &relative).to_owned(),
            _ => relative,
        })
    }

    /// The file that a place of the text will be in.
    fn holder_of(&self, span: Span) -> &Path {
        let cut = self.cuts.iter().find(|cut| cut.holds(span));
        cut.map_or(&self.source.path, |cut| &cut.to)
    }

    /// `[1]: https://…` and `[^1]: …` hold only in their own file. These are the ones that `holder` needs a copy of.
    pub fn definitions_for(&self, holder: &Path) -> String {
        let (text, lines) = (&self.source.text, self.source.lines());
        let folded = text.to_ascii_lowercase();
        let mut copies = String::new();
        for line in slice::lines_outside_code(text, Span::new(0, text.len())) {
            let Some((opening, _)) = folded[line].trim_start().split_once("]:") else {
                continue;
            };
            if !opening.starts_with('[') || self.holder_of(line) == holder {
                continue;
            }
            let label = format!("{opening}]");
            let mut uses = folded
                .match_indices(&label)
                .map(|(at, _)| Span::new(at, at + label.len()));
            if uses.any(|used| {
                self.holder_of(used) == holder && !text[used.end..].starts_with([':', '('])
            }) {
                let below =
                    (lines.number_at(line.start) + 1..).map_while(|number| lines.get(number));
                let last = below
                    .take_while(|&next| text[next].starts_with([' ', '\t']))
                    .last();
                let definition = Span::new(line.start, last.unwrap_or(line).end);
                copies.extend([&self.text_for(definition, holder), self.source.line_end()]);
            }
        }
        if copies.is_empty() {
            return copies;
        }
        format!("{}{copies}", self.source.line_end())
    }
}
