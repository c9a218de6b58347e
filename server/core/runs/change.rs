//! Comparing what a record says that a stage read with what it would read now.
//!
//! Each file is compared as the sequence of its sections. A file may get another name, but not another's.

use std::path::Path;

use super::hash::{Hash, Section};
use super::ledger::Ledger;
use super::reads::Input;
use super::record::{self, Read};
use crate::path;
use crate::words;
use crate::workspace::Workspace;

/// How the reads of a record differ from the inputs.
pub struct Difference<'a> {
    workspace: &'a Workspace,
    /// The inputs whose text was not read, or was read under the name of another.
    unread: Vec<&'a Input>,
    /// The reads whose text no input has.
    missed: Vec<Read>,
}

impl<'a> Difference<'a> {
    pub fn of(workspace: &'a Workspace, ledger: &Ledger, then: &[Read], now: &'a [Input]) -> Self {
        let mut missed = then.to_vec();
        for hash in missed.iter_mut().flat_map(|read| &mut read.sections) {
            *hash = ledger.oldest(*hash);
        }
        let mut take = |input: &Input, has_the_name: &dyn Fn(&Read) -> bool| {
            let hashes = input.hashes();
            let is_it = |read: &Read| read.sections == hashes && has_the_name(read);
            let at = missed.iter().position(is_it);
            at.map(|at| missed.remove(at)).is_some()
        };
        let mut unread: Vec<&Input> = now.iter().collect();
        unread.retain(|input| !take(input, &|read| input.is_called(workspace, &read.file)));
        unread.retain(|input| {
            let has_an_old_name = then
                .iter()
                .any(|read| input.is_called(workspace, &read.file));
            has_an_old_name || !take(input, &|_| true)
        });
        Self {
            workspace,
            unread,
            missed,
        }
    }

    /// Whether a read is of a file that git ignores and that is not here, as in a clone.
    fn is_unseen(&self, read: &Read) -> bool {
        let workspace = self.workspace;
        let file = path::join(workspace.root(), &read.file);
        let is_called = |input: &&Input| input.is_called(workspace, &read.file);
        (record::is_hidden(&read.file) && !self.unread.iter().any(is_called))
            || (!workspace.files.exists(&file) && workspace.is_git_ignored(&file))
    }

    /// The reads that a new record has to keep, for where their files are.
    pub fn unseen(&self) -> impl Iterator<Item = Read> {
        let unseen = self.missed.iter().filter(|read| self.is_unseen(read));
        unseen.map(|read| Read {
            file: if record::is_hidden(&read.file) {
                read.file.clone()
            } else {
                record::hidden(&read.file)
            },
            sections: read.sections.clone(),
        })
    }

    /// The first change, if there is any.
    pub fn describe(&self) -> Option<String> {
        self.describe_quoting(&|_| true)
    }

    /// It names the section that has changed only in a file that it may quote.
    pub fn describe_quoting(&self, may_quote: &dyn Fn(&Path) -> bool) -> Option<String> {
        let workspace = self.workspace;
        if let Some(input) = self.unread.first() {
            let name = format!("`{}`", workspace.show(&input.file));
            return Some(match self.earlier_read_of(input) {
                Some(read) => describe_change(
                    &name,
                    &read.sections,
                    &input.sections,
                    may_quote(&input.file),
                ),
                None => format!("{name} is new"),
            });
        }
        // A stage that works for all runs at once is not behind because one of them has been closed.
        let is_missed = |read: &&Read| {
            let is_gone = !workspace
                .files
                .exists(&path::join(workspace.root(), &read.file));
            !(self.is_unseen(read) || (is_gone && workspace.closed.has_taken(&read.file)))
        };
        let read = self.missed.iter().find(is_missed)?;
        let name = words::one_line(&read.file);
        let file = path::join(workspace.root(), &read.file);
        Some(if workspace.index.disk().is_file(&file) {
            format!("`{name}` is no longer among its inputs")
        } else {
            format!("`{name}` is gone")
        })
    }

    /// The file may have been renamed or moved since.
    fn earlier_read_of(&self, input: &Input) -> Option<&Read> {
        let hashes = input.hashes();
        let likeness = |read: &Read| {
            (
                input.is_called(self.workspace, &read.file),
                read.sections
                    .iter()
                    .filter(|hash| hashes.contains(hash))
                    .count(),
                read.file.rsplit('/').next() == Some(path::name(&input.file)),
            )
        };
        let likest = self.missed.iter().max_by_key(|read| likeness(read));
        likest.filter(|read| likeness(read) != (false, 0, false))
    }
}

/// A record has no headings, so the section is named as the text has it now.
fn describe_change(file: &str, then: &[Hash], now: &[Section], may_quote: bool) -> String {
    if then == [Hash::UNKNOWN] {
        return format!("{file} may have changed since it was written");
    }
    let hashes: Vec<Hash> = now.iter().map(|section| section.hash).collect();
    let same = then.iter().zip(&hashes).take_while(|(a, b)| a == b).count();
    let (then, hashes) = (&then[same..], &hashes[same..]);
    if then.ends_with(hashes) {
        return format!("{file} has lost a section");
    }
    let verb = if hashes.ends_with(then) {
        "is new"
    } else if Hash::of_all(then.iter().copied()) == Hash::of_all(hashes.iter().copied()) {
        "has moved"
    } else {
        "has changed"
    };
    match now[same].title.as_str() {
        title if may_quote && !title.is_empty() => format!("\"{title}\" in {file} {verb}"),
        _ => format!("{file} has changed"),
    }
}
