//! Token counts. A tokenizer loads on first use, and counts are remembered by content.

use std::hash::{BuildHasher, RandomState};
use std::sync::{LazyLock, OnceLock};

use dashmap::DashMap;
use serde::{Deserialize, Serialize};
use tiktoken_rs::CoreBPE;

/// The memory of counts is dropped at this size, so that a day of typing does not grow it.
const REMEMBERED: usize = 25_000;

static ENCODERS: [OnceLock<Option<CoreBPE>>; 2] = [OnceLock::new(), OnceLock::new()];
static COUNTS: LazyLock<DashMap<u64, usize>> = LazyLock::new(DashMap::new);
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

// The tokenizers that are built in. A doc comment here would become part of the schema.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
pub enum Tokenizer {
    #[default]
    #[serde(rename = "cl100k_base")]
    #[value(name = "cl100k_base")]
    Cl100k,
    #[serde(rename = "o200k_base")]
    #[value(name = "o200k_base")]
    O200k,
}

impl Tokenizer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cl100k => "cl100k_base",
            Self::O200k => "o200k_base",
        }
    }

    /// Whether counting can start at once. Loading takes a tenth of a second or more.
    pub fn is_loaded(self) -> bool {
        ENCODERS[self as usize].get().is_some()
    }

    pub fn load(self) -> Option<&'static CoreBPE> {
        let load = || match self {
            Self::Cl100k => tiktoken_rs::cl100k_base().ok(),
            Self::O200k => tiktoken_rs::o200k_base().ok(),
        };
        ENCODERS[self as usize].get_or_init(load).as_ref()
    }

    /// The number of tokens, or `None` for text that the tokenizer gives up on, such as a million spaces.
    ///
    /// No token spans a line feed and a following `#`, so the sections are counted apart, and a keystroke
    /// recounts only one.
    pub fn count(self, text: &str) -> Option<usize> {
        let mut total = 0;
        let mut start = 0;
        for (line_feed, _) in text.match_indices("\n#") {
            total += self.count_piece(&text[start..=line_feed])?;
            start = line_feed + 1;
        }
        Some(total + self.count_piece(&text[start..])?)
    }

    fn count_piece(self, piece: &str) -> Option<usize> {
        let key = HASHER.hash_one((self, piece));
        if let Some(known) = COUNTS.get(&key).map(|known| *known) {
            return Some(known);
        }
        let count = self.load()?.count(piece, &Default::default()).ok()?;
        if COUNTS.len() >= REMEMBERED {
            COUNTS.clear();
        }
        COUNTS.insert(key, count);
        Some(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_by_section_equals_counting_whole() {
        let text = "# A\n\ntext.\n\n \n## B <|endoftext|>\r\n#tag\n\n\n#\n/\n# C  ";
        for tokenizer in [Tokenizer::Cl100k, Tokenizer::O200k] {
            assert_eq!(
                tokenizer.count(text),
                Some(tokenizer.load().unwrap().count_ordinary(text))
            );
        }
    }
}
