//! The tree-sitter parse of one text, and the blocks that it finds.

use std::cell::RefCell;

use tree_sitter::{InputEdit, Node, Parser, Point};

use super::mask::{Mask, mask};
use crate::text::Span;

const LIST_ITEM: &str = "list_item";

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_md::LANGUAGE.into()).expect("the grammar is built for this tree-sitter");
        parser
    });
}

/// A parse, kept by an open file so that the next edit reuses it.
#[derive(Debug)]
pub struct Tree {
    mask: Mask,
    tree: tree_sitter::Tree,
}

/// What the grammar says of the line on which a block starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Atx,
    Setext,
    Fence,
    IndentedCode,
    /// A list item, with the number of items around it.
    Item(usize),
}

impl Tree {
    pub fn parse(text: &str) -> Self {
        Self::parse_masked(mask(text), None)
    }

    /// The parse of a changed text, reusing what lies before and after the change.
    pub fn reparse(self, text: &str) -> Self {
        let mask = mask(text);
        let (old, new) = (&self.mask.bytes, &mask.bytes);
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let same_end = old[start..]
            .iter()
            .rev()
            .zip(new[start..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let (old_end, new_end) = (old.len() - same_end, new.len() - same_end);
        let mut tree = self.tree;
        tree.edit(&InputEdit {
            start_byte: start,
            old_end_byte: old_end,
            new_end_byte: new_end,
            start_position: point(&old[..start]),
            old_end_position: point(&old[..old_end]),
            new_end_position: point(&new[..new_end]),
        });
        // Recovery from an error depends on the old tree, and an edit must give what a fresh start gives.
        if tree.root_node().has_error() {
            return Self::parse_masked(mask, None);
        }
        let reparsed = Self::parse_masked(mask, Some(&tree));
        if reparsed.tree.root_node().has_error() {
            return Self::parse_masked(reparsed.mask, None);
        }
        reparsed
    }

    pub(super) fn parse_masked(mask: Mask, old: Option<&tree_sitter::Tree>) -> Self {
        let tree = PARSER.with_borrow_mut(|parser| parser.parse(&mask.bytes, old));
        let tree = tree.expect("the parser has its grammar, and nothing cancels it");
        Self { mask, tree }
    }

    /// The headings, code blocks and list items, in order.
    pub(super) fn shapes(&self) -> Vec<(Shape, Span)> {
        let mut shapes = Vec::new();
        let mut cursor = self.tree.walk();
        let mut open_items = 0;
        loop {
            let node = cursor.node();
            let shape = shape_of(node, open_items);
            if let Some(shape) = shape {
                shapes.push((shape, self.span_of(node)));
            }
            let is_item = matches!(shape, Some(Shape::Item(_)));
            let holds_blocks = is_item || (shape.is_none() && node.kind() != "paragraph");
            if holds_blocks && cursor.goto_first_child() {
                open_items += usize::from(is_item);
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return shapes;
                }
                open_items -= usize::from(cursor.node().kind() == LIST_ITEM);
            }
        }
    }

    /// The lines of a node. The node itself runs on into the indentation and quote marks of the next one.
    fn span_of(&self, node: Node) -> Span {
        let Mask { bytes, rows } = &self.mask;
        let own = &bytes[node.start_byte()..node.end_byte().min(bytes.len())];
        let end = own
            .iter()
            .rposition(|byte| !b" \t\n>".contains(byte))
            .unwrap_or(0);
        let first = node.start_position().row;
        let last = first + memchr::memchr_iter(b'\n', &own[..end]).count();
        let row = |at: usize| rows[at.min(rows.len() - 1)];
        Span::new(row(first).start, row(last).end)
    }
}

fn shape_of(node: Node, open_items: usize) -> Option<Shape> {
    match node.kind() {
        "atx_heading" => Some(Shape::Atx),
        "setext_heading" => Some(Shape::Setext),
        "fenced_code_block" => Some(Shape::Fence),
        "indented_code_block" => Some(Shape::IndentedCode),
        LIST_ITEM => Some(Shape::Item(open_items)),
        _ => None,
    }
}

fn point(before: &[u8]) -> Point {
    let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    Point::new(
        memchr::memchr_iter(b'\n', before).count(),
        before.len() - line_start,
    )
}
