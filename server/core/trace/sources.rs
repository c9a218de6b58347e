//! What one stage read in one run, cut into passages and indexed, and the passage that some words most likely came from.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::{Input, Inputs};
use super::words::{self, FULL, Word, weight};
use crate::model::Document;
use crate::model::slice::{self, Slice};
use crate::text::{Span, line_spans_in};
use crate::workspace::Layer;

/// A longer paragraph is cut, or its words would add up to a match by chance.
const PASSAGE_WORDS: usize = 80;
/// How many passages are compared closely with one line.
const CANDIDATES: usize = 8;
/// Two words that stand together in more passages than this are the workspace's jargon, and point to none.
const COMMON: usize = 200;

/// A phrase that one file has in more passages than this is a stock one, and says nothing of the rest of a line.
const STOCK: usize = 8;

pub struct Text {
    pub input: Input,
    /// Those of the parts that were read.
    pub words: Vec<Word>,
    /// The whole file, cut at its headings.
    slices: Vec<Slice>,
}

/// A paragraph, a bullet, a row or a heading.
struct Passage {
    text: usize,
    words: Range<usize>,
}

#[derive(Default)]
pub struct Sources {
    pub texts: Vec<Text>,
    passages: Vec<Passage>,
    /// The passages that have each pair of words, and each figure.
    index: FxHashMap<(u64, u64), Vec<usize>>,
}

/// What a line has in common with a passage.
pub struct Overlap<'a> {
    pub text: &'a Text,
    /// The longest stretch that both have.
    pub shared: Span,
    /// The words of the passage that are shared.
    pub words: Vec<Word>,
}

fn keys(words: &[Word]) -> impl Iterator<Item = (u64, u64)> {
    let pairs = words
        .windows(2)
        .filter(|pair| weight(pair) > 0)
        .map(|pair| (pair[0].key, pair[1].key));
    pairs.chain(
        words
            .iter()
            .filter(|word| word.is_figure)
            .map(|word| (word.key, 0)),
    )
}

impl Sources {
    pub fn of(inputs: &Inputs) -> Self {
        let mut sources = Self::default();
        inputs.read.iter().for_each(|input| sources.add(input));
        sources
    }

    fn add(&mut self, input: &Input) {
        let (text, mut all, first) = (&input.document.text, Vec::new(), self.passages.len());
        for span in &input.spans {
            let mut goes_on = false;
            for line in line_spans_in(text, *span) {
                let opening = text[line].trim_start().chars().next();
                let start = all.len();
                all.extend(words::words(text, line));
                match self.passages.last_mut() {
                    Some(last)
                        if goes_on
                            && opening.is_some_and(char::is_alphabetic)
                            && last.words.len() < PASSAGE_WORDS =>
                    {
                        last.words.end = all.len()
                    }
                    _ => self.passages.push(Passage {
                        text: self.texts.len(),
                        words: start..all.len(),
                    }),
                }
                goes_on = opening.is_some_and(|c| !"#|".contains(c));
            }
        }
        // The halves of a long passage overlap, so that no phrase is cut in both.
        for passage in self.passages.split_off(first) {
            for start in passage.words.clone().step_by(PASSAGE_WORDS) {
                let words = start..passage.words.end.min(start + 2 * PASSAGE_WORDS);
                for key in keys(&all[words.clone()]) {
                    let found = self.index.entry(key).or_default();
                    if found.last() != Some(&self.passages.len()) {
                        found.push(self.passages.len());
                    }
                }
                self.passages.push(Passage {
                    text: passage.text,
                    words,
                });
            }
        }
        self.texts.push(Text {
            slices: slice::slices(text, Span::new(0, text.len())),
            input: input.clone(),
            words: all,
        });
    }

