//! The gates that stand before one stage in one run. It looks at no other run, so a hook can wait for it.

use std::path::PathBuf;

use itertools::Itertools;

use super::approval::Approved;
use super::facts::Facts;
use super::hash::Hash;
use super::ledger::Ledger;
use super::record::Entry;
use super::store::Records;
use crate::reading::gate::has_only_checkpoints;
use crate::workspace::{Stage, Workspace};

/// The gate of a stage that another reads from, while its outputs are not approved as they stand.
pub struct ShutGate {
    pub stage: Stage,
    /// `None` if the stage works for all runs at once.
    pub run: Option<String>,
    /// What a person would approve. There is nothing if the stage has been left out.
    pub outputs: Vec<PathBuf>,
    /// What the ledger knows those outputs by, as they stand.
    pub mark: Hash,
    /// Whether all that it asks of a person is asked while the stage runs.
    pub has_only_checkpoints: bool,
    /// If the same files were once approved: each that has changed since, by its hash then and now.
    pub changes: Vec<(Hash, Hash)>,
}

/// Unlike `status`, this takes no gate for advice, whether or not the workspace has had an approval.
pub fn shut_gates(workspace: &Workspace, stage: &Stage, run: Option<&str>) -> Vec<ShutGate> {
    let (facts, ledger) = (Facts::of(workspace, stage), Ledger::of(workspace));
    let records = Records::new(workspace);
    let mut gates = Vec::new();
    for at in facts.producers().sorted().dedup() {
        let writer = Facts::of(workspace, &workspace.stages()[at]);
        // Of a stage that reads many runs at once, there is no telling whose approval it should wait for.
        if !writer.is_gated || (writer.is_per_run() && run.is_none()) {
            continue;
        }
        let own_run = run.filter(|_| writer.is_per_run());
        let outputs = writer.own_outputs(own_run);
        let entries = records.entries(&outputs, &ledger, || &[]);
        let mark = || Ledger::mark_of(workspace, run, &outputs);
        let is_open = if outputs.is_empty() {
            facts.absent(run).all(|need| need.producer != Some(at))
        } else {
            let approved = Approved::of(&records, &outputs, &entries, &[]);
            matches!(approved, Approved::AsItStands(_)) || ledger.was_passed(mark)
        };
        if is_open {
            continue;
        }
        let number = writer.stage.numbered().map(|name| name.number);
        gates.push(ShutGate {
            stage: writer.stage.clone(),
            run: own_run.map(str::to_owned),
            mark: mark(),
            has_only_checkpoints: workspace
                .contract_of(writer.stage)
                .is_some_and(|contract| has_only_checkpoints(&contract.meaning, number)),
            changes: changes(workspace, &outputs, &entries).unwrap_or_default(),
            outputs,
        });
    }
    gates
}

/// `None` if an output has come or gone since the approval, or there was none.
fn changes(
    workspace: &Workspace,
    outputs: &[PathBuf],
    entries: &[Entry],
) -> Option<Vec<(Hash, Hash)>> {
    let mut pairs = Vec::new();
    for (output, entry) in outputs.iter().zip(entries) {
        pairs.push((
            entry.approval.as_ref()?.hash,
            Hash::of_file(workspace, output)?,
        ));
    }
    let together = Hash::of_all(pairs.iter().map(|(approved, _)| *approved));
    pairs.retain(|(approved, now)| approved != now);
    (entries.first()?.approval.as_ref()?.together == together).then_some(pairs)
}
