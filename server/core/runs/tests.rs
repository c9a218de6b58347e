use std::time::{Duration, SystemTime};

use super::StageState::*;
use super::*;
use crate::testing::Fixture;

const PIPELINE: &str = "
//- .gitignore
output/
//- voice.md
//- 01-a/CONTEXT.md
## Inputs
- `../voice.md`
## Outputs
- `output/[topic]-script.md`
- `output/[topic]-sources.md`
//- 02-b/CONTEXT.md
## Inputs
- `../01-a/output/[topic]-script.md`
## Outputs
- `output/[topic]-spec.md`
//- 02-b/output/README.md
//- 03-c/CONTEXT.md
## Inputs
- `../02-b/output/`
## Outputs
- `output/[topic]-page.md`";

fn write_later(fixture: &Fixture, name: &str, seconds: u64) {
    let file = fixture.root.join(name);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&file, "Written.").unwrap();
    let written = std::fs::File::options().write(true).open(file).unwrap();
    written
        .set_modified(SystemTime::now() + Duration::from_secs(seconds))
        .unwrap();
}

fn states(stages: &[Standing]) -> Vec<StageState> {
    stages.iter().map(|standing| standing.state).collect()
}

#[test]
fn a_run_goes_from_ready_to_complete_to_stale() {
    let fixture = Fixture::new(PIPELINE);
    let status = || Status::of(&fixture.workspace()).stages;
    assert_eq!(states(&status()), [Ready, Waiting, Waiting]);
    write_later(&fixture, "01-a/output/x-script.md", 100);
    assert_eq!(states(&status()), [Complete, Ready, Waiting]);
    assert_eq!(status()[0].lacking, ["output/x-sources.md"]);
    write_later(&fixture, "02-b/output/x-spec.md", 200);
    write_later(&fixture, "03-c/output/x-page.md", 300);
    write_later(&fixture, "01-a/output/x-script.md", 201);
    assert_eq!(
        states(&status()),
        [Complete; 3],
        "a second apart is within the tolerance"
    );
    write_later(&fixture, "01-a/output/x-script.md", 400);
    assert_eq!(states(&status()), [Complete, Stale, Stale]);
    assert_eq!(
        status()[1].reason.as_deref(),
        Some("`01-a/output/x-script.md` changed after its newest output")
    );
    assert_eq!(
        status()[2].reason.as_deref(),
        Some("it reads from `02-b`, which is stale")
    );
}

#[test]
fn each_topic_is_judged_on_its_own() {
    let fixture = Fixture::new(PIPELINE);
    for (name, seconds) in [
        ("01-a/output/old-script.md", 100),
        ("02-b/output/old-spec.md", 200),
        ("01-a/output/new-script.md", 300),
    ] {
        write_later(&fixture, name, seconds);
    }
    let runs = Status::of(&fixture.workspace()).runs;
    let runs: Vec<_> = runs
        .iter()
        .map(|run| (run.name.as_deref().unwrap(), states(&run.stages)))
        .collect();
    assert_eq!(
        runs,
        [
            ("new", vec![Complete, Ready, Waiting]),
            ("old", vec![Complete, Complete, Ready])
        ]
    );
}

/// The state of each stage, for each run by its name.
fn runs(text: &str) -> Vec<(String, Vec<StageState>)> {
    let runs = Status::of(&Fixture::new(text).workspace()).runs;
    runs.into_iter()
        .map(|run| (run.name.unwrap_or_default(), states(&run.stages)))
        .collect()
}

#[test]
fn a_run_may_be_a_folder_in_a_stage_or_outside_them() {
    for (first, second, files) in [
        (
            "stages/01-a/output/[shop]",
            "stages/02-b/output/[shop]",
            ["stages/01-a/output", "stages/02-b/output"],
        ),
        ("runs/<shop>", "runs/<shop>", ["runs", "runs"]),
    ] {
        let [a, b] = files;
        let text = format!(
            "//- stages/01-a/CONTEXT.md\n## Outputs\n- `../../{first}/a.md`
//- stages/02-b/CONTEXT.md\n## Inputs\n- `../../{first}/a.md`\n## Outputs\n- `../../{second}/b.md`
//- {a}/mill/a.md\nA.\n//- {a}/dairy/a.md\nA.\n//- {b}/mill/b.md\nB."
        );
        assert_eq!(
            runs(&text),
            [
                ("dairy".to_owned(), vec![Complete, Ready]),
                ("mill".to_owned(), vec![Complete, Complete])
            ]
        );
    }
}

