use std::fs;

use super::Got::*;
use super::*;
use crate::testing::Fixture;

pub(super) const TAILORS: &str = "
//- guide.md
# Guide
## Cloth
Wool in winter.
- none
## Voice
Short words suit a fitting note best of all.
- none
//- prices.md
A suit is 900.
//- secret.md
The safe is behind the mirror.
//- 01-measure/CONTEXT.md
## Inputs
- `input/[client]-visit.md`
## Outputs
- `output/[client]-sizes.md`
- `output/[client]-doubts.md`
//- 01-measure/input/ada-visit.md
//- 01-measure/input/bo-visit.md
//- 01-measure/output/ada-sizes.md
# Sizes
All of these were taken standing, in the morning.
Chest 90.
//- 01-measure/output/ada-doubts.md
None.
//- 01-measure/output/bo-sizes.md
# Sizes
All of these were taken standing, in the morning.
Chest 104.
//- 01-measure/output/bo-doubts.md
None.
//- 02-cut/CONTEXT.md
## Inputs
- `../01-measure/output/[client]-sizes.md`
- `../01-measure/output/[client]-doubts.md`
- `../guide.md` § Voice
## Do not load
- `../secret.md`
## Outputs
- `output/[client]-plan.md`
- `output/[client]-note.md`";

pub(super) const SIZES: &str = "01-measure/output/ada-sizes.md";
const DOUBTS: &str = "01-measure/output/ada-doubts.md";
const THEIRS: &str = "01-measure/output/bo-sizes.md";

impl Fixture {
    pub(super) fn opened(&self, name: &str) -> Piece {
        Piece::of_file(self.root.join(name), self.read(name))
    }

    fn ran(&self, command: &str, text: &str) -> Piece {
        let (words, folder) = (command.to_owned(), self.root.clone());
        Piece::new(Origin::Other { words, folder }, text)
    }

    fn reads(&self, pieces: Vec<Piece>) -> Reads {
        let workspace = self.workspace();
        let conversation = Conversation::watched(pieces);
        Reads::of(
            &workspace,
            &workspace.stages()[1],
            Some("ada"),
            &conversation,
        )
    }

    fn got(&self, name: &str, pieces: Vec<Piece>) -> Got {
        got_in(&self.reads(pieces), name)
    }
}

pub(super) fn got_in(reads: &Reads, name: &str) -> Got {
    let input = reads.inputs.iter().find(|input| input.file.ends_with(name));
    input.unwrap_or_else(|| panic!("{name} is no input")).got
}

fn others(fixture: &Fixture, reads: &Reads) -> Vec<(String, Why)> {
    let show = |other: &OtherRead| (crate::path::relative(&fixture.root, &other.file), other.why);
    reads.others.iter().map(show).collect()
}

#[test]
fn holds_for_the_contract_and_each_input_and_names_the_section() {
    let shop = Fixture::new(TAILORS);
    let (reads, workspace) = (shop.reads(vec![shop.opened(DOUBTS)]), shop.workspace());
    let labels = Vec::from_iter(reads.holding().map(|input| input.label(&workspace)));
    assert_eq!(labels, ["02-cut/CONTEXT.md", "guide.md § Voice", SIZES]);
}

#[test]
fn goes_by_the_text_that_a_command_gave() {
    let shop = Fixture::new(TAILORS);
    let voice = "Short words suit a fitting note best of all.";
    for (command, text, expected) in [
        ("wc guide.md", "7 20 110 guide.md".to_owned(), No),
        ("cat guide.md > /dev/null", String::new(), No),
        (
            "head -4 guide.md",
            "# Guide\n## Cloth\nWool in winter.\n- none".to_owned(),
            No,
        ),
        (
            "tail -3 guide.md",
            format!("## Voice\n{voice}\n- none"),
            Yes,
        ),
        (
            "cat -n guide.md",
            format!("  5\t## Voice\r\n  6\t{voice}\r\n  7\t- none\r\n  8\t"),
            Yes,
        ),
        (
            "grep -n -A2 Voice guide.md",
            format!("5:## Voice\n6-{voice}\n7-- none"),
            Yes,
        ),
        (
            "grep -rn -A2 Voice",
            format!("./guide.md:5:## Voice\n./guide.md-6-{voice}\n./guide.md-7-- none"),
            Yes,
        ),
        ("grep Short guide.md", voice.to_owned(), Part),
        (
            "cut -c1-20 guide.md | sed -n 6p",
            voice[..20].to_owned(),
            Part,
        ),
        ("python show.py", format!("## Voice\n{voice}\n- none"), Yes),
        ("echo '## Voice'", "## Voice".to_owned(), No),
    ] {
        assert_eq!(
            shop.got("guide.md", vec![shop.ran(command, &text)]),
            expected,
            "{command}"
        );
    }
}

