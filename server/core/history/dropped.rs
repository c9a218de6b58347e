//! The lines of an output that are not the agent's own, and that a new text would drop.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::keep::text_to_keep;
use super::shelf::Shelf;
use super::version::{Author, Version};
use crate::runs::{Records, anchored, copies, version1};
use crate::text::{Encoding, line_spans};
use crate::workspace::Workspace;

/// The lines that someone else has added to an output since the agent last wrote all of it, and that `new_text` lacks.
/// They stay theirs through the agent's small edits. There are none where nothing is known of an earlier text.
pub fn lines_dropped(workspace: &Workspace, output: &Path, new_text: &str) -> Vec<String> {
    let Some(now) = text_now(workspace, output) else {
        return Vec::new();
    };
    let versions = versions_of(workspace, output);
    dropped(workspace, output, &versions, &now, new_text)
}

/// The same for the latest write, which has been made.
pub fn lines_dropped_by_latest(workspace: &Workspace, output: &Path) -> Vec<String> {
    let versions = earlier_versions(workspace, output);
    let before = versions.last().and_then(Version::text);
    match before.zip(text_now(workspace, output)) {
        Some((before, now)) => dropped(workspace, output, &versions, &before, &now),
        None => Vec::new(),
    }
}

/// What the latest write took the place of.
pub fn text_before_latest(workspace: &Workspace, output: &Path) -> Option<String> {
    earlier_versions(workspace, output).last()?.text()
}

fn text_now(workspace: &Workspace, output: &Path) -> Option<String> {
    let bytes = text_to_keep(workspace.index.disk(), output).ok()?;
    Encoding::decode(bytes).map(|(text, _)| text)
}

/// Those from before the latest write. That has no version if it is too large, or if keeping it has failed.
fn earlier_versions<'a>(workspace: &'a Workspace, output: &Path) -> Vec<Version<'a>> {
    let mut versions = versions_of(workspace, output);
    let now = text_to_keep(workspace.index.disk(), output);
    versions.pop_if(|latest| now.is_ok_and(|now| latest.holds(&now)));
    versions
}

/// The oldest first.
pub fn versions_of<'a>(workspace: &'a Workspace, output: &Path) -> Vec<Version<'a>> {
    let shelf = Shelf::of(workspace.index.disk(), &workspace.index.real(output));
    shelf.map(|shelf| shelf.versions()).unwrap_or_default()
}

fn dropped(
    workspace: &Workspace,
    output: &Path,
    versions: &[Version],
    old_text: &str,
    new_text: &str,
) -> Vec<String> {
    let Some((mut before, later)) = starting_point(workspace, output, versions) else {
        return Vec::new();
    };
    let mut agents: FxHashSet<String> = lines(&before).map(String::from).collect();
    for version in later {
        let Some(text) = version.text() else { continue };
        if version.by() == Author::Agent {
            let were_there: FxHashSet<&str> = lines(&before).collect();
            let added = lines(&text).filter(|line| !were_there.contains(line));
            agents.extend(added.map(String::from));
        }
        before = text;
    }
    let kept: FxHashSet<&str> = lines(new_text.trim_start_matches('\u{feff}'))
        .map(without_list_mark)
        .collect();
    lines(old_text)
        .filter(|line| !agents.contains(*line) && !kept.contains(without_list_mark(line)))
        .map(String::from)
        .collect()
}

/// A line is still there when it has been put in a list, or its list has been numbered anew.
fn without_list_mark(line: &str) -> &str {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks = match line.len() - after_number.len() {
        0 => &["- ", "* ", "+ "][..],
        1 | 2 => &[". ", ") "],
        _ => &[],
    };
    let rest = marks
        .iter()
        .find_map(|mark| after_number.strip_prefix(mark));
    rest.map_or(line, str::trim_start)
}

/// The last text that counts as all the agent's, and the versions since.
fn starting_point<'a>(
    workspace: &Workspace,
    output: &Path,
    versions: &'a [Version<'a>],
) -> Option<(String, &'a [Version<'a>])> {
    if let Some(at) = versions.iter().rposition(Version::is_all_the_agents) {
        return Some((versions[at].text()?, &versions[at + 1..]));
    }
    if let Some(copy) = copy_at_done(&anchored(workspace), output) {
        return Some((copy, versions));
    }
    let (first, later) = versions.split_first()?;
    match first.by() {
        Author::Person => Some((String::new(), versions)),
        Author::Agent | Author::Unknown => Some((first.text()?, later)),
    }
}

fn copy_at_done(workspace: &Workspace, output: &Path) -> Option<String> {
    let entry = Records::new(workspace).entry(output);
    let copy = entry.and_then(|entry| copies::text(workspace, entry.made?.hash));
    copy.or_else(|| version1::copy_of(workspace, output))
}

/// The lines by which versions are compared: without the blank ones, and without the white space around each.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = line_spans(text).map(|line| text[line].trim());
    lines.filter(|line| !line.is_empty())
}
