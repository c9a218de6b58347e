//! `icm-lsp explain`.

use super::{Outcome, output};
use icm_api::report;
use icm_core::error::{Error, Result};
use icm_core::rules::Rule;

#[derive(clap::Args)]
pub struct Arguments {
    /// A rule's name. Without one, the rules are listed
    rule: Option<String>,
    /// Explain every rule, as one markdown page
    #[arg(long, conflicts_with = "rule")]
    all: bool,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    output::data(&match &arguments.rule {
        Some(name) => report::rules::explain(Rule::named(name).map_err(Error::new)?),
        None if arguments.all => report::rules::manual(),
        None => report::rules::list(),
    })
}
