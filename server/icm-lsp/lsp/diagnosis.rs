//! Checking one workspace for the editor. Whatever fails, it never looks like a pass.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::convert;
use super::ledger::ByFile;
use icm_core::config::Level;
use icm_core::model::{CONTEXT, Document, MAPS};
use icm_core::rules::{self, Finding, Options};
use icm_core::text::{Encoding, Unit};
use icm_core::workspace::Workspace;

/// The code of a diagnostic in `icm.toml`.
const INVALID_SETTING: &str = "invalid-setting";

/// The result of one check, ready to publish.
#[derive(Default)]
pub struct Diagnosis {
    pub diagnostics: ByFile,
    /// What it read outside its workspace. A change there makes it out of date.
    pub outside: Vec<PathBuf>,
    /// Whether some rules were left for later.
    pub is_unfinished: bool,
    /// The rules that failed or were left for later.
    unanswered: Vec<&'static str>,
    /// Whether it broke off before any rule could finish.
    has_failed_wholly: bool,
}

impl Diagnosis {
    /// Opens and checks the workspace at `root`. `None` when `open` finds none there.
    pub fn of(
        root: &Path,
        open: impl FnOnce() -> Option<Rc<Workspace>>,
        options: &Options,
        unit: Unit,
    ) -> Option<Self> {
        let attempt = || Some(Self::of_workspace(&*open()?, options, unit));
        catch_unwind(AssertUnwindSafe(attempt))
            .unwrap_or_else(|_| Some(Self::of_failure(root, unit)))
    }

    /// Whether a rule's earlier findings must stand, because it gave no answer this time.
    pub fn lacks(&self, rule: &str) -> bool {
        rule != rules::INTERNAL_ERROR && (self.has_failed_wholly || self.unanswered.contains(&rule))
    }

    fn of_workspace(workspace: &Workspace, options: &Options, unit: Unit) -> Self {
        let mut checked = rules::check(workspace, options);
        let settings = workspace
            .config
            .file
            .as_ref()
            .and_then(|file| workspace.files.document(file));
        if let Some(document) = settings {
            for problem in rules::settings_problems(&workspace.config) {
                checked.findings.push(Finding {
                    rule: INVALID_SETTING,
                    level: Level::Error,
                    document: document.clone(),
                    span: problem.span,
                    message: problem.message,
                    fixes: Vec::new(),
                });
            }
        }
        Self {
            diagnostics: by_file(&checked.findings, unit),
            outside: workspace.files.looked_at_outside(),
            is_unfinished: !checked.skipped_rules.is_empty(),
            unanswered: [checked.failed_rules, checked.skipped_rules].concat(),
            has_failed_wholly: false,
        }
    }

    /// Reading is what failed, so this reads nothing.
    fn of_failure(root: &Path, unit: Unit) -> Self {
        let mut files = MAPS.iter().chain([&CONTEXT]).map(|name| root.join(name));
        let file = files
            .find(|file| file.is_file())
            .unwrap_or_else(|| root.to_owned());
        let document = Arc::new(Document::new(&file, String::new(), Encoding::PLAIN));
        let finding = rules::internal_error(document, "reading the files");
        Self {
            diagnostics: by_file(&[finding], unit),
            has_failed_wholly: true,
            ..Self::default()
        }
    }
}

pub fn by_file(findings: &[Finding], unit: Unit) -> ByFile {
    let mut diagnostics = ByFile::new();
    for finding in findings {
        let in_file = diagnostics
            .entry(finding.document.path.clone())
            .or_default();
        in_file.push(convert::diagnostic(finding, unit));
    }
    diagnostics
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_reading_is_an_error_and_keeps_every_old_finding() {
        let panics = || panic!("on purpose");
        let diagnosis =
            Diagnosis::of("/w".as_ref(), panics, &Options::default(), Unit::Char).unwrap();
        assert!(
            diagnosis.diagnostics[Path::new("/w")][0]
                .message
                .starts_with("icm-lsp failed")
        );
        assert!(diagnosis.lacks("broken-path") && !diagnosis.lacks(rules::INTERNAL_ERROR));
    }
}
