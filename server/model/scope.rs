//! Scopes: reading which sections a cell names, and finding them in the file that it cites.

use super::vocabulary::Words;
use super::{Citation, Document, pattern};
use crate::syntax::{Block, Heading};
use crate::text::{self, Span};

const SECTION: &[&str] = &[
    "section",
    "sections",
    "heading",
    "headings",
    "secao",
    "secoes",
    "seccion",
    "secciones",
    "abschnitt",
];
const THROUGH: &[&str] = &["through", "thru", "to", "until", "ate", "hasta", "bis"];
const WHOLE: &[&str] = &[
    "full",
    "all",
    "whole",
    "entire",
    "everything",
    "complete",
    "completo",
    "tudo",
    "todo",
];
/// With one of these, a scope means more than the sections that it quotes.
const WIDENING: &[&str] = &[
    "except",
    "excluding",
    "skip",
    "not",
    "without",
    "especially",
    "focus",
    "onward",
    "onwards",
    "end",
];
#[rustfmt::skip]
const FILLING: &[&str] = &[
    "and", "or", "plus", "the", "only", "just", "from", "see", "column", "columns", "table", "tables", "row", "rows",
    "e", "y", "et", "und", "de",
];

/// The sections that a scope cell names. None, when it means the whole file.
pub fn parse(text: &str, scope: Span) -> Vec<Citation> {
    let scope = text[scope].split("<!--").next().unwrap_or_default().trim();
    let quoted = quoted(text, scope);
    match () {
        () if Words::new(scope).only(&["full", "whole", "entire", "all", "file", "document"]) => {
            Vec::new()
        }
        () if !quoted.is_empty() => quoted,
        () if Words::new(scope).starts(WHOLE) => Vec::new(),
        () => unquoted(text, scope),
    }
}

/// The sections that the words after a path name: `§ Tone`, `("Tone")`, `the "Tone" section`.
pub(super) fn parse_remark(text: &str, remark: Span) -> Vec<Citation> {
    let remark =
        text[remark].trim_start_matches(|c: char| c.is_whitespace() || "`(,:-–—".contains(c));
    let head = [" - ", " — ", " – ", " -- ", ";", "<!--"]
        .iter()
        .filter_map(|stop| remark.find(stop))
        .min();
    let head = &remark[..head.unwrap_or(remark.len())];
    let mut citations = quoted(text, head);
    // `("the bible")` is a nickname.
    citations.retain(|citation| {
        citation.firm
            && (!citation.name.starts_with(char::is_lowercase)
                || head.contains(['§'])
                || Words::new(head).has(SECTION))
    });
    let head = head
        .split([':', ')', '`'])
        .next()
        .unwrap_or(head)
        .trim_end_matches(['.', ' ']);
    let ends_in_section = Words::new(head)
        .iter()
        .rev()
        .take(2)
        .any(|word| SECTION.contains(&word));
    if citations.is_empty() && (head.starts_with('§') || ends_in_section) {
        unquoted(text, head)
    } else {
        citations
    }
}

fn quoted(text: &str, scope: &str) -> Vec<Citation> {
    let (mut names, mut gaps, mut rest) = (Vec::new(), Vec::new(), scope);
    while let Some((gap, name, after)) = next_quote(rest) {
        gaps.push(gap);
        names.push(name.trim());
        rest = after;
    }
    gaps.push(rest.split(['(', ';', '—']).next().unwrap_or(rest));
    let dashes: Vec<bool> = gaps
        .iter()
        .map(|gap| ["-", "–", "..", "...", "…"].contains(&gap.trim()))
        .collect();
    let gaps: Vec<Words> = gaps
        .into_iter()
        .map(|gap| Words::new(&without_parentheses(gap)))
        .collect();
    let joins = |gap: &Words| {
        gap.iter().all(|word| {
            [FILLING, SECTION, THROUGH]
                .iter()
                .any(|known| known.contains(&word))
        })
    };
    let narrows = !gaps.iter().any(|gap| gap.has(WIDENING)) && !gaps[0].starts(WHOLE);
    let citation = |(at, name): (usize, &str)| {
        // `Rows marked "High"` quotes a value; `"Tone"` and `especially the "Tone" section` quote a section.
        let opens_scope = gaps[..=at].iter().all(joins);
        let is_called_section = gaps[at + 1..]
            .iter()
            .find(|gap| gap.starts(SECTION) || !joins(gap))
            .is_some_and(|gap| gap.starts(SECTION));
        let is_named = !Words::new(name).as_str().is_empty()
            && !pattern::is_pattern(&name.replace(['*', '?'], ""));
        Citation {
            span: Span::of(name, text),
            name: name.to_owned(),
            firm: is_named && (opens_scope || is_called_section),
            is_fragment: false,
            closes_range: at > 0 && ((gaps[at].has(THROUGH) && joins(&gaps[at])) || dashes[at]),
            narrows,
            is_column: gaps[at + 1].starts(&["column", "columns"]),
        }
    };
    names
        .into_iter()
        .enumerate()
        .take(64)
        .map(citation)
        .collect()
}

