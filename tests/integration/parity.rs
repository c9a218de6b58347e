//! The command line and the server give the same answer, make the same change, and refuse for the same reason.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use crate::client::{Client, capable, uri};
use crate::project::{PARTIES, Project};

const NOTES: &str = "stages/01-notes";
const OFFER: &str = "stages/02-offer";
const OUTPUT: &str = "stages/02-offer/output/ames-offer.md";

/// A command's line in a terminal, its name in an editor, and its argument there, with paths in place of URIs.
type Pair = (String, &'static str, Value);

fn questions() -> Vec<Pair> {
    let pair = |line: &str, name, argument| (line.to_owned(), name, argument);
    vec![
        pair("status", "icm.status", json!({ "uri": NOTES })),
        pair("status --run bell", "icm.status", json!({ "run": "bell" })),
        pair(
            "status --run nobody",
            "icm.status",
            json!({ "run": "nobody" }),
        ),
        pair("cost", "icm.cost", json!({ "uri": "CLAUDE.md" })),
        pair(
            "cost 2 --run ames",
            "icm.cost",
            json!({ "uri": OFFER, "run": "ames" }),
        ),
        pair(
            &format!("cost {OUTPUT}"),
            "icm.cost",
            json!({ "uri": OUTPUT }),
        ),
        pair("context offer", "icm.context", json!({ "uri": OFFER })),
        pair(
            &format!("context {OUTPUT}"),
            "icm.context",
            json!({ "uri": OUTPUT }),
        ),
        pair(
            &format!("context {OUTPUT} --run bell"),
            "icm.context",
            json!({ "uri": OUTPUT, "run": "bell" }),
        ),
        pair("graph --format html", "icm.graph", json!({})),
        pair(
            &format!("trace {OUTPUT}:2"),
            "icm.trace",
            json!({ "uri": OUTPUT, "line": 1 }),
        ),
        pair("trace house.md", "icm.trace", json!({ "uri": "house.md" })),
        pair(
            &format!("reads {OUTPUT}"),
            "icm.reads",
            json!({ "uri": OUTPUT }),
        ),
        pair(
            "review 1 --run bell",
            "icm.review",
            json!({ "uri": NOTES, "run": "bell" }),
        ),
        pair("edits", "icm.edits", json!({ "uri": NOTES })),
    ]
}

fn changes() -> Vec<Pair> {
    let pair = |line: &str, name, argument| (line.to_owned(), name, argument);
    vec![
        pair(
            "stage add taste --after 1 --rewire",
            "icm.addStage",
            json!({ "uri": NOTES, "name": "taste", "rewire": true }),
        ),
        pair("stage add a/b", "icm.addStage", json!({ "name": "a/b" })),
        pair(
            "stage rename 1 calls",
            "icm.renameStage",
            json!({ "uri": NOTES, "name": "calls" }),
        ),
        pair(
            "stage move 1 --after 2",
            "icm.moveStage",
            json!({ "uri": NOTES, "after": OFFER }),
        ),
        pair(
            "stage move 2 --first --force",
            "icm.moveStage",
            json!({ "uri": OFFER, "force": true }),
        ),
        pair(
            "stage remove 1 --rewire",
            "icm.removeStage",
            json!({ "uri": NOTES, "rewire": true }),
        ),
        pair(
            "mv house.md#Voice voice.md",
            "icm.moveSection",
            json!({ "uri": "house.md", "line": 3, "name": "voice.md" }),
        ),
        pair(
            "init desserts --stages bake,serve --map AGENTS.md",
            "icm.init",
            json!({ "uri": "desserts", "stages": "bake,serve", "map": "AGENTS.md" }),
        ),
        pair(
            "init blog --template blog-post --topology hub",
            "icm.init",
            json!({ "uri": "blog", "template": "blog-post", "topology": "hub" }),
        ),
        pair("connect codex", "icm.connect", json!({ "agent": "codex" })),
        pair("adopt", "icm.adopt", json!({ "uri": "CLAUDE.md" })),
        pair(
            "setup --set CHEF=Ada",
            "icm.setup",
            json!({ "answers": { "CHEF": "Ada" } }),
        ),
        pair(
            &format!("done {OUTPUT}"),
            "icm.done",
            json!({ "uri": OUTPUT }),
        ),
        pair("done 1", "icm.done", json!({ "uri": NOTES })),
        pair(
            "approve 1 --run bell",
            "icm.approve",
            json!({ "uri": NOTES, "run": "bell" }),
        ),
        pair(
            &format!("restore {OUTPUT} 1"),
            "icm.restore",
            json!({ "uri": OUTPUT, "number": 1 }),
        ),
        pair(
            "run new cole kitchen.md",
            "icm.newRun",
            json!({ "name": "cole", "files": ["kitchen.md"] }),
        ),
        pair("run close ames", "icm.closeRun", json!({ "run": "ames" })),
        pair("run reopen ames", "icm.reopenRun", json!({ "run": "ames" })),
        pair("undo", "icm.undo", json!({})),
    ]
}

/// It has something for each change to do, and one change to undo.
fn project() -> Project {
    let project = Project::new(PARTIES);
    project.write(
        "CLAUDE.md",
        format!("# Catering\n## Menus\n{}", "Soup and bread. ".repeat(90)),
    );
    project.write("setup/questionnaire.md", "1. Who cooks? {{CHEF}}\n");
    for line in ["done 2 --run ames", "undo"] {
        assert_eq!(project.run(line).code, 0);
    }
    project.edit(OUTPUT, "5,200", "5,300");
    project.write("staff.md", "{{CHEF}} cooks.\n");
    assert_eq!(project.run("mv staff.md kitchen.md").code, 0);
    project
}

fn editor(project: &Project) -> Client {
    let params =
        json!({ "rootUri": uri(&project.root), "initializationOptions": { "serverWrites": true } });
    let mut client = Client::launch(&project.root, capable(params), &[]);
    client
        .answers
        .insert("icm/willWrite", json!({ "proceed": true }));
    client
}

/// The result, or the error.
fn execute(client: &mut Client, command: &str, mut argument: Value) -> Result<Value, Value> {
    for field in ["uri", "after"] {
        if let Some(path) = argument[field].as_str() {
            argument[field] = json!(client.uri(path));
        }
    }
    for file in argument
        .get_mut("files")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        *file = json!(client.uri(file.as_str().unwrap()));
    }
    let id = client.send(
        "workspace/executeCommand",
        json!({ "command": command, "arguments": [argument] }),
    );
    let mut reply = client.reply(id);
    reply
        .get("error")
        .cloned()
        .map_or(Ok(reply["result"].take()), Err)
}

