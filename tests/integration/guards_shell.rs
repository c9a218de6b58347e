//! What an agent is told after a shell command, whose writes are seen on the disk.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::hooked::{Agent, CONTRACT, NOTES, OFFER, Outcome, TEXT, approved, standing};
use crate::project::{PARTIES, Project};

#[test]
fn a_gate_that_is_passed_is_told_of_and_shown_until_it_is_approved() {
    let project = Project::new(PARTIES);
    let mut agent = Agent::new(&project);
    agent.hooks = 2;
    let outcome = agent.shell("python3 make.py", || project.write(OFFER, TEXT));
    assert_eq!(outcome.decision, "");
    for words in ["went on past `01-notes` for `bell`", "`house.md`"] {
        assert_eq!(outcome.told.matches(words).count(), 1, "{outcome:?}");
    }
    assert!(
        agent
            .shell("python3 make.py", || project.write(OFFER, "Again."))
            .is_silent()
    );
    // The first approval lets older work stand, and this is none.
    for _ in 0..2 {
        assert_eq!(standing(&project, 1)["review"], "due");
        assert_eq!(
            standing(&project, 2)["reason"],
            "it was written before `01-notes` was approved"
        );
        project.run("approve 1 --run ames");
    }
    project.run("approve 1 --run bell");
    assert_eq!(standing(&project, 2)["reason"], Value::Null);
}

#[test]
fn lines_that_a_failing_command_drops_are_told_of_and_kept() {
    let project = approved();
    let agent = Agent::prepared(&project);
    agent.write(OFFER, TEXT);
    project.write(OFFER, format!("{TEXT}Mine.\n"));
    let event = agent.begin("PowerShell", json!({ "command": "Copy-Item a b; throw" }));
    let mut outcome = Outcome::default();
    agent.send("PreToolUse", &event, &mut outcome);
    project.write(OFFER, "Gone.");
    agent.send("PostToolUseFailure", &event, &mut outcome);
    assert!(outcome.told.contains("\"Mine.\""), "{outcome:?}");
    project.run(&format!("restore {OFFER} 2"));
    assert!(project.read(OFFER).contains("Mine."));
}

#[test]
fn a_command_reruns_a_stage_only_by_writing_the_whole_output() {
    let project = approved();
    let agent = Agent::prepared(&project);
    agent.write(OFFER, TEXT);
    project.edit("house.md", "groaning", "laden");
    project.edit(OFFER, "deck", "board");
    agent.shell("echo More. >> offer", || {
        project.write(OFFER, project.read(OFFER) + "More.\n")
    });
    assert_eq!(standing(&project, 2)["state"], "stale");
    assert!(project.run("edits").stdout.contains(", 1 changed"));
    project.edit(OFFER, "board", "deck");
    assert!(project.run("edits").stdout.contains(", 0 changed"));

    agent.shell(&format!("cat > offer <<END\n{TEXT}END"), || {
        project.write(OFFER, TEXT)
    });
    assert_eq!(standing(&project, 2)["state"], "complete");
}

#[test]
fn a_checkout_a_move_and_what_came_before_are_no_work_of_the_agents() {
    let project = Project::new(PARTIES);
    let agent = Agent::new(&project);
    assert!(
        agent
            .shell("git pull", || project.write(OFFER, TEXT))
            .is_silent()
    );
    project.edit(OFFER, "deck", "board");
    assert!(agent.shell("make", || {}).is_silent());
    project.set_time(OFFER, SystemTime::now() - Duration::from_secs(60));
    let rename = || project.rename(OFFER, "stages/02-offer/output/bell-offer-final.md");
    assert!(agent.shell("mv a b", rename).is_silent());
    assert_eq!(standing(&project, 2)["recorded"], false);
}

