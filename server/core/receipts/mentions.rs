//! Which files a text may have come from: those that its command names, and those that it names itself.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::limits;
use crate::model::pattern;
use crate::path::{self, Within};
use crate::workspace::Workspace;

/// A command that goes on for longer carries a text, and no more paths.
const WORDS: usize = 300;
/// The most folders of one command that its other words are tried from.
const BASES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    /// Only its folder is named.
    Folder,
    Name,
}

/// The files and folders that one word leads to.
#[derive(Default)]
struct Found {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

pub(super) struct Mentions<'a> {
    workspace: &'a Workspace,
    inputs: Vec<&'a Path>,
    /// By the folder that a word was tried from, and the word.
    found: FxHashMap<PathBuf, FxHashMap<String, Rc<Found>>>,
}

impl<'a> Mentions<'a> {
    pub fn new(workspace: &'a Workspace, inputs: Vec<&'a Path>) -> Self {
        Self {
            workspace,
            inputs,
            found: FxHashMap::default(),
        }
    }

    /// The files that some words of a command lead to, if it is run in a folder.
    pub fn among(&mut self, words: &[String], folder: &Path) -> Vec<(PathBuf, Mention)> {
        let mut bases = vec![folder.to_owned(), self.workspace.root().to_owned()];
        bases.dedup();
        let (mut mentioned, mut previous) = (Vec::new(), "");
        for word in words {
            let mut tried = bases.iter().map(|base| self.look_up(base, word));
            match tried.find(|found| !found.files.is_empty() || !found.folders.is_empty()) {
                Some(found) => {
                    let named = found.files.iter().cloned();
                    mentioned.extend(named.map(|file| (file, Mention::Name)));
                    for folder in found.folders.iter().take(BASES) {
                        if previous == "cd" {
                            bases.insert(0, folder.clone());
                        } else {
                            let inside = self.step(folder, "*").files.into_iter();
                            mentioned.extend(inside.map(|file| (file, Mention::Folder)));
                            bases.push(folder.clone());
                        }
                    }
                    bases.truncate(BASES);
                }
                None => {
                    mentioned.extend(self.inputs_called(word).map(|file| (file, Mention::Name)))
                }
            }
            previous = word;
        }
        mentioned
    }

    /// For a path that only the shell can follow, such as `$folder/notes.md`.
    fn inputs_called(&self, word: &str) -> impl Iterator<Item = PathBuf> {
        let name = word.rsplit(['/', '\\']).next().unwrap_or_default();
        let is_a_name = name.contains(['.', '*']) && name != "*";
        let inputs = self.inputs.iter().filter(move |_| is_a_name);
        inputs
            .filter(move |input| pattern::matches(name, path::name(input)))
            .map(|input| input.to_path_buf())
    }

    fn look_up(&mut self, base: &Path, word: &str) -> Rc<Found> {
        if let Some(known) = self.found.get(base).and_then(|words| words.get(word)) {
            return known.clone();
        }
        let found = Rc::new(self.follow(base, word));
        let words = self.found.entry(base.to_owned()).or_default();
        words.insert(word.to_owned(), found.clone());
        found
    }

    fn follow(&self, base: &Path, word: &str) -> Found {
        let (project, index) = (&self.workspace.project, &self.workspace.index);
        let mut place = path::normalize(&base.join(word));
        if !place.is_within(project) && place.is_absolute() {
            place = index.real(&place);
        }
        let mut found = Found::default();
        if place.is_within(project) {
            found.folders.push(project.clone());
            for name in path::names_below(project, &place) {
                let mut next = Found::default();
                for folder in &found.folders {
                    let step = self.step(folder, name);
                    next.files.extend(step.files);
                    next.folders.extend(step.folders);
                }
                next.files.truncate(limits::COMPARED_FILES);
                next.folders.truncate(limits::COMPARED_FILES);
                found = next;
            }
        }
        found
    }

    /// What a name or a glob stands for in one folder.
    fn step(&self, folder: &Path, name: &str) -> Found {
        let listing = self.workspace.files.listing(folder);
        let entries = match listing.get(name) {
            Some(entry) => vec![entry],
            None if name.contains(['*', '{', '$']) => {
                let glob = with_variables_as_stars(name);
                let fitting = listing.entries.iter().filter(|entry| {
                    !entry.name.starts_with('.') && pattern::matches(&glob, &entry.name)
                });
                fitting.take(limits::COMPARED_FILES).collect()
            }
            None => Vec::new(),
        };
        let mut found = Found::default();
        for entry in entries {
            let list = if entry.is_folder {
                &mut found.folders
            } else {
                &mut found.files
            };
            list.push(listing.real_path_of(entry));
        }
        found
    }
}

