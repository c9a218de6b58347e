//! Starting, closing and reopening a run.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::{PARTIES, Project};

const NOTES: &str = "stages/01-notes/CONTEXT.md";
const INPUT: &str = "stages/01-notes/input";
const CALL: &str = "`input/[party]-call.md`";
const OFFER: &str = "stages/02-offer/output/ames-offer.md";

#[track_caller]
fn succeed(project: &Project, line: &str) -> String {
    let ran = project.run(line);
    assert_eq!(ran.code, 0, "{line}: {}{}", ran.stdout, ran.stderr);
    ran.stdout
}

#[track_caller]
fn refuse(project: &Project, line: &str, message: &str) {
    let (before, ran) = (tree(project), project.run(line));
    assert!(
        ran.code == 2 && ran.stderr.contains(message),
        "{line}: {}{}",
        ran.stdout,
        ran.stderr
    );
    assert!(tree(project) == before, "`{line}` wrote");
}

/// Each file with its bytes and its time, and each folder, without what git and the journal keep.
fn tree(project: &Project) -> BTreeMap<String, Option<(Vec<u8>, SystemTime)>> {
    let (mut all, mut waiting) = (BTreeMap::new(), vec![project.root.clone()]);
    while let Some(path) = waiting.pop() {
        let name = icm_core::path::relative(&project.root, &path);
        if path.is_file() {
            let time = path.metadata().unwrap().modified().unwrap();
            all.insert(name, Some((fs::read(&path).unwrap(), time)));
        } else if name != ".icm" && name != ".git" {
            all.insert(name, None);
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        }
    }
    all
}

fn runs(project: &Project) -> Vec<String> {
    let status = project.json("status");
    let runs = status["runs"].as_array().unwrap().iter();
    runs.filter_map(|run| Some(run["topic"].as_str()?.to_owned()))
        .collect()
}

fn stages(project: &Project, run: &str) -> Value {
    project.json(&format!("status --run {run}"))["runs"][0]["stages"].take()
}

