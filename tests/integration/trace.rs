//! `trace` and `edits`, on the command line and in an editor.

use serde_json::json;

use crate::client::Client;
use crate::project::{PARTIES, Project};

const OFFER: &str = "stages/02-offer/output/ames-offer.md";

#[test]
fn a_trace_as_a_person_sees_it() {
    insta::assert_snapshot!(Project::new(PARTIES).run(&format!("trace {OFFER}")).stdout);
}

#[test]
fn a_figure_of_another_run_is_no_source() {
    let project = Project::new(PARTIES);
    project.edit(OFFER, "140", "260");
    assert_eq!(
        project.json(&format!("trace {OFFER}"))["unsourced"],
        json!([{ "text": "260", "line": 2, "kind": "figure" }, { "text": "5,200", "line": 4, "kind": "figure" }])
    );
}

#[test]
fn what_cannot_be_traced_gets_the_cause() {
    let project = Project::new(PARTIES);
    project.write("stages/02-offer/output/ames-offer.pdf", b"%PDF\0");
    for (place, why) in [
        ("house.md", "is not an output"),
        (
            "stages/02-offer/output/ames-offer.md:0",
            "give a line from 1",
        ),
        (
            "stages/02-offer/output/ames-offer.md:90",
            "give a line from 1",
        ),
        ("stages/02-offer/output/ames-offer.pdf", "is not text"),
    ] {
        let ran = project.run(&format!("trace {place}"));
        assert!(ran.code == 2 && ran.stderr.contains(why), "{}", ran.stderr);
    }
}

#[test]
fn hover_and_definition_follow_a_line_of_an_output() {
    let project = Project::new(PARTIES);
    let mut client = Client::start(&project);
    client.open(OFFER);
    let hover = client.ask("hover", OFFER, 1, 8)["contents"]["value"].to_string();
    assert!(
        hover.contains("ames-call.md") && hover.contains("not proof"),
        "{hover}"
    );
    let place = &client.ask("definition", OFFER, 2, 8)[0];
    assert_eq!(place["uri"], client.uri("house.md").as_str());
    assert_eq!(place["range"]["start"]["line"], 4);
}

#[test]
fn a_change_made_in_two_runs_leads_to_its_reference() {
    let project = Project::new(PARTIES);
    let bell = "stages/02-offer/output/bell-offer.md";
    project.write(
        bell,
        "On deck stands a groaning board of plenty.\nKind regards\n",
    );
    project.write(OFFER, project.read(OFFER) + "\nKind regards\n");
    project.run("done 2 --run ames");
    project.run("done 2 --run bell");
    project.edit(OFFER, "groaning board of plenty", "buffet");
    assert_eq!(project.json("edits")["edits"], json!([]));

    project.edit(bell, "groaning board of plenty", "buffet");
    project.edit(bell, "Kind regards", "Cheers");
    project.edit(OFFER, "Kind regards", "Cheers");
    // Saying that it is still fine keeps the agent's text to compare with.
    project.run("done 2 --run bell");
    let edits = &project.json("edits")["edits"];
    assert_eq!(edits[0]["removed"], "groaning board of plenty");
    assert_eq!(
        edits[0]["reference"],
        json!({ "path": "house.md", "line": 5 })
    );
    assert_eq!(edits[1]["added"], "Cheers");
    assert_eq!(
        edits[1]["reference"],
        json!({ "path": "house.md", "line": null })
    );
}
