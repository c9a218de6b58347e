//! `icm-lsp hook`: the front end for Claude Code's hooks. It reads one event, asks the API, and words the answer.
//!
//! Whatever goes wrong here, the agent's work goes on. Exit code 2 is used only after a write, where it stops nothing.

mod event;
mod transcript;
mod transcript_rows;
#[cfg(test)]
mod transcript_tests;
mod wording;

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use icm_api::Host;
use icm_api::agent::{Concern, Decision, Verdict};
use icm_core::error::Error;
use icm_core::runs::Hash;
use icm_core::words;
use serde_json::json;

use event::{Event, EventKind};
use wording::Wording;

/// A larger event is passed over. No model writes this much.
const EVENT_BYTES: u64 = 128 << 20;

pub fn run() -> ExitCode {
    let event = match read_event() {
        Ok(event) => event,
        Err(error) => {
            let advice = "to check by hand, run `icm-lsp check`";
            return complain(
                &format!("error: expected a hook's event as JSON on stdin ({error}); {advice}"),
                1,
            );
        }
    };
    let (Some(kind), Some(action), Ok(mut host)) =
        (event.kind(), event.action(), Host::in_current_folder())
    else {
        return ExitCode::SUCCESS;
    };
    let folder = event
        .folder()
        .and_then(|folder| host.snapshot().existing(folder.as_ref()).ok());
    host.folder = folder.unwrap_or(host.folder);

    let judged = catch_unwind(AssertUnwindSafe(|| event.judge(&host, kind, &action)));
    let verdict = match judged {
        Ok(Ok(verdict)) => verdict,
        Ok(Err(bad_settings)) => return complain(&format!("error: {bad_settings}"), 2),
        Err(_) => Verdict::failed(Error::new("this is a bug in icm-lsp, so please report it")),
    };
    answer(&verdict, &event, kind, &host)
}

fn read_event() -> io::Result<Event> {
    let (mut stdin, mut bytes) = (io::stdin().lock(), Vec::new());
    stdin.by_ref().take(EVENT_BYTES).read_to_end(&mut bytes)?;
    if io::copy(&mut stdin, &mut io::sink())? > 0 {
        return Ok(Event::default());
    }
    // PowerShell may put a byte order mark before what it pipes.
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    Ok(serde_json::from_slice(json)?)
}

fn answer(verdict: &Verdict, event: &Event, kind: EventKind, host: &Host) -> ExitCode {
    let wording = Wording(&host.folder);
    let told = wording.concerns(&verdict.concerns, verdict.decision);
    if !verdict.findings.is_empty() {
        return complain(&(wording.findings(&verdict.findings) + &told), 2);
    }
    let mut answer = json!({});
    if !told.is_empty() {
        let mut specific = match verdict.decision {
            Decision::NoObjection => json!({ "additionalContext": told }),
            Decision::Refuse => {
                json!({ "permissionDecision": "deny", "permissionDecisionReason": told })
            }
            Decision::AskPerson => json!({
                "permissionDecision": "ask",
                "permissionDecisionReason": told,
                "additionalContext": if_refused(&verdict.concerns),
            }),
        };
        specific["hookEventName"] = kind.name().into();
        answer["hookSpecificOutput"] = specific;
    }
    if let Some(failure) = verdict
        .failures
        .first()
        .filter(|_| is_first_failure(host, event.session()))
    {
        let failure = words::one_line(&failure.message);
        answer["systemMessage"] = format!(
            "icm-lsp could not check this step, so the agent carries on unchecked: {failure}"
        )
        .into();
    }
    if answer != json!({}) {
        // With nobody listening there is nothing left to do.
        let _ = writeln!(io::stdout(), "{answer}");
    }
    ExitCode::SUCCESS
}

/// The question is the person's to read. This is for the agent, which may learn only that it was refused.
fn if_refused(concerns: &[Concern]) -> &'static str {
    match concerns {
        [Concern::Dropped(..)] => {
            "icm-lsp has asked the person about this call. If it was refused, read the file and keep their lines."
        }
        _ => {
            "icm-lsp has asked the person about this call. If it was refused, stop and wait for their review; do not do it another way."
        }
    }
}

/// The project's own store may be what has failed, so an empty file among the temporary ones remembers this.
fn is_first_failure(host: &Host, session: &str) -> bool {
    let marker = std::env::temp_dir().join(format!("icm-lsp-failed-{}", Hash::of_text(session)));
    let is_known = |error: io::Error| error.kind() == io::ErrorKind::AlreadyExists;
    let mark = || host.snapshot().disk().write_new_quickly(&marker, &[], None);
    session.is_empty() || !mark().is_err_and(is_known)
}

fn complain(text: &str, code: u8) -> ExitCode {
    let _ = writeln!(io::stderr(), "{}", words::printable(text.trim_end()));
    ExitCode::from(code)
}
