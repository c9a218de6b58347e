//! A map that says what to load and never what to skip.

use super::{Report, Rule};
use crate::config::Level;
use crate::model::Site;
use crate::model::vocabulary::Words;
use crate::workspace::{Role, Workspace};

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

const SKIPPING: &[&str] = &[
    "not load",
    "dont load",
    "never load",
    "not read",
    "not to load",
    "skip",
    "nao carregar",
    "no cargar",
];

fn check(workspace: &Workspace, report: &mut Report) {
    for map in workspace
        .routers()
        .filter(|source| source.role == Role::Map)
    {
        let first = |site| map.links().find(|link| link.reference.site == site);
        if let Some(load) = first(Site::Load)
            .filter(|_| first(Site::Skip).is_none() && !Words::new(&map.text).has(SKIPPING))
        {
            report.at_link(
                load,
                "this map says what to load and never what to skip; add a \"Do NOT Load\" column"
                    .to_owned(),
            );
        }
    }
}
