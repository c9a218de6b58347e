//! The flag for a blank that was left in: `[DATE]`, `{{NAME}}`, `<your name>`, `$X,XXX` or TBD.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;

use super::flag::{Flag, FlagKind};
use crate::model::Document;
use crate::path;
use crate::text::Span;
use crate::trace::passages::{Passage, Shape, is_among, is_prose, passages};
use crate::trace::words::{self, key_of};

/// The longest text between brackets that is taken for a blank, in bytes.
const LONGEST: usize = 80;
/// What writers leave where something is still to come.
const MARKS: [&str; 10] = [
    "TBD",
    "TBC",
    "TBA",
    "TODO",
    "FIXME",
    "TK",
    "TKTK",
    "tbd",
    "tbc",
    "PLACEHOLDER",
];
/// Those that are more than one word.
const FILLERS: [&str; 7] = [
    "Lorem ipsum",
    "Lorem Ipsum",
    "lorem ipsum",
    "T.B.D.",
    "T.B.C.",
    "DD/MM/YYYY",
    "MM/DD/YYYY",
];
/// Few passages have any of those, or an `X`, and the others need no look at each word.
static SIGNS: LazyLock<Option<AhoCorasick>> =
    LazyLock::new(|| AhoCorasick::new(MARKS.iter().chain(&FILLERS).chain(&["X"])).ok());
/// A blank is named after one of these.
static FIELDS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
    words::keys_of(
        "name date address client customer company recipient sender price amount cost fee rate total email phone \
         number title link url website city town country location venue time deadline year month day signature \
         contact topic product project organisation organization business firstname surname postcode quantity \
         duration placeholder here description summary details \
         datum kunde firma betrag preis ort nom adresse montant prix nombre fecha cliente precio nome data",
    )
});
/// Or it opens with one of these.
static ORDERS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
    words::keys_of(
        "insert add enter fill your todo tbd tbc paste describe specify confirm placeholder einfügen insérer insertar",
    )
});
/// What a script tells its speaker or its editor.
static DIRECTIONS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| {
    words::keys_of(
        "music pause beat sfx sound cut fade roll broll scene slide visual screen camera shot laughter laugh applause \
         silence inaudible crosstalk intro outro end transition card show vo sic redacted see source note",
    )
});

pub fn flags(output: &Document, is_for_a_client: bool) -> Vec<Flag> {
    let (text, name) = (output.text.as_str(), path::name(&output.path));
    let (mut blanks, mut tags) = (Vec::new(), FxHashSet::default());
    for passage in passages(name, text, &[Span::new(0, text.len())]) {
        let mut found = marks(text, passage.span);
        if is_prose(name) {
            found.extend(in_brackets(text, &passage, &mut tags));
        } else {
            let names = crate::model::placeholder::find(&text[passage.span])
                .filter(|found| found.is_real());
            found.extend(names.map(|found| Span::of(&text[passage.span][found.span], text)));
        }
        if !found.is_empty() {
            let asides = passage.asides(text);
            // A link to `{{URL}}` is as unfinished as any.
            let is_a_target =
                |span: &Span| text[..span.start].ends_with("](") && passage.shape != Shape::Code;
            blanks.extend(
                found
                    .into_iter()
                    .filter(|span| !is_among(&asides, span.start) || is_a_target(span)),
            );
        }
    }
    blanks.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    blanks.dedup_by(|next, kept| kept.overlaps(*next));
    let is_meant_to_have_blanks = name.to_lowercase().contains("template");
    // As in `Say "Good morning, [name]"`, where the reader fills it in.
    let is_in_a_script = |span: Span| {
        let before = &text[output.lines().around(span.start).start..span.start];
        before.matches(['"', '“', '”']).count() % 2 == 1 && text[span].contains(char::is_lowercase)
    };
    let flag = |span: Span| Flag {
        kind: FlagKind::Placeholder,
        span,
        text: text[span].to_owned(),
        message: format!(
            "{} was left in; fill it in, or take it out",
            crate::words::code(&text[span])
        ),
        about: None,
        is_minor: !is_prose(name)
            || is_meant_to_have_blanks
            || is_in_a_script(span)
            || tags.contains(&text[span])
            // In notes and forms, TBD and `{{NAME}}` are mostly meant.
            || !(is_for_a_client || text[span].starts_with(['[', '<'])),
    };
    blanks.into_iter().map(flag).collect()
}

/// TBD and its kin, `XXX` for digits, and filler text. One that is only spoken of, as in "no TBD is left", is none.
fn marks(text: &str, within: Span) -> Vec<Span> {
    let mut marks = Vec::new();
    if SIGNS
        .as_ref()
        .is_some_and(|signs| !signs.is_match(&text[within]))
    {
        return marks;
    }
    for mut span in words::spans(text, within) {
        let (word, before, after) = (
            &text[span],
            &text[within.start..span.start],
            &text[span.end..within.end],
        );
        let is_for_digits = word.bytes().all(|byte| byte == b'X')
            && (before.ends_with(['$', '€', '£'])
                || (word.len() > 1 && after.starts_with('%'))
                || word.len() > 2);
        let rest = &text[span.start..within.end];
        let filler = FILLERS.iter().find(|filler| rest.starts_with(*filler));
        if !(is_for_digits || filler.is_some() || MARKS.contains(&word)) {
            continue;
        }
        let is_quoted = before.ends_with(['"', '“', '\'']) && after.starts_with(['"', '”', '\'']);
        let is_denied = ["no ", "No ", "any ", "without ", "a ", "the "]
            .iter()
            .any(|word| {
                before.ends_with(word)
                    && !before[..before.len() - word.len()].ends_with(char::is_alphabetic)
            });
        let is_in_a_name = before.ends_with(['/', '_', '-'])
            || (after.starts_with(['/', '_']) && filler.is_none())
            || after.starts_with(".md");
        if is_for_digits {
            span.start -= before
                .chars()
                .next_back()
                .filter(|c| "$€£".contains(*c))
                .map_or(0, char::len_utf8);
            let more = after.len() - after.trim_start_matches(['X', ',', '.', '%', '-']).len();
            span.end += after[..more].trim_end_matches([',', '.', '-']).len();
        } else if let Some(filler) = filler {
            span.end = span.start + filler.len();
        }
        marks
            .extend((!is_quoted && !is_in_a_name && (is_for_digits || !is_denied)).then_some(span));
    }
    marks
}

