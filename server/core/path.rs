//! Paths as values: normalising them, comparing names, and spelling one relative to another.
//! Only [`canonical`] asks the disk.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// What a shell's completion puts after a folder's name, on any system.
pub const SLASHES: [char; 2] = ['/', '\\'];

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

/// The path with its links resolved, in the disk's own letter case.
#[expect(clippy::disallowed_methods)]
pub fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = std::fs::canonicalize(path)?;
    Ok(real.to_str().and_then(without_verbatim).unwrap_or(real))
}

/// Windows puts `\\?\` before a canonical path. dunce leaves it on one of over 260 characters, which would then
/// not lie within its own folder. The standard library puts it back where it is needed.
fn without_verbatim(path: &str) -> Option<PathBuf> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}").into()),
        None => rest.get(1..)?.starts_with(':').then(|| rest.into()),
    }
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
        let path = self.as_os_str().as_encoded_bytes();
        let Some((start, rest)) = path.split_at_checked(folder.len()) else {
            return false;
        };
        // Windows has two separators, and `Path::join` keeps whichever it is given.
        let is_alike = |(a, b)| a == b || (is_separator(a) && is_separator(b));
        (rest.first().is_none_or(is_separator) || folder.last().is_some_and(is_separator))
            && (start == folder || (cfg!(windows) && start.iter().zip(folder).all(is_alike)))
    }
}

/// The names in a path written with `/`, without empty ones and `.`.
pub fn segments(written: &str) -> impl DoubleEndedIterator<Item = &str> {
    written
        .split(['/'])
        .filter(|segment| !matches!(*segment, "" | "."))
}

/// Where a path written with `/` leads from `base`.
pub fn join(base: &Path, written: &str) -> PathBuf {
    let (mut start, mut segments) = (base, segments(written).peekable());
    while segments.next_if_eq(&"..").is_some() {
        start = parent(start);
    }
    let mut joined = with_room(start, written.len());
    for segment in segments {
        match segment {
            ".." => _ = joined.pop(),
            name => push(&mut joined, name.as_ref()),
        }
    }
    joined
}

/// [`Path::cmp`] for paths that have no `.` and no doubled separator. It is several times quicker.
pub fn order(one: &Path, other: &Path) -> std::cmp::Ordering {
    let [one, other] = [one, other].map(|path| path.as_os_str().as_encoded_bytes());
    let alike = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    // A name that ends here comes before one that goes on.
    let rank = |byte: &u8| (!std::path::is_separator((*byte).into()), *byte);
    one.get(alike).map(rank).cmp(&other.get(alike).map(rank))
}

/// A copy to which so many bytes of names can be added without moving it.
pub fn with_room(path: &Path, bytes: usize) -> PathBuf {
    let mut copy = OsString::with_capacity(path.as_os_str().len() + bytes + 1);
    copy.push(path);
    copy.into()
}

/// [`PathBuf::push`] for a name that someone wrote. On Windows that one takes `c:` or `Q:notes` for a drive, and
/// drops all that came before.
pub fn push(path: &mut PathBuf, name: &OsStr) {
    let path = path.as_mut_os_string();
    let last = path.as_encoded_bytes().last();
    if last.is_some_and(|&byte| !std::path::is_separator(byte.into())) {
        path.push(MAIN_SEPARATOR_STR);
    }
    path.push(name);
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

/// How many `../` lead from a folder towards a path.
pub fn steps_up(folder: &Path, target: &Path) -> usize {
    relative(folder, target).matches("../").count()
}

/// Where the last name of a path starts, unless the path is one that only the standard library should take apart.
/// That parses a path anew for each question, which was a quarter of a keystroke.
fn last_name_at(bytes: &[u8]) -> Option<usize> {
    let is_separator = |byte: &u8| *byte == b'/' || (cfg!(windows) && *byte == b'\\');
    let slash = bytes.iter().rposition(is_separator)?;
    let (before, name) = (&bytes[..slash], &bytes[slash + 1..]);
    let is_a_share = bytes.get(1).is_some_and(is_separator);
    let follows_a_name = before
        .last()
        .is_some_and(|byte| !is_separator(byte) && !b":.".contains(byte));
    (follows_a_name && !is_a_share && !matches!(name, b"" | b"." | b"..")).then_some(slash + 1)
}

/// The last name of a path; empty for a root.
pub fn name(path: &Path) -> &str {
    let bytes = path.as_os_str().as_encoded_bytes();
    let name = match last_name_at(bytes) {
        Some(at) => str::from_utf8(&bytes[at..]).ok(),
        None => path.file_name().and_then(OsStr::to_str),
    };
    name.unwrap_or_default()
}

/// [`Path::ancestors`], but quicker.
pub fn ancestors(path: &Path) -> impl Iterator<Item = &Path> + Clone {
    std::iter::successors(Some(path), |path| above(path))
}

/// [`Path::parent`], but quicker.
fn above(path: &Path) -> Option<&Path> {
    let Some(name_at) = last_name_at(path.as_os_str().as_encoded_bytes()) else {
        return path.parent();
    };
    #[cfg(unix)]
    let folder: Option<&OsStr> = Some(std::os::unix::ffi::OsStrExt::from_bytes(
        &path.as_os_str().as_encoded_bytes()[..name_at - 1],
    ));
    #[cfg(not(unix))]
    let folder = path.to_str().map(|text| OsStr::new(&text[..name_at - 1]));
    folder.map(Path::new).or_else(|| path.parent())
}

/// A path and the folders above it, up to and including `top`.
pub fn ancestors_within<'a>(path: &'a Path, top: &Path) -> impl Iterator<Item = &'a Path> + Clone {
    ancestors(path).take_while(move |above| above.is_within(top))
}

