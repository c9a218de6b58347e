//! The level of a dead path in the many ways that people word one.

use crate::config::Level;
use crate::testing::Fixture;

const AROUND: &str = "
//- shared/oven.md
//- guides/voice.md
//- docs/api.md
//- src/app.ts
//- notes/monday.md
//- records/01-PLAN/week.md
//- stages/01-plan/CONTEXT.md
## Outputs
- `output/plan.md`
";
const MAP: &str = "//- CLAUDE.md\n# Shop\n## Notes\n%";
const INPUTS: &str = "//- stages/02-bake/CONTEXT.md\n## Inputs\n%";
const ROW: &str =
    "//- stages/02-bake/CONTEXT.md\n## Inputs\n| Source | File | Section | Why |\n|-|-|-|-|\n%";
const CONTRACT: &str = "//- stages/02-bake/CONTEXT.md\n%";

/// `table` has a case on each line: the worst level of a path's finding, or `quiet` for a hint at most, and the text
/// to put for `%` in `frame`.
#[track_caller]
fn check(frame: &str, table: &str) {
    let mut wrong = Vec::new();
    for case in table.trim().lines() {
        let (expected, text) = case.split_once(' ').unwrap();
        let file = frame.replace('%', &text.replace("\\n", "\n"));
        let findings = Fixture::new(&format!("{AROUND}{file}")).findings();
        let of_paths = findings
            .iter()
            .filter(|finding| ["broken-path", "path-case"].contains(&finding.rule));
        let worst = of_paths.map(|finding| finding.level).max();
        let found = worst
            .filter(|level| *level > Level::Hint)
            .map_or("quiet", Level::name);
        if found != expected {
            wrong.push(format!("{found} {text}"));
        }
    }
    assert!(wrong.is_empty(), "judged otherwise:\n{}", wrong.join("\n"));
}

#[test]
fn an_order_to_read_is_a_warning_in_every_language() {
    check(
        MAP,
        r"
warning Before you write any label, you MUST read `guides/gone.md`.
warning Read `rules/gone.md` before anything.
warning The rules are in `gone.md`. Read it first.
warning Never start without reading `gone.md`.
warning Never skip `guides/gone.md`.
warning Lies zuerst `gone.md`.
warning Vor dem Schreiben immer `gone.md` lesen.
warning Antes de escribir, lee `gone.md`.
warning Tu dois lire `gone.md` avant de commencer.
warning Leia `gone.md` antes de começar.
warning Leggi sempre `gone.md`.
warning Lees eerst `gone.md`.
warning Najpierw przeczytaj `gone.md`.
warning Läs alltid `gone.md`.
warning Сначала прочитай `gone.md`.
warning 作業の前に必ず `gone.md` を読むこと。
warning 작업 전에 `gone.md`를 읽으세요.
warning 开始之前必须阅读`gone.md`。
quiet Schreibe das Ergebnis nach `docs/bericht.md`.
quiet Das Ergebnis in `docs/bericht.md` speichern.
quiet 結果を `docs/report.md` に保存する。
",
    );
}

#[test]
fn a_list_a_table_an_arrow_or_a_wikilink_points_to_its_file() {
    check(
        MAP,
        r"
warning - Pricing → `guides/gone.md`
warning - Tone -> voice.md\n- Pricing -> gone.md
warning ```\nPricing → guides/gone.md\n```
warning | Trigger | Action |\n|-|-|\n| `setup` | Run `guides/gone.md` |
warning | File | When to read |\n|-|-|\n| `gone.md` | Before quoting |
warning The tone is set in [[gone]].
quiet Link notes with [[wikilinks]].
quiet Part of [[another-vault/shop/index]].
quiet Each project has:\n- `brief.md`\n- `budget.md`
quiet ```js\nload => guides/gone.md\n```
quiet Keep a diary in `notes/diary.md`.
",
    );
}

#[test]
fn a_condition_on_reading_is_no_leave_to_be_absent() {
    check(
        MAP,
        r"
warning If no brief is provided, read `guides/gone.md`.
warning If any of these is missing, load `guides/gone.md`.
warning | File | When |\n|-|-|\n| `guides/gone.md` | If there are any errors |
quiet If present, read `notes/today.md`.
quiet Read `notes/today.md` first. If it does not exist, create it.
quiet Lies `notes/heute.md`, falls die Datei existiert.
quiet At the end, write `HANDOFF.md`.\n\nAt the start, read `HANDOFF.md`.
quiet Read the client's `brief.md` before you start.
",
    );
    check(
        INPUTS,
        r"
warning - `../../shared/gone.md` (only if the post is long)
error - `../../shared/gone.md` - never skip this
error - `../../shared/gone.md` (required; if missing, ask the user)
quiet - `../../shared/gone.md` (if missing, ask the user)
quiet - `../../shared/gone.md` (not mandatory)
",
    );
}

