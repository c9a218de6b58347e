use std::fs;

use super::*;
use crate::error::Result;
use crate::model::adapter;
use crate::testing::Fixture;
use crate::text::Encoding;
use crate::workspace::Workspace;

pub(super) const PIPELINE: &str = r#"
//- CLAUDE.md
```
blog/
├── shared/
└── stages/
    ├── 01-research/   (finds facts)
    │   └── output/
    ├── 02-draft/
    └── 03-publish/
        └── references/
```
| Task | Load These | Do NOT Load |
|---|---|---|
| Research | `stages/01-research/CONTEXT.md` | `stages/03-publish/` |
| Draft | `stages/02-draft/CONTEXT.md`, `01-research/output/` | |
| Publish | `stages/03-publish/references/*` | `shared/voice.md` |

Each stage writes to its own `output/`.
//- CONTEXT.md
| # | Task | Go To |
|---|---|---|
| 1 | Research | [Research](./stages/01-research/CONTEXT.md) |
| 2 | Draft | [Draft](./stages/02-draft/CONTEXT.md) |
| 3 | Publish | [Publish](./stages/03-publish/CONTEXT.md) |
//- shared/voice.md
## Tone
See [the checklist](../stages/03-publish/references/check%20list.md#links).
//- stages/01-research/CONTEXT.md
# Stage 01: Research
## Inputs
## Process
## Outputs
- `output/notes.md`
//- stages/01-research/output/notes.md
Made for `../../02-draft/CONTEXT.md`.
//- stages/02-draft/CONTEXT.md
# Stage 02-Draft
## Inputs
- `../01-research/output/notes.md`
- ..\..\shared\voice.md § Tone
## Process
Stage 03 reads this.
## Outputs
- `output/draft.md`
//- stages/03-publish/CONTEXT.md
# 03 - Publish
## Inputs
- `../02-*/output/draft.md`
- `shared/voice.md`, `./references/check list.md`
## Process
## Outputs
- `output/page.html`
//- stages/03-publish/references/check list.md
## Links
//- run.sh
cat stages/02-draft/output/*"#;

fn change(fixture: &Fixture, plan: impl FnOnce(&Workspace) -> Result<Plan>) -> Plan {
    let plan = plan(&fixture.workspace()).unwrap();
    fixture.apply(&plan);
    plan
}

fn add_after_first(workspace: &Workspace, rewire: bool) -> Result<Plan> {
    add_stage(
        workspace,
        "Fact check",
        Place::After(&workspace.stages()[0]),
        rewire,
    )
}

fn mv(workspace: &Workspace, from: &str, to: &str) -> Result<Plan> {
    move_path(
        workspace,
        &crate::path::join(workspace.root(), from),
        &crate::path::join(workspace.root(), to),
        false,
    )
}

#[test]
fn inserting_a_stage_fixes_everything_and_says_what_it_could_not() {
    let fixture = Fixture::new(PIPELINE);
    let plan = change(&fixture, |workspace| add_after_first(workspace, false));
    assert_eq!(fixture.alarms(), [""; 0]);
    insta::assert_snapshot!(format!(
        "{}\n{}",
        plan.diff(&fixture.root),
        plan.notes.join("\n")
    ));
}

#[test]
fn rewiring_points_the_next_stage_at_the_new_one() {
    let fixture = Fixture::new(PIPELINE);
    change(&fixture, |workspace| add_after_first(workspace, true));
    assert!(
        fixture
            .read("stages/03-draft/CONTEXT.md")
            .contains("- `../02-fact-check/output/fact-check.md`\n")
    );
}

#[test]
fn a_new_stage_speaks_its_neighbours_dialect() {
    let contract = "# Etapa 1 — A\r\n### Entradas\r\n| Fonte | Arquivo/Local | Escopo | Por que |\r\n|-|-|-|-|\r\n### Saídas\r\n* `outputs/a.md`\r";
    let fixture = Fixture::new(&format!("//- 01_a/CONTEXT.md\n{contract}"));
    change(&fixture, |workspace| add_after_first(workspace, false));
    let new = fixture.read("02_fact_check/CONTEXT.md");
    assert!(
        new.starts_with("# Etapa 2 — Fact check\r\n")
            && new.ends_with("### Saídas\r\n\r\n* `outputs/fact_check.md`\r\n"),
        "{new}"
    );
    assert!(new.contains("| Fonte | Arquivo/Local | Escopo | Por que |\r\n| --- | --- | --- | --- |\r\n| Previous stage | `../01_a/outputs/a.md` |"), "{new}");
}

#[test]
fn a_stage_added_without_a_name_takes_its_title_from_the_rename() {
    let fixture = Fixture::new(PIPELINE);
    change(&fixture, |workspace| {
        add_stage(workspace, UNNAMED, Place::Last, false)
    });
    change(&fixture, |workspace| {
        rename_stage(workspace, &workspace.stages()[3], "promote")
    });
    assert!(
        fixture
            .read("stages/04-promote/CONTEXT.md")
            .starts_with("# 04 - Promote\n")
    );
    assert!(
        fixture
            .read("CONTEXT.md")
            .ends_with("| 4 | Promote | [Promote](./stages/04-promote/CONTEXT.md) |\n")
    );
}

#[test]
fn a_backward_move_is_refused_unless_forced_and_the_lists_follow() {
    let fixture = Fixture::new(PIPELINE);
    let first =
        |workspace: &Workspace, force| move_stage(workspace, &workspace.stages()[1], None, force);
    assert!(
        first(&fixture.workspace(), false)
            .unwrap_err()
            .message
            .contains("`02-draft` reads `../01-research/output/notes.md`")
    );
    change(&fixture, |workspace| first(workspace, true));
    assert!(
        fixture.read("CLAUDE.md").contains(
            "    ├── 01-draft/\n    ├── 02-research/   (finds facts)\n    │   └── output/\n    └── 03-publish/"
        )
    );
    assert!(
        fixture
            .read("CONTEXT.md")
            .contains("| 1 | Draft | [Draft](./stages/01-draft/CONTEXT.md) |\n| 2 | Research |")
    );
}

#[test]
fn stages_of_one_name_can_swap_places() {
    let fixture = Fixture::new(
        "//- 01-pass/CONTEXT.md\nfirst\n//- 02-pass/CONTEXT.md\nsecond\n//- 02b-side/CONTEXT.md",
    );
    change(&fixture, |workspace| {
        move_stage(workspace, &workspace.stages()[1], None, false)
    });
    assert_eq!(
        ["01-pass", "01b-side", "02-pass"]
            .map(|stage| fixture.read(&format!("{stage}/CONTEXT.md"))),
        ["second\n", "", "first\n"]
    );
}

#[test]
fn a_moved_file_keeps_each_form_and_mends_its_own_paths() {
    let fixture = Fixture::new(PIPELINE);
    change(&fixture, |workspace| {
        mv(workspace, "shared/voice.md", "brand/kit/our voice.md")
    });
    assert!(
        fixture
            .read("stages/02-draft/CONTEXT.md")
            .contains(r"- `..\..\brand\kit\our voice.md` § Tone")
    );
    assert!(
        fixture
            .read("stages/03-publish/CONTEXT.md")
            .contains("- `brand/kit/our voice.md`, ")
    );
    assert!(
        fixture
            .read("brand/kit/our voice.md")
            .contains("(../../stages/03-publish/references/check%20list.md#links)")
    );
    assert_eq!(fixture.alarms(), [""; 0]);
}

#[test]
fn a_nearer_namesake_does_not_capture_a_path() {
    let fixture = Fixture::new("//- 01-a/CONTEXT.md\n`notes/x.md`\n//- notes/x.md\n//- other.md");
    change(&fixture, |workspace| {
        mv(workspace, "other.md", "01-a/notes/x.md")
    });
    assert_eq!(fixture.read("01-a/CONTEXT.md"), "`../notes/x.md`\n");
}

#[test]
fn what_may_mean_something_else_is_listed_and_not_rewritten() {
    let map = "Every client has a `README.md`. Branch `docs/fix-typo`. @docs/a.md\n";
    let fixture = Fixture::new(&format!(
        "//- CLAUDE.md\n{map}//- CONTEXT.md\n//- README.md\n//- docs/a.md"
    ));
    for (from, to) in [("README.md", "overview.md"), ("docs", "my docs")] {
        assert!(
            change(&fixture, |workspace| mv(workspace, from, to)).notes[0].contains("CLAUDE.md:1")
        );
    }
    assert_eq!(
        fixture.read("CLAUDE.md"),
        map.replace("@docs", "@my\\ docs")
    );
}

#[test]
fn numbered_lists_labels_headings_and_ignored_notes_follow() {
    let router = "1. A: [01 A](01-a/)\n2. B: [02 B](02-b/), see [below](#02-b)\n## 02-b";
    let fixture = Fixture::new(&format!(
        "//- .gitignore\n*.local.md\n//- CLAUDE.local.md\n`02-b/`\n//- CONTEXT.md\n{router}\n//- 01-a/CONTEXT.md\n//- 02-b/CONTEXT.md"
    ));
    change(&fixture, |workspace| add_after_first(workspace, false));
    let expected = "1. A: [01 A](01-a/)\n2. Fact check: [Fact check](02-fact-check/)\n3. B: [03 B](03-b/), see [below](#03-b)\n## 03-b\n";
    assert_eq!(
        [fixture.read("CONTEXT.md"), fixture.read("CLAUDE.local.md")],
        [expected, "`03-b/`\n"]
    );
}

#[test]
fn a_bad_plan_touches_nothing() {
    let fixture = Fixture::new(PIPELINE);
    let (workspace, before) = (fixture.workspace(), fixture.snapshot());
    let rename = |name| rename_stage(&workspace, &workspace.stages()[1], name);
    for (refused, reason) in [
        (rename(" "), "needs a name"),
        (rename("../out"), "cannot name a stage"),
        (
            mv(&workspace, "shared/voice.md", "CONTEXT.md"),
            "already exists",
        ),
        (
            mv(&workspace, "shared/voice.md", "../voice.md"),
            "not inside the project",
        ),
        (mv(&workspace, "shared", "shared/in"), "into itself"),
        (
            mv(&workspace, "shared/voice.md", "run.sh/voice.md"),
            "is a file",
        ),
    ] {
        assert!(
            refused.as_ref().unwrap_err().message.contains(reason),
            "{refused:?}"
        );
    }
    let plan = rename("write").unwrap();
    fs::write(fixture.root.join("CONTEXT.md"), "edited meanwhile").unwrap();
    let change = fixture.transaction(&plan).unwrap();
    let refused = fixture.journal().make(&change).unwrap_err();
    assert!(
        refused.message.contains("`CONTEXT.md` has changed since"),
        "{refused}"
    );
    fs::write(
        fixture.root.join("CONTEXT.md"),
        before["CONTEXT.md"].as_ref().unwrap(),
    )
    .unwrap();
    assert_eq!(fixture.snapshot(), before);
}

#[test]
fn the_encoding_and_the_permissions_are_kept() {
    for encoding in [
        Encoding::Utf8 { bom: true },
        Encoding::Utf16 { big_endian: false },
        Encoding::Legacy(encoding_rs::WINDOWS_1252),
    ] {
        let fixture = Fixture::new("//- 01-a/CONTEXT.md\n//- CONTEXT.md");
        let (router, bytes) = (fixture.root.join("CONTEXT.md"), |stage| {
            encoding.encode(&format!("é\r`{stage}/`\r\n")).unwrap()
        });
        fs::write(&router, bytes("01-a")).unwrap();
        #[cfg(unix)]
        fs::set_permissions(&router, std::os::unix::fs::PermissionsExt::from_mode(0o640)).unwrap();
        let permissions = fs::metadata(&router).unwrap().permissions();
        change(&fixture, |workspace| {
            rename_stage(workspace, &workspace.stages()[0], "b")
        });
        assert_eq!(
            (
                fs::read(&router).unwrap(),
                fs::metadata(&router).unwrap().permissions()
            ),
            (bytes("01-b"), permissions)
        );
    }
}

#[test]
fn adapters_are_regenerated_and_hand_edits_are_guarded() {
    let fixture = Fixture::new("//- IDENTITY.md\nStart at `01-a/`.\n//- 01-a/CONTEXT.md");
    change(&fixture, |workspace| sync(workspace, false));
    change(&fixture, |workspace| {
        rename_stage(workspace, &workspace.stages()[0], "b")
    });
    for name in crate::config::AgentFile::USUAL.map(|file| file.name()) {
        assert_eq!(fixture.read(name), adapter::generate("Start at `01-b/`.\n"));
    }
    fs::write(
        fixture.root.join(".cursorrules"),
        fixture.read(".cursorrules") + "Mine.\n",
    )
    .unwrap();
    assert!(
        sync(&fixture.workspace(), false)
            .unwrap_err()
            .message
            .starts_with("`.cursorrules` would lose text")
    );
    change(&fixture, |workspace| sync(workspace, true));
    assert!(sync(&fixture.workspace(), false).unwrap().is_empty());
}

#[test]
fn two_edits_of_one_text_are_an_error() {
    let fixture = Fixture::new(PIPELINE);
    let document = fixture.workspace().sources()[0].document.clone();
    let mut plan = Plan::replacing(&document, crate::text::Span::new(0, 3), "a");
    plan.replace(&document, crate::text::Span::new(0, 3), "a");
    assert_eq!(plan.check(&Default::default(), &fixture.root), Ok(()));
    plan.replace(&document, crate::text::Span::new(2, 4), "b");
    assert!(
        plan.check(&Default::default(), &fixture.root)
            .unwrap_err()
            .message
            .contains("`CLAUDE.md:1` needs two edits that overlap")
    );
}

#[test]
fn ninety_nine_is_an_ordinary_number_in_a_pipeline_that_counts_so_far() {
    let names = |fixture: &Fixture| {
        let workspace = fixture.workspace();
        let last_four = workspace.stages().iter().rev().take(4).rev();
        last_four
            .map(|stage| stage.name())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let stages: Vec<String> = (1..=99)
        .map(|number| format!("//- {number:02}-s{number}/CONTEXT.md"))
        .collect();
    let fixture = Fixture::new(&stages.join("\n"));
    change(&fixture, |workspace| add_after_first(workspace, false));
    assert_eq!(names(&fixture), "97-s96 98-s97 99-s98 100-s99");
    change(&fixture, |workspace| {
        remove_stage(workspace, &workspace.stages()[1], false)
    });
    assert_eq!(names(&fixture), "96-s96 97-s97 98-s98 99-s99");
    fixture.undo().unwrap();
    change(&fixture, |workspace| {
        move_stage(workspace, &workspace.stages()[99], None, true)
    });
    assert_eq!(fixture.workspace().stages()[0].name(), "01-s99");
}

#[test]
fn a_stage_that_is_removed_a_second_time_keeps_its_lines_again() {
    let earlier = "//- stages/03-publish/removed-lines.txt\nOld.";
    let fixture = Fixture::new(&format!("{PIPELINE}\n{earlier}"));
    change(&fixture, |workspace| {
        remove_stage(workspace, &workspace.stages()[2], false)
    });
    let kept = |name| fixture.read(&format!("_archive/removed-stages/03-publish/{name}"));
    assert_eq!(kept("removed-lines.txt"), "Old.\n");
    assert!(kept("removed-lines-2.txt").contains("| 3 | Publish |"));
}

#[test]
fn the_first_row_of_a_table_goes_below_its_header() {
    let table = "## Inputs\n\n| Source | File |\n|-|-|\n";
    let fixture = Fixture::new(&format!("//- 01-a/CONTEXT.md\n{table}\n## Process"));
    change(&fixture, |workspace| {
        let contract = workspace.contracts.of(&workspace.stages()[0]).unwrap();
        Ok(add_input(&contract, "a.md", ""))
    });
    assert_eq!(
        fixture.read("01-a/CONTEXT.md"),
        format!("{table}| Reference | `a.md` |\n\n## Process\n")
    );
}

const PARTY: &str = "
//- .gitignore
/01-notes/input/
//- 01-notes/CONTEXT.md
## Inputs
- `input/[party]-*.md`
## Outputs
- `output/[party]-notes.md`
//- 01-notes/input/ames-call {1,2}.md
//- 01-notes/output/ames-notes.md
//- 02-offer/CONTEXT.md";

#[test]
fn a_private_file_with_braces_in_its_name_is_reopened_as_private() {
    let fixture = Fixture::new(PARTY);
    change(&fixture, |workspace| close_run(workspace, "ames"));
    fs::remove_file(fixture.root.join(".gitignore")).unwrap();
    let call = crate::path::join(&fixture.root, "01-notes/input/ames-call {1,2}.md");
    assert!(!call.exists());
    change(&fixture, |workspace| reopen_run(workspace, "ames"));
    assert!(call.exists() && fixture.workspace().is_git_ignored(&call));
}

#[test]
fn a_run_with_a_folder_that_cannot_be_read_is_not_half_reopened() {
    use crate::disk::faulty::{Call, Faulty};
    let fixture = Fixture::new(PARTY);
    change(&fixture, |workspace| close_run(workspace, "ames"));
    let disk = Faulty::asking(|call, path| {
        if call == Call::List && path.ends_with("ames/01-notes/input") {
            return Err(std::io::ErrorKind::PermissionDenied.into());
        }
        Ok(())
    });
    let workspace = Workspace::at(&crate::index::Index::on(disk), &fixture.root, None).unwrap();
    let refused = reopen_run(&workspace, "ames").unwrap_err();
    assert!(
        refused.message.contains("input` cannot be read"),
        "{refused}"
    );
}

#[test]
fn the_record_of_a_private_output_is_private_wherever_that_goes() {
    let fixture = Fixture::new(
        "//- .gitignore\noutput/\n//- 02-b/CONTEXT.md\n## Inputs\n- `../01-a/output/[party]-notes.md`\n\
        //- 01-a/CONTEXT.md\n## Outputs\n- `output/[party]-notes.md`\n- `output/[party]-log.md`\n\
        //- 01-a/output/ames-notes.md\nNotes.\n//- 01-a/output/ames-log.md\nLog.",
    );
    change(&fixture, |workspace| {
        mark_done(workspace, &workspace.stages()[0], None, false)
    });
    let before = fixture.snapshot();
    // The first leaves its record to the second, which takes that along.
    for (name, folder) in [("ames-log.md", "one"), ("ames-notes.md", "two")] {
        let from = format!("01-a/output/{name}");
        change(&fixture, |workspace| {
            mv(workspace, &from, &format!("{folder}/{name}"))
        });
        let record = crate::runs::record::file_for(&fixture.root.join(folder), Some("ames"));
        assert!(
            !fs::read_to_string(&record).unwrap().contains(name),
            "named"
        );
        assert!(fixture.workspace().is_git_ignored(&record), "{name}");
    }
    fixture.undo().unwrap();
    fixture.undo().unwrap();
    assert_eq!(fixture.snapshot(), before);
}
