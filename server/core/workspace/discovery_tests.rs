//! Which files are found and checked, and what Claude Code and Obsidian would make of them.

use super::*;
use crate::context::Load;
use crate::testing::Fixture;

/// A fixture whose top has no map but what the text gives it.
fn bare(text: &str) -> Fixture {
    Fixture::new(&format!("//- unrelated/CLAUDE.md\n{}", text.trim_start()))
}

/// Each checked file of each workspace, with its kind.
fn checked(text: &str) -> Vec<String> {
    let (fixture, index) = (bare(text), Index::new(Default::default()));
    let mut all = Vec::new();
    for root in search(&index, &fixture.root).roots {
        let Some(workspace) = Workspace::at(&index, &root, None) else {
            continue;
        };
        for (file, kind) in workspace.source_files() {
            assert_eq!(home_of(&index, path::parent(file)).as_ref(), Some(&root));
            all.push(format!(
                "{} {}",
                kind.name(),
                path::relative(&fixture.root, file)
            ));
        }
    }
    all
}

fn maps(text: &str) -> Vec<String> {
    let all = checked(text);
    all.iter()
        .filter_map(|line| Some(line.strip_prefix("map ")?.to_owned()))
        .collect()
}

fn loaded(fixture: &Fixture, workspace: &str, layer: Layer) -> Vec<String> {
    let root = path::join(&fixture.root, workspace);
    let workspace = Workspace::at(&Index::new(Default::default()), &root, None).unwrap();
    let mut items = Load::of_stage(&workspace, &workspace.stages()[0]).items;
    items.retain(|item| item.layer == layer);
    items
        .iter()
        .map(|item| path::relative(&fixture.root, &item.path))
        .collect()
}

const ROUTES: &str =
    "| Task | Go to |\n|-|-|\n| Write | `rooms/writing/CONTEXT.md` |\n//- rooms/writing/CONTEXT.md";

#[test]
fn a_map_is_known_by_its_routes_whatever_it_is_called() {
    for name in [
        "AGENT.md",
        "Claude.md",
        "workspace.md",
        "START-HERE.md",
        "README.md",
    ] {
        assert_eq!(maps(&format!("//- {name}\n{ROUTES}")), [name]);
    }
    let handed_over = format!("//- CLAUDE.md\nRead `index.md`.\n//- index.md\n{ROUTES}");
    assert_eq!(maps(&handed_over), ["CLAUDE.md", "index.md"]);
}

#[test]
fn a_file_that_only_talks_of_the_work_is_no_map() {
    let stages = "//- CONTEXT.md\n//- 01-a/CONTEXT.md\n//- 02-b/CONTEXT.md";
    let progress = "//- PROGRESS.md\n| Task | Stage |\n|-|-|\n| Plan | `01-a` |\n| Bake | `02-b` |";
    assert_eq!(maps(&format!("{progress}\n{stages}")), [""; 0]);
    assert_eq!(maps(&format!("//- README.md\n{ROUTES}\n{stages}")), [""; 0]);
    assert_eq!(
        maps(&format!("//- CLAUDE.md\n//- agents.md\n{stages}")),
        ["CLAUDE.md"]
    );
}

#[test]
fn the_maps_of_other_agents_and_of_stages_are_checked() {
    assert_eq!(
        maps(
            "//- AGENTS.md\n//- AGENTS.override.md\n//- 01-a/CONTEXT.md\n//- 01-a/CLAUDE.md\n//- src/CLAUDE.md"
        ),
        ["AGENTS.md", "AGENTS.override.md", "01-a/CLAUDE.md"]
    );
}

#[test]
fn a_map_above_a_workspace_is_checked_if_it_hands_over() {
    let below = "//- shop/CLAUDE.md\n//- shop/01-a/CONTEXT.md\n//- CLAUDE.md\n";
    for words in [
        "Read `shop/CLAUDE.md`.",
        "All work is in `shop/`.",
        "@shop/CLAUDE.md",
    ] {
        assert_eq!(
            maps(&format!("{below}{words}")),
            ["CLAUDE.md", "shop/CLAUDE.md"]
        );
    }
    assert_eq!(
        maps(&format!("{below}The code is in `src/`.")),
        ["shop/CLAUDE.md"]
    );
}

#[test]
fn a_map_at_the_top_may_route_in_words_or_in_a_list() {
    let found = |map: &str| {
        maps(&format!(
            "//- .git/HEAD\n//- sales/guide.md\n//- CLAUDE.md\n{map}"
        ))
    };
    for map in [
        "- Offers → `sales/guide.md`\n- Bills → `books/guide.md`\n//- package.json",
        "- For offers, read `sales/guide.md`.\n- For bills, read `books/guide.md`.",
        "- [Offers](sales/guide.md)\n- [Bills](books/guide.md)",
        "- Offers: [[guide]]\n- Bills: [[Books]]\n//- .obsidian/app.json",
    ] {
        assert_eq!(found(map), ["CLAUDE.md"], "{map}");
    }
    let of_code = "See `sales/guide.md` and `README.md`.\n//- package.json";
    assert_eq!(found(of_code), [""; 0]);
}

