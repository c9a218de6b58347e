//! Reading which sections a scope cell, or the words beside a path, name.

use crate::model::{Citation, CitationKind, Words, pattern};
use crate::reading::lexicon::Term;
use crate::reading::vocabulary::Terms;
use crate::reading::wording::Wording;
use crate::text::{Span, after_last, before_first};

/// The words that may stand between two quoted names of one list.
const JOINTS: [Term; 3] = [Term::ScopeFiller, Term::Section, Term::Through];

/// The sections that a scope cell names. None, when it means the whole file.
pub fn in_cell(wording: Wording, cell: Span) -> Vec<Citation> {
    let scope = wording.text[cell]
        .split("<!--")
        .next()
        .unwrap_or_default()
        .trim();
    let terms = wording.look_up(scope);
    if terms.consists_of(&[Term::Whole, Term::ScopeFiller]) {
        return Vec::new();
    }
    let quoted = quoted(wording, scope);
    if !quoted.is_empty() || terms.opens_with(Term::Whole) {
        return quoted;
    }
    unquoted(wording, scope)
}

/// The sections that the words after a path name: `§ Tone`, `("Tone")`, `the "Tone" section`.
pub fn after_path(wording: Wording, remark: Span) -> Vec<Citation> {
    let remark = wording.text[remark]
        .trim_start_matches(|c: char| c.is_whitespace() || "`(,:-–—".contains(c));
    let stops = [" - ", " — ", " – ", " -- ", ";", "<!--"];
    let end = stops.iter().filter_map(|stop| remark.find(stop)).min();
    let head = &remark[..end.unwrap_or(remark.len())];
    let terms = wording.look_up(head);
    let is_called_section = head.contains('§') || terms.has(Term::Section);
    let mut citations = quoted(wording, head);
    // `("the bible")` is a nickname.
    citations.retain(|citation| {
        (has_a_blank(citation) && !is_to_be_written(wording, head, citation))
            || (citation.is_firm()
                && (is_called_section || !citation.name.starts_with(char::is_lowercase)))
    });
    if citations.is_empty() && !ends_in_section(&terms) {
        citations.extend(entry_of_run(wording.text, head));
    }
    if !citations.is_empty() || !is_called_section {
        return citations;
    }
    let head = before_first(head, &[':', ')', '`']).trim_end_matches(['.', ' ']);
    if head.starts_with('§') || ends_in_section(&wording.look_up(head)) {
        unquoted(wording, head)
    } else {
        Vec::new()
    }
}

/// A few words that ask for one run's part of a file: `the section for [client]`, `this client's row`, `#[client]`.
fn entry_of_run(text: &str, phrase: &str) -> Option<Citation> {
    const MOST_WORDS: usize = 8;
    let phrase = phrase.split(['.', ')']).next()?.trim();
    let words = Words::new(phrase);
    let names_an_entry = phrase.starts_with('#')
        || words
            .iter()
            .any(|word| ["section", "row", "rows", "entry"].contains(&word));
    let says_whose = pattern::blank(phrase).is_some()
        || phrase.contains("'s ")
        || phrase.contains("’s ")
        || phrase.contains("for this ");
    let is_plain = words.iter().count() <= MOST_WORDS && next_quote(phrase).is_none();
    let citation = || {
        Citation::new(
            Span::of(phrase, text),
            phrase.to_owned(),
            CitationKind::Loose,
        )
    };
    (names_an_entry && says_whose && is_plain).then(citation)
}

/// `"[client]"` names each run's own section.
fn has_a_blank(citation: &Citation) -> bool {
    pattern::blank(&citation.name).is_some()
}

/// `and open with "Dear [client]"` is no scope. In doubt a quote is one, since the file may hold other clients' entries.
fn is_to_be_written(wording: Wording, remark: &str, quote: &Citation) -> bool {
    const PARTS: [&str; 8] = [
        "row", "rows", "entry", "entries", "line", "lines", "part", "block",
    ];
    let before = &wording.text[Span::of(remark, wording.text).start..quote.span.start];
    // A line that opens with a letter, as in `b. Log it`, is a step of its own. Any other continues the one above.
    let line = after_last(before, &['\n']).trim_start();
    let is_a_step = matches!(line.as_bytes(), [b'a'..=b'z', b'.' | b')', b' ', ..]);
    let before = if is_a_step { line } else { before };
    let names_a_part = wording.look_up(remark).has(Term::Section)
        || Words::new(before).iter().any(|word| PARTS.contains(&word));
    let lead_in = wording.look_up(before);
    let is_code = before.matches('`').count() % 2 == 1;
    let has_own_words =
        !Words::new(&pattern::fill(&quote.name, |_| Some(String::new()))).is_empty();
    let is_ordered = lead_in.has(Term::Write) || lead_in.ends_with(Term::With);
    is_ordered && (is_code || has_own_words) && !names_a_part
}

/// Whether "section" is the last word or, as in "Tone section only", the one before it.
fn ends_in_section(terms: &Terms) -> bool {
    terms
        .places(Term::Section)
        .any(|place| place.end + 1 >= terms.word_count())
}

