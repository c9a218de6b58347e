//! `icm-lsp check`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::locate::{Here, Target, no_workspace};
use super::{Outcome, output};
use crate::config::Level;
use crate::edit::{self, Plan};
use crate::error::Result;
use crate::index::Overrides;
use crate::path::Within;
use crate::report::findings::{Format, render};
use crate::report::record::Record;
use crate::rules::{self, Options};
use crate::words::count;
use crate::workspace::{Role, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders or files. A file is checked within its workspace
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "pretty")]
    format: Format,
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Also work out the hints
    #[arg(long)]
    hints: bool,
    /// Also run the stylistic rules (implies --hints)
    #[arg(long)]
    pedantic: bool,
    /// Mend what is certain: letter case, and the number of ../
    #[arg(long)]
    fix: bool,
    /// Print what --fix would change, and write nothing
    #[arg(long, alias = "dry-run")]
    diff: bool,
}

/// What was checked, and what was found.
#[derive(Default)]
struct Tally {
    records: Vec<Record>,
    workspaces: usize,
    stages: usize,
    files: usize,
    paths: usize,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let overrides = Overrides {
        pedantic: arguments.pedantic,
        tokenizer: None,
    };
    if arguments.fix || arguments.diff {
        let here = Here::new(overrides)?;
        let (mut plan, mut fixes) = (Plan::default(), 0);
        for (more, how_many) in each_workspace(&here, &arguments.paths, |workspace, wanted| {
            rules::certain_fixes(workspace, wanted)
        })?
        .0
        {
            plan.merge(more);
            fixes += how_many;
        }
        if arguments.diff {
            output::data(&plan.diff(&here.folder))?;
            output::note(&format!("--fix would mend {}.", count(fixes, "path")));
            return Ok(Outcome::problem_if(fixes > 0));
        }
        edit::apply(&plan, &here.folder)?;
        output::note(&format!(
            "Mended {} in {}.",
            count(fixes, "path"),
            count(plan.edits.len(), "file")
        ));
    }
    let tally = tally(&Here::new(overrides)?, arguments)?;
    let text = render(&tally.records, arguments.format);
    match arguments.format {
        Format::Pretty => output::styled(&(text + &summary(&tally))),
        _ => output::data(&text),
    }?;
    if arguments.format == Format::Concise {
        output::note(summary(&tally).trim_end());
    }
    if tally
        .records
        .iter()
        .any(|record| record.rule == rules::INTERNAL_ERROR)
    {
        crate::refuse!(
            "the check did not finish; see the `{}` above",
            rules::INTERNAL_ERROR
        );
    }
    let failing = if arguments.strict {
        Level::Warning
    } else {
        Level::Error
    };
    Ok(Outcome::problem_if(
        tally
            .records
            .iter()
            .any(|record| record.severity >= failing),
    ))
}

/// Asks a question of each workspace, on all cores, with a test for the files that were asked about.
fn each_workspace<T: Send>(
    here: &Here,
    paths: &[PathBuf],
    ask: impl Fn(&Workspace, &dyn Fn(&Path) -> bool) -> T + Sync,
) -> Result<(Vec<T>, Vec<Target>)> {
    let targets = paths
        .iter()
        .map(|typed| here.target(typed))
        .collect::<Result<Vec<_>>>()?;
    let roots: BTreeMap<&PathBuf, &Target> = targets
        .iter()
        .flat_map(|target| target.found.roots.iter().map(move |root| (root, target)))
        .collect();
    let wanted = |file: &Path| targets.iter().any(|target| file.is_within(&target.path));
    let answer = |(root, target): (&&PathBuf, &&Target)| {
        let answer = |workspace: Workspace| {
            let answer = ask(&workspace, &wanted);
            workspace.release();
            ((*root).clone(), answer)
        };
        here.open(root, &target.path)
            .map(|workspace| workspace.map(answer))
            .transpose()
    };
    let answers: BTreeMap<PathBuf, T> = match roots.len() {
        0 | 1 => roots.iter().filter_map(answer).collect::<Result<_>>(),
        _ => roots
            .par_iter()
            .filter_map(answer)
            .collect::<Vec<_>>()
            .into_iter()
            .collect(),
    }?;
    let is_empty = |target: &Target| {
        !target
            .found
            .roots
            .iter()
            .any(|root| answers.contains_key(root))
    };
    match targets.iter().all(is_empty) {
        true => targets[0]
            .found
            .unsearched
            .first()
            .filter(|(folder, _)| *folder == targets[0].path)
            .map_or_else(
                || Err(no_workspace(&paths[0])),
                |(_, reason)| crate::refuse!("`{}` {reason}", paths[0].display()),
            ),
        false => {
            targets
                .iter()
                .zip(paths)
                .filter(|(target, _)| is_empty(target))
                .for_each(|(_, typed)| {
                    output::note(&format!(
                        "`{}` is in no workspace, and was not checked.",
                        typed.display()
                    ))
                });
            Ok((answers.into_values().collect(), targets))
        }
    }
}

fn tally(here: &Here, arguments: &Arguments) -> Result<Tally> {
    let options = Options {
        hints: arguments.hints || arguments.pedantic,
        ..Options::default()
    };
    let (tallies, targets) = each_workspace(here, &arguments.paths, |workspace, wanted| {
        let findings = rules::check(workspace, &options).findings;
        let sources = || {
            workspace
                .sources()
                .iter()
                .filter(|source| wanted(&source.path))
        };
        Tally {
            records: findings
                .iter()
                .filter(|finding| {
                    wanted(&finding.document.path)
                        || (wanted(workspace.root())
                            && !workspace.layout.owns(&finding.document.path))
                })
                .map(|finding| Record::new(finding, &here.folder))
                .collect(),
            workspaces: 1,
            stages: sources()
                .filter(|source| source.role == Role::Contract)
                .count(),
            files: sources().count(),
            paths: sources()
                .flat_map(|source| source.links())
                .filter(|link| link.is_followed())
                .count(),
        }
    })?;
    let mut all = Tally::default();
    for tally in tallies {
        all.records.extend(tally.records);
        all = Tally {
            workspaces: all.workspaces + tally.workspaces,
            stages: all.stages + tally.stages,
            files: all.files + tally.files,
            paths: all.paths + tally.paths,
            ..all
        };
    }
    let unsearched = targets.iter().flat_map(|target| &target.found.unsearched);
    all.records.extend(
        unsearched
            .map(|(folder, reason)| Record::new(&rules::unsearched(folder, reason), &here.folder)),
    );
    Ok(all)
}

fn summary(tally: &Tally) -> String {
    let of = |level: Level| {
        Some(
            tally
                .records
                .iter()
                .filter(|record| record.severity == level)
                .count(),
        )
        .filter(|&found| found > 0)
        .map(|found| count(found, level.name()))
    };
    let found: Vec<String> = [Level::Error, Level::Warning, Level::Hint]
        .into_iter()
        .filter_map(of)
        .collect();
    let result = if found.is_empty() {
        "no problems".to_owned()
    } else {
        found.join(", ")
    };
    let (paths, files) = (count(tally.paths, "path"), count(tally.files, "file"));
    format!(
        "Checked {paths} in {files} ({}, {}): {result}.\n",
        count(tally.workspaces, "workspace"),
        count(tally.stages, "stage")
    )
}
