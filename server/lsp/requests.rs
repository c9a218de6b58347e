//! The answers to the client's requests. A file that is in no workspace gets an empty one.

use std::path::PathBuf;

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::outbox::Message;
use super::session::Session;
use super::{command_names, convert, uri};
use crate::edit::{self, Plan};
use crate::error::Result;
use crate::ide::{self, ActionKind, Cursor, Effect};
use crate::path::{self, Within};
use crate::text::Span;
use crate::workspace::Workspace;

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
                contents: HoverContents::Markup(MarkupContent {
                    kind: MarkupKind::Markdown,
                    value,
                }),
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
        Some(
            ide::document_symbols(&source)
                .into_iter()
                .map(|symbol| convert::symbol(&source, symbol, self.client.unit))
                .collect::<Vec<_>>()
                .into(),
        )
    }

    #[expect(
        deprecated,
        reason = "the protocol's type requires its deprecated field"
    )]
    pub fn workspace_symbols(&mut self, query: &str) -> Vec<SymbolInformation> {
        let mut all = Vec::new();
        for root in self.every_root() {
            let Some(workspace) = Workspace::at(&self.index, &root, self.documents.root_of(&root))
            else {
                continue;
            };
            all.extend(
                ide::workspace_symbols(&workspace, query)
                    .into_iter()
                    .filter_map(|(name, kind, found)| {
                        let container_name = Some(path::relative(
                            path::parent(&root),
                            path::parent(&found.file),
                        ));
                        Some(SymbolInformation {
                            name,
                            kind: convert::symbol_kind(kind),
                            tags: None,
                            deprecated: None,
                            location: self.location(&found)?,
                            container_name,
                        })
                    }),
            );
            workspace.files.release();
            if all.len() >= SYMBOLS {
                break;
            }
        }
        all
    }

    pub fn document_links(&mut self, uri: &Url) -> Option<Vec<DocumentLink>> {
        let (workspace, source) = self.source(uri)?;
        let link = |(span, file): (Span, PathBuf)| DocumentLink {
            range: convert::range(&source, span, self.client.unit),
            target: self.documents.uri(&file),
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

    pub fn inlay_hints(&mut self, params: &InlayHintParams) -> Option<Vec<InlayHint>> {
        let (workspace, source) = self
            .source(&params.text_document.uri)
            .filter(|_| self.settings.inlay_hints)?;
        let hint = |hint: ide::RowHint| InlayHint {
            position: convert::position(&source, hint.offset, self.client.unit),
            label: hint.label.into(),
            kind: None,
            text_edits: None,
            tooltip: Some(crate::context::disclaimer(&workspace).into()),
            padding_left: Some(true),
            padding_right: None,
            data: None,
        };
        let lines = params.range.start.line..=params.range.end.line;
        Some(
            ide::row_hints(&workspace, &source)
                .into_iter()
                .map(hint)
                .filter(|hint| lines.contains(&hint.position.line))
                .collect(),
        )
    }

    pub fn code_lenses(&mut self, uri: &Url) -> Option<Vec<CodeLens>> {
        let (workspace, source) = self.source(uri).filter(|_| self.settings.code_lens)?;
        let convert = |lens: ide::Lens| {
            let mut argument = json!({ "uri": uri });
            if let Some(line) = lens.line {
                argument["line"] = line.into();
            }
            CodeLens {
                range: convert::range(&source, lens.span, self.client.unit),
                command: Some(Command::new(
                    lens.title,
                    command_names::SHOW_COST.to_owned(),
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

    pub fn code_actions(&mut self, params: &CodeActionParams) -> Option<CodeActionResponse> {
        let (workspace, source) = self.source(&params.text_document.uri)?;
        let [start, end] = [params.range.start, params.range.end]
            .map(|position| source.offset(convert::from_position(position), self.client.unit));
        let (actions, findings) = ide::actions(
            &workspace,
            &source,
            Span::new(start.min(end), start.max(end)),
        );
        let convert = |action: ide::Action| {
            let kind = match action.kind {
                ActionKind::QuickFix => CodeActionKind::QUICKFIX,
                ActionKind::FixAll => CodeActionKind::SOURCE_FIX_ALL,
                ActionKind::Refactor => CodeActionKind::REFACTOR,
            };
            if params.context.only.as_ref().is_some_and(|only| {
                !only
                    .iter()
                    .any(|wanted| kind.as_str().starts_with(wanted.as_str()))
            }) {
                return None;
            }
            let (edit, command) = match &action.effect {
                Effect::Edit(plan) => (
                    Some(
                        plan.check(workspace.root())
                            .and_then(|()| self.workspace_edit(plan))
                            .ok()?,
                    ),
                    None,
                ),
                Effect::AddRoom(router) => {
                    let argument = json!({ "uri": self.documents.uri(router)? });
                    (
                        None,
                        Some(Command::new(
                            action.title.clone(),
                            command_names::ADD_ROOM.to_owned(),
                            Some(vec![argument]),
                        )),
                    )
                }
                Effect::AddStage {
                    beside,
                    before,
                    rewire,
                } => {
                    let argument = json!({ "uri": self.documents.uri(beside)?, "before": before, "rewire": rewire });
                    (
                        None,
                        Some(Command::new(
                            action.title.clone(),
                            command_names::ADD_STAGE.to_owned(),
                            Some(vec![argument]),
                        )),
                    )
                }
            };
            let diagnostics = action
                .answers
                .map(|at| vec![convert::diagnostic(&findings[at], self.client.unit)]);
            Some(
                CodeAction {
                    title: action.title,
                    kind: Some(kind),
                    diagnostics,
                    edit,
                    command,
                    is_preferred: action.is_preferred.then_some(true),
                    ..Default::default()
                }
                .into(),
            )
        };
        Some(actions.into_iter().filter_map(convert).collect())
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

    pub fn rename(&mut self, params: &RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.at(&params.text_document_position, |session, cursor| {
            Some(ide::rename(cursor, &params.new_name).and_then(|plan| session.send_plan(&plan)))
        })
        .transpose()
    }

    /// The plan as an edit, with its notes shown to the person.
    pub fn send_plan(&mut self, plan: &Plan) -> Result<WorkspaceEdit> {
        let edit = self.workspace_edit(plan)?;
        plan.notes.iter().for_each(|note| {
            self.outbox
                .send(Message::Show(MessageType::INFO, note.clone()))
        });
        Ok(edit)
    }

    pub fn will_rename(&mut self, params: &RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        // A link that is renamed is itself what moves, so only its folder is resolved.
        let index = self.index.clone();
        let path = |uri: &str| {
            uri::to_path(&Url::parse(uri).ok()?)
                .map(|path| index.real(path::parent(&path)).join(path::name(&path)))
        };
        let mut moves: Vec<(PathBuf, PathBuf)> = params
            .files
            .iter()
            .filter_map(|file| path(&file.old_uri).zip(path(&file.new_uri)))
            .collect();
        moves.retain(|(from, to)| {
            !self.is_echo(from, to) && from != to && from.symlink_metadata().is_ok()
        });
        let Some((first, _)) = moves.first() else {
            return Ok(None);
        };
        let holds_workspaces = self.tracker.roots().any(|root| root.is_within(first));
        let bare = holds_workspaces.then(|| {
            Workspace::bare(&index, path::parent(first), self.documents.root_of(first)).into()
        });
        let Some(workspace) = bare.or_else(|| self.workspace_of(first)) else {
            return Ok(None);
        };
        let mut plan = edit::follow_moves(&workspace, moves);
        plan.moves.clear();
        self.send_plan(&plan)
            .map(|edit| Some(edit).filter(|_| !plan.is_empty()))
    }
}
