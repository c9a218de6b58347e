//! Findings as a SARIF 2.1.0 log.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::record::Record;
use icm_core::config::Level;
use icm_core::rules::RULES;

const IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

fn level(level: Level) -> &'static str {
    if level > Level::Hint {
        level.name()
    } else {
        "note"
    }
}

/// In a SARIF message, braces mark an argument and brackets a link.
fn message(text: &str) -> Value {
    let mut escaped = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        escaped = escaped.replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": escaped })
}

pub fn log(records: &[Record]) -> Value {
    let rules = RULES.iter().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": message(rule.summary()),
            "fullDescription": message(rule.checks),
            "help": message(rule.why),
            "defaultConfiguration": { "level": level(rule.level), "enabled": rule.level != Level::Off },
        })
    });
    let results = records.iter().map(|record| {
        let region = json!({
            "startLine": record.line,
            "startColumn": record.column,
            "endLine": record.end_line,
            "endColumn": record.end_column,
        });
        let file = json!({ "uri": utf8_percent_encode(&record.path, IN_URI).to_string() });
        json!({
            "ruleId": record.rule,
            "level": level(record.severity),
            "message": message(&record.message),
            "locations": [{ "physicalLocation": { "artifactLocation": file, "region": region } }],
        })
    });
    let driver = json!({ "name": "icm-lsp", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>() });
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Vec<_>>(),
        }],
    })
}
