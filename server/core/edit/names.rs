//! The names that a new file or folder may have. A workspace that is made on a Mac is opened on Windows too.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::text::before_first;
use crate::{path, refuse};

const DEVICES: [&str; 4] = ["CON", "PRN", "AUX", "NUL"];
const NUMBERED_DEVICES: [&str; 2] = ["COM", "LPT"];
const LONGEST: usize = 255;

pub(super) fn check(name: &str) -> Result<()> {
    if let Some(mark) = name
        .chars()
        .find(|&c| c.is_control() || "<>:\"|?*\\".contains(c))
    {
        refuse!(
            "Windows does not allow the name `{name}`; leave out the `{}`",
            mark.escape_debug()
        );
    }
    if name.ends_with(['.', ' ']) {
        refuse!("Windows does not allow the name `{name}`; do not end it in a dot or a space");
    }
    let stem = before_first(name, &['.']).trim_end().to_uppercase();
    let is_numbered = |device: &&str| {
        stem.strip_prefix(device)
            .is_some_and(|rest| rest.chars().count() == 1 && rest.chars().all(char::is_numeric))
    };
    if DEVICES.contains(&stem.as_str()) || NUMBERED_DEVICES.iter().any(is_numbered) {
        refuse!("Windows keeps the name `{name}` for a device; choose another");
    }
    if name.len() > LONGEST {
        refuse!(
            "a name can have {LONGEST} bytes at most, and this one has {}; choose a shorter one",
            name.len()
        );
    }
    Ok(())
}

/// A file's name from elsewhere, without what Windows cannot hold and what would hide it or read as a blank.
pub(super) fn cleaned(name: &str) -> String {
    let is_mark = |c: char| c.is_control() || "<>:\"|?*\\[]{}`".contains(c);
    let name = path::composed(name).replace(is_mark, "-");
    let name = name.trim_matches(['.', ' ']);
    match check(name) {
        Ok(()) => name.to_owned(),
        Err(_) => format!("file-{name}"),
    }
}

/// The first of `name`, `name-2`, `name-3` and so on that is not taken.
pub fn first_free(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut free, mut nth) = (name.to_owned(), 1);
    while is_taken(&free) {
        nth += 1;
        free = format!("{name}-{nth}");
    }
    free
}

/// The same for a file in a folder.
pub(super) fn free_file(
    folder: &Path,
    stem: &str,
    ending: &str,
    is_taken: impl Fn(&Path) -> bool,
) -> PathBuf {
    let file = |stem: &str| folder.join(format!("{stem}.{ending}"));
    file(&first_free(stem, |stem| is_taken(&file(stem))))
}

/// On a disk that ignores letter case, each of two such paths seems to be taken by the other.
pub(super) fn differ_in_case_alone(a: &Path, b: &Path) -> bool {
    a.parent() == b.parent() && path::same_ignoring_case(path::name(a), path::name(b))
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn only_names_that_windows_can_hold_pass() {
        for name in [
            "a:b.md",
            "why?.md",
            "draft.",
            "draft ",
            "nul",
            "Aux.md",
            "com1.tar.gz",
            "a\tb",
            &"x".repeat(256),
        ] {
            assert!(check(name).is_err(), "{name}");
        }
        for name in [
            "[client]-log.md",
            "console.md",
            "com10.md",
            ".gitkeep",
            "voz é.md",
        ] {
            assert!(check(name).is_ok(), "{name}");
        }
    }
}
