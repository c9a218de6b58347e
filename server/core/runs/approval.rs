//! Whether a person's approval still holds, and if not, which output it lapsed by.

use std::path::{Path, PathBuf};

use super::hash::Hash;
use super::ledger::Ledger;
use super::record::{self, Entry, Signature};
use super::store::Records;
use crate::path;
use crate::workspace::Workspace;

pub enum Approved {
    Never,
    AsItStands(Signature),
    /// With the reason, as a clause.
    Lapsed(String),
}

impl Approved {
    /// Of one stage's outputs in one run.
    pub fn of_outputs(workspace: &Workspace, outputs: &[PathBuf]) -> Self {
        let records = Records::new(workspace);
        let entries = records.entries(outputs, &Ledger::default(), || &[]);
        Self::of(&records, outputs, &entries, &[])
    }

    /// Of one stage's outputs in one run, each with its entry. `lacking` is what it has promised and not written.
    pub(super) fn of(
        records: &Records,
        outputs: &[PathBuf],
        entries: &[Entry],
        lacking: &[String],
    ) -> Self {
        let Some(first) = entries.iter().find_map(|entry| entry.approval.as_ref()) else {
            return Self::Never;
        };
        let mut hashes = Vec::new();
        for (output, entry) in outputs.iter().zip(entries) {
            let name = path::name(output);
            match &entry.approval {
                None => return Self::Lapsed(format!("`{name}` is new")),
                Some(approval)
                    if Some(approval.hash) != Hash::of_file(records.workspace, output) =>
                {
                    return Self::Lapsed(format!("`{name}` has changed"));
                }
                Some(approval) => hashes.push(approval.hash),
            }
        }
        if Hash::of_all(hashes) == first.together {
            return Self::AsItStands(first.signature.clone());
        }
        let gone = outputs
            .iter()
            .find_map(|output| gone_beside(records, output, outputs, first.together));
        Self::Lapsed(match gone.as_ref().or(lacking.first()) {
            Some(name) => format!("`{name}` is gone"),
            None => "one of its outputs is gone".to_owned(),
        })
    }
}

/// A name in an output's record that was approved with it, and is no longer among the outputs.
fn gone_beside(
    records: &Records,
    output: &Path,
    outputs: &[PathBuf],
    together: Hash,
) -> Option<String> {
    let (file, _) = records.place_of(output)?;
    let record = records.record(&file).ok()?;
    let is_gone = |(name, entry): &(&String, &Entry)| {
        entry
            .approval
            .as_ref()
            .is_some_and(|approval| approval.together == together)
            && !record::is_hidden(name)
            && !outputs.contains(&output.with_file_name(name))
    };
    let (name, _) = record.entries.iter().find(is_gone)?;
    Some(crate::words::one_line(name))
}
