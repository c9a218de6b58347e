//! What each change rewrites, and what it leaves alone.

use std::fs;

use crate::project::{DRAFT, Project, SMALL, VOICE};

/// Runs a command that has to succeed, and returns what it printed.
#[track_caller]
fn change(project: &Project, line: &str) -> String {
    let ran = project.run(line);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    ran.stdout
}

#[track_caller]
fn assert_clean(project: &Project) {
    assert_eq!(project.rules("check"), [""; 0]);
}

#[test]
fn the_past_and_other_repositories_are_listed_and_not_edited() {
    let project = Project::new(SMALL);
    let (files, text) = (
        ["CHANGELOG.md", "archive/notes.md", "vendor/lib/README.md"],
        "See `stages/01-research/CONTEXT.md`.\n",
    );
    files.iter().for_each(|file| project.write(file, text));
    fs::create_dir(project.path("vendor/lib/.git")).unwrap();
    project.write("dead.md", "`stages/01-research/gone.md`");
    project.write("huge.md", "words\n".repeat(400_000));
    let said = change(&project, "stage rename 1 facts");
    assert!(
        files
            .iter()
            .all(|file| project.read(file) == text && said.contains(&format!("{file}:1"))),
        "{said}"
    );
    assert_eq!(project.read("dead.md"), "`stages/01-research/gone.md`");
    assert!(
        said.contains("dead.md:1") && said.contains("huge.md is larger than"),
        "{said}"
    );
}

#[test]
fn front_matter_follows_a_move() {
    let project = Project::new(SMALL);
    let front = |name: &str| {
        format!(
            "---\nuses: [\"[[{name}]]\", '{name}.md']\nsee:\n  - [[{name}]]\nfrom: {name}.md\n---\n"
        )
    };
    project.write("shared/index.md", front("voice"));
    change(&project, "mv shared/voice.md shared/sound.md");
    assert_eq!(project.read("shared/index.md"), front("sound"));
}

#[test]
fn putting_a_run_away_leaves_the_contracts_alone() {
    for (from, to) in [
        ("output/notes.md", "archive/june/notes.md"),
        ("output", "done/june"),
    ] {
        let project = Project::new(SMALL);
        project.write("stages/01-research/output/notes.md", "June.");
        let said = change(&project, &format!("mv stages/01-research/{from} {to}"));
        assert!(
            !said.contains("edited") && said.contains("belongs to one run"),
            "{said}"
        );
    }
}

#[test]
fn a_move_from_under_an_ignore_rule_is_said() {
    let project = Project::new(SMALL);
    project.write(".gitignore", "stages/02-*/output/\n");
    assert!(
        change(&project, "stage add outline --after 1")
            .contains("a rule in `stages/03-draft/.gitignore`")
    );
    assert_eq!(
        project.read("stages/03-draft/.gitignore"),
        "/.gitignore\n/output\n"
    );
    project.write("stages/03-draft/.gitignore", "secret.md\n");
    project.write("stages/03-draft/secret.md", "");
    assert!(!change(&project, "stage rename 3 write").contains("git ignored"));
}

const CLIENTS: &str = r#"
//- CLAUDE.md
```
stages/
├── 01-log/
├── 02-plan/
└── 03-quote/
```
//- CONTEXT.md
1. Log: `stages/01-log/`
2. Plan: `stages/02-plan/`
3. Quote: `stages/03-quote/`
//- stages/01-log/CONTEXT.md
## Process
## Outputs
- `output/[client]_LOG.md`
- `output/[client]_GAPS.md`
//- stages/01-log/output/north_LOG.md
//- stages/01-log/output/south_LOG.md
//- stages/02-plan/CONTEXT.md
## Inputs
- **Stage 1:** `../01-log/output/<name>_LOG.md`
- **Stage 1:** `../01-log/output/<name>_GAPS.md`
## Process
## Outputs
- `output/[client]_PLAN.md`
## Human check
Read it aloud.
//- stages/02-plan/references/prices.md
//- stages/03-quote/CONTEXT.md
## Inputs
- `../02-plan/output/[client]_PLAN.md`
- `../02-plan/references/prices.md`
## Process
## Human check
Add it up.
## Outputs
- `output/[client]_QUOTE.md`"#;

#[test]
fn a_new_stage_copies_labels_case_and_gate_and_names_each_row() {
    let project = Project::new(CLIENTS);
    let said = change(&project, "stage add site-check --after 1 --rewire");
    assert!(
        said.contains("changed `../01-log/output/<name>_LOG.md`")
            && said.contains("left `../01-log/output/<name>_GAPS.md`"),
        "{said}"
    );
    let new = project.read("stages/02-site-check/CONTEXT.md");
    assert!(
        new.contains("- **Stage 1:** `../01-log/output/[client]_LOG.md`"),
        "{new}"
    );
    assert!(
        new.contains("`output/[client]_SITE_CHECK.md`\n\n## Human check\n"),
        "{new}"
    );
    assert_clean(&project);
}

