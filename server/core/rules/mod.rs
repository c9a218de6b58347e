//! The rules. Each has a file with its check, its fixes, its explanation and its tests, and one line below.

mod check;
mod example;
mod report;

use std::path::Path;
use std::sync::Arc;

pub use check::{INTERNAL_ERROR, certain_fixes, check, check_paths, internal_error};
pub use example::Example;
pub use report::{Checked, Counting, Finding, Fix, Fixes, Options, Report};

use crate::config::{Config, Level, Problem};
use crate::model::{Document, StageName};
use crate::text::{Encoding, Span};
use crate::workspace::{Fault, Layer, Workspace};
use crate::{path, words};

mod absolute_path;
mod backward_reference;
mod broken_link;
mod broken_path;
mod checkpoint_step;
mod content_in_router;
mod contract_shape;
mod dependency_cycle;
mod duplicate_content;
mod file_length;
mod flattened_link;
mod habitual_read;
mod handoff_mismatch;
mod load_conflict;
mod loads_everything;
mod merge_conflict;
mod missing_contract;
mod missing_section;
mod naming;
mod no_skip_list;
mod order;
mod output_as_reference;
mod path_case;
mod reference_needs_stage;
mod removed_stage;
mod stage_budget;
mod stage_numbering;
mod stale_adapter;
mod stale_folder_map;
mod token_budget;
mod unbalanced_conditional;
mod unknown_placeholder;
mod unknown_rule;
mod unlisted_input;
mod unloaded_import;
mod unloaded_map;
mod unread_contract;
mod unreadable_file;
mod unrouted_stage;
mod unused_output;
mod unused_reference;
#[cfg(test)]
mod wordings;

pub static RULES: &[&Rule] = &[
    &broken_path::RULE,
    &path_case::RULE,
    &missing_section::RULE,
    &backward_reference::RULE,
    &missing_contract::RULE,
    &dependency_cycle::RULE,
    &output_as_reference::RULE,
    &handoff_mismatch::RULE,
    &stage_numbering::RULE,
    &unrouted_stage::RULE,
    &contract_shape::RULE,
    &checkpoint_step::RULE,
    &load_conflict::RULE,
    &unknown_placeholder::RULE,
    &unbalanced_conditional::RULE,
    &stale_adapter::RULE,
    &unloaded_import::RULE,
    &unloaded_map::RULE,
    &merge_conflict::RULE,
    &flattened_link::RULE,
    &removed_stage::RULE,
    &unreadable_file::RULE,
    &unread_contract::RULE,
    &unknown_rule::RULE,
    &stage_budget::RULE,
    &absolute_path::RULE,
    &broken_link::RULE,
    &unlisted_input::RULE,
    &habitual_read::RULE,
    &unused_output::RULE,
    &unused_reference::RULE,
    &stale_folder_map::RULE,
    &token_budget::RULE,
    &file_length::RULE,
    &content_in_router::RULE,
    &loads_everything::RULE,
    &no_skip_list::RULE,
    &duplicate_content::RULE,
    &reference_needs_stage::RULE,
    &naming::RULE,
];

/// Those that look at every file, judge the whole pipeline or count tokens. In a large workspace, an editor runs them
/// once typing pauses.
static SLOW_RULES: &[&Rule] = &[
    &habitual_read::RULE,
    &unknown_placeholder::RULE,
    &unbalanced_conditional::RULE,
    &unreadable_file::RULE,
    &stage_budget::RULE,
    &broken_link::RULE,
    &unused_reference::RULE,
    &token_budget::RULE,
    &file_length::RULE,
    &duplicate_content::RULE,
    &reference_needs_stage::RULE,
    &naming::RULE,
    &unused_output::RULE,
    &dependency_cycle::RULE,
    &stage_numbering::RULE,
    &unrouted_stage::RULE,
];