/// `$client-log.md` may be any log. A variable alone says nothing, and is left to fit no name.
fn with_variables_as_stars(name: &str) -> String {
    let mut parts = name.split('$');
    let mut glob = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = match part
            .strip_prefix('{')
            .and_then(|inner| inner.split_once('}'))
        {
            Some((_, rest)) => rest,
            None => part.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'),
        };
        glob = format!("{glob}*{rest}");
    }
    if glob == "*" { name.to_owned() } else { glob }
}

/// All that may be a path in a command, and in what it gave.
pub(super) fn paths_in(command: &str, text: &str) -> Vec<String> {
    let mut labels = Vec::from_iter(text.lines().filter_map(label_of));
    labels.dedup();
    let mut paths = words_of(command);
    paths.extend(labels.into_iter().map(str::to_owned));
    paths.retain(|word| word.len() <= limits::PATH_BYTES && !word.starts_with('-'));
    paths
}

/// Where a command writes to: each `cd` with its folder, and then the word after each `>` and `tee`.
pub(super) fn targets_of(command: &str) -> Vec<String> {
    let rests = command
        .split('>')
        .skip(1)
        .chain(command.split("tee ").skip(1));
    let first_word = |rest: &str| {
        let mut words = words_of(rest.lines().next()?).into_iter();
        words.find(|word| !word.starts_with('-'))
    };
    let targets = rests
        .filter_map(first_word)
        .filter(|word| word.len() <= limits::PATH_BYTES);
    let targets = Vec::from_iter(targets.take(WORDS));
    if targets.is_empty() {
        return targets;
    }
    let words = words_of(command);
    let entered = words.windows(2).filter(|pair| pair[0] == "cd");
    entered.flatten().cloned().chain(targets).collect()
}

/// What a command may write: its own lines, and each of its words as a line.
pub(super) fn text_typed_in(command: &str) -> String {
    let words = words_of(command).join("\n").replace("\\n", "\n");
    format!("{command}\n{words}")
}

/// The words as a shell would part them. One in quotes may be a program, so its own words follow it.
fn words_of(command: &str) -> Vec<String> {
    let is_a_break = |c: char| c.is_whitespace() || ";|&<>()=`".contains(c);
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut characters = command.chars().chain([' ']).peekable();
    while let Some(character) = characters.next().filter(|_| words.len() < WORDS) {
        match character {
            _ if quote == Some(character) => quote = None,
            _ if quote.is_some() => word.push(character),
            '"' | '\'' => quote = Some(character),
            '\\' => word.push(characters.next_if(|&c| is_a_break(c)).unwrap_or('\\')),
            _ if is_a_break(character) => {
                let inner = word.split(|c| is_a_break(c) || "\"',:".contains(c));
                let inner = inner.filter(|part| part.contains('.') && part.len() < word.len());
                let inner = Vec::from_iter(inner.take(WORDS).map(str::to_owned));
                words.push(std::mem::take(&mut word));
                words.extend(inner);
            }
            _ => word.push(character),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The path in a line that says whose text follows, as `icm-lsp context`, `head` and `grep` write it.
pub(super) fn label_of(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("===== ") {
        let end = rest.find(" (Layer ").or_else(|| rest.rfind(" ("))?;
        return Some(&rest[..end]);
    }
    if let Some(rest) = line.strip_prefix("==> ") {
        return rest.trim_end().strip_suffix(" <==");
    }
    split_path(line).map(|(path, _)| path)
}

/// Parts `notes.md:text` and `notes.md-12-text` after the path.
pub(super) fn split_path(line: &str) -> Option<(&str, &str)> {
    let bytes = &line.as_bytes()[..line.len().min(limits::PATH_BYTES)];
    memchr::memchr_iter(b'.', bytes).find_map(|dot| {
        let ending = bytes[dot + 1..].iter();
        let end = dot
            + 1
            + ending
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .count();
        let is_an_ending = bytes.get(dot + 1).is_some_and(u8::is_ascii_alphabetic);
        (is_an_ending && matches!(bytes.get(end), Some(b':' | b'-')))
            .then(|| (&line[..end], &line[end + 1..]))
    })
}