#[test]
fn a_handoff_in_words_holds_a_stage_up_unless_it_is_optional() {
    for (input, state) in [
        ("The menu from stage 01", Waiting),
        ("The output of the previous stage", Waiting),
        ("The menu from stage 01 (optional)", Ready),
        ("A word from the cook", Ready),
    ] {
        let text = format!(
            "//- 01-a/CONTEXT.md\n## Outputs\n- `output/menu.md`\n//- 02-b/CONTEXT.md\n## Inputs\n- {input}"
        );
        assert_eq!(runs(&text)[0].1, [Ready, state], "{input}");
    }
}

#[test]
fn a_shared_folder_completes_a_stage_and_an_updated_file_does_not() {
    let text = "//- book/index.md\n//- stages/01-a/CONTEXT.md\n## Outputs\n- `../../book/menu.md`\n- `../../book/index.md` (updated)";
    assert_eq!(runs(text)[0].1, [Ready]);
    assert_eq!(
        runs(&format!("{text}\n//- book/menu.md\nSoup."))[0].1,
        [Complete]
    );
}

#[test]
fn a_readme_is_not_the_material_that_a_stage_waits_for() {
    let text = "//- stages/01-a/CONTEXT.md\n## Inputs\n- `input/`\n//- stages/01-a/input/README.md";
    assert_eq!(runs(text)[0].1, [Waiting]);
    assert_eq!(
        runs(&format!("{text}\n//- stages/01-a/input/order.md"))[0].1,
        [Ready]
    );
}

#[test]
fn a_file_that_each_stage_rewrites_is_needed_from_the_first() {
    let reworks = "## Inputs\n- `../work/menu.md`\n## Outputs\n- `../work/menu.md`";
    let text = format!(
        "//- 01-a/CONTEXT.md\n## Outputs\n- `../work/menu.md`\n//- 02-b/CONTEXT.md\n{reworks}\n//- 03-c/CONTEXT.md\n{reworks}"
    );
    assert_eq!(runs(&text)[0].1, [Ready, Waiting, Waiting]);
}

#[test]
fn a_stage_that_waits_names_a_step_that_can_be_taken_now() {
    let steps = |text: &str| {
        let fixture = Fixture::new(text);
        let workspace = fixture.workspace();
        let stages = Status::of(&workspace).stages;
        Vec::from_iter(stages.iter().filter_map(|stage| stage.step(&workspace)))
    };
    assert_eq!(
        steps(PIPELINE),
        ["Run it", "Run 01-a first", "Run 01-a first"]
    );
    assert_eq!(
        steps(&PIPELINE.replace("`../voice.md`", "`input/[topic]-call.md`")),
        [
            "Supply what it needs",
            "Supply what 01-a needs",
            "Supply what 01-a needs"
        ]
    );
}

#[test]
fn without_an_outputs_section_a_stage_has_written_what_its_steps_name_in_its_folder() {
    let text = "//- cook.md
//- stages/01-a/CONTEXT.md
# Menus
1. Write the menu to `01-a/[season]/[day]-menu.md`.
2. Write any doubt to `../../cook.md`.
//- stages/01-a/summer/notes.md";
    assert_eq!(runs(text)[0].1, [Ready]);
    let written = format!("{text}\n//- stages/01-a/summer/monday-menu.md\nSoup.");
    assert_eq!(runs(&written)[0].1, [Complete]);
}

#[test]
fn material_is_waited_for_even_if_its_folder_is_not_there() {
    for (input, state) in [
        ("`input/[shop]-call.md`", Waiting),
        ("`input/order.md`", Waiting),
        ("`input/order.md` (optional)", Ready),
    ] {
        let text = format!("//- stages/01-a/CONTEXT.md\n## Inputs\n- {input}");
        assert_eq!(runs(&text)[0].1, [state], "{input}");
    }
}

