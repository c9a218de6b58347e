//! Findings, their fixes, and the report that a rule writes them to.

use std::path::PathBuf;
use std::sync::Arc;

use crate::config::Level;
use crate::edit::Plan;
use crate::error::Result;
use crate::model::Document;
use crate::reading::{Confidence, Cue, Place};
use crate::text::Span;
use crate::words;
use crate::workspace::{Link, Verdict, Workspace, Zone, explain};

/// What a check found.
#[derive(Default)]
pub struct Checked {
    /// By file, then by place.
    pub findings: Vec<Finding>,
    /// The rules that were left for later, whole or in part.
    pub skipped_rules: Vec<&'static str>,
    /// The rules that panicked. One of the findings says so.
    pub failed_rules: Vec<&'static str>,
}

/// Something wrong at one place in one file.
pub struct Finding {
    pub rule: &'static str,
    pub level: Level,
    pub document: Arc<Document>,
    pub span: Span,
    /// What is wrong, then what to do.
    pub message: String,
    pub fixes: Vec<Fix>,
}

/// One way to put a finding right.
pub struct Fix {
    pub title: String,
    /// Whether it can be applied unseen.
    pub is_certain: bool,
    pub plan: Plan,
}

/// Which fixes to work out. Some take a search of the project, so none is made unasked.
#[derive(Clone, Default)]
pub enum Fixes {
    #[default]
    None,
    Certain,
    /// All, for the findings that touch a stretch of one file.
    At(PathBuf, Span),
}

/// What the caller wants of a check, so that the rules do no work that would be thrown away.
#[derive(Clone, Default)]
pub struct Options {
    pub hints: bool,
    pub fixes: Fixes,
    pub counting: Counting,
    /// Whether to leave out the rules that look at every file or count tokens.
    pub skips_slow_rules: bool,
}

/// When to count tokens, and to read every file.
#[derive(Clone, Copy, Default)]
pub enum Counting {
    #[default]
    Always,
    /// Only for a rule that a setting has raised above a hint.
    AboveHints,
    /// In a second check, so that the server's first diagnostics do not wait.
    Later,
}

/// What one rule writes its findings to. It gives them the rule's name and level.
pub struct Report<'a> {
    pub(super) rule: &'static str,
    pub(super) level: Level,
    /// Whether stylistic findings are wanted.
    pub pedantic: bool,
    pub(super) options: &'a Options,
    pub(super) checked: &'a mut Checked,
}

/// A finding just made, to add fixes to.
pub struct Added<'a> {
    finding: &'a mut Finding,
    wanted: &'a Fixes,
}

