//! The answers to the client's requests. A file that is in no workspace gets an empty one.

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::session::Session;
use super::{convert, protocol};

use icm_core::error::Result;
use icm_core::ide::{self, Cursor};
use icm_core::text::Span;
use icm_core::workspace::{FileKind, Source, Workspace};
use icm_core::{path, words};

/// The most symbols that a search of every workspace returns.
const SYMBOLS: usize = 256;

impl Session {
    fn at<T>(
        &mut self,
        place: &TextDocumentPositionParams,
        ask: impl FnOnce(&mut Self, Cursor) -> Option<T>,
    ) -> Option<T> {
        let (workspace, source) = self.source(&place.text_document.uri)?;
        let offset = source.offset(convert::from_position(place.position), self.client.unit);
        ask(
            self,
            Cursor {
                workspace: &workspace,
                source: &source,
                offset,
            },
        )
    }

    fn location(&self, found: &ide::Location) -> Option<Location> {
        let range = found
            .within
            .as_ref()
            .map(|(document, span)| convert::range(document, *span, self.client.unit));
        Some(Location::new(
            self.documents.uri(&found.file)?,
            range.unwrap_or_default(),
        ))
    }

    fn locations(&self, found: &[ide::Location]) -> Option<Vec<Location>> {
        Some(found.iter().filter_map(|one| self.location(one)).collect())
            .filter(|_| !found.is_empty())
    }

