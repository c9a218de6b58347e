//! Work that must not delay a keystroke: searching the roots, and checking the workspaces that nobody has open.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::convert;
use super::ledger::ByFile;
use crate::config::Level;
use crate::index::Index;
use crate::rules::{self, Counting, Finding, Options};
use crate::text::Unit;
use crate::workspace::{Search, Workspace, search};

/// The code of a diagnostic in `icm.toml`.
const INVALID_SETTING: &str = "invalid-setting";

pub enum Task {
    /// Folders, each with the client's root that holds it.
    Search(Vec<(PathBuf, PathBuf)>),
    /// Workspaces, each with the client's root that holds it, if one does.
    Check(Vec<(PathBuf, Option<PathBuf>)>),
}

pub enum Done {
    Searched(Vec<(PathBuf, Search)>),
    /// `None` for a folder that is no workspace, or is ignored.
    Checked(Vec<(PathBuf, Option<Diagnosis>)>),
}

#[derive(Default)]
pub struct Diagnosis {
    pub diagnostics: ByFile,
    pub outside: Vec<PathBuf>,
    pub wants_tokenizer: bool,
}

/// The diagnostics of one workspace and of its settings.
pub fn diagnose(workspace: &Workspace, options: &Options, unit: Unit) -> Diagnosis {
    let check = || {
        let mut checked = rules::check(workspace, options);
        if let Some(document) = workspace
            .config
            .file
            .as_ref()
            .and_then(|file| workspace.document(file))
        {
            let finding = |problem: crate::config::Problem| Finding {
                rule: INVALID_SETTING,
                level: Level::Error,
                document: document.clone(),
                span: problem.span,
                message: problem.message,
                fixes: Vec::new(),
            };
            checked.findings.extend(
                rules::settings_problems(&workspace.config)
                    .into_iter()
                    .map(finding),
            );
        }
        let mut diagnostics = ByFile::new();
        for finding in &checked.findings {
            diagnostics
                .entry(finding.document.path.clone())
                .or_default()
                .push(convert::diagnostic(finding, unit));
        }
        Diagnosis {
            diagnostics,
            outside: workspace.looked_at_outside(),
            wants_tokenizer: checked.wants_tokenizer,
        }
    };
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_default()
}

/// Whether the client's root ignores a folder.
pub fn is_ignored(index: &Index, folder: &Path, opened: Option<&Path>) -> bool {
    opened.is_some_and(|opened| crate::workspace::is_passed_by(index, opened, folder))
}

impl Task {
    pub fn run(self, index: &Arc<Index>, hints: bool, unit: Unit) -> Done {
        match self {
            Self::Search(folders) => {
                let search = |(folder, opened): (PathBuf, PathBuf)| {
                    let is_wanted = folder.is_dir() && !is_ignored(index, &folder, Some(&opened));
                    let found = is_wanted
                        .then(|| catch_unwind(AssertUnwindSafe(|| search(index, &folder))).ok());
                    (folder, found.flatten().unwrap_or_default())
                };
                Done::Searched(folders.into_iter().map(search).collect())
            }
            Self::Check(roots) => {
                let check = |root: &Path, opened: Option<&Path>| {
                    let workspace = Workspace::at(index, root, opened)
                        .filter(|_| !is_ignored(index, root, opened))?;
                    let diagnosis = diagnose(
                        &workspace,
                        &Options {
                            hints,
                            counting: Counting::IfLoaded,
                            ..Options::default()
                        },
                        unit,
                    );
                    workspace.release();
                    Some(diagnosis)
                };
                let checked = roots.into_iter().map(|(root, opened)| {
                    (
                        root.clone(),
                        catch_unwind(AssertUnwindSafe(|| check(&root, opened.as_deref())))
                            .ok()
                            .flatten(),
                    )
                });
                Done::Checked(checked.collect())
            }
        }
    }
}
