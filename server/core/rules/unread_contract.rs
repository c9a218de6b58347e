//! A contract in which no Inputs could be found.

use super::{Report, Rule};
use crate::config::Level;
use crate::model::PartKind;
use crate::workspace::Workspace;

pub static RULE: Rule = Rule {
    name: "unread-contract",
    level: Level::Hint,
    checks: "No heading or label of a contract could be read as Inputs, by its words or by the paths \
        under it. A first stage that has Outputs may do without.",
    why: "Then what the stage loads is neither checked in full nor counted, and silence would look \
        like a pass.",
    wrong: "
//- stages/01-draft/CONTEXT.md
Write a draft, using whatever helps.",
    right: "
//- stages/01-draft/CONTEXT.md
## Inputs
- The topic, from the conversation",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for (stage, contract) in workspace.stage_sources() {
        let has = |kind| contract.meaning.part(kind).is_some();
        let is_first = stage.numbered().is_some()
            && workspace.layout.siblings(stage.group()).first() == Some(stage);
        if has(PartKind::Inputs) || (is_first && has(PartKind::Outputs)) {
            continue;
        }
        let message = format!(
            "found no Inputs in `{stage}`, so what it loads may go unchecked and uncounted; list its files \
under `## Inputs`, or name your heading for them under `[words]` in `icm.toml`"
        );
        report.at_headline(&contract.document, message);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::expect;

    #[test]
    fn only_a_first_stage_may_do_without() {
        let outputs = "## Outputs\n- `output/a.md`";
        expect(
            &RULE,
            &format!("//- 01-a/CONTEXT.md\n{outputs}\n//- 02-b/CONTEXT.md\n# «B»\n{outputs}"),
        );
    }
}
