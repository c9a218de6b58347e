//! Reading what version 1 kept: up to three files for each output, with its text and the headings of its inputs.
//!
//! They are read where they lie, as entries of today's kind. The next change to a workspace's records migrates them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::hash::{Hash, sections_of, text_of};
use super::ledger::Ledger;
use super::reads::{Input, name_to_store};
use super::record::{self, Approval, FOLDER, Fault, Made, Read, Signature};
use crate::workspace::Workspace;
use crate::{path, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Record,
    Copy,
    Approval,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Record, Self::Copy, Self::Approval];

    fn name(self) -> &'static str {
        ["record", "copy", "approval"][self as usize]
    }

    /// The kind of a file in `.icm-records/`, and the name of its output.
    pub fn of(name: &str) -> Option<(Self, &str)> {
        let (output, ending) = name.rsplit_once('.')?;
        let kind = Self::ALL.into_iter().find(|kind| kind.name() == ending)?;
        Some((kind, output))
    }

    pub fn file_of(self, output: &Path) -> PathBuf {
        let name = format!("{}.{}", path::name(output), self.name());
        path::parent(output).join(FOLDER).join(name)
    }

    pub fn exists(self, workspace: &Workspace, output: &Path) -> bool {
        let listing = workspace.files.listing(path::parent(output));
        listing.has(FOLDER) && workspace.files.is_file(&self.file_of(output))
    }
}

/// The text of an output's copy, if that has no merge conflict in it.
pub fn copy_of(workspace: &Workspace, output: &Path) -> Option<String> {
    let read = || workspace.index.read_once(&Kind::Copy.file_of(output)).ok();
    let copy = Kind::Copy.exists(workspace, output).then(read)??;
    (!record::has_conflict(&copy.text)).then_some(copy.text)
}

/// One section that was read. A text that was read twice is there once.
#[derive(Debug)]
struct Line {
    hash: Hash,
    path: String,
    title: String,
}

/// A record, or an approval, which has no lines.
#[derive(Debug)]
pub struct Stored {
    pub output: Hash,
    lines: Vec<Line>,
}

impl Stored {
    pub fn of(workspace: &Workspace, output: &Path, kind: Kind) -> Option<Result<Self, Fault>> {
        kind.exists(workspace, output).then(|| {
            let document = workspace.index.read_once(&kind.file_of(output));
            Self::parse(&document.map_err(|_| Fault::Damaged)?.text, kind)
        })
    }

