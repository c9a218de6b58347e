//! What is there to check in a stage's outputs, what looks wrong, and what has the person changed?

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Question, VERSION};
use crate::{Snapshot, Target, report};
use icm_core::error::Result;
use icm_core::history::Author;
use icm_core::model::Document;
use icm_core::receipts::{Got, Reads, Receipts, Why};
use icm_core::review::{self, Flag, JudgedRow, Outcome, RowResult};
use icm_core::runs::{Approved, Facts, Hash, anchored, why_stale};
use icm_core::text::{Span, Unit};
use icm_core::words;
use icm_core::workspace::{Stage, Workspace};

/// How many words are shown on each side of a change.
const WORDS_AROUND: usize = 5;

#[derive(clap::Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ToReview")]
pub struct Review {
    /// A stage (its path, name or number), or one of its outputs, which also names the run
    #[arg(default_value = ".", value_name = "STAGE|OUTPUT")]
    #[serde(rename = "uri")]
    pub target: Target,
    /// Which client or topic: the name that fills a blank such as [client]
    #[arg(long, value_name = "NAME")]
    pub run: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ReviewReport {
    version: u32,
    stage: String,
    run: Option<String>,
    /// What the gate asks, in the contract's words
    pub(crate) gate: Vec<GateWords>,
    pub(crate) audit: Vec<AuditRow>,
    pub flags: Vec<ReviewFlag>,
    /// The required inputs that the agent had not read when it wrote the outputs
    pub(crate) unread: Vec<UnreadInput>,
    /// Whether anybody saw what the agent read. If not, `unread` is empty
    pub(crate) watched: bool,
    /// Whether an agent has been seen to write any output of the workspace
    pub(crate) has_receipts: bool,
    /// The other runs' files that the agent had read. What it took from one in its own words has no flag
    pub(crate) of_other_runs: Vec<String>,
    /// The inputs and outputs that could not be searched, each with the reason
    pub(crate) unsearched: Vec<String>,
    pub(crate) outputs: Vec<ReviewedOutput>,
    /// If the stage is stale in this run: why, and what to do
    pub(crate) stale: Option<String>,
    /// That of the whole stage in this run
    pub(crate) approval: ApprovalState,
    /// Stands for all of the stage's outputs in this run, as they were reviewed. `icm.approve` takes it
    seen: String,
    /// From the server only: the report as a terminal shows it
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip)]
    pub(crate) title: String,
}

