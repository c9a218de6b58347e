//! A file that a step orders read, and that Inputs lack.

use super::{Report, Rule};
use crate::config::Level;
use crate::edit::add_input;
use crate::model::PartKind;
use crate::path;
use crate::reading::Place;
use crate::workspace::{Layer, State, Workspace};

pub static RULE: Rule = Rule {
    name: "unlisted-input",
    level: Level::Hint,
    checks: "A step says to read a reference that the stage's Inputs do not list. `cost` and `context` include it.",
    why: "Inputs are where a person looks to see what a stage depends on.",
    wrong: "
//- stages/01-draft/CONTEXT.md
## Inputs
## Process
1. Read `../../shared/voice.md`.
//- shared/voice.md",
    right: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `../../shared/voice.md`
## Process
1. Read `../../shared/voice.md`.",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for (stage, source) in workspace.stage_sources() {
        let Some((contract, part)) = workspace
            .contracts
            .of(stage)
            .zip(source.meaning.part(PartKind::Inputs))
        else {
            continue;
        };
        for link in source
            .inputs()
            .filter(|link| link.reading.place == Place::Step && link.to.state == State::File)
        {
            let file = &link.to.path;
            let is_listed = source.links().any(|other| {
                (other.reading.place == Place::Inputs || part.span.covers(other.reference.span))
                    && other.to.covers(file)
            });
            if is_listed
                || link.reading.is_conditional()
                || workspace.layer(file) != Layer::Reference
            {
                continue;
            }
            let message = format!(
                "a step reads `{}`, and Inputs do not list it; add it there",
                path::name(file)
            );
            let cited = link
                .reference
                .citations
                .iter()
                .filter(|cited| cited.narrows && cited.is_firm());
            let scope: Vec<String> = cited.map(|cited| format!("\"{}\"", cited.name)).collect();
            let (written, scope) = (path::relative(source.folder(), file), scope.join(", "));
            let mut finding = report.at_link(link, message);
            finding.fix("Add it to Inputs", || {
                add_input(&contract, &written, &scope)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::fix;

    #[test]
    fn joins_the_inputs_and_not_what_they_forbid() {
        let text = "//- stages/01-a/CONTEXT.md\n## Inputs\n- `../a.md`\n\nDo not load:\n- `../no.md`\n## Process\n1. Read `«../b.md»`.\n//- stages/a.md\n//- stages/b.md";
        assert!(
            fix(text, "Add it")
                .read("stages/01-a/CONTEXT.md")
                .starts_with("## Inputs\n- `../a.md`\n- `../b.md`\n\nDo not")
        );
    }

    #[test]
    fn joins_a_list_that_a_word_processor_typed() {
        let text = "//- stages/01-a/CONTEXT.md\n## Inputs\n• `../a.md`\n## Process\n1. Read `«../b.md»`.\n//- stages/a.md\n//- stages/b.md";
        assert!(
            fix(text, "Add it")
                .read("stages/01-a/CONTEXT.md")
                .contains("`../b.md`\n## Process")
        );
    }

    #[test]
    fn keeps_the_section_the_numbering_and_a_nested_note() {
        let text = "//- stages/01-a/CONTEXT.md\n## Inputs\n1. `../a.md`\n   - a note\n## Process\n1. Read the \"Tone\" section of `«../b.md»`.\n//- stages/a.md\n//- stages/b.md\n## Tone";
        assert!(
            fix(text, "Add it")
                .read("stages/01-a/CONTEXT.md")
                .contains("- a note\n2. `../b.md` § \"Tone\"\n")
        );
    }
}
