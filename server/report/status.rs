//! Where each run stands, drawn and as data.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{BOLD, DIM, heading, pad, paint, stage_label};
use crate::context::{Run, StageState, Standing, Status};
use crate::workspace::{Stage, Workspace, Zone, draft_state};
use crate::{path, words};

/// The most files that are named under one stage.
const FILES: usize = 6;
/// How many spokes of a hub stand in one row, and the room that each has.
const SPOKES: usize = 3;
const SPOKE_WIDTH: usize = 30;

fn look(state: StageState) -> (char, Style) {
    match state {
        StageState::Waiting => ('○', DIM),
        StageState::Ready => ('◐', AnsiColor::Cyan.on_default()),
        StageState::Complete => ('●', AnsiColor::Green.on_default()),
        StageState::Stale => ('▲', AnsiColor::Yellow.on_default()),
    }
}

/// The files of a loose workspace, each with the state that its name ends in.
pub(super) fn drafts(workspace: &Workspace) -> Vec<(PathBuf, &'static str)> {
    let mut files: std::collections::BTreeSet<PathBuf> =
        workspace.layout.files.iter().cloned().collect();
    // git may ignore the work itself.
    let rooms = workspace.layout.rooms.iter().map(|room| path::parent(room));
    files.extend(
        rooms
            .chain([workspace.root()])
            .flat_map(|room| workspace.files.files_in(room))
            .filter(|file| workspace.layout.owns(file)),
    );
    let unstaged = files
        .into_iter()
        .filter(|file| workspace.layout.stage_of(file).is_none());
    unstaged
        .filter_map(|file| draft_state(&file).map(|state| (file, state)))
        .collect()
}

pub fn draw(workspace: &Workspace, base: &Path) -> String {
    let mut text = format!("{}\n", paint(BOLD, heading(workspace, base)));
    let questions = workspace.open_questions();
    if !questions.is_empty() {
        let names = words::list(questions.iter().map(|question| &question.name));
        let _ = writeln!(
            text,
            "\n  Set-up is unfinished: {} still to fill in.",
            words::one_line(&names)
        );
    }
    for run in Status::of(workspace)
        .runs
        .iter()
        .filter(|_| !workspace.stages().is_empty())
    {
        text += &run.topic.as_ref().map_or("\n".to_owned(), |topic| {
            format!("\n  Topic {}\n", paint(BOLD, topic))
        });
        let stages: Vec<(&Stage, &Standing)> = workspace.stages().iter().zip(&run.stages).collect();
        for group in stages.chunk_by(|(a, _), (b, _)| {
            a.group() == b.group() && a.numbered().is_some() == b.numbered().is_some()
        }) {
            text += &if group[0].0.numbered().is_some() {
                pipeline(workspace, group)
            } else {
                hub(workspace, group)
            };
            text += "\n";
        }
        text += &next(workspace, run);
    }
    let drafts = drafts(workspace);
    for state in ["draft", "review", "final"]
        .into_iter()
        .filter(|_| !drafts.is_empty())
    {
        let _ = writeln!(text, "\n  {}", paint(BOLD, state));
        text.extend(
            drafts
                .iter()
                .filter(|(_, other)| *other == state)
                .map(|(file, _)| format!("    {}\n", words::one_line(&workspace.show(file)))),
        );
    }
    if drafts.is_empty() && workspace.stages().is_empty() {
        text += "\n  It has no stages, and no file's name ends in _draft, _review or _final yet.\n";
    }
    text
}

fn details(stage: &Stage, standing: &Standing) -> Vec<String> {
    let files = standing
        .outputs
        .iter()
        .take(FILES)
        .map(|file| path::relative(&stage.folder, file));
    let more = (standing.outputs.len() > FILES)
        .then(|| format!("and {} more", standing.outputs.len() - FILES));
    files
        .chain(more)
        .chain(
            standing
                .lacking
                .iter()
                .take(FILES)
                .map(|name| format!("still lacks {name}")),
        )
        .collect()
}

fn pipeline(workspace: &Workspace, stages: &[(&Stage, &Standing)]) -> String {
    let width = stages
        .iter()
        .map(|(stage, _)| stage_label(workspace, stage).width())
        .max()
        .unwrap_or(0);
    let mut text = String::new();
    for (at, (stage, standing)) in stages.iter().enumerate() {
        let (glyph, style) = look(standing.state);
        let reason = standing
            .reason
            .as_ref()
            .map(|reason| format!(": {}", words::one_line(reason)))
            .unwrap_or_default();
        let _ = writeln!(
            text,
            "  {} {}  {}{reason}",
            paint(style, glyph),
            pad(&stage_label(workspace, stage), width),
            paint(style, standing.state.name())
        );
        let rail = if at + 1 < stages.len() { '│' } else { ' ' };
        let details = details(stage, standing);
        text.extend(
            details
                .iter()
                .map(|detail| format!("  {}\n", paint(DIM, format!("{rail}   {detail}")))),
        );
        if details.is_empty() && at + 1 < stages.len() {
            let _ = writeln!(text, "  {}", paint(DIM, rail));
        }
    }
    text
}

