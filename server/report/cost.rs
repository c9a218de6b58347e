//! What the stages cost, as bars and as data.

use std::fmt::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::{BOLD, DIM, RED, heading, pad, paint, stage_label};
use crate::context::{Cost, Uncounted, disclaimer, whole_workspace};
use crate::path;
use crate::words::{self, thousands};
use crate::workspace::{Layer, Stage, Workspace};

/// How many characters of a bar the budget takes. A bar may run on to half as much again.
const BUDGET_WIDTH: usize = 32;
/// Each layer has a glyph as well as a colour, for terminals and people without colours.
const LAYERS: [(char, AnsiColor); 5] = [
    ('█', AnsiColor::Magenta),
    ('▓', AnsiColor::Blue),
    ('▒', AnsiColor::Cyan),
    ('■', AnsiColor::Green),
    ('░', AnsiColor::Yellow),
];

fn glyphs(layer: Layer, count: usize) -> String {
    let (glyph, colour) = LAYERS[layer as usize];
    paint(colour.on_default(), glyph.to_string().repeat(count))
}

fn bar(cost: &Cost, budget: usize) -> String {
    let most = BUDGET_WIDTH * 3 / 2;
    let scale =
        (BUDGET_WIDTH as f64 / budget.max(1) as f64).min(most as f64 / cost.total.max(1) as f64);
    let (mut bar, mut drawn, mut sum) = (String::new(), 0, 0);
    for layer in Layer::ALL
        .into_iter()
        .filter(|&layer| cost.in_layer(layer) > 0)
    {
        sum += cost.in_layer(layer);
        let width = ((sum as f64 * scale).round() as usize)
            .saturating_sub(drawn)
            .max(1);
        bar += &glyphs(layer, width);
        drawn += width;
    }
    match cost.total.checked_sub(budget).filter(|&over| over > 0) {
        Some(over) => format!("{bar} {}", paint(RED, format!("{} over", thousands(over)))),
        None => format!(
            "{bar}{}",
            paint(
                DIM,
                format!("{}│", "·".repeat(BUDGET_WIDTH.saturating_sub(drawn)))
            )
        ),
    }
}

/// Every stage as a bar, beside the cost of loading everything.
pub fn overview(workspace: &Workspace, base: &Path) -> String {
    let budget = workspace.config.settings.budgets.stage;
    let costs: Vec<(String, Cost)> = workspace
        .stages()
        .iter()
        .map(|stage| {
            (
                stage_label(workspace, stage),
                Cost::of_stage(workspace, stage),
            )
        })
        .collect();
    let everything = "Whole workspace";
    let width = costs
        .iter()
        .map(|(name, _)| name.width())
        .chain([everything.len()])
        .max()
        .unwrap_or(0);
    let mut text = format!(
        "{}  {}\n\n",
        paint(BOLD, heading(workspace, base)),
        paint(
            DIM,
            format!("tokens by stage; │ is the budget of {}", thousands(budget))
        )
    );
    for (name, cost) in &costs {
        let left_out = if cost.uncounted.is_empty() {
            String::new()
        } else {
            format!(
                "  {}",
                paint(DIM, format!("+ {} not counted", cost.uncounted.len()))
            )
        };
        let _ = writeln!(
            text,
            "  {} {:>8}  {}{left_out}",
            pad(name, width),
            thousands(cost.total),
            bar(cost, budget)
        );
    }
    let whole = whole_workspace(workspace);
    let beside = match costs.iter().map(|(_, cost)| cost.total).max() {
        Some(largest) => format!(
            "{:.1} times the largest stage",
            whole as f64 / largest.max(1) as f64
        ),
        None => "it has no stages".to_owned(),
    };
    let legend: Vec<String> = Layer::ALL
        .into_iter()
        .map(|layer| format!("{} {} {}", glyphs(layer, 1), layer as usize, layer.name()))
        .collect();
    let _ = writeln!(
        text,
        "  {} {:>8}  {}\n",
        pad(everything, width),
        thousands(whole),
        paint(DIM, beside)
    );
    format!(
        "{text}  {}\n  {}\n",
        legend.join("   "),
        paint(DIM, disclaimer(workspace))
    )
}

/// Every item of one stage, and the largest saving to be had.
pub fn detail(workspace: &Workspace, stage: &Stage) -> String {
    let (cost, budget) = (
        Cost::of_stage(workspace, stage),
        workspace.config.settings.budgets.stage,
    );
    let mut text = format!(
        "{}  {} of {}\n{}\n\n",
        paint(BOLD, stage.name()),
        words::count(cost.total, "token"),
        thousands(budget),
        bar(&cost, budget)
    );
    for (item, tokens) in &cost.items {
        let (layer, label) = (item.layer, item.label(&workspace.show(&item.path)));
        let _ = writeln!(
            text,
            "  {} {} {:9} {:>7}  {}",
            glyphs(layer, 1),
            layer as usize,
            layer.name(),
            thousands(*tokens),
            words::one_line(&label)
        );
    }
    if !cost.uncounted.is_empty() {
        text += "\nNot counted:\n";
        text.extend(cost.uncounted.iter().map(|left| {
            format!(
                "  {} {}\n",
                paint(Style::new(), &left.text),
                paint(DIM, format!("({})", left.reason))
            )
        }));
    }
    if let Some(saving) = cost.largest_saving(workspace) {
        let (file, tokens) = (
            workspace.show(&saving.file),
            words::count(saving.tokens, "token"),
        );
        let advice = format!(
            "Largest saving: `{file}` is loaded whole. Citing one section, even its largest, \"{}\", \
            would save {tokens}.",
            saving.section
        );
        let _ = writeln!(text, "\n{}", words::one_line(&advice));
    }
    format!("{text}\n{}\n", paint(DIM, disclaimer(workspace)))
}

#[derive(Serialize)]
pub struct StageCost {
    pub path: String,
    pub total: usize,
    pub budget: usize,
    pub items: Vec<ItemCost>,
    pub uncounted: Vec<Uncounted>,
}

#[derive(Serialize)]
pub struct ItemCost {
    pub path: String,
    pub layer: usize,
    pub tokens: usize,
    pub sections: Vec<String>,
}

impl StageCost {
    pub fn new(workspace: &Workspace, stage: &Stage, base: &Path) -> Self {
        let Cost {
            items,
            uncounted,
            total,
        } = Cost::of_stage(workspace, stage);
        let items = items.into_iter().map(|(item, tokens)| ItemCost {
            path: path::relative(base, &item.path),
            layer: item.layer as usize,
            tokens,
            sections: item.titles(),
        });
        Self {
            path: path::relative(base, &stage.folder),
            total,
            budget: workspace.config.settings.budgets.stage,
            items: items.collect(),
            uncounted,
        }
    }
}

pub fn json(workspaces: &[Workspace], stages: &[StageCost], base: &Path) -> String {
    let whole = |one: &Workspace| json!({ "path": path::relative(base, one.root()), "whole": whole_workspace(one) });
    let wholes: Vec<_> = workspaces.iter().map(whole).collect();
    let tokenizer = workspaces
        .first()
        .map(Workspace::tokenizer)
        .unwrap_or_default();
    super::json(
        &json!({ "version": super::VERSION, "tokenizer": tokenizer, "stages": stages, "workspaces": wholes }),
    )
}
