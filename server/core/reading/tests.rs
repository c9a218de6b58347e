//! The decision as tables: a text, and the exact reading of each of its paths.

use super::*;
use crate::model::Document;
use crate::text::Encoding;

/// Each path as `name: Role Confidence Need`, with the words that excuse or exclude it.
fn readings(text: &str) -> String {
    let document = Document::new("/w/CONTEXT.md".as_ref(), text.to_owned(), Encoding::PLAIN);
    let describe = |(reference, reading): &(crate::model::Reference, Reading)| {
        let words = reading.signal(Cue::Skip).or(reading.excuse);
        let words =
            words.map(|signal| format!(" {:?} «{}»", signal.confidence, &text[signal.span]));
        let Reading {
            role,
            confidence,
            need,
            ..
        } = reading;
        format!(
            "{}: {role:?} {confidence:?} {need:?}{}",
            reference.name(),
            words.unwrap_or_default()
        )
    };
    let meaning = read(&document.into(), &Conventions::default());
    meaning
        .paths
        .iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join(" + ")
}

/// `table` has a case on each line: the text to put for `%` in `frame`, ` => `, and the readings.
#[track_caller]
fn check(frame: &str, table: &str) {
    let mut wrong = Vec::new();
    for case in table.trim().lines() {
        let (text, expected) = case.split_once(" => ").unwrap();
        let found = readings(&frame.replace('%', &text.replace("\\n", "\n")));
        if found != expected {
            wrong.push(format!("{text} => {found}"));
        }
    }
    assert!(wrong.is_empty(), "read otherwise:\n{}", wrong.join("\n"));
}

