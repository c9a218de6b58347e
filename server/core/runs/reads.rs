//! Hashes of what a stage reads and writes. They are stored in people's records: never change how one is made.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read as _;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::record::{HASH_DIGITS, Read};
use crate::context::is_binary;
use crate::model::{Citation, section, slice};
use crate::path;
use crate::text::{Span, line_spans};
use crate::workspace::Workspace;

fn finish(hasher: Sha256) -> String {
    let bytes = hasher.finalize();
    let first_half = u128::from_be_bytes(std::array::from_fn(|at| bytes[at]));
    format!("{first_half:0HASH_DIGITS$x}")
}

/// The same whatever the line ends, and whatever white space the text ends in.
pub fn hash_of_text(text: &str) -> String {
    let (text, mut hasher) = (text.trim_end(), Sha256::new());
    for line in line_spans(text) {
        hasher.update(&text[line]);
        hasher.update("\n");
    }
    finish(hasher)
}

fn hash_of_bytes(file: &Path) -> Option<String> {
    // Opening a named pipe would wait for ever.
    let mut file = file.is_file().then(|| File::open(file).ok())??;
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(finish(hasher)),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// Hashes a workspace's files, each once.
pub struct Hasher<'a> {
    workspace: &'a Workspace,
    wholes: RefCell<FxHashMap<PathBuf, Vec<Read>>>,
}

impl<'a> Hasher<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            wholes: RefCell::default(),
        }
    }

    /// `None` when it cannot be read.
    pub fn file(&self, file: &Path) -> Option<String> {
        match self
            .workspace
            .files
            .document(file)
            .filter(|_| !is_binary(path::name(file)))
        {
            Some(document) => Some(hash_of_text(&document.text)),
            None => self
                .workspace
                .files
                .is_inside(file)
                .then(|| hash_of_bytes(file))?,
        }
    }

    /// One for each section that is cited, or for each section of the file when none is.
    pub fn reads(&self, file: &Path, citations: &[Citation]) -> Vec<Read> {
        if citations.is_empty()
            && let Some(known) = self.wholes.borrow().get(file)
        {
            return known.clone();
        }
        let name = self.workspace.show(file);
        let reads = match self
            .workspace
            .files
            .document(file)
            .filter(|_| path::is_markdown(path::name(file)))
        {
            Some(document) => {
                let spans = section::select(&document, citations)
                    .unwrap_or_else(|| vec![Span::new(0, document.text.len())]);
                spans
                    .into_iter()
                    .flat_map(|span| Self::sections(&name, &document.text, span))
                    .collect()
            }
            None => Vec::from_iter(self.file(file).map(|hash| Read {
                hash,
                path: name,
                section: String::new(),
            })),
        };
        if citations.is_empty() {
            self.wholes
                .borrow_mut()
                .insert(file.to_owned(), reads.clone());
        }
        reads
    }

    pub fn sections(path: &str, text: &str, within: Span) -> Vec<Read> {
        let read = |slice: slice::Slice| Read {
            hash: hash_of_text(&text[slice.span]),
            path: path.to_owned(),
            section: slice
                .title
                .map(|title| section::plain(&text[title]))
                .unwrap_or_default(),
        };
        slice::slices(text, within).into_iter().map(read).collect()
    }
}
