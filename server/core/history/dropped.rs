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
    let now = text_to_keep(workspace.index.disk(), output);
    let Some((now, _)) = now.ok().and_then(Encoding::decode) else {
        return Vec::new();
    };
    dropped(
        workspace,
        output,
        &versions_of(workspace, output),
        &now,
        new_text,
    )
}

/// The same for a write that has been made, and kept as the latest version.
pub fn lines_dropped_by_latest(workspace: &Workspace, output: &Path) -> Vec<String> {
    let mut versions = versions_of(workspace, output);
    let new_text = versions.pop().and_then(|latest| latest.text());
    match versions.last().and_then(Version::text).zip(new_text) {
        Some((old_text, new_text)) => dropped(workspace, output, &versions, &old_text, &new_text),
        None => Vec::new(),
    }
}

/// What the latest version took the place of.
pub fn text_before_latest(workspace: &Workspace, output: &Path) -> Option<String> {
    versions_of(workspace, output).iter().nth_back(1)?.text()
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
