//! Whether the words around a path ask for one client's entry, where they are no scope by their form.
//!
//! Such words are only a guess, so they count only for a file that does have an entry for some client.

use itertools::Itertools;

use super::Runs;
use super::blanks::name_of_blank;
use super::names::Kind;
use crate::model::{Citation, CitationKind, Words, pattern, section};
use crate::syntax::Block;
use crate::text::Span;
use crate::workspace::{Link, State, Workspace};

const PARTS: [&str; 10] = [
    "section",
    "heading",
    "row",
    "rows",
    "entry",
    "entries",
    "part",
    "block",
    "paragraph",
    "line",
];
const WHOLE: [&str; 5] = [
    "whole file",
    "full file",
    "not only",
    "not just",
    "especially",
];
const POINTING: [&str; 6] = ["this", "that", "current", "active", "relevant", "matching"];

impl Workspace {
    /// The scope that a path's row means, if it asks for one run's entry.
    pub fn scope_for_a_run(&self, link: Link) -> Option<Vec<Citation>> {
        let cited = &link.reference.citations;
        if cited.iter().any(|one| self.kind_of_scope(one).is_some()) {
            return Some(cited.clone());
        }
        if link.to.state != State::File {
            return None;
        }
        let runs = self.runs();
        let asks_for = |kind| clauses_around(link).any(|clause| asks(runs, kind, clause));
        let of_people = runs
            .kinds
            .iter()
            .filter(|(_, kind)| runs.is_of_people(**kind));
        let (blank, _) = of_people.filter(|(_, kind)| asks_for(**kind)).min()?;
        let (scope, document) = (format!("[{blank}]"), self.files.document(&link.to.path)?);
        let is_a_list = !clauses_around(link).any(|clause| has_any(clause, &WHOLE))
            && section::select(&document, cited).is_none()
            && self.has_entries_within(&document, &scope, Span::new(0, document.text.len()));
        let guessed = Citation::new(link.reference.span, scope, CitationKind::Loose);
        is_a_list.then(|| [cited, &[guessed][..]].concat())
    }
}

/// Those of a path's row, or of its bullet and the bullets under that, as far as the next path on each side.
fn clauses_around(
    Link {
        source, reference, ..
    }: Link<'_>,
) -> impl Iterator<Item = &str> {
    let (blocks, mut row) = (source.outline().blocks.iter(), reference.entry);
    let texts = blocks.map(|block| match block {
        Block::Text(text) => Some(text),
        _ => None,
    });
    let from_own = texts.skip_while(|text| text.is_none_or(|text| text.span != reference.entry));
    let mut from_own = from_own.map_while(|text| text);
    if let Some(own) = from_own.next().filter(|own| own.marker.is_some())
        && let Some(last) = from_own.take_while(|text| text.depth > own.depth).last()
    {
        row.end = last.span.end;
    }
    let [mut before, mut after] = row.sides_of(reference.outer);
    for other in source.links_in(row).map(|other| other.reference.outer) {
        if before.covers(other) {
            before.start = other.end;
        } else if after.covers(other) {
            after.end = other.start;
        }
    }
    let clauses = |side: Span| source.text[side].split(['|', ';', '.']);
    [before, after].into_iter().flat_map(clauses)
}

/// "The part about the client", "this client only", "look up [client]", or no more than `[client]`.
fn asks(runs: &Runs, kind: Kind, clause: &str) -> bool {
    let words = Words::new(&clause.replace(['\'', '’'], " "));
    let is_its_word = |word: &str| runs.words_for(kind).contains(&word);
    let comes_after = |list: &[&str]| {
        let mut pairs = words.iter().tuple_windows();
        pairs.any(|(first, noun)| list.contains(&first) && is_its_word(noun))
    };
    let mut blanks = pattern::blanks(clause).filter_map(name_of_blank);
    let blank = blanks.find(|blank| blank.split(' ').any(is_its_word));
    let is_named = words.has("their") || words.iter().any(is_its_word);
    let is_pointed_at = blank.is_some() || comes_after(&POINTING);
    let asks_for_a_part = (is_named && has_any(clause, &PARTS))
        || (is_pointed_at && has_any(clause, &["only", "just"]))
        || comes_after(&["find", "up"])
        || blank.as_deref() == Some(words.as_str());
    asks_for_a_part && !comes_after(&["each", "every"])
}

fn has_any(clause: &str, phrases: &[&str]) -> bool {
    let words = format!(" {} ", Words::new(clause).as_str());
    phrases
        .iter()
        .any(|phrase| words.contains(&format!(" {phrase} ")))
}
