//! Noting that a stage is done, or that a person has approved its outputs.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Plan;
use crate::context::is_binary;
use crate::error::{Error, Result};
use crate::index::Unreadable;
use crate::model::Document;
use crate::runs::record::{self, FOLDER, Fault, Kind, Read, Record};
use crate::runs::{Facts, Hasher, changed_since, hash_of_text};
use crate::text::Span;
use crate::trace::is_rewritten;
use crate::workspace::{Stage, Workspace};
use crate::{path, refuse, words};

/// One edit by an agent, as Claude Code tells of it.
#[derive(Clone, Default, serde::Deserialize)]
#[serde(default)]
pub struct Replacement {
    old_string: String,
    new_string: String,
    replace_all: bool,
}

/// One stage's outputs in one run.
struct Work<'a> {
    workspace: &'a Workspace,
    facts: Facts<'a>,
    run: Option<&'a str>,
    outputs: Vec<PathBuf>,
    hasher: Hasher<'a>,
    reads: OnceCell<Vec<Read>>,
}

impl<'a> Work<'a> {
    fn of(workspace: &'a Workspace, stage: &'a Stage, run: Option<&str>) -> Result<Self> {
        let (facts, runs) = (Facts::of(workspace, stage), workspace.runs());
        let run = match run.map(|run| runs.named(run)).transpose()? {
            _ if !facts.is_per_run() => None,
            Some(run) => Some(run),
            None => Some(only_run(workspace, &facts)?),
        };
        let outputs = facts.own_outputs(run);
        if outputs.is_empty() {
            refuse!(
                "`{}` has written nothing{} yet; run it first",
                stage.name(),
                for_run(run)
            );
        }
        Ok(Self {
            workspace,
            facts,
            run,
            outputs,
            hasher: Hasher::new(workspace),
            reads: OnceCell::new(),
        })
    }

    fn title(&self, verb: &str, tail: &str) -> String {
        format!(
            "{verb} `{}`{tail}{}",
            self.facts.stage.name(),
            for_run(self.run)
        )
    }

    fn plan(&self, verb: &str, tail: &str) -> Plan {
        let mut plan = Plan::default().titled(self.title(verb, tail));
        plan.rests_on.extend(self.outputs.iter().cloned());
        plan.rests_on.extend(
            self.facts
                .files_read(self.run)
                .into_iter()
                .map(|(file, _)| file.to_owned()),
        );
        plan
    }

    fn hash(&self, output: &Path) -> Result<String> {
        self.hasher.file(output).ok_or_else(|| {
            Error::new(format!(
                "`{}` cannot be read; check its permissions",
                self.workspace.show(output)
            ))
        })
    }

    /// What is stored for an output and is about to be replaced. The plan says so if that is damaged.
    fn replaced(&self, output: &Path, kind: Kind, plan: &mut Plan) -> Result<Option<Record>> {
        let name = self.workspace.show(&kind.file_of(output));
        match Record::of(self.workspace, output, kind).transpose() {
            Ok(record) => Ok(record),
            Err(fault @ Fault::Newer(_)) => refuse!(
                "the record `{name}` {fault}, and is not overwritten; update icm-lsp, or delete that file"
            ),
            Err(fault) => {
                plan.notes.push(format!(
                    "the record `{name}` {fault}, and was replaced; undo brings it back"
                ));
                Ok(None)
            }
        }
    }

    fn store(&self, output: &Path, kind: Kind, text: &str, plan: &mut Plan) -> Result<()> {
        let file = kind.file_of(output);
        match self.workspace.files.load(&file) {
            Ok(old) if old.path != file => refuse!(
                "`{}` is a link, and is not written through; delete it",
                self.workspace.show(&file)
            ),
            Ok(old) if old.text.lines().eq(text.lines()) => {}
            Ok(old) => plan.replace(&old, Span::new(0, old.text.len()), text),
            Err(Unreadable::Missing) => plan.creates.push((file.clone(), text.to_owned())),
            Err(_) => refuse!(
                "the record `{}` cannot be read, and is not overwritten; delete it",
                self.workspace.show(&file)
            ),
        }
        Ok(())
    }

