//! A dead link in a file that is no map, router or contract, or in front matter.

use super::{Report, Rule};
use crate::config::Level;
use crate::model::{Document, Expect, Form, Reference, pattern, scan};
use crate::reading::Role;
use crate::syntax::front_matter;
use crate::workspace::{Source, State, Workspace, Zone, suggest};
use crate::{path, words};

pub static RULE: Rule = Rule {
    name: "broken-link",
    level: Level::Hint,
    checks: "A link or a wikilink leads nowhere. This covers the text and front matter of every file that an agent \
        can reach from the map. In the text of a map, router or contract, `broken-path` reports it instead.",
    why: "An agent follows the links in a reference too. If one is broken, it carries on without the file.",
    wrong: "
//- stages/01-draft/CONTEXT.md
## Inputs
- `../../shared/voice.md`
//- shared/voice.md
See [the examples](examples.md).",
    right: "
//- shared/examples.md",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    if !report.may_read_all(workspace) {
        return;
    }
    for (at, document) in workspace.reachable().iter().enumerate() {
        if workspace.folders.zone(&document.path) != Zone::Live {
            continue;
        }
        let is_dead = |reference: &Reference| {
            is_meant(reference) && !is_found(workspace, document, reference)
        };
        // The maps, routers and contracts come first, and their bodies are for `broken-path`.
        let is_checked = at < workspace.sources().len();
        if !is_checked
            && workspace.files.meaning(document).references().any(is_dead)
            && let Some(source) = workspace.source(&document.path)
        {
            check_body(workspace, &source, report);
        }
        let front = front_matter(&document.text);
        for reference in scan(&document.text, front, Expect::Anything) {
            if is_dead(&reference) {
                report.add(document, reference.span, message(&reference, None));
            }
        }
    }
}

fn check_body(workspace: &Workspace, source: &Source, report: &mut Report) {
    for link in source.links() {
        if link.to.state != State::Missing
            || !is_meant(link.reference)
            || link.reading.role == Role::Example
            || is_found(workspace, source, link.reference)
        {
            continue;
        }
        let suggestion = suggest(workspace, link);
        let mut finding = report.at_link(link, message(link.reference, suggestion.as_deref()));
        if let Some(suggestion) = &suggestion {
            finding.respell(link, suggestion, false);
        }
    }
}

/// `[a](url)` shows how a link is written, and `/about` is a page of a site.
fn is_meant(reference: &Reference) -> bool {
    let is_a_path = match reference.form {
        Form::Link => reference.has_extension_or_slash() && !reference.path.starts_with('/'),
        Form::Wikilink => reference.path.contains(char::is_alphabetic),
        _ => false,
    };
    is_a_path && !path::segments(&reference.path).any(pattern::is_pattern)
}

/// A file that git ignores, that a run makes or that a closed run has taken along counts as found.
fn is_found(workspace: &Workspace, source: &Document, reference: &Reference) -> bool {
    let target = path::join(source.folder(), &reference.path);
    workspace.files.exists(&target)
        || workspace.finds_note(reference, &source.path)
        || workspace.folders.is_product(&target)
        || workspace.is_git_ignored(&target)
        || workspace.closed.has_taken(&reference.path)
}

fn message(reference: &Reference, suggestion: Option<&str>) -> String {
    let advice = words::suggest(suggestion, "correct it, or create the file");
    format!("the link `{}` leads nowhere; {advice}", reference.path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::expect;

    #[test]
    fn follows_links_from_the_map_and_no_others() {
        expect(
            &RULE,
            "
//- 01-a/CONTEXT.md
## Inputs
- `../notes/a.md`
//- CLAUDE.md
`01-a/`
//- notes/a.md
---
see: \"[[«lost»]], [[b]]\"
---
[b](b.md), [site](/about), `[c](c.md)` and `plain.md`
//- notes/b.md
[a](a.md) and [gone](«gone.md»)
//- notes/unreached.md
[gone](gone.md)",
        );
    }
}
