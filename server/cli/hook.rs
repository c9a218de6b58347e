//! `icm-lsp hook`: after an agent writes a file, tells it what is broken in that file's workspace.

use std::path::PathBuf;

use serde::Deserialize;

use super::locate::Here;
use super::{Outcome, output};
use crate::error::Result;
use crate::index::Overrides;
use crate::path;
use crate::report::record::Record;
use crate::rules::{self, Options};
use crate::workspace::Workspace;

/// An agent's context is precious, so it is shown no more than this.
const SHOWN: usize = 20;

#[derive(Deserialize)]
struct Event {
    cwd: Option<PathBuf>,
    #[serde(default)]
    tool_input: ToolInput,
}

#[derive(Default, Deserialize)]
struct ToolInput {
    file_path: Option<PathBuf>,
}

pub fn run() -> Result<Outcome> {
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
    let mut here = Here::new(Overrides::default())?;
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
    // Writing an output or a program's source breaks no contract, and old findings would only distract.
    let is_relevant =
        path::is_markdown(path::name(&file)) || workspace.config.file.as_ref() == Some(&file);
    if !is_relevant
        || workspace.folders.is_product(&file)
        || here.index.is_skipped(&workspace.project, &file, false)
    {
        return Ok(Outcome::Fine);
    }
    here.accept(&workspace.config)?;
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
        crate::words::count(findings.len(), "problem"),
        lines.trim_end()
    ));
    Ok(Outcome::Blocking)
}
