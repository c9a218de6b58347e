//! Adding to JSON that may have comments, in the file's own layout.

use jsonc_parser::ast;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value};

use super::{Additions, Fault, SERVER, at_the_end};

/// What VS Code takes. To put up with more would hide why a host ignores the file.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Each object gets the members that it lacks, and each list the items.
pub(super) fn additions(text: &str, wanted: &Value, is_strict: bool) -> Result<Additions, Fault> {
    let dialect = ParseOptions {
        allow_comments: !is_strict,
        allow_trailing_commas: !is_strict,
        ..DIALECT
    };
    let collect = CollectOptions {
        tokens: true,
        ..CollectOptions::default()
    };
    let parsed = parse_to_ast(text, &collect, &dialect).map_err(|error| Fault {
        offset: error.range().start,
        cause: error.kind().to_string().to_lowercase(),
    })?;
    let tokens = parsed.tokens.iter().flatten();
    let commas = tokens.filter(|token| token.token == jsonc_parser::tokens::Token::Comma);
    let mut merge = Merge {
        text,
        commas: commas.map(|comma| comma.range.start).collect(),
        additions: Additions::default(),
    };
    match &parsed.value {
        Some(top) => merge.add_to(top, wanted)?,
        None => (merge.additions.insertions).push(at_the_end(text, &format!("{wanted:#}\n"))),
    }
    Ok(merge.additions)
}

struct Merge<'a> {
    text: &'a str,
    commas: Vec<usize>,
    additions: Additions,
}

impl<'a> Merge<'a> {
    fn add_to(&mut self, node: &ast::Value, wanted: &Value) -> Result<(), Fault> {
        match (node, wanted) {
            (ast::Value::Object(object), Value::Object(members)) => {
                let mut lacking = Map::new();
                for (key, inner) in members {
                    // Of two members with one name, a host takes the last.
                    match object
                        .properties
                        .iter()
                        .rfind(|one| one.name.as_str() == key)
                    {
                        Some(server) if key == SERVER => {
                            let server = Value::from(server.value.clone());
                            self.additions.has_another_server =
                                server["command"] != inner["command"];
                        }
                        Some(member) => self.add_to(&member.value, inner)?,
                        None => drop(lacking.insert(key.clone(), inner.clone())),
                    }
                }
                if !lacking.is_empty() {
                    let last = object.properties.last().map(Ranged::range);
                    self.append(object.range, last, &lacking.into());
                }
            }
            (ast::Value::Array(array), Value::Array(items)) => {
                let present = Vec::from_iter(array.elements.iter().cloned().map(Value::from));
                let mut lacking = items.clone();
                lacking.retain(|item| !present.contains(item));
                if !lacking.is_empty() {
                    let last = array.elements.last().map(Ranged::range);
                    self.append(array.range, last, &lacking.into());
                }
            }
            _ => {
                let brackets = if wanted.is_array() { "[…]" } else { "{…}" };
                return Err(Fault {
                    offset: node.start(),
                    cause: format!("expected `{brackets}`"),
                });
            }
        }
        Ok(())
    }

    /// Puts what `new` holds between its brackets after the `last` entry of a container.
    fn append(&mut self, container: Range, last: Option<Range>, new: &Value) {
        let (text, close) = (self.text, container.end - 1);
        let is_one_line = !text[container.start..close].contains('\n');
        if let Some(last) = last.filter(|_| is_one_line) {
            let new = new.to_string();
            return self.insert(last.end, format!(", {}", &new[1..new.len() - 1]));
        }
        let (outer, step) = (self.indentation_at(container.start), self.step());
        let inner = last.map_or(format!("{outer}{step}"), |last| {
            self.indentation_at(last.start).to_owned()
        });
        let pretty = pretty(new, step);
        let entries = pretty.lines().filter_map(|line| line.strip_prefix(step));
        let mut lines = String::from_iter(entries.map(|line| format!("\n{inner}{line}")));
        if let Some(last) = last {
            if self.commas.iter().any(|at| (last.end..close).contains(at)) {
                lines.push(',');
            } else {
                self.insert(last.end, ",".to_owned());
            }
        }
        // A comment after the last entry stays with that.
        let end = text[..close].trim_end().len();
        if !text[end..close].contains('\n') {
            lines.extend(["\n", outer]);
        }
        self.insert(end, lines);
    }

    fn insert(&mut self, offset: usize, new: String) {
        match self.additions.insertions.last_mut() {
            Some((last, before)) if *last == offset => before.push_str(&new),
            _ => self.additions.insertions.push((offset, new)),
        }
    }

    fn indentation_at(&self, offset: usize) -> &'a str {
        let start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        indentation(&self.text[start..])
    }

    /// One level of the file's indentation.
    fn step(&self) -> &'a str {
        let members = self
            .text
            .lines()
            .filter(|line| line.trim_start().starts_with('"'));
        members
            .map(indentation)
            .find(|step| !step.is_empty())
            .unwrap_or("  ")
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn pretty(value: &Value, step: &str) -> String {
    let formatter = PrettyFormatter::with_indent(step.as_bytes());
    let mut serializer = Serializer::with_formatter(Vec::new(), formatter);
    value
        .serialize(&mut serializer)
        .expect("any value can be written to memory");
    String::from_utf8_lossy(&serializer.into_inner()).into_owned()
}
