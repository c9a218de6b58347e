use super::*;
use crate::testing::Fixture;
use crate::text::Span;

fn tracer(source: &str, output: &str) -> (Fixture, Tracer) {
    let fixture = Fixture::new(&format!(
        "//- source.md\n{source}\n//- stages/01-a/CONTEXT.md\n## Inputs\n- `../../source.md`\n//- stages/01-a/output/a.md\n{output}"
    ));
    let file = crate::path::join(&fixture.root, "stages/01-a/output/a.md");
    let tracer = Tracer::new(&fixture.workspace(), &file).unwrap();
    (fixture, tracer)
}

fn shared(source: &str, line: &str) -> Option<String> {
    let (_fixture, tracer) = tracer(source, line);
    let step = tracer.trace(Span::new(0, line.len())).pop()?;
    Some(step.document.text[step.shared].to_owned())
}

fn unsourced(source: &str, output: &str) -> Vec<String> {
    let (_fixture, tracer) = tracer(source, output);
    let claims = tracer.unsourced(Span::new(0, tracer.output.text.len()));
    claims
        .iter()
        .map(|claim| tracer.output.text[claim.span].to_owned())
        .collect()
}

#[test]
fn wording_is_shared_through_markup_case_and_wrapping() {
    assert_eq!(
        shared(
            "Our bread is **slowly proved\nover cold nights**.",
            "Try it: Slowly proved over cold nights!"
        )
        .as_deref(),
        Some("slowly proved\nover cold nights")
    );
    assert!(
        shared(
            "店の食パンは低温で一晩かけて発酵させます。",
            "低温で一晩かけて発酵したパンです。"
        )
        .is_some()
    );
}

#[test]
fn small_words_a_path_or_a_bare_number_are_no_evidence() {
    assert_eq!(
        shared(
            "Never touch `kitchen/ovens/stone/manual.md`.",
            "I revised kitchen/ovens/stone/manual.md today."
        ),
        None
    );
    assert_eq!(
        shared(
            "This is one of the most that we have.",
            "It is one of the most dear."
        ),
        None
    );
    assert_eq!(
        shared(
            "The oven runs at 240 degrees.",
            "We sold 240 loaves on market day."
        ),
        None
    );
}

#[test]
fn a_figure_or_a_date_is_held_however_it_is_written() {
    let source = "Rent is 9k. Twelve ovens. Opened 2024-03-05. Flour at 1.50.";
    assert_eq!(
        unsourced(
            source,
            "Rent of $9,000 for 12 ovens since 5 March 2024, flour 1.5."
        ),
        [""; 0]
    );
    assert_eq!(
        unsourced(source, "Rent of $9,500 since March 6, 2024."),
        ["9,500", "March 6, 2024"]
    );
}

#[test]
fn numbering_names_and_code_assert_nothing() {
    let output =
        "## 12. Plan\n14. See step 15, US-120, `size 400` and notes-300.md.\n```\n500\n```";
    assert_eq!(unsourced("Nothing.", output), [""; 0]);
}

#[test]
fn the_number_of_an_item_is_no_day_of_the_month_that_follows_it() {
    for (output, dates) in [
        ("3. May I ask one thing?", &[][..]),
        ("## 3. March on the capital", &[]),
        ("  4. June will send it", &[]),
        ("We have 3. May I ask for more?", &[]),
        ("3. April is busy", &[]),
        ("2. Jan will send the plan", &[]),
        ("4. September works for them", &[]),
        ("3. April ist der Termin", &["3. April"]),
        ("3. April: Anreise\nIt is far.", &["3. April"]),
        ("3. May 12 is the day.", &["May 12"]),
        ("3. August 12 is the day.", &["August 12"]),
        ("3. Mai: Anreise", &["3. Mai"]),
        ("3. May 2027 is the day.", &["3. May 2027"]),
        ("It is due on 3. May at noon.", &["3. May"]),
        ("- 3. May is the day.", &["3. May"]),
        ("3 May is the day.", &["3 May"]),
    ] {
        assert_eq!(unsourced("Nothing.", output), dates, "{output}");
    }
}

#[test]
fn a_unit_may_have_what_looks_like_the_end_of_a_sentence() {
    let source = "The lawn is 200 sq ft, and the bed 40 sq ft.";
    assert_eq!(unsourced(source, "It is 200 + 40 = 240 Sq. Ft."), [""; 0]);
}

#[test]
fn a_quotation_may_leave_words_out_and_may_not_change_them() {
    let source = "She said: we never, in all our years, sold a stale loaf.";
    assert_eq!(unsourced(source, "“We never … sold a stale loaf”"), [""; 0]);
    assert_eq!(
        unsourced(source, "\"We never sold an old loaf\""),
        ["We never sold an old loaf"]
    );
}

#[test]
fn a_tag_that_every_line_has_points_to_none_of_them() {
    let tagged = |count| "Rye takes a day (check against supplier price list).\n\n".repeat(count);
    let line = "Butter comes cheaper from the valley dairy each autumn (check against supplier price list).";
    assert!(shared(&tagged(1), line).is_some());
    assert_eq!(shared(&tagged(12), line), None);
}

#[test]
fn a_figure_is_held_in_its_own_unit_however_that_is_written() {
    for (source, output) in [
        ("It is 240 dollars.", "It is $240."),
        ("It is USD 240.", "It is **$240**."),
        ("Up 12 percent.", "Up 12%."),
        ("Up twelve per cent.", "Up 12%."),
        ("A 240-square-foot lawn.", "It has 240 sq. ft."),
        ("It is 240 pounds.", "It is £240."),
        ("From $200–240.", "Up to 240 dollars."),
        ("Rent is 9k euros.", "Rent is 9,000 €."),
        ("We had 140 guests.", "For 140 people."),
        ("Labour is 85 an hour.", "We charge $85."),
        ("It is $240.", "It comes to 240."),
        (
            "| Job | Price ($) |\n|---|---|\n| Lawn | 240 |",
            "It is $240.",
        ),
        (
            "| Job | Price per hour |\n|---|---|\n| Lawn | 85 |",
            "It is $85.",
        ),
    ] {
        assert_eq!(unsourced(source, output), [""; 0], "{source}");
    }
}

#[test]
fn a_figure_is_not_held_in_another_unit() {
    for (source, output) in [
        ("It has 240 square feet.", "It is $240."),
        ("It has 240 square feet.", "It is 240 feet long."),
        ("It has 240m².", "It has 240 sq ft."),
        ("It is €240.", "It is $240."),
        ("We had 240 guests.", "Up 240%."),
        ("It takes 240 to 300 hours.", "It takes 240 days."),
        ("- Area (sq ft): 240", "It is $240."),
        (
            "| Job | Area (sq ft) |\n|---|---|\n| Lawn | 240 |",
            "It is $240.",
        ),
        (
            "It has 240 sq ft.",
            "| Job | Price in EUR |\n|---|---|\n| Lawn | 240 |",
        ),
    ] {
        assert_eq!(unsourced(source, output), ["240"], "{source}");
    }
}
