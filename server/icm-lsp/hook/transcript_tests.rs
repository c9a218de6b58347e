use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::transcript::read;
use icm_core::path;
use icm_core::receipts::{Conversation, Origin};

fn call(message: &str, id: &str, tool: &str, input: Value) -> Value {
    let content = json!([{ "type": "tool_use", "id": id, "name": tool, "input": input }]);
    json!({ "type": "assistant", "message": { "id": message, "content": content } })
}

fn result(id: &str, content: impl Into<Value>) -> Value {
    let content = json!([{ "type": "tool_result", "tool_use_id": id, "content": content.into() }]);
    json!({ "type": "user", "message": { "content": content } })
}

fn failed(mut row: Value) -> Value {
    row["message"]["content"][0]["is_error"] = true.into();
    row
}

/// A Read of a file whose one line is its name.
fn opened(name: &str) -> [Value; 2] {
    let input = json!({ "file_path": format!("/w/{name}") });
    [
        call(name, name, "Read", input),
        result(name, format!("1\t{name}")),
    ]
}

fn the_write() -> Value {
    call("last", "write", "Write", json!({}))
}

fn compaction() -> Value {
    json!({ "type": "system", "subtype": "compact_boundary", "timestamp": "2027-01-02" })
}

fn save(file: &Path, rows: impl IntoIterator<Item = Value>) {
    fs::create_dir_all(path::parent(file)).unwrap();
    let mut file = fs::File::options()
        .create(true)
        .append(true)
        .open(file)
        .unwrap();
    let text = String::from_iter(rows.into_iter().map(|row| format!("{row}\n")));
    file.write_all(text.as_bytes()).unwrap();
}

fn conversation(rows: impl IntoIterator<Item = Value>) -> Conversation {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("talk.jsonl");
    save(&file, rows.into_iter().chain([the_write()]));
    read(Some(&file), None, Some("write"))
}

/// Each text, in brackets if it has faded.
fn texts(conversation: &Conversation) -> Vec<String> {
    let pieces = conversation.pieces.iter();
    let texts = pieces.map(|piece| match piece.is_faded {
        true => format!("({})", piece.text),
        false => piece.text.clone(),
    });
    let mut texts = Vec::from_iter(texts);
    texts.sort();
    texts
}

