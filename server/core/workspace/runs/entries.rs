//! A file that has an entry for each run, as a section, a table's row, a bullet or a labelled paragraph.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::names::{Names, RunId};
use crate::model::{Document, Words, slice};
use crate::path;
use crate::syntax::{Row, Table};
use crate::text::{self, Span};

/// Beside the blank's own words, these head the column that says whose a row is.
pub(super) const KEY_COLUMNS: [&str; 5] = ["name", "slug", "id", "code", "folder"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// With its level.
    Section(usize),
    Row,
    /// With its indentation.
    Line(usize),
}

struct Entry<'a> {
    form: Form,
    /// The texts that may name its run.
    labels: Vec<&'a str>,
    span: Span,
    /// The header of its table.
    header: Option<Span>,
}

/// The text of each run. `scope` is the words around and in the blank: `client profile`, for `"[client] profile"`.
pub(super) fn by_run(
    document: &Document,
    scope: &str,
    names: &Names,
) -> FxHashMap<RunId, Vec<Span>> {
    let scope = Words::new(scope);
    let (mut owned, mut tables) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for entry in entries(document, &scope) {
        let run_in = |label: &&str| run_of(label, &scope, names);
        let run = entry
            .labels
            .iter()
            .filter_map(run_in)
            .all_equal_value()
            .ok();
        if entry.form == Form::Row {
            tables
                .entry(entry.header)
                .or_default()
                .push((entry.span, run));
        }
        owned.extend(run.map(|run| (entry, run)));
    }
    // A table of several runs is not all one run's, though it may stand in the last one's section.
    tables.retain(|_, rows| !rows.iter().filter_map(|(_, run)| *run).all_equal());
    // Under a section or an outer bullet, a bullet with a run's name is a remark in someone else's entry.
    let forms = owned.iter().map(|(entry, _)| entry.form);
    let outermost = forms.filter(|form| *form != Form::Row).min();
    owned.retain(|(entry, run)| match entry.form {
        Form::Line(_) => {
            Some(entry.form) == outermost && !labels_another(entry.labels[0], *run, names)
        }
        _ => true,
    });
    owned.sort_by_key(|(entry, _)| entry.span.start);
    drop_remarks(&mut owned);

    let mut spans: FxHashMap<RunId, Vec<Span>> = FxHashMap::default();
    let with_entries = BTreeSet::from_iter(owned.iter().map(|(_, run)| *run));
    let mut passed = 0;
    for (at, (entry, run)) in owned.iter().enumerate() {
        if entry.span.start < passed {
            continue;
        }
        passed = entry.span.end;
        // Another's entry ends this one, unless it is a mere row in a section. The rest may be either's.
        let inside = owned[at + 1..].iter();
        let mut inside = inside.take_while(|(other, _)| other.span.start < entry.span.end);
        let rival = inside.find(|(other, owner)| owner != run && other.form != Form::Row);
        let end = rival.map_or(entry.span.end, |(other, _)| other.span.start);
        let own = spans.entry(*run).or_default();
        // The first row of a file without a header is some run's.
        let names_no_run = |header: &Span| {
            let mut cells = document.text[*header].split([',', ';', '\t', '|']);
            cells.all(|cell| names.find(cell).is_none())
        };
        own.extend(entry.header.filter(names_no_run));
        let span = Span::new(entry.span.start, end);
        if !matches!(entry.form, Form::Section(_)) {
            own.push(span);
            continue;
        }
        let title = titles(&document.text, span, names).find(|(_, of)| !with_entries.contains(of));
        let end = title.map_or(end, |(line, _)| line.start);
        let mut not_own = vec![
            Span::new(0, span.start),
            Span::new(end, document.text.len()),
        ];
        let rows = tables.values().flatten();
        let others = rows.filter(|(row, owner)| span.covers(*row) && *owner != Some(*run));
        not_own.extend(others.map(|(row, _)| *row));
        own.extend(text::around(&document.text, not_own));
    }
    let merged = spans.into_iter().map(|(run, own)| (run, text::merge(own)));
    merged.collect()
}

/// The lines that are only a run's name, and so may be meant as its heading: `**Bell**`, `##Bell` or `Bell:`.
fn titles(text: &str, within: Span, names: &Names) -> impl Iterator<Item = (Span, RunId)> {
    let lines = text::line_spans_in(text, within).map(|span| Line::new(text, span));
    lines
        .filter(|line| !line.is_a_bullet && !line.words.starts_with('|'))
        .filter_map(|line| Some((line.span, names.find(line.words.trim_start_matches('#'))?)))
}

