//! One date or time of day, in any of the ways that people write it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::numbers::count_digits;
use crate::text::before_first;

/// In English, German, French, Spanish, Portuguese, Italian and Dutch. A name that is listed with a capital needs one.
const MONTHS: [&str; 12] = [
    "January Jan Januar Jänner janvier enero janeiro gennaio januari",
    "February Feb Februar février febrero fevereiro febbraio februari",
    "March Mar März Mär mars marzo março maart",
    "April Apr avril abril aprile april",
    "May mai mayo maio maggio mei",
    "June Jun juni juin junio junho giugno",
    "July Jul juli juillet julio julho luglio",
    "August Aug août agosto augustus",
    "September Sep Sept septembre septiembre setembro settembre september",
    "October Oct Okt oktober octobre octubre outubro ottobre",
    "November Nov novembre noviembre novembro november",
    "December Dec Dez Dezember décembre diciembre dezembro dicembre december",
];

static BY_NAME: LazyLock<FxHashMap<String, u32>> = LazyLock::new(|| {
    let mut months = FxHashMap::default();
    for (names, month) in MONTHS.iter().zip(1..) {
        for name in names.split(' ') {
            let with_capital = name[..1].to_uppercase() + &name[1..];
            months.extend(
                [name.to_owned(), with_capital, name.to_uppercase()].map(|name| (name, month)),
            );
        }
    }
    months
});

/// A date or a time.
pub struct Moment {
    /// In bytes.
    pub length: usize,
    /// A date is its month times 100, plus its day if it has one. A time is in minutes. `5/3/2027` and `3:00` have two.
    pub readings: [u32; 2],
    pub year: Option<u32>,
}

pub fn is_a_month(word: &str) -> bool {
    BY_NAME.contains_key(word)
}

/// What is left of a text. Each method gives what it has read, and the rest.
#[derive(Clone, Copy)]
struct Rest<'a>(&'a str);

impl Rest<'_> {
    fn number(self, digits: std::ops::RangeInclusive<usize>) -> Option<(u32, Self)> {
        let (number, rest) = self.0.split_at(count_digits(self.0));
        digits
            .contains(&number.len())
            .then_some((number.parse().ok()?, Self(rest)))
    }

    fn one_of(self, marks: &[&str]) -> Option<Self> {
        marks
            .iter()
            .find_map(|mark| self.0.strip_prefix(mark))
            .map(Self)
    }

    fn perhaps(self, marks: &[&str]) -> Self {
        self.one_of(marks).unwrap_or(self)
    }

    fn gap(self) -> Option<Self> {
        self.one_of(&[" of ", " de ", " ", "\u{a0}", "\n", "\r\n", "-"])
    }

    /// Whether what was read is all of its word, and no part of a longer figure.
    fn is_at_an_end(self) -> bool {
        let goes_on = self
            .one_of(&[".", ",", ":"])
            .is_some_and(|rest| count_digits(rest.0) > 0);
        !goes_on
            && !self
                .0
                .starts_with(|c: char| c.is_ascii_alphanumeric() || c == '%')
    }

    fn year(self) -> Option<(u32, Self)> {
        self.number(4..=4)
            .filter(|(year, _)| (1000..2200).contains(year))
    }

    fn day(self) -> Option<(u32, Self)> {
        let (day, rest) = self
            .number(1..=2)
            .filter(|(day, _)| (1..=31).contains(day))?;
        Some((day, rest.perhaps(&["st", "nd", "rd", "th", "er", "º"])))
    }

    fn month(self) -> Option<(u32, Self)> {
        let end = self
            .0
            .find(|c: char| !c.is_alphabetic())
            .unwrap_or(self.0.len());
        Some((*BY_NAME.get(&self.0[..end])?, Self(&self.0[end..])))
    }

    fn perhaps_year(self) -> (Option<u32>, Self) {
        let year = self.perhaps(&[","]).gap().and_then(Self::year);
        let year = year.filter(|(_, rest)| rest.is_at_an_end());
        year.map_or((None, self), |(year, rest)| (Some(year), rest))
    }
}

/// The readings of a date, its year, and what follows it.
type Read<'a> = Option<([u32; 2], Option<u32>, Rest<'a>)>;

fn month_and_day(month: u32, day: u32) -> Option<u32> {
    ((1..=12).contains(&month) && (1..=31).contains(&day)).then_some(month * 100 + day)
}

/// The date that a text opens with.
pub fn date(text: &str) -> Option<Moment> {
    let forms = [year_first, in_ideographs, year_last, day_first, month_first];
    let (readings, year, rest) = forms.iter().find_map(|form| form(Rest(text)))?;
    Some(Moment {
        length: text.len() - rest.0.len(),
        readings,
        year,
    })
}

/// Whether a text opens with a number whose full stop ends it, and then with a word that only looks like its month.
pub fn is_a_number_before_a_month(before: &str, text: &str) -> bool {
    // A full stop after the day is German usage, and German spells these otherwise.
    const ENGLISH: [&str; 8] = [
        "January", "February", "March", "May", "June", "July", "October", "December",
    ];
    // The other months are told by these words, which German lacks.
    const ONLY_ENGLISH: [&str; 16] = [
        "is", "are", "has", "be", "would", "can", "the", "a", "and", "or", "not", "to", "for",
        "of", "with", "it",
    ];
    let month = Rest(text)
        .day()
        .and_then(|(_, rest)| rest.one_of(&["."])?.gap());
    let Some((month, (_, rest))) = month.zip(month.and_then(Rest::month)) else {
        return false;
    };
    let is_an_item = before
        .trim_end_matches('*')
        .trim_start_matches([' ', '\t', '#', '>'])
        .is_empty();
    let has_its_own_day = month_first(month).is_some_and(|([date, _], ..)| date % 100 > 0);
    let mut words = before_first(rest.0, &['\n', '\r']).split(' ');
    let is_english =
        month.one_of(&ENGLISH).is_some() || words.any(|word| ONLY_ENGLISH.contains(&word));
    let goes_on_in_english =
        is_english && rest.0.contains(char::is_alphabetic) && rest.perhaps_year().0.is_none();
    month.one_of(&["May I ", "May we "]).is_some()
        || (is_an_item && (has_its_own_day || goes_on_in_english))
}

