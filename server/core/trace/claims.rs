//! What an output asserts, and what each of those figures, dates and quotations rests on.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::arithmetic::rounds_to;
use super::figures::{Figure, Form, figures};
use super::holdings::{Excerpt, Holdings, MOST_ALIKE};
use super::numbers;
use super::passages::{Shape, is_among, passages};
use super::quotations::quotations;
use super::sense::Hints;
use super::units::Unit;
use super::workings::{Working, Workings};
use crate::model::Document;
use crate::path;
use crate::text::Span;

/// How often the figures are gone through. A total may stand above the figures that it needs.
const PASSES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ClaimKind {
    Figure,
    /// Or a time of day.
    Date,
    Quotation,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub kind: ClaimKind,
    pub span: Span,
    /// With its sign and its unit.
    pub whole: Span,
    pub support: Support,
    /// `None` for a quotation.
    pub figure: Option<Figure>,
}

#[derive(Clone, Debug)]
pub enum Support {
    /// With the place, for a figure that is written out in a source.
    Held(Option<Excerpt>),
    WorkedOut(Working),
    Lacking(Lack),
}

/// The most that can be said of what no source holds.
#[derive(Clone, Debug)]
pub enum Lack {
    /// The figures that it should come from give another result.
    WrongResult {
        arithmetic: String,
        result: String,
    },
    /// It follows from figures that have no source themselves.
    UnsoundOperands {
        arithmetic: String,
    },
    /// A source gives another figure for the same thing.
    Contradicted(Excerpt),
    /// A source has the number, for something else.
    OtherSense(Excerpt),
    /// A source has the very figure, but no words there show that it is of the same thing.
    OtherWords(Excerpt),
    Absent,
}

impl Lack {
    /// The place in a source to compare it with.
    pub fn compared_with(&self) -> Option<&Excerpt> {
        match self {
            Self::Contradicted(source) | Self::OtherSense(source) | Self::OtherWords(source) => {
                Some(source)
            }
            _ => None,
        }
    }

    /// Whether something says that it is wrong, and not only that it has no source.
    pub fn is_opposed(&self) -> bool {
        matches!(self, Self::WrongResult { .. } | Self::Contradicted(_))
    }
}

impl Claim {
    pub fn lack(&self) -> Option<&Lack> {
        match &self.support {
            Support::Lacking(lack) => Some(lack),
            _ => None,
        }
    }
}

/// All of an output's, in order. Code, paths, names such as `US-12` and numbering assert nothing.
pub fn claims(output: &Document, holdings: &Holdings) -> Vec<Claim> {
    let text = output.text.as_str();
    let mut passages = passages(path::name(&output.path), text, &[Span::new(0, text.len())]);
    passages.retain(|passage| passage.shape != Shape::Code);
    let asides: Vec<Span> = passages
        .iter()
        .flat_map(|passage| passage.asides(text))
        .collect();
    let mut figures = figures(text, &passages);
    figures.retain(|figure| {
        figure.form != Form::Name
            && !is_among(&asides, figure.span.start)
            && !is_in_a_path(text, figure.span)
    });

    let supports = supports(text, &figures, holdings);
    let judged = figures.into_iter().zip(supports);
    let mut claims: Vec<Claim> = judged
        .filter_map(|(figure, support)| {
            let is_a_moment = figure.unit.is(Unit::DATE) || figure.unit.is(Unit::TIME);
            Some(Claim {
                kind: if is_a_moment {
                    ClaimKind::Date
                } else {
                    ClaimKind::Figure
                },
                span: figure.span,
                whole: figure.whole,
                support: support?,
                figure: Some(figure),
            })
        })
        .collect();
    for span in quotations(text, &passages, &asides) {
        let is_held = holdings.has_quotation(&text[span]);
        claims.push(Claim {
            kind: ClaimKind::Quotation,
            span,
            whole: span,
            support: if is_held {
                Support::Held(None)
            } else {
                Support::Lacking(Lack::Absent)
            },
            figure: None,
        });
    }
    claims.sort_by_key(|claim| claim.span);
    claims
}

