//! `icm-lsp cost`.

use std::path::PathBuf;

use super::Outcome;
use super::locate::Here;
use super::output::{self, Format};
use crate::error::Result;
use crate::index::Overrides;
use crate::report::cost::{self, StageCost};
use crate::tokens::Tokenizer;
use crate::words::thousands;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of workspaces, a workspace, or one stage (its path, name or number) for every item
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Exit 1 when a stage loads more tokens than this
    #[arg(long, value_name = "N")]
    max: Option<usize>,
    /// [default: cl100k_base, or that of icm.toml]
    #[arg(long, value_enum)]
    tokenizer: Option<Tokenizer>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides {
        pedantic: false,
        tokenizer: arguments.tokenizer,
    })?;
    let (workspaces, only) = match here.existing(&arguments.path) {
        Ok(path) => {
            let workspaces = here.workspaces(&arguments.path)?;
            let only = workspaces[0].layout.stage_of(&path).cloned();
            (workspaces, only)
        }
        Err(error) if arguments.path.components().count() > 1 => return Err(error),
        Err(_) => here
            .stage(&arguments.path.to_string_lossy())
            .map(|(workspace, stage)| (vec![workspace], Some(stage)))?,
    };
    let stages = workspaces.iter().flat_map(|workspace| {
        workspace
            .stages()
            .iter()
            .map(move |stage| (workspace, stage))
    });
    let wanted = stages.filter(|(_, stage)| only.as_ref().is_none_or(|only| only == *stage));
    let costs: Vec<StageCost> = wanted
        .map(|(workspace, stage)| StageCost::new(workspace, stage, &here.folder))
        .collect();
    match (arguments.format, &only) {
        (Format::Json, _) => output::data(&cost::json(&workspaces, &costs, &here.folder)),
        (Format::Text, Some(stage)) => output::styled(&cost::detail(&workspaces[0], stage)),
        (Format::Text, None) => output::styled(
            &workspaces
                .iter()
                .map(|workspace| cost::overview(workspace, &here.folder))
                .collect::<Vec<_>>()
                .join("\n"),
        ),
    }?;
    let max = arguments.max.unwrap_or(usize::MAX);
    let over: Vec<&StageCost> = costs.iter().filter(|cost| cost.total > max).collect();
    over.iter().for_each(|cost| {
        output::note(&format!(
            "`{}` loads {} tokens, over the maximum of {}.",
            cost.path,
            thousands(cost.total),
            thousands(max)
        ))
    });
    Ok(Outcome::problem_if(!over.is_empty()))
}
