//! Writing a contract's parts the way that its neighbours are written.

use std::fmt::Display;
use std::rc::Rc;

use itertools::Itertools;

use super::Plan;
use crate::model::{Document, Part, PartKind, StageName};
use crate::path;
use crate::reading::{Column, Place, Role, Vocabulary, Wording, columns};
use crate::syntax::{Row, Table};
use crate::text::{Encoding, Span, before_first};
use crate::workspace::{Contract, Link};

const REFERENCE: &str = "Reference";
const WHOLE: &str = "Full file";

/// One row or bullet of Inputs or Outputs.
pub(super) struct Entry {
    pub label: String,
    /// With its backticks, or words in place of a path.
    pub place: String,
    pub remark: String,
}

impl Entry {
    pub fn new(label: &str, path: &str, remark: &str) -> Self {
        Self {
            label: label.to_owned(),
            place: format!("`{path}`"),
            remark: remark.to_owned(),
        }
    }
}

pub(super) fn table_row(cells: impl IntoIterator<Item = impl Display>) -> String {
    format!("| {} |", cells.into_iter().join(" | "))
}

/// `02-fact-check` as `Fact check`.
pub fn title_of(name: &str) -> String {
    let words = StageName::parse(name)
        .map(|name| name.slug)
        .filter(|slug| !slug.is_empty())
        .unwrap_or(name)
        .replace(['-', '_'], " ");
    let mut letters = words.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// The contracts to take after, the nearest first. With none, the method's own tables are written.
pub(super) struct Dialect(pub Vec<Rc<Contract>>);

impl Dialect {
    pub fn line_end(&self) -> &'static str {
        self.0.first().map_or("\n", |model| model.line_end())
    }

    /// The nearest contract that has a part, and that part.
    fn model(&self, kind: PartKind) -> Option<(&Document, &Part)> {
        self.0
            .iter()
            .find_map(|model| Some((&*model.document, model.meaning.part(kind)?)))
    }

    /// A whole contract, with `\n` for its line ends.
    pub fn contract(
        &self,
        folder_name: &str,
        inputs: &[Entry],
        outputs: &[Entry],
        steps: &[String],
    ) -> String {
        let mut parts = vec![self.part(PartKind::Inputs, inputs), self.process(steps)];
        let mut after_outputs = Vec::new();
        for kind in [PartKind::Checkpoints, PartKind::Audit] {
            let gate = self.gate(kind, steps.len());
            if self.follows_outputs(kind) {
                after_outputs.extend(gate);
            } else {
                parts.extend(gate);
            }
        }
        parts.push(self.part(PartKind::Outputs, outputs));
        parts.extend(after_outputs);
        format!(
            "# {}\n\nSay in one sentence what this stage does.\n\n{}\n",
            self.title(folder_name),
            parts.join("\n\n")
        )
    }

    /// A contract's title, numbered as the neighbours number theirs.
    fn title(&self, folder_name: &str) -> String {
        let words = title_of(folder_name);
        let Some(name) = StageName::parse(folder_name) else {
            return words;
        };
        let like = |model: &str| {
            let digits = StageName::number_in_title(model)?;
            let number = Span::of(digits, model);
            let (before, after) = (&model[..number.start], &model[number.end..]);
            let between = &after[..after.find(char::is_alphanumeric)?];
            if between.is_empty() {
                return None;
            }
            if !between.contains(' ') {
                return Some(format!("{before}{folder_name}"));
            }
            let label = name.label_of_width(digits.len().min(name.width));
            Some(format!("{before}{label}{between}{words}"))
        };
        self.0
            .iter()
            .find_map(|model| like(&model.text[model.outline().title()?.title]))
            .unwrap_or_else(|| format!("Stage {}: {words}", name.label()))
    }

    /// Whether a part comes after Outputs in the nearest neighbour that has both.
    fn follows_outputs(&self, kind: PartKind) -> bool {
        for model in &self.0 {
            if let Some(part) = model.meaning.part(kind)
                && let Some(outputs) = model.meaning.part(PartKind::Outputs)
            {
                return part.span.start > outputs.span.start;
            }
        }
        false
    }

    /// A part's heading, or its bold label. A number or a tail belongs to the neighbour, and is left behind.
    fn opening(&self, kind: PartKind) -> String {
        let Some((model, &Part { title, .. })) = self.model(kind) else {
            return format!("## {kind}");
        };
        let words = before_first(&model.text[title], &['('])
            .trim_start_matches(|c: char| c.is_ascii_digit() || ". ".contains(c))
            .trim();
        let mut headings = model.headings().iter();
        match headings.find(|heading| heading.title == title) {
            Some(heading) => format!("{} {words}", "#".repeat(heading.level.max(2))),
            None => format!("**{}**:", words.trim_end_matches(':')),
        }
    }

    /// A section for a person's review or for checks, if half of the neighbours have one. `step` is the one that it follows.
    fn gate(&self, kind: PartKind, step: usize) -> Option<String> {
        const CHECK: &str = "Say here what to check before the next stage runs.";
        let has_one = |model: &&Rc<Contract>| model.meaning.part(kind).is_some();
        if 2 * self.0.iter().filter(has_one).count() < self.0.len() {
            return None;
        }
        let (model, part) = self.model(kind)?;
        let opening = self.opening(kind);
        let Some(table) = table_in(model, part.span) else {
            return Some(format!("{opening}\n\n{CHECK}"));
        };
        let mut cells = vec![String::new(); table.titles().len()];
        *cells.last_mut()? = CHECK.to_owned();
        if cells.len() > 1 {
            cells[0] = match kind {
                PartKind::Checkpoints => step.to_string(),
                _ => "The result".to_owned(),
            };
        }
        let header = header_like(model, table);
        Some(format!("{opening}\n\n{header}{}", table_row(cells)))
    }

    pub fn process(&self, steps: &[String]) -> String {
        let mut steps = (1..)
            .zip(steps)
            .map(|(number, step)| format!("{number}. {step}"));
        let opening = self.opening(PartKind::Process);
        format!("{opening}\n\n{}", steps.join("\n"))
    }

    pub fn part(&self, kind: PartKind, entries: &[Entry]) -> String {
        let usual = match kind {
            PartKind::Inputs => {
                "## Inputs\n| Source | File/Location | Section/Scope | Why |\n|---|---|---|---|\n"
            }
            _ => "## Outputs\n| Artifact | Location | Format |\n|---|---|---|\n",
        };
        let usual = Document::new("".as_ref(), usual.to_owned(), Encoding::PLAIN);
        let (model, span) = match self.model(kind) {
            Some((model, part)) => (model, part.span),
            None => (&usual, Span::new(0, usual.text.len())),
        };
        let header = table_in(model, span).map(|table| header_like(model, table));
        let (opening, header) = (self.opening(kind), header.unwrap_or_default());
        let mut lines = entries.iter().map(|entry| line(model, span, kind, entry));
        format!("{opening}\n\n{header}{}", lines.join("\n"))
    }
}