#[test]
fn a_readme_with_inputs_and_outputs_is_a_contract() {
    let contract = "## Inputs\n- The order\n## Outputs\n- `output/a.md`";
    assert_eq!(
        checked(&format!(
            "//- 01-a/README.md\n{contract}\n//- 02-b/README.md\n{contract}\n//- 03-c/README.md\nNotes.\n//- tool/README.md\n{contract}"
        )),
        ["contract 01-a/README.md", "contract 02-b/README.md"]
    );
}

#[test]
fn bullets_about_another_document_make_no_stage() {
    for (text, is_a_stage) in [
        (
            "- **Inputs**: what it takes\n- **Outputs**: what it makes",
            false,
        ),
        (
            "Each recipe has:\n- **Inputs**: as in `a.md`\n- **Outputs**: loaves",
            false,
        ),
        ("- **Inputs**: `a.md`\n- **Outputs**: `output/b.md`", true),
    ] {
        let fixture = Fixture::new(&format!("//- recipes/CONTEXT.md\n# Recipes\n{text}"));
        assert_eq!(
            fixture.workspace().stages().len() == 1,
            is_a_stage,
            "{text}"
        );
    }
}

#[test]
fn skills_are_checked_and_worktrees_are_not() {
    assert_eq!(
        checked(
            "//- CLAUDE.md\n//- CONTEXT.md\n//- .claude/skills/proof/SKILL.md\n//- .claude/skills/proof/notes.md\n\
            //- .claude/commands/bake.md\n//- .claude/worktrees/night/CLAUDE.md\n//- .claude/worktrees/night/CONTEXT.md"
        ),
        [
            "map CLAUDE.md",
            "router CONTEXT.md",
            "skill .claude/skills/proof/SKILL.md",
            "skill .claude/commands/bake.md"
        ]
    );
}

#[cfg(unix)]
#[test]
fn a_link_to_a_workspace_is_no_second_workspace() {
    let fixture = bare("//- new/CLAUDE.md\n//- new/01-a/CONTEXT.md");
    std::os::unix::fs::symlink("new", fixture.root.join("old")).unwrap();
    let index = Index::new(Default::default());
    let is_one = |name| Layout::read(&index, &fixture.root.join(name)).is_some();
    assert!(is_one("new") && !is_one("old"));
}

#[test]
fn layer_zero_is_what_claude_code_loads() {
    let fixture = Fixture::new(
        r#"
//- CLAUDE.md
See @My\ Notes/a.md, but not (@b.md) or @c.mdc
//- AGENTS.md
//- My Notes/a.md
//- b.md
//- c.mdc
//- .claude/settings.json
{"claudeMdExcludes": ["**/rules/excluded.md"]}
//- .claude/rules/excluded.md
//- .claude/rules/for-code.md
---
paths: src/**
---
//- .claude/rules/for-stages.md
---
paths:
  - "01-*/*.{md,txt}"
---
//- 01-a/CONTEXT.md
//- 01-a/AGENTS.md"#,
    );
    assert_eq!(
        loaded(&fixture, "", Layer::Map),
        ["CLAUDE.md", "My Notes/a.md", ".claude/rules/for-stages.md"]
    );
}

#[test]
fn a_workspace_keeps_its_only_map_though_claude_code_does_not_load_it() {
    let fixture = Fixture::new(
        "//- CLAUDE.md\n//- shop/AGENTS.md\nWear an apron.\n//- shop/CONTEXT.md\n//- shop/01-a/CONTEXT.md",
    );
    assert_eq!(
        loaded(&fixture, "shop", Layer::Map),
        ["CLAUDE.md", "shop/AGENTS.md"]
    );
    assert!(
        fixture
            .findings()
            .iter()
            .any(|finding| finding.rule == "unloaded-map")
    );
}

#[test]
fn in_a_vault_a_link_finds_its_file_anywhere() {
    let files = "//- notes/Starter.md\n//- notes/rye/flour.md\n//- notes/wheat/flour.md\n//- notes/the oven.md\n\
        //- shop/CLAUDE.md\n//- shop/01-a/CONTEXT.md\n## Inputs\n- [[starter]]\n- [[wheat/flour]]\n- [Oven](the%20oven.md)";
    let vault = Fixture::new(&format!("//- .obsidian/app.json\n{files}"));
    std::fs::remove_dir(vault.root.join(".git")).unwrap();
    assert_eq!(
        loaded(&vault, "shop", Layer::Reference),
        [
            "notes/Starter.md",
            "notes/wheat/flour.md",
            "notes/the oven.md"
        ]
    );
    assert_eq!(vault.alarms(), [""; 0]);
    assert_eq!(
        loaded(&Fixture::new(files), "shop", Layer::Reference),
        [""; 0]
    );
}
