//! One number, in any of the ways that people write it: `1,234.50`, `1.234,50`, `1 234`, `1'234`, `9k`, `twenty-five`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::words::key_of;

const SMALL: [&str; 19] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = [
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// In bytes.
    pub length: usize,
    /// The likelier first. They differ only where the language decides, as in `1.234`.
    pub readings: [f64; 2],
    /// What its last digit is worth.
    pub step: f64,
}

impl Number {
    fn plain(length: usize, value: f64) -> Self {
        Self {
            length,
            readings: [value; 2],
            step: 1.0,
        }
    }

    pub fn scale(&mut self, by: f64) {
        self.readings = self.readings.map(|reading| reading * by);
        self.step *= by;
    }
}

/// How many digits a text opens with.
pub fn count_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The number that a text opens with. Of a list or a version, such as `10,20,30` or `1.2.3`, that is the first part.
pub fn in_digits(text: &str, follows_a_currency: bool) -> Number {
    const MOST_GROUPS: usize = 6;
    let first = count_digits(text);
    // Each later group of digits, with the mark before it.
    let (mut groups, mut end) = (Vec::<(char, usize)>::new(), first);
    while let Some(mark) = text[end..]
        .chars()
        .next()
        .filter(|_| groups.len() < MOST_GROUPS)
    {
        let rest = &text[end + mark.len_utf8()..];
        let digits = count_digits(rest);
        let joins = match mark {
            ',' | '.' => digits > 0,
            '\'' | '’' | '\u{a0}' | '\u{202f}' | '\u{2009}' => digits == 3 && first <= 3,
            ' ' => {
                let only_spaces = groups.iter().all(|(mark, _)| *mark == ' ');
                digits == 3
                    && first <= 3
                    && only_spaces
                    && (follows_a_currency || ends_a_number(rest))
            }
            _ => false,
        };
        if !joins {
            break;
        }
        groups.push((mark, digits));
        end += mark.len_utf8() + digits;
    }
    let digits = |end: usize| {
        let digits = text[..end].bytes().filter(u8::is_ascii_digit);
        digits.fold(0.0, |value, digit| value * 10.0 + f64::from(digit - b'0'))
    };
    let Some((&(last_mark, last), before)) = groups.split_last() else {
        return Number::plain(end, digits(end));
    };
    // In India, the groups before the last have two digits.
    let are_thousands = |groups: &[(char, usize)]| {
        let fits =
            |&(mark, digits): &(char, usize)| mark == groups[0].0 && (2..=3).contains(&digits);
        groups.last().is_some_and(|(_, digits)| *digits == 3)
            && groups.iter().all(fits)
            && first <= 3
            && !text.starts_with('0')
    };
    let (whole, step) = (digits(end), 10f64.powi(-(last.min(30) as i32)));
    let has_decimals = matches!(last_mark, ',' | '.')
        && (before.is_empty() || (are_thousands(before) && before[0].0 != last_mark));
    let (readings, step) = match (are_thousands(&groups), has_decimals) {
        // Hardly anyone writes three decimals of which the last is a zero.
        (true, true) if text[..end].ends_with('0') => ([whole; 2], 1.0),
        (true, true) if last_mark == ',' || follows_a_currency => ([whole, whole * step], 1.0),
        (true, true) => ([whole * step, whole], step),
        (true, false) => ([whole; 2], 1.0),
        (false, true) => ([whole * step; 2], step),
        (false, false) => return Number::plain(first, digits(first)),
    };
    Number {
        length: end,
        readings,
        step,
    }
}

/// Whether three digits after a space go on the number before it, as in `14 000` and `1 250 €`.
fn ends_a_number(rest: &str) -> bool {
    let after = rest[3..].trim_start_matches([' ', '\u{a0}']);
    rest.starts_with('0')
        || rest[3..]
            .strip_prefix(',')
            .is_some_and(|cents| count_digits(cents) == 2)
        || ["€", "EUR", "euro", "kr", "zł", "CHF", "000"]
            .iter()
            .any(|sign| after.starts_with(sign))
}

fn first_word(text: &str) -> &str {
    &text[..text
        .find(|c: char| !c.is_alphabetic())
        .unwrap_or(text.len())]
}

/// Whether a number in words may open with this one.
pub fn may_open_one(word: &str) -> bool {
    static KEYS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
        let words = SMALL.iter().chain(&TENS);
        let words = words.chain(&["dozen", "hundred", "thousand"]);
        words.copied().map(key_of).collect()
    });
    KEYS.contains(&key_of(word))
}

