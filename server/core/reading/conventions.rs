//! What a workspace's own files do: which of their headings are Inputs and Outputs, where no list knows the words.

use rustc_hash::{FxHashMap, FxHashSet};

use super::decide::Role;
use super::meaning::{Meaning, UnknownSection};
use crate::config::{Config, TaughtWords};
use crate::model::{CONTEXT, PartKind, Reference, Words};
use crate::path;

/// All that a file's reading depends on besides its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    pub taught: TaughtWords,
    pub learned: Vec<LearnedHeading>,
}

/// A heading that is known by where its paths lead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LearnedHeading {
    pub title: Words,
    pub kind: PartKind,
    /// Whether several contracts have it, and one lists another's output under it. That leaves no doubt.
    pub is_confirmed: bool,
}

/// One stage's contract, read by its words alone.
pub struct Sample<'a> {
    pub stage: &'a str,
    pub meaning: &'a Meaning,
}

/// What the entries under one heading lead to, in all the sibling contracts that have it.
#[derive(Default)]
struct Tally {
    contracts: usize,
    own_outputs: usize,
    handoffs: usize,
    references: usize,
    /// Whether a contract has it beside Inputs that are known, so that it must be something else.
    stands_beside_inputs: bool,
}

impl Tally {
    /// Counts one row or bullet of `stage`. `handoffs` are the files that any sibling names, each with its writer.
    fn count<'a>(
        &mut self,
        mut paths: impl Iterator<Item = &'a Reference> + Clone,
        stage: &str,
        handoffs: &FxHashSet<(&str, &str)>,
        config: &Config,
    ) {
        let is_own_output = |path: &Reference| match writer(path, config) {
            Some(writer) => writer.is_empty() || writer == stage,
            None => path.is_bare_name() && handoffs.contains(&(stage, path.name())),
        };
        let is_reference = |path: &Reference| {
            !path.is_bare_name()
                && path.name() != CONTEXT
                && (path.is_dotted() || path::is_markdown(path.name()))
        };
        if paths.clone().any(is_own_output) {
            self.own_outputs += 1;
        } else if paths.clone().any(|path| writer(path, config).is_some()) {
            self.handoffs += 1;
        } else if paths.any(is_reference) {
            self.references += 1;
        }
    }

    fn is_outputs(&self) -> bool {
        self.own_outputs > self.handoffs + self.references
    }

    fn is_inputs(&self) -> bool {
        !self.stands_beside_inputs && self.handoffs + self.references > self.own_outputs
    }
}

impl Conventions {
    pub fn of(config: &Config) -> Self {
        Self {
            taught: config.settings.words.clone(),
            learned: Vec::new(),
        }
    }

    /// The conventions of each of some sibling contracts, in their order.
    pub fn learn(siblings: &[Sample], config: &Config) -> Vec<Self> {
        let tallies = tally(siblings, config);
        let of_sample = |sample: &Sample| Self {
            learned: choose(sample, &tallies),
            ..Self::of(config)
        };
        siblings.iter().map(of_sample).collect()
    }
}

fn tally(siblings: &[Sample], config: &Config) -> FxHashMap<Words, Tally> {
    let mut tallies: FxHashMap<Words, Tally> = FxHashMap::default();
    if siblings.iter().all(|sample| sample.meaning.is_contract()) {
        return tallies;
    }
    let references = siblings
        .iter()
        .flat_map(|sample| sample.meaning.references());
    let handoffs: FxHashSet<(&str, &str)> = references
        .filter_map(|path| Some((writer(path, config)?, path.name())))
        .collect();
    for sample in siblings {
        for section in &sample.meaning.unknown_sections {
            let tally = tallies.entry(title(sample, section)).or_default();
            tally.contracts += 1;
            tally.stands_beside_inputs |= sample.meaning.part(PartKind::Inputs).is_some();
            let paths = sample.meaning.paths_in(section.span);
            for entry in paths.chunk_by(|(a, _), (b, _)| a.entry == b.entry) {
                let is_listed = entry.iter().any(|(_, reading)| {
                    reading.is_leading() && !matches!(reading.role, Role::Example | Role::Excluded)
                });
                if is_listed {
                    let paths = entry.iter().map(|(path, _)| path);
                    tally.count(paths, sample.stage, &handoffs, config);
                }
            }
        }
    }
    tallies
}

fn title(sample: &Sample, section: &UnknownSection) -> Words {
    Words::new(Words::new(&sample.meaning.text[section.title]).unnumbered())
}

/// The folder before the output folder in a path. It is empty where the path starts with the output folder.
fn writer<'a>(reference: &'a Reference, config: &Config) -> Option<&'a str> {
    let mut before = "";
    for name in path::segments(&reference.path) {
        if config.is_output_folder(name) {
            return Some(before);
        }
        before = name;
    }
    None
}

/// Outputs are the last section that lists the stage's own, and Inputs the first that lists other files, if that
/// comes before the work is described.
fn choose(sample: &Sample, tallies: &FxHashMap<Words, Tally>) -> Vec<LearnedHeading> {
    let meaning = sample.meaning;
    let mut sections = meaning.unknown_sections.iter().filter_map(|section| {
        let title = title(sample, section);
        Some((section, tallies.get(&title)?, title))
    });
    let mut learned = Vec::new();
    let known = meaning
        .parts
        .iter()
        .filter(|part| matches!(part.kind, PartKind::Process | PartKind::Outputs));
    let mut inputs_end = known
        .map(|part| part.span.start)
        .min()
        .unwrap_or(usize::MAX);
    if meaning.part(PartKind::Outputs).is_none()
        && let Some((section, tally, title)) =
            sections.clone().rfind(|(_, tally, _)| tally.is_outputs())
    {
        inputs_end = inputs_end.min(section.span.start);
        learned.push(LearnedHeading {
            title,
            kind: PartKind::Outputs,
            is_confirmed: tally.contracts > 1,
        });
    }
    if meaning.part(PartKind::Inputs).is_none()
        && let Some((_, tally, title)) = sections
            .find(|(section, tally, _)| section.span.start < inputs_end && tally.is_inputs())
    {
        learned.push(LearnedHeading {
            title,
            kind: PartKind::Inputs,
            is_confirmed: tally.contracts > 1 && tally.handoffs > 0,
        });
    }
    learned
}
