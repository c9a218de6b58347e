//! The tools, a row for each, with what the model reads of them.

use rmcp::model::{JsonObject, MetaObject, ToolAnnotations};
use serde_json::{Value, json};

use icm_api::changes::Done;
use icm_api::questions::reads::Reads;
use icm_api::questions::review::Review;
use icm_api::tools::Tools;
use icm_api::{Selection, Target};
use icm_core::error::Result;
use icm_core::{refuse, words};

pub struct Tool {
    name: &'static str,
    description: &'static str,
    only_reads: bool,
    required: &'static [Field],
    optional: &'static [Field],
    answer: fn(&mut Tools, Arguments) -> Result<String>,
}

/// A name, a type of JSON Schema, and a description. The schemas are this plain since some hosts take no other.
struct Field(&'static str, &'static str, &'static str);

const STAGE: Field = Field("stage", "string", "A stage: its number, name or path");
const PLACE: Field = Field(
    "stage",
    "string",
    "A stage, or the path of a workspace. Leave it out for the whole project",
);
const UNIT: Field = Field(
    "stage",
    "string",
    "A stage or a room: its number, name or path",
);
const RUN: Field = Field(
    "run",
    "string",
    "Which client or topic, where the contracts' paths have a blank such as [client]",
);
const TASK: Field = Field(
    "task",
    "string",
    "In a workspace without stages: a row of its routing table, by some words of the first cell",
);
const PART: Field = Field("part", "integer", "Which part of a long text, from 1");
const RERUN: Field = Field(
    "rerun",
    "boolean",
    "True if you have just written every output anew, and nobody has edited one since",
);

pub const ALL: &[Tool] = &[
    Tool {
        name: "status",
        description: "Shows which stages of an ICM workspace are waiting, ready, complete or stale, which await the person's review, and what is next.",
        only_reads: true,
        required: &[],
        optional: &[PLACE, RUN],
        answer: |tools, arguments| tools.status(arguments.selection()),
    },
    Tool {
        name: "context",
        description: "Gives all that a stage must read: its contract and each input, cut to the cited sections and to one run. Call it before you write the stage's outputs, in place of reading those files. A long text comes in numbered parts; get every one.",
        only_reads: true,
        required: &[],
        optional: &[UNIT, RUN, TASK, PART],
        answer: |tools, arguments| {
            let part = arguments.part.unwrap_or(1);
            tools.context(&arguments.selection(), part)
        },
    },
    Tool {
        name: "check",
        description: "Finds broken paths, missing sections and other faults in contracts and routers. Call it after you edit or move one.",
        only_reads: true,
        required: &[],
        optional: &[PLACE],
        answer: |tools, arguments| tools.check(arguments.stage),
    },
    Tool {
        name: "reads",
        description: "Shows which of a stage's inputs had been read when its outputs were written, and which other files.",
        only_reads: true,
        required: &[STAGE],
        optional: &[RUN],
        answer: |tools, Arguments { stage, run, .. }| tools.reads(&Reads { stage, run }),
    },
    Tool {
        name: "review",
        description: "Checks a stage's outputs before the person sees them: figures with no source, another run's facts, blanks left in, and the contract's Audit. Call it after you write them, and correct what it flags.",
        only_reads: true,
        required: &[STAGE],
        optional: &[RUN],
        answer: |tools, Arguments { stage, run, .. }| tools.review(&Review { target: stage, run }),
    },
    Tool {
        name: "done",
        description: "Records that you have written a stage's outputs, so that `status` can tell when they go stale. It approves nothing.",
        only_reads: false,
        required: &[STAGE],
        optional: &[RUN, RERUN],
        answer: |tools,
                 Arguments {
                     stage, run, rerun, ..
                 }| tools.done(Done { stage, run, rerun }),
    },
];

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Arguments {
    stage: Target,
    run: Option<String>,
    task: Option<String>,
    part: Option<usize>,
    rerun: bool,
}

impl Arguments {
    fn selection(self) -> Selection {
        Selection {
            target: self.stage,
            task: self.task,
            line: None,
            run: self.run,
        }
    }
}

pub fn named(name: &str) -> Result<&'static Tool> {
    match ALL.iter().find(|tool| tool.name == name) {
        Some(tool) => Ok(tool),
        None => refuse!(
            "there is no tool `{name}`; the tools are {}",
            words::list(ALL.iter().map(|tool| tool.name))
        ),
    }
}

impl Tool {
    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.required.iter().chain(self.optional)
    }

    pub fn describe(&self, is_always_loaded: bool) -> rmcp::model::Tool {
        let property = |&Field(name, kind, description)| {
            let schema = json!({ "type": kind, "description": description });
            (String::from(name), schema)
        };
        let schema = rmcp::model::object(json!({
            "type": "object",
            "properties": JsonObject::from_iter(self.fields().map(property)),
            "required": Vec::from_iter(self.required.iter().map(|field| field.0)),
            "additionalProperties": false,
        }));
        let annotations = ToolAnnotations::new()
            .read_only(self.only_reads)
            .destructive(false)
            .open_world(false);
        let meta = rmcp::model::object(json!({ "anthropic/alwaysLoad": is_always_loaded }));
        rmcp::model::Tool::new(self.name, self.description, schema)
            .with_annotations(annotations)
            .with_meta(MetaObject(meta))
    }

    pub fn call(&self, tools: &mut Tools, mut given: JsonObject) -> Result<String> {
        for (name, value) in &mut given {
            let Some(&Field(_, kind, _)) = self.fields().find(|field| field.0 == name) else {
                let known = words::list(self.fields().map(|field| field.0));
                refuse!("`{}` has no field `{name}`; it takes {known}", self.name);
            };
            // A model may give a stage's number as a number.
            if kind == "string" && value.is_number() {
                *value = value.to_string().into();
            }
        }
        // Some models fill in every field.
        given.retain(|_, value| !value.is_null() && value != "");
        let mut required = self.required.iter().map(|field| field.0);
        if let Some(name) = required.find(|name| !given.contains_key(*name)) {
            refuse!(
                "`{}` needs the field `{name}`; `status` lists the stages",
                self.name
            );
        }
        match serde_path_to_error::deserialize(Value::Object(given)) {
            Ok(arguments) => (self.answer)(tools, arguments),
            Err(error) => refuse!("the field `{}` is wrong: {}", error.path(), error.inner()),
        }
    }
}
