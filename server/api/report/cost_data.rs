//! What stages, rooms and tasks cost, as data.

use std::path::Path;

use serde::Serialize;
use serde_json::json;

use icm_core::context::{Cost, Uncounted, whole_workspace};
use icm_core::path;
use icm_core::workspace::{Unit, Workspace};

/// The cost of one unit, as `cost` and the graph both write it in JSON.
#[derive(Serialize)]
pub struct UnitCost {
    pub path: String,
    #[serde(flatten)]
    row: Option<TaskRow>,
    pub total: usize,
    budget: usize,
    items: Vec<ItemCost>,
    on_demand: Vec<OnDemandCost>,
    uncounted: Vec<Uncounted>,
}

#[derive(Serialize)]
struct TaskRow {
    name: String,
    file: String,
    line: usize,
}

#[derive(Serialize)]
struct ItemCost {
    path: String,
    layer: usize,
    tokens: usize,
    sections: Vec<String>,
    note: Option<String>,
}

#[derive(Serialize)]
struct OnDemandCost {
    path: String,
    reason: String,
    files: usize,
    tokens: Option<usize>,
}

impl UnitCost {
    pub fn new(workspace: &Workspace, unit: &Unit, base: &Path) -> Self {
        let Cost {
            items,
            on_demand,
            uncounted,
            total,
        } = Cost::of_unit(workspace, unit);
        let items = items.into_iter().map(|(item, tokens)| ItemCost {
            path: path::relative(base, &item.path),
            layer: item.layer as usize,
            tokens,
            sections: item.titles(),
            note: item.note,
        });
        let on_demand = on_demand.into_iter().map(|entry| OnDemandCost {
            path: path::relative(base, &entry.path),
            files: entry.files.len(),
            tokens: entry.tokens(workspace),
            reason: entry.reason,
        });
        let row = match unit {
            Unit::Task(task) => Some(TaskRow {
                name: task.name.clone(),
                file: path::relative(base, &task.file),
                line: task.line + 1,
            }),
            _ => None,
        };
        Self {
            path: path::relative(base, unit.folder()),
            row,
            total,
            budget: workspace.config.settings.budgets.stage,
            items: items.collect(),
            on_demand: on_demand.collect(),
            uncounted,
        }
    }
}

pub fn json(workspaces: &[Workspace], units: &[(&Workspace, Unit)], base: &Path) -> String {
    let (mut stages, mut rooms, mut tasks) = (Vec::new(), Vec::new(), Vec::new());
    for (workspace, unit) in units {
        let list = match unit {
            Unit::Stage(_) => &mut stages,
            Unit::Room(_) => &mut rooms,
            Unit::Task(_) => &mut tasks,
        };
        list.push(UnitCost::new(workspace, unit, base));
    }
    let whole = |one: &Workspace| json!({ "path": path::relative(base, one.root()), "whole": whole_workspace(one) });
    super::json(&json!({
        "version": super::VERSION,
        "tokenizer": workspaces.first().map(Workspace::tokenizer).unwrap_or_default(),
        "stages": stages,
        "rooms": rooms,
        "tasks": tasks,
        "workspaces": workspaces.iter().map(whole).collect::<Vec<_>>(),
    }))
}
