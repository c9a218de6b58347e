//! Claude Code's hook events, as far as they concern us. A field that is absent or of another type counts as empty.

use std::cell::LazyCell;
use std::path::PathBuf;

use icm_api::Host;
use icm_api::agent::{Call, NewText, Verdict};
use icm_core::edit::Replacement;
use icm_core::error::Result;
use serde::Deserialize;
use serde_json::Value;

use super::transcript;

/// The permission modes in which a hook's question reaches the person, or else stops the call. Under
/// `bypassPermissions`, some versions run the call with nobody asked.
const MODES_THAT_ASK: [&str; 6] = ["", "default", "acceptEdits", "plan", "dontAsk", "auto"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Event {
    hook_event_name: Value,
    session_id: Value,
    prompt_id: Value,
    agent_id: Value,
    transcript_path: Value,
    cwd: Value,
    permission_mode: Value,
    tool_name: Value,
    tool_use_id: Value,
    tool_input: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    Before,
    After,
    AfterFailure,
}

impl EventKind {
    pub fn name(self) -> &'static str {
        ["PreToolUse", "PostToolUse", "PostToolUseFailure"][self as usize]
    }
}

pub enum Action<'a> {
    Write(PathBuf, NewText),
    Command(&'a str),
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Event {
    /// An event with no name is one after a write, as a script may send it.
    pub fn kind(&self) -> Option<EventKind> {
        let mut all = [EventKind::After, EventKind::Before, EventKind::AfterFailure].into_iter();
        all.find(|kind| {
            self.hook_event_name.is_null() || kind.name() == text(&self.hook_event_name)
        })
    }

    pub fn action(&self) -> Option<Action<'_>> {
        let input = &self.tool_input;
        let replacement = |edit: &Value| Replacement {
            old: text(&edit["old_string"]).to_owned(),
            new: text(&edit["new_string"]).to_owned(),
            is_everywhere: edit["replace_all"] == true,
        };
        let (file, new) = match text(&self.tool_name) {
            "Bash" | "PowerShell" => return input["command"].as_str().map(Action::Command),
            "Write" | "" => (
                "file_path",
                NewText::Whole(text(&input["content"]).to_owned()),
            ),
            "Edit" => ("file_path", NewText::Replacements(vec![replacement(input)])),
            "MultiEdit" => {
                let edits = input["edits"].as_array().into_iter().flatten();
                (
                    "file_path",
                    NewText::Replacements(edits.map(replacement).collect()),
                )
            }
            "NotebookEdit" => ("notebook_path", NewText::Part),
            _ => return None,
        };
        Some(Action::Write(input[file].as_str()?.into(), new))
    }

    pub fn folder(&self) -> Option<&str> {
        self.cwd.as_str()
    }

    pub fn session(&self) -> &str {
        text(&self.session_id)
    }

    pub fn judge(&self, host: &Host, kind: EventKind, action: &Action) -> Result<Verdict> {
        let call = self.call();
        Ok(match (kind, action) {
            (EventKind::Before, Action::Write(file, new)) => host.before_write(&call, file, new),
            (EventKind::After, Action::Write(file, new)) => host.after_write(&call, file, new)?,
            (EventKind::AfterFailure, Action::Write(..)) => Verdict::default(),
            (EventKind::Before, Action::Command(command)) => host.before_command(&call, command),
            // A command that fails may have written first.
            (_, Action::Command(command)) => host.after_command(&call, command),
        })
    }

    fn call(&self) -> Call {
        let owned = |value: &Value| value.as_str().map(String::from);
        let [file, agent, id] =
            [&self.transcript_path, &self.agent_id, &self.tool_use_id].map(owned);
        Call {
            conversation_id: self.session().to_owned(),
            turn_id: text(&self.prompt_id).to_owned(),
            id: id.clone(),
            can_ask: MODES_THAT_ASK.contains(&text(&self.permission_mode)),
            conversation: LazyCell::new(Box::new(move || {
                transcript::read(
                    file.as_ref().map(AsRef::as_ref),
                    agent.as_deref(),
                    id.as_deref(),
                )
            })),
        }
    }
}
