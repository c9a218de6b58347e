//! Every link leads where it led, and the map agrees with the contracts.

use super::*;
use crate::path;
use crate::testing::Fixture;

fn mv(fixture: &Fixture, from: &str, to: &str) {
    let (workspace, to) = (fixture.workspace(), path::join(&fixture.root, to));
    let plan = match from.split_once('#') {
        Some((file, title)) => {
            let source = workspace.source(&path::join(&fixture.root, file)).unwrap();
            move_section(
                &workspace,
                &source,
                find_section(&source, title).unwrap(),
                &to,
            )
        }
        None => move_path(&workspace, &path::join(&fixture.root, from), &to, false),
    };
    fixture.apply(&plan.unwrap());
}

/// Where the links of a file lead.
fn targets(fixture: &Fixture, file: &str) -> Vec<String> {
    let workspace = fixture.workspace();
    let source = workspace.source(&path::join(&fixture.root, file)).unwrap();
    let links = source
        .links()
        .filter(|link| link.reference.is_link() && link.to.exists());
    links.map(|link| workspace.show(&link.to.path)).collect()
}

#[test]
fn links_to_and_from_a_moved_section_lead_where_they_led() {
    let fixture = Fixture::new(
        "//- CONTEXT.md\n[a](shared/flour.md#notes) [b](shared/flour.md#notes-1)\n//- img/a.png\n//- shared/mill.md\n\
        //- shared/flour.md\n# Flour\n[dark](#rye), [[#Rye]], [shop][s]\n\
        ## Rye\n[up](#flour) [[#Wheat]] [own](#notes) [other](#notes-1) [Mill][M][^1] <img src=\"../img/a.png\">\n\
        ### Notes\n### By [mill](mill.md)\n\n[s]: mill.md\n## Wheat\n### Notes\n\n[m]: ./mill.md\n[^1]: Stone\n  ground.",
    );
    mv(&fixture, "shared/flour.md#Rye", "shared/dark/rye bread.md");
    assert_eq!(
        fixture.read("CONTEXT.md").trim(),
        "[a](shared/dark/rye%20bread.md#notes) [b](shared/flour.md#notes)"
    );
    assert_eq!(
        fixture.read("shared/flour.md"),
        "# Flour\n[dark](dark/rye%20bread.md#rye), [[rye bread#Rye]], [shop][s]\n\
        ## Wheat\n### Notes\n\n[m]: ./mill.md\n[^1]: Stone\n  ground.\n\n[s]: mill.md\n"
    );
    assert_eq!(
        fixture.read("shared/dark/rye bread.md"),
        "## Rye\n[up](../flour.md#flour) [[../flour#Wheat]] [own](#notes) [other](../flour.md#notes) [Mill][M][^1] <img src=\"../../img/a.png\">\n\
        ### Notes\n### By [mill](../mill.md)\n\n[s]: ../mill.md\n\n[m]: ../mill.md\n[^1]: Stone\n  ground.\n"
    );
}

#[test]
fn adopt_keeps_links_and_tells_two_sections_of_one_name_apart() {
    let long = "Words and more words. ".repeat(60);
    let files = format!(
        "//- CONTEXT.md\n//- img/a.png\n//- CLAUDE.md\n# Map\n[one](#notes) [two](#notes-1)\n\
        ## Notes\nFirst. {long}\n## Notes\nSecond. <img src=\"img/a.png\"> {long}"
    );
    let adopted = |keep: &[String]| {
        let fixture = Fixture::new(&files);
        let workspace = fixture.workspace();
        fixture.apply(&adopt(&workspace, &map_to_adopt(&workspace, None).unwrap(), keep).unwrap());
        fixture
    };
    let map = adopted(&[]).read("CLAUDE.md");
    assert!(
        map.contains("[one](references/notes.md#notes) [two](references/notes-2.md#notes)"),
        "{map}"
    );
    assert!(
        map.contains(
            "| Notes (1) | `references/notes.md` |\n| Notes (2) | `references/notes-2.md` |"
        ),
        "{map}"
    );

    let fixture = adopted(&["Notes (1)".to_owned()]);
    assert!(
        fixture
            .read("CLAUDE.md")
            .contains("[one](#notes) [two](references/notes.md#notes)\n## Notes\nFirst.")
    );
    assert!(
        fixture
            .read("references/notes.md")
            .contains("Second. <img src=\"../img/a.png\">")
    );
}

