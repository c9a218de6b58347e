//! Comparing what a record says that a stage read with what it would read now.

use std::collections::{BTreeMap, BTreeSet};

use super::record::{Read, Record};
use crate::path;
use crate::workspace::Workspace;

/// The first difference between what a stage read and what it would read now. Text may move, but not change places.
pub fn changed_since(workspace: &Workspace, record: &Record, reads: &[Read]) -> Option<String> {
    let [then, now] = [&record.reads[..], reads]
        .map(|reads| reads.iter().map(|read| &read.hash).collect::<BTreeSet<_>>());
    let gone: Vec<&Read> = record
        .reads
        .iter()
        .filter(|read| !now.contains(&read.hash))
        .collect();
    if let Some(read) = reads.iter().find(|read| !then.contains(&read.hash)) {
        let was_there = gone.iter().any(|old| old.section == read.section);
        return Some(format!(
            "{read} {}",
            if was_there { "has changed" } else { "is new" }
        ));
    }
    if let Some(read) = gone.first() {
        let file = path::join(workspace.root(), &read.path);
        return Some(if workspace.files.is_file(&file) {
            format!("{read} is no longer among its inputs")
        } else {
            format!("`{}` is gone", read.path)
        });
    }
    let mut by_place: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    for old in &record.reads {
        by_place
            .entry((&old.path, &old.section))
            .or_default()
            .push(&old.hash);
    }
    let has_other_text = |read: &&Read| {
        by_place
            .get(&(&*read.path, &*read.section))
            .is_some_and(|hashes| !hashes.contains(&&*read.hash))
    };
    reads
        .iter()
        .find(has_other_text)
        .map(|read| format!("{read} has changed"))
}
