//! A plan: text edits, then moves, then new files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Edits, Moves};
use crate::disk::BeforeMoves;
use crate::index::Index;
use crate::model::{Document, Reference};
use crate::text::Span;
use crate::workspace::{Link, Source, Stage, Workspace};

#[derive(Clone, Debug)]
pub struct FileEdit {
    /// The text that the changes were worked out from.
    pub document: Arc<Document>,
    /// In order, and never overlapping.
    pub changes: Vec<(Span, String)>,
}

impl FileEdit {
    pub fn new_text(&self) -> String {
        self.new_text_of(Span::new(0, self.document.text.len()))
    }

    /// A stretch of the text, with the changes that lie in it.
    pub fn new_text_of(&self, within: Span) -> String {
        let (mut new, mut at) = (String::new(), within.start);
        for (span, replacement) in self.changes.iter().filter(|(span, _)| within.covers(*span)) {
            new.extend([&self.document.text[at..span.start], replacement]);
            at = span.end;
        }
        new + &self.document.text[at..within.end]
    }
}

/// A file that is to hold exactly some bytes.
#[derive(Clone, Debug)]
pub struct Overwrite {
    pub file: PathBuf,
    /// `None` if there is no file.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// What it does, as an order: "Move `a.md` to `b.md`".
    pub title: String,
    /// What to say once it is made, where a list of its files would tell a person nothing.
    pub outcome: Option<String>,
    /// Made first, to the files where they are now.
    pub edits: Edits,
    /// Each from and to, meant all at once. [`Moves::steps`] puts them in an order.
    pub moves: Moves,
    /// Made last. One never replaces a file.
    pub creates: Vec<(PathBuf, String)>,
    /// No editor can be sent this, nor the next three.
    pub overwrite: Option<Overwrite>,
    /// Each an original, which may lie anywhere, and its copy.
    pub copies: Vec<(PathBuf, PathBuf)>,
    /// Small files of our own that go once the moves are made. The journal keeps their bytes.
    pub deletes: Vec<PathBuf>,
    /// Folders that go at the very end, if nothing is left in them. The outermost is first.
    pub emptied: Vec<PathBuf>,
    /// What the person should know or do by hand.
    pub notes: Vec<String>,
    /// Places that could not be rewritten safely. They become a note once every edit, and so every line number, is
    /// known.
    pub(super) mentions: Vec<(Arc<Document>, usize)>,
    /// Where two changes would rewrite the same text in different ways. Such a plan is never made.
    pub(super) clash: Option<(Arc<Document>, usize)>,
    /// The file whose sections the new files hold.
    pub(super) cut_from: Option<PathBuf>,
    /// The new files whose name alone would not do in a wikilink, since another file has it too.
    pub(super) shared_names: Vec<PathBuf>,
    /// The file to show once it is made.
    pub open: Option<PathBuf>,
    /// Files that it does not change, and that an editor must save first all the same.
    pub rests_on: Vec<PathBuf>,
    /// Those of its moves that an editor has made already.
    pub editor_moves: Vec<(PathBuf, PathBuf)>,
}

impl Plan {
    pub fn replacing(document: &Arc<Document>, span: Span, text: impl Into<String>) -> Self {
        let mut plan = Self::default();
        plan.replace(document, span, text);
        plan
    }

    /// Adds lines at the end of a file, after a blank one.
    pub fn appending(document: &Arc<Document>, lines: &str) -> Self {
        let text = &document.text;
        let ends = text[text.trim_end().len()..]
            .matches(document.line_end())
            .count();
        let mut gap = "\n".repeat(2_usize.saturating_sub(ends));
        if text.trim().is_empty() {
            gap.clear();
        }
        let mut plan = Self::default();
        plan.insert(document, text.len(), &format!("{gap}{lines}\n"));
        plan
    }

