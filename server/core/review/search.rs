//! Looking for an output's words and phrases in the files of every run, in one pass and on all cores.
//!
//! Only what is wanted is indexed, and nothing is kept of a file, so a thousand runs cost little more than reading them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::index::Index;
use crate::model::Document;
use crate::text::{Span, after_last};
use crate::trace::words::{self, Phrase};

/// What more runs than this hold is no one's own.
const MOST_HOLDERS: usize = 7;

/// How far a file can be taken for a run's own words, the furthest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// A person gave it.
    Given,
    OtherStage,
    /// The same contract wrote it, so it may share any wording with the output.
    SameStage,
}

/// A file, or one entry of a shared file.
#[derive(Clone)]
pub struct Part {
    pub path: PathBuf,
    /// What is meant, where that is not the file's own text as a whole.
    pub text: Option<(Arc<Document>, Span)>,
    pub standing: Standing,
}

impl Part {
    pub fn read(&self, index: &Index) -> Option<(Arc<Document>, Span)> {
        if self.text.is_some() {
            return self.text.clone();
        }
        let document = index
            .buffer(&self.path)
            .or_else(|| index.read_once(&self.path).ok().map(Arc::new))?;
        let all = Span::new(0, document.text.len());
        Some((document, all))
    }
}

pub struct Run {
    pub name: String,
    /// By their standing.
    pub parts: Vec<Part>,
}

/// The first place at which one run has a word or a phrase.
#[derive(Clone, Copy)]
pub struct Hit {
    pub run: usize,
    pub part: usize,
    pub offset: usize,
    /// Whether the run anywhere writes the word as a name.
    pub is_a_name: bool,
}

#[derive(Default)]
pub struct Found {
    /// By each key that a few runs hold.
    pub rare: FxHashMap<u64, Vec<Hit>>,
    /// By each key, how many runs hold it, and whether one writes it in lower case.
    tallies: FxHashMap<u64, (AtomicUsize, AtomicBool)>,
    /// How many bytes were searched in each run.
    pub bytes: Vec<usize>,
}

impl Found {
    pub fn holders(&self, key: u64) -> usize {
        self.tallies
            .get(&key)
            .map_or(0, |(holders, _)| holders.load(Relaxed))
    }

    pub fn is_common(&self, key: u64) -> bool {
        self.holders(key) > MOST_HOLDERS
    }

    pub fn is_a_plain_word(&self, key: u64) -> bool {
        self.tallies
            .get(&key)
            .is_some_and(|(_, is_plain)| is_plain.load(Relaxed))
    }
}

pub fn search(index: &Index, runs: &[Run], wanted: impl Iterator<Item = u64>) -> Found {
    let mut found = Found {
        tallies: wanted.map(|key| (key, Default::default())).collect(),
        ..Found::default()
    };
    if found.tallies.is_empty() {
        return found;
    }
    let in_run = |(at, run)| search_run(index, at, run, &found);
    let results: Vec<_> = runs
        .par_iter()
        .with_min_len(8)
        .enumerate()
        .map(in_run)
        .collect();
    for (hits, bytes) in results {
        found.bytes.push(bytes);
        for (key, hit) in hits {
            if !found.is_common(key) {
                found.rare.entry(key).or_default().push(hit);
            }
        }
    }
    found
}

fn search_run(index: &Index, at: usize, run: &Run, found: &Found) -> (FxHashMap<u64, Hit>, usize) {
    let (mut hits, mut bytes) = (FxHashMap::<u64, Hit>::default(), 0);
    for (part, read) in run.parts.iter().enumerate() {
        let Some((document, within)) = read.read(index) else {
            continue;
        };
        let (text, mut phrase) = (document.text.as_str(), Phrase::default());
        bytes += within.end - within.start;
        for (span, word) in words::keyed(text, within) {
            for key in [Some(word), phrase.push(word)].into_iter().flatten() {
                let tally = found.tallies.get(&key);
                let Some((holders, is_plain)) =
                    tally.filter(|(holders, _)| holders.load(Relaxed) <= MOST_HOLDERS)
                else {
                    continue;
                };
                let hit = hits.entry(key).or_insert_with(|| {
                    holders.fetch_add(1, Relaxed);
                    Hit {
                        run: at,
                        part,
                        offset: span.start,
                        is_a_name: false,
                    }
                });
                if key == word {
                    hit.is_a_name |= is_written_as_a_name(text, span);
                    is_plain.fetch_or(is_written_plainly(text, span), Relaxed);
                }
            }
        }
    }
    (hits, bytes)
}

fn is_in_an_address(text: &str, word: Span) -> bool {
    text[..word.start].ends_with('@') || text[word.end..].starts_with('@')
}

/// With a capital that no full stop accounts for, or in an email address.
pub fn is_written_as_a_name(text: &str, word: Span) -> bool {
    const TITLES: [&str; 9] = [
        "Dear", "Hi", "Hello", "Mr", "Mrs", "Ms", "Dr", "Herr", "Frau",
    ];
    let mut letters = text[word].chars();
    let is_capitalised =
        letters.next().is_some_and(char::is_uppercase) && letters.any(char::is_lowercase);
    let mut before = text[..word.start]
        .rsplit(' ')
        .take(3)
        .skip_while(|word| word.is_empty());
    let opens_a_name = |word: &str| {
        let last_line = after_last(word, &['\n']);
        // An address has a house number before its street, and a comma before its town.
        (!word.is_empty() && word.chars().all(|c| c.is_lowercase() || c.is_ascii_digit()))
            || word.ends_with(',')
            || TITLES.contains(&last_line.trim_end_matches('.'))
    };
    let follows_words = text[..word.start].ends_with(' ')
        && before.next().is_some_and(|first| {
            let is_a_first_name =
                first.starts_with(char::is_uppercase) && first.ends_with(char::is_lowercase);
            opens_a_name(first) || (is_a_first_name && before.next().is_some_and(opens_a_name))
        });
    (is_capitalised && follows_words) || is_in_an_address(text, word)
}

/// In lower case, and no part of a path or an address.
pub fn is_written_plainly(text: &str, word: Span) -> bool {
    text[word].starts_with(char::is_lowercase)
        && !text[..word.start].ends_with(['@', '.', '/', '`', '-', '_'])
        && !text[word.end..].starts_with(['@', '/', '-', '_'])
}
