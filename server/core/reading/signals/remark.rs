//! What a remark on a path says: that the file is optional, made later, or not to be read.
//!
//! Most remarks say what a file is about, and that excuses nothing. So words count only where they open a clause or
//! make up the whole of one: "optional", but not "the optional sections".

use crate::reading::evidence::{Cue, Signal};
use crate::reading::lexicon::Term;
use crate::reading::vocabulary::Terms;
use crate::reading::wording::KnownClause;

/// The signals of one clause. `is_beside_path` says that it shares the path's cell or bullet, and is not in a column
/// of reasons.
pub fn signals(clause: &KnownClause, is_beside_path: bool) -> Vec<Signal> {
    let (terms, mut found) = (&clause.terms, Vec::new());
    if terms.is_empty() {
        return found;
    }
    let is_condition = terms.leads_with(Term::Condition) || is_occasion(terms);
    let may_be_absent = if supposes_absence(terms) {
        Cue::IfAbsent
    } else {
        Cue::Optional
    };
    if is_required_tag(terms) {
        found.push(clause.declares(Cue::Required));
    } else if is_optional_tag(terms) || (is_beside_path && opens_with_existence(terms)) {
        found.push(clause.declares(may_be_absent));
    } else if (speaks_of_absence(terms) && !terms.opens_with(Term::Only))
        || is_gone(terms, is_beside_path)
    {
        found.push(clause.suggests(may_be_absent));
    } else if is_as_needed(terms, is_beside_path) {
        found.push(clause.declares(Cue::AsNeeded));
    } else if terms.has(Term::Revision) && (is_condition || terms.says_only(Term::Revision)) {
        found.push(clause.declares(Cue::Revision));
    } else if terms.has(Term::EarlierRun) {
        found.push(clause.suggests(Cue::Revision));
    } else if terms.opens_with(Term::Condition)
        || (is_beside_path && terms.opens_with(Term::Occasion) && terms.ends_with(Term::Only))
    {
        found.push(clause.suggests(Cue::Condition));
    }
    if says_made_later(terms, is_beside_path) {
        found.push(clause.suggests(Cue::MadeLater));
    }
    let is_a_place =
        terms.leads_with(Term::Location) || (is_beside_path && terms.ends_with(Term::Repository));
    if (is_a_place && names_another_repository(terms)) || terms.says_only(Term::External) {
        found.push(clause.suggests(Cue::Elsewhere));
    }
    if terms.has(Term::Imitate) && !terms.has(Term::Negation) {
        found.push(clause.suggests(Cue::Imitate));
    }
    if is_bare_skip_order(terms) && terms.ends_with(Term::List) {
        found.push(clause.suggests(Cue::Skip));
    } else if terms.says_only(Term::Skip) || is_bare_skip_order(terms) {
        found.push(clause.declares(Cue::Skip));
    }
    found
}

/// "Skip these", but neither "Words to skip" nor "Never skip".
pub fn is_bare_skip_order(terms: &Terms) -> bool {
    terms.says_only(Term::SkipVerb)
        && !terms.has_apart_from(Term::Negation, Term::SkipVerb)
        && !forbids_skipping(terms)
}

/// "Never skip", "must not be skipped".
pub fn forbids_skipping(terms: &Terms) -> bool {
    let negation = terms.places(Term::Negation).next();
    negation.is_some_and(|not| {
        terms
            .places(Term::SkipVerb)
            .any(|skip| skip.start >= not.end)
    })
}

/// "Required" or "never skip this", and not "not required".
fn is_required_tag(terms: &Terms) -> bool {
    let is_all_of = |term| terms.consists_of(&[term, Term::Negation, Term::Modal, Term::Filler]);
    (terms.has(Term::Required) && is_all_of(Term::Required) && !terms.has(Term::Negation))
        || (forbids_skipping(terms) && is_all_of(Term::SkipVerb))
}

/// Before a path or under "When", most conditions are about something else: "If the brief is missing, read `a.md`" says when to read
/// the file, and not that it may be absent. "If present, read `a.md`" does say so.
pub fn take_as_occasions(signals: &mut [Signal], terms: &Terms) {
    let is_about_something_else = |cue| match cue {
        Cue::IfAbsent => true,
        Cue::Optional => {
            terms.opens_with(Term::Condition)
                && !terms.ends_with(Term::Existing)
                && !terms.has(Term::Optional)
        }
        _ => false,
    };
    for signal in signals {
        if is_about_something_else(signal.cue) {
            *signal = Signal::guessed(Cue::Condition, signal.span);
        }
    }
}

