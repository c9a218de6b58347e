//! Which lines of which files reached the model.
//!
//! Each line of a text is given to one file: that in which the most of the text goes on from there. So a heading that
//! two clients' files share counts only for the one that was shown.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::conversation::{Conversation, Origin, Piece};
use super::mentions::{Mention, Mentions, split_path, written_by};
use super::reads::Got;
use crate::context::is_binary;
use crate::limits;
use crate::model::Document;
use crate::model::import::block_comments;
use crate::path::{self, Within};
use crate::text::{Encoding, Span, line_spans};
use crate::workspace::Workspace;

/// So many bytes in a row are of a file even if nothing names it. Fewer may be alike by chance.
const TELLING_BYTES: usize = 40;
/// The least of a line that counts as its beginning.
const BEGINNING_BYTES: usize = 16;
/// The most places that are tried for one line.
const PLACES: usize = 32;

pub(super) struct Covered {
    pub file: PathBuf,
    /// `None` if it is no text, or too large.
    pub document: Option<Arc<Document>>,
    /// The lines that say something, and how much of each came.
    lines: Vec<(Span, Got)>,
    /// What came of a file whose lines cannot be compared.
    unseen: Got,
    /// Whether the model surely has some of it, other than by writing it.
    pub is_read: bool,
}

impl Covered {
    fn new(file: PathBuf, document: Option<Arc<Document>>) -> Self {
        let mut lines = Vec::new();
        if let Some(document) = &document {
            // A host strips the comments from what a map imports.
            let comments = match document.text.contains("<!--") {
                true if path::is_markdown(path::name(&file)) => block_comments(document),
                _ => Vec::new(),
            };
            for line in line_spans(&document.text) {
                let line = line.trim(&document.text);
                let is_comment = comments.iter().any(|comment| comment.covers(line));
                if says_something(&document.text[line]) && !is_comment {
                    lines.push((line, Got::No));
                }
            }
        }
        Self {
            file,
            document,
            lines,
            unseen: Got::No,
            is_read: false,
        }
    }

    /// Of a stretch with nothing to read, nothing was missed.
    pub fn within(&self, span: Span) -> Option<Got> {
        if self.document.is_none() {
            return Some(self.unseen);
        }
        let first = self
            .lines
            .partition_point(|(line, _)| line.end <= span.start);
        let lines = self.lines[first..].iter();
        Got::of_parts(
            lines
                .take_while(|(line, _)| line.start < span.end)
                .map(|(_, got)| *got),
        )
    }

    fn text_of(&self, line: usize) -> &str {
        let document = self.document.as_ref();
        document.map_or("", |document| &document.text[self.lines[line].0])
    }

    fn raise(&mut self, line: usize, got: Got) {
        self.lines[line].1 = got.max(self.lines[line].1);
    }
}

/// Blank lines and rules are in every file, and prove nothing.
fn says_something(line: &str) -> bool {
    line.chars().any(|c| c.is_alphanumeric() || !c.is_ascii())
}

/// The inputs in their order, and then the other files of the project that some text may have come from.
pub(super) fn cover(
    workspace: &Workspace,
    inputs: &[&Path],
    conversation: &Conversation,
) -> Vec<Covered> {
    let mut mentions = Mentions::new(workspace, inputs.to_vec());
    let mut gathered = Gathered {
        workspace,
        files: Vec::new(),
        numbers: FxHashMap::default(),
        room: inputs.len() + limits::COMPARED_FILES,
    };
    for input in inputs {
        gathered.add(input, workspace.index.real(input));
    }
    // The newest come first, since there may not be room for all.
    let pieces = conversation.pieces.iter().rev();
    let mentioned =
        Vec::from_iter(pieces.map(|piece| (piece, sources(workspace, &mut mentions, piece))));
    for wanted in [Mention::Name, Mention::Folder] {
        let all = mentioned.iter().flat_map(|(_, (_, files))| files);
        for (file, _) in all.filter(|(_, mention)| *mention == wanted) {
            if !gathered.numbers.contains_key(file)
                && (wanted == Mention::Name || gathered.has_room())
            {
                gathered.add(file, file.clone());
            }
        }
    }

    let Gathered {
        mut files, numbers, ..
    } = gathered;
    let documents = Vec::from_iter(files.iter().map(|file| file.document.clone()));
    let table = Table::of(&documents, &files);
    for (piece, (is_of_one_file, mentioned)) in mentioned.iter().rev() {
        let mut named = FxHashMap::default();
        for (file, mention) in mentioned {
            if let Some(&number) = numbers.get(file) {
                let known = named.entry(number).or_insert(*mention);
                *known = (*mention).max(*known);
            }
        }
        let mut tiler = Tiler {
            table: &table,
            files: &mut files,
            piece,
            named,
            unnamed: if *is_of_one_file { 0 } else { inputs.len() },
            is_of_one_file: *is_of_one_file,
        };
        tiler.take_in();
    }
    files
}

