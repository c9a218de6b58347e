//! Keeping how each file was read, so that a keystroke in one file reads no other again.

use std::sync::Arc;

use super::Index;
use crate::model::Document;
use crate::reading::{self, Conventions, Meaning};

/// A meaning, with all that it was made from.
pub(super) struct Cached {
    document: Arc<Document>,
    conventions: Conventions,
    meaning: Arc<Meaning>,
}

impl Index {
    pub fn meaning(&self, document: &Arc<Document>, conventions: &Conventions) -> Arc<Meaning> {
        let is_current = |cached: &Cached| Arc::ptr_eq(&cached.document, document);
        let known = self.shared.meanings.get(&document.path).and_then(|all| {
            let cached = all
                .iter()
                .find(|cached| is_current(cached) && cached.conventions == *conventions);
            cached.map(|cached| cached.meaning.clone())
        });
        if let Some(meaning) = known {
            return meaning;
        }
        let meaning = Arc::new(reading::read(document, conventions));
        let mut all = self
            .shared
            .meanings
            .entry(document.path.clone())
            .or_default();
        // A contract is read by its words, and then with the headings that were learned. One of each is kept.
        all.retain(|cached| {
            is_current(cached)
                && cached.conventions.learned.is_empty() != conventions.learned.is_empty()
        });
        all.push(Cached {
            document: document.clone(),
            conventions: conventions.clone(),
            meaning: meaning.clone(),
        });
        meaning
    }

    /// How a file reads by its words alone, under the settings of its folder.
    pub fn meaning_by_words(&self, document: &Arc<Document>) -> Arc<Meaning> {
        self.meaning(document, &Conventions::of(&self.config(document.folder())))
    }
}