/// `tags` gains what names no blank where it stands. `[CHECKED]` is then a tag after "with" too.
fn in_brackets<'a>(text: &'a str, passage: &Passage, tags: &mut FxHashSet<&'a str>) -> Vec<Span> {
    let (within, mut blanks) = (passage.span, Vec::new());
    for (at, opener) in text[within].match_indices(['[', '{', '<']) {
        let start = within.start + at;
        let (before, rest) = (&text[within.start..start], &text[start..within.end]);
        let (opener, closer) = match opener {
            _ if before.ends_with(opener)
                || before.ends_with(['$', '!', ']']) && opener != "[" && !is_a_field(rest) =>
            {
                continue;
            }
            "{" if rest.starts_with("{{") => ("{{", "}}"),
            "{" => ("{", "}"),
            "<" if rest.starts_with("<<") => ("<<", ">>"),
            "<" => ("<", ">"),
            "[" if rest.starts_with("[[") && is_a_field(rest) => ("[[", "]]"),
            _ => ("[", "]"),
        };
        let near = &rest[opener.len()..rest.floor_char_boundary(LONGEST)];
        let Some((inside, _)) = near.split_once(closer) else {
            continue;
        };
        let span = Span::new(start, start + opener.len() + inside.len() + closer.len());
        let stands_free = !before.ends_with(char::is_alphanumeric);
        let is_blank = match opener {
            "[[" => true,
            "{{" | "<<" => !inside.trim().is_empty() && !inside.contains(['<', '=', ':', '%']),
            _ if !stands_free => false,
            _ if !names_a_blank(inside, before) => {
                tags.extend((inside.len() > 1).then(|| &text[span]));
                false
            }
            "[" => !is_a_link(text, span, inside),
            // `{X}` is a set.
            "{" => inside.len() > 1 && !inside.contains([':', ',', '"', '=']),
            _ => !is_a_tag(text, inside),
        };
        blanks.extend(is_blank.then_some(span));
    }
    blanks
}

/// Whether some text opens with a blank that is plain in any brackets: `${NAME}` or `[[CLIENT_NAME]]`.
fn is_a_field(text: &str) -> bool {
    let inside = text.trim_start_matches(['[', '{']);
    let after = inside.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '_');
    let last_word = inside[..inside.len() - after.len()].rsplit('_').next();
    after.starts_with([']', '}']) && last_word.is_some_and(|word| FIELDS.contains(&key_of(word)))
}

/// Or a wikilink, a footnote, an image, a callout, a citation or an index.
fn is_a_link(text: &str, brackets: Span, inside: &str) -> bool {
    let (before, after) = (&text[..brackets.start], &text[brackets.end..]);
    let is_defined = || {
        text.to_lowercase()
            .contains(&format!("\n[{}]: ", inside.to_lowercase()))
    };
    inside.starts_with(['[', '^', '!', '@'])
        || after.starts_with(['(', '['])
        || before.ends_with(']')
        || (text.contains("]: ") && is_defined())
}

fn is_a_tag(text: &str, inside: &str) -> bool {
    inside.starts_with(['/', '!', ' '])
        || inside.contains(['=', '@', ':'])
        || text.contains(&format!("</{}>", inside.trim()))
}

/// Whether what stands between brackets asks for something, and is no tag, aside or stage direction.
fn names_a_blank(inside: &str, before: &str) -> bool {
    const LEADS: [&str; 14] = [
        "at", "on", "to", "of", "for", "by", "from", "in", "with", "is", "the", "Dear", "Hi",
        "Hello",
    ];
    let inside = inside.trim().trim_end_matches('\\');
    let name = inside.split([':', ',', '(', '—']).next().unwrap_or(inside);
    let keys = Vec::from_iter(words::keys(name));
    let (Some(first), Some(last)) = (keys.first(), keys.last()) else {
        return inside.starts_with("__") || inside.starts_with("??");
    };
    if ORDERS.contains(first) && !(inside.contains(':') && inside.starts_with("INSERT")) {
        return !keys[1..].iter().any(|key| DIRECTIONS.contains(key));
    }
    if keys.iter().any(|key| DIRECTIONS.contains(key)) || inside.contains(':') {
        return false;
    }
    let is_shouted = name.len() > 2 && name.chars().all(|c| c.is_uppercase() || "_ ".contains(c));
    let follows_a_lead = before
        .strip_suffix(' ')
        .and_then(|before| before.rsplit(' ').next())
        .is_some_and(|word| LEADS.contains(&word));
    let names_a_field = FIELDS.contains(last)
        || (FIELDS.contains(first)
            && (keys.get(1) == Some(&key_of("of"))
                || name.ends_with(|c: char| c.is_ascii_digit())
                    && keys.len() == 2
                    && name.len() < 12));
    (names_a_field && keys.len() <= 4)
        || (is_shouted && (follows_a_lead || name.contains('_')))
        || before.ends_with(['$', '€', '£'])
        || (name.bytes().all(|byte| byte == b'X')
            && before.contains(char::is_alphabetic)
            && !before.ends_with("| "))
        || ["YYYY", "yyyy"].iter().any(|year| name.contains(year))
}
