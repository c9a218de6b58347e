//! What the client can do, and what the server offers.

use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::convert;
use icm_core::text::Unit;

#[derive(Clone, Copy, Debug)]
pub struct Client {
    pub unit: Unit,
    pub shows_markdown: bool,
    pub nests_symbols: bool,
    /// Whether a code action may be more than a command.
    pub takes_action_literals: bool,
    pub prepares_renames: bool,
    applies_edits: bool,
    pub creates_files: bool,
    pub renames_files: bool,
    pub takes_versions: bool,
    /// Whether its open files stay behind when their folder is renamed, as Helix's do.
    pub strands_buffers: bool,
    /// Whether it tells of changes to files, once it is asked to.
    pub reports_files: bool,
    /// Whether it tells of changes to settings, once it is asked to.
    pub reports_settings: bool,
    pub gives_settings: bool,
    pub shows_progress: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub refreshes_colours: bool,
    pub wants_changes: bool,
    /// Whether it takes `icm/willWrite` and `icm/didWrite` in place of workspace edits.
    pub lets_server_write: bool,
}

impl Client {
    /// Whether a command has a way to change the client's files.
    pub fn takes_changes_from_commands(self) -> bool {
        self.applies_edits || self.lets_server_write
    }

    pub fn new(params: &InitializeParams) -> Self {
        let capabilities = serde_json::to_value(&params.capabilities).unwrap_or_default();
        let is = |pointer: &str| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let lists = |pointer: &str, item: &str| {
            capabilities
                .pointer(pointer)
                .and_then(Value::as_array)
                .is_some_and(|items| items.contains(&item.into()))
        };
        let opts_into = |key: &str| {
            params
                .initialization_options
                .as_ref()
                .is_some_and(|options| options[key] == true)
        };
        let [creates_files, renames_files] = ["create", "rename"]
            .map(|operation| lists("/workspace/workspaceEdit/resourceOperations", operation));
        Self {
            unit: if lists("/general/positionEncodings", "utf-8") {
                Unit::Utf8
            } else {
                Unit::Utf16
            },
            shows_markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            nests_symbols: is("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_action_literals: capabilities
                .pointer("/textDocument/codeAction/codeActionLiteralSupport")
                .is_some(),
            prepares_renames: is("/textDocument/rename/prepareSupport"),
            applies_edits: is("/workspace/applyEdit"),
            creates_files,
            renames_files,
            // Neovim applies `documentChanges` without saying so.
            takes_versions: creates_files
                || renames_files
                || is("/workspace/workspaceEdit/documentChanges"),
            strands_buffers: params
                .client_info
                .as_ref()
                .is_some_and(|client| client.name.eq_ignore_ascii_case("helix")),
            reports_files: is("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            reports_settings: is("/workspace/didChangeConfiguration/dynamicRegistration"),
            gives_settings: is("/workspace/configuration"),
            shows_progress: is("/window/workDoneProgress"),
            refreshes_hints: is("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: is("/workspace/codeLens/refreshSupport"),
            refreshes_colours: is("/workspace/semanticTokens/refreshSupport"),
            wants_changes: opts_into("notifyChanges"),
            lets_server_write: opts_into("serverWrites"),
        }
    }
}

pub fn offered(client: Client, commands: Vec<String>) -> ServerCapabilities {
    let on_every_file = Some(FileOperationRegistrationOptions {
        filters: vec![FileOperationFilter {
            scheme: Some("file".into()),
            pattern: FileOperationPattern {
                glob: "**/*".into(),
                ..Default::default()
            },
        }],
    });
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let actions = vec![
        CodeActionKind::QUICKFIX,
        CodeActionKind::REFACTOR,
        CodeActionKind::SOURCE_FIX_ALL,
    ];
    let colours = SemanticTokensOptions {
        legend: convert::legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    ServerCapabilities {
        position_encoding: Some(if client.unit == Unit::Utf8 {
            PositionEncodingKind::UTF8
        } else {
            PositionEncodingKind::UTF16
        }),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        inlay_hint_provider: Some(OneOf::Left(true)),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some("/`\"#{(§| ".chars().map(String::from).collect()),
            ..Default::default()
        }),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        code_action_provider: Some(if client.takes_action_literals {
            CodeActionOptions {
                code_action_kinds: Some(actions),
                ..Default::default()
            }
            .into()
        } else {
            true.into()
        }),
        code_lens_provider: Some(CodeLensOptions {
            resolve_provider: None,
        }),
        rename_provider: Some(if client.prepares_renames {
            OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })
        } else {
            OneOf::Left(true)
        }),
        semantic_tokens_provider: Some(colours.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands,
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            file_operations: Some(WorkspaceFileOperationsServerCapabilities {
                did_rename: on_every_file.clone(),
                will_rename: on_every_file,
                ..Default::default()
            }),
        }),
        ..Default::default()
    }
}
