//! The stage that a path, a name or a number means.

use std::path::Path;

use itertools::Itertools;

use icm_core::error::Result;
use icm_core::model::StageName;
use icm_core::path::{self, Within};
use icm_core::workspace::{Stage, Workspace};
use icm_core::{refuse, words};

use crate::snapshot::Snapshot;

impl Snapshot {
    /// The stage that holds a path, or that has the name or number. The person's own workspace is asked first.
    pub fn stage(&self, typed: &Path) -> Result<(Workspace, Stage)> {
        let is_only_a_path = typed.components().count() > 1 || typed.file_name().is_none();
        match self.existing(typed) {
            Ok(path) => {
                if let Some(workspace) = self.around(path::parent(&path))?
                    && let Some(stage) = workspace.layout.stage_of(&path).cloned()
                {
                    return Ok((workspace, stage));
                }
                if is_only_a_path {
                    refuse!(
                        NotFound,
                        "`{}` is not in a stage; name a stage, or choose its CONTEXT.md",
                        self.show(&path)
                    );
                }
            }
            Err(missing) if is_only_a_path => return Err(missing),
            Err(_) => {}
        }
        let mut all = self.workspaces(".".as_ref())?;
        let is_own = |workspace: &Workspace| {
            self.folder.is_within(workspace.root())
                && workspace
                    .stages()
                    .iter()
                    .any(|stage| answers_to(stage, typed))
        };
        if all.iter().any(is_own) {
            all.retain(is_own);
        }
        let stages: Vec<Stage> = all.iter().flat_map(Workspace::stages).cloned().collect();
        let stage = self.stage_among(&stages, typed)?.clone();
        all.retain(|workspace| workspace.stages().contains(&stage));
        Ok((all.swap_remove(0), stage))
    }

    pub(crate) fn stage_among<'a>(&self, stages: &'a [Stage], typed: &Path) -> Result<&'a Stage> {
        if let Ok(path) = self.existing(typed)
            && let Some(stage) = stages.iter().find(|stage| path.is_within(&stage.folder))
        {
            return Ok(stage);
        }
        let found = stages
            .iter()
            .filter(|stage| answers_to(stage, typed))
            .collect_vec();
        let typed = typed.to_string_lossy();
        match found[..] {
            [only] => Ok(only),
            [] => refuse!(
                NotFound,
                "there is no stage `{typed}`; {}",
                advice(stages, &typed)
            ),
            _ => refuse!(
                Ambiguous,
                "`{typed}` could be {}; give the stage's path",
                words::list(found.iter().map(|stage| self.show(&stage.folder)))
            ),
        }
    }
}

/// The stage that was probably meant, or else all that there are.
fn advice(stages: &[Stage], typed: &str) -> String {
    if stages.is_empty() {
        return "this workspace has none".to_owned();
    }
    let names = || stages.iter().map(Stage::name);
    let has_near_slug = |name: &&str| {
        StageName::parse(name).is_some_and(|name| words::nearest(typed, [name.slug]).is_some())
    };
    let nearest = words::nearest(typed, names()).or_else(|| names().find(has_near_slug));
    words::suggest(nearest, &format!("the stages are {}", words::list(names())))
}

fn answers_to(stage: &Stage, typed: &Path) -> bool {
    let typed = typed.to_string_lossy();
    let typed = typed.trim_end_matches(path::SLASHES);
    let by_part = |name: StageName| {
        name.slug.eq_ignore_ascii_case(typed)
            || (!typed.is_empty()
                && name.label().trim_start_matches('0') == typed.trim_start_matches('0'))
    };
    stage.name().eq_ignore_ascii_case(typed) || stage.numbered().is_some_and(by_part)
}
