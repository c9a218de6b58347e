//! Which of an output's words, phrases and figures only one other run's files hold.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::flag::Place;
use super::search::{self, Found, Hit, Part, Run, Standing};
use super::unsourced::is_a_fact;
use crate::index::Index;
use crate::path;
use crate::trace::figures::{self, Figure};
use crate::trace::units::Unit;
use crate::trace::words;
use crate::trace::{Holder, Lack, Tracer};

/// So many runs' files are read for their figures: those that share the most with the output.
const SUSPECTS: usize = 8;

/// The other run that holds something.
#[derive(Clone)]
pub struct Lender {
    pub run: String,
    pub part: Part,
    offset: usize,
    /// Of a word: whether it is a name there.
    pub is_a_name: bool,
}

/// It goes by words and not by their places, so it serves a text that has been typed in since.
#[derive(Default)]
pub struct Borrowings {
    /// By the key of each word and each phrase.
    pub wording: FxHashMap<u64, Lender>,
    pub figures: Vec<(Figure, Lender)>,
    /// The other clients' names that no source has, by the key of their first word.
    pub clients: FxHashMap<u64, Vec<String>>,
    /// How much text the other runs have. The more, the longer a phrase that one of them shares by chance.
    pub bytes: usize,
    /// Whether the runs are clients or the like. Topics have names and wording in common as a matter of course.
    pub are_of_people: bool,
}

impl Lender {
    fn at(run: &Run, part: &Part, offset: usize) -> Self {
        Self {
            run: run.name.clone(),
            part: part.clone(),
            offset,
            is_a_name: false,
        }
    }

    pub fn place(&self, index: &Index) -> Option<Place> {
        let document = match &self.part.text {
            Some((document, _)) => document.clone(),
            None => index.document(&self.part.path).ok()?,
        };
        Some(Place {
            path: self.part.path.clone(),
            line: document.line_number(self.offset.min(document.text.len())),
        })
    }
}

/// The keys to look for in the runs' files: those of an output's words, phrases and figures that no person gave it.
pub fn wanted(tracer: &Tracer) -> Vec<u64> {
    let mut wanted = Vec::from_iter(words::with_phrases(words::keys(&tracer.output.text)));
    wanted.retain(|key| tracer.holdings().holder_of(*key) != Some(Holder::Person));
    wanted.extend(unsourced(tracer).into_iter().map(key_of_figure));
    wanted
}

/// A bare number or a dateline is the same in two runs by chance.
fn unsourced(tracer: &Tracer) -> Vec<&Figure> {
    let facts = tracer.claims().iter().filter_map(|claim| {
        let (figure, lack) = (claim.figure.as_ref()?, claim.lack()?);
        if matches!(lack, Lack::OtherWords(_)) {
            return None;
        }
        (is_a_fact(&tracer.output.text, figure, lack)
            || (figure.unit.is_bare() && figure.is_an_amount() && figure.value() >= 100.0))
            .then_some(figure)
    });
    facts.collect()
}

impl Borrowings {
    /// `found` is what a search of the runs gave for the `wanted` keys, and perhaps for others.
    pub fn of(tracer: &Tracer, runs: &[Run], found: &Found, wanted: &[u64]) -> Self {
        let Some(own) = runs
            .iter()
            .position(|run| run.parts.iter().any(|part| part.path == tracer.output.path))
        else {
            return Self::default();
        };
        let are_of_people = tracer.workspace.are_runs_of_people();
        let lender = |key: &u64| {
            let standing = |hit: &Hit| runs[hit.run].parts[hit.part].standing;
            // The output itself is among its own run's files.
            let hits = found.rare.get(key)?.iter().copied();
            let hits = hits
                .filter(|hit| hit.run != own || standing(hit) == Standing::Given)
                .collect_vec();
            // A client's name stays theirs when a second client's notes mention them.
            let is_a_strangers = are_of_people
                && hits.len() == 2
                && hits.iter().all(|hit| hit.is_a_name && hit.run != own);
            let hit = only_holder(&hits, standing).or(hits.first().filter(|_| is_a_strangers));
            let hit = hit.filter(|hit| hit.run != own)?;
            let part = &runs[hit.run].parts[hit.part];
            // This run's earlier output may have taken it, or may have given it.
            let is_in_doubt =
                part.standing > Standing::Given && tracer.holdings().holder_of(*key).is_some();
            (!is_in_doubt).then(|| Lender {
                is_a_name: hit.is_a_name && !found.is_a_plain_word(*key),
                ..Lender::at(&runs[hit.run], part, hit.offset)
            })
        };
        Self {
            wording: wanted
                .iter()
                .filter_map(|key| Some((*key, lender(key)?)))
                .collect(),
            figures: borrowed_figures(tracer, runs, own, found, wanted),
            clients: unknown_clients(tracer, if are_of_people { runs } else { &[] }),
            are_of_people,
            bytes: found.bytes.iter().sum::<usize>() - found.bytes.get(own).unwrap_or(&0),
        }
    }