#[test]
fn what_describes_a_file_is_no_order_about_it() {
    check(
        INPUTS,
        r"
error - Out-of-scope topics: `../../shared/gone.md`
error - `../../shared/gone.md` — what to skip
error - `../../shared/gone.md` — which toppings are optional
error - `../../shared/gone.md` — planned features
warning - Repo conventions: `../../shared/gone.md`
",
    );
    check(
        ROW,
        r"
error | Reference | `../../shared/gone.md` | Out of scope | Limits |
error | Reference | `../../shared/gone.md` | All | What to do if data is missing |
error | Skip list | `../../shared/gone.md` | All | Names |
",
    );
}

#[test]
fn the_template_of_an_output_is_read() {
    check(
        CONTRACT,
        r"
warning 1. Write the note to `output/`, using the form `../../guides/gone.md`.
warning 1. Copy `../../guides/gone.md` to `output/log.md`.
warning 1. Write the log with `../../guides/log-template.md`.
warning ## Outputs\n- `output/log.md` (template: `../../guides/gone.md`)
warning ## Outputs\n| Location | Template |\n|-|-|\n| `output/log.md` | `../../guides/gone.md` |
warning ## Outputs (`output/`)\n- `log.md` (from `log-template.md`)
quiet ## Outputs (`output/`)\n- `log.md`\n- `sum.md` (from `log.md`)
quiet 1. Copy `../../guides/voice.md` to `../../guides/mine.md`.
quiet 1. From the notes write a summary to `../../guides/new.md`.
",
    );
}

#[test]
fn what_is_only_like_a_path_of_the_project_is_no_typo() {
    check(
        MAP,
        r"
quiet | Task | Go to |\n|-|-|\n| Share | `/share` |\n| Note | `/Notes` |
error | Task | Go to |\n|-|-|\n| Read | `/guides` |\n| Share | `/share` |
quiet | Task | Go to |\n|-|-|\n| API | `../backend/README.md` |
quiet | Task | Go to |\n|-|-|\n| API | `backend/docs/api.md` |
quiet | Task | Go to |\n|-|-|\n| API | `../docs/api.md` |
error | Task | Go to |\n|-|-|\n| Heat | `../shared/oven.md` |
quiet | Folder | Holds |\n|-|-|\n| `01-PLAN/` | old plans |
quiet Read `api/limits.md` first.\n//- shop/CLAUDE.md\n//- shop/CONTEXT.md\n//- shop/api/limits.md
warning The heat is in `shared/ovenn.md`.
",
    );
    check(INPUTS, "quiet - Docs/specs from the client");
}

#[test]
fn outside_the_references_words_beside_an_input_may_excuse_it() {
    check(
        INPUTS,
        r"
error - `../../notes/brief.md`
warning - `../../notes/brief.md` (lands here on Mondays)
warning - `../../src/index.ts`
quiet - `../../notes/brief.md` (pasted by the user)
quiet - The target repo's `docs/ARCHITECTURE.md`
",
    );
}

#[test]
fn front_matter_may_list_the_inputs() {
    check(
        CONTRACT,
        r"
error ---\ninputs:\n  - ../../shared/gone.md\n---
error ---\ninputs: [../../shared/oven.md, ../../shared/gone.md]\n---
error ---\nname: bake\ninputs:\n- path: ../../shared/gone.md\n  why: heat\n---
quiet ---\ninputs:\n  - path: ../../shared/gone.md\n    required: false\n---
quiet ---\ninputs:\n  - ../../shared/gone.md # optional\n---
quiet ---\ninputs:\n  - description: like ../../shared/gone.md\n---
quiet ---\noutputs:\n  - ../../shared/gone.md\nsee: ../../shared/lost.md\n---
",
    );
}

#[test]
fn a_name_that_the_agent_is_sent_straight_to_must_be_there() {
    check(
        MAP,
        r"
warning Start with `gone.md`.
warning See `gone.md` for the tone.
warning Always check `gone.md` before answering.
warning **Start here:** `gone.md`
warning Beginne mit `gone.md`.
warning Review `gone.md` at the start of each session.
quiet Use `scratch.md` for notes.
quiet The figures from `sales.md` are rough.
quiet Name files so that they start with `draft-name.md`.
quiet See `menu.md`.\n//- shop/CLAUDE.md\n//- shop/CONTEXT.md\n//- shop/menu.md
quiet Start with an empty `todo.md`.
quiet In each project, read its `STATUS.md` first.
quiet Pick a client, and check `brief.md`.
",
    );
}

