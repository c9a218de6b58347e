//! `icm-lsp mcp`, as an agent's host speaks to it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::project::{PARTIES, PATIENCE, Project, SMALL, VOICE, program};

const OFFER: &str = "stages/02-offer/output/ames-offer.md";

pub struct Agent {
    server: Child,
    answers: Receiver<String>,
}

impl Agent {
    pub fn start(mut command: Command, name: &str) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = piped.spawn().unwrap();
        let (sender, answers) = mpsc::channel();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let mut agent = Self { server, answers };
        let client = json!({ "name": name, "version": "1" });
        let greeting =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        assert_eq!(
            agent.ask("initialize", greeting)["result"]["serverInfo"]["name"],
            "icm"
        );
        agent.send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        agent
    }

    fn named(folder: &Path, name: &str) -> Self {
        let mut command = program();
        command.arg("mcp").current_dir(folder);
        Self::start(command, name)
    }

    pub fn of(project: &Project) -> Self {
        Self::named(&project.root, "test")
    }

    fn send(&mut self, line: &str) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(
            &json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string(),
        );
        loop {
            let line = self.answers.recv_timeout(PATIENCE).unwrap();
            let answer: Value = serde_json::from_str(&line).unwrap();
            if answer["id"] == 1 {
                return answer;
            }
        }
    }

    /// The text of an answer, or that of a refusal.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let answer = self.ask(
            "tools/call",
            json!({ "name": tool, "arguments": arguments }),
        );
        let text = answer["result"]["content"][0]["text"].as_str();
        let text = text.unwrap_or_else(|| panic!("{answer}")).to_owned();
        if answer["result"]["isError"] == true {
            Err(text)
        } else {
            Ok(text)
        }
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let status = self.server.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}

fn ames() -> Value {
    json!({ "stage": "2", "run": "ames" })
}

/// A write that a coarse clock cannot mistake for the one before.
fn write_later(project: &Project, name: &str, text: &str) {
    project.write(name, text);
    project.set_time(name, SystemTime::now() + Duration::from_secs(5));
}

fn state_of_offer(project: &Project) -> Value {
    project.json("status --run ames")["stages"][1]["state"].clone()
}

#[test]
fn the_tools_answer_as_the_command_line_does_from_the_files_as_they_are() {
    let project = Project::new(PARTIES);
    let mut agent = Agent::of(&project);
    assert_eq!(
        agent.call("status", json!({})),
        Ok(project.run("status").stdout)
    );
    assert_eq!(
        agent.call("status", ames()),
        Ok(project.run("status --run ames").stdout)
    );
    let context = agent.call(
        "context",
        json!({ "stage": 2, "run": "bell", "task": "", "part": null }),
    );
    assert_eq!(context, Ok(project.run("context 2 --run bell").stdout));
    let chosen = agent.call("context", json!({ "stage": "offer" })).unwrap();
    assert!(
        chosen.starts_with("using the run bell ") && !chosen.contains("140"),
        "{chosen}"
    );

    assert!(!agent.call("check", json!({})).unwrap().contains("house.md"));
    project.rename("house.md", "home.md");
    let found = agent.call("check", json!({ "stage": "2" })).unwrap();
    assert!(
        found.contains("02-offer/CONTEXT.md:3") && !found.contains("01-notes/CONTEXT"),
        "{found}"
    );
    assert!(
        agent
            .call("context", ames())
            .unwrap()
            .starts_with("left out: ")
    );
}

