//! Runs, records and gates on the command line.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::project::{CHECKOUT, PARTIES, Project, run_in};

const NOTES: &str = "stages/01-notes/output/ames-notes.md";
const OFFER: &str = "stages/02-offer/output/ames-offer.md";
const OFFER_RECORD: &str = "stages/02-offer/output/.icm-records/ames-offer.md.record";
const OFFER_COPY: &str = "stages/02-offer/output/.icm-records/ames-offer.md.copy";

fn states(project: &Project, run: &str) -> Vec<String> {
    let status = project.json(&format!("status --run {run}"));
    let stages = status["stages"].as_array().unwrap();
    stages
        .iter()
        .map(|stage| stage["state"].as_str().unwrap().to_owned())
        .collect()
}

fn recorded() -> Project {
    let project = Project::new(PARTIES);
    for line in ["done 1 --run ames", "done 2"] {
        let ran = project.run(line);
        assert_eq!(ran.code, 0, "{}", ran.stderr);
    }
    project
}

fn touch_later(project: &Project, name: &str) {
    project.set_time(name, SystemTime::now() + Duration::from_secs(3600));
}

#[test]
fn a_context_holds_one_run_and_says_which() {
    let project = Project::new(PARTIES);
    let named = project.run("context 1 --run Ames").stdout;
    assert!(named.contains("140 guests") && named.contains("No nuts"));
    assert!(!named.contains("260 guests") && !named.contains("No fish"));

    let due = project.run("context 2");
    assert!(due.stdout.contains("260 guests") && !due.stdout.contains("140 guests"));
    assert!(
        due.stderr.contains("run: bell, in which this stage is due"),
        "{}",
        due.stderr
    );
}

#[test]
fn an_unknown_run_gets_the_list_of_runs() {
    let project = Project::new(PARTIES);
    for command in [
        "status",
        "cost",
        "graph",
        "context 1",
        "done 1",
        "approve 1",
    ] {
        let ran = project.run(&format!("{command} --run cole"));
        assert_eq!(ran.code, 2, "{command}");
        assert!(
            ran.stderr.contains("`ames`") && ran.stderr.contains("`bell`"),
            "{}",
            ran.stderr
        );
    }
    assert_eq!(project.run("done 1").code, 2);
    assert!(!project.path("stages/01-notes/output/.icm-records").exists());
}

#[test]
fn a_run_starts_with_its_input_and_leaves_the_others_alone() {
    let project = Project::new(PARTIES);
    project.write("stages/01-notes/input/cole-call.md", "A picnic.");
    touch_later(&project, "stages/01-notes/input/cole-call.md");
    assert_eq!(states(&project, "cole"), ["ready", "waiting"]);
    assert_eq!(states(&project, "ames"), ["complete", "complete"]);
    insta::assert_snapshot!(
        project.run("status").stdout + &project.run("status --run bell").stdout
    );
}

#[test]
fn with_a_record_only_a_change_to_what_was_read_counts() {
    let project = recorded();
    project.write("house.md", project.read("house.md").replace('\n', "\r\n"));
    touch_later(&project, "house.md");
    project.edit("guests.md", "No fish", "No pork");
    assert_eq!(states(&project, "ames"), ["complete", "complete"]);

    project.edit("house.md", "groaning", "laden");
    assert_eq!(states(&project, "ames"), ["complete", "stale"]);
    assert!(
        project
            .run("status --run ames")
            .stdout
            .contains("\"Voice\" in `house.md` has changed")
    );
    assert!(project.run("done 2").stdout.contains("still fine"));
    assert_eq!(states(&project, "ames"), ["complete", "complete"]);
}