#[test]
fn a_removed_stage_leaves_every_list_and_hands_its_inputs_on() {
    let project = Project::new(CLIENTS);
    change(&project, "stage remove plan --rewire");
    assert_eq!(
        project.read("CONTEXT.md"),
        "1. Log: `stages/01-log/`\n2. Quote: `stages/02-quote/`\n"
    );
    let inputs = "- `../01-log/output/<name>_LOG.md`\n- `../01-log/output/<name>_GAPS.md`\n- `../../_archive/removed-stages/02-plan/references/prices.md`\n";
    assert!(project.read("stages/02-quote/CONTEXT.md").contains(inputs));
    assert!(
        project
            .read("_archive/removed-stages/02-plan/CONTEXT.md")
            .contains("Read it aloud.")
    );
    assert_clean(&project);
    change(&project, "stage remove 2");
    assert_eq!(
        project.read("CLAUDE.md"),
        "```\nstages/\n└── 01-log/\n```\n"
    );
}

#[test]
fn without_rewiring_a_removal_says_which_inputs_it_leaves_dead() {
    let project = Project::new(CLIENTS);
    assert!(
        change(&project, "stage remove plan")
            .contains("left `../02-plan/output/[client]_PLAN.md`, which no stage writes now")
    );
    assert_eq!(project.rules("check"), ["broken-path"]);
}

#[test]
fn a_promised_output_is_renamed_in_both_contracts_and_in_every_run() {
    let project = Project::new(CLIENTS);
    assert!(
        project
            .run("mv stages/01-log/output/[client]_LOG.md stages/01-log/output/walk.md")
            .stderr
            .contains("a different number of blanks")
    );
    change(
        &project,
        "mv stages/01-log/output/[client]_LOG.md stages/01-log/output/[client]/walk.md",
    );
    assert!(["north", "south"].iter().all(|run| {
        project
            .path(&format!("stages/01-log/output/{run}/walk.md"))
            .exists()
    }));
    assert!(
        project
            .read("stages/01-log/CONTEXT.md")
            .contains("`output/[client]/walk.md`")
    );
    assert!(
        project
            .read("stages/02-plan/CONTEXT.md")
            .contains("`../01-log/output/<name>/walk.md`")
    );

    let project = Project::new(SMALL);
    change(
        &project,
        "mv stages/01-research/output/notes.md stages/01-research/output/facts.md",
    );
    assert!(project.read(DRAFT).contains("output/facts.md"));
    assert_clean(&project);
}

#[test]
fn a_moved_section_reaches_all_who_read_it() {
    let project = Project::new(SMALL);
    project.write(VOICE, "# Voice\r\n[Up](#tone)\r\n## Tone\r\nBe plain. [More](#rules), [map](../CLAUDE.md)\r\n## Rules\r\nNo jargon.\r\n");
    project.write(
        "stages/01-research/CONTEXT.md",
        "## Inputs\n- `../../shared/voice.md` (optional)\n## Outputs\n- `output/notes.md`\n",
    );
    project.write(
        "stages/03-check/CONTEXT.md",
        "## Inputs\n- `../../shared/voice.md` \"Tone\", \"Rules\"\n",
    );
    change(&project, "mv shared/voice.md#tone brand/kit/tone.md");
    assert_eq!(
        project.read(VOICE),
        "# Voice\r\n[Up](../brand/kit/tone.md#tone)\r\n## Rules\r\nNo jargon.\r\n"
    );
    assert_eq!(
        project.read("brand/kit/tone.md"),
        "## Tone\r\nBe plain. [More](../../shared/voice.md#rules), [map](../../CLAUDE.md)\r\n"
    );
    assert!(
        project
            .read("stages/01-research/CONTEXT.md")
            .contains("- `../../brand/kit/tone.md` (optional)\n")
    );
    assert_eq!(
        project.read("stages/03-check/CONTEXT.md"),
        "## Inputs\n- `../../shared/voice.md` \"Rules\"\n- `../../brand/kit/tone.md` \"Tone\"\n"
    );
    for (stage, has_rules) in [(1, true), (2, false), (3, true)] {
        let context = project.run(&format!("context {stage}")).stdout;
        assert_eq!(
            (
                context.contains("Be plain."),
                context.contains("No jargon.")
            ),
            (true, has_rules),
            "{context}"
        );
    }
}

