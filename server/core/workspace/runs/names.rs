//! The runs' names, and which spellings are one name. People write `Müller & Söhne`, and an agent `mueller-soehne`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::path;

/// What an agent writes for `&`, or leaves out.
const AND: [&str; 4] = ["and", "und", "et", "y"];

/// A run, by its place among the [`Names`].
pub type RunId = usize;

/// What some runs are runs of: clients, or recipes. Only runs of one kind keep each other's files out.
pub type Kind = usize;
/// The kind that goes through the stages.
pub const OF_PIPELINES: Kind = 0;

#[derive(Clone)]
pub struct Run {
    pub name: String,
    pub kind: Kind,
    /// The folders of the pipelines that it goes through.
    pub pipelines: BTreeSet<PathBuf>,
    /// The run that its files may be of after all, as `ames-second-call.md` may be `ames`'s.
    pub resembles: Option<RunId>,
    /// A closed run is known only so that the names which are left read as they did.
    pub is_closed: bool,
    /// The names that it fills, each with its folder and without the run.
    places: FxHashSet<PathBuf>,
}

#[derive(Clone, Default)]
pub struct Names {
    pub runs: Vec<Run>,
    /// By each spelling's [`key`], and by the run's own name.
    by_key: FxHashMap<String, RunId>,
    by_letters: FxHashMap<String, Vec<RunId>>,
    /// The runs with letters outside ASCII, by each way to write them in it.
    by_slug: FxHashMap<String, Vec<RunId>>,
    most_words: usize,
}

/// Whether it stands between words. An apostrophe is within a word, and `C++` is not `C#`.
fn is_a_joint(c: char) -> bool {
    match c {
        '\'' | '+' | '#' => false,
        '–' | '—' | '·' | '“' | '”' => true,
        _ => c.is_whitespace() || c.is_ascii_punctuation(),
    }
}

/// Where the words of a name are.
pub fn words_in(name: &str) -> Vec<Range<usize>> {
    let words = name.split(is_a_joint).filter(|word| !word.is_empty());
    let spans = words.map(|word| crate::text::Span::of(word, name));
    spans.map(|span| span.start..span.end).collect()
}

/// The same, with those apart that are written as one: `Bell's`, `BellContract` and `bell2027`.
pub fn joined_words_in(name: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for Range { mut start, end } in words_in(name) {
        let word = &name[start..end];
        let word = word.trim_end_matches("'s").trim_end_matches("’s");
        let first = start;
        for ((_, before), (at, c)) in word.char_indices().tuple_windows() {
            if (before.is_lowercase() && c.is_uppercase()) || before.is_numeric() != c.is_numeric()
            {
                spans.push(start..first + at);
                start = first + at;
            }
        }
        spans.push(start..first + word.len());
    }
    spans.retain(|span| !span.is_empty());
    spans
}

/// The same for spellings that differ only in letter case, composition and what joins their words.
pub fn key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    for c in path::folded(name).chars() {
        if !is_a_joint(c) {
            key.extend((!matches!(c, '\'' | '’')).then_some(c));
        } else if !key.is_empty() && !key.ends_with('-') {
            key.push('-');
        }
    }
    key.truncate(key.trim_end_matches('-').len());
    key
}

/// A key's words run together, without "and". Numbers stay apart, since `1-12` is not `11-2`.
fn letters(key: &str) -> String {
    let (mut letters, count) = (String::new(), key.split('-').count());
    for (at, word) in key.split('-').enumerate() {
        if letters.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            letters.push('-');
        }
        if at == 0 || at + 1 == count || !AND.contains(&word) {
            letters.extend(word.chars().filter(|c| !"+#".contains(*c)));
        }
    }
    letters
}

/// How letters outside ASCII are written in it: `müller` as `muller`, `mueller` or `mller`.
fn slugs(letters: &str) -> Vec<String> {
    if letters.is_ascii() {
        return Vec::new();
    }
    let (mut plain, mut spelled_out) = (String::new(), String::new());
    for c in letters.chars() {
        let base = c.nfd().next().unwrap_or(c).to_string();
        let (short, long) = match c {
            'ä' => ("a", "ae"),
            'ö' | 'ø' => ("o", "oe"),
            'ü' => ("u", "ue"),
            'å' => ("a", "aa"),
            'ß' => ("ss", "ss"),
            'æ' => ("ae", "ae"),
            'œ' => ("oe", "oe"),
            'þ' => ("th", "th"),
            'đ' | 'ð' => ("d", "dj"),
            'ł' => ("l", "l"),
            'ı' => ("i", "i"),
            // The dot that `İ` keeps in lower case.
            '\u{307}' => ("", ""),
            _ => (&*base, &*base),
        };
        plain += short;
        spelled_out += long;
    }
    if !plain.is_ascii() {
        return Vec::new();
    }
    let dropped: String = letters.chars().filter(char::is_ascii).collect();
    let mut slugs = vec![plain, spelled_out];
    slugs.extend((dropped.len() > 4).then_some(dropped));
    slugs
}

impl Names {
    /// The run that a text spells, if it spells just one.
    pub fn find(&self, text: &str) -> Option<RunId> {
        // A status asks by a run's own name, for each stage of each run.
        if let Some(run) = self.by_key.get(text) {
            return Some(*run);
        }
        let key = key(text);
        self.by_key.get(&key).copied().or_else(|| self.alike(&key))
    }

