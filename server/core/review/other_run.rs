//! The flag for wording, a name or a figure that only another run's files hold.

use itertools::Itertools;

use super::borrowings::{Borrowings, Lender};
use super::flag::{Flag, FlagKind};
use super::search::{Standing, is_written_as_a_name, is_written_plainly};
use crate::index::Index;
use crate::model::Document;
use crate::path;
use crate::text::Span;
use crate::trace::passages::{Shape, is_among, passages};
use crate::trace::words::{self, FULL, PHRASE, Phrase};
use crate::trace::{Claim, is_a_month};

/// A stretch of an output, and whose it is.
pub struct Loan<'a> {
    span: Span,
    run: &'a str,
    lender: Option<&'a Lender>,
    is_minor: bool,
}

impl Loan<'_> {
    /// That something is another run's says more than that it is in no input, unless it is less sure or matters less.
    pub fn replaces(&self, unsourced: &Flag) -> bool {
        // Of two outputs that agree, either may have come first.
        let is_certain = self
            .lender
            .is_none_or(|lender| lender.part.standing != Standing::SameStage);
        is_certain && self.span.covers(unsourced.span) && (unsourced.is_minor || !self.is_minor)
    }

    pub fn flag(&self, output: &Document, index: &Index) -> Flag {
        let text = &output.text[self.span];
        let (shown, run) = (
            crate::words::code(&crate::words::excerpt(text)),
            crate::words::code(self.run),
        );
        Flag {
            kind: FlagKind::OtherRun,
            span: self.span,
            text: text.to_owned(),
            message: match self.lender {
                Some(_) => format!(
                    "{shown} is only in the files of another run, {run}; take it out, or check that it is true of this run"
                ),
                None => format!("{shown} is the name of another run; check that you mean it"),
            },
            about: self.lender.and_then(|lender| lender.place(index)),
            is_minor: self.is_minor,
        }
    }
}

/// In order. None lies within another.
pub fn loans<'a>(output: &Document, claims: &[Claim], borrowings: &'a Borrowings) -> Vec<Loan<'a>> {
    let (text, mut loans) = (output.text.as_str(), Vec::new());
    for claim in claims.iter().filter(|claim| claim.lack().is_some()) {
        let is_it = |(figure, _): &&(_, Lender)| {
            claim
                .figure
                .as_ref()
                .is_some_and(|own| own.is_said_by(figure) && own.label.stems == figure.label.stems)
        };
        let lender = borrowings.figures.iter().find(is_it);
        loans.extend(lender.map(|(_, lender)| loan(claim.whole, lender)));
    }
    if !borrowings.wording.is_empty() || !borrowings.clients.is_empty() {
        for passage in passages(path::name(&output.path), text, &[Span::new(0, text.len())]) {
            if passage.shape == Shape::Code {
                continue;
            }
            let words = words::keyed(text, passage.span).collect_vec();
            loans.extend(wording(text, &words, borrowings));
            let mut names = names(text, &words, borrowings);
            names.extend(clients(text, &words, borrowings));
            if !names.is_empty() {
                let asides = passage.asides(text);
                names.retain(|name| !is_among(&asides, name.span.start));
                loans.extend(names);
            }
        }
    }
    for loan in &mut loans {
        // Topics share their research as a matter of course. Only what a person handed in for one is its own.
        let was_handed_in = loan.lender.is_none_or(|lender| {
            lender.part.standing == Standing::Given
                && path::name(path::parent(&lender.part.path)).contains("input")
        });
        loan.is_minor |= !was_handed_in && !borrowings.are_of_people;
    }
    loans.sort_by_key(|loan| (loan.span.start, std::cmp::Reverse(loan.span.end)));
    loans.dedup_by(|next, kept| {
        let joins = next.run == kept.run
            && next.span.start <= kept.span.end + 1
            && !text[kept.span.end.min(next.span.start)..next.span.start].contains('\n');
        if joins {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        joins
    });
    loans
}

fn loan(span: Span, lender: &Lender) -> Loan<'_> {
    Loan {
        span,
        run: &lender.run,
        lender: Some(lender),
        is_minor: false,
    }
}