fn header_like(model: &Document, table: &Table) -> String {
    let names = table.titles().iter().map(|&cell| model.text[cell].trim());
    let dashes = table.titles().iter().map(|_| "---");
    format!("{}\n{}\n", table_row(names), table_row(dashes))
}

/// The words that open a path's row or bullet: its first cell, or what stands before a colon.
pub(super) fn label_of(link: Link<'_>) -> Option<&str> {
    let before = link.source.text[link.reference.sides()[0]].trim_start_matches('|');
    let (label, _) = before.split_once('|').or_else(|| before.split_once(':'))?;
    let label = label.trim().trim_matches('*');
    if label.is_empty() || label.contains(['`', '/']) {
        return None;
    }
    Some(label)
}

/// The first table with a header in a part.
fn table_in(model: &Document, part: Span) -> Option<&Table> {
    let is_inside = |header: &Row| part.covers(header.span);
    let mut tables = model.outline().tables();
    tables.find(|table| table.header.as_ref().is_some_and(is_inside))
}

/// An entry as a row of the part's table, or else as a bullet like its others.
fn line(model: &Document, part: Span, kind: PartKind, entry: &Entry) -> String {
    let text = &model.text;
    let is_input = kind == PartKind::Inputs;
    let says_layer = is_input && (text[part].contains("Layer 4") || text[part].contains("Layer 3"));
    let label = match entry.label.as_str() {
        REFERENCE if says_layer => "Layer 3 (reference)",
        label if says_layer && !label.contains("Layer") => "Layer 4 (working)",
        label => label,
    };
    if let Some(table) = table_in(model, part) {
        return row_like(text, table, label, entry);
    }
    let opening = first_bullets_opening(model, part);
    let label = if !is_input {
        String::new()
    } else if opening.ends_with(":**") {
        format!("**{label}:** ")
    } else if opening.ends_with("**:") {
        format!("**{label}**: ")
    } else if opening.ends_with(':') || says_layer {
        format!("{label}: ")
    } else {
        String::new()
    };
    format!("{} {label}{}", bullet_marker(model, part), entry.place)
}

