//! A text's blocks, in order: headings, tables, bullets, paragraphs and fences.

use super::table::{Row, Table};
use crate::text::Span;

/// A heading, with the stretch of text that it heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heading {
    pub level: usize,
    /// The heading's line, and its underline if it has one.
    pub span: Span,
    pub title: Span,
    /// From the heading to the next one of its level or above.
    pub section: Span,
}

/// A list item or a paragraph.
#[derive(Clone, Copy, Debug)]
pub struct Text {
    /// The words, without the list marker.
    pub span: Span,
    pub marker: Option<Span>,
    /// How many list items lie around it.
    pub depth: usize,
}

/// One thing in a text, at the grain at which an agent reads it.
#[derive(Debug)]
pub enum Block {
    /// An index into [`Outline::headings`].
    Heading(usize),
    Table(Table),
    Text(Text),
    /// A code block, fenced or indented.
    Fence(Span),
    /// A comment with lines of its own, or front matter: text that no reader is meant to act on.
    Hidden(Span),
}

/// All that the rest of icm-lsp knows of a text's structure, so that it never sees the tree.
#[derive(Debug, Default)]
pub struct Outline {
    pub headings: Vec<Heading>,
    pub blocks: Vec<Block>,
    /// The start of the first line whose quotes and lists nest past the limit.
    pub too_deep: Option<Span>,
    pub(super) fences: Vec<Span>,
    pub(super) hidden: Vec<Span>,
}

impl Outline {
    /// The heading that names the whole file.
    pub fn title(&self) -> Option<&Heading> {
        self.headings.first().filter(|heading| heading.level == 1)
    }

    /// Every heading but the one that names the whole file.
    pub fn headings_below_title(&self) -> &[Heading] {
        &self.headings[usize::from(self.title().is_some())..]
    }

    /// The headings of the wanted sections, without those that lie inside another.
    pub fn outermost_where(&self, is_wanted: impl Fn(Span) -> bool) -> Vec<Heading> {
        let mut headings = self.headings.clone();
        headings.retain(|heading| is_wanted(heading.section));
        headings.dedup_by(|inner, outer| inner.section.start < outer.section.end);
        headings
    }

    /// The first row that overlaps a stretch of the text, with its table.
    pub fn row_in(&self, span: Span) -> Option<(&Table, &Row)> {
        self.tables().find_map(|table| {
            let at = table.rows.partition_point(|row| row.span.end <= span.start);
            let row = table.rows.get(at).filter(|row| row.span.overlaps(span))?;
            Some((table, row))
        })
    }

    pub fn is_in_fence(&self, offset: usize) -> bool {
        any_holds(&self.fences, offset)
    }

    /// Whether an offset is in a code block, a comment of its own or front matter, where text is not meant as it
    /// stands.
    pub fn is_set_apart(&self, offset: usize) -> bool {
        self.is_in_fence(offset) || any_holds(&self.hidden, offset)
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Table(table) => Some(table),
            _ => None,
        })
    }

    /// The rows below each table's header.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.tables().flat_map(|table| &table.rows)
    }

    /// Each paragraph and bullet, then each cell below a header.
    pub fn stretches(&self) -> impl Iterator<Item = Span> {
        let cells = self.rows().flat_map(|row| row.cells.iter().copied());
        self.texts().map(|block| block.span).chain(cells)
    }

    /// Each heading's title, then each header's cells, then the [`Self::stretches`].
    pub fn all_stretches(&self) -> impl Iterator<Item = Span> {
        let titles = self.headings.iter().map(|heading| heading.title);
        let headers = self.tables().flat_map(Table::titles).copied();
        titles.chain(headers).chain(self.stretches())
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Text(text) => Some(text),
            _ => None,
        })
    }
}

/// Ends each heading's section at the next heading of its level or above, or else at `end`.
pub(super) fn close_sections(headings: &mut [Heading], end: usize) {
    let mut next_at_level = [end; 7];
    for heading in headings.iter_mut().rev() {
        heading.section.end = next_at_level[heading.level];
        next_at_level[heading.level..].fill(heading.section.start);
    }
}

pub(super) fn any_holds(sorted: &[Span], offset: usize) -> bool {
    sorted
        .get(sorted.partition_point(|span| span.end <= offset))
        .is_some_and(|span| span.start <= offset)
}
