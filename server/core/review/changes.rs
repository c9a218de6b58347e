//! The text that an output had before a person's edits, and what has changed since, word by word.
//!
//! Only an editor that saw the typing knows that a change is a person's, and only a hook that a text is the agent's.
//! Anything else is of an unknown author, and is said to be.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::history::{Author, Version, text_to_keep, versions_of};
use crate::runs::{Hash, Records};
use crate::text::Span;
use crate::trace::{differences, is_rewritten};
use crate::workspace::Workspace;

/// An output before a person's edits.
pub struct Original {
    pub text: String,
    /// The agent, or unknown.
    pub by: Author,
    /// What the output has held since, oldest first. Typing that is not yet saved comes last.
    later: Vec<(Author, String)>,
}

/// One stretch of an output that differs from the original.
pub struct WordChange {
    /// In the output as it is now. It is empty where words were only taken out.
    pub span: Span,
    pub removed: String,
    /// A person, or unknown.
    pub by: Author,
}

impl Original {
    /// `None` where nothing is known of an earlier text.
    pub fn of(workspace: &Workspace, output: &Path) -> Option<Self> {
        let copy = Records::new(workspace).copy_of(output).ok().flatten();
        Self::given(workspace, output, copy)
    }

    /// `copy` is the one that the output's record names.
    pub fn given(workspace: &Workspace, output: &Path, copy: Option<String>) -> Option<Self> {
        let versions = versions_of(workspace, output);
        let text_of = |version: &Version| (version.by(), version.text().unwrap_or_default());
        let mut texts = Vec::from_iter(versions.iter().map(text_of));
        let last_whole = versions.iter().rposition(Version::is_all_the_agents);
        let (mut original, first_later) = match (copy, last_whole) {
            (Some(copy), _) => {
                let hash = Hash::of_text(&copy);
                let same = Vec::from_iter(
                    (0..texts.len()).filter(|&at| Hash::of_text(&texts[at].1) == hash),
                );
                let is_the_agents = |at: &usize| texts[*at].0 == Author::Agent;
                let is_agents_from_the_start =
                    last_whole.is_some() || matches!(texts[..], [(Author::Agent, _), ..]);
                // A copy that no version holds has followed the agent's small edits.
                let is_known =
                    is_agents_from_the_start && (same.is_empty() || same.iter().any(is_the_agents));
                let by = if is_known {
                    Author::Agent
                } else {
                    Author::Unknown
                };
                // Such a copy leaves out what a person typed between those edits, so their saves count too.
                let first_later = same.last().map_or(last_whole.unwrap_or(0), |at| at + 1);
                (Some((by, copy)), first_later)
            }
            (None, Some(at)) => (Some(texts[at].clone()), at + 1),
            (None, None) => match texts.first().filter(|(by, _)| *by != Author::Person) {
                Some(first) => (Some(first.clone()), 1),
                None => (None, 0),
            },
        };
        texts.extend(
            unsaved_typing(workspace, output, &versions).map(|text| (Author::Person, text)),
        );
        let last_watched = texts.iter().rposition(|(by, _)| *by == Author::Agent);
        let mut later: Vec<(Author, String)> = Vec::new();
        for at in first_later..texts.len() {
            let (by, text) = &texts[at];
            // An agent that nobody watched has run again, and a person has gone on from there.
            let starts_anew = *by == Author::Unknown
                && last_watched.is_none_or(|last| at > last)
                && texts
                    .get(at + 1)
                    .is_some_and(|(next, _)| *next == Author::Person)
                && (original.as_ref())
                    .is_none_or(|first| is_rewritten(&later.last().unwrap_or(first).1, text));
            if starts_anew {
                original = Some(texts[at].clone());
                later.clear();
            } else {
                later.push(texts[at].clone());
            }
        }
        original.map(|(by, text)| Self { text, by, later })
    }

    /// Whether a person is known to have edited it.
    pub fn was_edited(&self) -> bool {
        self.later.iter().any(|(by, _)| *by == Author::Person)
    }

    /// Whether a person is known to have left the output with this text.
    pub fn was_edited_to(&self, text: &str) -> bool {
        let latest = self.later.last();
        latest.is_some_and(|(by, latest)| {
            *by == Author::Person && Hash::of_text(latest) == Hash::of_text(text)
        })
    }

    pub fn changes(&self, now: &str) -> Vec<WordChange> {
        let all = differences(&self.text, now);
        let typed = if all.is_empty() {
            FxHashSet::default()
        } else {
            self.typed()
        };
        let describe = |(old, new): (Span, Span)| WordChange {
            span: new,
            removed: self.text[old].to_owned(),
            by: match typed.contains(&(Hash::of_text(&self.text[old]), Hash::of_text(&now[new]))) {
                true => Author::Person,
                false => Author::Unknown,
            },
        };
        all.into_iter().map(describe).collect()
    }

    /// What was taken out and put in by each stretch of a person's saves.
    fn typed(&self) -> FxHashSet<(Hash, Hash)> {
        let (mut typed, mut before) = (FxHashSet::default(), &self.text);
        for saves in self.later.chunk_by(|a, b| a.0 == b.0) {
            let (by, after) = &saves[saves.len() - 1];
            if *by == Author::Person {
                let hashes = |(old, new): (Span, Span)| {
                    (Hash::of_text(&before[old]), Hash::of_text(&after[new]))
                };
                typed.extend(differences(before, after).into_iter().map(hashes));
            }
            before = after;
        }
        typed
    }
}

/// An editor's text, where that has gone on from the latest version and the disk has not.
fn unsaved_typing(workspace: &Workspace, output: &Path, versions: &[Version]) -> Option<String> {
    let (buffer, latest) = (workspace.index.buffer(output)?, versions.last()?);
    let hash = Hash::of_text(&buffer.text);
    // An editor that has not yet reloaded the file still holds an earlier version.
    let is_kept = |version: &Version| {
        version
            .text()
            .is_some_and(|text| Hash::of_text(&text) == hash)
    };
    (latest.holds(&text_to_keep(workspace.index.disk(), output).ok()?)
        && !versions.iter().any(is_kept))
    .then(|| buffer.text.clone())
}
