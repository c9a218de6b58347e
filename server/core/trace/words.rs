//! Text as a row of words that compare equal whatever their letter case, markup, plural or thousands separator.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::{FxHashSet, FxHasher};

use crate::model::is_written_without_spaces;
use crate::text::Span;

/// What a word of substance weighs. One character of Chinese or Japanese says less.
pub const FULL: usize = 5;
const IDEOGRAPH: usize = 2;

/// Any two texts share these. In other languages, only words of one or two letters are known to be empty.
const EMPTY: &str = "the and for are but not you your our its his her their they them this that these those with from \
    into onto have has had was were will would can could should may might must shall been being than then there here \
    what which who whom when where why how all any each every some such also only very more most other about over \
    under after before per via does did done one both use used rather";

static EMPTY_KEYS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| keys_of(EMPTY));

#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub key: u64,
    pub span: Span,
    pub weight: usize,
    /// Whether it is a number that is unlikely to turn up twice by chance.
    pub is_figure: bool,
}

pub fn key_of(word: &str) -> u64 {
    let stem = word
        .strip_suffix(['s', 'S'])
        .filter(|stem| stem.len() > 3)
        .unwrap_or(word);
    let mut hasher = FxHasher::default();
    if stem.is_ascii() {
        for byte in stem.bytes().filter(|byte| !matches!(byte, b',' | b'\'')) {
            hasher.write_u32(byte.to_ascii_lowercase().into());
        }
    } else {
        let letters = stem.chars().filter(|c| !matches!(c, ',' | '\'' | '’'));
        for c in letters.flat_map(char::to_lowercase) {
            hasher.write_u32(c.into());
        }
    }
    hasher.finish()
}

/// The length of the word that a text opens with: `don't` and `9,000.50` are one each.
fn length_of_word(text: &str) -> usize {
    let mut chars = text.char_indices().peekable();
    let mut previous = ' ';
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map_or(' ', |(_, next)| *next);
        let joins = (matches!(c, ',' | '.') && previous.is_ascii_digit() && next.is_ascii_digit())
            || (matches!(c, '\'' | '’') && next.is_alphabetic());
        if is_written_without_spaces(previous)
            || (at > 0 && is_written_without_spaces(c))
            || !(c.is_alphanumeric() || joins)
        {
            return at;
        }
        previous = c;
    }
    text.len()
}

/// Where each word is. This is tried on every other run's files, so plain ASCII takes a short way.
pub fn spans(text: &str, within: Span) -> impl Iterator<Item = Span> {
    let (bytes, mut at) = (&text.as_bytes()[..within.end], within.start);
    std::iter::from_fn(move || {
        let may_be_a_letter = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        at += bytes.get(at..)?.iter().position(may_be_a_letter)?;
        if !bytes[at].is_ascii() {
            at += text[at..within.end].find(char::is_alphanumeric)?;
        }
        let start = at;
        let plain = bytes[at..].iter();
        at += plain
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count();
        if matches!(
            bytes[at..],
            [b'\'' | 0x80.., ..] | [b',' | b'.', b'0'..=b'9', ..]
        ) {
            at = start + length_of_word(&text[start..within.end]);
        }
        Some(Span::new(start, at))
    })
}

/// So many words in a row are a phrase.
pub const PHRASE: usize = 4;

/// The key of the last few words of a text, as they go by.
#[derive(Default)]
pub struct Phrase([u64; PHRASE]);

impl Phrase {
    /// Takes in the next word. `None` until there are enough.
    pub fn push(&mut self, word: u64) -> Option<u64> {
        let [_, a, b, c] = self.0;
        self.0 = [a, b, c, word];
        (a != 0).then(|| a ^ b.rotate_left(13) ^ c.rotate_left(29) ^ word.rotate_left(47))
    }
}

/// Whether any two texts are likely to share the word with this key.
pub fn is_empty(key: u64) -> bool {
    EMPTY_KEYS.contains(&key)
}

/// Each word, with its key.
pub fn keyed(text: &str, within: Span) -> impl Iterator<Item = (Span, u64)> {
    spans(text, within).map(|word| (word, key_of(&text[word])))
}

