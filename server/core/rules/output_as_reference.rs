//! An output that is used as a reference.

use super::{Report, Rule};
use crate::config::Level;
use crate::edit::{self, Plan};
use crate::error::{Error, Result};
use crate::model::pattern;
use crate::path;
use crate::reading::{Cue, Place, Position, Role};
use crate::workspace::{Link, Workspace};

pub static RULE: Rule = Rule {
    name: "output-as-reference",
    level: Level::Warning,
    checks: "An output is used as a reference. Inputs label it Layer 3 or Reference, a map or router lists it as one, \
        or a sentence says to imitate it. For another workspace's output, it is a hint.",
    why: "Outputs change on every run, and early ones are the worst. An agent that learns from them repeats \
        their faults. References are written once, on purpose.",
    wrong: "
//- stages/01-draft/CONTEXT.md
## Outputs
- `output/post.md`
//- stages/02-polish/CONTEXT.md
## Inputs
- Layer 3 (reference): `../01-draft/output/post.md`",
    right: "
//- stages/02-polish/CONTEXT.md
## Inputs
- Layer 3 (reference): `references/model-post.md`
//- stages/02-polish/references/model-post.md",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    let may_be_one =
        |link: &Link| link.to.is_sound() && link.reading.has_any(&[Cue::Reference, Cue::Imitate]);
    for link in workspace.links().filter(may_be_one) {
        let (source, reference, reading, to) = (link.source, link.reference, link.reading, link.to);
        // A router may say where the outputs are among its references, as long as it singles none out.
        let is_one_file = path::extension(reference.name()).is_some()
            && !pattern::is_all_pattern(reference.name());
        let is_in_a_list = link.reading.is_followed()
            || (source.kind.routes() && reading.place == Place::FileList && reading.is_leading());
        let is_listed = reading.is_input() || (is_in_a_list && is_one_file);
        let is_reference =
            reading.has(Cue::Reference) && is_listed && reading.position != Position::InRemark;
        let is_imitated =
            reading.has(Cue::Imitate) && (reading.is_followed() || reading.role == Role::Mention);
        if !(is_reference || is_imitated)
            || workspace.folders.output_folder_of(&to.path).is_none()
            || path::is_readme(reference.name())
        {
            continue;
        }
        let advice = if is_reference {
            "label it as working material (Layer 4), or copy"
        } else {
            "copy"
        };
        let message = format!(
            "`{}` is used as a reference, but it is an output that changes with every run; {advice} a good one to \
            your references and use that",
            reference.name()
        );
        // What one workspace has finished may well be what another builds on.
        let is_anothers = !workspace.layout.owns(&to.path);
        report.at_link(link, message).hint_if(is_anothers).try_fix(
            "Promote it: copy it to the references, and use the copy",
            || promote(workspace, link),
        );
    }
}

fn promote(workspace: &Workspace, link: Link) -> Result<Plan> {
    let Link { source, to, .. } = link;
    let output = workspace.files.load(&to.path);
    let output = output.map_err(|unreadable| Error::new(unreadable.to_string()))?;
    let folder = match &source.stage {
        Some(stage) => stage.folder.join("references"),
        None => workspace.root().join("shared"),
    };
    let copy = folder.join(path::name(&to.path));
    let mut plan = Plan::creating(&copy, &output.text);
    edit::hide_copy(workspace, &mut plan, &output.path, &copy);
    let new = path::relative(source.folder(), &copy);
    plan.respell(source, link.reference, &new);
    plan.check(&workspace.index, workspace.root())
        .map(|()| plan)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{expect, fix};

    const TEXT: &str = "
//- stages/01-a/CONTEXT.md
## Inputs
//- stages/01-a/output/post.md
A good post.
//- stages/02-b/CONTEXT.md
## Inputs
| Source | File | Why |
|---|---|---|
| Previous stage | `../01-a/output/post.md` | The voice, tone and style template so far |
";

    #[test]
    fn a_label_or_plain_words_fire_it() {
        expect(
            &RULE,
            &format!(
                "{TEXT}\
| Reference | `«../01-a/output/post.md»` | x |
| Previous stage | `«../01-a/output/post.md»` | Use as the style guide |
//- CLAUDE.md
## References
- `«stages/01-a/output/post.md»`
- `stages/01-a/output/`"
            ),
        );
    }

    #[test]
    fn promoting_copies_the_file() {
        let fixed = fix(
            &format!("{TEXT}| Layer 3 | `«../01-a/output/post.md»` | x |"),
            "Promote",
        );
        assert_eq!(
            fixed.read("stages/02-b/references/post.md"),
            fixed.read("stages/01-a/output/post.md")
        );
    }

    #[test]
    fn the_copy_of_an_ignored_output_is_ignored() {
        let row = "| Layer 3 | `«../01-a/output/post.md»` | x |";
        let fixed = fix(&format!("{TEXT}{row}\n//- .gitignore\noutput/"), "Promote");
        let copy = fixed.root.join("stages/02-b/references/post.md");
        assert!(fixed.workspace().is_git_ignored(&copy));
    }
}
