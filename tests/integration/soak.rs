//! After any run of edits, requests and outside changes, the server's findings are those of a fresh `check`, and
//! its answers those of a fresh server. The steps reach each cache that `docs/architecture.md` lists.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::client::Client;
use crate::project::{DRAFT, Project, SMALL, VOICE};

/// Open for a while at a time. Their folders are never moved from outside.
const EDITED: [&str; 4] = [DRAFT, VOICE, "CONTEXT.md", "CLAUDE.md"];
const TYPED: [&str; 19] = [
    "",
    "x",
    "\n",
    "|",
    "`",
    "\"",
    "../",
    "## Inputs\n",
    "## Tone\n",
    "```\n",
    "<!--",
    "-->",
    "- `../../side/notes.md`\n",
    "| a | `../03-more/output/` |\n",
    "[x](../../side/notes.md#one)",
    "é",
    "- `output/extra.md`\n",
    "## Outputs\n",
    "## Brings\n- `../01-research/output/notes.md`\n",
];
const OUTSIDE: [&str; 8] = [
    "side/notes.md",
    "side/CONTEXT.md",
    "side/CLAUDE.md",
    "side/01-a/CONTEXT.md",
    "side/02-b/CONTEXT.md",
    "stages/03-more/CONTEXT.md",
    "stages/01-research/references/a.md",
    "stages/01-research/CONTEXT.md",
];
const CONTENTS: [&str; 4] = [
    "# One\n",
    "## Inputs\n- `../shared/voice.md` § \"Tone\"\n## Outputs\n- `output/a.md`\n",
    "[x](gone.md)\n",
    "",
];
const FOLDERS: [(&str, &str); 3] = [
    ("side", "aside"),
    ("stages/01-research", "stages/01-moved"),
    ("stages/03-more", "side/03-more"),
];
/// Each changes which files are checked, or how they are read.
const SETTINGS: [(&str, &str); 4] = [
    (".gitignore", "side/\n"),
    (".git/info/exclude", "branch/\n"),
    (
        "icm.toml",
        "exclude = [\"side/**\"]\n[words]\ninputs = [\"Brings\"]\n",
    ),
    ("side/.gitignore", "02-b/\n"),
];
/// Enough for a workspace whose keystrokes hand the other files' paths on.
const MORE_STAGES: usize = 21;
const REQUESTS: [&str; 8] = [
    "codeLens",
    "documentLink",
    "hover",
    "completion",
    "definition",
    "references",
    "codeAction",
    "documentSymbol",
];

#[derive(Clone, Debug)]
enum Step {
    Type {
        file: usize,
        line: usize,
        column: usize,
        erased: usize,
        text: usize,
    },
    Ask {
        file: usize,
        line: usize,
        column: usize,
        request: usize,
    },
    Close(usize),
    Write(usize, usize),
    Delete(usize),
    MoveFolder(usize),
    Configure(usize, bool),
    SwitchBranch(usize),
}

fn place() -> impl Strategy<Value = (usize, usize, usize)> {
    (0..EDITED.len(), 0..10usize, 0..50usize)
}

fn keystroke() -> impl Strategy<Value = Step> {
    (place(), 0..4usize, 0..TYPED.len()).prop_map(|((file, line, column), erased, text)| {
        Step::Type {
            file,
            line,
            column,
            erased,
            text,
        }
    })
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        20 => keystroke(),
        8 => (place(), 0..REQUESTS.len()).prop_map(|((file, line, column), request)| Step::Ask { file, line, column, request }),
        2 => (0..EDITED.len()).prop_map(Step::Close),
        6 => (0..OUTSIDE.len(), 0..CONTENTS.len()).prop_map(|(file, text)| Step::Write(file, text)),
        3 => (0..OUTSIDE.len()).prop_map(Step::Delete),
        3 => (0..FOLDERS.len()).prop_map(Step::MoveFolder),
        3 => (0..SETTINGS.len(), any::<bool>()).prop_map(|(file, is_set)| Step::Configure(file, is_set)),
        1 => (0..CONTENTS.len()).prop_map(Step::SwitchBranch),
    ]
}

/// The same edit as the server is sent, made to a plain string.
fn splice(text: &mut String, line: usize, from: usize, to: usize, typed: &str) {
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let offset = |column| {
        start
            + text[start..]
                .chars()
                .take_while(|&c| c != '\n')
                .take(column)
                .map(char::len_utf8)
                .sum::<usize>()
    };
    let range = offset(from)..offset(to);
    text.replace_range(range, typed);
}

fn take(step: &Step, project: &Project, client: &mut Client, buffers: &mut BTreeMap<&str, String>) {
    match *step {
        Step::Type {
            file,
            line,
            column,
            erased,
            text,
        } => {
            let buffer = buffers.entry(EDITED[file]).or_insert_with(|| {
                client.open(EDITED[file]);
                project.read(EDITED[file])
            });
            client.replace(
                EDITED[file],
                (line, column),
                (line, column + erased),
                TYPED[text],
            );
            splice(buffer, line, column, column + erased, TYPED[text]);
        }
        Step::Ask {
            file,
            line,
            column,
            request,
        } => _ = client.ask(REQUESTS[request], EDITED[file], line, column),
        Step::Close(file) => buffers
            .remove(EDITED[file])
            .iter()
            .for_each(|_| client.close(EDITED[file])),
        Step::Write(file, text) => project.write(OUTSIDE[file], CONTENTS[text]),
        Step::Delete(file) => _ = fs::remove_file(project.path(OUTSIDE[file])),
        Step::MoveFolder(pair) => {
            let [a, b] = <[&str; 2]>::from(FOLDERS[pair]).map(|folder| project.path(folder));
            let _ = fs::rename(&a, &b).or_else(|_| fs::rename(&b, &a));
        }
        Step::Configure(file, is_set) => {
            let (name, text) = SETTINGS[file];
            project.write(name, if is_set { text } else { "" })
        }
        Step::SwitchBranch(text) => {
            let _ = fs::remove_dir_all(project.path("branch"));
            (0..30).for_each(|n| {
                project.write(
                    &format!("branch/w{}/0{}-s/CONTEXT.md", n / 3, n % 3),
                    CONTENTS[(text + n) % CONTENTS.len()],
                )
            });
        }
    }
}

