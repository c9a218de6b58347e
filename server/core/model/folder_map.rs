//! The folder tree that a map draws in a code block.

use itertools::Itertools;

use super::{Form, Reference};
use crate::text::{Span, line_spans_in};
use crate::{limits, path};

/// The branches and indentation that open a line of a drawn tree.
pub fn tree_prefix(line: &str) -> &str {
    let is_branch = |c: char| {
        c.is_whitespace() || "|+`\\->📁📂📄".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c)
    };
    &line[..line.len() - line.trim_start_matches(is_branch).len()]
}

/// One reference for each line of the tree, or `None` when the block draws no tree.
pub fn read(text: &str, fence: Span) -> Option<Vec<Reference>> {
    let lines = line_spans_in(text, fence)
        .map(|line| &text[line])
        .filter(|line| !is_fence_line(line));
    let entries: Vec<(&str, &str)> = lines
        .filter_map(|line| Some((line, name_on(line)?)))
        .collect();
    if !is_tree(&entries) {
        return None;
    }
    let mut above: Vec<(usize, &str)> = Vec::new();
    let mut references = Vec::new();
    for (line, name) in entries {
        let indent = tree_prefix(line).chars().count();
        let depth = above.partition_point(|&(outer, _)| outer < indent);
        above.truncate(depth.min(limits::DEPTH));
        let mut folders = above.iter().map(|(_, folder)| folder.trim_matches('/'));
        let mut reference =
            Reference::new(Span::of(name, text), name.replace('\\', "/"), Form::Drawn);
        reference.entry = Span::of(line, text);
        reference.drawn_under = folders.join("/");
        references.push(reference);
        above.push((indent, name));
    }
    Some(references)
}

pub fn is_fence_line(line: &str) -> bool {
    line.contains("```") || line.contains("~~~")
}

/// A tree has a folder, and either branches or little but names.
fn is_tree(entries: &[(&str, &str)]) -> bool {
    let has_branches = entries
        .iter()
        .any(|(line, _)| tree_prefix(line).contains(['├', '└', '|', '+']));
    let has_folder = entries.iter().any(|(_, name)| name.ends_with('/'));
    let names = entries
        .iter()
        .filter(|(_, name)| name.ends_with('/') || path::extension(name).is_some());
    let is_mostly_names = 4 * names.count() >= 3 * entries.len();
    has_folder && entries.len() >= 2 && (has_branches || is_mostly_names)
}

fn name_on(line: &str) -> Option<&str> {
    let rest = &line[tree_prefix(line).len()..];
    let name = rest.split_whitespace().next()?.trim_end_matches([',', ':']);
    let is_name =
        !name.is_empty() && name.len() <= limits::PATH_BYTES && !name.starts_with(['(', '#', '~']);
    is_name.then_some(name)
}
