//! An input that the earlier stage does not promise.

use super::{Report, Rule};
use crate::config::Level;
use crate::edit::add_output;
use crate::model::pattern;
use crate::reading::checks::{self, CheckRow};
use crate::reading::{Confidence, Need, Role};
use crate::workspace::{Contract, Link, Promise, Stage, State, Workspace};
use crate::{path, words};

pub static RULE: Rule = Rule {
    name: "handoff-mismatch",
    level: Level::Warning,
    checks: "A stage reads a file from an earlier stage's output folder, but that stage's contract never says to \
        write it. A file that is already there is fine, unless each run needs a new one. It also reports a row of an \
        Audit that names an output which its stage does not list.",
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
    for (reader, input) in workspace.stage_inputs() {
        let is_awaited = input.to.state == State::Unwritten
            && !input.to.by_name
            && input.reading.need != Need::Optional;
        if is_awaited
            && let Some(folder) = workspace.folders.output_folder_of(&input.to.path)
            && let Some(writer) = workspace.contracts.stage_at(folder)
            && writer != *reader
            && !reader.precedes(&writer)
        {
            check_handoff(workspace, input, &writer, report);
        }
    }
    for (stage, contract) in workspace.stage_sources() {
        for link in contract.links().filter(|link| opens_a_check(*link)) {
            check_audited_output(workspace, link, stage, report);
        }
    }
}

/// Whether a path that no file has, and that is not reported as broken, says which output a row of an Audit is for.
fn opens_a_check(link: Link) -> bool {
    let is_its_row = |row: &CheckRow| {
        (row.check.as_ref()).is_some_and(|check| check.output == Some(link.reference.span))
    };
    (link.reading.role, link.reading.confidence) == (Role::Mention, Confidence::Declared)
        && !link.to.exists()
        && link.verdict.fault().is_none()
        && checks::rows(&link.source.meaning).iter().any(is_its_row)
}

fn check_audited_output(workspace: &Workspace, link: Link, stage: &Stage, report: &mut Report) {
    let (name, promises) = (link.reference.name(), workspace.outputs.promises(stage));
    let may_be_it = |promise: &Promise| {
        (promise.is_folder && promise.is_firm) || pattern::fits(promise.name(), name)
    };
    let named = workspace.outputs.promised_files(stage);
    if named.is_empty() || promises.iter().any(may_be_it) {
        return;
    }
    let nearest = words::nearest(name, named.iter().map(Promise::name));
    let advice = words::suggest(nearest, "add it there, or name one that is listed");
    report.at_input(
        link,
        format!(
            "`{}` does not list `{name}` in its Outputs; {advice}",
            stage.name()
        ),
    );
}

fn check_handoff(workspace: &Workspace, input: Link, writer: &Stage, report: &mut Report) {
    let (file, name) = (&input.to.path, input.reference.name());
    let promises = workspace.outputs.promises(writer);
    let named = workspace.outputs.promised_files(writer);
    let fits = |promise: &Promise| promise.covers(file) && (!promise.is_folder || promise.is_firm);
    if path::extension(name).is_none() || named.is_empty() || promises.iter().any(fits) {
        return;
    }
    let Some(writers_contract) = workspace.contracts.of(writer) else {
        return;
    };
    let folders = &workspace.folders;
    let misplaced = named.iter().find(|promise| {
        // A star stays in its folder, so a file that is promised in another does not fit it.
        (promise.name() == name || (name.contains('*') && pattern::fits(promise.name(), name)))
            && folders.output_folder_of(promise.place()) == folders.output_folder_of(file)
    });
    if misplaced.is_none() && mentions(&writers_contract, name) {
        return;
    }
    // The files of earlier runs do not serve the next one. Finding the runs is slow, so it comes last.
    if !workspace.files.expand(input.to).files.is_empty() && !workspace.runs().has_blank(name) {
        return;
    }
    let stage = writer.name();
    if let Some(promise) = misplaced {
        let (right, name) = (input.path_to(promise.place()), promise.name());
        let message =
            format!("`{stage}` writes `{name}` to another folder; did you mean `{right}`?");
        report
            .at_input(input, message)
            .respell(input, &right, false);
        return;
    }
    let names: Vec<&str> = named.iter().map(|promise| promise.name()).collect();
    let nearest = match names[..] {
        [only] => Some(only),
        _ => words::nearest(name, names.iter().copied()),
    };
    let otherwise = format!("add it there, or read {} instead", words::list(&names));
    let advice = words::suggest(nearest, &otherwise);
    let message = format!("`{stage}` does not list `{name}` in its Outputs; {advice}");
    let mut finding = report.at_input(input, message);
    if let Some(promise) = named.iter().find(|promise| Some(promise.name()) == nearest) {
        finding.respell(input, &input.path_to(promise.place()), false);
    }
    finding.fix(format!("Add `{name}` to the Outputs of `{stage}`"), || {
        add_output(&writers_contract, &path::relative(&writer.folder, file))
    });
}

/// Whether a contract names a file anywhere, outright or by a pattern in an output folder.
fn mentions(contract: &Contract, name: &str) -> bool {
    contract.meaning.references().any(|mention| {
        mention.name() == name
            || (!pattern::is_all_pattern(mention.name())
                && mention.path.contains("output")
                && pattern::fits(mention.name(), name))
    })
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
    fn the_files_of_earlier_runs_hide_no_renamed_output() {
        expect(
            &RULE,
            "
//- 01-a/CONTEXT.md
## Outputs
- `output/[client]-log.md`
//- 01-a/output/ames-notes.md
//- 02-b/CONTEXT.md
## Inputs
- `«../01-a/output/[client]-notes.md»`
## Outputs
- `output/[client]-offer.md`",
        );
    }

    #[test]
    fn a_star_does_not_reach_into_a_folder() {
        let found = expect(
            &RULE,
            "
//- 01-a/CONTEXT.md
## Outputs
- `output/week/plan.md`
//- 01-a/output/week/plan.md
//- 02-b/CONTEXT.md
## Inputs
- `«../01-a/output/*plan*.md»`, `«../01-a/output/*.md»`
- `../01-a/output/**/*.md`, `../01-a/output/*/plan.md`, `../01-a/output/*`
## Outputs",
        );
        assert!(found[0].message.ends_with("`../01-a/output/week/plan.md`?"));
    }

    #[test]
    fn either_side_can_be_fixed() {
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
