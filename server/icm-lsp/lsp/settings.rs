//! The editor's settings, which a client may give at the start, send later, or hand over when it is asked.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use icm_core::tokens::Tokenizer;

/// The name that the settings go under in the editor's own.
pub const SECTION: &str = "icm";

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub pedantic: bool,
    pub hints: bool,
    pub inlay_hints: bool,
    pub code_lens: bool,
    pub tokenizer: Option<Tokenizer>,
    pub preview_changes: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pedantic: false,
            hints: true,
            inlay_hints: true,
            code_lens: true,
            tokenizer: None,
            preview_changes: false,
        }
    }
}

impl Settings {
    /// These settings, changed by those of ours that a value holds, bare or under [`SECTION`]. `None` if it holds none:
    /// some clients send every server the settings of all.
    pub fn with(self, value: &Value) -> Option<Result<Self, serde_json::Error>> {
        let given = value.get(SECTION).unwrap_or(value).as_object()?;
        let mut fields: Map<String, Value> = serde_json::to_value(self).ok()?.as_object()?.clone();
        if !fields.keys().any(|key| given.contains_key(key)) {
            return None;
        }
        fields.extend(given.clone());
        Some(serde_json::from_value(fields.into()))
    }

    pub fn are_in(value: &Value) -> bool {
        Self::default().with(value).is_some()
    }
}
