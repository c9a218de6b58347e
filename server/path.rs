//! Paths as values: normalising them, comparing names, and spelling one relative to another. No I/O.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The path without `.` and `..`.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// [`Path::starts_with`] for normalised paths. That one parses both each time, which was a fifth of a keystroke.
pub trait Within {
    /// Whether this is the folder, or lies under it.
    fn is_within(&self, folder: impl AsRef<Path>) -> bool;
}

impl Within for Path {
    fn is_within(&self, folder: impl AsRef<Path>) -> bool {
        let folder = folder.as_ref().as_os_str().as_encoded_bytes();
        let is_separator = |byte: &u8| std::path::is_separator(char::from(*byte));
        let rest = self.as_os_str().as_encoded_bytes().strip_prefix(folder);
        rest.is_some_and(|rest| {
            rest.first().is_none_or(is_separator) || folder.last().is_some_and(is_separator)
        })
    }
}

/// The names in a path written with `/`, without empty ones and `.`.
pub fn segments(written: &str) -> impl DoubleEndedIterator<Item = &str> {
    written
        .split('/')
        .filter(|segment| !matches!(*segment, "" | "."))
}

/// Where a path written with `/` leads from `base`.
pub fn join(base: &Path, written: &str) -> PathBuf {
    let mut joined = base.to_owned();
    for segment in segments(written) {
        match segment {
            ".." => _ = joined.pop(),
            name => joined.push(name),
        }
    }
    joined
}

/// How to write `target` from the folder `base`, with `/`.
pub fn relative(base: &Path, target: &Path) -> String {
    let shared = base
        .components()
        .zip(target.components())
        .take_while(|(a, b)| a == b)
        .count();
    if shared == 0 {
        return target.to_string_lossy().replace('\\', "/");
    }
    let up = base.components().skip(shared).map(|_| Cow::Borrowed(".."));
    let down = target
        .components()
        .skip(shared)
        .map(|component| component.as_os_str().to_string_lossy());
    let spelled = up.chain(down).collect::<Vec<_>>().join("/");
    if spelled.is_empty() {
        ".".to_owned()
    } else {
        spelled
    }
}

/// The last name of a path; empty for a root.
pub fn name(path: &Path) -> &str {
    match path.to_str() {
        Some(text) if cfg!(unix) => text.rsplit_terminator('/').next().unwrap_or_default(),
        _ => path
            .file_name()
            .and_then(|name| name.to_str())
            .unwrap_or_default(),
    }
}

/// The folder that holds a path; a root holds itself.
pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// `path` after `from` has become `to`, if it is `from` or lies under it.
pub fn rebase(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    let rest = path.strip_prefix(from).ok()?;
    Some(if rest.as_os_str().is_empty() {
        to.to_owned()
    } else {
        to.join(rest)
    })
}

/// The extension of a name, if it ends in something that looks like one.
pub fn extension(name: &str) -> Option<&str> {
    let (_, extension) = name.rsplit_once('.')?;
    let plausible =
        (1..=10).contains(&extension.len()) && extension.bytes().all(|b| b.is_ascii_alphanumeric());
    (plausible && extension.bytes().any(|b| b.is_ascii_alphabetic())).then_some(extension)
}

pub fn is_markdown(name: &str) -> bool {
    extension(name).is_some_and(|found| {
        ["md", "markdown", "mdx"]
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}

/// Whether two names are the same. macOS stores `é` as two code points and people type it as one.
pub fn same_name(a: &str, b: &str) -> bool {
    a == b || (!a.is_ascii() && !b.is_ascii() && a.nfc().eq(b.nfc()))
}

/// Whether two names are the same on a disk that ignores letter case.
pub fn same_ignoring_case(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    a.nfc()
        .flat_map(char::to_lowercase)
        .eq(b.nfc().flat_map(char::to_lowercase))
}

pub fn is_readme(name: &str) -> bool {
    name.get(.."readme".len())
        .is_some_and(|start| start.eq_ignore_ascii_case("readme"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_one_path_from_another() {
        let spell = |base, target| relative(Path::new(base), Path::new(target));
        assert_eq!(
            spell("/w/stages/01-a", "/w/shared/voice.md"),
            "../../shared/voice.md"
        );
        assert_eq!(spell("/w", "/w"), ".");
    }

    #[test]
    fn a_path_is_within_whole_names_only() {
        let within = |folder| Path::new("/w/stages/01-a").is_within(folder);
        assert_eq!(
            ["/", "/w/stages", "/w/stages/01-a", "/w/stage", "/x"].map(within),
            [true, true, true, false, false]
        );
    }

    #[test]
    fn decomposed_and_composed_names_are_one() {
        assert!(same_name("re\u{301}sume\u{301}.md", "résumé.md"));
        assert!(same_ignoring_case("RE\u{301}SUME\u{301}.md", "résumé.md"));
        assert!(!same_name("Résumé.md", "résumé.md"));
    }

    #[test]
    fn a_version_has_no_extension() {
        assert_eq!(
            [extension("v0.1.2"), extension("a.mp4")],
            [None, Some("mp4")]
        );
    }
}
