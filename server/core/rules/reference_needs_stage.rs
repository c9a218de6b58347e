//! A reference that points at a stage.

use super::{Report, Rule};
use crate::config::Level;
use crate::reading::Role;
use crate::workspace::{Link, Workspace};

pub static RULE: Rule = Rule {
    name: "reference-needs-stage",
    level: Level::Off,
    checks: "A Layer 3 file has a path into a stage other than its own.",
    why: "References point one way: stages read Layer 3, and Layer 3 needs no stage. Otherwise it cannot be \
        reused, and breaks when stages change.",
    wrong: "
//- stages/01-draft/CONTEXT.md
//- shared/voice.md
Match the hooks in `../stages/01-draft/CONTEXT.md`.",
    right: "
//- shared/voice.md
Open with a question or a number.",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for source in workspace
        .written_files()
        .filter(|file| super::is_reference(workspace, file))
        .filter_map(|file| workspace.source(file))
    {
        let is_a_path = |link: &Link| {
            link.to.is_sound() && !link.to.by_name && link.reading.role != Role::Example
        };
        let pointed = source.links().filter(is_a_path).find_map(|link| {
            let stage = workspace.layout.stage_of(&link.to.path)?;
            (Some(stage) != source.stage.as_ref()).then_some((link, stage))
        });
        if let Some((link, stage)) = pointed {
            let message = format!(
                "this reference points at the stage `{stage}`; let the stage point here instead"
            );
            report.at_link(link, message);
        }
    }
}
