//! Which files git tracks, read from its index. Git need not be installed, and nothing of a stranger's repository is run.

use std::path::{Path, PathBuf};

use super::git::{GitFolders, setting};
use crate::disk::Disk;
use crate::path::{self, Within};

/// Of some files of one folder, those that the repository around them tracks, in any letter case.
pub fn tracked_among(disk: &dyn Disk, files: &[PathBuf]) -> Vec<PathBuf> {
    let top = files.first().and_then(|first| {
        let mut above = path::parent(first).ancestors();
        above.find(|folder| disk.is_taken(&folder.join(".git")))
    });
    let Some(top) = top else { return Vec::new() };
    let git = GitFolders::of(disk, top);
    let format = setting(disk, &git.common.join("config"), "objectformat");
    let hash_length = if format.as_deref() == Some("sha256") {
        32
    } else {
        20
    };
    let folder = path::folded(&path::relative(top, path::parent(&files[0])));
    let mut tracked = Vec::new();
    // A split index keeps most of its entries in a second file.
    let is_an_index = |file: &PathBuf| {
        path::name(file) == "index" || path::name(file).starts_with("sharedindex.")
    };
    for index in disk.paths_in(&git.own).into_iter().filter(is_an_index) {
        visit_names(
            &disk.read(&index).unwrap_or_default(),
            hash_length,
            |name| {
                let name = path::folded(&String::from_utf8_lossy(name));
                if folder == "." || Path::new(&name).is_within(&folder) {
                    tracked.push(name);
                }
            },
        );
    }
    let is_tracked = |file: &&PathBuf| tracked.contains(&path::folded(&path::relative(top, file)));
    files.iter().filter(is_tracked).cloned().collect()
}

/// Reads versions 2 to 4 of the format that `git help gitformat-index` gives, and stops where the bytes make no sense.
fn visit_names(index: &[u8], hash_length: usize, mut visit: impl FnMut(&[u8])) -> Option<()> {
    const HEADER: usize = 12;
    const TIMES_AND_SIZES: usize = 40;
    const HAS_MORE_FLAGS: u8 = 0x40;
    let number_at = |at: usize| Some(u32::from_be_bytes(*index.get(at..)?.first_chunk()?));
    let (is_compressed, count) = (number_at(4)? == 4, number_at(8)?);
    let (mut entry, mut name) = (HEADER, Vec::new());
    for _ in 0..count {
        let flags = entry + TIMES_AND_SIZES + hash_length;
        let mut at = flags
            + if index.get(flags)? & HAS_MORE_FLAGS == 0 {
                2
            } else {
                4
            };
        // Version 4 says how much to drop from the end of the name before, and then gives the rest.
        let dropped = if is_compressed {
            variable_number(index, &mut at)?
        } else {
            name.len()
        };
        name.truncate(name.len().checked_sub(dropped)?);
        let end = at + memchr::memchr(0, index.get(at..)?)?;
        name.extend(&index[at..end]);
        visit(&name);
        let length = end + 1 - entry;
        entry += if is_compressed {
            length
        } else {
            length.next_multiple_of(8)
        };
    }
    Some(())
}

/// Seven bits a byte, the highest first. The eighth says that more follow.
fn variable_number(bytes: &[u8], at: &mut usize) -> Option<usize> {
    let mut number: usize = 0;
    loop {
        let byte = *bytes.get(*at)?;
        *at += 1;
        number += usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(number);
        }
        number = number.checked_add(1)?.checked_mul(0x80)?;
    }
}