/// The folder that holds a path; a root holds itself.
pub fn parent(path: &Path) -> &Path {
    above(path).unwrap_or(path)
}

/// The names that lead from a folder down to a path, which lies within it.
pub fn names_below<'a>(
    folder: &Path,
    path: &'a Path,
) -> impl DoubleEndedIterator<Item = &'a str> + Clone + use<'a> {
    let rest = path
        .as_os_str()
        .as_encoded_bytes()
        .get(folder.as_os_str().len()..);
    let rest = rest
        .and_then(|rest| str::from_utf8(rest).ok())
        .unwrap_or_default();
    rest.split(std::path::is_separator)
        .filter(|name| !name.is_empty())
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
    let dot = name.bytes().rposition(|byte| byte == b'.')?;
    let extension = &name[dot + 1..];
    let plausible =
        (1..=10).contains(&extension.len()) && extension.bytes().all(|b| b.is_ascii_alphanumeric());
    (plausible && extension.bytes().any(|b| b.is_ascii_alphabetic())).then_some(extension)
}

pub fn is_markdown(name: &str) -> bool {
    has_extension_among(name, &["md", "markdown", "mdx"])
}

/// Whether a name is that of a Word, PDF or Excel file, whose text has to be converted.
pub fn is_convertible(name: &str) -> bool {
    const ENDINGS: [&str; 11] = [
        "pdf", "docx", "docm", "dotx", "doc", "xlsx", "xlsm", "xlsb", "xltx", "xls", "ods",
    ];
    has_extension_among(name, &ENDINGS)
}

fn has_extension_among(name: &str, known: &[&str]) -> bool {
    extension(name).is_some_and(|found| known.iter().any(|one| found.eq_ignore_ascii_case(one)))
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
    folded(a) == folded(b)
}

/// The one spelling of all the names that are [the same](same_name).
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The one spelling of all the names that are the same on such a disk.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.nfc().flat_map(char::to_lowercase).collect()
}

pub fn is_readme(name: &str) -> bool {
    name.get(.."readme".len())
        .is_some_and(|start| start.eq_ignore_ascii_case("readme"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_order_is_that_of_paths() {
        let names = ["a", "a/b", "a b", "a-b/c", "a.md", "a/b/c", "ab", "A", "é"];
        let paths = names.map(|name| join(Path::new("top"), name));
        for one in &paths {
            for other in &paths {
                assert_eq!(order(one, other), one.cmp(other), "{one:?} {other:?}");
            }
        }
    }

    #[test]
    fn names_and_parents_are_those_of_the_standard_library() {
        for text in [
            "",
            "/",
            "/a",
            "/a/b",
            "/a/b/",
            "/a//b",
            "/a/./b",
            "a/..",
            "a./b",
            "é/ü",
            r"C:\a",
            r"C:\a/b",
            r"\\host\share\a",
        ] {
            let path = Path::new(text);
            assert!(ancestors(path).eq(path.ancestors()), "{text}");
            assert_eq!(name(path), path.file_name().unwrap_or_default(), "{text}");
        }
    }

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

    #[cfg(windows)]
    #[test]
    fn either_separator_ends_a_folder() {
        let within = |folder| Path::new(r"C:\w\stages/01-a").is_within(folder);
        assert_eq!(
            [r"C:\", "C:/w/stages", r"C:\w\stages\01-a", r"D:\w"].map(within),
            [true, true, true, false]
        );
    }

    #[test]
    fn a_written_name_never_starts_the_path_anew() {
        let base = normalize(Path::new("/w"));
        for written in ["c:/a.md", "notes/Q:1.md", r"\\server\share"] {
            let joined = join(&base, written);
            assert!(joined.is_within(&base) && joined != base, "{written}");
        }
    }

    #[test]
    fn a_canonical_path_is_spelled_as_people_spell_it() {
        let long = format!(r"C:\{}\a.md", "x".repeat(255));
        let verbatim = [
            &format!(r"\\?\{long}"),
            r"\\?\UNC\server\share",
            r"\\?\Volume{1}\a",
        ];
        assert_eq!(
            verbatim.map(without_verbatim),
            [Some(long.into()), Some(r"\\server\share".into()), None]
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
