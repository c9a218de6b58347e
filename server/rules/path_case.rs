//! A path that resolves only in another letter case.

use super::{Report, Rule};
use crate::config::Level;
use crate::workspace::{Fault, Link, State, Verdict, Workspace};

pub static RULE: Rule = Rule {
    name: "path-case",
    level: Level::Error,
    checks: "A path leads to a file only when letter case is ignored.",
    why: "It works on macOS and Windows and fails on Linux, so the workspace breaks when someone else, or CI, \
        runs it.",
    wrong: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `../../shared/Voice.md`
//- shared/voice.md",
    right: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `../../shared/voice.md`",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for link in workspace.links() {
        if let State::WrongCase(spellings) = &link.to.state
            && workspace.judge(link) == Verdict::Fault(Fault::WrongCase)
            && !is_contrasted(link)
        {
            let message = format!(
                "`{}` has the wrong letter case, so it is not found on Linux; write `{}`",
                link.reference.path,
                spellings.join("` or `")
            );
            let mut finding = report.at_link(link, message);
            for spelling in spellings {
                finding.respell(link, spelling, spellings.len() == 1);
            }
        }
    }
}

/// Whether a sentence has both spellings, and so is about the difference.
fn is_contrasted(link: Link) -> bool {
    let is_the_right_one = |other: Link| {
        other.reference.entry == link.reference.entry
            && other.to.exists()
            && other.to.path == link.to.path
    };
    !link.is_followed()
        && link.reference.is_bare_name()
        && link.source.links().any(is_the_right_one)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{expect, fix};

    #[test]
    fn fires_in_prose_and_on_folders_but_not_on_words() {
        expect(
            &RULE,
            "
//- stages/01-a/CONTEXT.md
Update `«CHANGELOG.md»` and «Shared/Voice.md», from `«../01-A/output/x.md»`. Shared/Voice is a phrase.
//- stages/01-a/output/.gitkeep
//- changelog.md
//- shared/voice.md",
        );
    }

    #[test]
    fn mends_every_name() {
        let text = "//- CONTEXT.md\n[v](«./Shared/Voice.md»)\n//- shared/voice.md";
        assert_eq!(
            fix(text, "Change").read("CONTEXT.md"),
            "[v](./shared/voice.md)\n"
        );
    }
}