/// `2027-05-09`.
fn year_first(text: Rest) -> Read {
    let (year, rest) = text.year()?;
    let mark = [["-", "/", "."]
        .into_iter()
        .find(|mark| rest.0.starts_with(mark))?];
    let (month, rest) = rest.one_of(&mark)?.number(1..=2)?;
    let (day, rest) = rest.one_of(&mark)?.number(1..=2)?;
    // A day or a month that no year has is a slip to flag. Day 0 would stand for the whole month.
    let day = if day == 0 { 99 } else { day };
    Some(([month * 100 + day; 2], Some(year), rest))
}

/// `2027年5月9日`.
fn in_ideographs(text: Rest) -> Read {
    let year = text
        .year()
        .and_then(|(year, rest)| Some((year, rest.one_of(&["年"])?)));
    let (month, rest) = year.map_or(text, |(_, rest)| rest).number(1..=2)?;
    let (day, rest) = rest.one_of(&["月"])?.number(1..=2)?;
    Some((
        [month_and_day(month, day)?; 2],
        year.map(|(year, _)| year),
        rest.one_of(&["日"])?,
    ))
}

/// `9.5.2027`, `09/05/27` and `5/9/2027`.
fn year_last(text: Rest) -> Read {
    let (first, rest) = text.number(1..=2)?;
    let mark = [["/", ".", "-"]
        .into_iter()
        .find(|mark| rest.0.starts_with(mark))?];
    let (second, rest) = rest.one_of(&mark)?.number(1..=2)?;
    let is_padded = text.0.len() - rest.0.len() == 5;
    let rest = rest.one_of(&mark)?;
    let short = rest
        .number(2..=2)
        .filter(|_| mark == ["/"] || (mark == ["."] && is_padded));
    let (year, rest) = rest
        .year()
        .or(short.map(|(year, rest)| (2000 + year, rest)))?;
    let day_first = month_and_day(second, first);
    let month_first = month_and_day(first, second).filter(|_| mark != ["."]);
    let readings = [day_first.or(month_first)?, month_first.or(day_first)?];
    Some((readings, Some(year), rest))
}

/// `9th of May`, `9. Mai 2027` and `9 de mayo de 2027`.
fn day_first(text: Rest) -> Read {
    let (day, rest) = text.day()?;
    let (month, rest) = rest.perhaps(&["."]).gap()?.month()?;
    let (year, rest) = rest.perhaps_year();
    Some(([month * 100 + day; 2], year, rest))
}

/// `May 9th, 2027` and `May 2027`.
fn month_first(text: Rest) -> Read {
    let (month, rest) = text.month()?;
    let is_short = text.0.len() - rest.0.len() <= 4 && month != 5;
    let rest = if is_short { rest.perhaps(&["."]) } else { rest };
    let day = rest.gap().and_then(|rest| rest.perhaps(&["the "]).day());
    let (day, rest) = day
        .filter(|(_, rest)| rest.is_at_an_end())
        .unwrap_or((0, rest));
    let (year, rest) = rest.perhaps_year();
    (day > 0 || year.is_some()).then_some(([month * 100 + day; 2], year, rest))
}

/// The time that a text opens with: `3pm`, `3.30 p.m.`, `15:00`, `15h30` or `15 Uhr`.
pub fn time(text: &str) -> Option<Moment> {
    let (hour, rest) = Rest(text).number(1..=2).filter(|(hour, _)| *hour <= 24)?;
    let is_plainly_a_time = rest.one_of(&[":", "h"]).is_some();
    let minutes = rest
        .one_of(&[":", "h", "."])
        .and_then(|rest| rest.number(2..=2));
    // A minute that no hour has is a slip to flag too.
    let minutes = minutes.filter(|(minutes, _)| *minutes < 60 || is_plainly_a_time);
    let rest = minutes.map_or(rest, |(_, rest)| rest);
    let seconds = rest.one_of(&[":"]).and_then(|rest| rest.number(2..=2));
    let rest = seconds.map_or(rest, |(_, rest)| rest);
    let marked = |marks: &[&str]| {
        let rest = rest.perhaps(&[" ", "\u{a0}", "\u{202f}"]).one_of(marks);
        rest.filter(|rest| !rest.0.starts_with(char::is_alphanumeric))
    };
    let either = [
        hour,
        if hour < 12 && !text.starts_with('0') {
            hour + 12
        } else {
            hour
        },
    ];
    let (hours, rest) = if let Some(rest) = marked(&["am", "AM", "a.m."]) {
        ([hour % 12; 2], rest)
    } else if let Some(rest) = marked(&["pm", "PM", "p.m."]) {
        ([hour % 12 + 12; 2], rest)
    } else if let Some(rest) = marked(&["Uhr", "o'clock", "o’clock"]) {
        (either, rest)
    } else {
        minutes.filter(|_| is_plainly_a_time)?;
        (either, rest)
    };
    Some(Moment {
        length: text.len() - rest.0.len(),
        readings: hours.map(|hour| hour * 60 + minutes.map_or(0, |(minutes, _)| minutes)),
        year: None,
    })
}
