//! The rules explained, and the schema of the settings that name them. `docs/` holds a copy of each.

use serde_json::{Value, json};

use icm_core::config::Settings;
use icm_core::rules::{Example, RULES, Rule};

pub fn explain(rule: &Rule) -> String {
    let wrong = Example::parse(rule.wrong).to_markdown();
    let right = Example::parse(rule.right).to_markdown();
    format!(
        "## {}\n\nLevel: {}.\n\n{}\n\n**Why.** {}\n\n**Wrong**\n\n{wrong}**Right**\n\n{right}",
        rule.name,
        rule.level_name(),
        rule.checks,
        rule.why
    )
}

pub fn list() -> String {
    let lines: String = RULES
        .iter()
        .map(|rule| {
            format!(
                "{:24}{:10}{}\n",
                rule.name,
                rule.level_name(),
                rule.summary()
            )
        })
        .collect();
    format!("{lines}\n`icm-lsp explain RULE` says more, with examples.\n")
}

/// The text of `docs/rules.md`.
pub fn manual() -> String {
    let index: String = RULES
        .iter()
        .map(|rule| format!("| [`{0}`](#{0}) | {1} |\n", rule.name, rule.level_name()))
        .collect();
    let pages: String = RULES.iter().map(|rule| explain(rule)).collect();
    format!(
        "# Rules\n\n<!-- Written by `icm-lsp explain --all`. Edit the rule's file in server/core/rules. -->\n\n\
         An **error** means that the agent will fail to find something, a **warning** that the method is broken, and a \
         **hint** is advice. A **pedantic** rule is a hint that is off until `--pedantic` or a [setting](settings.md) \
         turns it on.\n\n| Rule | Level |\n|---|---|\n{index}\n{}\n",
        pages.trim_end()
    )
}

/// The JSON Schema of `icm.toml`.
pub fn schema() -> Value {
    let mut schema = schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<Settings>()
        .to_value();
    let level = |rule: &Rule| json!({ "description": rule.checks, "allOf": [{ "$ref": "#/definitions/Level" }] });
    schema["properties"]["rules"]["properties"] =
        RULES.iter().map(|rule| (rule.name, level(rule))).collect();
    schema["properties"]["rules"]["additionalProperties"] = false.into();
    schema
}