#[test]
fn follows_any_way_of_naming_a_file_of_one_short_line() {
    let shop = Fixture::new(TAILORS);
    for command in [
        "cat 01-measure/output/ada-*.md",
        "cd 01-measure/output && cat ada-doubts.md",
        "cat \"$PWD\"/01-measure/output/ada-doubts.md",
        "for c in ada; do cat 01-measure/output/${c}-doubts.md; done",
        "python -c \"print(open('01-measure/output/ada-doubts.md').read())\"",
        "find 01-measure/output -newer guide.md | xargs cat",
    ] {
        let reads = shop.reads(vec![shop.ran(command, "None.")]);
        assert_eq!(
            (got_in(&reads, DOUBTS), others(&shop, &reads)),
            (Yes, vec![]),
            "{command}"
        );
    }
    let bundle = format!("===== {DOUBTS} (Layer 4) =====\nNone.\n");
    assert_eq!(shop.got(DOUBTS, vec![shop.ran("", &bundle)]), Yes);
}

#[test]
fn another_runs_like_text_is_not_this_runs() {
    let shop = Fixture::new(TAILORS);
    let both = format!("{}\nNone.", shop.read(THEIRS));
    for pieces in [
        vec![
            shop.opened(THEIRS),
            shop.opened("01-measure/output/bo-doubts.md"),
        ],
        vec![shop.ran("cat 01-measure/output/bo-*", &both)],
        vec![shop.ran(&format!("wc {SIZES}; cat 01-measure/output/bo-*"), &both)],
    ] {
        let reads = shop.reads(pieces);
        assert_eq!([got_in(&reads, SIZES), got_in(&reads, DOUBTS)], [No, No]);
        assert_eq!(
            Vec::from_iter(reads.others.iter().map(|other| other.why)),
            [Why::OtherRun; 2]
        );
    }
    let own = shop.ran(&format!("ls {THEIRS}; cat {SIZES}"), &shop.read(SIZES));
    assert_eq!(others(&shop, &shop.reads(vec![own])), []);
}

#[test]
fn parts_files_that_cat_has_joined() {
    let shop = Fixture::new(TAILORS);
    fs::write(shop.root.join(DOUBTS), "None.").unwrap();
    let text = format!("None.{}", shop.read(SIZES));
    let reads = shop.reads(vec![shop.ran(&format!("cat {DOUBTS} {SIZES}"), &text)]);
    assert_eq!([got_in(&reads, SIZES), got_in(&reads, DOUBTS)], [Yes, Yes]);
}

#[test]
fn any_encoding_and_line_end_will_do() {
    let shop = Fixture::new(TAILORS);
    let text = "# Sizes\r\nA café coat.\r\n";
    let wide = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let western = b"# Sizes\r\nA caf\xe9 coat.\r\n".to_vec();
    for bytes in [format!("\u{feff}{text}").into_bytes(), wide, western] {
        fs::write(shop.root.join(SIZES), &bytes).unwrap();
        let as_bytes = shop.ran(&format!("cat {SIZES}"), &String::from_utf8_lossy(&bytes));
        let decoded = Piece::of_file(shop.root.join(SIZES), text.replace('\r', ""));
        assert_eq!(
            [
                shop.got(SIZES, vec![as_bytes]),
                shop.got(SIZES, vec![decoded])
            ],
            [Yes, Yes]
        );
    }
}

#[test]
fn pages_add_up_even_where_lines_repeat() {
    let shop = Fixture::new(TAILORS);
    fs::write(shop.root.join(SIZES), "chest\nwaist\n".repeat(200)).unwrap();
    let page = || Piece::of_file(shop.root.join(SIZES), "chest\nwaist\n".repeat(100));
    assert_eq!(shop.got(SIZES, vec![page()]), Part);
    assert_eq!(shop.got(SIZES, vec![page(), page()]), Yes);
}

#[test]
fn a_change_since_the_read_is_missed_unless_the_model_made_it() {
    let shop = Fixture::new(TAILORS);
    let (file, before) = (shop.root.join(SIZES), shop.read(SIZES));
    fs::write(&file, before.replace("90", "92")).unwrap();
    let read = || Piece::of_file(&file, &*before);
    assert_eq!(shop.got(SIZES, vec![read()]), Part);
    let edit = Piece::new(Origin::Edited(file.clone()), "92");
    assert_eq!(shop.got(SIZES, vec![read(), edit]), Yes);
}

