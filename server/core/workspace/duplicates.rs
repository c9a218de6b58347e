//! The second copies that sync services and file managers leave beside a file: `notes (conflicted copy …).md`,
//! `notes copy.md`. Such a copy never comes with its folder or a pattern, and is no output and no run.

use std::path::{Path, PathBuf};

use crate::index::{Entry, Listing};
use crate::model::Words;
use crate::path;

/// What Finder, Explorer and Google Drive call a copy, without accents.
const COPY: [&str; 9] = [
    "copy",
    "kopie",
    "copie",
    "copia",
    "kopia",
    "kopi",
    "kopio",
    "kopya",
    "копия",
];
/// How the word for a conflict starts, in the languages of Dropbox and Nextcloud.
const CONFLICT: [&str; 6] = [
    "conflict",
    "konflikt",
    "conflit",
    "конфликт",
    "競合",
    "冲突",
];

/// A file or folder that is a second copy of one beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duplicate {
    pub path: PathBuf,
    pub original: PathBuf,
    /// Whether its name says that two machines changed the original at once.
    pub is_conflict: bool,
}

impl Duplicate {
    /// What it is, to follow its path in a message.
    pub fn description(&self) -> String {
        let kind = if self.is_conflict {
            "a conflicted copy"
        } else {
            "a copy"
        };
        format!("{kind} of `{}`", path::name(&self.original))
    }
}

/// Those of a folder's entries that are duplicates, in the order of their names.
pub(super) fn among(folder: &Path, listing: &Listing) -> Vec<Duplicate> {
    let found = listing.entries.iter().filter_map(|entry| {
        let (original, is_conflict) = original_of(listing, entry)?;
        Some(Duplicate {
            path: folder.join(&*entry.name),
            original: folder.join(&*original.name),
            is_conflict,
        })
    });
    found.collect()
}

/// The entry that another is a copy of, and whether that came of a conflict.
fn original_of<'a>(listing: &'a Listing, entry: &Entry) -> Option<(&'a Entry, bool)> {
    let name = &*entry.name;
    let beside = |name: &str| {
        listing
            .get(name)
            .filter(|other| other.is_folder == entry.is_folder)
    };
    if let Some((copy, rest)) = name.split_once(' ')
        && is_word_for_copy(copy)
        && let Some(original) = rest.split_once(' ').and_then(|(_of, rest)| beside(rest))
    {
        return Some((original, false));
    }
    let extension = path::extension(name).filter(|_| !entry.is_folder);
    let (stem, ending) = name.split_at(name.len() - extension.map_or(0, |found| found.len() + 1));
    stem.rmatch_indices([' ', '(', '.', '_', '-'])
        .find_map(|(at, _)| {
            let (start, tag) = stem.split_at(at);
            let is_conflict = marks_a_conflict(tag);
            // iCloud writes `notes 2.md`. With a `notes 1.md`, or on a folder, that is a person's own numbering.
            let is_second = !entry.is_folder
                && matches!(tag.as_bytes(), [b' ', b'2'..=b'9'])
                && !start.rsplit(' ').next().is_some_and(is_word_for_copy)
                && beside(&format!("{start} 1{ending}")).is_none();
            if !(is_conflict || is_second || marks_a_copy(tag)) {
                return None;
            }
            Some((beside(&format!("{start}{ending}"))?, is_conflict))
        })
}

fn is_word_for_copy(word: &str) -> bool {
    COPY.contains(&Words::new(word).as_str())
}

