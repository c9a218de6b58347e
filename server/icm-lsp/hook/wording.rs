//! What the guards have found, in words for the agent or for the person who is asked.

use std::path::{Path, PathBuf};

use icm_api::agent::{Concern, Decision};
use icm_api::report::record::Record;
use icm_api::report::review;
use icm_core::model::Document;
use icm_core::receipts::{Got, InputRead, Why};
use icm_core::review::{Flag, FlagKind};
use icm_core::rules::Finding;
use icm_core::runs::ShutGate;
use icm_core::{path, words};

/// An agent's context is precious, so no list is longer than this.
const SHOWN: usize = 20;
/// Of the lines that would be lost, a few are enough to know them by.
const SHOWN_LINES: usize = 5;

/// Paths are given from the folder that the agent stands in.
pub struct Wording<'a>(pub &'a Path);

impl Wording<'_> {
    /// `decision` says who reads it, and whether the call has been held.
    pub fn concerns(&self, concerns: &[Concern], decision: Decision) -> String {
        let mut told = listed(
            concerns.iter().map(|one| self.concern(one, decision)),
            SHOWN,
            "\n",
        );
        if !told.is_empty() {
            told.insert_str(0, "icm-lsp: ");
        }
        told
    }

    pub fn findings(&self, findings: &[Finding]) -> String {
        let count = words::count(findings.len(), "problem");
        let lines = findings
            .iter()
            .take(SHOWN)
            .map(|one| Record::new(one, self.0).concise());
        format!(
            "icm-lsp found {count} in this workspace:\n{}",
            String::from_iter(lines)
        )
    }

    fn concern(&self, concern: &Concern, decision: Decision) -> String {
        match concern {
            Concern::Unread(stage, inputs) => {
                let (stage, inputs) = (name(stage.name()), self.inputs(inputs));
                match decision {
                    Decision::NoObjection => format!("You wrote an output of {stage} without having read {inputs}. \
                        Read that now, and correct the output to match."),
                    _ => format!("Nothing was written, because you have not read these inputs of {stage}: {inputs}. \
                        Read them, then write the output."),
                }
            }
            Concern::Faded(stage, inputs) => format!(
                "You read some inputs of {} only before the conversation was compacted: {}. Read them again, and check the output against them.",
                name(stage.name()),
                self.inputs(inputs)
            ),
            Concern::Forbidden(stage, why, files) => {
                let whose = match why {
                    Why::OtherRun => "belongs to another run".to_owned(),
                    _ => format!("{} says not to load", name(stage.name())),
                };
                format!("You have read what {whose}: {}. Make sure that none of it is in this output.", self.files(files))
            }
            Concern::Copied(file, source) => format!(
                "You made {} from {}, which belongs to another run. Make sure that nothing from that run is left in it.",
                self.file(file),
                self.file(source)
            ),
            Concern::Unapproved(gate, asks) => self.unapproved(gate, asks, decision),
            Concern::Closed(run) => match decision {
                Decision::AskPerson => format!("The agent is writing for {}, a run that was closed. To go on from its files, say no and reopen it.", name(run)),
                _ => format!("The run {} was closed, and its files were put away. Stop, and ask the person whether to reopen it.", name(run)),
            },
            Concern::Checkpoints(gate) => format!(
                "The stage {} has checkpoints for the person. If they have not answered those in the chat, stop and ask them.",
                title(gate)
            ),
            Concern::Corrected(gate) => format!(
                "The approval of {} has lapsed, because you corrected its output. Tell the person, so that they can approve it again.",
                title(gate)
            ),
            Concern::Agreed(gate) => format!("The person's yes is recorded as their approval of {}.", title(gate)),
            Concern::Approving => match decision {
                Decision::AskPerson => "This records an approval, which only a person may give. Say yes only if you have reviewed the work.",
                Decision::Refuse => "Only the person may approve, and they cannot be asked in this permission mode. Ask them to approve in their editor or terminal.",
                Decision::NoObjection => "An approval is the person's to give. If they have not asked for this one, take it back with `icm-lsp undo`.",
            }
            .to_owned(),
            Concern::Dropped(file, lines) => {
                let what = format!("{} added since the agent's last version", words::count(lines.len(), "line"));
                let (file, lines) = (self.file(file), some_quoted(lines));
                match decision {
                    Decision::AskPerson => format!("This would delete {what}, in {file}: {lines}. Say yes only if that text may go."),
                    Decision::Refuse => format!("Nothing was written, because it would delete {what}, in {file}: \
                        {lines}. Read the file and keep them, or edit only a part."),
                    Decision::NoObjection => format!("You changed or deleted {what}, in {file}: {lines}. Unless the \
                        person wanted that, put them back; `icm-lsp history` has the earlier text."),
                }
            }
            Concern::Gone(file, lines) => format!(
                "While your command ran, {} lost lines that were not yours: {}. If the command did that and the person did not want it, put them back.",
                self.file(file),
                some_quoted(lines)
            ),
            Concern::Flagged(output, flags) => self.flagged(output, flags),
            Concern::Broken(finding) => {
                let line = Record::new(finding, self.0).concise();
                format!("That command broke a path: {}", line.trim_end())
            }
        }
    }

    /// A flag's message may repeat words of the output or of the contract, so it is quoted too.
    fn flagged(&self, output: &Document, flags: &[Flag]) -> String {
        let line = |flag: &Flag| {
            let (number, kind) = (output.line_number(flag.span.start), flag.kind.name());
            let why = match flag.kind {
                FlagKind::Audit => String::new(),
                _ => format!(": {}", quoted_whole(&flag.message_for_an_agent())),
            };
            format!("\n- line {number}, {kind}, {}{why}", quoted(&flag.text))
        };
        format!(
            "The person's review of {} will flag the following. Edit what is wrong, and tell them of any flag that you leave.{}",
            self.file(&output.path),
            String::from_iter(flags.iter().map(line))
        )
    }

    fn unapproved(&self, gate: &ShutGate, asks: &[String], decision: Decision) -> String {
        let (stage, files) = (title(gate), self.files(&gate.outputs));
        match (decision, gate.outputs.is_empty()) {
            (Decision::AskPerson, false) => format!(
                "The agent is going on past {stage}, which waits for a person's review. Saying yes approves {files}.{}",
                what_to_check(gate, asks)
            ),
            (Decision::AskPerson, true) => format!(
                "The agent is going on without {stage}, which has written nothing for a person to review. Say yes only if it may be left out."
            ),
            (Decision::Refuse, false) => format!(
                "Nothing was written, because the person has not approved {stage}. Stop, and ask them to review \
                {files} and approve the stage."
            ),
            (Decision::NoObjection, false) => format!(
                "You went on past {stage}, whose current outputs the person has not approved. Stop, tell them so, and \
                ask them to review {files}."
            ),
            (_, true) => format!(
                "The stage {stage} comes first, and has written nothing for the person to review. Run it, then wait for their approval."
            ),
        }
    }

    fn file(&self, file: &Path) -> String {
        name(&path::relative(self.0, file))
    }

    fn files(&self, files: &[PathBuf]) -> String {
        listed(files.iter().map(|file| self.file(file)), SHOWN, ", ")
    }

    fn inputs(&self, inputs: &[InputRead]) -> String {
        listed(inputs.iter().map(|input| self.input(input)), SHOWN, ", ")
    }

    fn input(&self, input: &InputRead) -> String {
        let file = self.file(&input.file);
        match &input.missed_titles()[..] {
            [] if input.got == Got::Part => format!("the rest of {file}"),
            // A host's own tool for reading refuses most of these.
            [] if path::is_convertible(path::name(&input.file)) => {
                format!("{file} (icm-lsp's tool `context` gives its text)")
            }
            [] => file,
            titles => format!("{file} ({})", some_quoted(titles)),
        }
    }
}

