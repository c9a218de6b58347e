//! The figures, dates and times of a text, each with its unit and with the words that say what it is the figure of.

use std::sync::Arc;

use super::dates;
use super::numbers;
use super::passages::{self, Passage, Shape};
use super::sense::{self, Hints, Sense};
use super::units::Unit;
use super::words;
use crate::model::is_written_without_spaces;
use crate::text::{Span, after_last};

/// A number after one of these names something, and measures nothing.
const NAMING: [&str; 27] = [
    "stage", "step", "phase", "section", "chapter", "part", "item", "line", "lines", "page",
    "slide", "scene", "lesson", "module", "question", "problem", "exercise", "example", "option",
    "table", "version", "rule", "level", "task", "round", "week", "day",
];
/// A figure after one of these is rounded.
const ROUGHLY: [&str; 14] = [
    "about",
    "around",
    "roughly",
    "approximately",
    "approx.",
    "nearly",
    "almost",
    "over",
    "under",
    "circa",
    "ca.",
    "etwa",
    "rund",
    "environ",
];
/// These end in `s` and count nothing.
const NO_PLURALS: [&str; 6] = ["includes", "covers", "means", "always", "does", "remains"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Digits,
    Words,
    /// The number of a step, or part of a name such as `US-12`.
    Name,
}

#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// The number alone.
    pub span: Span,
    /// With its sign and its unit.
    pub whole: Span,
    pub form: Form,
    /// The likelier first.
    pub readings: [f64; 2],
    /// What its last digit is worth.
    pub step: f64,
    pub year: Option<u32>,
    pub unit: Unit,
    /// The key of the word that it counts: that of `trees` in `5 apple trees`.
    pub noun: Option<u64>,
    /// The words of its clause, or the titles of its row and column.
    pub label: Sense,
    /// The words of its sentence or row.
    pub around: Arc<Sense>,
    pub heading: Arc<Sense>,
    pub sentence: Span,
    /// Its place among the text's passages.
    pub passage: usize,
    pub block: usize,
    pub column: Option<usize>,
}

impl Figure {
    pub fn value(&self) -> f64 {
        self.readings[0]
    }

    pub fn is(&self, hints: Hints) -> bool {
        self.label.hints.has(hints)
    }

    /// Its digits as one number: 1,250 for `12.50`.
    pub fn in_steps(&self) -> f64 {
        self.value() / self.step
    }

    /// Whether it is something to reckon with.
    pub fn is_an_amount(&self) -> bool {
        self.form != Form::Name
            && !self.unit.is(Unit::DATE)
            && !self.unit.is(Unit::TIME)
            && !self.unit.is(Unit::PHONE)
            && self.year.is_none()
    }

    /// What each of its readings is filed under.
    pub fn keys(&self) -> [(u8, u64); 2] {
        self.readings.map(|reading| self.key_of(reading))
    }

    fn key_of(&self, value: f64) -> (u8, u64) {
        let kind = u8::from(self.unit.is(Unit::DATE)) + 2 * u8::from(self.unit.is(Unit::TIME));
        (kind, (value * 1e6).round().to_bits())
    }

    /// Those of the numbers next to it that are as round: 110 and 130 for 120, or the days around a date.
    pub fn keys_next_to(&self) -> impl Iterator<Item = (u8, u64)> {
        let gap = if self.is_an_amount() {
            self.last_digit()
        } else {
            1.0
        };
        (-4..=4)
            .filter(|count| *count != 0)
            .map(move |count| self.key_of(self.value() + f64::from(count) * gap))
    }

    /// What the last digit that says something is worth: 100 for `1,200`.
    pub fn last_digit(&self) -> f64 {
        10f64.powf(self.value().log10().floor() + 1.0 - f64::from(self.significant_digits()))
    }

    /// Whether another is the same, however the two are written. A date has its month too.
    pub fn is_said_by(&self, other: &Self) -> bool {
        let is_same =
            |own: &(u8, u64)| other.keys().contains(own) || other.month_key() == Some(*own);
        self.keys().iter().any(is_same)
            && self.unit.agrees_with(other.unit)
            && self
                .year
                .zip(other.year)
                .is_none_or(|(own, others)| own == others)
    }

    pub fn month_key(&self) -> Option<(u8, u64)> {
        self.unit.is(Unit::DATE).then(|| self.key_of(self.month()))
    }

