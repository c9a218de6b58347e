//! Which lines of which files reached the model.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::conversation::{Conversation, Origin, Piece};
use super::covered::{Covered, document_of};
use super::mentions::{Mention, Mentions, paths_in, targets_of};
use super::tiling::{Table, Tiler};
use crate::limits;
use crate::path::Within;
use crate::workspace::Workspace;

/// The inputs in their order, and then the other files of the project that some text may have come from.
pub(super) fn cover(
    workspace: &Workspace,
    inputs: &[&Path],
    conversation: &Conversation,
) -> Vec<Covered> {
    let mut mentions = Mentions::new(workspace, inputs.to_vec());
    // The newest come first, since there may not be room for all.
    let pieces = conversation.pieces.iter().rev();
    let mentioned =
        Vec::from_iter(pieces.map(|piece| (piece, sources(workspace, &mut mentions, piece))));
    // So many files have their lines compared.
    let room = inputs.len() + limits::COMPARED_FILES;
    let mut paths = inputs.to_vec();
    let real_paths = inputs.iter().map(|input| workspace.index.real(input));
    let mut numbers = FxHashMap::from_iter(real_paths.zip(0..));
    for wanted in [Mention::Name, Mention::Folder] {
        let all = mentioned.iter().flat_map(|(_, (_, files))| files);
        for (file, _) in all.filter(|(_, mention)| *mention == wanted) {
            if !numbers.contains_key(file) && (wanted == Mention::Name || paths.len() < room) {
                numbers.insert(file.clone(), paths.len());
                paths.push(file);
            }
        }
    }

    let read = |(at, file): (usize, &&Path)| {
        let document = (at < room).then(|| document_of(workspace, file));
        Covered::new(file.to_path_buf(), document.flatten())
    };
    let mut files = Vec::from_iter(paths.iter().enumerate().map(read));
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
    let text = &piece.text;
    match &piece.origin {
        Origin::Other { words, folder } => (false, mentions.among(&paths_in(words, text), folder)),
        Origin::Typed { folder } => (true, mentions.among(&targets_of(text), folder)),
        origin => match origin.file().and_then(|file| as_listed(workspace, file)) {
            Some(listed) => (true, vec![(listed, Mention::Name)]),
            // It has moved since, or it is a long result that the host saved for the model to read.
            None => (false, mentions.among(&paths_in("", text), workspace.root())),
        },
    }
}

/// A disk may open a file by a name in another letter case.
fn as_listed(workspace: &Workspace, file: &Path) -> Option<PathBuf> {
    let real = workspace.index.real(file);
    if !real.is_within(&workspace.project) {
        return None;
    }
    if workspace.files.is_file(&real) {
        return Some(real);
    }
    workspace.index.disk().real(&real).ok()
}
