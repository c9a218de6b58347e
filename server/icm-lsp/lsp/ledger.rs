//! What has been published, so that only what changed is sent again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::{Diagnostic, NumberOrString};

pub type ByFile = BTreeMap<PathBuf, Vec<Diagnostic>>;

#[derive(Default)]
pub struct Ledger {
    /// Each file's diagnostics, by who reported them. Workspaces may share a settings file.
    files: HashMap<PathBuf, BTreeMap<PathBuf, Vec<Diagnostic>>>,
    /// For each reporter and each rule, the files that have a diagnostic.
    reported: HashMap<PathBuf, HashMap<String, HashSet<PathBuf>>>,
    changed: BTreeSet<PathBuf>,
}

impl Ledger {
    /// Replaces all that one workspace has reported.
    pub fn record(&mut self, reporter: &Path, now: ByFile) {
        self.update(reporter, now, |_| false);
    }

    /// The same, but what it reported under the rules that are `kept` stands. Those may be thousands, and cost nothing.
    pub fn update(&mut self, reporter: &Path, mut now: ByFile, is_kept: impl Fn(&str) -> bool) {
        let mut by_rule = self.reported.remove(reporter).unwrap_or_default();
        for (_, files) in by_rule.extract_if(|rule, _| !is_kept(rule)) {
            for file in files {
                now.entry(file).or_default();
            }
        }
        for (file, mut diagnostics) in now {
            for found in &diagnostics {
                by_rule
                    .entry(rule_of(found).to_owned())
                    .or_default()
                    .insert(file.clone());
            }
            let by_reporter = self.files.entry(file.clone()).or_default();
            let before = by_reporter.remove(reporter).unwrap_or_default();
            for old in before.iter().filter(|old| is_kept(rule_of(old))) {
                if !diagnostics.contains(old) {
                    diagnostics.push(old.clone());
                }
            }
            if before != diagnostics {
                self.changed.insert(file.clone());
            }
            if !diagnostics.is_empty() {
                by_reporter.insert(reporter.to_owned(), diagnostics);
            } else if by_reporter.is_empty() {
                self.files.remove(&file);
            }
        }
        if !by_rule.is_empty() {
            self.reported.insert(reporter.to_owned(), by_rule);
        }
    }

    /// Sends a file's diagnostics again although they are the same, as an editor expects for a new version.
    pub fn repeat(&mut self, file: &Path) {
        self.changed.insert(file.to_owned());
    }

    pub fn has(&self, file: &Path) -> bool {
        self.files.contains_key(file)
    }

    /// Whether a diagnostic of a file starts on one of some lines.
    pub fn has_on(&self, file: &Path, lines: &RangeInclusive<u32>) -> bool {
        let lists = self.files.get(file).into_iter().flat_map(BTreeMap::values);
        lists
            .flatten()
            .any(|found| lines.contains(&found.range.start.line))
    }

    pub fn take_changed(&mut self) -> Vec<(PathBuf, Vec<Diagnostic>)> {
        let current = |file: PathBuf| {
            let mut lists: Vec<&Vec<Diagnostic>> = self
                .files
                .get(&file)
                .into_iter()
                .flat_map(BTreeMap::values)
                .collect();
            lists.dedup();
            (file, lists.into_iter().flatten().cloned().collect())
        };
        std::mem::take(&mut self.changed)
            .into_iter()
            .map(current)
            .collect()
    }
}

fn rule_of(diagnostic: &Diagnostic) -> &str {
    match &diagnostic.code {
        Some(NumberOrString::String(rule)) => rule,
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(rules: &[&str]) -> ByFile {
        let diagnostic = |rule: &&str| Diagnostic {
            code: Some(NumberOrString::String((*rule).to_owned())),
            ..Diagnostic::default()
        };
        [("/w/a.md".into(), rules.iter().map(diagnostic).collect())].into()
    }

    #[test]
    fn a_failed_rule_keeps_its_findings_and_the_others_move_on() {
        let mut ledger = Ledger::default();
        ledger.record("/w".as_ref(), found(&["fixed", "failed"]));
        ledger.update("/w".as_ref(), found(&["new"]), |rule| rule == "failed");
        assert_eq!(
            ledger.take_changed(),
            Vec::from_iter(found(&["new", "failed"]))
        );

        ledger.update("/w".as_ref(), ByFile::new(), |rule| rule == "failed");
        assert_eq!(ledger.take_changed(), Vec::from_iter(found(&["failed"])));
        ledger.record("/w".as_ref(), ByFile::new());
        assert_eq!(ledger.take_changed(), Vec::from_iter(found(&[])));
    }
}
