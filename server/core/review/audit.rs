//! Running the rows of an Audit. A row is only ever read: no command in a contract is run.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::flag::{Flag, FlagKind, Place};
use super::{checklist, phrases};
use crate::model::{Document, Words, pattern, section};
use crate::reading::checks::{self, Check, CheckRow};
use crate::reading::sentence::Sentence;
use crate::reading::{self, Conventions};
use crate::text::{Encoding, Span};
use crate::trace::Tracer;
use crate::workspace::{Link, Source, State, Workspace};
use crate::{path, words};

/// The most places in one output at which one row is flagged.
const PLACES: usize = 50;

/// The rows that run on one output. It is read once, and then needs no workspace, so a keystroke can afford it.
#[derive(Default)]
pub struct Audit(Vec<RowToRun>);

struct RowToRun {
    name: String,
    place: Place,
    sentence: Sentence,
    /// The list items of its `FILE`.
    listed: Vec<String>,
}

impl Audit {
    pub fn of(tracer: &Tracer) -> Self {
        let workspace = &tracer.workspace;
        let Some(contract) = checklist::contract_of(workspace, &tracer.stage) else {
            return Self::default();
        };
        let rows = checks::rows(&contract.meaning).into_iter();
        let to_run = |row: CheckRow| {
            let is_for_it =
                |check: &&Check| holds_for(workspace, &contract, check, &tracer.output.path);
            let check = row.check.as_ref().filter(is_for_it)?;
            RowToRun::new(
                &contract,
                &row,
                listed_phrases(workspace, &contract, check).ok()?,
            )
        };
        Self(rows.filter_map(to_run).collect())
    }

    /// `unsourced_figures` are those that are flagged, so without the right sums.
    pub fn flags(&self, output: &Document, unsourced_figures: &[Span]) -> Vec<Flag> {
        let rows = self.0.iter();
        rows.flat_map(|row| row.run(output, unsourced_figures))
            .collect()
    }
}

/// Runs a contract's rows on an output, with no workspace. The contract also stands in for each `FILE`.
pub fn audit_texts(contract: &str, output: &str) -> Vec<Flag> {
    let [contract, output] = [("CONTEXT.md", contract), ("output.md", output)]
        .map(|(name, text)| Document::new(name.as_ref(), text.to_owned(), Encoding::PLAIN));
    let contract = reading::read(&contract.into(), &Conventions::default());
    let listed = phrases::listed(&contract, &[Span::new(0, contract.text.len())]);
    let rows = checks::rows(&contract).into_iter();
    let rows = rows.filter_map(|row| RowToRun::new(&contract, &row, listed.clone()));
    Audit(rows.collect()).flags(&output, &[])
}

fn link_at(contract: &Source, path: Span) -> Option<Link<'_>> {
    contract.links_in(path).next()
}

/// Whether a row is about an output: it names none, or this one.
pub(super) fn holds_for(
    workspace: &Workspace,
    contract: &Source,
    check: &Check,
    output: &Path,
) -> bool {
    let Some(link) = check.output.and_then(|path| link_at(contract, path)) else {
        return check.output.is_none();
    };
    let name = link.reference.name();
    // `[client].md` also fits `ames-notes.md`, which another promise may name.
    let is_anothers = pattern::has_blank(name)
        && workspace.outputs.promise_for(output).is_some_and(|own| {
            let promises = workspace.outputs.promises(&own.stage);
            own.name() != name && promises.iter().any(|promise| promise.name() == name)
        });
    let fits = match link.reference.is_bare_name() && !link.reference.names_a_folder() {
        true => pattern::matches(name, path::name(output)),
        false => link.to.covers(output),
    };
    fits && !is_anothers
}

/// Why a row cannot pass whatever the outputs say: what is wrong, then what to do.
pub(super) fn fault(
    workspace: &Workspace,
    contract: &Source,
    row: &CheckRow,
    outputs: &[PathBuf],
) -> Option<Flag> {
    let check = row.check.as_ref()?;
    let is_written = |output: &PathBuf| holds_for(workspace, contract, check, output);
    let (found, advice) = match check.output {
        Some(path) if !outputs.iter().any(is_written) => (
            format!(
                "the stage has not written {}",
                words::code(&workspace.in_its_run(&contract.text[path]))
            ),
            "have it written, or correct the name in the contract",
        ),
        _ => (
            listed_phrases(workspace, contract, check).err()?,
            "correct the path or the file",
        ),
    };
    Some(RowToRun::new(contract, row, Vec::new())?.flag(row.span, &found, advice))
}

