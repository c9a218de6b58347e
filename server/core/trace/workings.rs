//! How a figure that no source holds is worked out from those that are sourced, if it is.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use jiff::civil::Date;

use super::arithmetic::{self, Nearness, Operand, is_exactly, rounds_to};
use super::figures::{Figure, Form};
use super::holdings::{Excerpt, FEW, Holdings};
use super::numbers;
use super::sense::Hints;
use super::series::{self, Series};
use super::units::Unit;
use super::words;

/// How many of the output's figures on each side of a result, and how many of the sources', may be its operands.
const NEARBY: usize = 24;
/// Words that stand for a number.
const IMPLIED: [(&str, f64); 11] = [
    ("half", 2.0),
    ("twice", 2.0),
    ("double", 2.0),
    ("third", 3.0),
    ("quarter", 4.0),
    ("quarterly", 4.0),
    ("year", 12.0),
    ("yearly", 12.0),
    ("annual", 12.0),
    ("annually", 12.0),
    ("monthly", 12.0),
];

/// A sum that holds.
#[derive(Clone, Debug)]
pub struct Working {
    /// `12 × $85`.
    pub arithmetic: String,
    /// The operands that only the sources have.
    pub sources: Vec<Excerpt>,
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    Output(usize),
    Source(usize),
    Sum(&'a Series),
    Implied,
}

/// An output's figures, and what is known of them so far.
pub struct Workings<'a> {
    pub text: &'a str,
    pub figures: &'a [Figure],
    pub holdings: &'a Holdings,
    /// Whether each is sourced, or is worked out from such.
    pub is_sound: Vec<bool>,
    /// The sums of the sources' columns and lists.
    pub source_sums: OnceCell<Vec<Series>>,
}