#[test]
fn an_editors_backup_is_no_output() {
    let fixture = Fixture::new(PIPELINE);
    for name in [
        "x-script.md",
        "x-script.md~",
        "x-script.md.bak",
        "x-script.md.orig",
        "#x-script.md#",
        "x-db.bak",
    ] {
        write_later(&fixture, &format!("01-a/output/{name}"), 0);
    }
    let workspace = fixture.workspace();
    let outputs = outputs_of(&workspace, &workspace.stages()[0]);
    let names = outputs.iter().map(|file| crate::path::name(file));
    assert!(names.eq(["x-db.bak", "x-script.md"]), "{outputs:?}");
}

#[test]
fn a_stale_stage_that_cannot_run_is_not_skipped() {
    let fixture = Fixture::new(PIPELINE);
    for name in [
        "01-a/output/x-script.md",
        "01-a/output/x-sources.md",
        "02-b/output/x-spec.md",
    ] {
        write_later(&fixture, name, 100);
    }
    let contract = fixture.read("02-b/CONTEXT.md").replace("-script", "-notes");
    let file = fixture.root.join("02-b/CONTEXT.md");
    std::fs::write(&file, contract).unwrap();
    let saved = std::fs::File::options().write(true).open(file).unwrap();
    saved
        .set_modified(SystemTime::now() + Duration::from_secs(200))
        .unwrap();
    let workspace = fixture.workspace();
    let run = &Status::of(&workspace).runs[0];
    assert_eq!(states(&run.stages), [Complete, Stale, Ready]);
    let why = run.advice(&workspace).unwrap_err();
    assert!(
        why.starts_with("Nothing can run yet: 02-b is stale"),
        "{why}"
    );
}

#[test]
fn a_file_with_nothing_in_it_is_no_output() {
    let text = "//- 01-a/CONTEXT.md\n## Outputs\n- `output/a.md`\n//- 02-b/CONTEXT.md\n## Inputs\n- `../01-a/output/a.md`";
    for (bytes, expected) in [
        (&b""[..], [Ready, Waiting]),
        (b" \r\n\t\n", [Ready, Waiting]),
        (b"\xef\xbb\xbf\n", [Ready, Waiting]),
        (b"\xff\xfe\n\0", [Ready, Waiting]),
        (b"0", [Complete, Ready]),
    ] {
        let fixture = Fixture::new(&format!("{text}\n//- 01-a/output/a.md"));
        std::fs::write(fixture.root.join("01-a/output/a.md"), bytes).unwrap();
        assert_eq!(states(&Status::of(&fixture.workspace()).stages), expected);
    }
}

#[test]
fn an_empty_file_that_is_promised_is_no_output_whatever_its_kind() {
    for name in ["report.json", "page.html", "build.py"] {
        let text = format!(
            "//- stages/01-a/CONTEXT.md\n## Outputs\n- `output/{name}`\n//- stages/01-a/output/{name}"
        );
        assert_eq!(runs(&text)[0].1, [Ready], "{name}");
    }
}

#[test]
fn code_may_be_empty_and_a_document_may_not() {
    for (name, state) in [
        ("__init__.py", Complete),
        ("a.pdf", Ready),
        ("a.TXT", Ready),
        ("a.svg", Ready),
    ] {
        let text = format!("//- stages/01-a/CONTEXT.md\n//- stages/01-a/output/{name}");
        assert_eq!(runs(&text)[0].1, [state], "{name}");
    }
}

#[test]
fn a_runs_promised_file_may_not_be_empty() {
    let text =
        "//- 01-a/CONTEXT.md\n## Outputs\n- `output/[client].md`\n//- 01-a/output/ames.md\nA.
//- 02-b/CONTEXT.md\n## Outputs\n- `output/[client].html`\n//- 02-b/output/ames.html";
    assert_eq!(runs(text)[0].1, [Complete, Ready]);
}

