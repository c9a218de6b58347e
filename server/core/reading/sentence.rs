//! The few exact sentences that make a row of an Audit run. Anything more or less than one of them is no such row.

use crate::model::Reference;
use crate::text::Span;

/// An example of each sentence, for completion.
pub const SENTENCES: [&str; 6] = [
    "At most 300 words",
    "At least 100 words",
    "Has the sections \"A\" and \"B\"",
    "Never says \"x\" or \"y\"",
    "Uses nothing from `FILE`",
    "Every figure has a source",
];

/// Each opening quotation mark, with those that may close it.
const QUOTES: [(char, &str); 6] = [
    ('"', "\"”"),
    ('“', "”\""),
    ('„', "“”"),
    ('«', "»"),
    ('\'', "'’"),
    ('‘', "’'"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sentence {
    AtMost(usize),
    AtLeast(usize),
    HasSections(Vec<String>),
    NeverSays(Vec<String>),
    /// With the span of the file's path.
    UsesNothingFrom(Span),
    EveryFigureHasASource,
}

/// A quick test, by one word of each sentence.
pub(super) fn may_hold_a_sentence(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let words = ["word", "section", "says", "nothing", "figure"];
    words.iter().any(|word| text.contains(word))
}

/// Goes through a stretch of a contract from left to right. White space and emphasis do not count.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    paths: &'a [&'a Reference],
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '*' | '_')
}

impl<'a> Scanner<'a> {
    /// `paths` are those that stand in the stretch.
    pub fn new(text: &'a str, within: Span, paths: &'a [&'a Reference]) -> Self {
        let rest = text[within].trim_matches(is_padding);
        Self { text, rest, paths }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    fn go_on_with(&mut self, rest: &'a str) {
        self.rest = rest.trim_start_matches(is_padding);
    }

    /// Takes one of some marks, if it comes next.
    pub fn mark(&mut self, marks: &[char]) -> bool {
        let rest = self.rest.strip_prefix(marks);
        rest.map(|rest| self.go_on_with(rest)).is_some()
    }

    /// Takes all of some words, in any letter case, or else nothing.
    fn words(&mut self, words: &str) -> bool {
        let mut ahead = *self;
        for word in words.split(' ') {
            let Some((start, rest)) = ahead.rest.split_at_checked(word.len()) else {
                return false;
            };
            if !start.eq_ignore_ascii_case(word) || rest.starts_with(char::is_alphanumeric) {
                return false;
            }
            ahead.go_on_with(rest);
        }
        *self = ahead;
        true
    }

    /// Takes a path, and gives its span without its marks.
    pub fn path(&mut self) -> Option<Span> {
        let rest = Span::of(self.rest, self.text);
        let mut paths = self.paths.iter();
        let path = paths.find(|path| path.outer.start == rest.start && rest.covers(path.outer))?;
        self.go_on_with(&self.text[path.outer.end..rest.end]);
        Some(path.span)
    }

    /// `300` or `1,000`. Whether `1.000` or `1,5` is a whole number would be a guess.
    fn number(&mut self) -> Option<usize> {
        let rest = (self.rest).trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        let written = &self.rest[..self.rest.len() - rest.len()];
        if written.starts_with(',') || written.split(',').skip(1).any(|group| group.len() != 3) {
            return None;
        }
        self.go_on_with(rest);
        written.replace(',', "").parse().ok()
    }

    fn quotation(&mut self) -> Option<String> {
        let mut chars = self.rest.chars();
        let first = chars.next()?;
        let (_, closing) = QUOTES.iter().find(|(opening, _)| *opening == first)?;
        let inside = chars.as_str();
        // An apostrophe closes nothing.
        let (end, mark) = inside
            .match_indices(|c| closing.contains(c))
            .find(|(at, mark)| {
                !matches!(*mark, "'" | "’")
                    || !inside[at + mark.len()..].starts_with(char::is_alphanumeric)
            })?;
        self.go_on_with(&inside[end + mark.len()..]);
        // American usage puts the sentence's comma or full stop inside the marks.
        let whole = inside[..end].trim();
        let bare = whole.strip_suffix([',', '.']);
        let words = bare.filter(|bare| bare.contains(char::is_alphanumeric));
        Some(words.unwrap_or(whole).to_owned()).filter(|words| !words.is_empty())
    }

    fn quotations(&mut self, joint: &str) -> Option<Vec<String>> {
        let mut all = vec![self.quotation()?];
        while !matches!(self.rest, "" | ".") {
            self.mark(&[',']);
            self.words(joint);
            all.push(self.quotation()?);
        }
        Some(all)
    }

    fn word_count(&mut self) -> Option<usize> {
        let count = self.number()?;
        (self.words("words") || self.words("word")).then_some(count)
    }

    /// The sentence that all of the rest is.
    pub fn sentence(mut self) -> Option<Sentence> {
        // People copy a sentence from the manual, backticks and all.
        if let Some((inside, "" | ".")) = self
            .rest
            .strip_prefix('`')
            .and_then(|rest| rest.split_once('`'))
        {
            self.rest = inside.trim();
        }
        let sentence = if self.words("at most") {
            Sentence::AtMost(self.word_count()?)
        } else if self.words("at least") {
            Sentence::AtLeast(self.word_count()?)
        } else if self.words("has the sections") || self.words("has the section") {
            Sentence::HasSections(self.quotations("and")?)
        } else if self.words("never says") {
            Sentence::NeverSays(self.quotations("or")?)
        } else if self.words("uses nothing from") {
            Sentence::UsesNothingFrom(self.path()?)
        } else if self.words("every figure has a source") {
            Sentence::EveryFigureHasASource
        } else {
            return None;
        };
        self.mark(&['.']);
        self.is_at_end().then_some(sentence)
    }
}
