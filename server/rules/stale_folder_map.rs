//! A folder map that no longer shows the stages as they are.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Report, Rule};
use crate::config::Level;
use crate::edit::list_stage;
use crate::model::{Form, StageName};
use crate::path;
use crate::workspace::{Link, Stage, Workspace};

pub static RULE: Rule = Rule {
    name: "stale-folder-map",
    level: Level::Hint,
    checks: "The tree drawn in a map or router shows a stage that is gone, or shows a stage's siblings and not \
        that stage.",
    why: "It is the first thing that an agent reads, and the agent trusts it over the disk.",
    wrong: "
//- CLAUDE.md
```
stages/
├── 01-draft/
└── 02-review/
```
//- stages/01-draft/CONTEXT.md
//- stages/02-edit/CONTEXT.md",
    right: "
//- CLAUDE.md
```
stages/
├── 01-draft/
└── 02-edit/
```",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for source in workspace.routers() {
        let drawn: Vec<Link> = source
            .links()
            .filter(|link| link.reference.form == Form::Drawn)
            .collect();
        let shown: FxHashSet<&Path> = drawn
            .iter()
            .flat_map(|link| path::ancestors(&link.to.path))
            .collect();
        for stages in workspace.layout.groups() {
            let beside = || {
                drawn
                    .iter()
                    .filter(|link| link.to.path.parent() == Some(stages[0].group()))
            };
            let mut undrawn: Vec<&Stage> = stages
                .iter()
                .filter(|stage| !shown.contains(&*stage.folder))
                .collect();
            let Some(last) =
                beside().rfind(|link| stages.iter().any(|stage| stage.folder == link.to.path))
            else {
                continue;
            };
            for (link, gone) in beside()
                .filter(|link| !link.to.exists())
                .filter_map(|link| Some((*link, StageName::parse(link.reference.name())?)))
            {
                let is_its_heir = |stage: &&Stage| {
                    stage
                        .numbered()
                        .is_some_and(|name| name.slug == gone.slug || name.order() == gone.order())
                };
                match undrawn
                    .iter()
                    .position(is_its_heir)
                    .map(|at| undrawn.remove(at).name())
                {
                    Some(heir) => {
                        let spelling = link.reference.path.replace(link.reference.name(), heir);
                        report
                            .at_link(
                                link,
                                format!("the folder map shows `{gone}`, which is gone; did you mean `{heir}`?"),
                            )
                            .respell(link, &spelling, false);
                    }
                    None => {
                        _ = report.at_link(
                            link,
                            format!(
                                "the folder map shows `{gone}`, which is gone; remove its branch"
                            ),
                        )
                    }
                }
            }
            let is_abridged =
                beside().any(|link| crate::model::pattern::is_pattern(link.reference.name()));
            for stage in undrawn
                .iter()
                .filter(|_| !is_abridged && 2 * undrawn.len() <= stages.len())
            {
                report
                    .at_link(
                        *last,
                        format!(
                            "the folder map lacks `{}`; draw it beside its siblings",
                            stage.name()
                        ),
                    )
                    .fix(format!("Draw `{}`", stage.name()), || {
                        list_stage(workspace, stage)
                    });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{expect, fix};

    #[test]
    fn draws_the_missing_stage() {
        let text = "//- CLAUDE.md\n```\n仕事/\n└── stages/\n    └── «01-a/»\n        └── output/\n```\n//- stages/01-a/CONTEXT.md\n//- stages/02-b/CONTEXT.md";
        expect(&RULE, text);
        assert!(
            fix(text, "Draw")
                .read("CLAUDE.md")
                .contains("    ├── 01-a/\n    │   └── output/\n    └── 02-b/\n```")
        );
    }
}
