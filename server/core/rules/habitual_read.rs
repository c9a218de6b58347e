//! A file that the agent reads in run after run, and that no row names.

use std::path::Path;

use super::{Report, Rule};
use crate::config::Level;
use crate::edit::add_input;
use crate::model::PartKind;
use crate::path;
use crate::receipts::{Receipts, exclusions};
use crate::workspace::{Layer, Source, Stage, Workspace};

/// Once may be chance.
const FEWEST_RUNS: usize = 2;

pub static RULE: Rule = Rule {
    name: "habitual-read",
    level: Level::Hint,
    checks: "The agent keeps reading a reference that the stage's Inputs do not list. It has done so in at least two \
        runs, and in at least half of the runs with a receipt. This needs a connected agent.",
    why: "The outputs depend on that file, but `context`, `cost` and `status` do not know that.",
    wrong: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `input/[client].md`
## Process
1. Write in our usual voice.
## Outputs
- `output/[client]-draft.md`
//- shared/voice.md",
    right: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `input/[client].md`
- `../../shared/voice.md`
## Process
1. Write in our usual voice.
## Outputs
- `output/[client]-draft.md`",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    let Some(receipts) = Receipts::of(workspace) else {
        return;
    };
    for (stage, source) in workspace.stage_sources() {
        let Some(contract) = workspace.contracts.of(stage) else {
            continue;
        };
        let (counts, watched) = receipts.unlisted(stage);
        let is_excluded = exclusions(workspace, stage);
        for (file, runs) in counts {
            if runs < FEWEST_RUNS.max(watched.div_ceil(2))
                || is_excluded(&file)
                || !could_be_listed(workspace, source, &file)
            {
                continue;
            }
            let message = format!(
                "the agent read `{}` in {runs} of {watched} runs, and Inputs do not list it; add it there",
                workspace.show(&file)
            );
            let inputs = source.meaning.part(PartKind::Inputs);
            let span = inputs.map_or(source.headline(), |part| part.title);
            let title = format!("Add `{}` to Inputs", path::name(&file));
            report.add(&source.document, span, message).fix(title, || {
                add_input(&contract, &path::relative(source.folder(), &file), "")
            });
        }
    }
}

/// One conversation often runs several stages, so what an earlier one is told to read is no habit of this one's.
fn could_be_listed(workspace: &Workspace, source: &Source, file: &Path) -> bool {
    let is_named_by = |(other, contract): (&Stage, &Source)| {
        source
            .stage
            .as_ref()
            .is_some_and(|stage| stage == other || other.precedes(stage))
            && contract.inputs().any(|link| link.to.covers(file))
    };
    workspace.files.is_file(file)
        && workspace.layer(file) == Layer::Reference
        && workspace.run_of(file).is_none()
        && !workspace.is_git_ignored(file)
        && !workspace.index.is_skipped(&workspace.project, file, false)
        && !workspace.stage_sources().any(is_named_by)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::RULE;
    use crate::receipts::{Conversation, Piece, Reads, Writing, keep};
    use crate::rules::{Example, Fixes, Options, check};
    use crate::testing::Fixture;
    use crate::text::Span;

    const CONTRACT: &str = "stages/01-draft/CONTEXT.md";

    fn run(fixture: &Fixture, client: &str, read: &[&str]) {
        let output = fixture
            .root
            .join(format!("stages/01-draft/output/{client}-draft.md"));
        fs::create_dir_all(output.parent().unwrap()).unwrap();
        fs::write(&output, client).unwrap();
        let pieces = read
            .iter()
            .map(|name| Piece::of_file(fixture.root.join(name), fixture.read(name)));
        let (workspace, conversation) =
            (fixture.workspace(), Conversation::watched(pieces.collect()));
        let reads = Reads::of(
            &workspace,
            &workspace.stages()[0],
            Some(client),
            &conversation,
        );
        keep(&workspace, &output, &reads, Writing::Whole).unwrap();
    }

    fn messages(fixture: &Fixture) -> Vec<String> {
        let findings = fixture
            .findings()
            .into_iter()
            .filter(|finding| finding.rule == RULE.name);
        findings.map(|finding| finding.message).collect()
    }

    #[test]
    fn names_a_reference_after_two_runs_and_its_fix_gives_the_right_example() {
        let more = "\nWarm.\n//- .gitignore\nprivate.md\n//- shared/private.md\nMine.\n//- shared/old.md\nOld.\n\
            //- CLAUDE.md\n## Do not load\n- `shared/old.md`\n//- stages/01-draft/input/cy.md\nCy.";
        let fixture = Fixture::new(&format!("{}{more}", RULE.wrong));
        let read = [
            "shared/voice.md",
            "shared/private.md",
            "shared/old.md",
            "stages/01-draft/input/cy.md",
        ];
        run(&fixture, "ada", &read);
        assert_eq!(messages(&fixture), [""; 0]);
        run(&fixture, "bo", &read);
        let expected = "the agent read `shared/voice.md` in 2 of 2 runs, and Inputs do not list it; add it there";
        assert_eq!(messages(&fixture), [expected]);

        let options = Options {
            hints: true,
            fixes: Fixes::At(fixture.root.join(CONTRACT), Span::at(4)),
            ..Options::default()
        };
        let findings = check(&fixture.workspace(), &options).findings;
        let finding = findings.iter().find(|finding| finding.rule == RULE.name);
        fixture.apply(&finding.unwrap().fixes[0].plan);
        assert_eq!(
            fixture.read(CONTRACT),
            Example::parse(RULE.right).files[0].1
        );
        assert_eq!(messages(&fixture), [""; 0]);
    }
}
