//! Finding a cited section in the file that is cited.

use super::{Citation, CitationKind, Document, Words};
use crate::syntax::{Block, Heading, Table, bold_label};
use crate::text::{self, Span};

/// Where a cited name stands in a file.
#[derive(Clone, Copy, Debug)]
pub enum Match {
    Heading(Heading),
    /// A table's column or row, a bold label, or an anchor.
    Label(Span),
}

impl Match {
    pub fn span(self) -> Span {
        match self {
            Self::Heading(heading) => heading.title,
            Self::Label(span) => span,
        }
    }
}

/// How well a title answers to a name. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Same,
    SameButNumbering,
    Start,
    Part,
}

fn fit(name: &Words, title: &Words) -> Option<Fit> {
    let (wanted, found) = (name.unnumbered(), title.unnumbered());
    if wanted.is_empty() {
        return None;
    }
    if letters(name.as_str()).eq(letters(title.as_str())) {
        return Some(Fit::Same);
    }
    if letters(wanted).eq(letters(found)) {
        return Some(Fit::SameButNumbering);
    }
    let mut starts = title
        .iter()
        .map(|word| Span::of(word, title.as_str()).start);
    let start = starts.find(|&at| opens_with_words(&title.as_str()[at..], wanted))?;
    let numbering = title.as_str().len() - found.len();
    Some(if start <= numbering {
        Fit::Start
    } else {
        Fit::Part
    })
}

/// Words and numbers match whole, but for the `s` of a plural.
fn opens_with_words(title: &str, wanted: &str) -> bool {
    let Some(rest) = title.strip_prefix(wanted) else {
        return false;
    };
    let rest = rest.strip_prefix('s').unwrap_or(rest);
    rest.is_empty() || rest.starts_with(' ')
}

/// Words run together, without "and", since the `&` that may stand for it has gone with the punctuation.
fn letters(words: &str) -> impl Iterator<Item = u8> {
    words
        .split_ascii_whitespace()
        .filter(|word| *word != "and")
        .flat_map(str::bytes)
}

/// Whether a citation spells the whole of a title, and so must change with it.
pub fn names_wholly(citation: &Citation, title: &str) -> bool {
    let name = if citation.is_nested() {
        text::after_last(&citation.name, &['#'])
    } else {
        &citation.name
    };
    fit(&Words::new(name), &Words::new(title)).is_some_and(|fit| fit <= Fit::SameButNumbering)
}

/// Finds a cited name. A mention in running text is no match.
pub fn find(document: &Document, citation: &Citation) -> Option<Match> {
    let name = &citation.name;
    if citation.is_nested() {
        return nested(document, name.split('#'));
    }
    match citation.kind {
        CitationKind::Fragment => by_fragment(document, name)
            .or_else(|| heading(document, name))
            .or_else(|| anchor(document, name)),
        CitationKind::Loose => heading(document, name),
        CitationKind::Column => heading(document, name)
            .or_else(|| label(document, name))
            .or_else(|| column(document, name)),
        CitationKind::Quoted | CitationKind::Named => heading(document, name)
            .or_else(|| label(document, name))
            .or_else(|| several(document, name)),
    }
}

/// The last of some headings, each under the one before.
fn nested<'a>(document: &Document, names: impl Iterator<Item = &'a str>) -> Option<Match> {
    let (mut within, mut found) = (Span::new(0, document.text.len()), None);
    for name in names {
        let heading = heading_within(document, name, within)?;
        within = Span::new(heading.span.end, heading.section.end.max(heading.span.end));
        found = Some(Match::Heading(heading));
    }
    found
}

fn heading(document: &Document, name: &str) -> Option<Match> {
    heading_within(document, name, Span::new(0, document.text.len())).map(Match::Heading)
}

fn heading_within(document: &Document, name: &str, within: Span) -> Option<Heading> {
    let name = Words::new(name);
    let titles = document
        .titles()
        .filter(|(heading, _)| within.covers(heading.title));
    let fitting = titles.filter_map(|(heading, title)| Some((fit(&name, title)?, heading)));
    // The title holds everything, so any section that fits as well is the better answer.
    let (_, best) = fitting
        .min_by_key(|(fit, heading)| (*fit > Fit::SameButNumbering, heading.level == 1, *fit))?;
    Some(*best)
}

/// The heading that a link spells exactly. The second heading of one name is `name-1`.
fn by_fragment(document: &Document, name: &str) -> Option<Match> {
    let spelled = |wanted: &str, repeats: usize| {
        let headings = document.headings().iter();
        headings
            .filter(|heading| fragment(&document.text[heading.title]) == wanted)
            .nth(repeats)
            .copied()
    };
    let repeated = || {
        let (name, repeats) = name.rsplit_once('-')?;
        spelled(name, repeats.parse().ok()?)
    };
    spelled(name, 0).or_else(repeated).map(Match::Heading)
}

fn anchor(document: &Document, name: &str) -> Option<Match> {
    let openings = ["id=\"", "name=\"", "id='", "name='", "{#"];
    let text = &document.text;
    let at = openings.iter().find_map(|opening| {
        let written = format!("{opening}{name}");
        let mut starts = text.match_indices(&written).map(|(at, _)| at);
        starts.find(|at| text[at + written.len()..].starts_with(['"', '\'', '}', ' ']))
    })?;
    Some(Match::Label(Span::at(at)))
}

fn label(document: &Document, name: &str) -> Option<Match> {
    let name = Words::new(name);
    let label = labels(document).find(|label| fit(&name, &Words::new(label)).is_some())?;
    Some(Match::Label(Span::of(label.trim(), &document.text)))
}

