//! What a person changes in the outputs of run after run, and the reference in which one change would do.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use similar::{DiffTag, TextDiff};

use super::inputs::Inputs;
use super::sources::Sources;
use super::words::{self, Word, weight};
use crate::error::Result;
use crate::path;
use crate::reading::{Term, Vocabulary};
use crate::runs::{Hash, Records, outputs_of};
use crate::text::Span;
use crate::workspace::{Layer, Stage, Workspace};

/// This many words in a row are a phrase, whatever stands around them or takes their place.
const PHRASE: usize = 3;
/// Past this, the comparison of two texts settles for larger pieces.
const LONGEST_DIFF: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Edits {
    pub habits: Vec<Habit>,
    /// Every change, whether or not another run has it too.
    pub changes: Vec<Hunk>,
    /// How many outputs have a copy, and how many of those differ from it.
    pub compared: usize,
    pub edited: usize,
    /// The copies that were passed over, each as a sentence.
    pub problems: Vec<String>,
}

/// One change that was made in several runs.
pub struct Habit {
    pub stage: Stage,
    /// Either may be empty. `added` is too, if it differs from run to run.
    pub removed: String,
    pub added: String,
    /// Each run, with the output and its line from 1.
    pub places: Vec<(String, PathBuf, usize)>,
    pub advice: Advice,
}

pub enum Advice {
    /// The line, from 1, that has the words which are taken out.
    Source {
        path: PathBuf,
        line: usize,
        section: Option<String>,
    },
    /// Where a rule would go.
    Rule(PathBuf),
}

/// One stretch of one output that was rewritten.
pub struct Hunk {
    pub run: Option<String>,
    pub output: PathBuf,
    /// Counted from 1.
    pub line: usize,
    pub removed: String,
    pub added: String,
}

/// Gives the text that an output had before a person's edits, from the copy that its record names, if there is one.
type OriginalOf<'a> = &'a dyn Fn(&Path, Option<String>) -> Option<String>;

fn words_of(text: &str) -> Vec<Word> {
    words::words(text, Span::new(0, text.len()))
}

impl Edits {
    pub fn of(workspace: &Workspace, original_of: OriginalOf) -> Result<Self> {
        let (mut edits, records) = (Self::default(), Records::new(workspace));
        for stage in workspace.stages() {
            let first_of_stage = edits.changes.len();
            for output in outputs_of(workspace, stage) {
                edits.compare(workspace, &records, &output, original_of);
            }
            let groups = groups(&edits.changes[first_of_stage..]);
            let Some(first) = groups.first() else {
                continue;
            };
            let in_run = workspace.in_run(first[0].run.as_deref())?;
            let sources = Sources::of(&Inputs::of(&in_run, stage));
            edits
                .habits
                .extend(groups.iter().map(|group| habit(stage, &sources, group)));
        }
        Ok(edits)
    }

    fn compare(
        &mut self,
        workspace: &Workspace,
        records: &Records,
        output: &Path,
        original_of: OriginalOf,
    ) {
        let copy = records.copy_of(output).unwrap_or_else(|file| {
            let name = workspace.show(&file);
            self.problems.push(format!(
                "The copy `{name}` does not match its record, so it was skipped."
            ));
            None
        });
        let Some(copy) = original_of(output, copy) else {
            return;
        };
        let Some(now) = workspace.files.document(output) else {
            return;
        };
        self.compared += 1;
        if Hash::of_text(&now.text) != Hash::of_text(&copy) {
            self.edited += 1;
            for (old, new) in differences(&copy, &now.text) {
                self.changes.push(Hunk {
                    run: workspace.runs().of(output).map(str::to_owned),
                    output: output.to_owned(),
                    line: now.line_number(new.start),
                    removed: copy[old].to_owned(),
                    added: now.text[new].to_owned(),
                });
            }
        }
    }
}

/// Words and marks. White space is neither, so wrapping a paragraph anew changes nothing.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut at = 0;
    for span in words::spans(text, Span::new(0, text.len())).chain([Span::at(text.len())]) {
        tokens.extend(text[at..span.start].matches(|c: char| !c.is_whitespace()));
        tokens.extend((!span.is_empty()).then(|| &text[span]));
        at = span.end;
    }
    tokens
}

/// Each stretch that differs, in the old text and in the new. One small word in common does not part two.
pub fn differences(old: &str, new: &str) -> Vec<(Span, Span)> {
    let (old_tokens, new_tokens) = (tokens(old), tokens(new));
    let span = |text: &str, tokens: &[&str], range: Range<usize>| match tokens[range.clone()] {
        [] => Span::at(
            tokens
                .get(range.start)
                .map_or(text.len(), |next| Span::of(next, text).start),
        ),
        [first, ..] => Span::new(
            Span::of(first, text).start,
            Span::of(tokens[range.end - 1], text).end,
        ),
    };
    let mut ranges: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    for op in TextDiff::configure()
        .timeout(LONGEST_DIFF)
        .diff_slices(&old_tokens, &new_tokens)
        .ops()
        .iter()
        .filter(|op| op.tag() != DiffTag::Equal)
    {
        let is_close = |end: usize| match old_tokens[end..op.old_range().start] {
            [word] => word.len() <= 3 && word.chars().all(char::is_alphabetic),
            ref between => between.is_empty(),
        };
        match ranges.last_mut() {
            Some((old, new)) if is_close(old.end) => {
                (old.end, new.end) = (op.old_range().end, op.new_range().end)
            }
            _ => ranges.push((op.old_range(), op.new_range())),
        }
    }
    let in_texts = |(removed, added)| {
        (
            span(old, &old_tokens, removed),
            span(new, &new_tokens, added),
        )
    };
    ranges.into_iter().map(in_texts).collect()
}

