//! Pipelines of several clients with awkward names: no context, record or trace of one has a byte of another's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

use crate::project::Project;

/// Each client as a person writes them, and as an agent does.
const CLIENTS: [(&str, &str); 10] = [
    ("Ames", "ames"),
    ("Van Ames", "van-ames"),
    ("Ames Co", "ames-co"),
    ("Ames Baker", "ames_baker"),
    ("Mary Ames", "mary-ames"),
    ("Müller & Söhne", "mueller-und-soehne"),
    ("Müller", "müller"),
    ("O'Brien", "obrien"),
    ("Ames 24", "ames-24"),
    ("北村", "北村"),
];

/// What the first contract reads, and the files that a client then has. `@` is the client.
const INPUTS: [(&str, &[&str]); 7] = [
    ("input/[client]-call.md", &["input/@-call.md"]),
    ("input/", &["input/@-call.md", "input/@ price list.md"]),
    ("input/", &["input/@/call.md", "input/@/mail/first.md"]),
    (
        "input/**/*.md",
        &["input/calls/@.md", "input/mail/@-mail.md"],
    ),
    ("input/[client]/", &["input/@/call.md"]),
    (
        "input/[client]-*.md",
        &["input/@-call.md", "input/@-site-visit.md"],
    ),
    ("input/[date]-[client].md", &["input/2027-01-03-@.md"]),
];
const OUTPUTS: [&str; 3] = ["output/@-%.md", "output/@/%.md", "output/%-@.md"];

/// How a register opens, and each client's entry in it. `%` is the text.
const REGISTERS: [(&str, &str); 4] = [
    ("# Clients\n", "## @\n%\n"),
    ("| Client | Notes |\n|---|---|\n", "| @ | % |\n"),
    ("", "- @: see below\n  - %\n"),
    ("", "**@**: %\n\n"),
];

#[derive(Clone, Debug)]
struct Client {
    /// Its place in [`CLIENTS`].
    number: usize,
    /// How many stages have written for it.
    progress: usize,
    is_registered: bool,
}

impl Client {
    fn secret(&self) -> String {
        format!("secret{}x", self.number)
    }

    fn figure(&self) -> String {
        format!("7{}71", self.number)
    }

    /// All clients' texts are nearly the same, so that a trace would find another's if it looked there.
    fn text(&self) -> String {
        let (secret, figure) = (self.secret(), self.figure());
        format!("The back lawn floods every winter near {secret} and costs {figure}.")
    }
}

