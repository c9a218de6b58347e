//! Telling a text that has been edited from one that has been written anew.
//!
//! An agent that runs again leaves few of a text's phrases, and a person most.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::words;

const PHRASE_WORDS: usize = 3;
/// A text with fewer different words has too few phrases to outlast one edit, and is known by its single words.
const FEW_WORDS: usize = 20;
const SAMPLED_PHRASES: usize = 32;

/// Whether under half of a text is left in the next.
pub fn is_rewritten(before: &str, after: &str) -> bool {
    !Likeness::of(before).lives_on_in(after)
}

/// The phrases of a text, or some of them. It has none of its words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Likeness {
    /// How many words make a phrase.
    width: usize,
    phrases: Vec<u32>,
}

impl Likeness {
    pub fn of(text: &str) -> Self {
        let is_short = phrases(text, 1).len() < FEW_WORDS;
        let width = if is_short { 1 } else { PHRASE_WORDS };
        let phrases = Vec::from_iter(phrases(text, width));
        Self { width, phrases }
    }

    /// Few enough to store. To take the smallest hashes is as good as a draw by lot, and the same each time.
    pub fn sampled(mut self) -> Self {
        self.phrases.sort_unstable();
        self.phrases.truncate(SAMPLED_PHRASES);
        self
    }

    /// Whether half of it is still there.
    pub fn lives_on_in(&self, text: &str) -> bool {
        let present = phrases(text, self.width.clamp(1, PHRASE_WORDS));
        let kept = self.phrases.iter().filter(|one| present.contains(one));
        2 * kept.count() >= self.phrases.len().max(1)
    }
}

/// A hash of each. Receipts store these, so a test holds how one is made.
fn phrases(text: &str, width: usize) -> FxHashSet<u32> {
    let hash = |phrase: &[u64]| {
        let mix = |hash: u64, word: &u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (phrase.iter().fold(0, mix) >> 32) as u32
    };
    let words = Vec::from_iter(words::keys(text));
    words.windows(width).map(hash).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_correction_leaves_most_of_a_text_however_short_that_is() {
        let long = String::from_iter((0..40).map(|at| format!("word{at} ")));
        let backwards = Vec::from_iter(long.split(' ').rev()).join(" ");
        for (before, after, expected) in [
            ("", "New.", true),
            ("None.", "None.\nBut one.", false),
            ("Nothing to report.", "Nothing to add.", false),
            ("Nothing to report.", "Two figures are wrong.", true),
            (
                "低温で一晩かけて発酵させます",
                "低温で二晩かけて発酵させます",
                false,
            ),
            (&long, &long.replace("word7", "other"), false),
            (&long, &backwards, true),
        ] {
            assert_eq!(is_rewritten(before, after), expected, "{after}");
            let stored = Likeness::of(before).sampled();
            assert_eq!(stored.lives_on_in(after), !expected, "{after}");
        }
    }

    #[test]
    fn a_stored_phrase_is_still_found() {
        assert_eq!(
            Vec::from_iter(phrases("Press the collar", 3)),
            [1_020_203_173]
        );
    }
}
