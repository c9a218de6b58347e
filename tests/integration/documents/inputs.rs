//! Word, PDF and Excel files as the inputs of a stage.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::files::{SCAN, cells, paragraph, pdf, pdf_with, styled, text_at, word, workbook};
use crate::client::{Client, uri};
use crate::hooked::Agent;
use crate::project::{PARTIES, Project};

const CONTRACT: &str = "stages/02-offer/CONTEXT.md";
const OFFER: &str = "stages/02-offer/output/ames-offer.md";
const PRICE: &str = "Hiring the striped marquee costs 5,200";

/// The caterer's, where the offer also reads some files beside its contract.
fn reading(rows: &str, files: &[(&str, Vec<u8>)]) -> Project {
    let project = Project::new(PARTIES);
    project.edit(CONTRACT, "## Process", &format!("{rows}\n## Process"));
    project.edit(OFFER, "That comes to 5,200 in all", PRICE);
    for (name, bytes) in files {
        project.write(&format!("stages/02-offer/{name}"), bytes);
    }
    project
}

fn brief(words: &str) -> Vec<u8> {
    let body = [
        styled("Heading1", "Ames"),
        paragraph(words),
        styled("Heading1", "Bell"),
        paragraph("By boat"),
    ];
    word(&body.concat(), &[])
}

fn pages(texts: &[&str]) -> Vec<u8> {
    let pages = Vec::from_iter(texts.iter().map(|text| text_at(50, 700, text)));
    pdf(&Vec::from_iter(pages.iter().map(String::as_str)))
}

#[test]
fn a_source_is_named_by_its_heading_page_or_sheet() {
    for (name, file, place) in [
        ("ames-brief.docx", brief(PRICE), "Ames"),
        ("ames-brief.PDF", pages(&["Cover", PRICE]), "Page 2"),
        (
            "ames-brief.xlsm",
            workbook(&[("Sums", &cells("Hiring the striped marquee,5200"))], &[]),
            "Sums",
        ),
    ] {
        let files = [
            (&*format!("input/{name}"), file),
            ("input/~$es-brief.docx", b"\x05Ada".to_vec()),
        ];
        let project = reading("- `input/[party]-brief.*`\n- `input/`", &files);
        let context = project.run("context 2 --run ames");
        assert!(context.stdout.contains("marquee"), "{}", context.stderr);
        assert!(!context.stderr.contains("~$"), "{}", context.stderr);
        assert!(
            !project
                .run("context 2 --run bell")
                .stdout
                .contains("marquee")
        );
        assert!(project.run("cost 2 --run ames").stdout.contains(name));
        let trace = project.run(&format!("trace {OFFER}:4")).stdout;
        assert!(trace.contains(&format!("{name} § {place}: ")), "{trace}");
        assert_eq!(
            project.json(&format!("trace {OFFER}"))["unsourced"],
            json!([])
        );
    }
}

#[test]
fn a_scope_cuts_a_file_to_its_headings_pages_or_sheets() {
    let sheets = [
        ("Old prices", &*cells("one")),
        ("Prices", &cells("two")),
        ("Staff", &cells("three")),
    ];
    let files = [
        ("a.pdf", pages(&["one", "two", "three"])),
        ("a.xlsx", workbook(&sheets, &[])),
        ("a.docx", brief("one")),
    ];
    let table = |scope: &str| format!("\n| File | Section |\n|---|---|\n| {scope} |");
    for (row, expected) in [
        ("- `a.pdf` § Page 2", "two"),
        ("- `a.pdf`, pages 2–3", "two three"),
        ("- `a.pdf` (pp. 1 and 3)", "one three"),
        ("- [the brief](a.pdf#page=3)", "three"),
        (&table("`a.pdf` | Pages 1-2"), "one two"),
        ("- `a.pdf` - page 2 has the prices", "one two three"),
        ("- `a.xlsx` § Prices", "two"),
        (
            "- `a.xlsx`, the \"Prices\" and \"Staff\" sheets",
            "two three",
        ),
        ("- `a.xlsx` (sheet Staff)", "three"),
        (&table("`a.xlsx` | Staff tab"), "three"),
        ("- `a.xlsx` - the Price sheet", "one two three"),
        ("- `a.docx` § Bell", ""),
    ] {
        let context = reading(row, &files).run("context 2 --run ames").stdout;
        let found = context
            .lines()
            .filter(|line| ["one", "two", "three"].contains(line));
        assert_eq!(Vec::from_iter(found).join(" "), expected, "{row}");
    }
    let told = reading("- `a.pdf`, page 9", &files)
        .run("context 2 --run ames")
        .stderr;
    assert!(
        told.contains("it has no heading, sheet or page \"Page 9\""),
        "{told}"
    );
}