fn published(client: &Client, project: &Project) -> BTreeSet<String> {
    let each = client
        .diagnostics
        .iter()
        .flat_map(|(file, found)| found.iter().map(move |one| (file, one)));
    let show = |(file, one): (&std::path::PathBuf, &serde_json::Value)| {
        let [line, column] =
            ["line", "character"].map(|key| one["range"]["start"][key].as_u64().unwrap() + 1);
        json!([
            icm_core::path::relative(&project.root, file),
            line,
            column,
            one["code"],
            one["message"]
        ])
        .to_string()
    };
    each.map(show).collect()
}

/// Each of its stages reads something that the draft promises, or would with one keystroke more.
fn project(is_large: bool) -> Project {
    let project = Project::new(SMALL);
    project.write(".git/info/exclude", "");
    for number in (10..).take(if is_large { MORE_STAGES } else { 1 }) {
        let inputs = "## Inputs\n- `draft.md`\n- `extra.md`\n- `../../shared/voice.md` § Tone\n";
        project.write(&format!("stages/{number}-more/CONTEXT.md"), inputs);
    }
    project
}

/// What the worker and the readers say of a file that is typed in, and of one that never is.
fn answers(client: &mut Client) -> Vec<serde_json::Value> {
    let mut all = Vec::new();
    for file in [DRAFT, "stages/10-more/CONTEXT.md"] {
        for request in ["documentLink", "semanticTokens/full", "hover", "definition"] {
            all.push(client.ask(request, file, 2, 5));
        }
    }
    all
}

fn assert_findings_come_to_a_fresh_checks(client: &mut Client, project: &Project) {
    let checked = project.json("check --hints");
    let show = |one: &serde_json::Value| {
        json!(["path", "line", "column", "rule", "message"].map(|key| &one[key])).to_string()
    };
    let findings = checked["findings"].as_array().unwrap();
    let fresh: BTreeSet<String> = findings.iter().map(show).collect();
    client.comes_to(|client| published(client, project) == fresh);
    let live = published(client, project);
    assert!(
        live == fresh,
        "only live: {:#?}\nonly fresh: {:#?}",
        live.difference(&fresh),
        fresh.difference(&live)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn any_run_ends_as_a_fresh_start_does(
        is_large: bool,
        steps in prop::collection::vec(step(), 1..200),
        last_keys in prop::collection::vec(keystroke(), 1..8),
    ) {
        let project = project(is_large);
        let (mut client, mut buffers) = (Client::start(&project), BTreeMap::new());
        steps.iter().for_each(|step| take(step, &project, &mut client, &mut buffers));
        buffers.iter().for_each(|(name, text)| project.write(name, text));
        assert_findings_come_to_a_fresh_checks(&mut client, &project);

        // A pause in typing brings a fresh check, which would hide what one keystroke hands on to the next.
        let at_the_end = |text| Step::Type { file: 0, line: 999, column: 0, erased: 0, text: TYPED.iter().position(|one| *one == text).unwrap() };
        let new_promise = ["\n", "## Outputs\n", "- `output/extra.md`\n"].map(at_the_end);
        for key in last_keys.iter().chain(&new_promise) {
            answers(&mut client);
            take(key, &project, &mut client, &mut buffers);
        }
        let (live, mut fresh) = (answers(&mut client), Client::start(&project));
        buffers.iter().for_each(|(name, text)| fresh.open_with(name, text));
        prop_assert_eq!(live, answers(&mut fresh));
    }
}

/// Random steps seldom end on these, and any later step would cover up for them.
#[test]
fn a_file_that_another_workspace_reads_and_a_new_workspace_around_an_open_file() {
    let project = project(false);
    project.write("lent.md", "# One\n");
    project.write("inner/CLAUDE.md", "# Inner\n");
    let contract = "## Inputs\n- `../../lent.md` § \"One\"\n";
    project.write("inner/01-a/CONTEXT.md", contract);
    let mut client = Client::start(&project);
    client.open(DRAFT);
    project.edit("inner/01-a/CONTEXT.md", "\n", "\n- `gone.md`\n");
    assert_findings_come_to_a_fresh_checks(&mut client, &project);
    answers(&mut client);
    project.write("stages/CLAUDE.md", "# Stages\n");
    project.write("stages/CONTEXT.md", "Go to `02-draft/CONTEXT.md`.\n");
    project.write("lent.md", "# Two\n");
    assert_findings_come_to_a_fresh_checks(&mut client, &project);
    let mut fresh = Client::start(&project);
    fresh.open(DRAFT);
    let lens = |client: &mut Client| client.ask("codeLens", DRAFT, 0, 0);
    assert_eq!(lens(&mut client), lens(&mut fresh));
}
