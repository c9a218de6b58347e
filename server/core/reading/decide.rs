//! The one decision: from a path's place and signals to its reading.

use serde::Serialize;

use super::evidence::Confidence::{Declared, Guessed};
use super::evidence::{Confidence, Cue, Place, Position, Signal, strongest};
use crate::model::{Form, Reference};

/// What a path is to the agent that meets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The agent is told to read it.
    Input,
    /// The agent is sent there.
    Route,
    /// The agent is told to write it.
    Output,
    /// The agent is told not to read it.
    Excluded,
    /// The agent is only told of it.
    Mention,
    /// It shows what a path looks like.
    Example,
}

/// When the file is wanted, and so whether it has to be there now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Need {
    Always,
    /// For some tasks or on some occasions.
    OnDemand,
    Optional,
    /// It or another of its row.
    OneOf,
    /// A person, a tool or an earlier stage makes it.
    SuppliedLater,
    /// It lies in another project.
    External,
    /// When work comes back from a later stage.
    OnRevision,
}

/// How one path is read, and why. Every feature asks this, and none looks at the words again.
#[derive(Clone, Debug)]
pub struct Reading {
    pub place: Place,
    pub position: Position,
    pub role: Role,
    /// How sure the role is.
    pub confidence: Confidence,
    pub need: Need,
    /// The words by which the file may be absent.
    pub excuse: Option<Signal>,
    pub evidence: Vec<Signal>,
    /// Whether words share its cell or bullet. They may say more of it than is understood.
    pub has_remark: bool,
    /// Whether it is a name that the agent is sent straight to, with no word to put it in another folder.
    pub is_outright: bool,
}

/// The cues that lower a need. The first that a path has decides.
const NEEDS: [(Cue, Need); 11] = [
    (Cue::Optional, Need::Optional),
    (Cue::IfAbsent, Need::Optional),
    (Cue::Revision, Need::OnRevision),
    (Cue::Alternative, Need::OneOf),
    (Cue::Condition, Need::OnDemand),
    (Cue::AsNeeded, Need::OnDemand),
    (Cue::Occasion, Need::OnDemand),
    (Cue::MadeLater, Need::SuppliedLater),
    (Cue::Receives, Need::SuppliedLater),
    (Cue::Elsewhere, Need::External),
    (Cue::Working, Need::SuppliedLater),
];

impl Reading {
    pub fn decide(
        reference: &Reference,
        place: Place,
        position: Position,
        mut evidence: Vec<Signal>,
    ) -> Self {
        evidence.retain(|signal| bears_on(signal.cue, place));
        if strongest(&evidence, Cue::Required).is_some() {
            evidence.retain(|signal| signal.cue != Cue::IfAbsent);
        }
        let (role, confidence) = role(reference, place, position, &evidence);
        let usual = if place == Place::Loads {
            Need::OnDemand
        } else {
            Need::Always
        };
        let need = lowered_needs(&evidence)
            .next()
            .map_or(usual, |(_, need)| need);
        let excuse = excuses(&evidence).next();
        Self {
            place,
            position,
            role,
            confidence,
            need,
            excuse,
            evidence,
            has_remark: false,
            is_outright: false,
        }
    }

    /// All the words by which the file may be absent, the weightiest first.
    pub fn excuses(&self) -> impl Iterator<Item = Signal> {
        excuses(&self.evidence)
    }

    pub fn signal(&self, cue: Cue) -> Option<Signal> {
        strongest(&self.evidence, cue)
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.signal(cue).is_some()
    }

