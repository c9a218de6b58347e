//! Telling "Read `CONTEXT.md`", which means the file right here, from "go to the room and read `CONTEXT.md`".

use super::Reader;
use crate::model::clause::clauses;
use crate::model::{Reference, is_commonplace};
use crate::path;
use crate::reading::decide::{Reading, Role};
use crate::reading::evidence::{Place, Position};
use crate::reading::lexicon::Term;
use crate::reading::signals::entry::WordsAroundPath;

/// How many bytes before a name may send the agent elsewhere.
const LOOK_BACK: usize = 300;

/// The words of a clause that does no more than send the agent to a file.
const CITING: [Term; 5] = [
    Term::Cite,
    Term::Consult,
    Term::Modal,
    Term::Joining,
    Term::Filler,
];

impl Reader<'_> {
    pub(super) fn is_outright(
        &self,
        reference: &Reference,
        reading: &Reading,
        around: &WordsAroundPath,
    ) -> bool {
        // A name in a remark on an input or a row is no dependency.
        let is_aside = || {
            reading.position == Position::InRemark
                && (reading.place == Place::Inputs || self.text[reference.entry].contains('|'))
        };
        let is_wanted = reading.role == Role::Input
            || (reading.role == Role::Mention && reading.is_pointed_to() && !is_aside());
        if !is_wanted
            || !reference.is_bare_name()
            || !path::is_markdown(reference.name())
            || reading.place == Place::Loads
        {
            return false;
        }
        let before = self.terms(around.before);
        let after = self.terms(around.after);
        // "See `a.md`" sends the agent there, and "the figures from `a.md`" only names it.
        let only_cites = || {
            let last = self.wording.clauses(around.before).next_back();
            last.is_some_and(|clause| clause.terms.consists_of(&CITING))
        };
        // "Use `notes.md`" may well be to write in, unless it is used "as the guide".
        let is_a_guide = after.opens_with(Term::As)
            && self
                .terms(clauses(self.text, around.after)[0].span)
                .has(Term::Guide);

        let is_straight = reading.is_leading()
            || (reading.role == Role::Input && before.ends_with(Term::Read))
            || (before.ends_with(Term::Cite) && only_cites())
            || (before.ends_with(Term::Consult) && (is_a_guide || !before.ends_with(Term::Use)));
        // "In full" and "at the start" name no place, and "in this folder" no other.
        let names_a_place = after.end_of(Term::Location, 0).is_some_and(|end| {
            ![Term::Whole, Term::SessionStart, Term::OwnFolder]
                .into_iter()
                .any(|term| after.is_at(term, end))
        });
        let is_put_elsewhere = names_a_place || after.opens_with(Term::There);
        is_straight && !is_put_elsewhere && !self.has_sent_the_agent_on(reference)
    }

    /// Whether the line or the one above says to go somewhere. After a route, so does a name that every folder has.
    fn has_sent_the_agent_on(&self, reference: &Reference) -> bool {
        let is_a_route = |(_, reading): &(Reference, Reading)| reading.place == Place::Routes;
        let start = self
            .text
            .floor_char_boundary(reference.span.start.saturating_sub(LOOK_BACK));
        let mut lines = self.text[start..reference.span.start].rsplit('\n').take(2);
        lines.any(|line| {
            let terms = self.wording.look_up(line);
            terms.has_apart_from(Term::Moving, Term::SessionStart)
        }) || (is_commonplace(reference.name()) && self.meaning.paths.iter().any(is_a_route))
    }
}