    pub fn parse(text: &str, kind: Kind) -> Result<Self, Fault> {
        if record::has_conflict(text) {
            return Err(Fault::Conflicted);
        }
        let mut rows = text
            .split(['\n', '\r'])
            .filter(|row| !row.trim().is_empty());
        if rows.next().map(str::trim_end) != Some(&format!("icm-{} 1", kind.name())) {
            return Err(Fault::Damaged);
        }
        let (mut output, mut lines) = (None, Vec::new());
        for row in rows {
            let (key, rest) = row.split_once(' ').ok_or(Fault::Damaged)?;
            let (digits, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            let hash = Hash::parse(digits).ok_or(Fault::Damaged)?;
            let (path, title) = rest.split_once(" # ").unwrap_or((rest, ""));
            match (key, path.trim()) {
                _ if rest.contains(words::is_unprintable) => return Err(Fault::Damaged),
                ("output", "") if output.is_none() => output = Some(hash),
                ("read", path) if !path.is_empty() => lines.push(Line {
                    hash,
                    path: path.to_owned(),
                    title: title.trim().to_owned(),
                }),
                _ => return Err(Fault::Damaged),
            }
        }
        let output = output.ok_or(Fault::Damaged)?;
        Ok(Self { output, lines })
    }

    /// The record in today's terms, as stale or as fresh as version 1 finds it. That knew neither the order of the
    /// sections nor some of the inputs, so for an input in which it finds no change, the text as it stands is taken.
    pub fn made(mut self, workspace: &Workspace, ledger: &Ledger, now: &[Input]) -> Made {
        let mut by_path: BTreeMap<&str, Vec<&Line>> = BTreeMap::new();
        for line in &mut self.lines {
            line.hash = ledger.oldest(line.hash);
        }
        for line in &self.lines {
            by_path.entry(&line.path).or_default().push(line);
        }
        let read_then: BTreeSet<Hash> = self.lines.iter().map(|line| line.hash).collect();
        let read_now: BTreeSet<Hash> = now.iter().flat_map(Input::hashes).collect();
        let is_all_there = |lines: &[&Line]| lines.iter().all(|line| read_now.contains(&line.hash));
        // A file may have been read whole that no longer is, and a text over the limit was hashed as bytes.
        let is_the_whole = |file: &Path, lines: &[&Line]| {
            let whole: BTreeSet<Hash> = match text_of(workspace, file) {
                Some(document) if path::is_markdown(path::name(file)) => {
                    let sections = sections_of(&document.text).into_iter();
                    sections
                        .map(|section| ledger.oldest(section.hash))
                        .collect()
                }
                Some(document) => [Hash::of_text(&document.text)].into(),
                None => Hash::of_bytes(workspace, file).into_iter().collect(),
            };
            !lines.is_empty()
                && lines.iter().all(|line| whole.contains(&line.hash))
                && whole.is_subset(&read_then)
        };
        let as_it_was = |file: &Path, lines: &[&Line]| Read {
            file: name_to_store(workspace, file),
            sections: lines.iter().map(|line| line.hash).collect(),
        };

        let mut reads = Vec::new();
        for input in now {
            let lines = by_path.remove(&*workspace.show(&input.file));
            let lines = lines.unwrap_or_default();
            let was_unwatched =
                lines.is_empty() && !(input.is_declared && workspace.files.is_inside(&input.file));
            let is_in_its_place = |title: &str, hash: Hash| {
                let mut there = lines.iter().filter(|line| line.title == title).peekable();
                there.peek().is_none() || there.any(|line| line.hash == hash)
            };
            let is_unchanged = is_all_there(&lines)
                && input.sections.iter().all(|section| {
                    read_then.contains(&section.hash)
                        && is_in_its_place(&section.title, section.hash)
                });
            if was_unwatched || is_unchanged || is_the_whole(&input.file, &lines) {
                reads.push(input.to_read(workspace));
            } else if !lines.is_empty() {
                reads.push(as_it_was(&input.file, &lines));
            }
        }
        for (name, lines) in by_path.iter().filter(|(_, lines)| !is_all_there(lines)) {
            let file = path::join(workspace.root(), name);
            reads.extend((!is_the_whole(&file, lines)).then(|| as_it_was(&file, lines)));
        }
        Made {
            hash: self.output,
            reads,
        }
    }
}

/// The approvals of one stage's outputs in one run, from the hash that each had, if any.
pub(super) fn approvals(
    workspace: &Workspace,
    outputs: &[PathBuf],
    mut hashes: Vec<Option<Hash>>,
) -> Vec<Option<Approval>> {
    let is_approved = hashes.iter().any(Option::is_some);
    for (output, hash) in outputs.iter().zip(&mut hashes).filter(|_| is_approved) {
        // A README or a file among the project's own was no output then, and a text over the limit was hashed as bytes.
        let stands = match hash {
            Some(hash) => Hash::of_bytes(workspace, output) == Some(*hash),
            None => path::is_readme(path::name(output)) || !workspace.folders.is_product(output),
        };
        if stands {
            *hash = Hash::of_file(workspace, output);
        }
    }
    let together = Hash::of_all(hashes.iter().flatten().copied());
    let approval = |hash: Option<Hash>| {
        hash.map(|hash| Approval {
            hash,
            together,
            signature: Signature::default(),
        })
    };
    hashes.into_iter().map(approval).collect()
}
