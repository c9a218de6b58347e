//! The markers of a merge conflict that was never settled.

use super::{Report, Rule};
use crate::config::Level;
use crate::model::Document;
use crate::text::{Span, line_spans};
use crate::workspace::Workspace;

pub static RULE: Rule = Rule {
    name: "merge-conflict",
    level: Level::Error,
    checks: "A map, router, contract or skill still has the markers of a merge conflict, outside a code block.",
    why: "The agent reads both sides as instructions, and they disagree.",
    wrong: "
//- CONTEXT.md\n<<<<<<< HEAD\nOpen at six.\n=======\nOpen at nine.\n>>>>>>> night",
    right: "
//- CONTEXT.md
Open at six.",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for source in workspace.sources() {
        for opening in conflicts(source) {
            let message = "a merge conflict starts here, so the agent reads both sides; keep one, and delete the markers";
            report.add(&source.document, opening, message.to_owned());
        }
    }
}

/// The first line of each conflict.
fn conflicts(document: &Document) -> Vec<Span> {
    let (text, mut found, mut open) = (&document.text, Vec::new(), None);
    if !text.contains("<<<<<<<") {
        return found;
    }
    for line in line_spans(text) {
        if text[line].starts_with("<<<<<<<") && !document.outline().is_in_fence(line.start) {
            open = Some(line);
        } else if text[line].starts_with(">>>>>>>") {
            found.extend(open.take());
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::expect;

    #[test]
    fn a_conflict_that_is_only_shown_is_left_alone() {
        let sides = "\nSix.\n=======\nNine.\n>>>>>>> night\n";
        expect(
            &RULE,
            &format!(
                "//- CONTEXT.md\n//- CLAUDE.md\n«<<<<<<< HEAD»{sides}\n```\n<<<<<<< HEAD{sides}```"
            ),
        );
    }
}
