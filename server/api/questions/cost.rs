//! How many tokens does each stage, room and task load?

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Question, VERSION};
use crate::{Located, Selection, Snapshot, report};
use icm_core::context::{self, whole_workspace};
use icm_core::error::Result;
use icm_core::tokens::Tokenizer;
use icm_core::words::{count, thousands};
use icm_core::workspace::{Layer, Unit, Workspace};

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Cost {
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct CostReport {
    version: u32,
    tokenizer: Tokenizer,
    stages: Vec<UnitCost>,
    rooms: Vec<UnitCost>,
    tasks: Vec<UnitCost>,
    workspaces: Vec<WorkspaceCost>,
}

#[derive(Serialize, JsonSchema)]
struct WorkspaceCost {
    path: String,
    /// The tokens of loading everything
    whole: usize,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct UnitCost {
    pub path: String,
    pub name: String,
    #[serde(flatten)]
    row: Option<TaskRow>,
    pub total: usize,
    budget: usize,
    /// What it loads
    items: Vec<Item>,
    /// What is read only when the work calls for it
    on_demand: Vec<OnDemand>,
    /// What it names and cannot be counted
    uncounted: Vec<Uncounted>,
}

#[derive(Serialize, JsonSchema)]
struct TaskRow {
    /// For a task, the file that holds its row
    file: String,
    /// For a task, the line of its row
    line: usize,
}

#[derive(Serialize, JsonSchema)]
struct Item {
    path: String,
    layer: usize,
    tokens: usize,
    /// Empty for a whole file
    sections: Vec<String>,
    note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct OnDemand {
    path: String,
    reason: String,
    files: usize,
    /// Null if it is too large to count
    tokens: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Uncounted {
    text: String,
    reason: String,
}

impl UnitCost {
    pub fn new(snapshot: &Snapshot, workspace: &Workspace, unit: &Unit) -> Self {
        let cost = context::Cost::of_unit(workspace, unit);
        let items = cost.items.into_iter().map(|(item, tokens)| Item {
            path: snapshot.show(&item.path),
            layer: item.layer as usize,
            tokens,
            sections: item.titles(),
            note: item.note,
        });
        let on_demand = cost.on_demand.into_iter().map(|entry| OnDemand {
            path: snapshot.show(&entry.path),
            files: entry.files.len(),
            tokens: entry.tokens(workspace),
            reason: entry.reason,
        });
        let uncounted = cost.uncounted.into_iter();
        let row = match unit {
            Unit::Task(task) => Some(TaskRow {
                file: snapshot.show(&task.file),
                line: task.line + 1,
            }),
            _ => None,
        };
        Self {
            path: snapshot.show(unit.folder()),
            name: unit.name().to_owned(),
            row,
            total: cost.total,
            budget: workspace.config.settings.budgets.stage,
            items: items.collect(),
            on_demand: on_demand.collect(),
            uncounted: uncounted
                .map(|left| Uncounted {
                    text: left.text,
                    reason: left.reason,
                })
                .collect(),
        }
    }
}

impl Cost {
    /// The workspaces that were meant, and the one unit if no more than that was.
    fn chosen(&self, snapshot: &Snapshot) -> Result<(Vec<Workspace>, Option<Unit>)> {
        let Selection {
            target,
            task,
            line,
            run,
        } = &self.selection;
        if task.is_none()
            && let Ok(path) = snapshot.existing(target)
        {
            let all = snapshot.workspaces_in_run(target, run.as_deref())?;
            let is_whole = path == all[0].root() && (all.len() > 1 || all[0].rooms().len() > 1);
            let is_above = !path.starts_with(all[0].root());
            if is_whole || is_above || snapshot.unit_at(&path, *line)?.is_none() {
                return Ok((all, None));
            }
        }
        let Located { workspace, unit } = snapshot.locate(&self.selection)?;
        Ok((vec![workspace], Some(unit)))
    }

    /// The total of one unit and of each of its layers, as a sentence.
    pub fn by_layer(&self, snapshot: &Snapshot) -> Result<String> {
        let Located { workspace, unit } = snapshot.locate(&self.selection)?;
        let cost = context::Cost::of_unit(&workspace, &unit);
        let layers =
            Layer::ALL.map(|layer| format!("{} {}", layer.name(), thousands(cost.in_layer(layer))));
        Ok(format!(
            "{} loads {}: {}.",
            unit.name(),
            count(cost.total, "token"),
            layers.join(", ")
        ))
    }

    /// A sentence for each stage that loads more than `max`, or for the one room or task that was asked about.
    pub fn over(&self, snapshot: &Snapshot, max: usize) -> Result<Vec<String>> {
        let ((workspaces, only), mut sentences) = (self.chosen(snapshot)?, Vec::new());
        for workspace in &workspaces {
            let stages = || {
                workspace
                    .stages()
                    .iter()
                    .cloned()
                    .map(Unit::Stage)
                    .collect()
            };
            for unit in only.clone().map_or_else(stages, |unit| vec![unit]) {
                let total = context::Cost::of_unit(workspace, &unit).total;
                let name = match &unit {
                    Unit::Task(task) => task.name.clone(),
                    _ => snapshot.show(unit.folder()),
                };
                if total > max {
                    let (total, max) = (thousands(total), thousands(max));
                    sentences.push(format!(
                        "`{name}` loads {total} tokens, over the maximum of {max}."
                    ));
                }
            }
        }
        Ok(sentences)
    }
}

impl Question for Cost {
    type Answer = CostReport;

    fn answer(&self, snapshot: &Snapshot) -> Result<CostReport> {
        let (workspaces, only) = self.chosen(snapshot)?;
        let mut report = CostReport {
            version: VERSION,
            tokenizer: workspaces[0].tokenizer(),
            ..Default::default()
        };
        for workspace in &workspaces {
            for unit in only
                .clone()
                .map_or_else(|| workspace.units(), |unit| vec![unit])
            {
                let list = match unit {
                    Unit::Stage(_) => &mut report.stages,
                    Unit::Room(_) => &mut report.rooms,
                    Unit::Task(_) => &mut report.tasks,
                };
                list.push(UnitCost::new(snapshot, workspace, &unit));
            }
            report.workspaces.push(WorkspaceCost {
                path: snapshot.show(workspace.root()),
                whole: whole_workspace(workspace),
            });
        }
        Ok(report)
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        let (workspaces, only) = self.chosen(snapshot)?;
        let draw = |workspace| match &only {
            Some(unit) => report::cost::detail(workspace, unit),
            None => report::cost::overview(workspace, &snapshot.folder),
        };
        Ok(Vec::from_iter(workspaces.iter().map(draw)).join("\n"))
    }
}
