//! A questionnaire, taken apart into its questions and what it says under each.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Document;
use crate::model::placeholder::{self, Placeholder};
use crate::syntax::{Block, Table, Text};
use crate::text::Span;
use crate::words;

/// What a line under a question is for, by the words before its colon.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Blanks,
    Files,
    Type,
    Options,
    Default,
    Example,
    IfYes,
    IfNo,
}

#[rustfmt::skip]
const LABELS: [(Label, &[&str]); 8] = [
    (Label::Blanks, &["placeholder", "placeholders", "fills", "variable", "variables", "answer", "your answer", "platzhalter", "marcador"]),
    (Label::Files, &["file", "files", "used in", "dateien", "archivos", "arquivos", "fichiers"]),
    (Label::Type, &["type", "typ", "tipo"]),
    (Label::Options, &["options", "choices", "optionen", "opciones", "opções", "opzioni", "opties"]),
    (Label::Default, &["default", "defaults", "standard", "por defecto", "padrão", "par défaut", "predefinito"]),
    (Label::Example, &["example", "examples", "beispiel", "ejemplo", "exemplo", "exemple", "esempio", "voorbeeld"]),
    (Label::IfYes, &["if yes", "yes", "wenn ja", "si sí", "se sim", "si oui"]),
    (Label::IfNo, &["if no", "no", "if not", "wenn nein", "si no", "se não", "si non"]),
];

pub struct Questionnaire {
    pub document: Arc<Document>,
    series: BTreeSet<String>,
}

/// A heading, a numbered item or a row, with the lines that belong to it. Most are questions.
pub(super) struct Entry {
    /// Its own words, without a number, markup or blanks.
    pub words: String,
    pub span: Span,
    pub is_a_heading: bool,
    pub fields: Vec<Field>,
    is_put_as_a_question: bool,
    /// How deep in its list it is, if it is an item.
    depth: Option<usize>,
}

/// One line under a question.
pub(super) struct Field {
    pub label: Option<Label>,
    /// What follows a label that is known, or else all of the line.
    pub value: String,
    /// The items of a list below it.
    items: Vec<String>,
    span: Span,
    depth: Option<usize>,
}

/// One answer that a question offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Choice {
    /// What is filled in
    pub value: String,
    /// What the questionnaire says of it
    pub detail: Option<String>,
}

/// `PILLAR_3` and `PILLAR_N` are one series, which a questionnaire names by any member.
fn series(name: &str) -> String {
    name.split('_')
        .filter(|word| *word != "N" && !word.bytes().all(|b| b.is_ascii_digit()))
        .join("_")
}

impl Questionnaire {
    pub(super) fn new(document: Arc<Document>) -> Self {
        let series = placeholder::find(&document.text)
            .filter(Placeholder::is_real)
            .map(|found| series(found.name))
            .collect();
        Self { document, series }
    }

    pub fn asks_for(&self, name: &str) -> bool {
        self.series.contains(&series(name))
            || placeholder::mentions(&self.document.text, name)
                .next()
                .is_some()
    }

    /// Where the entry that asks for a blank stands among `entries`, and where it names the blank.
    pub(super) fn place_of(
        &self,
        entries: &[Entry],
        name: &str,
        is_yes_or_no: bool,
    ) -> Option<(usize, usize)> {
        let (text, own_series) = (&self.document.text, series(name));
        let by_name = placeholder::mentions(text, name).map(|span| (false, span.start));
        let by_series = placeholder::find(text)
            .filter(|found| series(found.name) == own_series)
            .map(|found| (true, found.name_span.start));
        // An introduction, or a note on another question, may name a blank too.
        let ranked = by_name.chain(by_series).filter_map(|(is_another, offset)| {
            let at = entries
                .partition_point(|entry| entry.span.start <= offset)
                .checked_sub(1)?;
            let entry = &entries[at];
            let is_in_a_remark = entry
                .fields
                .iter()
                .any(|field| field.span.touches(offset) && field.label != Some(Label::Blanks));
            let is_of_another_type = is_yes_or_no && !entry.takes_yes_or_no();
            let rank = (
                !entry.is_a_question(),
                is_another,
                is_of_another_type,
                is_in_a_remark,
            );
            Some((rank, at, offset))
        });
        ranked.min().map(|(_, at, offset)| (at, offset))
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        let (text, outline) = (&self.document.text, self.document.outline());
        let mut entries: Vec<Entry> = Vec::new();
        for block in &outline.blocks {
            match block {
                Block::Heading(at) => {
                    let heading = outline.headings[*at];
                    entries.push(Entry {
                        is_a_heading: true,
                        ..Entry::new(&text[heading.title], heading.span)
                    });
                }
                Block::Table(table) => add_rows(text, table, &mut entries),
                Block::Text(block) => add_text(text, block, &mut entries),
                Block::Fence(_) | Block::Hidden(_) => {}
            }
        }
        entries
    }
}