    /// Drops what the `ground` holds too, although the stage was not told to read it.
    pub fn leave_out_common_ground(&mut self, index: &Index, ground: &[Run]) {
        let of_figures = self.figures.iter().map(|(figure, _)| key_of_figure(figure));
        let found = search::search(
            index,
            ground,
            self.wording.keys().copied().chain(of_figures),
        );
        self.wording.retain(|key, _| found.holders(*key) == 0);
        self.figures.retain(|(figure, _)| {
            let hits = found.rare.get(&key_of_figure(figure)).into_iter().flatten();
            let mut held = hits.flat_map(|hit| figures_in(index, &ground[hit.run].parts[0]));
            !found.is_common(key_of_figure(figure))
                && !held.any(|held| figure.is_said_by(&held) && held.is_an_amount())
        });
    }
}

fn unknown_clients(tracer: &Tracer, runs: &[Run]) -> FxHashMap<u64, Vec<String>> {
    let own = words::keys_of(tracer.workspace.run.as_deref().unwrap_or_default());
    let is_known = |key: u64| tracer.holdings().holder_of(key).is_some() || own.contains(&key);
    let mut clients: FxHashMap<u64, Vec<String>> = FxHashMap::default();
    for Run { name, .. } in runs {
        if let Some(first) = words::keys(name).next()
            && name.len() > 2
            && !words::keys(name).all(is_known)
        {
            clients.entry(first).or_default().push(name.clone());
        }
    }
    clients
}

/// Words that slipped into a third run's output too are still those of the run that was given them.
fn only_holder<T>(holders: &[T], standing: impl Fn(&T) -> Standing) -> Option<&T> {
    match holders {
        [only] => Some(only),
        [_, _] => holders
            .iter()
            .filter(|holder| standing(holder) == Standing::Given)
            .exactly_one()
            .ok(),
        _ => None,
    }
}

/// That of the word which most texts would write it as. A date has no such word, and is given a key that none has.
fn key_of_figure(figure: &Figure) -> u64 {
    let written = match figure.value() {
        _ if !figure.is_an_amount() => String::new(),
        value if value.fract() != 0.0 && figure.unit.is(Unit::MONEY) => format!("{value:.2}"),
        value => value.to_string(),
    };
    words::key_of(&written)
}

fn figures_in(index: &Index, part: &Part) -> Vec<Figure> {
    let Some((document, span)) = part.read(index) else {
        return Vec::new();
    };
    figures::figures_in(path::name(&part.path), &document.text, &[span])
}

fn borrowed_figures(
    tracer: &Tracer,
    runs: &[Run],
    own: usize,
    found: &Found,
    wanted: &[u64],
) -> Vec<(Figure, Lender)> {
    let (index, unsourced) = (&tracer.workspace.index, unsourced(tracer));
    if unsourced.is_empty() {
        return Vec::new();
    }
    let mut shared = vec![0; runs.len()];
    for hit in wanted
        .iter()
        .filter_map(|key| found.rare.get(key))
        .flatten()
    {
        shared[hit.run] += 1;
    }
    for hits in unsourced
        .iter()
        .filter_map(|figure| found.rare.get(&key_of_figure(figure)))
    {
        for hit in hits {
            shared[hit.run] += 100 / hits.len();
        }
    }
    let are_few = runs.len() <= SUSPECTS + 1;
    let suspects = (0..runs.len()).filter(|run| *run != own && (are_few || shared[*run] > 0));
    let mut lenders: Vec<Vec<Lender>> = vec![Vec::new(); unsourced.len()];
    let by_key = unsourced
        .iter()
        .enumerate()
        .into_group_map_by(|(_, figure)| figure.keys()[0]);
    for run in suspects
        .k_largest_by_key(SUSPECTS, |run| shared[*run])
        .map(|run| &runs[run])
    {
        for part in &run.parts {
            for held in figures_in(index, part) {
                for (at, figure) in by_key.get(&held.keys()[0]).into_iter().flatten() {
                    let is_new = lenders[*at].last().is_none_or(|last| last.run != run.name);
                    if is_new && is_taken_from(figure, &held, part.standing, are_few) {
                        lenders[*at].push(Lender::at(run, part, held.span.start));
                    }
                }
            }
        }
    }
    let judged = unsourced
        .iter()
        .zip(&lenders)
        .filter(|(figure, _)| !found.is_common(key_of_figure(figure)));
    let lent = judged.filter_map(|(figure, lenders)| {
        Some((
            (*figure).clone(),
            only_holder(lenders, |lender| lender.part.standing)?.clone(),
        ))
    });
    lent.collect()
}

/// The commoner a number is, the more words must say that another run has it for the same thing.
fn is_taken_from(figure: &Figure, held: &Figure, standing: Standing, runs_are_few: bool) -> bool {
    let is_odd = figure.significant_digits() > 2 || (runs_are_few && figure.value() >= 10.0);
    let is_plainly_it = standing == Standing::Given && is_odd && figure.unit.is(held.unit);
    let most = if standing == Standing::SameStage || !is_odd {
        2
    } else {
        1
    };
    let needed = figure.label.stems.len().clamp(1, most);
    figure.is_said_by(held)
        && held.form == figure.form
        && (is_plainly_it || figure.label.shared_with(&held.label) >= needed)
}
