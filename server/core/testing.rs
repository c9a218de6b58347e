//! Workspaces for tests, each written as one [`Example`] string. `«…»` marks what must be reported,
//! `‹…›` what a louder rule must report as a hint, and `$0` the cursor.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::config::Level;
use crate::index::{Index, Overrides};
use crate::rules::{self, Example, Finding, Fixes, Options, Rule};
use crate::text::Span;
use crate::workspace::{Workspace, search};
use crate::{edit, path};

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Config::default()
    }
}

pub struct Fixture {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub marks: Vec<(PathBuf, Span)>,
    /// Those of the marks that are for hints.
    hint_marks: Vec<(PathBuf, Span)>,
}

impl Fixture {
    pub fn new(text: &str) -> Self {
        Self::of(&Example::parse(text))
    }

    /// Writes the files into a project. It gets a map, unless it has a map somewhere.
    pub fn of(example: &Example) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = path::canonical(folder.path()).unwrap().join("project");
        fs::create_dir_all(root.join(".git")).unwrap();
        if !example
            .files
            .iter()
            .any(|(name, _)| crate::model::MAPS.iter().any(|map| name.ends_with(map)))
        {
            fs::write(root.join("CLAUDE.md"), "# Map\n").unwrap();
        }
        let (mut marks, mut hint_marks) = (Vec::new(), Vec::new());
        for (name, text) in &example.files {
            let (file, mut text) = (
                path::join(&root, name),
                Example::expand(text).replace("$0", "«»"),
            );
            while let Some(start) = text.find(['«', '‹']) {
                let is_hint = text.remove(start) == '‹';
                let end = text.find(['»', '›']).unwrap();
                text.remove(end);
                marks.push((file.clone(), Span::new(start, end)));
                if is_hint {
                    hint_marks.push((file.clone(), Span::new(start, end)));
                }
            }
            fs::create_dir_all(path::parent(&file)).unwrap();
            fs::write(file, text).unwrap();
        }
        marks.sort();
        Self {
            _folder: folder,
            root,
            marks,
            hint_marks,
        }
    }

    pub fn workspace(&self) -> Workspace {
        Workspace::at(&Index::new(Overrides::default()), &self.root, None)
            .expect("the fixture is a workspace")
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Every file's bytes, and every folder, by its path in the project. The journal is left out.
    pub fn snapshot(&self) -> BTreeMap<String, Option<Vec<u8>>> {
        let (mut all, mut folders) = (BTreeMap::new(), vec![self.root.clone()]);
        while let Some(folder) = folders.pop() {
            for found in fs::read_dir(folder)
                .unwrap()
                .map(|entry| entry.unwrap().path())
            {
                if found.ends_with(".icm") {
                    continue;
                }
                all.insert(path::relative(&self.root, &found), fs::read(&found).ok());
                folders.extend(found.is_dir().then_some(found));
            }
        }
        all
    }

    pub fn transaction(&self, plan: &edit::Plan) -> crate::error::Result<edit::Transaction> {
        edit::Transaction::of(plan, &Arc::default(), &self.root)
    }

    pub fn journal(&self) -> edit::Journal {
        edit::Journal::lock(&Arc::default(), &self.root).unwrap()
    }

    pub fn entries(&self) -> edit::Entries<'_> {
        edit::Entries::of(&crate::disk::System, &self.root)
    }

    pub fn apply(&self, plan: &edit::Plan) {
        let change = self.transaction(plan).unwrap();
        self.journal().make(&change).unwrap();
    }

    pub fn undo(&self) -> crate::error::Result<()> {
        self.journal()
            .go_to(&mut self.entries().latest()?, edit::Side::Before)
            .map(drop)
    }

    fn check(&self, index: &Arc<Index>, fixes: Fixes) -> Vec<Finding> {
        let options = Options {
            hints: true,
            fixes,
            ..Options::default()
        };
        let workspaces = search(index, &self.root)
            .roots
            .into_iter()
            .filter_map(|root| Workspace::at(index, &root, None));
        workspaces
            .flat_map(|workspace| rules::check(&workspace, &options).findings)
            .collect()
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.check(&Index::new(Overrides::default()), Fixes::None)
    }

    pub fn pedantic_findings(&self) -> Vec<Finding> {
        self.check(
            &Index::new(Overrides {
                pedantic: true,
                tokenizer: None,
            }),
            Fixes::None,
        )
    }

    /// Every error and warning, as text.
    pub fn alarms(&self) -> Vec<String> {
        let alarms = self
            .findings()
            .into_iter()
            .filter(|finding| finding.level > Level::Hint);
        alarms
            .map(|finding| {
                format!(
                    "{} {}: {}",
                    finding.rule,
                    self.place(&finding.document.path, finding.span),
                    finding.message
                )
            })
            .collect()
    }

    fn place(&self, file: &Path, span: Span) -> String {
        let text = fs::read_to_string(file).unwrap_or_default();
        format!(
            "{}@{} «{}»",
            path::relative(&self.root, file),
            span.start,
            text.get(span.start..span.end).unwrap_or_default()
        )
    }
}

/// Asserts that a rule fires on just what is marked, and that no other rule raises an error or a warning.
#[track_caller]
pub fn expect(rule: &Rule, text: &str) -> Vec<Finding> {
    let fixture = Fixture::new(text);
    let mut findings = if rule.level == Level::Off {
        fixture.pedantic_findings()
    } else {
        fixture.findings()
    };
    findings.retain(|finding| finding.rule == rule.name || finding.level > Level::Hint);
    let line = |name: &str, file: &Path, span, is_lowered: bool| {
        format!(
            "{name} {}{}",
            fixture.place(file, span),
            if is_lowered { " as a hint" } else { "" }
        )
    };
    let is_lowered = |finding: &Finding| finding.level == Level::Hint && rule.level > Level::Hint;
    let mut found: Vec<String> = findings
        .iter()
        .map(|one| line(one.rule, &one.document.path, one.span, is_lowered(one)))
        .collect();
    let mut marked: Vec<String> = fixture
        .marks
        .iter()
        .map(|mark| {
            line(
                rule.name,
                &mark.0,
                mark.1,
                fixture.hint_marks.contains(mark),
            )
        })
        .collect();
    found.sort();
    marked.sort();
    assert_eq!(
        found,
        marked,
        "{:#?}",
        findings
            .iter()
            .map(|finding| &finding.message)
            .collect::<Vec<_>>()
    );
    findings
}

/// Applies the fix whose title starts so to the first marked finding, and asserts that no alarm is left.
#[track_caller]
pub fn fix(text: &str, title: &str) -> Fixture {
    let fixture = Fixture::new(text);
    let (file, span) = fixture.marks[0].clone();
    let findings = fixture.check(&Index::new(Overrides::default()), Fixes::At(file, span));
    let fixes: Vec<_> = findings.iter().flat_map(|finding| &finding.fixes).collect();
    let titles: Vec<_> = fixes.iter().map(|fix| &fix.title).collect();
    fixture.apply(
        &fixes
            .iter()
            .find(|fix| fix.title.starts_with(title))
            .unwrap_or_else(|| panic!("only {titles:?}"))
            .plan,
    );
    assert_eq!(fixture.alarms(), [""; 0]);
    fixture
}
