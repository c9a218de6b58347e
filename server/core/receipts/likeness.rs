//! Telling an output that a person has edited from one that has been written anew, by a few hashes.

use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::runs::Hash;
use crate::text::Encoding;
use crate::workspace::Workspace;

/// An output is known by its beginning, so that a huge one costs no more than any other.
const BYTES: u64 = 128 * 1024;
const SAMPLES: usize = 32;
/// A text of fewer words has too few phrases to outlast one edit, and is known by its single words.
const FEW_WORDS: usize = 24;
const PHRASE_WORDS: usize = 3;

/// The beginning of an output, as it is now.
pub(super) struct Beginning {
    text: String,
    pub hash: Hash,
}

impl Beginning {
    pub fn of(workspace: &Workspace, output: &Path) -> Option<Self> {
        let (file, _) = workspace.index.disk().open(output).ok()?;
        let mut bytes = Vec::new();
        file.take(BYTES).read_to_end(&mut bytes).ok()?;
        let text = match Encoding::decode(bytes.clone()) {
            Some((text, _)) => text,
            None => String::from_utf8_lossy(&bytes).into_owned(),
        };
        let hash = Hash::of_text(&text);
        Some(Self { text, hash })
    }

    fn words(&self) -> Vec<&str> {
        let words = self.text.split(|c: char| !c.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect()
    }
}

/// A sample of an output's phrases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Likeness {
    pub hash: Hash,
    /// How many words make a phrase.
    width: usize,
    /// The smallest of their hashes, which is as good as a draw by lot and the same each time.
    samples: Vec<u32>,
}

impl Likeness {
    pub fn of(beginning: &Beginning) -> Self {
        let words = beginning.words();
        let width = if words.len() < FEW_WORDS {
            1
        } else {
            PHRASE_WORDS
        };
        let mut samples = Vec::from_iter(phrases(&words, width));
        samples.sort_unstable();
        samples.truncate(SAMPLES);
        Self {
            hash: beginning.hash,
            width,
            samples,
        }
    }

    /// Whether half of it is still there.
    pub fn lives_on_in(&self, beginning: &Beginning) -> bool {
        let present = phrases(&beginning.words(), self.width.clamp(1, PHRASE_WORDS));
        let kept = self
            .samples
            .iter()
            .filter(|sample| present.contains(sample))
            .count();
        kept > 0 && kept * 2 >= self.samples.len()
    }
}

/// FNV-1a of each. These are stored: never change how one is made.
fn phrases(words: &[&str], width: usize) -> FxHashSet<u32> {
    let hash = |phrase: &[&str]| {
        let bytes = phrase.iter().flat_map(|word| word.bytes().chain([b' ']));
        bytes.fold(0x811c_9dc5_u32, |hash, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        })
    };
    words.windows(width).map(hash).collect()
}
