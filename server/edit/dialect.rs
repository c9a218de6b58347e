//! Writing a contract's parts the way that its neighbours are written.

use std::rc::Rc;

use super::Plan;
use crate::model::{Document, PartKind, StageName};
use crate::reading::{Column, Place, Role, Vocabulary, columns};
use crate::syntax::Row;
use crate::syntax::Table;
use crate::text::Span;
use crate::workspace::Contract;
use crate::workspace::Link;

const REFERENCE: &str = "Reference";
const WHOLE: &str = "Full file";

/// One row or bullet of Inputs or Outputs.
pub(super) struct Entry {
    pub label: String,
    /// With its backticks, or words in place of a path.
    pub place: String,
    pub remark: String,
}

pub(super) fn table_row(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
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

    fn model(&self, kind: PartKind) -> Option<(&Document, Span, Span)> {
        self.0.iter().find_map(|model| {
            model
                .meaning
                .part(kind)
                .map(|part| (&*model.document, part.title, part.span))
        })
    }

    /// A whole contract, with `\n` for its line ends.
    pub fn contract(
        &self,
        folder_name: &str,
        inputs: &[Entry],
        outputs: &[Entry],
        steps: &[String],
    ) -> String {
        let title = title_of(folder_name);
        let heading = StageName::parse(folder_name).map_or_else(
            || title.clone(),
            |name| {
                let models = self
                    .0
                    .iter()
                    .filter_map(|model| Some(&model.text[model.outline().title()?.title]));
                let like = |model: &str| {
                    let digits = StageName::number_in_title(model)?;
                    let (before, after) = (
                        &model[..Span::of(digits, model).start],
                        &model[Span::of(digits, model).end..],
                    );
                    let between =
                        &after[..after.find(char::is_alphanumeric).filter(|&at| at > 0)?];
                    let label = StageName {
                        width: digits.len().min(name.width),
                        ..name
                    }
                    .label();
                    Some(if between.contains(' ') {
                        format!("{before}{label}{between}{title}")
                    } else {
                        format!("{before}{folder_name}")
                    })
                };
                models
                    .into_iter()
                    .find_map(like)
                    .unwrap_or_else(|| format!("Stage {}: {title}", name.label()))
            },
        );
        let mut parts = vec![
            (PartKind::Inputs, self.part(PartKind::Inputs, inputs)),
            (PartKind::Process, self.process(steps)),
        ];
        parts.extend(
            [PartKind::Checkpoints, PartKind::Audit]
                .into_iter()
                .filter_map(|kind| Some((kind, self.gate(kind, steps.len())?))),
        );
        parts.push((PartKind::Outputs, self.part(PartKind::Outputs, outputs)));
        // A gate stands where the neighbour has it, which may be after Outputs.
        let follows_outputs = |kind| {
            let model = self.0.iter().find_map(|model| {
                model
                    .meaning
                    .part(kind)
                    .zip(model.meaning.part(PartKind::Outputs))
            });
            matches!(kind, PartKind::Checkpoints | PartKind::Audit)
                && model.is_some_and(|(gate, outputs)| gate.span.start > outputs.span.start)
        };
        parts.sort_by_key(|(kind, _)| follows_outputs(*kind));
        let parts: Vec<String> = parts.into_iter().map(|(_, text)| text).collect();
        format!(
            "# {heading}\n\nSay in one sentence what this stage does.\n\n{}\n",
            parts.join("\n\n")
        )
    }

    /// A part's heading, or its bold label. A number or a tail belongs to the neighbour, and is left behind.
    fn opening(&self, kind: PartKind) -> String {
        let Some((model, title, _)) = self.model(kind) else {
            return format!("## {}", kind.name());
        };
        let words = model.text[title]
            .split('(')
            .next()
            .unwrap_or_default()
            .trim_start_matches(|c: char| c.is_ascii_digit() || ". ".contains(c))
            .trim();
        match model
            .outline()
            .headings
            .iter()
            .find(|heading| heading.title == title)
        {
            Some(heading) => format!("{} {words}", "#".repeat(heading.level.max(2))),
            None => format!("**{}**:", words.trim_end_matches(':')),
        }
    }

    /// A section for a person's review or for checks, if half of the neighbours have one. `step` is the one that it follows.
    fn gate(&self, kind: PartKind, step: usize) -> Option<String> {
        const CHECK: &str = "Say here what to check before the next stage runs.";
        let with_one = self
            .0
            .iter()
            .filter(|model| model.meaning.part(kind).is_some())
            .count();
        let (model, _, span) = self.model(kind).filter(|_| 2 * with_one >= self.0.len())?;
        let Some(header) = table_in(model, span).and_then(|table| table.header.as_ref()) else {
            return Some(format!("{}\n\n{CHECK}", self.opening(kind)));
        };
        let mut cells = vec![String::new(); header.cells.len()];
        *cells.last_mut()? = CHECK.to_owned();
        if cells.len() > 1 {
            cells[0] = if kind == PartKind::Checkpoints {
                step.to_string()
            } else {
                "The result".to_owned()
            };
        }
        Some(format!(
            "{}\n\n{}{}",
            self.opening(kind),
            header_like(model, header),
            table_row(cells.into_iter())
        ))
    }

    pub fn process(&self, steps: &[String]) -> String {
        let steps: Vec<String> = steps
            .iter()
            .zip(1..)
            .map(|(step, number)| format!("{number}. {step}"))
            .collect();
        format!(
            "{}\n\n{}",
            self.opening(PartKind::Process),
            steps.join("\n")
        )
    }

    pub fn part(&self, kind: PartKind, entries: &[Entry]) -> String {
        let usual = match kind {
            PartKind::Inputs => {
                "## Inputs\n| Source | File/Location | Section/Scope | Why |\n|---|---|---|---|\n"
            }
            _ => "## Outputs\n| Artifact | Location | Format |\n|---|---|---|\n",
        };
        let usual = Document::new("".as_ref(), usual.to_owned(), crate::text::Encoding::PLAIN);
        let (model, _, span) =
            self.model(kind)
                .unwrap_or((&usual, Span::default(), Span::new(0, usual.text.len())));
        let header = table_in(model, span)
            .and_then(|table| table.header.as_ref())
            .map(|header| header_like(model, header));
        let lines: Vec<String> = entries
            .iter()
            .map(|entry| line(model, span, kind, entry))
            .collect();
        format!(
            "{}\n\n{}{}",
            self.opening(kind),
            header.unwrap_or_default(),
            lines.join("\n")
        )
    }
}