#[test]
fn takes_what_the_model_got_and_not_what_the_tool_gave() {
    let mut preview = result("large", "the beginning");
    preview["toolUseResult"] = json!({ "stdout": "the beginning and the rest" });
    let got = conversation([
        call("1", "large", "Bash", json!({ "command": "cat a" })),
        preview,
        call(
            "2",
            "failing",
            "Bash",
            json!({ "command": "cat b missing" }),
        ),
        failed(result("failing", "b")),
        call("3", "range", "Read", json!({ "file_path": "/w/c" })),
        result(
            "range",
            "   7\t8\tc\n<system-reminder>A remark.</system-reminder>",
        ),
        call(
            "4",
            "refused",
            "Write",
            json!({ "file_path": "/w/d", "content": "d" }),
        ),
        failed(result("refused", "No.")),
        call("5", "tool", "mcp__icm__context", json!({})),
        result(
            "tool",
            json!([{ "type": "text", "text": r#"{"text":"e\nf"}"# }]),
        ),
    ]);
    assert!(got.is_whole);
    assert_eq!(
        texts(&got),
        [
            "8\tc\n",
            "b",
            "cat a",
            "the beginning",
            "{\"text\":\"e\\nf\"}\ne\nf"
        ]
    );
}

#[test]
fn takes_attachments_imports_and_pictures() {
    let attached = |attachment| json!({ "type": "attachment", "attachment": attachment });
    let got = conversation([
        attached(
            json!({ "type": "file", "filename": "/w/a.md", "content": { "file": { "content": "a" } } }),
        ),
        attached(
            json!({ "type": "instructions", "files": [{ "path": "/w/b.md", "content": "b" }] }),
        ),
        attached(json!({ "type": "compact_file_reference", "filename": "/w/c.md" })),
        call(
            "1",
            "pages",
            "Read",
            json!({ "file_path": "/w/d.pdf", "pages": "1-2" }),
        ),
        result("pages", json!([{ "type": "image" }])),
    ]);
    assert_eq!(texts(&got), ["", "a", "b"]);
    assert_eq!(got.pieces[0].origin, Origin::File("/w/a.md".into()));
    assert!(matches!(
        got.pieces[2].origin,
        Origin::Shown {
            is_whole: false,
            ..
        }
    ));
}

#[test]
fn a_read_beside_the_write_comes_too_late() {
    let beside = call("last", "b", "Read", json!({ "file_path": "/w/b" }));
    let got = conversation(opened("a").into_iter().chain([beside, result("b", "1\tb")]));
    assert_eq!(texts(&got), ["a"]);
}

#[test]
fn what_came_before_a_compaction_or_was_rewound_has_faded() {
    let summary =
        json!({ "type": "user", "isCompactSummary": true, "message": { "content": "a" } });
    let got = conversation([opened("a"), [compaction(), summary], opened("b")].concat());
    assert_eq!(
        (texts(&got), got.is_whole),
        (vec!["(a)".into(), "b".into()], true)
    );
    assert!(!conversation([compaction()]).is_whole);

    let prompt = |text: &str| {
        vec![json!({ "type": "user", "parentUuid": "p", "message": { "content": text } })]
    };
    let got = conversation(
        [
            opened("a").into(),
            prompt("go"),
            opened("b").into(),
            prompt("no"),
        ]
        .concat(),
    );
    assert_eq!(texts(&got), ["(b)", "(go)", "a", "no"]);
}

#[test]
fn a_subagents_read_counts_but_not_for_another_subagent() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| path::join(folder.path(), name);
    save(&file("talk.jsonl"), opened("a"));
    save(&file("talk/subagents/agent-1.jsonl"), opened("b"));
    save(&file("talk/subagents/agent-2.jsonl"), opened("c"));
    let seen_by = |agent| texts(&read(Some(&file("talk.jsonl")), agent, None));
    assert_eq!(seen_by(None), ["a", "b", "c"]);
    assert_eq!(seen_by(Some("2")), ["(b)", "a", "c"]);
    save(&file("talk.jsonl"), [compaction()]);
    assert_eq!(seen_by(None), ["(a)", "(b)", "(c)"]);
}

#[test]
fn a_subagent_without_a_transcript_may_have_read_anything() {
    assert!(!conversation([call("1", "a", "Agent", json!({})), result("a", "Done.")]).is_whole);
}

#[test]
fn the_beginning_of_a_very_long_conversation_is_unknown() {
    let long = result("long", "x".repeat(icm_core::limits::CONVERSATION_BYTES));
    let got = conversation(opened("a").into_iter().chain([long]).chain(opened("b")));
    assert_eq!((texts(&got), got.is_whole), (vec!["b".into()], false));
}

#[test]
fn a_result_that_never_comes_leaves_the_rest_unknown() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("talk.jsonl");
    let [asked, answered] = opened("a");
    save(&file, [asked]);
    assert!(!read(Some(&file), None, Some("write")).is_whole);
    save(&file, [answered, the_write()]);
    assert!(read(Some(&file), None, Some("write")).is_whole);
}

#[test]
fn what_cannot_be_read_is_unwatched() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("talk.jsonl");
    for unreadable in [None, Some(&*file), Some(folder.path())] {
        assert!(!read(unreadable, None, Some("write")).is_whole);
    }
    let [asked, answered] = opened("a");
    for text in [
        String::new(),
        "{\"kind\":1}\n".into(),
        format!("{asked}\n{{\"ty\0\n{answered}\n"),
    ] {
        fs::write(&file, text).unwrap();
        assert!(!read(Some(&file), None, None).is_whole);
    }
}
