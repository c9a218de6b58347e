//! The flag for a figure, date or quotation that no input holds.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::flag::{Flag, FlagKind, Place};
use crate::model::Document;
use crate::path;
use crate::text::{Span, after_last, before_first};
use crate::trace::figures::{Figure, Form};
use crate::trace::passages::is_prose;
use crate::trace::quotations::names_a_speaker;
use crate::trace::sense::{Hints, Sense};
use crate::trace::units::Unit;
use crate::trace::{Claim, Excerpt, Lack, is_a_month, words};
use crate::words::{code, excerpt};

/// An output with so many sizes in pixels or bytes is a design. One with so many figures in no input, and fewer in one, is an
/// exercise or a log, as is one with formulas. The figures of any of these are its own.
const OWN_FIGURES: usize = 10;

/// The headings under which figures are made up.
static EXERCISES: LazyLock<Sense> = LazyLock::new(|| {
    let words = "example exercise quiz homework puzzle";
    Sense::of(words, Span::new(0, words.len()))
});
/// A count of these is a fact about a client, where one of files or tests is the agent's own.
static PEOPLE: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
    words::keys_of(
        "people children staff employee guest customer client member participant attendee student patient manager",
    )
});

/// `unread` is something that the stage read and that could not be searched.
pub fn flags(
    output: &Document,
    claims: &[Claim],
    unread: Option<&str>,
    is_for_a_client: bool,
) -> Vec<Flag> {
    let figures = || claims.iter().filter(|claim| claim.figure.is_some());
    let lacking = figures().filter(|claim| claim.lack().is_some()).count();
    let sizes = figures()
        .flat_map(|claim| &claim.figure)
        .filter(|figure| figure.unit.is(Unit::OF_DESIGN));
    let is_a_design = sizes.count() >= OWN_FIGURES;
    let is_mathematics = ["$$", "\\frac", "\\times"]
        .iter()
        .any(|mark| output.text.contains(mark));
    let has_its_own = is_a_design
        || is_mathematics
        || (lacking >= OWN_FIGURES && 2 * lacking > figures().count());
    let is_for_people = is_prose(path::name(&output.path));
    let flag = |claim: &Claim| {
        let (lack, text) = (claim.lack()?, &output.text[claim.whole]);
        let is_worth_a_mark = match &claim.figure {
            Some(figure) if has_a_currency(figure) || is_a_price(&output.text, figure) => {
                let is_asked_for = lack.is_opposed()
                    || figure.column.is_some()
                    || lead(&output.text, figure).has(Hints::MONEY | Hints::TOTAL);
                // Outside a client's run, a sum of money in passing is as often an example or a mock-up.
                is_for_a_client || (is_asked_for && figure.whole != figure.span)
            }
            Some(figure) => {
                // Outside a client's run, no other sort of figure is often enough worth a look.
                is_for_a_client
                    && is_a_fact(&output.text, figure, lack)
                    && is_looked_up(&output.text, figure, lack)
                    && !is_the_writers_own(&output.text, figure, lack)
                    && !matches!(lack, Lack::OtherWords(_))
                    && (!has_its_own || (!is_a_design && matches!(lack, Lack::WrongResult { .. })))
            }
            // A question in quotes is nearly always a line of a made-up dialogue, and no one speaks in code.
            None => {
                is_attributed(output, claim.span) && !text.ends_with('?') && !text.contains('`')
            }
        };
        Some(Flag {
            kind: FlagKind::Unsourced,
            span: claim.whole,
            text: text.to_owned(),
            message: message(&code(&excerpt(text)), claim, lack, unread),
            about: lack.compared_with().map(|source| Place {
                path: source.path.clone(),
                line: source.line(),
            }),
            is_minor: !(is_for_people && is_worth_a_mark),
        })
    };
    claims.iter().filter_map(flag).collect()
}

