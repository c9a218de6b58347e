//! Sections that leave their file, and how their text must read in another: every link leads where it led.

use std::path::{Path, PathBuf};

use super::namesakes::Namesakes;
use super::respell::{Respelling, respell};
use super::{Moves, Plan, rows};
use crate::model::section::{self, Match};
use crate::model::{Form, adapter, slice};
use crate::path;
use crate::syntax::Heading;
use crate::text::Span;
use crate::workspace::{Link, Source, Workspace};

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

/// One file, whose sections are being cut out.
pub(super) struct Cutting<'a> {
    pub workspace: &'a Workspace,
    pub source: &'a Source,
    pub cuts: &'a [Cut],
    pub namesakes: &'a Namesakes<'a>,
}

impl Cutting<'_> {
    /// The new file that has all that a path cites, if one has.
    pub fn new_home(&self, link: Link) -> Option<&Path> {
        let citations = &link.reference.citations;
        let places: Vec<Span> = citations
            .iter()
            .filter(|citation| citation.narrows)
            .filter_map(|citation| section::find(self.source, citation))
            .map(Match::span)
            .collect();
        let has_all =
            |cut: &&Cut| !places.is_empty() && places.iter().all(|place| cut.holds(*place));
        self.cuts.iter().find(has_all).map(|cut| &*cut.to)
    }

    /// The second heading of one name is `name-1`. That changes when the two end up in different files.
    pub fn renumber_fragments(&self, link: Link, plan: &mut Plan) {
        let (file, cuts) = (self.source, self.cuts);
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
            let is_beside =
                |other: &Heading| cut_of(other) == home || (home.is_none() && stays(other));
            let new = match namesakes.iter().filter(|other| is_beside(other)).count() {
                0 => name,
                repeats => format!("{name}-{repeats}"),
            };
            plan.replace(&link.source.document, citation.span, new);
        }
    }

    /// A stretch of the file, with its paths written for the file `holder`.
    pub fn text_for(&self, within: Span, holder: &Path) -> String {
        let source = self.source;
        let mut moved = Plan {
            moves: Moves::from_iter([(source.path.clone(), holder.to_owned())]),
            ..Plan::default()
        };
        for link in source.links_in(within) {
            let new = if link.to.path == source.path {
                self.renumber_fragments(link, &mut moved);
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
        let target = self.new_home(link).unwrap_or(&self.source.path);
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
