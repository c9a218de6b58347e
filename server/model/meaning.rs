//! Reading a whole file: its parts, and every reference with the meaning that its place gives it.

use super::columns::{Column, columns, is_a_source_path};
use super::cues::{forbids, only_forbids};
use super::entry;
use super::scan::Scanner;
use super::vocabulary::{self, PartKind, Words};
use super::{Cues, Reference, Site, folder_map, scope};
use crate::limits;
use crate::syntax::{Block, Heading, Outline, Row, Table, Text};
use crate::text::Span;

/// Inputs, Process, Outputs, Checkpoints or Audit, under a heading or a bold label.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub kind: PartKind,
    pub title: Span,
    /// The part with its title.
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Meaning {
    pub parts: Vec<Part>,
    /// In the order of the text.
    pub references: Vec<Reference>,
    /// The rows and bullets of Inputs that name no path, each as the words that stand for one.
    pub pathless_inputs: Vec<Span>,
    /// Where reading stopped, in a file with more paths than the limit.
    pub cut_at: Option<Span>,
}

impl Meaning {
    pub(super) fn new(text: &str, outline: &Outline) -> Self {
        let mut reader = Reader {
            text,
            meaning: Self::default(),
            sections: Vec::new(),
            lead_ins: Vec::new(),
        };
        for (at, block) in outline.blocks.iter().enumerate() {
            match block {
                Block::Heading(index) => reader.heading(&outline.headings[*index], *index == 0),
                Block::Table(table) => reader.table(table),
                Block::Text(block) => reader.text(block, outline.blocks.get(at + 1)),
                Block::Fence(span) => match folder_map::read(text, *span) {
                    Some(drawn) => reader.meaning.references.extend(drawn),
                    None => reader.example(*span),
                },
                Block::Hidden(span) => reader.example(*span),
            }
            if reader.is_full() {
                break;
            }
        }
        let mut meaning = reader.meaning;
        meaning.references.sort_by_key(|reference| reference.span);
        meaning.cut_at = meaning
            .references
            .get(limits::REFERENCES)
            .map(|first_unread| first_unread.span);
        meaning.references.truncate(limits::REFERENCES);
        meaning
    }

    pub fn part(&self, kind: PartKind) -> Option<&Part> {
        self.parts.iter().find(|part| part.kind == kind)
    }

    pub fn part_at(&self, offset: usize) -> Option<&Part> {
        self.parts.iter().rfind(|part| part.span.touches(offset))
    }

    /// Whether it has Inputs and Outputs, which makes even an unnumbered folder a stage.
    pub fn is_contract(&self) -> bool {
        self.part(PartKind::Inputs).is_some() && self.part(PartKind::Outputs).is_some()
    }
}

/// What a heading or a lead-in makes of the paths under it.
#[derive(Clone, Copy)]
struct Zone {
    site: Site,
    cues: Cues,
}

impl Zone {
    fn under(self, title: &str, part: Option<PartKind>) -> Self {
        let label = Words::new(title);
        // "What to load, and what not to load" has both under it.
        let is_mixed = label.iter().filter(|word| *word == "load").count() > 1
            || label.has(&["load and", "load or", "load vs", "load skip"]);
        let site = match part {
            _ if label.iter().count() <= 12
                && !is_mixed
                && forbids(title)
                && (self.site == Site::Input || label.has(&["load", "read"])) =>
            {
                Site::Skip
            }
            Some(PartKind::Inputs) => Site::Input,
            Some(PartKind::Outputs) => Site::Output,
            Some(_) => Site::Prose,
            None if self.site == Site::Skip && label.starts(&["load", "read"]) => Site::Input,
            None => self.site,
        };
        let mut cues = self.cues.or(Cues::of_label(&label));
        cues.reference &= !label.has(vocabulary::WORKING);
        Self { site, cues }
    }
}

struct Reader<'a> {
    text: &'a str,
    meaning: Meaning,
    /// The headings above, each with its level.
    sections: Vec<(usize, Zone)>,
    /// The lines above that introduce a list, each with the indentation past which it holds.
    lead_ins: Vec<(Option<usize>, Zone)>,
}

