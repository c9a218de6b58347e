//! All that an output's sources hold: their figures, their words and their phrases.
//!
//! It needs no workspace, so an editor keeps it from one keystroke to the next.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::figures::{Figure, Form, figures_in};
use super::inputs::Input;
use super::sense::{Hints, Sense};
use super::units::Unit;
use super::words::{self, Phrase};
use crate::model::Document;
use crate::path;
use crate::text::{Span, after_last};

/// A word in the labels of more figures than this points to none of them.
const COMMON: usize = 40;
/// Among fewer figures than this, one of two digits is unlikely to turn up by chance.
pub(super) const FEW: usize = 100;

/// So many places with the same number are looked at.
pub(super) const MOST_ALIKE: usize = 200;
/// Among more amounts than this, some two add up to anything.
const LOOSE_OPERANDS: usize = 10;

/// A stretch of a source.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub span: Span,
    /// Whether a stage wrote it.
    pub is_an_output: bool,
}

impl Excerpt {
    pub fn text(&self) -> &str {
        &self.document.text[self.span]
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.document.line_number(self.span.start)
    }
}

/// Who wrote the texts that hold a word or a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    OnlyAnAgent,
    Person,
}

#[derive(Default)]
pub struct Holdings {
    /// Whether a Word, PDF or Excel source is still being converted. Until it is, nothing is known to have no source.
    pub is_waiting: bool,
    inputs: Vec<Input>,
    pub(super) figures: Vec<Figure>,
    /// For each figure, its place among the inputs.
    input_of: Vec<usize>,
    /// The figures that may be an operand although no word ties them to the result.
    pub(super) loose_operands: Vec<usize>,
    years: FxHashSet<u32>,
    /// The dates in the files' names, which often say when something happened.
    dates_in_names: Vec<Figure>,
    by_key: FxHashMap<(u8, u64), Vec<usize>>,
    by_stem: FxHashMap<u64, Vec<usize>>,
    /// By the key of each word and each phrase.
    wording: FxHashMap<u64, Holder>,
}

impl Holdings {
    /// The nearest source comes first.
    pub(super) fn of(inputs: Vec<Input>, output: &Path, is_waiting: bool) -> Self {
        let mut holdings = Self::default();
        let bytes: usize = inputs.iter().map(|input| input.document.text.len()).sum();
        holdings.wording.reserve(bytes / 8);
        for (at, input) in inputs.iter().enumerate() {
            let (name, text) = (path::name(&input.path), &input.document.text);
            holdings
                .figures
                .extend(figures_in(name, text, &input.spans));
            holdings.input_of.resize(holdings.figures.len(), at);
            holdings.add_wording(input);
        }
        for file in inputs.iter().map(|input| &*input.path).chain([output]) {
            let name = format!("{} {}", path::name(path::parent(file)), path::name(file));
            let found = figures_in("", &name, &[Span::new(0, name.len())]);
            holdings.dates_in_names.extend(
                found
                    .into_iter()
                    .filter(|figure| figure.unit.is(Unit::DATE)),
            );
        }
        for (at, figure) in holdings.figures.iter_mut().enumerate() {
            for key in figure.keys().into_iter().dedup().chain(figure.month_key()) {
                holdings.by_key.entry(key).or_default().push(at);
            }
            if figure.label.stems.is_empty() {
                figure.label.stems.clone_from(&figure.heading.stems);
            }
            for stem in figure
                .label
                .stems
                .iter()
                .filter(|_| figure.form != Form::Name)
            {
                holdings.by_stem.entry(*stem).or_default().push(at);
            }
        }
        holdings
            .by_stem
            .retain(|_, figures| figures.len() <= COMMON);
        let dated = holdings.figures.iter().chain(&holdings.dates_in_names);
        Self {
            is_waiting,
            inputs,
            years: dated.filter_map(|figure| figure.year).collect(),
            loose_operands: holdings.loose_operands(),
            ..holdings
        }
    }

    /// A rate or a percentage applies to many things. Any other amount is tried only if there are few of its kind.
    fn loose_operands(&self) -> Vec<usize> {
        let amounts = self.figures.iter().enumerate().filter(|(_, figure)| {
            figure.is_an_amount() && (!figure.unit.is_bare() || figure.is(Hints::RATE))
        });
        let distinct = amounts.unique_by(|(_, figure)| (figure.keys(), figure.unit));
        let kind = |figure: &Figure| {
            (
                figure.is(Hints::RATE),
                figure.unit.is(Unit::MONEY),
                figure.unit.is(Unit::PERCENT),
            )
        };
        let kinds = distinct
            .map(|(at, figure)| (kind(figure), at))
            .into_group_map()
            .into_values();
        kinds
            .filter(|kind| kind.len() <= LOOSE_OPERANDS)
            .flatten()
            .sorted()
            .collect()
    }

    fn add_wording(&mut self, input: &Input) {
        let holder = if input.is_an_output {
            Holder::OnlyAnAgent
        } else {
            Holder::Person
        };
        let spans = input.spans.iter();
        let words = spans.flat_map(|span| words::keys(&input.document.text[*span]));
        for key in words::with_phrases(words) {
            let known = self.wording.entry(key).or_insert(holder);
            *known = holder.max(*known);
        }
    }

