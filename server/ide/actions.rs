//! Code actions: the fixes of the findings at the cursor, comments that silence them, and changes to the stages.

use std::path::PathBuf;

use crate::edit::{self, Plan, regenerate_adapters, repoint};
use crate::model::placeholder::{self, Placeholder};
use crate::model::suppression;
use crate::rules::{self, Counting, Finding, Fixes, Options};
use crate::text::Span;
use crate::workspace::{FileKind, Source, Stage, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    FixAll,
    Refactor,
}

pub enum Effect {
    Edit(Plan),
    /// Needs a name and a search of the project, so it is worked out only when chosen.
    AddStage {
        beside: PathBuf,
        before: bool,
        rewire: bool,
    },
    /// The route goes into this file.
    AddRoom(PathBuf),
    /// Its inputs are handed on.
    RemoveStage(PathBuf),
    /// The heading's line, and the file that is suggested for it.
    MoveSection {
        line: usize,
        to: PathBuf,
    },
    SetUp,
}

pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub is_preferred: bool,
    pub effect: Effect,
    /// The finding that it answers, by its place in the list that comes with the actions.
    pub answers: Option<usize>,
}

impl Action {
    fn new(title: String, kind: ActionKind, effect: Effect) -> Self {
        Self {
            title,
            kind,
            is_preferred: false,
            effect,
            answers: None,
        }
    }
}

pub fn actions(
    workspace: &Workspace,
    source: &Source,
    span: Span,
    skips_slow_rules: bool,
) -> (Vec<Action>, Vec<Finding>) {
    // With a bare cursor, any finding on its line is meant.
    let span = if span.is_empty() {
        source.lines().around(span.start)
    } else {
        span
    };
    let options = Options {
        hints: true,
        fixes: Fixes::At(source.path.clone(), span),
        counting: Counting::IfLoaded,
        skips_slow_rules,
    };
    let mut findings = rules::check(workspace, &options).findings;
    findings.retain(|finding| finding.document.path == source.path);
    let has_errors = !findings.is_empty();
    findings.retain(|finding| finding.span.start <= span.end && span.start <= finding.span.end);

    let mut all = Vec::new();
    for (at, finding) in findings.iter_mut().enumerate() {
        for mut fix in std::mem::take(&mut finding.fixes) {
            regenerate_adapters(workspace, &mut fix.plan);
            all.push(Action {
                is_preferred: fix.is_certain,
                answers: Some(at),
                ..Action::new(fix.title, ActionKind::QuickFix, Effect::Edit(fix.plan))
            });
        }
    }
    if let Some((plan, _)) = has_errors
        .then(|| rules::certain_fixes(workspace, |file| file == source.path))
        .filter(|(plan, _)| !plan.is_empty())
    {
        all.push(Action::new(
            "Fix every wrong letter case and number of `../` in this file".to_owned(),
            ActionKind::FixAll,
            Effect::Edit(plan),
        ));
    }
    for (at, finding) in findings
        .iter()
        .enumerate()
        .filter(|(_, finding)| !crate::model::adapter::is_generated(&finding.document.text))
    {
        for (scope, plan) in [
            ("line", silence_line(source, finding)),
            ("file", Some(silence_file(source, finding))),
        ] {
            let title = format!(
                "Ignore {} {} this {scope}",
                finding.rule,
                if scope == "line" { "on" } else { "in" }
            );
            if let Some(plan) = plan.filter(|_| all.iter().all(|known| known.title != title)) {
                all.push(Action {
                    answers: Some(at),
                    ..Action::new(title, ActionKind::QuickFix, Effect::Edit(plan))
                });
            }
        }
    }
    all.extend(stage_actions(workspace, source, span));
    for (title, plan) in
        super::sections::choices(workspace, source, source.lines().around(span.start))
    {
        all.push(Action::new(title, ActionKind::Refactor, Effect::Edit(plan)));
    }
    if source.tasks().iter().any(|task| task.row.overlaps(span)) {
        all.push(Action::new(
            "Add a room and its route".to_owned(),
            ActionKind::Refactor,
            Effect::AddRoom(source.path.clone()),
        ));
    }
    all.extend(section_action(workspace, source, span));
    let is_asked = |found: Placeholder| {
        found.span.overlaps(span)
            && workspace
                .open_questions()
                .iter()
                .any(|question| question.name == found.name)
    };
    if placeholder::find(&source.text).any(is_asked) {
        all.push(Action::new(
            "Answer the questions of set-up".to_owned(),
            ActionKind::QuickFix,
            Effect::SetUp,
        ));
    }
    for action in &mut all {
        if let Effect::Edit(plan) = &mut action.effect {
            plan.title.clone_from(&action.title);
        }
    }
    (all, findings)
}