#[test]
fn a_person_may_add_to_a_line_that_the_model_wrote() {
    let shop = Fixture::new(TAILORS);
    let (file, written) = (shop.root.join(SIZES), shop.read(SIZES));
    fs::write(&file, written.replace("90.", "90. No, 92.")).unwrap();
    assert_eq!(
        shop.got(SIZES, vec![Piece::new(Origin::Written(file), written)]),
        Part
    );
}

#[test]
fn an_import_is_whole_without_what_the_host_strips() {
    let shop = Fixture::new(TAILORS);
    let file = shop.root.join(SIZES);
    fs::write(
        &file,
        "---\nunit: cm\n---\nChest 90.\n\n<!-- Ask again. -->\n",
    )
    .unwrap();
    let got = |origin| shop.got(SIZES, vec![Piece::new(origin, "Chest 90.")]);
    assert_eq!(
        [got(Origin::Imported(file.clone())), got(Origin::File(file))],
        [Yes, Part]
    );
}

#[test]
fn a_file_that_has_moved_since_is_known_by_its_text() {
    let shop = Fixture::new(TAILORS);
    let read = Piece::of_file(shop.root.join("old-guide.md"), shop.read("guide.md"));
    assert_eq!(shop.got("guide.md", vec![read]), Yes);
}

#[test]
fn what_the_model_wrote_by_a_command_counts() {
    let shop = Fixture::new(TAILORS);
    let typed = |command: String| {
        let folder = shop.root.clone();
        shop.got(DOUBTS, vec![Piece::new(Origin::Typed { folder }, command)])
    };
    assert_eq!(typed(format!("printf 'None.\\n' > {DOUBTS}")), Yes);
    assert_eq!(typed(format!("cat > {DOUBTS} <<'END'\nNone.\nEND")), Yes);
    assert_eq!(
        typed("cd 01-measure/output; echo None. | tee ada-doubts.md".to_owned()),
        Yes
    );
    assert_eq!(typed(format!("echo None. | tee -a {DOUBTS}")), Yes);
    assert_eq!(typed(format!("grep -c None. {DOUBTS} 2> /dev/null")), No);
}

#[test]
fn what_has_faded_or_was_not_watched_never_holds() {
    let shop = Fixture::new(TAILORS);
    let faded = |name| Piece {
        is_faded: true,
        ..shop.opened(name)
    };
    let reads = shop.reads(vec![
        faded(SIZES),
        faded(DOUBTS),
        faded(THEIRS),
        shop.opened(DOUBTS),
    ]);
    assert_eq!(
        [SIZES, DOUBTS, "guide.md"].map(|name| got_in(&reads, name)),
        [Faded, Yes, No]
    );
    assert_eq!(
        (
            reads.holding().count(),
            reads.faded().count(),
            reads.others.len()
        ),
        (2, 1, 0)
    );

    let workspace = shop.workspace();
    let reads = Reads::of(
        &workspace,
        &workspace.stages()[1],
        Some("ada"),
        &Conversation::default(),
    );
    assert!(reads.inputs.len() == 4 && reads.inputs.iter().all(|input| input.got == Unknown));
}

#[test]
fn says_why_each_other_file_matters() {
    let shop = Fixture::new(TAILORS);
    let names = ["CLAUDE.md", "prices.md", "secret.md", THEIRS];
    let reads = shop.reads(names.map(|name| shop.opened(name)).into());
    let expected = [
        (THEIRS, Why::OtherRun),
        ("prices.md", Why::Unlisted),
        ("secret.md", Why::Excluded),
    ];
    assert_eq!(
        others(&shop, &reads),
        expected.map(|(name, why)| (name.to_owned(), why))
    );
}

#[test]
fn a_picture_a_folder_and_what_is_optional_never_hold() {
    let rows = "- `../coat.png`\n- `../styles/`\n- `../prices.md` (optional)\n## Do not load";
    let files = "\n//- coat.png\nx\n//- styles/plain.md\nPlain.";
    let shop = Fixture::new(&(TAILORS.replace("## Do not load", rows) + files));
    let reads = shop.reads(Vec::new());
    assert_eq!(
        ["coat.png", "plain.md", "prices.md"].map(|name| got_in(&reads, name)),
        [No; 3]
    );
    assert_eq!((reads.holding().count(), reads.missed().count()), (4, 6));

    let (file, is_whole) = (shop.root.join("coat.png"), true);
    assert_eq!(
        shop.got(
            "coat.png",
            vec![Piece::new(Origin::Shown { file, is_whole }, "")]
        ),
        Yes
    );
    assert_eq!(
        shop.got("coat.png", vec![shop.ran("tesseract coat.png -", "Navy")]),
        Unknown
    );
}
