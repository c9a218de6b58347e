//! `icm-lsp hook`: after an agent writes a file, records it if it is an output, and tells the agent what is broken
//! in that file's workspace.

use std::path::PathBuf;

use serde::Deserialize;

use super::{Outcome, output};
use icm_api::Host;
use icm_api::report::record::Record;
use icm_core::edit;
use icm_core::error::Result;
use icm_core::path;
use icm_core::rules::{self, Options};
use icm_core::workspace::Workspace;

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

pub fn run(host: &Host) -> Result<Outcome> {
    let event: Event = match serde_json::from_reader(std::io::stdin().lock()) {
        Ok(event) => event,
        // Exit code 2 would hand this to the agent, which can do nothing about it.
        Err(error) => {
            output::note(&format!(
                "error: expected a PostToolUse event as JSON on stdin ({error}); to check by hand, run `icm-lsp check`"
            ));
            return Ok(Outcome::Problem);
        }
    };
    let replacements = match event.tool_name.as_str() {
        "Edit" => Some(vec![event.tool_input.replacement]),
        "MultiEdit" => Some(event.tool_input.edits),
        _ => None,
    };
    let mut here = host.snapshot();
    here.folder = event
        .cwd
        .and_then(|cwd| here.existing(&cwd).ok())
        .unwrap_or(here.folder);
    let Some(file) = event
        .tool_input
        .file_path
        .map(|file| here.index.real(&here.absolute(&file)))
    else {
        return Ok(Outcome::Fine);
    };
    let Some(workspace) = Workspace::around(&here.index, &file, Some(&here.folder)) else {
        return Ok(Outcome::Fine);
    };
    if let Err(error) = host.record_write(&workspace, &file, replacements.as_deref()) {
        output::note(&format!("icm-lsp could not record this output: {error}"));
        return Ok(Outcome::Problem);
    }
    // Writing an output or a program's source breaks no contract, and old findings would only distract.
    let is_relevant =
        path::is_markdown(path::name(&file)) || workspace.config.file.as_ref() == Some(&file);
    if !is_relevant
        || workspace.folders.is_product(&file)
        || here.index.is_skipped(&workspace.project, &file, false)
    {
        return Ok(Outcome::Fine);
    }
    here.check_settings(&workspace.config)?;
    let mut findings = rules::check(&workspace, &Options::default()).findings;
    if findings.is_empty() {
        return Ok(Outcome::Fine);
    }
    findings.sort_by_key(|finding| finding.document.path != file);
    let lines: String = findings
        .iter()
        .take(SHOWN)
        .map(|finding| Record::new(finding, &here.folder).concise())
        .collect();
    output::note(&format!(
        "icm-lsp found {} in this workspace:\n{}",
        icm_core::words::count(findings.len(), "problem"),
        lines.trim_end()
    ));
    Ok(Outcome::Blocking)
}