#[test]
fn a_section_of_a_router_or_contract_is_still_loaded() {
    for file in ["CONTEXT.md", DRAFT] {
        let project = Project::new(SMALL);
        project.write(
            file,
            project.read(file) + "## Glossary\nA lede is an opening.\n",
        );
        change(&project, &format!("mv {file}#Glossary shared/"));
        assert!(
            !project.read(file).contains("lede")
                && project
                    .run("context 2")
                    .stdout
                    .contains("A lede is an opening.")
        );
    }
    let project = Project::new(SMALL);
    for (line, why) in [
        ("#Inputs a.md", "part of the contract"),
        ("#Absent a.md", "its sections are"),
    ] {
        assert!(
            project
                .run(&format!("mv {DRAFT}{line}"))
                .stderr
                .contains(why)
        );
    }
}

#[test]
fn adopting_loses_no_line_and_leaves_a_workspace() {
    for keep in ["", "--keep Light"] {
        let long = |topic: &str| {
            format!(
                "## {topic}\n{}",
                (1..40)
                    .map(|nth| format!("Rule {nth} of {topic} holds on every job.\n"))
                    .collect::<String>()
            )
        };
        let map = format!(
            "# Studio\n{}## Hours\nNine to five.\n{}{}@notes.md\n",
            long("Voice"),
            long("Light"),
            long("Team")
        );
        let project = Project::new("//- notes.md");
        project.write("CLAUDE.md", &map);
        assert!(project.run("check").stderr.contains("icm-lsp adopt"));
        let said = change(&project, &format!("adopt {keep}"));
        assert!(
            said.contains("Hours (stays: it is short)")
                && said.contains("Team (stays: its `@` imports"),
            "{said}"
        );
        let references = fs::read_dir(project.path("references"))
            .unwrap()
            .map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
        let all: String = references.chain([project.read("CLAUDE.md")]).collect();
        assert!(
            map.lines()
                .all(|line| all.lines().filter(|kept| *kept == line).count() == 1)
        );
        assert!(
            project
                .run("context --task Voice")
                .stdout
                .contains("Rule 7 of Voice")
        );
        assert_clean(&project);
    }
}

#[test]
fn set_up_fills_values_settles_blocks_and_says_what_is_left() {
    let project = Project::new(SMALL);
    project.write("setup/questionnaire.md", "### Q1: What is the shop called?\n- Placeholder: `{{SHOP}}`\n\n2. Any films? {{?FILMS}}\n3. Who buys? {{WHO}}\n");
    project.write(
        "shared/shop.md",
        "{{SHOP}}\n\n{{?FILMS}}\n## Films\n{{WHO}}\n{{/FILMS}}\n\n| a |\n|---|\n| {{SHOP}} |\n",
    );
    assert!(change(&project, "setup").contains(
        "SHOP: What is the shop called?\n    in `shared/shop.md`\n  FILMS (yes or no): Any films?"
    ));
    assert!(
        project
            .run("status")
            .stdout
            .contains("Set-up is unfinished")
    );
    for (answer, why) in [
        ("FILMS=maybe", "yes or no"),
        ("SHOPS=a", "did you mean `SHOP`"),
        ("SHOP=", "is empty"),
    ] {
        assert!(
            project
                .run(&format!("setup --set {answer}"))
                .stderr
                .contains(why)
        );
    }
    assert!(change(&project, "setup --set SHOP=A|B --set FILMS=no").contains("Set-up is finished"));
    assert_eq!(
        project.read("shared/shop.md"),
        "A|B\n\n| a |\n|---|\n| A\\|B |\n"
    );
    change(&project, "undo");
    assert!(change(&project, "setup --set FILMS=yes").contains("WHO: Who buys?"));
    assert!(
        project
            .read("shared/shop.md")
            .starts_with("{{SHOP}}\n\n## Films\n{{WHO}}\n\n|")
    );
}

#[test]
fn a_mention_of_a_stage_does_not_become_an_error() {
    for line in ["stage add brief --before 1", "stage remove 1 --rewire"] {
        let project = Project::new(SMALL);
        let notes = "\n## Notes\nThe method is that of `../01-research/CONTEXT.md`.\n\n\
            If `../01-research/extra.md` is missing, go on.\n\nOld clippings go to `../01-research/done/`.\n";
        project.write(DRAFT, project.read(DRAFT) + notes);
        assert_eq!(project.run("check").code, 0);
        change(&project, line);
        let ran = project.run("check");
        assert_eq!(ran.code, 0, "{line}: {}", ran.stdout);
    }
}

