//! Handing a stage to an agent, and taking its word that the stage is done.
//!
//! A person's `done` also says "this is still fine". An agent's must not, so it is held against what was noted when
//! the stage was handed over.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Tools, parts};
use crate::changes::Done;
use crate::questions::context::ContextReport;
use crate::{Located, Selection};
use icm_core::context::Bundle;
use icm_core::disk::Disk;
use icm_core::error::Result;
use icm_core::history::History;
use icm_core::receipts::{self, Conversation, Origin, Piece, Reads, Writing};
use icm_core::runs::record::Made;
use icm_core::runs::{Facts, Hash, Records, StageState, Status, anchored, outputs_of};
use icm_core::workspace::{Stage, Unit, Workspace};
use icm_core::{refuse, words};

/// What an agent got of one stage in one run, since that was last marked done.
pub(super) struct Handover {
    /// That of the whole text, when the agent last started on it.
    text: Hash,
    /// The parts of that text which it has had, each with the times that the stage's outputs, of any run, bore just then.
    given: BTreeMap<String, BTreeMap<PathBuf, Option<SystemTime>>>,
    /// The outputs as they were before it first had any.
    outputs: BTreeMap<PathBuf, Output>,
}

#[derive(Default)]
struct Output {
    modified: Option<SystemTime>,
    record: Option<Made>,
}

impl Output {
    fn of(disk: &dyn Disk, records: &Records, file: &Path) -> Self {
        Self {
            modified: disk.modified(file),
            record: records.entry(file).and_then(|entry| entry.made),
        }
    }
}

impl Handover {
    fn new(workspace: &Workspace, outputs: &[PathBuf], text: Hash) -> Self {
        let records = Records::new(workspace);
        let note = |file: &PathBuf| {
            (
                file.clone(),
                Output::of(workspace.index.disk(), &records, file),
            )
        };
        Self {
            text,
            given: BTreeMap::new(),
            outputs: outputs.iter().map(note).collect(),
        }
    }

    /// Whether an output was written since, and no hook has recorded that. A hook's record knows better.
    fn has_unrecorded_write(&self, disk: &dyn Disk, records: &Records, file: &Path) -> bool {
        let (absent, now) = (Output::default(), Output::of(disk, records, file));
        let before = self.outputs.get(file).unwrap_or(&absent);
        before.modified != now.modified && before.record == now.record
    }
}

/// The run that a unit's outputs are of, and those outputs.
fn work_of(workspace: &Workspace, unit: &Unit) -> (Option<String>, Vec<PathBuf>) {
    let Unit::Stage(stage) = unit else {
        return (workspace.run.clone(), Vec::new());
    };
    let facts = Facts::of(workspace, stage);
    let run = workspace.run.clone().filter(|_| facts.is_per_run());
    let outputs = facts.own_outputs(run.as_deref());
    (run, outputs)
}

/// What the command line says on stderr.
fn remarks(context: &ContextReport) -> String {
    let mut lines = Vec::new();
    lines.extend(context.warning.iter().map(|why| format!("warning: {why}")));
    let why_this_run = context.why_this_run.iter();
    lines.extend(why_this_run.map(|why| format!("{why}; choose another with `run`")));
    if !context.runs.is_empty() {
        let runs = words::list(&context.runs);
        lines.push(format!(
            "no run was chosen, so each run's own files are left out; choose one with `run`: {runs}"
        ));
    }
    for (label, files) in [
        ("left out", &context.left_out),
        ("on demand", &context.on_demand),
        ("included", &context.notes),
    ] {
        lines.extend(files.iter().map(|file| format!("{label}: {file}")));
    }
    String::from_iter(lines.iter().map(|line| words::one_line(line) + "\n"))
}

impl Tools {
    /// One part, counted from 1, of all that a stage, a room or a task loads.
    pub fn context(&mut self, selection: &Selection, part: usize) -> Result<String> {
        let mut located = self.snapshot_for(&selection.target)?.locate(selection)?;
        let context = ContextReport::of(&mut located);
        let remarks = remarks(&context);
        let headings = Vec::from_iter(context.headings.iter().map(|at| at + remarks.len()));
        let parts = parts::cut(&(remarks + &context.text), &headings, self.limit);
        let count = parts.len();
        let Some(wanted) = parts.get(part.wrapping_sub(1)) else {
            refuse!(
                "this text has {}; give a `part` from 1 to {count}",
                words::count(count, "part")
            );
        };

        let workspace = &anchored(&located.workspace);
        let (run, outputs) = work_of(workspace, &located.unit);
        let text = Hash::of_text(&context.text);
        let handover = self
            .handovers
            .entry((located.unit.folder().to_owned(), run))
            .or_insert_with(|| Handover::new(workspace, &outputs, text));
        if handover.text != text {
            if part > 1 {
                refuse!("a file has changed since the earlier parts; start again at `part` 1");
            }
            (handover.text, handover.given) = (text, BTreeMap::new());
        }
        let of_any_run = located.stage().map(|stage| outputs_of(workspace, stage));
        let times = of_any_run
            .iter()
            .flatten()
            .map(|file| (file.clone(), workspace.index.disk().modified(file)));
        let given = handover.given.entry(wanted.clone());
        given.or_insert_with(|| times.collect());
        // Where no hook runs, this is the last chance before the agent writes over them.
        let unkept = History::of(workspace).keep_changed(&outputs);
        let warning = unkept.err().map(|error| format!("warning: {error}\n"));

        let number = format!("Part {part} of {count}");
        let numbered = match part {
            _ if count == 1 => wanted.clone(),
            _ if part == count => format!("{number}, the last.\n{wanted}"),
            _ => format!(
                "{number}. Before you write, call `context` again with `part` {}.\n{wanted}",
                part + 1
            ),
        };
        Ok(warning.unwrap_or_default() + &numbered)
    }

