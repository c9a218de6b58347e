//! Whether a figure is a right sum, difference, product, quotient or percentage of some others.
//!
//! Among enough numbers, some two give any result. So the rounder a figure is, the fewer are tried, the nearest first.

use itertools::Itertools;

use super::figures::Figure;
use super::sense::Hints;
use super::units::Unit;

/// How many figures are tried in twos, and how many in threes, for a result of one significant digit, two, and so on.
const IN_TWOS: [usize; 5] = [4, 6, 9, 14, 20];
const IN_THREES: [usize; 5] = [0, 0, 5, 6, 7];
/// So many figures of the same sentence are tried in any case.
const IN_A_SENTENCE: usize = 5;

/// How near an operand is to the result, the nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    Sentence,
    /// It is a subtotal above it, or has a word of its label.
    Related,
    Section,
    Far,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub value: f64,
    pub unit: Unit,
    pub nearness: Nearness,
    /// Whether it is a price for each of something.
    pub is_a_rate: bool,
    /// Whether it is one of several that the result says it is the total of. Leaving one out is the usual mistake.
    pub is_a_term: bool,
}

impl Operand {
    pub fn of(figure: &Figure, nearness: Nearness, is_a_term: bool) -> Self {
        Self {
            value: figure.value(),
            unit: figure.unit,
            nearness,
            is_a_rate: figure.is(Hints::RATE),
            is_a_term,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operation {
    Plus,
    Minus,
    Times,
    Over,
    PercentOf,
    PercentOnTop,
    PercentOff,
    BeforePercent,
    Share,
    Change,
    /// What a percentage leaves of the whole. It has one operand, which it is given twice.
    Rest,
}

use Operation::*;

impl Operation {
    const ALL: [Self; 10] = [
        Plus,
        Minus,
        Times,
        Over,
        PercentOf,
        PercentOnTop,
        PercentOff,
        BeforePercent,
        Share,
        Change,
    ];

    /// `None` if it makes no sense in these units.
    #[inline(always)]
    fn apply(self, a: &Operand, b: &Operand) -> Option<(f64, Unit)> {
        let (x, y) = (a.value, b.value);
        let (is_alike, is_percent) = (a.unit.agrees_with(b.unit), b.unit.is(Unit::PERCENT));
        let has_no_percent = !a.unit.is(Unit::PERCENT) && !is_percent;
        let takes_a_percent = is_percent && !a.unit.is(Unit::PERCENT);
        let adds =
            is_alike && (has_no_percent || a.unit == b.unit) && !(a.is_a_term && b.is_a_term);
        Some(match self {
            Plus if adds => (x + y, a.unit.or(b.unit)),
            Minus if adds => (x - y, a.unit.or(b.unit)),
            Times if has_no_percent && x != 1.0 && y != 1.0 => (x * y, a.unit.times(b.unit)?),
            Over if has_no_percent && a.unit.is(b.unit) && b.is_a_rate && !a.is_a_rate => {
                (x / y, Unit::BARE)
            }
            Over if has_no_percent && y != 1.0 && !b.unit.is(Unit::MONEY) && !a.unit.is(b.unit) => {
                (x / y, a.unit)
            }
            PercentOf if takes_a_percent => (x * y / 100.0, a.unit),
            PercentOnTop if takes_a_percent => (x * (1.0 + y / 100.0), a.unit),
            PercentOff if takes_a_percent => (x * (1.0 - y / 100.0), a.unit),
            BeforePercent if takes_a_percent => (x / (1.0 + y / 100.0), a.unit),
            Share if has_no_percent && is_alike && y != 1.0 => (x / y * 100.0, Unit::PERCENT),
            Change if has_no_percent && is_alike && y != 1.0 => {
                ((x - y).abs() / y * 100.0, Unit::PERCENT)
            }
            Rest if is_percent => (100.0 - x, Unit::PERCENT),
            _ => return None,
        })
    }

    fn multiplies(self) -> bool {
        matches!(self, Times | PercentOf | PercentOnTop | PercentOff)
    }

    fn show(self, a: &str, b: &str) -> String {
        match self {
            Plus | PercentOnTop => format!("{a} + {b}"),
            Minus | PercentOff => format!("{a} − {b}"),
            Times => format!("{a} × {b}"),
            Over | Share => format!("{a} ÷ {b}"),
            PercentOf => format!("{b} of {a}"),
            BeforePercent => format!("{a} ÷ (100% + {b})"),
            Rest => format!("100% − {a}"),
            Change => format!("the change from {b} to {a}"),
        }
    }
}

/// A way to a result: one operand, then each further one with what is done with it.
pub struct Reckoning {
    first: usize,
    steps: Vec<(Operation, usize)>,
    pub result: f64,
}

impl Reckoning {
    /// The places of the operands that it uses.
    pub fn operands(&self) -> impl Iterator<Item = usize> {
        [self.first]
            .into_iter()
            .chain(self.steps.iter().map(|(_, at)| *at))
    }

    pub fn show(&self, written: impl Fn(usize) -> String) -> String {
        let mut text = written(self.first);
        for (count, (operation, at)) in self.steps.iter().enumerate() {
            if count > 0 && self.steps[0].0 != *operation {
                text = format!("({text})");
            }
            text = operation.show(&text, &written(*at));
        }
        text
    }
}

pub fn is_exactly(result: f64, figure: &Figure) -> bool {
    figure
        .readings
        .iter()
        .any(|reading| (result - reading).abs() < 1e-6)
}

/// Whether a result rounds to a figure. "About 1,700" may be 1,660, and a plain "1,700" may not.
pub fn rounds_to(result: f64, figure: &Figure) -> bool {
    let (value, mut leeway) = (figure.value(), figure.step / 2.0);
    if figure.is(Hints::ROUGH) {
        leeway = leeway.max((figure.last_digit() / 2.0).min(value / 20.0));
    }
    (result - value).abs() <= leeway + 1e-9
}

/// `operands` has the nearest first.
pub fn reckon(figure: &Figure, operands: &[Operand]) -> Option<Reckoning> {
    let nearer_than = |nearness| {
        let first = operands.iter().take(IN_A_SENTENCE);
        first.filter(|one| one.nearness < nearness).count()
    };
    let search = Search {
        figure,
        operands,
        digits: (figure.significant_digits() as usize).min(IN_TWOS.len()),
        in_its_sentence: nearer_than(Nearness::Related),
        related: nearer_than(Nearness::Section),
    };
    let mut ways = [Search::of_two, Search::of_one, Search::of_three].into_iter();
    ways.find_map(|way| way(&search))
}

struct Search<'a> {
    figure: &'a Figure,
    operands: &'a [Operand],
    /// The figure's significant digits.
    digits: usize,
    /// How many of the first operands are so near.
    in_its_sentence: usize,
    related: usize,
}

impl Search<'_> {
    /// A figure that is rounded, or the rest of a percentage.
    fn of_one(&self) -> Option<Reckoning> {
        let mut first = self
            .operands
            .iter()
            .enumerate()
            .take(IN_TWOS[self.digits - 1]);
        first.find_map(|(at, one)| {
            let rounded = self.accept(at, &[], (one.value, one.unit));
            let rest = || self.accept(at, &[(Rest, at)], Rest.apply(one, one)?);
            rounded
                .filter(|_| !is_exactly(one.value, self.figure))
                .or_else(rest)
        })
    }

    fn of_two(&self) -> Option<Reckoning> {
        let count = IN_TWOS[self.digits - 1].max(self.in_its_sentence);
        self.results(count)
            .find_map(|(a, step, result)| self.accept(a, &[step], result))
    }

    /// Unless the sentence spells them out, only sums and products are tried.
    fn of_three(&self) -> Option<Reckoning> {
        let related = if self.digits > 1 {
            self.related.min(4)
        } else {
            0
        };
        let count = IN_THREES[self.digits - 1]
            .max(related)
            .max(self.in_its_sentence)
            .min(self.operands.len());
        let is_simple = |operation: Operation| operation.multiplies() || operation == Plus;
        for (a, (operation, b), (value, unit)) in
            self.results(count).filter(|(_, step, _)| is_simple(step.0))
        {
            let half = Operand {
                value,
                unit,
                is_a_term: self.operands[a].is_a_term || self.operands[b].is_a_term,
                is_a_rate: false,
                ..self.operands[a]
            };
            for c in (0..count).filter(|c| *c != a && *c != b) {
                let is_spelled_out = a.max(b).max(c) < self.in_its_sentence;
                for last in Operation::ALL {
                    if (is_simple(last) || is_spelled_out)
                        && let Some(result) = last.apply(&half, &self.operands[c])
                        && let Some(found) = self.accept(a, &[(operation, b), (last, c)], result)
                    {
                        return Some(found);
                    }
                }
            }
        }
        None
    }

    /// All that any two of the first so many operands give. Those that need only near ones come first.
    fn results(
        &self,
        count: usize,
    ) -> impl Iterator<Item = (usize, (Operation, usize), (f64, Unit))> {
        let pairs = (0..count.min(self.operands.len()))
            .flat_map(|b| (0..b).flat_map(move |a| [(a, b), (b, a)]));
        pairs
            .cartesian_product(Operation::ALL)
            .filter_map(|((a, b), operation)| {
                let result = operation.apply(&self.operands[a], &self.operands[b])?;
                Some((a, (operation, b), result))
            })
    }

    fn accept(
        &self,
        first: usize,
        steps: &[(Operation, usize)],
        (result, unit): (f64, Unit),
    ) -> Option<Reckoning> {
        let is_it = unit.agrees_with(self.figure.unit)
            && unit.is(Unit::PERCENT) == self.figure.unit.is(Unit::PERCENT)
            && (is_exactly(result, self.figure) || rounds_to(result, self.figure));
        let reckoning = is_it.then(|| Reckoning {
            first,
            steps: steps.to_vec(),
            result,
        })?;
        self.is_plausible(&reckoning).then_some(reckoning)
    }

    /// Whether the writer can be believed to have meant it. Words such as "total" and "leaves" say that they did.
    fn is_plausible(&self, reckoning: &Reckoning) -> bool {
        let (figure, is_round) = (self.figure, self.digits <= 2);
        let operands = || reckoning.operands().map(|at| &self.operands[at]);
        let all_are = |most| operands().all(|one| one.nearness <= most);
        let one_is = |most| operands().any(|one| one.nearness <= most);
        let operations = || reckoning.steps.iter().map(|(operation, _)| *operation);
        let is_a_total = figure.is(Hints::TOTAL)
            || (figure.column.is_none() && figure.around.hints.has(Hints::TOTAL));
        let says_so = is_a_total || figure.is(Hints::WORKED_OUT);
        let are_the_nearest = |count: usize| {
            reckoning
                .operands()
                .all(|at| at < self.in_its_sentence.max(count))
        };

        // Rounding makes a hit of any result that comes close, and any two small numbers add up to a third.
        let is_rounded = !is_exactly(reckoning.result, figure);
        if (is_round && is_rounded && !are_the_nearest(3))
            || (figure.value() < 10.0 && self.digits == 1 && !is_a_total)
        {
            return false;
        }
        if reckoning.steps.is_empty() {
            return figure.is(Hints::ROUGH) || figure.step > 1.0 || all_are(Nearness::Related);
        }
        if figure.unit.is(Unit::MONEY) {
            let multiplies = operations().all(Operation::multiplies);
            let furthest = if !is_round && figure.column.is_none() {
                Nearness::Section
            } else {
                Nearness::Related
            };
            return says_so || all_are(furthest) || (multiplies && one_is(furthest));
        }
        // Counts and measures are smaller and more often alike than prices, so they need more to go on.
        let is_measured = !figure.unit.is_bare() && figure.unit != Unit::COUNT;
        let has_no_unit = operands().all(|one| one.unit.is_bare());
        let is_shown = figure.column.is_some() || (says_so && all_are(Nearness::Sentence));
        if is_measured && has_no_unit && !is_shown && !figure.unit.is(Unit::PERCENT) {
            return false;
        }
        let is_one_step = reckoning.steps.len() == 1;
        let is_near = all_are(Nearness::Related);
        let has_a_bare_one =
            figure.column.is_none() && operands().any(|one| one.unit.is_bare()) && is_round;
        let changes_little = operands().any(|one| one.value < figure.value() / 50.0);
        let is_meant = |operation| match operation {
            Times | PercentOf if !is_one_step && !is_measured => all_are(Nearness::Sentence),
            PercentOnTop | PercentOff | BeforePercent if is_rounded => {
                !is_round && are_the_nearest(3)
            }
            Plus | Minus if is_round && !is_measured && !is_a_total && !are_the_nearest(3) => false,
            Plus if is_a_total => is_one_step || !is_round,
            Plus | Minus if changes_little && (is_rounded || !all_are(Nearness::Sentence)) => false,
            Share | Change | Rest if are_the_nearest(3) => is_near || one_is(Nearness::Sentence),
            _ if says_so && is_one_step => {
                is_near
                    || (are_the_nearest(3)
                        && (is_measured || !is_round)
                        && (is_measured || operation != Times))
            }
            Times | PercentOf => {
                is_near && (is_measured || !is_round || all_are(Nearness::Sentence))
            }
            Plus => {
                is_near
                    && is_one_step
                    && !has_a_bare_one
                    && ((is_measured && !is_round) || are_the_nearest(2))
            }
            _ => figure.column.is_some() && all_are(Nearness::Sentence),
        };
        operations().all(is_meant)
    }
}