/// The number that a text opens with in English words.
pub fn in_words(text: &str) -> Option<Number> {
    let place_in = |names: &[&str], word: &str| {
        let at = names
            .iter()
            .position(|name| word.eq_ignore_ascii_case(name));
        at.map(|at| at as f64)
    };
    let (mut total, mut part, mut length, mut rest) = (0.0, 0.0, 0, text);
    loop {
        let word = first_word(rest);
        let small = place_in(&SMALL, word).map(|at| at + 1.0);
        let tens = place_in(&TENS, word).map(|at| (at + 2.0) * 10.0);
        match (small.or(tens), word) {
            (Some(next), _) if part % 100.0 == 0.0 || (part % 10.0 == 0.0 && next < 10.0) => {
                part += next
            }
            (None, "dozen") => part = f64::max(part, 1.0) * 12.0,
            (None, "hundred") => part = f64::max(part, 1.0) * 100.0,
            (None, "thousand") => (total, part) = (total + f64::max(part, 1.0) * 1000.0, 0.0),
            _ => break,
        }
        rest = &rest[word.len()..];
        length = text.len() - rest.len();
        let after_and = rest
            .strip_prefix(" and ")
            .filter(|_| matches!(word, "hundred" | "thousand"));
        match after_and.or(rest.strip_prefix([' ', '-'])) {
            Some(next) => rest = next,
            None => break,
        }
    }
    (length > 0).then(|| Number::plain(length, total + part))
}

/// What the word after a number multiplies it by, as in `9k` and `1.2 million`, and its length with its space.
pub fn scale(after: &str, follows_a_currency: bool) -> Option<(f64, usize)> {
    let rest = after.strip_prefix([' ', '\u{a0}']).unwrap_or(after);
    let (word, is_joined) = (first_word(rest), rest.len() == after.len());
    let by = match word {
        "k" | "K" if is_joined || follows_a_currency => 1e3,
        "thousand" | "Tausend" => 1e3,
        "m" if follows_a_currency => 1e6,
        "M" | "mn" | "million" | "millions" | "Mio" | "Million" | "Millionen" | "millones"
        | "milhões" => 1e6,
        "B" if is_joined => 1e9,
        "bn" | "billion" | "Mrd" | "Milliarden" | "milliards" => 1e9,
        _ if rest.starts_with('万') => {
            return Some((1e4, after.len() - rest.len() + '万'.len_utf8()));
        }
        _ => return None,
    };
    Some((by, after.len() - rest.len() + word.len()))
}

/// The length of the telephone number that a text opens with, and its last seven digits, which no dialling code changes.
pub fn phone(before: &str, text: &str) -> Option<(usize, u32)> {
    const LONGEST: usize = 22;
    let near = text.bytes().take(LONGEST);
    let length = near
        .take_while(|byte| byte.is_ascii_digit() || b" -()".contains(byte))
        .count();
    let written = text[..length].trim_end_matches([' ', '-', '(', ')']);
    if written.len() < 8 || written.contains(" - ") {
        return None;
    }
    let groups = written.split([' ', '-', '(', ')']).map(str::len);
    let groups = Vec::from_iter(groups.filter(|length| *length > 0));
    let count: usize = groups.iter().sum();
    let has_a_code = (before.ends_with('+') || (text.starts_with('0') && groups[0] > 1))
        && (9..=13).contains(&count)
        && groups.len() > 1;
    // `500-1000` and `250-1250` are ranges.
    let is_american = matches!(groups[..], [3, 3, 4] | [1, 3, 3, 4])
        || (groups == [3, 4] && written[3..].starts_with("-0"));
    let digits = written
        .bytes()
        .filter(u8::is_ascii_digit)
        .skip(count.saturating_sub(7));
    let value = digits.fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
    (has_a_code || is_american).then_some((written.len(), value))
}

/// The length of what makes a number the hundredths of a currency, as in `45p` and `45 cents`.
pub fn cents(after: &str) -> Option<usize> {
    let marks = ["p", "¢", " pence", " cents", " Cent"];
    let rest = marks.iter().find_map(|mark| {
        after
            .strip_prefix(mark)
            .filter(|rest| !rest.starts_with(char::is_alphanumeric))
    })?;
    Some(after.len() - rest.len())
}

/// A result as a message shows it: `1,660` or `19.99`.
pub fn show(value: f64) -> String {
    let cents = (value.abs() * 100.0).round() as usize;
    let sign = if value < 0.0 { "−" } else { "" };
    match (crate::words::thousands(cents / 100), cents % 100) {
        (whole, 0) => format!("{sign}{whole}"),
        (whole, cents) => format!("{sign}{whole}.{cents:02}"),
    }
}
