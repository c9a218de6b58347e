//! Token counts shown in place: at the end of each input and task, and above a contract or a room.

use super::state::StageStatus;
use crate::context::{Cost, row_tokens};
use crate::text::Span;
use crate::workspace::Layer;
use crate::workspace::{Source, Unit, Workspace};
use crate::{limits, words};

/// The most runs that get a button of one kind above a contract.
const BUTTONS: usize = 5;

pub struct RowHint {
    pub offset: usize,
    pub label: String,
}

pub fn row_hints(workspace: &Workspace, source: &Source) -> Vec<RowHint> {
    let hint = |(row, cost): (Span, Cost)| {
        let label = match (cost.items.is_empty(), cost.uncounted.first()) {
            // A broken path has its diagnostic.
            (true, Some(left)) if left.is_broken => return None,
            (true, left) => left?.reason.clone(),
            (false, None) => words::count(cost.total, "token"),
            (false, Some(_)) => format!("{} so far", words::count(cost.total, "token")),
        };
        Some(RowHint {
            offset: row.end,
            label,
        })
    };
    let mut hints: Vec<RowHint> = row_tokens(workspace, source)
        .into_iter()
        .filter_map(hint)
        .collect();
    for task in source.tasks().into_iter().take(limits::SIZED_TASKS) {
        let offset = task.row.end;
        let label = words::count(Cost::of_unit(workspace, &Unit::Task(task)).total, "token");
        hints.retain(|hint| hint.offset != offset);
        hints.push(RowHint { offset, label });
    }
    hints
}

/// A line that an editor shows above another.
pub struct Lens {
    pub span: Span,
    pub title: String,
    pub action: LensAction,
}

pub enum LensAction {
    /// With the line of its task, if it is one's.
    ShowCost(Option<usize>),
    /// With its run, if that has a name.
    Approve(Option<String>),
    MarkDone(Option<String>),
}

/// The total above a contract, with its state, above a room, and above each task. An output has its stage's state.
pub fn lenses(workspace: &Workspace, source: &Source) -> Vec<Lens> {
    let mut lenses = Vec::new();
    let on_top = |title: String, action: LensAction| Lens {
        span: source.headline(),
        title,
        action,
    };
    let mut status = None;
    if let Some(unit) = super::unit_of(workspace, source) {
        let mut title = against_budget(workspace, &unit);
        if let Unit::Stage(stage) = &unit {
            status = StageStatus::of(workspace, stage);
        }
        if let Some(status) = &status {
            title += &format!(" · {}{}", status.state.name(), status.remarks);
        }
        lenses.push(on_top(title, LensAction::ShowCost(None)));
    } else if workspace.layer(&source.path) == Layer::Working {
        status = StageStatus::of_output(workspace, &source.path);
    }
    if let Some(status) = status {
        let named = |run: &Option<String>| {
            run.as_ref()
                .map(|run| format!(" {run}"))
                .unwrap_or_default()
        };
        for run in status.to_review.into_iter().take(BUTTONS) {
            lenses.push(on_top(
                format!("Approve{}", named(&run)),
                LensAction::Approve(run),
            ));
        }
        for run in status.stale.into_iter().take(BUTTONS) {
            lenses.push(on_top(
                format!("Mark{} done", named(&run)),
                LensAction::MarkDone(run),
            ));
        }
    }
    for task in source.tasks().into_iter().take(limits::SIZED_TASKS) {
        let action = LensAction::ShowCost(Some(task.line));
        lenses.push(Lens {
            span: task.row,
            action,
            title: against_budget(workspace, &Unit::Task(task)),
        });
    }
    lenses
}

fn against_budget(workspace: &Workspace, unit: &Unit) -> String {
    let total = Cost::of_unit(workspace, unit).total;
    let budget = workspace.config.settings.budgets.stage;
    let tokens = words::count(total, "token");
    if total > budget {
        format!(
            "{tokens}, {} over the budget of {}",
            words::thousands(total - budget),
            words::thousands(budget)
        )
    } else {
        format!("{tokens} of {}", words::thousands(budget))
    }
}
