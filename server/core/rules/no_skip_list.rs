//! A map that says what to load and never what to skip.

use super::{Report, Rule};
use crate::config::Level;
use crate::reading::{Place, Role, Term};
use crate::workspace::Workspace;

pub static RULE: Rule = Rule {
    name: "no-skip-list",
    level: Level::Off,
    checks: "The map has a table of what to load, and nowhere says what not to load.",
    why: "An agent that is not told to leave a folder alone tends to read it, just in case.",
    wrong: "
//- CLAUDE.md
| Task | Load These |
|---|---|
| Draft | `stages/01-draft/CONTEXT.md` |
//- stages/01-draft/CONTEXT.md",
    right: "
//- CLAUDE.md
| Task | Load These | Do NOT Load |
|---|---|---|
| Draft | `stages/01-draft/CONTEXT.md` | The other stages |",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    for map in workspace.maps() {
        let terms = map.meaning.vocabulary.look_up(&map.text);
        let says_what_to_skip = terms.has_any(&[Term::Skip, Term::SkipVerb])
            || map.links().any(|link| link.reading.role == Role::Excluded);
        let first_load = map.links().find(|link| link.reading.place == Place::Loads);
        if let Some(load) = first_load.filter(|_| !says_what_to_skip) {
            let message =
                "this map says what to load and never what to skip; add a \"Do NOT Load\" column";
            report.at_link(load, message.to_owned());
        }
    }
}
