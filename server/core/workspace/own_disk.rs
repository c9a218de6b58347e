//! Paths into their author's own disk, whose tail may fit the project all the same.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::model::Document;
use crate::path;
use crate::syntax::{InlineKind, inlines};
use crate::text::Span;

const OPENINGS: [&str; 5] = ["file:", "/Users/", "/home/", "/mnt/", "~/"];
/// How many names of a path lead up to and into a home's own entries: `/home/me/.config`.
const HOME_DEPTH: usize = 3;

/// An absolute path or a `file:` link, and the file or folder of the project that it ends in.
pub struct OwnDiskPath {
    pub span: Span,
    pub target: PathBuf,
    pub is_link: bool,
}

impl Workspace {
    pub fn own_disk_paths(&self, document: &Document) -> Vec<OwnDiskPath> {
        let (text, outline) = (document.text.as_str(), document.outline());
        let mut found = Vec::new();
        let project = self.project.to_string_lossy();
        if !OPENINGS
            .iter()
            .chain(&[":\\", ":/", &project])
            .any(|opening| text.contains(opening))
        {
            return found;
        }
        for inline in outline
            .stretches()
            .flat_map(|stretch| inlines(text, stretch))
        {
            let stretch = &text[inline.span];
            let candidates: Vec<&str> = match inline.kind {
                InlineKind::Code | InlineKind::Link => {
                    vec![stretch.split('#').next().unwrap_or(stretch)]
                }
                InlineKind::Plain => stretch
                    .split_whitespace()
                    .map(|word| word.trim_matches(['.', ',', ';', '(', ')', '*']))
                    .collect(),
                _ => continue,
            };
            for written in candidates {
                if (is_absolute(written) || Path::new(written).starts_with(&self.project))
                    && let Some(target) = self.fit_tail(written)
                {
                    found.push(OwnDiskPath {
                        span: Span::of(written, text),
                        target,
                        is_link: inline.kind == InlineKind::Link,
                    });
                }
            }
        }
        found
    }

    /// The longest tail that exists. A name alone fits only after its folder's own, since any project may have it.
    fn fit_tail(&self, written: &str) -> Option<PathBuf> {
        let decoded = percent_encoding::percent_decode_str(written)
            .decode_utf8_lossy()
            .replace('\\', "/");
        let names: Vec<&str> = path::segments(&decoded).collect();
        // What lies in a hidden folder of a home is a tool's own.
        if names.contains(&"..")
            || names
                .iter()
                .take(HOME_DEPTH)
                .any(|name| name.starts_with('.'))
        {
            return None;
        }
        for start in 1..names.len() {
            for base in [self.root(), &self.project] {
                let is_telling = names.len() - start > 1 || names[start - 1] == path::name(base);
                let walk = self.resolver.walk(base, &names[start..].join("/"));
                if is_telling && walk.exists() {
                    return Some(walk.path);
                }
            }
        }
        None
    }
}

fn is_absolute(written: &str) -> bool {
    let has_drive = matches!(written.as_bytes(), [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic());
    has_drive || OPENINGS.iter().any(|opening| written.starts_with(opening))
}
