//! `icm-lsp check`.

use super::{Outcome, output, undo};
use icm_api::Host;
use icm_api::changes::Fix;
use icm_api::questions::Question;
use icm_api::questions::check::Check;
use icm_api::report::findings::Format;
use icm_core::config::Level;
use icm_core::error::Result;
use icm_core::refuse;
use icm_core::rules::INTERNAL_ERROR;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    check: Check,
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Also run the stylistic rules (implies --hints)
    #[arg(long)]
    pedantic: bool,
    /// Fix what is certain: letter case, and the number of ../
    #[arg(long)]
    fix: bool,
    /// Print what --fix would change, and write nothing
    #[arg(long, alias = "dry-run")]
    diff: bool,
}

pub fn run(mut host: Host, arguments: &Arguments) -> Result<Outcome> {
    host.overrides.pedantic = arguments.pedantic;
    let check = &arguments.check;
    if arguments.diff || arguments.fix {
        let snapshot = host.snapshot();
        let planned = snapshot.plan(Fix(check.paths.clone()))?;
        if arguments.diff {
            output::data(&planned.preview(&snapshot)?)?;
            output::note(&format!(
                "{}: nothing was written without --fix.",
                planned.plan.title
            ));
            return Ok(Outcome::problem_if(!planned.plan.is_empty()));
        }
        output::note(&host.apply(planned)?.plan.outcome.unwrap_or_default());
    }
    let snapshot = host.snapshot();
    let report = check.answer(&snapshot)?;
    for path in &report.outside {
        output::note(&format!(
            "`{}` is in no workspace, and was not checked.",
            path.display()
        ));
    }
    undo::warn_of_half_made(&snapshot);
    match check.format {
        Format::Pretty => output::styled(&report.render(check.format)),
        _ => output::data(&report.render(check.format)),
    }?;
    if check.format == Format::Concise {
        output::note(report.summary.text(&report.findings).trim_end());
    }
    let findings = || report.findings.iter();
    if findings().any(|finding| finding.rule == INTERNAL_ERROR) {
        refuse!("the check did not finish; see the `{INTERNAL_ERROR}` above");
    }
    let failing = if arguments.strict {
        Level::Warning
    } else {
        Level::Error
    };
    Ok(Outcome::problem_if(
        findings().any(|finding| finding.severity >= failing),
    ))
}
