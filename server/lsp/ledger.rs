//! What has been published, so that only what changed is sent again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::{Diagnostic, NumberOrString};

pub type ByFile = BTreeMap<PathBuf, Vec<Diagnostic>>;

#[derive(Default)]
pub struct Ledger {
    /// Each file's diagnostics, by who reported them. Workspaces may share a settings file.
    files: HashMap<PathBuf, BTreeMap<PathBuf, Vec<Diagnostic>>>,
    reported: HashMap<PathBuf, Vec<PathBuf>>,
    changed: BTreeSet<PathBuf>,
}

impl Ledger {
    /// Replaces all that one workspace has reported.
    pub fn record(&mut self, reporter: &Path, mut now: ByFile) {
        let before = self.reported.remove(reporter).unwrap_or_default();
        if !now.is_empty() {
            self.reported
                .insert(reporter.to_owned(), now.keys().cloned().collect());
        }
        for file in before {
            now.entry(file).or_default();
        }
        for (file, diagnostics) in now {
            let by_reporter = self.files.entry(file.clone()).or_default();
            if by_reporter.get(reporter).map_or(&[][..], Vec::as_slice) != diagnostics {
                self.changed.insert(file.clone());
            }
            by_reporter.insert(reporter.to_owned(), diagnostics);
            by_reporter.retain(|_, diagnostics| !diagnostics.is_empty());
            if by_reporter.is_empty() {
                self.files.remove(&file);
            }
        }
    }

    /// Adds to `now` what a workspace last reported under the rules that are `wanted`.
    pub fn carry_over(&self, reporter: &Path, wanted: impl Fn(&str) -> bool, now: &mut ByFile) {
        for file in self.reported.get(reporter).into_iter().flatten() {
            let before = self
                .files
                .get(file)
                .and_then(|by_reporter| by_reporter.get(reporter));
            for old in before.into_iter().flatten() {
                let is_wanted =
                    matches!(&old.code, Some(NumberOrString::String(rule)) if wanted(rule));
                if is_wanted && now.get(file).is_none_or(|known| !known.contains(old)) {
                    now.entry(file.clone()).or_default().push(old.clone());
                }
            }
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
        let mut now = found(&["new"]);
        ledger.carry_over("/w".as_ref(), |rule| rule == "failed", &mut now);
        assert_eq!(now, found(&["new", "failed"]));
    }
}