    /// The agent's text as it is kept, if that has no merge conflict in it.
    fn copy_of(&self, output: &Path) -> Option<Arc<Document>> {
        let copy = self.workspace.files.document(&Kind::Copy.file_of(output))?;
        (!record::has_conflict(&copy.text)).then_some(copy)
    }

    /// Says whether the output had a record, and is still the one that was recorded.
    fn record(&self, output: &Path, is_agents: bool, plan: &mut Plan) -> Result<bool> {
        let (workspace, name) = (self.workspace, self.workspace.show(output));
        let reads = self
            .reads
            .get_or_init(|| self.facts.reads(&self.hasher, self.run));
        let old = self.replaced(output, Kind::Record, plan)?;
        let mut record = Record {
            output: self.hash(output)?,
            reads: reads.clone(),
        };
        let mut is_fresh = false;
        if let Some(old) = old.as_ref().filter(|_| !is_agents) {
            record.reads = self.facts.with_unseen(reads, old);
            is_fresh = changed_since(workspace, old, &record.reads).is_none();
        }

        let text = workspace
            .files
            .document(output)
            .filter(|_| !is_binary(path::name(output)));
        let mut is_new = is_agents || old.is_none();
        // What a person has changed since must stay apart from what the agent wrote, or `edits` has nothing to compare.
        match (text, self.copy_of(output).filter(|_| !is_agents)) {
            (Some(text), Some(copy)) if hash_of_text(&copy.text) == hash_of_text(&text.text) => {}
            (Some(text), Some(copy)) if is_fresh || !is_rewritten(&copy.text, &text.text) => {
                record.output = hash_of_text(&copy.text);
                plan.notes.push(format!(
                    "the earlier copy of `{name}` is kept, so what differs from it counts as your own edits"
                ));
            }
            (Some(text), copy) => {
                if copy.is_some() {
                    plan.notes.push(format!(
                        "most of `{name}` is new, so it is taken for the agent's text, in place of the earlier copy"
                    ));
                    is_new = true;
                }
                self.store(output, Kind::Copy, &text.text, plan)?;
            }
            (None, _) => {}
        }
        self.store(output, Kind::Record, &record.to_text(Kind::Record), plan)?;
        keep_ignored(workspace, output, plan);
        Ok(!is_new)
    }
}

/// The one run in which a stage has written something.
fn only_run<'a>(workspace: &'a Workspace, facts: &Facts) -> Result<&'a str> {
    let with_outputs: Vec<&str> = workspace
        .runs()
        .names()
        .filter(|run| !facts.outputs(Some(run)).is_empty())
        .collect();
    match with_outputs[..] {
        [run] => Ok(run),
        [] => refuse!(
            "`{}` has written nothing for any run yet; run it first",
            facts.stage.name()
        ),
        _ => refuse!(
            "`{}` has outputs in several runs, so name one: {}",
            facts.stage.name(),
            words::list(&with_outputs)
        ),
    }
}

fn for_run(run: Option<&str>) -> String {
    run.map(|run| format!(" for {run}")).unwrap_or_default()
}

/// Has git ignore the records of an output that it ignores. The rules ignore themselves, since they name the outputs.
pub(super) fn keep_ignored(workspace: &Workspace, output: &Path, plan: &mut Plan) {
    if !record::is_exposed(workspace, output) {
        return;
    }
    let file = path::parent(output).join(FOLDER).join(".gitignore");
    let name = path::name(output)
        .replace('[', "\\[")
        .replace('*', "\\*")
        .replace('?', "\\?");
    let rule = format!("/{name}.*\n");
    if let Some((_, planned)) = plan
        .creates
        .iter_mut()
        .find(|(planned, _)| *planned == file)
    {
        planned.push_str(&rule);
    } else if let Some(rules) = workspace.files.document(&file) {
        plan.replace(&rules, Span::at(0), rule);
    } else {
        plan.creates.push((file, format!("/.gitignore\n{rule}")));
    }
}