/// `### Ames` under `## Bell` is a part of Bell's entry, if Ames has one outside it.
fn drop_remarks(owned: &mut Vec<(Entry, RunId)>) {
    let (mut end, mut holder, mut standing_free) = (0, None, BTreeSet::new());
    let mut are_nested = Vec::new();
    for (entry, run) in owned.iter() {
        if entry.span.start >= end {
            (end, holder) = (entry.span.end, Some(*run));
            standing_free.insert(*run);
        }
        are_nested.push(holder != Some(*run));
    }
    let mut are_nested = are_nested.into_iter();
    owned.retain(|(_, run)| !(are_nested.next() == Some(true) && standing_free.contains(run)));
}

/// Whether a line goes on to another run: `Ames: 2, Bell: 1`.
fn labels_another(line: &str, run: RunId, names: &Names) -> bool {
    let before_colons = line.rsplit(':').skip(1);
    let mut labels = before_colons.filter_map(|words| words.rsplit([',', ';', '.']).next());
    labels.any(|label| names.find(label).is_some_and(|other| other != run))
}

/// The names in a file that is known to have an entry for each run: those of the form that it has most of.
pub(super) fn labels_of_series<'a>(document: &'a Document, blank: &str) -> Vec<&'a str> {
    let scope = Words::new(blank);
    let mut by_form: BTreeMap<Form, Vec<&str>> = BTreeMap::new();
    for entry in entries(document, &scope) {
        let name = entry
            .labels
            .first()
            .and_then(|label| name_in(label, &scope));
        by_form.entry(entry.form).or_default().extend(name);
    }
    // What each entry holds, such as a "Budget" bullet, comes again and again.
    let is_a_series = |labels: &Vec<&str>| labels.len() > 1 && labels.iter().all_unique();
    by_form.into_values().find(is_a_series).unwrap_or_default()
}

/// The run whose name is all of a label, or all of it but a remark. "Ames Co" is not `ames`'s.
fn run_of(label: &str, scope: &Words, names: &Names) -> Option<RunId> {
    names.find(label).or_else(|| {
        let name = name_in(label, scope)?;
        let is_said_by_scope = |word: &&str| {
            let word = Words::new(word);
            word.is_empty() || scope.has(word.as_str())
        };
        let mut rest = name.split(' ').filter(|word| !is_said_by_scope(word));
        names.find(name).or_else(|| names.find(&rest.join(" ")))
    })
}

/// `Ames`, in `2. Client: **Ames** (since May)`.
fn name_in<'a>(label: &'a str, scope: &Words) -> Option<&'a str> {
    let pieces = label.split(['(', ')', '[', ']', ':', '*', '`', '—', '–', '|']);
    let pieces = pieces.flat_map(|piece| piece.split(" - "));
    let mut pieces = pieces.map(|piece| {
        let unnumbered = piece
            .trim_start()
            .trim_start_matches(|c: char| c.is_ascii_digit());
        let piece = unnumbered.strip_prefix(". ").unwrap_or(piece);
        piece.trim_matches(|c: char| c.is_whitespace() || c == '_')
    });
    pieces.find(|piece| !Words::new(piece).iter().all(|word| scope.has(word)))
}

fn entries<'a>(document: &'a Document, scope: &Words) -> Vec<Entry<'a>> {
    let text = document.text.as_str();
    match path::extension(path::name(&document.path)) {
        Some("csv" | "tsv") => return separated_rows(text, scope),
        Some("txt" | "yaml" | "yml") => return labelled_lines(text),
        _ if !document.is_markdown() => return Vec::new(),
        _ => {}
    }
    let sections = document.headings().iter().map(|heading| Entry {
        form: Form::Section(heading.level),
        labels: vec![&text[heading.title]],
        span: heading.section,
        header: None,
    });
    let rows = document
        .outline()
        .tables()
        .flat_map(|table| rows(text, table, scope));
    sections.chain(rows).chain(labelled_lines(text)).collect()
}

/// From the start of a span's first line to the start of the line after it.
fn whole_lines(text: &str, span: Span) -> Span {
    let start = text[..span.start]
        .rfind(['\n', '\r'])
        .map_or(0, |at| at + 1);
    let rest = text[span.end..].trim_start_matches(|c| c != '\n' && c != '\r');
    let rest = rest.strip_prefix('\r').unwrap_or(rest);
    Span::new(
        start,
        text.len() - rest.strip_prefix('\n').unwrap_or(rest).len(),
    )
}

/// The cells of a row that may say whose it is: those under a title such as "Client", and the first with a word.
fn labels_of_row<'a>(cells: &[&'a str], titles: &[&str], scope: &Words) -> Vec<&'a str> {
    let is_a_key = |title: &str| {
        let title = Words::new(title);
        let is_known = |word| KEY_COLUMNS.contains(&word) || scope.has(word);
        !title.is_empty() && title.iter().all(is_known)
    };
    let in_keys = cells
        .iter()
        .zip(titles)
        .filter(|(_, title)| is_a_key(title));
    let first = cells.iter().find(|cell| cell.contains(char::is_alphabetic));
    let labels = in_keys.map(|(cell, _)| cell).chain(first);
    labels.copied().collect()
}