    pub fn done(&mut self, mut done: Done) -> Result<String> {
        let snapshot = self.snapshot_for(&done.stage)?;
        // This refuses a stage with no outputs, and one with several runs of which none is named.
        let mut planned = snapshot.plan(done.clone())?;
        let located = snapshot.locate_in_run(&done.stage, done.run.as_ref())?;
        let (Located { workspace, unit }, stage) = (&located, located.stage()?);
        let at = workspace.layout.position_of(unit.folder());
        let mut runs = Status::of(workspace).runs.into_iter();
        let Some((run, standing)) = runs.find_map(|mut run| {
            let standing = run.stages.swap_remove(at?);
            (!standing.outputs.is_empty()).then_some((run.name, standing))
        }) else {
            refuse!("`{}` has written nothing yet; run it first", unit.name());
        };

        let in_run = workspace.in_run(run.as_deref())?;
        let workspace = &anchored(&in_run);
        let (run, outputs) = work_of(workspace, unit);
        let (key, records) = ((unit.folder().to_owned(), run), Records::new(workspace));
        let handover = self.handovers.get(&key);
        let (written, others): (Vec<_>, Vec<_>) = outputs.iter().partition(|file| {
            handover.is_some_and(|handover| {
                handover.has_unrecorded_write(workspace.index.disk(), &records, file)
            })
        });
        if standing.state == StageState::Stale && !others.is_empty() {
            refuse!(
                "`{}` is {}. Call `context` and then write {} again, or leave it to the person to say that it is still fine",
                unit.name(),
                standing.summary(),
                words::list(others.iter().map(|file| snapshot.show(file)))
            );
        }
        if let Some(handover) = handover.filter(|_| !written.is_empty())
            && handover.text != Hash::of_text(&Bundle::of_unit(&in_run, unit).text)
        {
            refuse!(
                "an input of `{}` has changed since you got it. Call `context` again, and bring the outputs up to date",
                unit.name()
            );
        }

        // What differs in an output that the agent did not write is a person's.
        if done.rerun && !others.is_empty() {
            done.rerun = false;
            planned = snapshot.plan(done)?;
        }
        let mut plan = self.host.apply(planned)?.plan;
        let leave = |output: &PathBuf| self.leave_receipt(workspace, stage, output);
        let failure = outputs.iter().try_for_each(leave).err();
        plan.notes.extend(failure.map(|error| error.message));
        self.handovers.remove(&key);
        let notes = plan.notes.iter().map(|note| format!("note: {note}"));
        Ok(Vec::from_iter(plan.outcome.into_iter().chain(notes)).join("\n"))
    }

    /// Where no hook has left a receipt, the parts that came before a write are all that is known to have been read.
    fn leave_receipt(&self, workspace: &Workspace, stage: &Stage, output: &Path) -> Result<()> {
        // The write may have started a run, which could not be named when the stage was handed over.
        let of_stage = self
            .handovers
            .iter()
            .filter(|((folder, _), _)| *folder == stage.folder);
        let mut pieces = Vec::new();
        for (text, times) in of_stage.flat_map(|(_, handover)| &handover.given) {
            if times.get(output) != Some(&workspace.index.disk().modified(output)) {
                let (words, folder) = (String::new(), workspace.root().to_owned());
                pieces.push(Piece::new(Origin::Other { words, folder }, text));
            }
        }
        if pieces.is_empty() {
            return Ok(());
        }
        let conversation = Conversation {
            last_result: None,
            pieces,
            is_whole: false,
        };
        let run = workspace.runs().of(output);
        let mut reads = Reads::of(workspace, stage, run, &conversation);
        reads.confirm_converted(workspace, stage, run, &conversation);
        receipts::keep(workspace, output, &reads, Writing::Unwatched)
    }
}