#[test]
fn only_the_paths_that_a_command_breaks_are_told_of() {
    let project = Project::new(PARTIES);
    project.remove("guests.md");
    let agent = Agent::new(&project);
    assert!(
        agent
            .shell("sed -i …", || project.edit(
                CONTRACT,
                "## Inputs",
                "# Offer\n## Inputs"
            ))
            .is_silent()
    );
    let told = agent
        .shell("sed -i …", || {
            project.edit("house.md", "## Prices", "## Fees")
        })
        .told;
    assert!(
        told.contains("[missing-section]") && !told.contains("guests"),
        "{told}"
    );
    let told = agent
        .shell("mv a b", || project.rename("house.md", "home.md"))
        .told;
    assert_eq!(told.matches("[broken-path]").count(), 2, "{told}");
    assert!(agent.shell("make", || {}).is_silent());
}

#[test]
fn approving_is_asked_about_each_time() {
    let project = Project::new(PARTIES);
    let agent = Agent::new(&project);
    for run in ["ames", "bell"] {
        assert_eq!(
            agent
                .shell(
                    &format!("cd stages && npx icm-lsp approve 1 --run {run}"),
                    || {}
                )
                .decision,
            "ask"
        );
    }
    assert!(agent.shell("grep -r approve .", || {}).is_silent());
}

#[test]
fn a_workspace_is_watched_from_the_folder_above_and_with_no_repository() {
    let project = Project::new(&PARTIES.replace("//- ", "//- work/catering/"));
    project.remove(".git");
    let offer = format!("work/catering/{OFFER}");
    let agent = Agent::new(&project);
    assert_eq!(agent.write(&offer, TEXT).decision, "deny");
    let outcome = agent.shell("./make", || project.write(&offer, TEXT));
    assert!(
        outcome
            .told
            .contains("`work/catering/stages/01-notes/output/bell-notes.md`"),
        "{outcome:?}"
    );
    assert!(project.path("work/catering/.icm").exists() && !project.path(".icm").exists());
}

#[test]
fn a_workspace_that_cannot_be_written_to_leaves_the_others_watched() {
    let both = ["//- a/", "//- b/"].map(|folder| PARTIES.replace("//- ", folder));
    for (broken, sound) in [("a", "b"), ("b", "a")] {
        let project = Project::new(&both.join("\n"));
        project.remove(".git");
        project.write(&format!("{broken}/.icm"), "A file.");
        let offer = format!("{sound}/{OFFER}");
        let outcome = Agent::new(&project).shell("./make", || project.write(&offer, TEXT));
        assert!(outcome.failure.contains("could not check"), "{outcome:?}");
        assert!(outcome.told.contains("bell-notes.md"), "{outcome:?}");
    }
}

#[test]
fn a_command_that_goes_on_to_run_done_has_still_passed_the_gate() {
    for done in ["done 2 --run bell", "done 2 --run bell --rerun"] {
        let project = Project::new(PARTIES);
        let command = format!("python3 make.py && icm-lsp {done}");
        let outcome = Agent::prepared(&project).shell(&command, || {
            // The disk's clock runs a tick behind.
            let start = SystemTime::now();
            let saved = || project.path(OFFER).metadata().unwrap().modified().unwrap();
            project.write(OFFER, TEXT);
            while saved() <= start {
                project.write(OFFER, TEXT);
            }
            assert_eq!(project.run(done).code, 0);
        });
        assert!(outcome.told.contains("went on past"), "{outcome:?}");
        assert_eq!(standing(&project, 1)["review"], "due");
        assert_eq!(project.json("reads 2")["inputs"][0]["read"], "yes");
        let versions = &project.json(&format!("history {OFFER}"))["versions"];
        assert_eq!(
            (&versions[0]["by"], &versions[1]),
            (&json!("agent"), &Value::Null)
        );
    }
}

#[test]
fn an_output_that_is_copied_from_another_runs_is_told_of() {
    let theirs = OFFER.replace("bell", "ames");
    let text = "Mr Ames pays 5,200 for forty guests.\n";
    for (command, made, is_told) in [
        (format!("cp {theirs} {OFFER}"), text, true),
        (
            format!("sed s/Ames/Bell/ {theirs} > {OFFER}"),
            &text.replace("Ames", "Bell"),
            true,
        ),
        (format!("wc {theirs}; python3 make.py"), TEXT, false),
        ("python3 make.py".to_owned(), text, false),
    ] {
        let project = approved();
        project.write(&theirs, text);
        let outcome = Agent::prepared(&project).shell(&command, || project.write(OFFER, made));
        let words = format!("from `{theirs}`, which belongs to another run");
        assert_eq!(
            outcome.told.contains(&words),
            is_told,
            "{command}: {outcome:?}"
        );
    }
}