    /// The passage most like some words, if any is like enough. Of equals, the one that no stage wrote comes first.
    pub fn most_like(
        &self,
        wanted: &[Word],
        is_open: impl Fn(&Path) -> bool,
    ) -> Option<Overlap<'_>> {
        let candidates = self.candidates(wanted, is_open);
        let scored = candidates
            .into_iter()
            .filter_map(|passage| Some((self.score(wanted, passage)?, passage)));
        let (_, best) = scored.min_by_key(|(score, passage)| {
            let is_working = self.texts[passage.text].input.layer == Layer::Working;
            (Reverse(*score), is_working)
        })?;
        let own = self.words_of(best);
        Some(Overlap {
            text: &self.texts[best.text],
            shared: words::span_of(&own[words::longest_shared(wanted, own)]),
            words: in_shared_pairs(own, wanted),
        })
    }

    fn words_of(&self, passage: &Passage) -> &[Word] {
        &self.texts[passage.text].words[passage.words.clone()]
    }

    /// The few passages that have the most of the wanted pairs, in that order.
    fn candidates(&self, wanted: &[Word], is_open: impl Fn(&Path) -> bool) -> Vec<&Passage> {
        let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
        for found in keys(wanted).filter_map(|key| self.index.get(&key)) {
            for &passage in found.iter().take(COMMON) {
                *votes.entry(passage).or_default() += 1;
            }
        }
        let open: Vec<bool> = self
            .texts
            .iter()
            .map(|text| is_open(&text.input.path))
            .collect();
        votes
            .into_iter()
            .filter(|(at, _)| open[self.passages[*at].text])
            .k_smallest_by_key(CANDIDATES, |&(at, votes)| (Reverse(votes), at))
            .map(|(at, _)| &self.passages[at])
            .collect()
    }

    /// How much a passage shares with some words, if that is enough to call it their source.
    fn score(&self, wanted: &[Word], passage: &Passage) -> Option<usize> {
        let own = self.words_of(passage);
        let shared = &own[words::longest_shared(wanted, own)];
        let covered = weight(&in_shared_pairs(wanted, own));
        let has = |word: &&Word| own.iter().any(|other| other.key == word.key);
        let figures = wanted
            .iter()
            .filter(has)
            .filter(|word| word.is_figure)
            .count();
        let in_any_order: usize = wanted.iter().filter(has).map(|word| word.weight).sum();

        let whole = weight(wanted);
        let shares_a_phrase =
            shared.len() >= 5 && weight(shared) >= 3 * FULL || weight(shared) >= 4 * FULL;
        let shares_most = covered >= 3 * FULL && 5 * covered >= 3 * whole && shared.len() >= 3;
        let shares_a_fact =
            figures > 0 && in_any_order >= 3 * FULL && 3 * in_any_order >= whole.min(12 * FULL);
        let is_common = |key| {
            let passages = self.index.get(&key).into_iter().flatten().take(COMMON);
            passages
                .filter(|&&at| self.passages[at].text == passage.text)
                .count()
                > STOCK
        };
        let is_stock = || keys(shared).all(is_common);
        let is_source = shares_most || shares_a_fact || (shares_a_phrase && !is_stock());
        is_source.then(|| covered + weight(shared) + in_any_order + figures * FULL)
    }
}

/// The words that stand in a pair, or are a figure, which the other text has too.
fn in_shared_pairs(words: &[Word], other: &[Word]) -> Vec<Word> {
    let mut others = FxHashSet::with_capacity_and_hasher(other.len(), Default::default());
    others.extend(keys(other));
    let is_shared = |first: usize| {
        words
            .get(first + 1)
            .is_some_and(|next| others.contains(&(words[first].key, next.key)))
    };
    (0..words.len())
        .filter(|&at| {
            is_shared(at) || (at > 0 && is_shared(at - 1)) || others.contains(&(words[at].key, 0))
        })
        .map(|at| words[at])
        .collect()
}

impl Text {
    pub fn section_at(&self, offset: usize) -> Option<String> {
        section_at(&self.input.document, &self.slices, offset)
    }
}

/// The heading above a place. `slices` are those of the whole document.
pub fn section_at(document: &Document, slices: &[Slice], offset: usize) -> Option<String> {
    let slice = slices.iter().rfind(|slice| slice.span.start <= offset)?;
    let title = slice.title.filter(|_| document.is_markdown())?;
    Some(crate::model::section::plain(&document.text[title]))
}
