//! Which of a stage's inputs had the agent read when it wrote the outputs, and what else?

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Question, VERSION};
use crate::{Snapshot, Target, report};
use icm_core::error::Result;
use icm_core::receipts::{self, Conversation, Got, InputRead, Recalled, Receipts, Why};
use icm_core::workspace::{Stage, Workspace};

#[derive(clap::Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Reads {
    /// The path, name or number of a stage, or one of its outputs, which also names the run
    #[arg(default_value = ".")]
    #[serde(rename = "uri")]
    pub stage: Target,
    /// Which client or topic. Without it, the one that the agent last wrote for
    #[arg(long, value_name = "NAME")]
    pub run: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadsReport {
    version: u32,
    stage: String,
    run: Option<String>,
    /// The outputs that have a receipt. With none, every input is `unknown`
    watched: Vec<String>,
    /// Whether the agent was refused and told what to read before it wrote one of them
    second_try: bool,
    /// The contract, and each file that it names
    inputs: Vec<InputFileRead>,
    /// The other files that the agent had read
    others: Vec<OtherFileRead>,
}

#[derive(Serialize, JsonSchema)]
struct InputFileRead {
    path: String,
    read: HowMuchRead,
    /// Whether every run has to read it
    required: bool,
    /// Whether it is `unknown` because it was read only before a compaction
    faded: bool,
    sections: Vec<SectionRead>,
}

#[derive(Serialize, JsonSchema)]
struct SectionRead {
    /// Empty for what comes before the first heading
    title: String,
    read: HowMuchRead,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum HowMuchRead {
    Yes,
    Part,
    No,
    Unknown,
}

#[derive(Serialize, JsonSchema)]
struct OtherFileRead {
    path: String,
    why: WhyNoInput,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum WhyNoInput {
    Unlisted,
    Excluded,
    OtherRun,
}

impl From<Got> for HowMuchRead {
    fn from(got: Got) -> Self {
        match got {
            Got::Yes => Self::Yes,
            Got::Part => Self::Part,
            Got::No => Self::No,
            Got::Faded | Got::Unknown => Self::Unknown,
        }
    }
}

impl Reads {
    /// The workspace has the run that the answer is of.
    fn recall(&self, snapshot: &Snapshot) -> Result<(Workspace, Stage, Recalled)> {
        let located = snapshot.locate_in_run(&self.stage, self.run.as_ref())?;
        let (stage, workspace) = (located.stage()?.clone(), &located.workspace);
        let receipts = Receipts::of(workspace);
        let latest = || *receipts.as_ref()?.watched_runs(&stage).first()?;
        let only = || {
            workspace
                .runs()
                .names()
                .next()
                .filter(|_| workspace.runs().names().len() == 1)
        };
        let run = workspace.run.as_deref().or_else(latest).or_else(only);
        let recalled = receipts
            .as_ref()
            .and_then(|receipts| receipts.of_stage(&stage, run));
        let recalled = recalled.unwrap_or_else(|| Recalled {
            reads: receipts::Reads::of(workspace, &stage, run, &Conversation::default()),
            ..Recalled::default()
        });
        Ok((workspace.in_run(run)?, stage, recalled))
    }
}

impl Question for Reads {
    type Answer = ReadsReport;

    fn answer(&self, snapshot: &Snapshot) -> Result<ReadsReport> {
        let (workspace, stage, recalled) = self.recall(snapshot)?;
        let describe = |input: InputRead| InputFileRead {
            path: snapshot.show(&input.file),
            read: input.got.into(),
            required: input.is_required,
            faded: input.got == Got::Faded,
            sections: Vec::from_iter(input.sections.into_iter().map(|section| SectionRead {
                title: section.title,
                read: section.got.into(),
            })),
        };
        let mut report = ReadsReport {
            version: VERSION,
            stage: snapshot.show(&stage.folder),
            run: workspace.run,
            watched: recalled
                .outputs
                .iter()
                .map(|output| snapshot.show(output))
                .collect(),
            second_try: recalled.is_second_try,
            inputs: recalled.reads.inputs.into_iter().map(describe).collect(),
            others: Vec::new(),
        };
        for other in recalled.reads.others {
            let path = snapshot.show(&other.file);
            let why = match other.why {
                Why::Unlisted => WhyNoInput::Unlisted,
                Why::Excluded => WhyNoInput::Excluded,
                Why::OtherRun => WhyNoInput::OtherRun,
                Why::Offered => {
                    report.inputs.push(InputFileRead {
                        path,
                        read: other.got.into(),
                        required: false,
                        faded: false,
                        sections: Vec::new(),
                    });
                    continue;
                }
            };
            report.others.push(OtherFileRead { path, why });
        }
        Ok(report)
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        let (workspace, stage, recalled) = self.recall(snapshot)?;
        Ok(report::reads::draw(&workspace, &stage, &recalled))
    }
}
