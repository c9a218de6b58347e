//! Stages, handoffs and references, as data, as a Mermaid chart, and as one self-contained page.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::cost_data::UnitCost;
use super::record::Record;
use icm_core::context::{expand_in_run, whole_workspace};
use icm_core::model::{Document, section};
use icm_core::rules::{self, Options};
use icm_core::runs::Status;
use icm_core::workspace::{Link, Stage, State, Unit, Workspace};
use icm_core::{path, words};
use icm_templates::{PAGE, SCRIPT, STYLE};

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    from: String,
    to: String,
    kind: &'static str,
    label: String,
}

/// All that is drawn of some workspaces. It is the JSON report, and the chart and the page are made from it.
#[derive(Serialize)]
pub struct Graph {
    version: u32,
    tokenizer: &'static str,
    workspaces: Vec<Value>,
    stages: Vec<Value>,
    rooms: Vec<Value>,
    tasks: Vec<Value>,
    edges: BTreeSet<Edge>,
    findings: Vec<Record>,
}

impl Graph {
    pub fn new(workspaces: &[Workspace], base: &Path) -> Self {
        let tokenizer = workspaces
            .first()
            .map(Workspace::tokenizer)
            .unwrap_or_default()
            .name();
        let mut graph = Self {
            version: super::VERSION,
            tokenizer,
            workspaces: Vec::new(),
            stages: Vec::new(),
            rooms: Vec::new(),
            tasks: Vec::new(),
            edges: BTreeSet::new(),
            findings: Vec::new(),
        };
        for workspace in workspaces {
            graph.add(workspace, base);
        }
        graph
    }

    fn add(&mut self, workspace: &Workspace, base: &Path) {
        let show = |path: &Path| path::relative(base, path);
        self.workspaces.push(json!({
            "path": show(workspace.root()),
            "name": path::name(workspace.root()),
            "topology": workspace.layout.topology(),
            "whole": whole_workspace(workspace),
            "drafts": super::status::drafts_json(workspace, base),
        }));
        for (stage, standing) in workspace.stages().iter().zip(&Status::of(workspace).stages) {
            let contract = workspace.contract_of(stage);
            let title = contract.and_then(|contract| title(contract));
            let own = json!({
                "name": stage.name(),
                "title": title.as_deref().unwrap_or(stage.name()),
                "workspace": show(workspace.root()),
                "group": show(stage.group()),
                "ordered": stage.numbered().is_some(),
            });
            let parts = [
                own,
                json!(UnitCost::new(workspace, &Unit::Stage(stage.clone()), base)),
                super::status::standing(workspace, stage, standing, base),
            ];
            self.stages.push(
                parts
                    .iter()
                    .filter_map(Value::as_object)
                    .flatten()
                    .map(|(key, value)| (key.clone(), value.clone()))
                    .collect(),
            );
            for input in contract.into_iter().flat_map(|contract| contract.inputs()) {
                if input.to.is_sound() {
                    self.add_edges(workspace, stage, input, base);
                }
            }
        }
        self.add_rooms_and_tasks(workspace, base);
        let options = Options {
            hints: true,
            ..Options::default()
        };
        for finding in &rules::check(workspace, &options).findings {
            self.findings.push(Record::new(finding, base));
        }
    }

    /// An edge to `reader` from the stage that writes an input, or else from each of the input's files.
    fn add_edges(&mut self, workspace: &Workspace, reader: &Stage, input: Link, base: &Path) {
        let edge = |from: &Path, kind, label| Edge {
            from: path::relative(base, from),
            to: path::relative(base, &reader.folder),
            kind,
            label,
        };
        if let Some(writer) = workspace.outputs.producer_of(&input.to.path) {
            if writer != *reader {
                let label = workspace.in_its_run(input.reference.name());
                self.edges.insert(edge(&writer.folder, "handoff", label));
            }
            return;
        }
        let files = expand_in_run(workspace, input.to).files;
        if files.is_empty() && input.to.state != State::Pattern {
            self.edges
                .insert(edge(&input.to.path, "reference", String::new()));
        }
        for file in &files {
            self.edges.insert(edge(file, "reference", String::new()));
        }
    }

    fn add_rooms_and_tasks(&mut self, workspace: &Workspace, base: &Path) {
        for unit in workspace.units().into_iter().skip(workspace.stages().len()) {
            let mut entry = json!(UnitCost::new(workspace, &unit, base));
            entry["name"] = unit.name().into();
            entry["workspace"] = path::relative(base, workspace.root()).into();
            let Unit::Room(room) = &unit else {
                self.tasks.push(entry);
                continue;
            };
            let document = workspace.files.document(&room.file);
            let title = document.and_then(|document| title(&document));
            entry["title"] = title.as_deref().unwrap_or(room.name()).into();
            self.rooms.push(entry);
        }
    }

    pub fn html(&self) -> String {
        // Without `<`, nothing that a person wrote can close the element that holds the data.
        let data = serde_json::to_string(self)
            .expect("reports have only strings as keys")
            .replace('<', "\\u003c");
        let (before, after) = PAGE
            .split_once("/*DATA*/")
            .expect("the page has a place for its data");
        [before, after]
            .map(|part| {
                part.replace("/*STYLE*/", STYLE)
                    .replace("/*SCRIPT*/", SCRIPT)
            })
            .join(&data)
    }

    pub fn mermaid(&self) -> String {
        let text = |value: &'_ Value| value.as_str().unwrap_or_default().to_owned();
        let mut chart = "flowchart LR\n".to_owned();
        let mut nodes: BTreeMap<String, String> = BTreeMap::new();
        for (at, workspace) in self.workspaces.iter().enumerate() {
            let _ = writeln!(
                chart,
                "  subgraph w{at}[\"{}\"]",
                mermaid_text(&text(&workspace["name"]))
            );
            for stage in self
                .stages
                .iter()
                .filter(|stage| stage["workspace"] == workspace["path"])
            {
                let id = format!("s{}", nodes.len());
                let total = words::count(stage["total"].as_u64().unwrap_or(0) as usize, "token");
                let _ = writeln!(
                    chart,
                    "    {id}[\"{}<br/>{total} · {}\"]",
                    mermaid_text(&text(&stage["name"])),
                    text(&stage["state"])
                );
                nodes.insert(text(&stage["path"]), id);
            }
            chart += "  end\n";
        }
        for edge in &self.edges {
            if !nodes.contains_key(&edge.from) {
                let _ = writeln!(
                    chart,
                    "  r{}([\"{}\"])",
                    nodes.len(),
                    mermaid_text(&edge.from)
                );
                nodes.insert(edge.from.clone(), format!("r{}", nodes.len()));
            }
            let arrow = if edge.label.is_empty() {
                "-.->".to_owned()
            } else {
                format!("-->|\"{}\"|", mermaid_text(&edge.label))
            };
            let _ = writeln!(chart, "  {} {arrow} {}", nodes[&edge.from], nodes[&edge.to]);
        }
        chart
    }
}

fn title(document: &Document) -> Option<String> {
    let heading = document.outline().title()?;
    Some(section::plain(&document.text[heading.title]))
}

/// Anything that Mermaid could take for syntax or markup becomes its entity code.
fn mermaid_text(text: &str) -> String {
    let escape = |c: char| {
        if c.is_alphanumeric() || " -_./".contains(c) {
            c.to_string()
        } else {
            format!("#{};", u32::from(c))
        }
    };
    words::one_line(text).chars().map(escape).collect()
}
