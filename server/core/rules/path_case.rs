//! A path that resolves only in another letter case.

use super::{Report, Rule};
use crate::config::Level;
use crate::workspace::{State, Workspace};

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
    for link in workspace
        .links()
        .filter(|link| link.verdict.fault().is_some())
    {
        let State::WrongCase(spellings) = &link.to.state else {
            continue;
        };
        let what = format!(
            "`{}` has the wrong letter case, so it is not found on Linux",
            link.reference.path
        );
        let advice = format!("write `{}`", spellings.join("` or `"));
        let mut finding = report.at_verdict(link, &what, &advice);
        for spelling in spellings {
            finding.respell(link, spelling, spellings.len() == 1);
        }
    }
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
    fn fixes_every_name() {
        let text = "//- CONTEXT.md\n[v](«./Shared/Voice.md»)\n//- shared/voice.md";
        assert_eq!(
            fix(text, "Change").read("CONTEXT.md"),
            "[v](./shared/voice.md)\n"
        );
    }

    #[test]
    fn a_sentence_about_the_spelling_is_left_alone() {
        expect(
            &RULE,
            "//- 01-a/CONTEXT.md\n## Process\n1. Rename `../shared/a.md` to `../shared/A.md`.\n2. Read `«../shared/A.md»`.\n//- shared/a.md",
        );
    }
}