fn section_action(workspace: &Workspace, source: &Source, span: Span) -> Option<Action> {
    let heading = *source
        .outline()
        .headings
        .iter()
        .find(|heading| heading.span.overlaps(span))?;
    edit::check_movable(workspace, source, heading).ok()?;
    let effect = Effect::MoveSection {
        line: source.lines().number_at(heading.span.start),
        to: edit::place_for_section(workspace, source, heading),
    };
    Some(Action::new(
        "Move this section to its own file".to_owned(),
        ActionKind::Refactor,
        effect,
    ))
}

/// A comment on a line of its own would end a table or a list, so it goes at the end of the line, inside the last cell.
fn silence_line(source: &Source, finding: &Finding) -> Option<Plan> {
    let line = source.text[source.lines().around(finding.span.start)].trim_end();
    let end = Span::of(
        line.strip_suffix('|').unwrap_or(line).trim_end(),
        &source.text,
    )
    .end;
    let comment = format!(" <!-- {} {} -->", suppression::LINE, finding.rule);
    (!source.outline().is_in_fence(finding.span.start))
        .then(|| Plan::replacing(&source.document, Span::at(end), comment))
}

fn silence_file(source: &Source, finding: &Finding) -> Plan {
    Plan::appending(
        &source.document,
        &format!("<!-- {} {} -->", suppression::FILE, finding.rule),
    )
}

fn stage_actions(workspace: &Workspace, source: &Source, span: Span) -> Vec<Action> {
    let own = source
        .stage
        .as_ref()
        .filter(|_| source.kind == FileKind::Contract);
    let routed = || {
        workspace.stages().iter().find(|stage| {
            source
                .links()
                .any(|link| link.routes_to(stage) && link.reference.entry.overlaps(span))
        })
    };
    let Some(stage) = own.or_else(routed) else {
        return Vec::new();
    };
    let add = |title: String, before, rewire| {
        Action::new(
            title,
            ActionKind::Refactor,
            Effect::AddStage {
                beside: stage.folder.clone(),
                before,
                rewire,
            },
        )
    };
    let name = stage.name();
    let mut all = vec![add(format!("Add a stage after `{name}`"), false, false)];
    if stage.numbered().is_some() {
        all.push(add(format!("Add a stage before `{name}`"), true, false));
    }
    if workspace.stages().iter().any(|other| stage.precedes(other)) {
        all.push(add(
            format!("Add a stage after `{name}`, and point the next stage at it"),
            false,
            true,
        ));
    }
    all.extend(own.and_then(|own| rewire(workspace, source, own, span)));
    if own.is_none() || source.headline().overlaps(span) {
        let title = format!("Remove the stage `{name}`, and hand its inputs on");
        all.push(Action::new(
            title,
            ActionKind::Refactor,
            Effect::RemoveStage(stage.folder.clone()),
        ));
    }
    all
}

/// Offers to read from the stage just before, where an input reaches past it and nothing reads it.
fn rewire(workspace: &Workspace, source: &Source, stage: &Stage, span: Span) -> Option<Action> {
    let previous = workspace
        .stages()
        .iter()
        .rfind(|other| other.precedes(stage))?;
    let writers = || {
        source
            .inputs()
            .filter_map(|input| Some((input, workspace.outputs.producer_of(&input.to.path)?)))
    };
    let (input, _) = writers().find(|(input, writer)| {
        writer.precedes(previous) && input.reference.entry.overlaps(span)
    })?;
    let promise = workspace
        .outputs
        .promises(previous)
        .iter()
        .find(|promise| promise.is_firm && !promise.is_folder)
        .cloned()?;
    let title = format!("Repoint this input at the output of `{}`", previous.name());
    writers().all(|(_, writer)| writer != *previous).then(|| {
        Action::new(
            title,
            ActionKind::QuickFix,
            Effect::Edit(repoint(source, input, promise.place())),
        )
    })
}