fn is_number(word: &str) -> bool {
    (1..=2).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// ` copy`, ` copy 2`, ` - Copy (2)`, ` (copy)` or ` (1)`. In `landing-copy.md`, copy is what a writer writes.
fn marks_a_copy(tag: &str) -> bool {
    if !tag.starts_with([' ', '(']) {
        return false;
    }
    let words = Words::new(tag);
    let names_a_copy = |word: &str| COPY.contains(&word);
    (tag.ends_with(')') || words.iter().any(names_a_copy))
        && !words.is_empty()
        && words
            .iter()
            .all(|word| is_number(word) || names_a_copy(word))
}

fn marks_a_conflict(tag: &str) -> bool {
    // Syncthing, and ownCloud and Nextcloud of old.
    let before_a_time = [".sync-conflict-", "_conflict-"]
        .iter()
        .find_map(|mark| tag.strip_prefix(mark));
    if let Some(time) = before_a_time {
        return time.starts_with(|c: char| c.is_ascii_digit());
    }
    if let Some(computer) = tag.strip_prefix('-') {
        return is_a_computers_name(computer);
    }
    if !(tag.trim_start().starts_with(['(', '[']) && tag.ends_with([')', ']'])) {
        return false;
    }
    // `(conflict of interest)` is a title. A sync service gives a date, or uses no words but its own.
    let tag = tag.to_lowercase();
    let is_conflict = |text: &str| CONFLICT.iter().any(|word| text.contains(word));
    let is_stock = |word: &str| is_conflict(word) || ["copy", "case"].contains(&word);
    is_conflict(&tag)
        && (tag.contains(|c: char| c.is_ascii_digit()) || Words::new(&tag).iter().all(is_stock))
}

/// OneDrive adds the computer's name and nothing else, so only the names that systems give themselves can be told.
fn is_a_computers_name(name: &str) -> bool {
    if name == "CONFLICT" || name.starts_with("CONFLICT-") {
        return true;
    }
    let serial = ["DESKTOP-", "LAPTOP-", "WIN-"]
        .iter()
        .find_map(|start| name.strip_prefix(start));
    let mut words = name.split([' ', '-']).skip(1);
    let is_in_capitals = || !name.contains(char::is_lowercase);
    serial.is_some_and(|serial| serial.len() >= 6 && is_in_capitals())
        || name.starts_with("MacBook")
        || words.any(|word| ["MacBook", "iMac", "Mac", "MBP", "PC", "LAPTOP"].contains(&word))
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    /// What each name is, where all lie beside `notes.md`.
    fn descriptions(names: &[&str]) -> Vec<Option<String>> {
        let files: String = names.iter().map(|name| format!("//- a/{name}\n")).collect();
        let fixture = Fixture::new(&format!("//- CONTEXT.md\n//- a/notes.md\n{files}"));
        let (workspace, folder) = (fixture.workspace(), fixture.root.join("a"));
        let describe = |name| Some(workspace.files.duplicate(&folder.join(name))?.description());
        names.iter().map(describe).collect()
    }

    #[test]
    fn each_sync_service_has_its_mark() {
        let names = [
            "notes (Ann's conflicted copy 2026-03-02).md",
            "notes (Ann's MacBook (2)'s conflicted copy 2026-03-02 (1)).md",
            "notes (In Konflikt stehende Kopie von Ann 2026-03-02).md",
            "notes (conflicted copy 2026-03-02 081500).md",
            "notes (Case Conflict).md",
            "notes [Conflict].md",
            "notes_conflict-20260302-081500.md",
            "notes.sync-conflict-20260302-081500-ABCDEF1.md",
            "notes-DESKTOP-4F7K2QA.md",
            "notes-LAPTOP-4F7K2QA9-2.md",
            "notes-Ann’s MacBook Air.md",
        ];
        for (name, found) in names.iter().zip(descriptions(&names)) {
            let expected = Some("a conflicted copy of `notes.md`");
            assert_eq!(found.as_deref(), expected, "{name}");
        }
    }

    #[test]
    fn each_file_manager_has_its_mark() {
        let names = [
            "notes copy.md",
            "notes copy 2.md",
            "notes - Copy (3).md",
            "notes - Kopie.md",
            "notes cópia.md",
            "notes (1).md",
            "notes(2).md",
            "notes 2.md",
            "Copy of notes.md",
        ];
        for (name, found) in names.iter().zip(descriptions(&names)) {
            assert_eq!(found.as_deref(), Some("a copy of `notes.md`"), "{name}");
        }
    }

    #[test]
    fn a_name_that_a_person_chose_is_no_copy() {
        let names = [
            "notes-copy.md",
            "notes copy deck.md",
            "notes (conflict of interest).md",
            "notes (2026).md",
            "notes 1.md",
            "notes 2.md",
            "notes-2.md",
            "notes-DRAFT.md",
            "notes copy.txt",
            "website copy.md",
        ];
        assert_eq!(descriptions(&names), [const { None }; 10]);
    }
}
