//! The resolver's last steps, for a path that did not arrive: another letter case, another depth, or as far as it came.

use super::resolution::{Resolution, State};
use super::resolve::{Query, Resolver};
use super::source::FileKind;
use crate::model::{StageName, pattern};
use crate::path::{self, Within};
use crate::reading::Role;
use crate::words;

impl Resolver {
    pub(super) fn with_other_case(&self, walks: &[Resolution], query: Query) -> Option<Resolution> {
        let recased = |walk| self.recased(walk, query, &query.reference.path);
        let ways = walks.iter().map(recased).find(|ways| !ways.is_empty())?;
        first_of(ways, State::WrongCase)
    }

    /// Each way to go on from where a walk stopped by taking a name in another letter case.
    fn recased(&self, walk: &Resolution, query: Query, written: &str) -> Vec<(String, Resolution)> {
        let mut ways = Vec::new();
        let Some(missing) = walk.first_missing() else {
            return ways;
        };
        let listing = self.files.listing(&walk.reached);
        for entry in listing
            .ignoring_case(missing)
            .filter(|entry| *entry.name != *missing)
        {
            let Some(spelling) = walk.with_missing_name(written, &entry.name) else {
                continue;
            };
            let walk = self.walk(&walk.base, &spelling);
            let further = self.recased(&walk, query, &spelling);
            if further.is_empty() && self.arrives(&walk, query) {
                ways.push((spelling, walk));
            }
            ways.extend(further);
        }
        ways
    }

    pub(super) fn with_other_depth(&self, query: Query) -> Option<Resolution> {
        let (reference, origin) = (query.reference, query.origin);
        let mut rest = reference.path.strip_prefix("../")?;
        while let Some(shorter) = rest.strip_prefix("../").or_else(|| rest.strip_prefix("./")) {
            rest = shorter;
        }
        if pattern::is_pattern(path::segments(rest).next()?) {
            return None;
        }
        let base = match origin.stage {
            Some(stage)
                if !origin.file.is_within(&stage.folder) && origin.kind != FileKind::Contract =>
            {
                &stage.folder
            }
            _ => origin.folder(),
        };
        let levels = path::ancestors_within(base, &self.files.project).count();
        let mut ways = Vec::new();
        for ups in 0..levels {
            let spelling = format!("{}{rest}", "../".repeat(ups));
            let walk = self.walk(base, &spelling);
            // A file does not mean itself, and a stage does not read what it has yet to write.
            let is_own_output = query.reading.role == Role::Input
                && origin.stage.is_some_and(|stage| {
                    self.folders
                        .output_folder_of(&walk.path)
                        .is_some_and(|output| path::parent(output) == stage.folder)
                });
            if walk.depth(rest) > 0
                && walk.path != origin.file
                && !is_own_output
                && self.arrives(&walk, query)
            {
                ways.push((spelling, walk));
            }
        }
        if ways.iter().any(|(_, walk)| walk.exists()) {
            ways.retain(|(_, walk)| walk.exists());
        }
        first_of(ways, State::WrongDepth)
    }

    pub(super) fn arrives(&self, walk: &Resolution, query: Query) -> bool {
        walk.exists() || self.soundness(walk, query).is_some()
    }

    /// Whether the missing name is shaped like a stage's, in a folder of stages.
    pub(super) fn stops_at_a_lost_stage(&self, walk: &Resolution) -> bool {
        let missing = walk.first_missing().and_then(StageName::parse);
        missing.is_some() && !self.files.layout.siblings(&walk.reached).is_empty()
    }

    /// Whether one keystroke would make the missing name one that is there.
    pub(super) fn stops_at_a_typo(&self, walk: &Resolution) -> bool {
        walk.first_missing().is_some_and(|missing| {
            let listing = self.files.listing(&walk.reached);
            listing.names().any(|name| words::is_typo(name, missing))
        })
    }

    /// The walk that came furthest, which is where the author most likely meant.
    pub(super) fn furthest(&self, walks: Vec<Resolution>, written: &str) -> Resolution {
        let is_inside = |walk: &Resolution| walk.path.is_within(&self.files.project);
        let rank = |walk: &Resolution| {
            (
                is_inside(walk),
                walk.depth(written),
                self.stops_at_a_lost_stage(walk),
                self.stops_at_a_typo(walk),
            )
        };
        let mut walk = walks
            .into_iter()
            .rev()
            .max_by_key(rank)
            .expect("a path has at least its own folder as a base");
        if !is_inside(&walk) {
            walk.state = State::Outside;
        }
        walk
    }
}

/// Where the first of some spellings leads, in a state that lists them all.
fn first_of(
    ways: Vec<(String, Resolution)>,
    state: fn(Vec<String>) -> State,
) -> Option<Resolution> {
    let (spellings, found): (Vec<_>, Vec<_>) = ways.into_iter().unzip();
    Some(Resolution {
        state: state(spellings),
        ..found.into_iter().next()?
    })
}
