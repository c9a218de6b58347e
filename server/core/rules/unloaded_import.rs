//! An `@path` that the agent's tool will not load, although its file is there.

use super::{Report, Rule};
use crate::config::Level;
use crate::edit::Plan;
use crate::text::Span;
use crate::workspace::{Imported, Workspace};
use crate::{limits, path};

pub static RULE: Rule = Rule {
    name: "unloaded-import",
    level: Level::Warning,
    checks: "An `@path` names a file that exists, and Claude Code will not load it: the path has a space, a `:` \
        or a `,` follows it, or it is more than four imports away from the map.",
    why: "The import looks right, and the agent starts without the file.",
    wrong: "
//- CLAUDE.md
Follow @house.md, always.
//- house.md
//- CONTEXT.md",
    right: "
//- CLAUDE.md
Always follow @house.md",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for imported in workspace.own_imports() {
        let (document, span) = (&imported.from, imported.import.span);
        let written = &document.text[span];
        if !imported.exists {
            if let Some(whole) = with_spaces(workspace, &imported) {
                let message = format!(
                    "the import `@{}` is cut at its space, so nothing is loaded; rename the file or folder so that it has none",
                    &document.text[whole]
                );
                report.add(document, whole, message);
            }
        } else if imported.import.runs_on {
            let message = format!(
                "`@{written}` is not loaded, since the mark after it is taken for part of its name; put a space between them"
            );
            report
                .add(document, span, message)
                .fix("Put a space after the import", || {
                    Plan::replacing(document, Span::at(span.end), " ")
                });
        } else if !imported.is_loaded() {
            let message = format!(
                "`@{written}` is not loaded, since imports are followed only {} files deep; import it from the map",
                limits::IMPORT_HOPS
            );
            report.add(document, span, message);
        }
    }
}

/// The import with as many of the words after it as make it a file's path.
fn with_spaces(workspace: &Workspace, Imported { from, import, .. }: &Imported) -> Option<Span> {
    let line = from.lines().around(import.span.start);
    let words = from.text[import.span.end..line.end]
        .split_whitespace()
        .take(limits::SPACES_IN_BARE_PATH);
    let ends = words
        .map(|word| Span::of(word.trim_end_matches(['.', ',', ':', ';', ')']), &from.text).end);
    let mut spans = ends.map(|end| Span::new(import.span.start, end));
    spans.find(|&span| {
        workspace
            .files
            .is_file(&path::join(from.folder(), &from.text[span]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::expect;

    #[test]
    fn finds_each_way_to_lose_an_import_and_ends_in_a_loop() {
        expect(
            &RULE,
            "
//- CLAUDE.md
@«house rules/oven.md»

See @«note.md»: it is short. Ask @anna, or read @a.md
//- CONTEXT.md
//- house rules/oven.md
//- note.md
//- a.md
@b.md
//- b.md
@c.md and @a.md
//- c.md
@d.md
//- d.md
@«e.md»
//- e.md",
        );
    }
}
