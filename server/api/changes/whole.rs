//! The changes to a workspace as a whole: adopting it, setting it up, and keeping it in step.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::InProject;
use crate::questions::check::survey;
use crate::{Snapshot, Target};
use icm_core::edit::{self, Plan};
use icm_core::error::Result;
use icm_core::model::adapter::{SOURCE, State};
use icm_core::model::placeholder::QUESTIONNAIRE;
use icm_core::words::count;
use icm_core::workspace::{Answers, Source, Workspace};
use icm_core::{path, refuse, rules};

#[derive(clap::Args, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Adopt {
    /// The map, or its folder
    #[arg(default_value = ".")]
    #[serde(rename = "uri")]
    pub path: Target,
    /// A section that stays in the map, however long. There may be several
    #[arg(long, value_name = "TITLE")]
    pub keep: Vec<String>,
}

impl Adopt {
    pub(crate) fn open(&self, snapshot: &Snapshot) -> Result<(Workspace, Rc<Source>)> {
        let given = snapshot.existing(&self.path)?;
        let (folder, named) = if snapshot.disk().is_folder(&given) {
            (&*given, None)
        } else {
            (path::parent(&given), Some(&*given))
        };
        let opened = snapshot.opened(folder, &snapshot.folder);
        let (index, opened) = (&snapshot.index, Some(opened));
        // A lone map gets a workspace with no stages.
        let workspace = Workspace::at(index, folder, opened)
            .unwrap_or_else(|| Workspace::without_stages(index, folder, opened));
        let workspace = snapshot.accept(workspace)?;
        let map = edit::map_to_adopt(&workspace, named)?;
        Ok((workspace, map))
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let (workspace, map) = self.open(snapshot)?;
        let plan = edit::adopt(&workspace, &map, &self.keep)?;
        Ok((plan, workspace.project))
    }
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SetUp {
    #[serde(rename = "uri")]
    pub path: Target,
    /// Each placeholder's value by its name; `yes` or `no` for a block
    pub answers: Answers,
}

pub(crate) fn has_questionnaire(workspace: &Workspace) -> bool {
    workspace.questionnaire().is_some()
}

impl SetUp {
    pub(crate) fn open(&self, snapshot: &Snapshot) -> Result<Workspace> {
        let all = snapshot.workspaces(&self.path)?;
        if !all.iter().any(has_questionnaire) {
            refuse!(
                "there is no `{QUESTIONNAIRE}` here, so there is nothing to set up; write one that names each placeholder"
            );
        }
        snapshot.one_of(all, &self.path, has_questionnaire)
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let workspace = self.open(snapshot)?;
        if self.answers.is_empty() {
            refuse!("no answers were given; give at least one");
        }
        Ok((edit::set_up(&workspace, &self.answers)?, workspace.project))
    }
}

#[derive(clap::Args, Clone)]
pub struct SyncAdapters {
    /// A workspace, or a folder of workspaces
    #[arg(default_value = ".")]
    pub path: Target,
    /// Replace adapters that were written or edited by hand
    #[arg(long)]
    pub force: bool,
}

impl SyncAdapters {
    /// The folders with a source, or else the one that was named, and the project around them.
    fn workspaces(&self, snapshot: &Snapshot) -> Result<(Vec<Workspace>, PathBuf)> {
        let given = snapshot.existing(&self.path)?;
        let mut roots = snapshot.search(&given).roots;
        roots.insert(given.clone());
        let project = snapshot.project_around(&roots);
        roots.retain(|root| snapshot.index.listing(root).has_file(SOURCE));
        roots.extend(roots.is_empty().then_some(given));
        let open = |root: &PathBuf| {
            snapshot.accept(Workspace::without_stages(&snapshot.index, root, None))
        };
        Ok((roots.iter().map(open).collect::<Result<_>>()?, project))
    }

    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let (workspaces, project) = self.workspaces(snapshot)?;
        let mut plan = Plan::default();
        for workspace in &workspaces {
            plan.merge(edit::sync(workspace, self.force)?);
        }
        let title = "Write the adapters from `IDENTITY.md`";
        Ok((plan.titled(title), project))
    }

    /// A sentence for each adapter that is missing or differs.
    pub fn drift(&self, snapshot: &Snapshot) -> Result<Vec<String>> {
        let mut sentences = Vec::new();
        for workspace in &self.workspaces(snapshot)?.0 {
            // What would stop even a forced `sync` is an error here too.
            edit::sync(workspace, true)?;
            for adapter in edit::adapters(workspace) {
                let how = match adapter.state() {
                    _ if !adapter.is_wanted => continue,
                    Some(State::Fresh) => continue,
                    Some(_) => "differs from IDENTITY.md",
                    None => "is missing",
                };
                sentences.push(format!("{} {how}", snapshot.show(&adapter.file)));
            }
        }
        Ok(sentences)
    }
}

/// Makes every fix that is certain, in the files at or under some paths.
#[derive(Clone)]
pub struct Fix(pub Vec<Target>);

impl Fix {
    pub(super) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
        let ask = |workspace: &Workspace, wanted: &dyn Fn(&Path) -> bool| {
            (
                rules::certain_fixes(workspace, wanted),
                workspace.project.clone(),
            )
        };
        let (mut plan, mut projects, mut total) = (Plan::default(), Vec::new(), 0);
        for ((more, how_many), project) in survey(snapshot, &self.0, ask)?.answers {
            plan.merge(more);
            projects.extend((how_many > 0).then_some(project));
            total += how_many;
        }
        let (paths, files) = (count(total, "path"), count(plan.edits.len(), "file"));
        plan.title = format!("Fix {paths}");
        plan.outcome = Some(format!("Fixed {paths} in {files}."));
        Ok((plan, snapshot.project_around(&projects)))
    }
}