/// What stands before the path in a part's first bullet.
fn first_bullets_opening(model: &Document, part: Span) -> &str {
    model
        .outline()
        .texts()
        .find(|block| block.marker.is_some() && part.covers(block.span))
        .and_then(|first| model.text[first.span].split_once('`'))
        .map_or("", |(opening, _)| opening.trim_end())
}

/// The `-`, `*` or `+` that a part's bullets open with.
fn bullet_marker(model: &Document, part: Span) -> &str {
    model
        .outline()
        .texts()
        .filter_map(|block| block.marker)
        .find(|&marker| part.covers(marker) && model.text[marker].len() == 1)
        .map_or("-", |marker| &model.text[marker])
}

/// An entry as a row with the columns of a table.
fn row_like(text: &str, table: &Table, label: &str, entry: &Entry) -> String {
    const PATHS: Column = Column::Paths(Place::Inputs);
    let vocabulary = &Vocabulary::default();
    let columns = columns(Wording { text, vocabulary }, table, Place::Inputs);
    let path_columns = columns.iter().positions(|one| *one == PATHS).collect_vec();
    // `File | Location` takes the name and the folder apart.
    let (first_place, other_place) = match entry.place.trim_matches('`').rsplit_once('/') {
        Some((folder, name)) if path_columns.len() > 1 && !name.is_empty() => {
            (format!("`{name}`"), format!("`{folder}/`"))
        }
        _ => (entry.place.clone(), String::new()),
    };
    let mut words = [label, &entry.remark].into_iter();
    let mut cells = Vec::new();
    for (at, &column) in columns.iter().enumerate() {
        let cell = match column {
            PATHS if at == path_columns[0] => &first_place,
            PATHS => &other_place,
            Column::Scope => WHOLE,
            Column::Required => "Yes",
            Column::Label | Column::Task => words.next().unwrap_or_default(),
            Column::Remark => words.by_ref().last().unwrap_or_default(),
            Column::Paths(_) | Column::Skipped => "",
        };
        cells.push(cell);
    }
    table_row(cells)
}

pub(super) fn output_entry(path: &str) -> Entry {
    let name = path::segments(path).next_back().unwrap_or(path);
    let after_blanks = before_first(name, &['.']).rsplit([']', '>', '}']).next();
    let stem = after_blanks.unwrap_or(name).trim_start_matches(['-', '_']);
    let format = if path::is_markdown(name) {
        "Markdown"
    } else {
        ""
    };
    Entry::new(&title_of(stem), path, format)
}

