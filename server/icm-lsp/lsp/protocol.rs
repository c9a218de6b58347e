//! What the server adds to LSP, as types. The extension's `protocol.ts` and the manual's tables are made from them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{Range, notification::Notification, request::Request};

use icm_api::Target;
use icm_api::questions::overview::Uri;

/// The names of the commands that code actions and lenses carry.
pub const SHOW_COST: &str = "icm.showCost";
pub const SHOW_REVIEW: &str = "icm.showReview";
pub const ADD_STAGE: &str = "icm.addStage";
pub const ADD_ROOM: &str = "icm.addRoom";
pub const REMOVE_STAGE: &str = "icm.removeStage";
pub const MOVE_SECTION: &str = "icm.moveSection";
pub const SET_UP: &str = "icm.setup";
pub const APPLY_ACTION: &str = "icm.applyAction";
pub const APPROVE: &str = "icm.approve";

/// The notification by which a plugin says which file is in front. It holds a `uri`.
pub const DID_FOCUS: &str = "icm/didFocus";

/// A code action that cannot be sent as an edit.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApplyAction {
    pub uri: Target,
    /// The range that the action was offered for
    #[serde(default)]
    #[schemars(with = "serde_json::Value")]
    pub range: Range,
    pub title: String,
}

/// The result of every command that changes something.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Changed {
    /// False after a dry run, and if the person cancelled
    pub applied: bool,
    /// The file to show
    pub open: Option<Uri>,
    /// What the person should know, or do by hand
    pub notes: Vec<String>,
    /// Whether the stage after a new one could be made to read it
    pub can_rewire: bool,
    /// After a dry run, the change as a unified diff
    pub diff: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Moved {
    pub from: Uri,
    pub to: Uri,
}

/// Asks a plugin to save what is unsaved where the server is about to write.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WillWrite {
    pub title: String,
    /// Files and folders
    pub uris: Vec<Uri>,
    /// The moves that the editor itself makes, and takes back if the person declines
    pub editor_moves: Vec<Moved>,
    /// With `previewChanges`, the change as a unified diff, to be shown and agreed to before anything is saved
    pub diff: Option<String>,
    /// Why the paths cannot be fixed after `editorMoves`. A plugin that can take those back shows this, and declines
    pub refusal: Option<String>,
}

impl Request for WillWrite {
    type Params = Self;
    /// `{"proceed": bool}`. Anything else counts as no.
    type Result = serde_json::Value;
    const METHOD: &'static str = "icm/willWrite";
}

/// Tells a plugin what the server has written.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DidWrite {
    pub title: String,
    /// After an undo, the title of the change that it took back
    pub undone: Option<String>,
    pub moves: Vec<Moved>,
    /// Those that were rewritten or created
    pub files: Vec<Uri>,
    pub deleted: Vec<Uri>,
    pub notes: Vec<String>,
    pub can_undo: bool,
}

impl Notification for DidWrite {
    type Params = Self;
    const METHOD: &'static str = "icm/didWrite";
}

/// Tells a plugin that a workspace was checked again.
pub enum DidChange {}

impl Notification for DidChange {
    type Params = serde_json::Value;
    const METHOD: &'static str = "icm/didChange";
}