#[test]
fn a_run_gets_only_its_own_section_sheet_or_row() {
    let rows = [
        (700, "Cole", "By air"),
        (680, "Ames", "By cart"),
        (660, "Bell", "By boat"),
    ];
    let rows = rows.map(|(y, party, way)| text_at(50, y, party) + &text_at(200, y, way));
    let sheets = [
        ("Ames", &*cells("By cart")),
        ("Bell", &cells("By boat")),
        ("_Cole", &cells("By air")),
    ];
    for (name, file) in [
        ("a.docx", brief("By cart")),
        ("a.pdf", pdf(&[&rows.concat()])),
        ("a.xlsx", workbook(&sheets, &[])),
        (
            "b.xlsx",
            workbook(
                &[(
                    "All",
                    &cells("Ways\nParty,Way\nBell,By boat\n\nAmes,By cart"),
                )],
                &[],
            ),
        ),
        (
            "c.xlsx",
            workbook(
                &[(
                    "All",
                    &cells("Cole,By air,9\nAmes,By cart,8\nBell,By boat,7"),
                )],
                &[],
            ),
        ),
    ] {
        let project = reading(&format!("- `{name}` § \"[party]\""), &[(name, file)]);
        let ran = project.run("context 2 --run ames");
        let all = ran.stdout + &ran.stderr;
        assert!(
            all.contains("By cart") && !all.contains("By boat") && !all.contains("Cole"),
            "{all}"
        );

        project.edit(CONTRACT, "\"[party]\"", "\"[venue]\"");
        let ran = project.run("context 2 --run ames");
        assert!(
            !ran.stdout.contains("By ") && ran.stderr.contains("`[venue]` is not the blank"),
            "{}",
            ran.stderr
        );
    }
}