    /// The reading of a date, without its day.
    fn month(&self) -> f64 {
        (self.value() / 100.0).floor() * 100.0
    }

    /// How many digits say something: 2 for `1,200`. The fewer, the likelier it is to turn up by chance.
    pub fn significant_digits(&self) -> u32 {
        let mut digits = self.in_steps().round() as u64;
        while digits > 0 && digits.is_multiple_of(10) {
            digits /= 10;
        }
        digits.checked_ilog10().map_or(1, |log| log + 1)
    }
}

/// Those of some parts of a file.
pub fn figures_in(name: &str, text: &str, spans: &[Span]) -> Vec<Figure> {
    figures(text, &passages::passages(name, text, spans))
}

/// Every figure of some passages, in order.
pub fn figures(text: &str, passages: &[Passage]) -> Vec<Figure> {
    let mut figures = Vec::new();
    let (mut heading, mut header) = (Arc::<Sense>::default(), Vec::new());
    for (at, passage) in passages.iter().enumerate() {
        let first = figures.len();
        match passage.shape {
            Shape::Row(separator) => {
                let cells = passages::cells(text, passage.span, separator);
                let titles = if passage.header.is_some() {
                    &header[..]
                } else {
                    &[]
                };
                read_row(text, passage.span, &cells, titles, &mut figures);
                if passage.header.is_none() {
                    header = cells.iter().map(|cell| Title::of(text, *cell)).collect();
                }
            }
            _ => read_prose(text, passage.span, &mut figures),
        }
        if passage.shape == Shape::Heading {
            heading = Arc::new(Sense::of(text, passage.span));
        }
        for figure in &mut figures[first..] {
            (figure.passage, figure.block, figure.heading) = (at, passage.block, heading.clone());
            if figure.unit.is_bare()
                && figure.is_an_amount()
                && figure.form == Form::Digits
                && figure.is(Hints::MONEY)
                && figure.value() >= 10.0
            {
                figure.unit = Unit::MONEY;
            }
        }
    }
    figures
}

/// What heads a column or a row.
#[derive(Default)]
struct Title {
    sense: Sense,
    unit: Unit,
}

impl Title {
    fn of(text: &str, cell: Span) -> Self {
        let title = text[cell].trim_matches([' ', '*', '.']);
        let counts = ["qty", "quantity", "count", "units", "menge", "anzahl"];
        let is_a_count = counts.iter().any(|known| title.eq_ignore_ascii_case(known));
        Self {
            sense: Sense::of(text, cell),
            unit: if is_a_count {
                Unit::COUNT
            } else {
                Unit::of_title(title)
            },
        }
    }
}

fn read_row(text: &str, row: Span, cells: &[Span], header: &[Title], figures: &mut Vec<Figure>) {
    let (first, no_title) = (figures.len(), Title::default());
    let has_a_word = |cell: &&Span| {
        text[**cell]
            .trim_start_matches([' ', '*', '"', '`', '['])
            .starts_with(char::is_alphabetic)
    };
    let name = cells.iter().find(has_a_word);
    let name = name.map_or_else(Title::default, |cell| Title::of(text, *cell));
    for (column, cell) in cells.iter().enumerate() {
        let (start, title) = (figures.len(), header.get(column).unwrap_or(&no_title));
        let words = text[*cell].split_whitespace().count();
        if words > 3 {
            read_prose(text, *cell, figures);
        } else {
            find(text, *cell, figures);
        }
        for figure in &mut figures[start..] {
            if words <= 3 {
                figure.label.add(&Sense::of(text, *cell));
                figure.label.add(&title.sense);
                figure.column = Some(column);
            }
            figure.label.add(&name.sense);
            if figure.unit.is_bare() && words == 1 {
                figure.unit = if column == 0 {
                    title.unit
                } else {
                    title.unit.or(name.unit)
                };
                // A first column of plain numbers mostly numbers the rows.
                if column == 0 && figure.unit.is_bare() && figure.value() < 100.0 {
                    figure.form = Form::Name;
                }
                figure.year = figure
                    .year
                    .filter(|_| figure.unit.is_bare() && !title.sense.hints.has(Hints::MONEY));
            }
        }
    }
    if figures.len() > first {
        let mut around = Sense::of(text, row);
        header.iter().for_each(|title| around.add(&title.sense));
        let around = Arc::new(around);
        for figure in &mut figures[first..] {
            (figure.sentence, figure.around) = (row, around.clone());
        }
    }
}