/// The state and the review of each stage.
fn states(project: &Project, run: &str) -> Vec<String> {
    let describe = |stage: &Value| {
        let words = [&stage["state"], &stage["review"]].map(Value::as_str);
        Vec::from_iter(words.into_iter().flatten()).join(" ")
    };
    stages(project, run)
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

/// The caterer's, whose first stage reads these in place of the call.
fn reading(paths: &[&str]) -> Project {
    let project = Project::new(PARTIES);
    let rows = Vec::from_iter(paths.iter().map(|path| format!("`{path}`")));
    project.edit(NOTES, CALL, &rows.join(" | Full file |\n| "));
    project.write("../Talk.txt", "Forty guests.\r\n");
    project
}

#[test]
fn a_file_is_copied_to_where_the_first_stage_reads_it() {
    for (input, copy) in [
        ("input/[party]-call.md", "input/cole-call.md"),
        ("input/[party]-call.*", "input/cole-call.txt"),
        ("input/[party]-call.{pdf,txt}", "input/cole-call.txt"),
        ("input/[party]-*.md", "input/cole-Talk.md"),
        ("input/[party]/call.md", "input/cole/call.md"),
        ("input/[party]/", "input/cole/Talk.txt"),
        ("input/", "input/cole/Talk.txt"),
        ("input/*.md", "input/cole-Talk.md"),
    ] {
        let project = reading(&[input]);
        let (before, bell) = (tree(&project), succeed(&project, "context 1 --run bell"));
        succeed(&project, "run new cole ../Talk.txt");
        assert_eq!(
            project.read(&format!("stages/01-notes/{copy}")),
            project.read("../Talk.txt")
        );
        assert_eq!(runs(&project), ["ames", "bell", "cole"], "{input}");
        assert_eq!(states(&project, "cole"), ["ready", "waiting"], "{input}");
        assert!(succeed(&project, "context 1 --run cole").contains("Forty guests"));
        assert_eq!(succeed(&project, "context 1 --run bell"), bell, "{input}");
        succeed(&project, "undo");
        assert!(tree(&project) == before, "{input}");
    }
}

#[test]
fn a_large_file_is_copied_byte_for_byte_and_stays_out_of_the_journal() {
    let project = reading(&["input/[party]-call.*"]);
    let bytes = Vec::from_iter((0..3_000_000_u32).map(|at| (at % 251) as u8));
    project.write("../call.mp3", &bytes);
    succeed(&project, "run new cole ../call.mp3");
    assert!(fs::read(project.path(&format!("{INPUT}/cole-call.mp3"))).unwrap() == bytes);
    let journal = project.path(".icm/undo").read_dir().unwrap();
    assert!(
        journal
            .map(|entry| entry.unwrap().metadata().unwrap().len())
            .sum::<u64>()
            < 2_000
    );
}

/// A PDF of one page with one line.
fn pdf(line: &str) -> String {
    let text = format!("BT /F 12 Tf 72 700 Td ({line}) Tj ET");
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        &format!("<</Length {}>>\nstream\n{text}\nendstream", text.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ];
    let (mut body, mut table) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", body.len());
        body += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let end = format!(
        "trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n",
        body.len()
    );
    format!("{body}xref\n0 6\n0000000000 65535 f \n{table}{end}")
}

#[test]
fn a_document_for_a_markdown_place_is_kept_beside_its_text() {
    let project = reading(&["../../briefs/[party].md"]);
    project.write("../Call.pdf", pdf("Forty guests."));
    project.write("../Torn.pdf", "%PDF-1.4");
    refuse(&project, "run new cole ../Torn.pdf", "`Torn.pdf` ");
    succeed(&project, "run new cole ../Call.pdf");
    assert_eq!(project.read("briefs/cole.pdf"), project.read("../Call.pdf"));
    assert!(succeed(&project, "context 1 --run cole").contains("Forty guests."));
    let is_told = || {
        let ran = project.run("context 1 --run cole");
        ran.stderr.contains("cole.pdf (it is newer than `cole.md`")
    };
    project.set_time(
        "briefs/cole.md",
        SystemTime::now() - Duration::from_secs(60),
    );
    assert!(!is_told());
    project.write("briefs/cole.pdf", pdf("Sixty guests."));
    assert!(is_told());
    succeed(&project, "run close cole");
    assert!(project.path("_closed-runs/cole/briefs/cole.pdf").is_file());
}

#[test]
fn the_first_run_has_the_name_that_was_typed() {
    for input in ["input/[party]-*.md", "input/"] {
        let project = reading(&[input]);
        for folder in [INPUT, "stages/01-notes/output", "stages/02-offer/output"] {
            project.remove(folder);
        }
        project.write("../site-visit.md", "Forty guests.");
        succeed(&project, "run new cole ../site-visit.md");
        assert_eq!(runs(&project), ["cole"], "{input}");
        assert_eq!(states(&project, "cole"), ["ready", "waiting"], "{input}");
    }
}

#[test]
fn an_undo_deletes_no_copy_that_was_edited_or_is_the_only_one_left() {
    let project = reading(&["input/[party]-call.md"]);
    succeed(&project, "run new cole ../Talk.txt");
    project.rename("../Talk.txt", "../Gone.txt");
    refuse(&project, "undo", "is all that is left of `../Talk.txt`");
    project.rename("../Gone.txt", "../Talk.txt");
    project.write(&format!("{INPUT}/cole-call.md"), "Fifty guests.");
    refuse(&project, "undo", "has changed since");
}

#[test]
fn several_places_go_by_name_and_type_or_are_asked_for() {
    let project = reading(&["input/[party]-call.md", "input/[party]-menu.*"]);
    project.write("../menu-v2.md", "Soup.");
    project.write("../scan.png", [0, 1]);
    refuse(
        &project,
        "run new cole ../Talk.txt",
        &format!(
            "choose `{INPUT}/cole-call.md` or `{INPUT}/cole-menu.*` or `{INPUT}/` (read by no stage) with --as"
        ),
    );
    refuse(
        &project,
        "run new cole ../scan.png --as call",
        "is a different type of file",
    );
    refuse(
        &project,
        "run new cole ../Talk.txt --as cole",
        "does not match exactly one place",
    );
    refuse(
        &project,
        "run new cole ../Talk.txt ../menu-v2.md --as call --as call",
        "two things would be named",
    );
    for (line, copies) in [
        ("cole ../Talk.txt --as menu", ["cole-menu.txt"].as_slice()),
        (
            "dunn ../Talk.txt ../menu-v2.md",
            &["dunn-call.md", "dunn-menu.md"],
        ),
        (
            "eden ../scan.png ../Talk.txt",
            &["eden-menu.png", "eden-call.md"],
        ),
    ] {
        succeed(&project, &format!("run new {line}"));
        for copy in copies {
            assert!(project.path(&format!("{INPUT}/{copy}")).is_file(), "{copy}");
        }
    }
}

#[test]
fn a_file_goes_to_the_input_folder_before_a_runs_own_reference() {
    let project = reading(&["../../clients/[party].md", "input/[party]-call.md"]);
    succeed(&project, "run new cole ../Talk.txt");
    assert!(project.path(&format!("{INPUT}/cole-call.md")).is_file());
}

#[test]
fn a_run_without_files_waits_for_them_and_can_be_closed() {
    let project = Project::new(PARTIES);
    succeed(&project, "run new Müller&Söhne");
    assert_eq!(runs(&project), ["Müller&Söhne", "ames", "bell"]);
    assert_eq!(states(&project, "mueller-soehne"), ["waiting", "waiting"]);
    project.write(&format!("{INPUT}/müller-söhne-call.md"), "Ten guests.");
    assert_eq!(states(&project, "Müller&Söhne"), ["ready", "waiting"]);
    succeed(&project, "run close mueller-und-soehne");
    assert_eq!(runs(&project), ["ames", "bell"]);
}

#[test]
fn a_name_that_would_do_harm_is_refused() {
    let project = reading(&["input/[party]-call.md", "../../clients/"]);
    project.write("clients/ames.md", "No nuts.");
    project.write("clients/bell.md", "No fish.");
    project.write("stages/01-notes/output/ames-notes-draft.md", "Barn.");
    succeed(&project, "run close bell");
    for (name, message) in [
        ("a/b", "cannot contain `/`"),
        ("..", "must start with a letter"),
        ("_cole", "must start with a letter"),
        ("[cole]", "cannot contain `[`"),
        ("cole?", "Windows does not allow"),
        ("NUL", "for a device"),
        ("template", "mistaken for a template"),
        ("AMES", "there is a run `ames` already"),
        ("Bell.", "there is a closed run `bell`"),
        (
            "draft",
            "would change which run `stages/01-notes/output/ames-notes-draft.md` belongs to",
        ),
    ] {
        refuse(&project, &format!("run new {name} ../Talk.txt"), message);
    }
    refuse(&project, "run new cole ../Walk.txt", "did you mean");
    refuse(
        &Project::new(crate::project::SMALL),
        "run new cole",
        "put a blank in the contracts' paths",
    );
}

#[test]
fn a_closed_run_takes_all_that_is_its_own_and_comes_back_as_it_was() {
    let project = reading(&["input/", "../../clients/"]);
    project.edit(NOTES, "[party]", "[client]");
    project.edit("stages/02-offer/CONTEXT.md", "[party]", "[client]");
    let own = [
        "clients/ames/.hidden",
        "clients/ames/terms.md",
        "stages/01-notes/input/Ames site visit.md",
        "stages/02-offer/output/ames-offer (conflicted copy).md",
        "stages/02-offer/output/ames-offer.md.bak",
    ];
    let others = [
        "clients/terms.md",
        "clients/bell/terms.md",
        "stages/01-notes/input/ames-vs-bell.md",
        "stages/01-notes/input/ames-co-call.md",
    ];
    for file in own.iter().chain(&others) {
        project.write(file, "Text.");
    }
    project.write(
        "CLAUDE.md",
        "# Catering\nRead `notes.md`.\n\nAmes has [special terms](clients/ames/terms.md).\n",
    );
    project.write(
        "notes.md",
        "See [the terms](clients/ames/terms.md) and [[Ames site visit]].\n",
    );
    for line in [
        "done 1 --run ames",
        "approve 1 --run ames",
        "done 1 --run bell",
    ] {
        succeed(&project, line);
    }
    // With no record, only its time says that the offer is stale.
    project.set_time(OFFER, SystemTime::now() - Duration::from_secs(600));
    let (before, status, rules) = (
        tree(&project),
        project.json("status"),
        project.rules("check --hints"),
    );
    let (bell, context) = (
        stages(&project, "bell"),
        succeed(&project, "context 1 --run bell"),
    );
    assert_eq!(states(&project, "ames"), ["complete approved", "stale"]);

    let told = succeed(&project, "run close Ames");
    assert!(
        told.contains("may belong to another run: `stages/01-notes/input/ames-vs-bell.md`\n"),
        "{told}"
    );
    let record = "stages/01-notes/output/.icm-records/for-ames.run";
    for file in own.iter().chain(&[OFFER, record]) {
        assert!(
            !project.path(file).exists()
                && project.path(&format!("_closed-runs/ames/{file}")).is_file(),
            "{file}"
        );
    }
    assert!(others.iter().all(|file| project.path(file).is_file()));
    assert_eq!(runs(&project), ["ames-co", "bell"]);
    assert_eq!(stages(&project, "bell"), bell);
    assert_eq!(succeed(&project, "context 1 --run bell"), context);
    assert_eq!(project.rules("check --hints"), rules);
    assert!(succeed(&project, "run list").ends_with("closed  ames  (_closed-runs/ames)\n"));
    refuse(&project, "context 1 --run ames", "the run `ames` is closed");

    let closed = Vec::from_iter(tree(&project).into_keys());
    succeed(&project, "run reopen ames");
    assert!(tree(&project) == before);
    assert_eq!(project.json("status"), status);
    succeed(&project, "undo");
    assert_eq!(Vec::from_iter(tree(&project).into_keys()), closed);
    succeed(&project, "undo");
    assert!(tree(&project) == before);
}

#[test]
fn files_above_the_workspace_and_records_of_version_1_are_closed_too() {
    let project = Project::new(&PARTIES.replace("//- ", "//- shop/"));
    project.edit(
        &format!("shop/{NOTES}"),
        CALL,
        "`../../../calls/[party].md`",
    );
    project.write("calls/ames.md", "Call.");
    let old_record = "stages/02-offer/output/.icm-records/ames-offer.md.copy";
    project.write(&format!("shop/{old_record}"), "Offer.");
    let before = tree(&project);
    succeed(&project, "run close ames");
    for file in ["_above/calls/ames.md", old_record] {
        assert!(
            project
                .path(&format!("shop/_closed-runs/ames/{file}"))
                .is_file()
        );
    }
    succeed(&project, "run reopen ames");
    assert!(tree(&project) == before);
}

#[test]
fn no_folder_and_no_pattern_leads_into_a_closed_run() {
    let project = reading(&["input/[party]-call.md", "../../**/*.md", "../../"]);
    succeed(&project, "run close ames");
    assert!(!succeed(&project, "context 1 --run bell").contains("barn"));
}

#[test]
fn a_file_that_every_run_reads_stays_and_keeps_no_run_open() {
    let project = reading(&["input/[party]-call.md", "input/ames-call.md"]);
    succeed(&project, "done 1 --run bell");
    let told = succeed(&project, "run close ames");
    assert!(
        told.contains(&format!("read them too: `{INPUT}/ames-call.md`")),
        "{told}"
    );
    assert_eq!(runs(&project), ["bell"]);
    assert_eq!(states(&project, "bell")[0], "complete due");
    succeed(&project, "run reopen ames");
    assert_eq!(states(&project, "ames"), ["complete", "complete"]);
}

#[test]
fn a_stage_that_works_for_all_runs_does_not_turn_stale() {
    let project = Project::new(PARTIES);
    project.write(
        "stages/03-sum/CONTEXT.md",
        "## Inputs\n- `../01-notes/output/`\n## Outputs\n- `output/sum.md`\n",
    );
    project.write("stages/03-sum/output/sum.md", "400 guests.");
    succeed(&project, "done 3");
    succeed(&project, "run close ames");
    assert_eq!(states(&project, "bell")[2], "complete");
}

#[test]
fn closing_the_only_subfolder_of_a_reference_changes_nothing_for_the_others() {
    let project = Project::new(PARTIES);
    project.edit(NOTES, "## Process", "| `../../venues/` | All |\n## Process");
    project.write("venues/all.md", "Bring a tent.");
    project.write("venues/ames/barn.md", "It leaks.");
    succeed(&project, "done 1 --run bell");
    let before = succeed(&project, "context 1 --run bell");
    succeed(&project, "run close ames");
    assert!(!project.path("venues/ames").exists());
    assert_eq!(succeed(&project, "context 1 --run bell"), before);
    assert_eq!(states(&project, "bell")[0], "complete due");
}

#[test]
fn gates_hold_when_the_only_approvals_have_left_with_their_run() {
    let project = Project::new(PARTIES);
    succeed(&project, "approve 1 --run ames");
    succeed(&project, "run close ames");
    assert_eq!(states(&project, "bell"), ["complete due", "waiting"]);
    assert!(!succeed(&project, "approve 1 --run bell").contains("first approval"));
}

#[test]
fn a_gate_that_a_closed_run_had_passed_is_not_reopened_by_the_first_approval() {
    let project = Project::new(PARTIES);
    for line in ["run close ames", "approve 1 --run bell", "run reopen ames"] {
        succeed(&project, line);
    }
    assert_eq!(states(&project, "ames"), ["complete", "complete"]);
}

#[test]
fn a_run_that_is_known_only_by_the_shape_of_anothers_name_outlasts_that() {
    let project = reading(&["input/"]);
    project.write(&format!("{INPUT}/cole-call.md"), "Ten guests.");
    for line in ["run close ames", "run close bell", "stage rename 1 calls"] {
        succeed(&project, line);
    }
    assert_eq!(runs(&project), ["cole"]);
}

#[test]
fn a_run_comes_back_into_stages_that_have_other_names_and_numbers() {
    let project = Project::new(PARTIES);
    for line in [
        "done 1 --run ames",
        "approve 1 --run ames",
        "done 2 --run ames",
        "run close ames",
        "stage rename 2 quote",
        "stage rename 1 offer",
        "stage add welcome --before 1",
        "run reopen ames",
    ] {
        succeed(&project, line);
    }
    assert_eq!(
        states(&project, "ames")[1..],
        ["complete approved", "complete"]
    );
    assert!(succeed(&project, "history stages/03-quote/output/ames-offer.md").contains('1'));
    assert!(!project.path("_closed-runs").exists());
}

#[test]
fn a_run_comes_back_to_an_input_folder_and_an_output_that_were_renamed() {
    let project = Project::new(PARTIES);
    project.write(&format!("{INPUT}/ames-call.pdf"), pdf("The call."));
    for line in [
        "approve 1 --run ames",
        "done 2 --run ames",
        "run close ames",
        "mv stages/01-notes/input stages/01-notes/inbox",
        "mv stages/01-notes/output/[party]-notes.md stages/01-notes/output/[party].md",
        "stage rename 1 calls",
    ] {
        succeed(&project, line);
    }
    let closed = tree(&project);
    succeed(&project, "run reopen ames");
    assert_eq!(states(&project, "ames"), ["complete approved", "complete"]);
    for file in [
        "inbox/ames-call.md",
        "inbox/ames-call.pdf",
        "output/ames.md",
    ] {
        let file = format!("stages/01-calls/{file}");
        assert!(project.path(&file).is_file(), "{file}");
    }
    assert!(succeed(&project, "history stages/01-calls/output/ames.md").contains("approved"));
    succeed(&project, "undo");
    assert!(tree(&project).keys().eq(closed.keys()));
}

#[test]
fn an_approval_follows_an_output_that_has_been_given_a_folder() {
    let project = Project::new(PARTIES);
    for line in [
        "approve 1 --run ames",
        "run close ames",
        "mv stages/01-notes/output/[party]-notes.md stages/01-notes/output/[party]/notes.md",
        "run reopen ames",
    ] {
        succeed(&project, line);
    }
    assert_eq!(states(&project, "ames")[0], "complete approved");
}

#[test]
fn a_file_keeps_its_name_while_another_runs_does() {
    let project = Project::new(PARTIES);
    succeed(&project, "run close ames");
    project.edit(NOTES, "[party]-notes.md", "[party]-menu.md");
    succeed(&project, "run reopen ames");
    assert!(
        project
            .path("stages/01-notes/output/ames-notes.md")
            .is_file()
    );
}

#[test]
fn the_files_of_a_removed_stage_go_where_that_went() {
    let project = Project::new(PARTIES);
    succeed(&project, "run close ames");
    succeed(&project, "stage remove 2");
    assert!(succeed(&project, "run reopen ames").contains("the stage `02-offer` is gone"));
    assert!(
        project
            .path("_archive/removed-stages/02-offer/output/ames-offer.md")
            .is_file()
    );
}

#[test]
fn nothing_is_overwritten() {
    let project = Project::new(PARTIES);
    refuse(&project, "run reopen ames", "is open already");
    refuse(&project, "run close cole", "there is no run `cole`");
    succeed(&project, "run close ames");
    refuse(&project, "run close ames", "is closed");
    project.write(OFFER, "Another offer.");
    refuse(
        &project,
        "run reopen ames",
        &format!("`{OFFER}` already exists"),
    );
    refuse(
        &project,
        "run close ames",
        "holds a closed run of this name",
    );
    project.remove(OFFER);
    project.write("_closed-runs/ames/.icm-closed.toml", "version = 2\n");
    refuse(&project, "run reopen ames", "update icm-lsp");
}

#[test]
fn an_editor_that_cannot_be_asked_to_save_must_have_saved() {
    let project = Project::new(PARTIES);
    let (mut client, before) = (Client::start(&project), tree(&project));
    client.open_with(OFFER, "Typed, and not saved.");
    let arguments = json!({ "command": "icm.closeRun", "arguments": [{ "run": "ames" }] });
    let id = client.send("workspace/executeCommand", arguments);
    let message = client.reply(id)["error"]["message"].to_string();
    assert!(message.contains("has unsaved text"), "{message}");
    assert!(tree(&project) == before);
}

#[cfg(unix)]
#[test]
fn a_tracked_file_in_an_ignored_folder_stays_in_gits_sight() {
    let project = Project::new(PARTIES);
    project.write(NOTES, project.read(NOTES).replace(CALL, "`input/[party]/`"));
    for name in ["mail/sent.md", "mail/private.md", "photos/a.md"] {
        project.write(&format!("{INPUT}/ames/{name}"), "Text.\n");
    }
    project.write(".gitignore", "input/\n");
    let git = |line: &str| crate::git::git(&project.root, line);
    git("init --quiet");
    git(&format!("add --force {INPUT}/ames/mail/sent.md"));
    succeed(&project, "run close ames");
    let folder = format!("_closed-runs/ames/{INPUT}");
    let seen = git(&format!("ls-files --others --exclude-standard {folder}"));
    assert_eq!(seen.trim(), format!("{folder}/ames/mail/sent.md"));
}

#[cfg(unix)]
#[test]
fn git_sees_what_it_saw() {
    let seen = |root: &std::path::Path| {
        let listed = crate::git::git(root, "ls-files --others --cached --exclude-standard");
        let there = listed.lines().filter(|file| root.join(file).exists());
        let ours =
            |file: &&str| file.starts_with("_closed-runs/") && file.matches('/').count() == 2;
        let names = there
            .filter(|file| !ours(file))
            .map(|file| file.replace("_closed-runs/ames/", ""));
        std::collections::BTreeSet::from_iter(names)
    };
    for (file, rules) in [
        (".gitignore", "/stages/*/input/\n"),
        (".gitignore", "/stages/*/input/*\n/stages/*/output/*\n"),
        (".gitignore", "/stages/01-notes/input/*\n"),
        ("stages/02-offer/output/.gitignore", "*\n!.gitignore\n"),
        (".gitignore", "*-offer.md\n!/stages/02-offer/output/*.md\n"),
        (".gitignore", "output/\n!/stages/*/output/\n"),
    ] {
        let project = Project::new(PARTIES);
        project.write(file, rules);
        crate::git::git(&project.root, "init --quiet");
        succeed(&project, "done 2 --run ames");
        let before = seen(&project.root);
        succeed(&project, "run close ames");
        assert_eq!(seen(&project.root), before, "{rules}");
        let names_it =
            crate::git::git(&project.root, "status --short --untracked-files").contains("ames");
        assert_eq!(
            names_it,
            before.iter().any(|file| file.contains("ames")),
            "{rules}"
        );
        succeed(&project, "run reopen ames");
        assert_eq!(seen(&project.root), before, "{rules}");
    }

    // No rule hides what git tracks, in whichever folder.
    let project = Project::new(PARTIES);
    crate::git::git(&project.root, "init --quiet");
    crate::git::git(&project.root, "add .");
    project.write(".gitignore", "ames-*\n");
    let before = seen(&project.root);
    succeed(&project, "run close ames");
    assert_eq!(seen(&project.root), before);

    // The rule names a stage that is renamed by hand, and a file of the project's own is copied.
    let project = Project::new(PARTIES);
    project.write(".gitignore", "/stages/02-offer/output/\n/mail/\n");
    project.write("mail/talk.md", "Forty guests.");
    crate::git::git(&project.root, "init --quiet");
    succeed(&project, "run close ames");
    project.rename("stages/02-offer", "stages/02-quote");
    succeed(&project, "run reopen ames");
    succeed(&project, "run new cole mail/talk.md");
    assert!(
        project
            .path("stages/02-quote/output/ames-offer.md")
            .is_file()
    );
    let is_private = |file: &String| file.contains("ames-offer") || file.contains("cole");
    assert!(!seen(&project.root).iter().any(is_private));
}

#[test]
fn a_run_keeps_its_records_when_a_copy_has_parted_the_accents_from_their_letters() {
    let project = Project::new(PARTIES);
    succeed(&project, "run new zoé");
    project.write(&format!("{INPUT}/zoé-call.md"), "Ten guests.");
    project.write("stages/01-notes/output/zoé-notes.md", "Ten.");
    succeed(&project, "approve 1 --run zoé");
    for name in ["zoé-notes.md", ".icm-records/for-zoé.run"] {
        let file = format!("stages/01-notes/output/{name}");
        project.rename(&file, &file.replace('é', "e\u{301}"));
    }
    for line in ["done 1 --run zoé", "run close zoé", "run reopen zoé"] {
        succeed(&project, line);
    }
    let status = project.run("status --run zoé").stdout;
    assert!(
        status.contains("approved") && !status.contains("damaged"),
        "{status}"
    );
}

#[test]
fn a_slip_in_starting_or_after_closing_is_named() {
    let project = reading(&["input/[party]-brief.docx"]);
    refuse(
        &project,
        "run new Cole Brothers ../Talk.txt",
        "put quotes around the whole name",
    );
    refuse(
        &project,
        "run new cole ../Talk.txt",
        &format!(
            "no stage reads a file like `Talk.txt`; give one that fits `{INPUT}/cole-brief.docx`, or keep it unread by choosing `{INPUT}/` with --as"
        ),
    );
    let project = Project::new(PARTIES);
    succeed(&project, "done 1 --run bell");
    succeed(&project, "run close bell");
    let notes = "stages/01-notes/output/bell-notes.md";
    refuse(
        &project,
        &format!("history {notes}"),
        &format!("reopen it, or ask for `_closed-runs/bell/{notes}`"),
    );
    let history = project.json(&format!("history _closed-runs/bell/{notes}"));
    assert_eq!(history["versions"][0]["current"], true);
}
