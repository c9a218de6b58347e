//! A path that works only on its author's machine.

use super::{Report, Rule};
use crate::config::Level;
use crate::model::escape_for_link;
use crate::path;
use crate::workspace::Workspace;

pub static RULE: Rule = Rule {
    name: "absolute-path",
    level: Level::Hint,
    checks: "A map, router or contract names a project file by its full path on one computer, or by a `file:` link.",
    why: "The agent will not find the file on another computer, or after the folder moves.",
    wrong: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `C:\\Work\\blog\\shared\\voice.md`
//- shared/voice.md",
    right: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `../../shared/voice.md`",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for source in workspace.sources() {
        for found in workspace.own_disk_paths(source) {
            let mut relative = path::relative(source.folder(), &found.target);
            if workspace.files.is_folder(&found.target) == Some(true) {
                relative.push('/');
            }
            let spelled = if found.is_link {
                escape_for_link(&relative)
            } else {
                relative.clone()
            };
            let message =
                format!("this path works on one machine only; did you mean `{relative}`?");
            report
                .add(&source.document, found.span, message)
                .replace(format!("Change to `{relative}`"), &spelled);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::fix;

    #[test]
    fn a_link_becomes_relative_and_keeps_its_fragment() {
        let text = "//- CLAUDE.md\n[a](«file:///c:/Users/me/shop/shared/a%20b.md»#top), not `/home/me/other/CONTEXT.md`\n//- CONTEXT.md\n//- shared/a b.md\n# Top";
        assert!(
            fix(text, "Change")
                .read("CLAUDE.md")
                .starts_with("[a](shared/a%20b.md#top), not `/home")
        );
    }

    #[test]
    fn a_link_keeps_its_escapes() {
        let text =
            "//- CLAUDE.md\n[a](«/home/me/shop/shared/C%23.md»)\n//- CONTEXT.md\n//- shared/C#.md";
        assert_eq!(
            fix(text, "Change").read("CLAUDE.md"),
            "[a](shared/C%23.md)\n"
        );
    }
}