fn message(shown: &str, claim: &Claim, lack: &Lack, unread: Option<&str>) -> String {
    let file = |source: &Excerpt| code(path::name(&source.path));
    let advice = match unread {
        None => "check it, or take it out".to_owned(),
        Some(unread) => format!(
            "check it against what could not be searched, such as {}",
            code(&excerpt(unread))
        ),
    };
    match lack {
        Lack::WrongResult { arithmetic, result } => format!(
            "no input holds {shown}, and {} is {result}; correct it",
            code(arithmetic)
        ),
        Lack::UnsoundOperands { arithmetic } => format!(
            "{shown} is {}, which has a figure that no input holds; check that one first",
            code(arithmetic)
        ),
        Lack::Contradicted(source) => format!(
            "no input holds {shown} for this, and {} has {}; check which is right",
            file(source),
            code(source.text())
        ),
        Lack::OtherSense(source) => format!(
            "no input holds {shown}, and the {} in {} is of something else; {advice}",
            code(source.text()),
            file(source)
        ),
        Lack::OtherWords(source) => format!(
            "{} has {shown}, but perhaps for something else; check that it is the same thing",
            file(source)
        ),
        Lack::Absent if claim.figure.is_none() => {
            format!("no input has the words {shown}; {advice}")
        }
        Lack::Absent => format!("no input holds {shown}; {advice}"),
    }
}

/// Whether a figure says something of the world. A bare number, a size in pixels or the day of writing seldom does.
pub fn is_a_fact(text: &str, figure: &Figure, lack: &Lack) -> bool {
    let before = words_before(text, figure);
    let word_before = after_last(before.trim_end(), &[' ']);
    if figure.unit.is_bare() {
        lack.is_opposed()
            || text[figure.span].contains(',')
            || (figure.is(Hints::TOTAL) && figure.year.is_none())
    } else if figure.unit.is(Unit::DATE) {
        !is_a_dateline(before)
    } else if figure.unit.is(Unit::TIME) {
        text[figure.span].contains(char::is_alphabetic)
            || ["at", "from", "until", "by", "um"].contains(&word_before)
    } else {
        !figure.unit.is(Unit::OF_DESIGN)
    }
}

/// Whether a sign, a code or its column's title makes it money, and not only a word such as "budget" near it.
fn has_a_currency(figure: &Figure) -> bool {
    figure.unit.is(Unit::MONEY) && (figure.unit != Unit::MONEY || figure.whole != figure.span)
}

/// Those of its sentence.
fn words_before<'a>(text: &'a str, figure: &Figure) -> &'a str {
    &text[figure.sentence.start..figure.whole.start]
}

/// What the words before a figure, in its sentence and on its line, say of it.
fn lead(text: &str, figure: &Figure) -> Hints {
    let lead = after_last(words_before(text, figure), &['\n']);
    Sense::of(text, Span::of(lead, text)).hints
}

/// Whether a number with no currency is led up to as a price: "The fee is 850", but not "in 1817, on rent".
fn is_a_price(text: &str, figure: &Figure) -> bool {
    // As in `400-page` and `23/200`.
    let is_joined = text[figure.whole.end..].starts_with(['-', '/']) && !figure.is(Hints::RATE);
    figure.unit.is(Unit::MONEY)
        && (figure.column.is_some() || (!is_joined && lead(text, figure).has(Hints::MONEY)))
}

/// Whether it is of a sort that a reader relies on. An agent counts its files, stamps its entries and makes up shares
/// and hours for its stories all the time.
fn is_looked_up(text: &str, figure: &Figure, lack: &Lack) -> bool {
    let is_to_come = || is_ahead(&words_before(text, figure).to_lowercase());
    if figure.unit.is(Unit::DATE) {
        let is_iso = text[figure.span].as_bytes().get(4) == Some(&b'-');
        !is_iso || is_to_come()
    } else if figure.unit.is(Unit::TIME) {
        let mut words = text[figure.sentence].split(|c: char| !c.is_alphabetic());
        lack.is_opposed()
            || is_to_come()
            || words.any(|word| is_a_month(word) || word.ends_with("day"))
    } else if figure.unit.is(Unit::PERCENT) {
        let marks = ["$", "€", "£", "VAT", "GST", "MwSt", "tax"];
        lack.is_opposed()
            || figure.around.hints.has(Hints::MONEY | Hints::DEDUCTION)
            || marks
                .iter()
                .any(|mark| text[figure.sentence].contains(mark))
            || text[figure.whole.end..]
                .trim_start_matches('*')
                .starts_with(" of ")
    } else if figure.unit == Unit::COUNT {
        let is_of_people =
            figure.noun.is_some_and(|noun| PEOPLE.contains(&noun)) && !figure.is(Hints::ROUGH);
        figure.form != Form::Words && (lack.is_opposed() || is_of_people)
    } else if figure.unit.is_bare() || figure.unit.is(Unit::MONEY) {
        matches!(lack, Lack::WrongResult { .. })
            || (figure.is(Hints::TOTAL) && figure.value() >= 100.0)
    } else {
        true
    }
}

