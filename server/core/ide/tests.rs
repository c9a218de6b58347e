use super::*;
use crate::path;
use crate::testing::Fixture;

const AROUND: &str = "
//- CONTEXT.md
| Task | Go To |
|---|---|
| Research | `stages/01-research/` |
| Draft | `stages/02-draft/` |
| Publish | `stages/03-publish/` |
//- setup/questionnaire.md
### What is it called?
`{{BRAND_NAME}}`
//- shared/voice.md
# Voice of {{BRAND_NAME}}
## 1. Tone
Be plain.
## Rules
No jargon, and no long words where short ones will do.
//- stages/01-research/CONTEXT.md
## Inputs
- `../../shared/*.md`
## Outputs
- `output/[slug]-notes.md`
//- stages/03-publish/CONTEXT.md
## Inputs
- [rules](../../shared/voice.md#1-tone)
## Outputs
- `output/page.html`
//- stages/02-draft/CONTEXT.md
# Draft
## Outputs
## Inputs
| Source | File | Section | Why |
|---|---|---|---|
";

fn at<T>(row: &str, ask: impl FnOnce(Cursor) -> T) -> (Fixture, T) {
    let fixture = Fixture::new(&format!("{AROUND}{row}"));
    let (workspace, (file, span)) = (fixture.workspace(), &fixture.marks[0]);
    let answer = ask(Cursor {
        workspace: &workspace,
        source: &workspace.source(file).unwrap(),
        offset: span.start,
    });
    (fixture, answer)
}

fn places(row: &str, ask: impl FnOnce(Cursor) -> Vec<Location>) -> Vec<String> {
    let (fixture, found) = at(row, ask);
    let show = |one: &Location| {
        let text = one
            .within
            .as_ref()
            .map(|(document, span)| format!(" {}", &document.text[*span]))
            .unwrap_or_default();
        format!("{}{text}", path::relative(&fixture.root, &one.file))
    };
    found.iter().map(show).collect()
}

#[test]
fn definition_works_anywhere_on_a_row() {
    for (row, expected) in [
        (
            "| Vo$0ice | `../../shared/voice.md` | \"Tone\" | x |",
            "shared/voice.md 1. Tone",
        ),
        (
            "| Voice | `../../shared/vo$0ice.md` | \"Gone\", \"Rules\" and \"Tone\" | x |",
            "shared/voice.md Rules",
        ),
        (
            "| Voice | `../../shared/vo$0ice.md` | Everything except \"Tone\" | x |",
            "shared/voice.md",
        ),
        (
            "| Voice | `../../shared/vo$0ice.md` | Full file | x |",
            "shared/voice.md",
        ),
        (
            "| Voice | `../../shared/voice.md` | \"To$0ne\" | x |",
            "shared/voice.md 1. Tone",
        ),
        (
            "| Voice | `../../shared/voice.md` | Ru$0les section | x |",
            "shared/voice.md Rules",
        ),
        (
            "| A | `../01-research/output/site-no$0tes.md` |",
            "stages/01-research/CONTEXT.md output/[slug]-notes.md",
        ),
        (
            "| A | `../01-research/out$0put/` |",
            "stages/01-research/CONTEXT.md output/[slug]-notes.md",
        ),
        (
            "\nSee [the ne$0xt stage](../03-publish/).",
            "stages/03-publish/CONTEXT.md",
        ),
        ("\n{{BRAND$0_NAME}}", "setup/questionnaire.md BRAND_NAME"),
    ] {
        assert_eq!(places(row, definition), [expected], "{row}");
    }
}

#[test]
fn references_see_through_globs_and_ranges() {
    let readers = |row| places(row, |cursor| references(cursor, &[]));
    assert_eq!(
        readers("| V | `../../shared/vo$0ice.md` |"),
        [
            "stages/01-research/CONTEXT.md ../../shared/*.md",
            "stages/02-draft/CONTEXT.md ../../shared/voice.md",
            "stages/03-publish/CONTEXT.md ../../shared/voice.md"
        ]
    );
    assert_eq!(
        readers("| V | `../../shared/voice.md` | \"To$0ne\" |"),
        [
            "stages/02-draft/CONTEXT.md Tone",
            "stages/03-publish/CONTEXT.md 1-tone"
        ]
    );
    assert_eq!(readers("\n{{BRAND$0_NAME}}").len(), 3);
}

#[test]
fn hovers() {
    let text = |row| at(row, |cursor| hover(cursor, &Vec::new).unwrap().1).1;
    insta::assert_snapshot!(text("| V | `../../shared/vo$0ice.md` | \"Tone\" |"), @r#"
    `shared/voice.md` · Layer 3 (reference)

    Read as an input (under "Inputs"; in the column "File"), from `stages/02-draft/`

    **9 tokens** in `1. Tone`, of 34 in the whole file

    Sections:
    - 9 · `1. Tone`
    - 17 · `Rules`

    Also read by `01-research`, `03-publish`

    *Counted with cl100k_base; an estimate for other models.*
    "#);
    let stage = text(
        "| V | `../../shared/voice.md` | \"Tone\" |\n| A | `../01-research/output/x-notes.md` |\n\nThis is `../02-dr$0aft/`.",
    );
    assert!(
        stage.contains("under the budget of 2,000 to 8,000")
            && stage.contains("State: **waiting**"),
        "{stage}"
    );
    assert!(
        stage.contains("- Layer 3 (reference): 9 · `shared/voice.md § 1. Tone`"),
        "{stage}"
    );
    assert!(
        stage.contains("Not counted:\n- `../01-research/output/x-notes.md` (not written yet)"),
        "{stage}"
    );
}

#[test]
fn hover_says_why_a_dead_path_is_not_reported() {
    let (_, text) = at("| V | `../../shared/ex$0tras.md` (optional) |", |cursor| {
        hover(cursor, &Vec::new).unwrap().1
    });
    assert!(
        text.ends_with("not reported, because \"optional\" says that it may be absent"),
        "{text}"
    );
}

fn completed(row: &str) -> Vec<String> {
    at(row, completions)
        .1
        .into_iter()
        .map(|item| item.text)
        .collect()
}

#[test]
fn completes_a_half_typed_row() {
    assert_eq!(
        completed("| A | `../$0"),
        ["01-research/", "03-publish/", "02-draft/"]
    );
    assert_eq!(
        completed("| A | `../01-research/$0"),
        ["output/", "CONTEXT.md"]
    );
    assert_eq!(
        completed("| A | `../01-research/output/$0` |"),
        ["[slug]-notes.md"]
    );
    assert_eq!(completed("| A | ../../shared/v$0"), ["voice.md"]);
    assert_eq!(
        completed("| A | $0")[..3],
        [
            "../01-research/",
            "../03-publish/",
            "../01-research/output/[slug]-notes.md"
        ]
    );
    assert_eq!(
        completed("| A | `../../shared/voice.md` | $0")[..2],
        ["\"1. Tone\"", "\"Rules\""]
    );
    assert_eq!(
        completed("| A | `../../shared/voice.md` | \"1. Tone\" and \"R$0\" |")[1],
        "Rules"
    );
    assert_eq!(completed("\n[v](../../shared/voice.md#$0)")[1], "rules");
    assert_eq!(completed("\n## $0"), ["Process", "Checkpoints", "Audit"]);
    assert_eq!(completed("\n{{$0"), ["BRAND_NAME}}"]);
    assert_eq!(completed("| A | x | y | because $0"), [""; 0]);
}

#[test]
fn a_name_is_escaped_in_a_link_and_nowhere_else() {
    let files = "\n//- notes/C# (old)/50% off.md";
    for (line, expected) in [
        ("[a](../../notes/$0", "C%23%20%28old%29/"),
        ("[a](../../notes/C%23%20%28old%29/$0", "50%25%20off.md"),
        ("[a](a.md) and `../../notes/$0", "C# (old)/"),
        ("[a](a.md) and [[../../notes/$0", "C# (old)/"),
    ] {
        assert_eq!(completed(&format!("\n{line}{files}")), [expected], "{line}");
    }
}

#[test]
fn nothing_is_offered_after_ordinary_words() {
    for row in [
        "| A | whatever the client $0",
        "| A | whatever the client s$0 |",
        "| A | none$0",
        "| A | Shared$0",
        "| A | first, $0",
        "| A | this and/or $0",
        "| A | `../../shared/voice.md` $0",
        "| A | `../../shared/voice.md` (if pre$0",
        "| A | `../../shared/voice.md` | whichever apply $0",
        "| A | `../../shared/voice.md` | \"Rules\"$0",
        "| A | `../../shared/voice.md` | \"Rules\" $0",
        "| A | `../../shared/voice.md` | Full file | why | $0",
        "\n- Whatever $0",
        "\n- Reach$0",
    ] {
        assert_eq!(completed(row), [""; 0], "{row}");
    }
    for (row, first) in [
        ("| A | res$0", "../01-research/"),
        ("| A | `../../shared/voice.md`, $0", "../01-research/"),
        ("| A | the file `../../shared/$0", "voice.md"),
        (
            "| A | `../../shared/voice.md` | \"Tone\" and ru$0",
            "\"Rules\"",
        ),
        ("\n- Notes: pub$0", "../03-publish/"),
    ] {
        assert_eq!(completed(row)[0], first, "{row}");
    }
}

fn renamed(row: &str, name: &str) -> Fixture {
    let (fixture, plan) = at(row, |cursor| rename(cursor, name));
    fixture.apply(&plan.unwrap());
    fixture
}

#[test]
fn renaming_a_path_renames_its_target_and_never_the_contract() {
    let fixture = renamed("| V | `../../sha$0red/voice.md` |", "house style");
    assert!(fixture.read("shared/house style.md").starts_with("# Voice"));
    assert!(
        fixture
            .read("stages/03-publish/CONTEXT.md")
            .contains("[rules](../../shared/house%20style.md#1-tone)")
    );
}

#[test]
fn renames_a_stage_a_heading_a_placeholder_and_an_unwritten_output() {
    assert!(
        renamed("| A | `../01-res$0earch/output/` |", "gather")
            .read("CONTEXT.md")
            .contains("`stages/01-gather/`")
    );
    let fixture = renamed(
        "| V | `../../shared/voice.md` | \"To$0ne\" |",
        "Our register",
    );
    assert!(
        fixture
            .read("shared/voice.md")
            .contains("## 1. Our register\n")
    );
    assert!(
        fixture
            .read("stages/03-publish/CONTEXT.md")
            .contains("#1-our-register)")
    );
    assert!(
        renamed("\n{{BRAND$0_NAME}}", "FIRM")
            .read("setup/questionnaire.md")
            .contains("{{FIRM}}")
    );
    let fixture = renamed(
        "| A | `../01-research/output/[slug]-no$0tes.md` |",
        "[slug]-facts.md",
    );
    assert!(
        fixture
            .read("stages/01-research/CONTEXT.md")
            .contains("`output/[slug]-facts.md`")
    );
}

#[test]
fn the_comment_that_an_action_writes_silences_the_finding() {
    for title in [
        "Ignore broken-path on this line",
        "Ignore broken-path in this file",
    ] {
        let (fixture, (actions, _)) = at("| A | `./go$0ne.md` | x | y |", |at| {
            actions(at.workspace, at.source, Span::at(at.offset), false)
        });
        assert_eq!(fixture.alarms().len(), 1);
        let Some(Effect::Edit(plan)) = actions
            .iter()
            .find(|action| action.title == title)
            .map(|action| &action.effect)
        else {
            panic!("{title}")
        };
        fixture.apply(plan);
        assert_eq!(fixture.alarms(), [""; 0]);
    }
}

#[test]
fn no_comment_is_put_into_front_matter() {
    let front = "\n//- stages/04-bake/CONTEXT.md\n---\ninputs: [./go$0ne.md]\n---";
    let (_, (actions, _)) = at(front, |at| {
        actions(at.workspace, at.source, Span::at(at.offset), false)
    });
    let titles = actions.iter().map(|action| action.title.as_str());
    assert_eq!(
        Vec::from_iter(titles.filter(|title| title.starts_with("Ignore broken-path"))),
        ["Ignore broken-path in this file"]
    );
}

#[test]
fn symbols_nest_and_can_be_searched() {
    let (_, (outline, found)) = at("| V | `../../shared/voice.md` |$0", |at| {
        (
            document_symbols(at.source),
            workspace_symbols(at.workspace, "TON"),
        )
    });
    assert_eq!(
        outline[0].children[1].children[0].name,
        "../../shared/voice.md"
    );
    assert_eq!(
        found.iter().map(|(name, ..)| name).collect::<Vec<_>>(),
        ["1. Tone"]
    );
}

#[test]
fn every_prefix_of_a_contract_can_be_asked_every_question() {
    let whole = "## Inputs\r\n| 語 | File | Section |\n|-|-|-|\n| 😀 | `../../shared/voice.md` | “Tone” through \"Rules\" |\n- [é](a%20b.md#x) § {{A}} <!-- c -->\n```\n└── a/";
    let fixture = Fixture::new(AROUND);
    let (index, file) = (
        fixture.workspace().index,
        fixture.root.join("stages/02-draft/CONTEXT.md"),
    );
    for end in (0..=whole.len()).filter(|&end| whole.is_char_boundary(end)) {
        index.open(&file, &whole[..end]);
        let workspace = Workspace::at(&index, &fixture.root, None).unwrap();
        let source = workspace.source(&file).unwrap();
        for offset in [end, whole.floor_char_boundary(end / 2)] {
            let cursor = Cursor {
                workspace: &workspace,
                source: &source,
                offset,
            };
            let _ = (
                definition(cursor),
                references(cursor, &[]),
                actions(&workspace, &source, Span::at(offset), false),
                row_hints(&workspace, &source),
            );
            let spans = completions(cursor)
                .into_iter()
                .map(|item| item.replaces)
                .chain(
                    highlights(&workspace, &source)
                        .into_iter()
                        .map(|(span, _)| span),
                );
            for span in spans
                .chain(hover(cursor, &Vec::new).map(|(span, _)| span))
                .chain(prepare_rename(cursor).ok().map(|(span, _)| span))
            {
                assert!(
                    source.text.get(span.start..span.end).is_some(),
                    "{span:?} in {:?}",
                    source.text
                );
            }
        }
    }
}

#[test]
fn a_whole_file_becomes_chosen_sections() {
    for (row, title, expected) in [
        (
            "| V | `../../shared/vo$0ice.md` | Full file | x |",
            "Load only \"Rules\"",
            "| \"Rules\" | x |",
        ),
        (
            "| V | `../../shared/vo$0ice.md` | \"Rules\" | x |",
            "Also load \"1. Tone\"",
            "| \"Rules\", \"1. Tone\" | x |",
        ),
    ] {
        let (fixture, (actions, _)) = at(row, |at| {
            actions(at.workspace, at.source, Span::at(at.offset), false)
        });
        let action = actions
            .iter()
            .find(|action| action.title.starts_with(title))
            .unwrap();
        let Effect::Edit(plan) = &action.effect else {
            panic!("{title}")
        };
        fixture.apply(plan);
        assert!(
            fixture
                .read("stages/02-draft/CONTEXT.md")
                .contains(expected)
        );
    }
}
