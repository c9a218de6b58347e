//! The rows of a Claude Code transcript, each a line of JSON, turned into the texts that the model got.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use icm_core::context::is_binary;
use icm_core::receipts::{Conversation, Origin, Piece};
use icm_core::{limits, path};

/// These repeat whole requests, and are most of a transcript.
const ECHO: &[u8] = br#"{"type":"api-request"#;

/// A row also has `toolUseResult`. That is what the tool gave, which may be far more than the model got.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    r#type: String,
    subtype: String,
    uuid: String,
    parent_uuid: Option<String>,
    timestamp: String,
    cwd: PathBuf,
    is_compact_summary: bool,
    message: Message,
    attachment: Value,
    tool_use_id: Option<String>,
    last_row_uuid: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    id: Option<String>,
    content: Value,
}

struct Call {
    tool: String,
    input: Value,
}

#[derive(Default)]
pub struct Rows {
    /// Each with its time, which sorts as text.
    pieces: Vec<(String, Piece)>,
    /// The call at which to stop.
    call: Option<String>,
    pub has_met_call: bool,
    pub has_gaps: bool,
    /// How many subagents it has started.
    pub subagents: usize,
    /// Whether any row was one of a conversation. If none is, the format is not the one that we know.
    has_begun: bool,
    /// The model's latest message, how many pieces came before it, and the call of the last result that did.
    message: (Option<String>, usize, String),
    last_result: String,
    /// Its calls that have no result yet, and those of earlier messages.
    open_calls: HashMap<String, Call>,
    latest_call: String,
    /// For each row that a prompt has answered, how many pieces came before that prompt.
    prompts: HashMap<String, usize>,
    last_compaction: String,
    latest_row: String,
    /// Whether the host has said that the call comes right after the latest row.
    is_at_call: bool,
    folder: PathBuf,
}

impl Rows {
    pub fn until(call: Option<&str>) -> Self {
        Self {
            call: call.map(str::to_owned),
            ..Self::default()
        }
    }

    pub fn has_caught_up(&self) -> bool {
        self.has_met_call || self.is_at_call
    }

    pub fn awaits_a_result(&self) -> bool {
        self.open_calls.contains_key(&self.latest_call)
    }

