//! How much a unit loads, where words ask for less than a path stands for, or order more than Inputs list.

use super::Load;
use crate::testing::Fixture;
use crate::workspace::Layer;

const FILES: &str = "
//- .gitignore
cache/
//- notes/2026-01-02.md
//- notes/2026-01-10.md
//- notes/cache/a.txt
//- voice.md
//- terms.md
//- books/CONTEXT.md
//- stages/01-plan/CONTEXT.md
## Outputs
- `output/`
//- stages/01-plan/output/plan.md
";

/// The names of what a unit loads beside the maps, routers and contracts.
fn loads(text: &str, unit: &str) -> String {
    let fixture = Fixture::new(&format!("{FILES}{text}"));
    let workspace = fixture.workspace();
    let unit = workspace.units().into_iter().find(|one| one.name() == unit);
    let load = Load::estimate(&workspace, &unit.unwrap());
    let items = load
        .items
        .iter()
        .filter(|item| item.layer != Layer::Contract);
    let names = items.map(|item| crate::path::name(&item.path));
    let names = names.filter(|name| !crate::model::is_commonplace(name));
    names.collect::<Vec<_>>().join(" ")
}

const BOTH_NOTES: &str = "2026-01-02.md 2026-01-10.md";

#[test]
fn the_words_beside_a_folder_say_how_much_of_it_is_read() {
    for (contract, expected) in [
        ("## Inputs\n- `notes/`", BOTH_NOTES),
        (
            "## Inputs\n- `notes/` - notes on the latest prices",
            BOTH_NOTES,
        ),
        ("## Inputs\n- The latest file in `notes/`", "2026-01-10.md"),
        (
            "## Inputs\n- `notes/*.md` (most recent only)",
            "2026-01-10.md",
        ),
        (
            "## Inputs\n| File | Scope |\n|---|---|\n| `notes/` | Newest note |",
            "2026-01-10.md",
        ),
        (
            "## Inputs\n| File | Why |\n|---|---|\n| `notes/` | Latest prices |",
            BOTH_NOTES,
        ),
        (
            "## Inputs\n| File | Scope |\n|---|---|\n| `notes/` | Relevant files |",
            "",
        ),
        ("## Inputs\n- `notes/` (only the relevant ones)", ""),
        (
            "## Inputs\n- `voice.md`\n\nFurther reading:\n- `terms.md`",
            "voice.md",
        ),
        ("## Process\n1. Read every file in `notes/`.", BOTH_NOTES),
        (
            "## Process\nUse `voice.md` and `terms.md`.",
            "voice.md terms.md",
        ),
        ("## Inputs\n- Previous stage `output/`", "plan.md"),
    ] {
        let text =
            format!("//- stages/02-bake/CONTEXT.md\n{contract}\n//- stages/02-bake/output/own.md");
        assert_eq!(loads(&text, "02-bake"), expected, "{contract}");
    }
}

#[test]
fn a_maps_order_holds_for_all_work_or_for_the_work_that_it_names() {
    for (order, in_books, in_plan) in [
        (
            "Before doing anything, you MUST read `voice.md`.",
            "voice.md",
            "voice.md",
        ),
        (
            "Before writing any article, you MUST read `voice.md`.",
            "",
            "",
        ),
        (
            "Always read `voice.md` before planning a week.",
            "",
            "voice.md",
        ),
        (
            "At the start of a session, read `voice.md`.",
            "voice.md",
            "voice.md",
        ),
        (
            "When a session starts, read `voice.md`.",
            "voice.md",
            "voice.md",
        ),
        ("On startup:\n1. `voice.md`", "voice.md", "voice.md"),
        (
            "Start by reading the newest file in `notes/`.",
            "2026-01-10.md",
            "2026-01-10.md",
        ),
        (
            "| File | When to read |\n|---|---|\n| `voice.md` | Always |\n| `terms.md` | For offers |",
            "voice.md",
            "voice.md",
        ),
    ] {
        let text = format!("//- CLAUDE.md\n# Studio\n## Rules\n{order}");
        let found = ["books", "01-plan"].map(|unit| loads(&text, unit));
        assert_eq!(found, [in_books, in_plan], "{order}");
    }
}

#[test]
fn a_word_about_one_file_of_a_task_holds_for_that_file() {
    for (cell, expected) in [
        ("`voice.md`, and `terms.md` if needed", "voice.md"),
        ("`voice.md`, `terms.md` (as needed)", "voice.md"),
        ("`voice.md` (if it is for a client), `terms.md`", "terms.md"),
        ("`voice.md`, `terms.md` (if it exists)", "voice.md terms.md"),
        ("`voice.md` and `terms.md`, as needed", ""),
    ] {
        let text = format!(
            "//- desk/CONTEXT.md\n| Task | Load |\n|---|---|\n| Post | {cell} |\n| Offer | `terms.md` |"
        );
        assert_eq!(loads(&text, "Post"), expected, "{cell}");
        assert_eq!(loads(&text, "Offer"), "terms.md", "{cell}");
    }
}

#[test]
fn a_room_that_lists_what_to_load_brings_it_to_the_stage_that_reads_it() {
    let text = "//- design/CONTEXT.md\n| File | Section to Load |\n|---|---|\n| `../voice.md` | Full file |
//- stages/02-bake/CONTEXT.md\n## Inputs\n| File | Scope |\n|---|---|\n| `../../design/CONTEXT.md` | Routes to the voice |";
    assert_eq!(
        ["design", "02-bake"].map(|unit| loads(text, unit)),
        ["voice.md"; 2]
    );
}
