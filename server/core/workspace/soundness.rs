//! Whether a path that does not exist is fine all the same, as a pattern or as an output that is still to come.

use std::cmp::Reverse;

use super::resolution::{Resolution, State};
use super::resolve::{Query, Resolver};
use crate::model::pattern;
use crate::path::{self, Within};
use crate::reading::{Cue, Role};

/// How well a walk that stopped short fits. The first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_matches: bool,
    is_unwritten: bool,
    is_own_output: bool,
    depth: usize,
    /// The number of its base. Of equals, the first is wanted.
    base: Reverse<usize>,
}

impl Resolver {
    /// Of the walks that did not arrive, the one that is sound all the same.
    pub(super) fn best_sound(&self, walks: &[Resolution], query: Query) -> Option<Resolution> {
        let is_in_own_stage = |walk: &Resolution| {
            query
                .origin
                .stage
                .is_some_and(|stage| walk.path.is_within(&stage.folder))
        };
        let at_best = |(at, walk)| Rank {
            has_matches: self.has_matches(walk),
            is_unwritten: true,
            is_own_output: is_in_own_stage(walk),
            depth: walk.depth(&query.reference.path),
            base: Reverse(at),
        };
        // Soundness is slow to judge, so the walks that could rank highest go first.
        let mut bounds: Vec<Rank> = walks.iter().enumerate().map(at_best).collect();
        bounds.sort();
        let mut best: Option<(Rank, State)> = None;
        for mut rank in bounds.into_iter().rev() {
            if best.as_ref().is_some_and(|(known, _)| *known > rank) {
                break;
            }
            let Some(state) = self.soundness(&walks[rank.base.0], query) else {
                continue;
            };
            if state != State::Unwritten {
                (rank.is_unwritten, rank.is_own_output) = (false, false);
            }
            if best.as_ref().is_none_or(|(known, _)| rank > *known) {
                best = Some((rank, state));
            }
        }
        let (rank, state) = best?;
        Some(Resolution {
            state,
            ..walks[rank.base.0].clone()
        })
    }

    fn has_matches(&self, walk: &Resolution) -> bool {
        let Some(first) = walk
            .first_missing()
            .filter(|name| pattern::is_pattern(name))
        else {
            return false;
        };
        let listing = self.files.listing(&walk.reached);
        listing
            .names()
            .any(|name| !name.starts_with('.') && pattern::matches(first, name))
    }

    /// Whether a walk that stopped short is fine all the same: at a pattern, or at an output that is still to come.
    pub fn soundness(&self, walk: &Resolution, query: Query) -> Option<State> {
        let next = walk.first_missing()?;
        // In "Write `output/note.md` from `note-template.md`", the template does not lie in that folder.
        if query.reference.is_bare_name()
            && query.reading.has(Cue::Cite)
            && query.reference.path.contains("template")
            && !pattern::is_pattern(next)
        {
            return None;
        }
        // What a removed stage never wrote is for `removed-stage` to report.
        if self.stops_in_output_folder(walk, next)
            || self.folders.removed_stage_of(&walk.reached).is_some()
        {
            return Some(State::Unwritten);
        }
        if pattern::is_pattern(next) {
            return Some(State::Pattern);
        }
        let is_name_alone = query.reference.is_bare_name() && !query.reference.path.ends_with('/');
        if is_name_alone || matches!(query.reading.role, Role::Example | Role::Excluded) {
            return None;
        }
        let is_mistaken = || self.stops_at_a_lost_stage(walk) || self.stops_at_a_typo(walk);
        (self.is_promised(walk, next) && !is_mistaken()).then_some(State::Unwritten)
    }

    fn stops_in_output_folder(&self, walk: &Resolution, next: &str) -> bool {
        let Some(output) = self.folders.output_folder_of(&walk.path) else {
            return false;
        };
        if walk.reached.is_within(output) {
            return true;
        }
        let stage = self.contracts.stage_at(&walk.reached);
        stage.is_some_and(|stage| {
            stage.folder == path::parent(output)
                && self.outputs.declares_output_folder(&stage, next)
        })
    }

    fn is_promised(&self, walk: &Resolution, next: &str) -> bool {
        let has_pattern = walk.unreached().any(pattern::is_pattern);
        if let Some(promise) = self.outputs.promise_for(&walk.path) {
            // A promise to write into a folder that is there already excuses no file that is named in it.
            let is_in_existing_folder = promise.is_folder
                && promise
                    .places
                    .iter()
                    .any(|place| walk.reached.is_within(place));
            return has_pattern
                || !is_in_existing_folder
                || promise.place().is_within(&promise.stage.folder);
        }
        let wanted = if has_pattern {
            path::join(&walk.reached, next)
        } else {
            walk.path.clone()
        };
        path::extension(path::name(&wanted)).is_none() && self.outputs.is_made_on_the_way(&wanted)
    }
}
