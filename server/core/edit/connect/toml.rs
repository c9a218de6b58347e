//! Adding a server to the TOML of Codex.

use serde_json::Value;
use toml::de::DeTable;

use super::{Additions, Fault, SERVER, at_the_end};

const SERVERS: &str = "mcp_servers";

pub(super) fn additions(text: &str, wanted: &Value) -> Result<Additions, Fault> {
    let file = DeTable::parse(text).map_err(|error| Fault {
        offset: error.span().map_or(0, |span| span.start),
        cause: error.message().to_owned(),
    })?;
    let server = &wanted[SERVERS][SERVER];
    let mut additions = Additions::default();
    if let Some(servers) = file.get_ref().get(SERVERS) {
        let offset = servers.span().start;
        let Some(table) = servers.get_ref().as_table() else {
            let cause = "expected a table".to_owned();
            return Err(Fault { offset, cause });
        };
        if let Some(present) = table.get(SERVER) {
            let command = present.get_ref().get("command");
            let command = command.and_then(|command| command.get_ref().as_str());
            additions.has_another_server = command != server["command"].as_str();
            return Ok(additions);
        }
        // A table in braces cannot be added to further down.
        if text[offset..].starts_with('{') {
            let comma = if table.is_empty() { " " } else { "," };
            let entry = format!(" {SERVER} = {}{comma}", inline(server));
            additions.insertions.push((offset + 1, entry));
            return Ok(additions);
        }
    }
    let fields = server.as_object().into_iter().flatten();
    let lines =
        String::from_iter(fields.map(|(key, value)| format!("{key} = {}\n", inline(value))));
    let table = format!("[{SERVERS}.{SERVER}]\n{lines}");
    additions.insertions.push(at_the_end(text, &table));
    Ok(additions)
}

fn inline(value: &Value) -> toml::Value {
    toml::Value::try_from(value).expect("a server's settings hold no null")
}
