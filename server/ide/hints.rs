//! Token counts shown in place: at the end of each Inputs row, and above a contract.

use crate::context::{Cost, Status, row_tokens};
use crate::words;
use crate::workspace::{FileKind, Source, Workspace};

pub struct RowHint {
    pub offset: usize,
    pub label: String,
}

pub fn row_hints(workspace: &Workspace, source: &Source) -> Vec<RowHint> {
    let hint = |(row, cost): (crate::text::Span, Cost)| {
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
    row_tokens(workspace, source)
        .into_iter()
        .filter_map(hint)
        .collect()
}

/// The line above a contract: its total and its state.
pub fn lens(workspace: &Workspace, source: &Source) -> Option<String> {
    let stage = source
        .stage
        .as_ref()
        .filter(|_| source.kind == FileKind::Contract)?;
    let (total, budget) = (
        Cost::of_stage(workspace, stage).total,
        workspace.config.settings.budgets.stage,
    );
    let over = if total > budget {
        "over the budget "
    } else {
        ""
    };
    Some(format!(
        "{} {over}of {} · {}",
        words::count(total, "token"),
        words::thousands(budget),
        Status::of_stage(workspace, stage)?.state.name()
    ))
}