/// A check with all that explains it, so that `explain`, the docs and the tests have one source.
pub struct Rule {
    /// Public and permanent.
    pub name: &'static str,
    /// [`Level::Off`] makes it pedantic: a hint, once that is asked for.
    pub level: Level,
    pub checks: &'static str,
    pub why: &'static str,
    /// Files on which it fires, written as an [`Example`].
    pub wrong: &'static str,
    /// The changes to those files that fix them.
    pub right: &'static str,
    check: fn(&Workspace, &mut Report),
}

impl Rule {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        if let Some(rule) = RULES.iter().find(|rule| rule.name == name) {
            return Ok(rule);
        }
        let nearest = words::nearest(name, RULES.iter().map(|rule| rule.name));
        let advice = words::suggest(nearest, "`icm-lsp explain` lists them");
        Err(format!("there is no rule `{name}`; {advice}"))
    }

    /// The first sentence of what it checks.
    pub fn summary(&self) -> &'static str {
        let checks = self.checks;
        checks.find(". ").map_or(checks, |stop| &checks[..=stop])
    }

    pub fn level_name(&self) -> &'static str {
        if self.level == Level::Off {
            "pedantic"
        } else {
            self.level.name()
        }
    }
}

/// The mistakes in a settings file, with those that only the list of rules can show.
pub fn settings_problems(config: &Config) -> Vec<Problem> {
    let mut problems = config.problems.clone();
    for name in config.settings.rules.keys() {
        if let Err(message) = Rule::named(name.get_ref()) {
            problems.push(Problem::new(name.span(), message));
        }
    }
    problems
}

/// The finding for a folder that a search had to leave out.
pub fn unsearched(folder: &Path, reason: &str) -> Finding {
    let message = format!("the folder `{}` {reason}", path::name(folder));
    let rule = &unreadable_file::RULE;
    Finding {
        rule: rule.name,
        level: rule.level,
        document: blank(folder),
        span: Span::default(),
        message,
        fixes: Vec::new(),
    }
}

/// The stages that paths name and that do not exist. Their other effects are not reported a second time.
fn lost_stages(workspace: &Workspace) -> Vec<StageName<'_>> {
    let lost = workspace
        .links()
        .filter(|link| link.verdict.is_loud() && link.verdict.fault() == Some(Fault::NoSuchStage));
    lost.filter_map(|link| StageName::parse(link.to.first_missing()?))
        .collect()
}

/// Whether a file is Layer 3 material by its folder or its use, as opposed to any other file of the repository.
fn is_reference(workspace: &Workspace, file: &Path) -> bool {
    let is_read = || {
        workspace
            .links()
            .any(|link| link.reading.is_input() && link.to.path == file)
    };
    workspace.layer(file) == Layer::Reference
        && !path::is_readme(path::name(file))
        && (workspace.folders.is_reference(file) || is_read())
}

fn document_or_blank(workspace: &Workspace, file: &Path) -> Arc<Document> {
    workspace
        .files
        .document(file)
        .unwrap_or_else(|| blank(file))
}

/// What a finding is attached to when its file has no text.
fn blank(path: &Path) -> Arc<Document> {
    Arc::new(Document::new(path, String::new(), Encoding::PLAIN))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn each_wrong_example_fires_and_each_right_one_does_not() {
        // That rule needs receipts too, and its own test makes them.
        for rule in RULES
            .iter()
            .filter(|rule| rule.name != habitual_read::RULE.name)
        {
            let fires = |example: &Example| {
                let fixture = Fixture::of(example);
                fixture
                    .pedantic_findings()
                    .iter()
                    .any(|finding| finding.rule == rule.name)
            };
            let wrong = Example::parse(rule.wrong);
            assert!(
                fires(&wrong),
                "{} is silent on its wrong example",
                rule.name
            );
            assert!(
                !fires(&wrong.changed_by(&Example::parse(rule.right))),
                "{} fires on its right example",
                rule.name
            );
        }
    }
}