/// An example, a guess, a few minutes, "none" and "all" are not looked up. Only an input that says otherwise matters.
fn is_the_writers_own(text: &str, figure: &Figure, lack: &Lack) -> bool {
    const SUPPOSING: [&str; 12] = [
        " might ",
        "suppose",
        "imagine",
        "pretend",
        "for example",
        "for instance",
        "e.g.",
        ", say,",
        "chance",
        "likely",
        "% sure",
        "guess",
    ];
    let is_supposed = || {
        let sentence = text[figure.sentence].to_lowercase();
        SUPPOSING.iter().any(|words| sentence.contains(words))
    };
    let is_all = figure.unit.is(Unit::PERCENT) && figure.value() == 100.0;
    !lack.is_opposed()
        && (figure.value() == 0.0
            || is_all
            || figure.heading.shared_with(&EXERCISES) > 0
            || figure.unit.is(Unit::MOMENTS)
            || is_supposed())
}

/// Whether some words, in lower case, lead up to a date that is still to come.
fn is_ahead(before: &str) -> bool {
    const AHEAD: [&str; 14] = [
        "start", "begin", "due", "deadline", " end", "deliver", "event", "wedding", "schedul",
        " book", "plan", "expect", "need", "will ",
    ];
    AHEAD.iter().any(|word| before.contains(word))
}

/// Whether what stands before a date makes it the day of writing, or of an entry in a log: "decided on 9 May".
fn is_a_dateline(before: &str) -> bool {
    const OF_WRITING: [&str; 4] = ["date", "datum", "timestamp", "written"];
    let before = before.to_lowercase();
    let words = before
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !["", "on"].contains(word));
    let is_logged = words
        .clone()
        .next_back()
        .is_none_or(|last| last.ends_with("ed"));
    let is_labelled = words.count() <= 3 && OF_WRITING.iter().any(|word| before.contains(word));
    (before.starts_with('#') || is_logged || is_labelled) && !is_ahead(&before)
}

/// Whether a quotation is put in someone's mouth. Any other is mostly a title, a slogan or an example.
fn is_attributed(output: &Document, quotation: Span) -> bool {
    const REACH: usize = 40;
    let (text, line) = (output.text.as_str(), output.lines().around(quotation.start));
    let end = output.lines().around(quotation.end).end;
    let before = Span::new(
        text.floor_char_boundary(quotation.start.saturating_sub(REACH))
            .max(line.start),
        quotation.start,
    );
    let after = Span::new(
        quotation.end,
        text.floor_char_boundary(quotation.end + REACH).min(end),
    );
    // Who speaks in the next sentence, or in the last, is not the speaker of this one.
    const STOPS: [char; 3] = ['.', '!', '?'];
    let lead = after_last(&text[before], &STOPS);
    let tail = before_first(&text[after], &STOPS);
    let is_set_apart =
        text[line.start..quotation.start].trim_end_matches([' ', '*', '"', '“']) == ">";
    let has_words = |line: &&str| line.contains(char::is_alphanumeric);
    let is_named_beside = || {
        text[..line.start]
            .lines()
            .rfind(has_words)
            .is_some_and(names_a_speaker)
            || text[end..]
                .lines()
                .find(has_words)
                .is_some_and(is_a_signature)
    };
    is_a_signature(&text[after])
        || names_a_speaker(lead)
        || (names_a_speaker(tail) && !text[quotation].ends_with(STOPS))
        || (is_set_apart && is_named_beside())
}

/// Whether some words open with a dash and a name, as in `— Ada Byron, 1843`, and not with a dash and a remark.
fn is_a_signature(words: &str) -> bool {
    let words = words.trim_start_matches(['"', '”', '*', '>', ' ']);
    words.strip_prefix(['—', '–']).is_some_and(|name| {
        let name = before_first(name, &[',', '.', '(', '[']);
        let mut words = name.split_whitespace();
        let ends = [words.next(), words.next_back()];
        ends[0].is_some()
            && !ends
                .iter()
                .flatten()
                .any(|word| word.starts_with(char::is_lowercase))
    })
}
