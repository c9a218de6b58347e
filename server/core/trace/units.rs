//! What a figure counts, so that 240 square feet is no source for $240.

use crate::path;
use crate::syntax::cells;
use crate::text::Span;

/// Each unit's spellings, in lower case. A spelling may stand in two, as "pounds" does.
const UNITS: [&str; 34] = [
    "$|usd|us$|dollar|buck|cad|aud|nzd|r$|brl|reais|peso|mxn|dólares",
    "€|eur|euro",
    "£|gbp|pound|quid",
    "¥|jpy|yen|cny|yuan|円|元",
    "₹|inr|rupee",
    "chf|franc|franken",
    "%|percent|per cent|pct|percentage point|prozent|por cento|por ciento|pour cent",
    "sq ft|sq. ft|sqft|sf|ft²|ft2|square feet|square foot|sq feet",
    "m²|m2|sqm|sq m|square metre|square meter|qm|quadratmeter|metros quadrados|metros cuadrados|mètres carrés",
    "acre",
    "ft|feet|foot|linear feet|linear foot",
    "inch|inches",
    "yd|yard",
    "mi|mile",
    "mm|millimetre|millimeter",
    "cm|centimetre|centimeter",
    "metre|meter|metro|mètre",
    "km|kilometre|kilometer",
    "g|gram|gramm|gramme",
    "kg|kilo|kilogram",
    "lb|pound",
    "oz|ounce",
    "ml|millilitre|milliliter",
    "litre|liter|litro",
    "gal|gallon",
    "°|degree|grad",
    "ms|millisecond",
    "sec|second|sekunden|segundo|seconde",
    "min|minute|minuten|minuto",
    "h|hr|hour|stunden|hora|heure",
    "day|business day|working day|calendar day|tage|tagen|dia|día|jour",
    "wk|week|wochen|semana|semaine",
    "mo|month|monate|monaten|meses|mois",
    "yr|year|jahre|jahren|ano|año|ans",
];
/// The first so many of [`UNITS`] are money, whose sign or code may come before the number.
const CURRENCIES: usize = 6;
const SCALES: [&str; 8] = ["k", "K", "M", "B", "bn", "thousand", "million", "billion"];
/// These end in `s` and count nothing.
const NO_PLURALS: [&str; 14] = [
    "this", "plus", "less", "minus", "across", "versus", "includes", "covers", "means", "always",
    "gross", "does", "unless", "remains",
];

/// The units that a figure may be in, a bit for each. With none, it is a bare number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unit(u64);

impl Unit {
    /// Of any things: guests, or loaves. Those are not told apart, since one thing has many names.
    const COUNT: Self = Self(1 << UNITS.len());

    pub fn is_bare(self) -> bool {
        self.0 == 0
    }

