//! Running the rules on a workspace.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use super::report::{Checked, Finding, Fixes, Options, Report};
use super::{RULES, Rule, broken_path, document_or_blank, missing_section, path_case};
use crate::config::Level;
use crate::edit::{Plan, regenerate_adapters};
use crate::model::{Document, suppression};
use crate::words;
use crate::workspace::{Workspace, Zone};

/// The name of the finding that says a check broke off. It is no rule, so nothing can turn it off.
pub const INTERNAL_ERROR: &str = "internal-error";

pub fn check(workspace: &Workspace, options: &Options) -> Checked {
    run(RULES, workspace, options)
}

/// The rules that say where a path or a citation leads. They read no file that no contract names, and they alone have
/// fixes that are certain.
static PATH_RULES: &[&Rule] = &[&broken_path::RULE, &path_case::RULE, &missing_section::RULE];

pub fn check_paths(workspace: &Workspace) -> Checked {
    run(PATH_RULES, workspace, &Options::default())
}

fn run(rules: &[&'static Rule], workspace: &Workspace, options: &Options) -> Checked {
    let settings = &workspace.config.settings;
    let pedantic = settings.pedantic || workspace.index.overrides().pedantic;
    let mut checked = Checked::default();
    for rule in rules {
        let usual = if pedantic {
            rule.level.max(Level::Hint)
        } else {
            rule.level
        };
        let level = settings.rules.get(rule.name).copied().unwrap_or(usual);
        if level == Level::Off || (level == Level::Hint && !options.hints) {
            continue;
        }
        if options.skips_slow_rules && super::SLOW_RULES.iter().any(|slow| slow.name == rule.name) {
            checked.skipped_rules.push(rule.name);
            continue;
        }
        let mut report = Report {
            rule: rule.name,
            level,
            pedantic,
            options,
            checked: &mut checked,
        };
        if catch_unwind(AssertUnwindSafe(|| (rule.check)(workspace, &mut report))).is_err() {
            checked.failed_rules.push(rule.name);
        }
    }
    let findings = &mut checked.findings;
    findings.retain(|finding| options.hints || finding.level > Level::Hint);
    // An archive is history: nothing in it is to be put right.
    findings.retain(|finding| workspace.folders.zone(&finding.document.path) != Zone::Archive);
    findings.sort_by(|a, b| (&a.document.path, a.span).cmp(&(&b.document.path, b.span)));
    findings.dedup_by(|a, b| {
        (a.rule, a.span, &a.message, &a.document.path)
            == (b.rule, b.span, &b.message, &b.document.path)
    });
    drop_suppressed(findings);
    findings.iter_mut().for_each(name_guessed_encoding);
    if !checked.failed_rules.is_empty() {
        let document = document_or_blank(workspace, workspace.layout.first_file());
        let what = format!("checking {}", words::list(&checked.failed_rules));
        checked.findings.insert(0, internal_error(document, &what));
    }
    checked
}

/// One stray byte makes a whole file read in a code page, and then a right path can look wrong.
fn name_guessed_encoding(finding: &mut Finding) {
    if let Some(guess) = finding.document.encoding.guessed()
        && !finding.document.text[finding.span].is_ascii()
    {
        let cause = format!("The cause may be this file's encoding, {guess}; save it as UTF-8");
        finding.message = words::followed_by(&finding.message, &cause);
    }
}

/// Drops the findings that an `icm-ignore` comment silences. They must be sorted by file.
fn drop_suppressed(findings: &mut Vec<Finding>) {
    let mut rest = std::mem::take(findings).into_iter().peekable();
    while let Some(document) = rest.peek().map(|first| first.document.clone()) {
        let comments = suppression::find(&document);
        while let Some(finding) = rest.next_if(|next| next.document.path == document.path) {
            if !comments
                .iter()
                .any(|comment| comment.silences(finding.rule, finding.span))
            {
                findings.push(finding);
            }
        }
    }
}

/// The finding that keeps a panic from looking like a pass. `what` is the work that broke off.
pub fn internal_error(document: Arc<Document>, what: &str) -> Finding {
    Finding {
        rule: INTERNAL_ERROR,
        level: Level::Error,
        span: document.lines().around(0),
        document,
        message: format!(
            "icm-lsp failed while {what}, so findings may be missing or out of date; please report this bug, with the \
            file that you last changed"
        ),
        fixes: Vec::new(),
    }
}

/// The fixes that cannot be wrong, for the files that are `wanted`, and how many they are.
pub fn certain_fixes(workspace: &Workspace, wanted: impl Fn(&Path) -> bool) -> (Plan, usize) {
    let options = Options {
        fixes: Fixes::Certain,
        ..Options::default()
    };
    let (mut plan, mut count) = (Plan::default(), 0);
    for finding in run(PATH_RULES, workspace, &options).findings {
        if !wanted(&finding.document.path) {
            continue;
        }
        for fix in finding.fixes {
            plan.merge(fix.plan);
            count += 1;
        }
    }
    regenerate_adapters(workspace, &mut plan);
    (plan, count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    static PANICS: Rule = Rule {
        name: "panics",
        level: Level::Warning,
        checks: "",
        why: "",
        wrong: "",
        right: "",
        check: |_, _| panic!("on purpose"),
    };

    #[test]
    fn a_rule_that_panics_is_an_error_and_the_others_still_run() {
        let fixture = Fixture::new(
            "//- CLAUDE.md\n<!-- icm-ignore-file -->\n//- CONTEXT.md\n[gone](gone.md)",
        );
        let checked = run(
            &[&PANICS, RULES[0]],
            &fixture.workspace(),
            &Options::default(),
        );
        let found: Vec<_> = checked
            .findings
            .iter()
            .map(|one| (one.rule, one.level))
            .collect();
        assert_eq!(
            found,
            [
                (INTERNAL_ERROR, Level::Error),
                ("broken-path", Level::Error)
            ]
        );
        assert!(checked.findings[0].message.contains("checking `panics`"));
        assert_eq!(checked.failed_rules, ["panics"]);
    }
}
