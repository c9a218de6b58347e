//! Word, PDF and Excel inputs. They have no lines of their own, but `context` gives the model some.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::conversation::Conversation;
use super::covered::says_something;
use super::got::Got;
use super::mentions::label_of;
use super::reads::Reads;
use crate::context::Load;
use crate::path;
use crate::workspace::{Stage, Workspace};

impl Reads {
    /// Counts such an input as read, if all that `context` now gives of it has reached the model. The files have to be
    /// converted for that, and no miss depends on it, so [`Reads::of`] does not look.
    pub fn confirm_converted(
        &mut self,
        workspace: &Workspace,
        stage: &Stage,
        run: Option<&str>,
        conversation: &Conversation,
    ) {
        let load = LazyCell::new(|| Load::of_stage(&workspace.with_run(run), stage));
        for input in &mut self.inputs {
            if input.got != Got::Unknown || !path::is_convertible(path::name(&input.file)) {
                continue;
            }
            let given = lines_given_with(&workspace.show(&input.file), conversation);
            if given.is_empty() {
                continue;
            }
            // Of a file with a scanned page, the text is not all.
            let item = load.items.iter().find(|item| item.path == input.file);
            let Some(item) = item.filter(|item| item.document.gaps().is_empty()) else {
                continue;
            };
            let text = item.text();
            let lines = text.lines().filter(|line| says_something(line));
            let each = lines.map(|line| given.get(line.trim()).copied().unwrap_or(Got::Unknown));
            input.got = Got::of_parts(each).unwrap_or(Got::Unknown);
            for section in &mut input.sections {
                section.got = input.got;
            }
        }
    }
}

/// The lines that follow a file's label in any piece.
fn lines_given_with<'a>(name: &str, conversation: &'a Conversation) -> FxHashMap<&'a str, Got> {
    let mut given = FxHashMap::default();
    for piece in conversation
        .pieces
        .iter()
        .filter(|piece| piece.text.contains(name))
    {
        let lines = piece.text.lines();
        for line in lines.skip_while(|line| label_of(line) != Some(name)) {
            let got = given.entry(line.trim()).or_insert(Got::No);
            *got = piece.got().max(*got);
        }
    }
    given
}