fn header_like(model: &Document, header: &Row) -> String {
    let names = header
        .cells
        .iter()
        .map(|&cell| model.text[cell].trim().to_owned());
    format!(
        "{}\n{}\n",
        table_row(names),
        table_row(header.cells.iter().map(|_| "---".to_owned()))
    )
}

/// The words that open a path's row or bullet: its first cell, or what stands before a colon.
pub(super) fn label_of(
    Link {
        source, reference, ..
    }: Link<'_>,
) -> Option<&str> {
    let before = source.text
        [reference.entry.start..reference.outer.start.max(reference.entry.start)]
        .trim_start_matches('|');
    let (label, _) = before.split_once('|').or_else(|| before.split_once(':'))?;
    Some(label.trim().trim_matches('*'))
        .filter(|label| !label.is_empty() && !label.contains(['`', '/']))
}

fn table_in(model: &Document, part: Span) -> Option<&Table> {
    model.outline().tables().find(|table| {
        table
            .header
            .as_ref()
            .is_some_and(|header| part.covers(header.span))
    })
}

/// An entry as a row of the part's table, or else as a bullet like its others.
fn line(model: &Document, part: Span, kind: PartKind, entry: &Entry) -> String {
    let text = &model.text;
    let says_layer = text[part].contains("Layer 4") || text[part].contains("Layer 3");
    let label = match entry.label.as_str() {
        REFERENCE if says_layer && kind == PartKind::Inputs => "Layer 3 (reference)",
        label if says_layer && kind == PartKind::Inputs && !label.contains("Layer") => {
            "Layer 4 (working)"
        }
        label => label,
    };
    let Some(table) = table_in(model, part) else {
        let marker = model.outline().texts().find_map(|block| {
            block
                .marker
                .filter(|marker| part.covers(*marker) && text[*marker].len() == 1)
        });
        let mut bullets = model
            .outline()
            .texts()
            .filter(|block| block.marker.is_some() && part.covers(block.span));
        let opening = bullets
            .next()
            .and_then(|first| text[first.span].split_once('`'))
            .map_or("", |(opening, _)| opening.trim_end());
        let label = match opening {
            _ if kind != PartKind::Inputs => String::new(),
            _ if opening.ends_with(":**") => format!("**{label}:** "),
            _ if opening.ends_with("**:") => format!("**{label}**: "),
            _ if opening.ends_with(':') || says_layer => format!("{label}: "),
            _ => String::new(),
        };
        return format!(
            "{} {label}{}",
            marker.map_or("-", |marker| &text[marker]),
            entry.place
        );
    };
    let columns = columns(text, table, Place::Inputs, &Vocabulary::default());
    let places: Vec<usize> = (0..columns.len())
        .filter(|&at| columns[at] == Column::Paths(Place::Inputs))
        .collect();
    let mut words = [label, &entry.remark].into_iter();
    let cell = |(at, column): (usize, &Column)| match (
        column,
        entry.place.trim_matches('`').rsplit_once('/'),
    ) {
        // `File | Location` takes the name and the folder apart.
        (Column::Paths(Place::Inputs), Some((folder, name)))
            if places.len() > 1 && !name.is_empty() =>
        {
            if at == places[0] {
                format!("`{name}`")
            } else {
                format!("`{folder}/`")
            }
        }
        (Column::Paths(Place::Inputs), _) if at == places[0] => entry.place.clone(),
        (Column::Scope, _) => WHOLE.to_owned(),
        (Column::Required, _) => "Yes".to_owned(),
        (Column::Label | Column::Task, _) => words.next().unwrap_or_default().to_owned(),
        (Column::Remark, _) => words.by_ref().last().unwrap_or_default().to_owned(),
        (Column::Paths(_) | Column::Skipped, _) => String::new(),
    };
    table_row(columns.iter().enumerate().map(cell))
}