fn add_text(text: &str, block: &Text, entries: &mut Vec<Entry>) {
    let written = &text[block.span];
    let depth = block.marker.map(|_| block.depth);
    let field = Field::new(written, block.span, depth);
    let own = Entry {
        depth,
        ..Entry::new(written, block.span)
    };
    let belongs_to = |entry: &&mut Entry| {
        let is_inside = entry.depth.is_some() && depth > entry.depth;
        let is_beside = entry.depth.is_some() && !is_inside;
        let is_a_remark = entry.is_a_question() && !own.is_put_as_a_question && !is_beside;
        field.label.is_some() || own.words.is_empty() || is_inside || is_a_remark
    };
    let Some(entry) = entries.last_mut().filter(belongs_to) else {
        return entries.push(own);
    };
    entry.span.end = block.span.end;
    match entry.fields.last_mut() {
        Some(above) if depth > above.depth && field.label.is_none() && above.takes_items() => {
            above.span.end = block.span.end;
            above.items.push(words::one_line(written));
        }
        _ => entry.fields.push(field),
    }
}

/// A row that names a blank is a question, and its columns are its fields.
fn add_rows(text: &str, table: &Table, entries: &mut Vec<Entry>) {
    let label_over = |column: usize| label_of(&text[*table.titles().get(column)?]);
    for row in &table.rows {
        let (mut own, mut fields) = (Vec::new(), Vec::new());
        for (column, &cell) in row.cells.iter().enumerate() {
            match label_over(column) {
                None => own.push(Entry::new(&text[cell], row.span)),
                label => fields.push(Field {
                    label,
                    value: text[cell].trim().to_owned(),
                    items: Vec::new(),
                    span: cell,
                    depth: None,
                }),
            }
        }
        own.retain(|entry| !entry.words.is_empty());
        let wording = own
            .into_iter()
            .min_by_key(|entry| !entry.is_put_as_a_question);
        if let Some(entry) = wording
            && placeholder::find(&text[row.span]).next().is_some()
        {
            entries.push(Entry { fields, ..entry });
        }
    }
}

fn label_of(written: &str) -> Option<Label> {
    let words = written.replace('*', "").to_lowercase();
    let words = words.split('(').next().unwrap_or_default().trim();
    let known = LABELS.iter().find(|(_, names)| names.contains(&words));
    known.map(|(label, _)| *label)
}

impl Entry {
    fn new(written: &str, span: Span) -> Self {
        let mut rest = written.to_owned();
        for found in placeholder::find(written) {
            rest = rest.replace(&written[found.span], "");
        }
        let rest = words::one_line(&rest.replace(['`', '*'], ""));
        let numbered = rest
            .trim_start()
            .strip_prefix('Q')
            .filter(|number| number.starts_with(|c: char| c.is_ascii_digit()))
            .map(|number| number.trim_start_matches(char::is_alphanumeric));
        let words = numbered
            .unwrap_or(&rest)
            .trim_start_matches(|c: char| !c.is_alphabetic() && c != '¿')
            .trim_end_matches(|c: char| !c.is_alphanumeric() && !"?？)".contains(c));
        Self {
            is_put_as_a_question: numbered.is_some() || words.contains(['?', '？']),
            words: words.to_owned(),
            span,
            is_a_heading: false,
            fields: Vec::new(),
            depth: None,
        }
    }

    pub fn is_a_question(&self) -> bool {
        self.is_put_as_a_question || self.fields.iter().any(|field| field.label.is_some())
    }

    /// Whether it lists the blanks that its answer fills, and this is not one of them.
    pub fn only_remarks_on(&self, name: &str) -> bool {
        self.value_of(Label::Blanks).is_some_and(|list| {
            let listed = placeholder::find(&list)
                .map(|blank| series(blank.name))
                .collect_vec();
            !listed.is_empty() && !listed.contains(&series(name))
        })
    }