/// A header that shares a word with the name.
fn column(document: &Document, name: &str) -> Option<Match> {
    let name = Words::new(name);
    let shares_a_word = |cell: Span| {
        let header = Words::new(&document.text[cell]);
        header
            .iter()
            .any(|word| word.len() > 2 && name.iter().any(|other| other == word))
    };
    let mut headers = document.outline().tables().flat_map(Table::titles);
    let cell = headers.find(|&&cell| shares_a_word(cell))?;
    Some(Match::Label(cell.trim(&document.text)))
}

/// `"Voice > Tone"` is a way down to one heading, and `"Tone, Rules"` is two in one pair of quotes.
fn several(document: &Document, name: &str) -> Option<Match> {
    let mut last = None;
    for part in name.split(['>', ',', '/', '›']) {
        last = Some(heading(document, part)?);
    }
    if name.contains(['>', '›']) {
        last
    } else {
        Some(Match::Label(last?.span()))
    }
}

/// Whether a citation leads to this very heading.
pub fn cites(document: &Document, citation: &Citation, heading: Heading) -> bool {
    matches!(find(document, citation), Some(Match::Heading(found)) if found.span == heading.span)
}

fn labels(document: &Document) -> impl Iterator<Item = &str> {
    let text = document.text.as_str();
    document
        .outline()
        .blocks
        .iter()
        .flat_map(move |block| match block {
            Block::Table(table) => {
                let rows = table.rows.iter().filter_map(|row| row.cells.first());
                table
                    .titles()
                    .iter()
                    .chain(rows)
                    .map(|&cell| &text[cell])
                    .collect()
            }
            Block::Text(block) => {
                let lines = text[block.span].lines().map(str::trim_start);
                lines
                    .filter_map(bold_label)
                    .map(|(label, _)| label)
                    .collect()
            }
            // A template shows its sections in a code block.
            Block::Fence(span) => text[*span]
                .lines()
                .filter(|line| line.starts_with("##"))
                .collect(),
            Block::Heading(_) | Block::Hidden(_) => Vec::new(),
        })
}

/// The text that citations select, in order. `None` when any is no heading, so that the whole file is the bound.
pub fn select(document: &Document, citations: &[Citation]) -> Option<Vec<Span>> {
    if citations.is_empty() || citations.iter().any(|citation| !citation.narrows) {
        return None;
    }
    let mut spans: Vec<Span> = Vec::new();
    for citation in citations {
        let Match::Heading(Heading { section, .. }) = find(document, citation)? else {
            return None;
        };
        match spans.last_mut() {
            Some(open) if citation.closes_range => {
                *open = Span::new(open.start.min(section.start), open.end.max(section.end))
            }
            _ => spans.push(section),
        }
    }
    Some(text::merge(spans))
}

/// A heading as a citation would have to spell it.
pub fn spelled_for(citation: &Citation, title: &str) -> String {
    if citation.is_fragment() {
        fragment(title)
    } else {
        plain(title)
    }
}

/// A heading as a link's fragment spells it.
pub fn fragment(title: &str) -> String {
    let kept = title
        .trim()
        .chars()
        .filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.map(|c| if c == ' ' { '-' } else { c })
        .flat_map(char::to_lowercase)
        .collect()
}

/// A heading as a scope quotes it.
pub fn plain(title: &str) -> String {
    title
        .replace(['*', '`', '"', '“', '”', '|'], "")
        .trim()
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Encoding;

    #[test]
    fn words_and_numbers_match_whole() {
        for (name, title, fits) in [
            ("Tone and Style", "1. Tone & Style", true),
            ("Tone & Style", "Tone and style", true),
            ("Rule", "House rules", true),
            ("2. Tone", "3. Tone", true),
            ("2025 Targets", "2024 Targets", false),
            ("Rule 1", "Rule 12", false),
            ("Art", "Artwork", false),
        ] {
            assert_eq!(
                fit(&Words::new(name), &Words::new(title)).is_some(),
                fits,
                "{name} in {title}"
            );
        }
    }

    #[test]
    fn a_link_may_name_a_heading_under_another() {
        let text = "## Rye\n### Timing\nSlow.\n## Wheat\n### Timing\nQuick.\n## Spelt\n";
        let document = Document::new("/a.md".as_ref(), text.into(), Encoding::PLAIN);
        let selected = |link: &str| {
            let found =
                crate::model::scan(link, Span::new(0, link.len()), crate::model::Expect::Paths);
            select(&document, &found.last()?.citations).map(|spans| &text[spans[0]])
        };
        assert_eq!(selected("[[a#Wheat#Timing]]"), Some("### Timing\nQuick.\n"));
        assert_eq!(
            selected("[x](a.md#rye#timing)"),
            Some("### Timing\nSlow.\n")
        );
        assert_eq!(selected("[[a#Spelt#Timing]]"), None);
    }

    #[test]
    fn an_anchor_is_named_in_full() {
        let text = "<a id=\"rye-dark\"></a> <a name='spelt'></a>\nWheat {#wheat .new} {#oats}\n";
        let document = Document::new("/a.md".as_ref(), text.into(), Encoding::PLAIN);
        let names = ["rye-dark", "spelt", "wheat", "oats", "rye", "oat"];
        assert_eq!(
            names.map(|name| anchor(&document, name).is_some()),
            [true, true, true, true, false, false]
        );
    }

    #[test]
    fn a_fragment_counts_repeated_headings() {
        let text = "## Timing\n## Timing\n";
        let document = Document::new("/a.md".as_ref(), text.into(), Encoding::PLAIN);
        let start = |name| by_fragment(&document, name).map(|found| found.span().start);
        assert_eq!(
            [start("timing"), start("timing-1"), start("timing-2")],
            [Some(3), Some(13), None]
        );
    }
}