pub(super) fn output_entry(path: &str) -> Entry {
    let name = path
        .trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or(path);
    let stem = name
        .split('.')
        .next()
        .unwrap_or(name)
        .rsplit([']', '>', '}'])
        .next()
        .unwrap_or(name)
        .trim_start_matches(['-', '_']);
    let format = if crate::path::is_markdown(name) {
        "Markdown"
    } else {
        ""
    };
    Entry {
        label: title_of(stem),
        place: format!("`{path}`"),
        remark: format.to_owned(),
    }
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
    let entry = Entry {
        label: REFERENCE.to_owned(),
        place: format!("`{path}`"),
        remark: String::new(),
    };
    add_entry(contract, PartKind::Inputs, entry, scope)
}

fn add_entry(contract: &Contract, kind: PartKind, entry: Entry, scope: &str) -> Plan {
    let Some(part) = contract.meaning.part(kind) else {
        return Plan::appending(
            &contract.document,
            &Dialect(Vec::new()).part(kind, &[entry]),
        );
    };
    let last_row = table_in(contract, part.span)
        .and_then(|table| table.rows.last())
        .map(|row| row.span);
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
        let (number, mark) = contract.text[marker].split_at(contract.text[marker].len() - 1);
        if let Ok(number) = number.parse::<u32>() {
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
