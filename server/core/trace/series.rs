//! The figures that a total may be the sum of: a column, a row, a list or a paragraph.

use std::sync::Arc;

use itertools::Itertools;

use super::figures::Figure;
use super::sense::Hints;
use super::units::Unit;

/// The most figures that are looked at on one side of a total, and above one in the last row of a table.
const REACH: usize = 120;
const REACH_OF_A_LAST_ROW: usize = 20_000;

/// Some figures of one text, by their places, and what they add up to.
#[derive(Clone, Debug)]
pub struct Series {
    /// Each with whether it is taken away.
    pub terms: Vec<(usize, bool)>,
    pub sum: f64,
}

impl Series {
    pub fn places(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.terms.iter().map(|(at, _)| *at)
    }

    pub fn show<'a>(&self, written: impl Fn(usize) -> &'a str) -> String {
        const SHOWN: usize = 12;
        let mut text = String::new();
        for &(at, is_taken_away) in self.terms.iter().take(SHOWN) {
            if !text.is_empty() {
                text += if is_taken_away { " − " } else { " + " };
            }
            text += written(at);
        }
        if self.terms.len() > SHOWN {
            text += &format!(" + {} more", self.terms.len() - SHOWN);
        }
        text
    }
}

/// The sums that a figure may be, the likeliest first.
pub fn around(figures: &[Figure], at: usize) -> Vec<Series> {
    let total = &figures[at];
    let ends_a_table = total.column.is_some()
        && figures
            .get(at + 16)
            .is_none_or(|later| later.block != total.block);
    let reach = |figure: &Figure| {
        if ends_a_table && figure.block == total.block {
            REACH_OF_A_LAST_ROW
        } else {
            REACH
        }
    };
    let before = |is_near: &dyn Fn(&Figure) -> bool| {
        let earlier = figures[..at].iter().rev().enumerate();
        at - earlier
            .take_while(|(count, figure)| *count < reach(figure) && is_near(figure))
            .count()..at
    };
    let after = |is_near: &dyn Fn(&Figure) -> bool| {
        let later = figures[at + 1..].iter().take(REACH);
        at + 1..at + 1 + later.take_while(|figure| is_near(figure)).count()
    };
    let in_block = |figure: &Figure| figure.block == total.block;
    let in_passage = |figure: &Figure| figure.passage == total.passage;
    let mut stretches = vec![before(&in_passage), after(&in_passage)];
    if total.is(Hints::TOTAL | Hints::WORKED_OUT)
        || (total.column.is_none() && total.around.hints.has(Hints::TOTAL | Hints::WORKED_OUT))
    {
        let in_section = |figure: &Figure| Arc::ptr_eq(&figure.heading, &total.heading);
        let (own, later) = (before(&in_block), after(&in_block));
        let previous = own.start.checked_sub(1).map(|at| figures[at].block);
        let next = figures.get(later.end).map(|figure| figure.block);
        stretches.insert(0, own);
        stretches.extend([
            later,
            before(&|figure| Some(figure.block) >= previous),
            after(&|figure| Some(figure.block) <= next),
            before(&in_section),
        ]);
    }
    let mut all = Vec::new();
    for stretch in stretches
        .into_iter()
        .filter(|stretch| stretch.len() > 1)
        .unique()
    {
        let members = stretch
            .filter(|at| may_add_to(&figures[*at], total))
            .collect_vec();
        for members in groups(figures, &members, total) {
            all.extend(sums_of(figures, &members));
        }
    }
    all
}

fn may_add_to(figure: &Figure, total: &Figure) -> bool {
    let is_in_its_column = figure.column.is_some() && figure.column == total.column;
    let is_alike = figure.unit.is(total.unit)
        || (figure.unit.is_bare() && (total.unit.is_bare() || is_in_its_column))
        || (total.unit.is_bare() && !figure.unit.is(Unit::PERCENT));
    figure.is_an_amount() && is_alike
}

/// A row is one group, and so is each column. In prose, all the figures are one, and so is the last of each line.
fn groups(figures: &[Figure], members: &[usize], total: &Figure) -> Vec<Vec<usize>> {
    if members
        .iter()
        .all(|at| figures[*at].passage == total.passage && figures[*at].block == total.block)
    {
        return vec![members.to_vec()];
    }
    let is_in_its_table = |at: &usize| total.column.is_some() && figures[*at].block == total.block;
    let members = members
        .iter()
        .copied()
        .filter(|at| !is_in_its_table(at) || figures[*at].column == total.column);
    let by_column = members.into_group_map_by(|at| figures[*at].column);
    let mut groups = Vec::new();
    for (column, all) in by_column
        .into_iter()
        .sorted_by_key(|(column, _)| std::cmp::Reverse(*column))
    {
        let no_rates = all.iter().copied().filter(|at| {
            column.is_some() || !figures[*at].is(Hints::RATE) || figures[*at].is(Hints::TOTAL)
        });
        let last_of_each = all
            .iter()
            .copied()
            .rev()
            .dedup_by(|a, b| figures[*a].passage == figures[*b].passage);
        groups.extend([last_of_each.sorted().collect(), no_rates.collect(), all]);
    }
    groups.dedup();
    groups
}

/// A subtotal stands for the figures that it is the sum of. A discount may be meant to be added or taken away.
pub fn sums_of(figures: &[Figure], members: &[usize]) -> Vec<Series> {
    let (mut standing, mut since_subtotal) = (Vec::<usize>::new(), 0);
    let is_a_deduction = |at: usize| figures[at].is(Hints::DEDUCTION);
    let signed = |(at, is_taken_away): (usize, bool)| match is_taken_away {
        true => -figures[at].value(),
        false => figures[at].value(),
    };
    let is_a_subtotal = |at: usize| {
        figures[at].is(Hints::TOTAL) && !members.iter().all(|at| figures[*at].is(Hints::TOTAL))
    };
    for &member in members {
        if is_a_subtotal(member) {
            let mut sum = 0.0;
            let start = standing.iter().rposition(|at| {
                sum += signed((*at, is_a_deduction(*at)));
                (sum - figures[member].value()).abs() < 0.005
            });
            standing.truncate(start.unwrap_or(since_subtotal));
            since_subtotal = standing.len() + 1;
        }
        standing.push(member);
    }
    let mut sums = Vec::new();
    let starts = [0, since_subtotal].into_iter().dedup();
    for members in starts
        .map(|start| &standing[start..])
        .filter(|members| members.len() > 1)
    {
        let deducts = members[1..].iter().copied().any(is_a_deduction);
        for deducts in [deducts, false].into_iter().dedup() {
            let term = |&at: &usize| (at, deducts && at != members[0] && is_a_deduction(at));
            let terms = members.iter().map(term).collect_vec();
            sums.push(Series {
                sum: terms.iter().copied().map(signed).sum(),
                terms,
            });
        }
    }
    sums
}
