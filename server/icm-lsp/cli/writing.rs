//! The way of every command that writes: plan, then show the plan, or make it under the project's lock.

use std::path::{Path, PathBuf};

use super::locate::Here;
use super::{Outcome, output};
use icm_core::edit::{Journal, Plan, Transaction};
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::{path, words};

/// A plan, and the folder of the project whose journal it goes into.
pub type Planned = (Plan, PathBuf);

#[derive(clap::Args)]
pub struct Writing {
    /// Print the change as a diff, and write nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
}

impl Writing {
    /// Makes a plan or shows it, and says what it did.
    pub fn carry_out(&self, planner: impl Fn(&Here) -> Result<Planned>) -> Result<Outcome> {
        let here = Here::new(Overrides::default())?;
        if !self.dry_run {
            return output::data(&describe(
                &make(Overrides::default(), planner)?,
                &here.folder,
            ));
        }
        let (plan, _) = planner(&here)?;
        Transaction::of(&plan, &here.folder)?;
        output::data(&plan.diff(&here.folder))?;
        output::note(&format!(
            "{}This was a dry run; nothing was written.",
            notes(&plan)
        ));
        Ok(Outcome::Fine)
    }
}

/// Plans twice. The first plan finds the project, and refuses bad input before even the lock is created. The second,
/// under the lock, cannot have seen half of another command's change.
pub fn make(overrides: Overrides, planner: impl Fn(&Here) -> Result<Planned>) -> Result<Plan> {
    let here = Here::new(overrides)?;
    let (plan, home) = planner(&here)?;
    plan.check(&here.folder)?;
    if plan.is_empty() {
        return Ok(plan);
    }
    let mut journal = Journal::lock(&home)?;
    let (plan, _) = planner(&Here::new(overrides)?)?;
    if !plan.is_empty() {
        journal.make(&Transaction::of(&plan, &here.folder)?)?;
    }
    Ok(plan)
}

pub fn notes(plan: &Plan) -> String {
    plan.notes
        .iter()
        .map(|note| format!("note: {}\n", words::printable(note)))
        .collect()
}

fn describe(plan: &Plan, base: &Path) -> String {
    let show = |path: &Path| words::one_line(&path::relative(base, path));
    let mut text = String::from(if plan.is_empty() {
        "Nothing to change.\n"
    } else {
        ""
    });
    for (from, to) in &plan.moves {
        text += &format!("moved   {} -> {}\n", show(from), show(to));
    }
    for edit in &plan.edits {
        text += &format!(
            "edited  {} ({})\n",
            show(&plan.moved(&edit.document.path)),
            words::count(edit.changes.len(), "change")
        );
    }
    for (file, _) in &plan.creates {
        text += &format!("created {}\n", show(file));
    }
    text + &notes(plan)
}

/// Plans a change that `--force` can push through, and names the flag only where it would help.
pub fn forcible(force: bool, planner: impl Fn(bool) -> Result<Plan>) -> Result<Plan> {
    planner(force).map_err(|mut error| {
        if !force && planner(true).is_ok() {
            error.message += ", or pass --force";
        }
        error
    })
}