/// The key of each word.
pub fn keys(text: &str) -> impl Iterator<Item = u64> {
    keyed(text, Span::new(0, text.len())).map(|(_, key)| key)
}

pub fn keys_of(list: &str) -> FxHashSet<u64> {
    keys(list).collect()
}

/// The keys of some words, and of the phrases that they make.
pub fn with_phrases(words: impl Iterator<Item = u64>) -> impl Iterator<Item = u64> {
    let mut phrase = Phrase::default();
    words.flat_map(move |word| phrase.push(word).into_iter().chain([word]))
}

/// `docs/menu.md` is one, and `and/or` is not.
fn is_a_path(unbroken: &str) -> bool {
    let name = unbroken.trim_end_matches(|c: char| !c.is_alphanumeric());
    let slashes = name.matches('/').count();
    slashes > 1 || (slashes == 1 && crate::path::extension(name).is_some())
}

pub fn words(text: &str, within: Span) -> Vec<Word> {
    let (mut words, mut path_end) = (Vec::<Word>::new(), 0);
    for span in spans(text, within) {
        let (word, after) = (&text[span], &text[span.end..within.end]);
        let (key, digits) = (
            key_of(word),
            word.bytes().filter(u8::is_ascii_digit).count(),
        );
        let is_a_year = word.len() == 4 && (word.starts_with("19") || word.starts_with("20"));
        let is_a_number = word.starts_with(|c: char| c.is_ascii_digit());
        let is_figure = is_a_number
            && !word.starts_with('0')
            && ((digits >= 3 && !is_a_year) || (digits == 2 && after.starts_with('%')));
        if words
            .last()
            .is_none_or(|last| text[last.span.end..span.start].contains(char::is_whitespace))
        {
            let ends_it = |c: char| c.is_whitespace() || matches!(c, '`' | '|' | ')' | ']');
            let rest = &text[span.start..within.end];
            let unbroken = rest.split(ends_it).next().unwrap_or_default();
            path_end = if is_a_path(unbroken) {
                span.start + unbroken.len()
            } else {
                0
            };
        }
        // A path is one name, and a text that has it need not be the source of what is said of it.
        let goes_on_a_path =
            span.end < path_end && text[span.end..path_end].contains(char::is_alphanumeric);
        let weight = match word.chars().count() {
            _ if goes_on_a_path => 0,
            _ if word.starts_with(is_written_without_spaces) => IDEOGRAPH,
            _ if is_figure => FULL,
            0..=2 => 0,
            _ if is_a_number || is_empty(key) => 0,
            _ => FULL,
        };
        words.push(Word {
            key,
            span,
            weight,
            is_figure,
        });
    }
    words
}

pub fn weight(words: &[Word]) -> usize {
    words.iter().map(|word| word.weight).sum()
}

/// From the first of some words to the last.
pub fn span_of(words: &[Word]) -> Span {
    words
        .first()
        .zip(words.last())
        .map_or(Span::default(), |(first, last)| {
            Span::new(first.span.start, last.span.end)
        })
}

/// The weightiest stretch of `b` that `a` has word for word.
pub fn longest_shared(a: &[Word], b: &[Word]) -> Range<usize> {
    let mut best = 0..0;
    for (i, j) in (0..a.len()).cartesian_product(0..b.len()) {
        if a[i].key != b[j].key || (i > 0 && j > 0 && a[i - 1].key == b[j - 1].key) {
            continue;
        }
        let shared = j..j + a[i..]
            .iter()
            .zip(&b[j..])
            .take_while(|(a, b)| a.key == b.key)
            .count();
        if (weight(&b[shared.clone()]), shared.len()) > (weight(&b[best.clone()]), best.len()) {
            best = shared;
        }
    }
    best
}

/// Where some words first stand in a row among others.
pub fn find(wanted: &[Word], among: &[Word]) -> Option<usize> {
    let keys = || wanted.iter().map(|word| word.key);
    let mut windows = among.windows(wanted.len().max(1));
    windows.position(|window| window.iter().map(|word| word.key).eq(keys()))
}