    pub fn has_any(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|&cue| self.has(cue))
    }

    pub fn is_leading(&self) -> bool {
        self.position == Position::Leading
    }

    /// Whether the agent is told to read it or go to it, rather than merely told of it.
    pub fn is_followed(&self) -> bool {
        matches!(self.role, Role::Input | Role::Route)
    }

    /// Whether some words send the agent to it: "read", "see", "using", "required".
    pub fn is_pointed_to(&self) -> bool {
        self.has_any(&[Cue::Read, Cue::Cite, Cue::Consult, Cue::Required])
    }

    /// Whether the agent is told to read it, go to it or write it.
    pub fn is_used(&self) -> bool {
        self.is_followed() || self.role == Role::Output
    }

    /// Whether it is an input of the file as a whole, and not of one task or occasion that the file speaks of.
    pub fn is_input(&self) -> bool {
        self.role == Role::Input && (self.place == Place::Inputs || self.need != Need::OnDemand)
    }

    /// Whether it is declared, and nothing says that a stage can run without it.
    pub fn is_surely_needed(&self) -> bool {
        self.confidence == Declared && !self.is_conditional()
    }

    /// Whether a stage can run without it.
    pub fn is_conditional(&self) -> bool {
        !matches!(
            self.need,
            Need::Always | Need::SuppliedLater | Need::External
        )
    }
}

fn lowered_needs(evidence: &[Signal]) -> impl Iterator<Item = (Signal, Need)> {
    NEEDS
        .iter()
        .filter_map(|&(cue, need)| Some((strongest(evidence, cue)?, need)))
}

/// A file that is read as needed must still be there when it is.
fn excuses(evidence: &[Signal]) -> impl Iterator<Item = Signal> {
    let signals = lowered_needs(evidence).map(|(signal, _)| signal);
    signals.filter(|signal| !matches!(signal.cue, Cue::AsNeeded | Cue::Occasion))
}

/// Whether a cue means anything in a place.
fn bears_on(cue: Cue, place: Place) -> bool {
    match cue {
        // A routing table is made of conditions, and each of its files must be there all the same.
        Cue::Condition | Cue::Revision | Cue::Working => {
            !matches!(place, Place::Routes | Place::Loads)
        }
        Cue::Occasion | Cue::Receives => {
            matches!(place, Place::Step | Place::Prose | Place::FileList)
        }
        Cue::Consult => place != Place::Outputs,
        _ => true,
    }
}

fn role(
    reference: &Reference,
    place: Place,
    position: Position,
    signals: &[Signal],
) -> (Role, Confidence) {
    let has = |cue| strongest(signals, cue).is_some();
    let is_leading = position == Position::Leading;
    if place == Place::Code || reference.form == Form::Quoted || has(Cue::StruckOut) {
        return (Role::Example, Declared);
    }
    // The agent's tool loads an import whatever the words around it say.
    if reference.form == Form::Import && place != Place::Outputs {
        return (Role::Input, Declared);
    }
    if let Some(skip) = strongest(signals, Cue::Skip) {
        return (Role::Excluded, skip.confidence);
    }
    if has(Cue::Example) && !is_leading && !reference.is_link() && place != Place::Outputs {
        return (Role::Example, Guessed);
    }
    let of_place =
        strongest(signals, Cue::LearnedHeading).map_or(Declared, |heading| heading.confidence);
    // A link says that it is a path, and so must lead somewhere.
    let of_form = if reference.form == Form::Link {
        Declared
    } else {
        Guessed
    };
    let mention = (Role::Mention, of_form);
    // In "Write the note, using `form.md`" the form is not written.
    let is_written = has(Cue::Write) && !has(Cue::Cite) && !has(Cue::Consult);
    match (place, position) {
        (Place::Outputs, _) if has(Cue::Cite) => mention,
        (Place::Outputs, Position::Leading) => (Role::Output, of_place),
        (Place::Outputs, _) => (Role::Output, Guessed),

        (Place::Inputs | Place::Loads, Position::Leading) => (Role::Input, of_place),
        (Place::Routes, Position::Leading) => (Role::Route, Declared),
        _ if reference.is_plain_word() => mention,
        _ if is_written && !is_leading => (Role::Output, Guessed),

        (Place::Inputs | Place::Loads, Position::InSentence)
            if reference.is_bare_name() && !reference.is_link() =>
        {
            (Role::Input, Guessed)
        }
        (Place::Inputs | Place::Loads, Position::InSentence) => (Role::Input, of_place),
        (Place::Routes, Position::InSentence) => (Role::Route, of_form),
        _ if has(Cue::Read) => (Role::Input, of_form),
        _ if is_written => (Role::Output, Guessed),
        _ => mention,
    }
}
