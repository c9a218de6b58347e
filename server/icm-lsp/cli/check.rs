//! `icm-lsp check`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::locate::{Here, Target, no_workspace};
use super::writing::{self, Planned};
use super::{Outcome, output};
use icm_api::report::findings::{Format, render};
use icm_api::report::record::Record;
use icm_api::report::summary::Summary;
use icm_core::config::Level;
use icm_core::edit::Plan;
use icm_core::error::Result;
use icm_core::index::Overrides;
use icm_core::path::Within;
use icm_core::rules::{self, Counting, Options};
use icm_core::words::count;
use icm_core::workspace::Workspace;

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
    /// Also show the hints
    #[arg(long)]
    hints: bool,
    /// Also run the stylistic rules (implies --hints)
    #[arg(long)]
    pedantic: bool,
    /// Fix what is certain: letter case, and the number of ../
    #[arg(long)]
    fix: bool,
    /// Print what --fix would change, and write nothing
    #[arg(long, alias = "dry-run")]
    diff: bool,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let overrides = Overrides {
        pedantic: arguments.pedantic,
        tokenizer: None,
    };
    let fixes = Cell::new(0);
    if arguments.diff {
        let here = Here::new(overrides)?;
        let (plan, _) = plan_fixes(&here, &arguments.paths, &fixes)?;
        output::data(&plan.diff(&here.folder))?;
        output::note(&format!("--fix would fix {}.", count(fixes.get(), "path")));
        return Ok(Outcome::problem_if(fixes.get() > 0));
    }
    if arguments.fix {
        let plan = writing::make(overrides, |here| plan_fixes(here, &arguments.paths, &fixes))?;
        output::note(&format!(
            "Fixed {} in {}.",
            count(fixes.get(), "path"),
            count(plan.edits.len(), "file")
        ));
    }
    let here = Here::new(overrides)?;
    let tally = tally(&here, arguments)?;
    super::undo::warn_of_half_made(&here);
    let text = render(&tally.records, &tally.summary, arguments.format);
    match arguments.format {
        Format::Pretty => output::styled(&(text + &tally.summary.text(&tally.records))),
        _ => output::data(&text),
    }?;
    if arguments.format == Format::Concise {
        output::note(tally.summary.text(&tally.records).trim_end());
    }
    if tally
        .records
        .iter()
        .any(|record| record.rule == rules::INTERNAL_ERROR)
    {
        icm_core::refuse!(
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

/// Every fix that is certain. `fixes` is set to their number.
fn plan_fixes(here: &Here, paths: &[PathBuf], fixes: &Cell<usize>) -> Result<Planned> {
    let ask = |workspace: &Workspace, wanted: &dyn Fn(&Path) -> bool| {
        (
            rules::certain_fixes(workspace, wanted),
            workspace.project.clone(),
        )
    };
    let (mut plan, mut projects, mut total) = (Plan::default(), Vec::new(), 0);
    for ((more, how_many), project) in each_workspace(here, paths, ask)?.0 {
        plan.merge(more);
        projects.extend((how_many > 0).then_some(project));
        total += how_many;
    }
    fixes.set(total);
    Ok((
        plan.titled(format!("Fix {}", count(total, "path"))),
        here.project_around(&projects),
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
    let visit = |(root, target): (&&PathBuf, &&Target)| -> Result<Option<(PathBuf, T)>> {
        let Some(workspace) = here.open(root, &target.path)? else {
            return Ok(None);
        };
        let answer = ask(&workspace, &wanted);
        workspace.files.release();
        Ok(Some(((*root).clone(), answer)))
    };
    // One workspace is not worth starting the other threads.
    let visits: Vec<_> = if roots.len() > 1 {
        roots.par_iter().map(visit).collect()
    } else {
        roots.iter().map(visit).collect()
    };
    let answers: BTreeMap<PathBuf, T> = visits
        .into_iter()
        .filter_map(Result::transpose)
        .collect::<Result<_>>()?;

    let is_empty = |target: &Target| {
        !target
            .found
            .roots
            .iter()
            .any(|root| answers.contains_key(root))
    };
    if targets.iter().all(is_empty) {
        if let Some((folder, reason)) = targets[0].found.unsearched.first()
            && *folder == targets[0].path
        {
            icm_core::refuse!("`{}` {reason}", paths[0].display());
        }
        return Err(no_workspace(&paths[0]));
    }
    for (target, typed) in targets.iter().zip(paths) {
        if is_empty(target) {
            output::note(&format!(
                "`{}` is in no workspace, and was not checked.",
                typed.display()
            ));
        }
    }
    Ok((answers.into_values().collect(), targets))
}

/// What was checked, and what was found.
#[derive(Default)]
struct Tally {
    records: Vec<Record>,
    summary: Summary,
}

/// The folder that the findings' paths start from.
fn base_of_paths(here: &Here, arguments: &Arguments) -> PathBuf {
    if !arguments.format.is_for_a_repository() {
        return here.folder.clone();
    }
    let first = here.index.real(&here.absolute(&arguments.paths[0]));
    let top = here.index.repository_for(&here.folder, &first);
    top.unwrap_or_else(|| here.folder.clone())
}

fn tally(here: &Here, arguments: &Arguments) -> Result<Tally> {
    let shows_hints = arguments.hints || arguments.pedantic;
    // Hints that are only counted are not worth the tenth of a second that a tokenizer takes to load.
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
    let base = base_of_paths(here, arguments);
    let (tallies, targets) = each_workspace(here, &arguments.paths, |workspace, wanted| {
        let mut tally = Tally {
            records: Vec::new(),
            summary: Summary::of(workspace, wanted),
        };
        for finding in rules::check(workspace, &options).findings {
            let file = &finding.document.path;
            let is_wanted =
                wanted(file) || (wanted(workspace.root()) && !workspace.layout.owns(file));
            if is_wanted && (shows_hints || finding.level > Level::Hint) {
                tally.records.push(Record::new(&finding, &base));
            } else if is_wanted {
                tally.summary.hints_not_shown += 1;
            }
        }
        tally
    })?;
    let mut all = Tally::default();
    for tally in tallies {
        all.records.extend(tally.records);
        all.summary.add(&tally.summary);
    }
    for (folder, reason) in targets.iter().flat_map(|target| &target.found.unsearched) {
        all.records
            .push(Record::new(&rules::unsearched(folder, reason), &base));
    }
    Ok(all)
}