/// A figure's label is its clause, with those before it that have no figure of their own.
fn read_prose(text: &str, within: Span, figures: &mut Vec<Figure>) {
    let first = figures.len();
    find(text, within, figures);
    let mut rest = &mut figures[first..];
    if rest.is_empty() {
        return;
    }
    for sentence in sense::sentences(text, within) {
        if rest
            .first()
            .is_none_or(|next| next.span.start >= sentence.end)
        {
            continue;
        }
        let (around, mut start) = (Arc::new(Sense::of(text, sentence)), sentence.start);
        for end in sense::ends_of_clauses(text, sentence) {
            let count = rest.partition_point(|figure| figure.span.start < end);
            let own;
            (own, rest) = rest.split_at_mut(count);
            if own.is_empty() {
                continue;
            }
            let label = Sense::of(text, Span::new(start, end));
            for figure in own {
                figure.label.add(&label);
                (figure.sentence, figure.around) = (sentence, around.clone());
            }
            start = end;
        }
    }
}

/// Adds the figures of a cell or a paragraph, with what they say of themselves.
fn find(text: &str, within: Span, figures: &mut Vec<Figure>) {
    let (bytes, first, mut at) = (text.as_bytes(), figures.len(), within.start);
    while at < within.end {
        let length = if bytes[at].is_ascii_digit() {
            numbers::count_digits(&text[at..within.end])
        } else {
            let letters = bytes[at..within.end].iter();
            letters
                .take_while(|byte| byte.is_ascii_alphabetic())
                .count()
        };
        if length > 0
            && may_open_a_figure(&text[at..within.end], length)
            && let Some(figure) = figure_at(text, within, at, length)
        {
            at = figure.span.end;
            figures.push(figure);
        } else {
            at += length.max(1);
        }
    }
    for at in first + 1..figures.len() {
        if let [low, high] = &mut figures[at - 1..=at] {
            join_range(text, low, high);
        }
    }
}

/// A quick look at the first `length` bytes of a text, since every word comes here.
fn may_open_a_figure(text: &str, length: usize) -> bool {
    // A month is followed by its day or its year.
    let mut next = text.bytes().skip(length).take(8);
    text.starts_with(|c: char| c.is_ascii_digit())
        || next.any(|byte| byte.is_ascii_digit())
        || numbers::may_open_one(&text[..length])
}

/// `length` is that of the digits or the ASCII letters there.
fn figure_at(text: &str, within: Span, start: usize, length: usize) -> Option<Figure> {
    let (before, rest) = (&text[within.start..start], &text[start..within.end]);
    let is_in_digits = rest.starts_with(|c: char| c.is_ascii_digit());
    if !is_in_digits
        && (length < 3 && rest[length..].starts_with(' ') || before.ends_with(char::is_alphabetic))
    {
        return None;
    }
    let (mut currency, sign_length) = if is_in_digits {
        Unit::closing(before)
    } else {
        (Unit::BARE, 0)
    };
    if let Some(figure) = no_amount_at(before, rest, start, is_in_digits && currency.is_bare()) {
        return Some(figure);
    }
    let mut number = if is_in_digits {
        numbers::in_digits(rest, !currency.is_bare())
    } else {
        numbers::in_words(rest)?
    };
    let (span, mut end) = (
        Span::new(start, start + number.length),
        start + number.length,
    );
    if let Some((by, length)) = numbers::scale(&text[end..within.end], !currency.is_bare()) {
        number.scale(by);
        end += length;
    }
    if let Some(length) =
        numbers::cents(&text[end..within.end]).filter(|_| number.readings[0] < 100.0)
    {
        number.scale(0.01);
        (currency, end) = (Unit::MONEY, end + length);
    }
    let is_a_year =
        end == start + 4 && is_in_digits && (1900.0..2100.0).contains(&number.readings[0]);
    let (unit, length) = unit_after(&text[end..within.end], currency.is_bare() && !is_a_year);
    // In `$85 an hour` and `€ 5 € 6`, the number has its unit already.
    let (unit, end) = if currency.is_bare() {
        (unit, end + length)
    } else {
        (currency, end)
    };
    let (before, after) = (
        &before[..before.len() - sign_length],
        &text[end..within.end],
    );
    Some(Figure {
        span,
        whole: Span::new(start - sign_length, end),
        form: match is_in_digits {
            true if currency.is_bare() && is_a_name(before, &text[span], after, unit) => Form::Name,
            true => Form::Digits,
            false => Form::Words,
        },
        readings: number.readings,
        step: number.step,
        year: (is_a_year && unit.is_bare()).then_some(number.readings[0] as u32),
        unit,
        noun: (unit == Unit::COUNT).then(|| words::key_of(after_last(&text[start..end], &[' ']))),
        label: Sense {
            stems: Vec::new(),
            hints: hints_beside(before, after),
        },
        ..Figure::default()
    })
}

