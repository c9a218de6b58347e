//! After any run of edits, requests and outside changes, the server's findings are those of a fresh `check`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::client::Client;
use crate::project::{DRAFT, Project, SMALL, VOICE};

/// Open for a while at a time. Their folders are never moved from outside.
const EDITED: [&str; 4] = [DRAFT, VOICE, "CONTEXT.md", "CLAUDE.md"];
const TYPED: [&str; 16] = [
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
const REQUESTS: [&str; 6] = [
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
    Ignore(bool),
    SwitchBranch(usize),
}

fn step() -> impl Strategy<Value = Step> {
    let place = || (0..EDITED.len(), 0..10usize, 0..50usize);
    prop_oneof![
        20 => (place(), 0..4usize, 0..TYPED.len()).prop_map(|((file, line, column), erased, text)| Step::Type { file, line, column, erased, text }),
        8 => (place(), 0..REQUESTS.len()).prop_map(|((file, line, column), request)| Step::Ask { file, line, column, request }),
        2 => (0..EDITED.len()).prop_map(Step::Close),
        6 => (0..OUTSIDE.len(), 0..CONTENTS.len()).prop_map(|(file, text)| Step::Write(file, text)),
        3 => (0..OUTSIDE.len()).prop_map(Step::Delete),
        3 => (0..FOLDERS.len()).prop_map(Step::MoveFolder),
        1 => any::<bool>().prop_map(Step::Ignore),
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
        Step::Ignore(is_ignored) => {
            project.write(".gitignore", if is_ignored { "side/\n" } else { "" })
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn any_run_ends_with_the_findings_of_a_fresh_start(steps in prop::collection::vec(step(), 1..250)) {
        let project = Project::new(SMALL);
        let (mut client, mut buffers) = (Client::start(&project), BTreeMap::new());
        steps.iter().for_each(|step| take(step, &project, &mut client, &mut buffers));
        buffers.iter().for_each(|(name, text)| project.write(name, text));
        let checked = project.json("check --hints");
        let show = |one: &serde_json::Value| json!([one["path"], one["line"], one["column"], one["rule"], one["message"]]).to_string();
        let fresh: BTreeSet<String> = checked["findings"].as_array().unwrap().iter().map(show).collect();
        client.comes_to(|client| published(client, &project) == fresh);
        let live = published(&client, &project);
        prop_assert!(live == fresh, "only live: {:#?}\nonly fresh: {:#?}", live.difference(&fresh), fresh.difference(&live));
    }
}
