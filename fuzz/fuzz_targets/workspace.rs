//! Every rule, fix and editor question, with the input as the contract and then as the router of a small workspace.

#![no_main]

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use icm_core::ide::{self, Cursor, Effect, Location, Symbol};
use icm_core::index::{Index, Overrides};
use icm_core::rules::{self, Fixes, Options};
use icm_core::text::Span;
use icm_core::workspace::{Source, Workspace};
use icm_lsp_fuzz::{assert_in_order, assert_plan, assert_spans, offset_in};

const FILES: [&str; 2] = ["stages/02-draft/CONTEXT.md", "CONTEXT.md"];

/// A copy of a fixture. It is never written to again: the input is laid over it as an open buffer.
static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    let root = tempfile::Builder::new()
        .prefix("icm-fuzz-")
        .tempdir()
        .unwrap()
        .keep()
        .canonicalize()
        .unwrap();
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/tables"),
        &root,
    );
    fs::create_dir(root.join(".git")).unwrap();
    root
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for name in FILES {
        let (index, file) = (
            Index::new(Overrides {
                pedantic: true,
                tokenizer: None,
            }),
            ROOT.join(name),
        );
        index.open(&file, text);
        let workspace = Workspace::at(&index, &ROOT, None).expect("the fixture is a workspace");
        check(&workspace, &file, text);
        if let Some(source) = workspace.source(&file) {
            ask_of_file(&workspace, &source);
            let (offsets, cursor) = (offsets(&source), |offset| Cursor {
                workspace: &workspace,
                source: &source,
                offset,
            });
            offsets.iter().for_each(|offset| ask_at(cursor(*offset)));
            search_from(cursor(offsets[choice(text) % offsets.len()]));
        }
    }
});

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

/// A number that the text alone decides, so that a find can be replayed.
fn choice(text: &str) -> usize {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish() as usize
}

/// The end of the text, any place, and a place in a path, a citation and a heading.
fn offsets(source: &Source) -> Vec<usize> {
    let choice = choice(&source.text) >> 8;
    let references: Vec<_> = source.meaning.references().collect();
    let kinds: [Vec<Span>; 5] = [
        vec![Span::at(source.text.len())],
        vec![Span::new(0, source.text.len())],
        references.iter().map(|reference| reference.outer).collect(),
        references
            .iter()
            .flat_map(|reference| &reference.citations)
            .map(|citation| citation.span)
            .collect(),
        source
            .outline()
            .headings
            .iter()
            .map(|heading| heading.span)
            .collect(),
    ];
    let chosen = kinds
        .iter()
        .filter_map(|spans| spans.get(choice.checked_rem(spans.len())?));
    chosen
        .map(|span| span.start + offset_in(&source.text[*span], choice >> 16))
        .collect()
}

fn check(workspace: &Workspace, file: &Path, text: &str) {
    let options = Options {
        hints: true,
        fixes: Fixes::At(file.to_owned(), Span::new(0, text.len())),
        ..Options::default()
    };
    for finding in rules::check(workspace, &options).findings {
        assert_spans(&finding.document.text, [finding.span]);
        finding.fixes.iter().for_each(|fix| assert_plan(&fix.plan));
    }
    assert_plan(&rules::certain_fixes(workspace, |_| true).0);
}

fn ask_of_file(workspace: &Workspace, source: &Source) {
    let text = &source.text;
    let highlights: Vec<Span> = ide::highlights(workspace, source)
        .into_iter()
        .map(|(span, _)| span)
        .collect();
    assert_spans(text, highlights.iter().copied());
    assert_in_order(&highlights);
    assert!(
        highlights
            .iter()
            .all(|span| !text[*span].contains(['\n', '\r'])),
        "a highlight spans lines"
    );
    assert_spans(
        text,
        ide::document_links(workspace, source)
            .into_iter()
            .map(|(span, _)| span),
    );
    assert_spans(
        text,
        ide::row_hints(workspace, source)
            .iter()
            .map(|hint| Span::at(hint.offset)),
    );
    assert_symbols(text, &ide::document_symbols(source));
    assert_locations(
        ide::workspace_symbols(workspace, "")
            .into_iter()
            .map(|(_, _, location)| location),
    );
    ide::lenses(workspace, source);
}

fn ask_at(cursor: Cursor) {
    let text = &cursor.source.text;
    assert_locations(ide::definition(cursor));
    assert_spans(text, ide::hover(cursor, &Vec::new).map(|(span, _)| span));
    assert_spans(
        text,
        ide::completions(cursor)
            .iter()
            .map(|completion| completion.replaces),
    );
    assert_spans(text, ide::prepare_rename(cursor).map(|(span, _)| span));
}

/// The questions that search the whole project, and so are too slow to ask at every offset.
fn search_from(cursor: Cursor) {
    assert_locations(ide::references(cursor, &[]));
    ide::rename(cursor, ["NEW_NAME", "é b.md"][cursor.offset % 2])
        .iter()
        .for_each(assert_plan);
    for action in ide::actions(
        cursor.workspace,
        cursor.source,
        Span::at(cursor.offset),
        false,
    )
    .0
    {
        if let Effect::Edit(plan) = &action.effect {
            assert_plan(plan);
        }
    }
}

#[track_caller]
fn assert_locations(locations: impl IntoIterator<Item = Location>) {
    for (document, span) in locations.into_iter().filter_map(|location| location.within) {
        assert_spans(&document.text, [span]);
    }
}

/// Editors refuse a whole outline for one symbol with no name, or with a selection outside its range.
fn assert_symbols(text: &str, symbols: &[Symbol]) {
    for symbol in symbols {
        assert_spans(text, [symbol.span, symbol.selection]);
        assert!(symbol.span.covers(symbol.selection), "{symbol:?}");
        assert!(!symbol.name.is_empty(), "{symbol:?}");
        assert_symbols(text, &symbol.children);
    }
}