#[test]
fn an_input_that_the_agents_own_command_made_is_not_unread() {
    let (first, second) = ("# Notes\nForty guests.\n", "# Notes\nFifty guests.\n");
    let python = format!("python3 -c 'open(\"{NOTES}\", \"w\").write({second:?})'");
    let sed = format!("sed -i s/Forty/Fifty/ {NOTES}");
    for (has_read, command, expected) in [
        (false, &python, "yes"),
        (true, &sed, "unknown"),
        (false, &sed, "no"),
    ] {
        let project = Project::new(PARTIES);
        project.write("icm.toml", "[agent]\ngates = \"off\"\n");
        project.write(NOTES, first);
        let agent = Agent::new(&project);
        for file in [CONTRACT, "house.md"]
            .into_iter()
            .chain(has_read.then_some(NOTES))
        {
            agent.read(file);
        }
        agent.shell(command, || project.write(NOTES, second));
        assert_eq!(agent.write(OFFER, TEXT).is_silent(), expected != "no");
        agent.write(OFFER, TEXT);
        assert_eq!(
            project.json("reads 2 --run bell")["inputs"][2]["read"],
            expected
        );
    }
}

#[test]
fn a_write_among_the_records_is_asked_about_after_an_earlier_cd() {
    let project = approved();
    let mut agent = Agent::new(&project);
    agent.event["cwd"] = json!(project.path("stages/01-notes/output/.icm-records"));
    assert!(agent.shell("cat for-bell.run", || {}).is_silent());
    assert_eq!(
        agent.shell("cp for-bell.run for-ames.run", || {}).decision,
        "ask"
    );
}

#[test]
fn a_small_change_is_the_agents_only_if_its_command_accounts_for_it() {
    let (added, changed) = (
        format!("{TEXT}Pay within 30 days.\n"),
        TEXT.replace("one", "two"),
    );
    let shortened = TEXT.replace(" on deck", "");
    for (command, now, by) in [
        ("sleep 60".to_owned(), &added, "unknown"),
        (format!("pandoc {OFFER} -o offer.docx"), &added, "unknown"),
        (format!("pandoc {OFFER} -o offer.docx"), &changed, "unknown"),
        ("make two".to_owned(), &changed, "unknown"),
        ("make".to_owned(), &shortened, "unknown"),
        (
            "printf '\\nPay within 30 days.' >> $f".to_owned(),
            &added,
            "agent",
        ),
        ("sed -i s/one/two/ */*/*/*.md".to_owned(), &changed, "agent"),
        (format!("sed -i 's/o.e/two/' {OFFER}"), &changed, "agent"),
    ] {
        let project = approved();
        let agent = Agent::prepared(&project);
        agent.write(OFFER, TEXT);
        let outcome = agent.shell(&command, || project.write(OFFER, now));
        let history = project.json(&format!("history {OFFER}"));
        assert_eq!(history["versions"][1]["by"], by, "{command}");
        if by == "unknown" {
            assert!(outcome.is_silent(), "{command}: {outcome:?}");
            assert_eq!(agent.write(OFFER, "All new.").decision, "ask", "{command}");
        }
    }
}

#[test]
fn a_line_that_goes_while_a_script_runs_is_told_of() {
    let project = approved();
    let agent = Agent::prepared(&project);
    agent.write(OFFER, TEXT);
    project.write(OFFER, format!("{TEXT}Mine.\n"));
    let told = agent.shell("./tidy", || project.write(OFFER, TEXT)).told;
    assert!(
        told.contains("\"Mine.\". If the command did that"),
        "{told}"
    );
}