/// The date, telephone number or time that `rest` opens with. The last two are only ever `bare_digits`.
fn no_amount_at(before: &str, rest: &str, start: usize, bare_digits: bool) -> Option<Figure> {
    let figure = |length, readings: [u32; 2], unit| Figure {
        span: Span::new(start, start + length),
        whole: Span::new(start, start + length),
        readings: readings.map(f64::from),
        step: 1.0,
        unit,
        ..Figure::default()
    };
    if let Some(date) = dates::date(rest)
        && !dates::is_a_number_before_a_month(before, rest)
    {
        return Some(Figure {
            year: date.year,
            ..figure(date.length, date.readings, Unit::DATE)
        });
    }
    if !bare_digits {
        return None;
    }
    if !before.ends_with(|c: char| c.is_alphanumeric() || "-_./#".contains(c))
        && let Some((length, digits)) = numbers::phone(before, rest)
    {
        return Some(figure(length, [digits; 2], Unit::PHONE));
    }
    let time = dates::time(rest)?;
    // `Psalm 3:16` is a place in a book.
    let title = before
        .strip_suffix(' ')
        .map_or("", |before| after_last(before, &[' ']));
    let is_cited = title.len() > 3
        && title.starts_with(char::is_uppercase)
        && title.ends_with(char::is_lowercase)
        && !title.ends_with("day")
        && !rest[..time.length].contains(char::is_alphabetic);
    Some(Figure {
        form: if is_cited { Form::Name } else { Form::Digits },
        ..figure(time.length, time.readings, Unit::TIME)
    })
}

/// The unit that follows a number, and where it ends. A plural makes it a count: `5 apple trees`.
fn unit_after(after: &str, may_count: bool) -> (Unit, usize) {
    let rest = after.trim_start_matches([' ', '\n', '\r', '*', '+', '-', '\u{a0}', '\u{202f}']);
    let gap = after.len() - rest.len();
    let (unit, length) = Unit::opening(rest);
    if !unit.is_bare() {
        return (unit, gap + length);
    }
    for word in rest
        .split([' ', '\r', '\n'])
        .take(if may_count && gap > 0 { 2 } else { 0 })
    {
        let noun = word.trim_end_matches(|c: char| !c.is_alphabetic());
        if noun.len() < 3
            || !noun.chars().all(|c| c.is_lowercase() || c == '-')
            || words::is_empty(words::key_of(noun))
        {
            break;
        }
        let is_a_plural = noun.len() > 3
            && noun
                .strip_suffix('s')
                .is_some_and(|rest| !rest.ends_with(['s', 'u', 'i']))
            && !NO_PLURALS.contains(&noun);
        if is_a_plural || ["people", "children", "staff"].contains(&noun) {
            // As in `21 consulting days`.
            let period = Some(Unit::opening(noun).0).filter(|unit| unit.is(Unit::PERIOD));
            return (period.unwrap_or(Unit::COUNT), Span::of(noun, after).end);
        }
        if noun.len() < word.len() {
            break;
        }
    }
    (Unit::BARE, 0)
}