#[test]
fn bad_input_is_refused_with_its_fix_and_the_server_goes_on() {
    let project = Project::new(PARTIES);
    let mut agent = Agent::of(&project);
    agent.send("this is no JSON");
    for (tool, arguments, fix) in [
        (
            "context",
            json!({ "stages": "2" }),
            "it takes `stage`, `run`",
        ),
        ("check", json!({ "run": "ames" }), "it takes `stage`"),
        ("context", json!({ "stage": ["2"] }), "`stage` is wrong"),
        ("context", json!({ "stage": "9" }), "01-notes"),
        ("context", json!({ "stage": "2", "run": "amse" }), "ames"),
        ("context", json!({ "stage": "2", "part": 0 }), "from 1 to 1"),
        ("done", json!({}), "needs the field `stage`"),
        ("done", json!({ "stage": "1" }), "name one"),
    ] {
        let refusal = agent.call(tool, arguments).unwrap_err();
        assert!(refusal.contains(fix), "{refusal}");
    }
    let unknown = agent.ask(
        "tools/call",
        json!({ "name": "approve", "arguments": ames() }),
    );
    assert!(
        unknown["error"]["message"]
            .as_str()
            .unwrap()
            .contains("the tools are")
    );
}

#[test]
fn nothing_outside_the_project_is_served_or_named() {
    let project = Project::new(SMALL);
    project.write(
        "../other/stages/01-secret/CONTEXT.md",
        "## Inputs\n## Outputs\n",
    );
    let mut places = vec![
        "..".into(),
        "../other/stages/01-secret".into(),
        "../other/stages/01-secrat".into(),
        project.path("../other"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(project.path("../other"), project.path("link")).unwrap();
        places.push("link/stages/01-secret".into());
    }
    places.push(project.path("../nowhere"));
    let mut agent = Agent::named(&project.path("stages"), "test");
    assert!(agent.call("context", json!({ "stage": "2" })).is_ok());
    agent = Agent::of(&project);
    for place in &places {
        for tool in ["status", "context", "check", "done"] {
            let refusal = agent.call(tool, json!({ "stage": place })).unwrap_err();
            assert!(refusal.contains("outside the project"), "{refusal}");
        }
    }
}

#[test]
fn the_tools_are_loaded_at_once_only_where_there_is_a_workspace() {
    for (files, is_loaded) in [(SMALL, true), ("//- notes.md", false)] {
        let project = Project::new(files);
        let listed = Agent::of(&project).ask("tools/list", json!({}));
        assert_eq!(
            listed["result"]["tools"][0]["_meta"]["anthropic/alwaysLoad"],
            is_loaded
        );
    }
}

#[test]
fn a_long_stage_comes_in_parts_that_fit_the_host() {
    let project = Project::new(SMALL);
    let lines = Vec::from_iter(
        (0..1_800).map(|number| format!("Rule {number:04}: say it plainly, étape by étape.")),
    );
    project.write(VOICE, format!("## Tone\n{}\n", lines.join("\n")));
    for (host, limit, count) in [("test", 32_000, 3), ("claude-code", 45_000, 2)] {
        let mut agent = Agent::named(&project.root, host);
        let mut part = |number| agent.call("context", json!({ "stage": "2", "part": number }));
        let parts = Vec::from_iter((1..=count).map(|number| part(number).unwrap()));
        assert!(part(count + 1).is_err());
        for (at, part) in parts.iter().enumerate() {
            assert!(part.starts_with(&format!("Part {} of {count}", at + 1)));
            assert!(part.len() <= limit && part.contains("===== shared/voice.md"));
        }
        let given = parts.iter().flat_map(|part| part.lines());
        assert_eq!(
            Vec::from_iter(given.filter(|line| line.starts_with("Rule"))),
            lines
        );

        project.edit(VOICE, "## Tone\n", "## Tone\nFirst.\n");
        assert!(part(2).unwrap_err().contains("start again"));
        assert!(part(1).is_ok() && part(2).is_ok());
    }
}

#[test]
fn an_agent_clears_a_stale_stage_only_by_running_it() {
    let project = Project::new(PARTIES);
    let mut agent = Agent::of(&project);
    assert!(
        agent
            .call("done", ames())
            .unwrap()
            .starts_with("Marked `02-offer` done for ames.")
    );
    project.edit("house.md", "groaning board", "fine table");
    write_later(&project, OFFER, "A person's correction.\n");
    assert!(agent.call("done", ames()).unwrap_err().contains("is stale"));
    agent.call("context", ames()).unwrap();
    assert!(agent.call("done", ames()).unwrap_err().contains(OFFER));
    assert_eq!(state_of_offer(&project), "stale");

    project.write(OFFER, "Expect a fine table.\n");
    project.edit("house.md", "fine table", "long table");
    assert!(
        agent
            .call("done", ames())
            .unwrap_err()
            .contains("changed since you got it")
    );
    agent.call("context", ames()).unwrap();
    agent.call("done", json!({ "stage": "2" })).unwrap();
    assert_eq!(state_of_offer(&project), "complete");
}

#[test]
fn a_rerun_is_believed_only_of_outputs_that_were_written_since_the_context() {
    let project = Project::new(PARTIES);
    let mut agent = Agent::of(&project);
    let rerun = json!({ "stage": "2", "run": "ames", "rerun": true });
    agent.call("done", ames()).unwrap();
    let record = || project.read("stages/02-offer/output/.icm-records/for-ames.run");
    let first = record();
    project.edit(OFFER, "a groaning board of plenty", "good food");
    agent.call("context", ames()).unwrap();
    agent.call("done", rerun.clone()).unwrap();
    assert_eq!(record(), first);

    agent.call("context", ames()).unwrap();
    write_later(&project, OFFER, "# Offer\nExpect a feast.\n");
    agent.call("done", rerun).unwrap();
    assert_ne!(record(), first);
}

#[test]
fn with_no_hooks_the_parts_that_came_before_the_write_are_read_and_the_rest_is_unknown() {
    let project = Project::new(PARTIES);
    let rules = String::from_iter(
        (0..900).map(|number| format!("Rule {number} of the house is to speak plainly.\n")),
    );
    project.write("house.md", format!("## Prices\n## Voice\n{rules}"));
    let mut agent = Agent::of(&project);
    let bell = json!({ "stage": "2", "run": "bell" });
    let second = json!({ "stage": "2", "run": "bell", "part": 2 });
    agent.call("context", bell.clone()).unwrap();
    project.write("stages/02-offer/output/bell-offer.md", "All aboard.\n");
    agent.call("context", second).unwrap();
    agent.call("done", bell.clone()).unwrap();
    let inputs = project.json("reads 2 --run bell")["inputs"].take();
    let read = |path: &str| {
        let mut inputs = inputs.as_array().unwrap().iter();
        inputs.find(|input| input["path"] == path).unwrap()["read"].clone()
    };
    assert_eq!(
        [read("stages/02-offer/CONTEXT.md"), read("house.md")],
        ["yes", "unknown"]
    );
    assert_eq!(
        agent.call("reads", bell),
        Ok(project.run("reads 2 --run bell").stdout)
    );
}

#[test]
fn with_no_hooks_what_the_agent_writes_over_is_kept() {
    let project = Project::new(PARTIES);
    let before = project.read(OFFER);
    Agent::of(&project).call("context", ames()).unwrap();
    project.write(OFFER, "Gone.\n");
    let versions = icm_core::history::Shelf::of(&icm_core::disk::System, &project.path(OFFER))
        .unwrap()
        .versions();
    assert_eq!(versions[0].text(), Some(before));
}

#[test]
fn a_write_that_starts_a_run_gets_its_receipt_too() {
    let project = Project::new(SMALL);
    project.edit(
        "stages/01-research/CONTEXT.md",
        "notes.md",
        "[topic]-notes.md",
    );
    let mut agent = Agent::of(&project);
    agent.call("context", json!({ "stage": "1" })).unwrap();
    project.write("stages/01-research/output/tides-notes.md", "The moon.\n");
    agent.call("done", json!({ "stage": "1" })).unwrap();
    assert_eq!(
        project.json("reads 1 --run tides")["inputs"][0]["read"],
        "yes"
    );
}
