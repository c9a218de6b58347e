//! `--run`, which several commands take.

use icm_core::error::Result;
use icm_core::workspace::Workspace;

#[derive(clap::Args)]
pub struct Choice {
    /// One run: the value of a blank such as [client] in the contracts' paths
    #[arg(long, value_name = "NAME")]
    pub run: Option<String>,
}

impl Choice {
    /// The workspaces that have the run, each with it chosen. At least one must.
    pub fn narrow(&self, workspaces: Vec<Workspace>) -> Result<Vec<Workspace>> {
        let Some(run) = &self.run else {
            return Ok(workspaces);
        };
        let (mut chosen, mut refusal) = (Vec::new(), None);
        for mut workspace in workspaces {
            match workspace.choose_run(run) {
                Ok(()) => chosen.push(workspace),
                Err(error) if refusal.is_none() || workspace.runs().names().len() > 0 => {
                    refusal = Some(error)
                }
                Err(_) => {}
            }
        }
        refusal
            .filter(|_| chosen.is_empty())
            .map_or(Ok(chosen), Err)
    }
}
