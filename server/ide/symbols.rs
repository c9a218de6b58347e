//! The outline of a file, and the stages, outputs and placeholders of a workspace.

use super::Location;
use crate::model::placeholder::{self, QUESTIONNAIRE};
use crate::model::section;
use crate::path;
use crate::reading::Role;
use crate::text::Span;
use crate::workspace::{Source, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Section,
    File,
    Stage,
    Placeholder,
}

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
        .outline()
        .headings
        .iter()
        .map(|heading| symbol(SymbolKind::Section, heading.section, heading.title));
    let entries = source.links().filter(|link| {
        link.reading.is_leading()
            && (link.reading.is_followed() || link.reading.role == Role::Output)
    });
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
        let mut siblings = &mut top;
        while let Some(at) = siblings.len().checked_sub(1).filter(|&at| {
            siblings[at].kind == SymbolKind::Section && siblings[at].span.covers(symbol.span)
        }) {
            siblings = &mut siblings[at].children;
        }
        siblings.push(symbol);
    }
    top
}

/// What has every word of the query in its name: stages, outputs, placeholders, references and their headings.
pub fn workspace_symbols(
    workspace: &Workspace,
    query: &str,
) -> Vec<(String, SymbolKind, Location)> {
    let mut all = Vec::new();
    for stage in workspace.stages() {
        all.push((
            stage.name().to_owned(),
            SymbolKind::Stage,
            Location::file(stage.contract.clone()),
        ));
        let (Some(contract), promises) = (
            workspace.contracts.of(stage),
            workspace.outputs.promises(stage),
        ) else {
            continue;
        };
        all.extend(
            promises
                .iter()
                .filter(|promise| promise.is_firm)
                .map(|promise| {
                    (
                        promise.name().to_owned(),
                        SymbolKind::File,
                        Location::span(&contract.document, promise.span),
                    )
                }),
        );
    }
    if let Some(questionnaire) = workspace
        .files
        .document(&path::join(workspace.root(), QUESTIONNAIRE))
    {
        all.extend(placeholder::find(&questionnaire.text).map(|found| {
            (
                found.name.to_owned(),
                SymbolKind::Placeholder,
                Location::span(&questionnaire, found.name_span),
            )
        }));
    }
    let query = query.to_lowercase();
    let fits = |name: &str| {
        query
            .split_whitespace()
            .all(|word| name.to_lowercase().contains(word))
    };
    for file in workspace
        .written_files()
        .filter(|file| workspace.layer(file) == crate::workspace::Layer::Reference)
    {
        all.push((
            path::name(file).to_owned(),
            SymbolKind::File,
            Location::file(file.clone()),
        ));
        let Some(document) = workspace
            .files
            .document(file)
            .filter(|document| !query.is_empty() && fits(&document.text))
        else {
            continue;
        };
        let headings = document.outline().headings.iter();
        all.extend(headings.map(|heading| {
            (
                section::plain(&document.text[heading.title]),
                SymbolKind::Section,
                Location::span(&document, heading.title),
            )
        }));
    }
    all.retain(|(name, ..)| !name.is_empty() && fits(name));
    all
}