/// Whether it is known which file a piece is of, and the files that it may be of.
fn sources(
    workspace: &Workspace,
    mentions: &mut Mentions,
    piece: &Piece,
) -> (bool, Vec<(PathBuf, Mention)>) {
    match &piece.origin {
        Origin::Other { words, folder } => (false, mentions.in_piece(words, folder, &piece.text)),
        Origin::Typed { folder } => (
            true,
            mentions.in_piece(&written_by(&piece.text).1, folder, ""),
        ),
        Origin::File(file) | Origin::Written(file) | Origin::Shown { file, .. } => {
            let real = workspace.index.real(file);
            if real.is_within(&workspace.project) {
                return (true, vec![(as_listed(workspace, real), Mention::Name)]);
            }
            // A host saves a long result outside the project, for the model to read from there.
            let mut files = mentions.in_piece("", workspace.root(), &piece.text);
            files.push((real, Mention::Name));
            (false, files)
        }
    }
}

/// A disk may open a file by a name in another letter case.
fn as_listed(workspace: &Workspace, file: PathBuf) -> PathBuf {
    if workspace.files.is_file(&file) {
        return file;
    }
    workspace.index.disk().real(&file).unwrap_or(file)
}

struct Gathered<'a> {
    workspace: &'a Workspace,
    files: Vec<Covered>,
    /// By the real path.
    numbers: FxHashMap<PathBuf, usize>,
    /// How many files have their lines compared.
    room: usize,
}

impl Gathered<'_> {
    fn has_room(&self) -> bool {
        self.files.len() < self.room
    }

    fn add(&mut self, file: &Path, real: PathBuf) {
        let is_compared = self.has_room() && !is_binary(path::name(file));
        let document = is_compared.then(|| self.workspace.files.document(file));
        self.numbers.insert(real, self.files.len());
        self.files
            .push(Covered::new(file.to_owned(), document.flatten()));
    }
}

/// Each different line has a number, so that lines compare at once.
#[derive(Default)]
struct Table<'a> {
    numbers: FxHashMap<Cow<'a, str>, usize>,
    /// For each number, the files that have the line, and where. In that order.
    places: Vec<Vec<(usize, usize)>>,
    /// For each file, the numbers of its lines.
    lines: Vec<Vec<usize>>,
}

impl<'a> Table<'a> {
    fn of(documents: &'a [Option<Arc<Document>>], files: &[Covered]) -> Self {
        let mut table = Self::default();
        for (file, (document, covered)) in documents.iter().zip(files).enumerate() {
            let text = document.as_ref().map_or("", |document| &document.text);
            let is_garbled = document
                .as_ref()
                .is_some_and(|document| document.encoding != Encoding::PLAIN);
            let mut numbers = Vec::new();
            for (at, (line, _)) in covered.lines.iter().enumerate() {
                let number = *table
                    .numbers
                    .entry(text[*line].into())
                    .or_insert(table.places.len());
                if number == table.places.len() {
                    table.places.push(Vec::new());
                }
                // A file that is not UTF-8 may reach the model without its accents.
                if is_garbled && !text[*line].is_ascii() {
                    let plain = text[*line].replace(|c: char| !c.is_ascii(), "");
                    table
                        .numbers
                        .entry(plain.trim().to_owned().into())
                        .or_insert(number);
                }
                table.places[number].push((file, at));
                numbers.push(number);
            }
            table.lines.push(numbers);
        }
        table
    }
}