/// The sets of hunks, from two runs or more, that make the same change or take out or put in the same phrase.
fn groups(hunks: &[Hunk]) -> Vec<Vec<&Hunk>> {
    let plain = |text: &str| tokens(&text.to_lowercase()).join(" ");
    let mut by_key: BTreeMap<(&str, String), BTreeSet<usize>> = BTreeMap::new();
    for (at, hunk) in hunks
        .iter()
        .enumerate()
        .filter(|(_, hunk)| hunk.run.is_some())
    {
        let mut file_under = |kind, key| by_key.entry((kind, key)).or_default().insert(at);
        file_under(
            "same",
            format!("{}\n{}", plain(&hunk.removed), plain(&hunk.added)),
        );
        for (kind, text, other) in [
            ("removed", &hunk.removed, &hunk.added),
            ("added", &hunk.added, &hunk.removed),
        ] {
            let (words, others) = (words_of(text), words_of(other));
            for phrase in words.windows(PHRASE).filter(|phrase| {
                weight(phrase) >= 2 * words::FULL && words::find(phrase, &others).is_none()
            }) {
                file_under(kind, plain(&text[words::span_of(phrase)]));
            }
        }
    }
    let is_repeated = |group: &BTreeSet<usize>| !group.iter().map(|&at| &hunks[at].run).all_equal();
    let mut repeated: Vec<BTreeSet<usize>> = by_key.into_values().filter(is_repeated).collect();
    repeated.sort_by_key(|group| (std::cmp::Reverse(group.len()), group.first().copied()));
    let mut told = BTreeSet::new();
    repeated.retain(|group| {
        let is_new = !group.is_subset(&told);
        told.extend(group.iter().copied());
        is_new
    });
    let members = |group: BTreeSet<usize>| group.iter().map(|&at| &hunks[at]).collect();
    repeated.into_iter().map(members).collect()
}

/// What all of some texts have in common: the text itself if they are alike, or else a phrase, or else nothing.
fn common<'a>(texts: impl Iterator<Item = &'a String>) -> &'a str {
    let texts = texts.collect_vec();
    if texts.iter().all(|text| text.eq_ignore_ascii_case(texts[0])) {
        return texts[0];
    }
    let mut shared = words_of(texts[0]);
    for other in &texts[1..] {
        shared = shared[words::longest_shared(&words_of(other), &shared)].to_vec();
    }
    if shared.len() >= PHRASE {
        &texts[0][words::span_of(&shared)]
    } else {
        ""
    }
}

fn habit(stage: &Stage, sources: &Sources, hunks: &[&Hunk]) -> Habit {
    let removed = common(hunks.iter().map(|hunk| &hunk.removed));
    let added = common(hunks.iter().map(|hunk| &hunk.added));
    Habit {
        stage: stage.clone(),
        removed: removed.to_owned(),
        added: added.to_owned(),
        places: hunks
            .iter()
            .filter_map(|hunk| Some((hunk.run.clone()?, hunk.output.clone(), hunk.line)))
            .collect(),
        advice: source_of(sources, &words_of(removed))
            .unwrap_or_else(|| Advice::Rule(place_for_a_rule(stage, sources))),
    }
}

/// The standing text that has some words, a reference before any other.
fn source_of(sources: &Sources, wanted: &[Word]) -> Option<Advice> {
    let standing = || {
        sources
            .texts
            .iter()
            .filter(|text| text.input.layer != Layer::Working)
    };
    let exact = standing()
        .filter(|_| weight(wanted) > 0)
        .filter_map(|text| Some((text, text.words[words::find(wanted, &text.words)?].span)))
        .max_by_key(|(text, _)| text.input.layer);
    let is_standing = |file: &Path| standing().any(|text| text.input.path == file);
    let (text, span) = exact.or_else(|| {
        sources
            .most_like(wanted, is_standing)
            .map(|found| (found.text, found.shared))
    })?;
    Some(Advice::Source {
        path: text.input.path.clone(),
        line: text.input.document.line_number(span.start),
        section: text.section_at(span.start),
    })
}

/// The stage's reference on voice or style, or else its first reference, or else its contract.
fn place_for_a_rule(stage: &Stage, sources: &Sources) -> PathBuf {
    let inputs = sources.texts.iter().map(|text| &text.input);
    let references = inputs.filter(|input| input.layer == Layer::Reference);
    let mut files = references
        .map(|input| &input.path)
        .filter(|file| path::is_markdown(path::name(file)));
    let is_on_style = |file: &&PathBuf| {
        Vocabulary::default()
            .look_up(path::name(file))
            .has(Term::Material)
    };
    let chosen = files.clone().find(is_on_style).or(files.next());
    chosen.unwrap_or(&stage.contract).clone()
}
