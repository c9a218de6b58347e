//! What the guards remember from one hook to the next, so that nothing is done, asked or said twice.
//!
//! It is one small file of hashes for each workspace. Losing it costs one more question, so a file that is damaged or
//! of another version is started anew.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::disk::{Disk, private};
use crate::error::Result;
use crate::runs::Hash;
use crate::workspace::Workspace;
use crate::{path, refuse};

const FOLDER: &str = ".icm/guards";
const VERSION: u32 = 1;
/// How many of each kind are kept. The oldest go first.
const CALLS: usize = 200;
const FACTS: usize = 2_000;
const COMMANDS: usize = 16;

/// The nearest folder at or above a path in which the guards have been at work.
pub fn project_watched<'a>(disk: &dyn Disk, path: &'a Path) -> Option<&'a Path> {
    (path.ancestors()).find(|above| disk.is_taken(&path::join(above, FOLDER)))
}

/// The workspace as it was just before a command.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct BeforeCommand {
    pub call: Hash,
    pub time: SystemTime,
    pub outputs: usize,
    pub findings: Vec<Hash>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Stored {
    version: u32,
    calls: VecDeque<Hash>,
    facts: VecDeque<Hash>,
    commands: VecDeque<BeforeCommand>,
}

pub(super) struct Memory {
    project: PathBuf,
    file: PathBuf,
    saved: Stored,
    now: Stored,
}

/// One hash for a list of words.
pub(super) fn mark(words: &[&str]) -> Hash {
    Hash::of_text(&format!("{words:?}"))
}

fn add<T>(list: &mut VecDeque<T>, item: T, most: usize) {
    list.push_back(item);
    list.drain(..list.len().saturating_sub(most));
}

impl Memory {
    pub fn of(workspace: &Workspace) -> Self {
        let name = Hash::of_text(&path::relative(&workspace.project, workspace.root()));
        let file = path::join(&workspace.project, FOLDER).join(format!("{name}.json"));
        let bytes = workspace.index.disk().read(&file).unwrap_or_default();
        let stored = serde_json::from_slice(&bytes).ok();
        let fresh = Stored {
            version: VERSION,
            ..Stored::default()
        };
        let saved = (stored.filter(|stored: &Stored| stored.version == VERSION)).unwrap_or(fresh);
        Self {
            project: workspace.project.clone(),
            file,
            now: saved.clone(),
            saved,
        }
    }

    /// Says whether this hook is the first to come for a half of a call.
    pub fn claim(&mut self, call: Hash) -> bool {
        let is_first = !self.now.calls.contains(&call);
        if is_first {
            add(&mut self.now.calls, call, CALLS);
        }
        is_first
    }

    pub fn knows(&self, fact: Hash) -> bool {
        self.now.facts.contains(&fact)
    }

    /// Says whether it is new.
    pub fn learn(&mut self, fact: Hash) -> bool {
        let is_new = !self.knows(fact);
        if is_new {
            add(&mut self.now.facts, fact, FACTS);
        }
        is_new
    }

    pub fn put_command(&mut self, before: BeforeCommand) {
        self.take_command(before.call);
        add(&mut self.now.commands, before, COMMANDS);
    }

    pub fn take_command(&mut self, call: Hash) -> Option<BeforeCommand> {
        let at = self.now.commands.iter().position(|one| one.call == call)?;
        self.now.commands.remove(at)
    }

    pub fn save(&self, disk: &dyn Disk) -> Result<()> {
        if self.now == self.saved {
            return Ok(());
        }
        let write = || {
            private::make_folder(disk, &self.project, path::parent(&self.file))?;
            private::replace(disk, &self.file, &serde_json::to_vec(&self.now)?, None)
        };
        if let Err(error) = write() {
            refuse!(
                "could not write to `{FOLDER}` ({error}); delete that folder, or check its permissions"
            );
        }
        Ok(())
    }
}
