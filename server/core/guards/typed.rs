//! How much of a text the agent has typed, by the replacements of an edit or the words of a command.

use rustc_hash::FxHashSet;

use crate::edit::Replacement;
use crate::trace::{differences, is_rewritten};

fn words(text: &str) -> FxHashSet<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect()
}

/// Whether some replacements take in four fifths of a text, so that the agent has as good as typed it anew.
pub(super) fn covers_nearly_all(replacements: &[Replacement], text: &str) -> bool {
    let size = |text: &str| text.split_whitespace().map(str::len).sum::<usize>();
    let covered: usize = replacements.iter().map(|one| size(&one.old)).sum();
    5 * covered >= 4 * size(text)
}

/// Whether a command spells out every line of a text, as one with a here-document does.
pub(super) fn spells_out(command: &str, text: &str) -> bool {
    text.lines().all(|line| command.contains(line.trim()))
}

/// Whether a command can be taken to have changed the file `name`. For a small change, it must have the words that
/// came, and either the file's name or the words that went.
pub(super) fn accounts_for(command: &str, name: &str, before: &str, after: &str) -> bool {
    if is_rewritten(before, after) || spells_out(command, after) {
        return true;
    }
    let unescaped = command.replace("\\n", " ");
    let (typed, all) = (words(&unescaped), differences(before, after));
    let has = |text: &str, other: &str| {
        let kept = words(other);
        words(text)
            .difference(&kept)
            .all(|word| typed.contains(word))
    };
    all.iter().all(|&(old, new)| {
        let (old, new) = (&before[old], &after[new]);
        has(new, old) && (command.contains(name) || has(old, new))
    })
}
