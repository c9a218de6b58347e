//! The rows of a contract's Audit, and which of them run.

use itertools::Itertools;

use super::decide::{Need, Role};
use super::evidence::{Confidence, Place};
use super::lexicon::Term;
use super::meaning::Meaning;
use super::sentence::{Scanner, Sentence, may_hold_a_sentence};
use crate::model::{PartKind, Words};
use crate::syntax::{Block, Row, Table, Text, bold_label};
use crate::text::{self, Span};

/// The most words in the name of a bullet that does not set it in bold.
const NAME_WORDS: usize = 3;
/// Among three columns or more, a header with one of these has the sentences.
const CONDITION_COLUMN: [&str; 5] = ["pass", "condition", "criteri", "requirement", "rule"];
/// A name that opens with one of these says when its row holds.
const CONDITIONS: [&str; 6] = ["if", "when", "unless", "except", "only", "optional"];
/// A name with one of these has the words of each part counted, and not those of the whole.
const PARTS: [&str; 3] = ["each", "every", "per"];
/// So has a name with one of these, as in "Title: At most 8 words", unless its row names an output.
const NAMED_PARTS: [&str; 14] = [
    "title",
    "headline",
    "heading",
    "subject",
    "hook",
    "intro",
    "introduction",
    "opening",
    "summary",
    "conclusion",
    "section",
    "paragraph",
    "sentence",
    "bullet",
];

/// A table's row, a list's item or a paragraph, in an Audit.
#[derive(Clone, Debug)]
pub struct CheckRow {
    pub span: Span,
    /// Its cells, or its one text without a checkbox.
    pub pieces: Vec<Span>,
    pub is_paragraph: bool,
    /// `None` if it is for a person to judge.
    pub check: Option<Check>,
}

#[derive(Clone, Debug)]
pub struct Check {
    /// Its label, or else its sentence.
    pub name: Span,
    /// The path of the one output that it holds for.
    pub output: Option<Span>,
    pub sentence: Sentence,
}

/// Where a contract has its checks: under Audit, and under the other headings that people give them.
pub fn sections(contract: &Meaning) -> Vec<Span> {
    let audits = contract
        .parts
        .iter()
        .filter(|part| part.kind == PartKind::Audit);
    let headings = contract.outline().headings_below_title().iter();
    let others = headings.filter(|heading| {
        let title = text::before_first(&contract.text[heading.title], &['(', ':', '—', '–']);
        let terms = contract.vocabulary.look_up(Words::new(title).unnumbered());
        let is_in = |kind| contract.is_in(kind, heading.title.start);
        (terms.opens_with(Term::Audit)
            || terms.ends_with(Term::Checks)
            || terms.says_only(Term::Check))
            && !is_in(PartKind::Inputs)
            && !is_in(PartKind::Outputs)
    });
    let spans = audits.map(|part| part.span);
    text::merge(spans.chain(others.map(|heading| heading.section)).collect())
}

pub fn rows(contract: &Meaning) -> Vec<CheckRow> {
    rows_in(contract, &sections(contract))
}

/// The rows, items and paragraphs in some stretches of a contract.
pub fn rows_in(contract: &Meaning, sections: &[Span]) -> Vec<CheckRow> {
    let is_inside = |span: Span| sections.iter().any(|section| section.overlaps(span));
    let mut all = Vec::new();
    for block in &contract.outline().blocks {
        match block {
            Block::Table(table) => {
                let rows = table.rows.iter().filter(|row| is_inside(row.span));
                all.extend(rows.map(|row| table_row(contract, table, row)));
            }
            Block::Text(block) if is_inside(block.span) => all.push(item(contract, block)),
            _ => {}
        }
    }
    all.retain(|row| !row.pieces.is_empty());
    all
}

/// A path in a row that runs has to lead somewhere, although no words tell the agent to read it.
pub(super) fn declare_paths(contract: &mut Meaning) {
    // Every file comes through here, and few have such a row.
    let paths = contract.paths.iter();
    let beyond_inputs = paths.filter(|(_, reading)| reading.place != Place::Inputs);
    let mut entries = beyond_inputs.map(|(path, _)| path.entry).dedup();
    if !entries.any(|entry| may_hold_a_sentence(&contract.text[entry])) {
        return;
    }
    let rows = rows(contract).into_iter();
    for check in rows.filter_map(|row| row.check) {
        for (path, reading) in &mut contract.paths {
            let is_named = check.output == Some(path.span)
                || check.sentence == Sentence::UsesNothingFrom(path.span);
            if is_named {
                (reading.role, reading.confidence) = (Role::Mention, Confidence::Declared);
                (reading.need, reading.excuse) = (Need::Always, None);
                reading.evidence.clear();
            }
        }
    }
}

