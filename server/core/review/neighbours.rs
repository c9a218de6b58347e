//! The files that an output is compared with to tell what is another run's: each run's own, and those that all share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::search::{Part, Run, Standing};
use crate::context::is_binary;
use crate::limits;
use crate::model::Document;
use crate::path;
use crate::text::{self, Span};
use crate::trace::Tracer;
use crate::workspace::{RunFile, Stage};

/// Every run, as the stage of `first` and of all the `tracers` sees it. Empty unless there are several.
pub fn runs(first: &Tracer, tracers: &[&Tracer], most_files: usize) -> Vec<Run> {
    let workspace = &first.workspace;
    let by_run = workspace.files_by_run(most_files);
    if by_run.len() < 2 {
        return Vec::new();
    }
    // Each Word, PDF or Excel file takes a process. With many, the outputs that were made from them have to do.
    let convertible = by_run
        .values()
        .flatten()
        .filter(|file| path::is_convertible(path::name(&file.path)));
    let converts = most_files == usize::MAX && convertible.count() <= limits::CONVERTED_IN_CASE;
    let part = |file: RunFile| {
        let name = path::name(&file.path);
        let text = match path::is_convertible(name) {
            true if converts => Some(workspace.files.text(&file.path).ok()?),
            false if !is_binary(name) => None,
            _ => return None,
        };
        Some(Part {
            standing: standing(&file, &first.stage),
            text: text.map(|document| (document.clone(), Span::new(0, document.text.len()))),
            path: file.path,
        })
    };
    let mut parts: BTreeMap<String, Vec<Part>> = by_run
        .into_iter()
        .map(|(run, files)| (run, files.into_iter().filter_map(part).collect()))
        .collect();

    let mut shared = workspace.files_with_entries();
    shared.extend(
        tracers
            .iter()
            .flat_map(|tracer| tracer.holdings().files_read_in_part())
            .map(Path::to_owned),
    );
    for document in shared
        .iter()
        .filter_map(|file| workspace.files.text(file).ok())
    {
        for (run, span) in workspace.entries_by_run(&document) {
            parts
                .entry(run)
                .or_default()
                .push(given(&document.path, Some((document.clone(), span))));
        }
    }
    let run = |(name, mut parts): (String, Vec<Part>)| {
        parts.sort_by(|a, b| {
            a.standing
                .cmp(&b.standing)
                .then_with(|| path::order(&a.path, &b.path))
        });
        Run { name, parts }
    };
    parts.into_iter().map(run).collect()
}

fn given(file: &Path, text: Option<(Arc<Document>, Span)>) -> Part {
    Part {
        path: file.to_owned(),
        text,
        standing: Standing::Given,
    }
}

fn standing(file: &RunFile, stage: &Stage) -> Standing {
    match &file.writer {
        None => Standing::Given,
        Some(writer) if writer.as_os_str() == stage.folder.as_os_str() => Standing::SameStage,
        Some(_) => Standing::OtherStage,
    }
}

/// What no run can lay claim to: the references, and what lies between the entries of a shared file. Each is a `Run`.
pub fn common_ground(tracer: &Tracer, runs: &[Run]) -> Vec<Run> {
    let workspace = &tracer.workspace;
    let owned = runs.iter().flat_map(|run| &run.parts);
    let claimed: FxHashSet<&Path> = owned.clone().map(|part| &*part.path).collect();
    let is_shared = |file: &&PathBuf| {
        !claimed.contains(file.as_path())
            && !is_binary(path::name(file))
            && workspace.files.is_file(file)
            && workspace.files.is_inside(file)
            && workspace.run_of(file).is_none()
            && workspace.runs().doubt(file).is_none()
            && !workspace.is_an_output(file)
    };
    let shared = workspace
        .layout
        .files
        .iter()
        .filter(is_shared)
        .take(limits::SHARED_FILES);
    let mut parts = shared.map(|file| given(file, None)).collect_vec();
    let entries = owned.filter_map(|part| part.text.as_ref());
    let by_file = entries.into_group_map_by(|(document, _)| &document.path);
    for (file, entries) in BTreeMap::from_iter(by_file) {
        let document = &entries[0].0;
        let rest = text::around(
            &document.text,
            entries.iter().map(|(_, span)| *span).collect(),
        );
        parts.extend(
            rest.into_iter()
                .map(|span| given(file, Some((document.clone(), span)))),
        );
    }
    let run = |part| Run {
        name: String::new(),
        parts: vec![part],
    };
    parts.into_iter().map(run).collect()
}
