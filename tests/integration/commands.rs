//! The commands other than `check`.

use serde_json::json;

use crate::project::{DRAFT, Project, SMALL, run_in};

#[test]
fn cost_status_context_and_graph_as_a_person_sees_them() {
    let project = Project::new(SMALL);
    project.write("stages/01-research/output/notes.md", "Three facts.\n");
    let shown = ["cost", "cost draft", "status", "context 02", "graph"]
        .map(|line| format!("$ icm-lsp {line}\n{}", project.run(line).stdout));
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn cost_has_a_maximum_a_tokenizer_and_a_scale() {
    let project = Project::new(SMALL);
    let total = |line| project.json(line)["stages"][0]["total"].as_u64().unwrap();
    let plain = total("cost stages/02-draft");
    assert_eq!(
        [plain, plain - 1].map(|max| project.run(&format!("cost --max {max}")).code),
        [0, 1]
    );
    assert_eq!(
        project.json("cost --tokenizer o200k_base")["tokenizer"],
        "o200k_base"
    );
    project.write("icm.toml", "token-scale = 2");
    assert_eq!(total("cost 2"), 2 * plain);
}

#[test]
fn status_shows_hubs_and_loose_files() {
    let hub = Project::new(
        "//- CLAUDE.md\n//- stages/email/CONTEXT.md\n//- stages/post/CONTEXT.md\n//- stages/post/output/a.md\nA post.",
    );
    assert!(
        hub.run("status")
            .stdout
            .lines()
            .any(|line| line.contains("◐ email") && line.contains("● post"))
    );
    let loose = Project::new(
        "//- .gitignore\n*_*.md\n//- CLAUDE.md\n//- CONTEXT.md\n//- a_final.md\n//- work/b_draft.md",
    );
    assert_eq!(
        loose.json("status")["drafts"],
        json!([{ "path": "a_final.md", "state": "final" }, { "path": "work/b_draft.md", "state": "draft" }])
    );
}

#[test]
fn a_persons_text_stays_text_in_the_graph() {
    let project = Project::new(SMALL);
    project.edit(DRAFT, "# Stage 02: Draft", "# </script><b>/*STYLE*/");
    project.edit(DRAFT, "output/notes.md", "output/<x>\"]-notes.md");
    assert!(
        !project
            .run("graph --format html")
            .stdout
            .contains("</script><b>")
    );
    assert_eq!(project.json("graph")["stages"][1]["name"], "02-draft");
    project.edit(DRAFT, "<x>\"]", "[a];<b>");
    assert!(
        project
            .run("graph")
            .stdout
            .contains("|\"#91;a#93;#59;#60;b#62;-notes.md\"|")
    );
}

#[test]
fn whatever_init_makes_is_clean_within_budget_and_never_made_twice() {
    let starts = [
        "--template blog-post",
        "--template job-application",
        "--template code-review",
        "--stages a,b,c",
        "--topology hub",
        "--topology loose",
    ];
    for (start, map) in starts
        .iter()
        .zip(["CLAUDE.md", "AGENTS.md", "IDENTITY.md"].iter().cycle())
    {
        let project = Project::new("");
        assert_eq!(
            project.run(&format!("init new {start} --map {map}")).code,
            0
        );
        assert!(project.read(&format!("new/{map}")).contains(map));
        assert_eq!(project.rules("check --hints"), [""; 0], "{start}");
        assert_eq!(project.run("cost --max 8000").code, 0);
        assert_eq!(
            project.run("sync --check").code,
            if *map == "IDENTITY.md" { 0 } else { 2 }
        );
        assert_eq!(run_in(&project.path("new"), "stage add extra", "").code, 0);
        assert_eq!(project.rules("check"), [""; 0], "{start}");
        project.write("new/CONTEXT.md", "mine");
        assert_eq!(
            (
                project.run(&format!("init new {start}")).code,
                project.read("new/CONTEXT.md").as_str()
            ),
            (2, "mine")
        );
    }
}

#[test]
fn every_command_that_writes_has_a_dry_run() {
    let project = Project::new(SMALL);
    project.rename("CLAUDE.md", "IDENTITY.md");
    project.write("stages/05-last/CONTEXT.md", "");
    let state = || project.run("graph --format json").stdout;
    for line in [
        "stage renumber",
        "stage add check --after 1",
        "stage rename draft write",
        "stage move last --first",
        "mv shared brand/kit",
        "sync",
        "init more",
    ] {
        let before = state();
        let dry = project.run(&format!("{line} --dry-run"));
        assert!(
            dry.code == 0 && !dry.stdout.is_empty() && state() == before,
            "{line}: {}",
            dry.stderr
        );
        assert!(project.run(line).code == 0 && state() != before, "{line}");
        assert!(
            !project.rules("check").contains(&"broken-path".to_owned()),
            "{line}"
        );
    }
    assert!(
        project
            .read("stages/04-write/CONTEXT.md")
            .starts_with("# Stage 04: Draft\n")
    );
}

#[test]
fn sync_notices_drift_and_guards_what_was_written_by_hand() {
    let project = Project::new(
        "//- IDENTITY.md\nOne\n//- CLAUDE.md\nMine\n//- CONTEXT.md\n//- icm.toml\nsync.agents-md = true",
    );
    assert_eq!(
        (
            project.run("sync").code,
            project.path(".cursorrules").exists()
        ),
        (2, false)
    );
    assert_eq!(
        ["sync --force", "sync --check"].map(|line| project.run(line).code),
        [0, 0]
    );
    project.write("IDENTITY.md", "Two [x](gone.md)\n");
    assert_eq!(project.run("sync --check").code, 1);
    assert_eq!(project.run("sync").code, 0);
    assert!(project.read("AGENTS.md").ends_with("Two [x](gone.md)\n"));
    assert_eq!(
        project.rules("check"),
        ["broken-path"],
        "only the source is reported"
    );
}

#[test]
fn a_wrong_name_gets_the_nearest_one() {
    let project = Project::new(SMALL);
    for (line, advice) in [
        ("context drafft", "`02-draft`"),
        ("explain broken-paths", "`broken-path`"),
        ("init x --template blog", "`blog-post`"),
        ("check stage", "`stages`"),
    ] {
        let ran = project.run(line);
        assert!(
            ran.code == 2 && ran.stderr.contains(&format!("did you mean {advice}?")),
            "{line}: {}",
            ran.stderr
        );
    }
    assert!(project.run("completions bash").stdout.contains("renumber"));
}
