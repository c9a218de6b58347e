//! `icm-lsp context`.

use super::locate::Here;
use super::{Outcome, output};
use crate::context::Bundle;
use crate::error::Result;
use crate::index::Overrides;

#[derive(clap::Args)]
pub struct Arguments {
    /// The stage's path, name or number
    stage: String,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (workspace, stage) = Here::new(Overrides::default())?.stage(&arguments.stage)?;
    let bundle = Bundle::of_stage(&workspace, &stage);
    output::data(&bundle.text)?;
    bundle
        .left_out
        .iter()
        .for_each(|left| output::note(&format!("left out: {left}")));
    Ok(Outcome::Fine)
}