#[test]
fn no_other_file_takes_over_a_wikilink() {
    let files = "//- CONTEXT.md\n//- a/b/note.md\n[[Rye]]\n## Part\n[[rye]]\n//- a/c/rye.md\n//- z/rye.md\n//- a/b/spelt.md\n\
        //- z/flour.md\n# Flour\n## Rye\nDark.";
    for (from, to, holder, target) in [
        ("z/rye.md", "a/b/rye.md", "a/b/note.md", "a/c/rye.md"),
        ("a/b/spelt.md", "a/b/Rye.md", "a/b/note.md", "a/c/rye.md"),
        ("a/c/rye.md", "a/c/spelt.md", "a/b/note.md", "a/c/spelt.md"),
        ("a/c", "zz", "a/b/note.md", "zz/rye.md"),
        (
            "a/c/rye.md",
            "_archive/rye.md",
            "a/b/note.md",
            "_archive/rye.md",
        ),
        ("a/b/note.md", "z/note.md", "z/note.md", "a/c/rye.md"),
        ("z/flour.md#Rye", "a/b/rye.md", "a/b/note.md", "a/c/rye.md"),
    ] {
        let fixture = Fixture::new(files);
        mv(&fixture, from, to);
        assert_eq!(targets(&fixture, holder), [target; 2], "{from} to {to}");
    }
    let fixture = Fixture::new(files);
    mv(&fixture, "a/b/note.md#Part", "z/part.md");
    assert_eq!(targets(&fixture, "z/part.md"), ["a/c/rye.md"]);
    fixture.undo().unwrap();
    std::fs::write(fixture.root.join("a/b/note.md"), "[[flour#Rye]]").unwrap();
    mv(&fixture, "z/flour.md#Rye", "z/spelt.md");
    assert_eq!(targets(&fixture, "a/b/note.md"), ["z/spelt.md"]);
}

#[test]
fn a_wikilink_that_is_in_no_danger_stays_short() {
    let fixture = Fixture::new(
        "//- CONTEXT.md\n//- a/note.md\n[[rye]] [[oat]]\n//- a/c/rye.md\n//- z/rye.md\n//- z/oat.md",
    );
    mv(&fixture, "a", "b");
    mv(&fixture, "z/oat.md", "y/x/oats.md");
    assert_eq!(fixture.read("b/note.md").trim(), "[[rye]] [[oats]]");
}

fn bakery(contract: &str, row: &str) -> Fixture {
    Fixture::new(&format!(
        "//- CLAUDE.md\n| Task | Load These | Do NOT Load |\n|---|---|---|\n{row}\n//- CONTEXT.md\n//- shared/oven.md\n\
        //- 01-plan/{contract}\n## Inputs\n## Process\n## Outputs\n- `output/plan.md`\n\
        //- 02-bake/{contract}\n## Inputs\n- `../01-plan/output/plan.md`\n## Process\n## Outputs\n- `output/log.md`\n\
        //- 03-sell/{contract}\n## Inputs\n- `../02-bake/output/log.md`\n## Process\n## Outputs\n- `output/till.md`"
    ))
}

