//! The figures, dates and quotations of a text, each in a form that is the same however it is written.

use serde::Serialize;

use super::words::{self, Word};
use crate::text::Span;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const SPELLED: [(&str, u32); 19] = [
    ("ten", 10),
    ("eleven", 11),
    ("twelve", 12),
    ("thirteen", 13),
    ("fourteen", 14),
    ("fifteen", 15),
    ("sixteen", 16),
    ("seventeen", 17),
    ("eighteen", 18),
    ("nineteen", 19),
    ("twenty", 20),
    ("thirty", 30),
    ("forty", 40),
    ("fifty", 50),
    ("sixty", 60),
    ("seventy", 70),
    ("eighty", 80),
    ("ninety", 90),
    ("hundred", 100),
];
/// Fewer words in quotes are a term or a title more often than a quotation.
const QUOTED_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ClaimKind {
    Figure,
    Date,
    Quotation,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub kind: ClaimKind,
    pub span: Span,
    /// A figure's value, or a date as `year-month-day` with what it leaves out empty.
    pub(super) key: String,
}

impl ClaimKind {
    fn at(self, span: Span, key: String) -> Claim {
        Claim {
            kind: self,
            span,
            key,
        }
    }
}

/// What one line of an output asserts. Code, paths, names such as `US-12` and numbering assert nothing.
pub fn claims(text: &str, line: Span) -> Vec<Claim> {
    let words: Vec<Word> = words::words(text, line)
        .into_iter()
        .filter(|word| !is_in_code_or_path(text, line, word.span))
        .collect();
    let mut claims = quotations(text, line);
    let mut at = 0;
    while let Some(word) = words.get(at) {
        if let Some((length, key)) = date(text, &words[at..]) {
            claims.push(ClaimKind::Date.at(words::span_of(&words[at..at + length]), key));
            at += length;
            continue;
        }
        if let Some(key) = value(text, word.span).filter(|_| is_a_quantity(text, line, word.span)) {
            claims.push(ClaimKind::Figure.at(word.span, key));
        }
        at += 1;
    }
    claims.sort_by_key(|claim| claim.span);
    claims
}

/// Every figure and date that some words hold, by its key and with its word. A date also holds its month and its day without the year.
pub fn held(text: &str, words: &[Word]) -> Vec<(String, Span)> {
    let (mut held, mut keys) = (Vec::new(), Vec::new());
    for (at, word) in words.iter().enumerate() {
        let written = &text[word.span];
        if written.contains(|c: char| c.is_ascii_digit()) {
            keys.extend(value(text, word.span));
            // `v20`, `240ft` and `10,20,30` hold their numbers too.
            for parts in [",.", "."] {
                let numbers = written.split(|c: char| !c.is_ascii_digit() && !parts.contains(c));
                keys.extend(numbers.filter_map(|number| value(number, Span::new(0, number.len()))));
            }
        } else if let Some((_, number)) = SPELLED
            .iter()
            .find(|(name, _)| written.eq_ignore_ascii_case(name))
        {
            keys.push(number.to_string());
        }
        if let Some((_, key)) = date(text, &words[at..])
            && let [year, month, day] = key.split('-').collect::<Vec<_>>()[..]
        {
            keys.extend([
                format!("{year}-{month}-"),
                format!("-{month}-{day}"),
                key.clone(),
            ]);
        }
        held.extend(keys.drain(..).map(|key| (key, word.span)));
    }
    held
}

/// `9000` for `9,000`, `9000.00` and `9k`.
fn value(text: &str, word: Span) -> Option<String> {
    let digits = text[word].trim_end_matches(char::is_alphabetic);
    let unit = text[word.start + digits.len()..]
        .trim_start_matches(' ')
        .split(|c: char| !c.is_alphabetic())
        .next();
    let scale = match unit {
        Some("k" | "K" | "thousand") => 1e3,
        Some("M" | "million") => 1e6,
        Some("B" | "bn" | "billion") => 1e9,
        _ => 1.0,
    };
    let number: f64 = digits
        .starts_with(|c: char| c.is_ascii_digit())
        .then(|| digits.replace(',', "").parse().ok())??;
    Some(((number * scale * 1e4).round() / 1e4).to_string())
}