#[test]
fn what_a_change_does_not_affect_stays_as_written() {
    let project = Project::new(SMALL);
    project.edit(DRAFT, "\n## Process", "\n| Routes | `CONTEXT.md` | Full file |\n## Process\n1. Quote from notes.md word for word.");
    project.write(
        "shared/tips.md",
        "Rename `stages/02…0N`, then run `load \"...research/.../list.json\"`.",
    );
    let tips = project.read("shared/tips.md");
    change(&project, "stage add brief --before 1 --rewire");
    project.edit(
        "stages/02-research/CONTEXT.md",
        "## Process",
        "## Inputs\n- `../01-brief/output/brief.md`\n## Process",
    );
    let told = change(&project, "stage remove research --rewire");
    let draft = project.read(DRAFT);
    assert!(
        draft.contains("| Notes | `../01-brief/output/brief.md` |"),
        "{draft}"
    );
    assert!(
        draft.contains("| `CONTEXT.md` |") && draft.contains("Quote from notes.md"),
        "{draft}"
    );
    assert!(told.contains("Quote from notes.md"), "{told}");
    assert_eq!(project.read("shared/tips.md"), tips);
}

#[test]
fn a_removal_keeps_a_rule_that_speaks_of_the_stage_and_every_line_that_it_takes_out() {
    let project = Project::new(SMALL);
    project.write("CLAUDE.md", "# Blog\n- Name no client in what `stages/01-research/` writes.\n- Legal sees what `stages/02-draft/` writes.\n");
    let told = change(&project, "stage remove 1 --rewire");
    assert!(project.read("CLAUDE.md").contains("Name no client"));
    assert!(told.contains("CONTEXT.md: | Research |"), "{told}");
    assert!(
        project
            .read("_archive/removed-stages/01-research/removed-lines.txt")
            .contains("| Research |")
    );
}

#[test]
fn a_section_move_names_what_it_exposes_parts_or_cannot_follow() {
    let project = Project::new(SMALL);
    project.write(".gitignore", "shared/voice*\n");
    project.write(
        VOICE,
        "## Tone\nBe plain.\n## Rules\nSee [the list][1].\n## Links\n[1]: https://example.org\n",
    );
    project.write(
        "CLAUDE.md",
        "# Blog\nThe part called Rules in `shared/voice.md` is strict.\n",
    );
    project.edit(DRAFT, "\"Tone\"", "Everything except \"Rules\"");
    let told = change(&project, "mv shared/voice.md#Rules shared/rules.md");
    for part in ["a rule in `shared/.gitignore`", "CLAUDE.md:2"] {
        assert!(told.contains(part), "{told}");
    }
    assert!(!project.read(DRAFT).contains("rules.md"));
    assert!(
        project
            .read("shared/rules.md")
            .ends_with("\n[1]: https://example.org\n")
    );
}

#[test]
fn a_command_that_leaves_the_map_still_runs_from_the_top() {
    let project = Project::new(SMALL);
    project.write("scripts/build.sh", "");
    let section = "## Build\nRun `./scripts/build.sh`.\n```sh\nwc -w shared/*.md\n```\n";
    project.write(
        "CLAUDE.md",
        format!("# Blog\n{section}[Voice](shared/voice.md)\n"),
    );
    change(&project, "mv CLAUDE.md#Build shared/build.md");
    assert_eq!(
        project.read("shared/build.md"),
        format!("{section}[Voice](voice.md)\n")
    );
}

#[test]
fn set_up_keeps_front_matter_valid_and_leaves_another_repository_alone() {
    let project = Project::new(SMALL);
    project.write("setup/questionnaire.md", "## Name?\n`{{NAME}}`");
    project.write(
        "shared/a.md",
        "---\nby: {{NAME}}\nto: \"For {{NAME}}\"\n---\n{{NAME}}",
    );
    project.write("vendor/.git/HEAD", "");
    project.write("vendor/b.md", "{{NAME}}");
    change(&project, "setup --set NAME=\"Rye\"");
    assert_eq!(
        project.read("shared/a.md"),
        "---\nby: \"\\\"Rye\\\"\"\nto: \"For \\\"Rye\\\"\"\n---\n\"Rye\""
    );
    assert_eq!(project.read("vendor/b.md"), "{{NAME}}");
    project.write(
        "shared/a.md",
        "---\nby: 'For {{NAME}}'\nto: Bo's {{NAME}}\n---\n",
    );
    change(&project, "setup --set NAME=O'Day");
    assert_eq!(
        project.read("shared/a.md"),
        "---\nby: 'For O''Day'\nto: Bo's O'Day\n---\n"
    );
}
