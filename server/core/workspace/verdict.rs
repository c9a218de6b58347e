//! Whether a path that leads nowhere is an error, a doubt or nothing. It looks at no text and no disk.

use serde::Serialize;

use crate::reading::{Confidence, Cue, Need, Place, Reading, Role, Signal};

/// What is wrong with a path, if anything is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NoSuchStage,
    WrongCase,
    WrongDepth,
    Missing,
}

/// Why a dead path gets a hint and not an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// These words may excuse its absence, or mean that it is not to be read.
    Words(Signal),
    /// Nothing declares it a dependency.
    NotDeclared,
    /// Its first folder is nowhere, so it may be another project's.
    MayBeForeign,
    /// It is a folder, and git drops those that are empty.
    DroppedFolder,
    /// It leads deep into an empty folder, as a repository that is not checked out leaves.
    EmptyFolder,
    /// The folder that its row names is missing too.
    MissingBase,
    /// A step of some stage says to write it.
    WrittenInPassing,
    /// A stage promises its folder, and not this file.
    PromisedFolder,
    /// A longer path that exists ends the same way.
    Shorthand,
    /// It leaves the project.
    Outside,
    /// It stands in a template or a submodule.
    WrittenForElsewhere,
}

/// Why a dead path is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Silence {
    /// It stands in a file that is no map, router or contract.
    NotChecked,
    Archive,
    Example,
    Excluded,
    /// The agent is to write it.
    Output,
    /// It is a branch, a package, or a word with a slash or a dot.
    NotAPath,
    /// It is a name or a folder in running text.
    InPassing,
    Optional,
    /// A person drops it in an input folder.
    InputFolder,
    /// git ignores it, so only its author has it.
    Ignored,
    /// It lies in a submodule that is not checked out.
    Submodule,
}

/// What becomes of one path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It leads where its author meant, now or after a run.
    Sound,
    /// It is surely a dependency, and surely absent.
    Error(Fault),
    Hint(Fault, Doubt),
    Silent(Silence),
}

impl Verdict {
    /// The fault that is reported, at either level.
    pub fn fault(self) -> Option<Fault> {
        match self {
            Self::Error(fault) | Self::Hint(fault, _) => Some(fault),
            Self::Sound | Self::Silent(_) => None,
        }
    }
}

/// How surely some text is a path of this project. More is surer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Words,
    /// A path, but perhaps another project's.
    Loose,
    /// A markdown file's name, with no folder.
    Name,
    Path,
}

/// All that the verdict knows of the disk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clues {
    pub fault: Fault,
    pub shape: Shape,
    /// Whether what was meant is there to see: one keystroke away, at another depth, or renamed.
    pub is_proven: bool,
    /// Whether it lies among the references, where no run puts anything.
    pub is_stable: bool,
    pub silence: Option<Silence>,
    pub doubt: Option<Doubt>,
}

/// The silences that need no look at the disk.
pub(super) fn declared_silence(reading: &Reading) -> Option<Silence> {
    match (reading.role, reading.confidence) {
        (Role::Example, Confidence::Declared) => Some(Silence::Example),
        (Role::Excluded, Confidence::Declared) => Some(Silence::Excluded),
        _ => None,
    }
}

/// `is_markdown` says that the path names a markdown file, which is what a workspace is made of.
pub(super) fn judge(reading: &Reading, clues: Clues, is_markdown: bool) -> Verdict {
    if clues.shape == Shape::Words {
        return Verdict::Silent(Silence::NotAPath);
    }
    let is_evident = clues.is_proven || clues.fault == Fault::WrongDepth;
    if reading.role == Role::Output {
        return judge_output(reading, clues);
    }
    if !is_evident && let Some(silence) = silence(reading, clues) {
        return Verdict::Silent(silence);
    }
    let doubt = if clues.is_proven {
        doubt_despite_proof(reading, clues, is_markdown)
    } else {
        doubt(reading, clues)
    };
    match doubt {
        Some(doubt) => Verdict::Hint(clues.fault, doubt),
        None => Verdict::Error(clues.fault),
    }
}

