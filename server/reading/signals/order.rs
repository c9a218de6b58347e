//! Whether a map's or a router's order to read holds on every run. Most hold for one subject only.

use crate::model::{Document, Reference};
use crate::reading::lexicon::Term;
use crate::reading::vocabulary::Vocabulary;
use crate::text::Span;

/// It does before the file's first section, or where its sentence, its list or its heading says so.
pub fn is_standing(document: &Document, reference: &Reference, vocabulary: &Vocabulary) -> bool {
    let (text, outline) = (document.text.as_str(), document.outline());
    let says_so = |span: Span| vocabulary.look_up(&text[span]).has(Term::EveryTime);
    let headings = &outline.headings[usize::from(outline.title().is_some())..];
    let Some(heading) = headings
        .iter()
        .rfind(|heading| heading.span.start < reference.span.start)
    else {
        return true;
    };
    let entry = reference.entry;
    let start = text[entry.start..reference.span.start]
        .rfind(". ")
        .map_or(entry.start, |at| entry.start + at);
    let end = text[reference.span.end..entry.end]
        .find(". ")
        .map_or(entry.end, |at| reference.span.end + at);
    let above = outline
        .texts()
        .filter(|block| heading.span.start < block.span.start && block.span.start <= entry.start);
    let lead_in = above
        .filter(|block| block.marker.is_none())
        .last()
        .filter(|block| block.span != entry);
    says_so(Span::new(start, end))
        || says_so(heading.title)
        || lead_in.is_some_and(|block| says_so(block.span))
}
