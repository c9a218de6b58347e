//! Token counts shown in place: at the end of each input and task, and above a contract or a room.

use crate::context::{Cost, Status, row_tokens};
use crate::text::Span;
use crate::workspace::{Source, Unit, Workspace};
use crate::{limits, words};

pub struct RowHint {
    pub offset: usize,
    pub label: String,
}

pub fn row_hints(workspace: &Workspace, source: &Source) -> Vec<RowHint> {
    let hint = |(row, cost): (Span, Cost)| {
        let label = match (cost.items.is_empty(), cost.uncounted.first()) {
            // A broken path has its diagnostic.
            (true, Some(left)) if left.reason == "not found" => return None,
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
    /// The line of its task, if it is one's.
    pub line: Option<usize>,
}

/// The total above a contract, with its state, above a room, and above each task.
pub fn lenses(workspace: &Workspace, source: &Source) -> Vec<Lens> {
    let mut lenses = Vec::new();
    if let Some(unit) = super::unit_of(workspace, source) {
        let mut title = against_budget(workspace, &unit);
        if let Unit::Stage(stage) = &unit
            && let Some(standing) = Status::of_stage(workspace, stage)
        {
            title = format!("{title} · {}", standing.state.name());
        }
        lenses.push(Lens {
            span: source.headline(),
            title,
            line: None,
        });
    }
    for task in source.tasks().into_iter().take(limits::SIZED_TASKS) {
        lenses.push(Lens {
            span: task.row,
            line: Some(task.line),
            title: against_budget(workspace, &Unit::Task(task)),
        });
    }
    lenses
}

fn against_budget(workspace: &Workspace, unit: &Unit) -> String {
    let total = Cost::of_unit(workspace, unit).total;
    let budget = workspace.config.settings.budgets.stage;
    let over = if total > budget {
        "over the budget "
    } else {
        ""
    };
    format!(
        "{} {over}of {}",
        words::count(total, "token"),
        words::thousands(budget)
    )
}