impl Reader<'_> {
    fn is_full(&self) -> bool {
        self.meaning.references.len() > limits::REFERENCES
    }

    fn zone(&self) -> Zone {
        let inner = self
            .lead_ins
            .last()
            .map(|(_, zone)| zone)
            .or(self.sections.last().map(|(_, zone)| zone));
        inner.copied().unwrap_or(Zone {
            site: Site::Prose,
            cues: Cues::default(),
        })
    }

    fn add(&mut self, within: Span, site: Site, entry: Span, cues: Cues) {
        let found = entry::read(
            &Scanner {
                text: self.text,
                site,
                entry,
            },
            within,
            cues,
        );
        self.meaning.references.extend(found);
    }

    fn example(&mut self, span: Span) {
        let mut found = Vec::new();
        Scanner {
            text: self.text,
            site: Site::Example,
            entry: span,
        }
        .words(&self.text[span], Site::Example, &mut found);
        self.meaning
            .references
            .extend(found.into_iter().map(|one| Reference {
                entry: one.outer,
                ..one
            }));
    }

    fn heading(&mut self, heading: &Heading, is_first: bool) {
        self.lead_ins.clear();
        self.sections.retain(|(level, _)| *level < heading.level);
        let title = &self.text[heading.title];
        // A stage may be called "Output", so a heading that spans the whole file is its title, not a part.
        let is_title = is_first && heading.level == 1 && heading.section.end == self.text.len();
        let part = PartKind::of(title).filter(|&kind| !is_title || kind == PartKind::Inputs);
        self.meaning.parts.extend(part.map(|kind| Part {
            kind,
            title: heading.title,
            span: heading.section,
        }));
        let mut zone = if is_title && part.is_none() {
            self.zone()
        } else {
            self.zone().under(title, part)
        };
        // `Input (input/<ID>/)` and `Inputs (read only if needed)` say nothing of each path.
        zone.cues.revision &= part.is_none();
        self.sections.push((heading.level, zone));
        self.add(
            heading.title,
            if zone.site == Site::Output {
                Site::Output
            } else {
                Site::Prose
            },
            heading.span,
            zone.cues,
        );
    }

    fn text(&mut self, block: &Text, next: Option<&Block>) {
        let words = &self.text[block.span];
        let depth = block.marker.map(|_| block.depth);
        self.lead_ins.retain(|(outer, _)| *outer < depth);
        let label = words
            .strip_prefix("**")
            .and_then(|rest| rest.split_once("**"))
            .map(|(label, _)| label);
        let plain_label = words
            .split_once(':')
            .map(|(label, _)| label)
            .filter(|label| !label.contains(' '));
        // Within a part, `**Input:**` describes one of its steps or files.
        let in_part = self
            .meaning
            .parts
            .iter()
            .rev()
            .take(8)
            .any(|part| part.span.covers(block.span));
        let titled = label
            .or(plain_label)
            .filter(|_| !in_part)
            .and_then(|label| Some((PartKind::of(label)?, label)));
        let mut zone = self.zone();
        if let Some((kind, label)) = titled {
            self.meaning.parts.push(Part {
                kind,
                title: Span::of(label, self.text),
                span: block.span,
            });
            zone = zone.under(label, Some(kind));
        } else if let Some(part) = self
            .meaning
            .parts
            .last_mut()
            .filter(|_| !in_part && matches!(zone.site, Site::Input | Site::Output))
        {
            part.span.end = part.span.end.max(block.span.end);
        }

        let before = self.meaning.references.len();
        self.add(block.span, zone.site, block.span, zone.cues);
        let found = &mut self.meaning.references[before..];
        let is_to_be_read = |first: &Reference| {
            first.leads
                || (!first.is_bare_name()
                    && Words::new(
                        &self.text[block.span.start..first.outer.start.max(block.span.start)],
                    )
                    .has(&["read", "reads", "load", "loads"]))
        };
        let is_entry =
            block.marker.is_some() || titled.is_some() || found.first().is_some_and(is_to_be_read);
        if !is_entry {
            found
                .iter_mut()
                .filter(|one| one.site == Site::Input)
                .for_each(|one| one.site = Site::Prose);
        }
        let has_list = match next {
            Some(Block::Text(next)) => next.marker.map(|_| next.depth) > depth,
            other => matches!(other, Some(Block::Table(_))),
        };
        let introduces = words.trim_end_matches('*').ends_with(':')
            || (words.starts_with("**") && words.ends_with("**"));
        if has_list && (introduces || depth.is_some()) {
            let said = if introduces || found.is_empty() {
                words.rsplit(". ").next().unwrap_or(words)
            } else {
                ""
            };
            let inner = zone.under(said.split('`').next().unwrap_or(said), None);
            self.lead_ins.push((depth, inner));
        } else if is_entry
            && zone.site == Site::Input
            && found.is_empty()
            && !Words::new(words).starts(&["do not", "dont", "never"])
            && !forbids(words.split(':').next().unwrap_or(words))
        {
            self.meaning.pathless_inputs.push(block.span);
        }
    }

    fn table(&mut self, table: &Table) {
        let zone = self.zone();
        let mut columns = columns(self.text, table, zone.site);
        // Under "References", a list of files is a list of what to read.
        for column in columns
            .iter_mut()
            .filter(|column| zone.cues.reference && **column == Column::Described)
        {
            *column = Column::Paths(Site::Route);
        }
        for row in &table.rows {
            if self.is_full() {
                break;
            }
            let own = |(at, (&column, &cell)): (usize, (&Column, &Span))| match column {
                Column::Label if is_a_source_path(self.text, table, at, cell) => {
                    Column::Paths(Site::Input)
                }
                _ => column,
            };
            let columns: Vec<Column> = columns
                .iter()
                .zip(&row.cells)
                .enumerate()
                .map(own)
                .collect();
            self.row(row, &columns, zone);
        }
        self.lead_ins.clear();
    }

    fn row(&mut self, row: &Row, columns: &[Column], zone: Zone) {
        let text = self.text;
        let cells = || {
            row.cells.iter().copied().zip(
                columns
                    .iter()
                    .copied()
                    .chain(std::iter::repeat(Column::Remark)),
            )
        };
        if !text[row.span].contains(['/', '.', '\\', '`', '['])
            && zone.site != Site::Input
            && !columns.contains(&Column::Paths(Site::Route))
        {
            return;
        }
        let (mut cues, mut forbidden) = (zone.cues, false);
        for (cell, column) in
            cells().filter(|(_, column)| !matches!(column, Column::Paths(_) | Column::Described))
        {
            let said = Words::new(&text[cell]);
            forbidden |=
                column != Column::Required && said.as_str() != "no" && only_forbids(&text[cell]);
            cues = cues.or(match column {
                Column::Label if said.as_str() == "3" => Cues {
                    reference: true,
                    ..Cues::default()
                },
                Column::Label => Cues::of_label(&said),
                Column::Required => {
                    let optional =
                        said.starts(&["no", "optional", "if"]) || text[cell].contains(['❌', '✗']);
                    Cues {
                        optional,
                        ..Cues::default()
                    }
                }
                _ => Cues::of_remark(&text[cell]),
            });
        }

        let before = self.meaning.references.len();
        for (cell, column) in cells() {
            match column {
                Column::Paths(Site::Input | Site::Load) if forbidden => {
                    self.add(cell, Site::Skip, row.span, cues)
                }
                Column::Paths(site) => self.add(cell, site, row.span, cues),
                Column::Described => self.add(
                    cell,
                    Site::Route,
                    row.span,
                    Cues {
                        described: true,
                        ..cues
                    },
                ),
                _ => self.add(cell, Site::Prose, row.span, cues),
            }
        }
        let found = &mut self.meaning.references[before..];
        if let Some((cell, _)) = cells().find(|(_, column)| *column == Column::Scope) {
            let citations = scope::parse(text, cell);
            let is_scoped = |one: &&mut Reference| {
                matches!(one.site, Site::Input | Site::Route | Site::Load)
                    && one.citations.is_empty()
            };
            found
                .iter_mut()
                .filter(is_scoped)
                .for_each(|one| one.citations.clone_from(&citations));
        }
        if zone.site == Site::Input
            && !forbidden
            && !found.iter().any(|one| one.site == Site::Input)
        {
            let cell = cells()
                .find(|(_, column)| *column == Column::Paths(Site::Input))
                .map(|(cell, _)| cell.trim(text));
            self.meaning
                .pathless_inputs
                .extend(cell.filter(|&cell| text[cell].contains(char::is_alphanumeric)));
        }
    }
}
