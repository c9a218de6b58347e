//! Printing, and the last step of every command that writes.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;

use super::Outcome;
use crate::edit::{self, Plan};
use crate::error::Result;
use crate::{path, refuse, words};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[value(alias = "pretty")]
    Text,
    Json,
}

fn write(mut to: impl Write, text: &str) -> Result<Outcome> {
    match to.write_all(text.as_bytes()).and_then(|()| to.flush()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            refuse!("could not write the result: {error}")
        }
        _ => Ok(Outcome::Fine),
    }
}

/// Prints text with colours, which are dropped unless it goes to a terminal.
pub fn styled(text: &str) -> Result<Outcome> {
    write(anstream::stdout().lock(), text)
}

/// Prints text byte for byte, except that a terminal is spared control characters.
pub fn data(text: &str) -> Result<Outcome> {
    let stdout = std::io::stdout().lock();
    if stdout.is_terminal() {
        write(stdout, &words::printable(text))
    } else {
        write(stdout, text)
    }
}

/// Says something on stderr.
pub fn note(text: &str) {
    let _ = write(
        std::io::stderr().lock(),
        &format!("{}\n", words::printable(text)),
    );
}

#[derive(clap::Args)]
pub struct Writing {
    /// Print the change as a diff, and write nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
}

impl Writing {
    /// Makes a plan or shows it, and says what it did.
    pub fn carry_out(&self, plan: &Plan, base: &Path) -> Result<Outcome> {
        let show = |path: &Path| words::one_line(&path::relative(base, path));
        let notes: String = plan
            .notes
            .iter()
            .map(|note| format!("note: {}\n", words::printable(note)))
            .collect();
        if self.dry_run {
            edit::rehearse(plan, base)?;
            data(&plan.diff(base))?;
            note(&format!("{notes}This was a dry run; nothing was written."));
            return Ok(Outcome::Fine);
        }
        edit::apply(plan, base)?;
        let moves = plan
            .moves
            .iter()
            .map(|(from, to)| format!("moved   {} -> {}\n", show(from), show(to)));
        let edits = plan.edits.iter().map(|edit| {
            format!(
                "edited  {} ({})\n",
                show(&plan.moved(&edit.document.path)),
                words::count(edit.changes.len(), "change")
            )
        });
        let creates = plan
            .creates
            .iter()
            .map(|(file, _)| format!("created {}\n", show(file)));
        data(&if plan.is_empty() {
            "Nothing to change.\n".to_owned()
        } else {
            moves.chain(edits).chain(creates).chain([notes]).collect()
        })
    }
}
