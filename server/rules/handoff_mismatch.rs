//! An input that the earlier stage does not promise.

use super::{Report, Rule};
use crate::config::Level;
use crate::edit::add_output;
use crate::model::pattern;
use crate::reading::Need;
use crate::workspace::{State, Workspace};
use crate::{path, words};

pub static RULE: Rule = Rule {
    name: "handoff-mismatch",
    level: Level::Warning,
    checks: "Inputs name a file in an earlier stage's output, and nothing in that stage's Outputs fits it, the \
        file is absent, and its contract never mentions it.",
    why: "One stage writes a file under one name and the next looks for another, so the work between them is \
        dropped.",
    wrong: "
//- stages/01-research/CONTEXT.md
## Outputs
- `output/[slug]-notes.md`
//- stages/02-draft/CONTEXT.md
## Inputs
- `../01-research/output/notes.md`",
    right: "
//- stages/02-draft/CONTEXT.md
## Inputs
- `../01-research/output/[slug]-notes.md`",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for (reader, contract) in workspace.stage_sources() {
        for input in contract.inputs().filter(|input| {
            input.to.state == State::Unwritten
                && !input.to.by_name
                && input.reading.need != Need::Optional
        }) {
            let (file, name) = (&input.to.path, input.reference.name());
            let writer = workspace
                .folders
                .output_folder_of(file)
                .and_then(|folder| workspace.contracts.stage_at(folder));
            let Some(writer) = writer.filter(|writer| writer != reader && !reader.precedes(writer))
            else {
                continue;
            };
            let promises = workspace.outputs.promises(&writer);
            let named: Vec<_> = promises
                .iter()
                .filter(|promise| promise.is_firm && !promise.is_folder)
                .collect();
            if path::extension(name).is_none()
                || named.is_empty()
                || promises
                    .iter()
                    .any(|promise| promise.covers(file) && (!promise.is_folder || promise.is_firm))
            {
                continue;
            }
            let Some(theirs) = workspace.contracts.of(&writer) else {
                continue;
            };
            let misplaced = named.iter().find(|promise| {
                promise.name() == name
                    && workspace.folders.output_folder_of(promise.place())
                        == workspace.folders.output_folder_of(file)
            });
            let is_mentioned = theirs.meaning.references().any(|mention| {
                mention.name() == name
                    || (!pattern::is_all_pattern(mention.name())
                        && mention.path.contains("output")
                        && pattern::fits(mention.name(), name))
            });
            if (is_mentioned && misplaced.is_none())
                || !workspace.files.expand(input.to).files.is_empty()
            {
                continue;
            }
            if let Some(promise) = misplaced {
                let right = input
                    .reference
                    .in_style(&path::relative(&input.to.base, promise.place()));
                let message = format!(
                    "`{}` writes `{name}` to another folder; did you mean `{right}`?",
                    writer.name()
                );
                report
                    .at_input(input, message)
                    .respell(input, &right, false);
                continue;
            }
            let names = || named.iter().map(|promise| promise.name());
            let nearest = words::nearest(name, names())
                .or_else(|| names().next().filter(|_| named.len() == 1));
            let advice = words::suggest(
                nearest,
                &format!(
                    "it writes {}, so use one of those, or add this to its Outputs",
                    words::list(names())
                ),
            );
            let mut finding = report.at_input(
                input,
                format!("`{}` does not promise `{name}`; {advice}", writer.name()),
            );
            if let Some(promise) = named.iter().find(|promise| Some(promise.name()) == nearest) {
                finding.respell(
                    input,
                    &input
                        .reference
                        .in_style(&path::relative(&input.to.base, promise.place())),
                    false,
                );
            }
            finding.fix(
                format!("Add `{name}` to the Outputs of `{}`", writer.name()),
                || add_output(&theirs, &path::relative(&writer.folder, file)),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{expect, fix};

    const TEXT: &str = "
//- stages/01-a/CONTEXT.md
Keep a log in `log.md`.
## Outputs
| File | Location |
|---|---|
| `[slug]-spec.md` | `output/` |
| Frames | `output/frames/` |
//- stages/01-a/output/there.md
//- stages/02-b/CONTEXT.md
## Inputs
- `«../01-a/output/spec.md»`
- `../01-a/output/<topic>-spec.md`, `../01-a/output/frames/1.png`, `../01-a/output/*.md`
- `../01-a/output/log.md`, `../01-a/output/there.md`, `../01-a/output/`
## Outputs";

    #[test]
    fn fires_only_when_nothing_accounts_for_the_name() {
        expect(&RULE, TEXT);
    }

    #[test]
    fn either_side_can_be_mended() {
        assert!(
            fix(TEXT, "Change")
                .read("stages/02-b/CONTEXT.md")
                .contains("- `../01-a/output/[slug]-spec.md`\n")
        );
        assert!(
            fix(TEXT, "Add")
                .read("stages/01-a/CONTEXT.md")
                .ends_with("| `spec.md` | `output/` |\n")
        );
    }
}