    pub fn creating(file: &Path, text: impl Into<String>) -> Self {
        Self {
            creates: vec![(file.to_owned(), text.into())],
            ..Self::default()
        }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    pub fn resting_on(mut self, file: &Path) -> Self {
        self.rests_on.push(file.to_owned());
        self
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
            && self.moves.is_empty()
            && self.creates.is_empty()
            && self.overwrite.is_none()
            && self.copies.is_empty()
            && self.deletes.is_empty()
            && self.emptied.is_empty()
    }

    /// The files as it expects to find them, which is before any of its moves.
    pub(super) fn start(&self, index: &Arc<Index>) -> Arc<Index> {
        if self.editor_moves.is_empty() {
            return index.clone();
        }
        index.before_moves(&BeforeMoves(self.editor_moves.clone()))
    }

    /// What it edits or moves.
    pub fn touched(&self) -> impl Iterator<Item = &PathBuf> {
        self.edits
            .iter()
            .map(|edit| &edit.document.path)
            .chain(self.moves.iter().map(|(from, _)| from))
            .chain(self.overwrite.iter().map(|one| &one.file))
    }

    /// What it creates, from a text or as a copy.
    pub(super) fn new_files(&self) -> impl Iterator<Item = &PathBuf> {
        let copies = self.copies.iter().map(|(_, copy)| copy);
        self.creates.iter().map(|(file, _)| file).chain(copies)
    }

    pub fn edit_of(&self, file: &Path) -> Option<&FileEdit> {
        self.edits.of(file)
    }

    pub(super) fn changes_in(&self, file: &Path) -> &[(Span, String)] {
        self.edit_of(file).map_or(&[], |edit| &edit.changes)
    }

    /// Whether a change so far has given a path another text.
    pub(super) fn has_rewritten(&self, link: Link) -> bool {
        let span = link.reference.span;
        self.text_of(link.source, span) != link.source.text[span]
    }

    /// Writes another path in the place of one, and keeps its form.
    pub fn respell(&mut self, source: &Source, reference: &Reference, path: &str) {
        let spelled = reference.respell(&source.text, path);
        self.replace(&source.document, reference.span, spelled);
    }

    /// Lists a path for a person to check by hand.
    pub(super) fn mention(&mut self, link: Link) {
        let place = (link.source.document.clone(), link.reference.span.start);
        self.mentions.push(place);
    }

    /// Adds a change. If it overlaps an earlier one that is not the same, [`Plan::check`] fails.
    pub fn replace(&mut self, document: &Arc<Document>, span: Span, text: impl Into<String>) {
        let change = (span, text.into());
        if document.text[span] == change.1 {
            return;
        }
        let changes = &mut self.edits.of_or_new(document).changes;
        match changes.iter().find(|(other, _)| other.overlaps(span)) {
            None => changes.insert(changes.partition_point(|(other, _)| *other <= span), change),
            Some(other) if *other == change => {}
            Some(_) => self.clash = Some((document.clone(), span.start)),
        }
    }

    /// Gives a file a whole new text.
    pub(super) fn replace_all(&mut self, document: &Arc<Document>, text: String) {
        self.replace(document, Span::new(0, document.text.len()), text);
    }

    /// Adds a change that is meant to take the place of the earlier ones within it.
    pub fn supersede(&mut self, document: &Arc<Document>, span: Span, text: impl Into<String>) {
        if let Some(edit) = self.edits.of_mut(&document.path) {
            edit.changes
                .retain(|(other, _)| !(span.covers(*other) && span.overlaps(*other)));
        }
        self.replace(document, span, text);
    }

    /// Takes out the lines that a stretch lies in.
    pub fn remove_lines(&mut self, document: &Arc<Document>, within: Span) {
        let lines = document.lines();
        let next = lines.get(lines.number_at(within.end) + 1);
        let end = next.map_or(document.text.len(), |line| line.start);
        let start = lines.around(within.start).start;
        self.supersede(document, Span::new(start, end), "");
    }

    /// A stretch of a file as the changes so far leave it.
    pub fn text_of(&self, document: &Document, within: Span) -> String {
        self.edit_of(&document.path).map_or_else(
            || document.text[within].to_owned(),
            |edit| edit.new_text_of(within),
        )
    }

    /// Adds some text, in the file's own line ends.
    pub fn insert(&mut self, document: &Arc<Document>, offset: usize, text: &str) {
        let text = text.replace('\n', document.line_end());
        self.replace(document, Span::at(offset), text);
    }

    /// Adds whole lines right after a file's last, which may lack its end.
    pub(super) fn add_lines(&mut self, document: &Arc<Document>, lines: &str) {
        let text = &document.text;
        let is_ended =
            text.is_empty() || text.ends_with('\n') || self.edit_of(&document.path).is_some();
        let gap = if is_ended { "" } else { "\n" };
        self.insert(document, text.len(), &format!("{gap}{lines}"));
    }

    /// Adds a line below the one that holds `offset`.
    pub fn insert_below(&mut self, document: &Arc<Document>, offset: usize, line: &str) {
        let end = document.lines().around(offset).end;
        self.insert(document, end, &format!("\n{line}"));
    }

    pub fn insert_above(&mut self, document: &Arc<Document>, offset: usize, line: &str) {
        let start = document.lines().around(offset).start;
        self.insert(document, start, &format!("{line}\n"));
    }

    pub fn merge(&mut self, other: Self) {
        for edit in &other.edits {
            for (span, text) in &edit.changes {
                self.replace(&edit.document, *span, text);
            }
        }
        self.moves.extend(other.moves.iter().cloned());
        self.creates.extend(other.creates);
        self.notes.extend(other.notes);
        self.mentions.extend(other.mentions);
        self.clash = self.clash.take().or(other.clash);
    }

    /// Where a path is once the moves are made.
    pub fn moved(&self, path: &Path) -> PathBuf {
        self.moves.moved(path)
    }

    /// A stage as it is once the moves are made.
    pub(super) fn moved_stage(&self, stage: &Stage) -> Stage {
        Stage {
            folder: self.moved(&stage.folder),
            contract: self.moved(&stage.contract),
        }
    }

    /// What is at a path once the moves are made, by the name that it has now.
    pub fn origin(&self, path: &Path) -> Option<PathBuf> {
        self.moves.origin(path)
    }

    /// Whether something is at a path once the moves are made.
    pub(super) fn will_exist(&self, workspace: &Workspace, path: &Path) -> bool {
        self.origin(path)
            .is_some_and(|now| workspace.files.exists(&now))
    }
}