#[test]
fn the_file_of_another_stage_or_room_does_not_stand_in() {
    check(
        MAP,
        r"
warning Read `CONTEXT.md` first.
warning Read `CONTEXT.md` in full.
warning Read `CONTEXT.md` in this directory.
quiet Read `CONTEXT.md` of this client.\n//- guides/CONTEXT.md
warning Read [[shared/gone]] first.\n//- .gitignore\n*\n!shared/\n!stages/\n!stages/*/\n!*.md
error | Task | Go to | Read |\n|-|-|-|\n| Note | `notes/` | `CONTEXT.md` |\n//- CONTEXT.md\n//- guides/CONTEXT.md
quiet | Task | Go to | Read |\n|-|-|-|\n| Note | `notes/` | `CONTEXT.md` |\n//- CONTEXT.md
warning Read `README.md`.\n//- guides/README.md
warning Read `tone.md`.\n//- a/CONTEXT.md\n//- a/tone.md\n//- b/CONTEXT.md\n//- b/tone.md
quiet Read `tone.md`.\n//- a/CONTEXT.md\n//- a/tone.md
quiet Read the stage's `CONTEXT.md`.
quiet Read `CONTEXT.md` in that folder.
quiet 1. Go to the stage.\n2. Read `CONTEXT.md`.
quiet | Task | Go to |\n|-|-|\n| Plan | `stages/01-plan/` |\n\nThen read `CONTEXT.md`.
",
    );
    check(
        INPUTS,
        r"
warning - `steps.md`\n//- stages/01-plan/steps.md
quiet - `steps.md`\n//- stages/01-plan/steps.md\n//- stages/02-bake/references/steps.md
quiet - `oven.md`\n//- shared/CONTEXT.md
quiet - `voice.md`\n//- guides/CONTEXT.md
",
    );
}

#[test]
fn a_file_that_something_goes_in_need_not_be_there() {
    check(
        MAP,
        r"
quiet Decisions go in `docs/new.md`.
quiet Notes should go in `docs/new.md`.
quiet Track progress in `docs/new.md`.
quiet When you finish, leave a note in `docs/new.md`.
quiet Open a new `docs/new.md` for each client.
quiet Die Fragen und die Antworten kommen in `docs/new.md`.
warning For prices, go to `docs/gone.md`.
warning Read the note in `docs/gone.md`.
warning The tone is set in `docs/gone.md`.
warning Keep `docs/gone.md` in mind.
warning The report in `docs/gone.md` has the figures.
",
    );
}

#[test]
fn a_name_that_reads_as_a_blank_is_no_error() {
    check(
        INPUTS,
        r"
quiet - `../../docs/feature-name.md`
quiet - `../../notes/your-topic.md`
quiet - `../../notes/client-name/brief.md`
quiet - `../../shared/post-slug.md`
error - `../../notes/name-ideas.md`
error - `../../notes/name.md`
",
    );
}

#[test]
fn a_guide_an_action_or_an_unspaced_order_points_to_its_file() {
    check(
        MAP,
        r"
warning Use `gone.md` as your style guide.
warning Use `gone.md` as the template.
quiet Use `scratch.md` as a notepad. The guide comes later.
warning | Keyword | Action |\n|-|-|\n| plan | Ask me |\n| audit | `docs/gone.md` |
warning | Task | Command |\n|-|-|\n| Status | `status` → `docs/gone.md` |
quiet | Keyword | Action |\n|-|-|\n| log | Write to `docs/new.md` |
warning 请先阅读docs/gone.md再开始。
warning まずdocs/gone.mdを読んでください。
quiet 请先阅读docs/api.md再开始。
quiet 結果をdocs/new.mdに保存する。
",
    );
}

#[test]
fn where_work_is_put_or_once_was_is_no_route() {
    check(
        MAP,
        r"
quiet Drafts go to `docs/new.md`.
quiet Findings → `docs/new.md`
quiet We used to read `docs/old.md`.
quiet ## Where things go\n| What | Where |\n|-|-|\n| Decisions | `docs/new.md` |
quiet ## Naming\n| Kind | File |\n|-|-|\n| Final | `docs/topic_final.md` |
warning ## Naming\nRead `docs/gone.md`.
warning Pricing questions go to `docs/gone.md`.
warning For drafts go to `docs/gone.md`.
warning - Drafts → `docs/CONTEXT.md`
",
    );
    check(INPUTS, "error - Notes → `../../shared/gone.md`");
}
