//! Bringing back an earlier version of an output.

use std::path::Path;

use super::plan::{Overwrite, Plan};
use crate::error::Result;
use crate::history::{Shelf, Unkept, text_to_keep};
use crate::{limits, refuse};

/// `name` is the output's, for messages. Whoever makes the plan first has the shelf keep what it replaces.
pub fn restore(shelf: &Shelf, output: &Path, name: &str, number: u32) -> Result<Plan> {
    let versions = shelf.versions();
    let wanted = versions.iter().find(|version| version.number == number);
    let Some(bytes) = wanted.and_then(|version| version.bytes()) else {
        let latest = versions.last().map_or(0, |latest| latest.number);
        if shelf.damaged().contains(&number) {
            refuse!("version {number} of `{name}` is damaged; choose another from its history");
        }
        if (1..latest).contains(&number) {
            refuse!(
                NotFound,
                "version {number} of `{name}` was dropped, because only {} versions or {} MB are kept; choose another from its history",
                limits::VERSIONS,
                limits::VERSION_BYTES >> 20
            );
        }
        refuse!(
            NotFound,
            "`{name}` has no version {number}; its latest is {latest}"
        );
    };
    let mut plan = Plan::default().titled(format!("Restore version {number} of `{name}`"));
    let old = match text_to_keep(shelf.disk, output) {
        Ok(now) if now == bytes => {
            plan.outcome = Some(format!("`{name}` is the same as version {number}."));
            // An editor may hold unsaved text, which the person means to go back from.
            return Ok(plan.resting_on(output));
        }
        Ok(now) => Some(now),
        Err(Unkept::Missing) => None,
        Err(why) => {
            refuse!(
                "`{name}` {why}, so it cannot be backed up before restoring; move it away first"
            )
        }
    };
    plan.outcome = Some(format!("Restored version {number} of `{name}`."));
    plan.overwrite = Some(Overwrite {
        file: output.to_owned(),
        old,
        new: bytes,
    });
    Ok(plan)
}