#[test]
fn a_bullet_of_inputs() {
    check("## Inputs\n- %", "
`x/a.md` => a.md: Input Declared Always
The brief at `x/a.md` => a.md: Input Declared Always
The brief, as in a.md => a.md: Input Guessed Always
`x/a.md` (optional) => a.md: Input Declared Optional Declared «optional»
`x/a.md` if it exists and is current => a.md: Input Declared Optional Declared «if it exists and is current»
If `x/a.md` exists, read it => a.md: Input Declared Optional Declared «If»
(optional) `x/a.md` => a.md: Input Declared Optional Declared «optional»
Optional: `x/a.md` => a.md: Input Declared Optional Declared «Optional»
`x/a.md` - the optional extras => a.md: Input Declared Always
`x/a.md`, written by set-up => a.md: Input Declared SuppliedLater Guessed «written by set-up»
`x/a.md`, in the client's repo => a.md: Input Declared External Guessed «in the client's repo»
`x/a.md`, as needed => a.md: Input Declared OnDemand
`x/a.md` (only if the post is long) => a.md: Input Declared OnDemand Guessed «only if the post is long»
On revision: `x/a.md` => a.md: Input Declared OnRevision Declared «On revision»
Layer 4 (working): `x/a.md` => a.md: Input Declared SuppliedLater Guessed «working»
A transcript, e.g. `x/a.md` => a.md: Example Guessed Always
~~`x/a.md`~~ `x/b.md` => a.md: Example Declared Always + b.md: Input Declared Always
`x/a.md` <!-- optional --> => a.md: Input Declared Always
");
}

#[test]
fn a_signal_holds_for_its_own_clause() {
    check("## Inputs\n- %", "
If present, read `x/a.md`. Always read `x/b.md`. => a.md: Input Declared Optional Declared «If present» + b.md: Input Declared Always
`x/a.md` (optional), `x/b.md` => a.md: Input Declared Optional Declared «optional» + b.md: Input Declared Always
`x/a.md`, `x/b.md` (optional) => a.md: Input Declared Always + b.md: Input Declared Optional Declared «optional»
`x/a.md` and `x/b.md`, if present => a.md: Input Declared Optional Declared «if present» + b.md: Input Declared Optional Declared «if present»
`x/a.md`: heat, `x/b.md`: grain => a.md: Input Declared Always + b.md: Input Declared Always
`x/a.md` - made from `x/b.md`, `x/c.md` => a.md: Input Declared Always + b.md: Mention Guessed Always + c.md: Mention Guessed Always
`x/a.md` (cites `x/b.md`) => a.md: Input Declared Always + b.md: Mention Guessed Always
`x/a.md` or `x/b.md` => a.md: Input Declared OneOf Guessed «or» + b.md: Input Declared OneOf Guessed «or»
`x/a.md`, but never `x/b.md` => a.md: Input Declared Always + b.md: Excluded Declared Always Declared «but never»
");
}

#[test]
fn only_an_order_excludes() {
    check("## Inputs\n- %", "
Do NOT load: `x/a.md`; `x/b.md` => a.md: Excluded Declared Always Declared «Do NOT load» + b.md: Excluded Declared Always Declared «Do NOT load»
Skip `x/a.md` => a.md: Excluded Declared Always Declared «Skip»
❌ `x/a.md` => a.md: Excluded Declared Always Declared «❌»
`x/a.md` - do not load => a.md: Excluded Declared Always Declared «do not load»
The summary instead of `x/a.md` => a.md: Excluded Guessed Always Guessed «The summary instead of»
Não carregue `x/a.md` => a.md: Excluded Declared Always Declared «Não carregue»
Forbidden words: `x/a.md` => a.md: Input Declared Always
Words to avoid: `x/a.md` => a.md: Input Declared Always
Instead of guessing, read `x/a.md` => a.md: Input Declared Always
Skip the intro and read `x/a.md` => a.md: Input Declared Always
`x/a.md` - do not skip this => a.md: Input Declared Always
O tom de voz está no `x/a.md` => a.md: Input Declared Always
");
}

#[test]
fn the_other_cells_of_a_row() {
    check("## Inputs\n| Source | File | Section | Why |\n|---|---|---|---|\n%", "
| A | `x/a.md` | All | How price drops are worded | => a.md: Input Declared Always
| A | `x/a.md` | All | Terms attached to each offer | => a.md: Input Declared Always
| A | `x/a.md` | All | Rules for the codebase | => a.md: Input Declared Always
| A | `x/a.md` | All | Optional extras, and what to skip | => a.md: Input Declared Always
| Exclusions | `x/a.md` | Exclusions | Filters | => a.md: Input Declared Always
| A | `x/a.md` | All | If the client is present | => a.md: Input Declared Optional Guessed «If the client is present»
| A | `x/a.md` | All | Tone, if present | => a.md: Input Declared Optional Declared «if present»
| Optional | `x/a.md` | All | Tone | => a.md: Input Declared Optional Declared «Optional»
| A | `x/a.md` | All | Generated by the build | => a.md: Input Declared SuppliedLater Guessed «Generated by the build»
| A | `x/a.md` | All | Do not load | => a.md: Excluded Declared Always Declared «Do not load»
| A | `x/a.md` | All | Replaces `x/b.md` | => a.md: Input Declared Always + b.md: Mention Guessed Always
");
}

#[test]
fn the_place_gives_the_role() {
    check(
        "# Title\n%",
        r"
## Input\n- `x/a.md` => a.md: Input Declared Always
## READ\n- `x/a.md` => a.md: Input Declared Always
## 入力\n- `x/a.md`（任意） => a.md: Input Declared Optional Declared «任意»
**Reads**: `x/a.md` => a.md: Input Declared Always
## Read first, every time\n1. `x/a.md` => a.md: Input Declared Always
## Inputs\n### Optional\n- `x/a.md` => a.md: Input Declared Optional Declared «Optional»
## Inputs\nDo not load:\n- `x/a.md` => a.md: Excluded Declared Always Declared «Do not load»
## Inputs\nThe history is in `x/a.md`. => a.md: Mention Guessed Always
## Inputs\n```\nx/a.md\n``` => a.md: Input Guessed Always
## Outputs\n- `x/a.md` => a.md: Output Declared Always
## Outputs\n- Memos, per `x/a.md` => a.md: Mention Guessed Always
## Process\n1. Load `x/a.md` first. => a.md: Input Guessed Always
## Process\n1. Save the plan to `x/a.md`. => a.md: Output Guessed Always
## Process\n1. Compare with `x/a.md`. => a.md: Mention Guessed Always
The rules are in `x/a.md`; read it before editing one. => a.md: Input Guessed OnDemand
The rules are in `x/a.md`. Read it first and follow it. => a.md: Input Guessed Always
When you write a hook, read `x/a.md`. => a.md: Input Guessed OnDemand
The script that reads it is `x/a.py`. => a.py: Mention Guessed Always
See [the guide](x/a.md). => a.md: Mention Declared Always
@x/a.md => a.md: Input Declared Always
Like this:\n\n    [the guide](x/a.md) => a.md: Example Declared Always
| Task | Go to |\n|-|-|\n| If it is new | `x/a.md` | => a.md: Route Declared Always
| Task | Load | Skip |\n|-|-|-|\n| A | `x/a.md` | `x/b.md` | => a.md: Input Declared OnDemand + b.md: Excluded Declared OnDemand Declared «Skip»
| File | Purpose |\n|-|-|\n| `x/a.md` | Notes | => a.md: Mention Guessed Always
",
    );
}

#[test]
fn an_order_not_to_load_has_its_bounds() {
    check(
        "## Inputs\n- %",
        r"
Do not load anything except `x/a.md` => a.md: Input Declared Always
Do not load anything, except `x/a.md` => a.md: Input Declared Always
Do not load `x/a.md`, use `x/b.md` instead => a.md: Excluded Declared Always Declared «Do not load» + b.md: Input Declared Always
Avoid list: `x/a.md` => a.md: Excluded Guessed Always Guessed «Avoid list»
No need to read `x/a.md` => a.md: Excluded Declared Always Declared «No need to read»
`x/a.md` should not be loaded => a.md: Excluded Declared Always Declared «should not be loaded»
`x/a.md` は読まない => a.md: Excluded Declared Always Declared «は読まない»
<del>`x/a.md`</del> `x/b.md` => a.md: Example Declared Always + b.md: Input Declared Always
",
    );
}

#[test]
fn an_excuse_is_read_with_its_neighbours() {
    check(
        "## Inputs\n- %",
        r"
`x/a.md` (not optional) => a.md: Input Declared Always
`x/a.md` (not required) => a.md: Input Declared Optional Declared «not required»
`x/a.md` - if missing, stop and ask => a.md: Input Declared SuppliedLater Guessed «if missing»
`x/a.md` and optionally `x/b.md` => a.md: Input Declared Always + b.md: Input Declared Optional Declared «and optionally»
`x/a.md` and, if present, `x/b.md` => a.md: Input Declared Always + b.md: Input Declared Optional Declared «if present»
`x/a.md` was removed in March => a.md: Input Declared Optional Guessed «was removed in March»
`x/a.md` - deprecated calls => a.md: Input Declared Always
`x/a.md` (for paid work only) => a.md: Input Declared OnDemand Guessed «for paid work only»
",
    );
}

#[test]
fn a_header_may_ask_a_question_or_be_a_row() {
    check(
        "## Inputs\n%",
        r"
| File | Optional |\n|-|-|\n| `x/a.md` | ✓ |\n| `x/b.md` | No | => a.md: Input Declared Optional Declared «Optional» + b.md: Input Declared Always
| File | Load? |\n|-|-|\n| `x/a.md` | Never |\n| `x/b.md` | Yes | => a.md: Excluded Declared Always Declared «Never» + b.md: Input Declared Always
| `x/a.md` | Tone |\n|-|-|\n| `x/b.md` | Facts | => a.md: Input Declared Always + b.md: Input Declared Always
",
    );
}

#[test]
fn inputs_may_be_grouped_tagged_or_fenced() {
    check(
        "%",
        r"
## Inputs\n### Process documents\n- `x/a.md` => a.md: Input Declared Always
## Required reading\n- `x/a.md` => a.md: Input Declared Always
## Inputs\n- `x/a.md`\n  - optional\n- `x/b.md` => a.md: Input Declared Optional Declared «optional» + b.md: Input Declared Always
## Inputs\n- `x/a.md`\n  - Required: no => a.md: Input Declared Optional Declared «Required: no»
## Inputs\n```yaml\nvoice: x/a.md\nothers:\n  - x/b.md\n``` => a.md: Input Guessed Always + b.md: Input Guessed Always
## Inputs\n```\na.md   (like x/b.md)\novens: number\n``` => a.md: Input Guessed Always + b.md: Example Declared Always
---\ninputs: x/a.md\noutputs:\n  - x/b.md\n--- => a.md: Input Declared Always + b.md: Output Declared Always
## Inputs\nThis stage also reads `x/a.md`. => a.md: Input Guessed Always
## Inputs\n```sh\ncat x/a.md\n``` => a.md: Example Declared Always
",
    );
}

#[test]
fn a_table_of_routes_an_aside_and_a_closing_order() {
    check(
        "%",
        r"
## Inputs\n| Your situation | Go to |\n|-|-|\n| New | `x/a.md` | => a.md: Route Declared Always
## Inputs\n- (The order is in `x/a.md`.) => a.md: Mention Guessed Always
## Inputs\n- `x/a.md`, only if marks exist => a.md: Input Declared OnDemand Guessed «only if marks exist»
Be as in `x/a.md`. Load these:\n\n1. `x/b.md` => a.md: Mention Guessed Always + b.md: Input Guessed Always
",
    );
}

#[test]
fn working_on_something_is_no_layer_and_when_is_an_occasion() {
    check(
        "%",
        r"
Agents working in here must read:\n\n- `x/a.md` => a.md: Input Guessed Always
## Inputs\n- `x/a.md` - consult when unsure => a.md: Input Declared OnDemand
",
    );
}

#[test]
fn a_blank_in_angle_brackets_is_no_line_break() {
    check(
        "## Inputs\n- %",
        r"
Do not load the <brand> file `x/a.md` => a.md: Excluded Declared Always Declared «Do not load the <brand> file»
Do not load drafts<br />`x/a.md` => a.md: Input Declared Always
",
    );
}

#[test]
fn a_row_that_runs_declares_its_path_however_it_is_written() {
    check(
        "## Audit\n%",
        r"
- `x/a.md`: At most 300 words => a.md: Mention Declared Always
- `x/a.md`: AT MOST 300 WORDS => a.md: Mention Declared Always
| Output | Rule |\n|-|-|\n| `x/a.md` | At most 300 words | => a.md: Mention Declared Always
",
    );
}

#[test]
fn front_matter_that_never_closes_is_searched_once() {
    let text = format!("---\na: b\n{}@x/a.md", "<!---->\n".repeat(30_000));
    let start = std::time::Instant::now();
    assert_eq!(readings(&text), "a.md: Input Declared Always");
    assert!(start.elapsed().as_secs() < 30);
}

#[test]
fn a_reading_order_by_scenario_is_a_table_of_loads() {
    check(
        "## Reading order\n%",
        r"| Scenario | Start with |\n|-|-|\n| New | `x/a.md` | => a.md: Input Declared OnDemand",
    );
}