#[test]
fn refactorings_keep_a_record_true_and_do_not_freshen_it() {
    for (is_stale, expected) in [(false, "complete"), (true, "stale")] {
        let project = recorded();
        if is_stale {
            project.edit(NOTES, "140", "150");
        }
        for line in [
            "stage rename 1 call",
            "mv house.md#Voice shared/voice.md",
            "mv house.md shared/house.md",
            "stage add sample --before 1",
        ] {
            let ran = project.run(line);
            assert_eq!(ran.code, 0, "{}", ran.stderr);
            assert!(
                states(&project, "ames").ends_with(&["complete".to_owned(), expected.to_owned()]),
                "{line}"
            );
        }
    }
}

#[test]
fn a_record_that_cannot_be_read_is_named_and_never_replaced_in_silence() {
    let hash = "0".repeat(32);
    let only_control_characters = format!("icm-record 1\noutput {hash}\nread {hash} \u{1}\n");
    for (text, why, code) in [
        ("<<<<<<< HEAD\n", "has a merge conflict", 0),
        ("icm-record 1\noutput 12\n", "is damaged", 0),
        (&only_control_characters, "is damaged", 0),
        ("icm-record 2\n", "is of version 2", 2),
    ] {
        let project = recorded();
        project.write(OFFER_RECORD, text);
        let status = project.run("status");
        assert!(
            status.code == 0 && status.stdout.contains(&format!("`{OFFER_RECORD}` {why}")),
            "{}",
            status.stdout
        );
        let done = project.run("done 2");
        assert!(done.code == code && (done.stdout + &done.stderr).contains(why));
        assert_eq!(project.read(OFFER_RECORD) == text, code == 2);
    }
}

#[test]
fn a_gate_is_advice_until_the_first_approval_and_then_holds() {
    let project = Project::new(PARTIES);
    assert!(
        project
            .run("status --run bell")
            .stdout
            .contains("Next: review 01-notes, then run 02-offer")
    );
    project.run("approve 1 --run ames");
    assert_eq!(states(&project, "bell"), ["complete", "waiting"]);
    project.run("approve stages/01-notes/output/bell-notes.md");
    assert_eq!(states(&project, "bell"), ["complete", "ready"]);
    project.edit("stages/01-notes/output/bell-notes.md", "260", "270");
    assert_eq!(states(&project, "bell"), ["complete", "waiting"]);
}

#[test]
fn the_hook_records_only_once_a_person_has() {
    let project = Project::new(PARTIES);
    let event = json!({ "tool_input": { "file_path": project.path(OFFER) } }).to_string();
    assert_eq!(run_in(&project.root, "hook", &event).code, 0);
    assert!(!project.path(OFFER_RECORD).exists());
    project.run("done 1 --run ames");
    assert_eq!(run_in(&project.root, "hook", &event).code, 0);
    assert!(project.read(OFFER_RECORD).contains("house.md # Voice"));
    assert_eq!(project.run("undo --list").stdout.lines().count(), 1);
}

#[test]
fn a_binary_output_is_hashed_and_not_copied() {
    let project = Project::new(PARTIES);
    project.write("stages/02-offer/output/ames-offer.pdf", b"%PDF\0\xff");
    project.run("done 2");
    let kept = |kind: &str| {
        project
            .path(&format!(
                "stages/02-offer/output/.icm-records/ames-offer.pdf.{kind}"
            ))
            .exists()
    };
    assert!(kept("record") && !kept("copy"));
}

#[test]
fn a_copy_is_ignored_with_its_output_and_no_other_is() {
    let project = Project::new(PARTIES);
    project.run("done 1 --run ames");
    project.write(".gitignore", "**/output/ames*\n");
    assert!(project.run("status").stdout.contains("and not its copy"));
    project.run("done 1 --run ames");
    project.run("done 1 --run bell");
    assert_eq!(
        project.read("stages/01-notes/output/.icm-records/.gitignore"),
        "/.gitignore\n/ames-notes.md.*\n"
    );
    assert_eq!(project.json("status")["problems"], json!([]));
}