/// Lines and columns count from 1, and the end is exclusive. The server counts columns as its client does.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Location {
    pub path: String,
    pub line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct GateWords {
    pub text: String,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct AuditRow {
    pub text: String,
    /// It is `yours` if a person has to judge it
    pub result: RowResult,
    /// Why it fails, or why it could not be run
    pub found: Vec<String>,
    #[serde(flatten)]
    pub location: Location,
}

/// It lies in an output, or in the contract if a row of the Audit names a file that is not there.
#[derive(Serialize, JsonSchema)]
pub struct ReviewFlag {
    /// `unsourced`, `other-run`, `placeholder` or `audit`
    pub(crate) kind: &'static str,
    pub(crate) text: String,
    /// What is wrong, then what to do
    pub(crate) message: String,
    #[serde(skip)]
    pub(crate) message_for_an_agent: String,
    /// Whether it is of a sort that is most often harmless, such as a bare number
    pub(crate) minor: bool,
    #[serde(flatten)]
    pub(crate) location: Location,
    /// What to compare it with: an input, another run's file, or the row of the Audit
    pub(crate) source: Option<FlagSource>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct FlagSource {
    pub path: String,
    pub line: usize,
    /// Where a person finds it in that file: `:4`, or ` § Page 2` in one that has no lines.
    #[serde(skip)]
    pub within: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct UnreadInput {
    pub path: String,
    /// `no` or `part`
    pub read: &'static str,
    /// The titles of the sections that were missed, unless all of it was
    pub sections: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct ReviewedOutput {
    pub path: String,
    /// Null if no earlier text is kept
    pub original: Option<Original>,
    /// How it differs from the original
    pub changes: Vec<WordChange>,
}

/// An output before a person's edits.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Original {
    text: String,
    /// It is `unknown` unless the agent's hook saw it written
    pub by: Author,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct WordChange {
    pub removed: String,
    pub added: String,
    /// A few words that stand before it on its line
    pub before: String,
    /// A few words that stand after it
    pub after: String,
    /// It is `unknown` unless an editor saw a person type it
    pub by: Author,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct ApprovalState {
    /// It is `none` if the contract asks for no review and nobody has approved
    state: ApprovalKind,
    /// Who approved it as it stands, if that is known
    by: Option<String>,
    /// When, in UTC, as RFC 3339 spells it
    time: Option<String>,
    /// The same as a sentence
    pub summary: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum ApprovalKind {
    None,
    Due,
    Approved,
    Lapsed,
}

impl From<review::Original> for Original {
    fn from(review::Original { text, by, .. }: review::Original) -> Self {
        Self { text, by }
    }
}

/// How a front end names a file, and counts the columns in it.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub name_of: &'a dyn Fn(&Path) -> String,
    pub unit: Unit,
}

impl Spelling<'_> {
    fn locate(self, document: &Document, span: Span) -> Location {
        let [start, end] =
            [span.start, span.end].map(|offset| document.position(offset, self.unit));
        Location {
            path: (self.name_of)(&document.path),
            line: start.line + 1,
            column: start.column + 1,
            end_line: end.line + 1,
            end_column: end.column + 1,
        }
    }

    fn flag(self, workspace: &Workspace, document: &Document, flag: &Flag) -> ReviewFlag {
        ReviewFlag {
            kind: flag.kind.name(),
            text: flag.text.clone(),
            message: flag.message.clone(),
            message_for_an_agent: flag.message_for_an_agent(),
            minor: flag.is_minor,
            location: self.locate(document, flag.span),
            source: flag.about.as_ref().map(|place| FlagSource {
                path: (self.name_of)(&place.path),
                line: place.line,
                within: within(workspace, &place.path, place.line),
            }),
        }
    }

    fn unread(self, reads: &Reads) -> Vec<UnreadInput> {
        let missed = reads.missed().map(|input| UnreadInput {
            path: (self.name_of)(&input.file),
            read: if input.got == Got::Part { "part" } else { "no" },
            sections: input
                .missed_titles()
                .into_iter()
                .map(String::from)
                .collect(),
        });
        missed.collect()
    }

    fn change(self, output: &Document, original: &str, change: &review::WordChange) -> WordChange {
        let (text, span) = (&output.text, change.span);
        let before = &text[output.lines().around(span.start).start..span.start];
        let after = &text[span.end..output.lines().around(span.end).end.max(span.end)];
        // Whole lines were taken out, so the line that now stands there is no part of the change.
        let is_apart = span.start == span.end
            && before.trim().is_empty()
            && original.lines().any(|line| line.trim() == after.trim());
        let after = if is_apart { "" } else { after };
        let start = before.rmatch_indices(' ').nth(WORDS_AROUND);
        let end = after.match_indices(' ').nth(WORDS_AROUND);
        WordChange {
            removed: change.removed.clone(),
            added: text[span].to_owned(),
            before: before[start.map_or(0, |(at, _)| at + 1)..].to_owned(),
            after: after[..end.map_or(after.len(), |(at, _)| at)].to_owned(),
            by: change.by,
            location: self.locate(output, span),
        }
    }
}

fn within(workspace: &Workspace, file: &Path, line: usize) -> String {
    let converted = workspace.files.text(file).ok();
    let Some(document) = converted.filter(|document| document.is_converted()) else {
        return format!(":{line}");
    };
    let mut headings = document.headings().iter();
    let above = headings.rfind(|heading| document.line_number(heading.title.start) <= line);
    let title = above.map(|heading| words::excerpt(&document.text[heading.title]));
    title.map_or_else(String::new, |title| format!(" § {title}"))
}

/// All that a review finds, before its files are given names.
pub struct Reviewed {
    workspace: Workspace,
    stage: Stage,
    outcome: Outcome,
    /// One for each of the outcome's tracers.
    originals: Vec<Option<(review::Original, Vec<review::WordChange>)>>,
    /// All of the stage's outputs in the run, even if only one is reviewed.
    together: Vec<PathBuf>,
    why_stale: Option<String>,
    approved: Approved,
    is_gated: bool,
}

impl Review {
    pub fn find(&self, snapshot: &Snapshot) -> Result<Reviewed> {
        let located = snapshot.locate_in_run(&self.target, self.run.as_ref())?;
        let (stage, workspace) = (located.stage()?.clone(), anchored(&located.workspace));
        let (facts, run) = (Facts::of(&workspace, &stage), workspace.run.as_deref());
        let named = snapshot.existing(&self.target).ok();
        let named = named.filter(|file| facts.is_among_outputs(file));
        let (run, together) = match facts.written_in(run) {
            // A file that all runs write is no one run's.
            Err(_) if named.is_some() => (run, Vec::new()),
            written => written?,
        };
        let in_run = workspace.in_run(run)?;
        let outputs = named.map_or_else(|| together.clone(), |file| vec![file]);
        let outcome = Outcome::of(&in_run, &stage, &outputs);
        let originals = outcome.tracers.iter().map(|tracer| {
            let original = review::Original::of(&in_run, &tracer.output.path)?;
            let changes = original.changes(&tracer.output.text);
            Some((original, changes))
        });
        Ok(Reviewed {
            originals: originals.collect(),
            why_stale: why_stale(&in_run, &stage, &outputs),
            approved: Approved::of_outputs(&workspace, &together),
            is_gated: facts.is_gated,
            workspace: in_run,
            stage: stage.clone(),
            outcome,
            together,
        })
    }
}

impl Reviewed {
    /// With paths from where the person stands.
    pub fn for_a_terminal(&self, snapshot: &Snapshot) -> ReviewReport {
        self.report(Spelling {
            name_of: &|file| snapshot.show(file),
            unit: Unit::Char,
        })
    }

    pub fn report(&self, spelling: Spelling) -> ReviewReport {
        let Self {
            workspace,
            stage,
            outcome,
            ..
        } = self;
        let (mut gate, mut audit) = (Vec::new(), Vec::new());
        if let Some(checklist) = &outcome.checklist {
            gate.extend(checklist.gate.iter().map(|row| GateWords {
                text: checklist.words_of(row),
                location: spelling.locate(&checklist.contract, row.span),
            }));
            audit.extend(
                outcome
                    .audit
                    .iter()
                    .map(|JudgedRow { row, result, found }| AuditRow {
                        text: checklist.words_of(row),
                        result: *result,
                        found: found.clone(),
                        location: spelling.locate(&checklist.contract, row.span),
                    }),
            );
        }
        let outputs = outcome
            .tracers
            .iter()
            .zip(&self.originals)
            .map(|(tracer, original)| {
                let changes = original.iter().flat_map(|(original, changes)| {
                    changes
                        .iter()
                        .map(|change| spelling.change(&tracer.output, &original.text, change))
                });
                ReviewedOutput {
                    path: (spelling.name_of)(&tracer.output.path),
                    original: original.as_ref().map(|(original, _)| Original {
                        text: original.text.clone(),
                        by: original.by,
                    }),
                    changes: changes.collect(),
                }
            });
        let receipts = Receipts::of(workspace);
        let recalled =
            (receipts.as_ref()).and_then(|all| all.of_stage(stage, workspace.run.as_deref()));
        let reads = recalled.map(|recalled| recalled.reads);
        let others = reads.iter().flat_map(|reads| &reads.others);
        let run = workspace.run.as_ref().map(|run| format!(", run {run}"));
        ReviewReport {
            version: VERSION,
            stage: (spelling.name_of)(&stage.folder),
            run: workspace.run.clone(),
            gate,
            audit,
            flags: outcome
                .flags
                .iter()
                .map(|(document, flag)| spelling.flag(workspace, document, flag))
                .collect(),
            watched: reads.is_some(),
            unread: reads
                .iter()
                .flat_map(|reads| spelling.unread(reads))
                .collect(),
            of_other_runs: others
                .filter(|other| other.why == Why::OtherRun)
                .map(|other| (spelling.name_of)(&other.file))
                .collect(),
            has_receipts: receipts.is_some(),
            unsearched: outcome.unsearched.clone(),
            outputs: outputs.collect(),
            stale: self
                .why_stale
                .as_ref()
                .map(|why| format!("This is stale: {why}.")),
            approval: self.approval(),
            seen: Hash::of_files(workspace, &self.together).to_string(),
            text: None,
            title: workspace.stage_label(stage) + &run.unwrap_or_default(),
        }
    }

    fn approval(&self) -> ApprovalState {
        let (state, summary) = match &self.approved {
            Approved::AsItStands(signature) => {
                (ApprovalKind::Approved, format!("Approved{signature}."))
            }
            Approved::Lapsed(why) => (
                ApprovalKind::Lapsed,
                format!("The approval has lapsed: {why}."),
            ),
            Approved::Never if self.is_gated => (ApprovalKind::Due, "Not approved yet.".to_owned()),
            Approved::Never => (
                ApprovalKind::None,
                "Not approved. No stage is waiting for an approval.".to_owned(),
            ),
        };
        let signature = match &self.approved {
            Approved::AsItStands(signature) => signature.clone(),
            _ => Default::default(),
        };
        ApprovalState {
            state,
            by: signature.by,
            time: signature.time,
            summary,
        }
    }
}

impl Question for Review {
    type Answer = ReviewReport;

    fn answer(&self, snapshot: &Snapshot) -> Result<ReviewReport> {
        Ok(self.find(snapshot)?.for_a_terminal(snapshot))
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        Ok(report::review::draw(&self.answer(snapshot)?))
    }
}
