//! Which versions of an output are kept, and who made each?

use std::collections::HashSet;
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::review::Original;
use super::{Question, VERSION};
use crate::report::{BOLD, DIM, paint};
use crate::{Snapshot, Target};
use icm_core::error::Result;
use icm_core::history::{Author, Shelf, Unkept, Version, lines, text_to_keep};
use icm_core::runs::{Hash, Records, anchored};
use icm_core::{refuse, review, words};

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct History {
    /// An output, which may have been deleted
    #[serde(rename = "uri")]
    pub output: Target,
    /// Give the text of this version
    #[arg(long, value_name = "NUMBER")]
    pub show: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct HistoryReport {
    version: u32,
    path: String,
    /// The oldest first
    versions: Vec<KeptVersion>,
    /// What is not kept and why, as sentences
    notes: Vec<String>,
    /// What a person's changes are measured against. Null if no earlier text is kept
    original: Option<Original>,
    /// With `show`, the text of that version
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct KeptVersion {
    /// From 1. A version keeps its number, so one that was dropped leaves a gap
    number: u32,
    /// It is `unknown` unless the agent's hook or an editor saw it made
    by: Author,
    /// When it was saved, in UTC, as RFC 3339 spells it
    time: String,
    /// The same in words, such as `5 minutes ago`
    age: String,
    /// Whether the file now holds just this
    current: bool,
    /// Whether it has the text that was last approved
    approved: bool,
    /// How its lines differ from those of the version before, and the first new one
    summary: String,
}

impl Question for History {
    type Answer = HistoryReport;

    fn answer(&self, snapshot: &Snapshot) -> Result<HistoryReport> {
        let output = snapshot.versioned(&self.output)?;
        let (shelf, now) = (
            output.shelf.as_ref(),
            text_to_keep(snapshot.disk(), &output.file),
        );
        let (mut versions, mut before) = (Vec::new(), None);
        let all = shelf.map(Shelf::versions).unwrap_or_default();
        let current =
            (now.as_ref().ok()).and_then(|now| all.iter().rposition(|one| one.holds(now)));
        let workspace = output.workspace.as_ref().map(anchored);
        let entry = workspace
            .as_ref()
            .and_then(|workspace| Records::new(workspace).entry(&output.file));
        let approved = entry.and_then(|entry| Some(entry.approval?.hash));
        for (at, version) in all.iter().enumerate() {
            let text = version.text().unwrap_or_default();
            let original = original(version, &all[..at]);
            versions.push(KeptVersion {
                number: version.number,
                by: original.unwrap_or(version).by(),
                time: humantime::format_rfc3339_seconds(version.time()).to_string(),
                age: age(version.time()),
                current: current == Some(at),
                approved: approved.is_some_and(|hash| hash == Hash::of_text(&text)),
                summary: match original {
                    Some(original) => format!("the same as version {}", original.number),
                    None => summary(before.as_deref(), &text),
                },
            });
            before = Some(text);
        }
        let mut notes = Vec::new();
        match now {
            Ok(_) if versions.is_empty() => notes.push(
                "No version is kept yet; one is kept when the agent writes it, when you save it, and at `done` and `approve`. If you renamed it or its folder by hand, ask for the old path.".to_owned(),
            ),
            Ok(_) if current.is_some() => {}
            Ok(_) => notes.push("It has changed since. Restoring a version keeps that text first.".to_owned()),
            Err(why @ Unkept::Missing) => notes.push(format!("It {why}. Restoring a version brings it back.")),
            Err(why) => notes.push(format!("It {why}, so it is not kept.")),
        }
        let damaged = shelf.map(Shelf::damaged).unwrap_or_default();
        let note = |number| format!("Version {number} is damaged, and cannot be restored.");
        notes.extend(damaged.into_iter().map(note));
        let path = snapshot.show(&output.file);
        let shown = |number| match all
            .iter()
            .find(|one| one.number == number)
            .and_then(Version::text)
        {
            Some(text) => Ok(text),
            None => refuse!(
                NotFound,
                "no version {number} of `{path}` is kept; choose one from its history"
            ),
        };
        let original =
            workspace.and_then(|workspace| review::Original::of(&workspace, &output.file));
        Ok(HistoryReport {
            text: self.show.map(shown).transpose()?,
            original: original.map(Original::from),
            version: VERSION,
            path,
            versions,
            notes,
        })
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        let report = self.answer(snapshot)?;
        if let Some(text) = &report.text {
            return Ok(words::printable(text));
        }
        let mut text = paint(BOLD, &report.path) + "\n";
        let ages = report.versions.iter().map(|version| version.age.len());
        let width = ages.max().unwrap_or(0);
        for version in &report.versions {
            let (number, by, age) = (version.number, version.by.name(), &version.age);
            let mark = match (version.current, version.approved) {
                (true, true) => " (approved) (current)",
                (true, false) => " (current)",
                (false, true) => " (approved)",
                (false, false) => "",
            };
            let summary = paint(DIM, &version.summary);
            text += &format!("{number:>4}  {by:<7}  {age:<width$}  {summary}{mark}\n");
        }
        Ok(report
            .notes
            .iter()
            .fold(text, |text, note| text + note + "\n"))
    }
}

/// The earlier version that has come back, by a restore or an undo, and was then found and kept again.
fn original<'a>(version: &Version, earlier: &'a [Version]) -> Option<&'a Version<'a>> {
    let bytes = (version.by() == Author::Unknown).then(|| version.bytes())??;
    earlier.iter().find(|one| one.holds(&bytes))
}

/// This needs no time zone.
fn age(time: SystemTime) -> String {
    let minutes = time.elapsed().unwrap_or_default().as_secs() as usize / 60;
    let span = match minutes {
        0 => return "just now".to_owned(),
        1..120 => words::count(minutes, "minute"),
        120..2880 => words::count(minutes / 60, "hour"),
        _ => words::count(minutes / 1440, "day"),
    };
    format!("{span} ago")
}

fn summary(before: Option<&str>, text: &str) -> String {
    let old = HashSet::<&str>::from_iter(lines(before.unwrap_or_default()));
    let new = HashSet::<&str>::from_iter(lines(text));
    let added = Vec::from_iter(lines(text).filter(|line| !old.contains(line)));
    let count = |number| words::count(number, "line");
    let change = match (added.len(), old.difference(&new).count()) {
        (all, _) if before.is_none() => count(all),
        (0, 0) => "the same lines".to_owned(),
        (added, 0) => format!("{} added", count(added)),
        (0, removed) => format!("{} removed", count(removed)),
        (added, removed) => format!("{} added, {removed} removed", count(added)),
    };
    match added.first() {
        Some(first) => format!("{change}: {}", words::excerpt(first)),
        None => change,
    }
}
