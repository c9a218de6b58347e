//! Creating a workspace.

use schemars::JsonSchema;
use serde::Deserialize;

use super::InProject;
use crate::{Snapshot, Target};
use icm_core::edit::{self, Blueprint};
use icm_core::error::Result;
use icm_core::model::MAPS;
use icm_core::workspace::Topology;
use icm_core::{path, refuse, words};

#[derive(clap::Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Init {
    /// The workspace's folder, which is made if it is missing
    #[arg(default_value = ".", value_name = "DIR")]
    #[serde(rename = "uri")]
    pub folder: Target,
    /// Start from a complete example: blog-post, job-application or code-review
    #[arg(long, value_name = "NAME")]
    pub template: Option<String>,
    /// The stages' names, in order [default: research,draft,review]
    #[arg(long, value_name = "A,B,C")]
    pub stages: Option<String>,
    /// [default: pipeline]
    #[arg(long, value_enum)]
    pub topology: Option<Topology>,
    /// The map's file name. IDENTITY.md comes with adapters for other agents [default: CLAUDE.md]
    #[arg(long, value_parser = MAPS)]
    pub map: Option<String>,
    /// The workspace's title [default: the folder's name]
    #[arg(long)]
    pub name: Option<String>,
    /// How the writing should sound, in a sentence
    #[arg(long)]
    pub voice: Option<String>,
    /// Rules that every stage follows, in a sentence
    #[arg(long)]
    pub conventions: Option<String>,
}

impl Init {
    /// What was given, and the usual for the rest.
    pub fn blueprint(&self, snapshot: &Snapshot) -> Blueprint {
        let of_folder = || edit::title_of(path::name(&snapshot.absolute(&self.folder)));
        let stages = self.stages.as_deref().unwrap_or("research,draft,review");
        Blueprint {
            name: self.name.clone().unwrap_or_else(of_folder),
            example: self.template.clone(),
            topology: self.topology.unwrap_or(Topology::Pipeline),
            stages: Vec::from_iter(stages.split(',').map(|name| name.trim().to_owned())),
            voice: self.voice.clone(),
            conventions: self.conventions.clone(),
            map: self.map.as_deref().unwrap_or(MAPS[0]).to_owned(),
        }
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let (folder, blueprint) = (snapshot.absolute(&self.folder), self.blueprint(snapshot));
        let own = [&self.stages, &self.voice, &self.conventions];
        let has_own_parts = self.topology.is_some() || own.iter().any(|part| part.is_some());
        if self.template.is_some() && has_own_parts {
            refuse!(
                BadArgument,
                "a template brings its own stages, topology, voice and conventions; leave out those, or the template"
            );
        }
        if !MAPS.contains(&&*blueprint.map) {
            let (given, names) = (blueprint.map, words::list(MAPS));
            refuse!(
                BadArgument,
                "`{given}` is no map's name; choose one of {names}"
            );
        }
        let title = format!("Create the workspace `{}`", path::name(&folder));
        let plan = edit::init(&snapshot.index, &folder, &blueprint)?;
        Ok((plan.titled(title), snapshot.project_around([&folder])))
    }
}