fn is_a_quantity(text: &str, line: Span, word: Span) -> bool {
    const LABELS: [&str; 12] = [
        "stage", "step", "phase", "section", "chapter", "part", "item", "line", "lines", "page",
        "slide", "scene",
    ];
    let (before, written, after) = (
        &text[line.start..word.start],
        &text[word],
        &text[word.end..line.end],
    );
    let has_a_unit = before.ends_with(['$', '€', '£']) || after.starts_with('%');
    let opens_the_line = !before.contains(char::is_alphanumeric);
    let is_numbering = opens_the_line
        && (before.contains('#')
            || after.trim_start().starts_with(['.', ')', '|'])
            || after.starts_with(':'));
    let joined_to = before.strip_suffix(['-', '_']).unwrap_or(before);
    let label = before
        .trim_end()
        .rsplit(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default();
    let is_a_name = joined_to.ends_with(|c: char| c.is_alphabetic() || "#§[".contains(c))
        || LABELS.iter().any(|known| label.eq_ignore_ascii_case(known));
    let unit = written.trim_start_matches(|c: char| c.is_ascii_digit() || ",.".contains(c));
    let is_padded = written.starts_with('0') && !written.starts_with("0.");
    has_a_unit
        || (written.len() - unit.len() >= 2
            && !is_numbering
            && !is_a_name
            && !is_padded
            && !before.ends_with(':'))
}

fn is_in_code_or_path(text: &str, line: Span, word: Span) -> bool {
    let before = &text[line.start..word.start];
    let start = before.rsplit(char::is_whitespace).next().unwrap_or(before);
    let after = &text[word.end..line.end];
    let end = after.split(char::is_whitespace).next().unwrap_or(after);
    let is_a_file =
        crate::path::extension(end.trim_end_matches(|c: char| !c.is_alphanumeric())).is_some();
    before.matches('`').count() % 2 == 1
        || start.contains("://")
        || start.contains("](")
        || is_a_file
}

/// The date that some words open with, and how many of them it takes.
fn date(text: &str, words: &[Word]) -> Option<(usize, String)> {
    let written = |at: usize| words.get(at).map(|word| &text[word.span]);
    let gap = |at: usize| Some(&text[words[at].span.end..words.get(at + 1)?.span.start]);
    let number = |at: usize, most: u32| {
        written(at)?
            .split('T')
            .next()?
            .trim_end_matches(char::is_lowercase)
            .parse()
            .ok()
            .filter(|number| (1..=most).contains(number))
    };
    let year = |at: usize| number(at, 2199).filter(|year| *year >= 1000);
    let month = |at: usize| {
        let name = written(at)
            .filter(|name| (3..=9).contains(&name.len()) && name.starts_with(char::is_uppercase))?
            .to_lowercase();
        MONTHS
            .iter()
            .position(|month| month.starts_with(&name))
            .map(|at| at as u32 + 1)
    };
    let is_close = |at: usize| gap(at).is_some_and(|gap| [" ", ", ", ". "].contains(&gap));
    let (length, year, month, day) = if let Some(year) =
        year(0).filter(|_| gap(0) == Some("-") && gap(1) == Some("-"))
    {
        (3, Some(year), number(1, 12)?, Some(number(2, 31)?))
    } else if !is_close(0) {
        return None;
    } else if let Some((month, day)) = month(1).zip(number(0, 31)).or(month(0).zip(number(1, 31))) {
        let year = year(2).filter(|_| is_close(1));
        (2 + usize::from(year.is_some()), year, month, Some(day))
    } else {
        (2, Some(year(1)?), month(0)?, None)
    };
    let part = |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
    Some((length, format!("{}-{month}-{}", part(year), part(day))))
}

fn quotations(text: &str, line: Span) -> Vec<Claim> {
    let pieces: Vec<&str> = text[line].split(['"', '“', '”']).collect();
    let closed = pieces[..pieces.len() - 1]
        .iter()
        .skip(1)
        .step_by(2)
        .map(|piece| Span::of(piece, text));
    let quoted = closed.filter(|span| {
        words::words(text, *span).len() >= QUOTED_WORDS
            && text[line.start..span.start]
                .matches('`')
                .count()
                .is_multiple_of(2)
    });
    quoted
        .map(|span| ClaimKind::Quotation.at(span, String::new()))
        .collect()
}
