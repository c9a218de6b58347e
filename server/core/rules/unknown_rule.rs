//! A comment that silences a rule which does not exist.

use super::{RULES, Report, Rule};
use crate::config::Level;
use crate::model::suppression;
use crate::text::Span;
use crate::words;
use crate::workspace::Workspace;

pub static RULE: Rule = Rule {
    name: "unknown-rule",
    level: Level::Hint,
    checks: "An `icm-ignore` comment in a map, router or contract names a rule that does not exist.",
    why: "The comment then silences nothing, although it looks as if it did.",
    wrong: "
//- CONTEXT.md
[Prices](prices.md) <!-- icm-ignore brokn-path -->",
    right: "
//- CONTEXT.md
[Prices](prices.md) <!-- icm-ignore broken-path -->",
    check,
};

fn check(workspace: &Workspace, report: &mut Report) {
    let names = || RULES.iter().map(|rule| rule.name);
    for source in workspace.sources() {
        for name in suppression::find(source)
            .into_iter()
            .flat_map(|comment| comment.rules)
        {
            if names().any(|known| known == name) {
                continue;
            }
            let (span, nearest) = (Span::of(name, &source.text), words::nearest(name, names()));
            let advice = words::suggest(nearest, "name a rule, or put ` -- ` before a reason");
            let message = format!("there is no rule `{name}`, so this silences nothing; {advice}");
            let mut finding = report.add(&source.document, span, message);
            if let Some(nearest) = nearest {
                finding.replace(format!("Change to `{nearest}`"), nearest);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{expect, fix};

    #[test]
    fn a_reason_is_no_rule_and_the_fix_makes_the_comment_work() {
        expect(
            &RULE,
            "//- CONTEXT.md\n<!-- icm-ignore-file naming, «nameing» -- not now -->",
        );
        fix(
            "//- CONTEXT.md\n[x](gone.md) <!-- icm-ignore «brokn-path» -->",
            "Change",
        );
    }
}