    pub fn definition(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Option<GotoDefinitionResponse> {
        self.at(place, |session, cursor| {
            session.locations(&ide::definition(cursor)).map(Into::into)
        })
    }

    pub fn references(&mut self, place: &TextDocumentPositionParams) -> Option<Vec<Location>> {
        self.at(place, |session, cursor| {
            session.locations(&ide::references(
                cursor,
                &session.neighbours(cursor.workspace, cursor.target()),
            ))
        })
    }

    pub fn hover(&mut self, place: &TextDocumentPositionParams) -> Option<Hover> {
        self.at(place, |session, cursor| {
            let (span, value) = ide::hover(cursor, &|| {
                session.neighbours(cursor.workspace, cursor.target())
            })?;
            let range = Some(convert::range(cursor.source, span, session.client.unit));
            Some(Hover {
                contents: convert::hover(value, session.client.shows_markdown),
                range,
            })
        })
    }

    pub fn completion(&mut self, place: &TextDocumentPositionParams) -> Option<CompletionResponse> {
        self.at(place, |session, cursor| {
            let items = ide::completions(cursor).into_iter().enumerate();
            Some(
                items
                    .map(|(rank, item)| {
                        convert::completion(cursor.source, rank, item, session.client.unit)
                    })
                    .collect::<Vec<_>>()
                    .into(),
            )
        })
    }

    pub fn document_symbols(&mut self, uri: &Url) -> Option<DocumentSymbolResponse> {
        let (_, source) = self.source(uri)?;
        let (symbols, unit) = (ide::document_symbols(&source), self.client.unit);
        if !self.client.nests_symbols {
            let locate = |span| Location::new(uri.clone(), convert::range(&source, span, unit));
            return Some(convert::flat_symbols(&symbols, None, &locate).into());
        }
        let nested = symbols
            .into_iter()
            .map(|symbol| convert::symbol(&source, symbol, unit));
        Some(nested.collect::<Vec<_>>().into())
    }

    pub fn workspace_symbols(&mut self, query: &str) -> Vec<SymbolInformation> {
        let mut all = Vec::new();
        for root in self.every_root() {
            let Some(workspace) = self.read_workspace(&root) else {
                continue;
            };
            for (name, kind, found) in ide::workspace_symbols(&workspace, query) {
                let folder = path::relative(path::parent(&root), path::parent(&found.file));
                let symbol = |location| convert::flat_symbol(&name, kind, location, Some(&folder));
                all.extend(self.location(&found).map(symbol));
            }
            workspace.files.release();
            if all.len() >= SYMBOLS {
                break;
            }
        }
        all
    }

    pub fn document_links(&mut self, uri: &Url) -> Option<Vec<DocumentLink>> {
        let (workspace, source) = self.source(uri)?;
        let link = |(span, to): (Span, ide::Location)| DocumentLink {
            range: convert::range(&source, span, self.client.unit),
            target: self.link_target(&to),
            tooltip: None,
            data: None,
        };
        Some(
            ide::document_links(&workspace, &source)
                .into_iter()
                .map(link)
                .collect(),
        )
    }

    /// VS Code follows a link in preference to a definition, and takes `#L5` for a line.
    fn link_target(&self, to: &ide::Location) -> Option<Url> {
        let Location { mut uri, range } = self.location(to)?;
        if to.within.is_some() {
            uri.set_fragment(Some(&format!("L{}", range.start.line + 1)));
        }
        Some(uri)
    }

    pub fn semantic_tokens(&mut self, uri: &Url) -> Option<SemanticTokensResult> {
        let (workspace, source) = self.source(uri)?;
        Some(
            convert::semantic_tokens(
                &source,
                ide::highlights(&workspace, &source),
                self.client.unit,
            )
            .into(),
        )
    }

    /// `None` under bad settings, which would make its figures wrong. For a stage's contract, it has the run that the person is looking at.
    fn as_seen_in(&self, workspace: &Workspace, source: &Source) -> Option<Workspace> {
        workspace
            .config
            .problems
            .is_empty()
            .then(|| match &source.stage {
                Some(stage) if source.kind == FileKind::Contract => {
                    ide::in_front_run(workspace, stage, self.documents.in_front())
                }
                _ => workspace.clone(),
            })
    }

    pub fn inlay_hints(&mut self, params: &InlayHintParams) -> Option<Vec<InlayHint>> {
        let (workspace, source) = self
            .source(&params.text_document.uri)
            .filter(|_| self.settings.inlay_hints)?;
        let workspace = self.as_seen_in(&workspace, &source)?;
        let hint = |hint: ide::RowHint, tooltip: String| InlayHint {
            position: convert::position(&source, hint.offset, self.client.unit),
            label: words::plain(&hint.label).into(),
            kind: None,
            text_edits: None,
            tooltip: Some(tooltip.into()),
            padding_left: Some(true),
            padding_right: None,
            data: None,
        };
        let lines = params.range.start.line..=params.range.end.line;
        let reads = ide::read_hints(&workspace, &source).into_iter();
        let costs = ide::row_hints(&workspace, &source);
        let reads = Vec::from_iter(reads.map(|mut read| {
            // An editor shows two hints with only a space between them.
            if costs.iter().any(|cost| cost.offset == read.offset) {
                read.label += " ·";
            }
            hint(read, ide::WHAT_A_READ_IS.to_owned())
        }));
        let costs = costs
            .into_iter()
            .map(|cost| hint(cost, icm_core::context::disclaimer(&workspace)));
        let checks = ide::check_hints(&source).into_iter();
        Some(
            reads
                .into_iter()
                .chain(costs)
                .chain(checks.map(|check| hint(check, ide::WHAT_A_CHECK_IS.to_owned())))
                .filter(|hint| lines.contains(&hint.position.line))
                .collect(),
        )
    }

    pub fn code_lenses(&mut self, uri: &Url) -> Option<Vec<CodeLens>> {
        let (workspace, source) = self.source(uri).filter(|_| self.settings.code_lens)?;
        let workspace = self.as_seen_in(&workspace, &source)?;
        let convert = |lens: ide::Lens| {
            let (command, argument) = match lens.action {
                ide::LensAction::ShowCost(None) => (
                    protocol::SHOW_COST,
                    json!({ "uri": uri, "run": workspace.run }),
                ),
                ide::LensAction::ShowCost(Some(line)) => {
                    (protocol::SHOW_COST, json!({ "uri": uri, "line": line }))
                }
                ide::LensAction::Review(run) => {
                    (protocol::SHOW_REVIEW, json!({ "uri": uri, "run": run }))
                }
                ide::LensAction::Approve(run) => {
                    (protocol::APPROVE, json!({ "uri": uri, "run": run }))
                }
            };
            CodeLens {
                range: convert::range(&source, lens.span, self.client.unit),
                command: Some(Command::new(
                    words::plain(&lens.title),
                    command.to_owned(),
                    Some(vec![argument]),
                )),
                data: None,
            }
        };
        let lenses: Vec<CodeLens> = ide::lenses(&workspace, &source)
            .into_iter()
            .map(convert)
            .collect();
        (!lenses.is_empty()).then_some(lenses)
    }

    pub fn prepare_rename(
        &mut self,
        place: &TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.at(place, |session, cursor| {
            let respond = |(span, placeholder)| PrepareRenameResponse::RangeWithPlaceholder {
                range: convert::range(cursor.source, span, session.client.unit),
                placeholder,
            };
            Some(ide::prepare_rename(cursor).map(respond))
        })
        .transpose()
    }
}
