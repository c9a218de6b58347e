//! What was written after a change, and relies on it.

use std::collections::BTreeSet;

use super::entry::Entry;
use crate::index::Index;
use crate::{path, words};

impl Entry {
    /// A note on the files that have come to use a name which undoing this change takes away.
    pub fn later_uses(&self, index: &Index) -> Option<String> {
        let (change, made) = (&self.change, index.disk().modified(&self.file)?);
        let names: Vec<&str> = change.moves.iter().map(|(_, to)| path::name(to)).collect();
        if names.is_empty() {
            return None;
        }
        let touched: BTreeSet<_> = change.touched().into_iter().collect();
        let mut users = Vec::new();
        for file in index.files_under(&self.home, |_, _| true) {
            let is_later = path::is_markdown(path::name(&file))
                && index.disk().modified(&file) > Some(made)
                && !touched.contains(&file);
            if is_later
                && index
                    .read_once(&file)
                    .is_ok_and(|document| names.iter().any(|name| document.text.contains(name)))
            {
                users.push(path::relative(&self.home, &file));
            }
        }
        if users.is_empty() {
            return None;
        }
        Some(format!(
            "{} may still use the names that were just undone; check the paths there",
            words::list(users)
        ))
    }
}