fn is_a_name(before: &str, written: &str, after: &str, unit: Unit) -> bool {
    let is_a_letter = |c: char| c.is_alphabetic() && !is_written_without_spaces(c);
    let opens_the_line = !before.contains(char::is_alphanumeric);
    let is_numbering = opens_the_line
        && unit.is_bare()
        && (before.contains('#') || after.starts_with(['.', ')', ':']))
        && after.len() > 1;
    let joined_to = before.strip_suffix(['-', '_']).unwrap_or(before);
    let is_in_a_chain = |mark| {
        before
            .strip_suffix(mark)
            .is_some_and(|rest: &str| rest.ends_with(char::is_numeric))
            || after
                .strip_prefix(mark)
                .is_some_and(|rest: &str| rest.starts_with(char::is_numeric))
    };
    let word_before = before
        .trim_end_matches([' ', '~'])
        .rsplit(|c: char| !c.is_alphabetic())
        .next();
    let is_named =
        word_before.is_some_and(|word| NAMING.iter().any(|known| word.eq_ignore_ascii_case(known)));
    let is_padded = written.starts_with('0') && numbers::count_digits(written) > 1;
    let is_measured = !unit.is_bare() && unit != Unit::COUNT;
    is_in_a_chain('.')
        || is_in_a_chain(':')
        || joined_to.ends_with(|c: char| (is_a_letter(c) && c != 'x') || "#§^".contains(c))
        || (!is_measured
            && (is_numbering
                || is_named
                || is_padded
                || before.ends_with('[')
                || (after.starts_with(is_a_letter) && !ranks_something(after))))
}

/// As in `25th anniversary`. An ordinal by itself is mostly a day, of a month that is not said.
fn ranks_something(after: &str) -> bool {
    let rest = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|ending| after.strip_prefix(ending)?.strip_prefix([' ', '-']));
    let word = rest.and_then(|rest| rest.split(|c: char| !c.is_lowercase()).next());
    word.is_some_and(|word| word.len() > 3 && !words::is_empty(words::key_of(word)))
}

/// What a sign says: `-$50`, `($50)`, `~50` and `$85/hour`.
fn hints_beside(before: &str, after: &str) -> Hints {
    let is_negative = before
        .strip_suffix(['-', '−', '–'])
        .is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
    let is_alone_in_brackets = before.trim_start() == "(" && after.trim_end() == ")";
    let per = after.strip_prefix(" an ").or(after.strip_prefix(" a "));
    let is_a_rate = per
        .is_some_and(|rest| !Unit::opening(rest).0.is_bare() || rest.starts_with("head"))
        || after
            .strip_prefix('/')
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let word_before = after_last(before.trim_end_matches([' ', '*']), &[' ', '(']);
    let is_rough = after.starts_with('+')
        || word_before.ends_with(['~', '≈'])
        || ROUGHLY
            .iter()
            .any(|word| word_before.eq_ignore_ascii_case(word));
    let found = [
        (is_negative || is_alone_in_brackets, Hints::DEDUCTION),
        (is_rough, Hints::ROUGH),
        (is_a_rate, Hints::RATE),
    ];
    found
        .iter()
        .filter(|(holds, _)| *holds)
        .fold(Hints::default(), |all, (_, hint)| all | *hint)
}

/// The two ends of a range share what only one of them says: `$200–240`, `10 to 12k`, `9–12 May`, `2–4pm`.
fn join_range(text: &str, low: &mut Figure, high: &mut Figure) {
    let gap = text
        .get(low.whole.end..high.whole.start)
        .unwrap_or_default()
        .trim();
    let is_between = gap == "and" && text[..low.whole.start].ends_with("etween ");
    if !is_between && !["-", "–", "--", "to", "bis", "à", "or", "x", "×", "by"].contains(&gap) {
        return;
    }
    if low.form == Form::Name && high.unit.is_bare() {
        high.form = Form::Name;
    }
    let is_a_product = ["x", "×", "by"].contains(&gap);
    if !is_a_product && low.step <= 1.0 && high.step >= 100.0 && low.value() < 1000.0 {
        let by = 1000f64.powf((high.value().log10() / 3.0).floor());
        low.readings = low.readings.map(|reading| reading * by);
        low.step *= by;
    }
    let (bare, other) = if low.unit.is_bare() {
        (low, &*high)
    } else {
        (high, &*low)
    };
    if !bare.unit.is_bare() || bare.year.is_some() || (is_a_product && other.unit.is(Unit::MONEY)) {
        return;
    }
    let value = bare.value();
    if other.unit.is(Unit::DATE) && value <= 31.0 {
        bare.readings = [other.month() + value; 2];
        (bare.year, bare.form) = (other.year, Form::Digits);
    } else if other.unit.is(Unit::TIME) && value <= 12.0 {
        bare.readings = [value * 60.0, (value + 12.0) * 60.0];
    } else if !other.is_an_amount() {
        return;
    }
    bare.unit = other.unit;
}
