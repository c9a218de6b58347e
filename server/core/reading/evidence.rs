//! What is known of a path before it is judged: where it stands, and what the words around it say.

use serde::Serialize;

use crate::text::Span;

/// How far a reading can be trusted. Only what is declared may silence a finding or make an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    /// Taken from prose.
    Guessed,
    /// Taken from structure: a heading, a column, a tag such as "(optional)", or a setting.
    Declared,
}

/// The kind of spot in a file where a path stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    /// Inputs, or a list of what to read first.
    Inputs,
    Outputs,
    /// A column that says where a task goes.
    Routes,
    /// A column that says what a task loads.
    Loads,
    /// A table or list that describes files.
    FileList,
    /// A step or a check.
    Step,
    /// Running text, or a column of remarks.
    Prose,
    /// A code block, a comment, front matter or a drawn folder map.
    Code,
}

/// Where in its cell or bullet a path stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    /// It opens the cell or bullet, follows a label, or continues a list of paths that does.
    Leading,
    /// Words come before it.
    InSentence,
    /// It stands in a remark on something else.
    InRemark,
}

/// What some words say of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
    /// A heading or label that is known by its words.
    Heading,
    /// A heading that is known only by the paths under it.
    LearnedHeading,
    Column,
    Read,
    Write,
    /// It is named as a model for an output.
    Cite,
    /// It is named as something to go by: a guide, a checklist or a source.
    Consult,
    /// The words insist on it: "required", "never skip this".
    Required,
    /// The words say what to do without it: "if missing, ask". That makes it optional, unless it is required.
    IfAbsent,
    Skip,
    StruckOut,
    Example,
    Former,
    Planned,
    Optional,
    /// It is one of several, any of which will do.
    Alternative,
    MadeLater,
    /// Work is put in it: "drafts go to".
    Receives,
    /// Labelled Layer 4, or a person's to supply.
    Working,
    /// It lies in the project that a run works on.
    Elsewhere,
    /// It is read only when work comes back from a later stage.
    Revision,
    /// It is read only if something is the case.
    Condition,
    AsNeeded,
    /// An order holds on some occasions only: "When you write a hook, read …".
    Occasion,
    /// Labelled Layer 3.
    Reference,
    Imitate,
}

/// A cue with the words that gave it, so that a person can be shown why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    pub cue: Cue,
    pub span: Span,
    pub confidence: Confidence,
}

impl Signal {
    pub fn declared(cue: Cue, span: Span) -> Self {
        Self {
            cue,
            span,
            confidence: Confidence::Declared,
        }
    }

    pub fn guessed(cue: Cue, span: Span) -> Self {
        Self {
            cue,
            span,
            confidence: Confidence::Guessed,
        }
    }
}

/// The surest signal of a cue, and of those the last, which stands nearest to the path.
pub fn strongest(signals: &[Signal], cue: Cue) -> Option<Signal> {
    let matching = signals.iter().filter(|signal| signal.cue == cue);
    matching.max_by_key(|signal| signal.confidence).copied()
}