/// An archive whose first part says that it unpacks to a gigabyte.
fn claiming_a_gigabyte(mut archive: Vec<u8>) -> Vec<u8> {
    let entry = archive
        .windows(4)
        .position(|mark| mark == b"PK\x01\x02")
        .unwrap();
    archive[entry + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    archive
}

#[test]
fn a_bad_file_is_named_with_the_cause_and_the_rest_go_on() {
    let widths = "0 65535 500 ".repeat(500);
    let greedy = format!("<< /Subtype /Type0 /DescendantFonts [<< /W [{widths}] >>] >>");
    let files = [
        ("input/cut.docx", brief("x")[..300].to_vec()),
        ("input/deep.docx", word(&"<a>".repeat(300_000), &[])),
        ("input/greedy.pdf", pdf_with(&["/Extra 1 Tf"], &greedy, "")),
        ("input/huge.docx", claiming_a_gigabyte(brief("x"))),
        ("input/mixed.pdf", pdf(&[SCAN, &text_at(50, 700, "Soup")])),
        ("input/scan.pdf", pdf(&[SCAN])),
        ("input/text.xls", b"Bread\t2\n".to_vec()),
    ];
    let project = reading("- `input/`", &files);
    let ran = project.run("context 2 --run ames");
    assert!(ran.code == 0 && ran.stdout.contains("Soup") && ran.stdout.contains("Bread"));
    for told in [
        "cut.docx (it is damaged; ",
        "deep.docx (it is damaged; ",
        "greedy.pdf (it unpacks to more than 400 MB of memory; ",
        "huge.docx (it unpacks to more than 64 MB; ",
        "mixed.pdf (it has a picture in place of text, as in a scan, on page 1; ",
        "scan.pdf (it has pictures and no text, as a scan does; ",
    ] {
        assert!(ran.stderr.contains(told), "{told} in {}", ran.stderr);
    }
}

#[test]
fn no_rule_and_no_change_takes_its_text_for_the_workspaces() {
    let words = "@gone.md `house.md` `../01-notes/output/lost.md` {{CHEF}} ".repeat(900);
    let files = [("a.docx", brief(&words)), ("a.pdf", pages(&[&words]))];
    let project = reading("- `a.docx` § Nowhere\n- `a.pdf`", &files);
    project.write("setup/questionnaire.md", "1. Who cooks? {{CHEF}}\n");
    project.write("staff.md", "{{CHEF}} cooks.\n");
    // Were they converted, the stage would be over its budget.
    assert!(project.json("cost")["stages"][1]["total"].as_u64().unwrap() > 8_000);
    let findings = project.json("check --pedantic")["findings"].to_string();
    for absent in ["stage-budget", "missing-section", "a.docx", "a.pdf"] {
        assert!(!findings.contains(absent), "{findings}");
    }
    for line in [
        "mv house.md rules.md",
        "stage rename 1 calls",
        "setup --set CHEF=Ada",
    ] {
        assert_eq!(project.run(line).code, 0, "{line}");
    }
    for (name, bytes) in files {
        assert!(
            fs::read(project.path("stages/02-offer").join(name)).unwrap() == bytes,
            "{name}"
        );
    }
}

#[test]
fn a_record_knows_a_file_by_its_bytes() {
    let file = pages(&["one", "two"]);
    let project = reading("- `a.pdf`, page 1", &[("a.pdf", file.clone())]);
    let state = || project.json("status --run ames")["stages"][1]["state"].clone();
    for line in ["approve 1 --run ames", "done 2 --run ames"] {
        assert_eq!(project.run(line).code, 0);
    }
    assert_eq!(state(), "complete");
    project.write("stages/02-offer/a.pdf", [&file[..], b"\n"].concat());
    assert_eq!(state(), "stale");
}

#[test]
fn a_file_that_may_have_reached_the_agent_is_not_called_unread() {
    for (command, verdict) in [
        ("pwd", "no"),
        ("icm-lsp context 2 --run bell", "yes"),
        ("python3 to_text.py stages/02-offer/input", "unknown"),
    ] {
        let project = reading(
            "- `input/the brief.docx`",
            &[("input/the brief.docx", brief("x"))],
        );
        assert_eq!(project.run("approve 1 --run bell").code, 0);
        let agent = Agent::prepared(&project);
        let printed = command
            .strip_prefix("icm-lsp ")
            .map(|line| project.run(line).stdout);
        agent.end(
            &agent.begin("Bash", json!({ "command": command })),
            &printed.unwrap_or_default(),
            false,
        );
        let write = || agent.write("stages/02-offer/output/bell-offer.md", "Soup.\n");
        if verdict == "no" {
            let refusal = write();
            assert_eq!(refusal.decision, "deny");
            let advice = "the brief.docx` (icm-lsp's tool `context` gives its text)";
            assert!(refusal.reason.contains(advice), "{refusal:?}");
        }
        assert_eq!(write().decision, "");
        let reads = project.json("reads 2 --run bell");
        let mut inputs = reads["inputs"].as_array().unwrap().iter();
        let brief = inputs.find(|input| input["path"] == "stages/02-offer/input/the brief.docx");
        assert_eq!(brief.unwrap()["read"], verdict, "{command}");
    }
}

#[test]
fn a_file_is_read_if_context_gave_all_that_the_stage_reads_of_its_present_text() {
    const FILE: &str = "stages/02-offer/a.docx";
    let verdict = |project: &Project| {
        let reads = project.json("reads 2 --run ames");
        let mut inputs = reads["inputs"].as_array().unwrap().iter();
        inputs.find(|input| input["path"] == FILE).unwrap()["read"].clone()
    };
    let ames = json!({ "stage": "2", "run": "ames" });
    for row in ["- `a.docx`", "- `a.docx` § \"[party]\""] {
        let project = reading(row, &[("a.docx", brief("By cart"))]);
        let mut unhooked = crate::mcp::Agent::of(&project);
        let context = unhooked.call("context", ames.clone()).unwrap();
        project.write(OFFER, "Soup.\n");
        project.set_time(OFFER, SystemTime::now() + Duration::from_secs(5));
        unhooked.call("done", ames.clone()).unwrap();
        assert_eq!(verdict(&project), "yes", "{row}");

        let mut agent = Agent::new(&project);
        agent.says_yes = true;
        let call = agent.begin("mcp__icm__context", ames.clone());
        agent.end(&call, &context, false);
        agent.write(OFFER, "Bread.\n");
        assert_eq!(verdict(&project), "yes", "{row}");
        project.write(FILE, brief("By air"));
        agent.write(OFFER, "Cheese.\n");
        assert_eq!(verdict(&project), "unknown", "{row}");
    }
}

#[test]
fn the_server_converts_in_the_background_and_again_after_a_change() {
    const FILE: &str = "stages/02-offer/a.docx";
    let project = reading("- `a.docx`", &[("a.docx", brief("By cart"))]);
    let options = json!({ "notifyChanges": true });
    let params = json!({ "rootUri": uri(&project.root), "initializationOptions": options });
    let mut client = Client::with(&project.root, params);
    client.open(CONTRACT);
    let execute = |client: &mut Client, command: &str, argument: Value| {
        client.request(
            "workspace/executeCommand",
            json!({ "command": command, "arguments": [argument] }),
        )
    };
    let cost_in_view = |client: &mut Client| {
        execute(client, "icm.stages", json!({}))["workspaces"][0]["stages"][1]["tokens"].take()
    };
    for words in ["By cart", PRICE] {
        project.write(FILE, brief(words));
        let cost = project.json("cost")["stages"][1]["total"].take();
        // The view is told to ask again once the text is there.
        while cost_in_view(&mut client) != cost {
            client.wait("a change", |client| client.has_heard("icm/didChange"));
            client.heard.clear();
        }
        let argument = json!({ "uri": client.uri(FILE) });
        let text = execute(&mut client, "icm.document", argument);
        assert_eq!(text, format!("# Ames\n\n{words}\n\n# Bell\n\nBy boat\n"));
    }
    client.open(OFFER);
    let hover = client.ask("hover", OFFER, 3, 2).to_string();
    assert!(
        hover.contains("[`stages/02-offer/a.docx`](") && hover.contains("), `Ames`"),
        "{hover}"
    );
}

#[test]
fn a_figure_is_not_flagged_while_its_source_is_still_being_read() {
    let project = reading("- `a.docx`", &[("a.docx", brief(PRICE))]);
    project.edit(OFFER, PRICE, &format!("{PRICE}. The band costs 777"));
    let mut client = Client::start(&project);
    client.open(OFFER);
    client.expect(OFFER, &["unsourced"]);
    let mut published = client
        .heard
        .iter()
        .filter(|message| message["method"] == "textDocument/publishDiagnostics");
    assert!(published.all(|message| !message.to_string().contains("5,200")));
}

#[test]
fn a_review_names_the_page_that_holds_another_runs_figure() {
    let brief = ("input/bell-brief.pdf", pages(&["Cover", PRICE]));
    let review = reading("- `input/[party]-brief.*`", &[brief]).run("review 2");
    let place = "bell-brief.pdf § Page 2)";
    assert!(review.stdout.contains(place), "{}", review.stdout);
}

#[test]
fn a_review_says_that_an_output_in_word_was_not_checked() {
    let project = reading("", &[("output/ames-offer.docx", brief(PRICE))]);
    let review = project.json("review stages/02-offer/output/ames-offer.docx");
    let unsearched = review["unsearched"].to_string();
    assert!(unsearched.contains("ames-offer.docx"), "{unsearched}");
    let text = (project.run("review stages/02-offer/output/ames-offer.docx")).stdout;
    assert!(text.contains("not everything could be searched"), "{text}");
}
