//! One stage, and its place among its siblings.

use std::path::{Path, PathBuf};

use crate::model::StageName;
use crate::path;

/// A folder whose `CONTEXT.md` is a contract.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{}", self.name())]
pub struct Stage {
    pub folder: PathBuf,
    pub contract: PathBuf,
}

impl Stage {
    pub fn name(&self) -> &str {
        path::name(&self.folder)
    }

    /// Its name without the number.
    pub fn slug(&self) -> &str {
        self.numbered().map_or(self.name(), |name| name.slug)
    }

    /// Its number and the rest of its name. A stage without one has no order.
    pub fn numbered(&self) -> Option<StageName<'_>> {
        StageName::parse(self.name())
    }

    /// The folder that it shares with its siblings.
    pub fn group(&self) -> &Path {
        path::parent(&self.folder)
    }

    /// Whether it runs before another stage. Only numbered siblings have an order.
    pub fn precedes(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (self.numbered(), other.numbered()) else {
            return false;
        };
        own.order() < theirs.order() && self.group() == other.group()
    }
}
