//! Making an output's receipt, once it is written.

use std::path::Path;
use std::time::SystemTime;

use super::got::Got;
use super::reads::{InputRead, Reads};
use super::recall::{Receipts, beginning_of, hash_of};
use super::receipt::{Entry, Receipt};
use super::store;
use crate::error::Result;
use crate::runs::{Hash, writer_of};
use crate::trace::Likeness;
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writing {
    Whole,
    /// A whole one, after the agent was refused and told what to read.
    SecondTry,
    /// An edit. It needs no inputs, so it can improve a receipt and never spoil one.
    Part,
    /// No hook saw it. The receipt is made afterwards, unless the output has one.
    Unwatched,
}

/// Stores what had been read when an output was written.
pub fn keep(workspace: &Workspace, output: &Path, reads: &Reads, writing: Writing) -> Result<()> {
    let Some(beginning) = beginning_of(workspace, output) else {
        return Ok(());
    };
    let (mut reads, mut second_try) = (reads.clone(), writing == Writing::SecondTry);
    let run = workspace.runs().of(output);
    if matches!(writing, Writing::Part | Writing::Unwatched) {
        let earlier = writer_of(workspace, output)
            .and_then(|stage| Receipts::of(workspace)?.recall(&stage, run, &[output.to_owned()]));
        if writing == Writing::Unwatched && earlier.is_some() {
            return Ok(());
        }
        let earlier = earlier.unwrap_or_default();
        second_try = earlier.is_second_try;
        add_earlier(&mut reads, earlier.reads);
    }
    let entry = |file: &Path, got, whole, sections| Entry {
        path: workspace.show(file),
        hash: hash_of(workspace, file),
        got,
        whole,
        sections,
    };
    let of_input = |input: &InputRead| {
        let is_even = input.is_whole_file
            && input.got != Got::Part
            && input
                .sections
                .iter()
                .all(|section| section.got == input.got);
        let sections = input.sections.iter().filter(|_| !is_even);
        let sections = sections.map(|section| (Hash::of_text(&section.title), section.got));
        entry(
            &input.file,
            input.got,
            input.is_whole_file,
            sections.collect(),
        )
    };
    let others = reads.others.iter();
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let receipt = Receipt {
        output: workspace.show(output),
        run: run.map(str::to_owned),
        time: since_1970.as_millis() as u64,
        hash: Hash::of_text(&beginning),
        likeness: Likeness::of(&beginning).sampled(),
        second_try,
        edit: writing == Writing::Part,
        inputs: reads.inputs.iter().map(of_input).collect(),
        others: others
            .map(|other| (entry(&other.file, other.got, true, Vec::new()), other.why))
            .collect(),
    };

    store::add(workspace, output, receipt)
}

/// Gives each section the better of what it has now and had before. With no word of it from before, that is unknown.
fn add_earlier(reads: &mut Reads, earlier: Reads) {
    let better = |now: Got, before: Option<Got>| match (now, before) {
        (Got::Unknown, Some(before)) => before,
        _ => now.or_better(before.unwrap_or(Got::Unknown)),
    };
    for input in &mut reads.inputs {
        let before = earlier.inputs.iter().find(|other| other.file == input.file);
        for section in &mut input.sections {
            let before = before.and_then(|before| {
                before
                    .sections
                    .iter()
                    .find(|other| other.title == section.title)
            });
            section.got = better(section.got, before.map(|before| before.got));
        }
        input.got =
            Got::of_parts(input.sections.iter().map(|section| section.got)).unwrap_or(input.got);
    }
    reads.add_others(earlier.others);
}
