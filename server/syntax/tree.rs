//! The tree-sitter parse of one text, and the blocks that it finds.

use std::cell::RefCell;

use tree_sitter::{InputEdit, Node, Parser, Point};

use super::mask::mask;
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
    masked: Vec<u8>,
    tree: Option<tree_sitter::Tree>,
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
        let (old, new) = (&self.masked, mask(text));
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let same_end = old[start..]
            .iter()
            .rev()
            .zip(new[start..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let (old_end, new_end) = (old.len() - same_end, new.len() - same_end);
        let mut tree = self.tree;
        if let Some(tree) = &mut tree {
            tree.edit(&InputEdit {
                start_byte: start,
                old_end_byte: old_end,
                new_end_byte: new_end,
                start_position: point(&old[..start]),
                old_end_position: point(&old[..old_end]),
                new_end_position: point(&new[..new_end]),
            });
        }
        // Recovery from an error depends on the old tree, and an edit must give what a fresh start gives.
        let reparsed = Self::parse_masked(
            new,
            tree.as_ref().filter(|tree| !tree.root_node().has_error()),
        );
        match &reparsed.tree {
            Some(tree) if tree.root_node().has_error() => Self::parse_masked(reparsed.masked, None),
            _ => reparsed,
        }
    }

    fn parse_masked(masked: Vec<u8>, old: Option<&tree_sitter::Tree>) -> Self {
        let tree = PARSER.with_borrow_mut(|parser| parser.parse(&masked, old));
        Self { masked, tree }
    }

    /// The headings, code blocks and list items, in order.
    pub(super) fn shapes(&self) -> Vec<(Shape, Span)> {
        let mut shapes = Vec::new();
        let Some(tree) = &self.tree else {
            return shapes;
        };
        let mut cursor = tree.walk();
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

    /// A node runs on into the indentation and quote marks of the next line; its span here does not.
    fn span_of(&self, node: Node) -> Span {
        let bytes = &self.masked[node.start_byte()..node.end_byte().min(self.masked.len())];
        let length = bytes
            .iter()
            .rposition(|byte| !b" \t\r\n>".contains(byte))
            .map_or(0, |last| last + 1);
        Span::new(node.start_byte(), node.start_byte() + length)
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