/// The sections that the words before a path name: `the "Tone" section of`.
pub fn before_path(wording: Wording, lead_in: Span) -> Vec<Citation> {
    let words = after_last(&wording.text[lead_in], &[':']);
    let terms = wording.look_up(words);
    if (words.trim_end().ends_with(" of") || words.trim_end().ends_with(" in"))
        && let Some(entry) = entry_of_run(wording.text, words)
    {
        return vec![entry];
    }
    if !terms
        .places(Term::Section)
        .any(|place| place.end + 1 == terms.word_count())
    {
        return Vec::new();
    }
    let mut citations = quoted(wording, words);
    citations.retain(|citation| citation.is_firm() || has_a_blank(citation));
    citations
}

fn quoted(wording: Wording, scope: &str) -> Vec<Citation> {
    let (mut names, mut between) = (Vec::new(), Vec::new());
    let mut rest = scope;
    while let Some((gap, name, after)) = next_quote(rest) {
        between.push(gap);
        names.push(name.trim());
        rest = after;
    }
    if names.is_empty() {
        return Vec::new();
    }
    between.push(before_first(rest, &['(', ';', '—']));
    let gaps: Vec<Terms> = between
        .iter()
        .map(|gap| wording.look_up(&without_brackets(gap)))
        .collect();
    let narrows =
        !gaps.iter().any(|gap| gap.has(Term::Widening)) && !gaps[0].opens_with(Term::Whole);

    // `Rows marked "High"` quotes a value; `"Tone"` and `especially the "Tone" section` quote a section.
    let opening_list = gaps
        .iter()
        .take_while(|gap| gap.consists_of(&JOINTS))
        .count();
    let mut is_called_section = false;
    let mut citations = Vec::new();
    for (at, name) in names.into_iter().enumerate().rev() {
        let (before, after) = (&gaps[at], &gaps[at + 1]);
        is_called_section =
            after.opens_with(Term::Section) || (is_called_section && after.consists_of(&JOINTS));
        let is_name =
            !Words::new(name).is_empty() && !pattern::is_pattern(&name.replace(['*', '?'], ""));
        let is_dash = ["-", "–", "..", "...", "…"].contains(&between[at].trim());
        // `The "why" behind each rule` quotes a word of its sentence.
        let is_in_a_sentence = at >= opening_list
            || (name.starts_with(char::is_lowercase)
                && !after.consists_of(&JOINTS)
                && !after.opens_with(Term::Column));
        let kind = if !is_name || (is_in_a_sentence && !is_called_section) {
            CitationKind::Loose
        } else if after.opens_with(Term::Column) {
            CitationKind::Column
        } else {
            CitationKind::Quoted
        };
        citations.push(Citation {
            span: Span::of(name, wording.text),
            name: name.to_owned(),
            kind,
            closes_range: at > 0
                && (is_dash || (before.has(Term::Through) && before.consists_of(&JOINTS))),
            narrows,
        });
    }
    citations.reverse();
    citations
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

fn without_brackets(text: &str) -> String {
    let mut parts = text.split('(');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        kept += part.split_once(')').map_or(part, |(_, after)| after);
    }
    kept
}

fn unquoted(wording: Wording, scope: &str) -> Vec<Citation> {
    let scope = scope.split(" (").next().unwrap_or(scope);
    // "Tone and voice section" is one name, and "Tone and Rules sections" are two.
    let is_one = scope.matches("section").count() == 1 && !scope.contains("sections");
    let mut citations = Vec::new();
    for listed in scope.split([',', '+', ';', '§']) {
        let is_called_section = ends_in_section(&wording.look_up(listed));
        for item in listed.split(if is_one { "\n" } else { " and " }) {
            for (at, end) in item.split(" through ").enumerate() {
                let Some(span) = name_in(wording, end) else {
                    continue;
                };
                // "Relevant section" names none.
                let is_name = wording.text[span].starts_with(char::is_uppercase)
                    && !wording.terms(span).has(Term::Vague);
                let kind = if is_name && (is_called_section || scope.starts_with('§')) {
                    CitationKind::Named
                } else {
                    CitationKind::Loose
                };
                citations.push(Citation {
                    closes_range: at > 0,
                    ..Citation::new(span, wording.text[span].to_owned(), kind)
                });
            }
        }
    }
    citations
}

/// `Tone` in `only the Tone section`.
fn name_in(wording: Wording, words: &str) -> Option<Span> {
    let is_part_of_name = |word: &&str| {
        !wording
            .look_up(word)
            .consists_of(&[Term::Section, Term::Article])
    };
    let mut spans = words
        .split_whitespace()
        .filter(is_part_of_name)
        .map(|word| Span::of(word.trim_matches(['`', '*', '#']), wording.text));
    let first = spans.next()?;
    Some(Span::new(
        first.start,
        spans.next_back().unwrap_or(first).end,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Document, section};
    use crate::text::Encoding;

    fn selected(scope: &str) -> Option<String> {
        let text = "# Voice\n## 1. **Tone** 🎙\nt\n### Deep\nd\n## Rules\nr\n## Examples\ne\n";
        let document = Document::new("/v.md".as_ref(), text.into(), Encoding::PLAIN);
        let wording = Wording {
            text: scope,
            vocabulary: &Default::default(),
        };
        let citations = in_cell(wording, Span::new(0, scope.len()));
        let spans = section::select(&document, &citations)?;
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
