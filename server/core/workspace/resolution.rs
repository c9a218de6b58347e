//! Where a reference leads. It is never just yes or no.

use std::path::{Path, PathBuf};

use crate::model::pattern;
use crate::path::{self, Within};
use crate::text::Span;

/// What is at the end of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    File,
    Folder,
    /// A pattern whose literal folders exist.
    Pattern,
    /// An output that its stage has not written yet.
    Unwritten,
    /// It is found with another letter case. Holds each spelling that works.
    WrongCase(Vec<String>),
    /// It is found with another number of `../`. Holds each spelling that works.
    WrongDepth(Vec<String>),
    /// It leaves the project, where nothing can be known.
    Outside,
    Missing,
}

/// The resolver's answer for one path.
#[derive(Clone, Debug)]
pub struct Resolution {
    pub state: State,
    /// The folder that the path was followed from.
    pub base: PathBuf,
    /// Where it leads, or is meant to. It may hold patterns.
    pub path: PathBuf,
    /// As much of `path` as exists.
    pub reached: PathBuf,
    /// Whether it was found by its name alone, from no base that the language knows.
    pub by_name: bool,
}

impl Resolution {
    pub fn exists(&self) -> bool {
        matches!(self.state, State::File | State::Folder)
    }

    /// Whether it leads where its author meant, now or after a run.
    pub fn is_sound(&self) -> bool {
        self.exists() || matches!(self.state, State::Pattern | State::Unwritten)
    }

    /// Whether the place that the author meant is known, although the path may need fixing.
    pub fn is_known(&self) -> bool {
        !matches!(self.state, State::Missing | State::Outside)
    }

    /// The first name past what exists.
    pub fn first_missing(&self) -> Option<&str> {
        self.unreached().next()
    }

    /// The names past what exists.
    pub fn unreached(&self) -> impl Iterator<Item = &str> {
        path::names_below(&self.reached, &self.path)
    }

    /// Whether it stands for a file: itself, through a folder or through a pattern.
    pub fn covers(&self, file: &Path) -> bool {
        match self.state {
            State::Missing | State::Outside => false,
            State::Pattern | State::Unwritten => pattern::takes_in(&self.path, file),
            _ => file.is_within(&self.path),
        }
    }

    /// The written path with another name in place of the first that is missing.
    pub fn with_missing_name(&self, written: &str, name: &str) -> Option<String> {
        let after_missing = self.unreached().count().checked_sub(1)?;
        let missing = path::segments(written).nth_back(after_missing)?;
        if Some(missing) != self.unreached().next() {
            return None;
        }
        let Span { start, end } = Span::of(missing, written);
        Some(format!("{}{name}{}", &written[..start], &written[end..]))
    }

    /// How many of its written names exist.
    pub fn depth(&self, written: &str) -> usize {
        names_in(written)
            .count()
            .saturating_sub(self.unreached().count())
    }
}

/// The names in a written path, without any `..`.
pub(super) fn names_in(written: &str) -> impl Iterator<Item = &str> {
    path::segments(written).filter(|name| *name != "..")
}