fn hub(workspace: &Workspace, stages: &[(&Stage, &Standing)]) -> String {
    let mut text = String::new();
    for row in stages.chunks(SPOKES) {
        let column = |(stage, standing): &(&Stage, &Standing)| {
            let (glyph, style) = look(standing.state);
            let head = [
                (
                    Style::new(),
                    format!("{glyph} {}", stage_label(workspace, stage)),
                ),
                (style, format!("  {}", standing.state.name())),
            ];
            head.into_iter()
                .chain(
                    details(stage, standing)
                        .into_iter()
                        .map(|detail| (DIM, format!("  {detail}"))),
                )
                .collect::<Vec<_>>()
        };
        let columns: Vec<_> = row.iter().map(column).collect();
        for line in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let cell = |(at, column): (usize, &Vec<(Style, String)>)| {
                let width = column
                    .iter()
                    .map(|(_, text)| text.width() + 2)
                    .max()
                    .unwrap_or(0)
                    .max(SPOKE_WIDTH);
                let (style, text) = column.get(line).cloned().unwrap_or_default();
                paint(
                    style,
                    pad(&text, if at + 1 < columns.len() { width } else { 0 }),
                )
            };
            let _ = writeln!(
                text,
                "  {}",
                columns.iter().enumerate().map(cell).collect::<String>()
            );
        }
    }
    let reasons = stages.iter().filter_map(|(stage, standing)| {
        Some(format!(
            "{} is {}: {}",
            stage.name(),
            standing.state.name(),
            standing.reason.as_ref()?
        ))
    });
    text + &reasons
        .map(|reason| format!("  {}\n", words::one_line(&reason)))
        .collect::<String>()
}

fn next(workspace: &Workspace, run: &Run) -> String {
    let names: Vec<String> = run
        .next(workspace)
        .into_iter()
        .map(|stage| stage_label(workspace, stage))
        .collect();
    if !names.is_empty() {
        return format!("  Next: run {}\n", paint(BOLD, names.join(" or ")));
    }
    let zone = |stage: &Stage| workspace.folders.zone(&stage.contract);
    let stages = workspace.stages().iter().zip(&run.stages);
    let live: Vec<_> = stages
        .filter(|(stage, _)| zone(stage) == Zone::Live)
        .collect();
    let line = match workspace.stages().first().map(zone) {
        Some(Zone::Template) if live.is_empty() => "This is a template: copy it to run it.",
        Some(Zone::Archive) if live.is_empty() => "This is an archive, so nothing is due.",
        Some(Zone::Submodule) if live.is_empty() => "This is a submodule: open it to run it.",
        _ if live
            .iter()
            .all(|(_, standing)| standing.state == StageState::Complete) =>
        {
            "Every stage is complete."
        }
        _ => "Nothing can run until what the waiting stages need is there.",
    };
    format!("  {line}\n")
}

pub(super) fn standing(stage: &Stage, standing: &Standing, base: &Path) -> Value {
    let outputs: Vec<String> = standing
        .outputs
        .iter()
        .map(|file| path::relative(base, file))
        .collect();
    json!({
        "path": path::relative(base, &stage.folder),
        "state": standing.state,
        "reason": standing.reason,
        "outputs": outputs,
        "lacking": standing.lacking,
    })
}

pub(super) fn drafts_json(workspace: &Workspace, base: &Path) -> Vec<Value> {
    drafts(workspace)
        .iter()
        .map(|(file, state)| json!({ "path": path::relative(base, file), "state": state }))
        .collect()
}

pub fn json(workspaces: &[Workspace], base: &Path) -> String {
    let (mut stages, mut runs, mut drafts, mut unanswered) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for workspace in workspaces {
        let status = Status::of(workspace);
        let list = |standings: &[Standing]| -> Vec<Value> {
            workspace
                .stages()
                .iter()
                .zip(standings)
                .map(|(stage, one)| standing(stage, one, base))
                .collect()
        };
        stages.extend(list(&status.stages));
        runs.extend(status.runs.iter().map(|run| {
            let next: Vec<String> = run
                .next(workspace)
                .iter()
                .map(|stage| path::relative(base, &stage.folder))
                .collect();
            json!({
                "workspace": path::relative(base, workspace.root()),
                "topic": run.topic,
                "stages": list(&run.stages),
                "next": next,
            })
        }));
        drafts.extend(drafts_json(workspace, base));
        let root = path::relative(base, workspace.root());
        unanswered.extend(
            workspace
                .open_questions()
                .iter()
                .map(|question| json!({ "workspace": root, "name": question.name })),
        );
    }
    super::json(
        &json!({ "version": super::VERSION, "stages": stages, "runs": runs, "drafts": drafts, "unanswered": unanswered }),
    )
}
