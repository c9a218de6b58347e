use std::fs;

use super::Got::*;
use super::tests::{SIZES, TAILORS, got_in};
use super::*;
use crate::testing::Fixture;

const PLAN: &str = "02-cut/output/ada-plan.md";
const TEXT: &str = "Cut the sleeves first, and leave two fingers of cloth at each seam.\nThe lining is \
    silk, from the roll by the window.\nPress the collar twice before it is set.\n";

/// The agent reads some files, and writes an output.
fn write(shop: &Fixture, output: &str, text: &str, read: &[&str], writing: Writing) {
    let conversation = Conversation::watched(read.iter().map(|name| shop.opened(name)).collect());
    let output = shop.root.join(output);
    fs::create_dir_all(crate::path::parent(&output)).unwrap();
    fs::write(&output, text).unwrap();
    let workspace = shop.workspace();
    let run = workspace.runs().of(&output);
    let reads = Reads::of(&workspace, &workspace.stages()[1], run, &conversation);
    keep(&workspace, &output, &reads, writing).unwrap();
}

fn recalled(shop: &Fixture, run: &str) -> Option<Recalled> {
    let workspace = shop.workspace();
    Receipts::of(&workspace)?.of_stage(&workspace.stages()[1], Some(run))
}

/// Of the contract, the guide, and the two files that were handed on.
fn verdicts(shop: &Fixture, run: &str) -> Option<Vec<Got>> {
    Some(
        recalled(shop, run)?
            .reads
            .inputs
            .iter()
            .map(|input| input.got)
            .collect(),
    )
}

fn watched_shop() -> (Fixture, Option<Vec<Got>>) {
    let shop = Fixture::new(TAILORS);
    write(
        &shop,
        PLAN,
        TEXT,
        &["02-cut/CONTEXT.md", SIZES, "prices.md"],
        Writing::SecondTry,
    );
    (shop, Some(vec![Yes, No, Yes, No]))
}

#[test]
fn keeps_paths_and_hashes_out_of_git() {
    let (shop, expected) = watched_shop();
    assert_eq!(verdicts(&shop, "ada"), expected);
    assert!(recalled(&shop, "ada").unwrap().is_second_try);
    assert_eq!(verdicts(&shop, "bo"), None);
    assert_eq!(shop.read(".icm/receipts/.gitignore"), "*\n");
    let stored = fs::read_to_string(file_for(&shop.workspace(), &shop.root.join(PLAN))).unwrap();
    assert!(
        ["sleeves", "Voice", "Chest"]
            .iter()
            .all(|word| !stored.contains(word)),
        "{stored}"
    );
}

#[test]
fn outlasts_an_edit_but_not_a_new_text_and_comes_back_with_the_old() {
    let (shop, expected) = watched_shop();
    let plan = shop.root.join(PLAN);
    fs::write(
        &plan,
        TEXT.replace("silk", "cotton").replace('\n', "\r\n") + "My own words.",
    )
    .unwrap();
    assert_eq!(verdicts(&shop, "ada"), expected);
    fs::write(
        &plan,
        "Begin with the back, and the lining is left for last.",
    )
    .unwrap();
    assert_eq!(verdicts(&shop, "ada"), None);
    write(&shop, PLAN, "Another plan.", &["guide.md"], Writing::Whole);
    assert_eq!(verdicts(&shop, "ada"), Some(vec![No, Yes, No, No]));
    fs::write(&plan, TEXT).unwrap();
    assert_eq!(verdicts(&shop, "ada"), expected);
}

#[test]
fn an_edit_by_the_agent_can_only_improve_it() {
    let (shop, _) = watched_shop();
    write(
        &shop,
        PLAN,
        &TEXT.replace("two", "three"),
        &["guide.md"],
        Writing::Part,
    );
    assert_eq!(verdicts(&shop, "ada"), Some(vec![Yes, Yes, Yes, No]));
    write(
        &shop,
        "02-cut/output/bo-plan.md",
        TEXT,
        &["guide.md"],
        Writing::Part,
    );
    assert_eq!(
        verdicts(&shop, "bo"),
        Some(vec![Unknown, Yes, Unknown, Unknown])
    );
}