/// A stretch of one file's lines that a text has in the same order.
#[derive(Clone, Copy)]
struct Stretch {
    file: usize,
    first: usize,
    length: usize,
}

/// Gives the lines of one piece to their files.
struct Tiler<'a> {
    table: &'a Table<'a>,
    files: &'a mut [Covered],
    piece: &'a Piece,
    named: FxHashMap<usize, Mention>,
    /// The files before this one may have a part in it without being named.
    unnamed: usize,
    is_of_one_file: bool,
}

impl Tiler<'_> {
    fn got(&self) -> Got {
        if self.piece.is_faded {
            Got::Faded
        } else {
            Got::Yes
        }
    }

    fn named_outright(&self) -> Vec<usize> {
        let named = self.named.iter().filter(|(_, how)| **how == Mention::Name);
        let mut files = Vec::from_iter(named.map(|(file, _)| *file));
        files.sort_unstable();
        files
    }

    fn take_in(&mut self) {
        let named = self.named_outright();
        for &file in &named {
            self.take_in_unseen(file);
        }
        // A shell shows UTF-16 as its bytes, and a byte order mark as it is.
        const NOISE: [char; 3] = ['\0', '\u{feff}', '\u{fffd}'];
        let mut text = match self.piece.origin {
            Origin::Typed { .. } if named.is_empty() => return,
            Origin::Typed { .. } => Cow::from(written_by(&self.piece.text).0),
            _ => Cow::from(&self.piece.text),
        };
        if text.contains('\0') || (!text.is_ascii() && text.contains(NOISE)) {
            text = text.replace(NOISE, "").into();
        }
        let (numbers, strange) = self.numbered(&text, &named);
        let mut at = 0;
        while at < numbers.len() {
            let stretch = self.best_stretch(&numbers[at..]);
            if let Some(Stretch {
                file,
                first,
                length,
            }) = stretch
            {
                let got = self.got();
                (first..first + length).for_each(|line| self.files[file].raise(line, got));
                self.note_read(file);
            }
            at += stretch.map_or(1, |stretch| stretch.length);
        }
        for &file in named.iter().take(PLACES) {
            self.take_in_fragments(file, &strange);
        }
    }

    fn note_read(&mut self, file: usize) {
        let is_its_own = matches!(self.piece.origin, Origin::Written(_) | Origin::Typed { .. });
        self.files[file].is_read |= !self.piece.is_faded && !is_its_own;
    }

    /// With no lines to compare, only a picture that was shown is sure. A command may have turned any file into text.
    fn take_in_unseen(&mut self, file: usize) {
        let got = match self.piece.origin {
            Origin::Shown { is_whole: true, .. } => self.got(),
            _ if self.files[file].document.is_some() => return,
            _ => Got::Unknown,
        };
        let covered = &mut self.files[file];
        covered.unseen = got.or_better(covered.unseen);
        (0..covered.lines.len()).for_each(|line| covered.raise(line, got));
        if self.is_of_one_file {
            self.note_read(file);
        }
    }

    /// The number of each line that says something, and the lines that no file has.
    fn numbered<'t>(&self, text: &'t str, named: &[usize]) -> (Vec<Option<usize>>, Vec<&'t str>) {
        // `cat` joins a last line that has no line end to the first of the next file.
        let open_ends = Vec::from_iter(named.iter().filter_map(|&file| {
            let text = &self.files[file].document.as_ref()?.text;
            let last = text.rsplit(['\n', '\r']).next()?.trim();
            (!last.is_empty() && !self.is_of_one_file).then_some(last)
        }));
        let (mut numbers, mut strange) = (Vec::new(), Vec::new());
        for line in line_spans(text) {
            let mut rest = text[line].trim();
            while says_something(rest) {
                let spellings = self.spellings(rest);
                let mut bare = spellings.iter().flatten();
                if let Some(&number) = bare.find_map(|bare| self.table.numbers.get(*bare)) {
                    numbers.push(Some(number));
                    break;
                }
                let joined = spellings.iter().flatten().find_map(|bare| {
                    let mut ends = open_ends.iter();
                    ends.find_map(|end| Some((*end, bare.strip_prefix(end)?)))
                });
                if let Some((end, next)) = joined {
                    numbers.extend(self.table.numbers.get(end).map(|number| Some(*number)));
                    rest = next.trim_start();
                    continue;
                }
                if spellings.iter().flatten().all(|bare| says_something(bare)) {
                    numbers.push(None);
                    strange.push(rest);
                }
                break;
            }
        }
        (numbers, strange)
    }

    /// A line as it came, and without what `grep`, `cat -n` or `diff` may have put before it.
    fn spellings<'t>(&self, line: &'t str) -> [Option<&'t str>; 5] {
        if self.is_of_one_file {
            return [Some(line), None, None, None, None];
        }
        let after_path = split_path(line).map(|(_, rest)| rest.trim_start());
        [
            Some(line),
            after_number(line),
            after_path,
            after_path.and_then(after_number),
            line.strip_prefix('+').map(str::trim_start),
        ]
    }

    fn best_stretch(&self, numbers: &[Option<usize>]) -> Option<Stretch> {
        let places = &self.table.places[numbers[0]?];
        let (mut best, mut start) = (None, 0);
        while let Some(&(file, _)) = places.get(start) {
            let end = start + places[start..].partition_point(|(other, _)| *other == file);
            let (mention, own) = (self.named.get(&file).copied(), &places[start..end]);
            start = end;
            if mention.is_none() && file >= self.unnamed {
                continue;
            }
            // Of a line that a file repeats, the places that have not come yet are the likelier.
            let is_new = |line: usize| self.files[file].lines[line].1 < self.got();
            let new = own.iter().filter(|(_, line)| is_new(*line)).take(PLACES);
            for &(_, first) in new.chain(own.iter().take(PLACES)) {
                let pairs = self.table.lines[file][first..].iter().zip(numbers);
                let length = pairs.take_while(|(a, b)| Some(**a) == **b).count();
                let stretch = Stretch {
                    file,
                    first,
                    length,
                };
                let rank = (length, mention, file < self.unnamed, is_new(first));
                if best.is_none_or(|(other, _)| rank > other) && self.is_telling(stretch, mention) {
                    best = Some((rank, stretch));
                }
            }
        }
        best.map(|(_, stretch)| stretch)
    }

    fn is_telling(&self, stretch: Stretch, mention: Option<Mention>) -> bool {
        let lines = &self.files[stretch.file].lines;
        let spans = lines[stretch.first..][..stretch.length].iter();
        mention == Some(Mention::Name)
            || (mention.is_some() && stretch.length == lines.len())
            || spans.map(|(line, _)| line.end - line.start).sum::<usize>() >= TELLING_BYTES
    }

    /// A line that was cut short has come in part. One that the model has edited is one that it knows.
    fn take_in_fragments(&mut self, file: usize, fragments: &[&str]) {
        let is_an_edit = matches!(self.piece.origin, Origin::Written(_));
        for fragment in fragments.iter().rev().take(PLACES) {
            let beginning = fragment.trim_end_matches(['.', '…']);
            if !is_an_edit && beginning.len() < BEGINNING_BYTES {
                continue;
            }
            let fits = |line: &usize| match self.files[file].text_of(*line) {
                line if is_an_edit => line.contains(fragment),
                line => line.starts_with(beginning),
            };
            for line in Vec::from_iter((0..self.files[file].lines.len()).filter(fits)) {
                let got = if is_an_edit { self.got() } else { Got::Part };
                self.files[file].raise(line, got);
                self.note_read(file);
            }
        }
    }
}

fn after_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let bare = rest.strip_prefix([':', '-', '\t', ' ', '→', '|']);
    let bare = bare.or(rest.is_empty().then_some(rest))?;
    (rest.len() < line.len()).then(|| bare.trim_start())
}