/// Asks both, and holds that they refuse alike. Otherwise it gives what the terminal printed, and the editor's result.
fn ask_both(
    terminal: &Project,
    client: &mut Client,
    (line, command, argument): Pair,
) -> Option<(String, Value)> {
    let ran = terminal.run(&line);
    match execute(client, command, argument) {
        Ok(result) => {
            assert_eq!(ran.code, 0, "only `{line}` is refused: {}", ran.stderr);
            Some((ran.stdout, result))
        }
        Err(error) => {
            let message = error["message"].as_str().unwrap();
            assert!(
                ran.code == 2 && ran.stderr.contains(message),
                "{line}: {} against {message}",
                ran.stderr
            );
            None
        }
    }
}

/// A record or its diff without the time of an approval, which the two do not give in the same second.
fn timeless(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines.filter(|line| !line.contains("time = \"")).collect()
}

/// The person's files and the records.
fn files(project: &Project) -> BTreeMap<String, String> {
    fn add(root: &Path, folder: &Path, all: &mut BTreeMap<String, String>) {
        for path in folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_file() {
                all.insert(
                    icm_core::path::relative(root, &path),
                    timeless(&String::from_utf8_lossy(&std::fs::read(&path).unwrap())),
                );
            } else if !path.ends_with(".icm") {
                add(root, &path, all);
            }
        }
    }
    let mut all = BTreeMap::new();
    add(&project.root, &project.root, &mut all);
    all
}

#[test]
fn each_question_has_one_answer() {
    let project = project();
    let (mut client, mut refused) = (editor(&project), Vec::new());
    for pair in questions() {
        let line = pair.0.clone();
        match ask_both(&project, &mut client, pair) {
            Some((printed, result)) => assert_eq!(
                json!(printed),
                *result.get("text").unwrap_or(&result),
                "{line}"
            ),
            None => refused.push(line),
        }
    }
    let other_run = format!("context {OUTPUT} --run bell");
    assert_eq!(
        refused,
        ["status --run nobody", &other_run, "trace house.md"]
    );
}

#[test]
fn each_change_has_one_preview_and_one_outcome() {
    let mut refused = Vec::new();
    for (line, command, argument) in changes() {
        let (terminal, edited) = (project(), project());
        let (mut client, before, mut dry) = (editor(&edited), files(&edited), argument.clone());
        dry["dryRun"] = true.into();
        let preview = ask_both(
            &terminal,
            &mut client,
            (format!("{line} --dry-run"), command, dry),
        );
        assert!(files(&edited) == before, "a dry run of `{line}` wrote");
        let outcome = ask_both(&terminal, &mut client, (line.clone(), command, argument));
        assert!(
            files(&edited) == files(&terminal),
            "`{line}` left other files"
        );
        assert_eq!(preview.is_some(), outcome.is_some(), "{line}");
        match preview {
            Some((diff, result)) => {
                assert_eq!(
                    (timeless(&diff), &json!(false)),
                    (
                        timeless(result["diff"].as_str().unwrap()),
                        &result["applied"]
                    ),
                    "{line}"
                );
                assert!(files(&edited) != before, "`{line}` did nothing");
            }
            None => refused.push(line),
        }
    }
    assert_eq!(
        refused,
        [
            "stage add a/b",
            "stage move 1 --after 2",
            "init blog --template blog-post --topology hub",
            "done 1",
            "run reopen ames"
        ]
    );
}