impl Report<'_> {
    pub fn add(&mut self, document: &Arc<Document>, span: Span, message: String) -> Added<'_> {
        let finding = Finding {
            rule: self.rule,
            level: self.level,
            document: document.clone(),
            span,
            message,
            fixes: Vec::new(),
        };
        let findings = &mut self.checked.findings;
        findings.push(finding);
        let last = findings.len() - 1;
        Added {
            finding: &mut findings[last],
            wanted: &self.options.fixes,
        }
    }

    pub fn at_link(&mut self, link: Link, message: String) -> Added<'_> {
        self.add(&link.source.document, link.reference.span, message)
    }

    /// Reports on an input. Where its reading is only a guess, so is the finding.
    pub fn at_input(&mut self, input: Link, message: String) -> Added<'_> {
        let mut added = self.at_link(input, message);
        let reading = input.reading;
        if reading.confidence == Confidence::Guessed {
            let is_ordered = reading.place == Place::Inputs && reading.has(Cue::Read);
            added.at_most(Level::Warning).hint_if(!is_ordered);
        }
        added
    }

    /// Reports a path's fault at the level of its verdict. `what` is wrong, and `advice` says what to do.
    pub fn at_verdict(&mut self, link: Link, what: &str, advice: &str) -> Added<'_> {
        let mut message = format!("{what}; {advice}");
        let level = match link.verdict {
            Verdict::Hint(_, doubt) => {
                let doubt = format!("It may be fine: {}", explain::doubt(link, doubt));
                message = words::followed_by(&message, &doubt);
                Level::Hint
            }
            Verdict::Warning(..) => Level::Warning,
            _ => Level::Error,
        };
        let mut added = self.at_link(link, message);
        added.at_most(level);
        added
    }

    /// Reports on a file as a whole.
    pub fn at_headline(&mut self, document: &Arc<Document>, message: String) -> Added<'_> {
        self.add(document, document.headline(), message)
    }

    pub fn wants_hints(&self) -> bool {
        self.options.hints
    }

    /// Whether this rule's hints would only be counted, so that it need not count tokens or read every file for them.
    pub fn skips_counting(&self) -> bool {
        matches!(self.options.counting, Counting::AboveHints) && self.level <= Level::Hint
    }

    /// Whether a text of this many bytes has to be counted to know if it is over a budget, and can be now.
    pub fn may_be_over(&mut self, workspace: &Workspace, bytes: usize, budget: usize) -> bool {
        let is_in_doubt = bytes as f64 * workspace.config.token_scale() > budget as f64;
        is_in_doubt && !self.skips_counting() && !self.leave_for_later()
    }

    /// Whether every file of the workspace may be read now. In all but a small one, that waits as counting does.
    pub fn may_read_all(&mut self, workspace: &Workspace) -> bool {
        const FEW_FILES: usize = 20;
        !self.skips_counting()
            && (workspace.layout.files.len() <= FEW_FILES || !self.leave_for_later())
    }

    /// Notes that this rule is unfinished, if the caller cannot wait for it.
    fn leave_for_later(&mut self) -> bool {
        let is_left = matches!(self.options.counting, Counting::Later);
        if is_left {
            self.checked.skipped_rules.push(self.rule);
        }
        is_left
    }
}

impl Added<'_> {
    /// Lowers a lesser finding of a rule. A setting can lower it further, but not raise it.
    pub fn at_most(&mut self, level: Level) -> &mut Self {
        self.finding.level = self.finding.level.min(level);
        self
    }

    /// Lowers the finding to a hint if there is a doubt.
    pub fn hint_if(&mut self, is_doubtful: bool) -> &mut Self {
        if is_doubtful {
            self.at_most(Level::Hint);
        }
        self
    }

    /// Offers to put another text in the place of the finding.
    pub fn replace(&mut self, title: impl Into<String>, text: &str) -> &mut Self {
        let (document, span) = (self.finding.document.clone(), self.finding.span);
        self.fix(title, || Plan::replacing(&document, span, text))
    }

    pub fn fix(&mut self, title: impl Into<String>, plan: impl FnOnce() -> Plan) -> &mut Self {
        self.offer(title.into(), false, || Ok(plan()))
    }

    /// Offers a fix that may turn out to be impossible.
    pub fn try_fix(
        &mut self,
        title: impl Into<String>,
        plan: impl FnOnce() -> Result<Plan>,
    ) -> &mut Self {
        self.offer(title.into(), false, plan)
    }

    /// Offers to write a link's path another way. No doubt is fixed unseen, nor a file written for another place.
    pub fn respell(&mut self, link: Link, path: &str, is_certain: bool) -> &mut Self {
        let is_an_error = matches!(link.verdict, Verdict::Error(_));
        let is_certain = is_certain && is_an_error && link.source.zone == Zone::Live;
        let plan = || {
            let mut plan = Plan::default();
            plan.respell(link.source, link.reference, path);
            Ok(plan)
        };
        self.offer(format!("Change to `{path}`"), is_certain, plan)
    }

    fn offer(
        &mut self,
        title: String,
        is_certain: bool,
        plan: impl FnOnce() -> Result<Plan>,
    ) -> &mut Self {
        let Finding { document, span, .. } = &*self.finding;
        let is_wanted = match self.wanted {
            Fixes::None => false,
            Fixes::Certain => is_certain,
            Fixes::At(file, asked) => *file == document.path && span.meets(*asked),
        };
        if is_wanted
            && let Ok(plan) = plan()
            && !plan.is_empty()
        {
            self.finding.fixes.push(Fix {
                title,
                is_certain,
                plan,
            });
        }
        self
    }
}