fn rows<'a>(text: &'a str, table: &Table, scope: &Words) -> Vec<Entry<'a>> {
    let cells = |row: &Row| Vec::from_iter(row.cells.iter().map(|cell| text[*cell].trim()));
    let titles = table.header.as_ref().map(cells).unwrap_or_default();
    let header = table
        .header
        .as_ref()
        .zip(table.rows.first())
        .map(|(header, first)| {
            Span::new(
                whole_lines(text, header.span).start,
                whole_lines(text, first.span).start,
            )
        });
    let entry = |row: &Row| Entry {
        form: Form::Row,
        labels: labels_of_row(&cells(row), &titles, scope),
        span: whole_lines(text, row.span),
        header,
    };
    table.rows.iter().map(entry).collect()
}

fn separated_rows<'a>(text: &'a str, scope: &Words) -> Vec<Entry<'a>> {
    let mut rows = separated_cells(text).into_iter();
    let Some((header, titles)) = rows.next() else {
        return Vec::new();
    };
    let entry = |(span, cells): (Span, Vec<&'a str>)| Entry {
        form: Form::Row,
        labels: labels_of_row(&cells, &titles, scope),
        span,
        header: Some(header),
    };
    rows.map(entry).collect()
}

/// Each row of a CSV file, with its cells. One in quotes may have several lines.
fn separated_cells(text: &str) -> Vec<(Span, Vec<&str>)> {
    let separator = text.chars().find(|c| [',', ';', '\t'].contains(c));
    let (mut rows, mut cells) = (Vec::new(), Vec::new());
    let (mut row_start, mut cell_start, mut is_quoted) = (0, 0, false);
    for (at, c) in text.char_indices().chain([(text.len(), '\n')]) {
        let ends_row = c == '\n' || (c == '\r' && !text[at..].starts_with("\r\n"));
        if c == '"' && text[cell_start..].starts_with('"') {
            is_quoted = !is_quoted;
        } else if !is_quoted && (ends_row || Some(c) == separator) {
            cells.push(text[cell_start..at].trim().trim_matches('"'));
            cell_start = text.len().min(at + 1);
            if ends_row {
                rows.push((Span::new(row_start, cell_start), std::mem::take(&mut cells)));
                row_start = cell_start;
            }
        }
    }
    rows
}

/// One line, as far as it matters for where an entry ends.
struct Line<'a> {
    span: Span,
    indentation: usize,
    is_a_bullet: bool,
    /// Without the bullet.
    words: &'a str,
}

impl<'a> Line<'a> {
    fn new(text: &'a str, span: Span) -> Self {
        let words = text[span].trim_start();
        let unnumbered = words.trim_start_matches(|c: char| c.is_ascii_digit());
        let marks = if unnumbered.len() < words.len() {
            [". ", ") ", ". "]
        } else {
            ["- ", "* ", "+ "]
        };
        let after_bullet = marks.iter().find_map(|mark| unnumbered.strip_prefix(mark));
        Self {
            span,
            indentation: text[span].len() - words.len(),
            is_a_bullet: after_bullet.is_some(),
            words: after_bullet.unwrap_or(words).trim(),
        }
    }

    fn is_bold(&self) -> bool {
        self.words.starts_with("**") || self.words.starts_with("__")
    }

    fn has_a_label(&self) -> bool {
        !self.words.starts_with(['#', '|'])
            && (self.is_a_bullet || self.is_bold() || self.words.contains(':'))
    }

    /// Whether a later line is still part of what this one opens.
    fn holds(&self, later: &Self, is_after_a_gap: bool) -> bool {
        if later.indentation > self.indentation {
            return true;
        }
        if self.is_a_bullet || !self.is_bold() || later.words.starts_with(['#', '|']) {
            return false;
        }
        let stands_alone = self.words.trim_end_matches(':').ends_with(['*', '_']);
        if later.is_a_bullet {
            return stands_alone;
        }
        let goes_on = later.span.start <= self.span.end + 4 || !later.has_a_label();
        !later.is_bold() && (!is_after_a_gap || (stands_alone && goes_on))
    }
}

fn labelled_lines(text: &str) -> Vec<Entry<'_>> {
    let lines: Vec<Line> = slice::lines_outside_code(text, Span::new(0, text.len()))
        .map(|span| Line::new(text, span))
        .collect();
    let mut entries = Vec::new();
    for (at, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| line.has_a_label())
    {
        let (mut end, mut is_after_a_gap) = (line.span.end, false);
        for later in &lines[at + 1..] {
            if !later.words.is_empty() {
                if !line.holds(later, is_after_a_gap) {
                    break;
                }
                end = later.span.end;
            }
            is_after_a_gap = later.words.is_empty();
        }
        entries.push(Entry {
            form: Form::Line(line.indentation),
            labels: vec![line.words],
            span: whole_lines(text, Span::new(line.span.start, end)),
            header: None,
        });
    }
    entries
}
