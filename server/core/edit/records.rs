//! Noting that a stage is done, that an agent has written an output, or that a person has approved the outputs.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;

use super::Plan;
use super::amended::{Replacement, amended};
use super::recorder::{Recorder, add_to_ledger};
use crate::context::is_binary;
use crate::error::{Error, Result};
use crate::history::Author;
use crate::review::Original;
use crate::runs::ledger::{Ledger, Line};
use crate::runs::record::{Approval, Entry, Made, Read, Signature};
use crate::runs::{Difference, Facts, Hash, Input, Reader, Status, TOLERANCE, anchored, version1};
use crate::trace::is_rewritten;
use crate::workspace::{Layer, Stage, Workspace};
use crate::{path, refuse, words};

/// What an agent has done to an output.
#[derive(Clone, Copy)]
pub enum Written<'a> {
    Whole,
    /// It changed a part of this text.
    Changed(&'a str),
    /// It made these in a text that is not known.
    Replaced(&'a [Replacement]),
}

/// One stage's outputs in one run.
struct Work<'a, 'r> {
    workspace: &'a Workspace,
    facts: &'r Facts<'a>,
    run: Option<&'a str>,
    outputs: Vec<PathBuf>,
    reader: Reader<'a>,
    inputs: OnceCell<Vec<Input>>,
    recorder: &'r mut Recorder<'a>,
}

impl<'a, 'r> Work<'a, 'r> {
    fn of(facts: &'r Facts<'a>, run: Option<&str>, recorder: &'r mut Recorder<'a>) -> Result<Self> {
        let (run, outputs) = facts.written_in(run)?;
        Ok(Self {
            workspace: recorder.workspace,
            facts,
            run,
            outputs,
            reader: Reader::new(recorder.workspace),
            inputs: OnceCell::new(),
            recorder,
        })
    }

    /// Its outputs, and the inputs if they were read.
    fn rests_on(self) -> impl Iterator<Item = PathBuf> + use<> {
        let inputs = self.inputs.into_inner().unwrap_or_default().into_iter();
        (self.outputs.into_iter()).chain(inputs.map(|input| input.file))
    }

    fn inputs(&self) -> &[Input] {
        self.inputs
            .get_or_init(|| self.reader.inputs(self.facts, self.run))
    }

    fn reads(&self) -> Vec<Read> {
        let inputs = self.inputs().iter();
        inputs.map(|input| input.to_read(self.workspace)).collect()
    }

    fn hash(&self, output: &Path) -> Result<Hash> {
        Hash::of_file(self.workspace, output).ok_or_else(|| {
            Error::new(format!(
                "`{}` cannot be read; check its permissions",
                self.workspace.show(output)
            ))
        })
    }

    fn modified(&self, file: &Path) -> Option<SystemTime> {
        self.workspace.index.disk().modified(file)
    }

    fn text(&self, output: &Path) -> Option<String> {
        let document = self.workspace.files.document(output)?;
        (!is_binary(path::name(output))).then(|| document.text.clone())
    }

    fn put(&mut self, output: &Path, made: Made) -> Result<()> {
        let entry = Entry {
            made: Some(made),
            ..self.recorder.entry(output)
        };
        self.recorder.put(output, entry)
    }

    /// Takes an output as it stands for the agent's.
    fn record_anew(&mut self, output: &Path, reads: Vec<Read>) -> Result<()> {
        let hash = match self.text(output) {
            Some(text) => self.recorder.keep_copy(&text),
            None => self.hash(output)?,
        };
        self.put(output, Made { hash, reads })
    }

    /// The text that an output with no record had before a person's edits, if that is kept anywhere.
    fn unrecorded_copy(&self, output: &Path) -> Option<String> {
        let among_versions = || {
            let original = Original::given(self.workspace, output, None)?;
            (original.by == Author::Agent || original.was_edited()).then_some(original.text)
        };
        version1::copy_of(self.workspace, output)
            .or_else(|| self.recorder.stored.salvaged_copy(output))
            .or_else(among_versions)
    }

    /// Whether most of an output is new, and nobody saw a person type it.
    fn is_a_new_draft(&self, output: &Path, copy: &str, text: &str) -> bool {
        let original = || Original::given(self.workspace, output, Some(copy.to_owned()));
        is_rewritten(copy, text) && !original().is_some_and(|original| original.was_edited_to(text))
    }

    /// Says whether the output had a record, and is still the one that was recorded.
    fn record_again(&mut self, output: &Path) -> Result<bool> {
        let (workspace, name) = (self.workspace, self.workspace.show(output));
        let (old, mut reads) = (self.recorder.entry(output).made, self.reads());
        let mut is_fresh = false;
        if let Some(old) = &old {
            let difference =
                Difference::of(workspace, &self.reader.ledger, &old.reads, self.inputs());
            is_fresh = difference.describe().is_none();
            reads.extend(difference.unseen());
        }
        let copy = match &old {
            Some(old) => self.recorder.copy(old.hash),
            None => self.unrecorded_copy(output),
        };
        // What a person has changed since must stay apart from what the agent wrote, or `edits` has nothing to compare.
        match (self.text(output), copy, &old) {
            (Some(text), Some(copy), _) if Hash::of_text(&copy) != Hash::of_text(&text) => {
                if !is_fresh && self.is_a_new_draft(output, &copy, &text) {
                    self.recorder.notes.push(format!(
                        "most of `{name}` is new, so it counts as a new draft by the agent, and not as your edits"
                    ));
                    return self.record_anew(output, reads).map(|()| false);
                }
                self.recorder
                    .notes
                    .push(format!("the changes to `{name}` count as your own edits"));
                let hash = Hash::of_text(&copy);
                self.put(output, Made { hash, reads })?;
            }
            // The copy is on the machine where the record was made.
            (Some(text), None, &Some(Made { hash, .. }))
                if is_fresh && hash != Hash::of_text(&text) =>
            {
                self.put(output, Made { hash, reads })?
            }
            _ => self.record_anew(output, reads)?,
        }
        Ok(old.is_some())
    }

    /// The reads of an output that nobody saw being made. It stays stale by any input that was saved after a time.
    fn reads_unseen(&self, written: Option<SystemTime>) -> Vec<Read> {
        let mut reads = self.reads();
        for (read, input) in reads.iter_mut().zip(self.inputs()) {
            if written.is_some_and(|written| self.modified(&input.file) > Some(written + TOLERANCE))
            {
                read.sections = vec![Hash::UNKNOWN];
            }
        }
        reads
    }

    /// Records such an output, with its text from before a person's edits if that is kept.
    fn record_unseen(&mut self, output: &Path, written: Option<SystemTime>) -> Result<()> {
        let reads = self.reads_unseen(written);
        match self.unrecorded_copy(output).zip(self.text(output)) {
            Some((copy, text)) if !self.is_a_new_draft(output, &copy, &text) => {
                let hash = self.recorder.keep_copy(&copy);
                self.put(output, Made { hash, reads })
            }
            _ => self.record_anew(output, reads),
        }
    }

    /// Records each output that has no record. A stage that was stale by the files' times stays stale.
    fn record_the_rest(&mut self) -> Result<()> {
        let newest = self
            .outputs
            .iter()
            .filter_map(|output| self.modified(output))
            .max();
        for output in self.outputs.clone() {
            if self.recorder.entry(&output).made.is_none() {
                self.record_unseen(&output, newest)?;
            }
        }
        Ok(())
    }

    fn approve(&mut self, signature: &Signature) -> Result<()> {
        let hashes = self.outputs.iter().map(|output| self.hash(output));
        let hashes: Vec<Hash> = hashes.collect::<Result<_>>()?;
        let together = Hash::of_all(hashes.iter().copied());
        for (output, hash) in self.outputs.iter().zip(hashes) {
            let mut entry = self.recorder.entry(output);
            // Approving the same texts again changes nothing, unless someone else does it or it had no time.
            entry.approval.take_if(|old| {
                (old.hash, old.together, &old.signature.by) != (hash, together, &signature.by)
                    || old.signature.time.is_none()
            });
            entry.approval.get_or_insert_with(|| Approval {
                hash,
                together,
                signature: signature.clone(),
            });
            self.recorder.put(output, entry)?;
        }
        Ok(())
    }

    /// When an output was written, as far as can be told once an edit has put a new time on it: with the stage's other
    /// outputs, or else after its run's material, and before the hook would have recorded it.
    fn time_before_edit(&self, output: &Path) -> Option<SystemTime> {
        let others = self.outputs.iter().filter(|other| *other != output);
        let with_others = others.filter_map(|other| self.modified(other)).min();
        with_others.or_else(|| {
            let files = self.inputs().iter().map(|input| &input.file);
            let is_material = |file: &&PathBuf| {
                self.workspace.runs().of(file).is_some()
                    || self.workspace.layer(file) == Layer::Working
            };
            let material = files
                .filter(is_material)
                .filter_map(|file| self.modified(file));
            let records = &self.recorder.stored;
            let folders = records.folders().into_iter();
            let kept = folders.flat_map(|folder| records.files_beside(&folder));
            kept.filter_map(|file| self.modified(&file))
                .chain(material.max())
                .min()
        })
    }

    fn record_write(&mut self, output: &Path, written: Written) -> Result<()> {
        // One that cannot be read is left for a person to see.
        let record = self.recorder.stored.file_for(output);
        if let Err(fault) = self.recorder.stored.record(&record) {
            let name = self.workspace.show(&record);
            refuse!("the record `{name}` {fault}, and was left as it is");
        }
        // Until now the times of the other outputs said if they were stale, and a record takes the place of those.
        for other in self.outputs.clone() {
            if other != output && self.recorder.entry(&other).made.is_none() {
                self.record_unseen(&other, self.modified(&other))?;
            }
        }
        let now = self.text(output).unwrap_or_default();
        match written {
            Written::Whole => self.record_anew(output, self.reads()),
            Written::Changed(before) => {
                self.record_change(output, |copy| amended(copy, before, &now))
            }
            Written::Replaced(all) => {
                self.record_change(output, |copy| Replacement::apply(all, copy))
            }
        }
    }

    /// An agent has changed some words of an output. That is no new run, so only the copy follows.
    fn record_change(&mut self, output: &Path, change: impl Fn(&str) -> String) -> Result<()> {
        let Some(made) = self.recorder.entry(output).made else {
            let reads = self.reads_unseen(self.time_before_edit(output));
            let original = Original::given(self.workspace, output, None);
            let Some(original) = original.filter(Original::was_edited) else {
                return self.record_anew(output, reads);
            };
            let hash = self.recorder.keep_copy(&change(&original.text));
            return self.put(output, Made { hash, reads });
        };
        let Some(copy) = self.recorder.copy(made.hash) else {
            return Ok(());
        };
        let hash = self.recorder.keep_copy(&change(&copy));
        self.put(output, Made { hash, ..made })
    }
}

/// `verbs` are for the order and for the report: "Mark" and "Marked".
fn titled(verbs: [&str; 2], stage: &Stage, tail: &str, runs: &[Option<&str>]) -> Plan {
    let for_runs = match &Vec::from_iter(runs.iter().flatten().copied())[..] {
        [] => String::new(),
        [run] => format!(" for {run}"),
        [others @ .., last] => format!(" for {} and {last}", others.join(", ")),
    };
    let what = format!("`{}`{tail}{for_runs}", stage.name());
    let mut plan = Plan::default().titled(format!("{} {what}", verbs[0]));
    plan.outcome = Some(format!("{} {what}.", verbs[1]));
    plan
}

/// Records what a stage has read, for each of its outputs. `is_rerun` says that the outputs are the agent's own again.
pub fn mark_done(
    workspace: &Workspace,
    stage: &Stage,
    run: Option<&str>,
    is_rerun: bool,
) -> Result<Plan> {
    let workspace = &anchored(workspace);
    let (facts, mut recorder) = (Facts::of(workspace, stage), Recorder::new(workspace));
    let mut work = Work::of(&facts, run, &mut recorder)?;
    work.recorder.migrate()?;
    let mut is_again = !is_rerun;
    for output in work.outputs.clone() {
        if is_rerun {
            work.record_anew(&output, work.reads())?;
        } else {
            is_again &= work.record_again(&output)?;
        }
    }
    let notes = &mut work.recorder.notes;
    notes.extend(facts.absent_inputs(work.run).map(|input| {
        format!("its input {input} is missing; check whether the output was written without it")
    }));
    let lacking = facts.lacking(&facts.outputs(work.run), work.run);
    if !lacking.is_empty() {
        notes.push(format!("it still lacks {}", words::list(lacking)));
    }
    let tail = if is_again { " still fine" } else { " done" };
    let mut plan = titled(["Mark", "Marked"], stage, tail, &[work.run]);
    plan.rests_on.extend(work.rests_on());
    recorder.write(&mut plan)?;
    Ok(plan)
}

/// Records the outputs that an agent has just written, and the gates that it went past unapproved, by their marks.
pub fn record_writes(
    workspace: &Workspace,
    writes: &[(Stage, &Path, Written)],
    skipped: &[Hash],
) -> Result<Plan> {
    let workspace = &anchored(workspace);
    let (mut recorder, mut migrated) = (Recorder::new(workspace), Vec::new());
    for (stage, file, written) in writes {
        let (facts, run) = (Facts::of(workspace, stage), workspace.runs().of(file));
        // A file that all runs write is no one run's to record, and an empty one is no output.
        if (run.is_none() && facts.is_per_run())
            || !facts.own_outputs(run).iter().any(|own| own == file)
        {
            continue;
        }
        let mut work = Work::of(&facts, run, &mut recorder)?;
        if !migrated.contains(&(stage, run)) {
            work.recorder.migrate_run(&facts, work.run)?;
            migrated.push((stage, run));
        }
        work.record_write(file, *written)?;
    }
    let mut plan = Plan::default();
    recorder.write(&mut plan)?;
    let ledger = Ledger::of(workspace);
    let unnoted = BTreeSet::from_iter(skipped.iter().filter(|mark| !ledger.was_skipped(|| **mark)));
    let lines = unnoted.into_iter().copied().map(Line::Skipped);
    add_to_ledger(workspace, lines, &mut plan);
    Ok(plan)
}

/// Approves a stage in each of some runs, or in none of them. It also records what has no record.
pub fn approve(
    workspace: &Workspace,
    stage: &Stage,
    runs: &[Option<String>],
    signature: &Signature,
) -> Result<Plan> {
    let workspace = &anchored(workspace);
    let facts = Facts::of(workspace, stage);
    let runs = runs
        .iter()
        .map(|run| Ok(facts.written_in(run.as_deref())?.0));
    let runs = Vec::from_iter(runs.collect::<Result<Vec<_>>>()?.into_iter().unique());
    let mut plan = titled(["Approve", "Approved"], stage, "", &runs);
    let mut recorder = Recorder::new(workspace);
    recorder.migrate()?;
    for run in &runs {
        let mut work = Work::of(&facts, *run, &mut recorder)?;
        work.record_the_rest()?;
        work.approve(signature)?;
        plan.rests_on.extend(work.rests_on());
    }
    let is_first = !recorder.stored.has_approval();
    recorder.write(&mut plan)?;
    if is_first {
        let is_another = |other: &Stage, run: Option<&str>| other != stage || !runs.contains(&run);
        let passed = gates_passed(workspace, None, is_another)?;
        add_to_ledger(workspace, passed.into_iter().map(Line::Passed), &mut plan);
        plan.notes.push("this is your first approval here; from now on, the next stage waits for you wherever a \
            contract asks for a review".to_owned());
    }
    if !facts.is_gated {
        plan.notes.push(format!(
            "the contract of `{}` asks for no review, so no stage waits for this",
            stage.name()
        ));
    }
    Ok(plan)
}

/// The marks of the gates that one run, or any, has gone on past while gates were advice.
pub(super) fn gates_passed(
    workspace: &Workspace,
    only_run: Option<&str>,
    is_wanted: impl Fn(&Stage, Option<&str>) -> bool,
) -> Result<Vec<Hash>> {
    let status = Status::of(&workspace.in_run(only_run)?);
    let mut marks = Vec::new();
    for (at, stage) in workspace.stages().iter().enumerate() {
        let facts = Facts::of(workspace, stage);
        for run in &status.runs {
            let name = run.name.as_deref();
            if run.stages[at].is_passed && is_wanted(stage, name) {
                let outputs = facts.own_outputs(name.filter(|_| facts.is_per_run()));
                marks.push(Ledger::mark_of(workspace, name, &outputs));
            }
        }
    }
    Ok(marks)
}