    /// A bare number may be in any unit.
    pub fn agrees_with(self, other: Self) -> bool {
        self.is_bare() || other.is_bare() || self.0 & other.0 != 0
    }

    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_bare() { other() } else { self }
    }

    /// That of the number which a word of a file opens with.
    pub fn of(name: &str, text: &str, word: Span) -> Self {
        let start = text[..word.start].rfind('\n').map_or(0, |at| at + 1);
        let rest = &text[word.start..];
        let end = word.start + rest.find(['\n', '\r']).unwrap_or(rest.len());
        let before = &text[start..word.start];
        // Of a number that is spelled out, all the word is the number.
        let is_spelled = !rest.starts_with(|c: char| c.is_ascii_digit());
        let after = if is_spelled {
            &text[word.end..end]
        } else {
            without_number(&text[word.start..end])
        };
        Self::before(before)
            .or_else(|| Self::after(after))
            .or_else(|| Self::of_table(name, text, Span::new(start, end), word.start))
            .or_else(|| Self::of_label(before))
    }

    /// The longest spelling that some words open with.
    fn opening(words: &str) -> Self {
        let words: String = words
            .chars()
            .take(24)
            .flat_map(char::to_lowercase)
            .collect();
        let words = words.replace('-', " ");
        let (mut found, mut longest) = (0, 0);
        for (at, spellings) in UNITS.iter().enumerate() {
            for spelling in spellings.split('|') {
                let Some(rest) = words.strip_prefix(spelling) else {
                    continue;
                };
                let rest = rest.strip_prefix('s').unwrap_or(rest);
                let is_a_sign = !spelling.ends_with(|c: char| c.is_ascii_alphabetic());
                if spelling.len() >= longest
                    && (is_a_sign || !rest.starts_with(char::is_alphanumeric))
                {
                    found = (if spelling.len() > longest { 0 } else { found }) | 1 << at;
                    longest = spelling.len();
                }
            }
        }
        Self(found)
    }

    fn money(self) -> Self {
        Self(self.0 & ((1 << CURRENCIES) - 1))
    }

    /// `$240`, `USD 240`, and the second number of `$200–240`.
    fn before(words: &str) -> Self {
        let mut words = words.trim_end_matches([' ', '*', '\u{a0}']);
        if let Some(first) = words.strip_suffix(['-', '–']) {
            words = first.trim_end().trim_end_matches(is_of_a_number);
        }
        let sign = words
            .char_indices()
            .next_back()
            .map_or("", |(at, _)| &words[at..]);
        let code = words.rsplit(|c: char| !c.is_ascii_uppercase()).next();
        let code = code.filter(|code| code.len() == 3).unwrap_or_default();
        Self::opening(sign).or_else(|| Self::opening(code)).money()
    }

    /// `240 sq ft`, `9k dollars`, and the first number of `10 to 12%`.
    fn after(words: &str) -> Self {
        let trim = |words| str::trim_start_matches(words, [' ', '*', '+', '\u{a0}', '\u{202f}']);
        let mut words = trim(words);
        let second = ["-", "–", "to "]
            .iter()
            .find_map(|joint| words.strip_prefix(joint));
        if let Some(second) = second.map(trim) {
            words = trim(without_number(second));
        }
        let first_word = |words| {
            str::split(words, |c: char| !c.is_alphabetic())
                .next()
                .unwrap_or_default()
        };
        if SCALES.contains(&first_word(words)) {
            words = trim(&words[first_word(words).len()..]);
        }
        let noun = first_word(words);
        let is_a_plural = noun.len() > 3 && noun.ends_with('s') && !NO_PLURALS.contains(&noun);
        let is_a_count = is_a_plural || ["people", "children", "staff"].contains(&noun);
        Self::opening(words).or_else(|| {
            if is_a_count {
                Self::COUNT
            } else {
                Self::default()
            }
        })
    }

    /// `Price ($)`, `Area in m²` or `Hours`, but not `Price per hour`.
    fn of_title(title: &str) -> Self {
        let title = title.trim_matches([' ', '*', '"', ':']);
        let sign = title
            .find(['$', '€', '£', '¥', '₹', '%'])
            .map(|at| &title[at..]);
        let bracketed = title.split_once(['(', '[']).map(|(_, inside)| inside);
        let after_in = title.split_once(" in ").map(|(_, unit)| unit);
        let alone = Some(title)
            .filter(|title| !title.contains(' ') || title.to_lowercase().starts_with("sq"));
        let unit = sign.or(bracketed).or(after_in).or(alone);
        unit.map_or_else(Self::default, Self::opening)
    }

    /// `Area (sq ft): 240`.
    fn of_label(before: &str) -> Self {
        let label = before.trim_end_matches([' ', '*']).strip_suffix(':');
        let label = label.and_then(|label| label.rsplit(['.', ',', ';', '|']).next());
        label.map_or_else(Self::default, |label| {
            Self::of_title(label.trim_start_matches(['-', ' ']))
        })
    }

    /// What the header of its column, or the first cell of its row, says.
    fn of_table(name: &str, text: &str, line: Span, offset: usize) -> Self {
        if let Some(extension @ ("csv" | "tsv")) = path::extension(name) {
            let separator = if extension == "csv" { ',' } else { '\t' };
            let before = &text[line.start..offset];
            let outside_quotes = before.split('"').step_by(2);
            let column: usize = outside_quotes
                .map(|part| part.matches(separator).count())
                .sum();
            let header = text.lines().next().unwrap_or_default();
            return header
                .split(separator)
                .nth(column)
                .map_or_else(Self::default, Self::of_title);
        }
        if !text[line].contains('|') {
            return Self::default();
        }
        let row = cells(text, line);
        let column = row.iter().position(|cell| offset < cell.end).unwrap_or(0);
        let above = text[..line.start].lines().rev();
        let header = above.take_while(|line| line.contains('|')).last();
        let header = header
            .map(|header| cells(text, Span::of(header, text)))
            .unwrap_or_default();
        let titles = header
            .get(column)
            .into_iter()
            .chain(row.first().filter(|_| column > 0));
        Self(titles.fold(0, |all, title| all | Self::of_title(&text[*title]).0))
    }
}

fn is_of_a_number(c: char) -> bool {
    c.is_ascii_digit() || c == ',' || c == '.'
}

/// What follows the number that a text opens with. A full stop after it is not part of it.
fn without_number(text: &str) -> &str {
    let number = &text[..text.len() - text.trim_start_matches(is_of_a_number).len()];
    &text[number.trim_end_matches([',', '.']).len()..]
}