impl Workings<'_> {
    fn written(&self, at: usize) -> &str {
        &self.text[self.figures[at].whole]
    }

    fn show(&self, sum: &Series) -> String {
        sum.show(|at| self.written(at))
    }

    pub fn of(&self, at: usize) -> Option<Working> {
        let figure = &self.figures[at];
        if !figure.is_an_amount() {
            return self.date_after_a_period(at);
        }
        if self
            .spelled_out(at)
            .is_some_and(|(_, result)| !rounds_to(result, figure))
        {
            return None;
        }
        if self.is_anyones_sum(figure) {
            return None;
        }
        let sums = series::around(self.figures, at);
        let is_sound = |sum: &&Series| sum.places().all(|at| self.is_sound[at]);
        if let Some(sum) = sums
            .iter()
            .filter(is_sound)
            .find(|sum| rounds_to(sum.sum, figure))
        {
            return Some(Working {
                arithmetic: rounded(self.show(sum), sum.sum, figure),
                sources: Vec::new(),
            });
        }
        let (origins, operands): (Vec<Origin>, Vec<Operand>) = self
            .operands(at, sums.first().filter(is_sound))
            .into_iter()
            .unzip();
        let Some(reckoning) = arithmetic::reckon(figure, &operands) else {
            return self.sum_in_a_source(figure);
        };
        let written = |at: usize| match origins[at] {
            Origin::Output(at) => self.written(at).to_owned(),
            Origin::Source(at) => self.holdings.written(at).to_owned(),
            Origin::Sum(sum) => format!("({})", self.show(sum)),
            Origin::Implied => numbers::show(operands[at].value),
        };
        let sources = reckoning.operands().filter_map(|at| match origins[at] {
            Origin::Source(at) => Some(self.holdings.excerpt(at)),
            _ => None,
        });
        Some(Working {
            arithmetic: rounded(reckoning.show(written), reckoning.result, figure),
            sources: sources.collect(),
        })
    }

    /// Among many figures, some few give any small number. It is a result only if its words or its table say so.
    fn is_anyones_sum(&self, figure: &Figure) -> bool {
        self.figures.len() >= FEW
            && figure.in_steps() < 100.0
            && figure.column.is_none()
            && !figure.unit.is(Unit::MONEY)
            && !figure.unit.is(Unit::PERCENT)
            && !figure.is(Hints::WORKED_OUT | Hints::ROUGH)
            && !figure.around.hints.has(Hints::TOTAL)
    }

    /// As in "valid for 30 days, until 11 February". The period is in its sentence, and runs from a date before it.
    fn date_after_a_period(&self, at: usize) -> Option<Working> {
        let (figure, near) = (&self.figures[at], at.saturating_sub(NEARBY));
        let is_a_period = |other: &usize| {
            let period = &self.figures[*other];
            self.is_sound[*other]
                && period.sentence == figure.sentence
                && period.unit.is(Unit::PERIOD)
        };
        let periods = (near..self.figures.len().min(at + NEARBY)).filter(is_a_period);
        // A letter's own date is at its top.
        let starts = (0..near.min(NEARBY)).chain(near..at).rev();
        let (period, start) = periods.cartesian_product(starts).find(|(period, start)| {
            end_of(&self.figures[*start], &self.figures[*period], figure.year)
                .is_some_and(|end| figure.is_said_by(&end))
        })?;
        Some(Working {
            arithmetic: format!("{} + {}", self.written(start), self.written(period)),
            sources: Vec::new(),
        })
    }

    /// What a figure should be, if it says that it is the total of its table or list, or the cost of its row.
    pub fn expected(&self, at: usize) -> Option<(String, f64)> {
        let figure = &self.figures[at];
        if !figure.is_an_amount() {
            return None;
        }
        if let Some(spelled_out) = self.spelled_out(at) {
            return Some(spelled_out);
        }
        if let Some(cost) = self.cost_of_row(at) {
            return Some(cost);
        }
        let sums = figure
            .is(Hints::TOTAL)
            .then(|| series::around(self.figures, at))?;
        let sum = sums.iter().find(|sum| rounds_to(sum.sum, figure));
        let sum = sum.or(sums.first().filter(|sum| self.is_a_list_above(sum, at)))?;
        Some((self.show(sum), sum.sum))
    }

    /// The product of the cells before a price, if there are two and one is a rate.
    fn cost_of_row(&self, at: usize) -> Option<(String, f64)> {
        let figure = &self.figures[at];
        let earlier = self.figures[..at].iter().rev();
        let row =
            earlier.take_while(|other| figure.column.is_some() && other.passage == figure.passage);
        let cells = row.filter(|other| other.is_an_amount() && other.column.is_some());
        let (b, a) = cells.collect_tuple()?;
        let unit = a.unit.times(b.unit)?;
        let is_its_cost = (a.is(Hints::RATE) || b.is(Hints::RATE))
            && unit.is(figure.unit)
            && unit.is(Unit::MONEY)
            && !a.unit.is(Unit::PERCENT)
            && !b.unit.is(Unit::PERCENT);
        let (first, second) = (&self.text[a.whole], &self.text[b.whole]);
        is_its_cost.then(|| (format!("{first} × {second}"), a.value() * b.value()))
    }

    /// The sum or the product that stands before a figure, as in `12 hours × $85 = $1,020`, and its result.
    fn spelled_out(&self, at: usize) -> Option<(String, f64)> {
        let figures = self.figures;
        let gap_before = |at: usize| {
            let (earlier, figure) = (&figures[at.checked_sub(1)?], &figures[at]);
            let gap = self.text.get(earlier.whole.end..figure.whole.start)?;
            (earlier.sentence == figure.sentence).then(|| gap.trim_matches([' ', '*']))
        };
        let last = at.checked_sub(1).filter(|_| gap_before(at) == Some("="))?;
        let sign = gap_before(last).filter(|sign| ["+", "×", "x"].contains(sign))?;
        let first = (0..last).rfind(|at| gap_before(*at) != Some(sign))?;
        let (terms, result) = (&figures[first..at], &figures[at]);
        let before = &self.text[result.sentence.start..terms[0].whole.start];
        // A sentence may seem to end within a unit, as in `Sq. Ft.`
        let after = self.text.get(result.whole.end..result.sentence.end);
        let after = after.unwrap_or_default().trim_start();
        // Other signs make it part of something longer, and other units need converting.
        let is_plain = |term: &Figure| {
            term.is_an_amount()
                && !term.unit.is(Unit::PERCENT)
                && (sign != "+" || term.unit == result.unit)
        };
        if before.contains(['+', '×', '÷', '−', '/'])
            || before.contains(" x ")
            || gap_before(first).is_some_and(|gap| gap.len() < 2)
            || after.starts_with(['+', '×', '÷', '−', '-', '/', 'x'])
            || !terms.iter().all(is_plain)
            || (sign != "+"
                && !(result.unit.is(Unit::MONEY)
                    && terms.iter().any(|term| term.unit.is(result.unit))))
        {
            return None;
        }
        let values = terms.iter().map(Figure::value);
        let written = &self.text[terms[0].whole.start..figures[last].whole.end];
        Some((
            written.to_owned(),
            if sign == "+" {
                values.sum()
            } else {
                values.product()
            },
        ))
    }

    /// Whether some figures stand one on each line, just above another.
    fn is_a_list_above(&self, sum: &Series, at: usize) -> bool {
        let lines = || sum.places().map(|at| self.figures[at].passage);
        let last = lines().next_back().unwrap_or_default();
        lines().is_sorted_by(|a, b| a < b)
            && sum.places().all(|at| self.figures[at].form == Form::Digits)
            && (1..=2).contains(&self.figures[at].passage.saturating_sub(last))
    }

    /// The nearest first. `sum` is that of the figures above.
    fn operands<'s>(&self, at: usize, sum: Option<&'s Series>) -> Vec<(Origin<'s>, Operand)> {
        let figure = &self.figures[at];
        let related = |value, unit, is_a_term| Operand {
            value,
            unit,
            nearness: Nearness::Related,
            is_a_rate: false,
            is_a_term,
        };
        let list = sum.filter(|sum| {
            sum.terms.len() > 2 && figure.is(Hints::TOTAL) && self.is_a_list_above(sum, at)
        });
        let terms = || list.into_iter().flat_map(Series::places);
        let mut all = Vec::new();

        let window = at.saturating_sub(NEARBY)..self.figures.len().min(at + NEARBY);
        // What stands before a result is likelier to lead to it than what follows.
        for place in
            window.sorted_by_key(|other| other.abs_diff(at) * if *other < at { 1 } else { 3 })
        {
            let other = &self.figures[place];
            let is_loose_talk = other.form == Form::Words
                && other.unit.agrees_with(Unit::COUNT)
                && other.sentence != figure.sentence;
            if self.is_sound[place] && other.is_an_amount() && !is_loose_talk {
                let nearness = nearness(other, figure);
                let is_a_term = nearness > Nearness::Related && terms().contains(&place);
                all.push((
                    Origin::Output(place),
                    Operand::of(other, nearness, is_a_term),
                ));
            }
        }
        if let Some(sum) = sum {
            all.push((
                Origin::Sum(sum),
                related(sum.sum, figure.unit, list.is_some()),
            ));
        }
        for word in words::spans(self.text, figure.sentence) {
            let is_it = |(name, _): &&(&str, f64)| self.text[word].eq_ignore_ascii_case(name);
            if let Some((_, value)) = IMPLIED.iter().find(is_it) {
                all.push((Origin::Implied, related(*value, Unit::BARE, false)));
            }
        }
        let held = &self.holdings.figures;
        let fit = |at: &usize| std::cmp::Reverse(figure.label.shared_with(&held[*at].label));
        let related = self
            .holdings
            .labelled_like(&figure.label)
            .take(4 * NEARBY)
            .sorted_by_cached_key(fit);
        let related = related.take(NEARBY).map(|at| (at, Nearness::Related));
        let any = self.holdings.loose_operands.iter().copied();
        for (at, nearness) in related.chain(any.map(|at| (at, Nearness::Far))) {
            if held[at].is_an_amount()
                && (held[at].form == Form::Digits || !held[at].unit.is_bare())
            {
                let is_it = |term: usize| self.figures[term].is_said_by(&held[at]);
                let is_a_term = nearness == Nearness::Far && terms().any(is_it);
                all.push((
                    Origin::Source(at),
                    Operand::of(&held[at], nearness, is_a_term),
                ));
            }
        }
        all.sort_by_key(|(_, operand)| operand.nearness);
        let mut distinct: Vec<(Origin, Operand)> = Vec::new();
        for (origin, operand) in all {
            let is_it = |(_, known): &(Origin, Operand)| {
                known.value == operand.value && known.unit.agrees_with(operand.unit)
            };
            let is_new = operand.nearness == Nearness::Sentence || !distinct.iter().any(is_it);
            if operand.value > 0.0 && is_new && distinct.len() < NEARBY {
                distinct.push((origin, operand));
            }
        }
        distinct
    }

    /// The total of a source's own column or list.
    fn sum_in_a_source(&self, figure: &Figure) -> Option<Working> {
        const FEW_SUMS: usize = 5;
        if !figure.around.hints.has(Hints::TOTAL | Hints::WORKED_OUT) {
            return None;
        }
        let (held, sums) = (
            &self.holdings.figures,
            self.source_sums.get_or_init(|| sums_in(self.holdings)),
        );
        let is_it = |sum: &&Series| {
            is_exactly(sum.sum, figure) && held[sum.terms[0].0].unit.agrees_with(figure.unit)
        };
        let sum = sums
            .iter()
            .find(is_it)
            .filter(|_| sums.len() <= FEW_SUMS || figure.significant_digits() > 2)?;
        Some(Working {
            arithmetic: sum.show(|at| self.holdings.written(at)),
            sources: vec![self.holdings.excerpt(sum.terms[0].0)],
        })
    }
}

