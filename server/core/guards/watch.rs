//! One workspace while a hook looks at it, and what both halves of a call ask of it.

use std::path::{Path, PathBuf};

use super::call::Call;
use super::memory::{Memory, mark};
use super::verdict::{Concern, Decision, Verdict};
use crate::config::{Agent, Strictness};
use crate::edit::Journal;
use crate::history::{Cause, History};
use crate::path;
use crate::receipts::{Got, Reads};
use crate::runs::{Hash, ShutGate, outputs_of, shut_gates, writer_of};
use crate::workspace::{Stage, Workspace};

pub struct Watch<'a> {
    /// It was read under the journal's lock, so no other hook is half way through it.
    pub(super) workspace: Workspace,
    pub(super) journal: Journal,
    pub(super) memory: Memory,
    pub(super) settings: Agent,
    pub(super) call: &'a Call,
    pub verdict: Verdict,
}

/// A stage in one run.
pub(super) struct Task {
    pub stage: Stage,
    pub run: Option<String>,
}

/// A quick test that looks at no run. The file need not exist.
pub fn may_be_an_output(workspace: &Workspace, file: &Path) -> bool {
    let outputs = &workspace.outputs;
    let in_passing = |stage| {
        outputs
            .promises_in_passing(stage)
            .iter()
            .any(|one| one.covers(file))
    };
    outputs.producer_of(file).is_some() || workspace.layout.stage_of(file).is_some_and(in_passing)
}

impl<'a> Watch<'a> {
    /// With faulty settings there is no knowing how far a guard may go, so only versions and records are kept.
    pub fn new(workspace: Workspace, journal: Journal, call: &'a Call) -> Self {
        let off = Agent {
            unread_inputs: Strictness::Off,
            gates: Strictness::Off,
            hand_edits: Strictness::Off,
        };
        let config = &workspace.config;
        Self {
            journal,
            memory: Memory::of(&workspace),
            settings: if config.problems.is_empty() {
                config.settings.agent
            } else {
                off
            },
            call,
            verdict: Verdict::default(),
            workspace,
        }
    }

    /// Says whether this hook is the first for a half of the call. The plugin and a project's settings may each run one.
    pub fn claim(&mut self, half: &str) -> bool {
        self.call.id.is_none() || self.memory.claim(self.in_call(&[half]))
    }

    /// A hold that is not remembered would come again for ever, so it is dropped.
    pub fn finish(mut self) -> Verdict {
        let saved = self.memory.save(self.workspace.index.disk());
        if self.verdict.noting(saved).is_none() {
            self.verdict.decision = Decision::NoObjection;
            self.verdict.concerns.clear();
        }
        self.verdict
    }

    /// A fact that holds for the rest of the conversation.
    pub(super) fn in_conversation(&self, words: &[&str]) -> Hash {
        mark(&[&[&*self.call.conversation_id], words].concat())
    }

    /// A fact about this very call.
    pub(super) fn in_call(&self, words: &[&str]) -> Hash {
        self.in_conversation(&[&[self.call.id.as_deref().unwrap_or_default()], words].concat())
    }

    pub(super) fn about(&self, what: &str, stage: &Stage, run: &Option<String>) -> Hash {
        let (stage, run) = (self.workspace.show(&stage.folder), run.as_deref());
        self.in_conversation(&[what, &stage, &path::folded(run.unwrap_or_default())])
    }

    /// That the person is asked at a gate, in this call, about its outputs as they stand.
    pub(super) fn question_at(&self, gate: &ShutGate) -> Hash {
        self.in_call(&["asked", gate.stage.name(), &gate.mark.to_string()])
    }

    /// Each gate before a task that the agent has to hear of, with whether it holds.
    pub(super) fn gates(&self, task: &Task) -> Vec<(ShutGate, bool)> {
        if self.settings.gates == Strictness::Off {
            return Vec::new();
        }
        let mut gates = shut_gates(&self.workspace, &task.stage, task.run.as_deref());
        let is_waived = |gate: &ShutGate| {
            gate.outputs.is_empty()
                && self
                    .memory
                    .knows(self.about("left out", &gate.stage, &gate.run))
        };
        gates.retain(|gate| !is_waived(gate));
        let judge = |gate: ShutGate| {
            let holds = !gate.has_only_checkpoints && !self.is_corrected(&gate);
            (gate, holds)
        };
        gates.into_iter().map(judge).collect()
    }

    pub(super) fn is_corrected(&self, gate: &ShutGate) -> bool {
        let is_the_agents = |(then, now): &(Hash, Hash)| self.memory.knows(correction(*then, *now));
        !gate.changes.is_empty() && gate.changes.iter().all(is_the_agents)
    }

    /// A stage whose outputs have left with its run is not to be run again.
    pub(super) fn unapproved(&self, gate: ShutGate, asks: Vec<String>) -> Concern {
        let run = gate.run.as_ref().filter(|_| gate.outputs.is_empty());
        match run.and_then(|run| self.workspace.closed.find(run)) {
            Some(closed) => Concern::Closed(closed.name.clone()),
            None => Concern::Unapproved(gate, asks),
        }
    }

    /// Whose output a file is, or will be once there is something in it.
    pub(super) fn task_of(&self, file: &Path) -> Option<Task> {
        let workspace = &self.workspace;
        let stage = writer_of(workspace, file)?;
        let is_left_empty = || {
            workspace.outputs.promise_for(file).is_some()
                && !path::name(file).starts_with('.')
                && self
                    .text_of(file)
                    .is_some_and(|text| text.trim().is_empty())
        };
        (outputs_of(workspace, &stage).contains(file) || is_left_empty()).then(|| Task {
            stage,
            run: workspace.runs().of(file).map(str::to_owned),
        })
    }

    /// What the model has of a task's inputs. Of one that its own command has changed, it may know more than it saw.
    pub(super) fn reads(&self, Task { stage, run }: &Task) -> Reads {
        let mut reads = Reads::of(
            &self.workspace,
            stage,
            run.as_deref(),
            &self.call.conversation,
        );
        let is_its_own = |file: &Path| {
            self.text_of(file)
                .is_some_and(|text| self.memory.knows(self.made_by_command(&text)))
        };
        for input in &mut reads.inputs {
            if input.got == Got::Part && is_its_own(&input.file) {
                input.got = Got::Unknown;
                for section in input.sections.iter_mut().filter(|one| one.got.is_missed()) {
                    section.got = Got::Unknown;
                }
            }
        }
        reads
    }

    /// That a command of the agent's has left an output with this text.
    pub(super) fn made_by_command(&self, text: &str) -> Hash {
        self.in_conversation(&["made", &Hash::of_text(text).to_string()])
    }

    /// `None` if the file is missing, too large or no text.
    pub(super) fn text_of(&self, file: &Path) -> Option<String> {
        Some(self.workspace.index.read_once(file).ok()?.text)
    }

    pub(super) fn keep_version(&mut self, file: &Path, cause: Cause) {
        let kept = History::of(&self.workspace).keep(file, cause);
        self.verdict.noting(kept);
    }

    /// From here on, only the runs of some files are in view, and those that some words name.
    pub(super) fn narrow(&mut self, files: &[PathBuf], words: &str) {
        self.workspace = self.workspace.with_runs_of(files, words).workspace;
    }
}

/// That the agent's corrections alone have led from an approved text to another.
pub(super) fn correction(approved: Hash, now: Hash) -> Hash {
    mark(&["corrected", &approved.to_string(), &now.to_string()])
}
