//! The outline of a file, and the stages, outputs and placeholders of a workspace.

use super::Location;
use crate::model::placeholder::{self, QUESTIONNAIRE};
use crate::model::section;
use crate::path;
use crate::text::Span;
use crate::workspace::{Layer, Source, Workspace};

/// Chooses a symbol's icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Section,
    File,
    Stage,
    Placeholder,
}

/// One node of a file's outline in an editor.
#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub span: Span,
    pub selection: Span,
    pub children: Vec<Self>,
}

/// The headings, nested, each with the inputs, outputs and routes under it.
pub fn document_symbols(source: &Source) -> Vec<Symbol> {
    let symbol = |kind, span, selection: Span| Symbol {
        name: source.text[selection].replace(['`', '*'], ""),
        kind,
        span,
        selection,
        children: Vec::new(),
    };
    let sections = source
        .headings()
        .iter()
        .map(|heading| symbol(SymbolKind::Section, heading.section, heading.title));
    let entries = source
        .links()
        .filter(|link| link.reading.is_leading() && link.reading.is_used());
    let files = entries.map(|link| Symbol {
        name: link.reference.path.clone(),
        ..symbol(SymbolKind::File, link.reference.span, link.reference.span)
    });
    let mut flat: Vec<Symbol> = sections
        .chain(files)
        .filter(|symbol| !symbol.name.trim().is_empty())
        .collect();
    flat.sort_by_key(|symbol| symbol.span.start);
    let mut top: Vec<Symbol> = Vec::new();
    for symbol in flat {
        nest(&mut top, symbol);
    }
    top
}

/// Puts a symbol last in the innermost section that covers it.
fn nest(siblings: &mut Vec<Symbol>, symbol: Symbol) {
    match siblings.last_mut() {
        Some(last) if last.kind == SymbolKind::Section && last.span.covers(symbol.span) => {
            nest(&mut last.children, symbol);
        }
        _ => siblings.push(symbol),
    }
}

/// What has every word of the query in its name: stages, outputs, placeholders, references and their headings.
pub fn workspace_symbols(
    workspace: &Workspace,
    query: &str,
) -> Vec<(String, SymbolKind, Location)> {
    let query = query.to_lowercase();
    let fits = |name: &str| {
        let name = name.to_lowercase();
        query.split_whitespace().all(|word| name.contains(word))
    };
    let mut all = Vec::new();
    let mut add = |name: &str, kind, location| {
        if !name.is_empty() && fits(name) {
            all.push((name.to_owned(), kind, location));
        }
    };
    for stage in workspace.stages() {
        let location = Location::file(stage.contract.clone());
        add(stage.name(), SymbolKind::Stage, location);
        let Some(contract) = workspace.contracts.of(stage) else {
            continue;
        };
        for promise in workspace.outputs.promises(stage).iter() {
            if promise.is_firm {
                let location = Location::span(&contract.document, promise.span);
                add(promise.name(), SymbolKind::File, location);
            }
        }
    }
    let questionnaire = path::join(workspace.root(), QUESTIONNAIRE);
    if let Some(questionnaire) = workspace.files.document(&questionnaire) {
        for found in placeholder::find(&questionnaire.text) {
            let location = Location::span(&questionnaire, found.name_span);
            add(found.name, SymbolKind::Placeholder, location);
        }
    }
    let written = workspace.written_files();
    for file in written.filter(|file| workspace.layer(file) == Layer::Reference) {
        let location = Location::file(file.clone());
        add(path::name(file), SymbolKind::File, location);
        let document = workspace.files.document(file);
        let Some(document) = document.filter(|found| !query.is_empty() && fits(&found.text)) else {
            continue;
        };
        for heading in document.headings() {
            let title = section::plain(&document.text[heading.title]);
            let location = Location::span(&document, heading.title);
            add(&title, SymbolKind::Section, location);
        }
    }
    all
}