/// The date that is a period after another. `year` is for a start that names none.
fn end_of(start: &Figure, period: &Figure, year: Option<u32>) -> Option<Figure> {
    const NO_LEAP_YEAR: u32 = 2001;
    let (count, no_time) = (period.value() as i64, jiff::Span::new());
    let length = match period.unit {
        _ if !start.unit.is(Unit::DATE) => return None,
        Unit::DAY => no_time.try_days(count),
        Unit::WEEK => no_time.try_weeks(count),
        Unit::MONTH => no_time.try_months(count),
        _ => return None,
    };
    let (year, month, day) = (
        start.year.or(year).unwrap_or(NO_LEAP_YEAR),
        start.value() / 100.0,
        start.value() % 100.0,
    );
    let end = Date::new(year as i16, month as i8, day as i8)
        .ok()?
        .checked_add(length.ok()?)
        .ok()?;
    Some(Figure {
        readings: [f64::from(end.month()) * 100.0 + f64::from(end.day()); 2],
        year: start.year.map(|_| end.year() as u32),
        unit: Unit::DATE,
        ..Figure::default()
    })
}

fn nearness(other: &Figure, figure: &Figure) -> Nearness {
    let is_in_block = other.block == figure.block;
    let is_just_above =
        is_in_block && other.passage + 1 == figure.passage && other.column == figure.column;
    if other.sentence == figure.sentence {
        Nearness::Sentence
    } else if other.passage == figure.passage
        || (is_in_block
            && other.is(Hints::TOTAL)
            && figure.column.is_some()
            && other.label.stems.len() < 2)
        || (is_just_above && figure.is(Hints::WORKED_OUT) && !figure.is(Hints::TOTAL))
        || (other.label.shared_with(&figure.label) > 0 && !(is_in_block && figure.column.is_some()))
    {
        Nearness::Related
    } else if Arc::ptr_eq(&other.heading, &figure.heading) {
        Nearness::Section
    } else {
        Nearness::Far
    }
}

fn sums_in(holdings: &Holdings) -> Vec<Series> {
    let (held, mut sums) = (&holdings.figures, Vec::new());
    let places = (0..held.len())
        .filter(|at| held[*at].is_an_amount())
        .collect_vec();
    for block in places.chunk_by(|a, b| holdings.stand_together(*a, *b)) {
        let amounts = || {
            block
                .iter()
                .copied()
                .filter(|at| !held[*at].is(Hints::RATE))
        };
        let kind_of = |at: usize| (held[at].column, held[at].unit);
        let kinds = amounts().map(kind_of).unique();
        for kind in kinds.filter(|(column, unit)| column.is_some() || !unit.is_bare()) {
            let members = amounts().filter(|at| kind_of(*at) == kind);
            sums.extend(series::sums_of(held, &members.collect_vec()));
        }
    }
    sums
}

fn rounded(arithmetic: String, result: f64, figure: &Figure) -> String {
    if is_exactly(result, figure) {
        arithmetic
    } else {
        format!("{arithmetic}, rounded")
    }
}
