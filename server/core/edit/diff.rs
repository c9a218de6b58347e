//! What a plan changes, for a preview.

use std::fmt::Write;
use std::path::Path;

use rustc_hash::FxHashSet;
use similar::{ChangeTag, TextDiff};

use super::connect::is_settings_of_an_agent;
use super::plan::{Overwrite, Plan};
use crate::model::Document;
use crate::path;
use crate::text::Encoding;

impl Plan {
    /// The plan as a unified diff, with paths from `base`.
    pub fn diff(&self, base: &Path) -> String {
        let mut diff = String::new();
        let show = |path: &Path| path::relative(base, path);
        for (from, to) in &self.moves {
            let _ = writeln!(diff, "rename from {}\nrename to {}", show(from), show(to));
        }
        for (from, to) in &self.copies {
            let _ = writeln!(diff, "copy from {}\ncopy to {}", show(from), show(to));
        }
        for file in &self.deletes {
            let _ = writeln!(diff, "delete {}", show(file));
        }
        for edit in &self.edits {
            let Document { path, text, .. } = &*edit.document;
            let new = (show(&self.moved(path)), &*edit.new_text());
            diff += &unified_diff(Some((show(path), text)), new);
        }
        for (file, text) in &self.creates {
            diff += &unified_diff(None, (show(file), text));
        }
        if let Some(Overwrite { file, old, new }) = self.overwrite.clone() {
            let decode = |bytes| Encoding::decode(bytes).map(|(text, _)| text);
            let (old, new) = (old.and_then(decode), decode(new).unwrap_or_default());
            let old = old.as_deref().map(|old| (show(&file), old));
            diff += &unified_diff(old, (show(&file), &new));
        }
        diff
    }
}

/// The difference between two texts, each given with its file's name. A new file has no old text.
pub fn unified_diff(old: Option<(String, &str)>, (to, new): (String, &str)) -> String {
    let (from, old) = match old {
        Some((name, text)) => (format!("a/{name}"), text),
        None => ("/dev/null".to_owned(), ""),
    };
    format!("--- {from}\n+++ b/{to}\n{}", hunks(&to, old, new))
}

/// The hunks of a unified diff. Those of an agent's settings show nothing that was there before and stays, since a
/// preview gets pasted, and read by agents.
fn hunks(file: &str, old: &str, new: &str) -> String {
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