/// "If missing", "if it does not exist".
fn supposes_absence(terms: &Terms) -> bool {
    terms.has(Term::Condition) && (terms.has(Term::Absent) || terms.has(Term::Negation))
}

/// "Generated" and "written by set-up". "Planned features" is what the file holds.
fn says_made_later(terms: &Terms, is_beside_path: bool) -> bool {
    if terms.has(Term::Supplied) {
        return true;
    }
    if is_beside_path && !terms.opens_with(Term::Planned) {
        return terms.leads_with(Term::MadeLater);
    }
    terms.end_of(Term::MadeLater, 0).is_some_and(|end| {
        let says_when_or_how = [Term::Occasion, Term::Location, Term::EveryTime]
            .into_iter()
            .any(|term| terms.is_at(term, end));
        end > 1 || end == terms.word_count() || says_when_or_how
    })
}

pub fn names_another_repository(terms: &Terms) -> bool {
    terms.has(Term::Repository) && !terms.has(Term::Here)
}

/// "On revision", "only in a loop", "when it is sent back".
fn is_occasion(terms: &Terms) -> bool {
    terms.leads_with(Term::Occasion) || terms.leads_with(Term::Location)
}

/// Whether the clause says that the file may be absent, and nothing else: "optional", "if it exists".
pub fn is_optional_tag(terms: &Terms) -> bool {
    let is_condition = terms.has(Term::Condition) || terms.has(Term::Occasion);
    let is_about_existence = is_condition
        && terms.ends_with(Term::Existing)
        && terms.consists_of(&[
            Term::Condition,
            Term::Occasion,
            Term::Existing,
            Term::Filler,
        ]);
    let is_tag = says_optional(terms)
        && terms.consists_of(&[Term::Optional, Term::Filler, Term::Inputs, Term::Reference]);
    let is_not_required = terms.has(Term::Negation)
        && terms.has(Term::Required)
        && terms.consists_of(&[Term::Negation, Term::Required, Term::Filler]);
    is_about_existence
        || is_tag
        || is_not_required
        || terms.says_only(Term::MayBeAbsent)
        || is_absence_handled(terms)
}

/// "Create if absent".
fn is_absence_handled(terms: &Terms) -> bool {
    terms.opens_with(Term::MayBeAbsent)
        && terms.consists_of(&[Term::MayBeAbsent, Term::Existing, Term::Filler])
}

/// "If it exists and is current", right after the path.
fn opens_with_existence(terms: &Terms) -> bool {
    let Some(existing) = terms.places(Term::Existing).next() else {
        return false;
    };
    let is_filler = |word| terms.is_at(Term::Filler, word);
    terms
        .end_of(Term::Condition, 0)
        .is_some_and(|end| (end..existing.start).all(is_filler))
}

/// "Use the glossary if available", "if the client provided one".
fn speaks_of_absence(terms: &Terms) -> bool {
    let opens_with_condition = terms.opens_with(Term::Condition) && terms.has(Term::Existing);
    let ends_with_condition = terms.has(Term::Condition) && terms.ends_with(Term::Existing);
    let closes_with_tag =
        terms.ends_with(Term::Optional) && says_optional(terms) && terms.word_count() > 1;
    opens_with_condition || ends_with_condition || closes_with_tag || terms.has(Term::MayBeAbsent)
}

fn is_as_needed(terms: &Terms, is_beside_path: bool) -> bool {
    terms.leads_with(Term::AsNeeded) || (is_beside_path && terms.has(Term::AsNeeded))
}

/// "Optional", and not "not optional".
pub fn says_optional(terms: &Terms) -> bool {
    terms.has(Term::Optional) && !terms.has_apart_from(Term::Negation, Term::Optional)
}

/// "Deprecated" and "was removed in March", but not "deprecated calls".
fn is_gone(terms: &Terms, is_beside_path: bool) -> bool {
    terms.says_only(Term::Gone) || (is_beside_path && terms.end_of(Term::Gone, 0) > Some(1))
}

/// Whether two clauses say that the stage waits for the file: "if it is missing, stop".
pub fn halts(clause: &Terms, next: &Terms) -> bool {
    clause.opens_with(Term::Condition) && clause.has(Term::Existing) && next.opens_with(Term::Halt)
}
