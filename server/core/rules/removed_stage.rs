//! A path that still leads into a stage which was removed.

use super::{Report, Rule};
use crate::config::Level;
use crate::path;
use crate::workspace::Workspace;

pub static RULE: Rule = Rule {
    name: "removed-stage",
    level: Level::Warning,
    checks: "A route, an input or an output leads into `removed-stages/`, where `icm-lsp stage remove` puts a stage. \
             A mention, or a path to one of its references, is a hint.",
    why: "The stage no longer runs, so the agent follows an old contract, or waits for an output that never comes.",
    wrong: "
//- CONTEXT.md
| Task | Go to |
|---|---|
| Proof | `_archive/removed-stages/02-proof/CONTEXT.md` |
//- _archive/removed-stages/02-proof/CONTEXT.md",
    right: "
//- CONTEXT.md
| Task | Go to |
|---|---|",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for link in workspace.links().filter(|link| link.to.is_sound()) {
        let Some(stage) = workspace.folders.removed_stage_of(&link.to.path) else {
            continue;
        };
        let is_a_reference = link.to.exists() && workspace.folders.is_in_references(&link.to.path);
        let advice = if is_a_reference {
            "move the file out of the archive"
        } else {
            "drop the path, or point it at another stage"
        };
        let message = format!("`{}` was removed; {advice}", path::name(stage));
        let is_harmless = is_a_reference || !link.reading.is_used();
        report.at_link(link, message).hint_if(is_harmless);
    }
}