#[test]
fn in_a_store_that_stages_share_each_is_completed_by_its_own_file() {
    for store in [
        "store",
        "shared",
        "docs",
        "output",
        "references",
        "wiki/pages",
    ] {
        for (first, second) in [
            ("- `../../@/plan.md`", "- `../../@/log.md`"),
            ("- `@/plan.md`", "- `@/log.md`"),
            ("- `plan.md` in `../../@/`", "- `log.md` in `../../@/`"),
            ("- `../../@/plan.md`", "- `../../@/`"),
            (
                "- `../../@/plan.md`\n- `../../@/index.md` (updated)",
                "- `../../@/log.md`",
            ),
        ] {
            if store == "output" && !first.contains("..") {
                continue;
            }
            let text = format!(
                "//- stages/01-a/CONTEXT.md\n## Outputs\n{first}\n//- stages/01-a/output/.gitkeep
//- stages/02-b/CONTEXT.md\n## Inputs\n- `../../@/plan.md`\n## Outputs\n{second}\n//- @/.gitkeep"
            );
            let with = |files: &str| {
                runs(&format!("{text}{files}").replace('@', store))
                    .remove(0)
                    .1
            };
            assert_eq!(with("")[0], Ready, "{store} {first}");
            assert_eq!(
                with("\n//- @/plan.md\nA."),
                [Complete, Ready],
                "{store} {first} {second}"
            );
            if second.contains("log.md") {
                let both = with("\n//- @/plan.md\nA.\n//- @/log.md\nB.");
                assert_eq!(both, [Complete; 2], "{store} {second}");
            }
        }
    }
}

/// Two stages, of which the first has this input.
fn for_clients(input: &str, files: &str) -> Fixture {
    Fixture::new(&format!(
        "//- 01-a/CONTEXT.md\n## Inputs\n- `../{input}`\n## Outputs\n- `output/[client]-notes.md`
//- 02-b/CONTEXT.md\n## Inputs\n- `../01-a/output/[client]-notes.md`\n## Outputs\n- `output/[client]-offer.md`
//- 01-a/output/ames-notes.md\nNotes.\n{files}"
    ))
}

fn states_in(fixture: &Fixture, run: &str) -> Vec<StageState> {
    states(&Status::of(&fixture.workspace().in_run(Some(run)).unwrap()).stages)
}

#[test]
fn a_file_that_a_run_is_not_given_never_makes_it_stale() {
    let bell = "//- 01-a/output/bell-notes.md\nNotes.\n//- shared/voice.md\nPlain.";
    for (input, file, state_of_bell) in [
        ("shared/", "shared/bell-prices.md", Stale),
        ("shared/", "shared/bell-contract.pdf", Stale),
        (
            "input/[client]-call.md",
            "input/_template-call.md",
            Complete,
        ),
    ] {
        let fixture = for_clients(input, bell);
        write_later(&fixture, file, 100);
        let first = |run| states_in(&fixture, run)[0];
        assert_eq!(
            ["ames", "bell"].map(first),
            [Complete, state_of_bell],
            "{file}"
        );
    }
}

#[test]
fn a_form_does_not_stand_in_for_a_runs_input() {
    let files = "//- input/_template-call.md\nForm.\n//- 02-b/output/bell-offer.md\nOffer.";
    let fixture = for_clients("input/[client]-call.md", files);
    assert_eq!(states_in(&fixture, "bell")[0], Waiting);
}

#[test]
fn one_runs_file_that_is_listed_by_name_serves_every_run() {
    let files = "//- input/ames-call.md\nCall.\n//- input/bell-call.md\nCall.";
    let fixture = for_clients("input/[client]-call.md`\n- `../input/ames-call.md", files);
    assert_eq!(states_in(&fixture, "bell")[0], Ready);
}

#[test]
fn a_form_is_no_input_before_the_first_run_either() {
    let fixture = for_clients(
        "input/[client]-call.md",
        "//- input/template-call.md\nForm.",
    );
    std::fs::remove_file(fixture.root.join("01-a/output/ames-notes.md")).unwrap();
    assert_eq!(states(&Status::of(&fixture.workspace()).stages)[0], Waiting);
}