    pub fn find_exactly(&self, text: &str) -> Option<RunId> {
        self.by_key.get(&key(text)).copied()
    }

    fn alike(&self, key: &str) -> Option<RunId> {
        let letters = letters(key);
        let slugs = slugs(&letters);
        let spelled = slugs.iter().chain([&letters]);
        let lists = spelled.filter_map(|spelling| self.by_letters.get(spelling));
        let mut runs = lists.chain(self.by_slug.get(&letters)).flatten();
        runs.all_equal_value().ok().copied()
    }

    /// Adds names, each with the place that it fills. `Müller` and `Muller` are two if they fill the same place.
    pub fn add<'a>(&mut self, found: impl IntoIterator<Item = (&'a str, PathBuf)>, kind: Kind) {
        let mut spellings: Vec<(String, &str, Vec<PathBuf>)> = Vec::new();
        let mut seen = FxHashMap::default();
        for (name, place) in found {
            let at = *seen.entry(key(name)).or_insert_with_key(|key| {
                spellings.push((key.clone(), name, Vec::new()));
                spellings.len() - 1
            });
            spellings[at].2.push(place);
        }
        // A slug comes last, when all the names are known that it could stand for.
        spellings.sort_by_key(|(key, ..)| (!self.by_key.contains_key(key), key.is_ascii()));
        for (key, name, places) in spellings {
            let is_no_rival = |run: &RunId| {
                !places
                    .iter()
                    .any(|place| self.runs[*run].places.contains(place))
            };
            let known = self.by_key.get(&key).copied();
            let run = known
                .or_else(|| self.alike(&key).filter(is_no_rival))
                .unwrap_or_else(|| self.start(name, kind));
            self.runs[run].places.extend(places);
            self.add_key(key, run);
        }
    }

    fn add_key(&mut self, key: String, run: RunId) {
        self.most_words = self.most_words.max(key.split('-').count());
        self.by_key.insert(key, run);
    }

    /// Adds a run, even if its name is like another's.
    pub fn start(&mut self, name: &str, kind: Kind) -> RunId {
        let key = key(name);
        let (run, letters) = (self.runs.len(), letters(&key));
        for slug in slugs(&letters) {
            self.by_slug.entry(slug).or_default().push(run);
        }
        self.by_letters.entry(letters).or_default().push(run);
        self.by_key.insert(path::composed(name), run);
        self.add_key(key, run);
        self.runs.push(Run {
            name: path::composed(name),
            kind,
            pipelines: BTreeSet::new(),
            resembles: None,
            is_closed: false,
            places: FxHashSet::default(),
        });
        run
    }

    /// The runs whose names are among the words of a text.
    pub fn mentioned_in(&self, text: &str) -> impl Iterator<Item = RunId> + use<> {
        let mentions = self.mentions(text, &words_in(text));
        mentions.into_iter().map(|(_, run)| run)
    }

    /// Each run that some of a name's words spell, with the numbers of those words. The longest has the first word.
    pub fn mentions(&self, name: &str, words: &[Range<usize>]) -> Vec<(Range<usize>, RunId)> {
        let mut found: Vec<(Range<usize>, RunId)> = Vec::new();
        // A spelling may have an "and" more.
        for length in (1..=words.len().min(self.most_words + 1)).rev() {
            for start in 0..=words.len() - length {
                let end = start + length;
                let is_free = found
                    .iter()
                    .all(|(at, _)| end <= at.start || at.end <= start);
                if is_free
                    && let Some(run) = self.find(&name[words[start].start..words[end - 1].end])
                {
                    found.push((start..end, run));
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(names: [&str; 2], places: [&str; 2]) -> usize {
        let mut all = Names::default();
        all.add(names.into_iter().zip(places.map(PathBuf::from)), 0);
        all.runs.len()
    }

    #[test]
    fn a_name_and_its_slug_are_one_run() {
        for names in [
            ["Müller & Söhne", "müller-söhne"],
            ["Mu\u{308}ller & So\u{308}hne", "müller_söhne"],
            ["Müller & Söhne", "mueller-und-soehne"],
            ["Müller & Söhne", "muller-and-sohne"],
            ["Müller & Söhne", "m-ller-s-hne"],
            ["O’Brien, Inc.", "o-brien-inc"],
            ["Van Ames", "VanAmes"],
            ["Łódź Straße", "lodz-strasse"],
            ["A+B", "a-b"],
        ] {
            assert_eq!(count(names, ["call", "notes"]), 1, "{names:?}");
        }
    }

    #[test]
    fn names_that_are_only_alike_are_two_runs() {
        for names in [
            ["ames", "van-ames"],
            ["ames", "ames-co"],
            ["bauer", "baur"],
            ["rosé", "rosè"],
            ["1-12", "11-2"],
            ["はは", "ばば"],
        ] {
            assert_eq!(count(names, ["call", "notes"]), 2, "{names:?}");
        }
    }

    #[test]
    fn two_spellings_that_each_have_the_same_file_are_two_runs() {
        for names in [["Müller", "Muller"], ["C++", "C#"], ["jo-ann", "joann"]] {
            assert_eq!(count(names, ["call", "call"]), 2, "{names:?}");
        }
    }
}