/// What comes before the first quote, what it holds, and what follows it.
fn next_quote(text: &str) -> Option<(&str, &str, &str)> {
    let opens = |&(at, c): &(usize, char)| {
        "\"“„«".contains(c) || ("'‘".contains(c) && !text[..at].ends_with(char::is_alphanumeric))
    };
    let (at, opening) = text.char_indices().find(opens)?;
    let inside = &text[at + opening.len_utf8()..];
    let closing = if "'‘".contains(opening) {
        "'’"
    } else {
        "\"”“»"
    };
    let closes = |&(at, c): &(usize, char)| {
        closing.contains(c)
            && !inside[at + c.len_utf8()..].starts_with(|next: char| next.is_ascii_alphanumeric())
    };
    let (length, mark) = inside.char_indices().find(closes)?;
    Some((
        &text[..at],
        &inside[..length],
        &inside[length + mark.len_utf8()..],
    ))
}

fn without_parentheses(text: &str) -> String {
    text.split('(')
        .enumerate()
        .map(|(at, part)| {
            if at == 0 {
                part
            } else {
                part.split_once(')').map_or(part, |(_, after)| after)
            }
        })
        .collect()
}

fn unquoted(text: &str, scope: &str) -> Vec<Citation> {
    let scope = scope.split(" (").next().unwrap_or(scope);
    let is_one = Words::new(scope).has(&["section"]) && scope.matches("section").count() == 1;
    let pieces = scope
        .split([',', '+', ';', '§'])
        .flat_map(|piece| piece.split(if is_one { "\n" } else { " and " }));
    let ranges = pieces.flat_map(|piece| piece.split(" through ").enumerate());
    let citation = |(at, piece): (usize, &str)| {
        let is_noise = |word: &&str| {
            let word = Words::new(word);
            word.only(SECTION) || word.only(&["only", "the", "and"])
        };
        let mut words = piece
            .split_whitespace()
            .filter(|word| !is_noise(word))
            .map(|word| Span::of(word.trim_matches(['`', '*', '#']), text));
        let first = words.next()?;
        let span = Span::new(first.start, words.next_back().unwrap_or(first).end);
        Some(Citation {
            span,
            name: text[span].to_owned(),
            firm: false,
            is_fragment: false,
            closes_range: at > 0,
            is_column: false,
            narrows: true,
        })
    };
    ranges.take(64).filter_map(citation).collect()
}

/// Where a cited name stands in a file.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Heading(Heading),
    /// A table's column or row, a bold label, or an anchor.
    Label(Span),
}

impl Place {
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
    SameButNumbers,
    Start,
    Part,
}

fn fit(name: &Words, title: &str) -> Option<Fit> {
    let title = Words::new(title);
    let same = |a, b| letters(a).eq(letters(b));
    let (wanted, found) = (name.unnumbered(), title.unnumbered());
    match () {
        () if wanted.is_empty() => None,
        () if same(name.as_str(), title.as_str()) => Some(Fit::Same),
        () if same(wanted, found) => Some(Fit::SameButNumbers),
        () if found.starts_with(wanted) || title.starts(&[wanted]) => Some(Fit::Start),
        () => (found.contains(&format!(" {wanted}"))
            || (!wanted.is_ascii() && found.contains(wanted)))
        .then_some(Fit::Part),
    }
}

/// Words run together, without "and", since the `&` that may stand for it has gone with the punctuation.
fn letters(words: &str) -> impl Iterator<Item = u8> {
    words
        .split(' ')
        .filter(|word| *word != "and")
        .flat_map(str::bytes)
}

/// Whether a citation spells the whole of a title, and so must change with it.
pub fn names_wholly(citation: &Citation, title: &str) -> bool {
    fit(&Words::new(&citation.name), title).is_some_and(|fit| fit <= Fit::SameButNumbers)
}

