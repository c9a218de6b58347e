//! Reading a transcript and a receipt. Each input is tried as both, and as the text of a command and of its result.

#![no_main]

#[allow(dead_code, reason = "the waiting and the subagents need real files")]
#[path = "../../server/icm-lsp/hook/transcript_rows.rs"]
mod transcript_rows;

use std::fs;

use icm_core::index::{Index, Overrides};
use icm_core::path;
use icm_core::receipts::{self, Origin, Piece, Reads, Receipts, Writing};
use icm_core::workspace::Workspace;

const CONTRACT: &str = "## Inputs\n- `../notes.md`\n## Outputs\n- `output/draft.md`\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let folder = tempfile::tempdir().unwrap();
    let root = path::canonical(folder.path()).unwrap();
    let output = root.join("01-draft/output/draft.md");
    fs::create_dir_all(path::parent(&output)).unwrap();
    fs::write(root.join("CLAUDE.md"), "# Map\n").unwrap();
    fs::write(root.join("01-draft/CONTEXT.md"), CONTRACT).unwrap();
    fs::write(root.join("notes.md"), text).unwrap();
    fs::write(&output, "A draft.").unwrap();
    let open = || Workspace::at(&Index::new(Overrides::default()), &root, None).unwrap();

    let mut rows = transcript_rows::Rows::until(Some("write"));
    text.lines().for_each(|line| rows.take(line.as_bytes()));
    let mut conversation = rows.finish();
    let (words, folder) = (text.to_owned(), root.clone());
    let origins = [
        Origin::Typed {
            folder: root.clone(),
        },
        Origin::Other { words, folder },
    ];
    conversation
        .pieces
        .extend(origins.map(|origin| Piece::new(origin, text)));
    let workspace = open();
    let stage = &workspace.stages()[0];
    let reads = Reads::of(&workspace, stage, None, &conversation);

    // What is kept comes back, and any text in its place is passed over or read.
    receipts::keep(&workspace, &output, &reads, Writing::Whole).unwrap();
    let recall = || Receipts::of(&open())?.of_stage(stage, None);
    let verdicts = |reads: &Reads| Vec::from_iter(reads.inputs.iter().map(|input| input.got));
    assert_eq!(verdicts(&recall().unwrap().reads), verdicts(&reads));
    fs::write(receipts::file_for(&workspace, &output), text).unwrap();
    recall();
});
