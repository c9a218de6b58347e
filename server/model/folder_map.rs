//! The folder tree that a map draws in a code block.

use super::{Form, Reference, Site};
use crate::text::{Span, line_spans};
use crate::{limits, path};

/// The branches and indentation that open a line of a drawn tree.
pub fn tree_prefix(line: &str) -> &str {
    let is_branch = |c: char| {
        c.is_whitespace() || "|+`\\->📁📂📄".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c)
    };
    &line[..line.len() - line.trim_start_matches(is_branch).len()]
}

/// One reference for each line of the tree, or `None` when the block draws no tree.
pub(super) fn read(text: &str, fence: Span) -> Option<Vec<Reference>> {
    let block = &text[fence];
    let lines = line_spans(block).skip(1).map(|line| &block[line]);
    let entries: Vec<(&str, &str)> = lines
        .filter_map(|line| Some((line, name_on(line)?)))
        .collect();
    let branches = entries
        .iter()
        .filter(|(line, _)| tree_prefix(line).contains(['├', '└', '|', '+']))
        .count();
    let named = entries
        .iter()
        .filter(|(_, name)| name.ends_with('/') || path::extension(name).is_some())
        .count();
    let folders = entries
        .iter()
        .filter(|(_, name)| name.ends_with('/'))
        .count();
    if folders == 0 || entries.len() < 2 || (branches == 0 && 4 * named < 3 * entries.len()) {
        return None;
    }
    let mut above: Vec<(usize, &str)> = Vec::new();
    let draw = |(line, name): (&str, &str)| {
        (
            tree_prefix(line).chars().count(),
            Span::of(line, text),
            Span::of(name, text),
        )
    };
    let references = entries.into_iter().map(draw).map(|(depth, line, name)| {
        above.truncate(
            above
                .partition_point(|&(outer, _)| outer < depth)
                .min(limits::DEPTH),
        );
        let mut reference = Reference::new(
            name,
            text[name].replace('\\', "/"),
            Form::Drawn,
            Site::Example,
            line,
        );
        reference.drawn_under = above
            .iter()
            .map(|(_, folder)| folder.trim_matches('/'))
            .collect::<Vec<_>>()
            .join("/");
        above.push((depth, &text[name]));
        reference
    });
    Some(references.collect())
}

fn name_on(line: &str) -> Option<&str> {
    let rest = &line[tree_prefix(line).len()..];
    let name = rest.split_whitespace().next()?.trim_end_matches([',', ':']);
    let is_name =
        !name.is_empty() && name.len() <= limits::PATH_BYTES && !name.starts_with(['(', '#', '~']);
    is_name.then_some(name)
}
