//! The resolver's last steps, for a path that did not arrive: another letter case, another depth, or as far as it came.

use super::resolve::Place;
use super::{Resolution, Role, State, Workspace};
use crate::model::{Reference, StageName, pattern};
use crate::path::{self, Within};
use crate::words;

/// The most `../` that are tried in place of a wrong number of them.
const MOST_UPS: usize = 12;

impl Workspace {
    pub(super) fn with_other_case(
        &self,
        walks: &[Resolution],
        reference: &Reference,
    ) -> Option<Resolution> {
        walks.iter().find_map(|walk| {
            let mut mended = self.recased(walk, reference, &reference.path);
            let spellings = mended
                .iter()
                .map(|(spelling, _)| spelling.clone())
                .collect();
            Some(Resolution {
                state: State::WrongCase(spellings),
                ..mended.drain(..).next()?.1
            })
        })
    }

    /// Each way to go on from where a walk stopped by taking a name in another letter case.
    fn recased(
        &self,
        walk: &Resolution,
        reference: &Reference,
        written: &str,
    ) -> Vec<(String, Resolution)> {
        let Some(next) = walk.unreached().next() else {
            return Vec::new();
        };
        let listing = self.listing(&walk.reached);
        let mut names: Vec<&str> = written.split('/').collect();
        let named = names
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, name)| !matches!(**name, "" | "."));
        let Some((at, _)) = named
            .clone()
            .nth(walk.unreached().count() - 1)
            .filter(|(_, name)| **name == next)
        else {
            return Vec::new();
        };
        let mut mended = Vec::new();
        for entry in listing
            .ignoring_case(next)
            .filter(|entry| *entry.name != *next)
            .take(4)
        {
            names[at] = &entry.name;
            let spelling = names.join("/");
            let walk = self.walk(&walk.base, &spelling);
            let further = self.recased(&walk, reference, &spelling);
            if further.is_empty() && (walk.exists() || self.soundness(&walk, reference).is_some()) {
                mended.push((spelling, walk));
            }
            mended.extend(further);
        }
        mended
    }

    pub(super) fn with_other_depth(
        &self,
        reference: &Reference,
        place: Place,
    ) -> Option<Resolution> {
        let mut rest = reference.path.as_str();
        while let Some(shorter) = rest.strip_prefix("../").or_else(|| rest.strip_prefix("./")) {
            rest = shorter;
        }
        if !reference.path.starts_with("../") || pattern::is_pattern(path::segments(rest).next()?) {
            return None;
        }
        let from_stage = place
            .stage
            .filter(|_| place.role != Role::Contract)
            .map(|stage| &*stage.folder);
        let base = from_stage.unwrap_or(place.folder);
        let inside = base
            .ancestors()
            .take_while(|above| above.is_within(&self.project))
            .count()
            .min(MOST_UPS);
        let spellings = (0..inside).map(|ups| format!("{}{rest}", "../".repeat(ups)));
        let walks: Vec<(String, Resolution)> = spellings
            .map(|spelling| (spelling.clone(), self.walk(base, &spelling)))
            .collect();
        let is_sound =
            |walk: &Resolution| walk.depth(rest) > 0 && self.soundness(walk, reference).is_some();
        let has_exact = walks.iter().any(|(_, walk)| walk.exists());
        let (spellings, mut found): (Vec<_>, Vec<_>) = walks
            .into_iter()
            .filter(|(_, walk)| {
                if has_exact {
                    walk.exists()
                } else {
                    is_sound(walk)
                }
            })
            .unzip();
        Some(Resolution {
            state: State::WrongDepth(spellings),
            ..found.drain(..).next()?
        })
    }

    /// Whether the missing name is shaped like a stage's, in a folder of stages.
    pub(super) fn stops_at_a_lost_stage(&self, walk: &Resolution) -> bool {
        walk.unreached().next().and_then(StageName::parse).is_some()
            && !self.layout.siblings(&walk.reached).is_empty()
    }

    /// Whether one slip of the finger would make the missing name one that is there.
    pub(super) fn stops_at_a_slip(&self, walk: &Resolution) -> bool {
        let is_near = |missing| {
            self.listing(&walk.reached)
                .names()
                .any(|name| words::is_slip(name, missing))
        };
        walk.unreached().next().is_some_and(is_near)
    }

    /// The walk that came furthest, which is where the author most likely meant.
    pub(super) fn furthest(&self, walks: Vec<Resolution>, written: &str) -> Resolution {
        let rank = |walk: &Resolution| {
            (
                walk.path.is_within(&self.project),
                walk.depth(written),
                self.stops_at_a_lost_stage(walk),
                self.stops_at_a_slip(walk),
            )
        };
        let mut walk = walks
            .into_iter()
            .rev()
            .max_by_key(rank)
            .expect("a path has at least its own folder as a base");
        if !walk.path.is_within(&self.project) {
            walk.state = State::Outside;
        }
        walk
    }
}
