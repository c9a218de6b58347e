//! URIs and paths. Documents are keyed by path, since one file has many URIs: `c%3A` and `C:`, `é` and `%C3%A9`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use tower_lsp::lsp_types::Url;

const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// The path of a `file:` URI. Other schemes have none, although `git:/a/b.md` looks as if it had.
pub fn to_path(uri: &Url) -> Option<PathBuf> {
    path_text(uri, cfg!(windows)).map(|text| icm_core::path::normalize(Path::new(&text)))
}

/// How the client writes its roots, its drives and the files that it has opened. Some clients compare URIs
/// as text, and would take `C:` from us and their own `c%3A` for two files.
///
/// It grows with each file that is opened, so the copy that a request takes is shared.
#[derive(Clone, Default)]
pub struct Spellings(Arc<HashMap<PathBuf, Url>>);

impl Spellings {
    /// Notes a URI that came from the client, and returns its path.
    pub fn learn(&mut self, uri: &Url) -> Option<PathBuf> {
        let path = to_path(uri)?;
        let drive = uri.path_segments()?.next()?;
        let known = Arc::make_mut(&mut self.0);
        if let Ok(drive) = uri.join(&format!("/{drive}/"))
            && let Some(top) = to_path(&drive).filter(|top| top.parent().is_none())
        {
            known.entry(top).or_insert(drive);
        }
        known.insert(path.clone(), uri.clone());
        Some(path)
    }

    /// The URI of a path, in the client's own letters as far as they are known.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        let known = path
            .ancestors()
            .find_map(|above| Some((self.0.get(above)?, path.strip_prefix(above).ok()?)));
        let Some((start, rest)) = known else {
            return uri_of(path.to_str()?, cfg!(windows));
        };
        let mut text = start.as_str().to_owned();
        for name in rest {
            text.truncate(text.strip_suffix('/').unwrap_or(&text).len());
            text.push('/');
            text.extend(utf8_percent_encode(name.to_str()?, ESCAPED));
        }
        Url::parse(&text).ok()
    }
}

fn path_text(uri: &Url, is_windows: bool) -> Option<String> {
    let path = percent_decode_str(uri.path())
        .decode_utf8()
        .ok()
        .filter(|path| uri.scheme() == "file" && !path.contains('\0'))?;
    match (uri.host_str(), is_windows) {
        (None, false) => Some(path.into_owned()),
        (Some(_), false) => None,
        (Some(host), true) => Some(format!(r"\\{host}{}", path.replace('/', r"\"))),
        (None, true) => {
            let (drive, rest) = path
                .strip_prefix('/')?
                .split_once(':')
                .filter(|(drive, _)| drive.len() == 1)?;
            Some(format!(
                r"{}:\{}",
                drive.to_uppercase(),
                rest.trim_start_matches(['/', '\\']).replace('/', r"\")
            ))
        }
    }
}

fn uri_of(path: &str, is_windows: bool) -> Option<Url> {
    let slashed = match path.strip_prefix(r"\\?\").unwrap_or(path) {
        _ if !is_windows => format!("//{path}"),
        share if share.starts_with(r"UNC\") => format!("/{}", share[3..].replace('\\', "/")),
        share if share.starts_with(r"\\") => share.replace('\\', "/"),
        local => format!("///{}", local.replace('\\', "/")),
    };
    Url::parse(&format!("file:{}", utf8_percent_encode(&slashed, ESCAPED))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(uri: &str, is_windows: bool) -> Option<String> {
        path_text(&Url::parse(uri).unwrap(), is_windows)
    }

    #[test]
    fn every_spelling_of_a_drive_is_one_path() {
        for uri in [
            "file:///c%3A/My%20Notes/a.md",
            "file:///C:/My Notes/a.md",
            "file:///c:/My%20Notes%5Ca.md",
        ] {
            assert_eq!(
                path(uri, true).as_deref(),
                Some(r"C:\My Notes\a.md"),
                "{uri}"
            );
        }
    }

    #[test]
    fn paths_survive_the_round_trip() {
        let windows =
            [r"C:\a b\[slug]#1%.md", r"\\server\share\résumé.md"].map(|path| (path, true));
        for (text, is_windows) in windows.into_iter().chain([
            ("/a b/re\u{301}sume\u{301}?.md", false),
            (r"/a\b.md", false),
        ]) {
            assert_eq!(
                path_text(&uri_of(text, is_windows).unwrap(), is_windows).as_deref(),
                Some(text)
            );
        }
        assert_eq!(
            uri_of(r"\\?\C:\a.md", true).unwrap().as_str(),
            "file:///C:/a.md"
        );
    }

    #[test]
    fn a_file_is_spelled_as_the_client_spells_it_or_its_root() {
        let mut spellings = Spellings::default();
        let mut learn = |uri| spellings.learn(&Url::parse(uri).unwrap()).unwrap();
        let root = learn("file:///c%3A/Q%26A/");
        let opened = learn("file:///c%3A/Q%26A/a%2Bb.md");
        assert_eq!(
            [opened, root.join("x y").join("#1.md")]
                .map(|file| spellings.uri(&file).unwrap().to_string()),
            [
                "file:///c%3A/Q%26A/a%2Bb.md",
                "file:///c%3A/Q%26A/x%20y/%231.md"
            ]
        );
    }

    #[cfg(windows)]
    #[test]
    fn a_drive_is_spelled_as_the_client_spells_it_outside_any_root() {
        for drive in ["c%3A", "c:", "C:"] {
            let mut spellings = Spellings::default();
            spellings.learn(&Url::parse(&format!("file:///{drive}/a/b.md")).unwrap());
            assert_eq!(
                spellings.uri(Path::new(r"C:\c\d.md")).unwrap().as_str(),
                format!("file:///{drive}/c/d.md")
            );
        }
    }

    #[test]
    fn only_files_have_paths() {
        assert_eq!(
            [
                path("git:/a/b.md", false),
                path("untitled:Untitled-1", false)
            ],
            [None, None]
        );
    }
}