    /// The sources of which only some sections count.
    pub fn files_read_in_part(&self) -> impl Iterator<Item = &Path> {
        let is_whole = |input: &Input| input.spans == [Span::new(0, input.document.text.len())];
        self.inputs
            .iter()
            .filter(move |input| !is_whole(input))
            .map(|input| &*input.path)
    }

    /// Of a word or a phrase, by its key.
    pub fn holder_of(&self, key: u64) -> Option<Holder> {
        self.wording.get(&key).copied()
    }

    fn input_of(&self, figure: usize) -> &Input {
        &self.inputs[self.input_of[figure]]
    }

    pub(super) fn excerpt(&self, figure: usize) -> Excerpt {
        let input = self.input_of(figure);
        Excerpt {
            path: input.path.clone(),
            document: input.document.clone(),
            span: self.figures[figure].whole,
            is_an_output: input.is_an_output,
        }
    }

    pub(super) fn written(&self, figure: usize) -> &str {
        &self.input_of(figure).document.text[self.figures[figure].whole]
    }

    /// Whether two figures stand in one table, list or paragraph.
    pub(super) fn stand_together(&self, one: usize, other: usize) -> bool {
        self.input_of[one] == self.input_of[other]
            && self.figures[one].block == self.figures[other].block
    }

    /// Whether a figure is a date that a file's name has, or the year of any date.
    pub(super) fn implies(&self, figure: &Figure) -> bool {
        let year = figure.year.filter(|_| figure.unit.is_bare());
        year.is_some_and(|year| self.years.contains(&year))
            || self
                .dates_in_names
                .iter()
                .any(|date| figure.is_said_by(date))
    }

    /// The figures with the same number, in whatever unit or sense.
    pub(super) fn with_number_of(&self, figure: &Figure) -> impl Iterator<Item = usize> {
        let keys = figure.keys().into_iter().dedup();
        keys.filter_map(|key| self.by_key.get(&key))
            .flatten()
            .copied()
    }

    /// The figures whose label has a word of this one. Some come twice.
    pub(super) fn labelled_like(&self, label: &Sense) -> impl Iterator<Item = usize> {
        label
            .stems
            .iter()
            .filter_map(|stem| self.by_stem.get(stem))
            .flatten()
            .copied()
    }

    /// The places that may be a figure's source, the one with the most of its words first.
    pub(super) fn sources_of(&self, figure: &Figure) -> Vec<usize> {
        let same = self
            .with_number_of(figure)
            .filter(|at| figure.is_said_by(&self.figures[*at]));
        let mut found: Vec<usize> = same
            .take(MOST_ALIKE)
            .filter(|at| self.may_mean(&self.figures[*at], figure))
            .collect();
        found.sort_by_cached_key(|at| {
            let shared = figure.label.shared_with(&self.figures[*at].label);
            (std::cmp::Reverse(shared), self.input_of(*at).is_an_output)
        });
        found
    }

    /// A word must say that two numbers are of one thing, unless they are too odd or too few to agree by chance.
    fn may_mean(&self, held: &Figure, figure: &Figure) -> bool {
        let shares_a_word = || {
            figure.around.shared_with(&held.around) + figure.around.shared_with(&held.heading) > 0
        };
        let is_odd =
            figure.in_steps() >= 100.0 || (self.figures.len() < FEW && figure.value() >= 10.0);
        if held.form == Form::Name {
            // "Week 12" may stand for 12 weeks, and no name for 12% or $12.
            let may_be_named = figure.unit.agrees_with(Unit::COUNT)
                || figure.unit.is(Unit::PERIOD)
                || !figure.is_an_amount();
            may_be_named
                && (is_odd || self.figures.len() < FEW)
                && figure.label.shared_with(&held.label) > 0
        } else if figure.unit.is_bare() || figure.unit == Unit::COUNT {
            is_odd || figure.label.shared_with(&held.label) > 0
        } else if held.unit.is_bare() {
            let looks_like_a_price = held.is(Hints::RATE | Hints::TOTAL) || held.step < 1.0;
            held.around.stems.is_empty()
                || (figure.unit.is(Unit::MONEY) && looks_like_a_price)
                || (shares_a_word() && (is_odd || figure.label.shared_with(&held.label) > 0))
        } else {
            let is_tied = || {
                figure.label.shared_with(&held.around) + figure.label.shared_with(&held.heading) > 0
            };
            is_odd
                || self.figures.len() < FEW
                || !figure.is_an_amount()
                || figure.label.stems.is_empty()
                || is_tied()
        }
    }