/// Finds a cited name. A mention in running text is no match.
pub fn find(document: &Document, citation: &Citation) -> Option<Place> {
    let (text, outline) = (&document.text, document.outline());
    let heading = |name: &Words| {
        let fits = outline
            .headings
            .iter()
            .filter_map(|heading| Some((fit(name, &text[heading.title])?, heading)));
        // The title holds everything, so any section that fits as well is the better answer.
        let best = fits
            .min_by_key(|(fit, heading)| (*fit > Fit::SameButNumbers, heading.level == 1, *fit));
        best.map(|(_, heading)| Place::Heading(*heading))
    };
    let name = Words::new(&citation.name);
    if citation.is_fragment {
        // A repeated heading is linked to as `name-1`.
        let unrepeated = || {
            heading(&Words::new(
                citation.name.trim_end_matches(|c: char| c.is_ascii_digit()),
            ))
        };
        let anchors = ["id=\"", "name=\"", "id='", "name='", "{#"]
            .map(|opening| format!("{opening}{}", citation.name));
        let anchor = || {
            anchors
                .iter()
                .find_map(|anchor| text.find(anchor))
                .map(|at| Place::Label(Span::at(at)))
        };
        return heading(&name).or_else(unrepeated).or_else(anchor);
    }
    let label = || {
        labels(document)
            .find(|label| fit(&name, label).is_some())
            .map(|label| Place::Label(Span::of(label.trim(), text)))
    };
    let column = || {
        let mut headers = outline
            .tables()
            .flat_map(|table| &table.header)
            .flat_map(|header| &header.cells);
        let telling: Vec<&str> = name.iter().filter(|word| word.len() > 2).collect();
        headers
            .find(|&&header| citation.is_column && Words::new(&text[header]).has(&telling))
            .map(|header| Place::Label(header.trim(text)))
    };
    // `"Voice > Tone"` is a way down to one heading, and `"Tone, Rules"` is two in one pair of quotes.
    let several = || {
        let places: Vec<Place> = citation
            .name
            .split(['>', ',', '/', '›'])
            .map(|part| heading(&Words::new(part)))
            .collect::<Option<_>>()?;
        places.last().map(|last| {
            if citation.name.contains(['>', '›']) {
                *last
            } else {
                Place::Label(last.span())
            }
        })
    };
    heading(&name).or_else(|| {
        if citation.firm {
            label().or_else(column).or_else(several)
        } else {
            None
        }
    })
}

/// Whether a citation leads to this very heading.
pub fn cites(document: &Document, citation: &Citation, heading: Heading) -> bool {
    matches!(find(document, citation), Some(Place::Heading(found)) if found.span == heading.span)
}

fn labels(document: &Document) -> impl Iterator<Item = &str> {
    let text = document.text.as_str();
    document
        .outline()
        .blocks
        .iter()
        .flat_map(move |block| match block {
            Block::Table(table) => {
                let columns = table.header.iter().flat_map(|header| &header.cells);
                columns
                    .chain(table.rows.iter().filter_map(|row| row.cells.first()))
                    .map(|&cell| &text[cell])
                    .collect()
            }
            Block::Text(block) => {
                let lines = text[block.span].lines().map(str::trim_start);
                lines
                    .filter_map(|line| line.strip_prefix("**")?.split_once("**"))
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
    let mut spans: Vec<Span> = Vec::new();
    for citation in citations {
        let Place::Heading(Heading { section, .. }) =
            find(document, citation).filter(|_| citation.narrows)?
        else {
            return None;
        };
        match spans.last_mut().filter(|_| citation.closes_range) {
            Some(open) => {
                *open = Span::new(open.start.min(section.start), open.end.max(section.end))
            }
            None => spans.push(section),
        }
    }
    (!spans.is_empty()).then(|| text::merge(spans))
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

    fn selected(scope: &str) -> Option<String> {
        let text = "# Voice\n## 1. **Tone** 🎙\nt\n### Deep\nd\n## Rules\nr\n## Examples\ne\n";
        let document = Document::new("/v.md".as_ref(), text.into(), Encoding::PLAIN);
        let spans = select(&document, &parse(scope, Span::new(0, scope.len())))?;
        Some(
            spans
                .iter()
                .flat_map(|&span| text[span].lines().filter(|line| line.len() == 1))
                .collect(),
        )
    }

    #[test]
    fn selects_what_a_scope_names() {
        for (scope, expected) in [
            ("\"Tone\"", "td"),
            ("“Deep” and “Examples” sections", "de"),
            ("\"Deep\" through \"Examples\"", "dre"),
            ("Rules section", "r"),
            ("\"Deep\" – \"Examples\"", "dre"),
            ("\"Voice > Rules\"", "r"),
            ("Tone + Deep", "td"),
        ] {
            assert_eq!(selected(scope).as_deref(), Some(expected), "{scope}");
        }
    }

    #[test]
    fn an_ampersand_is_an_and() {
        for (name, title) in [
            ("Tone and Style", "1. Tone & Style"),
            ("Tone & Style", "Tone and style"),
        ] {
            assert!(fit(&Words::new(name), title).is_some(), "{name}");
        }
    }

    #[test]
    fn prose_means_the_whole_file() {
        for scope in [
            "Full file",
            "Whatever suits the topic",
            "Rules and whatever else",
            "\"Full file\"",
            "Everything except \"Rules\"",
            "\"Rules\" onward",
        ] {
            assert_eq!(selected(scope), None, "{scope}");
        }
    }
}
