//! `icm-lsp hook`: after an agent writes a file, records it if it is an output, and tells the agent what is broken
//! in that file's workspace.

mod transcript;
mod transcript_rows;

use std::path::PathBuf;
use std::process::ExitCode;

use serde::Deserialize;

use icm_api::Host;
use icm_core::error::ErrorKind;
use icm_core::{edit, words};

/// An agent's context is precious, so it is shown no more than this.
const SHOWN: usize = 20;

#[derive(Deserialize)]
struct Event {
    cwd: Option<PathBuf>,
    #[serde(default)]
    tool_name: String,
    #[serde(default)]
    tool_input: ToolInput,
}

#[derive(Default, Deserialize)]
struct ToolInput {
    file_path: Option<PathBuf>,
    /// That of an Edit.
    #[serde(flatten)]
    replacement: edit::Replacement,
    /// Those of a MultiEdit.
    #[serde(default)]
    edits: Vec<edit::Replacement>,
}

pub fn run() -> ExitCode {
    let event: Event = match serde_json::from_reader(std::io::stdin().lock()) {
        Ok(event) => event,
        // Exit code 2 would hand this to the agent, which can do nothing about it.
        Err(error) => {
            eprintln!(
                "error: expected a PostToolUse event as JSON on stdin ({error}); to check by hand, run `icm-lsp check`"
            );
            return ExitCode::from(1);
        }
    };
    let replacements = match event.tool_name.as_str() {
        "Edit" => Some(vec![event.tool_input.replacement]),
        "MultiEdit" => Some(event.tool_input.edits),
        _ => None,
    };
    let (Ok(mut host), Some(file)) = (Host::in_current_folder(), event.tool_input.file_path) else {
        return ExitCode::SUCCESS;
    };
    let folder = event
        .cwd
        .and_then(|cwd| host.snapshot().existing(&cwd).ok());
    host.folder = folder.unwrap_or(host.folder);
    match host.after_write(&file, replacements.as_deref()) {
        Ok(findings) if findings.is_empty() => ExitCode::SUCCESS,
        Ok(findings) => {
            let lines = String::from_iter(findings.iter().take(SHOWN).map(|one| one.concise()));
            let count = words::count(findings.len(), "problem");
            eprint!("icm-lsp found {count} in this workspace:\n{lines}");
            ExitCode::from(2)
        }
        Err(error) => {
            eprintln!("error: {}", words::printable(&error.message));
            ExitCode::from(if error.kind == ErrorKind::BadSettings {
                2
            } else {
                1
            })
        }
    }
}