#[test]
fn removing_a_stage_rewires_the_table_of_loads_too() {
    for (before, after) in [
        (
            "`03-sell/CONTEXT.md`, `02-bake/output/` | `01-plan/output/`",
            "`02-sell/CONTEXT.md`, `01-plan/output/` | ",
        ),
        (
            "`02-bake/output/log.md`, `03-sell/` | `02-bake/CONTEXT.md`, `shared/oven.md`, `01-plan/` (old)",
            "`01-plan/output/plan.md`, `02-sell/` | `shared/oven.md`",
        ),
        (
            "`03-sell/CONTEXT.md`, `01-plan/output/`, `02-bake/output/*` | none",
            "`02-sell/CONTEXT.md`, `01-plan/output/` | none",
        ),
        (
            "`02-bake/output/notes.md` | `02-bake/CONTEXT.md`, and the rest",
            "`01-plan/output/plan.md` | and the rest",
        ),
        (
            "`03-sell/CONTEXT.md` | `02-bake/` through `03-sell/output/`",
            "`02-sell/CONTEXT.md` | `02-bake/` through `02-sell/output/`",
        ),
    ] {
        let fixture = bakery("CONTEXT.md", &format!("| Sell | {before} |"));
        let workspace = fixture.workspace();
        fixture.apply(&remove_stage(&workspace, &workspace.stages()[1], true).unwrap());
        assert_eq!(
            fixture.read("CLAUDE.md").lines().nth(2).unwrap(),
            format!("| Sell | {after} |")
        );
    }
}

#[test]
fn adding_a_stage_rewires_the_table_of_loads_at_once_or_later() {
    for is_at_once in [true, false] {
        let fixture = bakery(
            "CONTEXT.md",
            "| Sell | `03-sell/CONTEXT.md`, `02-bake/output/` | `01-plan/output/` |",
        );
        let workspace = fixture.workspace();
        fixture.apply(
            &add_stage(
                &workspace,
                "cool",
                Place::After(&workspace.stages()[1]),
                is_at_once,
            )
            .unwrap(),
        );
        if !is_at_once {
            let workspace = fixture.workspace();
            fixture.apply(&rewire(&workspace, &workspace.stages()[2]).unwrap());
        }
        let map = fixture.read("CLAUDE.md");
        assert!(
            map.contains("| Sell | `04-sell/CONTEXT.md`, `03-cool/output/` | `01-plan/output/` |"),
            "{map}"
        );
    }
}

#[test]
fn a_new_stage_spells_its_contract_as_its_neighbours_do() {
    let fixture = bakery("context.md", "");
    let workspace = fixture.workspace();
    fixture.apply(&add_stage(&workspace, "cool", Place::Last, false).unwrap());
    assert!(fixture.snapshot().contains_key("04-cool/context.md"));
    assert!(fixture.read("CONTEXT.md").contains("`04-cool/context.md`"));
}

#[test]
fn a_name_with_a_number_in_it_does_not_replace_the_stages_number() {
    let fixture = bakery("CONTEXT.md", "");
    let workspace = fixture.workspace();
    fixture.apply(&rename_stage(&workspace, &workspace.stages()[1], "step2").unwrap());
    assert!(fixture.root.join("02-step2").exists());
}

#[test]
fn links_from_outside_the_workspace_follow_a_section_however_they_spell_its_file() {
    for name in ["a&b.md", "été.md"] {
        let encoded =
            percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC);
        let encoded = encoded.to_string().replace("%2E", ".");
        let fixture = Fixture::new(&format!(
            "//- shop/CLAUDE.md\n//- shop/CONTEXT.md\n[x](../kit/{encoded}#tone)\n\
            //- kit/{name}\n# All\n[own](#tone)\n## Tone\nWarm.\n//- kit/other.md\n[x]({encoded}#tone)"
        ));
        let file = fixture.root.join("kit").join(name);
        let shop = || {
            let root = fixture.root.join("shop");
            crate::workspace::Workspace::at(&Default::default(), &root, None).unwrap()
        };
        let document = shop().files.document(&file).unwrap();
        let tone = document.headings()[1];
        fixture.apply(&rename_heading(&shop(), &document, tone, tone.title, "Mood").unwrap());
        for file in ["shop/CONTEXT.md", "kit/other.md", &format!("kit/{name}")] {
            assert!(fixture.read(file).contains("#mood)"), "{file}");
        }
        let moved = move_path(&shop(), &file, &file.with_file_name("new.md"), false);
        fixture.apply(&moved.unwrap());
        assert_eq!(fixture.read("kit/other.md"), "[x](new.md#mood)\n");
    }
}
