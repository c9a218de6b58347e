//! Giving each line of a text to one file: that in which the most of the text goes on from there.
//!
//! So a heading that two clients' files share counts only for the one that was shown.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::conversation::{Origin, Piece};
use super::covered::{Covered, says_something};
use super::got::Got;
use super::mentions::{Mention, split_path, text_typed_in};
use crate::model::Document;
use crate::path;
use crate::syntax::Block;
use crate::text::{Encoding, line_spans};

/// So many bytes in a row are of a file even if nothing names it. Fewer may be alike by chance.
const TELLING_BYTES: usize = 40;
/// The least of a line that counts as its beginning.
const BEGINNING_BYTES: usize = 16;
/// The most places that are tried for one line.
const PLACES: usize = 32;

/// Each different line has a number, so that lines compare at once.
#[derive(Default)]
pub(super) struct Table<'a> {
    numbers: FxHashMap<Cow<'a, str>, usize>,
    /// For each number, the files that have the line, and where. In that order.
    places: Vec<Vec<(usize, usize)>>,
    /// For each file, the numbers of its lines.
    lines: Vec<Vec<usize>>,
}

impl<'a> Table<'a> {
    pub fn of(documents: &'a [Option<Arc<Document>>], files: &[Covered]) -> Self {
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
pub(super) struct Tiler<'a> {
    pub table: &'a Table<'a>,
    pub files: &'a mut [Covered],
    pub piece: &'a Piece,
    pub named: FxHashMap<usize, Mention>,
    /// The files before this one may have a part in it without being named.
    pub unnamed: usize,
    pub is_of_one_file: bool,
}

impl Tiler<'_> {
    fn named_outright(&self) -> Vec<usize> {
        let named = self.named.iter().filter(|(_, how)| **how == Mention::Name);
        let mut files = Vec::from_iter(named.map(|(file, _)| *file));
        files.sort_unstable();
        files
    }

    pub fn take_in(&mut self) {
        let named = self.named_outright();
        for &file in &named {
            self.take_in_unseen(file);
            self.take_in_hidden(file);
            self.take_in_spelled_out(file);
        }
        self.take_in_folders();
        // A shell shows UTF-16 as its bytes, and a byte order mark as it is.
        const NOISE: [char; 3] = ['\0', '\u{feff}', '\u{fffd}'];
        let mut text = match self.piece.origin {
            Origin::Typed { .. } if named.is_empty() => return,
            Origin::Typed { .. } => Cow::from(text_typed_in(&self.piece.text)),
            _ => Cow::from(&self.piece.text),
        };
        if text.contains('\0') || (!text.is_ascii() && text.contains(NOISE)) {
            text = text.replace(NOISE, "").into();
        }
        let (numbers, strange) = self.numbered(&text, &named);
        let mut at = 0;
        while at < numbers.len() {
            let Some(Stretch {
                file,
                first,
                length,
            }) = self.best_stretch(&numbers[at..])
            else {
                at += 1;
                continue;
            };
            self.files[file].raise(first..first + length, self.piece.got());
            self.note_read(file);
            at += length;
        }
        for &file in named.iter().take(PLACES) {
            self.take_in_fragments(file, &strange);
        }
    }

    fn note_read(&mut self, file: usize) {
        let is_its_own = matches!(
            self.piece.origin,
            Origin::Written(_) | Origin::Edited(_) | Origin::Typed { .. }
        );
        self.files[file].is_read |= !self.piece.is_faded && !is_its_own;
    }

    /// With no lines to compare, only a picture that was shown is sure. A command may have turned any file into text.
    fn take_in_unseen(&mut self, file: usize) {
        let got = match self.piece.origin {
            Origin::Shown { is_whole: true, .. } => self.piece.got(),
            _ if self.files[file].document.is_some() => return,
            _ => Got::Unknown,
        };
        let covered = &mut self.files[file];
        covered.unseen = got.or_better(covered.unseen);
        covered.raise(0..covered.lines.len(), got);
        if self.is_of_one_file {
            self.note_read(file);
        }
    }

    /// A command that is given a folder may have turned the Word, PDF and Excel files in it into text.
    fn take_in_folders(&mut self) {
        for &file in self.named.keys().filter(|_| !self.is_of_one_file) {
            let covered = &mut self.files[file];
            if covered.document.is_none() && path::is_convertible(path::name(&covered.file)) {
                covered.unseen = Got::Unknown.or_better(covered.unseen);
            }
        }
    }

    /// A program that names a file and has every line of it is the model's own writing of that file.
    fn take_in_spelled_out(&mut self, file: usize) {
        let (Origin::Other { words, .. }, got) = (&self.piece.origin, self.piece.got()) else {
            return;
        };
        let covered = &mut self.files[file];
        let (lines, path) = (0..covered.lines.len(), covered.file.to_string_lossy());
        let is_typed = |line| words.contains(line) && !path.contains(line);
        if lines
            .clone()
            .map(|line| covered.text_of(line))
            .all(is_typed)
        {
            covered.raise(lines, got);
        }
    }

    /// What a host strips from an import was never meant for the model.
    fn take_in_hidden(&mut self, file: usize) {
        let covered = &mut self.files[file];
        let (Origin::Imported(_), Some(document)) = (&self.piece.origin, covered.document.clone())
        else {
            return;
        };
        for block in &document.outline().blocks {
            if let Block::Hidden(span) = block {
                covered.raise(covered.lines_in(*span), self.piece.got());
            }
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
            let is_new = |line: usize| self.files[file].lines[line].1 < self.piece.got();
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
        let is_an_edit = matches!(self.piece.origin, Origin::Edited(_));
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
                let got = if is_an_edit {
                    self.piece.got()
                } else {
                    Got::Part
                };
                self.files[file].raise([line], got);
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
