//! Printing.

use std::io::{ErrorKind, IsTerminal, Write};

use super::Outcome;
use icm_core::error::Result;
use icm_core::{refuse, words};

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

/// Whether a person is there to answer a question.
pub fn can_ask() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}