#[test]
fn a_name_with_a_second_blank_goes_to_the_longest_run_that_fits() {
    for (pattern, tails) in [
        ("[party]-*.md", ["call", "email"].as_slice()),
        ("[party]-[date].md", &["2027-01-03"]),
    ] {
        let project = Project::new(PARTIES);
        project.remove("stages/01-notes/input");
        project.edit("stages/01-notes/CONTEXT.md", "[party]-call.md", pattern);
        project.write("stages/01-notes/output/ames-co-notes.md", "");
        for tail in tails {
            project.write(&format!("stages/01-notes/input/ames-{tail}.md"), "Ours.");
            project.write(
                &format!("stages/01-notes/input/ames-co-{tail}.md"),
                "A rival's.",
            );
        }
        for (run, own, other) in [
            ("ames", "Ours.", "A rival's."),
            ("ames-co", "A rival's.", "Ours."),
        ] {
            let context = project.run(&format!("context 1 --run {run}")).stdout;
            assert!(
                context.matches(own).count() == tails.len() && !context.contains(other),
                "{context}"
            );
        }
    }
}

#[test]
fn a_section_that_may_be_anothers_is_left_out() {
    let project = Project::new(PARTIES);
    project.write(
        "guests.md",
        "## Ames Co\nNo nuts.\n## Ames Holding\nNo fish.",
    );
    let ran = project.run("context 1 --run ames");
    assert!(!ran.stdout.contains("No nuts") && ran.stderr.contains("no section for this run"));
}

#[test]
fn an_agents_small_edit_is_no_new_run() {
    let project = recorded();
    project.edit("house.md", "groaning", "laden");
    project.edit(OFFER, "We will feed", "We feed");
    project.edit(OFFER, "# Offer", "# Our offer");
    let input = json!({ "file_path": project.path(OFFER), "old_string": "# Offer", "new_string": "# Our offer" });
    run_in(
        &project.root,
        "hook",
        &json!({ "tool_name": "Edit", "tool_input": input }).to_string(),
    );
    assert_eq!(states(&project, "ames"), ["complete", "stale"]);
    assert!(
        project
            .read(OFFER_COPY)
            .starts_with("# Our offer\nWe will feed")
    );
    assert_eq!(project.json("edits")["problems"], json!([]));
}

#[test]
fn a_new_copy_is_taken_only_of_a_stale_output_that_is_mostly_new() {
    const SECOND_TRY: &str = "# Offer\nSupper for all is served at eight, in the orchard.\n";
    let project = recorded();
    project.edit("house.md", "groaning", "laden");
    project.edit(OFFER, "groaning", "laden");
    // As after a branch switch.
    touch_later(&project, OFFER);
    assert!(
        project
            .run("done 2")
            .stdout
            .contains("counts as your own edits")
    );
    assert!(project.read(OFFER_COPY).contains("groaning"));

    project.write(OFFER, SECOND_TRY);
    project.run("done 2");
    assert!(project.read(OFFER_COPY).contains("groaning"));

    project.edit("house.md", "laden", "full");
    assert!(
        project
            .run("done 2")
            .stdout
            .contains("in place of the earlier copy")
    );
    assert_eq!(project.read(OFFER_COPY), SECOND_TRY);
}

#[test]
fn a_copy_outlives_its_damaged_record() {
    let project = recorded();
    project.write(OFFER_RECORD, "junk");
    project.edit(OFFER, "groaning", "laden");
    project.run("done 2");
    assert!(project.read(OFFER_COPY).contains("groaning"));
    assert_eq!(project.json("edits")["problems"], json!([]));
}

#[test]
fn an_ignored_input_that_a_clone_lacks_has_not_changed() {
    const CALL: &str = "stages/01-notes/input/ames-call.md";
    let project = recorded();
    let call = project.read(CALL);
    project.remove("stages/01-notes/input");
    assert!(
        project
            .run("status --run ames")
            .stdout
            .contains(&format!("`{CALL}` is gone"))
    );

    project.write(".gitignore", "input/\n");
    assert_eq!(states(&project, "ames"), ["complete", "complete"]);
    project.run("done 1 --run ames");
    project.write(CALL, call);
    assert_eq!(states(&project, "ames"), ["complete", "complete"]);
}

