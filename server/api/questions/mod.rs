//! What a person can ask, a file for each: its parameters, its answer as data, and its answer as text.
//!
//! The comment on a parameter is its line in `--help`. That on a field of an answer is its row in the manual.

pub mod check;
pub mod context;
pub mod cost;
pub mod document;
pub mod edits;
pub mod graph;
pub mod here;
pub mod history;
pub mod overview;
pub mod reads;
pub mod review;
pub mod runs;
pub mod sections;
pub mod set_up;
pub mod status;
pub mod trace;
pub mod why;

use schemars::JsonSchema;
use serde::Serialize;

use crate::snapshot::Snapshot;
use icm_core::error::Result;
use icm_core::model::Document;
use icm_core::text::Span;
use icm_core::{path, refuse, words};

/// The `version` of every JSON answer.
const VERSION: u32 = 1;

pub trait Question {
    type Answer: Serialize + JsonSchema;

    fn answer(&self, snapshot: &Snapshot) -> Result<Self::Answer>;

    /// The answer for a person to read. It may carry a terminal's colour codes.
    fn text(&self, snapshot: &Snapshot) -> Result<String>;
}

/// One line of a file, counted from 0, or with `None` all of it.
fn line_or_all(document: &Document, line: Option<usize>) -> Result<Span> {
    let Some(line) = line else {
        return Ok(Span::new(0, document.text.len()));
    };
    let count = document.lines().count();
    match document.lines().get(line).filter(|_| line < count) {
        Some(span) => Ok(span),
        None => refuse!(
            "`{}` has {}; give a line from 1 to {count}",
            path::name(&document.path),
            words::count(count, "line")
        ),
    }
}
