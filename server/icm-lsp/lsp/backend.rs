//! tower-lsp's handlers. Each forwards to the worker before its first await, which keeps the client's order.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use serde_json::{Value, json};
use tokio::sync::{Mutex, oneshot};
use tower_lsp::jsonrpc::{self, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::commands::{COMMANDS, Command};
use super::outbox::Outbox;
use super::session::Session;
use super::settings::Settings;
use super::worker::{self, Event, Job, Lane};
use super::{capabilities, uri};
use icm_core::error::{Error, ErrorKind};

/// LSP's code for a request that was understood and could not be done.
const REQUEST_FAILED: i64 = -32803;
#[derive(Clone)]
pub struct Backend {
    pub(super) client: Client,
    worker: Sender<Event>,
    /// Held until the paths are fixed after a move in the file tree, so that the editor's next move waits for that.
    pub(super) following_moves: Arc<Mutex<()>>,
}

pub(super) fn failed(error: Error) -> jsonrpc::Error {
    let code = match error.kind {
        ErrorKind::BadArgument => ErrorCode::InvalidParams,
        _ => ErrorCode::ServerError(REQUEST_FAILED),
    };
    jsonrpc::Error {
        code,
        message: error.message.into(),
        data: Some(json!({ "kind": error.kind })),
    }
}

impl Backend {
    pub fn start(client: Client) -> Self {
        Self {
            worker: worker::start(Outbox::start(&client)),
            client,
            following_moves: Arc::default(),
        }
    }

    pub(super) fn tell(&self, job: impl FnOnce(&mut Session) + Send + 'static) {
        let _ = self.worker.send(Event::Run(Box::new(job)));
    }

    pub(super) async fn did_focus(&self, file: TextDocumentIdentifier) {
        self.tell(move |session| session.focus(&file.uri));
    }

    async fn request<T: Send + 'static>(
        &self,
        event: impl FnOnce(Job) -> Event,
        question: impl FnOnce(&mut Session) -> T + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let _ = self.worker.send(event(Box::new(move |session| {
            // A cancelled request has dropped its end.
            if !reply.is_closed() {
                let _ = reply.send(question(session));
            }
        })));
        let message = "icm-lsp failed on this request; its log says where".into();
        answer.await.map_err(|_| jsonrpc::Error {
            message,
            ..jsonrpc::Error::internal_error()
        })
    }

    pub(super) async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Session) -> T + Send + 'static,
    ) -> Result<T> {
        self.request(Event::Run, question).await
    }

    /// Asks something that changes nothing and may take a while.
    async fn read<T: Send + 'static>(
        &self,
        lane: Lane,
        question: impl FnOnce(&mut Session) -> T + Send + 'static,
    ) -> Result<T> {
        self.request(|job| Event::Read(lane, job), question).await
    }

    /// Plans a change, which may mean reading a whole project.
    pub(super) async fn plan<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Session) -> T + Send + 'static,
    ) -> Result<T> {
        self.read(Lane::Planning, question).await
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let commands = COMMANDS.iter().map(|one| one.name.to_owned()).collect();
        let capabilities = capabilities::offered(capabilities::Client::new(&params), commands);
        self.tell(move |session| session.initialize(&params));
        let server_info = Some(ServerInfo {
            name: "icm-lsp".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        });
        Ok(InitializeResult {
            capabilities,
            server_info,
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        let _ = self.worker.send(Event::Initialized);
        tokio::spawn(self.clone().subscribe());
        tokio::spawn(self.clone().pull_settings());
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.tell(move |session| session.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let _ = self.worker.send(Event::Typed(params));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.tell(move |session| session.close(&params.text_document.uri));
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.tell(move |session| {
            let file = session.path(&params.text_document.uri);
            session.refresh_if_outdated(file.clone());
            if let Some(file) = file {
                session.keep_save(&file);
            }
        });
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let mut paths = Vec::new();
        for event in params.changes {
            // Windows says this of a folder whenever a file in it changes, and names the file too.
            let is_worth_reading =
                |path: &PathBuf| event.typ != FileChangeType::CHANGED || !path.is_dir();
            paths.extend(uri::to_path(&event.uri).filter(is_worth_reading));
        }
        let _ = self.worker.send(Event::Heard(paths));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if Settings::are_in(&params.settings) {
            self.tell(move |session| session.configure(Settings::default(), &params.settings));
        } else {
            tokio::spawn(self.clone().pull_settings());
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.tell(move |session| session.change_roots(&params.event));
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.read(Lane::Cursor, move |session| {
            session.definition(&params.text_document_position_params)
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.read(Lane::Overview, move |session| {
            session.references(&params.text_document_position)
        })
        .await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let place = params.text_document_position_params;
        self.read(Lane::Cursor, move |session| session.hover(&place))
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.ask(move |session| session.completion(&params.text_document_position))
            .await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.ask(move |session| session.document_symbols(&params.text_document.uri))
            .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        self.read(Lane::Overview, move |session| {
            Some(session.workspace_symbols(&params.query))
        })
        .await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.ask(move |session| session.document_links(&params.text_document.uri))
            .await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.ask(move |session| session.semantic_tokens(&params.text_document.uri))
            .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.read(Lane::Overview, move |session| session.inlay_hints(&params))
            .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.read(Lane::Overview, move |session| {
            session.code_lenses(&params.text_document.uri)
        })
        .await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let (uri, range) = (params.text_document.uri.clone(), params.range);
        // Only the worker knows what it has published, and it says so before it passes the request on.
        let (report, has_finding) = mpsc::channel();
        self.tell(move |session| _ = report.send(session.has_finding_at(&uri, range)));
        self.plan(move |session| session.code_actions(&params, has_finding.recv() == Ok(true)))
            .await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.read(Lane::Cursor, move |session| session.prepare_rename(&params))
            .await?
            .map_err(failed)
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let reply = self
            .plan(move |session| session.rename(params))
            .await?
            .map_err(failed)?;
        self.as_edit(reply).await
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        drop(self.following_moves.lock().await);
        let moves = self
            .ask(move |session| session.moves_to_follow(&params))
            .await?;
        let reply = self
            .plan(move |session| session.will_rename(moves))
            .await?
            .map_err(failed)?;
        self.as_edit(reply).await
    }

    async fn did_rename_files(&self, params: RenameFilesParams) {
        self.follow_moves(params).await;
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let command = Command::named(&params.command).map_err(failed)?;
        let argument = params.arguments.into_iter().find(|one| !one.is_null());
        let run = move |session: &mut Session| command.run(session, argument.unwrap_or(json!({})));
        let reply = if command.only_reads {
            self.read(Lane::Overview, run).await?
        } else {
            self.plan(run).await?
        };
        self.carry_out(reply.map_err(failed)?).await.map(Some)
    }
}