#[derive(Clone, Debug)]
struct Pipeline {
    input: (&'static str, &'static [&'static str]),
    output: &'static str,
    register: (&'static str, &'static str),
    reads_outputs_whole: bool,
    clients: Vec<Client>,
}

fn pipelines() -> impl Strategy<Value = Pipeline> {
    let numbers = subsequence(Vec::from_iter(1..CLIENTS.len()), 2..=3);
    let states = prop::array::uniform4((0..=2_usize, any::<bool>()));
    let forms = (
        select(&INPUTS[..]),
        select(&OUTPUTS[..]),
        select(&REGISTERS[..]),
    );
    (numbers, states, forms, any::<bool>()).prop_map(
        |(numbers, states, forms, reads_outputs_whole)| {
            // Ames, whom most of the others resemble, is always there and always finished.
            let clients = [0].into_iter().chain(numbers).zip(states);
            let clients = clients.map(|(number, (progress, is_registered))| Client {
                number,
                progress: if number == 0 { 2 } else { progress },
                is_registered,
            });
            Pipeline {
                input: forms.0,
                output: forms.1,
                register: forms.2,
                reads_outputs_whole,
                clients: clients.collect(),
            }
        },
    )
}

impl Pipeline {
    fn output_of(&self, client: &str, stage: usize) -> String {
        let (folder, name) = [("01-notes", "notes"), ("02-offer", "offer")][stage];
        let file = self.output.replace('@', client).replace('%', name);
        format!("stages/{folder}/{file}")
    }

    fn project(&self) -> Project {
        let [notes, offer] = [0, 1].map(|stage| self.output_of("[client]", stage));
        let handoff = if self.reads_outputs_whole {
            "stages/01-notes/output/"
        } else {
            &notes
        };
        let project = Project::new(&format!(
            "//- CLAUDE.md\n# Gardens
//- stages/01-notes/CONTEXT.md\n## Inputs\n- `../../{}`\n- `../../clients.md` \"[client]\"\n## Outputs\n- `../../{notes}`
//- stages/02-offer/CONTEXT.md\n## Inputs\n- `../../{handoff}`\n## Outputs\n- `../../{offer}`",
            self.input.0
        ));
        self.write(&project, |_| "");
        project
    }

    /// Writes every client's files, each with what `extra` gives for its client.
    fn write(&self, project: &Project, extra: impl Fn(&Client) -> &'static str) {
        let figures: Vec<String> = self.clients.iter().map(Client::figure).collect();
        let mut register = self.register.0.to_owned();
        for client in &self.clients {
            let (name, slug) = CLIENTS[client.number];
            let line = client.text() + extra(client);
            let text = format!("# {}\n{line}\n", client.secret());
            for file in self.input.1 {
                project.write(&file.replace('@', name), &text);
            }
            let guesses = format!("We guess {}.\n", figures.join(" or "));
            for (stage, tail) in ["", &guesses].iter().enumerate().take(client.progress) {
                project.write(&self.output_of(slug, stage), text.clone() + tail);
            }
            if client.is_registered {
                register += &self.register.1.replace('@', name).replace('%', &line);
            }
        }
        project.write("clients.md", register);
    }

    #[track_caller]
    fn assert_only_of(&self, client: &Client, text: &str) {
        for other in self
            .clients
            .iter()
            .filter(|other| other.number != client.number)
        {
            assert!(!text.contains(&other.secret()), "for {client:?}:\n{text}");
        }
    }
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        match std::fs::read(&path) {
            Ok(bytes) => _ = files.insert(path, String::from_utf8_lossy(&bytes).into_owned()),
            Err(_) => files.extend(files_in(&path)),
        }
    }
    files
}

fn check(pipeline: &Pipeline) {
    let project = pipeline.project();
    for client in &pipeline.clients {
        let slug = CLIENTS[client.number].1;
        for stage in 0..=client.progress.min(1) {
            let context = project.run(&format!("context {} --run {slug}", stage + 1));
            pipeline.assert_only_of(client, &context.stdout);
            let has_its_own = context.stdout.contains(&format!("# {}", client.secret()));
            assert!(
                has_its_own || client.progress == 0,
                "{slug}: {}",
                context.stderr
            );
        }
        if client.progress < 2 {
            continue;
        }
        let before = files_in(&project.root);
        for stage in [1, 2] {
            let done = project.run(&format!("done {stage} --run {slug}"));
            assert_eq!(done.code, 0, "{}", done.stderr);
        }
        for (file, text) in files_in(&project.root) {
            if before.get(&file) != Some(&text) {
                pipeline.assert_only_of(client, &text);
            }
        }
        let trace = project.json(&format!("trace {}", pipeline.output_of(slug, 1)));
        pipeline.assert_only_of(client, &trace.to_string());
        let unsourced = trace["unsourced"].as_array().unwrap();
        assert_eq!(unsourced.len(), pipeline.clients.len() - 1, "{trace}");
    }
    // A record has hashes, so what it holds shows in what makes it stale.
    pipeline.write(
        &project,
        |client| if client.number == 0 { "" } else { " More." },
    );
    let status = project.json("status --run ames");
    for stage in status["stages"].as_array().unwrap() {
        assert_eq!(stage["state"], "complete", "{stage}");
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn nothing_of_one_client_reaches_another(pipeline in pipelines()) {
        check(&pipeline);
    }
}