#[test]
fn one_that_is_made_afterwards_gives_way_to_a_hooks() {
    let (shop, expected) = watched_shop();
    write(&shop, PLAN, TEXT, &["guide.md"], Writing::Unwatched);
    assert_eq!(verdicts(&shop, "ada"), expected);
}

#[test]
fn a_stage_was_made_without_what_any_of_its_outputs_was() {
    let (shop, _) = watched_shop();
    write(
        &shop,
        "02-cut/output/ada-note.md",
        "Ready.",
        &["02-cut/CONTEXT.md", "guide.md"],
        Writing::Whole,
    );
    assert_eq!(verdicts(&shop, "ada"), Some(vec![Yes, No, No, No]));
}

#[test]
fn a_row_that_came_later_is_unknown_unless_its_file_was_read() {
    let (shop, _) = watched_shop();
    let contract = shop
        .read("02-cut/CONTEXT.md")
        .replace("§ Voice", "§ Cloth\n- `../prices.md`\n- `../new.md`");
    fs::write(shop.root.join("02-cut/CONTEXT.md"), contract).unwrap();
    fs::write(shop.root.join("new.md"), "New.").unwrap();
    let reads = recalled(&shop, "ada").unwrap().reads;
    assert_eq!(
        ["guide.md", "prices.md", "new.md"].map(|name| got_in(&reads, name)),
        [Unknown, Yes, Unknown]
    );
    assert!(reads.others.is_empty());
}

#[test]
fn follows_a_run_that_is_renamed_and_is_lent_to_no_other() {
    let (shop, expected) = watched_shop();
    fs::write(shop.root.join("02-cut/output/bo-plan.md"), TEXT).unwrap();
    fs::rename(shop.root.join(PLAN), shop.root.join("plan.txt")).unwrap();
    assert_eq!(verdicts(&shop, "bo"), None);
    fs::rename(shop.root.join("plan.txt"), shop.root.join(PLAN)).unwrap();
    fs::remove_file(shop.root.join("02-cut/output/bo-plan.md")).unwrap();
    for name in [
        PLAN,
        SIZES,
        "01-measure/output/ada-doubts.md",
        "01-measure/input/ada-visit.md",
    ] {
        fs::rename(
            shop.root.join(name),
            shop.root.join(name.replace("ada", "eve")),
        )
        .unwrap();
    }
    assert_eq!(verdicts(&shop, "eve"), expected);
}

#[test]
fn a_damaged_or_later_store_is_passed_over_and_written_anew() {
    let (shop, expected) = watched_shop();
    let file = file_for(&shop.workspace(), &shop.root.join(PLAN));
    let stored = fs::read_to_string(&file).unwrap();
    for damaged in [
        "",
        "\0\0",
        &stored[..stored.len() / 2],
        &stored.replace("\"version\":1", "\"version\":2"),
    ] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(verdicts(&shop, "ada"), None);
        write(
            &shop,
            PLAN,
            TEXT,
            &["02-cut/CONTEXT.md", SIZES],
            Writing::Whole,
        );
        assert_eq!(verdicts(&shop, "ada"), expected);
    }
}

#[test]
fn hooks_that_run_together_lose_nothing() {
    let shop = Fixture::new(TAILORS);
    let outputs = ["ada-plan", "ada-note", "bo-plan", "bo-note"]
        .map(|name| format!("02-cut/output/{name}.md"));
    std::thread::scope(|scope| {
        for output in &outputs {
            scope.spawn(|| write(&shop, output, output, &["guide.md"], Writing::Whole));
        }
    });
    assert_eq!(
        ["ada", "bo"].map(|run| recalled(&shop, run).unwrap().outputs.len()),
        [2, 2]
    );
}