/// What follows the `[ ]` or `[x]` that an item opens with.
pub fn without_checkbox(item: &str) -> &str {
    let rest = ["[ ]", "[x]", "[X]", "☐", "☑", "✅"]
        .iter()
        .find_map(|checkbox| item.strip_prefix(checkbox));
    rest.unwrap_or(item).trim_start()
}

fn table_row(contract: &Meaning, table: &Table, row: &Row) -> CheckRow {
    let text = contract.text.as_str();
    // A cell with only the row's number, or a box to tick, says nothing.
    let says_something = |cell: &Span| without_checkbox(&text[*cell]).contains(char::is_alphabetic);
    let cells = row.cells.iter().map(|cell| cell.trim(text));
    let pieces = Vec::from_iter(cells.filter(says_something));
    let is_for_conditions = |title: &Span| {
        let title = text[*title].to_lowercase();
        CONDITION_COLUMN.iter().any(|word| title.contains(word))
    };
    let check = match pieces[..] {
        [] => None,
        [only] => labelled(contract, only),
        [name, condition] => check(contract, Some(name), condition),
        [name, ..] => {
            let columns = table.titles().iter().zip(&row.cells);
            let mut conditions = columns.filter(|(title, _)| is_for_conditions(title));
            conditions.find_map(|(_, cell)| {
                let cell = cell.trim(text);
                check(contract, Some(name).filter(|name| *name != cell), cell)
            })
        }
    };
    CheckRow {
        span: row.span,
        pieces,
        is_paragraph: false,
        check,
    }
}

fn item(contract: &Meaning, block: &Text) -> CheckRow {
    let text = contract.text.as_str();
    let words = Span::of(without_checkbox(&text[block.span]), text);
    CheckRow {
        span: block.span,
        pieces: Vec::from_iter((!words.is_empty()).then_some(words)),
        is_paragraph: block.marker.is_none(),
        // The item above a nested one may say what it holds for.
        check: (block.depth == 0)
            .then(|| labelled(contract, words))
            .flatten(),
    }
}

/// A sentence alone, or after a name: `Short: …`, `**Short** — …`.
fn labelled(contract: &Meaning, span: Span) -> Option<Check> {
    let text = contract.text.as_str();
    let words = &text[span];
    let plain = || {
        let splits = [":", " — ", " – ", " - "].map(|mark| words.split_once(mark));
        let (name, rest) = splits
            .into_iter()
            .flatten()
            .min_by_key(|(name, _)| name.len())?;
        (name.split_whitespace().count() <= NAME_WORDS).then_some((name, rest))
    };
    let named = |(name, rest): (&str, &str)| {
        let rest = rest.trim_start_matches([':', '.', '—', '–', '-', ' ']);
        let name = name.trim().trim_end_matches([':', '.']);
        check(contract, Some(Span::of(name, text)), Span::of(rest, text))
    };
    check(contract, None, span)
        .or_else(|| named(bold_label(words)?))
        .or_else(|| named(plain()?))
}

fn check(contract: &Meaning, name: Option<Span>, condition: Span) -> Option<Check> {
    let text = contract.text.as_str();
    let whole = Span::new(
        name.map_or(condition.start, |name| name.start),
        condition.end,
    );
    let paths = contract.paths_in(whole).iter().map(|(path, _)| path);
    let paths = Vec::from_iter(paths.filter(|path| !path.is_plain_word()));
    let opening_path = |within: Span| {
        let mut scanner = Scanner::new(text, within, &paths);
        let path = scanner.path();
        let is_a_label = path.is_none() || scanner.mark(&[':']) || scanner.is_at_end();
        is_a_label.then_some((path, scanner))
    };
    let (mut output, scanner) = opening_path(condition)?;
    let sentence = scanner.sentence()?;
    if let Some(name) = name {
        let (in_name, _) = opening_path(name)?;
        // What any other path in the name means for the row would be a guess.
        let known = usize::from(in_name.is_some() && output.is_none());
        let count = paths.iter().filter(|path| name.covers(path.span)).count();
        output = output.or(in_name);
        if count > known || narrows(&Words::new(&text[name]), &sentence, output.is_some()) {
            return None;
        }
    }
    Some(Check {
        name: name.unwrap_or(condition),
        output,
        sentence,
    })
}

/// Whether a name makes its sentence say something else, as in "Each paragraph: At most 50 words".
fn narrows(name: &Words, sentence: &Sentence, names_an_output: bool) -> bool {
    let counts_words = matches!(sentence, Sentence::AtMost(_) | Sentence::AtLeast(_));
    let first = name.iter().next().unwrap_or_default();
    let is_a_part = |word: &str| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        PARTS.contains(&word) || (!names_an_output && NAMED_PARTS.contains(&singular))
    };
    CONDITIONS.contains(&first) || (counts_words && name.iter().any(is_a_part))
}