#[test]
fn a_path_that_names_no_stage_is_refused_as_a_path() {
    let project = project();
    for (line, message) in [
        ("context", "`.` is not in a stage; name a stage"),
        ("cost no/such", "there is no file or folder `no/such`"),
        ("done nots", "did you mean `01-notes`?"),
    ] {
        let ran = project.run(line);
        assert!(
            ran.code == 2 && ran.stderr.contains(message),
            "{line}: {}",
            ran.stderr
        );
    }
}

#[test]
fn the_lists_of_sections_and_of_questions_agree() {
    let project = project();
    let mut client = editor(&project);
    let sections = execute(&mut client, "icm.sections", json!({})).unwrap();
    let menus = &sections["sections"][0];
    let row = format!(
        "{}  Menus (moves to {})",
        menus["tokens"],
        menus["to"].as_str().unwrap()
    );
    assert!(project.run("adopt --dry-run").stderr.contains(&row));
    let questions = execute(&mut client, "icm.questions", json!({})).unwrap();
    assert_eq!(questions[0]["files"], json!([client.uri("kitchen.md")]));
    assert!(
        project
            .run("setup --list")
            .stdout
            .contains(questions[0]["question"].as_str().unwrap())
    );
    let overview = execute(&mut client, "icm.stages", json!({})).unwrap();
    for (command, in_overview, field) in [("status", "state", "state"), ("cost", "tokens", "total")]
    {
        assert_eq!(
            overview["workspaces"][0]["stages"][1][in_overview],
            project.json(command)["stages"][1][field]
        );
    }
}

#[test]
fn an_editor_gets_the_trace_with_a_uri_for_each_file() {
    let project = project();
    let mut client = editor(&project);
    let sources = execute(&mut client, "icm.sources", json!({ "uri": OUTPUT })).unwrap();
    let printed = project.json(&format!("trace {OUTPUT}"));
    for file in ["/path", "/stage", "/lines/0/sources/0/path"] {
        let path = printed.pointer(file).unwrap().as_str().unwrap();
        assert_eq!(sources.pointer(file), Some(&json!(client.uri(path))));
    }
    assert_eq!(sources["unsourced"], printed["unsourced"]);
}

#[test]
fn a_typo_in_the_settings_stops_both() {
    let project = project();
    project.write("icm.toml", "exlude = [\"stages/02-offer/**\"]\n");
    let (mut client, before) = (editor(&project), files(&project));
    // An undo reads no settings, and may be what puts them right. A new workspace only adds files.
    for pair in questions()
        .into_iter()
        .chain(changes())
        .filter(|pair| !["icm.undo", "icm.init"].contains(&pair.1))
    {
        let kind = execute(&mut client, pair.1, pair.2.clone()).unwrap_err()["data"]["kind"].take();
        assert_eq!((&pair.0, kind), (&pair.0, json!("badSettings")));
        assert_eq!(ask_both(&project, &mut client, pair), None);
    }
    let mut rename = client.place("stages/02-offer/CONTEXT.md", 2, 12);
    rename["newName"] = "home.md".into();
    let id = client.send("textDocument/rename", rename);
    assert_eq!(client.reply(id)["error"]["data"]["kind"], "badSettings");
    assert!(files(&project) == before);
}

#[test]
fn every_command_is_compared_and_refuses_a_field_that_it_does_not_know() {
    let project = project();
    let (mut client, before) = (editor(&project), files(&project));
    let offered: BTreeSet<String> =
        serde_json::from_value(client.offered["executeCommandProvider"]["commands"].take())
            .unwrap();
    for command in &offered {
        let error = execute(
            &mut client,
            command,
            json!({ "uri": NOTES, "dry_run": true }),
        )
        .unwrap_err();
        assert_eq!(error["code"], -32602, "{command}");
        assert!(
            error["message"]
                .as_str()
                .unwrap()
                .contains("unknown field `dry_run`"),
            "{command}: {error}"
        );
    }
    assert!(files(&project) == before);
    let paired: Vec<&str> = questions()
        .iter()
        .chain(&changes())
        .map(|pair| pair.1)
        .collect();
    let listed = [
        "icm.history",
        "icm.sections",
        "icm.questions",
        "icm.sources",
        "icm.stages",
    ];
    let mut left: Vec<&str> = offered.iter().map(String::as_str).collect();
    left.retain(|command| !paired.contains(command) && !listed.contains(command));
    assert_eq!(
        left,
        [
            "icm.addRoom",
            "icm.applyAction",
            "icm.beforeInit",
            "icm.beforeNewRun",
            "icm.document",
            "icm.here",
            "icm.rewire",
            "icm.showCost",
            "icm.showReview"
        ],
        "these have no twin in a terminal"
    );
}