/// The stretches that one other run has word for word, if they say something of that run.
fn wording<'a>(text: &str, words: &[(Span, u64)], borrowings: &'a Borrowings) -> Vec<Loan<'a>> {
    let mut phrase = Phrase::default();
    let lenders = words
        .iter()
        .map(|(_, word)| borrowings.wording.get(&phrase.push(*word)?));
    let lent = lenders
        .enumerate()
        .filter_map(|(last, lender)| Some((last, lender?)))
        .collect_vec();
    // Among more text, a longer stretch is shared by chance.
    let enough = (borrowings.bytes.max(1).ilog10() as usize).max(3);
    let mut loans = Vec::new();
    for stretch in
        lent.chunk_by(|(a, first), (b, second)| b - a < PHRASE && first.run == second.run)
    {
        let words = &words[stretch[0].0 + 1 - PHRASE..=stretch[stretch.len() - 1].0];
        let span = Span::new(words[0].0.start, words[words.len() - 1].0.end);
        let lenders = stretch.iter().map(|(_, lender)| *lender);
        let Some(lender) = lenders.min_by_key(|lender| lender.part.standing) else {
            continue;
        };
        let is_theirs = |key: &u64| {
            let of_word = borrowings.wording.get(key);
            of_word.is_some_and(|of_word| {
                of_word.run == lender.run && of_word.part.standing != Standing::SameStage
            })
        };
        // Most stretches are short and by chance, and weighing one is slow.
        if words.len() < enough + 2 && !words.iter().any(|(_, key)| is_theirs(key)) {
            continue;
        }
        let weighed = words::words(text, span);
        let theirs = weighed.iter().filter(|word| is_theirs(&word.key));
        let theirs: usize = theirs.map(|word| word.weight).sum();
        let substance = words::weight(&weighed) / FULL;
        let is_borrowed = match lender.part.standing {
            Standing::Given => {
                (substance >= enough && theirs >= FULL)
                    || substance >= enough + 2
                    || (substance >= 3 && theirs >= 3 * FULL)
            }
            Standing::OtherStage => {
                (substance >= enough && theirs >= 2 * FULL) || substance >= enough + 5
            }
            Standing::SameStage => substance >= 3 && theirs >= 3 * FULL,
        };
        loans.extend(is_borrowed.then(|| loan(span, lender)));
    }
    loans
}

/// The people, places and firms that only one other run names.
fn names<'a>(text: &str, words: &[(Span, u64)], borrowings: &'a Borrowings) -> Vec<Loan<'a>> {
    // German gives every noun a capital, and a title every word.
    let is_german = || {
        words.iter().any(|(span, _)| {
            ["der", "die", "das", "und", "Sie", "wir", "Wir"].contains(&&text[*span])
        })
    };
    let furthest = if borrowings.are_of_people {
        Standing::OtherStage
    } else {
        Standing::Given
    };
    let lender_of = |at: usize| {
        let (span, key) = *words.get(at)?;
        let (word, lender) = (&text[span], borrowings.wording.get(&key)?);
        let is_a_name = lender.is_a_name
            && !is_written_plainly(text, span)
            && (word.starts_with(char::is_uppercase) || is_written_as_a_name(text, span));
        (is_a_name
            && lender.part.standing <= furthest
            && word.len() > 2
            && !is_a_month(word)
            && !word.ends_with("day"))
        .then_some(lender)
    };
    let named = (0..words.len()).filter_map(|at| Some((at, lender_of(at)?)));
    let is_addressed = |at: usize| {
        at > 0 && ["Herr", "Herrn", "Frau", "Familie", "Firma"].contains(&&text[words[at - 1].0])
    };
    let named = named.filter(|(at, _)| is_addressed(*at) || !is_german());
    named
        .map(|(at, lender)| Loan {
            is_minor: !borrowings.are_of_people,
            ..loan(words[at].0, lender)
        })
        .collect()
}

/// The other clients that it names, and that no source does. "The north fence" does not name the client `north`.
fn clients<'a>(text: &str, words: &[(Span, u64)], borrowings: &'a Borrowings) -> Vec<Loan<'a>> {
    let mut loans = Vec::new();
    for (at, (first, key)) in words.iter().enumerate() {
        for run in borrowings.clients.get(key).into_iter().flatten() {
            let name = words::keys(run).collect_vec();
            let Some(written) = words
                .get(at..at + name.len())
                .filter(|written| written.iter().map(|(_, key)| key).eq(&name))
            else {
                continue;
            };
            let span = Span::new(first.start, written[name.len() - 1].0.end);
            let is_a_word = name.len() == 1
                && (is_a_month(&text[span])
                    || text[span.end..].starts_with('-')
                    || text[span.end..].starts_with(" of "));
            if text[span].starts_with(char::is_uppercase) && !is_a_word {
                loans.push(Loan {
                    span,
                    run,
                    lender: None,
                    is_minor: false,
                });
            }
        }
    }
    loans
}