/// `None` for a figure that asserts nothing.
fn supports(text: &str, figures: &[Figure], holdings: &Holdings) -> Vec<Option<Support>> {
    let mut workings = Workings {
        text,
        figures,
        holdings,
        is_sound: Vec::new(),
        source_sums: OnceCell::new(),
    };
    let mut supports = Vec::new();
    for sentence in figures.chunk_by(|a, b| a.sentence == b.sentence) {
        for _ in sentence {
            supports.push(support_in_sources(&workings, supports.len(), sentence));
        }
    }
    let is_sound = |support: &Option<Support>| match support {
        Some(Support::Lacking(lack)) => matches!(lack, Lack::OtherWords(_)),
        _ => true,
    };
    workings.is_sound = supports.iter().map(is_sound).collect();

    // By the key of each result.
    let mut worked_out: FxHashMap<(u8, u64), usize> = FxHashMap::default();
    let mut to_try = Vec::from_iter(
        (0..figures.len()).filter(|at| matches!(supports[*at], Some(Support::Lacking(_)))),
    );
    for _ in 0..PASSES {
        let mut last_found = None;
        for &at in &to_try {
            let earlier = worked_out
                .get(&figures[at].keys()[0])
                .filter(|earlier| figures[at].is_said_by(&figures[**earlier]));
            let repeated = earlier
                .filter(|_| may_repeat(&figures[at], &supports[at]))
                .and_then(|earlier| supports[*earlier].clone());
            if let Some(support) = workings.of(at).map(Support::WorkedOut).or(repeated) {
                (supports[at], workings.is_sound[at], last_found) = (Some(support), true, Some(at));
                worked_out.insert(figures[at].keys()[0], at);
            }
        }
        // What comes after the last result has been tried with all of them, and a wrong total stays wrong.
        let is_wrong = |at: usize| {
            matches!(
                supports[at],
                Some(Support::Lacking(Lack::WrongResult { .. }))
            )
        };
        to_try.retain(|at| !workings.is_sound[*at] && Some(*at) < last_found && !is_wrong(*at));
    }
    supports
}

/// A result that is said again is right again, unless it should plainly be something else there.
fn may_repeat(figure: &Figure, support: &Option<Support>) -> bool {
    figure.is_an_amount() && !matches!(support, Some(Support::Lacking(lack)) if lack.is_opposed())
}

/// What can be said of a figure before any arithmetic is tried. `sentence` has the figures beside it.
fn support_in_sources(workings: &Workings, at: usize, sentence: &[Figure]) -> Option<Support> {
    let (figure, holdings) = (&workings.figures[at], workings.holdings);
    let is_one_digit = figure.value() < 10.0 && figure.step >= 1.0;
    if figure.unit.is_bare() && (is_one_digit || figure.form == Form::Words) {
        return None;
    }
    let sources = holdings.sources_of(figure);
    let rival = holdings.rival_of(figure, &sources, sentence);
    // "3 options" and "two minutes" are the writer's own, unless a source counts the same thing otherwise.
    let is_casual = figure.form == Form::Words
        || (is_one_digit && figure.unit == Unit::COUNT && figure.column.is_none());
    if is_casual && (rival.is_none() || figure.value() < 2.0) {
        return None;
    }
    let expected = workings.expected(at);
    let is_wrong = expected
        .as_ref()
        .is_some_and(|(_, result)| !rounds_to(*result, figure));
    let is_of_something_else = |source: &usize| {
        let label = &holdings.figures[*source].label;
        !label.stems.is_empty()
            && label.shared_with(&figure.label) == 0
            && !label.hints.has(Hints::TOTAL)
    };
    let is_unopposed = !sources.is_empty()
        && rival.is_none()
        && !(is_wrong && sources.iter().all(is_of_something_else));
    let is_held = is_unopposed && !holdings.is_by_chance(figure, &sources, sentence);
    if is_held || ((sources.is_empty() || is_unopposed) && holdings.implies(figure)) {
        return Some(Support::Held(
            sources.first().map(|source| holdings.excerpt(*source)),
        ));
    }
    let elsewhere = || {
        let is_the_very_figure = |other: &usize| {
            let other = &holdings.figures[*other];
            other.unit.is(figure.unit) && figure.is_said_by(other)
        };
        let same = holdings
            .with_number_of(figure)
            .take(MOST_ALIKE)
            .find(is_the_very_figure);
        match sources.first().copied().or(same) {
            Some(same) => Lack::OtherWords(holdings.excerpt(same)),
            None => holdings
                .with_number_of(figure)
                .next()
                .filter(|_| figure.significant_digits() > 1 && figure.is_an_amount())
                .map_or(Lack::Absent, |other| {
                    Lack::OtherSense(holdings.excerpt(other))
                }),
        }
    };
    Some(Support::Lacking(match (expected, rival) {
        (Some((arithmetic, result)), _) if is_wrong => Lack::WrongResult {
            arithmetic,
            result: numbers::show(result),
        },
        (_, Some(rival)) => Lack::Contradicted(holdings.excerpt(rival)),
        (Some((arithmetic, _)), _) => Lack::UnsoundOperands { arithmetic },
        _ => elsewhere(),
    }))
}

fn is_in_a_path(text: &str, figure: Span) -> bool {
    const LONGEST: usize = 300;
    let is_a_gap = |c: char| c.is_whitespace() || c == '|' || c == ',';
    let before =
        &text[text.floor_char_boundary(figure.start.saturating_sub(LONGEST))..figure.start];
    let after = &text[figure.end..text.floor_char_boundary(figure.end + LONGEST)];
    let start = before.rsplit(is_a_gap).next().unwrap_or(before);
    let end = after.split(is_a_gap).next().unwrap_or(after);
    let ending = path::extension(end.trim_end_matches(|c: char| !c.is_alphanumeric()));
    start.contains("://")
        || start.starts_with("www.")
        || ending.is_some_and(|ending| ending.starts_with(char::is_lowercase))
}