    /// Whether `sources` may have a figure only by chance: the numbers next to it are held too, in words that fit as well.
    ///
    /// `beside` has the figures of the same sentence, whose sources fit it as a matter of course.
    pub(super) fn is_by_chance(
        &self,
        figure: &Figure,
        sources: &[usize],
        beside: &[Figure],
    ) -> bool {
        const MOST: usize = 20;
        let label = if figure.label.stems.is_empty() {
            &figure.around
        } else {
            &figure.label
        };
        if self.figures.len() < FEW || figure.unit.is(Unit::MONEY) {
            return false;
        }
        let sources = || sources.iter().take(MOST).map(|at| &self.figures[*at]);
        if sources().any(|held| 3 * label.shared_with(&held.around) >= 2 * label.stems.len()) {
            return false;
        }
        let fit = |held: &Figure| {
            label.shared_with(&held.label)
                + figure.around.shared_with(&held.around)
                + usize::from(figure.noun.is_some() && figure.noun == held.noun)
                + label.shared_with(&held.heading)
        };
        let own_fit = sources().map(fit).max();
        // With no unit to agree on, a short number is somewhere in any long text.
        let has_no_unit = figure.unit.is_bare()
            || (figure.unit == Unit::COUNT && sources().all(|held| held.unit != Unit::COUNT));
        if has_no_unit && figure.in_steps() < 1000.0 && own_fit < Some(3) {
            return true;
        }
        let best_fit_of = |key| {
            let held = self
                .by_key
                .get(&key)?
                .iter()
                .take(MOST)
                .map(|at| &self.figures[*at]);
            held.filter(|held| held.unit.agrees_with(figure.unit))
                .map(fit)
                .max()
        };
        let others = figure.keys_next_to().filter(|key| {
            beside
                .iter()
                .take(MOST)
                .all(|other| other.keys()[0] != *key)
        });
        let fits = others.filter_map(best_fit_of).collect_vec();
        fits.len() > 1 && fits.into_iter().max() >= own_fit
    }

    /// The figure that the sources give for the same thing, if its words fit better than those of any of `sources`.
    ///
    /// `beside` has the figures of the same sentence. One that is said there is not the one that was meant.
    pub(super) fn rival_of(
        &self,
        figure: &Figure,
        sources: &[usize],
        beside: &[Figure],
    ) -> Option<usize> {
        let (label, mut best_fit) = (&figure.label, 0);
        for held in sources.iter().map(|at| &self.figures[*at]) {
            if held.label.shared_with(&figure.around) == held.label.stems.len()
                && held.label.shared_with(label) > 0
                || held.label.stems.is_empty()
            {
                return None;
            }
            let fits =
                |stem: &&u64| held.label.stems.contains(stem) || held.heading.stems.contains(stem);
            best_fit = best_fit.max(label.stems.iter().filter(fits).count());
        }
        let are_few = self.figures.len() < FEW;
        // A price's item has many names. A term, a share or a date has few, so one word tells more of it.
        let is_untied = |at: &usize| figure.around.shared_with(&self.figures[*at].around) == 0;
        let is_misplaced = are_few
            && !figure.unit.is(Unit::MONEY)
            && !sources.is_empty()
            && sources.iter().all(is_untied);
        let is_a_rival = |at: &usize| {
            let held = &self.figures[*at];
            let counts_the_same = figure.noun.zip(held.noun).map(|(own, its)| own == its);
            let is_the_count = are_few && sources.is_empty() && counts_the_same == Some(true);
            if !held.unit.is(figure.unit)
                || counts_the_same == Some(false)
                    && !(0.5..=2.0).contains(&(held.value() / figure.value()))
                || held.is(Hints::RATE) != figure.is(Hints::RATE) && !is_the_count
                || held.is(Hints::TOTAL) != figure.is(Hints::TOTAL)
            {
                return false;
            }
            let (fit, words) = (label.shared_with(&held.label), held.label.stems.len());
            let is_said = |other: &Figure| {
                other.is_said_by(held) && other.label.shared_with(&held.label) >= fit
            };
            // Among many figures, some other count has the same noun, and some other figure the same word.
            let is_far_fetched = !are_few
                && ((figure.unit == Unit::COUNT && 2 * fit < label.stems.len().max(4))
                    || (sources.is_empty()
                        && !(0.1..=10.0).contains(&(held.value() / figure.value()))));
            fit > best_fit
                && !is_far_fetched
                && (fit == words
                    || is_the_count
                    || (2 * fit >= words && (is_misplaced || 2 * fit >= label.stems.len())))
                && !beside.iter().any(is_said)
        };
        let rivals = self.labelled_like(label).filter(is_a_rival);
        rivals.min_by_key(|at| {
            (
                std::cmp::Reverse(label.shared_with(&self.figures[*at].label)),
                *at,
            )
        })
    }

    /// Whether the sources have some words in this order. A quotation may leave words out, or add some in brackets.
    pub(super) fn has_quotation(&self, quotation: &str) -> bool {
        let pieces = quotation
            .split("...")
            .flat_map(|piece| piece.split(['…', '[']));
        pieces.map(|piece| after_last(piece, &[']'])).all(|piece| {
            let mut phrase = Phrase::default();
            words::keys(piece).all(|word| {
                self.wording
                    .contains_key(&phrase.push(word).unwrap_or(word))
            })
        })
    }
}
