//! How one file changes, for a preview.

use rustc_hash::FxHashSet;
use similar::{ChangeTag, TextDiff};

use super::connect::is_settings_of_an_agent;

/// The hunks of a unified diff. Those of an agent's settings show nothing that was there before and stays, since a
/// preview gets pasted, and read by agents.
pub(super) fn hunks(file: &str, old: &str, new: &str) -> String {
    let diff = TextDiff::from_lines(old, new);
    if !is_settings_of_an_agent(file) {
        return diff.unified_diff().to_string();
    }
    let words_in = |tag| -> FxHashSet<&str> {
        let lines = diff.iter_all_changes().filter(|line| line.tag() == tag);
        lines.flat_map(|line| line.value().split(is_gap)).collect()
    };
    let staying = &words_in(ChangeTag::Delete) & &words_in(ChangeTag::Insert);
    let mut shown = String::new();
    let hunks = diff.unified_diff().context_radius(0).to_string();
    for line in hunks.split_inclusive('\n') {
        for piece in line.split_inclusive(is_gap) {
            let word = piece.trim_end_matches(is_gap);
            let is_hidden =
                line.starts_with(['+', '-']) && !word.is_empty() && staying.contains(word);
            shown.extend([if is_hidden { "…" } else { word }, &piece[word.len()..]]);
        }
    }
    shown
}

fn is_gap(character: char) -> bool {
    !character.is_alphanumeric()
}
