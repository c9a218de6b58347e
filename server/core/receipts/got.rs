//! The verdict on a line, a section or a file.

use serde::{Deserialize, Serialize};

/// How much of something reached the model, from worst to best. The last is outside that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Got {
    No,
    Part,
    /// It came, and the model may no longer have had it.
    Faded,
    Yes,
    /// Nobody watched, or there is no telling.
    Unknown,
}

impl Got {
    pub fn is_missed(self) -> bool {
        self <= Self::Part
    }

    pub fn in_words(self) -> &'static str {
        [
            "not read",
            "partly read",
            "read before a compaction",
            "read",
            "unknown",
        ][self as usize]
    }

    pub fn mark(self) -> char {
        ['✗', '◐', '?', '✓', '?'][self as usize]
    }

    /// For a whole, from its parts. `None` if it has none.
    pub fn of_parts(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        parts.into_iter().reduce(|a, b| match (a.min(b), a.max(b)) {
            (Self::No, other) if other != Self::No => Self::Part,
            (Self::Faded | Self::Yes, Self::Unknown) => Self::Unknown,
            (worse, _) => worse,
        })
    }

    /// The better of two. Not to know is better than a miss, and worse than a read.
    pub(super) fn or_better(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (read @ (Self::Faded | Self::Yes), Self::Unknown) => read,
            (_, better) => better,
        }
    }
}
