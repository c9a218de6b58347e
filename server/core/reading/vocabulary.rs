//! Looking a stretch of text up in the words that hold for one file.

use std::ops::Range;

use super::lexicon::{self, Languages, Term};
use crate::config::TaughtWords;
use crate::model::Words;

/// The words of one file's languages, and those that its workspace has taught.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    languages: Languages,
    taught: Vec<(Term, Words)>,
}

impl Vocabulary {
    pub fn of(text: &str, taught: &TaughtWords) -> Self {
        Self {
            languages: Languages::of(text),
            taught: lexicon::taught_phrases(taught),
        }
    }

    pub fn look_up(&self, text: &str) -> Terms {
        let words = Words::new(text);
        let mut terms = Terms::default();
        let mut rest = words.as_str();
        for word in words.iter() {
            for phrase in lexicon::starting_with(word) {
                let is_here = || phrase.length == 1 || opens_with(rest, phrase.words());
                if phrase.holds_in(self.languages) && is_here() {
                    terms.add(phrase.term, phrase.length.into());
                }
            }
            for (term, phrase) in &self.taught {
                if opens_with(rest, phrase.as_str()) {
                    terms.add(*term, phrase.iter().count());
                }
            }
            terms.words += 1;
            rest = rest[word.len()..].trim_ascii_start();
        }
        terms
    }
}

fn opens_with(words: &str, phrase: &str) -> bool {
    matches!(words.as_bytes().get(phrase.len()), None | Some(b' ')) && words.starts_with(phrase)
}

/// The known phrases in a stretch of text, and where each stands among its words.
#[derive(Debug, Default)]
pub struct Terms {
    /// In the order in which they start.
    found: Vec<(Term, Range<usize>)>,
    /// A bit for each term among those. Nearly every question is about a term that is not there.
    present: [u64; 4],
    words: usize,
    /// The most words in one of them.
    longest: usize,
}

impl Terms {
    /// Adds a phrase that starts at the next word.
    fn add(&mut self, term: Term, length: usize) {
        self.found.push((term, self.words..self.words + length));
        self.present[term as usize / 64] |= 1 << (term as usize % 64);
        self.longest = self.longest.max(length);
    }

    pub fn word_count(&self) -> usize {
        self.words
    }

    pub fn is_empty(&self) -> bool {
        self.words == 0
    }

    /// The words that each phrase of a term takes up.
    pub fn places(&self, term: Term) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let all = if self.has(term) { &self.found[..] } else { &[] };
        let found = all.iter().filter(move |(other, _)| *other == term);
        found.map(|(_, place)| place.clone())
    }

    pub fn has(&self, term: Term) -> bool {
        self.present[term as usize / 64] & (1 << (term as usize % 64)) != 0
    }

    pub fn has_any(&self, terms: &[Term]) -> bool {
        terms.iter().any(|&term| self.has(term))
    }

    /// Whether the word with this number belongs to a term.
    pub fn is_at(&self, term: Term, word: usize) -> bool {
        let started = self.found.partition_point(|(_, place)| place.start <= word);
        let mut near = self.found[..started]
            .iter()
            .rev()
            .take_while(|(_, place)| place.start + self.longest > word);
        near.any(|(other, place)| *other == term && place.contains(&word))
    }

    pub fn opens_with(&self, term: Term) -> bool {
        self.end_of(term, 0).is_some()
    }

    pub fn ends_with(&self, term: Term) -> bool {
        self.places(term).any(|place| place.end == self.words)
    }

    /// Where the longest phrase of a term that starts at a word ends.
    pub fn end_of(&self, term: Term, start: usize) -> Option<usize> {
        self.places(term)
            .filter(|place| place.start == start)
            .map(|place| place.end)
            .max()
    }

    /// Whether it opens with a term, with nothing but filler before that.
    pub fn leads_with(&self, term: Term) -> bool {
        let first = self.places(term).next();
        first.is_some_and(|place| place.start <= self.words_covered_by(&[Term::Filler]))
    }

    /// Whether every word belongs to one of these terms. That holds of no words at all.
    pub fn consists_of(&self, terms: &[Term]) -> bool {
        self.words_covered_by(terms) == self.words
    }

    /// Whether it says a term and nothing else, filler aside.
    pub fn says_only(&self, term: Term) -> bool {
        self.has(term) && self.consists_of(&[term, Term::Filler])
    }

    /// Whether a term stands outside every phrase of another, as "load" does not in "do not load".
    pub fn has_apart_from(&self, term: Term, other: Term) -> bool {
        self.places(term)
            .any(|place| !self.is_at(other, place.start))
    }

    /// How many words from the start belong to one of these terms.
    pub fn words_covered_by(&self, terms: &[Term]) -> usize {
        let mut covered = 0;
        for (term, place) in &self.found {
            if place.start <= covered && terms.contains(term) {
                covered = covered.max(place.end);
            }
        }
        covered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(file: &str, text: &str, term: Term) -> bool {
        Vocabulary::of(file, &TaughtWords::default())
            .look_up(text)
            .has(term)
    }

    #[test]
    fn a_single_word_holds_only_in_its_own_language() {
        assert!(!has("The answer lies in the file.", "lies", Term::Read));
        assert!(has("Lies die Datei und antworte.", "lies", Term::Read));
        assert!(has("", "Não carregue", Term::Skip) && has("", "Entradas", Term::Inputs));
    }

    #[test]
    fn phrases_match_as_whole_words() {
        assert!(has("", "**Do NOT load** these", Term::Skip));
        assert!(!has("", "do not loaf", Term::Skip) && !has("", "skipper", Term::SkipVerb));
    }

    #[test]
    fn a_workspace_can_teach_a_phrase() {
        let taught = TaughtWords {
            optional: vec!["Ef til staðar".into(), "!".into()],
            ..TaughtWords::default()
        };
        assert!(
            Vocabulary::of("", &taught)
                .look_up("(ef til staðar)")
                .says_only(Term::Optional)
        );
    }
}
