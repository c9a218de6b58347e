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

pub(super) fn within_limits(document: Arc<Document>) -> Loaded {
    if document.text.len() as u64 > limits::FILE_BYTES {
        Err(Unreadable::TooLarge)
    } else if document.text.contains('\0') {
        Err(Unreadable::Binary)
    } else {
        Ok(document)
    }
}

impl Index {
    pub fn open(&self, file: &Path, text: &str) -> Vec<Change> {
        let (document, tree) = parse(file, text.to_owned(), None);
        let buffer = Buffer {
            rope: EditableText::new(text),
            tree,
            document,
            is_unsaved: !self.disk().exists(file),
        };
        self.shared.buffers.insert(file.to_owned(), buffer);
        self.refresh_with_folders(file)
    }

    /// Applies one of an editor's changes to the rope alone. It shows once [`Self::reparse`] has been called.
    pub fn edit(&self, file: &Path, range: Option<(Position, Position)>, text: &str, unit: Unit) {
        if let Some(mut buffer) = self.shared.buffers.get_mut(file) {
            buffer.rope.replace(range, text, unit);
        }
    }

    /// Makes a document of an open file as its edits have left it. The parser needs the text in one piece.
    pub fn reparse(&self, file: &Path) -> Change {
        if let Some(mut buffer) = self.shared.buffers.get_mut(file) {
            (buffer.document, buffer.tree) =
                parse(file, buffer.rope.contents(), buffer.tree.take());
        }
        self.forget_text(file)
    }

    pub fn close(&self, file: &Path) -> Vec<Change> {
        self.shared.buffers.remove(file);
        self.refresh_with_folders(file)
    }

    /// The text of an open file, whatever its size.
    pub fn buffer(&self, file: &Path) -> Option<Arc<Document>> {
        self.shared
            .buffers
            .get(file)
            .map(|buffer| buffer.document.clone())
    }

    /// An index in which the open files stay as they are now. It shares all that is cached.
    pub fn snapshot(&self) -> Arc<Self> {
        let buffers = self.shared.buffers.iter();
        Arc::new(Self {
            shared: self.shared.clone(),
            frozen: buffers
                .map(|buffer| (buffer.key().clone(), buffer.document.clone()))
                .collect(),
            ..Self::default()
        })
    }

    pub(super) fn open_document(&self, file: &Path) -> Option<Loaded> {
        let frozen = self.frozen.get(file).cloned();
        frozen.or_else(|| self.buffer(file)).map(within_limits)
    }

    pub(super) fn unsaved_files(&self) -> Vec<PathBuf> {
        self.shared
            .buffers
            .iter()
            .filter(|buffer| buffer.is_unsaved)
            .map(|buffer| buffer.key().clone())
            .collect()
    }

    pub(super) fn note_saved_files(&self) {
        self.shared.buffers.iter_mut().for_each(|mut buffer| {
            buffer.is_unsaved = buffer.is_unsaved && !self.disk().exists(buffer.key())
        });
    }

    /// An unsaved file brings the folders above it into being, and takes them away again.
    fn refresh_with_folders(&self, file: &Path) -> Vec<Change> {
        let imagined = file
            .ancestors()
            .skip(1)
            .take_while(|folder| !self.disk().exists(folder) && *folder != path::parent(folder));
        self.refresh([file].into_iter().chain(imagined).map(Path::to_owned))
    }
}