/// The list items of a row's `FILE`, if it has one. The error says why there are none.
fn listed_phrases(
    workspace: &Workspace,
    contract: &Source,
    check: &Check,
) -> Result<Vec<String>, String> {
    let Sentence::UsesNothingFrom(path) = check.sentence else {
        return Ok(Vec::new());
    };
    let name = words::code(&workspace.in_its_run(&contract.text[path]));
    let missing = || format!("{name} does not exist");
    let link = link_at(contract, path).ok_or_else(missing)?;
    let mut files = match link.to.state {
        State::File => vec![link.to.path.clone()],
        State::Pattern => Vec::from_iter(workspace.files.files_fitting(&link.to.path)),
        State::Folder => return Err(format!("{name} is a folder")),
        State::Outside => return Err(format!("{name} is outside the project")),
        _ => Vec::new(),
    };
    // Another run's list says nothing of this one's output, and its words are not this run's to see.
    files.retain(|file| {
        (workspace.runs().of(file)).is_none_or(|run| Some(run) == workspace.run.as_deref())
    });
    let mut listed = Vec::new();
    for file in &files {
        let document = workspace
            .files
            .text(file)
            .map_err(|why| format!("{name} {why}"))?;
        let cited = section::select(&document, &link.reference.citations);
        let within = cited.unwrap_or_else(|| vec![Span::new(0, document.text.len())]);
        listed.extend(phrases::listed(&document, &within));
    }
    match (files.is_empty(), listed.is_empty()) {
        (true, _) => Err(missing()),
        (_, true) => Err(format!("{name} has no list items")),
        _ => Ok(listed),
    }
}

impl RowToRun {
    /// `None` if it is for a person to judge.
    fn new(contract: &Document, row: &CheckRow, listed: Vec<String>) -> Option<Self> {
        let check = row.check.as_ref()?;
        let name = checklist::plain(&contract.text[check.name]);
        Some(Self {
            name: words::excerpt(name.trim_end_matches('.')),
            place: Place {
                path: contract.path.clone(),
                line: contract.line_number(row.span.start),
            },
            sentence: check.sentence.clone(),
            listed,
        })
    }

    fn flag(&self, span: Span, found: &str, advice: &str) -> Flag {
        let name = &self.name;
        Flag {
            kind: FlagKind::Audit,
            span,
            text: format!("{name}: {found}"),
            message: format!("fails the Audit's row \"{name}\": {found}; {advice}"),
            about: Some(self.place.clone()),
            is_minor: false,
        }
    }

    fn run(&self, output: &Document, figures: &[Span]) -> Vec<Flag> {
        let of_whole = |found: String, advice: &str| self.flag(output.headline(), &found, advice);
        let length =
            |bound: usize, is_wrong: fn(&usize, &usize) -> bool, side: &str, advice: &str| {
                let count = phrases::count_words(output);
                let found = format!(
                    "{}, {side} {}",
                    words::count(count, "word"),
                    words::thousands(bound)
                );
                Vec::from_iter(is_wrong(&count, &bound).then(|| of_whole(found, advice)))
            };
        let said = |phrases: &[String]| {
            let places = phrases::find(&output.text, phrases)
                .into_iter()
                .take(PLACES);
            Vec::from_iter(places.map(|span| {
                let found = format!(
                    "says \"{}\"",
                    words::excerpt(&checklist::plain(&output.text[span]))
                );
                self.flag(span, &found, "say it another way")
            }))
        };
        match &self.sentence {
            Sentence::AtMost(most) => length(*most, usize::gt, "over the limit of", "shorten it"),
            Sentence::AtLeast(least) => length(*least, usize::lt, "short of", "add to it"),
            Sentence::HasSections(titles) => {
                let missing = titles.iter().filter(|title| !has_section(output, title));
                let missing = missing
                    .map(|title| format!("\"{}\"", words::excerpt(title)))
                    .join(" or ");
                let found = (!missing.is_empty()).then(|| format!("has no section {missing}"));
                Vec::from_iter(found.map(|found| of_whole(found, "add what is missing")))
            }
            Sentence::NeverSays(phrases) => said(phrases),
            Sentence::UsesNothingFrom(_) => said(&self.listed),
            Sentence::EveryFigureHasASource => {
                let all = figures
                    .iter()
                    .map(|span| &output.text[*span])
                    .unique()
                    .join(", ");
                let found = format!("no source has {}", words::excerpt(&all));
                let advice = "check each against the inputs";
                let first = figures.first();
                Vec::from_iter(first.map(|first| self.flag(*first, &found, advice)))
            }
        }
    }
}

/// A heading's number, letter case and marks do not count. Its other words do.
fn has_section(output: &Document, title: &str) -> bool {
    let wanted = Words::new(title);
    output.headings().iter().any(|heading| {
        let own = Words::new(&output.text[heading.title]);
        own == wanted || own.unnumbered() == wanted.as_str()
    })
}
