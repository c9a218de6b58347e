//! Rooms and tasks, on the command line and over the protocol.

use serde_json::json;

use crate::client::Client;
use crate::project::Project;

const KITCHEN: &str = "kitchen/CONTEXT.md";
const BAKERY: &str = "
//- CLAUDE.md
| Task | Go to |
|---|---|
| Bake | `kitchen/` |
//- kitchen/CONTEXT.md
# Kitchen
| Task | Load |
|---|---|
| Rye bread | `../docs/flour.md` |
| Sweet bread | `../docs/sugar.md` |
//- docs/flour.md
Stone ground.
//- docs/sugar.md
Brown.";

#[test]
fn hover_hints_lens_cost_and_context_agree_on_rooms_and_tasks() {
    let project = Project::new(BAKERY);
    let mut client = Client::start(&project);
    client.open(KITCHEN);
    let range =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 0 } });
    let document = json!({ "uri": client.uri(KITCHEN) });
    let hints = client.request(
        "textDocument/inlayHint",
        json!({ "textDocument": document, "range": range }),
    );
    let lenses = client.ask("codeLens", KITCHEN, 0, 0);
    let tokenizer = tiktoken_rs::cl100k_base().unwrap();
    for (at, unit, list, line) in [(0, "kitchen", "rooms", 0), (1, "--task rye", "tasks", 3)] {
        let total = &project.json(&format!("cost {unit}"))[list][0]["total"];
        let hover = client.ask("hover", KITCHEN, line, 3)["contents"]["value"].to_string();
        assert!(hover.contains(&format!("**{total} tokens**")), "{hover}");
        assert_eq!(
            lenses[at]["command"]["title"],
            format!("{total} tokens of 8,000")
        );
        let context = project.run(&format!("context {unit}")).stdout;
        let parts = context
            .split("===== ")
            .skip(1)
            .map(|part| part.split_once(" =====\n").unwrap().1);
        let counted: usize = parts
            .map(|part| tokenizer.count_ordinary(&part.replace("\n\n", "\n")))
            .sum();
        assert_eq!(json!(counted), *total);
        assert_eq!(
            hints[0]["label"] == format!("{total} tokens"),
            list == "tasks"
        );
    }
}

#[test]
fn an_unknown_or_ambiguous_name_gets_the_choices() {
    let project = Project::new(BAKERY);
    for (command, choice) in [
        ("context pantry", "kitchen"),
        ("cost --task soup", "Rye bread"),
        ("context kitchen --task bread", "Sweet bread"),
    ] {
        let run = project.run(command);
        assert!(
            run.code == 2 && run.stderr.contains(choice),
            "{}",
            run.stderr
        );
    }
}