/// An output need not exist, but the stage that it goes into must.
fn judge_output(reading: &Reading, clues: Clues) -> Verdict {
    match clues.fault {
        Fault::NoSuchStage
            if clues.is_proven
                && clues.doubt.is_none()
                && !reading.has(Cue::Example)
                && reading.place == Place::Outputs =>
        {
            Verdict::Error(clues.fault)
        }
        Fault::NoSuchStage | Fault::WrongDepth
            if clues.shape == Shape::Path
                && (clues.is_proven || clues.fault == Fault::WrongDepth) =>
        {
            Verdict::Hint(clues.fault, clues.doubt.unwrap_or(Doubt::NotDeclared))
        }
        _ => Verdict::Silent(Silence::Output),
    }
}

fn silence(reading: &Reading, clues: Clues) -> Option<Silence> {
    let is_declared_optional = reading.need == Need::Optional
        && reading
            .excuse
            .is_some_and(|words| words.confidence == Confidence::Declared);
    if is_declared_optional {
        return Some(Silence::Optional);
    }
    if clues.silence.is_some() {
        return clues.silence;
    }
    let is_among_inputs = reading.place == Place::Inputs;
    match reading.role {
        Role::Example if !is_among_inputs || clues.shape != Shape::Path => Some(Silence::Example),
        Role::Excluded if !is_among_inputs || clues.shape != Shape::Path => Some(Silence::Excluded),
        Role::Mention
            if reading.confidence == Confidence::Guessed && is_in_passing(reading, clues) =>
        {
            Some(Silence::InPassing)
        }
        _ => None,
    }
}

/// Whether a mention is too slight to be worth a hint.
fn is_in_passing(reading: &Reading, clues: Clues) -> bool {
    let is_listed = reading.is_leading() && matches!(reading.place, Place::FileList | Place::Step);
    let is_folder_or_foreign = matches!(clues.doubt, Some(Doubt::DroppedFolder | Doubt::Outside));
    match clues.shape {
        Shape::Path => {
            reading.has(Cue::Former)
                || reading.has(Cue::Planned)
                || (is_folder_or_foreign && !is_listed)
        }
        Shape::Name => {
            !(is_listed && reading.has(Cue::Column)) && clues.fault != Fault::NoSuchStage
        }
        Shape::Loose | Shape::Words => true,
    }
}

/// No excuse hides a typo, a wrong depth or a renamed stage, unless the words say that the path is not meant.
fn doubt_despite_proof(reading: &Reading, clues: Clues, is_markdown: bool) -> Option<Doubt> {
    if clues.doubt.is_some()
        || (reading.is_followed() && reading.confidence == Confidence::Declared)
    {
        return clues.doubt;
    }
    let mut not_meant = [Cue::Example, Cue::Skip, Cue::Former, Cue::Planned].into_iter();
    if let Some(words) = not_meant.find_map(|cue| reading.signal(cue)) {
        return Some(Doubt::Words(words));
    }
    // Among a program's files, or names in running text, one letter may well make another.
    let is_slight = !is_markdown
        || (clues.shape == Shape::Name && !reading.is_leading() && !reading.is_followed());
    if clues.fault == Fault::Missing && is_slight && reading.confidence == Confidence::Guessed {
        return Some(Doubt::NotDeclared);
    }
    None
}

fn doubt(reading: &Reading, clues: Clues) -> Option<Doubt> {
    let is_declared = reading.confidence == Confidence::Declared;
    let excuse = reading.excuse.filter(|words| match words.cue {
        Cue::Optional | Cue::Elsewhere => true,
        Cue::Working if clues.is_stable => false,
        // Whoever makes the file, the way to it must be right.
        _ => clues.fault == Fault::Missing,
    });
    let set_aside = match reading.signal(Cue::Skip) {
        None if reading.role == Role::Example => reading.signal(Cue::Example),
        skip => skip,
    };
    let planned = if clues.fault == Fault::NoSuchStage && reading.place != Place::Inputs {
        reading.signal(Cue::Planned)
    } else {
        None
    };
    if let Some(words) = set_aside.or(excuse).or(planned) {
        Some(Doubt::Words(words))
    } else if clues.doubt.is_some() {
        clues.doubt
    } else if !is_declared {
        Some(Doubt::NotDeclared)
    } else if clues.shape == Shape::Loose {
        Some(Doubt::MayBeForeign)
    } else {
        None
    }
}