#[test]
fn an_output_of_no_run_is_named_and_completes_none() {
    let project = Project::new(PARTIES);
    project.remove(OFFER);
    project.write(
        "stages/02-offer/output/offer.md",
        "From before there were runs.",
    );
    assert_eq!(states(&project, "ames"), ["complete", "ready"]);
    let problems = project.json("status")["problems"].to_string();
    assert!(
        problems.contains("`stages/02-offer/output/offer.md`"),
        "{problems}"
    );
}

#[test]
fn a_folder_gives_a_run_its_own_files_in_any_spelling_and_names_those_of_no_run() {
    let project = Project::new(PARTIES);
    project.edit("stages/01-notes/CONTEXT.md", "[party]-call.md", "");
    project.write("stages/01-notes/output/ames-co-notes.md", "");
    for (name, text) in [
        ("Ames menu", "Ours."),
        ("Ames Co menu", "A rival's."),
        ("rates", "For all."),
    ] {
        project.write(&format!("stages/01-notes/input/{name}.md"), text);
    }
    let ran = project.run("context 1 --run ames");
    assert!(ran.stdout.contains("Ours.") && !ran.stdout.contains("A rival's."));
    assert!(
        ran.stderr.contains("rates.md (it is of no run"),
        "{}",
        ran.stderr
    );
}

#[test]
fn gates_hold_after_the_approved_output_is_archived() {
    let project = Project::new(PARTIES);
    project.run("approve 1 --run ames");
    assert_eq!(
        project
            .run(&format!("mv {NOTES} _archive/ames-notes.md"))
            .code,
        0
    );
    assert_eq!(states(&project, "bell"), ["complete", "waiting"]);
    assert!(
        project
            .run("context 2 --run bell")
            .stderr
            .contains("has not been approved")
    );
}

#[test]
fn a_stale_stage_that_cannot_run_is_not_next() {
    let project = recorded();
    project.remove(NOTES);
    project.remove("stages/01-notes/input/ames-call.md");
    assert_eq!(states(&project, "ames"), ["waiting", "stale"]);
    assert_eq!(
        project.json("status --run ames")["runs"][0]["next"],
        json!([])
    );
}

#[test]
fn two_inputs_that_change_places_have_changed() {
    let project = Project::new(
        "//- CLAUDE.md\n//- stages/01-a/CONTEXT.md\n## Inputs\n- `input/`\n//- stages/01-a/output/a.md",
    );
    let write = |yes: &str, no: &str| {
        project.write("stages/01-a/input/yes.md", yes);
        project.write("stages/01-a/input/no.md", no);
    };
    write("Rye.", "Spelt.");
    project.run("done 1");
    write("Spelt.", "Rye.");
    assert_eq!(project.json("status")["stages"][0]["state"], "stale");
}

/// The fixture's records are as people have stored them. Never write them again.
#[test]
fn records_of_version_1_are_read() {
    let folder = std::path::Path::new(CHECKOUT).join("fixtures/records-1");
    let status: serde_json::Value =
        serde_json::from_str(&run_in(&folder, "status --format json", "").stdout).unwrap();
    assert_eq!(status["problems"], json!([]));
    let [plan, shop] = [0, 1].map(|at| &status["stages"][at]);
    assert_eq!(
        json!([plan["state"], plan["recorded"], plan["review"]]),
        json!(["complete", true, "approved"])
    );
    assert_eq!(shop["reason"], "\"Suppliers\" in `kitchen.md` has changed");
    assert!(
        run_in(&folder, "edits", "")
            .stdout
            .contains("Of 2 recorded outputs, 1 changed")
    );
}
