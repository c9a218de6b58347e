//! The hint on each row of an Audit that runs.

use super::hints::RowHint;
use crate::reading::checks;
use crate::workspace::{FileKind, Source};

pub const WHAT_A_CHECK_IS: &str =
    "A review runs this row on the stage's outputs. A row without this hint is yours to judge.";

pub fn check_hints(source: &Source) -> Vec<RowHint> {
    if source.kind != FileKind::Contract {
        return Vec::new();
    }
    let rows = checks::rows(&source.meaning).into_iter();
    rows.filter(|row| row.check.is_some())
        .map(|row| RowHint {
            offset: row.span.end,
            label: "runs".to_owned(),
        })
        .collect()
}
