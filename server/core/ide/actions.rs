//! Code actions: the fixes of the findings at the cursor, comments that silence them, and changes to the stages.

use std::path::PathBuf;

use crate::edit::{self, Plan, regenerate_adapters, repoint};
use crate::model::placeholder::{self, Placeholder};
use crate::model::{adapter, suppression};
use crate::rules::{self, Finding, Fixes, Options};
use crate::text::Span;
use crate::workspace::{FileKind, Source, Stage, Workspace};

/// The group in which an editor lists an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    FixAll,
    Refactor,
}

/// What choosing an action does. All but an edit are worked out only once they are chosen.
pub enum Effect {
    Edit(Box<Plan>),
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

/// One entry of an editor's menu of fixes and refactorings.
pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub is_preferred: bool,
    pub effect: Effect,
    /// The finding that it answers, by its place in the list that comes with the actions.
    pub answers: Option<usize>,
}

impl Action {
    fn new(title: impl Into<String>, kind: ActionKind, effect: Effect) -> Self {
        Self {
            title: title.into(),
            kind,
            is_preferred: false,
            effect,
            answers: None,
        }
    }

    fn editing(title: &str, kind: ActionKind, plan: Plan) -> Self {
        Self::new(title, kind, Effect::Edit(Box::new(plan.titled(title))))
    }

    fn refactoring(title: impl Into<String>, effect: Effect) -> Self {
        Self::new(title, ActionKind::Refactor, effect)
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
        skips_slow_rules,
        ..Options::default()
    };
    let mut findings = rules::check(workspace, &options).findings;
    findings.retain(|finding| finding.document.path == source.path);
    let has_findings = !findings.is_empty();
    findings.retain(|finding| finding.span.meets(span));

    let mut all = take_fixes(workspace, &mut findings);
    if has_findings {
        all.extend(fix_all(workspace, source));
    }
    add_silencing(source, &findings, &mut all);
    all.extend(stage_actions(workspace, source, span));
    let line = source.lines().around(span.start);
    for (title, plan) in super::sections::choices(workspace, source, line) {
        all.push(Action::editing(&title, ActionKind::Refactor, plan));
    }
    if source.tasks().iter().any(|task| task.row.overlaps(span)) {
        let effect = Effect::AddRoom(source.path.clone());
        all.push(Action::refactoring("Add a room and its route", effect));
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
        let title = "Answer the set-up questions";
        all.push(Action::new(title, ActionKind::QuickFix, Effect::SetUp));
    }
    (all, findings)
}

/// Makes an action of each fix, which leaves the findings without any.
fn take_fixes(workspace: &Workspace, findings: &mut [Finding]) -> Vec<Action> {
    let mut all = Vec::new();
    for (at, finding) in findings.iter_mut().enumerate() {
        for mut fix in std::mem::take(&mut finding.fixes) {
            regenerate_adapters(workspace, &mut fix.plan);
            all.push(Action {
                is_preferred: fix.is_certain,
                answers: Some(at),
                ..Action::editing(&fix.title, ActionKind::QuickFix, fix.plan)
            });
        }
    }
    all
}

fn fix_all(workspace: &Workspace, source: &Source) -> Option<Action> {
    let (plan, _) = rules::certain_fixes(workspace, |file| file == source.path);
    let title = "Fix every wrong letter case and number of `../` in this file";
    (!plan.is_empty()).then(|| Action::editing(title, ActionKind::FixAll, plan))
}

/// Adds the `icm-ignore` comments for a line and for the file, once for each rule.
fn add_silencing(source: &Source, findings: &[Finding], all: &mut Vec<Action>) {
    if adapter::is_generated(&source.text) {
        return;
    }
    for (at, finding) in findings.iter().enumerate() {
        for (scope, plan) in [
            ("on this line", silence_line(source, finding)),
            ("in this file", Some(silence_file(source, finding))),
        ] {
            let title = format!("Ignore {} {scope}", finding.rule);
            if let Some(plan) = plan
                && all.iter().all(|known| known.title != title)
            {
                all.push(Action {
                    answers: Some(at),
                    ..Action::editing(&title, ActionKind::QuickFix, plan)
                });
            }
        }
    }
}

fn section_action(workspace: &Workspace, source: &Source, span: Span) -> Option<Action> {
    let heading = *source
        .headings()
        .iter()
        .find(|heading| heading.span.overlaps(span))?;
    edit::check_movable(workspace, source, heading).ok()?;
    let effect = Effect::MoveSection {
        line: source.lines().number_at(heading.span.start),
        to: edit::place_for_section(workspace, source, heading),
    };
    let title = "Move this section to its own file";
    Some(Action::refactoring(title, effect))
}

/// A comment on a line of its own would end a table or a list, so it goes at the end of the line, inside the last cell.
fn silence_line(source: &Source, finding: &Finding) -> Option<Plan> {
    let line = source.text[source.lines().around(finding.span.start)].trim_end();
    let words = line.strip_suffix('|').unwrap_or(line).trim_end();
    let end = Span::of(words, &source.text).end;
    // In front matter it would become part of a value, and in a longer comment it would close that.
    if source.outline().is_in_fence(finding.span.start) || source.outline().is_set_apart(end) {
        return None;
    }
    let comment = format!(" <!-- {} {} -->", suppression::LINE, finding.rule);
    Some(Plan::replacing(&source.document, Span::at(end), comment))
}

fn silence_file(source: &Source, finding: &Finding) -> Plan {
    Plan::appending(
        &source.document,
        &format!("<!-- {} {} -->", suppression::FILE, finding.rule),
    )
}

fn stage_actions(workspace: &Workspace, source: &Source, span: Span) -> Vec<Action> {
    let own = match source.kind {
        FileKind::Contract => source.stage.as_ref(),
        _ => None,
    };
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
        let effect = Effect::AddStage {
            beside: stage.folder.clone(),
            before,
            rewire,
        };
        Action::refactoring(title, effect)
    };
    let mut all = vec![add(format!("Add a stage after `{stage}`"), false, false)];
    if stage.numbered().is_some() {
        all.push(add(format!("Add a stage before `{stage}`"), true, false));
    }
    if workspace.stages().iter().any(|other| stage.precedes(other)) {
        let title = format!("Add a stage after `{stage}`, and point the next stage at it");
        all.push(add(title, false, true));
    }
    all.extend(own.and_then(|own| rewire(workspace, source, own, span)));
    if own.is_none() || source.headline().overlaps(span) {
        let title = format!("Remove the stage `{stage}`, and hand its inputs on");
        let effect = Effect::RemoveStage(stage.folder.clone());
        all.push(Action::refactoring(title, effect));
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
    let promises = workspace.outputs.promised_files(previous);
    if writers().any(|(_, writer)| writer == *previous) {
        return None;
    }
    let title = format!("Point this input at the output of `{previous}`");
    let plan = repoint(source, input, promises.first()?.place());
    Some(Action::editing(&title, ActionKind::QuickFix, plan))
}
