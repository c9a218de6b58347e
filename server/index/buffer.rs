//! Files that are open in an editor. Their text wins over the disk's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Change, Index, Loaded, Unreadable};
use crate::model::Document;
use crate::syntax::Tree;
use crate::text::{EditableText, Position, Unit};
use crate::{limits, path};

pub(super) struct Buffer {
    rope: EditableText,
    tree: Option<Tree>,
    document: Arc<Document>,
    /// Whether it has never been on the disk. Such a file counts as existing; one that was deleted does not.
    is_unsaved: bool,
}

/// Parses a text, reusing the tree of the text before it.
fn parse(file: &Path, text: String, old: Option<Tree>) -> (Arc<Document>, Option<Tree>) {
    if text.len() as u64 > limits::FILE_BYTES {
        return (
            Arc::new(Document::parsed(file, text, &Tree::parse(""))),
            None,
        );
    }
    let tree = old.map_or_else(|| Tree::parse(&text), |old| old.reparse(&text));
    (Arc::new(Document::parsed(file, text, &tree)), Some(tree))
}

impl Index {
    pub fn open(&self, file: &Path, text: &str) -> Vec<Change> {
        let (document, tree) = parse(file, text.to_owned(), None);
        let buffer = Buffer {
            rope: EditableText::new(text),
            tree,
            document,
            is_unsaved: !file.exists(),
        };
        self.buffers.insert(file.to_owned(), buffer);
        self.refresh_with_folders(file)
    }

    /// Applies an editor's changes in order. A file that is not open is left alone.
    pub fn edit<'a>(
        &self,
        file: &Path,
        changes: impl Iterator<Item = (Option<(Position, Position)>, &'a str)>,
        unit: Unit,
    ) -> Vec<Change> {
        let Some(mut buffer) = self.buffers.get_mut(file) else {
            return Vec::new();
        };
        changes.for_each(|(range, text)| buffer.rope.replace(range, text, unit));
        let (document, tree) = parse(file, buffer.rope.contents(), buffer.tree.take());
        (buffer.document, buffer.tree) = (document, tree);
        drop(buffer);
        vec![self.forget_text(file)]
    }

    pub fn close(&self, file: &Path) -> Vec<Change> {
        self.buffers.remove(file);
        self.refresh_with_folders(file)
    }

    /// The text of an open file, whatever its size.
    pub fn buffer(&self, file: &Path) -> Option<Arc<Document>> {
        self.buffers.get(file).map(|buffer| buffer.document.clone())
    }

    /// An index with nothing cached, in which the open files stay as they are now.
    pub fn snapshot(&self) -> Arc<Self> {
        let snapshot = Self::new(self.overrides());
        for buffer in &self.buffers {
            let frozen = Buffer {
                rope: EditableText::new(""),
                tree: None,
                document: buffer.document.clone(),
                is_unsaved: buffer.is_unsaved,
            };
            snapshot.buffers.insert(buffer.key().clone(), frozen);
        }
        snapshot
    }

    /// Whether each file that is open in a snapshot is still open here, and has not been edited.
    pub fn still_matches(&self, snapshot: &Self) -> bool {
        snapshot.buffers.iter().all(|then| {
            self.buffer(then.key())
                .is_some_and(|now| Arc::ptr_eq(&now, &then.document))
        })
    }

    pub(super) fn open_document(&self, file: &Path) -> Option<Loaded> {
        self.buffer(file).map(|document| match () {
            () if document.text.len() as u64 > limits::FILE_BYTES => Err(Unreadable::TooLarge),
            () if document.text.contains('\0') => Err(Unreadable::Binary),
            () => Ok(document),
        })
    }

    pub(super) fn unsaved_files(&self) -> Vec<PathBuf> {
        self.buffers
            .iter()
            .filter(|buffer| buffer.is_unsaved)
            .map(|buffer| buffer.key().clone())
            .collect()
    }

    pub(super) fn note_saved_files(&self) {
        self.buffers
            .iter_mut()
            .for_each(|mut buffer| buffer.is_unsaved = buffer.is_unsaved && !buffer.key().exists());
    }

    /// An unsaved file brings the folders above it into being, and takes them away again.
    fn refresh_with_folders(&self, file: &Path) -> Vec<Change> {
        let imagined = file
            .ancestors()
            .skip(1)
            .take_while(|folder| !folder.exists() && *folder != path::parent(folder));
        self.refresh([file].into_iter().chain(imagined).map(Path::to_owned))
    }
}