    pub fn takes_yes_or_no(&self) -> bool {
        let says_so = |kind: String| kind.to_lowercase().starts_with("yes");
        self.value_of(Label::Type).is_some_and(says_so)
            || self.value_of(Label::IfYes).is_some()
            || self.value_of(Label::IfNo).is_some()
    }

    fn fields_with(&self, label: Label) -> impl Iterator<Item = &Field> {
        self.fields
            .iter()
            .filter(move |field| field.label == Some(label))
    }

    /// The value of each line with a label.
    pub fn values_of(&self, label: Label) -> Vec<String> {
        let values = self.fields_with(label).map(Field::with_items);
        values.filter(|value| !value.is_empty()).collect()
    }

    pub fn value_of(&self, label: Label) -> Option<String> {
        Some(self.values_of(label).join("; ")).filter(|value| !value.is_empty())
    }

    /// A default that can be taken as it stands loses its quotes. "None (required)" is no default.
    pub fn default(&self) -> Option<String> {
        let value = self.value_of(Label::Default)?;
        let opening = value.trim_start_matches('(').to_lowercase();
        let is_absent = opening.starts_with("no default")
            || (opening.starts_with("none") && opening.contains("required"));
        (!is_absent).then(|| unquoted(&value).to_owned())
    }

    pub fn options(&self) -> Vec<Choice> {
        let Some(field) = self.fields_with(Label::Options).next() else {
            return Vec::new();
        };
        let written = if field.items.is_empty() {
            split_list(&field.value)
        } else {
            field.items.iter().map(String::as_str).collect()
        };
        written.into_iter().filter_map(Choice::new).collect()
    }

    /// Its lines that have no place of their own in a prompt.
    pub fn notes(&self) -> Vec<String> {
        let note = |field: &Field| match field.label {
            None => Some(field.with_items()),
            Some(Label::IfYes) => Some(format!("If yes: {}", field.with_items())),
            Some(Label::IfNo) => Some(format!("If no: {}", field.with_items())),
            Some(_) => None,
        };
        self.fields.iter().filter_map(note).collect()
    }
}

impl Field {
    fn new(written: &str, span: Span, depth: Option<usize>) -> Self {
        let labelled = written
            .split_once([':', '：'])
            .and_then(|(label, value)| Some((label_of(label)?, value)));
        let value = labelled.map_or(written, |(_, value)| value.trim_start_matches('*'));
        Self {
            label: labelled.map(|(label, _)| label),
            value: words::one_line(value.trim()),
            items: Vec::new(),
            span,
            depth,
        }
    }

    /// A list after a paragraph is its own, unless the paragraph is a bare label.
    fn takes_items(&self) -> bool {
        self.depth.is_some() || self.value.is_empty()
    }

    fn with_items(&self) -> String {
        let all = format!("{} {}", self.value, self.items.join("; "));
        all.trim().to_owned()
    }
}

impl Choice {
    /// `Bold (challenge an assumption)`, `**Blue:** calm` and `Blue -- calm` each have a value and a detail.
    fn new(written: &str) -> Option<Self> {
        let written = written.replace("**", "");
        let cuts = [": ", " -- ", " — ", " - ", " ("].map(|mark| written.split_once(mark));
        let first = cuts
            .into_iter()
            .flatten()
            .min_by_key(|(value, _)| value.len());
        let (value, detail) = first.unwrap_or((&written, ""));
        let is_in_brackets = written[value.len()..].starts_with(" (");
        let detail = detail
            .strip_suffix(')')
            .filter(|_| is_in_brackets)
            .unwrap_or(detail);
        let value = unquoted(value.trim());
        (!value.is_empty()).then(|| Self {
            value: value.to_owned(),
            detail: (!detail.is_empty()).then(|| detail.to_owned()),
        })
    }
}

fn unquoted(value: &str) -> &str {
    let inside = |quote: char| {
        let inside = value.strip_prefix(quote)?.strip_suffix(quote)?;
        (!inside.contains(quote)).then_some(inside)
    };
    inside('"').or_else(|| inside('`')).unwrap_or(value)
}

/// The parts between commas, bars or spaced slashes that are not in brackets.
fn split_list(list: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, c) in list.char_indices() {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '/' if !list[..at].ends_with(' ') => {}
            ',' | '|' | '/' if depth == 0 => {
                parts.push(list[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(list[start..].trim().trim_start_matches("or "));
    parts
}