pub(super) fn conversation() -> Entry {
    Entry {
        label: "User".to_owned(),
        place: "(conversation)".to_owned(),
        remark: "What to work on".to_owned(),
    }
}

pub(super) fn usual_steps(output: &str) -> Vec<String> {
    vec![
        "Read the inputs above, and nothing else.".to_owned(),
        "Describe the work of this stage here, one step a line.".to_owned(),
        format!("Write the result to `{output}`."),
        "Stop, and ask the person to review it before anything else runs.".to_owned(),
    ]
}

/// Declares one more output in a contract.
pub fn add_output(contract: &Contract, path: &str) -> Plan {
    add_entry(contract, PartKind::Outputs, output_entry(path), "")
}

/// Lists one more reference among a contract's inputs. `scope` cites its sections, or is empty.
pub fn add_input(contract: &Contract, path: &str, scope: &str) -> Plan {
    let entry = Entry::new(REFERENCE, path, "");
    add_entry(contract, PartKind::Inputs, entry, scope)
}

fn add_entry(contract: &Contract, kind: PartKind, entry: Entry, scope: &str) -> Plan {
    let Some(part) = contract.meaning.part(kind) else {
        let part = Dialect(Vec::new()).part(kind, &[entry]);
        return Plan::appending(&contract.document, &part);
    };
    let last_row = table_in(contract, part.span).and_then(|table| match table.rows.last() {
        Some(row) => Some(row.span),
        // The line of dashes.
        None => {
            let lines = contract.lines();
            lines.get(lines.number_at(table.header.as_ref()?.span.end) + 1)
        }
    });
    let mut listed = contract
        .meaning
        .paths_in(part.span)
        .iter()
        .filter(|(_, reading)| {
            reading.is_leading() && reading.role != Role::Excluded && !reading.is_conditional()
        });
    let last = last_row
        .or(listed.next_back().map(|(path, _)| path.entry))
        .unwrap_or(part.title);
    let mut new = line(contract, part.span, kind, &entry);
    if !scope.is_empty() {
        new = if new.contains(WHOLE) {
            new.replace(WHOLE, scope)
        } else {
            new.replace(&entry.place, &format!("{} § {scope}", entry.place))
        };
    }
    let mut end = last.end;
    let mut from_last = contract
        .outline()
        .texts()
        .skip_while(|block| block.span != last);
    if let Some(item) = from_last.next()
        && let Some(marker) = item.marker
    {
        // What is nested under the last item stays with it.
        end = from_last
            .take_while(|block| block.depth > item.depth)
            .take_while(|block| part.span.covers(block.span))
            .last()
            .map_or(end, |block| block.span.end);
        let written = &contract.text[marker];
        let digits = written.trim_end_matches(['.', ')']);
        if let Ok(number) = digits.parse::<u32>() {
            let mark = &written[digits.len()..];
            new.replace_range(..1, &format!("{}{mark}", number + 1));
        }
    }
    let mut plan = Plan::default();
    plan.insert_below(&contract.document, end, &new);
    plan
}

/// Adds a missing Inputs, Process or Outputs to a contract, in the dialect of its siblings.
pub fn add_part(
    contract: &Contract,
    kind: PartKind,
    siblings: Vec<Rc<Contract>>,
    output: &str,
) -> Plan {
    let dialect = Dialect(siblings);
    let text = match kind {
        PartKind::Inputs => dialect.part(kind, &[conversation()]),
        PartKind::Process => dialect.process(&usual_steps(output)),
        _ => dialect.part(kind, &[output_entry(output)]),
    };
    let later = PartKind::ALL.into_iter().skip_while(|other| *other != kind);
    let Some(next) = later
        .filter_map(|other| contract.meaning.part(other))
        .map(|part| part.span.start)
        .min()
    else {
        return Plan::appending(&contract.document, &text);
    };
    let mut plan = Plan::default();
    plan.insert_above(&contract.document, next, &format!("{text}\n"));
    plan
}