    pub fn take(&mut self, line: &[u8]) {
        if line.starts_with(ECHO) || line.trim_ascii().is_empty() {
            return;
        }
        let Ok(mut row) = serde_json::from_slice::<Row>(line) else {
            // A row of a new kind is no loss, and one that is damaged may have been a read.
            self.has_gaps |= serde_json::from_slice::<Value>(line).map_or(true, |row| {
                row["type"] == "user" || row["type"] == "assistant"
            });
            return;
        };
        match &*row.r#type {
            "assistant" => self.take_calls(&mut row),
            "user" => self.take_results(&mut row),
            "attachment" => self.take_attachment(&row),
            "system" if row.subtype.ends_with("compact_boundary") => {
                // One that opens the file is all that is left of another transcript.
                self.has_gaps |= !self.has_begun;
                self.last_compaction = row.timestamp;
                self.fade_from(0);
            }
            "call-started" if row.tool_use_id == self.call => {
                self.is_at_call = row.last_row_uuid.as_ref() == Some(&self.latest_row);
            }
            _ => {}
        }
        if !row.uuid.is_empty() {
            self.latest_row = row.uuid;
        }
    }

    pub fn fade_from(&mut self, first: usize) {
        for (_, piece) in self.pieces.iter_mut().skip(first) {
            piece.is_faded = true;
        }
    }

    /// Takes in another transcript of the same conversation. What it had before this one was compacted has faded too.
    pub fn add(&mut self, other: io::Result<Self>) {
        let Ok(mut other) = other else {
            self.has_gaps = true;
            return;
        };
        for (time, piece) in &mut other.pieces {
            piece.is_faded |= *time < self.last_compaction;
        }
        self.has_gaps |= other.has_gaps;
        self.subagents += other.subagents;
        self.pieces.append(&mut other.pieces);
    }

    pub fn finish(mut self) -> Conversation {
        self.pieces.sort_by(|(a, _), (b, _)| a.cmp(b));
        let mut bytes = 0;
        let too_old = self.pieces.iter().rposition(|(_, piece)| {
            bytes += piece.text.len();
            bytes > limits::CONVERSATION_BYTES
        });
        if let Some(last) = too_old {
            self.pieces.drain(..=last);
            self.has_gaps = true;
        }
        Conversation {
            last_result: self.has_caught_up().then_some(self.last_result),
            is_whole: self.has_begun && !self.has_gaps,
            pieces: self.pieces.into_iter().map(|(_, piece)| piece).collect(),
        }
    }

    fn push(&mut self, row: &Row, origin: Origin, text: impl Into<String>) {
        let piece = Piece::new(origin, text);
        self.pieces.push((row.timestamp.clone(), piece));
    }

    fn push_other(&mut self, row: &Row, words: String, text: String) {
        let folder = self.folder.clone();
        self.push(row, Origin::Other { words, folder }, text);
    }

    fn take_calls(&mut self, row: &mut Row) {
        self.has_begun = true;
        if row.message.id.is_none() || row.message.id != self.message.0 {
            self.message = (
                row.message.id.take(),
                self.pieces.len(),
                self.last_result.clone(),
            );
        }
        for block in row.message.content.as_array_mut().into_iter().flatten() {
            if block["type"] != "tool_use" {
                continue;
            }
            let (id, tool) = (
                text_in(block, "id").to_owned(),
                text_in(block, "name").to_owned(),
            );
            if self.call.as_ref() == Some(&id) {
                // The model made all the calls of one message before it had the result of any.
                self.pieces.truncate(self.message.1);
                self.last_result.clone_from(&self.message.2);
                self.has_met_call = true;
            }
            let input = block["input"].take();
            self.latest_call.clone_from(&id);
            self.open_calls.insert(id, Call { tool, input });
        }
    }

    fn take_results(&mut self, row: &mut Row) {
        self.has_begun = true;
        let content = row.message.content.take();
        let blocks = content.as_array().into_iter().flatten();
        let results = Vec::from_iter(blocks.filter(|block| block["type"] == "tool_result"));
        if results.is_empty() && !row.is_compact_summary {
            self.take_prompt(row, text_of(&content));
        }
        for result in results {
            self.last_result = text_in(result, "tool_use_id").to_owned();
            match self.open_calls.remove(&self.last_result) {
                Some(call) => self.take_result(row, &call, result),
                None => self.push_other(row, String::new(), text_of(&result["content"])),
            }
        }
        // A row has the folder that its command ended in, which is where the next one starts.
        self.folder.clone_from(&row.cwd);
    }

    fn take_prompt(&mut self, row: &Row, text: String) {
        // A second prompt at the same place means that the person went back to it.
        let parent = row.parent_uuid.clone();
        if let Some(first) =
            parent.and_then(|parent| self.prompts.insert(parent, self.pieces.len()))
        {
            self.fade_from(first);
        }
        self.push_other(row, String::new(), text);
    }

    fn take_result(&mut self, row: &Row, Call { tool, input }: &Call, result: &Value) {
        let (text, has_failed) = (text_of(&result["content"]), result["is_error"] == true);
        let file = path::normalize(&row.cwd.join(text_in(input, "file_path")));
        self.subagents += usize::from(matches!(&**tool, "Agent" | "Task") && !has_failed);
        match &**tool {
            "Read" | "Write" | "Edit" | "MultiEdit" if has_failed => {}
            "Read" if comes_without_lines(&file) => {
                let is_whole = input["pages"].is_null();
                self.push(row, Origin::Shown { file, is_whole }, "");
            }
            "Read" => self.push(row, Origin::File(file), without_numbers(&text)),
            "Write" => self.push(row, Origin::Written(file), text_in(input, "content")),
            "Edit" | "MultiEdit" => {
                for edit in input["edits"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .chain([input])
                {
                    self.push(
                        row,
                        Origin::Edited(file.clone()),
                        text_in(edit, "new_string"),
                    );
                }
            }
            "Bash" | "PowerShell" => {
                let command = text_in(input, "command");
                if !has_failed {
                    let folder = self.folder.clone();
                    self.push(row, Origin::Typed { folder }, command);
                }
                self.push_other(row, command.to_owned(), unpacked(text));
            }
            _ => {
                let words = strings_in(input)
                    .into_iter()
                    .map(|word| format!("\"{word}\" "));
                self.push_other(row, words.collect(), unpacked(text));
            }
        }
    }

    /// A file that the person attached or selected, a map with its imports, a file that has changed, or a hook's words.
    fn take_attachment(&mut self, row: &Row) {
        let attachment = &row.attachment;
        let (content, file) = (
            &attachment["content"],
            ["filename", "path"]
                .map(|key| text_in(attachment, key))
                .concat(),
        );
        let file = PathBuf::from(file);
        match text_in(attachment, "type") {
            "file" if comes_without_lines(&file) => self.push(
                row,
                Origin::Shown {
                    file,
                    is_whole: true,
                },
                "",
            ),
            "file" => self.push(
                row,
                Origin::File(file),
                text_in(&content["file"], "content"),
            ),
            "nested_memory" => self.push(row, Origin::Imported(file), text_in(content, "content")),
            "selected_lines_in_ide" => self.push(row, Origin::File(file), text_of(content)),
            "edited_text_file" => self.push(
                row,
                Origin::File(file),
                without_numbers(text_in(attachment, "snippet")),
            ),
            "instructions" => {
                for map in attachment["files"].as_array().into_iter().flatten() {
                    self.push(
                        row,
                        Origin::Imported(text_in(map, "path").into()),
                        text_in(map, "content"),
                    );
                }
            }
            "hook_additional_context" | "hook_success" => {
                self.push_other(row, String::new(), text_of(content))
            }
            "queued_command" => self.push_other(row, String::new(), text_of(&attachment["prompt"])),
            _ => {}
        }
    }
}

fn comes_without_lines(file: &Path) -> bool {
    is_binary(path::name(file)) || path::extension(path::name(file)) == Some("ipynb")
}

fn text_in<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

/// Content is a text, or a list of texts and blocks.
fn text_of(content: &Value) -> String {
    let Some(blocks) = content.as_array() else {
        return content.as_str().unwrap_or_default().to_owned();
    };
    let texts = blocks
        .iter()
        .filter_map(|block| block.as_str().or(block["text"].as_str()));
    Vec::from_iter(texts).join("\n")
}

fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(fields) => fields.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

/// A result in JSON may carry a file's lines within one string, as `icm-lsp context --format json` does.
fn unpacked(text: String) -> String {
    let json = text
        .starts_with(['{', '['])
        .then(|| serde_json::from_str::<Value>(&text).ok());
    let Some(json) = json.flatten() else {
        return text;
    };
    let texts = strings_in(&json)
        .into_iter()
        .filter(|inner| inner.contains('\n'));
    Vec::from_iter([&*text].into_iter().chain(texts)).join("\n")
}

/// Read puts a number before each line of the file. A line without one is a remark of the host's.
fn without_numbers(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let rest = line
            .trim_start_matches(' ')
            .trim_start_matches(|c: char| c.is_ascii_digit());
        bare.push_str(rest.strip_prefix(['\t', '→']).unwrap_or_default());
    }
    bare
}
