//! Whether a map's or a router's order to read holds on every run. Most hold for one subject only.

use crate::model::clause::{Stop, clauses};
use crate::model::{Document, Reference};
use crate::reading::lexicon::Term;
use crate::reading::meaning::Meaning;
use crate::reading::vocabulary::Terms;
use crate::text::Span;

/// How many paragraphs under its title make up a file's opening.
const OPENING: usize = 3;

/// A path's sentence, as far as the first clause after the path.
fn sentence_of(document: &Document, reference: &Reference) -> Span {
    let (text, entry) = (document.text.as_str(), reference.entry);
    let start = text[entry.start..reference.span.start]
        .rfind(". ")
        .map_or(entry.start, |at| entry.start + at);
    let after = clauses(text, reference.sides()[1]);
    let remark = after.iter().find(|clause| {
        text[clause.span].contains(char::is_alphabetic) || clause.stop == Stop::Sentence
    });
    let end = remark.map_or(reference.span.end, |clause| {
        clause.span.end.max(reference.span.end)
    });
    Span::new(start, end)
}

/// The words by which an order holds for some work only: "before writing any article".
pub fn occasion_of<'a>(file: &'a Meaning, reference: &Reference) -> Option<&'a str> {
    let sides = sentence_of(file, reference).sides_of(reference.outer);
    let spans = sides.into_iter().chain(titles_over(file, reference.entry));
    let mut all = spans.flat_map(|span| file.wording().clauses(span));
    let narrowing = all.find(|clause| {
        let terms = &clause.terms;
        let opening = terms
            .places(Term::Before)
            .chain(terms.places(Term::When))
            .next();
        // "Read this before you read that" gives an order of files, and no occasion.
        opening.is_some_and(|words| {
            words.end < terms.word_count() && !terms.is_at(Term::Read, words.end)
        }) && !terms.has_any(&[Term::AnyWork, Term::SessionStart])
            && !terms.ends_with(Term::Existing)
    });
    Some(file.text[narrowing?.span].trim())
}

/// It does in the file's opening, or where its sentence, its list or its heading says so.
pub fn is_standing(file: &Meaning, reference: &Reference) -> bool {
    let entry = reference.entry;
    let paragraphs = paragraphs_up_to(file, entry);
    let is_in_opening = heading_over(file, entry).is_none() && paragraphs.count() <= OPENING;
    let mut words = titles_over(file, entry).chain([sentence_of(file, reference)]);
    is_in_opening || words.any(|span| says_every_time(&file.terms(span)))
}

/// Whether its list stands under words such as "read first" or "always use".
pub fn is_in_standing_list(file: &Meaning, reference: &Reference) -> bool {
    titles_over(file, reference.entry).any(|title| {
        let terms = file.terms(title);
        says_every_time(&terms)
            && terms.has_any(&[Term::Read, Term::Use, Term::SessionStart])
            && !terms.has(Term::Negation)
    })
}

fn says_every_time(terms: &Terms) -> bool {
    terms.has_apart_from(Term::EveryTime, Term::Occasion) || terms.has(Term::SessionStart)
}

/// The paragraphs before an entry, and the entry if it is one.
fn paragraphs_up_to(document: &Document, entry: Span) -> impl Iterator<Item = Span> {
    let texts = document.outline().texts();
    let paragraphs = texts.filter(|block| block.marker.is_none());
    paragraphs
        .map(|block| block.span)
        .take_while(move |span| span.start <= entry.start)
}

fn heading_over(document: &Document, entry: Span) -> Option<Span> {
    let headings = document.outline().headings_below_title();
    let over = headings
        .iter()
        .rfind(|heading| heading.span.start < entry.start)?;
    Some(over.title)
}

/// The heading over an entry, and the line that introduces its list.
pub(super) fn titles_over(document: &Document, entry: Span) -> impl Iterator<Item = Span> {
    let heading = heading_over(document, entry);
    let from = heading.map_or(0, |title| title.end);
    let lead_in = paragraphs_up_to(document, entry).last().filter(|&span| {
        span.start >= from
            && span != entry
            && document.text[span].trim_end_matches('*').ends_with(':')
    });
    heading.into_iter().chain(lead_in)
}
