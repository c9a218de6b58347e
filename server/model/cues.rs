//! What the words around a path say of it: that it is optional, made later, or not to be read.

use super::vocabulary::{self as words, Words};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cues {
    pub optional: bool,
    pub made_later: bool,
    /// It lies in the project that a run works on.
    pub elsewhere: bool,
    /// It is read only when work comes back from a later stage.
    pub revision: bool,
    pub imitate: bool,
    /// Labelled Layer 3 or Reference.
    pub reference: bool,
    /// It stands in a list that describes files rather than sends the agent to them.
    pub described: bool,
}

impl Cues {
    /// What a heading, a lead-in or a label says of everything under it.
    pub(super) fn of_label(label: &Words) -> Self {
        let is_layer_three =
            label.has(&["layer 3"]) || (label.starts(&["3"]) && label.has(&["reference"]));
        let cues = Self::of_words(label);
        Self {
            optional: cues.optional || label.has(words::OPTIONAL),
            made_later: cues.made_later
                || (label.starts(words::PERSON) && label.only(words::PERSON)),
            reference: (label.starts(words::REFERENCE) || is_layer_three)
                && !label.has(words::WORKING),
            ..cues
        }
    }

    /// What a remark says. Some words count only where they open a clause: "optional", but not "optional sections".
    pub(super) fn of_remark(remark: &str) -> Self {
        if !remark.contains(char::is_alphabetic) {
            return Self::default();
        }
        let said = Words::new(remark);
        let mut cues = Self::of_words(&said);
        if said.has(words::OPTIONAL) || said.has(&["if", "when"]) {
            for clause in remark
                .split(['(', ')', '[', ']', ',', ';', ':', '.', '-', '–', '—'])
                .map(Words::new)
            {
                let stands_apart =
                    clause.iter().count() == 1 || clause.has(&["if", "when", "input"]);
                let is_condition = clause.starts(&["if", "only if", "when", "only when"]);
                let is_about_existence =
                    clause.has(words::EXISTING) || clause.only(&["only", "if", "any"]);
                cues.optional |= (clause.starts(words::OPTIONAL) && stands_apart)
                    || (is_condition && is_about_existence);
                cues.revision |= is_condition;
            }
        }
        cues
    }

    fn of_words(said: &Words) -> Self {
        Self {
            optional: said.has(words::IF_PRESENT),
            made_later: said.has(words::MADE_LATER),
            elsewhere: said.has(words::OTHER_PROJECT)
                && !said.has(&["root", "this repo", "this repository"]),
            revision: said.has(words::REVISION),
            imitate: said.has(words::IMITATE) && !said.has(words::NOT),
            ..Self::default()
        }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            optional: self.optional || other.optional,
            made_later: self.made_later || other.made_later,
            elsewhere: self.elsewhere || other.elsewhere,
            revision: self.revision || other.revision,
            imitate: self.imitate || other.imitate,
            reference: self.reference || other.reference,
            described: self.described || other.described,
        }
    }
}

/// Whether a heading, a label or the words before a path say not to read what follows.
///
/// "Do not load" and "skip" do. "Do not edit", "do not skip", "words to avoid" and "load nothing else" do not.
pub(super) fn forbids(text: &str) -> bool {
    let said = Words::new(text);
    if text.contains(['❌', '🚫', '⛔']) || said.has(words::OFF_LIMITS) {
        return true;
    }
    if !said.has(words::NOT) && !said.has(words::SKIP) {
        return false;
    }
    let all: Vec<&str> = said.iter().collect();
    let forbids_at = |(at, word): (usize, &&str)| {
        let (before, after) = (
            &all[at.saturating_sub(2)..at],
            &all[at + 1..all.len().min(at + 6)],
        );
        let any = |some: &[&str], among: &[&str]| some.iter().any(|word| among.contains(word));
        let is_about_the_rest = any(after, words::THE_REST);
        if words::NOT.contains(word) {
            let ends_the_phrase = after
                .iter()
                .all(|word| ["the", "from", "in"].contains(word))
                && !any(before, &["if", "or"]);
            !is_about_the_rest
                && (any(&after[..after.len().min(3)], words::READING) || ends_the_phrase)
        } else {
            let is_about_writing = *word == "avoid"
                && any(before, &["to"])
                && !any(before, &["files", "folders", "what"]);
            words::SKIP.contains(word)
                && !any(before, words::NOT)
                && !is_about_the_rest
                && !is_about_writing
        }
    };
    all.iter().enumerate().any(forbids_at)
}

/// Whether a remark or a cell says nothing but not to read the path beside it.
pub(super) fn only_forbids(text: &str) -> bool {
    text.len() < 40
        && Words::new(text).only(words::NOT_THIS)
        && text.contains(char::is_alphabetic)
        && forbids(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn not_every_negative_word_forbids() {
        for text in [
            "Do NOT load",
            "Never",
            "Files to skip",
            "❌",
            "Out of scope",
            "No cargues",
            "Ne charge pas",
            "but not the",
        ] {
            assert!(forbids(text), "{text}");
        }
        for text in [
            "Words to avoid",
            "do not skip this",
            "Read-only (do not edit)",
            "Do not start without",
            "Inputs (do not load anything else)",
            "Read these and skip the rest",
        ] {
            assert!(!forbids(text), "{text}");
        }
    }

    #[test]
    fn a_condition_is_optional_only_when_it_is_about_the_file() {
        for (remark, optional) in [
            ("(if any)", true),
            ("when it is there", true),
            ("check if any rule is broken", false),
            ("optional sections", false),
        ] {
            assert_eq!(Cues::of_remark(remark).optional, optional, "{remark}");
        }
    }
}
