//! Which paths, sections and handoffs are broken?

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Question, VERSION};
use crate::locate::no_workspace;
use crate::report::findings::Format;
use crate::report::record::Record;
use crate::report::summary::Summary;
use crate::report::{self, sarif};
use crate::{Snapshot, Target};
use icm_core::config::Level;
use icm_core::error::Result;
use icm_core::path::Within;
use icm_core::refuse;
use icm_core::rules::{self, Counting, Options};
use icm_core::workspace::Workspace;

#[derive(clap::Args)]
pub struct Check {
    /// Folders or files. A file is checked within its workspace
    #[arg(default_value = ".")]
    pub paths: Vec<Target>,
    #[arg(long, value_enum, default_value = "pretty")]
    pub format: Format,
    /// Also show the hints
    #[arg(long)]
    pub hints: bool,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct CheckReport {
    version: u32,
    pub findings: Vec<Record>,
    pub summary: Summary,
    /// The paths that were given and are in no workspace.
    #[serde(skip)]
    pub outside: Vec<PathBuf>,
}

/// One answer from each workspace of some paths, and what the search for those left out.
pub(crate) struct Survey<T> {
    pub answers: Vec<T>,
    outside: Vec<PathBuf>,
    unsearched: Vec<(PathBuf, String)>,
}

/// Asks each workspace of some paths, on all cores, with a test for the files that were asked about.
pub(crate) fn survey<T: Send>(
    snapshot: &Snapshot,
    typed: &[Target],
    ask: impl Fn(&Workspace, &dyn Fn(&Path) -> bool) -> T + Sync,
) -> Result<Survey<T>> {
    let paths = typed
        .iter()
        .map(|one| snapshot.existing(one))
        .collect::<Result<Vec<_>>>()?;
    let searches: Vec<_> = paths.iter().map(|path| snapshot.search(path)).collect();
    let mut roots: BTreeMap<&PathBuf, &PathBuf> = BTreeMap::new();
    for (path, found) in paths.iter().zip(&searches) {
        roots.extend(found.roots.iter().map(|root| (root, path)));
    }
    let is_wanted = |file: &Path| paths.iter().any(|path| file.is_within(path));
    let visit = |(root, given): (&&PathBuf, &&PathBuf)| {
        let answer = snapshot.open(root, given).transpose()?.map(|workspace| {
            let answer = ask(&workspace, &is_wanted);
            workspace.files.release();
            ((*root).clone(), answer)
        });
        Some(answer)
    };
    // One workspace is not worth starting the other threads.
    let visits: Vec<_> = if roots.len() > 1 {
        roots.par_iter().filter_map(visit).collect()
    } else {
        roots.iter().filter_map(visit).collect()
    };
    let answers: BTreeMap<PathBuf, T> = visits.into_iter().collect::<Result<_>>()?;
    if answers.is_empty() {
        match searches[0].unsearched.first() {
            Some((folder, reason)) if *folder == paths[0] => {
                refuse!("`{}` {reason}", typed[0].display())
            }
            _ => return Err(no_workspace(&typed[0])),
        }
    }
    let (mut outside, mut unsearched) = (Vec::new(), Vec::new());
    for (typed, found) in typed.iter().zip(searches) {
        if !found.roots.iter().any(|root| answers.contains_key(root)) {
            outside.push(typed.to_path_buf());
        }
        unsearched.extend(found.unsearched);
    }
    Ok(Survey {
        answers: answers.into_values().collect(),
        outside,
        unsearched,
    })
}

impl Check {
    /// The folder that the findings' paths start from.
    fn base(&self, snapshot: &Snapshot) -> PathBuf {
        let first = || snapshot.index.real(&snapshot.absolute(&self.paths[0]));
        let repository = || snapshot.index.repository_for(&snapshot.folder, &first());
        let top = self.format.is_for_a_repository().then(repository).flatten();
        top.unwrap_or_else(|| snapshot.folder.clone())
    }
}

impl Question for Check {
    type Answer = CheckReport;

    fn answer(&self, snapshot: &Snapshot) -> Result<CheckReport> {
        let shows_hints = self.hints || snapshot.index.overrides().pedantic;
        // Hints that are not shown are not worth counting tokens or reading every file for.
        let counting = if shows_hints {
            Counting::Always
        } else {
            Counting::AboveHints
        };
        let options = Options {
            hints: true,
            counting,
            ..Options::default()
        };
        let base = self.base(snapshot);
        let survey = survey(snapshot, &self.paths, |workspace, wanted| {
            let (mut records, mut summary) = (Vec::new(), Summary::of(workspace, wanted));
            for finding in rules::check(workspace, &options).findings {
                let file = &finding.document.path;
                let is_wanted =
                    wanted(file) || (wanted(workspace.root()) && !workspace.layout.owns(file));
                if is_wanted && (shows_hints || finding.level > Level::Hint) {
                    records.push(Record::new(&finding, &base));
                } else if is_wanted {
                    summary.hints_not_shown += 1;
                }
            }
            (records, summary)
        })?;
        let mut report = CheckReport {
            version: VERSION,
            outside: survey.outside,
            ..Default::default()
        };
        for (records, summary) in survey.answers {
            report.findings.extend(records);
            report.summary += summary;
        }
        for (folder, reason) in &survey.unsearched {
            report
                .findings
                .push(Record::new(&rules::unsearched(folder, reason), &base));
        }
        Ok(report)
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        Ok(self.answer(snapshot)?.render(self.format))
    }
}

impl CheckReport {
    pub fn render(&self, format: Format) -> String {
        let each =
            |write: fn(&Record) -> String| self.findings.iter().map(write).collect::<String>();
        match format {
            Format::Pretty => each(Record::pretty) + &self.summary.text(&self.findings),
            Format::Concise => each(Record::concise),
            Format::Github => each(Record::github),
            Format::Json => report::json(self),
            Format::Sarif => report::json(&sarif::log(&self.findings)),
        }
    }
}