/// Records what a stage has read, for each of its outputs. `is_rerun` says that the outputs are the agent's own again.
pub fn mark_done(
    workspace: &Workspace,
    stage: &Stage,
    run: Option<&str>,
    is_rerun: bool,
) -> Result<Plan> {
    let work = Work::of(workspace, stage, run)?;
    let mut plan = work.plan("Mark", " done");
    let mut is_again = true;
    for output in &work.outputs {
        is_again &= work.record(output, is_rerun, &mut plan)?;
    }
    if is_again {
        plan.title = work.title("Mark", " still fine");
    }
    let lacking = work.facts.lacking(&work.facts.outputs(work.run), work.run);
    if !lacking.is_empty() {
        plan.notes
            .push(format!("it still lacks {}", words::list(lacking)));
    }
    Ok(plan)
}

/// The record of one output that an agent has just written. A record that cannot be read is left for a person to see.
pub fn record_output(workspace: &Workspace, stage: &Stage, output: &Path) -> Result<Plan> {
    let work = Work::of(workspace, stage, workspace.runs().of(output))?;
    let mut plan = work.plan("Mark", " done");
    if let Some(Err(fault)) = Record::of(workspace, output, Kind::Record) {
        refuse!(
            "the record `{}` {fault}, and was left as it is",
            workspace.show(&Kind::Record.file_of(output))
        );
    }
    work.record(output, true, &mut plan)?;
    Ok(plan)
}

/// An agent has replaced some words of a recorded output. That is no new run, so only the copy follows.
pub fn record_replacements(
    workspace: &Workspace,
    stage: &Stage,
    output: &Path,
    replacements: &[Replacement],
) -> Result<Plan> {
    let Some(Ok(record)) = Record::of(workspace, output, Kind::Record) else {
        return record_output(workspace, stage, output);
    };
    let work = Work::of(workspace, stage, workspace.runs().of(output))?;
    let mut plan = work.plan("Mark", " done");
    let copy = workspace.files.document(&Kind::Copy.file_of(output));
    let Some(copy) = copy.filter(|copy| hash_of_text(&copy.text) == record.output) else {
        return Ok(plan);
    };
    let mut text = copy.text.replace("\r\n", "\n");
    for Replacement {
        old_string,
        new_string,
        replace_all,
    } in replacements
    {
        if !old_string.is_empty() {
            text = text.replacen(
                old_string,
                new_string,
                if *replace_all { usize::MAX } else { 1 },
            );
        }
    }
    let record = Record {
        output: hash_of_text(&text),
        ..record
    };
    work.store(output, Kind::Copy, &text, &mut plan)?;
    work.store(
        output,
        Kind::Record,
        &record.to_text(Kind::Record),
        &mut plan,
    )?;
    Ok(plan)
}

pub fn approve(workspace: &Workspace, stage: &Stage, run: Option<&str>) -> Result<Plan> {
    let work = Work::of(workspace, stage, run)?;
    let mut plan = work.plan("Approve", "");
    for output in &work.outputs {
        work.replaced(output, Kind::Approval, &mut plan)?;
        let approval = Record {
            output: work.hash(output)?,
            reads: Vec::new(),
        };
        work.store(
            output,
            Kind::Approval,
            &approval.to_text(Kind::Approval),
            &mut plan,
        )?;
        keep_ignored(workspace, output, &mut plan);
    }
    if !crate::runs::has_any(workspace, Kind::Approval) {
        plan.notes.push("this is the workspace's first approval: from now on, a stage that reads from one with a gate waits for its approval".to_owned());
    }
    if !work.facts.is_gated {
        plan.notes.push(format!(
            "the contract of `{}` asks for no review, so no stage waits for this",
            stage.name()
        ));
    }
    Ok(plan)
}
