//! `icm-lsp undo`.

use super::changes::Writing;
use super::{Outcome, output};
use icm_api::undo::{Undo, describe};
use icm_api::{Host, Snapshot};
use icm_core::edit::Side;
use icm_core::error::Result;
use icm_core::words;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    undo: Undo,
    /// List the changes that can be undone, the latest first
    #[arg(long, group = "instead")]
    list: bool,
    #[command(flatten)]
    writing: Writing,
}

pub fn run(host: &Host, arguments: &Arguments) -> Result<Outcome> {
    if arguments.list {
        let titles = host.snapshot().undoable(&arguments.undo.path)?;
        return output::data(&String::from_iter(
            titles.iter().map(|title| words::one_line(title) + "\n"),
        ));
    }
    let planned = host.snapshot().plan_undo(&arguments.undo)?;
    if arguments.writing.dry_run {
        output::data(&planned.preview(host))?;
        let title = &planned.entry.change.title;
        output::note(&format!(
            "The latest change is: {title}\nThis was a dry run; nothing was written."
        ));
        return Ok(Outcome::Fine);
    }
    let undone = host.undo(&planned)?;
    let title = words::one_line(&undone.title);
    let Some(route) = &undone.route else {
        return output::data(&format!("Kept for good: {title}\n"));
    };
    for note in &undone.notes {
        output::note(&format!("note: {note}"));
    }
    let outcome = match (planned.side, route.has_work()) {
        (Side::Before, true) => "Undid",
        (Side::Before, false) => "Was undone already",
        (Side::After, true) => "Finished",
        (Side::After, false) => "Was finished already",
    };
    output::data(&format!(
        "{}{outcome}: {title}\n",
        describe(route, &host.folder)
    ))
}

pub fn warn_of_half_made(snapshot: &Snapshot) {
    if snapshot.has_half_made_change() {
        output::note(
            "warning: a change is under way or was cut off; `icm-lsp undo` takes it back, and `icm-lsp undo --finish` completes it",
        );
    }
}