fn title(gate: &ShutGate) -> String {
    let run = gate.run.as_ref().map(|run| format!(" for {}", name(run)));
    format!("{}{}", name(gate.stage.name()), run.unwrap_or_default())
}

fn what_to_check(gate: &ShutGate, asks: &[String]) -> String {
    let command = name(&review::command(gate.stage.name(), gate.run.as_deref()));
    match asks.is_empty() {
        true => format!(" {command} shows what to check."),
        false => format!(
            " {command} shows what is flagged, and the contract asks: {}",
            some_quoted(asks)
        ),
    }
}

fn listed(items: impl ExactSizeIterator<Item = String>, most: usize, joint: &str) -> String {
    let rest = items.len().saturating_sub(most);
    let more = (rest > 0).then(|| format!("and {} more", words::thousands(rest)));
    Vec::from_iter(items.take(most).chain(more)).join(joint)
}

fn some_quoted(lines: &[impl AsRef<str>]) -> String {
    listed(
        lines.iter().map(|line| quoted(line.as_ref())),
        SHOWN_LINES,
        ", ",
    )
}

/// A name can neither end its backticks nor start a line of its own.
fn name(text: &str) -> String {
    format!("`{}`", words::one_line(text).replace('`', "'"))
}

/// Nor can a person's words end their quotes, or the tag that the host puts around a message.
fn quoted(text: &str) -> String {
    quoted_whole(&words::excerpt(text))
}

fn quoted_whole(text: &str) -> String {
    let quoted = serde_json::Value::from(words::one_line(text)).to_string();
    quoted.replace('<', "\\u003c")
}
